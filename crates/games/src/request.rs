//! What the rules need next, without words.

use serde::{Deserialize, Serialize};

use tablesight_core::table::{Face, Piece, PieceId};

use crate::input::Input;
use crate::refusal::require;
use crate::rng::SeededRng;
use crate::seat::Seat;

/// The one thing that the rules need next. [`Awaiting`](super::Awaiting) is the same thing as the players see it.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// A choice by this seat, in turn or not. Answered by [`Input::Act`].
    Decision(Seat),
    /// Answered by [`Input::Rolled`] or [`Input::Verdict`].
    Roll(RollRequest),
    /// One of these face-down tokens, likeliest first and never none, may be turned over. Answered by
    /// [`Input::Revealed`] or [`Input::NotRevealed`].
    Reveal(Vec<PieceId>),
    /// Answered by [`Input::Done`].
    Chore(Task),
    Over(Outcome),
}

#[derive(Clone, Debug, PartialEq)]
pub struct RollRequest {
    /// All rolled at once.
    pub dice: Vec<Dice>,
    /// In how many ways the players may just say how it went.
    pub verdicts: usize,
}

/// One side's dice. A draw from a deck is one die with a side for each card left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    /// `None` for the game's own pieces.
    pub seat: Option<Seat>,
    pub sides: u16,
    pub count: usize,
}

/// What must happen to a piece.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// One of these pieces, never none, should come to stand near its `at`. Any token or loot of the same kind will do
    /// for another: answer with the id given here.
    Put { any_of: Vec<Piece>, within_mm: f64 },
    /// The piece should leave the play area.
    Remove(Piece),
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

/// Why an input is no answer to a [`Request`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrongInput {
    GameOver,
    NeedsDecision,
    NeedsRoll,
    OtherDice,
    NoSuchVerdict,
    NeedsReveal,
    CannotBeRevealed,
    NeedsChore,
}

impl Request {
    /// Whether an input is the right kind of answer. Not even "allow it" skips this.
    pub fn admits<A>(&self, input: &Input<A>) -> Result<(), WrongInput> {
        match (self, input) {
            (Self::Over(_), _) => Err(WrongInput::GameOver),
            (Self::Decision(_), input) => require(matches!(input, Input::Act(_)), WrongInput::NeedsDecision),
            (Self::Roll(roll), Input::Rolled(faces)) => require(roll.could_show(faces), WrongInput::OtherDice),
            (Self::Roll(roll), Input::Verdict(index)) => require(*index < roll.verdicts, WrongInput::NoSuchVerdict),
            (Self::Roll(_), _) => Err(WrongInput::NeedsRoll),
            (Self::Reveal(tokens), Input::Revealed { piece, face }) => {
                require(tokens.contains(piece) && *face != Face::Down, WrongInput::CannotBeRevealed)
            }
            (Self::Reveal(_), input) => require(matches!(input, Input::NotRevealed), WrongInput::NeedsReveal),
            (Self::Chore(task), Input::Done(piece)) => {
                require(task.pieces().iter().any(|wanted| wanted.id == piece.id), WrongInput::NeedsChore)
            }
            (Self::Chore(_), _) => Err(WrongInput::NeedsChore),
        }
    }
}

impl RollRequest {
    pub fn thrown<A>(&self, rng: &mut SeededRng) -> Input<A> {
        let faces = |dice: &Dice| (0..dice.count).map(|_| rng.die(dice.sides)).collect();
        Input::Rolled(self.dice.iter().map(faces).collect())
    }

    fn could_show(&self, faces: &[Vec<u16>]) -> bool {
        let fits = |(dice, faces): (&Dice, &Vec<u16>)| {
            faces.len() == dice.count && faces.iter().all(|face| (1..=dice.sides).contains(face))
        };
        faces.len() == self.dice.len() && self.dice.iter().zip(faces).all(fits)
    }
}

impl Task {
    pub fn as_asked<A>(&self) -> Input<A> {
        Input::Done(self.pieces()[0].clone())
    }

    /// The pieces with which it can be done.
    pub fn pieces(&self) -> &[Piece] {
        match self {
            Self::Put { any_of, .. } => any_of,
            Self::Remove(piece) => std::slice::from_ref(piece),
        }
    }
}
