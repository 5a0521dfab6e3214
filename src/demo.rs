//! The game that is built into the program: a film of the table, and how its game was set up.

use anyhow::Result;

use tablesight_camera::Source;
use tablesight_runtime::recording::Recording;

const NAME: &str = "the demo";

pub const FILM: Source = Source::Embedded { name: NAME, bytes: include_bytes!("../fixtures/games/demo.mp4") };

/// Only its start is used: every move and every die comes from the detector.
pub fn recording() -> Result<Recording> {
    Recording::parse(include_bytes!("../fixtures/games/demo.rec"), NAME.as_ref())
}
