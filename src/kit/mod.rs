//! The printed kit: what each tag means, how large it must be, and the PDF.

pub mod colours;
mod contents;
pub mod fit;
pub mod pattern;
mod print;
pub mod tags;
#[cfg(test)]
pub(crate) mod tests;

pub use contents::{BoardArt, Kit, Label, Paper, Part, SpaceArt, WayArt};
pub use print::Pdf;
