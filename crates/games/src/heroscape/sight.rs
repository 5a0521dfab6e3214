//! Sight over heights: from one figure's head to the top of another, past hexes as upright prisms.

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::{CellId, Ground};

use crate::skirmish::Map;

/// How far a figure reaches to either side of its hex's centre, in hex widths.
pub const SHOULDER: f64 = 0.25;
/// Touching a hex's side counts, or a line could slip along the seam between two.
const TOUCH_MM: f64 = 1e-6;

#[derive(Debug)]
pub struct Obstacles {
    /// The middle of each hex's top, the highest first.
    tops: Vec<Spot>,
    walls: Vec<(Spot, Spot)>,
    hex_mm: f64,
}

impl Obstacles {
    pub fn of(map: &Map) -> Self {
        let board = map.board();
        let top = |cell| match map.ground(cell) {
            Ground::Missing => None,
            Ground::Solid => Some(board.centre(cell).at_height(f64::INFINITY)),
            _ => Some(board.centre(cell)),
        };
        let mut tops: Vec<_> = (0..map.count()).filter_map(top).collect();
        tops.sort_by(|a, b| b.z.total_cmp(&a.z));
        let wall = |(a, b, _): (CellId, CellId, _)| {
            let a = board.centre(a);
            let b = board.centre(b);
            let end = |side: f64| {
                a.lerp(b, 0.5).offset(a.heading_to(b), 0.0, side * (board.cell_mm / 12_f64.sqrt() + TOUCH_MM))
            };
            (end(-1.0), end(1.0))
        };
        Self { tops, walls: board.barriers().map(wall).collect(), hex_mm: board.cell_mm }
    }

    /// Nothing overhangs, so if any part of a figure shows, its top does.
    pub fn in_sight(&self, eye: Spot, top: Spot) -> bool {
        let heading = eye.heading_to(top);
        [0.0, -SHOULDER, SHOULDER].iter().any(|side| self.is_clear(eye, top.offset(heading, 0.0, side * self.hex_mm)))
    }

    fn is_clear(&self, from: Spot, to: Spot) -> bool {
        let mut high_enough = self.tops.iter().take_while(|top| top.z > from.z.min(to.z));
        !high_enough.any(|top| self.blocks(*top, from, to)) && !self.walls.iter().any(|wall| cross(*wall, (from, to)))
    }

    fn blocks(&self, top: Spot, from: Spot, to: Spot) -> bool {
        const SIN_60: f64 = 0.866_025_403_784_438_6;
        let mut enters = 0.0_f64;
        let mut leaves = 1.0_f64;
        let half = self.hex_mm / 2.0 + TOUCH_MM;
        // A hex is where three strips overlap.
        for (x, y) in [(1.0, 0.0), (0.5, SIN_60), (-0.5, SIN_60)] {
            let start = (from.x - top.x) * x + (from.y - top.y) * y;
            let along = (to.x - from.x) * x + (to.y - from.y) * y;
            let a = (-half - start) / along;
            let b = (half - start) / along;
            enters = enters.max(a.min(b));
            leaves = leaves.min(a.max(b));
        }
        let height = |share: f64| from.z + share * (to.z - from.z);
        enters <= leaves && height(enters).min(height(leaves)) < top.z - 1e-3
    }
}

fn cross(a: (Spot, Spot), b: (Spot, Spot)) -> bool {
    let side =
        |(from, to): (Spot, Spot), at: Spot| (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x);
    side(a, b.0) * side(a, b.1) < 0.0 && side(b, a.0) * side(b, a.1) < 0.0
}
