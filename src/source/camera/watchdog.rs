//! Keeps a capture process running, and replaces one that falls silent or dies.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::protocol::Report;
use super::wanted::Wanted;
use crate::source::{LiveFeed, Locks};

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
        let [starting, running, rest] = [12.0, 2.5, 0.5].map(Duration::from_secs_f64);
        Self { wanted, saved_locks, starting, running, rest }
    }

    /// Never ends. Dropping the future kills the process.
    pub async fn run(mut self, launch: impl Fn(&Wanted) -> Command, mut feed: LiveFeed) {
        loop {
            let spawned = launch(&self.wanted).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
            match spawned {
                Ok(mut child) => {
                    self.watch(&mut child, &mut feed).await;
                    feed.trouble(format!(
                        "The camera{} is not sending pictures. If they do not come back, unplug it and plug it in again.",
                        self.name().map_or(String::new(), |name| format!(" \"{name}\""))
                    ));
                    // The camera is busy until the process has gone.
                    let _ = timeout(self.starting, child.kill()).await;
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
        let (mut orders, mut reports) = (child.stdin.take()?, BufReader::new(child.stdout.take()?));
        let (chosen_locks, mut sent_locks) = (feed.chosen_locks(), Locks::default());
        let mut patience = self.starting;
        loop {
            let (report, bytes) = timeout(patience, Report::read(&mut reports)).await.ok()??;
            patience = match report {
                Report::Frame { .. } => self.running,
                Report::Broken => patience,
                _ => self.starting,
            };
            match report {
                Report::Waiting | Report::Broken => {}
                Report::Trouble(sentence) => feed.trouble(sentence),
                Report::Opened(camera) => {
                    feed.identify(&camera.name);
                    self.wanted = Wanted::Again(camera);
                    sent_locks = Locks::default();
                }
                Report::Frame { encoding, width, height, .. } => {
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
                let _ = orders.write_all(format!("{}\n", serde_json::json!(locks)).as_bytes()).await;
            }
        }
    }
}
