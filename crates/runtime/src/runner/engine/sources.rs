//! Opens and steers the source, and passes on what vision finds in it.

use anyhow::Result;

use tablesight_camera::{Frames, Locks, Source, SourceEvent, SourceOptions, Timing};
use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::{CardLayout, Notice, Observation};
use tablesight_frame::{Cadence, Frame};
use tablesight_vision::LOOKS_PER_SECOND;

use tablesight_games::any::Roster;

use super::Runner;
use crate::doctor;
use crate::recording::Shows;
use crate::runner::Tuning;
use crate::runner::config::TableConfig;
use crate::runner::event::RunnerEvent;
use crate::runner::status::SourceStatus;
use crate::runner::vision_worker::{Order, VisionWorker};

impl Runner {
    /// Takes the place of any other source, or of the same one after it has failed. A game goes on throughout.
    ///
    /// Vision is offered every frame that is decoded, since a time-lapse needs them. Only the events are thinned to
    /// `per_second`.
    pub fn open(&mut self, source: Source, mut options: SourceOptions) {
        let wanted = source.clone();
        options.needed_per_second = options.per_second.filter(|&per_second| per_second == LOOKS_PER_SECOND);
        let cadence = options.per_second.take().map(Cadence::per_second);
        self.start_vision(source, async move { tablesight_camera::open(&wanted, options).await }, cadence);
    }

    /// Plays pictures that have been read already, dropping none.
    pub fn open_footage(&mut self, frames: impl Iterator<Item = Result<Frame>> + Send + 'static) {
        let arrivals = frames.map(|frame| frame.map(SourceEvent::Frame));
        let opening = async move { Ok(Frames::arriving(arrivals, Timing::default(), false)) };
        self.open_with(Source::Path("footage".into()), opening);
    }

    /// Takes frames from anywhere, as if they came from `source`.
    pub fn open_with(&mut self, source: Source, opening: impl Future<Output = Result<Frames>> + Send + 'static) {
        self.start_vision(source, opening, None);
    }

    fn start_vision(
        &mut self,
        source: Source,
        opening: impl Future<Output = Result<Frames>> + Send + 'static,
        cadence: Option<Cadence>,
    ) {
        self.close_source();
        tracing::info!("tablesight {} opens {}", env!("CARGO_PKG_VERSION"), doctor::nameless(&source));
        self.source = Some(SourceStatus::opening(source));
        let tuning = self.tuning();
        self.vision = Some(VisionWorker::start(self.handle.clone(), opening, tuning, cadence, self.watches_dice));
    }

    /// Frees the camera.
    pub fn close_source(&mut self) {
        self.vision = None;
        self.source = None;
        self.optics = None;
        self.frame_s = 0.0;
        self.latest = None;
        self.set_camera_lost(true);
        self.observe(&Observation::default());
        self.set_camera_lost(false);
    }

    pub fn source(&self) -> Option<&SourceStatus> {
        self.source.as_ref()
    }

    /// The time of the latest frame, on the source's clock.
    pub fn frame_s(&self) -> f64 {
        self.frame_s
    }

    /// A live source's latest frame.
    pub fn latest_frame(&self) -> Option<&Frame> {
        self.latest.as_ref()
    }

    pub fn configure(&mut self, config: TableConfig) -> Result<()> {
        self.session.configure(config.for_session(self.live_layout())?);
        self.config = config;
        self.order(Order::Tune(self.tuning()));
        self.changes += 1;
        Ok(())
    }

    fn tuning(&self) -> Tuning {
        let roster = self.roster_in_play.as_deref().cloned().or_else(|| Roster::of(&self.config.game));
        self.config.tuning.clone().with_roster(roster.as_ref())
    }

    /// Vision finds a base from its marker's tab, so it must know when the roster changes.
    pub(super) fn follow_roster(&mut self) {
        let roster = self.view().and_then(|view| view.game.roster.clone());
        if self.roster_in_play != roster {
            self.roster_in_play = roster;
            self.order(Order::Tune(self.tuning()));
        }
    }

    pub fn pause(&mut self, paused: bool) {
        if let Some(source) = &mut self.source {
            source.paused = paused;
        }
        self.changes += 1;
    }

    /// Takes the table frame afresh from where the corner cards now lie.
    pub fn calibrate_anew(&self) {
        self.order(Order::CalibrateAnew);
    }

    /// Has dice read even while no game is using them.
    pub fn watch_dice(&mut self, is_wanted: bool) {
        self.is_asked_for_dice = is_wanted;
        self.follow_need_for_dice();
    }

    pub(super) fn follow_need_for_dice(&mut self) {
        let is_wanted = self.is_asked_for_dice || self.session.expects_dice();
        if std::mem::replace(&mut self.watches_dice, is_wanted) != is_wanted {
            self.order(Order::WatchDice(is_wanted));
        }
    }

    pub fn set_locks(&self, locks: Locks) {
        self.order(Order::SetLocks(locks));
    }

    /// How the corner cards lie under a running camera. What is saved for a layout says nothing of a file's table.
    pub fn live_layout(&self) -> Option<&CardLayout> {
        self.session.observation().layout.as_ref().filter(|_| !self.plays_file())
    }

    pub(super) fn plays_file(&self) -> bool {
        self.source.as_ref().is_some_and(|status| !status.source.is_live())
    }

    fn order(&self, order: Order) {
        if let Some(vision) = &self.vision {
            vision.order(order);
        }
    }

    pub(super) fn take_from_vision(&mut self, mut event: RunnerEvent) -> RunnerEvent {
        if let Some(source) = &mut self.source {
            let before = source.clone();
            source.follow(&event);
            self.changes += u64::from(*source != before);
        }
        match &mut event {
            RunnerEvent::Frame { frame, observation } => {
                let is_news = self.take_frame(frame, observation.as_deref());
                observation.take_if(|_| !is_news);
            }
            RunnerEvent::Calibrated(optics) => {
                if let Some(recorder) = &mut self.recorder {
                    recorder.set_optics(optics);
                }
                self.optics = Some(*optics.clone());
            }
            // A file goes straight on after a picture that it had to skip.
            RunnerEvent::Trouble(_) if self.plays_file() => {}
            RunnerEvent::Trouble(_) | RunnerEvent::Failed(_) => self.set_camera_lost(true),
            RunnerEvent::Recovered => self.set_camera_lost(false),
            _ => {}
        }
        event
    }

    /// Says whether the observation was news.
    fn take_frame(&mut self, frame: &Frame, observation: Option<&Observation<VisionFrame>>) -> bool {
        self.frame_s = frame.time_s;
        self.latest = (!self.plays_file()).then(|| frame.clone());
        let shows =
            if !observation.map_or(self.session.observation().table_in_view, |observation| observation.table_in_view) {
                Shows::Room
            } else if self.view().is_some_and(|view| view.frozen) {
                Shows::Secret
            } else {
                Shows::Table
            };
        if let Some(recorder) = &mut self.recorder {
            recorder.frame(frame, shows);
        }
        self.play_script(frame.time_s);
        observation.is_some_and(|observation| self.observe(observation))
    }

    fn observe(&mut self, observation: &Observation<VisionFrame>) -> bool {
        let is_laid_anew = observation.layout != self.session.observation().layout;
        let told = &self.session.observation().notices;
        let is_new = |notice: &&Notice<_>| told.iter().all(|old| old.to_string() != notice.to_string());
        observation.notices.iter().filter(is_new).for_each(|notice| tracing::info!("{notice}"));
        let Some(effects) = self.session.observe(observation) else { return false };
        self.carry_out(effects);
        // The rules were found when this configuration was taken.
        if is_laid_anew && let Ok(config) = self.config.for_session(self.live_layout()) {
            self.session.configure(config);
        }
        true
    }

    fn set_camera_lost(&mut self, is_lost: bool) {
        if let Some(recorder) = &mut self.recorder
            && is_lost
        {
            recorder.lose_camera();
        }
        let effects = self.session.set_camera_lost(is_lost);
        self.carry_out(effects);
    }
}
