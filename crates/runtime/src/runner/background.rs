//! A runner on a thread of its own, for a client that must not wait for frames.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::engine::{Remote, Runner};
use super::event::RunnerEvent;
use super::panics::catching_panics;
use super::status::{Saving, Snapshot};
use crate::remotes::RemotesStatus;

/// Dropping it closes any game, and waits until that is saved.
pub struct Background {
    remote: Remote,
    published: Published,
    thread: Option<JoinHandle<()>>,
}

/// The latest snapshot, until it is taken.
#[derive(Clone, Default)]
struct Published(Arc<Mutex<Option<Snapshot>>>);

impl Published {
    fn replace(&self, snapshot: Option<Snapshot>) -> Option<Snapshot> {
        std::mem::replace(&mut self.0.lock(), snapshot)
    }
}

impl Background {
    /// On the runner's thread, `on_event` is given each event, and then `on_snapshot` is called if there is a new one.
    pub fn start(
        runner: Runner,
        on_event: impl FnMut(&Runner, RunnerEvent) + Send + 'static,
        on_snapshot: impl Fn() + Send + 'static,
    ) -> Self {
        let remote = runner.remote();
        let published = Published::default();
        let shared = published.clone();
        let thread = std::thread::spawn(move || run(runner, &shared, on_event, on_snapshot));
        Self { remote, published, thread: Some(thread) }
    }

    /// Waits while `work` is done on the runner's thread. The next snapshot that is taken shows what came of it.
    pub fn call<T: Send + 'static>(&self, work: impl FnOnce(&mut Runner) -> T + Send + 'static) -> Result<T> {
        let (answer, answered) = mpsc::channel();
        let published = self.published.clone();
        self.remote.call(move |runner| {
            let outcome = work(runner);
            published.replace(Some(runner.snapshot()));
            let _ = answer.send(outcome);
        });
        answered.recv().context("that could not be done, through a fault in tablesight. Please report it")
    }

    /// `None` if nothing has changed since the last one.
    pub fn take_snapshot(&self) -> Option<Snapshot> {
        self.published.replace(None)
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.remote.stop();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn run(
    mut runner: Runner,
    published: &Published,
    mut on_event: impl FnMut(&Runner, RunnerEvent),
    on_snapshot: impl Fn(),
) {
    let mut shown: Option<(u64, Saving, Option<RemotesStatus>)> = None;
    loop {
        // A fault in one game's rules must not take the recordings that wait to be saved with it.
        let step = catching_panics(|| {
            match runner.next_event() {
                RunnerEvent::Stopped => return Ok(false),
                event => on_event(&runner, event),
            }
            let now = Some((runner.changes(), runner.saving(), runner.remotes_status()));
            if shown != now {
                shown = now;
                published.replace(Some(runner.snapshot()));
                on_snapshot();
            }
            Ok(true)
        });
        match step {
            Ok(true) => {}
            Ok(false) => return,
            Err(fault) => on_event(&runner, RunnerEvent::Warning(fault.to_string())),
        }
    }
}
