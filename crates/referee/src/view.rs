//! All that a screen shows of a game, as plain data in the game's frame.

use std::collections::BTreeMap;

use serde::Serialize;

use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::{Face, Piece, PieceId, Terrain};
use tablesight_games::{
    AnyGame, Awaiting, GameView, Gesture, Icon, Mark, Moment, Needed, Note, Offer, Outcome, PieceView, Region, Roll,
    Seat, Shape, Story, Strength, Task, Tone,
};

use crate::command::Command;
use crate::history::{History, Position};
use crate::log::{DiceSource, GameStart};
use crate::tolerance::NEAR_ENOUGH_MM;

/// How much wider than its piece a ring on a board is drawn.
const CELL_RING_MARGIN_MM: f64 = 12.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct View {
    /// A press names the revision that it saw. It rises only when the choices on offer change.
    pub revision: u64,
    /// Seats, scores, pieces, the latest dice with their explanation, and the game's own marks. Show the view's
    /// `prompt` in place of the game's.
    pub game: GameView,
    /// The one thing to do now, fit to be spoken.
    pub prompt: String,
    /// What can be pressed now. The first is the one for the space bar if it is the only one or is `advised`.
    pub buttons: Vec<Button>,
    /// The table and the game disagree. Show it prominently, but leave the buttons working.
    pub question: Option<Question>,
    /// A line under the prompt: why a command was refused, or what the camera cannot see.
    pub notice: Option<String>,
    pub ghosts: Vec<Ghost>,
    /// To draw over the game's marks: where a piece may go, the computer's plan, the hint and threats.
    pub marks: Vec<Mark>,
    /// The roll that is awaited.
    pub pending_roll: Option<PendingRoll>,
    /// The hint and threats that were asked for, in sentences.
    pub advice: Vec<String>,
    /// For a "put it right" menu: about the selected piece or, with none, the game.
    pub corrections: Vec<Button>,
    pub selected: Option<PieceId>,
    /// The next click on the table should be a [`Command::Tap`], even if it is on a piece.
    pub aiming: bool,
    /// What the camera sees that is out of play. [`Command::Place`] brings one in.
    pub idle: Vec<Piece>,
    /// The latest things that happened, oldest first.
    pub commentary: Vec<Note>,
    /// The latest, oldest first, each with the number of its step. Those with a higher number than before are new.
    pub moments: Vec<(usize, Moment)>,
    /// Once the game is over.
    pub story: Option<Story>,
    /// The pieces that the game uses.
    pub needs: Vec<Needed>,
    /// The camera through which to draw all this, and to read clicks.
    pub camera: Option<Camera>,
    pub terrain: Terrain,
    pub board_corners: Vec<Spot>,
    pub stick_mm: f64,
    /// The seats that the computer plays.
    pub computers: BTreeMap<Seat, Strength>,
    /// It is for another client to answer, so this one has no buttons.
    pub is_waiting: bool,
    /// The computer has yet to choose.
    pub thinking: bool,
    /// Nothing that could be done on the table would move play on.
    pub needs_press: bool,
    /// Keep showing the frame from before this was set.
    pub frozen: bool,
    /// In practice, the face that this client has pressed to see.
    pub peek: Option<(PieceId, Face)>,
    /// The table is being laid again after a break.
    pub restoring: bool,
    pub practice: bool,
    pub dice: DiceSource,
    /// Whether [`DiceSource::Camera`] is worth offering.
    pub can_read_dice: bool,
    /// The game's dice were read by the camera, and [`Command::CorrectDie`] or [`Command::SwapDice`] would be taken.
    pub can_correct_dice: bool,
    pub can_swap_dice: bool,
    /// What the referee took the players to mean, which one undo takes back.
    pub guesses: Vec<String>,
    /// Nobody need press for this. A client sends it, once the players have had time to follow.
    pub automatic: Option<Command>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub can_hint: bool,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Button {
    pub label: String,
    pub icon: Icon,
    pub command: Command,
    /// The piece that acts.
    pub actor: Option<PieceId>,
    pub target: Option<PieceId>,
    pub odds: Option<f64>,
    /// Recommended, as with the best die to reroll.
    pub advised: bool,
    /// The range is within measuring error of its limit, so the players should lay the stick.
    pub too_close_to_call: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Question {
    pub text: String,
    pub buttons: Vec<Button>,
    /// What it is about.
    pub marks: Vec<Mark>,
    /// Show the picture of this place, enlarged.
    pub close_up: Option<Spot>,
}

/// A ring where a piece should be put, or a cross on one to take away.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ghost {
    pub piece: Piece,
    pub radius_mm: f64,
    pub take_away: bool,
    /// "Luke goes here."
    pub text: String,
    /// A word or two to write beside it. May be empty.
    pub label: String,
    /// Draw it green.
    pub done: bool,
}

/// Dice waiting to be rolled.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PendingRoll {
    pub roll: Roll,
    /// The real dice tapped so far, by throw.
    pub entered: Vec<Vec<u16>>,
    /// The throw that the next [`Command::Die`] belongs to. The view's buttons have its faces if it has at most 20;
    /// otherwise let the number be typed.
    pub next: Option<usize>,
}

impl Button {
    pub(super) fn new(label: impl Into<String>, icon: Icon, command: Command) -> Self {
        let label = label.into();
        Self { label, icon, command, actor: None, target: None, odds: None, advised: false, too_close_to_call: false }
    }

    pub(super) fn of_offer(offer: Offer) -> Self {
        let Offer { action, label, icon, gesture, actor, target, odds, advised, too_close_to_call } = offer;
        let command = match gesture {
            Gesture::Move(_, Region::Cells(cells)) if cells.len() == 1 => Command::Act(action),
            Gesture::Move(piece, _) => Command::Aim(piece),
            _ => Command::Act(action),
        };
        Self { label, icon, command, actor, target, odds, advised, too_close_to_call }
    }
}

impl Ghost {
    pub(super) fn put(piece: Piece, text: String) -> Self {
        Self { piece, radius_mm: NEAR_ENOUGH_MM, take_away: false, text, label: String::new(), done: false }
    }

    /// The ghost of the chore that a game awaits.
    pub(super) fn of_chore(game: &AnyGame) -> Option<Self> {
        let Awaiting::Chore(chore) = game.awaiting() else { return None };
        let ghost = Self::put(chore.pieces().first()?.clone(), chore.text.clone());
        Some(match chore.task {
            Task::Put { within_mm, .. } => Self { radius_mm: within_mm, ..ghost },
            Task::Remove(_) => Self { take_away: true, ..ghost },
        })
    }
}

impl View {
    pub fn piece(&self, id: Option<PieceId>) -> Option<&PieceView> {
        self.game.pieces.iter().find(|view| Some(view.piece.id) == id)
    }

    pub const COMMENTARY_LINES: usize = 6;

    /// The answers to any question, and then the other buttons.
    pub fn all_buttons(&self) -> impl Iterator<Item = &Button> {
        self.question.iter().flat_map(|question| &question.buttons).chain(&self.buttons)
    }

    /// Everything to draw on the table but the pieces, with the most pressing last.
    pub fn all_marks(&self) -> Vec<Mark> {
        let ghosts = self.ghosts.iter().rev().map(|ghost| {
            // On a board only the very cell will do, so the ring must not spill over its neighbours.
            let on_board =
                self.game.pieces.iter().find(|view| view.piece.id == ghost.piece.id && !view.cells.is_empty());
            let radius_mm = on_board.map_or(ghost.radius_mm, |view| view.radius_mm + CELL_RING_MARGIN_MM);
            // A wide one that is done would only hide the play that follows.
            let radius_mm = if ghost.done { radius_mm.min(NEAR_ENOUGH_MM) } else { radius_mm };
            let at = ghost.piece.at;
            let shape = if ghost.take_away && !ghost.done { Shape::Cross(at) } else { Shape::Ghost { at, radius_mm } };
            let (tone, label) = if ghost.done { (Tone::Good, "") } else { (Tone::Attention, ghost.label.as_str()) };
            Mark::new(shape, tone, label)
        });
        // The ghosts stand in for the game's own, which cannot turn green.
        let is_own = |mark: &&Mark| match mark.shape {
            Shape::Ghost { at, .. } | Shape::Cross(at) => self.ghosts.iter().all(|ghost| ghost.piece.at != at),
            _ => true,
        };
        let disputed = self.question.iter().flat_map(|question| &question.marks);
        self.game.marks.iter().chain(&self.marks).filter(is_own).chain(disputed).cloned().chain(ghosts).collect()
    }

    /// A position as a spectator sees it, with nothing to press.
    pub fn of_position(start: &GameStart, history: &History, position: Position) -> Self {
        let rebuilt = (position != history.position()).then(|| history.game_at(position));
        let running = rebuilt.as_ref().unwrap_or(history.game());
        let game = running.view();
        let (prompt, outcome) = match running.awaiting() {
            Awaiting::Over(outcome) => (outcome.text.clone(), Some(outcome)),
            _ => (game.prompt.clone(), None),
        };
        Self {
            prompt,
            moments: history.latest_moments(position),
            story: (outcome.is_some() && game.roster.is_none()).then(|| history.story(position)),
            game,
            outcome,
            ghosts: Ghost::of_chore(running).into_iter().collect(),
            commentary: history.commentary(position, Self::COMMENTARY_LINES),
            terrain: start.setup.terrain.clone(),
            board_corners: start.setup.board_corners.clone(),
            stick_mm: start.setup.stick_mm(),
            computers: start.computers.clone(),
            practice: start.practice,
            dice: start.dice(),
            ..Self::default()
        }
    }
}
