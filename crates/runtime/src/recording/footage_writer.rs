//! Films a game from its own thread, keeping only pictures of the table.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TrySendError};
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use opencv::core::{self, Mat, Size, Vector};
use opencv::{imgcodecs, imgproc};

use tablesight_frame::{Cadence, Picture};
use tablesight_output::private;

use super::appender::{Trouble, cause_of};
use super::footage::{BEAT_S, FRAMES_PER_SECOND, labelled};
use super::metadata::without_metadata;

/// A picture is kept only if the table stays in view this long after it. Vision looks for the table more often than
/// that, so whatever the camera saw before the table was missed is still held back.
const HELD_BACK_S: f64 = 0.5;
/// Frames beyond this many waiting for a slow disk are dropped.
const BACKLOG: usize = 5;
const QUALITY: i32 = 80;

/// A picture, with its time on the log's clock.
type TimedPicture = (f64, Arc<Picture>);

enum Job {
    Store(TimedPicture),
    Flush(Sender<()>),
}

/// Dropping it waits for the frames that it has, and forgets those held back.
pub(super) struct FootageWriter {
    shots: Option<SyncSender<Job>>,
    thread: Option<JoinHandle<()>>,
    cadence: Cadence,
    /// The oldest first.
    held_back: VecDeque<TimedPicture>,
    pub trouble: Trouble,
}

impl FootageWriter {
    pub fn start(path: PathBuf) -> Self {
        let (shots, waiting) = mpsc::sync_channel(BACKLOG);
        let trouble = Trouble::default();
        let reported = trouble.clone();
        let footage_file =
            FootageFile { path, file: None, thumbnail: Mat::default(), stored_s: f64::MIN, synced_s: f64::MIN };
        Self {
            shots: Some(shots),
            thread: Some(std::thread::spawn(move || footage_file.run(&waiting, &reported))),
            cadence: Cadence::per_second(FRAMES_PER_SECOND),
            held_back: VecDeque::new(),
            trouble,
        }
    }

    /// Takes a picture in which the table is in view, and never waits. `source_s` is the frame's own time, by which
    /// vision picks the same frames.
    pub fn offer(&mut self, time_s: f64, source_s: f64, picture: Arc<Picture>) {
        if !self.cadence.takes(source_s) {
            return;
        }
        while let Some(shot) = self.held_back.pop_front_if(|(taken_s, _)| time_s - *taken_s >= HELD_BACK_S) {
            if let Some(Err(TrySendError::Disconnected(_))) =
                self.shots.as_ref().map(|shots| shots.try_send(Job::Store(shot)))
            {
                self.trouble.set(Some("filming has stopped. Switch it off and on again".into()));
            }
        }
        self.held_back.push_back((time_s, picture));
    }

    /// Takes the latest picture again, in place of one that may show a secret.
    pub fn repeat(&mut self, time_s: f64, source_s: f64) {
        if let Some((_, latest)) = self.held_back.back() {
            self.offer(time_s, source_s, latest.clone());
        }
    }

    /// Waits until every picture that is no longer held back has been stored, or `trouble` says why not.
    pub fn flush(&self) {
        let (answer, answered) = mpsc::channel();
        if self.shots.as_ref().is_some_and(|shots| shots.send(Job::Flush(answer)).is_ok()) {
            let _ = answered.recv();
        }
    }

    /// The table is not in view, and may not have been in the last few pictures.
    pub fn forget_held_back(&mut self) {
        self.held_back.clear();
    }
}

impl Drop for FootageWriter {
    fn drop(&mut self) {
        self.shots = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

struct FootageFile {
    path: PathBuf,
    file: Option<File>,
    /// Of the last frame stored.
    thumbnail: Mat,
    stored_s: f64,
    synced_s: f64,
}

impl FootageFile {
    fn run(mut self, jobs: &Receiver<Job>, trouble: &Trouble) {
        for job in jobs {
            match job {
                Job::Store((time_s, picture)) => match self.develop(time_s, &picture) {
                    Ok(Some(jpeg)) => trouble.set(self.store(time_s, &jpeg).err().map(cause_of)),
                    Ok(None) => {}
                    Err(_) => trouble.set(Some("the camera's pictures cannot be encoded. Try another camera".into())),
                },
                Job::Flush(answer) => _ = answer.send(()),
            }
        }
        if let Some(file) = self.file {
            let _ = file.sync_data();
        }
    }

    /// The labelled JPEG, unless nothing has moved.
    fn develop(&mut self, time_s: f64, picture: &Picture) -> Result<Option<Vec<u8>>> {
        const STILL_LEVELS: f64 = 10.0;
        let mut thumbnail = Mat::default();
        imgproc::resize(picture.grey()?, &mut thumbnail, Size::new(160, 90), 0.0, 0.0, imgproc::INTER_AREA)?;
        let is_still = || {
            core::norm2(&thumbnail, &self.thumbnail, core::NORM_INF, &core::no_array())
                .is_ok_and(|most| most < STILL_LEVELS)
        };
        if time_s - self.stored_s < BEAT_S && is_still() {
            return Ok(None);
        }
        let mut encoded = Vector::new();
        if picture.jpeg().is_none() {
            let settings = Vector::from_slice(&[imgcodecs::IMWRITE_JPEG_QUALITY, QUALITY]);
            ensure!(imgcodecs::imencode(".jpg", picture.colour()?, &mut encoded, &settings)?, "no JPEG was made");
        }
        let jpeg = without_metadata(picture.jpeg().unwrap_or(encoded.as_slice())).context("the JPEG is not whole")?;
        self.thumbnail = thumbnail;
        self.stored_s = time_s;
        Ok(Some(labelled(&jpeg, time_s, picture.size())))
    }

    fn store(&mut self, time_s: f64, jpeg: &[u8]) -> io::Result<()> {
        let open = || private::options().append(true).create(true).open(&self.path);
        let file = self.file.take().map_or_else(open, Ok)?;
        let file = self.file.insert(file);
        let length = file.metadata()?.len();
        // Giving back a torn frame leaves the last of a full disk to the log.
        file.write_all(jpeg).inspect_err(|_| drop(file.set_len(length)))?;
        if time_s - self.synced_s >= BEAT_S / 2.0 {
            self.synced_s = time_s;
            file.sync_data()?;
        }
        Ok(())
    }
}
