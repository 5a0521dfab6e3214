//! The bare table and the floor round it, as the camera sees them.

use anyhow::Result;
use opencv::core::{Mat, Rect, Size, Vec2f, Vec3b};
use opencv::imgproc;
use opencv::prelude::*;

use tablesight_core::geometry::{Camera, Pixel};

use crate::{Cloth, Surface};

/// The grain is worked out for every other pixel, and the rays for every sixteenth.
const GRAIN_STEP: i32 = 2;
const RAY_STEP: i32 = 16;
const FLOOR: [f32; 3] = [74.0, 72.0, 68.0];
const BEYOND_THE_HORIZON: [f32; 2] = [1e5, 1e5];

/// Blue, green and red, at the picture's size.
pub fn backdrop(camera: &Camera, surface: &Surface) -> Result<Mat> {
    let width = camera.lens.width as i32;
    let height = camera.lens.height as i32;
    let columns = width / RAY_STEP + 3;
    let rows = height / RAY_STEP + 3;
    let place = |index: i32| {
        let centre = |cell: i32| (f64::from(cell) - 0.5) * f64::from(RAY_STEP) - 0.5;
        let spot = camera.spot_at(Pixel::new(centre(index % columns), centre(index / columns)), 0.0);
        Vec2f::from(spot.map_or(BEYOND_THE_HORIZON, |spot| [spot.x as f32, spot.y as f32]))
    };
    let rays: Vec<_> = (0..columns * rows).map(place).collect();
    let places = enlarged(&Mat::new_rows_cols_with_data(rows, columns, &rays)?.try_clone()?, RAY_STEP / GRAIN_STEP)?;
    let grain: Vec<_> = places.data_typed::<Vec2f>()?.iter().map(|at| colour_at(surface, at.0[0], at.0[1])).collect();
    let whole =
        enlarged(&Mat::new_rows_cols_with_data(places.rows(), places.cols(), &grain)?.try_clone()?, GRAIN_STEP)?;
    Ok(whole.roi(Rect::new(RAY_STEP, RAY_STEP, width, height))?.try_clone()?)
}

fn enlarged(small: &Mat, times: i32) -> Result<Mat> {
    let mut large = Mat::default();
    imgproc::resize_def(small, &mut large, Size::new(small.cols() * times, small.rows() * times))?;
    Ok(large)
}

fn colour_at(surface: &Surface, x: f32, y: f32) -> Vec3b {
    let low = surface.low;
    let high = surface.high;
    let seed = surface.seed as u32;
    let inside = (x - low.x as f32).min(high.x as f32 - x).min(y - low.y as f32).min(high.y as f32 - y);
    let on_table = (inside / 2.0 + 0.5).clamp(0.0, 1.0);
    let (colour, light) = match surface.cloth {
        _ if on_table == 0.0 => (FLOOR, 1.0),
        Cloth::Felt => ([44.0, 104.0, 66.0], 0.92 + 0.16 * grain(x / 3.0, y / 3.0, seed)),
        Cloth::Wood => {
            let seam = (0.7 + 10.0 * wave(y / 170.0)).min(1.0);
            ([166.0, 116.0, 68.0], seam * (0.84 + 0.3 * grain(x / 130.0, y / 4.0, seed)))
        }
        Cloth::Checked => {
            let stripe = |at: f32| ((wave(at / 50.0) - 0.5) * 12.0 + 0.5).clamp(0.0, 1.0);
            let dye = (stripe(x) + stripe(y)) / 2.0;
            (
                [222.0 - 50.0 * dye, 218.0 - 170.0 * dye, 210.0 - 160.0 * dye],
                0.95 + 0.08 * grain(x / 3.0, y / 3.0, seed),
            )
        }
    };
    let channel = |index: usize| (FLOOR[index] + on_table * (colour[index] * light - FLOOR[index])) as u8;
    Vec3b::from([channel(2), channel(1), channel(0)])
}

/// The whole and fractional parts, counted from far enough away that both are positive.
#[inline(always)]
fn split(value: f32) -> (u32, f32) {
    let value = value + 4096.0;
    (value as u32, value - (value as u32) as f32)
}

/// A triangle wave from 0 to 1, with a period of 1.
fn wave(at: f32) -> f32 {
    (2.0 * split(at).1 - 1.0).abs()
}

/// Smooth noise from 0 to 1, with features about 1 across.
fn grain(x: f32, y: f32, seed: u32) -> f32 {
    let (column, across) = split(x);
    let (row, down) = split(y);
    let node = |column: u32, row: u32| {
        let mixed = (column.wrapping_mul(0x9e37_79b1) ^ row.wrapping_mul(0x85eb_ca77)).wrapping_add(seed);
        ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae3d) >> 24) as f32 / 255.0
    };
    let line = |row: u32| node(column, row) * (1.0 - across) + node(column + 1, row) * across;
    line(row) * (1.0 - down) + line(row + 1) * down
}
