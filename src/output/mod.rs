//! Writes files without losing any. docs/commands.md gives the rule.
//!
//! A command first has [`Outputs`] check each name that it was given. Every writer here then fills a draft beside the
//! target, and renames it only once it is whole.

mod check;
mod draft;
mod kind;
mod picture;
pub mod private;
mod seal;
pub mod signals;
mod video;

use std::path::{Path, PathBuf};

pub use check::Outputs;
pub use draft::{Draft, create_private_folder, write_private, write_whole};
pub use kind::Kind;
pub use picture::{is_picture_name, write_picture};
pub use video::VideoWriter;

/// A free name beside a file, under which to keep it as it was: `NAME.original`, then `NAME.original-2` and so on.
pub fn name_for_original(path: &Path) -> PathBuf {
    let endings = (1..).map(|copy| if copy == 1 { "original".into() } else { format!("original-{copy}") });
    endings.map(|ending| path.with_added_extension(ending)).find(|name| !name.exists()).unwrap_or_default()
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
