//! Lengths, places and shapes on the table, and the camera model that joins them to pixels.

mod base;
pub mod board;
mod camera;
mod frames;
mod length;
mod lens;
mod point;
mod polygon;

pub use base::{Base, Footprint};
pub use camera::Camera;
pub use frames::{GameFrame, GameFromVision, TableFrame, Transform, VisionFrame, VisionFromGame};
pub use length::{Length, LengthError, Units};
pub use lens::{Lens, LensModel};
pub use point::{Pixel, Point, Spot, VisionSpot};
pub use polygon::Polygon;
