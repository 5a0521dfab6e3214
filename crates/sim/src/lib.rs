//! A table that exists only as data, drawn through a camera model for the real detector to read.
//!
//! A [`Layout`] deals a seeded [`Scene`], a [`Renderer`] photographs one, and a [`Film`] acts out [`Gesture`]s on one
//! and knows the truth at every moment.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod animation;
mod backdrop;
mod film;
mod gesture;
mod layout;
mod models;
mod render;
mod scene;
mod sprite;
#[cfg(test)]
mod tests;
mod track;
mod truth;

pub use film::{Film, Rest};
pub use gesture::{Gesture, Moments};
pub use layout::Layout;
pub use render::Renderer;
pub use scene::{Arm, Body, Cloth, Form, Glare, Look, Scene, Surface, Thing};
pub use truth::TrueTag;
