//! What the eye is told rather than finds out.

use std::collections::BTreeMap;

use crate::geometry::Lens;
use crate::kit::tags::{Printed, SMALL_TOPPER_HEIGHT_MM, TOPPER_HEIGHT_MM};
use crate::table::Scenery;

#[derive(Clone, Debug, PartialEq)]
pub struct EyeSettings {
    /// The measured length of the kit's 100 mm bar, over 100 mm.
    pub print_scale: f64,
    /// A calibrated lens, at the frames' size. Without one, the lens is fitted along with the table.
    pub lens: Option<Lens>,
    /// By figure, for toppers that are not at the kit's usual height above the foot.
    pub topper_heights_mm: BTreeMap<u8, f64>,
    /// A piece seen on drawn scenery takes its height, which is better known than a tag's apparent size.
    pub scenery: Vec<Scenery>,
}

impl Default for EyeSettings {
    fn default() -> Self {
        Self { print_scale: 1.0, lens: None, topper_heights_mm: BTreeMap::new(), scenery: Vec::new() }
    }
}

impl EyeSettings {
    /// How far a printed thing's tag is above its figure's foot.
    pub(super) fn mast_mm(&self, printed: Printed) -> f64 {
        let (figure, usual_mm) = match printed {
            Printed::Topper(figure) => (figure, TOPPER_HEIGHT_MM),
            Printed::SmallTopper(figure) => (figure, SMALL_TOPPER_HEIGHT_MM),
            _ => return 0.0,
        };
        self.topper_heights_mm.get(&figure).copied().unwrap_or(usual_mm * self.print_scale)
    }
}
