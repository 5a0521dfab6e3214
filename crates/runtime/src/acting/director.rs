//! Films a game with typed dice, exactly as it was simulated.
//!
//! Whatever hands can do, they do. Whatever a camera could not follow, such as a tiny move or a piece put down under
//! another, is pressed on screen first, as people would.

use anyhow::{Context, Result, ensure};

use tablesight_core::geometry::VisionFromGame;
use tablesight_core::table::Piece;
use tablesight_games::{Awaiting, Input, SimulatedStep, Simulation, Task};
use tablesight_referee::{Command, Entry, GameSummary, Record};
use tablesight_sim::{CameraEffects, Film, HandAction, Prop, Scene};

use super::Filmed;
use super::hands::PINNED_MM;
use super::stage::{OPENING_S, Stage, thing_of};
use super::watchers::{PerfectSight, Watcher, exact_table};

/// A shorter move, off a board, might be taken for a nudge.
pub const PLAIN_MOVE_MM: f64 = 35.0;

pub struct Director {
    stage: Stage,
    sight: PerfectSight,
}

impl Director {
    pub fn film(mut simulation: Simulation, look: CameraEffects) -> Result<Filmed> {
        let stage = Stage::set_for(&simulation, look)?;
        let mut director = Self { sight: PerfectSight::of(&stage)?, stage };
        director.stage.film.wait(OPENING_S);
        let mut beats = 0;
        for step in simulation.by_ref().filter(|step| !step.events.is_empty()) {
            beats += 1;
            // Some steps need nobody to do anything.
            if director.sight.referee.history().beats() < beats {
                director.tidy()?;
                director.enact(&step)?;
            }
        }
        director.tidy()?;
        let outcome = GameSummary::of(director.sight.referee.game()).outcome;
        ensure!(outcome == simulation.outcome(), "the filmed game did not end as the simulated one did");
        Ok(director.sight.close(director.stage.film))
    }

    fn enact(&mut self, step: &SimulatedStep) -> Result<()> {
        let command = match &step.input {
            Input::Act(action) => Command::Act(action.clone()),
            Input::Rolled(faces) => Command::Dice(faces.clone()),
            Input::Verdict(index) => Command::Verdict(*index),
            Input::Revealed { piece, face } if !self.sight.referee.is_frozen() => {
                Command::Answer { piece: *piece, face: *face }
            }
            Input::Revealed { .. } | Input::NotRevealed | Input::Done(_) => Command::GoOn,
        };
        let scene = self.stage.film.scene();
        let gesture = match (&step.input, &step.awaited, &command) {
            (Input::Act(_), ..) => {
                step.plan.as_ref().and_then(|plan| plan.moves.as_ref()).and_then(|piece| self.putting(piece, &scene))
            }
            (Input::Done(piece), Awaiting::Chore(chore), _) if matches!(chore.task, Task::Put { .. }) => {
                self.putting(piece, &scene)
            }
            (.., Command::Answer { piece, face }) => Some(HandAction::Flip(*piece, *face)),
            _ => None,
        };
        if !gesture.is_some_and(|gesture| self.speaks_for_itself(gesture, step)) {
            self.sight.press(&mut self.stage.film, command).context("a step could not be filmed")?;
        }
        gesture.into_iter().try_for_each(|gesture| self.play(gesture))
    }

    /// `None` if it is there already, or the game is played untagged.
    fn putting(&self, piece: &Piece, scene: &Scene) -> Option<HandAction> {
        if let Some(thing) = scene.prop(piece.id) {
            return (thing.at != piece.at).then_some(HandAction::Move(piece.id, piece.at));
        }
        let others = self.sight.referee.game().pieces();
        (!others.is_empty()).then(|| HandAction::Bring(thing_of(piece, self.stage.has_board, &others)))
    }

    /// Whether a camera would see the gesture plainly, and the referee take it for this very step.
    fn speaks_for_itself(&self, gesture: HandAction, step: &SimulatedStep) -> bool {
        let before = self.stage.film.scene();
        let (id, is_plain) = match gesture {
            HandAction::Move(id, to) => (
                id,
                self.stage.has_board
                    || before.prop(id).is_some_and(|thing| thing.at.flat_distance_to(to) >= PLAIN_MOVE_MM),
            ),
            HandAction::Bring(Prop { id, .. }) | HandAction::Flip(id, _) => (id, true),
            _ => return false,
        };
        let mut rehearsal = Film::new(before);
        let mut referee = self.sight.referee.clone();
        let mut witness = self.sight.witness.clone();
        let table = rehearsal.play(gesture).map(|_| exact_table(&mut witness, &rehearsal.scene())).unwrap_or_default();
        referee.observe(&table.in_frame(&VisionFromGame::identity()), None);
        let first = referee.take_entries().into_iter().find(Entry::is_beat);
        let is_the_step = matches!(first, Some(Entry::Step(taken)) if taken.facts.iter().eq(step.events.iter().map(|event| &event.fact)));
        is_plain && is_the_step && table.piece(id).is_some_and(|piece| piece.seen)
    }

    /// Takes away what has left the game, and moves what the game has moved by itself.
    fn tidy(&mut self) -> Result<()> {
        let wanted = self.sight.referee.game().pieces();
        let scene = self.stage.film.scene();
        let is_pinned = |chip: &Prop| {
            let stands_near = |other: &Prop| other.body.is_some() && other.at.flat_distance_to(chip.at) < PINNED_MM;
            let was_picked_up = self
                .sight
                .lines
                .iter()
                .rev()
                .take(2)
                .any(|line| matches!(line.record, Record::Play(Entry::Choice(Command::Act(_)))));
            chip.body.is_none() && scene.props.iter().any(stands_near) && !was_picked_up
        };
        let is_over =
            |thing: &&Prop| thing.kind().is_some() && !wanted.iter().any(|piece| piece.id == thing.id && piece.seen);
        let mut gestures: Vec<_> = scene
            .props
            .iter()
            .filter(is_over)
            .filter(|thing| !is_pinned(thing))
            .map(|thing| HandAction::Take(thing.id))
            .collect();
        if !matches!(self.sight.referee.game().awaiting(), Awaiting::Chore(_)) {
            gestures.extend(wanted.iter().filter(|piece| piece.seen).filter_map(|piece| self.putting(piece, &scene)));
        }
        gestures.into_iter().try_for_each(|gesture| self.play(gesture))
    }

    fn play(&mut self, gesture: HandAction) -> Result<()> {
        self.stage.film.play(gesture)?;
        self.sight.watch(&mut self.stage.film)
    }
}
