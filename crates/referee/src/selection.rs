//! What one client has asked to see or has half entered. The next step of play clears it.

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_games::{Plan, Roll};

use crate::view::PendingRoll;

#[derive(Clone, Default)]
pub(super) struct Selection {
    pub piece: Option<PieceId>,
    /// The next tap moves this piece.
    pub aiming: Option<PieceId>,
    /// The faces of real dice, as far as they have been entered.
    pub dice: Vec<u16>,
    pub hint: Option<Hint>,
    /// The place about which it has asked who could attack there.
    pub probed: Option<Spot>,
    /// It is the one that pressed to look at a token.
    pub is_peeking: bool,
    /// Why its latest command was refused.
    pub refusal: Option<String>,
}

#[derive(Clone)]
pub(super) struct Hint {
    pub plan: Plan,
    /// The one that was selected when it was asked for.
    pub piece: Option<PieceId>,
    /// It was made at once, and the expert has yet to look ahead.
    pub is_first_thought: bool,
}

impl Selection {
    pub fn pending_roll(&self, roll: Roll) -> PendingRoll {
        let mut faces = self.dice.iter().copied();
        let entered: Vec<Vec<_>> = roll.throws.iter().map(|throw| faces.by_ref().take(throw.count).collect()).collect();
        let next = roll.throws.iter().zip(&entered).position(|(throw, entered)| entered.len() < throw.count);
        PendingRoll { roll, entered, next }
    }
}
