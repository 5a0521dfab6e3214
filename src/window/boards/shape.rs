//! A board's size in the editor, and how its marks are drawn there.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, Ui};

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::{Board, Brush, CellId, Grid, MOST_ACROSS, Paint, PlacedBoard};
use tablesight_games::{Mark, Region, Shape, Tone, board_marks};

pub const CELL_MM: RangeInclusive<f64> = 5.0..=500.0;
const SIDE_MM: RangeInclusive<f64> = 50.0..=3000.0;

pub fn number<N: Numeric>(ui: &mut Ui, label: &str, value: &mut N, range: RangeInclusive<N>) {
    ui.horizontal(|ui| {
        let field = DragValue::new(value).range(range).clamp_existing_to_range(false).speed(0.1).max_decimals(1);
        ui.add(field.update_while_editing(false)).labelled_by(ui.label(label).id);
    });
}

/// The board at its new size, if that was changed.
pub fn sizes(ui: &mut Ui, board: &Board) -> Option<Board> {
    let mut grid = board.grid();
    let mut cell_mm = board.cell_mm;
    let mut level_mm = board.level_mm;
    match &mut grid {
        Grid::Squares { columns, rows } | Grid::Hexes { columns, rows } => {
            number(ui, "Columns", columns, 2..=MOST_ACROSS);
            number(ui, "Rows", rows, 2..=MOST_ACROSS);
        }
        Grid::Track { width_mm, depth_mm } => {
            number(ui, "mm wide", width_mm, SIDE_MM);
            number(ui, "mm deep", depth_mm, SIDE_MM);
        }
    }
    number(ui, &format!("mm across a {}", grid.cell_word()), &mut cell_mm, CELL_MM);
    if matches!(grid, Grid::Hexes { .. }) {
        number(ui, "mm for each level", &mut level_mm, 1.0..=100.0);
    }
    ((grid, cell_mm, level_mm) != (board.grid(), board.cell_mm, board.level_mm)).then(|| {
        let mut resized = board.resized(grid);
        resized.cell_mm = cell_mm;
        resized.level_mm = level_mm;
        resized
    })
}

/// A track with no spaces yet takes its size from its corners, so that nobody need measure the board.
pub fn fitted(board: &Board, corners: &[Spot]) -> Option<Board> {
    let (&[origin, along, _, up], Grid::Track { .. }, []) = (corners, board.grid(), board.cells()) else { return None };
    let side = |corner| origin.flat_distance_to(corner).round().clamp(*SIDE_MM.start(), *SIDE_MM.end());
    let (along, up) =
        if (origin.heading_to(up) - origin.heading_to(along)).sin() < 0.0 { (up, along) } else { (along, up) };
    Some(board.resized(Grid::Track { width_mm: side(along), depth_mm: side(up) }))
}

/// The board with all that a game does not show: its marks under their brushes' names, and the order of a track.
pub fn marks(placed: &PlacedBoard, brushes: &[Brush]) -> Vec<Mark> {
    let board = &placed.board;
    let mut marks = board_marks(placed, |_, _| false);
    let mut marked: BTreeMap<&str, Vec<CellId>> = BTreeMap::new();
    for (id, cell) in board.cells().iter().enumerate().filter(|(_, cell)| !cell.mark.is_empty()) {
        marked.entry(&cell.mark).or_default().push(id);
    }
    let mut tones = [Tone::Doubt, Tone::Good, Tone::Hint].into_iter().cycle();
    for (word, cells) in marked {
        let paints_it =
            |brush: &&Brush| matches!(&brush.paint, Paint::Mark(mark) | Paint::Space { mark, .. } if mark == word);
        let seat = word.rsplit_once('-').and_then(|(_, number)| number.parse::<usize>().ok()?.checked_sub(1));
        let tone = seat.map(Tone::Seat).or_else(|| tones.next()).unwrap_or(Tone::Hint);
        let name = brushes.iter().find(paints_it).map_or(word, |brush| &brush.name);
        marks.push(Mark::new(Shape::Region(Region::of_cells(placed, cells)), tone, name));
    }
    if matches!(board.grid(), Grid::Track { .. }) {
        let ways = (1..board.cells().len()).map(|cell| [placed.centre(cell - 1), placed.centre(cell)]);
        let near = ways.filter(|[from, to]| from.distance_to(*to) < 2.0 * board.cell_mm);
        marks.extend(
            near.map(|[from, to]| {
                Mark::new(Shape::Arrow(vec![from.lerp(to, 0.2), from.lerp(to, 0.8)]), Tone::Quiet, "")
            }),
        );
    }
    marks
}
