//! Boils what is known of the table down to an [`Observation`], and decides when the table counts as changed.

use std::collections::BTreeMap;

use anyhow::Result;

use tablesight_core::geometry::{Camera, VisionFrame, VisionSpot};
use tablesight_core::observation::{CornerCard, Notice, Observation, SeenDie};
use tablesight_core::table::{Piece, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_frame::Picture;

use crate::calibrate::with_fourth_corner;
use crate::context::{FrameContext, TableModel};
use crate::detect::Detection;
use crate::follower::Follower;
use crate::quality::{is_too_dark, layout_notices, picture_notices, quality};
use crate::track::Track;

/// Less than this is a better measurement, not a move.
const LEAST_MOVE_MM: f64 = 3.0;
/// How long people are told of a moved corner card.
const CARD_NOTICE_S: f64 = 10.0;
/// How long the camera may be lost before people are told.
const LOST_NOTICE_S: f64 = 2.0;
/// The view's quality is judged this often, so that its figures hold still long enough to read.
const QUALITY_PAUSE_S: f64 = 2.0;
/// A swaying camera is reported when it is this far out. One that is nearer is reported along with the quality.
const SWAY_PX: f64 = 5.0;

#[derive(Default)]
pub struct Summary {
    pub observation: Observation<VisionFrame>,
    /// The pieces at the latest revision.
    revised: Option<Vec<Piece<VisionFrame>>>,
    revised_dice: Option<Vec<SeenDie<VisionFrame>>>,
    cards: [Option<VisionSpot>; 4],
    /// The corner card that moved last, and when.
    card_moved: Option<(u8, f64)>,
    card_just_moved: bool,
    picture_notices: Vec<Notice<VisionFrame>>,
    quality_due_s: f64,
}

impl Summary {
    pub fn update(&mut self, table: &TableModel, look: FrameContext, follower: Option<&Follower>) -> Result<()> {
        let lost_since_s = follower.and_then(Follower::lost_since_s);
        let believed: Vec<&Track> = table.tracker.believed().collect();
        let camera = table.calibration.camera();
        let is_quality_due =
            look.time_s >= self.quality_due_s && lost_since_s.is_none() && !follower.is_some_and(Follower::is_blurred);
        if is_quality_due || self.observation.camera.as_ref().is_none_or(|told| self.is_far_from(told, camera)) {
            self.observation.camera = Some(camera.clone());
        }
        self.follow_cards(&believed, look.time_s);
        let observation = &mut self.observation;
        observation.table_in_view = lost_since_s.is_none();
        observation.layout = Some(table.calibration.layout.clone());
        observation.kit_scale = table.calibration.kit_scale;
        observation.toppers = toppers(&believed);
        observation.table.corners = with_fourth_corner(self.cards);
        let is_out_of_focus = follower.is_some_and(|follower| follower.is_out_of_focus(look.time_s));
        if !is_out_of_focus {
            observation.table.pieces = table.tracker.pieces();
        }
        let has_moved = self.revised.as_ref().is_none_or(|revised| !same_table(revised, &observation.table.pieces));
        if has_moved || self.revised_dice != observation.dice {
            self.revised_dice.clone_from(&observation.dice);
            self.revised = Some(observation.table.pieces.clone());
            observation.revision += 1;
        }
        if is_quality_due {
            self.quality_due_s = look.time_s + QUALITY_PAUSE_S;
            observation.quality = quality(table, &observation.table.corners);
            self.picture_notices = picture_notices(table, observation.quality, look.picture)?;
        }
        let lost = lost_since_s.filter(|since_s| look.time_s - since_s > LOST_NOTICE_S).map(|_| Notice::TableLost);
        let lost = lost.or(is_out_of_focus.then_some(Notice::OutOfFocus));
        let moved = self.card_moved.filter(|(_, when_s)| look.time_s - when_s < CARD_NOTICE_S);
        observation.notices = lost.into_iter().chain(layout_notices(table)).collect();
        observation.notices.extend(moved.map(|(card, _)| Notice::CornerCardMoved { card }));
        observation.notices.extend_from_slice(&self.picture_notices);
        Ok(())
    }

    pub fn report_no_table(
        &mut self,
        cause: Notice<VisionFrame>,
        detections: &[Detection],
        picture: &Picture,
    ) -> Result<()> {
        self.observation.corner_cards = [0, 1, 2, 3].map(|card| {
            let found = detections.iter().find(|detection| detection.corner_card() == Some(card));
            found.map_or(CornerCard::NotFound, |detection| CornerCard::Seen(detection.centre()))
        });
        self.observation.notices =
            is_too_dark(picture)?.then_some(Notice::TooDark).into_iter().chain([cause]).collect();
        Ok(())
    }

    fn is_far_from(&self, told: &Camera<VisionFrame>, camera: &Camera<VisionFrame>) -> bool {
        let shift = |at: &VisionSpot| Some(told.pixel_of(*at)?.distance_to(camera.pixel_of(*at)?));
        told != camera
            && (told.lens != camera.lens
                || self.cards.iter().flatten().any(|at| shift(at).is_none_or(|shift| shift > SWAY_PX)))
    }

    fn follow_cards(&mut self, believed: &[&Track], time_s: f64) {
        for track in believed {
            let Printed::CornerCard(card) = track.printed() else { continue };
            let at = track.reported.foot.at_height(0.0);
            if self.cards[usize::from(card)].replace(at).is_some_and(|earlier| earlier.distance_to(at) > LEAST_MOVE_MM)
            {
                self.card_moved = Some((card, time_s));
                self.card_just_moved = true;
            }
            let pixel = self
                .observation
                .camera
                .as_ref()
                .and_then(|camera| camera.pixel_of(at))
                .filter(|_| track.is_listed_seen());
            self.observation.corner_cards[usize::from(card)] = pixel.map_or(CornerCard::Hidden, CornerCard::Seen);
        }
    }

    /// Whether a corner card has moved since this was last asked.
    pub fn take_card_moved(&mut self) -> bool {
        std::mem::take(&mut self.card_just_moved)
    }

    /// For a new table frame, in which the cards' old places mean nothing.
    pub fn forget_cards(&mut self) {
        self.cards = [None; 4];
        self.card_moved = None;
        self.quality_due_s = 0.0;
    }
}

/// Of a figure's two toppers, one that is in view wins.
fn toppers(tracks: &[&Track]) -> BTreeMap<u8, Printed> {
    let mut toppers = BTreeMap::new();
    for track in tracks.iter().filter(|track| track.printed().is_topper()) {
        if let Some(PieceKind::Figure(figure)) = track.kind()
            && (track.is_listed_seen() || !toppers.contains_key(&figure))
        {
            toppers.insert(figure, track.printed());
        }
    }
    toppers
}

fn same_table(before: &[Piece<VisionFrame>], now: &[Piece<VisionFrame>]) -> bool {
    let same = |(a, b): (&Piece<_>, &Piece<_>)| {
        (a.id, a.kind, a.seen) == (b.id, b.kind, b.seen)
            && a.at.distance_to(b.at) < LEAST_MOVE_MM
            && !(a.facing.is_some() && a.has_turned_from(b))
    };
    before.len() == now.len() && before.iter().zip(now).all(same)
}
