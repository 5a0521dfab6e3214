//! A file written beside its target, which takes the target's place only once it is whole.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use parking_lot::{Mutex, MutexGuard};
use tempfile::NamedTempFile;

use crate::private;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Every draft that exists, so that a signal can remove them.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Replaces a file in one step, so that a crash or a full disk leaves the old one.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write(bytes)?;
    draft.commit()
}

/// As [`write_whole`], for its owner's eyes only. Missing folders are made.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        create_private_folder(folder).map_err(|error| cannot_write(path, &error))?;
    }
    let mut draft = Draft::private(path)?;
    draft.write(bytes)?;
    draft.commit()
}

/// Makes a folder and those above it, which only their owner may enter. Any that exist stay as they are.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Dropping it leaves the target as it was.
pub struct Draft {
    /// As the user gave it.
    name: PathBuf,
    /// The file to replace. A device or pipe has none, and is sent the draft's contents.
    target: Option<PathBuf>,
    file: NamedTempFile,
    // After `file`, so that a draft is listed for as long as it exists.
    _listing: Listing,
}

impl Draft {
    /// The file keeps the permissions of the one that it replaces.
    pub fn new(path: &Path) -> Result<Self> {
        Self::create(path, false).map_err(|error| cannot_write(path, &error))
    }

    /// Only its owner can read the file.
    pub fn private(path: &Path) -> Result<Self> {
        Self::create(path, true).map_err(|error| cannot_write(path, &error))
    }

    fn create(path: &Path, private: bool) -> io::Result<Self> {
        let existing = path.metadata().ok();
        let target = match &existing {
            Some(about) if about.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(about) if !about.is_file() => None,
            _ => Some(resolve(path)?),
        };
        let folder = target.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, Path::to_owned);
        let mut options = if private || existing.is_some() { private::options() } else { File::options() };
        options.read(true).write(true).create_new(true);
        let file = {
            let mut drafts = drafts();
            let mut builder = tempfile::Builder::new();
            let file = builder.prefix(".tablesight-").suffix(".part").make_in(folder, |draft| options.open(draft))?;
            drafts.push(file.path().into());
            file
        };
        let draft = Self { name: path.into(), target, _listing: Listing(file.path().into()), file };
        if let Some(about) = existing.filter(|about| about.is_file() && !private) {
            // A memory card's file system has no permissions to set.
            let _ = draft.file().set_permissions(about.permissions());
        }
        Ok(draft)
    }

    /// Adds to the draft, and makes sure that the disk has taken it.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).and_then(|()| self.file().sync_all()).map_err(|error| self.explain(&error))
    }

    /// Puts the draft in its target's place.
    pub fn commit(self) -> Result<()> {
        let mut file = self.file();
        let Some(target) = &self.target else {
            let sent = file.rewind().and_then(|()| io::copy(&mut file, &mut File::create(&self.name)?));
            return sent.map(drop).map_err(|error| self.explain(&error));
        };
        file.sync_all().map_err(|error| self.explain(&error))?;
        let _not_while_removing = drafts();
        self.file.persist(target).map(drop).map_err(|failed| cannot_write(&self.name, &failed.error))
    }

    pub(super) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(super) fn name(&self) -> &Path {
        &self.name
    }

    pub(super) fn explain(&self, error: &io::Error) -> anyhow::Error {
        cannot_write(&self.name, error)
    }
}

/// A draft's entry in [`DRAFTS`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().retain(|draft| *draft != self.0);
    }
}

/// While this is held, no draft is made or committed.
pub(super) fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock()
}

/// Where a name leads once every link is followed, whether or not a file is there yet. Its folder must exist.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
        let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !ends_in_slash) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        match path.read_link() {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    let why = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full. Make room, or choose another disk",
        ErrorKind::FileTooLarge => "it is larger than a file may be there. Choose another disk",
        ErrorKind::NotFound | ErrorKind::NotADirectory => "its folder does not exist. Check the name",
        ErrorKind::IsADirectory => "it names a folder. Name a file",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "you may not write there. Choose another folder",
        _ => &format!("{error}. Choose another name or folder"),
    };
    anyhow!("cannot write {}: {why}", path.display())
}
