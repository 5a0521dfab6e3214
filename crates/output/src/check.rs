//! Decides, before any work is done, whether a command may write where it was told to.

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::draft::{Draft, resolve};
use crate::{FileKind, is_picture_name};

/// The files that one run of a command reads and writes.
pub struct Outputs {
    force: bool,
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Outputs {
    /// An input need not exist, and a folder stands for the pictures in it. `force` lets any other file be replaced.
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>, force: bool) -> Self {
        Self { force, inputs: inputs.into_iter().collect(), claimed: Vec::new() }
    }

    /// Fails if a file of this kind cannot be written there, or if writing it would lose anything.
    pub fn claim(&mut self, path: &Path, kind: &FileKind) -> Result<()> {
        let name = path.display();
        for input in &self.inputs {
            if is_same_file(path, input) {
                bail!("{name} would replace {}, which this command reads. Give it another name", input.display());
            }
            if is_picture_in(path, input) {
                bail!("{name} would be one of the pictures read from {}. Put it in another folder", input.display());
            }
        }
        if let Some(other) = self.claimed.iter().find(|other| is_same_file(path, other)) {
            bail!("{name} and {} are the same file. Give each its own name", other.display());
        }
        (kind.check_name)(path)?;
        // A missing folder is better found now than after the work.
        drop(Draft::new(path)?);
        if let Some(about) = path.metadata().ok().filter(|about| holds_data(about) && !self.force) {
            ensure!(
                about.is_file() && (kind.is_ours)(path),
                "{name} already exists, and is not {} as tablesight made it. Choose another name, or add --force to \
                 replace it",
                kind.name
            );
            ensure!(
                !about.permissions().readonly(),
                "{name} is write-protected. Choose another name, or add --force to replace it"
            );
        }
        self.claimed.push(path.into());
        Ok(())
    }
}

/// Under any name or link, and whether or not it exists yet.
fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.metadata(), other.metadata()) {
        // Opening a pipe would wait for ever.
        (Ok(first), Ok(second)) => {
            first.is_file() && second.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
        }
        _ => resolve(one).is_ok_and(|one| resolve(other).is_ok_and(|other| one == other)),
    }
}

/// Whether a file is among a folder's pictures, or would be once written.
fn is_picture_in(path: &Path, folder: &Path) -> bool {
    let Ok(path) = resolve(path) else { return false };
    let Ok(folder) = folder.canonicalize() else { return false };
    let Ok(entries) = folder.read_dir() else { return false };
    let is_picture = is_picture_name(&path) || (path.is_file() && imagesize::size(&path).is_ok());
    is_picture && (path.parent() == Some(&folder) || entries.flatten().any(|entry| is_same_file(&path, &entry.path())))
}

/// An empty file, a pipe or a terminal has nothing to lose. A disk has, though its length is given as 0.
fn holds_data(about: &Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&about.file_type()) {
        return true;
    }
    about.is_file() && about.len() > 0
}
