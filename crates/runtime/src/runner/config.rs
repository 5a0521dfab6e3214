//! Everything that a client knows of its table before vision looks at it.

use anyhow::Result;

use tablesight_core::observation::CardLayout;
use tablesight_core::table::Terrain;
use tablesight_games::{Setup, registry};
use tablesight_referee::MeasuringConfig;

use super::tuning::Tuning;
use crate::settings::VisionConfig;

#[derive(Clone)]
pub struct TableConfig {
    /// Names the figures and gives advice while no game is being played. It has the stick that holds.
    pub game: Setup,
    pub tuning: Tuning,
    /// A file may show any table, so what was saved does not apply to it, and this does.
    pub drawn_on_file: Terrain,
}

impl TableConfig {
    pub fn new(game: Setup, vision: VisionConfig) -> Self {
        Self { game, tuning: Tuning::Saved(vision.into()), drawn_on_file: Terrain::default() }
    }

    /// `live_layout` is how the corner cards lie under a running camera.
    pub(super) fn for_session(&self, live_layout: Option<&CardLayout>) -> Result<MeasuringConfig> {
        let drawn = match (live_layout, &self.tuning) {
            (Some(layout), Tuning::Saved(vision)) => vision.settings.drawn_on(layout).unwrap_or_default(),
            _ => self.drawn_on_file.clone(),
        };
        Ok(MeasuringConfig { rules: registry::find(&self.game.rules)?, game: self.game.clone(), drawn })
    }
}

impl Default for TableConfig {
    fn default() -> Self {
        Self::new(registry::no_game(), VisionConfig::default())
    }
}
