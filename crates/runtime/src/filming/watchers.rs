//! The two referees that can watch a film: one with perfect sight, and the real one behind a virtual webcam.

use anyhow::{Result, bail};

use tablesight_camera::{CameraChoice, Frames, LiveFeed, Source};
use tablesight_core::geometry::VisionFromGame;
use tablesight_core::table::Table;
use tablesight_referee::{Command, GameSummary, Header, Line, Record, Referee, Reply};
use tablesight_sim::Film;

use super::stage::{CLOSING_S, OPENING_S, READING_S, SETTLING_S, Stage};
use super::{FRAMES_PER_SECOND, Filmed};
use crate::recording::Recording;
use crate::runner::{Runner, RunnerEvent, TableConfig};

pub trait Watcher {
    /// Takes in what has been added to the film, and a pause after it.
    fn watch(&mut self, film: &mut Film) -> Result<()>;
    fn press(&mut self, film: &mut Film, command: Command) -> Result<()>;
    fn referee(&self) -> &Referee;
    /// Whether it knows which way a base card lies, and so when two touch.
    fn sees_cards(&self) -> bool;
}

pub struct PerfectSight {
    header: Header,
    pub referee: Referee,
    pub lines: Vec<Line>,
}

impl PerfectSight {
    pub fn of(stage: &Stage) -> Result<Self> {
        let mut sight = Self {
            header: Header::simulated(stage.start.clone()),
            referee: Referee::new(stage.start.clone(), stage.rules)?,
            lines: vec![Line { time_s: 0.0, record: Record::Camera(stage.film.scene().camera) }],
        };
        sight.look(&stage.film);
        Ok(sight)
    }

    pub fn close(mut self, mut film: Film) -> Filmed {
        film.wait(CLOSING_S);
        self.write(&film, Record::Closed(GameSummary::of(self.referee.game())));
        Filmed { recording: Recording::new(self.header, self.lines), film }
    }

    fn look(&mut self, film: &Film) {
        let transform = VisionFromGame::identity();
        let dice: Vec<_> = film.scene().dice().iter().map(|die| die.in_frame(&transform)).collect();
        self.referee.observe(&exact_table(film).in_frame(&transform), None);
        self.referee.observe_dice(Some(&dice));
        self.write_entries(film);
    }

    fn write_entries(&mut self, film: &Film) {
        for entry in self.referee.take_entries() {
            self.write(film, Record::Play(entry));
        }
    }

    fn write(&mut self, film: &Film, record: Record) {
        self.lines.push(Line { time_s: (film.end_s() * 1000.0).round() / 1000.0, record });
    }
}

impl Watcher for PerfectSight {
    fn watch(&mut self, film: &mut Film) -> Result<()> {
        self.look(film);
        film.wait(SETTLING_S);
        Ok(())
    }

    fn press(&mut self, film: &mut Film, command: Command) -> Result<()> {
        film.wait(READING_S);
        self.referee.command(command)?;
        self.write_entries(film);
        Ok(())
    }

    fn referee(&self) -> &Referee {
        &self.referee
    }

    fn sees_cards(&self) -> bool {
        false
    }
}

/// The true table, as the simulation knows it: without the cards' headings.
pub fn exact_table(film: &Film) -> Table {
    let mut table = film.scene().table();
    for piece in &mut table.pieces {
        piece.card_heading = None;
    }
    table
}

pub struct Camera {
    feed: LiveFeed,
    runner: Runner,
}

impl Camera {
    /// Begins the game on the table as the camera finds it.
    pub fn over(stage: &mut Stage) -> Result<Self> {
        let (feed, frames) = Frames::live("the virtual table");
        let mut camera = Self { feed, runner: Runner::new(TableConfig::default())? };
        camera.runner.watch_dice(true);
        camera.runner.open_with(Source::Camera(CameraChoice::Any), async { Ok(frames) });
        stage.film.wait(OPENING_S);
        camera.watch(&mut stage.film)?;
        let mut start = stage.start.clone();
        start.secrets.iter_mut().for_each(|secrets| secrets.retain(|token, _| token.is_one_sided()));
        camera.runner.begin(start, None)?;
        Ok(camera)
    }
}

impl Watcher for Camera {
    fn watch(&mut self, film: &mut Film) -> Result<()> {
        film.wait(SETTLING_S);
        for frame in film.frames(FRAMES_PER_SECOND) {
            self.feed.frame(frame?);
            loop {
                match self.runner.next_event() {
                    RunnerEvent::Frame { .. } => break,
                    RunnerEvent::Failed(error) => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn press(&mut self, _: &mut Film, command: Command) -> Result<()> {
        if let Reply::Refused(why) = self.runner.press(None, command) {
            bail!(why);
        }
        Ok(())
    }

    fn referee(&self) -> &Referee {
        self.runner.session().referee().expect("the game began with the camera")
    }

    fn sees_cards(&self) -> bool {
        true
    }
}
