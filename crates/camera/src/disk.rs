//! Reading whole files, with errors that say what to do.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Error, Result, anyhow, ensure};

use tablesight_output::read_start;

/// Opens an ordinary file that has something in it, or says why not.
pub(super) fn open_file(path: &Path) -> Result<File> {
    length_of(path)?;
    File::open(path).map_err(|error| explain(&error, path))
}

/// Reads a file, refusing one of more than `most_mb` megabytes.
pub fn read_whole(path: &Path, most_mb: u64) -> Result<Vec<u8>> {
    let name = path.display();
    ensure!(
        length_of(path)? <= most_mb << 20,
        "{name} is over the limit of {most_mb} MB. Check that it is the right file"
    );
    read_start(path, most_mb << 20).map_err(|error| explain(&error, path))
}

fn length_of(path: &Path) -> Result<u64> {
    let name = path.display();
    let about = path.metadata().map_err(|error| explain(&error, path))?;
    // Opening a pipe would wait for ever.
    ensure!(about.is_file(), "{name} is a folder, pipe or device. Name a file");
    ensure!(about.len() > 0, "{name} is empty. Save or copy it again");
    Ok(about.len())
}

fn explain(error: &io::Error, path: &Path) -> Error {
    let name = path.display();
    match error.kind() {
        ErrorKind::NotFound => anyhow!("{name} does not exist. Check the name and the folder"),
        cause => anyhow!("cannot open {name} ({cause}). Check that you may read it"),
    }
}
