//! Lengths, places and shapes on the table, and the camera model that joins them to pixels.
//!
//! The table frame is in millimetres. Its origin is the centre of corner card 0, x points to card 1 and z is up.

pub mod board;
mod camera;
mod length;
mod lens;
mod point;
mod polygon;

pub use camera::Camera;
pub use length::{Length, LengthError, Units};
pub use lens::{Lens, LensModel};
pub use point::{Pixel, Spot};
pub use polygon::Polygon;
