//! Boards of squares, hexes or spaces along a track, in the board's own millimetres.
//!
//! A [`Board`] is plain data. [`Board::placed`] lays it on the table, where it snaps figures to cells and is painted.

mod edit;
mod file;
mod placed;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use serde::Serialize;

pub use edit::{Brush, Paint};
pub use file::BoardFile;
pub use placed::{PlacedBoard, Snap, at_level, topper_height_mm};

use super::Spot;

pub const MOST_ACROSS: usize = 100;
pub const SMALLEST_CELL_MM: f64 = 5.0;
pub const MOST_SPACES: usize = 1000;
pub const HIGHEST_LEVEL: u8 = 35;
/// The distance between two rows of hexes, in hex widths.
const HEX_ROW: f64 = 0.866_025_403_784_438_6;

/// A cell's place in [`Board::cells`]: row by row from the origin, or along the track.
pub type CellId = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub name: String,
    /// A square's side, a hex's width across its flats, or a space's diameter.
    pub cell_mm: f64,
    pub level_mm: f64,
    grid: Grid,
    cells: Vec<Cell>,
    /// By the two cells that each parts, the lower first.
    barriers: BTreeMap<(CellId, CellId), Barrier>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grid {
    Squares {
        columns: usize,
        rows: usize,
    },
    /// In rows along x. Every second row lies half a hex to the right.
    Hexes {
        columns: usize,
        rows: usize,
    },
    /// Spaces anywhere on a board of this size.
    Track {
        width_mm: f64,
        depth_mm: f64,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub ground: Ground,
    /// Levels above the table.
    pub level: u8,
    /// A word that means something to the game, such as `start-1`. May be empty.
    pub mark: String,
    /// Only a track's spaces have one.
    pub space: Option<Space>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub at: Spot,
    /// Where it differs from the board's [`cell_mm`](Board::cell_mm).
    pub diameter_mm: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    #[default]
    Open,
    /// Crates and consoles.
    Low,
    Difficult,
    Pit,
    Water,
    /// A whole cell of wall.
    Solid,
    /// Not part of the board.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Wall,
    Door,
}

impl Board {
    /// A level, open board, or a track with no spaces yet. Its size is brought within the limits.
    pub fn new(name: impl Into<String>, grid: Grid, cell_mm: f64) -> Self {
        let limit = |count: usize| count.clamp(2, MOST_ACROSS);
        let grid = match grid {
            Grid::Squares { columns, rows } => Grid::Squares { columns: limit(columns), rows: limit(rows) },
            Grid::Hexes { columns, rows } => Grid::Hexes { columns: limit(columns), rows: limit(rows) },
            track => track,
        };
        let (columns, rows) = grid.counts();
        let cells = vec![Cell::default(); columns * rows];
        Self { name: name.into(), cell_mm, level_mm: 10.0, grid, cells, barriers: BTreeMap::new() }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn cell_mut(&mut self, id: CellId) -> Option<&mut Cell> {
        self.cells.get_mut(id)
    }

    /// The cells with this mark, in order.
    pub fn marked<'a>(&'a self, mark: &'a str) -> impl Iterator<Item = CellId> + 'a {
        (0..self.cells.len()).filter(move |id| self.cells[*id].mark == mark)
    }

    /// `None` off the grid.
    pub fn at(&self, column: i32, row: i32) -> Option<CellId> {
        let (columns, rows) = self.grid.counts();
        let column = usize::try_from(column).ok()?;
        let row = usize::try_from(row).ok()?;
        (column < columns && row < rows).then_some(row * columns + column)
    }

    pub fn column_and_row(&self, id: CellId) -> (i32, i32) {
        let columns = self.grid.counts().0.max(1);
        ((id % columns) as i32, (id / columns) as i32)
    }

    /// "C4", lettered as in a spreadsheet, or a space's number from 1.
    pub fn name_of(&self, id: CellId) -> String {
        if self.grid.sides().is_empty() {
            return (id + 1).to_string();
        }
        let (column, row) = self.column_and_row(id);
        let letter = |index: i32| char::from(b'A' + index as u8);
        let first = (column >= 26).then(|| letter(column / 26 - 1));
        format!("{}{}{}", String::from_iter(first), letter(column % 26), row + 1)
    }

    pub fn named(&self, name: &str) -> Option<CellId> {
        let name = name.trim().to_ascii_uppercase();
        let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_uppercase())?);
        let number = digits.trim().parse::<u16>().ok()?.checked_sub(1)?;
        match letters.len() {
            0 if self.grid.sides().is_empty() => Some(usize::from(number)).filter(|id| *id < self.cells.len()),
            1 | 2 => {
                let column = letters.bytes().fold(0, |sum, letter| sum * 26 + i32::from(letter - b'A') + 1);
                self.at(column - 1, number.into())
            }
            _ => None,
        }
    }

    /// The cell across one of the [`Grid::sides`].
    pub fn across(&self, id: CellId, side: usize) -> Option<CellId> {
        let (column, row) = self.column_and_row(id);
        let shift = row % 2;
        let (right, up) = match self.grid {
            Grid::Squares { .. } => *[(1, 0), (0, 1), (-1, 0), (0, -1)].get(side)?,
            Grid::Hexes { .. } => {
                *[(1, 0), (shift, 1), (shift - 1, 1), (-1, 0), (shift - 1, -1), (shift, -1)].get(side)?
            }
            Grid::Track { .. } => return None,
        };
        self.at(column + right, row + up)
    }

    /// The cells that share a side with this one. A track's game knows which spaces follow which.
    pub fn neighbours(&self, id: CellId) -> impl Iterator<Item = CellId> + '_ {
        (0..self.grid.sides().len()).filter_map(move |side| self.across(id, side))
    }

    pub fn barrier(&self, a: CellId, b: CellId) -> Option<Barrier> {
        self.barriers.get(&(a.min(b), a.max(b))).copied()
    }

    /// Each wall and door, with the two cells that it parts.
    pub fn barriers(&self) -> impl Iterator<Item = (CellId, CellId, Barrier)> + '_ {
        self.barriers.iter().map(|(&(a, b), &barrier)| (a, b, barrier))
    }

    /// Does nothing unless the cells share a side.
    pub fn set_barrier(&mut self, a: CellId, b: CellId, barrier: Option<Barrier>) {
        let key = (a.min(b), a.max(b));
        match barrier.filter(|_| self.neighbours(a).any(|other| other == b)) {
            Some(barrier) => self.barriers.insert(key, barrier),
            None => self.barriers.remove(&key),
        };
    }

    pub fn size_mm(&self) -> (f64, f64) {
        match self.grid {
            Grid::Squares { columns, rows } => (columns as f64 * self.cell_mm, rows as f64 * self.cell_mm),
            Grid::Hexes { columns, rows } => {
                ((columns as f64 + 0.5) * self.cell_mm, (rows as f64 + 1.0 / 3.0) * HEX_ROW * self.cell_mm)
            }
            Grid::Track { width_mm, depth_mm } => (width_mm, depth_mm),
        }
    }

    /// The middle of a cell's top, in the board's frame.
    pub fn centre(&self, id: CellId) -> Spot {
        let Some(cell) = self.cells.get(id) else { return Spot::default() };
        let (column, row) = self.column_and_row(id);
        let (x, y) = match self.grid {
            Grid::Hexes { .. } => {
                (f64::from(column) + 0.5 + 0.5 * f64::from(row % 2), (f64::from(row) + 2.0 / 3.0) * HEX_ROW)
            }
            _ => (f64::from(column) + 0.5, f64::from(row) + 0.5),
        };
        let flat = cell.space.map_or(Spot::on_table(x * self.cell_mm, y * self.cell_mm), |space| space.at);
        flat.at_height(f64::from(cell.level) * self.level_mm)
    }

    pub fn width_mm(&self, id: CellId) -> f64 {
        self.cells.get(id).and_then(|cell| cell.space?.diameter_mm).unwrap_or(self.cell_mm)
    }

    /// A cell's corners in the board's frame. Side n runs from corner n to the next.
    pub fn corners(&self, id: CellId) -> Vec<Spot> {
        let count = match self.grid.sides().len() {
            0 => 24,
            sides => sides,
        };
        let centre = self.centre(id);
        let turn = TAU / count as f64;
        let radius = self.width_mm(id) / 2.0 / (turn / 2.0).cos();
        (0..count).map(|corner| centre.step((corner as f64 - 0.5) * turn, radius)).collect()
    }
}

impl Grid {
    /// Columns and rows. A track has none.
    pub fn counts(self) -> (usize, usize) {
        match self {
            Self::Squares { columns, rows } | Self::Hexes { columns, rows } => (columns, rows),
            Self::Track { .. } => (0, 0),
        }
    }

    /// The names of a cell's sides, anticlockwise. North is along y.
    pub fn sides(self) -> &'static [&'static str] {
        match self {
            Self::Squares { .. } => &["east", "north", "west", "south"],
            Self::Hexes { .. } => &["east", "north-east", "north-west", "west", "south-west", "south-east"],
            Self::Track { .. } => &[],
        }
    }

    /// What one cell is called.
    pub fn cell_word(self) -> &'static str {
        match self {
            Self::Squares { .. } => "square",
            Self::Hexes { .. } => "hex",
            Self::Track { .. } => "space",
        }
    }
}
