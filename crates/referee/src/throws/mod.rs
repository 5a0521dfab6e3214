//! Real dice into rolls: which were thrown, whose they are, and what they are for.

mod choose;
mod deal;
mod landing;

pub(super) use choose::{Meaning, Purpose};
pub(super) use landing::{DiceOnTable, ThrownDie};
