//! Saves games as they are played, and opens them again. docs/files.md describes the files.
//!
//! A [`Recorder`] writes a game's log and footage. A [`Timeline`] seeks in a [`Recording`] or in the tables of a plain
//! video, and [`Footage`] gives the picture that goes with it. The [`Library`] lists the saved games.

mod appender;
mod clock;
mod footage;
mod footage_writer;
mod library;
mod metadata;
mod read;
mod recorder;
#[cfg(test)]
mod tests;
mod timeline;
mod trails;

pub use footage::Footage;
pub use library::{Library, SavedGame};
pub use read::{Ending, Recording};
pub use recorder::{Recorder, Shows};
pub use timeline::{GameEvents, Showing, Timeline, TimelineEvent, TimelineEventKind};
pub use trails::Trails;
