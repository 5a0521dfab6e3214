//! Finds ordinary six-sided dice and reads their tops, with two small networks.
//! docs/maintainers/methods.md gives the method.

mod network;
mod reading;
mod viewpoint;
mod watch;

use anyhow::Result;

use tablesight_core::geometry::Pixel;
use tablesight_frame::Picture;

pub use reading::USUAL_DIE_MM;
use reading::{DiceReader, Tile};
use viewpoint::{Place, Viewpoint};
pub use watch::DiceWatcher;

/// The pips of a narrower die run together.
pub const LEAST_DIE_PX: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PicturedDie {
    /// Of its top.
    pub centre: Pixel,
    pub value: u16,
    pub sure: bool,
}

/// The dice of about that size in a picture with no corner cards. In a steep view, the camera must be upright.
pub fn detect_dice(picture: &Picture, edge_px: f64) -> Result<Vec<PicturedDie>> {
    let px_per_mm = edge_px / USUAL_DIE_MM;
    let reader = DiceReader { yuv: picture.fine_yuv()?, viewpoint: Viewpoint::Flat { px_per_mm } };
    let (width, height) = picture.size();
    let tiles = Tile::covering(Place::zeros(), Place::new(width.into(), height.into()) / px_per_mm);
    let dice = reader.search(tiles, &[]).into_iter().map(|reading| PicturedDie {
        centre: Pixel::new(reading.at.x * px_per_mm, reading.at.y * px_per_mm),
        value: reading.value(),
        sure: reading.is_sure(),
    });
    Ok(dice.collect())
}
