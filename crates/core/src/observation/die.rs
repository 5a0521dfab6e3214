//! A six-sided die at rest.

use serde::{Deserialize, Serialize};

use crate::colours::Rgb;
use crate::geometry::{GameFrame, Point, TableFrame, Transform};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: TableFrame")]
pub struct SeenDie<F = GameFrame> {
    /// On the table, under the middle of its top.
    pub at: Point<F>,
    /// Only the likeliest, unless it is `sure`.
    pub value: u16,
    pub sure: bool,
    /// Of its plastic, as the camera shows it.
    pub colour: Rgb,
    /// How wide its top is in the picture.
    pub edge_px: f64,
}

impl<F: TableFrame> SeenDie<F> {
    pub fn in_frame<To: TableFrame>(&self, transform: &Transform<To, F>) -> SeenDie<To> {
        let Self { at, value, sure, colour, edge_px } = *self;
        SeenDie { at: at.in_frame(transform), value, sure, colour, edge_px }
    }
}
