//! Reading whole files, with errors that say what to do.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

/// Opens an ordinary file that has something in it, or says why not.
pub(super) fn open_file(path: &Path) -> Result<File> {
    let name = path.display();
    let explain = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => anyhow!("{name} does not exist. Check the name and the folder"),
        cause => anyhow!("cannot open {name} ({cause}). Check that you may read it"),
    };
    // Opening a pipe would wait for ever.
    let about = path.metadata().map_err(explain)?;
    ensure!(about.is_file(), "{name} is a folder, pipe or device. Name a file");
    ensure!(about.len() > 0, "{name} is empty. Save or copy it again");
    File::open(path).map_err(explain)
}

pub(super) fn read_start(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_file(path)?.take(most).read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// Reads a file, refusing one of more than `most_mb` megabytes.
pub fn read_whole(path: &Path, most_mb: u64) -> Result<Vec<u8>> {
    let too_large = path.metadata().is_ok_and(|about| about.len() > most_mb << 20);
    ensure!(!too_large, "{} is over the limit of {most_mb} MB. Check that it is the right file", path.display());
    read_start(path, most_mb << 20)
}
