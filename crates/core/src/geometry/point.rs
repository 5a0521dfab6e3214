//! Places on the table and in the picture, as types that cannot be mixed up.

use std::fmt;
use std::marker::PhantomData;

use nalgebra::Point3;
use serde::{Deserialize, Serialize};

use super::{GameFrame, TableFrame, Transform, VisionFrame};

/// A place in the game's frame.
pub type Spot = Point<GameFrame>;

/// A place as vision measured it. It has to be brought into the game's frame before a game can use it:
///
/// ```
/// # use tablesight_core::geometry::{GameFromVision, Spot, VisionSpot};
/// Spot::default().distance_to(VisionSpot::default().in_frame(&GameFromVision::identity()));
/// ```
/// ```compile_fail
/// # use tablesight_core::geometry::{Spot, VisionSpot};
/// Spot::default().distance_to(VisionSpot::default());
/// ```
pub type VisionSpot = Point<VisionFrame>;

/// A place on or over the table, in millimetres.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "", rename = "Spot")]
pub struct Point<F> {
    #[serde(rename = "x_mm")]
    pub x: f64,
    #[serde(rename = "y_mm")]
    pub y: f64,
    #[serde(rename = "z_mm", default)]
    pub z: f64,
    #[serde(skip)]
    frame: PhantomData<F>,
}

impl<F: TableFrame> Point<F> {
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z, frame: PhantomData }
    }

    pub const fn on_table(x: f64, y: f64) -> Self {
        Self::new(x, y, 0.0)
    }

    pub const fn at_height(self, z: f64) -> Self {
        Self { z, ..self }
    }

    /// Within 100 m of the origin each way, and so a number.
    pub fn is_on_a_table(self) -> bool {
        [self.x, self.y, self.z].iter().all(|mm| mm.abs() <= super::length::LONGEST_MM)
    }

    /// The straight line, height included.
    pub fn distance_to(self, other: Self) -> f64 {
        let dx = other.x - self.x;
        let dy = other.y - self.y;
        let dz = other.z - self.z;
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
        Self::new(self.x + x * cos - y * sin, self.y + x * sin + y * cos, self.z)
    }

    /// `share` of the way to `other`.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Point3::from(self).lerp(&other.into(), share).into()
    }

    pub fn in_frame<To: TableFrame>(self, transform: &Transform<To, F>) -> Point<To> {
        (transform.isometry * Point3::from(self)).into()
    }
}

impl<F> fmt::Debug for Point<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.x, self.y, self.z).fmt(out)
    }
}

impl<F> From<Point<F>> for Point3<f64> {
    fn from(spot: Point<F>) -> Self {
        Self::new(spot.x, spot.y, spot.z)
    }
}

impl<F: TableFrame> From<Point3<f64>> for Point<F> {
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
