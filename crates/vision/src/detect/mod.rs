//! Pixels into measured tags. Nothing here knows the table or remembers a frame.

mod decoder;
mod detection;
mod kit_scale;
mod patch;
mod probe;
mod quad;
mod refine;
mod search;
mod texture;

pub use decoder::{DecodedTag, Decoder};
pub use detection::Detection;
pub use kit_scale::{Marking, read_marking};
pub use patch::{grown, mean_level, rect_around, whole};
pub use probe::Probe;
pub use quad::{Quad, UNIT_CORNERS};
pub use refine::{TagMeasurement, refine};
pub use search::{Pass, Searcher, detect_tags};
pub use texture::TagLook;
