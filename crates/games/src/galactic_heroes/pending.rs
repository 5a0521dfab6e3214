//! What can be pending in a turn. Recordings store these, so names and meanings never change.

use serde::{Deserialize, Serialize};

use tablesight_core::table::{Piece, PieceId};

use super::trial::Trial;
use crate::Seat;

/// Something to settle before the turn goes on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pending {
    /// These seats roll to go first.
    Opening(Vec<Seat>),
    /// A die says what the centre loot is.
    MainLoot,
    Flip {
        hero: PieceId,
        tokens: Vec<PieceId>,
    },
    Scan {
        scout: PieceId,
        token: PieceId,
    },
    /// A figure is put on the token that was turned over.
    Bring {
        token: PieceId,
        arrival: Newcomer,
    },
    Put {
        piece: Piece,
        within_mm: f64,
    },
    Remove(Piece),
    Trial(Trial),
    /// A rival was stunned, and may be made to drop credits or get out.
    Spoils {
        seat: Seat,
        victim: PieceId,
    },
    /// A move ended at a way out.
    Leave(PieceId),
    EnemyActs(PieceId),
    RollOff {
        enemy: PieceId,
        among: Vec<PieceId>,
    },
    Walk {
        enemy: Piece,
        target: PieceId,
        attacks: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Newcomer {
    Enemy,
    Boss,
    Prisoner,
}
