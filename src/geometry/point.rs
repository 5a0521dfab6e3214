//! Places on the table and in the picture, as types that cannot be mixed up.

use nalgebra::Point3;
use serde::{Deserialize, Serialize};

/// A place in the table frame, in millimetres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    #[serde(rename = "x_mm")]
    pub x: f64,
    #[serde(rename = "y_mm")]
    pub y: f64,
    #[serde(rename = "z_mm", default)]
    pub z: f64,
}

impl Spot {
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    pub const fn on_table(x: f64, y: f64) -> Self {
        Self { x, y, z: 0.0 }
    }

    pub const fn at_height(self, z: f64) -> Self {
        Self { z, ..self }
    }

    /// The straight line, height included.
    pub fn distance_to(self, other: Self) -> f64 {
        let (dx, dy, dz) = (other.x - self.x, other.y - self.y, other.z - self.z);
        (dx * dx + dy * dy + dz * dz).sqrt()
    }

    /// The distance seen from above.
    pub fn flat_distance_to(self, other: Self) -> f64 {
        self.distance_to(other.at_height(self.z))
    }

    /// Radians anticlockwise from the x axis.
    pub fn heading_to(self, other: Self) -> f64 {
        (other.y - self.y).atan2(other.x - self.x)
    }

    /// The place `distance` away along `heading`, at the same height.
    pub fn step(self, heading: f64, distance: f64) -> Self {
        self.offset(heading, distance, 0.0)
    }

    /// The place at `x`, `y` in a frame that is centred here and turned by `heading`.
    pub fn offset(self, heading: f64, x: f64, y: f64) -> Self {
        let (sin, cos) = heading.sin_cos();
        Self { x: self.x + x * cos - y * sin, y: self.y + x * sin + y * cos, z: self.z }
    }

    /// `share` of the way to `other`.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Point3::from(self).lerp(&other.into(), share).into()
    }
}

impl From<Spot> for Point3<f64> {
    fn from(spot: Spot) -> Self {
        Self::new(spot.x, spot.y, spot.z)
    }
}

impl From<Point3<f64>> for Spot {
    fn from(point: Point3<f64>) -> Self {
        Self::new(point.x, point.y, point.z)
    }
}

/// A place in a camera's picture. As in OpenCV, the centre of the top left pixel is (0, 0).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

impl Pixel {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn distance_to(self, other: Self) -> f64 {
        (other.x - self.x).hypot(other.y - self.y)
    }
}
