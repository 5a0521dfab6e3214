//! What players ask of the referee.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::geometry::{Length, Spot};
use tablesight_core::table::{Face, Piece, PieceId, Terrain};
use tablesight_games::{Seat, Strength};

/// Every [`Button`](super::Button) carries one. Recordings keep them, so a variant never changes its name or meaning.
///
/// `Die`, `Aim`, `Tap`, `Select` and `Hint` belong to one client. What is logged is the command that they lead to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Takes one of the game's offers.
    Act(Value),
    /// Rolls the dice on screen.
    Roll,
    /// What the next real die shows.
    Die(u16),
    /// What all the real dice show, by throw.
    Dice(Vec<Vec<u16>>),
    /// Just how real dice came out: an index into the roll's verdicts.
    Verdict(usize),
    /// What was on a token that the camera did not read.
    Answer {
        piece: PieceId,
        face: Face,
    },
    /// Turns a token over in practice, or looks at it in a scan.
    Flip(PieceId),
    /// Goes on from whatever waits for the table: a chore, a flip, a scan, the computer's move or laying the table.
    GoOn,
    /// A drag: exactly as if the camera had seen the piece put there.
    Move {
        piece: PieceId,
        to: Spot,
    },
    /// Makes the next [`Self::Tap`] a [`Self::Move`] of this piece.
    Aim(PieceId),
    /// A click on the bare table. Unless a piece is being aimed, it asks who could attack there.
    Tap(Spot),
    /// A click on a piece, which brings up its buttons and corrections.
    Select(Option<PieceId>),
    /// Shows or hides the best plan.
    Hint,
    /// Accepts what the table shows, whatever the rules say.
    Allow,
    /// Keeps the game as it is, and shows where the pieces belong.
    PutBack,
    Undo,
    Redo,
    /// Says where a piece stands, or brings one into the game, without anyone spending an action. A new chip
    /// comes as [`PieceId::UNASSIGNED`], and is logged with the id that it is given.
    Place(Piece),
    /// Takes a piece out of the game.
    Remove(PieceId),
    /// Makes one of the game's corrections, by its facts. Any other facts are refused.
    Correct(Vec<Value>),
    /// The stick was measured, or the table redrawn.
    Remeasure {
        stick: Length,
        terrain: Terrain,
        board_corners: Vec<Spot>,
    },
    /// Or else the screen's.
    #[serde(rename = "use-real-dice")]
    UseTypedDice(bool),
    UseCameraDice,
    /// What the real die at this place shows, or that it is no die. With no place, one that the camera has not seen.
    NameDie {
        at: Option<Spot>,
        face: Option<u16>,
    },
    /// Whether the die that moved, and shows what it did before, was thrown.
    WasReroll(bool),
    /// Plays the latest roll of camera dice again, with another face on one of its dice.
    CorrectDie {
        throw: usize,
        die: usize,
        face: u16,
    },
    /// Plays it again with the two sides' dice exchanged.
    SwapDice,
    /// Gives a seat to the computer, or back to a person.
    Seat {
        seat: Seat,
        computer: Option<Strength>,
    },
}
