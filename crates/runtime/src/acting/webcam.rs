//! The real runner behind a virtual webcam, under which a family plays one game after another.

use std::path::PathBuf;

use anyhow::{Result, bail};

use tablesight_camera::{CameraChoice, Frames, LiveFeed, Source};
use tablesight_frame::Frame;
use tablesight_games::{SeededRng, Simulation};
use tablesight_referee::{Command, DiceSource, Referee, Reply};
use tablesight_sim::{CameraEffects, Film, HandAction, Room};

use super::FRAMES_PER_SECOND;
use super::family::{Family, Tally};
use super::hands::Habits;
use super::stage::{OPENING_S, SETTLING_S, Stage};
use super::watchers::Watcher;
use crate::runner::{Runner, RunnerEvent, TableConfig};

/// What goes on round a game. By default, nothing does.
#[derive(Clone, Default)]
pub struct Evening {
    pub room: Room,
    /// A pause before the game, and one after each gesture.
    pub laying_s: f64,
    pub thinking_s: f64,
    /// In gestures. The camera is out for the whole of one.
    pub knock_every: Option<usize>,
    pub unplug_every: Option<usize>,
    pub recording: Option<PathBuf>,
    pub keeps_footage: bool,
}

pub struct Webcam {
    pub runner: Runner,
    pub knocks: usize,
    pub unplugs: usize,
    feed: LiveFeed,
    evening: Evening,
    /// The camera's time at the start of the film that it is showing.
    film_began_s: f64,
    gestures: usize,
}

impl Webcam {
    pub fn new() -> Result<Self> {
        let (feed, frames) = Frames::live("the virtual table");
        let mut runner = Runner::new(TableConfig::default())?;
        runner.watch_dice(true);
        runner.open_with(Source::Camera(CameraChoice::Any), async { Ok(frames) });
        Ok(Self { runner, knocks: 0, unplugs: 0, feed, evening: Evening::default(), film_began_s: 0.0, gestures: 0 })
    }

    /// Has a family lay the table and play with real dice, and counts what they had to do at the screen.
    pub fn play(&mut self, simulation: Simulation, habits: Habits, seed: u64, evening: Evening) -> Result<Tally> {
        let mut stage = Stage::set_for(&simulation, CameraEffects { seed, ..CameraEffects::WEBCAM })?;
        stage.start.set_dice(DiceSource::Camera);
        self.begin(&mut stage, evening)?;
        // So that a game meets the same mishaps when it is played alone.
        self.gestures = SeededRng::seeded(seed).below(1 << 20);
        Family::new(simulation, &mut stage, habits, seed).play(self)
    }

    /// Leaves any earlier game, and begins one on the table as the camera finds it.
    pub(super) fn begin(&mut self, stage: &mut Stage, evening: Evening) -> Result<()> {
        stage.film.room = evening.room.clone();
        if self.runner.view().is_some() {
            self.runner.leave();
            self.unplug()?;
            self.film_began_s = self.runner.frame_s() + evening.laying_s;
        }
        stage.film.wait(OPENING_S + evening.laying_s + SETTLING_S);
        self.show(&mut stage.film)?;
        let mut start = stage.start.clone();
        start.secrets.iter_mut().for_each(|secrets| secrets.retain(|token, _| token.is_one_sided()));
        self.runner.begin(start, evening.recording.as_deref())?;
        self.runner.keep_footage(evening.keeps_footage);
        self.evening = evening;
        Ok(())
    }

    /// Waits for vision after each frame, so that none is dropped.
    fn show(&mut self, film: &mut Film) -> Result<()> {
        for frame in film.frames(FRAMES_PER_SECOND) {
            let frame = frame?;
            self.feed.frame(Frame { time_s: self.film_began_s + frame.time_s, ..frame });
            self.wait_for(|event| matches!(event, RunnerEvent::Frame { .. }))?;
        }
        Ok(())
    }

    fn unplug(&mut self) -> Result<()> {
        self.unplugs += 1;
        self.feed.trouble("The camera was unplugged.".into());
        self.wait_for(|event| matches!(event, RunnerEvent::Trouble(_)))
    }

    /// To and fro, so that the table stays in view.
    fn knock(&mut self, film: &mut Film) -> Result<()> {
        let way = if self.knocks.is_multiple_of(2) { 1.0 } else { -1.0 };
        self.knocks += 1;
        let shift_mm = [9.0, -6.0, 3.0].map(|mm| mm * way);
        film.play(HandAction::Bump { shift_mm, turn: [0.006, -0.008, 0.01].map(|by| by * way) }).map(drop)
    }

    fn wait_for(&mut self, is_awaited: fn(&RunnerEvent) -> bool) -> Result<()> {
        loop {
            match self.runner.next_event() {
                event if is_awaited(&event) => return Ok(()),
                RunnerEvent::Failed(error) => return Err(error),
                _ => {}
            }
        }
    }
}

impl Watcher for Webcam {
    fn watch(&mut self, film: &mut Film) -> Result<()> {
        self.gestures += 1;
        let Evening { knock_every, unplug_every, thinking_s, .. } = self.evening;
        let gestures = self.gestures;
        let is_due = |every: Option<usize>| every.is_some_and(|every| gestures.is_multiple_of(every));
        if is_due(unplug_every) {
            self.unplug()?;
            film.frame_at(film.end_s())?;
        }
        if is_due(knock_every) {
            self.knock(film)?;
        }
        film.wait(SETTLING_S + thinking_s);
        self.show(film)
    }

    fn press(&mut self, _: &mut Film, command: Command) -> Result<()> {
        if let Reply::Refused(why) = self.runner.press(None, command) {
            bail!(why);
        }
        Ok(())
    }

    fn referee(&self) -> &Referee {
        self.runner.session().referee().expect("a game has begun before anything is watched")
    }

    fn sees_cards(&self) -> bool {
        true
    }
}
