//! Whether something newly seen is a piece already known. Token backs are all alike, so places must tell.

use tablesight_core::geometry::Polygon;
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::Printed;

use super::state::Track;
use crate::calibrate::Support;
use crate::motion::Hands;

/// A token that turns up this near a missing one is that token, nudged or turned over.
const SAME_PLACE_MM: f64 = 30.0;

/// Why an arrival is taken for a missing piece, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grounds {
    SameTag,
    SamePlace,
    /// It looks alike, and the missing one's place has been seen bare.
    PlaceLeft,
    /// It looks alike, and the missing one's place is under the same hand.
    Guess,
}

/// Whether the kit has only one of it.
pub fn is_unique(printed: Printed) -> bool {
    printed.kind() != Some(PieceKind::Token(Face::Down)) || printed.own_id().is_some()
}

/// Whether `old` could look like `new` after being moved or turned over.
pub(super) fn may_turn_into(old: &Track, new: &Track) -> bool {
    let is_flip = matches!(
        (old.kind(), new.kind()),
        (Some(PieceKind::Token(a)), Some(PieceKind::Token(b))) if (a == Face::Down) != (b == Face::Down)
    );
    let is_flip = is_flip && old.printed().own_id().or(new.printed().own_id()).is_none();
    // A screen that shows the table shows every move too.
    (is_flip || old.printed() == new.printed()) && is_undersized(old) == is_undersized(new)
}

pub(super) fn is_undersized(track: &Track) -> bool {
    track.reported.support == Support::Undersized
}

/// The grounds for taking `new`, which `hands` put down, for `old`; and how far that would have moved.
pub(super) fn claim(old: &Track, new: &Track, hands: Hands, tracks: &[Track]) -> Option<(Grounds, f64)> {
    let missing = old.missing().filter(|_| may_turn_into(old, new))?;
    let distance_mm = old.reported.foot.flat_distance_to(new.reported.foot);
    let is_alike = old.printed() == new.printed();
    let grounds = if is_alike && is_unique(new.printed()) {
        Grounds::SameTag
    } else if distance_mm < SAME_PLACE_MM {
        Grounds::SamePlace
    } else if missing.has_left {
        Grounds::PlaceLeft
    } else if missing.hands.shares_any(hands)
        && !is_under_figure(old, tracks)
        && (is_alike || distance_mm < 2.5 * SAME_PLACE_MM)
    {
        Grounds::Guess
    } else {
        return None;
    };
    Some((grounds, distance_mm))
}

/// Whether a figure's card lies over a chip's tag.
pub(super) fn is_under_figure(chip: &Track, tracks: &[Track]) -> bool {
    const TAG_REACH_MM: f64 = 8.0;
    cards_within(TAG_REACH_MM, chip, tracks).next().is_some()
}

/// Whether one lies over its very middle, so that a bare place beside the card says nothing. A card that was there
/// when the chip was read is under it, or beside it.
pub(super) fn is_buried(chip: &Track, tracks: &[Track]) -> bool {
    cards_within(1.0, chip, tracks).any(|figure| figure.key >= chip.read_before)
}

fn cards_within<'a>(mm: f64, chip: &'a Track, tracks: &'a [Track]) -> impl Iterator<Item = &'a Track> {
    let is_over = move |figure: &&Track| {
        let (length, width) = figure.printed().paper_mm();
        let pose = figure.reported.pose;
        pose.at.flat_distance_to(chip.reported.foot) < length
            && Polygon::rectangle(pose.at, pose.heading, length, width).distance_to(chip.reported.foot) < mm
    };
    let has_stayed = |figure: &&Track| figure.missing().is_none_or(|missing| !missing.has_left);
    let figures = tracks.iter().filter(|other| !chip.is_figure() && other.is_figure() && other.is_listed());
    figures.filter(has_stayed).filter(is_over)
}
