//! One printed thing, followed from look to look.

use std::f64::consts::FRAC_PI_4;

use anyhow::Result;
use opencv::core::Rect;

use tablesight_core::table::{PieceId, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_frame::Picture;

use crate::calibration::{Calibration, Placement};
use crate::change::Changes;
use crate::grid::Colour;
use crate::hands::Hands;
use crate::patch::rect_around;
use crate::quad::Quad;
use crate::refine::{is_there, refine};
use crate::settings::PipelineSettings;
use crate::sighting::Sighting;

/// Tags that shift by less than this have not moved, and their readings are averaged.
pub const UNMOVED_PX: f64 = 0.6;
/// The bare table is sampled this far round a place.
pub const SURROUNDINGS_MM: f64 = 110.0;

/// One look at the table, with all that is needed to judge it.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub time_s: f64,
    pub picture: &'a Picture,
    pub calibration: &'a Calibration,
    pub settings: &'a PipelineSettings,
    pub changes: &'a Changes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Seen,
    /// Not in its place, and perhaps in one of `hands`. `hands_seen_s` is when they were last in the picture.
    Missing {
        hands: Hands,
        since_s: f64,
        hands_seen_s: f64,
    },
    /// Something covers its place, or it lies there on its side.
    Hidden,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub id: PieceId,
    /// Averaged since it last moved.
    pub sighting: Sighting,
    /// What is reported. It changes only for good reason, so that a piece left alone never jitters.
    pub placement: Placement,
    pub state: State,
    pub seen_s: f64,
    /// `None` if the background has been taken afresh since it was last seen.
    pub surroundings: Option<Surroundings>,
}

impl Thing {
    /// It gets its own id once it is known to be new.
    pub fn new(sighting: Sighting, placement: Placement, seen_s: f64) -> Self {
        Self { id: PieceId(0), sighting, placement, state: State::Seen, seen_s, surroundings: None }
    }

    pub fn printed(&self) -> Printed {
        self.sighting.printed
    }

    pub fn kind(&self) -> Option<PieceKind> {
        self.printed().kind()
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.kind(), Some(PieceKind::Figure(_)))
    }

    /// Where each of its tags should appear, read lately or not.
    pub fn quads(&self, look: &Look) -> Vec<(u16, Quad)> {
        let rig = &look.calibration.rig;
        let quads = self.printed().tags().into_iter().filter_map(|tag| {
            let read = self.sighting.readings.iter().find(|reading| reading.id == tag.id).map(|reading| reading.quad);
            Some((tag.id, read.or_else(|| self.placement.pose.quad(tag, rig.print_scale, &rig.camera))?))
        });
        quads.collect()
    }

    /// The pixels round its tags.
    pub fn rect(&self, look: &Look) -> Rect {
        rect_around(self.quads(look).into_iter().flat_map(|(_, quad)| quad.0), 0.0)
    }

    pub fn is_there(&self, look: &Look) -> Result<bool> {
        for (id, quad) in self.quads(look) {
            if is_there(look.picture, id, quad)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Its tags as they are now, where any is within a few pixels of its place.
    pub fn read_again(&self, look: &Look) -> Result<Option<Sighting>> {
        let mut readings = Vec::new();
        for (id, quad) in self.quads(look) {
            readings.extend(refine(look.picture, id, quad)?);
        }
        Ok((!readings.is_empty()).then(|| Sighting { printed: self.printed(), readings }))
    }

    /// How far `sighting` is from the last one, by the tags that they share.
    pub fn shift_px(&self, sighting: &Sighting) -> Option<f64> {
        let shifts = sighting.readings.iter().filter_map(|new| {
            let old = self.sighting.readings.iter().find(|old| old.id == new.id)?;
            Some(old.quad.distance_to(&new.quad) - 2.0 * old.noise_px.hypot(new.noise_px))
        });
        shifts.reduce(f64::max)
    }

    /// Takes in a sighting of it, in its old place or a new one.
    pub fn see(&mut self, sighting: Sighting, look: &Look) {
        (self.state, self.seen_s) = (State::Seen, look.time_s);
        if self.shift_px(&sighting).is_some_and(|shift| shift < UNMOVED_PX) {
            for new in sighting.readings {
                match self.sighting.readings.iter_mut().find(|old| old.id == new.id) {
                    Some(old) => old.average_with(&new),
                    None => self.sighting.readings.push(new),
                }
            }
        } else if let Some(new) = look.calibration.place(&sighting, look.settings) {
            // A half-covered tag places it poorly, and is no reason to forget a good sighting.
            if self.is_elsewhere(&new)
                || new.error_mm < 3.0 * self.placement.error_mm
                || self.sighting.readings.is_empty()
            {
                self.sighting = sighting;
                self.consider(new);
            }
        }
    }

    pub fn place_again(&mut self, look: &Look) {
        if let Some(new) = look.calibration.place(&self.sighting, look.settings) {
            self.consider(new);
        }
    }

    /// Reports a new place if it is clearly another, or clearly better known.
    fn consider(&mut self, new: Placement) {
        const CLEARLY_BETTER: f64 = 0.85;
        if self.is_elsewhere(&new) || new.error_mm < CLEARLY_BETTER * self.placement.error_mm {
            self.placement = new;
        }
    }

    /// Whether its centre or its end differs from the reported one by more than the two errors allow.
    fn is_elsewhere(&self, new: &Placement) -> bool {
        let end =
            |placement: &Placement| placement.foot.step(placement.pose.heading, self.printed().paper_mm().0 / 2.0);
        let (old, doubt_mm) = (&self.placement, new.error_mm.hypot(self.placement.error_mm));
        new.foot.distance_to(old.foot) > doubt_mm || end(new).distance_to(end(old)) > 2.0 * doubt_mm
    }

    pub fn go_missing(&mut self, hands: Hands, time_s: f64) {
        self.state = match self.state {
            State::Missing { hands: earlier, since_s, .. } => {
                State::Missing { hands: hands.with(earlier), since_s, hands_seen_s: time_s }
            }
            _ => State::Missing { hands, since_s: time_s, hands_seen_s: time_s },
        };
    }
}

/// The cells round a thing, as they looked when it was last seen.
#[derive(Clone, Debug)]
pub struct Surroundings(pub Vec<(usize, Colour)>);

impl Surroundings {
    pub fn of(thing: &Thing, look: &Look) -> Option<Self> {
        let ring = (0..8).map(|step| thing.placement.foot.step(f64::from(step) * FRAC_PI_4, SURROUNDINGS_MM));
        let rect = rect_around(ring.filter_map(|spot| look.calibration.camera().pixel_of(spot)), 0.0);
        let cells: Vec<_> =
            look.changes.grid.cells_in(rect).map(|cell| (cell, look.changes.colour_at_rest(cell))).collect();
        (!cells.is_empty()).then_some(Self(cells))
    }
}
