//! A recording in memory, read as far as it is sound.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use tablesight_camera::read_whole;
use tablesight_referee::format::{MAGIC, NumberedLine, VERSION, is_sound, parse_line, with_crc};
use tablesight_referee::{Entry, Header, History, Line, Record};

use super::appender::lock;
use super::footage::{Footage, path_beside};

/// An evening's log is a megabyte or two.
const LARGEST_MB: u64 = 64;
/// A game has about a thousand, and each takes some 4 kB once replayed.
const MOST_FACTS: usize = 100_000;
/// Three years.
const LONGEST_S: f64 = 1e8;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub header: Header,
    /// In order of time.
    pub lines: Vec<Line>,
    pub ending: Ending,
    /// Where it was read from.
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Closed,
    /// By a crash or a short copy, unless it is still being written.
    CutOff,
    /// What follows this line of the file cannot be trusted.
    Damaged {
        line: usize,
    },
    /// This line of the file is sound, but is not the one that should come next.
    OutOfOrder {
        line: usize,
    },
}

impl Recording {
    pub fn new(header: Header, lines: Vec<Line>) -> Self {
        Self { header, lines, ending: Ending::Closed, path: PathBuf::new() }
    }

    /// Whether a file is a recording, or what is left of one, as opposed to a video.
    pub fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        let read = path.is_file() && File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
        (read && has_magic(&start)) || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rec"))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&read_whole(path, LARGEST_MB)?, path)
    }

    /// `path` is for messages, and for finding the footage.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let mut rows = bytes.split_inclusive(|byte| *byte == b'\n');
        let header = parse_header(rows.next().unwrap_or_default(), path)?;
        let mut lines = Vec::<Line>::new();
        let mut facts = 0;
        // The first of the rows since the last line, if they may be what a crash left of a write.
        let mut torn = None;
        let mut damage = None;
        for (row, row_number) in rows.zip(2..).filter(|(row, _)| !row.trim_ascii().is_empty()) {
            let damaged = Ending::Damaged { line: torn.unwrap_or(row_number) };
            let Some(NumberedLine { number, line }) = parse_line(row) else {
                if is_sound(row) {
                    damage = Some(damaged);
                    break;
                }
                torn.get_or_insert(row_number);
                continue;
            };
            // Only resuming follows a torn write.
            if torn.is_some() && line.record != (Record::Resumed { after: lines.len() }) {
                damage = Some(damaged);
                break;
            }
            if header.numbers_lines() && number != Some(lines.len() + 1) {
                damage = Some(Ending::OutOfOrder { line: row_number });
                break;
            }
            let earliest_s = lines.last().map_or(0.0, |line| line.time_s);
            if !(earliest_s..LONGEST_S).contains(&line.time_s) {
                damage = Some(damaged);
                break;
            }
            if let Record::Play(Entry::Step(step)) = &line.record {
                facts += step.facts.len();
                ensure!(
                    facts <= MOST_FACTS,
                    "{} is over the limit of {MOST_FACTS} events. Open a copy of its first lines",
                    path.display()
                );
            }
            torn = None;
            lines.push(line);
        }
        let last_known = lines.iter().map(|line| &line.record).rfind(|record| !matches!(record, Record::Unknown(_)));
        let is_closed = torn.is_none() && matches!(last_known, Some(Record::Closed(_)));
        let ending = damage.unwrap_or(if is_closed { Ending::Closed } else { Ending::CutOff });
        Ok(Self { header, lines, ending, path: path.into() })
    }

    pub fn duration_s(&self) -> f64 {
        self.lines.last().map_or(0.0, |line| line.time_s)
    }

    /// The video that was filmed with it.
    pub fn video_path(&self) -> Option<PathBuf> {
        self.header.video.as_ref().map(|name| self.path.with_file_name(name))
    }

    /// Its own footage, or else the video that it was made from.
    pub fn footage(&self) -> Result<Option<Footage>> {
        if self.footage_path().is_file() {
            return Footage::beside(&self.path);
        }
        self.video_path().filter(|path| path.is_file()).map(|path| Footage::of_video(&path)).transpose()
    }

    /// Where its own footage is, if any was kept.
    pub fn footage_path(&self) -> PathBuf {
        path_beside(&self.path)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.lines.iter().filter_map(|line| if let Record::Play(entry) = &line.record { Some(entry) } else { None })
    }

    /// The game as the log leaves it.
    pub fn history(&self) -> Result<History> {
        let mut history = History::new(self.header.start.setup.start().with_context(|| self.cannot_replay())?);
        for entry in self.entries() {
            history.follow(entry).with_context(|| self.cannot_replay())?;
        }
        Ok(history)
    }

    pub(super) fn cannot_replay(&self) -> String {
        format!("{}, made by tablesight {}, cannot be replayed", self.path.display(), self.header.program)
    }

    /// What to tell whoever opens it, if it is not whole.
    pub fn warning(&self) -> Option<String> {
        let fault = match self.ending {
            Ending::Closed => return None,
            Ending::CutOff => "was cut off, or is still being written".into(),
            Ending::Damaged { line } => format!("is damaged at line {line}"),
            Ending::OutOfOrder { line } => {
                format!("is damaged at line {line}, where a line is missing or out of place")
            }
        };
        let name = self.path.display();
        let time_s = self.duration_s();
        Some(format!("{name} {fault}. It opens up to its last whole event, at {time_s:.1} s."))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = with_crc(&self.header);
        for (line, number) in self.lines.iter().zip(1..) {
            bytes.extend(with_crc(&NumberedLine { number: self.header.numbers_lines().then_some(number), line }));
        }
        bytes
    }

    /// Fails if saving there would destroy anything but a whole simulated game, which its seed brings back.
    pub fn check_room_at(path: &Path) -> Result<()> {
        if !path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0) {
            return Ok(());
        }
        lock(&File::open(path)?, path)?;
        let is_spare = |old: Self| {
            let played_on = old.lines.iter().any(|line| matches!(line.record, Record::Resumed { .. }));
            old.header.simulated && old.ending == Ending::Closed && !played_on
        };
        let name = path.display();
        ensure!(
            Self::open(path).is_ok_and(is_spare),
            "{name} already exists and is left as it is. Choose another name"
        );
        Ok(())
    }
}

fn has_magic(start: &[u8]) -> bool {
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    start.starts_with(MAGIC) || (!start.is_empty() && MAGIC.starts_with(start))
}

pub(super) fn parse_header(row: &[u8], path: &Path) -> Result<Header> {
    /// The part of a header that no version may change.
    #[derive(Deserialize)]
    struct Label {
        version: u64,
        #[serde(default)]
        program: String,
    }
    let name = path.display();
    ensure!(has_magic(row), "{name} is not a tablesight recording. Check that it is the right file");
    let row = row.strip_prefix(BYTE_ORDER_MARK).unwrap_or(row);
    if let Ok(Label { version, program }) = serde_json::from_slice(row)
        && version > VERSION
    {
        bail!(
            "{name} was made by a newer tablesight ({program}, recording format {version}), and this one reads up to \
             format {VERSION}. Upgrade tablesight to open it"
        );
    }
    let fault =
        if row.ends_with(b"\n") { "is damaged in its first line" } else { "was cut off before its first event" };
    ensure!(is_sound(row), "{name} {fault}, so there is nothing to replay. Copy it again, without editing it");
    serde_json::from_slice(row).map_err(|error| anyhow!("{name} has a first line that cannot be read: {error}"))
}
