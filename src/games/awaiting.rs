//! What a game waits for, and the inputs that answer it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Icon, Region, Roll};
use crate::table::{Face, Piece, PieceId};

/// A player's place in the setup, from 0. It also picks their colour.
pub type Seat = usize;

/// The one thing that a game needs next. `A` is its action, which is a serde value outside the game.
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
    /// [`Running::read_move`](super::Running::read_move) gives the action for the place chosen.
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
        let (label, gesture) = (label.into(), Gesture::Press);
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
}

/// What it means that a piece now stands somewhere else, or has arrived.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading<A = Value> {
    /// Not a move: a nudge, a rider carried along, a spare. Tell the game with
    /// [`Amendment::Place`](super::Amendment::Place) if the piece is one of its `pieces`.
    Nudge,
    /// One action, however many of the turn's actions it costs. It may still be refused (too far, the wrong hero), and
    /// the players may then allow it.
    Act(A),
    /// The place could mean several things, as between two cells.
    Unsure { question: String, offers: Vec<Offer<A>> },
    /// No action moves this piece now. Allowing it is an [`Amendment::Place`](super::Amendment::Place).
    Stray(Refusal),
}

/// Why not, in a kind sentence that a child can act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    /// Refuses unless `fine`.
    pub fn unless(fine: bool, why: impl FnOnce() -> String) -> Result<(), Self> {
        if fine { Ok(()) } else { Err(Self(why())) }
    }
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

#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// One of these pieces, never none, should come to stand near its `at`. Any token or loot of the same kind will do
    /// for another: answer with the id given here.
    Put { any_of: Vec<Piece>, within_mm: f64 },
    /// The piece should leave the play area.
    Remove(Piece),
}

impl Chore {
    pub fn as_asked<A>(&self) -> Input<A> {
        Input::Done(self.pieces()[0].clone())
    }

    /// The pieces with which the chore can be done.
    pub fn pieces(&self) -> &[Piece] {
        match &self.task {
            Task::Put { any_of, .. } => any_of,
            Task::Remove(piece) => std::slice::from_ref(piece),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Several share a victory; none is a draw.
    pub winners: Vec<Seat>,
    /// By seat.
    pub scores: Vec<i32>,
    /// "Red wins with 11 tokens."
    pub text: String,
}

/// An answer to what a game is [`Awaiting`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input<A = Value> {
    Act(A),
    /// The faces, from 1, of each of the roll's throws.
    Rolled(Vec<Vec<u16>>),
    /// Just the result of real dice, rerolls included: an index into the roll's verdicts.
    Verdict(usize),
    Revealed {
        piece: PieceId,
        face: Face,
    },
    NotRevealed,
    /// The piece with which the chore was done, where it now stands.
    Done(Piece),
}

impl<A> Input<A> {
    pub fn try_map<B, E>(self, convert: impl FnOnce(A) -> Result<B, E>) -> Result<Input<B>, E> {
        Ok(match self {
            Self::Act(action) => Input::Act(convert(action)?),
            Self::Rolled(faces) => Input::Rolled(faces),
            Self::Verdict(index) => Input::Verdict(index),
            Self::Revealed { piece, face } => Input::Revealed { piece, face },
            Self::NotRevealed => Input::NotRevealed,
            Self::Done(piece) => Input::Done(piece),
        })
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

    /// Whether an input is the right kind of answer. Not even "allow it" skips this.
    pub fn admits(&self, input: &Input<A>) -> Result<(), Refusal> {
        let (fits, otherwise) = match (self, input) {
            (Self::Over(_), _) => (false, "The game is over."),
            (Self::Decide { .. }, input) => (matches!(input, Input::Act(_)), "Choose what to do first."),
            (Self::Chance(roll), Input::Rolled(faces)) => (roll.could_show(faces), "Those are not the dice asked for."),
            (Self::Chance(roll), Input::Verdict(index)) => (*index < roll.verdicts.len(), "Say what the dice show."),
            (Self::Chance(_), _) => (false, "Roll the dice first."),
            (Self::Reveal(reveal), Input::Revealed { piece, face }) => {
                (reveal.pieces.contains(piece) && *face != Face::Down, "That token cannot be turned over now.")
            }
            (Self::Reveal(_), input) => (matches!(input, Input::NotRevealed), "Say what is on the token first."),
            (Self::Chore(chore), Input::Done(piece)) => {
                (chore.pieces().iter().any(|wanted| wanted.id == piece.id), chore.text.as_str())
            }
            (Self::Chore(chore), _) => (false, chore.text.as_str()),
        };
        Refusal::unless(fits, || otherwise.into())
    }
}
