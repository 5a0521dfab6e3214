//! Plays a recording's footage and choices through today's vision and referee, and compares that with its log.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use tablesight_core::geometry::Units;
use tablesight_core::geometry::board::at_level;
use tablesight_core::table::{Piece, PieceId, PieceKind};
use tablesight_frame::Frame;
use tablesight_games::Outcome;
use tablesight_referee::{Entry, GameStart, History, Line, Record, gap_mm};

use crate::recording::Recording;
use crate::runner::{Runner, RunnerEvent, TableConfig, Tuning};

/// Two measurements of one place may be this far apart.
const TOLERANCE_MM: f64 = 5.0;
/// Two looks at one table may notice a change this far apart.
const LAG_S: f64 = 3.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Rerun {
    /// The steps of play in the log.
    pub logged: usize,
    /// How many of them came out the same before the two games parted.
    pub matched: usize,
    /// The largest gap between the places in those steps.
    pub worst_mm: f64,
    /// How the second game ended, if it did.
    pub outcome: Option<Outcome>,
    /// In order of time.
    pub differences: Vec<Divergence>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Divergence {
    pub time_s: f64,
    pub text: String,
}

impl Rerun {
    /// `progress` is given the time of each frame.
    pub fn of(
        recording: &Recording,
        frames: impl Iterator<Item = Result<Frame>> + Send + 'static,
        units: Units,
        mut progress: impl FnMut(f64),
    ) -> Result<Self> {
        let mut runner = Runner::new(TableConfig { tuning: Tuning::of_recording(recording), ..Default::default() })?;
        runner.open_footage(frames);
        runner.begin_scripted(recording, None)?;
        let mut filmed_s = Vec::new();
        loop {
            match runner.next_event() {
                RunnerEvent::Frame { frame, .. } => {
                    filmed_s.push(frame.time_s);
                    progress(frame.time_s);
                }
                RunnerEvent::Failed(error) => return Err(error),
                RunnerEvent::Ended => break,
                _ => {}
            }
        }
        runner.play_script(f64::MAX);
        let again = &runner.recording().context("the second game has no log")?.lines;
        let outcome = runner.view().and_then(|view| view.outcome.clone());

        let start = &recording.header.start;
        let mut rerun = Self { outcome, ..Self::default() };
        rerun.compare_play(&beats(start, &recording.lines)?, &beats(start, again)?, units);
        let was_filmed = |time_s: f64| {
            filmed_s.get(filmed_s.partition_point(|at_s| *at_s < time_s)).is_some_and(|at_s| at_s - time_s < 1.0)
        };
        let then = SeenTables::of(start, &recording.lines);
        let now = SeenTables::of(start, again);
        let missed = then.not_in(&now, "The log has", "today's vision", units);
        let added = now.not_in(&then, "Today's vision has", "the log", units);
        rerun.differences.extend(missed.chain(added).filter(|difference| was_filmed(difference.time_s)));
        rerun.differences.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        Ok(rerun)
    }

    fn compare_play(&mut self, then: &[Beat], now: &[Beat], units: Units) {
        self.logged = then.len();
        for (old, new) in then.iter().zip(now) {
            let Some(gap_mm) = gap_mm(&old.facts, &new.facts) else { break };
            self.matched += 1;
            self.worst_mm = self.worst_mm.max(gap_mm);
            if gap_mm > TOLERANCE_MM {
                let text = format!("\"{}\" is now {} from where the log has it.", old.text, units.show(gap_mm));
                self.differences.push(Divergence { time_s: old.time_s, text });
            }
        }
        let old = then.get(self.matched);
        let new = now.get(self.matched);
        let quoted = |beat: Option<&Beat>| beat.map_or("nothing more".into(), |beat| format!("\"{}\"", beat.text));
        let text = format!("The games part here. The log has {}, and today has {}.", quoted(old), quoted(new));
        self.differences.extend(old.or(new).map(|beat| Divergence { time_s: beat.time_s, text }));
    }
}

/// A step of play, or an undo.
struct Beat {
    time_s: f64,
    facts: Value,
    text: String,
}

fn beats(start: &GameStart, lines: &[Line]) -> Result<Vec<Beat>> {
    let mut history = History::new(start.setup.start()?);
    let mut beats = Vec::new();
    for line in lines {
        let Record::Play(entry) = &line.record else { continue };
        let events = history.follow(entry)?;
        let all_quiet = events.iter().all(|event| event.note.quiet);
        let told: Vec<_> = events
            .iter()
            .filter(|event| all_quiet || !event.note.quiet)
            .map(|event| event.note.text.as_str())
            .collect();
        let text = if events.is_empty() { "Undo.".into() } else { told.join(" ") };
        let facts = events.into_iter().map(|event| event.fact).collect();
        if entry.is_beat() {
            beats.push(Beat { time_s: line.time_s, facts, text });
        }
    }
    Ok(beats)
}

/// Each place in which a piece was seen, from when until when.
struct SeenTables {
    stays: Vec<(f64, f64, Piece)>,
    has_board: bool,
}

impl SeenTables {
    fn of(start: &GameStart, lines: &[Line]) -> Self {
        let mut stays: Vec<_> = start.setup.pieces.iter().map(|piece| (0.0, f64::MAX, piece.clone())).collect();
        let mut latest: BTreeMap<PieceId, usize> = start.setup.pieces.iter().map(|piece| piece.id).zip(0..).collect();
        for line in lines {
            let Record::Play(Entry::Seen { changed, gone }) = &line.record else { continue };
            for id in changed.iter().map(|piece| &piece.id).chain(gone) {
                if let Some(stay) = latest.remove(id) {
                    stays[stay].1 = line.time_s;
                }
            }
            for piece in changed {
                latest.insert(piece.id, stays.len());
                stays.push((line.time_s, f64::MAX, piece.clone()));
            }
        }
        Self { stays, has_board: start.setup.board().is_some() }
    }

    /// A board knows its own heights, so there only the line of sight has to agree.
    fn apart_mm(&self, one: &Piece, other: &Piece) -> f64 {
        let (seen, given) = if one.seen_from.is_some() { (one, other) } else { (other, one) };
        let at = if self.has_board { at_level(seen.at, seen.seen_from, given.at.z) } else { seen.at };
        at.distance_to(given.at)
    }

    fn not_in<'a>(
        &'a self,
        other: &'a Self,
        this_has: &'a str,
        that: &'a str,
        units: Units,
    ) -> impl Iterator<Item = Divergence> {
        let is_missing = move |(time_s, _, piece): &&(f64, f64, Piece)| {
            let mut about_then =
                other.stays.iter().filter(|(from_s, to_s, _)| *from_s <= time_s + LAG_S && *to_s >= time_s - LAG_S);
            piece.seen
                && !about_then
                    .any(|(.., theirs)| theirs.kind == piece.kind && self.apart_mm(theirs, piece) <= TOLERANCE_MM)
        };
        self.stays.iter().filter(is_missing).map(move |(time_s, _, piece)| {
            let name = match piece.kind {
                PieceKind::Figure(figure) => format!("figure {figure}"),
                PieceKind::Token(_) => "a token".into(),
                PieceKind::Loot(_) => "loot".into(),
                PieceKind::Exit(_) | PieceKind::Centre => "a marker".into(),
            };
            let place = [piece.at.x, piece.at.y, piece.at.z].map(|mm| units.show(mm)).join(", ");
            Divergence { time_s: *time_s, text: format!("{this_has} {name} at {place}, and {that} does not.") }
        })
    }
}
