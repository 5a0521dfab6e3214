//! Writes a game's log and footage as it is played.

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};

use tablesight_frame::Frame;
use tablesight_referee::format::{NumberedLine, with_crc};
use tablesight_referee::{GameStart, Header, Line, Optics, Record};

use super::appender::{self, Appender};
use super::clock::Clock;
use super::footage::path_beside;
use super::footage_writer::FootageWriter;
use super::read::{Ending, Recording};

/// The time on a recording's clock between leaving a game and resuming it.
const BREAK_S: f64 = 2.0;

/// No call waits for the disk but [`flush`](Self::flush), and dropping it.
pub struct Recorder {
    /// All that has been written so far.
    recording: Recording,
    /// `None` for a game that is kept only in memory.
    appender: Option<Appender>,
    footage: Option<FootageWriter>,
    clock: Clock,
    optics: Option<Optics>,
}

/// What a frame may show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    Table,
    Secret,
    /// Vision does not find the table in it.
    Room,
}

pub(super) fn header_begun_now(start: GameStart) -> Header {
    Header::played(start, SystemTime::UNIX_EPOCH.elapsed().ok().map(|since| since.as_secs()))
}

impl Recorder {
    /// Starts a recording, in a new file if a path is given. If that cannot be made, play goes on in
    /// [`trouble`](Self::trouble).
    pub fn begin(start: GameStart, path: Option<&Path>) -> Self {
        let mut recorder = Self::in_memory(Recording::new(header_begun_now(start), Vec::new()), 0.0);
        if let Some(path) = path {
            recorder.create(path);
        }
        recorder
    }

    /// Starts a new file with the lines of another game.
    pub fn begin_after(earlier: Recording, path: &Path) -> Self {
        let time_s = earlier.duration_s() + BREAK_S;
        let mut recorder = Self::in_memory(Recording::new(earlier.header.in_latest_format(), earlier.lines), time_s);
        recorder.create(path);
        recorder.mark_resumed();
        recorder
    }

    /// Carries on with a saved game, and gives anything to say about how it was opened. A damaged recording is left as
    /// it is, and its sound part goes on in a new one.
    pub fn reopen(path: &Path) -> Result<(Self, Option<String>)> {
        let file = File::options().read(true).append(true).open(path);
        if let Ok(file) = &file {
            appender::lock(file, path)?;
        }
        let recording = Recording::open(path)?;
        // Nothing may be added to a game that cannot be played on.
        recording.history()?;
        let (Ok(file), Ending::Closed | Ending::CutOff) = (file, recording.ending) else {
            let copy = |number| path.with_extension(format!("{number}.rec"));
            let free = (2..).map(copy).find(|copy| !copy.exists()).context("no name is free")?;
            let fault = recording.warning().unwrap_or_else(|| format!("{} cannot be written.", path.display()));
            let warning = format!("{fault} The game goes on in {}.", free.display());
            return Ok((Self::begin_after(recording, &free), Some(warning)));
        };
        let mut last_s = recording.duration_s();
        let mut warning = None;
        if recording.ending == Ending::CutOff {
            // The camera may have run on long after the last event.
            let filmed_s = recording.footage().ok().flatten().and_then(|footage| footage.span_s().1);
            last_s = last_s.max(filmed_s.unwrap_or(0.0));
            warning = Some("This game was not closed properly. It goes on from its last whole event.".into());
        }
        let appender = Appender::start(move || file.try_clone());
        // Ends a torn line. Readers pass over an empty one.
        appender.append(b"\n".into());
        let mut recorder = Self { appender: Some(appender), ..Self::in_memory(recording, last_s + BREAK_S) };
        recorder.mark_resumed();
        Ok((recorder, warning))
    }

    fn in_memory(recording: Recording, time_s: f64) -> Self {
        Self { recording, appender: None, footage: None, clock: Clock::live_from(time_s), optics: None }
    }

    fn create(&mut self, path: &Path) {
        self.recording.path = path.into();
        let file = path.to_owned();
        let appender = Appender::start(move || appender::create(&file));
        appender.append(self.recording.to_bytes());
        self.appender = Some(appender);
    }

    /// Gives a new recording the times of the file that is being played, which has got to `time_s`.
    pub fn follow_file(&mut self, time_s: f64) {
        self.clock = Clock::File { time_s };
    }

    /// Says that the game goes on from here after a break.
    pub fn mark_resumed(&mut self) {
        self.write(Record::Resumed { after: self.recording.lines.len() });
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Of the latest frame or line.
    pub fn time_s(&self) -> f64 {
        self.clock.rounded()
    }

    pub fn path(&self) -> Option<&Path> {
        self.appender.as_ref().map(|_| self.recording.path.as_path())
    }

    pub fn write(&mut self, record: Record) {
        let line = Line { time_s: self.clock.now(), record };
        if let Some(appender) = &self.appender {
            // A file goes on in the format in which it was begun.
            let number = self.recording.header.numbers_lines().then_some(self.recording.lines.len() + 1);
            appender.append(with_crc(&NumberedLine { number, line: &line }));
        }
        self.recording.lines.push(line);
    }

    /// Says what vision has been told. Only a change is logged.
    pub fn set_optics(&mut self, optics: &Optics) {
        if self.optics.as_ref() != Some(optics) {
            self.optics = Some(optics.clone());
            self.write(Record::Optics(optics.clone()));
        }
    }

    /// Call for every frame, before writing what was seen in it. Only the table is ever filmed.
    pub fn frame(&mut self, frame: &Frame, shows: Shows) {
        let time_s = self.clock.at_frame(frame.time_s);
        // Whatever room there is goes to the log first.
        let has_room = self.why_unsaved().is_none();
        let Some(footage) = &mut self.footage else { return };
        match shows {
            Shows::Table if has_room => footage.offer(time_s, frame.time_s, frame.picture.clone()),
            Shows::Secret if has_room => footage.repeat(time_s, frame.time_s),
            Shows::Table | Shows::Secret => {}
            Shows::Room => footage.forget_held_back(),
        }
    }

    /// Frames have stopped, so it will never be known what the last few showed.
    pub fn lose_camera(&mut self) {
        if let Some(footage) = &mut self.footage {
            footage.forget_held_back();
        }
    }

    /// Off until it is switched on.
    pub fn keep_footage(&mut self, keep: bool) {
        if keep != self.keeps_footage() {
            self.footage = self.path().filter(|_| keep).map(|path| FootageWriter::start(path_beside(path)));
        }
    }

    pub fn keeps_footage(&self) -> bool {
        self.footage.is_some()
    }

    /// Waits until the game so far is on the disk, or [`why_unsaved`](Self::why_unsaved) says why it is not.
    pub fn flush(&self) {
        if let Some(appender) = &self.appender {
            appender.flush();
        }
        if let Some(footage) = &self.footage {
            footage.flush();
        }
    }

    /// "the disk is full". Saving is tried again for as long as the recorder lasts.
    pub fn why_unsaved(&self) -> Option<String> {
        self.appender.as_ref()?.trouble.cause()
    }

    /// A sentence to show for as long as something is not being saved.
    pub fn trouble(&self) -> Option<String> {
        if let Some(cause) = self.why_unsaved() {
            return Some(format!(
                "The game is not being saved: {cause}. Play on: it catches up once that is put right."
            ));
        }
        Some(format!("Footage is not being kept: {}.", self.footage.as_ref()?.trouble.cause()?))
    }
}
