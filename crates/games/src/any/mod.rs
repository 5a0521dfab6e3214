//! Any miniatures game: a roster and a tape measure, with no dice, turns or winner. docs/any-game.md describes it.

mod file;
mod measure;
mod play;
mod presentation;
mod roster;
mod sheet;
mod solo;
#[cfg(test)]
mod tests;

pub use crate::geometry::scenery_index::Sight;
pub use measure::{Gap, Model, Position, SquadCheck};
pub use play::Action;
pub use roster::{Behaviour, MOST_SIDES, ModelCard, NAME, Roster, Side};

use crate::Definition;

pub(crate) const DEFINITION: Definition<play::FreePlay> = Definition { bot: &play::NoOpinion, editor_support: None };
