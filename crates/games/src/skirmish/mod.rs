//! What the two-sided board games share: squads bought with points, rounds of activations, moves, attacks and a
//! computer player. A [`Variant`] supplies the cards and boards, and its [`VariantRules`] the geometry and the dice.

mod action;
mod bot;
mod by_hand;
mod config;
mod deploy;
mod editor;
mod expert;
mod file;
mod flow;
mod map;
mod offers;
mod reach;
mod routes;
mod rules;
mod setup;
mod situation;
mod state;
mod strike;
#[cfg(test)]
pub mod tests;
mod unit;
mod variant;
mod variant_rules;
mod view;
mod wayfinding;
mod words;

pub use bot::SkirmishBot;
pub use config::{COUNT, NAME, SQUAD};
pub use editor::SkirmishEditor;
pub use map::Map;
pub use routes::{FALL, MoveStep};
pub use situation::{SPEED, Situation};
pub use state::Skirmish;
pub use strike::{Ban, Shot, Strike, StrikeCause, StrikeOdds, StrikeResult, d20};
pub use unit::{Profile, Stance, UnitId};
pub use variant::{RoundLimits, Variant};
pub use variant_rules::VariantRules;
