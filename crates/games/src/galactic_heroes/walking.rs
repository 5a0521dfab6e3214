//! Where to suggest that a figure moves next: straight on where that gets it there, and otherwise round.
//!
//! A move crosses anything, but must end on ground that can be stood on. So only a gap wider than a move is in the way.

use std::iter::successors;

use tablesight_core::geometry::Spot;
use tablesight_core::table::Terrain;

use super::footing::{ScanLines, Stretch};
use super::standing::{LEAST_GAIN_MM, SEARCH_STEP_MM};
use super::walker::{Destination, EDGE_MM, NextMove, Walker};
use super::way_round::way_round;

/// A straight walk is followed for this many moves, which is longer than any game.
const MOST_MOVES: usize = 1000;

impl Walker<'_> {
    /// `None` if there is no way, or no room to get any nearer.
    ///
    /// A straight move is only made to a spot from which straight moves arrive, and a move along a way round always
    /// shortens it. So a figure never turns back.
    pub fn route(&self, destination: &Destination) -> Option<NextMove> {
        let straight = |next| NextMove { next, detour_mm: 0.0, round_by: Vec::new() };
        if let Some(nearest) = self.nearest_free(destination.at)
            && self.arrives(&StraightWay::new(self.terrain, nearest, destination.at), destination)
        {
            return Some(straight(nearest));
        }
        let line = StraightWay::new(self.terrain, self.from, destination.at);
        if self.arrives(&line, destination) {
            self.stop_after(&line, self.from).map(straight)
        } else {
            way_round(self, destination)
        }
    }

    /// Whether all the ground between the figure and `goal` can be stood on.
    pub fn has_clear_line(&self, goal: Spot) -> bool {
        StraightWay::new(self.terrain, self.from, goal).is_clear_from(self.from)
    }

    /// Whether moves along a line, from its start, get past every gap in the ground or else near enough.
    fn arrives(&self, line: &StraightWay, destination: &Destination) -> bool {
        let stops = successors(Some(line.lines.origin), |stop| self.stop_after(line, *stop));
        stops.take(MOST_MOVES).any(|stop| line.is_clear_from(stop) || destination.is_reached_at(stop))
    }

    /// The farthest free spot along a line that one move reaches.
    fn stop_after(&self, line: &StraightWay, stop: Spot) -> Option<Spot> {
        let along_mm = line.lines.origin.flat_distance_to(stop);
        let places = line.stretches.iter().rev().flat_map(|stretch| {
            let farthest_mm = (stretch.end_mm - EDGE_MM).min(along_mm + self.stride_mm);
            let least_mm = stretch.start_mm.max(along_mm + LEAST_GAIN_MM);
            successors(Some(farthest_mm), |mm| Some(mm - SEARCH_STEP_MM)).take_while(move |mm| *mm > least_mm)
        });
        places.map(|mm| line.lines.spot(0, mm)).find_map(|spot| self.free_at(spot))
    }
}

/// One straight line, with the ground along it.
struct StraightWay {
    lines: ScanLines,
    stretches: Vec<Stretch>,
}

impl StraightWay {
    fn new(terrain: &Terrain, from: Spot, to: Spot) -> Self {
        let lines = ScanLines::between(from, to);
        Self { stretches: lines.footing(terrain).concat(), lines }
    }

    /// Whether the ground has no gap from a spot on the line to its end.
    fn is_clear_from(&self, spot: Spot) -> bool {
        let mut clear_from_mm = self.lines.length_mm;
        for stretch in self.stretches.iter().rev() {
            if stretch.end_mm + EDGE_MM < clear_from_mm {
                break;
            }
            clear_from_mm = stretch.start_mm;
        }
        clear_from_mm <= self.lines.origin.flat_distance_to(spot) + EDGE_MM
    }
}
