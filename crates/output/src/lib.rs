//! Writes files without losing any. docs/commands.md gives the rule.
//!
//! A command first has [`Outputs`] check each name that it was given. Every writer here then fills a draft beside the
//! target, and renames it only once it is whole.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod check;
mod draft;
mod kind;
mod names;
mod picture;
pub mod private;
mod read;
pub mod signals;
mod signature;
mod video;

pub use check::Outputs;
pub use draft::{Draft, create_private_folder, write_private, write_whole};
pub use kind::FileKind;
pub use names::{extension, name_for_original};
pub use picture::{is_picture_name, write_picture};
pub use read::read_start;
pub use video::VideoWriter;

/// Where this platform keeps a program's settings, games and logs. `None` where there is no home folder.
pub fn own_folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "tablesight")
}
