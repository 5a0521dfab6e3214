//! Keeps a capture process running, and replaces one that falls silent or dies.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::protocol::CaptureEvent;
use super::wanted::Wanted;
use crate::{LiveFeed, Locks};

/// How long a capture process has to give back the camera's controls, once its input is closed.
pub const TIME_TO_LEAVE: Duration = Duration::from_millis(800);

/// Dropping it waits for it to leave, and otherwise kills it.
struct CaptureProcess(Child);

impl CaptureProcess {
    fn let_leave(&mut self) {
        self.0.stdin = None;
        let since = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) && since.elapsed() < TIME_TO_LEAVE {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for CaptureProcess {
    fn drop(&mut self) {
        self.let_leave();
    }
}

pub struct Watchdog {
    wanted: Wanted,
    saved_locks: BTreeMap<String, Locks>,
    /// The longest silence while a camera starts, and once it has.
    pub starting: Duration,
    pub running: Duration,
    /// The pause before a new process.
    pub rest: Duration,
}

impl Watchdog {
    pub fn new(wanted: Wanted, saved_locks: BTreeMap<String, Locks>) -> Self {
        Self {
            wanted,
            saved_locks,
            starting: Duration::from_secs(12),
            running: Duration::from_millis(2500),
            rest: Duration::from_millis(500),
        }
    }

    /// Never ends. Dropping the future ends the process.
    pub async fn run(mut self, launch: impl Fn(&Wanted) -> Command, mut feed: LiveFeed) {
        loop {
            let spawned = launch(&self.wanted).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
            match spawned.map(CaptureProcess) {
                Ok(mut process) => {
                    self.watch(&mut process.0, &mut feed).await;
                    feed.trouble(format!(
                        "The camera{} is not sending pictures. If they do not come back, unplug it and plug it in again.",
                        self.name().map_or(String::new(), |name| format!(" \"{name}\""))
                    ));
                    // The camera is busy until the process has gone.
                    process.let_leave();
                    let _ = timeout(self.starting, process.0.kill()).await;
                }
                Err(error) => feed.trouble(format!("The camera could not be started ({error}). Restart tablesight.")),
            }
            sleep(self.rest).await;
        }
    }

    fn name(&self) -> Option<&str> {
        if let Wanted::Again(known) = &self.wanted { Some(&known.name) } else { None }
    }

    /// Returns when the process has stalled or died.
    async fn watch(&mut self, child: &mut Child, feed: &mut LiveFeed) -> Option<()> {
        let mut child_input = child.stdin.take()?;
        let mut events = BufReader::new(child.stdout.take()?);
        let chosen_locks = feed.chosen_locks();
        let mut sent_locks = Locks::default();
        let mut longest_silence = self.starting;
        loop {
            let (event, bytes) = timeout(longest_silence, CaptureEvent::read(&mut events)).await.ok()??;
            longest_silence = match event {
                CaptureEvent::Frame { .. } => self.running,
                CaptureEvent::Broken => longest_silence,
                _ => self.starting,
            };
            match event {
                CaptureEvent::Waiting | CaptureEvent::Broken => {}
                CaptureEvent::Trouble(sentence) => feed.trouble(sentence),
                CaptureEvent::Opened(camera) => {
                    feed.identify(&camera.name);
                    self.wanted = Wanted::Again(camera);
                    sent_locks = Locks::default();
                }
                CaptureEvent::Frame { encoding, width, height, .. } => {
                    match spawn_blocking(move || encoding.picture(bytes, width, height)).await.ok()? {
                        Ok(picture) => feed.picture(picture),
                        Err(error) => feed.trouble(format!("The camera's pictures cannot be used: {error}.")),
                    }
                }
            }
            let saved = self.name().and_then(|name| self.saved_locks.get(name)).copied();
            let locks = chosen_locks.borrow().or(saved).unwrap_or_default();
            if std::mem::replace(&mut sent_locks, locks) != locks {
                // A process that has died may still have frames in its pipe.
                let _ = child_input.write_all(format!("{}\n", serde_json::json!(locks)).as_bytes()).await;
            }
        }
    }
}
