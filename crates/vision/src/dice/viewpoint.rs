//! Redraws part of a picture as if from straight above the dice's tops, at one scale.

use nalgebra::{DMatrix, Vector2};

use tablesight_core::geometry::{Camera, VisionFrame, VisionSpot};
use tablesight_frame::{Plane, Yuv};

use super::network::Features;
use super::reading::USUAL_DIE_MM;

/// In millimetres, in the plane of the dice's tops.
pub type Place = Vector2<f64>;

#[derive(Clone, Copy)]
pub enum Viewpoint<'a> {
    Calibrated(&'a Camera<VisionFrame>),
    /// Nothing is known but the scale.
    Flat {
        px_per_mm: f64,
    },
}

/// A square to be redrawn.
pub struct Square {
    pub middle: Place,
    /// One of its pixels to the right, and one down.
    pub right: Place,
    pub down: Place,
    pub side: usize,
}

impl Square {
    /// From its top left corner, in its own pixels.
    pub fn place_at(&self, x: f64, y: f64) -> Place {
        let half = self.side as f64 / 2.0;
        self.middle + self.right * (x - half) + self.down * (y - half)
    }
}

impl Viewpoint<'_> {
    pub fn pixel_of(self, at: Place) -> Option<Vector2<f64>> {
        match self {
            Self::Calibrated(camera) => {
                camera.pixel_of(VisionSpot::new(at.x, at.y, USUAL_DIE_MM)).map(|pixel| Vector2::new(pixel.x, pixel.y))
            }
            Self::Flat { px_per_mm } => Some(at * px_per_mm),
        }
    }

    /// The side on which a die there shows its sides, as a unit vector.
    pub fn towards_camera(self, at: Place) -> Place {
        let Self::Calibrated(camera) = self else { return Place::y() };
        let position = camera.position();
        (Place::new(position.x, position.y) - at).try_normalize(1.0).unwrap_or(Place::y())
    }

    /// Along whichever way the table is most foreshortened.
    pub fn px_per_mm(self, at: Place) -> Option<f64> {
        let towards = self.towards_camera(at);
        let span = |way: Place| Some((self.pixel_of(at + way)? - self.pixel_of(at)?).norm());
        Some(span(towards)?.min(span(Place::new(towards.y, -towards.x))?))
    }

    /// Full-range YCbCr. `None` if none of it is in the picture.
    pub fn redraw(self, yuv: &Yuv, square: &Square) -> Option<Features> {
        /// Beyond this, a larger picture adds nothing.
        const MOST_SAMPLES: usize = 4;
        let side = square.side as f64;
        let corner = |x: f64, y: f64| self.pixel_of(square.place_at(x, y)).map(Vector2::cast::<f32>);
        let corners = [corner(0.0, 0.0)?, corner(side, 0.0)?, corner(0.0, side)?, corner(side, side)?];
        let size = Vector2::new(yuv.luma.width as f32, yuv.luma.height as f32);
        let is_beyond = |axis: usize| {
            corners.iter().all(|corner| corner[axis] < 0.0) || corners.iter().all(|corner| corner[axis] > size[axis])
        };
        if is_beyond(0) || is_beyond(1) {
            return None;
        }
        let step_px = (corners[1] - corners[0]).norm() / side as f32;
        let samples = ((step_px + 0.3) as usize).clamp(1, MOST_SAMPLES);
        let fine = square.side * samples;
        let (black, white) = yuv.levels;
        let gain = 255.0 / f32::from(white - black);
        let chroma_scale = Vector2::new(yuv.chroma[0].width as f32, yuv.chroma[0].height as f32).component_div(&size);
        let mut values = DMatrix::zeros(3, square.side * square.side);
        let pixels = values.as_mut_slice().as_chunks_mut::<3>().0;
        for row in 0..fine {
            let down = (row as f32 + 0.5) / fine as f32;
            let left = corners[0].lerp(&corners[2], down);
            let step = (corners[1].lerp(&corners[3], down) - left) / fine as f32;
            for column in 0..fine {
                let at = left + step * (column as f32 + 0.5);
                let in_chroma = at.add_scalar(0.5).component_mul(&chroma_scale).add_scalar(-0.5);
                let pixel = &mut pixels[row / samples * square.side + column / samples];
                pixel[0] += (level_at(&yuv.luma, at) - f32::from(black)) * gain;
                pixel[1] += level_at(&yuv.chroma[0], in_chroma);
                pixel[2] += level_at(&yuv.chroma[1], in_chroma);
            }
        }
        Some(Features { side: square.side, values: values / (samples * samples) as f32 })
    }
}

/// The picture's edge goes on outside it.
#[inline]
fn level_at(plane: &Plane, at: Vector2<f32>) -> f32 {
    let x = at.x.clamp(0.0, (plane.width - 1) as f32);
    let y = at.y.clamp(0.0, (plane.height - 1) as f32);
    let column = x as usize;
    let row = y as usize;
    let along = |row: usize| {
        let line = plane.row(row.min(plane.height - 1));
        let first = f32::from(line[column]);
        first + (f32::from(line[(column + 1).min(plane.width - 1)]) - first) * (x - column as f32)
    };
    let upper = along(row);
    upper + (along(row + 1) - upper) * (y - row as f32)
}
