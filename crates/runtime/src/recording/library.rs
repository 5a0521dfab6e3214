//! The folder of saved games.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail};

use tablesight_core::text::counted;
use tablesight_output::private;
use tablesight_referee::format::parse_line;
use tablesight_referee::{GameSummary, Record};

use super::appender;
use super::footage::path_beside;
use super::read::Recording;

#[derive(Clone, Debug)]
pub struct Library {
    folder: PathBuf,
    /// Moves a file to the system's trash, and says whether it could.
    trash: fn(&Path) -> bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedGame {
    pub path: PathBuf,
    /// When it was last played.
    pub played: SystemTime,
    /// Or why it cannot be opened.
    pub summary: Result<GameSummary, String>,
    pub has_footage: bool,
    /// A copy of the program is playing it, so it can be watched but not resumed.
    pub in_use: bool,
}

impl Library {
    /// In the platform's data folder.
    pub fn standard() -> Result<Self> {
        let folders = tablesight_output::own_folders();
        Ok(Self::in_folder(
            folders.context("there is no home folder to keep games in. Set HOME")?.data_dir().join("games"),
        ))
    }

    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), trash: |path| trash::delete(path).is_ok() }
    }

    /// With another way to throw a game away, which says whether it worked.
    pub fn with_trash(self, trash: fn(&Path) -> bool) -> Self {
        Self { trash, ..self }
    }

    /// A name that no other game has or will be given.
    pub fn new_path(&self, rules: &str) -> PathBuf {
        let rules: String = rules.chars().filter(|letter| letter.is_alphanumeric() || *letter == '-').collect();
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        self.folder.join(format!("{rules}-{seconds}-{:08x}.rec", rand::random::<u32>()))
    }

    /// The latest first.
    pub fn list(&self) -> Result<Vec<SavedGame>> {
        let paths = self.files().map_err(|error| {
            let folder = self.folder.display();
            anyhow!("the saved games cannot be listed ({}). Check that {folder} is a folder of yours", error.kind())
        })?;
        let mut games: Vec<_> = paths.into_iter().filter(|path| Recording::is_at(path)).map(SavedGame::of).collect();
        games.sort_by(|a, b| (b.played, &b.path).cmp(&(a.played, &a.path)));
        Ok(games)
    }

    /// Closes the folder, with the games and footage in it, to the computer's other users.
    pub fn make_private(&self) -> Result<()> {
        // Listing reports a folder that cannot be read.
        let Ok(mut paths) = self.files() else { return Ok(()) };
        let is_footage = |path: &Path| path.extension().is_some_and(|extension| extension == "mjpeg");
        paths.retain(|path| !path.is_symlink() && (is_footage(path) || Recording::is_at(path)));
        for path in [&self.folder].into_iter().chain(&paths) {
            if let Err(error) = private::tighten(path)
                && error.kind() != ErrorKind::NotFound
            {
                let name = path.display();
                let cause = error.kind();
                bail!("{name} cannot be closed to this computer's other users ({cause}). Check that it is yours");
            }
        }
        Ok(())
    }

    /// Moves a game and its footage to the system's trash.
    pub fn delete(&self, game: &Path) -> Result<()> {
        if let Ok(file) = File::open(game) {
            appender::lock(&file, game)?;
        }
        let next_step = "Check that the disk has room, or remove it yourself";
        let footage = path_beside(game);
        let has_footage = footage.exists();
        // Footage goes first, since nothing would list it without its game.
        if has_footage && !(self.trash)(&footage) {
            bail!("{} cannot be moved to the trash, so nothing was deleted. {next_step}", footage.display());
        }
        if !(self.trash)(game) {
            let outcome = if has_footage { "only its footage is there" } else { "nothing was deleted" };
            bail!("{} cannot be moved to the trash, so {outcome}. {next_step}", game.display());
        }
        Ok(())
    }

    /// What is a file, or cannot be told from one. There is no folder until the first game.
    fn files(&self) -> io::Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.metadata().map_or(true, |about| about.is_file()));
        Ok(paths)
    }
}

impl SavedGame {
    fn of(path: PathBuf) -> Self {
        let replayed = || Ok(GameSummary::of(Recording::open(&path)?.history()?.game()));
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
}

/// Saves replaying a game that was closed in good order.
fn closing_summary(path: &Path) -> Option<GameSummary> {
    const TAIL_BYTES: u64 = 8192;
    let mut file = File::open(path).ok()?;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    match parse_line(tail.trim_ascii_end().rsplit(|byte| *byte == b'\n').next()?)?.line.record {
        Record::Closed(summary) => Some(summary),
        _ => None,
    }
}
