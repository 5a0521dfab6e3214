//! The one place where the saved table, the game and the flags become what vision is told.

use std::collections::BTreeMap;

use anyhow::Result;

use tablesight_camera::lenses::{self, LensFile};
use tablesight_core::observation::CardLayout;
use tablesight_core::table::Scenery;
use tablesight_vision::PipelineSettings;

use super::Settings;

#[derive(Clone, Default)]
pub struct VisionConfig {
    pub settings: Settings,
    /// For a table on which none is saved, such as a game file's.
    pub scenery: Vec<Scenery>,
    /// Takes the place of the camera's saved one.
    pub lens: Option<LensFile>,
    /// The measured length of the kit's bar over 100 mm, in place of its scale tags and any saved correction.
    pub bar_scale: Option<f64>,
    /// By figure. The runner takes them from its game's roster.
    pub base_lengths_mm: Option<BTreeMap<u8, f64>>,
}

impl VisionConfig {
    /// What vision should know about frames of `size`, and a sentence if a saved lens had to be left out.
    ///
    /// `camera` is `Frames::camera`. A file has none: it may show any table, so it gets no saved scenery or lens.
    pub fn pipeline_settings(
        &self,
        camera: Option<&str>,
        size: (u32, u32),
        layout: Option<&CardLayout>,
    ) -> Result<(PipelineSettings, Option<String>)> {
        let settings = &self.settings;
        let saved_lens = camera.and_then(|name| settings.cameras.get(name)?.lens.as_ref());
        let (lens, notice) = match (&self.lens, saved_lens.map(|lens| lenses::fit(lens, size)).transpose()) {
            (Some(given), _) => (Some(given.fit(size)?), None),
            (None, Ok(saved)) => (saved, None),
            (None, Err(error)) => (None, Some(format!("This camera's saved lens is not being used: {error}."))),
        };
        let drawn = camera.and(layout).and_then(|layout| settings.drawn_on(layout)).unwrap_or_default().scenery;
        let pipeline = PipelineSettings {
            printer_factor: settings.printer_factor.unwrap_or(1.0),
            print_scale: settings.print_scale_of(None),
            bar_scale: self.bar_scale,
            lens,
            base_lengths_mm: self.base_lengths_mm.clone(),
            mast_heights_mm: settings.mast_heights_mm(),
            topper_heights_mm: settings.topper_heights_mm.clone(),
            scenery: if drawn.is_empty() { self.scenery.clone() } else { drawn },
        };
        Ok((pipeline, notice))
    }
}
