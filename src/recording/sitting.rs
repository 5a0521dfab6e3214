//! A game being played, saved as it goes.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};

use super::appender::{self, Appender};
use super::footage::path_beside;
use super::footage_writer::FootageWriter;
use super::format::{NumberedLine, sealed};
use super::{Ending, Footage, Header, Line, Optics, Record, Recording, Script, Summary};
use crate::geometry::Camera;
use crate::referee::{Command, Referee, Start, View};
use crate::source::Frame;
use crate::table::Table;

/// The time between two sittings on a recording's clock.
const BREAK_S: f64 = 2.0;

/// No call waits for the disk but [`flush`](Self::flush), and dropping it, which closes the recording.
pub struct Sitting {
    referee: Referee,
    view: View,
    clock: Clock,
    /// Where it is saved. A scripted one is not.
    log: Option<Log>,
    script: Option<Script>,
    footage: Option<FootageWriter>,
    table_in_view: bool,
    /// In the game's frame.
    camera: Option<Camera>,
    optics: Option<Optics>,
    /// Something to say once about how it was opened.
    pub warning: Option<String>,
}

impl Sitting {
    /// Starts a new recording. If the file cannot be made, that is [`trouble`](Self::trouble) and play goes on.
    pub fn begin(path: &Path, start: Start) -> Result<Self> {
        let empty = Recording::new(Header::played(start), Vec::new());
        let mut sitting = Self::of(Referee::new(empty.header.start.clone())?, 0.0).saved_as(path, &empty);
        sitting.catch_up();
        Ok(sitting)
    }

    /// Starts a new recording with the lines of another.
    pub(super) fn begin_after(path: &Path, earlier: &Recording) -> Result<Self> {
        let copy = Recording::new(earlier.header.in_latest_format(), earlier.lines.clone());
        let mut sitting = Self::after(earlier)?.saved_as(path, &copy);
        sitting.write(Record::Resumed { after: earlier.lines.len() });
        sitting.catch_up();
        Ok(sitting)
    }

    fn saved_as(mut self, path: &Path, beginning: &Recording) -> Self {
        let file = path.to_owned();
        let appender = Appender::start(move || appender::create(&file));
        appender.append(beginning.to_bytes());
        self.log = Some(Log::after(beginning, path, appender));
        self
    }

    /// Carries on with a saved game. A damaged recording is left as it is, and its sound part goes on in a new one.
    pub fn resume(path: &Path) -> Result<Self> {
        let file = File::options().append(true).open(path);
        file.iter().try_for_each(|file| appender::lock(file, path))?;
        let recording = Recording::open(path)?;
        let (Ok(file), Ending::Closed | Ending::CutOff) = (file, recording.ending) else {
            let copy = |number| path.with_extension(format!("{number}.rec"));
            let free = (2..).map(copy).find(|copy| !copy.exists()).context("no name is free")?;
            let mut sitting = Self::begin_after(&free, &recording)?;
            let fault = recording.warning().unwrap_or_else(|| format!("{} cannot be written.", path.display()));
            sitting.warning = Some(format!("{fault} The game goes on in {}.", free.display()));
            return Ok(sitting);
        };
        let mut sitting = Self::after(&recording)?;
        if recording.ending == Ending::CutOff {
            // The camera may have run on long after the last event.
            let filmed_s = Footage::of(&recording).ok().flatten().and_then(|footage| footage.span_s().1);
            sitting.clock.time_s = sitting.clock.time_s.max(filmed_s.unwrap_or(0.0) + BREAK_S);
            sitting.warning = Some("This game was not closed properly. It goes on from its last whole event.".into());
        }
        let appender = Appender::start(move || file.try_clone());
        // Ends a torn line. Readers pass over an empty one.
        appender.append(b"\n".into());
        sitting.log = Some(Log::after(&recording, path, appender));
        sitting.write(Record::Resumed { after: recording.lines.len() });
        sitting.catch_up();
        Ok(sitting)
    }

    /// Comes back to a game that was left open, as [`resume`](Self::resume) does to one that was closed.
    pub fn carry_on(&mut self) {
        self.write(Record::Resumed { after: self.log.as_ref().map_or(0, |log| log.lines) });
        self.referee.lay_again();
        self.camera = None;
        self.catch_up();
    }

    /// Plays a recording's choices again as its footage is seen anew, from the first frame. Nothing is saved.
    pub fn scripted(recording: &Recording) -> Result<Self> {
        Ok(Self::of(Referee::new(recording.header.start.clone())?, 0.0).following(Script::of(recording)))
    }

    /// Makes the script's choices as the frames' times reach them.
    pub fn following(mut self, script: Script) -> Self {
        self.script = Some(script);
        self
    }

    fn after(earlier: &Recording) -> Result<Self> {
        let referee = Referee::resume(earlier.header.start.clone(), earlier.entries());
        Ok(Self::of(referee.with_context(|| earlier.cannot_replay())?, earlier.duration_s() + BREAK_S))
    }

    fn of(referee: Referee, time_s: f64) -> Self {
        Self {
            view: referee.view(),
            referee,
            clock: Clock { time_s, read: Instant::now(), source_s: None },
            log: None,
            script: None,
            footage: None,
            table_in_view: false,
            camera: None,
            optics: None,
            warning: None,
        }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    /// The camera through which to draw the view and read clicks.
    pub fn camera(&self) -> Option<&Camera> {
        self.camera.as_ref()
    }

    pub fn path(&self) -> Option<&Path> {
        self.log.as_ref().map(|log| log.path.as_path())
    }

    /// Waits until the game so far is on the disk, or [`why_unsaved`](Self::why_unsaved) says why it is not.
    pub fn flush(&self) {
        if let Some(log) = &self.log {
            log.appender.flush();
        }
    }

    /// "the disk is full". Saving is tried again for as long as the sitting lasts.
    pub fn why_unsaved(&self) -> Option<String> {
        self.log.as_ref()?.appender.trouble.cause()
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

    /// Off until it is switched on.
    pub fn keep_footage(&mut self, keep: bool) {
        if keep != self.footage.is_some() {
            self.footage = self.path().filter(|_| keep).map(|path| FootageWriter::start(path_beside(path)));
        }
    }

    pub fn keeps_footage(&self) -> bool {
        self.footage.is_some()
    }

    /// Whether vision finds the table in the frames that follow. No others are filmed.
    pub fn set_table_in_view(&mut self, is_in_view: bool) {
        self.table_in_view = is_in_view;
        if let Some(footage) = &mut self.footage
            && !is_in_view
        {
            footage.forget_held_back();
        }
    }

    /// Says what vision has been told. Only a change is logged.
    pub fn set_optics(&mut self, optics: Optics) {
        if self.optics.replace(optics.clone()).as_ref() != Some(&optics) {
            self.write(Record::Optics(optics));
        }
    }

    /// Call for every frame, before [`see`](Self::see) for what was seen in it.
    pub fn frame(&mut self, frame: &Frame) {
        let time_s = self.clock.at_frame(frame.time_s);
        // Whatever room there is goes to the log first.
        let may_film = self.table_in_view && self.why_unsaved().is_none();
        match &mut self.footage {
            Some(footage) if may_film && self.referee.is_frozen() => footage.repeat(time_s, frame.time_s),
            Some(footage) if may_film => footage.offer(time_s, frame.time_s, frame.picture.clone()),
            _ => {}
        }
        if self.script.as_mut().is_some_and(|script| script.play(frame.time_s, &mut self.referee)) {
            self.catch_up();
        }
    }

    /// Takes in vision's table and camera, whenever either changes.
    pub fn see(&mut self, table: &Table, camera: Option<&Camera>) {
        self.referee.see(table);
        let camera = camera.map(|camera| self.referee.camera(camera));
        if camera != self.camera {
            camera.iter().for_each(|camera| self.write(Record::Camera(camera.clone())));
            self.camera = camera;
        }
        self.catch_up();
    }

    /// The camera has gone. Play goes on by hand until the next table.
    pub fn lose_sight(&mut self) {
        self.set_table_in_view(false);
        self.referee.lose_sight();
        self.catch_up();
    }

    /// Says whether it was done. If not, the view's `notice` says why.
    pub fn command(&mut self, command: Command) -> bool {
        let done = self.referee.command(command);
        self.catch_up();
        done
    }

    fn catch_up(&mut self) {
        self.referee.take_entries().into_iter().for_each(|entry| self.write(Record::Play(entry)));
        self.view = self.referee.view();
    }

    fn write(&mut self, record: Record) {
        if let Some(log) = &mut self.log {
            log.append(Line { time_s: self.clock.now(), record });
        }
    }
}

impl Drop for Sitting {
    fn drop(&mut self) {
        self.write(Record::Closed(Summary::of(self.referee.game())));
    }
}

struct Log {
    path: PathBuf,
    appender: Appender,
    /// How many follow the header.
    lines: usize,
    numbers_lines: bool,
}

impl Log {
    /// Goes on from a recording, in that one's format.
    fn after(recording: &Recording, path: &Path, appender: Appender) -> Self {
        let numbers_lines = recording.header.numbers_lines();
        Self { path: path.into(), appender, lines: recording.lines.len(), numbers_lines }
    }

    fn append(&mut self, line: Line) {
        self.lines += 1;
        self.appender.append(sealed(&NumberedLine { number: self.numbers_lines.then_some(self.lines), line }));
    }
}

/// The recording's time: the frames' while they come, and otherwise the wall's.
struct Clock {
    time_s: f64,
    read: Instant,
    /// The source's own time for the latest frame, while frames are coming.
    source_s: Option<f64>,
}

impl Clock {
    fn at_frame(&mut self, source_s: f64) -> f64 {
        match self.source_s.replace(source_s).filter(|earlier_s| *earlier_s <= source_s) {
            Some(earlier_s) => self.advance(source_s - earlier_s),
            None => self.follow_the_wall(),
        }
        self.rounded()
    }

    fn now(&mut self) -> f64 {
        const STALLED_S: f64 = 2.0;
        if self.source_s.is_none() || self.read.elapsed().as_secs_f64() > STALLED_S {
            self.source_s = None;
            self.follow_the_wall();
        }
        self.rounded()
    }

    fn follow_the_wall(&mut self) {
        // Nobody wants to watch the break for tea.
        const LONGEST_PAUSE_S: f64 = 10.0;
        self.advance(self.read.elapsed().as_secs_f64().min(LONGEST_PAUSE_S));
    }

    fn advance(&mut self, seconds: f64) {
        (self.time_s, self.read) = (self.time_s + seconds, Instant::now());
    }

    fn rounded(&self) -> f64 {
        (self.time_s * 1000.0).round() / 1000.0
    }
}
