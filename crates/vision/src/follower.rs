//! Keeps a calibrated table up to date. Each look finds the camera first, and is evidence only if it is sharp.

use anyhow::Result;
use tracing::info_span;

use crate::calibrate::{Calibration, missing_cards, pieces_have_another_scale};
use crate::context::{FrameContext, TableModel};
use crate::detect::{Detection, Pass, Searcher};
use crate::inspector::Inspector;
use crate::motion::{BackgroundModel, Focus, Motion, Sharpness, register, relocalise};
use crate::track::State;

/// The pause between searches for a lost camera: in its first second, and after that.
const SEEKING_PAUSES_S: (f64, f64) = (0.14, 0.3);
/// With nothing where it was for this long, the cards have been laid out anew.
const LAID_ANEW_S: f64 = 1.0;
/// After a long blur, the table is not reported until all that changed meanwhile is known, or for this long.
const CATCHING_UP_S: f64 = 0.8;
/// The calibration is refitted this long after the table has grown, by when its measurements have been averaged.
const REFIT_AFTER_S: f64 = 3.0;
/// A hand that comes, changes the table and goes within this time has been sped up.
const QUICKEST_VISIT_S: f64 = 0.35;
/// After that, every frame is looked at for this long.
const TIME_LAPSE_S: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Followed,
    /// The calibration is of no more use.
    CalibrateAnew,
}

struct Lost {
    since_s: f64,
    due_s: f64,
    searches: u32,
}

pub struct Follower {
    inspector: Inspector,
    focus: Focus,
    lost: Option<Lost>,
    /// When the focus was last lost, until the table has caught up with what happened then.
    unfocused_s: Option<f64>,
    refit_due_s: Option<f64>,
    /// How many tracks the latest fit had.
    fitted_tracks: usize,
    /// When the latest hand came into view, and when it was last there.
    visit_s: (f64, f64),
    time_lapse_until_s: f64,
}

impl Follower {
    pub fn new(table: &TableModel, background: BackgroundModel, blur: f64, time_s: f64) -> Self {
        Self {
            inspector: Inspector::new(background, table, time_s),
            focus: Focus::new(blur),
            lost: None,
            unfocused_s: None,
            refit_due_s: None,
            fitted_tracks: table.tracker.tracks().len(),
            visit_s: (time_s, time_s),
            time_lapse_until_s: f64::NEG_INFINITY,
        }
    }

    /// Since when the camera's place has been unknown.
    pub fn lost_since_s(&self) -> Option<f64> {
        self.lost.as_ref().map(|lost| lost.since_s)
    }

    /// Whether the latest look was no evidence.
    pub fn is_blurred(&self) -> bool {
        self.focus.is_hunting()
    }

    /// `None` if the latest look was no evidence.
    pub fn motion(&mut self) -> Option<Motion<'_>> {
        (self.lost.is_none() && !self.is_blurred()).then(|| self.inspector.motion())
    }

    pub fn is_out_of_focus(&self, time_s: f64) -> bool {
        self.focus.is_lost(time_s) || self.unfocused_s.is_some()
    }

    pub fn is_time_lapse(&self, time_s: f64) -> bool {
        time_s < self.time_lapse_until_s
    }

    pub fn follow(&mut self, look: FrameContext, table: &mut TableModel, searcher: &mut Searcher) -> Result<Outcome> {
        let mut blur = find_camera(look, table)?;
        if blur.is_none() {
            let Some(detections) = self.search_for_camera(look, table, searcher)? else { return Ok(Outcome::Followed) };
            let size = look.picture.size();
            let Some(calibration) =
                relocalise(&table.calibration, &table.landmarks(), &detections, size, searcher.mirrored)
            else {
                let is_long_lost = self.lost_since_s().is_some_and(|since_s| look.time_s - since_s > LAID_ANEW_S);
                let is_laid_anew = is_long_lost && missing_cards(&detections).is_none();
                return Ok(if is_laid_anew { Outcome::CalibrateAnew } else { Outcome::Followed });
            };
            adopt(look, table, calibration)?;
            blur = find_camera(look, table)?;
        }
        let Some(blur) = blur else { return Ok(Outcome::Followed) };
        self.lost = None;
        if self.focus.is_lost(look.time_s) {
            self.unfocused_s = Some(look.time_s);
        }
        match self.focus.judge(blur, look.time_s) {
            Sharpness::Blurred => return Ok(Outcome::Followed),
            Sharpness::Improved => self.inspector.owe_everything(),
            Sharpness::Usual => {}
        }
        let is_time_lapse = self.is_time_lapse(look.time_s);
        if !info_span!("motion").in_scope(|| self.inspector.compare(look, table, is_time_lapse))? {
            // So far from where it was fitted, the lens shows errors that it hid there.
            if let Some(calibration) = fitted_again(look, table)? {
                adopt(look, table, calibration)?;
            }
            self.inspector.start_afresh(look, table)?;
        }
        let evidence = info_span!("detect").in_scope(|| self.inspector.gather(look, table, searcher))?;
        let is_hand_in_view = evidence.is_hand_in_view;
        let changes = table.tracker.changes();
        info_span!("track").in_scope(|| table.tracker.update(evidence));
        self.inspector.settle(table);
        self.unfocused_s.take_if(|since_s| table.tracker.is_settled() || look.time_s - *since_s > CATCHING_UP_S);
        self.notice_time_lapse(look.time_s, is_hand_in_view, table.tracker.changes() != changes);
        Ok(self.refit_if_due(look, table))
    }

    /// `None` if no search is due. Until the camera is found nothing is judged, so the table stays as it was.
    fn search_for_camera(
        &mut self,
        look: FrameContext,
        table: &TableModel,
        searcher: &mut Searcher,
    ) -> Result<Option<Vec<Detection>>> {
        // One lost look is usually a blurred one, unless the picture has changed size.
        let patience_s = if is_same_size(look, table) { 0.05 } else { 0.0 };
        let lost = self.lost.get_or_insert(Lost { since_s: look.time_s, due_s: look.time_s + patience_s, searches: 0 });
        if look.time_s < lost.due_s {
            return Ok(None);
        }
        let _timing = info_span!("search for the table").entered();
        lost.searches += 1;
        lost.due_s =
            look.time_s + if look.time_s - lost.since_s < 1.0 { SEEKING_PAUSES_S.0 } else { SEEKING_PAUSES_S.1 };
        // The corner cards are enough, unless some are covered or the light is poor.
        let pass = match lost.searches {
            searches if searches % 12 == 6 => Pass::Sharpened,
            searches if searches % 3 == 0 => Pass::Plain,
            _ => Pass::Coarse,
        };
        let decoded = if lost.searches < 3 {
            searcher.search_whole(look.picture, pass)
        } else {
            searcher.search_either_way(look.picture, pass)
        };
        Detection::gather(look.picture, &decoded?).map(Some)
    }

    fn notice_time_lapse(&mut self, time_s: f64, is_hand_in_view: bool, has_changed: bool) {
        let (came_s, last_s) = self.visit_s;
        if is_hand_in_view {
            self.visit_s = (if time_s - last_s > 0.25 { time_s } else { came_s }, time_s);
        } else if has_changed && last_s - came_s < QUICKEST_VISIT_S {
            self.time_lapse_until_s = time_s + TIME_LAPSE_S;
        }
    }

    fn refit_if_due(&mut self, look: FrameContext, table: &mut TableModel) -> Outcome {
        let tracks = table.tracker.tracks().iter().filter(|track| track.is_listed()).count();
        if tracks * 5 > self.fitted_tracks * 6 {
            self.refit_due_s.get_or_insert(look.time_s + REFIT_AFTER_S);
        }
        if self.refit_due_s.take_if(|due_s| look.time_s >= *due_s).is_none() {
            return Outcome::Followed;
        }
        self.fitted_tracks = tracks;
        if pieces_have_another_scale(&table.calibration, &table.detections(), look.settings) {
            return Outcome::CalibrateAnew;
        }
        table.refit(look.settings);
        Outcome::Followed
    }
}

fn is_same_size(look: FrameContext, table: &TableModel) -> bool {
    let lens = &table.calibration.camera().lens;
    (lens.width, lens.height) == look.picture.size()
}

/// Moves the camera to where this look shows it, and gives the look's blur.
fn find_camera(look: FrameContext, table: &mut TableModel) -> Result<Option<f64>> {
    if !is_same_size(look, table) {
        return Ok(None);
    }
    let _timing = info_span!("find the camera").entered();
    let registration = register(look.picture.luma()?, table.calibration.camera(), table.landmarks().into_iter());
    Ok(registration.map(|registration| {
        table.calibration.rig.camera = registration.camera;
        registration.blur
    }))
}

fn fitted_again(look: FrameContext, table: &TableModel) -> Result<Option<Calibration>> {
    let mut landmarks = Vec::new();
    for track in table.tracker.tracks().iter().filter(|track| track.state == State::Seen) {
        let detection = look.measure_again(&track.located, &table.calibration)?;
        landmarks.extend(detection.map(|detection| (detection, track.located.placement.pose)));
    }
    Ok(table.calibration.moved_to(table.calibration.camera().clone(), landmarks))
}

/// Takes a calibration for the same table frame, and measures everything again through it.
fn adopt(look: FrameContext, table: &mut TableModel, calibration: Calibration) -> Result<()> {
    table.calibration = calibration;
    for track in table.tracker.tracks_mut() {
        let detection = look.measure_again(&track.located, &table.calibration)?;
        if let Some(detection) = detection {
            track.located.retrace(&detection, table.calibration.camera());
        }
    }
    Ok(())
}
