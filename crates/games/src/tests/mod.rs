//! The examination that every game sits.

mod stories;
pub mod suite;
mod track;
