//! A coarse grid of cells that is fixed to the table, and the colours that a look shows in it.

use std::ops::Range;

use nalgebra::Vector2;
use opencv::core::Rect;

use tablesight_core::geometry::{Camera, Pixel, VisionFrame};
use tablesight_frame::Yuv;

use crate::statistics::median;

/// A grid is at most this many cells along its long side. A cell then covers 4 to 8 mm of an ordinary table.
const MOST_CELLS_ACROSS: usize = 256;
/// Cells along the side of a block, which is the unit for all but the comparison itself.
pub const BLOCK: usize = 4;
/// Cells along the side of a tile, within which the picture is taken to have shifted as one.
const TILE: usize = 6 * BLOCK;
/// Added to grey levels before their logarithm is taken, so that noise in the black does not swamp it.
pub const DARK: f32 = 8.0;

/// The logarithm of brightness, and the blue and red differences as shares of brightness. Light adds to the first alone.
pub type Colour = [f32; 3];

/// Each cell's colour, a channel at a time. A cell that is out of view is NaN.
#[derive(Clone, Default)]
pub struct Colours(pub [Vec<f32>; 3]);

impl Colours {
    pub fn at(&self, cell: usize) -> Colour {
        [self.0[0][cell], self.0[1][cell], self.0[2][cell]]
    }

    pub fn set(&mut self, cell: usize, colour: Colour) {
        for (channel, value) in self.0.iter_mut().zip(colour) {
            channel[cell] = value;
        }
    }
}

/// Cells and blocks are numbered row by row. Pixels are those of the camera as it was when the grid was laid.
#[derive(Clone)]
pub struct Grid {
    pub camera: Camera<VisionFrame>,
    pub columns: usize,
    pub rows: usize,
    /// Pixels along a cell's side.
    pub step: usize,
    /// The logarithm and the reciprocal of each half grey level.
    levels: Box<[(f32, f32); 512]>,
}

impl Grid {
    pub fn under(camera: &Camera<VisionFrame>) -> Self {
        let width = camera.lens.width as usize;
        let height = camera.lens.height as usize;
        let step = width.max(height).div_ceil(MOST_CELLS_ACROSS).next_multiple_of(2);
        let cells = |pixels: usize| (pixels / step).next_multiple_of(BLOCK).max(BLOCK);
        let levels =
            Box::new(std::array::from_fn(|half| half as f32 / 2.0 + DARK).map(|level| (level.ln(), level.recip())));
        Self { camera: camera.clone(), columns: cells(width), rows: cells(height), step, levels }
    }

    pub fn block_columns(&self) -> usize {
        self.columns / BLOCK
    }

    pub fn block_rows(&self) -> usize {
        self.rows / BLOCK
    }

    pub fn block_of(&self, cell: usize) -> usize {
        cell / self.columns / BLOCK * self.block_columns() + cell % self.columns / BLOCK
    }

    pub fn rect_of_block(&self, block: usize) -> Rect {
        let side = (BLOCK * self.step) as i32;
        Rect::new(
            (block % self.block_columns()) as i32 * side,
            (block / self.block_columns()) as i32 * side,
            side,
            side,
        )
    }

    /// The blocks that a rectangle touches.
    pub fn blocks_in(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        places_in(rect, BLOCK * self.step, self.block_columns(), self.block_rows())
    }

    /// The cells that a rectangle touches.
    pub fn cells_in(&self, rect: Rect) -> impl Iterator<Item = usize> + use<> {
        places_in(rect, self.step, self.columns, self.rows)
    }

    /// How far the table at one of the grid's pixels has shifted in the picture of a later camera.
    pub fn shift_at(&self, pixel: Pixel, later: &Camera<VisionFrame>) -> Vector2<f64> {
        // Above the horizon there is no table, and nothing to follow.
        let now = self
            .camera
            .spot_at(pixel, 0.0)
            .and_then(|spot| later.direction_to(spot))
            .map(|ray| later.lens.pixel_of(ray));
        now.map_or_else(Vector2::zeros, |now| Vector2::new(now.x - pixel.x, now.y - pixel.y))
    }

    /// Each tile's shift. `None` if the camera has moved too far for this grid.
    pub fn shifts(&self, later: &Camera<VisionFrame>) -> Option<Vec<Vector2<f64>>> {
        /// Beyond this the cells at a tile's edge are out of line.
        const MOST_STRETCH: f64 = 0.012;
        const MOST_SHIFT_CELLS: f64 = 4.0;
        let across = self.columns.div_ceil(TILE);
        let count = across * self.rows.div_ceil(TILE);
        if *later == self.camera {
            return Some(vec![Vector2::zeros(); count]);
        }
        let side = (TILE * self.step) as f64;
        let middle =
            |tile: usize| Pixel::new(((tile % across) as f64 + 0.5) * side, ((tile / across) as f64 + 0.5) * side);
        let shifts: Vec<_> = (0..count).map(|tile| self.shift_at(middle(tile), later)).collect();
        let stretches =
            shifts.chunks(across).flat_map(|row| row.windows(2)).map(|pair| (pair[1] - pair[0]).norm() / side);
        let is_near = median(stretches).is_none_or(|stretch| stretch < MOST_STRETCH)
            && median(shifts.iter().map(Vector2::norm))? < MOST_SHIFT_CELLS * self.step as f64;
        let is_same_size = (later.lens.width, later.lens.height) == (self.camera.lens.width, self.camera.lens.height);
        (is_near && is_same_size).then_some(shifts)
    }

    /// Reads each cell's colour from where the table has shifted to.
    pub fn read(&self, yuv: &Yuv, shifts: &[Vector2<f64>], colours: &mut Colours) {
        for channel in &mut colours.0 {
            channel.clear();
            channel.resize(self.columns * self.rows, f32::NAN);
        }
        let shifts: Vec<Vector2<isize>> =
            shifts.iter().map(|shift| shift.map(|pixels| pixels.round() as isize)).collect();
        let in_view = |cells: Range<usize>, shift: isize, pixels: usize| {
            let from = ((-shift).max(0) as usize).div_ceil(self.step);
            cells.start.max(from)..cells.end.min((pixels as isize - shift).max(0) as usize / self.step)
        };
        let mut sums = vec![0; self.columns];
        for (tile_row, shifts) in shifts.chunks(self.columns.div_ceil(TILE)).enumerate() {
            // Row by row, and as many tiles at once as have shifted alike: memory is read fastest in long runs.
            for row in tile_row * TILE..self.rows.min((tile_row + 1) * TILE) {
                let mut first = 0;
                for run in shifts.chunk_by(|a, b| a == b) {
                    let shift = run[0];
                    let columns = in_view(first..self.columns.min(first + run.len() * TILE), shift.x, yuv.luma.width);
                    first += run.len() * TILE;
                    if !columns.is_empty() && !in_view(row..row + 1, shift.y, yuv.luma.height).is_empty() {
                        let x = (columns.start * self.step).wrapping_add_signed(shift.x);
                        let y = (row * self.step).wrapping_add_signed(shift.y);
                        let cells =
                            colours.0.each_mut().map(|channel| &mut channel[row * self.columns..][columns.clone()]);
                        self.read_row(yuv, (x, y), &mut sums[..columns.len()], cells);
                    }
                }
            }
        }
    }

    /// Every other line of the luma is enough, and the chroma at the cell's middle.
    fn read_row(&self, yuv: &Yuv, (x, y): (usize, usize), sums: &mut [u32], [light, blue, red]: [&mut [f32]; 3]) {
        let step = self.step;
        sums.fill(0);
        for line in (y..y + step).step_by(2) {
            add_cells(sums, &yuv.luma.row(line)[x..], step);
        }
        let (black, white) = yuv.levels;
        let gain = 2.0 * 255.0 / f32::from(white - black);
        // In 65,536ths, of a half level and of a chroma sample.
        let per_sum = (65_536.0 * gain / (step * step / 2) as f32) as u32;
        let offset = (65_536.0 * gain * f32::from(black)) as u32;
        let per_pixel = (yuv.chroma[0].width << 16) / yuv.luma.width;
        let line = (y + step / 2) * yuv.chroma[0].height / yuv.luma.height;
        let [blues, reds] = yuv.chroma.map(|plane| plane.row(line));
        let mut place = (x + step / 2) * per_pixel;
        for (((sum, light), blue), red) in sums.iter().zip(light).zip(blue).zip(red) {
            let (logarithm, reciprocal) = self.levels[((sum * per_sum).saturating_sub(offset) >> 16).min(511) as usize];
            *light = logarithm;
            *blue = (f32::from(blues[place >> 16]) - 128.0) * reciprocal;
            *red = (f32::from(reds[place >> 16]) - 128.0) * reciprocal;
            place += step * per_pixel;
        }
    }
}

/// Adds each cell's part of one line to its sum.
fn add_cells(sums: &mut [u32], line: &[u8], step: usize) {
    /// With the step known, the compiler sums many bytes in one instruction.
    fn add<const STEP: usize>(sums: &mut [u32], line: &[u8]) {
        for (sum, cell) in sums.iter_mut().zip(line.as_chunks::<STEP>().0) {
            *sum += cell.iter().map(|&level| u32::from(level)).sum::<u32>();
        }
    }
    match step {
        6 => add::<6>(sums, line),
        8 => add::<8>(sums, line),
        16 => add::<16>(sums, line),
        _ => {
            for (sum, cell) in sums.iter_mut().zip(line.chunks_exact(step)) {
                *sum += cell.iter().map(|&level| u32::from(level)).sum::<u32>();
            }
        }
    }
}

fn places_in(rect: Rect, side: usize, columns: usize, rows: usize) -> impl Iterator<Item = usize> {
    let span = move |from: i32, length: i32, count: usize| {
        from.max(0) as usize / side..((from + length).max(0) as usize).div_ceil(side).min(count)
    };
    span(rect.y, rect.height, rows)
        .flat_map(move |row| span(rect.x, rect.width, columns).map(move |column| row * columns + column))
}
