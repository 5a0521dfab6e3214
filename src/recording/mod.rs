//! Saves games as they are played, and opens them again. docs/recordings.md describes the files.
//!
//! A [`Sitting`] is a referee whose every entry goes to disk. A [`Timeline`] seeks in a [`Recording`] or in the tables
//! of a plain video, and [`Footage`] gives the picture that goes with it. The [`Library`] lists the saved games.

mod appender;
mod footage;
mod footage_writer;
mod format;
mod library;
mod metadata;
mod read;
mod script;
mod sitting;
#[cfg(test)]
mod tests;
mod timeline;

pub use footage::Footage;
pub use format::{Header, Line, Optics, Record, Summary};
pub use library::{Library, Listed};
pub use read::{Ending, Recording};
pub use script::Script;
pub use sitting::Sitting;
pub use timeline::{Happening, Moment, Timeline, What};
