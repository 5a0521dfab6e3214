//! What vision is told rather than finds out.

use std::collections::BTreeMap;

use tablesight_core::geometry::{GameFromVision, Lens, VisionSpot};
use tablesight_core::table::Scenery;
use tablesight_core::tags::marker::USUAL_BASE_MM;
use tablesight_core::tags::scale::KitScale;
use tablesight_core::tags::{Printed, SMALL_TOPPER_HEIGHT_MM, TOPPER_HEIGHT_MM};

#[derive(Clone, Debug, PartialEq)]
pub struct PipelineSettings {
    /// For a kit with scale tags: how much the printer enlarged it.
    pub printer_factor: f64,
    /// For a kit without: the measured length of its 100 mm bar, over 100 mm.
    pub print_scale: f64,
    /// The same for the very kit in view. It replaces the two above, and whatever the tags say.
    pub bar_scale: Option<f64>,
    /// A calibrated lens, at the frames' size. Without one, the lens is fitted along with the table.
    pub lens: Option<Lens>,
    /// For toppers that are not at the kit's usual height above the foot.
    pub mast_heights_mm: BTreeMap<Printed, f64>,
    /// By figure, for heights that do not say which of its two toppers they belong to.
    pub topper_heights_mm: BTreeMap<u8, f64>,
    /// By figure, for the models that may stand on markers. `None` for a game that has no roster.
    pub base_lengths_mm: Option<BTreeMap<u8, f64>>,
    /// A piece seen on drawn scenery takes its height, which is better known than a tag's apparent size.
    pub scenery: Vec<Scenery>,
}

impl Default for PipelineSettings {
    fn default() -> Self {
        Self {
            printer_factor: 1.0,
            print_scale: 1.0,
            bar_scale: None,
            lens: None,
            mast_heights_mm: BTreeMap::new(),
            topper_heights_mm: BTreeMap::new(),
            base_lengths_mm: None,
            scenery: Vec::new(),
        }
    }
}

impl PipelineSettings {
    /// How much larger than their stated sizes the tags of a kit are on paper.
    pub(super) fn print_scale_of(&self, kit: Option<KitScale>) -> f64 {
        self.bar_scale.unwrap_or(kit.map_or(self.print_scale, |kit| kit.factor() * self.printer_factor))
    }

    pub(super) fn base_length_mm(&self, figure: u8) -> f64 {
        self.base_lengths_mm.as_ref().and_then(|lengths| lengths.get(&figure)).copied().unwrap_or(USUAL_BASE_MM)
    }

    /// Whether something seen at a place on the table may really stand on drawn scenery.
    pub(super) fn has_scenery_near(&self, at: VisionSpot) -> bool {
        let at = at.in_frame(&GameFromVision::identity());
        self.scenery.iter().any(|scenery| scenery.outline.distance_to(at) <= scenery.height_mm)
    }

    /// How far a printed thing's tag may be above its figure's foot. Of two heights, the picture has to choose.
    pub(super) fn masts_mm(&self, printed: Printed, print_scale: f64) -> Vec<f64> {
        let (figure, usual_mm) = match printed {
            Printed::Topper(figure) => (figure, TOPPER_HEIGHT_MM),
            Printed::SmallTopper(figure) => (figure, SMALL_TOPPER_HEIGHT_MM),
            _ => return vec![0.0],
        };
        match (self.mast_heights_mm.get(&printed), self.topper_heights_mm.get(&figure)) {
            (Some(&own_mm), _) => vec![own_mm],
            (None, Some(&either_mm)) => vec![either_mm, usual_mm * print_scale],
            (None, None) => vec![usual_mm * print_scale],
        }
    }
}
