//! What has moved between looks: the camera, hands, and whatever lies on the table.

mod background;
mod focus;
mod grid;
mod hands;
mod illumination;
mod occupancy;
mod register;
mod relocalise;
mod summary;

pub use background::BackgroundModel;
pub use focus::{Focus, Sharpness};
pub use hands::{HandTracker, Hands};
pub use occupancy::Surroundings;
pub use register::register;
pub use relocalise::relocalise;
pub use summary::Motion;
