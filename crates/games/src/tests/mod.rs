//! The examination that every game sits.

pub mod suite;
mod track;
