//! Nearness, sight and ways on an open table, for any game that is played on one.

pub mod nearest;
pub mod scenery_index;
pub mod sight;
pub mod ways;

/// The share of a line that is left off each end, so that one which only begins on a wall is not blocked by it.
const END_SHARE: f64 = 1e-9;
