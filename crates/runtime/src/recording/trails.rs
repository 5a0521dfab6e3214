//! Where each figure has stood, and from when.

use std::collections::BTreeMap;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId};

/// A shift of less than this, or than its own error, is a better measurement and no move.
const LEAST_MOVE_MM: f64 = 1.5;
/// More moves than this would bury the table.
const MOST_SHOWN: usize = 8;

#[derive(Clone, Default)]
pub struct Trails(BTreeMap<PieceId, Vec<(f64, Piece)>>);

impl Trails {
    pub(super) fn follow(&mut self, time_s: f64, pieces: &[Piece]) {
        for piece in pieces.iter().filter(|piece| piece.figure().is_some()) {
            let stops = self.0.entry(piece.id).or_default();
            let has_moved = |(_, was): &(f64, Piece)| {
                was.at.flat_distance_to(piece.at) > LEAST_MOVE_MM.max(was.error_mm.hypot(piece.error_mm))
            };
            if stops.last().is_none_or(has_moved) {
                stops.push((time_s, piece.clone()));
            }
        }
    }

    /// A figure's latest stops up to a time, oldest first.
    pub fn of(&self, id: PieceId, time_s: f64) -> Vec<Spot> {
        let stops = self.0.get(&id).map_or(&[][..], Vec::as_slice);
        let reached = stops.partition_point(|(from_s, _)| *from_s <= time_s);
        stops[reached.saturating_sub(MOST_SHOWN + 1)..reached].iter().map(|(_, piece)| piece.at).collect()
    }

    /// The times at which any figure came to a new place, in order.
    pub fn times_s(&self) -> Vec<f64> {
        let mut times_s: Vec<f64> = self.0.values().flatten().map(|(time_s, _)| *time_s).collect();
        times_s.sort_by(f64::total_cmp);
        times_s.dedup();
        times_s
    }

    pub fn has(&self, id: PieceId) -> bool {
        self.0.contains_key(&id)
    }
}
