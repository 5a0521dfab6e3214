//! From frames to pieces at rest, in millimetres, with stable ids and error bars.
//! docs/maintainers/methods.md gives the method.
//!
//! `detect` turns pixels into measured tags, `calibrate` puts those on the table, `motion` says what has moved, and
//! `track` says what it all means. `dice` reads dice. The files beside them take a frame through each in turn.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod calibrate;
mod context;
mod detect;
mod dice;
mod follower;
mod inspector;
mod motion;
mod pipeline;
mod quality;
mod regions;
mod retries;
mod seeker;
mod settings;
mod statistics;
mod summary;
#[cfg(test)]
mod tests;
mod track;

pub use detect::{DecodedTag, Decoder, detect_tags};
pub use dice::{LEAST_DIE_PX, PicturedDie, USUAL_DIE_MM, detect_dice};
pub use pipeline::{LOOKS_PER_SECOND, Pipeline};
pub use settings::PipelineSettings;
