//! What players can do, and why they may be refused.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::board::CellId;

use super::strike::Ban;
use super::unit::{Stance, UnitId};
use crate::Seat;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    First(Seat),
    Activate(UnitId),
    Move {
        unit: UnitId,
        to: CellId,
    },
    Attack {
        unit: UnitId,
        target: UnitId,
        combined: bool,
    },
    EndTurn,
    Help(UnitId),
    /// Makes the attack that is offered, gathered or to be rerolled.
    Strike,
    Decline,
    /// Answers a question about where a figure stands: it has not moved.
    Stay,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// Something else is being asked.
    NotNow,
    NotOnBoard(UnitId),
    /// It is this seat's turn.
    TurnOf(Seat),
    AlreadyActivated(UnitId),
    /// Beginning another figure would skip this seat's turn.
    GoesNext(Seat),
    MoveSpent(UnitId),
    NoSuchCell,
    NoRoom(Stance),
    OutOfReach {
        to: Stance,
        allowance: u16,
    },
    AttackSpent(UnitId),
    NotAnEnemy(UnitId),
    Banned {
        ban: Ban,
        attacker: UnitId,
        target: UnitId,
    },
    CannotHelp(UnitId),

    // What hands did on the table, that no action explains.
    LeftBoard(UnitId),
    NeverDeployed(UnitId),
    MovedOutOfTurn {
        to: CellId,
        why: Box<Reason>,
    },
}
