//! The one way into vision: frames go in, an [`Observation`] comes out.

use anyhow::{Result, ensure};
use tracing::info_span;

use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::Observation;
use tablesight_frame::{Cadence, Frame};

use crate::calibrate::{Calibration, Located, calibrate};
use crate::context::{FrameContext, TableModel};
use crate::detect::Searcher;
use crate::dice::DiceWatcher;
use crate::follower::{Follower, Outcome};
use crate::motion::relocalise;
use crate::seeker::{FirstLook, Progress, Seeker};
use crate::settings::PipelineSettings;
use crate::summary::Summary;
use crate::track::Tracker;

/// Frames beyond this rate are skipped, but in a time-lapse: a change is reported within half a second even so.
pub const LOOKS_PER_SECOND: f64 = 10.0;
const SMALLEST_PICTURE: u32 = 64;

/// Not `Send`, because the tag decoder is not: make it on the thread that will use it.
pub struct Pipeline {
    settings: PipelineSettings,
    searcher: Searcher,
    cadence: Cadence,
    stage: Stage,
    /// What was known before the table last had to be calibrated anew. It keeps the ids.
    remembered: Option<Tracker>,
    /// `None` unless dice are wanted.
    dice: Option<DiceWatcher>,
    latest: Option<Frame>,
    summary: Summary,
}

enum Stage {
    Seeking(Seeker),
    /// A photograph's table, which nothing follows.
    Still(Box<TableModel>),
    Following(Box<TableModel>, Box<Follower>),
}

impl Pipeline {
    pub fn new(settings: PipelineSettings) -> Result<Self> {
        // OpenCV's thread pool costs more processor time than it saves on regions this small.
        opencv::core::set_num_threads(1)?;
        Ok(Self {
            settings,
            searcher: Searcher::new()?,
            cadence: Cadence::per_second(LOOKS_PER_SECOND),
            stage: Stage::Seeking(Seeker::default()),
            remembered: None,
            dice: None,
            latest: None,
            summary: Summary::default(),
        })
    }

    pub fn settings(&self) -> &PipelineSettings {
        &self.settings
    }

    pub fn observation(&self) -> &Observation<VisionFrame> {
        &self.summary.observation
    }

    /// Looks for dice too from the next frame on, or stops.
    pub fn watch_dice(&mut self, is_wanted: bool) {
        self.dice = is_wanted.then(|| self.dice.take().unwrap_or_default());
    }

    /// Takes in a frame, and says whether the observation changed in anything but its time.
    pub fn look(&mut self, frame: &Frame) -> Result<bool> {
        let is_wanted = match &self.stage {
            Stage::Seeking(seeker) => seeker.wants_next_frame(),
            Stage::Still(_) => true,
            Stage::Following(_, follower) => follower.is_time_lapse(frame.time_s),
        };
        if !(self.cadence.takes(frame.time_s) || is_wanted || frame.still) {
            return Ok(false);
        }
        let (width, height) = frame.picture.size();
        ensure!(
            width.min(height) >= SMALLEST_PICTURE,
            "a picture of {width} x {height} pixels is too small to show corner cards"
        );
        let _timing = info_span!("whole look").entered();
        self.latest = Some(frame.clone());
        let before = self.summary.observation.clone();
        if frame.still {
            self.study_photograph(frame)?;
        } else {
            self.follow_video(frame)?;
        }
        self.follow_dice(frame)?;
        self.summarise(frame, before)
    }

    /// Call after the last frame. A clip too short or too shaky to have given a table is judged by its last look.
    pub fn finish(&mut self) -> Result<bool> {
        match (&self.stage, self.latest.clone()) {
            (Stage::Seeking(_), Some(frame)) if !frame.still => self.look(&Frame { still: true, ..frame }),
            _ => Ok(false),
        }
    }

    /// Changes the settings for frames of `size`, and says whether that changed the observation. Pieces keep their ids.
    pub fn configure(&mut self, settings: PipelineSettings, size: (u32, u32)) -> Result<bool> {
        let old = std::mem::replace(&mut self.settings, settings);
        // A picture that has changed size has another lens, but it shows the same table.
        let Some(frame) = self.latest.clone().filter(|frame| old != self.settings && frame.picture.size() == size)
        else {
            return Ok(false);
        };
        let kit_scale = self.summary.observation.kit_scale;
        if old.print_scale_of(kit_scale) != self.settings.print_scale_of(kit_scale) || old.lens != self.settings.lens {
            self.calibrate_anew();
            return if frame.still { self.look(&frame) } else { Ok(false) };
        }
        let before = self.summary.observation.clone();
        if let Stage::Still(table) | Stage::Following(table, _) = &mut self.stage {
            table.refit(&self.settings);
        }
        self.summarise(&frame, before)
    }

    /// Takes the table frame afresh from where the corner cards now lie.
    pub fn calibrate_anew(&mut self) {
        if let Stage::Still(table) | Stage::Following(table, _) =
            std::mem::replace(&mut self.stage, Stage::Seeking(Seeker::default()))
        {
            self.remembered = Some(table.tracker);
        }
        self.dice = self.dice.take().map(|_| DiceWatcher::default());
    }

    fn follow_video(&mut self, frame: &Frame) -> Result<()> {
        if matches!(self.stage, Stage::Still(_)) {
            self.calibrate_anew();
        }
        let look = FrameContext::new(frame, &self.settings);
        match &mut self.stage {
            Stage::Following(table, follower) => {
                if follower.follow(look, table, &mut self.searcher)? == Outcome::CalibrateAnew {
                    self.calibrate_anew();
                }
            }
            Stage::Seeking(seeker) => match info_span!("seek").in_scope(|| seeker.look(look, &mut self.searcher))? {
                Progress::Waiting => {}
                Progress::NoTable(cause, detections) => {
                    self.summary.report_no_table(cause, &detections, &frame.picture)?
                }
                Progress::Found(first, blur) => {
                    let FirstLook { calibration, found, background } = *first;
                    let table = self.first_table(calibration, found, frame.time_s);
                    let follower = Follower::new(&table, background, blur, frame.time_s);
                    self.stage = Stage::Following(table.into(), follower.into());
                }
            },
            Stage::Still(_) => {}
        }
        Ok(())
    }

    fn follow_dice(&mut self, frame: &Frame) -> Result<()> {
        let Some(dice) = &mut self.dice else { return Ok(()) };
        let _timing = info_span!("dice").entered();
        let look = FrameContext::new(frame, &self.settings);
        match &mut self.stage {
            Stage::Seeking(_) => Ok(()),
            Stage::Still(table) => dice.survey(look, &table.calibration),
            Stage::Following(table, follower) => {
                follower.motion().map_or(Ok(()), |motion| dice.follow(look, &table.calibration, motion))
            }
        }
    }

    /// One of a series may have corner cards covered, and then takes its table frame from the one before.
    fn study_photograph(&mut self, frame: &Frame) -> Result<()> {
        let look = FrameContext::new(frame, &self.settings);
        let detections = self.searcher.survey(look.picture)?;
        let followed = || {
            let (Stage::Still(table) | Stage::Following(table, _)) = &self.stage else { return None };
            relocalise(&table.calibration, &table.landmarks(), &detections, look.picture.size(), self.searcher.mirrored)
        };
        let fresh = calibrate(look.picture, &detections, self.searcher.mirrored, look.settings)?;
        match fresh.or_else(|cause| followed().ok_or(cause)) {
            Ok(calibration) => {
                let found = look.locate_all(&detections, &calibration)?;
                self.calibrate_anew();
                self.stage = Stage::Still(self.first_table(calibration, found, frame.time_s).into());
                Ok(())
            }
            Err(cause) => self.summary.report_no_table(cause, &detections, look.picture),
        }
    }

    fn first_table(&mut self, calibration: Calibration, found: Vec<Located>, time_s: f64) -> TableModel {
        let mut tracker = self.remembered.take().unwrap_or_default();
        tracker.survey(found, time_s);
        self.summary.forget_cards();
        TableModel { calibration, tracker }
    }

    fn summarise(&mut self, frame: &Frame, mut before: Observation<VisionFrame>) -> Result<bool> {
        let look = FrameContext::new(frame, &self.settings);
        self.summary.observation.dice = self.dice.as_ref().and_then(DiceWatcher::listed).map(Vec::from);
        match &self.stage {
            Stage::Seeking(_) => self.summary.observation.table_in_view = false,
            Stage::Still(table) => self.summary.update(table, look, None)?,
            Stage::Following(table, follower) => self.summary.update(table, look, Some(follower))?,
        }
        // With no pieces out yet, a moved card is someone still laying the table.
        if self.summary.take_card_moved() && self.summary.observation.table.pieces.is_empty() {
            self.calibrate_anew();
        }
        self.summary.observation.table.time_s = frame.time_s;
        before.table.time_s = frame.time_s;
        Ok(self.summary.observation != before)
    }
}
