//! Painting a board, in words that belong to no game.

use super::placed::at_level;
use super::{Barrier, Board, Cell, CellId, Grid, Ground, HIGHEST_LEVEL, MOST_SPACES, PlacedBoard, Space};
use crate::geometry::Spot;

/// One of the tools that a game offers its editor.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    /// "Low objects".
    pub name: String,
    /// What it means in the game: "Gives cover and costs double to enter."
    pub help: String,
    pub paint: Paint,
}

impl Brush {
    pub fn new(name: impl Into<String>, help: impl Into<String>, paint: Paint) -> Self {
        Self { name: name.into(), help: help.into(), paint }
    }
}

/// Painting a place twice is the same as painting it once, so a brush can be dragged.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Ground(Ground),
    Level(u8),
    /// On the nearest side. `None` takes it away.
    Barrier(Option<Barrier>),
    /// Empty takes it away.
    Mark(String),
    /// Adds a space with this mark to the end of a track, or gives the mark to the space already there.
    Space {
        mark: String,
        diameter_mm: Option<f64>,
    },
    /// Takes a space out of a track, or makes a cell open and unmarked.
    Erase,
}

impl PlacedBoard {
    /// Paints at a place on the table, as seen from the camera if there is one, and says whether anything changed.
    pub fn paint(&mut self, paint: &Paint, at: Spot, seen_from: Option<Spot>) -> bool {
        let at = self.to_board(at);
        let seen_from = seen_from.map(|from| self.to_board(from));
        let before = self.board.clone();
        let board = &mut self.board;
        let is_track = matches!(board.grid, Grid::Track { .. });
        match (paint, board.under(at, seen_from)) {
            (Paint::Ground(ground), Some(cell)) => board.cells[cell].ground = *ground,
            (Paint::Level(level), Some(cell)) => board.cells[cell].level = (*level).min(HIGHEST_LEVEL),
            (Paint::Mark(mark) | Paint::Space { mark, .. }, Some(cell)) => board.cells[cell].mark.clone_from(mark),
            (Paint::Space { mark, diameter_mm }, None) => {
                board.add_space(at, mark, *diameter_mm);
            }
            (Paint::Barrier(barrier), Some(cell)) => {
                board.paint_side(cell, at_level(at, seen_from, board.centre(cell).z), *barrier)
            }
            (Paint::Erase, Some(cell)) if is_track => drop(board.cells.remove(cell)),
            (Paint::Erase, Some(cell)) => {
                board.cells[cell] = Cell { level: board.cells[cell].level, ..Cell::default() }
            }
            (_, None) => {}
        }
        *board != before
    }
}

impl Board {
    /// Adds a space to the end of a track, at a place in the board's frame. `None` if it is no track, or full.
    pub fn add_space(&mut self, at: Spot, mark: &str, diameter_mm: Option<f64>) -> Option<CellId> {
        let Grid::Track { width_mm, depth_mm } = self.grid else { return None };
        let on_board = (0.0..=width_mm).contains(&at.x) && (0.0..=depth_mm).contains(&at.y);
        (on_board && self.cells.len() < MOST_SPACES).then(|| {
            let tenths = |mm: f64| (mm * 10.0).round() / 10.0;
            let space = Space { at: Spot::on_table(tenths(at.x), tenths(at.y)), diameter_mm };
            self.cells.push(Cell { mark: mark.into(), space: Some(space), ..Cell::default() });
            self.cells.len() - 1
        })
    }

    /// This board at another size, keeping whatever still lies on it.
    pub fn resized(&self, grid: Grid) -> Self {
        let mut new = Self { level_mm: self.level_mm, ..Self::new(&self.name, grid, self.cell_mm) };
        let same_place = |new: &Self, id: CellId| {
            let (column, row) = self.column_and_row(id);
            new.at(column, row)
        };
        for (id, cell) in self.cells.iter().enumerate() {
            let kept = match cell.space {
                Some(space) => new.add_space(space.at, "", None),
                None => same_place(&new, id),
            };
            if let Some(kept) = kept {
                new.cells[kept] = cell.clone();
            }
        }
        for (a, b, barrier) in self.barriers() {
            if let (Some(a), Some(b)) = (same_place(&new, a), same_place(&new, b)) {
                new.set_barrier(a, b, Some(barrier));
            }
        }
        new
    }

    /// The highest cell whose top is seen at a place, missing ones included.
    fn under(&self, at: Spot, seen_from: Option<Spot>) -> Option<CellId> {
        let holds = |cell: &CellId| {
            let centre = self.centre(*cell);
            let at = at_level(at, seen_from, centre.z);
            at.flat_distance_to(centre) < self.width_mm(*cell)
                && crate::geometry::Polygon::new(self.corners(*cell)).contains(at)
        };
        (0..self.cells.len()).filter(holds).max_by_key(|cell| self.cells[*cell].level)
    }

    /// A place near a corner paints nothing, or a drag along a wall would put a stub on every side that it passed.
    fn paint_side(&mut self, cell: CellId, at: Spot, barrier: Option<Barrier>) {
        let corners = self.corners(cell);
        let side_mm = corners[0].distance_to(corners[1]);
        let is_near = |side: &usize| {
            corners[*side].lerp(corners[(side + 1) % corners.len()], 0.5).flat_distance_to(at) < 0.33 * side_mm
        };
        if let Some(other) = (0..corners.len()).find(is_near).and_then(|side| self.across(cell, side)) {
            self.set_barrier(cell, other, barrier);
        }
    }
}
