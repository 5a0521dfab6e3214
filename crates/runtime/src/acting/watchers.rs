//! Whoever watches a film and referees it, and the one with perfect sight.

use anyhow::Result;

use tablesight_core::geometry::VisionFromGame;
use tablesight_core::table::Table;
use tablesight_referee::{Command, GameSummary, Header, Line, Record, Referee};
use tablesight_sim::{Film, Scene, Witness};

use super::Filmed;
use super::stage::{CLOSING_S, READING_S, SETTLING_S, Stage};
use crate::recording::Recording;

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
    pub witness: Witness,
}

impl PerfectSight {
    pub fn of(stage: &Stage) -> Result<Self> {
        let mut sight = Self {
            header: Header::simulated(stage.start.clone()),
            referee: Referee::new(stage.start.clone(), stage.rules)?,
            lines: vec![Line { time_s: 0.0, record: Record::Camera(stage.film.scene().camera) }],
            witness: Witness::default(),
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
        let scene = film.scene();
        let dice: Vec<_> = scene.dice().iter().map(|die| die.in_frame(&transform)).collect();
        self.referee.observe(&exact_table(&mut self.witness, &scene).in_frame(&transform), None);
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
pub fn exact_table(witness: &mut Witness, scene: &Scene) -> Table {
    let mut table = witness.table(scene);
    for piece in &mut table.pieces {
        piece.card_heading = None;
    }
    table
}
