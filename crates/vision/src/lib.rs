//! From frames to pieces at rest, in millimetres, with stable ids and error bars.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod bump;
mod calibration;
mod change;
mod detector;
mod first_guess;
mod fit;
mod follower;
mod grid;
mod hands;
mod kit_scale;
mod likeness;
mod patch;
mod pipeline;
mod quad;
mod quality;
mod refine;
mod search;
mod settings;
mod sighting;
mod summary;
mod sweep;
#[cfg(test)]
mod tests;
mod thing;
mod tracker;
mod vacancy;

pub use detector::{Detection, Detector};
pub use pipeline::{LOOKS_PER_SECOND, Pipeline};
pub use search::detect_tags;
pub use settings::PipelineSettings;

pub use tablesight_core::observation::{CardLayout, CornerCard, Notice, Observation, Quality};

/// The middle of the values that are numbers.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
