//! Owns a session and the threads round it: feeds it, carries out its effects and reports a worker that dies.

mod games;
mod remotes;
mod sources;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::runtime::{Handle, Runtime};
use tokio::sync::mpsc;

use tablesight_frame::Frame;
use tablesight_games::Plan;
use tablesight_games::any::Roster;
use tablesight_output::signals;
use tablesight_referee::{ClientId, Effect, Optics, PlanId, PlanRequest, Script, Session};

use super::config::TableConfig;
use super::event::RunnerEvent;
use super::panics::catching_panics;
use super::status::{Snapshot, SourceStatus};
use super::vision_worker::VisionWorker;
use crate::recording::Recorder;
use crate::remotes::Remotes;

/// Saving goes on and phones fall asleep in the background, so they are looked at this often.
const TICK: Duration = Duration::from_secs(1);
/// Exiting while a frame is being decoded would crash, but a stalled source must not keep the program alive.
const TIME_TO_STOP: Duration = Duration::from_secs(5);

/// Its owner calls [`next_event`](Self::next_event) in a loop, and is a client of its session.
pub struct Runner {
    session: Session,
    client: ClientId,
    config: TableConfig,
    source: Option<SourceStatus>,
    vision: Option<VisionWorker>,
    /// The time of the latest frame, on the source's clock.
    frame_s: f64,
    latest: Option<Frame>,
    /// What vision is going by. `None` until it has found the table.
    optics: Option<Optics>,
    /// A client wants dice read, whether or not a game does.
    is_asked_for_dice: bool,
    watches_dice: bool,
    roster_in_play: Option<Arc<Roster>>,
    /// For the game in progress.
    recorder: Option<Recorder>,
    script: Option<Script>,
    /// Games that were left before they could be saved, with their titles.
    unsaved: Vec<(String, Recorder)>,
    /// How computer players think.
    pub(super) planner: fn(PlanRequest) -> Result<Plan, String>,
    /// Counts the inputs that may have changed a snapshot.
    changes: u64,
    remotes: Option<Remotes>,
    /// The count of changes that the remotes' screens show.
    published: u64,
    /// When the wait for an event ends in any case.
    deadline: Option<Instant>,
    remote: Remote,
    messages: mpsc::UnboundedReceiver<RunnerRequest>,
    handle: Handle,
    /// Taken only to shut it down.
    runtime: Option<Runtime>,
}

enum RunnerRequest {
    Call(Box<dyn FnOnce(&mut Runner) + Send>),
    Planned(PlanId, Box<Result<Plan, String>>),
    Stop,
}

enum RunnerInput {
    Message(RunnerRequest),
    Vision(RunnerEvent),
    Tick,
}

/// Reaches a runner from any thread, without waiting.
#[derive(Clone)]
pub struct Remote(mpsc::UnboundedSender<RunnerRequest>);

impl Remote {
    /// Has `work` done on the runner's thread, between two events.
    pub fn call(&self, work: impl FnOnce(&mut Runner) + Send + 'static) {
        self.send(RunnerRequest::Call(Box::new(work)));
    }

    pub fn wake(&self) {
        self.call(|_| {});
    }

    pub fn stop(&self) {
        self.send(RunnerRequest::Stop);
    }

    fn send(&self, message: RunnerRequest) {
        // A runner that has gone needs nothing more.
        let _ = self.0.send(message);
    }
}

impl Runner {
    pub fn new(config: TableConfig) -> Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().context("no thread can be started")?;
        let mut session = Session::new(config.for_session(None)?);
        let (sender, messages) = mpsc::unbounded_channel();
        Ok(Self {
            client: session.join(),
            session,
            config,
            source: None,
            vision: None,
            frame_s: 0.0,
            latest: None,
            optics: None,
            is_asked_for_dice: false,
            watches_dice: false,
            roster_in_play: None,
            recorder: None,
            script: None,
            unsaved: Vec::new(),
            planner: PlanRequest::plan,
            changes: 0,
            remotes: None,
            published: 0,
            deadline: None,
            remote: Remote(sender),
            messages,
            handle: runtime.handle().clone(),
            runtime: Some(runtime),
        })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// For a client's own background work.
    pub fn tasks(&self) -> &Handle {
        &self.handle
    }

    /// From now on Ctrl-C gives [`RunnerEvent::Stopped`], and no longer abandons the program's work.
    pub fn stop_at_signal(&self) {
        let remote = self.remote();
        self.handle.spawn(async move {
            signals::stop_requested().await;
            remote.stop();
        });
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            view: self.session.view(self.client),
            observation: self.session.observation().clone(),
            source: self.source.clone(),
            saving: self.saving(),
            remotes: self.remotes_status(),
        }
    }

    /// While it stays the same, so does a snapshot, but for its `saving` and `remotes`.
    pub(super) fn changes(&self) -> u64 {
        self.changes
    }

    /// As [`next_event`](Self::next_event), but it waits no longer than the deadline, and from then on gives `None`.
    pub fn next_event_before(&mut self, deadline: Instant) -> Option<RunnerEvent> {
        self.deadline = Some(deadline);
        let event = (Instant::now() < deadline).then(|| self.next_event());
        self.deadline = None;
        event
    }

    /// Waits for something to happen, and gives it once the session has taken it in.
    pub fn next_event(&mut self) -> RunnerEvent {
        self.publish_to_remotes();
        if self.close_saved_games() {
            return RunnerEvent::Saved;
        }
        match self.handle.clone().block_on(self.next_input()) {
            RunnerInput::Vision(event) => return self.take_from_vision(event),
            RunnerInput::Message(RunnerRequest::Stop) => return RunnerEvent::Stopped,
            RunnerInput::Message(RunnerRequest::Call(work)) => work(self),
            RunnerInput::Message(RunnerRequest::Planned(id, plan)) => {
                let effects = self.session.take_plan(id, *plan);
                self.carry_out(effects);
            }
            RunnerInput::Tick => {}
        }
        RunnerEvent::Woken
    }

    async fn next_input(&mut self) -> RunnerInput {
        let is_paused = self.source.as_ref().is_some_and(|source| source.paused);
        let needs_ticks = self.recorder.is_some() || !self.unsaved.is_empty() || self.remotes.is_some();
        let deadline = self.deadline.unwrap_or_else(Instant::now);
        let from_vision = async { self.vision.as_mut()?.next().await };
        tokio::select! {
            biased;
            Some(message) = self.messages.recv() => RunnerInput::Message(message),
            Some(event) = from_vision, if !is_paused => RunnerInput::Vision(event),
            () = tokio::time::sleep(TICK), if needs_ticks => RunnerInput::Tick,
            () = tokio::time::sleep_until(deadline.into()), if self.deadline.is_some() => RunnerInput::Tick,
        }
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        self.changes += 1;
        self.follow_need_for_dice();
        self.follow_roster();
        for effect in effects {
            match effect {
                Effect::Log(record) => {
                    if let Some(recorder) = &mut self.recorder {
                        recorder.write(*record);
                    }
                }
                Effect::Plan(request) => self.start_planning(*request),
            }
        }
    }

    fn start_planning(&mut self, request: PlanRequest) {
        let id = request.id;
        let planner = self.planner;
        let think = move || catching_panics(|| Ok(planner(request))).unwrap_or_else(|fault| Err(fault.to_string()));
        // A file waits for each plan, so that every run over it is the same.
        if self.plays_file() {
            let effects = self.session.take_plan(id, think());
            self.carry_out(effects);
        } else {
            let remote = self.remote();
            self.handle.spawn_blocking(move || remote.send(RunnerRequest::Planned(id, think().into())));
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.leave();
        self.vision = None;
        self.remotes = None;
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_timeout(TIME_TO_STOP);
        }
    }
}
