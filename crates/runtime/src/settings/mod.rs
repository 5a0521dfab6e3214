//! The saved table: everything about a family's set-up that should come back next time.

mod layouts;
mod scale;
mod store;
#[cfg(test)]
mod tests;
mod vision;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use tablesight_camera::{CameraChoice, Locks, Source};
use tablesight_core::geometry::{Length, Lens, Units};
use tablesight_core::table::Terrain;
use tablesight_core::tags::Printed;
use tablesight_games::any::Roster;
use tablesight_games::{Choices, Setup};

pub use layouts::{BoardPlace, SavedLayout, board_key};
pub use scale::{ClickedStick, PRINT_SCALES, ScaleCorrection};
pub use store::Store;
pub use vision::VisionConfig;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The webcam or stream to open when none is named.
    pub camera: Option<Source>,
    pub stick: Option<Length>,
    pub clicked_stick: Option<ClickedStick>,
    pub units: Units,
    /// For kits with scale tags: the bar's measured length over its stated one. `None` until it has been checked.
    pub printer_factor: Option<f64>,
    /// For kits without: the bar's measured length over 100 mm.
    pub print_scale: Option<f64>,
    /// Length and width.
    pub table_size: Option<[Length; 2]>,
    pub guide_done: bool,
    /// A test throw has been read, so new games begin with camera dice.
    pub camera_dice: bool,
    pub speech: bool,
    /// The sounds and the animations of a game's moments are switched off.
    pub no_sound: bool,
    pub no_motion: bool,
    /// By figure, for those that are not at the kit's usual height.
    pub toppers: BTreeMap<u8, Topper>,
    pub small_toppers: BTreeMap<u8, Topper>,
    /// By figure, for whichever of its two toppers the height fits.
    pub topper_heights_mm: BTreeMap<u8, f64>,
    /// What has been drawn on each layout of the corner cards, the latest last.
    pub layouts: Vec<SavedLayout>,
    /// Drawn on a layout that is not known. It is not used until someone says which.
    pub terrain: Option<Terrain>,
    /// By the name that `Frames::camera` gives.
    pub cameras: BTreeMap<String, CameraSettings>,
    /// Who played each game last, and their names for their figures, by the game's `rules`.
    pub players: BTreeMap<String, Choices>,
    /// For a game with no rules of its own, as it was last made in the window.
    pub roster: Option<Roster>,
    /// The name of the family's own board for a game, by the game's `rules`.
    pub boards: BTreeMap<String, String>,
    /// Where each board lay last.
    pub board_places: BTreeMap<String, BoardPlace>,
    /// The file's format, which [`Store`] looks after.
    #[serde(skip_serializing)]
    pub version: Option<i64>,
    /// Has no effect, since each game asks. Files from version 0.1 all have it.
    #[serde(skip_serializing)]
    pub footage: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CameraSettings {
    pub locks: Locks,
    pub lens: Option<Lens>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Topper {
    /// From the figure's foot to the tag.
    pub height_mm: f64,
    /// Given for a height that the camera measured.
    pub follows: Option<ScaleCorrection>,
}

impl Settings {
    pub fn camera_or_any(&self) -> Source {
        self.camera.clone().unwrap_or(Source::Camera(CameraChoice::Any))
    }

    /// Every camera's locks, for `SourceOptions`.
    pub fn locks(&self) -> BTreeMap<String, Locks> {
        self.cameras.iter().map(|(name, camera)| (name.clone(), camera.locks)).collect()
    }

    /// The stick that holds: one given for this run, or else the game's own, or else the saved one.
    pub fn stick_for(&self, game: &Setup, given: Option<Length>) -> Option<Length> {
        given.or(game.stick).or(self.stick)
    }

    /// Sets one topper's height, or with `None` puts it back to the usual.
    pub fn set_topper(&mut self, printed: Printed, topper: Option<Topper>) {
        let (toppers, figure) = match printed {
            Printed::Topper(figure) => (&mut self.toppers, figure),
            Printed::SmallTopper(figure) => (&mut self.small_toppers, figure),
            _ => return,
        };
        if let Some(topper) = topper {
            toppers.insert(figure, topper);
        } else if toppers.remove(&figure).is_none() {
            self.topper_heights_mm.remove(&figure);
        }
    }

    /// The heights that belong to one topper each.
    pub fn mast_heights_mm(&self) -> BTreeMap<Printed, f64> {
        let tall = self.toppers.iter().map(|(&figure, topper)| (Printed::Topper(figure), topper.height_mm));
        let small = self.small_toppers.iter().map(|(&figure, topper)| (Printed::SmallTopper(figure), topper.height_mm));
        tall.chain(small).collect()
    }

    fn check(&self) -> Result<()> {
        let scales = self.print_scale.into_iter().chain(self.printer_factor);
        let drawn_at = self.layouts.iter().map(|layout| layout.print_scale);
        let clicked_at = self.board_places.values().filter_map(|place| place.print_scale);
        for scale in scales.chain(drawn_at).chain(clicked_at) {
            ensure!(PRINT_SCALES.contains(&scale), "a scale must be from 0.2 to 10, such as 0.97 for a 97 mm bar");
        }
        for lens in self.cameras.values().filter_map(|camera| camera.lens.as_ref()) {
            let in_pixels = [lens.fx, lens.fy, lens.cx, lens.cy].iter().all(|number| (1.0..1e6).contains(number));
            let finite = lens.coefficients.iter().all(|coefficient| coefficient.is_finite());
            ensure!(in_pixels && finite, "a lens needs fx, fy, cx and cy in pixels, and plain numbers as coefficients");
        }
        for height_mm in self.mast_heights_mm().values().chain(self.topper_heights_mm.values()) {
            check_height(*height_mm)?;
        }
        self.layouts.iter().try_for_each(SavedLayout::check)?;
        self.terrain.iter().try_for_each(layouts::check_terrain)
    }
}

fn check_height(height_mm: f64) -> Result<()> {
    ensure!((0.0..=5000.0).contains(&height_mm), "a height must be from 0 to 5000 mm");
    Ok(())
}
