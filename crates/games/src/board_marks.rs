//! A board as marks on the table.

use tablesight_core::geometry::board::{Barrier, CellId, Ground, PlacedBoard};

use crate::view::{Feature, Mark, Region, Shape, Tone};

impl Region {
    pub fn of_cells(board: &PlacedBoard, cells: impl IntoIterator<Item = CellId>) -> Self {
        Self::Cells(cells.into_iter().map(|cell| (board.centre(cell), board.outline(cell))).collect())
    }
}

/// Draws a board's cells, terrain, walls and doors. `is_open` is asked about each door.
pub fn board_marks(placed: &PlacedBoard, is_open: impl Fn(CellId, CellId) -> bool) -> Vec<Mark> {
    let board = &placed.board;
    let cells = placed.board.cells();
    let present = || (0..cells.len()).filter(|cell| cells[*cell].ground != Ground::Missing);
    let mut marks = vec![Mark::new(Shape::Region(Region::of_cells(placed, present())), Tone::Quiet, "")];
    let feature = |cell: &CellId| match (cells[*cell].ground, cells[*cell].level) {
        (Ground::Open, level) => Feature::Level(level),
        (ground, _) => Feature::Ground(ground),
    };
    let mut special: Vec<_> = present().filter(|cell| feature(cell) != Feature::Level(0)).collect();
    special.sort_by_key(|cell| (cells[*cell].level, cells[*cell].ground as u8));
    marks.extend(special.chunk_by(|a, b| feature(a) == feature(b)).map(|alike| {
        Mark::new(Shape::Region(Region::of_cells(placed, alike.iter().copied())), Tone::Feature(feature(&alike[0])), "")
    }));
    marks.extend(board.barriers().filter_map(|(a, b, barrier)| {
        let feature = if barrier == Barrier::Door { Feature::Door { open: is_open(a, b) } } else { Feature::Wall };
        placed.side(a, b).map(|(from, to)| Mark::new(Shape::Line(from, to), Tone::Feature(feature), ""))
    }));
    marks
}
