//! Keeps a calibrated table up to date, searching only where something changed.

use anyhow::Result;
use opencv::core::Rect;

use tablesight_frame::{Frame, Picture};

use crate::bump::{camera_is_steady, follow_camera};
use crate::calibration::Calibration;
use crate::change::{Changes, Region};
use crate::grid::Colour;
use crate::hands::Hands;
use crate::patch::{grown, whole};
use crate::refine::Reading;
use crate::search::{Pass, Searcher};
use crate::settings::PipelineSettings;
use crate::sighting::Sighting;
use crate::sweep::Sweep;
use crate::thing::{Look, State};
use crate::tracker::Tracker;

/// How often the camera's steadiness is checked when nothing else calls for it.
const STEADINESS_PAUSE_S: f64 = 0.3;
/// How often one more thing is read again, to average its place and catch a creep too slow to show as change.
const AVERAGING_PAUSE_S: f64 = 0.15;
/// The calibration is refitted this long after the table changes, and this often otherwise.
const REFIT_AFTER_S: f64 = 2.0;
const REFIT_PAUSE_S: f64 = 20.0;
/// With more of the picture than this in motion, the camera is still shaking.
const SHAKING_SHARE: f64 = 0.12;
/// With more of the picture than this changed, a lamp was switched: no arm is so large.
const RELIT_SHARE: f64 = 0.45;
/// A region larger than this share of the picture is searched once, and left to the sweep for the rest.
const LARGE_REGION_SHARE: f64 = 0.06;

pub struct Follower {
    pub calibration: Calibration,
    pub tracker: Tracker,
    pub changes: Changes,
    /// Since when the camera has not been known to be where it was, and how often it has been sought.
    pub lost: Option<(f64, u32)>,
    sweep: Sweep,
    steadiness_due_s: f64,
    averaging_due_s: f64,
    averaging_turn: usize,
    refit_due_s: f64,
}

/// Borrows only what a [`Look`] needs, which leaves the tracker free to change.
macro_rules! look {
    ($follower:expr, $frame:expr, $settings:expr) => {
        &Look {
            time_s: $frame.time_s,
            picture: &$frame.picture,
            calibration: &$follower.calibration,
            settings: $settings,
            changes: &$follower.changes,
        }
    };
}

impl Follower {
    /// Starts from a search of the whole of `frame`. What `tracker` already knows keeps its ids.
    pub fn start(
        calibration: Calibration,
        tracker: Tracker,
        changes: Changes,
        sightings: Vec<Sighting>,
        frame: &Frame,
        settings: &PipelineSettings,
    ) -> Self {
        let mut follower = Self {
            calibration,
            tracker,
            changes,
            lost: None,
            sweep: Sweep::new(whole(&frame.picture)),
            steadiness_due_s: frame.time_s,
            averaging_due_s: frame.time_s,
            averaging_turn: 0,
            refit_due_s: frame.time_s + REFIT_PAUSE_S / 2.0,
        };
        follower.tracker.survey(sightings, look!(follower, frame, settings));
        follower
    }

    pub fn look<'a>(&'a self, frame: &'a Frame, settings: &'a PipelineSettings) -> Look<'a> {
        *look!(self, frame, settings)
    }

    pub fn follow(
        &mut self,
        frame: &Frame,
        colours: Vec<Colour>,
        searcher: &mut Searcher,
        settings: &PipelineSettings,
    ) -> Result<()> {
        let regions = self.changes.update(&colours, frame.time_s)?;
        let shaking = self.changes.moving_share() > SHAKING_SHARE;
        if !regions.is_empty() || shaking || self.lost.is_some() || frame.time_s >= self.steadiness_due_s {
            self.steadiness_due_s = frame.time_s + STEADINESS_PAUSE_S;
            if !camera_is_steady(&self.tracker.things, look!(self, frame, settings))? {
                return self.seek_camera(frame, colours, searcher, settings);
            }
            self.lost = None;
        }
        if self.changes.unjudged_share() > RELIT_SHARE && !shaking {
            let sightings = search_everywhere(searcher, &frame.picture, Pass::Plain)?;
            return self.start_afresh(sightings, frame, colours, settings);
        }
        regions.iter().for_each(|region| self.changes.accept(region));
        for region in &regions {
            self.judge(region, frame, searcher, settings)?;
        }
        self.check_touched(frame, searcher, settings)?;
        if regions.is_empty() {
            self.keep_up(frame, searcher, settings)?;
        }
        let look = look!(self, frame, settings);
        self.tracker.conclude(look)?;
        if !regions.is_empty() {
            self.tracker.note_surroundings(look);
        }
        Ok(())
    }

    fn judge(
        &mut self,
        region: &Region,
        frame: &Frame,
        searcher: &mut Searcher,
        settings: &PipelineSettings,
    ) -> Result<()> {
        let grid = self.changes.grid;
        let touches =
            |rect: Rect| grid.cells_in(rect & region.rect).any(|cell| region.cells.binary_search(&cell).is_ok());
        let look = look!(self, frame, settings);
        self.tracker.check(touches, region.hands, look)?;
        let large = f64::from(region.rect.area()) > LARGE_REGION_SHARE * f64::from(whole(look.picture).area());
        let passes: &[Pass] = if large { &[Pass::Plain] } else { &Pass::ALL };
        if large {
            self.sweep.hurry(touches);
        }
        // A region is already wider than what changed in it.
        let sightings = self.search(searcher, look.picture, grown(region.rect, self.tag_reach() / 4), passes)?;
        self.refit_due_s = self.refit_due_s.min(frame.time_s + REFIT_AFTER_S);
        self.tracker.admit(sightings, region.hands, look)
    }

    /// Checks each thing that a hand has passed over. A token turned on the spot barely changes the coarse picture.
    fn check_touched(&mut self, frame: &Frame, searcher: &mut Searcher, settings: &PipelineSettings) -> Result<()> {
        for index in 0..self.tracker.things.len() {
            let (thing, look) = (&mut self.tracker.things[index], look!(self, frame, settings));
            let rect = thing.rect(look);
            let touched = look.changes.all_still_for(rect) < frame.time_s - thing.seen_s;
            if thing.state == State::Seen && touched && look.changes.is_settled(rect) {
                thing.seen_s = frame.time_s;
                if !thing.is_there(look)? {
                    self.read_or_search(index, frame, searcher, settings)?;
                }
            }
        }
        Ok(())
    }

    /// Reads a thing again and, if it was in view and no longer reads, searches round its place.
    fn read_or_search(
        &mut self,
        index: usize,
        frame: &Frame,
        searcher: &mut Searcher,
        settings: &PipelineSettings,
    ) -> Result<()> {
        let (reach, look) = (self.tag_reach(), look!(self, frame, settings));
        let (thing, hands) = (&mut self.tracker.things[index], look.changes.hands_in_picture());
        if let Some(sighting) = thing.read_again(look)? {
            thing.see(sighting, look);
        } else if thing.state == State::Seen {
            thing.go_missing(hands, frame.time_s);
            let around = grown(thing.rect(look), reach);
            let sightings = self.search(searcher, look.picture, around, &Pass::ALL)?;
            self.tracker.admit(sightings, hands, look)?;
        }
        Ok(())
    }

    /// The work that can wait, a little at each look.
    fn keep_up(&mut self, frame: &Frame, searcher: &mut Searcher, settings: &PipelineSettings) -> Result<()> {
        if frame.time_s >= self.refit_due_s {
            self.refit(frame, settings);
            return Ok(());
        }
        let (reach, look) = (self.tag_reach(), look!(self, frame, settings));
        if let Some((tile, pass)) = self.sweep.next(frame.time_s) {
            let sightings = self.search(searcher, look.picture, grown(tile, reach / 2), &[pass])?;
            self.tracker.admit(sightings, Hands::NONE, look)?;
        }
        if frame.time_s < self.averaging_due_s || self.tracker.things.is_empty() {
            return Ok(());
        }
        self.averaging_due_s = frame.time_s + AVERAGING_PAUSE_S;
        self.averaging_turn = (self.averaging_turn + 1) % self.tracker.things.len();
        if look.changes.is_settled(self.tracker.things[self.averaging_turn].rect(look)) {
            self.read_or_search(self.averaging_turn, frame, searcher, settings)?;
        }
        Ok(())
    }

    /// Refits the calibration to the averaged sightings, and places everything again.
    pub fn refit(&mut self, frame: &Frame, settings: &PipelineSettings) {
        self.refit_due_s = frame.time_s + REFIT_PAUSE_S;
        let read = self.tracker.things.iter().filter(|thing| !thing.sighting.readings.is_empty());
        self.calibration.improve(&read.map(|thing| thing.sighting.clone()).collect::<Vec<Sighting>>(), settings);
        let look = look!(self, frame, settings);
        self.tracker.things.iter_mut().for_each(|thing| thing.place_again(look));
    }

    /// Until the camera is found again nothing is judged, so the table stays as it was.
    fn seek_camera(
        &mut self,
        frame: &Frame,
        colours: Vec<Colour>,
        searcher: &mut Searcher,
        settings: &PipelineSettings,
    ) -> Result<()> {
        let (since_s, tries) = self.lost.get_or_insert((frame.time_s, 0));
        let lost_s = frame.time_s - *since_s;
        // The first tries come quickly, then two a second; a camera that never stops shaking is tried as well.
        let due_s = f64::from(*tries) * if *tries < 4 { 0.15 } else { 0.5 };
        if lost_s < due_s || self.changes.moving_share() > SHAKING_SHARE && lost_s < due_s + 1.0 {
            return Ok(());
        }
        *tries += 1;
        let pass = if *tries % 4 == 3 { Pass::Sharpened } else { Pass::Plain };
        let sightings = search_everywhere(searcher, &frame.picture, pass)?;
        let followed = follow_camera(&self.calibration, &self.tracker.things, &sightings, settings);
        let calibration = match followed {
            // With nothing where it was, the cards have been laid out anew.
            None if lost_s > 1.0 => {
                Calibration::of_picture(&frame.picture, &sightings, searcher.mirrored, settings)?.ok()
            }
            followed => followed,
        };
        let Some(calibration) = calibration else { return Ok(()) };
        (self.calibration, self.lost) = (calibration, None);
        self.start_afresh(sightings, frame, colours, settings)
    }

    /// Takes the whole picture as the new background, and finds everything in it again.
    fn start_afresh(
        &mut self,
        sightings: Vec<Sighting>,
        frame: &Frame,
        colours: Vec<Colour>,
        settings: &PipelineSettings,
    ) -> Result<()> {
        self.changes.restart(colours);
        self.sweep.hurry(|_| true);
        self.refit_due_s = frame.time_s + REFIT_AFTER_S;
        let look = look!(self, frame, settings);
        self.tracker.find_again(look)?;
        self.tracker.note_surroundings(look);
        // Nothing tells an arm from the table now, so what is off the table may be in a hand.
        let grounded =
            |sighting: &Sighting| look.calibration.place(sighting, settings).is_some_and(|place| !place.unsupported);
        self.tracker.admit(sightings.into_iter().filter(grounded).collect(), Hands::NONE, look)
    }

    /// Pixels enough to hold any tag on this table, turned any way, with its rim.
    fn tag_reach(&self) -> i32 {
        (1.5 * self.readings().map(|reading| reading.quad.size()).fold(32.0, f64::max)) as i32
    }

    fn search(&self, searcher: &mut Searcher, picture: &Picture, rect: Rect, passes: &[Pass]) -> Result<Vec<Sighting>> {
        // Things are read again in turn, so the faintest follows a dimming light at once.
        let faintest = self.readings().map(|reading| reading.white - reading.black).reduce(f64::min).unwrap_or(0.0);
        Sighting::gather(picture, &searcher.search_knowing(faintest, picture, rect, passes)?)
    }

    fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.tracker.things.iter().flat_map(|thing| &thing.sighting.readings)
    }
}

/// For when the camera or the light has changed, and earlier readings say nothing of this picture.
fn search_everywhere(searcher: &mut Searcher, picture: &Picture, pass: Pass) -> Result<Vec<Sighting>> {
    Sighting::gather(picture, &searcher.search(picture, whole(picture), &[pass])?)
}
