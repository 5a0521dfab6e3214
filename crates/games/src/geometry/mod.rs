//! Nearness, sight and ways on an open table, for any game that is played on one.

pub mod ground;
pub mod nearest;
pub mod sight;
pub mod ways;
