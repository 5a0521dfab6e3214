//! Who plays.

/// A player's place in the setup, from 0. It also picks their colour.
pub type Seat = usize;
