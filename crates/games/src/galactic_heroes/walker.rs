//! A figure about to move, where it is going, and the way that is found for it.

use tablesight_core::geometry::Spot;
use tablesight_core::table::Terrain;

use super::standing::{LEAST_GAIN_MM, nearest_spot, standing_at};

/// A stop at the edge of the ground is this far from it.
pub const EDGE_MM: f64 = 0.5;

/// A figure about to move.
pub struct Walker<'a> {
    pub terrain: &'a Terrain,
    pub from: Spot,
    /// The longest move.
    pub stride_mm: f64,
    /// Whether the figure would be clear of the other pieces at a spot.
    pub is_clear: Box<dyn Fn(Spot) -> bool>,
}

pub struct Destination<'a> {
    /// What to head for from where the figure stands.
    pub at: Spot,
    /// How far any spot is from the destination, in a straight line.
    pub distance: Box<dyn Fn(Spot) -> f64 + 'a>,
    /// A figure has arrived when it is this near.
    pub near_mm: f64,
}

pub struct NextMove {
    /// Where this move ends.
    pub next: Spot,
    /// How much longer the whole way is than the straight line.
    pub detour_mm: f64,
    /// The stops of a way round. A straight way has none.
    pub round_by: Vec<Spot>,
}

impl Destination<'_> {
    pub fn near(at: Spot, near_mm: f64) -> Self {
        Self { at, distance: Box::new(move |spot| spot.distance_to(at)), near_mm }
    }

    pub fn is_reached_at(&self, spot: Spot) -> bool {
        (self.distance)(spot) <= self.near_mm
    }
}

impl Walker<'_> {
    /// The free spot within one move that is nearest to `goal` in a straight line, if it is nearer than the figure is.
    pub fn nearest_free(&self, goal: Spot) -> Option<Spot> {
        let nearest = nearest_spot(self.terrain, self.from, goal, self.stride_mm, &self.is_clear)?;
        (nearest.flat_distance_to(goal) + LEAST_GAIN_MM < self.from.flat_distance_to(goal)).then_some(nearest)
    }

    /// The spot with its height, if the figure may end a move there.
    pub fn free_at(&self, spot: Spot) -> Option<Spot> {
        (self.is_clear)(spot).then(|| standing_at(self.terrain, spot)).flatten()
    }
}
