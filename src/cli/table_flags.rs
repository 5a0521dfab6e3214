//! The flags that say more about a table than the saved one does, read the same way by every command.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use tablesight_camera::lenses;
use tablesight_core::geometry::{Length, Units};
use tablesight_games::Setup;
use tablesight_runtime::settings::{PRINT_SCALES, Settings, Store, VisionConfig};

#[derive(clap::Args)]
pub struct RangeFlags {
    /// The length of one stick, such as 230mm or 9in [default: the game file's, or else the saved one]
    #[arg(long, value_name = "LENGTH")]
    stick: Option<Length>,
    /// Show lengths in mm or in [default: as saved]
    #[arg(long)]
    units: Option<Units>,
}

impl RangeFlags {
    pub fn with_stick(&self, game: Setup, settings: &Settings) -> Setup {
        Setup { stick: settings.stick_for(&game, self.stick), ..game }
    }

    pub fn has_stick(&self) -> bool {
        self.stick.is_some()
    }

    pub fn has_units(&self) -> bool {
        self.units.is_some()
    }

    pub fn units(&self, settings: &Settings) -> Units {
        self.units.unwrap_or(settings.units)
    }
}

#[derive(clap::Args)]
pub struct PictureFlags {
    /// A lens calibration file, or the name of a built-in profile
    #[arg(long, value_name = "FILE")]
    pub lens: Option<PathBuf>,
    /// The measured length of the bar on the kit's pages, in place of its own scale and any saved correction
    #[arg(long, value_name = "LENGTH")]
    bar: Option<Length>,
}

impl PictureFlags {
    pub fn has_any(&self) -> bool {
        self.lens.is_some() || self.bar.is_some()
    }

    pub fn vision_config(&self, game: &Setup, settings: &Settings) -> Result<VisionConfig> {
        let bar_scale = self.bar.map(|bar| bar.mm() / 100.0);
        if let Some((bar, scale)) = self.bar.zip(bar_scale) {
            let fix = "Measure it again: it is about 100 mm";
            ensure!(PRINT_SCALES.contains(&scale), "the kit's bar cannot be {bar} long. {fix}");
        }
        let lens = self.lens.as_deref().map(lenses::load).transpose()?;
        Ok(VisionConfig {
            settings: settings.clone(),
            scenery: game.terrain.scenery.clone(),
            lens,
            bar_scale,
            ..VisionConfig::default()
        })
    }
}

/// The saved table, after saying what was left out of it.
pub fn saved_settings() -> Result<Settings> {
    let Ok(store) = Store::standard() else { return Ok(Settings::default()) };
    Ok(told(store.load_for_measuring()?))
}

/// The same, for a command that measures nothing by it, and so need not stop at a fault.
pub fn saved_preferences() -> Settings {
    Store::standard().map(|store| told(store.load())).unwrap_or_default()
}

pub fn save_settings(before: &Settings, after: &Settings) -> Result<()> {
    if let Some(news) = Store::standard()?.save(before, after)? {
        eprintln!("{news}");
    }
    Ok(())
}

fn told((settings, notice): (Settings, Option<String>)) -> Settings {
    if let Some(notice) = notice {
        eprintln!("{notice}");
    }
    settings
}
