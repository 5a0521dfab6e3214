//! The game that is built into the program: a film of the table, and the buttons that its players pressed.

use anyhow::Result;

use crate::recording::{Recording, Sitting};
use crate::source::Source;

const NAME: &str = "the demo";

pub const FILM: Source = Source::Embedded { name: NAME, bytes: include_bytes!("../fixtures/games/demo.mp4") };

/// The game, waiting to be shown the film. Only the presses and dice are scripted: every move comes from the detector.
pub fn sitting() -> Result<Sitting> {
    Sitting::scripted(&Recording::parse(include_bytes!("../fixtures/games/demo.rec"), NAME.as_ref())?)
}
