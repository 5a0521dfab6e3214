//! The folder of saved games.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::footage::path_beside;
use super::format::parse_line;
use super::{Record, Recording, Summary, appender};
use crate::referee::Start;
use crate::text::counted;

#[derive(Clone, Debug)]
pub struct Library {
    folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub path: PathBuf,
    /// When it was last played.
    pub played: SystemTime,
    /// Or why it cannot be opened.
    pub summary: Result<Summary, String>,
    pub has_footage: bool,
    /// A copy of the program is playing it, so it can be watched but not resumed.
    pub in_use: bool,
}

impl Library {
    /// In the platform's data folder.
    pub fn standard() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "tablesight");
        Ok(Self::in_folder(
            folders.context("there is no home folder to keep games in. Set HOME")?.data_dir().join("games"),
        ))
    }

    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A name that no other game has or will be given.
    pub fn new_path(&self, start: &Start) -> PathBuf {
        let rules: String =
            start.setup.rules.chars().filter(|letter| letter.is_alphanumeric() || *letter == '-').collect();
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        self.folder.join(format!("{rules}-{seconds}-{:08x}.rec", rand::random::<u32>()))
    }

    /// The latest first.
    pub fn list(&self) -> Vec<Listed> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut games: Vec<_> = paths.filter(|path| path.is_file() && Recording::is_at(path)).map(Listed::of).collect();
        games.sort_by(|a, b| (b.played, &b.path).cmp(&(a.played, &a.path)));
        games
    }
}

impl Listed {
    fn of(path: PathBuf) -> Self {
        let replayed = || Ok(Summary::of(Recording::open(&path)?.history()?.game()));
        let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        Self {
            played: path.metadata().and_then(|about| about.modified()).unwrap_or(SystemTime::UNIX_EPOCH),
            summary: closing_summary(&path)
                .map_or_else(replayed, Ok)
                .map_err(|error: anyhow::Error| format!("{error:#}")),
            has_footage: path_beside(&path).is_file(),
            in_use: File::open(&path).is_ok_and(is_locked),
            path,
        }
    }

    pub fn is_unfinished(&self) -> bool {
        self.summary.as_ref().is_ok_and(|summary| summary.outcome.is_none())
    }

    /// "5 minutes ago".
    pub fn age(&self) -> String {
        let minutes = self.played.elapsed().unwrap_or_default().as_secs() / 60;
        let (count, unit) = match minutes {
            0 => return "just now".into(),
            1..60 => (minutes, "minute"),
            60..1440 => (minutes / 60, "hour"),
            _ => (minutes / 1440, "day"),
        };
        format!("{} ago", counted(count, unit))
    }

    /// Deletes the game and its footage for good.
    pub fn delete(&self) -> Result<()> {
        let cannot = || format!("cannot delete {}", self.path.display());
        appender::lock(&File::open(&self.path).with_context(cannot)?, &self.path)?;
        if self.has_footage {
            fs::remove_file(path_beside(&self.path)).with_context(cannot)?;
        }
        fs::remove_file(&self.path).with_context(cannot)
    }
}

/// Saves replaying a game that was closed in good order.
fn closing_summary(path: &Path) -> Option<Summary> {
    const TAIL_BYTES: u64 = 8192;
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    match parse_line(tail.trim_ascii_end().rsplit(|byte| *byte == b'\n').next()?)?.record {
        Record::Closed(summary) => Some(summary),
        _ => None,
    }
}
