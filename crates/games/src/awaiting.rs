//! What a game waits for, as the players see it: with labels, pictures and odds.

use serde_json::Value;

use tablesight_core::table::{Face, Piece, PieceId};

use crate::dice::Roll;
use crate::icon::Icon;
use crate::input::Input;
use crate::refusal::Refusal;
use crate::request::{Outcome, Task, WrongInput};
use crate::seat::Seat;
use crate::view::Region;

/// A [`Request`](super::Request) in words. `A` is the game's action, which is a serde value outside the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Awaiting<A = Value> {
    /// A choice, by any seat, in turn or not. There is always an offer. Answered by [`Input::Act`].
    Decide {
        seat: Seat,
        offers: Vec<Offer<A>>,
    },
    /// Answered by [`Input::Rolled`] or [`Input::Verdict`].
    Chance(Roll),
    /// Answered by [`Input::Revealed`] or [`Input::NotRevealed`].
    Reveal(Reveal),
    /// Answered by [`Input::Done`].
    Chore(Chore),
    Over(Outcome),
}

/// Something that a seat may do now. Every offer is a button, and some can also be taken with the pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer<A = Value> {
    /// Always legal. For a move with a choice of places it is one example, and
    /// [`AnyGame::read_move`](super::AnyGame::read_move) gives the action for the place chosen.
    pub action: A,
    /// A few words: "Shoot Enemy 51".
    pub label: String,
    pub icon: Icon,
    pub gesture: Gesture,
    /// The piece that acts, for grouping buttons under the selected piece.
    pub actor: Option<PieceId>,
    pub target: Option<PieceId>,
    /// The chance that it works.
    pub odds: Option<f64>,
    /// The game recommends it, as with the best die to reroll.
    pub advised: bool,
    /// The range is within measuring error of its limit, so the players should lay the stick.
    pub too_close_to_call: bool,
}

impl<A> Offer<A> {
    pub fn press(action: A, label: impl Into<String>, icon: Icon) -> Self {
        let label = label.into();
        let gesture = Gesture::Press;
        Self {
            action,
            label,
            icon,
            gesture,
            actor: None,
            target: None,
            odds: None,
            advised: false,
            too_close_to_call: false,
        }
    }

    pub fn map<B>(self, convert: impl FnOnce(A) -> B) -> Offer<B> {
        let Self { action, label, icon, gesture, actor, target, odds, advised, too_close_to_call } = self;
        Offer { action: convert(action), label, icon, gesture, actor, target, odds, advised, too_close_to_call }
    }
}

/// How an offer is taken on the table.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// Only by its button.
    Press,
    /// By its button, or by clicking the piece on screen.
    Select(PieceId),
    /// By putting the piece down in the region. Its button should ask for a place, unless the region is one cell.
    Move(PieceId, Region),
    /// By turning this token over. A [`Reveal`] follows, which the face just seen answers.
    Flip(PieceId),
    /// By taking this piece out of the play area.
    Take(PieceId),
    /// By carrying this figure out of the play area or, with none, whichever figure is leaving.
    Leave(Option<PieceId>),
    /// By throwing the dice for the [`Roll`] that follows.
    Throw,
    /// By picking up this die of the latest roll, and throwing it again.
    Reroll { throw: usize, die: usize, face: u16 },
    /// By standing this figure up, or by acting with it.
    StandUp(PieceId),
    /// By going on with the game, which says no to what is asked.
    GoOn,
    /// By the next to play beginning.
    EndTurn,
    /// Ends a turn in which nothing has been done, which is never taken for granted.
    Pass,
}

/// A face-down token may be turned over. The state holds no value for it until the answer comes from the camera, a
/// figure that arrives, a picture button or a table's [`Secrets`](super::Secrets).
#[derive(Clone, Debug, PartialEq)]
pub struct Reveal {
    pub seat: Seat,
    /// The tokens of which one may be turned, likeliest first. Never empty.
    pub pieces: Vec<PieceId>,
    /// Only `seat` may look, and the token goes back face down. Freeze the picture, the footage and flip detection
    /// until its back shows again, then answer [`Input::NotRevealed`]: a person's secret stays out of the log. Only
    /// for a computer player is the face passed on.
    pub private: bool,
    /// One picture button each. Empty when private.
    pub answers: Vec<Answer>,
    /// The label of the button for [`Input::NotRevealed`]. That is also the answer if play goes on with no flip.
    pub decline: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub face: Face,
    pub label: String,
    /// Any of these figures arriving at the token gives this answer.
    pub implied_by: Vec<PieceId>,
}

/// Something that must physically happen: a ghost that turns green.
///
/// It never blocks play. Call it done [`as_asked`](Self::as_asked) on a press, on a virtual table, or when the players
/// have visibly gone on.
#[derive(Clone, Debug, PartialEq)]
pub struct Chore {
    /// "Put an enemy figure on the token."
    pub text: String,
    pub task: Task,
}

impl Chore {
    pub fn as_asked<A>(&self) -> Input<A> {
        self.task.as_asked()
    }

    /// The pieces with which the chore can be done.
    pub fn pieces(&self) -> &[Piece] {
        self.task.pieces()
    }
}

impl<A> Awaiting<A> {
    pub fn map<B>(self, convert: impl Fn(A) -> B) -> Awaiting<B> {
        match self {
            Self::Decide { seat, offers } => {
                Awaiting::Decide { seat, offers: offers.into_iter().map(|offer| offer.map(&convert)).collect() }
            }
            Self::Chance(roll) => Awaiting::Chance(roll),
            Self::Reveal(reveal) => Awaiting::Reveal(reveal),
            Self::Chore(chore) => Awaiting::Chore(chore),
            Self::Over(outcome) => Awaiting::Over(outcome),
        }
    }

    /// Says what is awaited instead.
    pub(super) fn explain(&self, wrong: WrongInput) -> Refusal {
        let why = match (wrong, self) {
            (WrongInput::GameOver, _) => "The game is over.",
            (WrongInput::NeedsDecision, _) => "Choose what to do first.",
            (WrongInput::NeedsRoll, _) => "Roll the dice first.",
            (WrongInput::OtherDice, _) => "Those are not the dice asked for.",
            (WrongInput::NoSuchVerdict, _) => "Say what the dice show.",
            (WrongInput::NeedsReveal, _) => "Say what is on the token first.",
            (WrongInput::CannotBeRevealed, _) => "That token cannot be turned over now.",
            (WrongInput::NeedsChore, Self::Chore(chore)) => &chore.text,
            (WrongInput::NeedsChore, _) => "Move the piece first.",
        };
        Refusal(why.into())
    }
}
