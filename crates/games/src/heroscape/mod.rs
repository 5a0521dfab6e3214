//! Star Wars Heroscape: Miniatures figures on stacked hexes, with skull and shield dice. docs/board-games.md has the rules.

mod combat;
mod convert;
mod house;
mod rules;
mod sight;
#[cfg(test)]
mod tests;
mod variant;

pub use self::convert::{FORM, Stats, Weapon};
pub use self::house::House;
pub(super) use self::variant::Heroscape;
use crate::Definition;
use crate::skirmish::{Skirmish, SkirmishBot, SkirmishEditor};

pub(super) const DEFINITION: Definition<Skirmish<Heroscape>> =
    Definition { bot: &SkirmishBot, editor_support: Some(&SkirmishEditor::<Heroscape>::NEW) };
