//! Plays a film to the pipeline and holds everything it reports against the film's truth.

use tablesight_core::observation::{Notice, Observation};
use tablesight_core::table::{Piece, PieceKind, Table};
use tablesight_sim::{Film, Rest};

use crate::{Pipeline, PipelineSettings};

const WITHIN_MM: f64 = 3.0;

pub struct Audit {
    pub film: Film,
    /// The sight after each frame that changed it.
    pub observations: Vec<Observation>,
    fps: f64,
}

impl Audit {
    pub fn of(mut film: Film, fps: f64) -> Self {
        film.wait(1.0);
        let mut pipeline = Pipeline::new(PipelineSettings::default()).unwrap();
        let mut observations = Vec::new();
        for frame in film.frames(fps) {
            if pipeline.look(&frame.unwrap()).unwrap() {
                observations.push(pipeline.observation().before_play());
            }
        }
        Self { film, observations, fps }
    }

    pub fn at(&self, time_s: f64) -> &Observation {
        self.observations.iter().rfind(|observation| observation.table.time_s <= time_s).unwrap()
    }

    pub fn last(&self) -> &Observation {
        self.observations.last().unwrap()
    }

    /// Every rest is known within half a second, and nothing is ever reported where it never rested.
    pub fn faults(&self) -> Vec<String> {
        [self.late_rests(&self.film.rests()), self.false_tables()].concat()
    }

    pub fn late_rests(&self, rests: &[Rest]) -> Vec<String> {
        let mut faults = Vec::new();
        for rest in rests {
            let due_s = rest.from_s + 0.5 + if self.fps < 10.0 { 1.0 / self.fps } else { 0.0 };
            if due_s <= rest.to_s {
                let wrong = differences(&self.at(due_s).table, &rest.table);
                faults.extend(wrong.into_iter().map(|fault| format!("{due_s:.1} s: {fault}")));
            }
        }
        faults
    }

    pub fn false_tables(&self) -> Vec<String> {
        let rests = self.film.rests();
        let fault = |Observation { table, .. }: &Observation| {
            let next = rests.iter().position(|rest| table.time_s <= rest.to_s).unwrap_or(rests.len() - 1);
            never_was(table, &rests[next.saturating_sub(1)..=next])
                .map(|fault| format!("{:.1} s: {fault}", table.time_s))
        };
        // While the focus is lost the last table stands, with a notice that says so, and nothing new is reported.
        let mut revision = 0;
        let is_reported = |observation: &&Observation| {
            let is_revised = std::mem::replace(&mut revision, observation.revision) != observation.revision;
            is_revised || observation.revision > 0 && !observation.notices.iter().any(Notice::stops_measuring)
        };
        self.observations.iter().filter(is_reported).filter_map(fault).collect()
    }

    #[track_caller]
    pub fn assert_faultless(&self, name: impl std::fmt::Display) {
        let faults = self.faults();
        assert!(faults.is_empty(), "{name}: {:#?}", &faults[..faults.len().min(5)]);
    }
}

/// A covered token may have been turned over unseen.
fn matches(found: &Piece, truth: &Piece) -> bool {
    let tokens = matches!((found.kind, truth.kind), (PieceKind::Token(_), PieceKind::Token(_)));
    found.at.flat_distance_to(truth.at) < WITHIN_MM && (found.kind == truth.kind || tokens && !found.seen)
}

pub fn differences(found: &Table, truth: &Table) -> Vec<String> {
    let mut left: Vec<&Piece> = found.pieces.iter().collect();
    let mut faults = Vec::new();
    for piece in &truth.pieces {
        match left.iter().position(|found| matches(found, piece)).map(|index| left.remove(index)) {
            Some(found) if piece.seen && !found.seen => faults.push(format!("said to be hidden: {piece:?}")),
            Some(_) => {}
            None => faults.push(format!("missing {piece:?}")),
        }
    }
    faults.extend(left.into_iter().map(|piece| format!("invented {piece:?}")));
    faults
}

fn never_was(found: &Table, rests: &[Rest]) -> Option<String> {
    let rested = |piece: &&Piece| rests.iter().flat_map(|rest| &rest.table.pieces).any(|truth| matches(piece, truth));
    let counts = rests.iter().map(|rest| rest.table.pieces.len());
    if !(counts.clone().min()?..=counts.max()?).contains(&found.pieces.len()) {
        return Some(format!("{} pieces, which there never were", found.pieces.len()));
    }
    found.pieces.iter().find(|piece| !rested(piece)).map(|piece| format!("never was: {piece:?}"))
}
