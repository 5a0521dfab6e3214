//! How a lens turns directions into pixels, in OpenCV's terms.

use nalgebra::{Matrix2, Vector2};
use serde::{Deserialize, Serialize};

use super::Pixel;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LensModel {
    /// Coefficients k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4; those left out are zero.
    #[default]
    Pinhole,
    /// Equidistant, with coefficients k1 to k4.
    Fisheye,
}

/// A lens at one picture size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lens {
    pub width: u32,
    pub height: u32,
    pub fx: f64,
    pub fy: f64,
    pub cx: f64,
    pub cy: f64,
    pub model: LensModel,
    pub coefficients: Vec<f64>,
}

impl Lens {
    /// An ordinary webcam's: 70 degrees across the long side, with no distortion.
    pub fn ordinary(width: u32, height: u32) -> Self {
        let focal = f64::from(width.max(height)) / 2.0 / 35_f64.to_radians().tan();
        let centre = |side: u32| (f64::from(side) - 1.0) / 2.0;
        let cx = centre(width);
        let cy = centre(height);
        Self { width, height, fx: focal, fy: focal, cx, cy, model: LensModel::Pinhole, coefficients: Vec::new() }
    }

    /// The same lens for its picture scaled to another size.
    pub fn resized(&self, width: u32, height: u32) -> Self {
        let across = f64::from(width) / f64::from(self.width);
        let down = f64::from(height) / f64::from(self.height);
        let cx = (self.cx + 0.5) * across - 0.5;
        let cy = (self.cy + 0.5) * down - 0.5;
        Self { width, height, fx: self.fx * across, fy: self.fy * down, cx, cy, ..self.clone() }
    }

    /// The pixel for a direction, given as (x/z, y/z) in the camera's frame.
    pub fn pixel_of(&self, direction: Vector2<f64>) -> Pixel {
        let bent = self.bend(direction);
        Pixel::new(self.fx * bent.x + self.cx, self.fy * bent.y + self.cy)
    }

    /// The inverse of [`Self::pixel_of`], by Newton's method. `None` where the model has no answer.
    pub fn direction_of(&self, pixel: Pixel) -> Option<Vector2<f64>> {
        const STEP: f64 = 1e-6;
        let wanted = Vector2::new((pixel.x - self.cx) / self.fx, (pixel.y - self.cy) / self.fy);
        let mut direction = wanted;
        for _ in 0..20 {
            let bent = self.bend(direction);
            if (bent - wanted).norm() < 1e-9 {
                return Some(direction);
            }
            let slope = |axis: Vector2<f64>| (self.bend(direction + axis * STEP) - bent) / STEP;
            let jacobian = Matrix2::from_columns(&[slope(Vector2::x()), slope(Vector2::y())]);
            direction -= jacobian.try_inverse()? * (bent - wanted);
        }
        None
    }

    /// Far off axis the polynomials fold back into the picture, which would draw things that are out of view.
    pub fn holds_for(&self, direction: Vector2<f64>) -> bool {
        let reach = |share: f64| self.bend(direction * share).dot(&direction);
        [0.0, 0.5, 0.75, 0.99, 1.0].map(reach).is_sorted()
    }

    fn bend(&self, direction: Vector2<f64>) -> Vector2<f64> {
        let k = |index: usize| self.coefficients.get(index).copied().unwrap_or(0.0);
        let r2 = direction.norm_squared();
        match self.model {
            LensModel::Pinhole => {
                let x = direction.x;
                let y = direction.y;
                let radial =
                    (1.0 + r2 * (k(0) + r2 * (k(1) + r2 * k(4)))) / (1.0 + r2 * (k(5) + r2 * (k(6) + r2 * k(7))));
                Vector2::new(
                    x * radial + 2.0 * k(2) * x * y + k(3) * (r2 + 2.0 * x * x) + r2 * (k(8) + r2 * k(9)),
                    y * radial + k(2) * (r2 + 2.0 * y * y) + 2.0 * k(3) * x * y + r2 * (k(10) + r2 * k(11)),
                )
            }
            LensModel::Fisheye if r2 < 1e-18 => direction,
            LensModel::Fisheye => {
                let angle = r2.sqrt().atan();
                let a2 = angle * angle;
                direction * angle * (1.0 + a2 * (k(0) + a2 * (k(1) + a2 * (k(2) + a2 * k(3))))) / r2.sqrt()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_and_directions_are_inverses() {
        for (model, coefficients) in
            [(LensModel::Pinhole, vec![-0.22, 0.055, 0.001, -0.002]), (LensModel::Fisheye, vec![0.05, -0.01])]
        {
            let lens = Lens { model, coefficients, ..Lens::ordinary(1920, 1080) };
            for pixel in [Pixel::new(0.0, 0.0), Pixel::new(959.5, 539.5), Pixel::new(1700.0, 300.0)] {
                assert!(lens.pixel_of(lens.direction_of(pixel).unwrap()).distance_to(pixel) < 1e-4);
            }
        }
    }

    #[test]
    fn does_not_hold_where_the_polynomial_folds_back() {
        let lens = Lens { coefficients: vec![0.045, -0.07], ..Lens::ordinary(1920, 1080) };
        assert!(lens.holds_for(Vector2::new(0.7, 0.4)));
        assert!(!lens.holds_for(Vector2::new(1.9, 0.0)));
    }
}
