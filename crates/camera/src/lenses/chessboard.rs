//! Collects different views of a chessboard.

use std::str::FromStr;

use anyhow::Result;
use opencv::core::{
    Mat, MatTraitConst, Point2f, Point3f, Size, TermCriteria, TermCriteria_COUNT, TermCriteria_EPS, Vector,
};
use opencv::imgproc;

use tablesight_frame::calib;

use tablesight_frame::Frame;

/// The search is made at no more than this many pixels across, and its corners refined at full size.
const SEARCH_SIDE: f64 = 1280.0;
/// More views take longer to solve and add nothing.
const MOST_VIEWS: usize = 40;
/// A view is new if some corner is this share of the picture's diagonal from its place in every other view.
const NEW_VIEW: f32 = 0.04;
/// Coverage counts the cells of this grid that have held a corner.
const GRID: (usize, usize) = (6, 6);
const REGIONS: [&str; 9] =
    ["top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right"];

/// Counted in inner corners, where four squares meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chessboard {
    pub across: i32,
    pub down: i32,
}

impl FromStr for Chessboard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = |text: &str| text.trim().parse().ok().filter(|count| (3..=50).contains(count));
        let board =
            text.split_once(['x', 'X', '×', '*', ',']).and_then(|(across, down)| count(across).zip(count(down)));
        board
            .map(|(across, down)| Self { across, down })
            .ok_or("count the inner corners each way, from 3 to 50, as in 9x6")
    }
}

impl Chessboard {
    /// Its corners, in widths of a square. `shape` is a square's height over its width.
    pub(super) fn corners(self, shape: f64) -> Vector<Point3f> {
        (0..self.across * self.down)
            .map(|n| Point3f::new((n % self.across) as f32, (n / self.across) as f32 * shape as f32, 0.0))
            .collect()
    }

    fn find(self, grey: &Mat) -> Result<Option<Vec<Point2f>>> {
        let scale = (SEARCH_SIDE / f64::from(grey.cols().max(grey.rows()))).min(1.0);
        if scale * f64::from(grey.cols().min(grey.rows())) < 32.0 {
            return Ok(None);
        }
        let mut small = Mat::default();
        let mut found = Vector::<Point2f>::new();
        imgproc::resize(grey, &mut small, Size::default(), scale, scale, imgproc::INTER_AREA)?;
        let flags = calib::CALIB_CB_ADAPTIVE_THRESH | calib::CALIB_CB_NORMALIZE_IMAGE | calib::CALIB_CB_FAST_CHECK;
        if !calib::find_chessboard_corners(&small, Size::new(self.across, self.down), &mut found, flags)? {
            return Ok(None);
        }
        let half = Point2f::new(0.5, 0.5);
        let rough: Vec<_> = found.iter().map(|corner| (corner + half) / scale as f32 - half).collect();
        // A window that reaches the next corner is pulled towards it.
        let gaps =
            [1, self.across as usize].map(|step| rough.iter().zip(&rough[step..]).map(|(&a, &b)| (a - b).norm()));
        let reach = (gaps.into_iter().flatten().fold(f64::MAX, f64::min) * 0.3).clamp(2.0, 11.0 / scale) as i32;
        let mut corners = Vector::from(rough);
        let until = TermCriteria::new(TermCriteria_COUNT | TermCriteria_EPS, 40, 0.001)?;
        imgproc::corner_sub_pix(grey, &mut corners, Size::new(reach, reach), Size::new(-1, -1), until)?;
        Ok(Some(corners.into()))
    }
}

/// What became of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameOutcome {
    Kept,
    NoBoard,
    /// Too like a view already kept.
    Repeat,
    /// Not the size of the first view.
    OtherSize,
}

pub struct Views {
    pub(super) board: Chessboard,
    /// A square's height over its width, which a printer or a screen may have changed.
    pub(super) square_shape: f64,
    pub(super) size: (u32, u32),
    pub(super) corners: Vec<Vec<Point2f>>,
}

impl Views {
    pub fn of(board: Chessboard) -> Self {
        Self { board, square_shape: 1.0, size: (0, 0), corners: Vec::new() }
    }

    pub fn offer(&mut self, frame: &Frame) -> Result<FrameOutcome> {
        if self.count() > 0 && frame.picture.size() != self.size {
            return Ok(FrameOutcome::OtherSize);
        }
        let Some(corners) = self.board.find(frame.picture.grey()?)? else { return Ok(FrameOutcome::NoBoard) };
        self.size = frame.picture.size();
        let diagonal = (self.size.0 as f32).hypot(self.size.1 as f32);
        // Someone chose to take each photograph, so only copies are left out.
        let least = if frame.still { 1.0 } else { NEW_VIEW * diagonal };
        if self.corners.iter().any(|kept| difference(kept, &corners) < least) {
            return Ok(FrameOutcome::Repeat);
        }
        self.corners.push(corners);
        if self.count() > MOST_VIEWS {
            let nearest = |index: usize| {
                self.corners[..index]
                    .iter()
                    .map(|other| difference(other, &self.corners[index]))
                    .fold(f32::MAX, f32::min)
            };
            let least_new = (1..self.count()).min_by(|&a, &b| nearest(a).total_cmp(&nearest(b)));
            self.corners.remove(least_new.unwrap_or_default());
        }
        Ok(FrameOutcome::Kept)
    }

    pub fn count(&self) -> usize {
        self.corners.len()
    }

    /// Whether a live calibration can stop by itself.
    pub fn are_enough(&self) -> bool {
        self.count() >= MOST_VIEWS || (self.count() >= 15 && self.coverage() >= 0.8)
    }

    /// The share of the picture in which corners have been seen. Elsewhere, distortion is a guess.
    pub fn coverage(&self) -> f64 {
        self.covered_cells().iter().filter(|&&covered| covered).count() as f64 / (GRID.0 * GRID.1) as f64
    }

    /// Where the board is most needed, such as "top left".
    pub fn emptiest_region(&self) -> Option<&'static str> {
        let mut bare = [0; REGIONS.len()];
        for (cell, covered) in self.covered_cells().into_iter().enumerate() {
            bare[cell / GRID.0 * 3 / GRID.1 * 3 + cell % GRID.0 * 3 / GRID.0] += usize::from(!covered);
        }
        bare.into_iter().zip(REGIONS).filter(|&(bare, _)| bare > 0).max_by_key(|&(bare, _)| bare).map(|(_, name)| name)
    }

    fn covered_cells(&self) -> [bool; GRID.0 * GRID.1] {
        let mut covered = [false; GRID.0 * GRID.1];
        let cell = |at: f32, side: u32, cells: usize| ((at / side as f32 * cells as f32) as usize).min(cells - 1);
        for corner in self.corners.iter().flatten() {
            covered[cell(corner.y, self.size.1, GRID.1) * GRID.0 + cell(corner.x, self.size.0, GRID.0)] = true;
        }
        covered
    }
}

/// The furthest that any corner moved between two views, which may number them from opposite ends.
fn difference(one: &[Point2f], other: &[Point2f]) -> f32 {
    let gap = |(&a, &b): (&Point2f, &Point2f)| (a - b).norm() as f32;
    let forwards = one.iter().zip(other).map(gap).fold(0.0, f32::max);
    forwards.min(one.iter().zip(other.iter().rev()).map(gap).fold(0.0, f32::max))
}
