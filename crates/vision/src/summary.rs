//! Boils the follower's state down to a [`Observation`], and decides when the table counts as changed.

use std::collections::BTreeMap;

use tablesight_core::geometry::{VisionFrame, VisionSpot};
use tablesight_core::observation::{CornerCard, Notice, Observation};
use tablesight_core::table::{Piece, PieceKind};
use tablesight_core::tags::Printed;

use crate::follower::Follower;
use crate::quality::{layout_notices, picture_notices, quality};
use crate::thing::{Look, State, Thing};

/// Less than this is a better measurement, not a move.
const LEAST_MOVE_MM: f64 = 3.0;
/// How long people are told of a moved corner card.
const CARD_NOTICE_S: f64 = 10.0;
/// How long the camera may be lost before people are told.
const LOST_NOTICE_S: f64 = 2.0;
/// The view's quality is judged this often, so that its figures hold still long enough to read.
const QUALITY_PAUSE_S: f64 = 2.0;

#[derive(Default)]
pub struct Summary {
    pub observation: Observation<VisionFrame>,
    /// The pieces at the latest revision.
    revised: Option<Vec<Piece<VisionFrame>>>,
    cards: [Option<VisionSpot>; 4],
    /// The corner card that moved last, and when.
    card_moved: Option<(u8, f64)>,
    card_just_moved: bool,
    picture_notices: Vec<Notice<VisionFrame>>,
    quality_due_s: f64,
}

impl Summary {
    pub fn update(&mut self, follower: &Follower, look: &Look) {
        let things = &follower.tracker.things;
        self.follow_cards(things, look);
        let observation = &mut self.observation;
        observation.camera = Some(follower.calibration.camera().clone());
        observation.layout = Some(follower.calibration.layout.clone());
        observation.kit_scale = follower.calibration.kit_scale;
        observation.toppers = toppers(things);
        observation.table.corners = corners(self.cards);
        observation.table.pieces = follower.tracker.pieces();
        if self.revised.as_ref().is_none_or(|revised| !same_table(revised, &observation.table.pieces)) {
            self.revised = Some(observation.table.pieces.clone());
            observation.revision += 1;
        }
        if look.time_s >= self.quality_due_s {
            self.quality_due_s = look.time_s + QUALITY_PAUSE_S;
            observation.quality = quality(things, &corners(self.cards), look);
            self.picture_notices = picture_notices(things, observation.quality, look);
        }
        let lost =
            follower.lost.filter(|(since_s, _)| look.time_s - since_s > LOST_NOTICE_S).map(|_| Notice::TableLost);
        let moved = self.card_moved.filter(|(_, when_s)| look.time_s - when_s < CARD_NOTICE_S);
        observation.notices = lost.into_iter().chain(layout_notices(things)).collect();
        observation.notices.extend(moved.map(|(card, _)| Notice::CornerCardMoved { card }));
        observation.notices.extend_from_slice(&self.picture_notices);
    }

    fn follow_cards(&mut self, things: &[Thing], look: &Look) {
        for card in 0..4 {
            let Some(thing) = things.iter().find(|thing| thing.printed() == Printed::CornerCard(card)) else {
                continue;
            };
            let (index, at) = (usize::from(card), thing.placement.foot);
            if self.cards[index].replace(at).is_some_and(|earlier| earlier.distance_to(at) > LEAST_MOVE_MM) {
                (self.card_moved, self.card_just_moved) = (Some((card, look.time_s)), true);
            }
            let pixel = look.calibration.camera().pixel_of(at).filter(|_| thing.state == State::Seen);
            self.observation.corner_cards[index] = pixel.map_or(CornerCard::Hidden, CornerCard::Seen);
        }
    }

    /// Whether a corner card has moved since this was last asked.
    pub fn take_card_moved(&mut self) -> bool {
        std::mem::take(&mut self.card_just_moved)
    }

    /// For a new table frame, in which the cards' old places mean nothing.
    pub fn forget_cards(&mut self) {
        (self.cards, self.card_moved, self.quality_due_s) = ([None; 4], None, 0.0);
    }
}

/// The cards' centres. A card that was never found is taken to complete a parallelogram.
fn corners(cards: [Option<VisionSpot>; 4]) -> Vec<VisionSpot> {
    let mut corners: Vec<VisionSpot> = cards.into_iter().flatten().collect();
    if let [a, b, c] = corners[..] {
        let diagonals = [(a, b, c), (b, c, a), (c, a, b)];
        let longest = diagonals.into_iter().max_by(|x, y| x.0.distance_to(x.1).total_cmp(&y.0.distance_to(y.1)));
        let index = cards.iter().position(Option::is_none).unwrap_or(3);
        if let Some((from, to, opposite)) = longest {
            corners.insert(index, opposite.lerp(from.lerp(to, 0.5), 2.0));
        }
    }
    corners
}

/// Of a figure's two toppers, one that is in view wins.
fn toppers(things: &[Thing]) -> BTreeMap<u8, Printed> {
    let mut toppers = BTreeMap::new();
    for thing in things.iter().filter(|thing| thing.printed().is_topper()) {
        if let Some(PieceKind::Figure(figure)) = thing.kind()
            && (thing.state == State::Seen || !toppers.contains_key(&figure))
        {
            toppers.insert(figure, thing.printed());
        }
    }
    toppers
}

fn same_table(before: &[Piece<VisionFrame>], now: &[Piece<VisionFrame>]) -> bool {
    let same = |(a, b): (&Piece<_>, &Piece<_>)| {
        (a.id, a.kind, a.seen) == (b.id, b.kind, b.seen) && a.at.distance_to(b.at) < LEAST_MOVE_MM
    };
    before.len() == now.len() && before.iter().zip(now).all(same)
}
