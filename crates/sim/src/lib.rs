//! A table that exists only as data, drawn through a camera model for the real detector to read.
//!
//! A [`RandomTable`] deals a seeded [`Scene`], a [`Renderer`] photographs one, and a [`Film`] acts out [`HandAction`]s on one
//! and knows the truth at every moment.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod animation;
mod backdrop;
mod film;
mod hand_action;
mod keyframes;
mod models;
mod random_table;
mod render;
mod room;
mod scene;
mod sprite;
#[cfg(test)]
mod tests;
mod truth;
mod witness;

pub use film::{Film, Rest};
pub use hand_action::{ActionTimes, HandAction};
pub use random_table::RandomTable;
pub use render::Renderer;
pub use room::{Disturbance, Room};
pub use scene::{Arm, Body, CameraEffects, Cloth, Cutting, Glare, Prop, PropKind, Scene, Surface};
pub use truth::TrueTag;
pub use witness::Witness;
