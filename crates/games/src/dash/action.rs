//! What players can do, and why they may be refused.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Spot;

use super::course::LaneStep;
use super::position::{Hop, Token};
use super::state::MoveKind;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// `at` is where the token was seen put down.
    Move {
        token: Token,
        to: LaneStep,
        at: Option<Spot>,
    },
    SendBack {
        token: Token,
        to: LaneStep,
        at: Option<Spot>,
    },
    Call(usize),
    Pass,
}

impl Action {
    pub fn of(how: MoveKind, Hop { token, to, .. }: Hop, at: Option<Spot>) -> Self {
        if how == MoveKind::SentBack { Self::SendBack { token, to, at } } else { Self::Move { token, to, at } }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    MustMove,
    MustSendBack,
    MustCall,
    CannotPass,
    /// The token's move is this one, and ends elsewhere.
    WrongSpace(Hop, MoveKind),
    NotInRace,
    /// C-3PO cannot send back the chooser's own token.
    OwnToken,
    Safe(Token),
    OutOfTurn,
    Home(Token),
    Blocked(Token),

    // What hands did on the table, that no action explains.
    BetweenSpaces,
    OffTheSpaces,
    OtherColour,
    BattleFirst,
    CarryFirst {
        token: Token,
        to: LaneStep,
        how: MoveKind,
    },
    RollFirst,
}
