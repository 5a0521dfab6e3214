//! The names of files.

use std::path::{Path, PathBuf};

/// A free name beside a file, under which to keep it as it was: `NAME.original`, then `NAME.original-2` and so on.
pub fn name_for_original(path: &Path) -> PathBuf {
    let endings = (1..).map(|copy| if copy == 1 { "original".into() } else { format!("original-{copy}") });
    endings.map(|ending| path.with_added_extension(ending)).find(|name| !name.exists()).unwrap_or_default()
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
