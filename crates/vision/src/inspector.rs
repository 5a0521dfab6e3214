//! Gathers one look's evidence: asks after every known tag, and searches where something may have arrived.

use std::collections::BTreeMap;

use anyhow::Result;
use opencv::core::Rect;

use crate::calibrate::{Calibration, Located, Support};
use crate::context::{FrameContext, TableModel};
use crate::detect::{Detection, Pass, Probe, Quad, Searcher, TagLook, grown};
use crate::motion::{BackgroundModel, HandTracker, Motion, Surroundings};
use crate::retries::Retries;
use crate::track::{Arrival, Evidence, Place, Presence, State, Track, TrackKey};

/// Tags that shift by less than this have not moved, and their measurements are averaged.
const UNMOVED_PX: f64 = 0.6;
/// The pause between measuring one more piece again: while some have had few looks, and after that.
const AVERAGING_PAUSES_S: (f64, f64) = (0.25, 1.0);
const ENOUGH_LOOKS: u8 = 3;
/// A tag that one look missed by chance shows in another.
const SECOND_SEARCH_S: f64 = 0.5;
/// When the light has changed by this much, as a logarithm, other tags may be readable.
const RELIT: f32 = 0.5;

/// What is remembered of one track's place.
#[derive(Default)]
struct Watch {
    /// When its tags were last measured or, while it is missing, its place was last judged.
    checked_s: f64,
    /// While it is missing.
    surroundings: Option<Surroundings>,
    is_bare: bool,
}

pub struct Inspector {
    background: BackgroundModel,
    hands: HandTracker,
    watches: BTreeMap<TrackKey, Watch>,
    retries: Retries,
    tag_look: Option<TagLook>,
    /// The light in which the tags looked like that.
    tag_look_gain: f32,
    /// The dimmest and the brightest light since everything was last searched.
    searched_gains: (f32, f32),
    second_search_s: Option<f64>,
    averaging_due_s: f64,
}

impl Inspector {
    pub fn new(background: BackgroundModel, table: &TableModel, time_s: f64) -> Self {
        Self {
            hands: HandTracker::new(&background, table.calibration.card_outline()),
            watches: BTreeMap::new(),
            retries: Retries::default(),
            tag_look: TagLook::of(&table.detections()),
            tag_look_gain: background.gain(),
            searched_gains: (0.0, 0.0),
            second_search_s: Some(time_s + SECOND_SEARCH_S),
            averaging_due_s: time_s,
            background,
        }
    }

    pub fn motion(&mut self) -> Motion<'_> {
        Motion { background: &mut self.background, hands: &self.hands }
    }

    pub fn owe_everything(&mut self) {
        self.background.owe_everything();
        self.searched_gains = (self.background.gain(), self.background.gain());
    }

    /// Compares a look with the background. False if the camera has moved too far for that.
    pub fn compare(&mut self, look: FrameContext, table: &TableModel, is_time_lapse: bool) -> Result<bool> {
        if !self.background.update(&look.picture.yuv()?, table.calibration.camera(), look.time_s) {
            return Ok(false);
        }
        self.hands.update(&self.background, is_time_lapse);
        let gain = self.background.gain();
        self.searched_gains = (self.searched_gains.0.min(gain), self.searched_gains.1.max(gain));
        let is_relit = self.searched_gains.1 - self.searched_gains.0 > RELIT;
        if is_relit || self.second_search_s.take_if(|due_s| look.time_s >= *due_s).is_some() {
            self.owe_everything();
        }
        Ok(true)
    }

    /// Takes this look as the background. What the old one knew of the table round each piece is kept.
    pub fn start_afresh(&mut self, look: FrameContext, table: &TableModel) -> Result<()> {
        for track in table.tracker.tracks() {
            let watch = self.watches.entry(track.key).or_default();
            watch.surroundings.get_or_insert_with(|| Surroundings::of(&track.located, &self.background));
        }
        let background = self.background.afresh(&look.picture.yuv()?, table.calibration.camera(), look.time_s);
        let hands = self.hands.for_new_background(&self.background, &background, table.calibration.card_outline());
        *self = Self { watches: std::mem::take(&mut self.watches), hands, ..Self::new(background, table, look.time_s) };
        self.owe_everything();
        Ok(())
    }

    pub fn gather(&mut self, look: FrameContext, table: &mut TableModel, searcher: &mut Searcher) -> Result<Evidence> {
        let luma = look.picture.luma()?;
        measure_raised_arrivals(look, table)?;
        let mut known: Vec<Quad> = Vec::new();
        let mut in_place = Vec::new();
        for track in table.tracker.tracks() {
            let quads: Vec<_> = table.calibration.quads_of(&track.located).collect();
            let is_there = quads.iter().any(|(id, quad)| Probe::new(*id, quad).is_there(luma));
            known.extend(quads.iter().filter(|_| is_there).map(|(_, quad)| *quad));
            in_place.push(is_there);
            self.watches.entry(track.key).or_insert(Watch { checked_s: look.time_s, ..Watch::default() });
        }
        self.measure_some_again(look, table, &in_place)?;
        let tracks = table.tracker.tracks();
        for (track, _) in tracks.iter().zip(&in_place).filter(|(_, is_there)| !**is_there) {
            self.owe_its_place(track);
        }
        let found = self.search(look, &table.calibration, searcher, &known)?;
        // A neighbour, or a figure that has just been put down, is no part of what the table looks like.
        let shown = tracks
            .iter()
            .zip(&in_place)
            .filter(|(track, is_there)| **is_there || track.is_figure() && self.may_lie_there(track));
        let shown: Vec<(Option<TrackKey>, &Located)> = shown
            .map(|(track, _)| (Some(track.key), &track.located))
            .chain(found.iter().map(|located| (None, located)))
            .collect();
        let mut places = BTreeMap::new();
        for (track, &is_there) in tracks.iter().zip(&in_place) {
            let presence = if is_there {
                self.presence_in_place(track)
            } else {
                self.presence_missing(track, &shown, look.time_s)
            };
            let is_settled = is_there && track.state == State::Seen;
            let hands = if is_settled {
                Default::default()
            } else {
                self.hands.near(&self.background, self.rect_of(&track.located))
            };
            places.insert(track.key, Place { presence, hands });
        }
        let arrivals = found.iter().map(|located| Arrival {
            hands: self.hands.near(&self.background, self.rect_of(located)),
            may_be_held: self.may_be_held(located),
            located: located.clone(),
        });
        let arrivals = arrivals.collect();
        self.hands.forget_searched(&self.background);
        Ok(Evidence {
            time_s: look.time_s,
            places,
            arrivals,
            hands: self.hands.in_view(),
            is_hand_in_view: self.hands.is_any_in_view(),
        })
    }

    /// Whether a missing figure is hidden, as when it lies on its side, and not merely under a hand that is taking it.
    fn may_lie_there(&self, track: &Track) -> bool {
        let is_touched =
            self.background.moved_s(self.rect_of(&track.located)) > self.watches[&track.key].checked_s - 1.0;
        !is_touched && track.missing().is_some_and(|missing| missing.is_listed_hidden && !missing.has_left)
    }

    /// Call once the tracker has drawn its conclusions.
    pub fn settle(&mut self, table: &TableModel) {
        let tracks = table.tracker.tracks();
        self.watches.retain(|key, _| tracks.iter().any(|track| track.key == *key));
        let mut held = Vec::new();
        for track in tracks {
            match track.state {
                State::Arriving { may_be_held: true, .. } => held.push(self.rect_of(&track.located)),
                // Whatever else is near, a tag that is read is part of the table as it lies.
                State::Arriving { .. } => self.background.absorb(self.rect_of(&track.located)),
                State::Seen if !self.watches.contains_key(&track.key) => {
                    self.background.absorb(self.rect_of(&track.located))
                }
                _ => {}
            }
        }
        self.hands.absorb_resting(&mut self.background, &held);
    }

    /// The background's pixels round a thing's tags.
    fn rect_of(&self, located: &Located) -> Rect {
        let pose = located.placement.pose;
        self.background
            .rect_around(located.printed.tags().into_iter().flat_map(|tag| pose.corners(tag, located.print_scale)))
    }

    fn may_be_held(&self, located: &Located) -> bool {
        /// From a tag to the edge of its paper or its figure, and of that figure's shadow.
        const OWN_REACH_MM: f64 = 18.0;
        if located.placement.support != Support::Unknown {
            return false;
        }
        let foot = located.placement.foot;
        let body = [foot, foot.at_height(foot.z + 60.0)]
            .map(|at| [-1.0, 1.0].map(|way| at.offset(0.0, way * OWN_REACH_MM, way * OWN_REACH_MM)));
        let tags = self.rect_of(located);
        let own =
            grown(tags, tags.width.min(tags.height) / 2) | self.background.rect_around(body.into_iter().flatten());
        self.hands.may_hold(&self.background, own)
    }

    fn presence_in_place(&mut self, track: &Track) -> Presence {
        if let Some(watch) = self.watches.get_mut(&track.key) {
            watch.surroundings = None;
        }
        Presence::InPlace {
            may_be_held: matches!(track.state, State::Arriving { .. }) && self.may_be_held(&track.located),
        }
    }

    /// A token turned on the spot, or nudged, barely changes the coarse picture.
    fn owe_its_place(&mut self, track: &Track) {
        let rect = self.rect_of(&track.located);
        let was_there = matches!(track.state, State::Seen | State::Arriving { .. });
        if was_there || self.background.moved_s(rect) > self.watches[&track.key].checked_s {
            self.background.owe(grown(rect, rect.width.min(rect.height) / 2));
        }
    }

    fn presence_missing(&mut self, track: &Track, shown: &[(Option<TrackKey>, &Located)], time_s: f64) -> Presence {
        /// Shadows and light may make a place look otherwise with nothing moving.
        const STALE_S: f64 = 0.6;
        let still_s = time_s - self.background.moved_s(self.rect_of(&track.located));
        let moved_s = self.background.moved_s(self.background.rect_around(Surroundings::reach(&track.located)));
        let Some(watch) = self.watches.get_mut(&track.key).filter(|_| !matches!(track.state, State::Arriving { .. }))
        else {
            return Presence::Covered { still_s };
        };
        if track.state == State::Seen || moved_s > watch.checked_s || time_s - watch.checked_s > STALE_S {
            let surroundings =
                watch.surroundings.get_or_insert_with(|| Surroundings::of(&track.located, &self.background));
            let others: Vec<&Located> =
                shown.iter().filter(|(key, _)| *key != Some(track.key)).map(|(_, located)| *located).collect();
            watch.is_bare = surroundings.is_bare(&track.located, &others, &self.background);
            watch.checked_s = time_s;
        }
        if watch.is_bare { Presence::Bare } else { Presence::Covered { still_s } }
    }

    /// Measures the pieces that something has passed over, since a card may have been turned about one tag. Otherwise
    /// it takes them in turn, to average their places and to catch a creep too slow to show as change.
    fn measure_some_again(&mut self, look: FrameContext, table: &mut TableModel, in_place: &[bool]) -> Result<()> {
        let tracks = table.tracker.tracks();
        let checked_s = |index: &usize| self.watches[&tracks[*index].key].checked_s;
        let mut due = Vec::new();
        let mut resting = Vec::new();
        for (index, track) in tracks.iter().enumerate().filter(|(index, track)| in_place[*index] && track.is_listed()) {
            match self.background.moved_s(self.rect_of(&track.located)) {
                moved_s if moved_s >= look.time_s => {}
                moved_s if moved_s > checked_s(&index) && self.has_shifted(look, track, &table.calibration)? => {
                    due.push(index)
                }
                _ => resting.push(index),
            }
        }
        if due.is_empty() && look.time_s >= self.averaging_due_s {
            let is_new = |index: &usize| tracks[*index].located.tags.iter().any(|(tag, _)| tag.looks < ENOUGH_LOOKS);
            let next =
                resting.iter().min_by(|a, b| is_new(b).cmp(&is_new(a)).then(checked_s(a).total_cmp(&checked_s(b))));
            self.averaging_due_s =
                look.time_s + if next.is_some_and(is_new) { AVERAGING_PAUSES_S.0 } else { AVERAGING_PAUSES_S.1 };
            due.extend(next);
        }
        for index in due {
            let track = &mut table.tracker.tracks_mut()[index];
            self.watches.entry(track.key).and_modify(|watch| watch.checked_s = look.time_s);
            let Some(fresh) = look.measure_again(&track.located, &table.calibration)? else { continue };
            let detection = track.located.detection(table.calibration.camera()).averaged_with(fresh, UNMOVED_PX);
            // Right under the camera, a piece that is lifted seems to stay in its place.
            if let Some(located) =
                table.calibration.locate(&detection, look.settings).filter(|located| !self.may_be_held(located))
            {
                track.remeasure(located);
            }
        }
        Ok(())
    }

    /// Whether any of its measured tags has left its place, or another has come into view.
    fn has_shifted(&self, look: FrameContext, track: &Track, calibration: &Calibration) -> Result<bool> {
        let luma = look.picture.luma()?;
        Ok(calibration.quads_of(&track.located).any(|(id, quad)| {
            let found = Probe::new(id, &quad).align(luma, Default::default(), 0.0);
            let was_measured = track.located.tags.iter().any(|(tag, _)| tag.id == id);
            found.map_or(was_measured, |found| !was_measured || found.shift.norm() > UNMOVED_PX)
        }))
    }

    fn search(
        &mut self,
        look: FrameContext,
        calibration: &Calibration,
        searcher: &mut Searcher,
        known: &[Quad],
    ) -> Result<Vec<Located>> {
        const PASSES: [Pass; 4] = [Pass::Plain, Pass::Sharpened, Pass::Darkened, Pass::Brightened];
        let Some(mut tag_look) = self.tag_look else { return Ok(Vec::new()) };
        if look.settings.base_lengths_mm.is_some() {
            tag_look = tag_look.with_markers();
        }
        tag_look.contrast *= f64::from((self.background.gain() - self.tag_look_gain).min(0.0).exp());
        let owed = self.background.take_owed(!self.hands.is_any_in_view());
        let mut known = known.to_vec();
        let mut decoded = Vec::new();
        let retries = self.retries.take_due(look.time_s).into_iter();
        for (rect, tries) in owed.into_iter().map(|rect| (rect, 0)).chain(retries) {
            let findings = searcher.search_where_tag_like(look.picture, rect, tag_look, &known, &PASSES)?;
            known.extend(findings.tags.iter().map(|tag| tag.quad));
            decoded.extend(findings.tags);
            self.retries.add(&findings.unread, tries + 1, look.time_s);
        }
        look.locate_all(&Detection::gather(look.picture, &decoded)?, calibration)
    }
}

/// Right under the camera, a piece that is being put down seems to stay in its place. Only its size tells.
fn measure_raised_arrivals(look: FrameContext, table: &mut TableModel) -> Result<()> {
    for track in table.tracker.tracks_mut() {
        if matches!(track.state, State::Arriving { .. })
            && track.located.placement.support == Support::Unknown
            && let Some(detection) = look.measure_again(&track.located, &table.calibration)?
            && let Some(located) = table.calibration.locate(&detection, look.settings)
        {
            track.remeasure(located);
        }
    }
    Ok(())
}
