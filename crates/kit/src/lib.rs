//! The printed kit: what each tag means, how large it must be, and the PDF.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod contents;
pub mod fit;
mod paper;
mod print;
#[cfg(test)]
mod tests;

pub use contents::{BoardArt, CellArt, FigureLabel, Kit, Part, SpaceArt, WayArt};
pub use paper::Paper;
pub use print::Pdf;
