//! One printed thing, followed from look to look.

use tablesight_core::geometry::VisionFrame;
use tablesight_core::table::{Piece, PieceId, PieceKind};
use tablesight_core::tags::Printed;

use crate::calibrate::{Located, Placement};
use crate::motion::Hands;

/// Names a track while it stays in one place. The lower, the longer it has been there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TrackKey(pub(super) u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// Read, but not yet known to stay put, or to be one piece and not another.
    Arriving {
        since_s: f64,
        hands: Hands,
        may_be_held: bool,
    },
    Seen,
    Missing(Missing),
    /// Taken to have moved while its place could not be seen. If it is still there, that was wrong.
    Superseded {
        since_s: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Missing {
    pub since_s: f64,
    /// Those that may have taken it, and when the first of them came.
    pub hands: Hands,
    pub touched_s: f64,
    /// For how many looks in a row its place has been bare.
    pub bare_looks: u32,
    /// Its place was surely bare at some time, whatever covers it now.
    pub has_left: bool,
    /// People are told that it cannot be seen. A passing arm is not worth telling.
    pub is_listed_hidden: bool,
}

impl Missing {
    pub(super) fn since(since_s: f64, hands: Hands) -> Self {
        Self { since_s, hands, touched_s: since_s, bare_looks: 0, has_left: false, is_listed_hidden: false }
    }
}

#[derive(Clone, Debug)]
pub struct Track {
    pub key: TrackKey,
    /// The key that it had when it first came, which decides between two copies of one tag.
    pub(super) seniority: TrackKey,
    /// Tracks with lower keys were in their places when its tag was last read.
    pub(super) read_before: TrackKey,
    pub(super) id: PieceId,
    /// Averaged since it last moved.
    pub located: Located,
    /// It changes only for good reason, so that a piece left alone never jitters.
    pub reported: Placement,
    pub state: State,
}

impl Track {
    pub fn printed(&self) -> Printed {
        self.located.printed
    }

    pub fn kind(&self) -> Option<PieceKind> {
        self.printed().kind()
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.kind(), Some(PieceKind::Figure(_)))
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.state, State::Seen | State::Missing(_))
    }

    pub fn is_listed_seen(&self) -> bool {
        self.is_listed() && self.missing().is_none_or(|missing| !missing.is_listed_hidden)
    }

    pub fn missing(&self) -> Option<&Missing> {
        if let State::Missing(missing) = &self.state { Some(missing) } else { None }
    }

    /// Takes a better measurement. Its place is reported if it is clearly another, or clearly better known.
    pub fn remeasure(&mut self, located: Located) {
        const CLEARLY_BETTER: f64 = 0.85;
        let new = located.placement;
        let is_elsewhere = self.is_elsewhere(&new);
        if is_elsewhere || new.error_mm < CLEARLY_BETTER * self.reported.error_mm {
            self.reported = new;
        }
        // A half-covered tag places it poorly, and is no reason to forget a good measurement.
        if is_elsewhere || new.error_mm < 3.0 * self.reported.error_mm {
            self.located = located;
        }
    }

    /// Whether its centre or its end differs from the reported one by more than the two errors allow.
    fn is_elsewhere(&self, new: &Placement) -> bool {
        let end =
            |placement: &Placement| placement.foot.step(placement.pose.heading, self.printed().paper_mm().0 / 2.0);
        let old = &self.reported;
        let allowed_mm = new.error_mm.hypot(old.error_mm);
        new.foot.distance_to(old.foot) > allowed_mm || end(new).distance_to(end(old)) > 2.0 * allowed_mm
    }

    /// `None` for a corner card.
    pub(super) fn piece(&self) -> Option<Piece<VisionFrame>> {
        let Placement { pose, foot, seen_from, error_mm, .. } = self.reported;
        Some(Piece {
            id: self.id,
            kind: self.kind()?,
            at: foot,
            error_mm,
            card_heading: matches!(self.printed(), Printed::BaseCard(_)).then_some(pose.heading),
            facing: (self.printed().is_topper() || matches!(self.printed(), Printed::Marker(_)))
                .then_some(pose.heading),
            seen_from: self.is_figure().then_some(seen_from),
            seen: self.is_listed_seen(),
        })
    }
}
