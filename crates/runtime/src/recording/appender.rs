//! Adds lines to a file from its own thread, so that a slow or full disk never holds up play.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Result, bail};
use parking_lot::Mutex;

use tablesight_output::{create_private_folder, private};

const RETRY: Duration = Duration::from_millis(250);

/// What a writing thread has to report, for as long as it is true.
#[derive(Clone, Default)]
pub(super) struct Trouble(Arc<Mutex<Option<String>>>);

impl Trouble {
    pub fn set(&self, cause: Option<String>) {
        *self.0.lock() = cause;
    }

    /// "the disk is full".
    pub fn cause(&self) -> Option<String> {
        self.0.lock().clone()
    }
}

/// Why a write failed, for a [`Trouble`].
pub(super) fn cause_of(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::WriteZero => "the disk is full".into(),
        other => format!("its file cannot be written ({other})"),
    }
}

/// Somewhere to write that can be told to keep what it has through a power cut.
pub(super) trait Medium: Write + Send + 'static {
    fn keep(&mut self) -> io::Result<()>;
}

impl Medium for File {
    fn keep(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}

enum Job {
    Append(Vec<u8>),
    /// Answers once everything before it has been tried.
    Flush(Sender<()>),
}

/// Dropping it waits for a last try at writing what is left.
pub(super) struct Appender {
    jobs: Option<Sender<Job>>,
    thread: Option<JoinHandle<()>>,
    pub trouble: Trouble,
}

impl Appender {
    /// `open` is tried at once, and again until it works.
    pub fn start<M: Medium>(mut open: impl FnMut() -> io::Result<M> + Send + 'static) -> Self {
        let (jobs, waiting) = mpsc::channel();
        let trouble = Trouble::default();
        let medium = open().ok();
        let reported = trouble.clone();
        let thread = std::thread::spawn(move || drain(&waiting, medium, open, &reported));
        Self { jobs: Some(jobs), thread: Some(thread), trouble }
    }

    pub fn append(&self, line: Vec<u8>) {
        self.send(Job::Append(line));
    }

    /// Waits until every line so far is on the disk, or `trouble` says why it is not.
    pub fn flush(&self) {
        let (answer, answered) = mpsc::channel();
        self.send(Job::Flush(answer));
        let _ = answered.recv();
    }

    fn send(&self, job: Job) {
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send(job);
        }
    }
}

impl Drop for Appender {
    fn drop(&mut self) {
        self.jobs = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn drain<M: Medium>(
    jobs: &Receiver<Job>,
    mut medium: Option<M>,
    mut open: impl FnMut() -> io::Result<M>,
    trouble: &Trouble,
) {
    let mut unwritten = Vec::new();
    let mut is_behind = false;
    let mut is_last_try = false;
    while !is_last_try {
        let first = jobs.recv_timeout(if is_behind { RETRY } else { Duration::MAX });
        is_last_try = matches!(first, Err(RecvTimeoutError::Disconnected));
        let mut answers = Vec::new();
        for job in first.into_iter().chain(jobs.try_iter()) {
            match job {
                Job::Append(line) => unwritten.extend(line),
                Job::Flush(answer) => answers.push(answer),
            }
        }
        let outcome =
            medium.take().map_or_else(&mut open, Ok).and_then(|open| catch_up(medium.insert(open), &mut unwritten));
        is_behind = outcome.is_err();
        trouble.set(outcome.err().map(cause_of));
        for answer in answers {
            let _ = answer.send(());
        }
    }
}

/// Carries on from the very byte at which the last try stopped, so a full disk leaves no torn line behind.
fn catch_up(medium: &mut impl Medium, unwritten: &mut Vec<u8>) -> io::Result<()> {
    while !unwritten.is_empty() {
        match medium.write(unwritten) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(written) => drop(unwritten.drain(..written)),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    medium.keep()
}

/// Makes a new file, private and locked, whose name will survive a power cut.
pub(super) fn create(path: &Path) -> io::Result<File> {
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().unwrap_or(&absolute);
    create_private_folder(folder)?;
    // Windows will not lock a file that is open only for appending.
    let file = private::options().read(true).append(true).create_new(true).open(path)?;
    lock(&file, path).map_err(io::Error::other)?;
    // Not every system can sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(file)
}

/// Claims a recording until the file is closed, or the program ends in any way.
pub(super) fn lock(file: &File, path: &Path) -> Result<()> {
    // Listing the library and starting a child process both hold a lock for an instant.
    for _ in 0..25 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            // A file system without locks is no reason to lose a game.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(()),
        }
    }
    bail!("{} is in use by another copy of tablesight. Close that one first", path.display())
}
