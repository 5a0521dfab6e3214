//! What vision is told: by the saved table as it is now, or by a recording as it was then.

use std::collections::BTreeMap;

use anyhow::Result;

use tablesight_core::observation::CardLayout;
use tablesight_core::tags::Printed;
use tablesight_games::any::Roster;
use tablesight_referee::{Optics, Record};
use tablesight_vision::PipelineSettings;

use crate::recording::Recording;
use crate::settings::VisionConfig;

#[derive(Clone)]
pub enum Tuning {
    Saved(Box<VisionConfig>),
    /// Each with the time from which it holds. The first holds from the start.
    Logged(Vec<(f64, PipelineSettings)>),
}

impl Tuning {
    pub fn of_recording(recording: &Recording) -> Self {
        let scenery = &recording.header.start.setup.terrain.scenery;
        let mut logged = Vec::new();
        for line in &recording.lines {
            let Record::Optics(optics) = &line.record else { continue };
            let masts = optics.mast_heights_mm.iter().filter_map(|&(tag, mm)| Some((Printed::with_tag(tag)?, mm)));
            let settings = PipelineSettings {
                bar_scale: Some(optics.print_scale),
                lens: optics.lens.clone(),
                base_lengths_mm: optics.base_lengths_mm.clone().map(BTreeMap::from_iter),
                mast_heights_mm: masts.collect(),
                topper_heights_mm: optics.topper_heights_mm.iter().copied().collect(),
                scenery: optics.scenery.as_ref().unwrap_or(scenery).clone(),
                ..PipelineSettings::default()
            };
            logged.push((line.time_s, settings));
        }
        if logged.is_empty() {
            logged.push((0.0, PipelineSettings { scenery: scenery.clone(), ..PipelineSettings::default() }));
        }
        Self::Logged(logged)
    }

    /// A recording has its own.
    pub(super) fn with_roster(mut self, roster: Option<&Roster>) -> Self {
        if let Self::Saved(config) = &mut self {
            config.base_lengths_mm = roster.map(Roster::base_lengths_mm);
        }
        self
    }

    /// Counts the changes that have come by a frame's time.
    pub(super) fn changes_by(&self, time_s: f64) -> usize {
        match self {
            Self::Saved(_) => 0,
            Self::Logged(logged) => logged[1..].partition_point(|(from_s, _)| *from_s <= time_s),
        }
    }

    /// As [`VisionConfig::pipeline_settings`], for a frame at `time_s`.
    pub(super) fn settings(
        &self,
        camera: Option<&str>,
        size: (u32, u32),
        layout: Option<&CardLayout>,
        time_s: f64,
    ) -> Result<(PipelineSettings, Option<String>)> {
        match self {
            Self::Saved(config) => config.pipeline_settings(camera, size, layout),
            Self::Logged(logged) => Ok((logged[self.changes_by(time_s)].1.clone(), None)),
        }
    }
}

/// What to record of vision that measures at `print_scale`, so that a rerun needs no saved table.
pub(super) fn optics_of(settings: PipelineSettings, print_scale: f64) -> Optics {
    let masts = settings.mast_heights_mm.into_iter().map(|(topper, mm)| (topper.tags()[0].id, mm));
    Optics {
        print_scale,
        lens: settings.lens,
        topper_heights_mm: settings.topper_heights_mm.into_iter().collect(),
        mast_heights_mm: masts.collect(),
        scenery: Some(settings.scenery),
        base_lengths_mm: settings.base_lengths_mm.map(Vec::from_iter),
    }
}
