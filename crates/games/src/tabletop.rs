//! A game as pieces on a real table, which hands can move at any time.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::geometry::{Length, Spot};
use tablesight_core::table::{Piece, PieceId, Terrain};

use crate::awaiting::Offer;
use crate::refusal::Refusal;
use crate::rules::GameRules;

/// Relates the rules to the pieces, and lets the players overrule them.
pub trait Tabletop: GameRules {
    /// The pieces that the table should hold, and where. Any other is out of play. Empty in untagged play.
    /// One that is not `seen` may be out of the camera's sight, as a rider in a vehicle is.
    fn pieces(&self) -> Vec<Piece>;
    /// What it means that a piece now stands as given. The game's own tolerances for nudges and over-runs apply.
    fn read_move(&self, piece: &Piece) -> MoveMeaning<Self::Action, Self::Reason>;
    /// Whether a piece stands in the same cell as `wanted`, for a game whose cells hold pieces far apart.
    fn same_cell(&self, _piece: &Piece, _wanted: &Piece) -> Option<bool> {
        None
    }
    fn amend(&self, amendment: &Amendment) -> Vec<Self::Fact>;
    /// The states that can be set by hand: a piece's or, with none, the game's (turn, scores, pieces to bring back).
    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Self::Fact>>;
}

/// What it means that a piece now stands somewhere else, or has arrived.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveMeaning<A = Value, Reason = Refusal> {
    /// Not a move: a nudge, a rider carried along, a spare. Tell the game with
    /// [`Amendment::Place`] if the piece is one of its `pieces`.
    Nudge,
    /// One action, however many of the turn's actions it costs. It may still be refused (too far, the wrong hero), and
    /// the players may then allow it.
    Act(A),
    /// The place could mean several things, as between two cells.
    Unsure { question: String, offers: Vec<Offer<A>> },
    /// No action moves this piece now. Allowing it is an [`Amendment::Place`].
    Stray(Reason),
}

/// A change to the table that is nobody's action. It can be made whatever is awaited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amendment {
    /// The piece stands here: a nudge, a placing by hand, or a piece that joins the game late. A token's face is taken
    /// only if the token was not on the table.
    Place(Piece),
    Remove(PieceId),
    /// The stick was measured, or the table redrawn, during the game.
    Remeasure {
        stick: Length,
        terrain: Terrain,
        board_corners: Vec<Spot>,
    },
}

/// A labelled way to put the state right by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction<F = Value> {
    /// "Luke is not stunned".
    pub label: String,
    pub facts: Vec<F>,
}
