//! The slow search of the whole picture, a tile at a time, for whatever the watch on change let slip.

use std::collections::VecDeque;

use opencv::core::Rect;

use crate::search::Pass;

/// Tiles along the picture's long side.
const TILES_ACROSS: i32 = 10;
/// The pause between tiles when nothing is in doubt.
const IDLE_PAUSE_S: f64 = 1.0;

pub struct Sweep {
    tiles: Vec<Rect>,
    turn: usize,
    next_s: f64,
    /// Tiles to search at the next looks, one a look.
    pressing: VecDeque<Rect>,
}

impl Sweep {
    pub fn new(picture: Rect) -> Self {
        let side = (picture.width.max(picture.height) / TILES_ACROSS).max(1);
        let starts = |length: i32| (0..length).step_by(side as usize);
        let tiles =
            starts(picture.height).flat_map(|y| starts(picture.width).map(move |x| Rect::new(x, y, side, side)));
        Self { tiles: tiles.collect(), turn: 0, next_s: 0.0, pressing: VecDeque::new() }
    }

    /// Moves the tiles that `in_doubt` picks to the front.
    pub fn hurry(&mut self, in_doubt: impl Fn(Rect) -> bool) {
        for &tile in &self.tiles {
            if !self.pressing.contains(&tile) && in_doubt(tile) {
                self.pressing.push_back(tile);
            }
        }
    }

    /// The tile to search now, if one is due, and how.
    pub fn next(&mut self, time_s: f64) -> Option<(Rect, Pass)> {
        if let Some(tile) = self.pressing.pop_front() {
            return Some((tile, Pass::Sharpened));
        }
        if time_s < self.next_s {
            return None;
        }
        (self.next_s, self.turn) = (time_s + IDLE_PAUSE_S, self.turn + 1);
        Some((self.tiles[self.turn % self.tiles.len()], Pass::ALL[self.turn / self.tiles.len() % Pass::ALL.len()]))
    }
}
