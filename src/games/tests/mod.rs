//! The examination that every game sits, and a tiny game for testing whatever is built on the interface.

pub mod suite;
pub mod track;
