//! The one way into vision: frames go in, a [`Observation`] comes out.

use anyhow::{Result, ensure};

use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::{CornerCard, Notice, Observation};
use tablesight_frame::{Cadence, Frame};

use crate::bump::follow_camera;
use crate::calibration::Calibration;
use crate::change::{Changes, mean_brightness};
use crate::follower::Follower;
use crate::grid::{Colour, Grid};
use crate::patch::whole;
use crate::refine::{Reading, is_there};
use crate::search::{Pass, Searcher};
use crate::settings::PipelineSettings;
use crate::sighting::Sighting;
use crate::summary::Summary;
use crate::tracker::Tracker;

/// Frames beyond this rate are skipped: hands are slow, and a change is reported within half a second even so.
pub const LOOKS_PER_SECOND: f64 = 10.0;
/// The pause between searches for the corner cards, in a picture that is changing and in one that is not.
const SEEKING_PAUSES_S: (f64, f64) = (0.5, 3.0);
const SMALLEST_PICTURE: u32 = 64;

/// Not `Send`, because the tag detector is not: make it on the thread that will use it.
pub struct Pipeline {
    settings: PipelineSettings,
    searcher: Searcher,
    cadence: Cadence,
    follower: Option<Follower>,
    /// Watches for stillness until there is a follower.
    seeking: Option<Seeking>,
    /// What was known before the eye last had to calibrate anew.
    remembered: Option<Tracker>,
    latest: Option<Frame>,
    summary: Summary,
}

struct Seeking {
    changes: Changes,
    searched_s: f64,
    searches: u32,
}

impl Pipeline {
    pub fn new(settings: PipelineSettings) -> Result<Self> {
        // OpenCV's thread pool costs more processor time than it saves on regions this small.
        opencv::core::set_num_threads(1)?;
        Ok(Self {
            settings,
            searcher: Searcher::new()?,
            cadence: Cadence::per_second(LOOKS_PER_SECOND),
            follower: None,
            seeking: None,
            remembered: None,
            latest: None,
            summary: Summary::default(),
        })
    }

    pub fn observation(&self) -> &Observation<VisionFrame> {
        &self.summary.observation
    }

    /// Takes in a frame, and says whether the sight changed in anything but its time.
    pub fn look(&mut self, frame: &Frame) -> Result<bool> {
        if !frame.still && !self.cadence.takes(frame.time_s) {
            return Ok(false);
        }
        let size = frame.picture.size();
        ensure!(
            size.0.min(size.1) >= SMALLEST_PICTURE,
            "a picture of {} x {} pixels is too small to show corner cards",
            size.0,
            size.1
        );
        let grid = Grid::over(size);
        let colours = grid.colours(&frame.picture)?;
        let earlier = self.latest.replace(frame.clone());
        if earlier.as_ref().is_some_and(|earlier| earlier.picture.size() != size) {
            self.calibrate_anew();
        }
        // A photograph stands alone, and the one before it may be hundreds of megabytes.
        let earlier = earlier.filter(|_| !frame.still);
        let before = self.summary.observation.clone();
        match &mut self.follower {
            _ if frame.still => self.study(frame, None, Changes::new(grid, colours, frame.time_s))?,
            Some(follower) => follower.follow(frame, colours, &mut self.searcher, &self.settings)?,
            None => self.seek(frame, earlier.as_ref(), grid, colours)?,
        }
        Ok(self.summarise(frame, before))
    }

    /// Call after the last frame. A clip too short or too shaky to have come to rest is judged by that frame.
    pub fn finish(&mut self) -> Result<bool> {
        match self.latest.clone() {
            Some(frame) if self.follower.is_none() && !frame.still => self.look(&Frame { still: true, ..frame }),
            _ => Ok(false),
        }
    }

    /// Changes the settings, and says whether that changed the sight. Pieces keep their ids.
    pub fn configure(&mut self, settings: PipelineSettings) -> Result<bool> {
        let old = std::mem::replace(&mut self.settings, settings);
        let Some(frame) = self.latest.clone().filter(|_| old != self.settings) else { return Ok(false) };
        let kit_scale = self.summary.observation.kit_scale;
        if old.print_scale_of(kit_scale) != self.settings.print_scale_of(kit_scale) || old.lens != self.settings.lens {
            self.calibrate_anew();
            return if frame.still { self.look(&frame) } else { Ok(false) };
        }
        let before = self.summary.observation.clone();
        if let Some(follower) = &mut self.follower {
            follower.refit(&frame, &self.settings);
        }
        Ok(self.summarise(&frame, before))
    }

    /// Takes the table frame afresh from where the corner cards now lie.
    pub fn calibrate_anew(&mut self) {
        self.remembered = self.follower.take().map(|follower| follower.tracker).or(self.remembered.take());
        self.seeking = None;
    }

    fn summarise(&mut self, frame: &Frame, mut before: Observation<VisionFrame>) -> bool {
        if let Some(follower) = &self.follower {
            self.summary.update(follower, &follower.look(frame, &self.settings));
            // With no pieces out yet, a moved card is someone still laying the table.
            if self.summary.take_card_moved() && self.summary.observation.table.pieces.is_empty() {
                self.calibrate_anew();
            }
        }
        self.summary.observation.table_in_view = self.follower.as_ref().is_some_and(|follower| follower.lost.is_none());
        (self.summary.observation.table.time_s, before.table.time_s) = (frame.time_s, frame.time_s);
        self.summary.observation != before
    }

    /// Looks for the corner cards now and then, cheaply, and studies the picture once they are all there.
    fn seek(&mut self, frame: &Frame, earlier: Option<&Frame>, grid: Grid, colours: Vec<Colour>) -> Result<()> {
        const STEADY_SHARE: f64 = 0.12;
        let Some(seeking) = &mut self.seeking else {
            let changes = Changes::new(grid, colours, frame.time_s);
            self.seeking = Some(Seeking { changes, searched_s: f64::NEG_INFINITY, searches: 0 });
            return Ok(());
        };
        let Seeking { changes, searched_s, searches } = seeking;
        changes.update(&colours, frame.time_s)?;
        let waited_s = frame.time_s - *searched_s;
        let changed = changes.all_still_for(whole(&frame.picture)) < waited_s;
        let steady = changes.moving_share() < STEADY_SHARE;
        let pause_s = if changed && steady { SEEKING_PAUSES_S.0 } else { SEEKING_PAUSES_S.1 };
        if waited_s < pause_s || frame.time_s - changes.started_s < 0.15 {
            return Ok(());
        }
        (*searched_s, *searches) = (frame.time_s, *searches + 1);
        // A quick search is enough for the corner cards' large tags, except in poor light.
        let pass = if *searches % 4 == 2 { Pass::Sharpened } else { Pass::Plain };
        let quick = self.searcher.search_either_way(&frame.picture, &[pass])?;
        let sightings = Sighting::gather(&frame.picture, &quick)?;
        if let Some(cause) = Calibration::missing_cards(&sightings) {
            self.report_no_table(cause, &sightings, mean_brightness(&colours));
            return Ok(());
        }
        changes.restart(colours);
        let changes = changes.clone();
        self.study(frame, earlier, changes)
    }

    /// Searches the whole picture in every way, and calibrates from it. What has moved since `earlier` is in a hand.
    fn study(&mut self, frame: &Frame, earlier: Option<&Frame>, changes: Changes) -> Result<()> {
        let detections = self.searcher.search_either_way(&frame.picture, &Pass::ALL)?;
        let mut sightings = Sighting::gather(&frame.picture, &detections)?;
        if let Some(earlier) = earlier {
            let was_there = |reading: &Reading| {
                changes.is_settled(reading.quad.rect())
                    || is_there(&earlier.picture, reading.id, reading.quad).unwrap_or(false)
            };
            sightings.retain(|sighting| sighting.readings.iter().any(was_there));
        }
        let followed = || {
            let follower = self.follower.as_ref()?;
            follow_camera(&follower.calibration, &follower.tracker.things, &sightings, &self.settings)
        };
        let fresh = Calibration::of_picture(&frame.picture, &sightings, self.searcher.mirrored, &self.settings)?;
        let calibration = match fresh.or_else(|cause| followed().ok_or(cause)) {
            Ok(calibration) => calibration,
            Err(cause) => {
                self.report_no_table(cause, &sightings, changes.brightness());
                return Ok(());
            }
        };
        self.calibrate_anew();
        let tracker = self.remembered.take().unwrap_or_else(Tracker::new);
        self.follower = Some(Follower::start(calibration, tracker, changes, sightings, frame, &self.settings));
        self.summary.forget_cards();
        Ok(())
    }

    fn report_no_table(&mut self, cause: Notice<VisionFrame>, sightings: &[Sighting], brightness: f32) {
        const TOO_DARK: f32 = 25.0;
        let observation = &mut self.summary.observation;
        observation.corner_cards = [0, 1, 2, 3].map(|card| {
            let found = sightings.iter().find(|sighting| sighting.corner_card() == Some(card));
            found.map_or(CornerCard::NotFound, |sighting| CornerCard::Seen(sighting.centre()))
        });
        observation.notices = (brightness < TOO_DARK).then_some(Notice::TooDark).into_iter().chain([cause]).collect();
    }
}
