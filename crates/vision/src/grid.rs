//! The picture as a coarse grid of cells, on which change is watched cheaply.

use anyhow::Result;
use opencv::core::{CV_32S, Mat, MatTraitConst, MatTraitConstManual, Point, Rect, Size};
use opencv::imgproc;

use tablesight_core::geometry::Pixel;
use tablesight_frame::Picture;

use crate::search::made;

/// A grid is at most this many cells along its long side. A cell then covers 4 to 8 mm of an ordinary table.
const MOST_CELLS_ACROSS: u32 = 400;

/// Blue, green and red, from 0 to 255.
pub type Colour = [f32; 3];

/// Cells are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// Pixels along a cell's side.
    pub step: usize,
}

impl Grid {
    pub fn over((width, height): (u32, u32)) -> Self {
        let step = width.max(height).div_ceil(MOST_CELLS_ACROSS).next_power_of_two() as usize;
        Self { columns: width as usize / step, rows: height as usize / step, step }
    }

    pub fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// Each cell's mean colour.
    pub fn colours(&self, picture: &Picture) -> Result<Vec<Colour>> {
        let times = self.step.min(8);
        match picture.colour_reduced(times as u32)? {
            Some(reduced) => self.means(&reduced, self.step / times),
            None => self.means(picture.colour()?, self.step),
        }
    }

    /// Reads at most four rows of each cell, which is several times faster than OpenCV's area resize.
    fn means(&self, bgr: &Mat, step: usize) -> Result<Vec<Colour>> {
        let row_step = step.div_ceil(4);
        let scale = 1.0 / (step * step / row_step) as f32;
        let mut colours = Vec::with_capacity(self.len());
        let mut sums = vec![0_u16; self.columns * step * 3];
        for band in bgr.data_bytes()?.chunks_exact(bgr.cols() as usize * 3 * step).take(self.rows) {
            sums.fill(0);
            for row in band.chunks_exact(band.len() / step).skip(row_step / 2).step_by(row_step) {
                sums.iter_mut().zip(row).for_each(|(sum, &level)| *sum = sum.wrapping_add(level.into()));
            }
            colours.extend(sums.chunks_exact(step * 3).map(|cell| {
                let add = |[b, g, r]: [u32; 3], at: &[u16; 3]| [b + at[0] as u32, g + at[1] as u32, r + at[2] as u32];
                cell.as_chunks().0.iter().fold([0; 3], add).map(|sum| sum as f32 * scale)
            }));
        }
        Ok(colours)
    }

    pub fn centre_of(&self, cell: usize) -> Pixel {
        let middle = |index: usize| (index as f64 + 0.5) * self.step as f64 - 0.5;
        Pixel::new(middle(cell % self.columns), middle(cell / self.columns))
    }

    pub fn rect_of(&self, cell: usize) -> Rect {
        let step = self.step as i32;
        Rect::new((cell % self.columns) as i32 * step, (cell / self.columns) as i32 * step, step, step)
    }

    /// The cells whose centres are in a rectangle of pixels.
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        let Self { columns, rows, step } = *self;
        let index = |pixel: i32, count: usize| ((pixel.max(0) as usize + step / 2) / step).min(count);
        let across = index(rect.x, columns)..index(rect.x + rect.width, columns);
        let down = index(rect.y, rows)..index(rect.y + rect.height, rows);
        down.flat_map(move |row| across.clone().map(move |column| row * columns + column))
    }

    /// The outermost cells, in order round the picture.
    pub fn perimeter(&self) -> Vec<usize> {
        let Self { columns, rows, .. } = *self;
        let top = 0..columns;
        let right = (1..rows).map(|row| (row + 1) * columns - 1);
        let bottom = (1..columns).map(|back| self.len() - 1 - back);
        let left = (1..rows.saturating_sub(1)).rev().map(|row| row * columns);
        top.chain(right).chain(bottom).chain(left).collect()
    }

    /// `mask` grown by `cells` each way.
    pub fn dilate(&self, mask: &[u8], cells: usize) -> Result<Vec<u8>> {
        let side = 2 * cells as i32 + 1;
        let kernel = imgproc::get_structuring_element(imgproc::MORPH_RECT, Size::new(side, side), Point::new(-1, -1))?;
        let mask = Mat::new_rows_cols_with_data(self.rows as i32, self.columns as i32, mask)?;
        Ok(made(|out| imgproc::dilate_def(&mask, out, &kernel))?.data_bytes()?.to_vec())
    }

    /// The joined parts of `mask`, each as its cells.
    pub fn parts(&self, mask: &[u8]) -> Result<Vec<Vec<usize>>> {
        let mask = Mat::new_rows_cols_with_data(self.rows as i32, self.columns as i32, mask)?;
        let mut labels = Mat::default();
        let count = imgproc::connected_components(&mask, &mut labels, 8, CV_32S)?;
        let mut parts = vec![Vec::new(); count as usize - 1];
        for (cell, &label) in labels.data_typed::<i32>()?.iter().enumerate().filter(|(_, label)| **label > 0) {
            parts[label as usize - 1].push(cell);
        }
        Ok(parts)
    }

    pub fn is_on_edge(&self, cell: usize) -> bool {
        let (column, row) = (cell % self.columns, cell / self.columns);
        column == 0 || row == 0 || column + 1 == self.columns || row + 1 == self.rows
    }
}

/// The largest difference in any channel.
pub fn difference(a: Colour, b: Colour) -> f32 {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    larger(larger((a[0] - b[0]).abs(), (a[1] - b[1]).abs()), (a[2] - b[2]).abs())
}

pub fn brightness(colour: Colour) -> f32 {
    (colour[0] + colour[1] + colour[2]) / 3.0
}
