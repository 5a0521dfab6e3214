//! Why the rules refuse an action or a move.

use tablesight_core::table::PieceId;

/// A lone [`PieceId`] is the piece that the reason is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NothingAsked,
    QuestionOpen,
    NotOnTable(PieceId),

    OutOfTurn(PieceId),
    /// Another hero must first use an Officer's extra action.
    ExtraActionFirst,
    NoActionsLeft(PieceId),
    Stunned(PieceId),
    Trapped(PieceId),
    NotStunned(PieceId),
    NotTrapped(PieceId),
    NoTrapToEscape(PieceId),

    CannotMoveAlone(PieceId),
    ImmobileVehicle(PieceId),
    TooFar(PieceId),
    MustStayOnTable(PieceId),
    MayNotLeave,
    FarFromWayOut(PieceId),

    OutOfSight {
        hero: PieceId,
        target: PieceId,
    },
    OutOfRange {
        hero: PieceId,
        target: PieceId,
    },
    OverAStick {
        hero: PieceId,
        target: PieceId,
    },
    OverAMove {
        hero: PieceId,
        target: PieceId,
    },
    NotNextTo {
        hero: PieceId,
        target: PieceId,
    },
    WrongTarget {
        hero: PieceId,
        target: PieceId,
    },

    Peaceful(PieceId),
    NotAFoe(PieceId),
    MustClimbOut(PieceId),
    NotAVehicle(PieceId),
    Occupied(PieceId),
    LootGuarded(PieceId),
    HandsFull(PieceId),
    AlreadyEscorting,
    NotAnOfficer(PieceId),
    OrderGiven,
    NotASquadmate,
    NotAScout(PieceId),
    AlreadyScanned,
    NotFaceDown,

    // What hands did on the table, that no action explains.
    FlippedFromAfar,
    MovedOutOfTurn(PieceId),
    EnemyMoved(PieceId),
    NoPilot(PieceId),
    ShouldStay(PieceId),
}
