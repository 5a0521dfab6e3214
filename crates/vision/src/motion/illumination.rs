//! How the light differs from that on the background: exposure, white balance, bands, shadows and sunshine.
//!
//! All of these are smooth, and keep a surface's colour. So the light is read from the blocks that have changed evenly
//! and in brightness alone, and carried along each row across the others.

use super::grid::{BLOCK, Colour, Colours, Grid};
use crate::statistics::median;

/// The most that an evenly lit block's cells differ among themselves, as a standard deviation.
const EVEN: f32 = 0.07;
/// A larger difference in colour is another surface.
const SAME_HUE: f32 = 0.03;
/// No shadow is deeper than this, nor sunshine brighter, against the picture as a whole.
const MOST_SHADING: f32 = 0.8;

#[derive(Clone, Default)]
pub struct Illumination {
    /// For each cell, what the light adds to its logarithm.
    pub gains: Vec<f32>,
    /// What it adds to the picture as a whole.
    pub overall: Colour,
}

impl Illumination {
    pub fn at(&self, cell: usize) -> Colour {
        [self.gains[cell], self.overall[1], self.overall[2]]
    }

    pub fn estimate(&mut self, grid: &Grid, now: &Colours, background: &Colours, noise: f32) {
        let blocks = block_differences(grid, now, background);
        self.overall = std::array::from_fn(|channel| {
            let sample = blocks.iter().step_by(7).map(|(mean, _)| f64::from(mean[channel]));
            median(sample).unwrap_or(0.0) as f32
        });
        let is_light = |(mean, variance): &(Colour, f32)| {
            let off = |channel: usize| (mean[channel] - self.overall[channel]).abs();
            *variance < EVEN * EVEN + 4.0 * noise * noise
                && off(0) < MOST_SHADING
                && off(1).max(off(2)) < SAME_HUE + noise
        };
        let mut gains: Vec<f32> =
            blocks.iter().map(|block| if is_light(block) { block.0[0] } else { f32::NAN }).collect();
        for row in gains.chunks_mut(grid.block_columns()) {
            bridge_gaps(row, self.overall[0]);
        }
        self.spread_over_cells(grid, &gains);
    }

    /// Bilinear.
    fn spread_over_cells(&mut self, grid: &Grid, of_blocks: &[f32]) {
        let neighbours = |cell: usize, blocks: usize| {
            let at = ((cell as f32 + 0.5) / BLOCK as f32 - 0.5).clamp(0.0, (blocks - 1) as f32);
            (at as usize, (at as usize + 1).min(blocks - 1), at - (at as usize) as f32)
        };
        let across: Vec<_> = (0..grid.columns).map(|column| neighbours(column, grid.block_columns())).collect();
        let mut wide = Vec::with_capacity(grid.columns * grid.block_rows());
        for row in of_blocks.chunks(grid.block_columns()) {
            wide.extend(across.iter().map(|&(left, right, share)| row[left] + (row[right] - row[left]) * share));
        }
        self.gains.clear();
        for row in 0..grid.rows {
            let (above, below, share) = neighbours(row, grid.block_rows());
            let [above, below] = [above, below].map(|row| &wide[row * grid.columns..][..grid.columns]);
            self.gains.extend(above.iter().zip(below).map(|(above, below)| above + (below - above) * share));
        }
    }
}

/// For each block, the mean difference in each channel, and the variance of that in brightness.
fn block_differences(grid: &Grid, now: &Colours, background: &Colours) -> Vec<(Colour, f32)> {
    let mut blocks = Vec::with_capacity(grid.block_columns() * grid.block_rows());
    let mut sums: [Vec<f32>; 4] = std::array::from_fn(|_| vec![0.0; grid.columns]);
    for block_row in 0..grid.block_rows() {
        for sum in &mut sums {
            sum.fill(0.0);
        }
        let [light, blue, red, squares] = &mut sums;
        for row in block_row * BLOCK..(block_row + 1) * BLOCK {
            let differences = |channel: usize| {
                let [now, before] =
                    [now, background].map(|colours| &colours.0[channel][row * grid.columns..][..grid.columns]);
                now.iter().zip(before).map(|(now, before)| now - before)
            };
            for ((sum, square), difference) in light.iter_mut().zip(squares.iter_mut()).zip(differences(0)) {
                *sum += difference;
                *square += difference * difference;
            }
            for (channel, sums) in [(1, &mut *blue), (2, &mut *red)] {
                for (sum, difference) in sums.iter_mut().zip(differences(channel)) {
                    *sum += difference;
                }
            }
        }
        blocks.extend((0..grid.block_columns()).map(|block| {
            let [light, blue, red, square] =
                sums.each_ref().map(|sums| sums[block * BLOCK..][..BLOCK].iter().sum::<f32>() / (BLOCK * BLOCK) as f32);
            ([light, blue, red], square - light * light)
        }));
    }
    blocks
}

/// Replaces each run of NaNs with a line between its ends.
fn bridge_gaps(row: &mut [f32], otherwise: f32) {
    let mut start = 0;
    while start < row.len() {
        let length = row[start..].iter().take_while(|gain| gain.is_nan()).count();
        let after = row.get(start + length).copied();
        let from = start.checked_sub(1).map(|before| row[before]).or(after).unwrap_or(otherwise);
        let rise = (after.unwrap_or(from) - from) / (length + 1) as f32;
        for (steps, gain) in (1_u16..).zip(&mut row[start..start + length]) {
            *gain = from + rise * f32::from(steps);
        }
        start += length + 1;
    }
}
