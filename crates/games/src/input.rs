//! The answers that a game takes.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::table::{Face, Piece, PieceId};

/// An answer to a game's [`Request`](super::Request).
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
