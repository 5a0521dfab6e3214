//! Any moment of a recording or a plain video, and the events between them.

use std::cell::LazyCell;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use tablesight_core::geometry::{Camera, Spot, Units, VisionFrame};
use tablesight_core::observation::Observation;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Table, Terrain};
use tablesight_games::{Advice, Awaiting, Note, Outcome, Problem, Setup, TimelineMarker};
use tablesight_referee::{Cause, Entry, GameStart, History, Position, Record, Step, View};

use super::read::Recording;
use super::recorder::header_begun_now;
use super::trails::Trails;
use crate::report;

/// In a plain video, a shorter move is a nudge.
const SHORTEST_MOVE_MM: f64 = 10.0;

#[derive(Clone)]
pub struct Timeline {
    subject: TimelineSource,
    cameras: TimedValues<Camera>,
    events: Vec<TimelineEvent>,
    trails: Trails,
    duration_s: f64,
    units: Units,
}

#[derive(Clone)]
enum TimelineSource {
    Game {
        recording: Box<Recording>,
        history: History,
        starts: TimedValues<GameStart>,
        positions: TimedValues<Position>,
    },
    Video {
        setup: Box<Setup>,
        tables: TimedValues<Table>,
    },
}

/// Values with the times from which they hold.
#[derive(Clone)]
struct TimedValues<T>(Vec<(f64, T)>);

impl<T> TimedValues<T> {
    fn at(&self, time_s: f64) -> Option<&T> {
        self.0[..self.0.partition_point(|(from_s, _)| *from_s <= time_s)].last().map(|(_, value)| value)
    }
}

/// What to draw at one time. The view has nothing to press.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Showing {
    /// For a plain video, only its pieces, terrain, stick and commentary.
    pub view: View,
    /// Ranges, and what the enemies would do.
    pub advice: Advice,
    /// For drawing over the footage.
    pub camera: Option<Camera>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TimelineEvent {
    pub time_s: f64,
    #[serde(flatten)]
    pub kind: TimelineEventKind,
    #[serde(flatten)]
    pub note: Note,
}

/// `replay --json` prints these.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum TimelineEventKind {
    Fact {
        fact: Value,
    },
    /// What the referee took the players to mean. Its facts follow.
    Guess,
    Throw {
        dice: Value,
    },
    Undo,
    End {
        winners: Vec<usize>,
        scores: Vec<i32>,
    },
    Arrive {
        piece: PieceId,
        kind: PieceKind,
        at: Spot,
    },
    Move {
        piece: PieceId,
        kind: PieceKind,
        from: Spot,
        to: Spot,
    },
    Flip {
        piece: PieceId,
        face: Face,
        at: Spot,
    },
    Leave {
        piece: PieceId,
        kind: PieceKind,
    },
}

/// Tells a game's entries as events, one entry at a time.
pub struct GameEvents {
    history: History,
    /// Of the latest event.
    time_s: f64,
}

impl GameEvents {
    pub fn new(start: &GameStart) -> Result<Self, Problem> {
        Ok(Self { history: History::new(start.setup.start()?), time_s: 0.0 })
    }

    pub fn follow(&mut self, time_s: f64, entry: &Entry) -> Result<Vec<TimelineEvent>, Problem> {
        let is_nudge = matches!(entry, Entry::Step(step) if step.cause == Cause::Nudge);
        let mut events = Vec::new();
        match entry {
            Entry::Step(Step { guess: Some(guess), .. }) => {
                events.push(TimelineEvent { time_s, kind: TimelineEventKind::Guess, note: Note::plain(guess) })
            }
            Entry::Thrown(dice) => {
                let kind = TimelineEventKind::Throw { dice: report::dice_json(dice) };
                events.push(TimelineEvent { time_s, kind, note: Note::quiet(report::dice_text(dice).trim_end()) })
            }
            _ => {}
        }
        for event in self.history.follow(entry)? {
            let note = Note { quiet: event.note.quiet || is_nudge, ..event.note };
            events.push(TimelineEvent { time_s, kind: TimelineEventKind::Fact { fact: event.fact }, note });
        }
        if let Entry::Rewind { .. } = entry {
            events.push(TimelineEvent { time_s, kind: TimelineEventKind::Undo, note: Note::plain("That is undone.") });
        }
        if !events.is_empty() {
            self.time_s = time_s;
        }
        Ok(events)
    }

    /// The closing event, if the game is over.
    pub fn end(&self) -> Option<TimelineEvent> {
        let Awaiting::Over(Outcome { winners, scores, text }) = self.history.game().awaiting() else { return None };
        let note = Note::marked(TimelineMarker::Winner, text);
        Some(TimelineEvent { time_s: self.time_s, kind: TimelineEventKind::End { winners, scores }, note })
    }
}

impl Timeline {
    pub fn of(recording: Recording) -> Result<Self> {
        let mut start = recording.header.start.clone();
        let mut game = GameEvents::new(&start).with_context(|| recording.cannot_replay())?;
        let mut starts = vec![(f64::MIN, start.clone())];
        let mut positions = Vec::new();
        let mut cameras = Vec::new();
        let mut trails = Trails::default();
        trails.follow(0.0, &game.history.game().pieces());
        let mut events = Vec::new();
        for line in &recording.lines {
            match &line.record {
                Record::Camera(camera) => cameras.push((line.time_s, camera.clone())),
                Record::Play(entry) => {
                    if start.follow(entry) {
                        starts.push((line.time_s, start.clone()));
                    }
                    events.extend(game.follow(line.time_s, entry).with_context(|| recording.cannot_replay())?);
                    if matches!(entry, Entry::Step(_) | Entry::Rewind { .. }) {
                        trails.follow(line.time_s, &game.history.game().pieces());
                    }
                    positions.push((line.time_s, game.history.position()));
                }
                _ => {}
            }
        }
        events.extend(game.end());
        let history = game.history;
        let duration_s = recording.duration_s();
        let subject = TimelineSource::Game {
            recording: recording.into(),
            history,
            starts: TimedValues(starts),
            positions: TimedValues(positions),
        };
        Ok(Self { subject, cameras: TimedValues(cameras), events, trails, duration_s, units: Units::Millimetres })
    }

    /// An empty timeline for a plain video, to be filled by [`see`](Self::see). `setup` gives the names and advice.
    pub fn of_video(setup: Setup) -> Self {
        let subject = TimelineSource::Video { setup: setup.into(), tables: TimedValues(Vec::new()) };
        Self {
            subject,
            cameras: TimedValues(Vec::new()),
            events: Vec::new(),
            trails: Trails::default(),
            duration_s: 0.0,
            units: Units::Millimetres,
        }
    }

    /// The units of the lengths in a plain video's captions from now on, and of those in an export.
    pub fn with_units(self, units: Units) -> Self {
        Self { units, ..self }
    }

    /// Adds what vision sees in a plain video, in order of time. The timeline can be used as it grows.
    pub fn see(&mut self, table: &Table, camera: Option<&Camera>) {
        let TimelineSource::Video { setup, tables } = &mut self.subject else { return };
        let Some(camera) = camera.filter(|_| table.time_s >= self.duration_s) else { return };
        self.duration_s = table.time_s;
        if self.cameras.at(f64::MAX) != Some(camera) {
            self.cameras.0.push((table.time_s, camera.clone()));
        }
        let before = tables.at(f64::MAX);
        if let Some(before) = before {
            self.events.extend(changes(before, table, setup, self.units));
        }
        if before.is_none_or(|before| before.pieces != table.pieces) {
            tables.0.push((table.time_s, table.clone()));
            self.trails.follow(table.time_s, &table.pieces);
        }
    }

    /// Adds one look at a plain video.
    pub fn observe(&mut self, time_s: f64, observation: Option<&Observation<VisionFrame>>) {
        if let Some(observation) = observation {
            let observation = observation.before_play();
            self.see(&observation.table, observation.camera.as_ref());
        }
        self.extend_to(time_s);
    }

    /// Makes it at least this long, as when the pictures outlast the events.
    pub fn extend_to(&mut self, time_s: f64) {
        self.duration_s = self.duration_s.max(time_s);
    }

    pub fn duration_s(&self) -> f64 {
        self.duration_s
    }

    pub fn units(&self) -> Units {
        self.units
    }

    pub fn trails(&self) -> &Trails {
        &self.trails
    }

    /// `None` for a plain video.
    pub fn recording(&self) -> Option<&Recording> {
        if let TimelineSource::Game { recording, .. } = &self.subject { Some(recording) } else { None }
    }

    /// In order of time, undone ones included.
    pub fn events(&self) -> &[TimelineEvent] {
        &self.events
    }

    /// The turns, flips, fights, captures and the win.
    pub fn markers(&self) -> impl Iterator<Item = (TimelineMarker, &TimelineEvent)> {
        self.events.iter().filter_map(|event| Some((event.note.marker?, event)))
    }

    /// The time of the next event worth telling, or the next turn, or else the end.
    pub fn next(&self, time_s: f64, by_turn: bool) -> f64 {
        self.stops(by_turn).find(|stop_s| *stop_s > time_s).unwrap_or(self.duration_s)
    }

    /// As [`next`](Self::next), backwards.
    pub fn previous(&self, time_s: f64, by_turn: bool) -> f64 {
        self.stops(by_turn).rfind(|stop_s| *stop_s < time_s).unwrap_or(0.0)
    }

    fn stops(&self, by_turn: bool) -> impl DoubleEndedIterator<Item = f64> {
        // A plain video has no turns.
        let by_turn = by_turn && self.recording().is_some();
        let is_stop = move |note: &Note| if by_turn { note.marker == Some(TimelineMarker::Turn) } else { !note.quiet };
        self.events.iter().filter(move |event| is_stop(&event.note)).map(|event| event.time_s)
    }

    /// The same for two times if [`at`](Self::at) is, so that a moment can be kept while playing.
    pub fn revision_at(&self, time_s: f64) -> usize {
        fn passed<T>(track: &TimedValues<T>, time_s: f64) -> usize {
            track.0.partition_point(|(from_s, _)| *from_s <= time_s)
        }
        passed(&self.cameras, time_s)
            + match &self.subject {
                TimelineSource::Game { positions, .. } => passed(positions, time_s),
                TimelineSource::Video { tables, .. } => passed(tables, time_s),
            }
    }

    pub fn at(&self, time_s: f64) -> Showing {
        // Calibrating takes a moment, in which the camera was already where it was found to be.
        let camera = self.cameras.at(time_s).or(self.cameras.0.first().map(|(_, first)| first)).cloned();
        match &self.subject {
            TimelineSource::Game { recording, history, starts, positions } => {
                let position = positions.at(time_s).copied().unwrap_or_default();
                let start = starts.at(time_s).unwrap_or(&recording.header.start);
                Showing {
                    view: View::of_position(start, history, position),
                    advice: history.game_at(position).advice(),
                    camera,
                }
            }
            TimelineSource::Video { setup, tables } => {
                let Some(table) = tables.at(time_s) else { return Showing::default() };
                let setup = setup.on(table, &Terrain::default());
                let advice = setup.advise().unwrap_or_default();
                let told = &self.events[..self.events.partition_point(|event| event.time_s <= time_s)];
                let latest = told[told.len().saturating_sub(View::COMMENTARY_LINES)..].iter();
                let commentary = latest.map(|event| event.note.clone()).collect();
                let mut view =
                    View { commentary, stick_mm: setup.stick_mm(), terrain: setup.terrain, ..View::default() };
                view.game.pieces.clone_from(&advice.pieces);
                view.game.roster.clone_from(&advice.roster);
                Showing { view, advice, camera }
            }
        }
    }

    /// The game up to a time, for "Play on from here". One that the program laid goes on in practice.
    pub fn recording_until(&self, time_s: f64) -> Result<Recording> {
        let recording = self.recording().context("a plain video has no dice or choices to play on from")?;
        let start = &recording.header.start;
        let header = header_begun_now(GameStart { practice: start.secrets.is_some(), ..start.clone() });
        let lines = recording.lines.iter().take_while(|line| line.time_s <= time_s).cloned();
        Ok(Recording::new(header, lines.collect()))
    }
}

fn changes(before: &Table, after: &Table, setup: &Setup, units: Units) -> Vec<TimelineEvent> {
    // Advice names the figures as the overlay does. It is costly, and most looks change nothing.
    let advice_on = |table| LazyCell::new(move || setup.on(table, &Terrain::default()).advise().unwrap_or_default());
    let advice = [advice_on(after), advice_on(before)];
    let name = |piece: &Piece| match piece.kind {
        PieceKind::Figure(figure) => match advice.iter().find_map(|advice| advice.piece(piece.id)) {
            Some(view) => view.name.clone(),
            None => format!("Figure {figure}"),
        },
        PieceKind::Token(_) => "A token".into(),
        PieceKind::Loot(_) => "Loot".into(),
        PieceKind::Exit(_) | PieceKind::Centre => "A marker".into(),
    };
    let mut found = Vec::new();
    for now in &after.pieces {
        let piece = now.id;
        let kind = now.kind;
        let at = now.at;
        let Some(was) = before.piece(piece) else {
            found.push((TimelineEventKind::Arrive { piece, kind, at }, Note::plain(format!("{} arrives.", name(now)))));
            continue;
        };
        let mm = was.at.flat_distance_to(at);
        if mm >= SHORTEST_MOVE_MM {
            let text = format!("{} moves {}.", name(now), units.show(mm));
            found.push((TimelineEventKind::Move { piece, kind, from: was.at, to: at }, Note::plain(text)));
        }
        if let PieceKind::Token(face) = kind
            && was.kind != kind
        {
            let side = if face == Face::Down { "face down".into() } else { format!("over: {face:?}") };
            found.push((
                TimelineEventKind::Flip { piece, face, at },
                Note::marked(TimelineMarker::Flip, format!("A token is turned {side}.")),
            ));
        }
    }
    for was in before.pieces.iter().filter(|was| after.piece(was.id).is_none()) {
        let note = Note::marked(TimelineMarker::Capture, format!("{} is taken off the table.", name(was)));
        found.push((TimelineEventKind::Leave { piece: was.id, kind: was.kind }, note));
    }
    found.into_iter().map(|(kind, note)| TimelineEvent { time_s: after.time_s, kind, note }).collect()
}
