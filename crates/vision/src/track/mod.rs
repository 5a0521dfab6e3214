//! Which piece is which from one look to the next, and which have gone. It works on the table, and knows no pixels.

mod association;
mod evidence;
mod state;
#[cfg(test)]
mod tests;
mod tracker;

pub use association::is_unique;
pub use evidence::{Arrival, Evidence, Place, Presence};
pub use state::{State, Track, TrackKey};
pub use tracker::Tracker;
