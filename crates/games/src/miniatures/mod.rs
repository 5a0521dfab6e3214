//! Star Wars Miniatures: squads on a map of squares, and one twenty-sided die. docs/board-games.md has the rules.

pub mod cards;
mod combat;
mod movement;
mod rules;
mod sight;
#[cfg(test)]
mod tests;
mod variant;

pub(super) use self::variant::Miniatures;
use crate::Definition;
use crate::skirmish::{Skirmish, SkirmishBot, SkirmishEditor};

pub(super) const DEFINITION: Definition<Skirmish<Miniatures>> =
    Definition { bot: &SkirmishBot, editor_support: Some(&SkirmishEditor::<Miniatures>::NEW) };
