//! Reading and writing whole files, with errors that say what to do.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

/// Opens an ordinary file that has something in it, or says why not.
fn open_file(path: &Path) -> Result<File> {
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

/// Replaces a file in one step, so that a crash or a full disk leaves the old one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // Through a link, the file it points to is the one to replace; a device or pipe is only written to.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|about| !about.is_file()) {
            return std::fs::write(&path, bytes);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        if let Some(about) = existing {
            draft.as_file().set_permissions(about.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| cannot_write(path, &error))
}

pub(super) fn cannot_write(path: &Path, error: &std::io::Error) -> anyhow::Error {
    let (name, cause) = (path.display(), error.kind());
    anyhow!("cannot write {name} ({cause}). Check that its folder exists, is yours and has room")
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
