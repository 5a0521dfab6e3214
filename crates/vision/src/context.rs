//! What each stage of a look works on.

use anyhow::Result;

use tablesight_frame::{Frame, Picture};

use crate::calibrate::{Calibration, Located};
use crate::detect::{Detection, refine};
use crate::settings::PipelineSettings;
use crate::track::Tracker;

/// One look, with what is needed to judge it.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub time_s: f64,
    pub picture: &'a Picture,
    pub settings: &'a PipelineSettings,
}

impl<'a> FrameContext<'a> {
    pub fn new(frame: &'a Frame, settings: &'a PipelineSettings) -> Self {
        Self { time_s: frame.time_s, picture: &frame.picture, settings }
    }

    /// A thing's tags as they are now, where any is within a few pixels of its place.
    pub fn measure_again(&self, located: &Located, calibration: &Calibration) -> Result<Option<Detection>> {
        let mut tags = Vec::new();
        for (id, quad) in calibration.quads_of(located) {
            tags.extend(refine(self.picture, id, quad)?);
        }
        Ok((!tags.is_empty()).then_some(Detection { printed: located.printed, tags }))
    }

    /// Places a detection. A search may have missed a card's other tag, which is what tells its height best.
    pub fn locate(&self, detection: &Detection, calibration: &Calibration) -> Result<Option<Located>> {
        let Some(located) = calibration.locate(detection, self.settings) else { return Ok(None) };
        if detection.tags.len() == detection.printed.tags().len() {
            return Ok(Some(located));
        }
        let whole = self.measure_again(&located, calibration)?.filter(|again| again.tags.len() > detection.tags.len());
        Ok(whole.and_then(|whole| calibration.locate(&whole, self.settings)).or(Some(located)))
    }

    pub fn locate_all(&self, detections: &[Detection], calibration: &Calibration) -> Result<Vec<Located>> {
        detections.iter().filter_map(|detection| self.locate(detection, calibration).transpose()).collect()
    }
}

/// A calibrated table, and what is on it.
pub struct TableModel {
    pub calibration: Calibration,
    pub tracker: Tracker,
}

impl TableModel {
    /// What the camera can be found from, the steadiest first.
    pub fn landmarks(&self) -> Vec<&Located> {
        let mut tracks: Vec<_> = self.tracker.believed().collect();
        tracks.sort_by_key(|track| (track.kind().is_some(), track.missing().is_some(), track.key));
        tracks.into_iter().map(|track| &track.located).collect()
    }

    /// Each track's measured tags, as the camera now shows them.
    pub fn detections(&self) -> Vec<Detection> {
        self.tracker.tracks().iter().map(|track| track.located.detection(self.calibration.camera())).collect()
    }

    /// Refits the calibration to the averaged measurements, and places everything again.
    pub fn refit(&mut self, settings: &PipelineSettings) {
        let detections = self.detections();
        let listed = self.tracker.tracks().iter().zip(&detections).filter(|(track, _)| track.is_listed());
        self.calibration.improve(&listed.map(|(_, detection)| detection.clone()).collect::<Vec<_>>(), settings);
        for (track, detection) in self.tracker.tracks_mut().iter_mut().zip(&detections) {
            if let Some(located) = self.calibration.locate(detection, settings) {
                track.remeasure(located);
            }
        }
    }
}
