//! The pictures on buttons, badges and dice.

use serde::Serialize;

use tablesight_core::table::Face;

/// Names a small picture, for those who cannot read yet. It is only ever drawn: no rule depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Icon {
    Move,
    Melee,
    Ranged,
    PickUp,
    Escape,
    Rescue,
    Recover,
    Disarm,
    Download,
    Scan,
    Order,
    Exit,
    Vehicle,
    Dice,
    Card,
    Yes,
    No,
    /// End a turn or pass.
    Next,
    Stunned,
    Trapped,
    Loot,
    Star,
    Heart,
    Skull,
    Shield,
    Blank,
    Boss,
    /// A kind of hero.
    Sword,
    Flame,
    Robot,
    Paw,
    /// The piece that acts.
    Actor,
    Token(Face),
}
