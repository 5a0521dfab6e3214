//! Computer players. They know the rules, and the rules do not know them.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::table::{Piece, PieceId};

use crate::rng::SeededRng;
use crate::rules::GameRules;
use crate::view::Mark;

/// Takes a state of the game `G` and returns an action.
pub trait Bot<G: GameRules>: Debug + Sync {
    /// A legal action for the seat that must decide, using only what that seat knows, with the search budgeted in
    /// nodes. It begins with `piece`, if one is given and it can act. `None` only when no decision is awaited.
    fn plan(
        &self,
        game: &G,
        strength: Strength,
        piece: Option<PieceId>,
        rng: &mut SeededRng,
    ) -> Option<Plan<G::Action>>;
}

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strength {
    Random,
    Fair,
    Best,
    /// Looks ahead over dice and unseen tokens, for about a tenth of a second.
    Expert,
}

/// A computer player's choice, or a hint.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plan<A = Value> {
    /// The first action.
    pub action: A,
    /// The whole plan and its reason, with the odds.
    pub why: String,
    /// The piece that someone must move for this action, where it should end.
    pub moves: Option<Piece>,
    pub marks: Vec<Mark>,
}

impl<A> Plan<A> {
    /// A plan that moves nothing and draws nothing.
    pub fn press(action: A, why: impl Into<String>) -> Self {
        Self { action, why: why.into(), moves: None, marks: Vec::new() }
    }

    pub fn map<B>(self, convert: impl FnOnce(A) -> B) -> Plan<B> {
        Plan { action: convert(self.action), why: self.why, moves: self.moves, marks: self.marks }
    }
}
