//! Measured tags into a camera over a table, and into places on it.

mod bundle;
mod calibration;
mod first_guess;
mod hypotheses;
mod item;
mod lift;
mod place;
mod pose;
mod rig;

pub use calibration::Calibration;
pub use hypotheses::{calibrate, missing_cards, pieces_have_another_scale};
pub use place::{Located, Placement, Support};
pub use pose::{Pose, with_fourth_corner};
