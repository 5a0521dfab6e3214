//! The printed kit: what each tag means, how large it must be, and the PDF.

mod codes;
pub mod colours;
mod contents;
pub mod fit;
mod paper;
pub mod pattern;
mod print;
pub mod scale;
pub mod tags;
#[cfg(test)]
mod tests;

pub use contents::{BoardArt, Kit, Label, Part, SpaceArt, WayArt};
pub use paper::Paper;
pub use print::Pdf;
