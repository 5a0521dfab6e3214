//! A board on the table: where its cells are, and which of them a figure stands in.

use nalgebra::{Matrix2, Vector2};

use super::{Board, CellId, Grid, Ground};
use crate::geometry::{Polygon, Spot};

/// A foot this near the line between two cells, in cell widths, could be meant for either.
const DOUBTFUL: f64 = 0.1;
/// A foot further than this from every cell's centre, in cell widths, is off the board.
const OFF: f64 = 0.8;
/// Clicked corners may stretch a board by this share before they are doubted.
const STRETCH: f64 = 0.12;

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedBoard {
    pub board: Board,
    origin: Vector2<f64>,
    table_from_board: Matrix2<f64>,
    board_from_table: Matrix2<f64>,
}

/// Where a figure stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Snap {
    In(CellId),
    /// Two to four cells, the likeliest first. Ask, do not guess.
    Between(Vec<CellId>),
    Off,
}

impl Snap {
    pub fn likeliest(&self) -> Option<CellId> {
        match self {
            Self::In(cell) => Some(*cell),
            Self::Between(cells) => cells.first().copied(),
            Self::Off => None,
        }
    }
}

fn flat(spot: Spot) -> Vector2<f64> {
    Vector2::new(spot.x, spot.y)
}

/// The two sides of the parallelogram that best fits four corners.
fn sides_of(corners: [Vector2<f64>; 4]) -> Matrix2<f64> {
    let [a, b, c, d] = corners;
    Matrix2::from_columns(&[(b - a + c - d) / 2.0, (d - a + c - b) / 2.0])
}

impl Board {
    /// The four places that the user clicks, anticlockwise from the origin, in the board's frame and with their
    /// heights. A map of hexes has no corners, so there they are the middles of the corner hexes.
    pub fn landmarks(&self) -> [Spot; 4] {
        let (width, depth) = self.size_mm();
        match self.grid {
            Grid::Hexes { columns, rows } => {
                [0, columns - 1, columns * rows - 1, columns * (rows - 1)].map(|cell| self.centre(cell))
            }
            _ => [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)].map(|(x, y)| Spot::on_table(x, y)),
        }
    }

    /// What to ask for each of the [`landmarks`](Self::landmarks).
    pub fn landmark_prompts(&self) -> [String; 4] {
        ["bottom left", "bottom right", "top right", "top left"].map(|which| match self.grid {
            Grid::Hexes { .. } => format!("Click the middle of the board's {which} hex."),
            _ => format!("Click the board's {which} corner."),
        })
    }

    /// Lays the board with its landmarks at these places, clicked either way round from the origin. Without four that
    /// enclose anything, it lies along the table's axes at its own size.
    pub fn placed(self, corners: &[Spot]) -> PlacedBoard {
        let own = self.landmarks().map(flat);
        let fit = || {
            let mut clicked = <[Spot; 4]>::try_from(corners).ok()?.map(flat);
            if sides_of(clicked).determinant() < 0.0 {
                clicked.swap(1, 3);
            }
            let forwards = sides_of(clicked) * sides_of(own).try_inverse()?;
            let origin = (clicked.iter().sum::<Vector2<f64>>() - forwards * own.iter().sum::<Vector2<f64>>()) / 4.0;
            (1e-4..1e4).contains(&forwards.determinant()).then_some((origin, forwards, forwards.try_inverse()?))
        };
        let (origin, table_from_board, board_from_table) =
            fit().unwrap_or((Vector2::zeros(), Matrix2::identity(), Matrix2::identity()));
        PlacedBoard { board: self, origin, table_from_board, board_from_table }
    }
}

impl PlacedBoard {
    pub fn to_table(&self, on_board: Spot) -> Spot {
        let at = self.origin + self.table_from_board * flat(on_board);
        Spot::new(at.x, at.y, on_board.z)
    }

    pub fn to_board(&self, on_table: Spot) -> Spot {
        let at = self.board_from_table * (flat(on_table) - self.origin);
        Spot::new(at.x, at.y, on_table.z)
    }

    /// The middle of a cell's top, on the table.
    pub fn centre(&self, cell: CellId) -> Spot {
        self.to_table(self.board.centre(cell))
    }

    pub fn outline(&self, cell: CellId) -> Polygon {
        Polygon::new(self.board.corners(cell).into_iter().map(|corner| self.to_table(corner)))
    }

    /// The ends of the side that two cells share, at the height of the higher.
    pub fn side(&self, a: CellId, b: CellId) -> Option<(Spot, Spot)> {
        let side = (0..self.board.grid.sides().len()).find(|side| self.board.across(a, *side) == Some(b))?;
        let corners = self.board.corners(a);
        let z = self.board.centre(a).z.max(self.board.centre(b).z);
        let end = |corner: usize| self.to_table(corners[corner % corners.len()].at_height(z));
        Some((end(side), end(side + 1)))
    }

    /// The rectangle that holds the whole board.
    pub fn bounds(&self) -> [Spot; 4] {
        let (width, depth) = self.board.size_mm();
        [(0.0, 0.0), (width, 0.0), (width, depth), (0.0, depth)].map(|(x, y)| self.to_table(Spot::on_table(x, y)))
    }

    /// A sentence, if the clicked corners pull the cells out of shape. A board that is only larger or smaller is fine.
    pub fn misfit(&self) -> Option<String> {
        let along = self.table_from_board.column(0);
        let up = self.table_from_board.column(1);
        let warped = (along.norm() / up.norm()).ln().abs() > STRETCH || along.angle(&up).cos().abs() > STRETCH;
        warped.then(|| {
            "Those corners do not have this board's shape. Click them again from its bottom left, or change its size."
                .into()
        })
    }

    /// The cell in which a foot stands.
    ///
    /// A camera knows the line along which a foot lies far better than its height. With `seen_from`, another point on
    /// that line, each cell is tried where the line meets its own level. For a click that point is the camera's
    /// position, and for a topper it is that position less the mast's height.
    pub fn snap(&self, at: Spot, error_mm: f64, seen_from: Option<Spot>) -> Snap {
        self.snap_block(at, error_mm, seen_from, 1)
    }

    /// As [`snap`](Self::snap) for a figure `size` squares across, giving the square of it nearest the origin.
    pub fn snap_block(&self, at: Spot, error_mm: f64, seen_from: Option<Spot>, size: u8) -> Snap {
        let board = &self.board;
        let beyond = i32::from(size.max(1)) - 1;
        let at = self.to_board(at);
        let seen_from = seen_from.map(|from| self.to_board(from));
        let inset = f64::from(beyond) * board.cell_mm / 2.0;
        let fits = |cell: &CellId| {
            let (column, row) = board.column_and_row(*cell);
            board.cells[*cell].ground != Ground::Missing
                && (beyond == 0 || board.at(column + beyond, row + beyond).is_some())
        };
        // How far outside each cell the foot is, negative inside, so that large and small spaces compare.
        let outside = |cell: CellId| {
            let centre = board.centre(cell);
            let width = board.width_mm(cell);
            let mm = at_level(at, seen_from, centre.z).flat_distance_to(centre.offset(0.0, inset, inset));
            (mm <= OFF * width).then_some((mm - width / 2.0, cell))
        };
        let mut near: Vec<_> = (0..board.cells.len()).filter(fits).filter_map(outside).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(least, nearest)) = near.first() else { return Snap::Off };
        let doubt = 2.0 * error_mm.clamp(DOUBTFUL * board.cell_mm, 2.5 * DOUBTFUL * board.cell_mm);
        let rivals: Vec<_> = near.iter().take(4).filter(|(mm, _)| mm - least < doubt).map(|(_, cell)| *cell).collect();
        if rivals.len() > 1 { Snap::Between(rivals) } else { Snap::In(nearest) }
    }
}

/// Where the line from `seen_from` through `at` is at height `z`.
pub fn at_level(at: Spot, seen_from: Option<Spot>, z: f64) -> Spot {
    match seen_from {
        Some(from) if from.z > at.z.max(z) + 1.0 => from.lerp(at, (from.z - z) / (from.z - at.z)),
        _ => at.at_height(z),
    }
}

/// Learns how high a topper is above its figure's foot.
///
/// The figure stands on `marked`, and vision, taking the height to be `assumed_mm`, has put it at `seen`. The error is
/// a sentence for the user.
pub fn topper_height_mm(camera: Spot, marked: Spot, seen: Spot, assumed_mm: f64) -> Result<f64, &'static str> {
    const MOST_ASIDE_MM: f64 = 12.0;
    let drop = camera.z - seen.z - assumed_mm;
    let to_tag = flat(seen) - flat(camera);
    let to_mark = flat(marked) - flat(camera);
    if to_mark.norm() < 0.15 * drop {
        return Err("That spot is too nearly under the camera to show a height. Choose one nearer the table's edge.");
    }
    let share = to_tag.dot(&to_mark) / to_tag.norm_squared();
    let height = camera.z - share * drop - marked.z;
    if (to_tag * share - to_mark).norm() <= MOST_ASIDE_MM && (1.0..=400.0).contains(&height) {
        Ok(height)
    } else {
        Err("The figure does not seem to be on the marked spot. Stand it exactly there and try again.")
    }
}
