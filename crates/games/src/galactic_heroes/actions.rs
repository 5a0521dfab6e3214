//! What players can do.

use serde::{Deserialize, Serialize};

use tablesight_core::table::{Piece, PieceId};

use super::config::Skill;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A hero, or a vehicle with its pilot, goes to stand as given. It costs as many actions as it needs.
    Move(Piece),
    Do {
        hero: PieceId,
        deed: HeroDeed,
    },
    Reroll(usize),
    DropIt,
    GetOut,
    /// Confirms leaving the table.
    Leave,
    /// Says no to whatever is asked: keeps the dice, stays on the table, skips an extra action.
    Decline,
    EndTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HeroDeed {
    Melee(PieceId),
    Ranged(PieceId),
    PickUp(PieceId),
    Download(PieceId),
    Disarm(PieceId),
    Rescue(PieceId),
    Escape,
    Recover,
    /// A move on the spot, to turn over a token that the hero already touches.
    Flip(PieceId),
    /// A move onto a vehicle.
    Board(PieceId),
    /// A move to an exit or an edge, and off the table.
    Leave,
    Order(PieceId),
    Scan(PieceId),
}

impl HeroDeed {
    pub fn target(self) -> Option<PieceId> {
        match self {
            Self::Escape | Self::Recover | Self::Leave => None,
            Self::Melee(id) | Self::Ranged(id) | Self::PickUp(id) | Self::Download(id) | Self::Disarm(id) => Some(id),
            Self::Rescue(id) | Self::Flip(id) | Self::Board(id) | Self::Order(id) | Self::Scan(id) => Some(id),
        }
    }

    /// In actions.
    pub fn cost(self) -> u8 {
        u8::from(!matches!(self, Self::Order(_) | Self::Scan(_)))
    }

    pub fn skill(self) -> Option<Skill> {
        match self {
            Self::Melee(_) => Some(Skill::Melee),
            Self::Ranged(_) => Some(Skill::Ranged),
            Self::Download(_) => Some(Skill::Download),
            Self::Disarm(_) => Some(Skill::Disarm),
            Self::Rescue(_) => Some(Skill::Rescue),
            Self::Escape => Some(Skill::Escape),
            _ => None,
        }
    }
}
