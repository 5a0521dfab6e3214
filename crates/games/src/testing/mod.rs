//! For testing whatever is built on the games. None of it is in the registry.

pub mod track;
