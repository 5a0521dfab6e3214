//! Keeps the list of dice up to date. It reads only where something has come to rest, and lists a throw as a whole.

use std::collections::BTreeSet;

use anyhow::Result;

use tablesight_core::geometry::{VisionFrame, VisionSpot};
use tablesight_core::observation::SeenDie;

use super::reading::{DiceReader, Reading, Tile, USUAL_DIE_MM};
use super::viewpoint::{Place, Viewpoint};
use crate::calibrate::Calibration;
use crate::context::FrameContext;
use crate::motion::Motion;

/// How far beyond the corner cards a die may land.
const BEYOND_CARDS_MM: f64 = 150.0;
/// With a hand that stays in view, dice are read once nothing more has come to rest for this long.
const QUIET_S: f64 = 0.45;
/// And after this long in any case.
const LONGEST_WAIT_S: f64 = 1.5;
/// A die is read in this many looks before it is listed, since it may still be turning where it lies.
const LEAST_LOOKS: u8 = 2;
/// And in this many if it cannot be read for sure.
const MOST_LOOKS: u8 = 3;
/// A die that seems to have shifted by less has not been touched.
const UNMOVED_MM: f64 = 3.0;

struct WatchedDie {
    reading: Reading,
    looks: u8,
    read_s: f64,
}

#[derive(Default)]
pub struct DiceWatcher {
    dice: Vec<WatchedDie>,
    /// `None` before the first search.
    listed: Option<Vec<SeenDie<VisionFrame>>>,
    owed: BTreeSet<Tile>,
    /// When the first of the waiting work arose, and when the latest did.
    owed_s: Option<(f64, f64)>,
    /// When the background was taken that the dice were last sought against.
    background_s: Option<f64>,
}

impl DiceWatcher {
    pub fn listed(&self) -> Option<&[SeenDie<VisionFrame>]> {
        self.listed.as_deref()
    }

    /// Searches a whole picture that stands alone.
    pub fn survey(&mut self, look: FrameContext, calibration: &Calibration) -> Result<()> {
        let reader = reader_of(look, calibration)?;
        let found = reader.search(whole_table(calibration), &[]);
        self.listed = Some(found.iter().map(|reading| seen(reading, reader.viewpoint)).collect());
        Ok(())
    }

    pub fn follow(&mut self, look: FrameContext, calibration: &Calibration, mut motion: Motion) -> Result<()> {
        let now_s = look.time_s;
        let tiles = self.owed.len();
        if self.background_s.replace(motion.since_s()) != Some(motion.since_s()) {
            self.owed.extend(whole_table(calibration));
        }
        for spot in motion.take_settled() {
            if calibration.card_outline().distance_to(spot) <= BEYOND_CARDS_MM {
                let at = Place::new(spot.x, spot.y);
                self.owed.extend(Tile::covering(at.add_scalar(-USUAL_DIE_MM), at.add_scalar(USUAL_DIE_MM)));
            }
        }
        let moved_s = |die: &WatchedDie| motion.moved_s(spot_of(&die.reading), USUAL_DIE_MM / 2.0);
        let is_stale = |die: &WatchedDie| moved_s(die) > die.read_s || motion.since_s() > die.read_s;
        let is_stirring = self.owed.len() > tiles || self.dice.iter().any(|die| moved_s(die) >= now_s);
        if is_stirring || self.owed_s.is_none() && self.dice.iter().any(is_stale) {
            self.owed_s = Some((self.owed_s.map_or(now_s, |(first_s, _)| first_s), now_s));
        }
        let is_due = self.owed_s.is_some_and(|(first_s, latest_s)| {
            !motion.is_hand_in_view() && !is_stirring
                || now_s - latest_s >= QUIET_S
                || now_s - first_s >= LONGEST_WAIT_S
        });
        // The first of a die's looks need not wait for the rest of its handful.
        let can_begin = !motion.is_hand_in_view() && !self.owed.is_empty();
        if !is_due && !can_begin && self.listed.is_some() && !self.dice.iter().any(WatchedDie::is_in_doubt) {
            return Ok(());
        }
        let reader = reader_of(look, calibration)?;
        self.dice.retain_mut(|die| {
            let is_readable = !motion.is_under_hand(spot_of(&die.reading));
            !(is_readable && is_stale(die) || die.is_in_doubt()) || die.read_again(&reader, now_s)
        });
        let known: Vec<Place> = self.dice.iter().map(|die| die.reading.at).collect();
        let found = reader.search(std::mem::take(&mut self.owed), &known);
        self.dice.extend(found.into_iter().map(|reading| WatchedDie { reading, looks: 1, read_s: now_s }));
        if (is_due || !is_stirring) && !self.dice.iter().any(WatchedDie::is_in_doubt) {
            self.owed_s = None;
            self.list(reader.viewpoint);
        }
        Ok(())
    }

    /// A die that is as it was keeps its very entry, so that the list changes only when the dice do.
    fn list(&mut self, viewpoint: Viewpoint) {
        let before = self.listed.take().unwrap_or_default();
        let entry = |die: &WatchedDie| {
            let now = seen(&die.reading, viewpoint);
            let is_same = |was: &&SeenDie<_>| (was.at, was.value, was.sure) == (now.at, now.value, now.sure);
            *before.iter().find(is_same).unwrap_or(&now)
        };
        self.listed = Some(self.dice.iter().map(entry).collect());
    }
}

impl WatchedDie {
    fn is_in_doubt(&self) -> bool {
        self.looks < if self.reading.is_sure() { LEAST_LOOKS } else { MOST_LOOKS }
    }

    /// False if it has gone.
    fn read_again(&mut self, reader: &DiceReader, time_s: f64) -> bool {
        let Some(fresh) = reader.read(self.reading.at) else { return false };
        self.read_s = time_s;
        let has_stayed = (fresh.at - self.reading.at).norm() < UNMOVED_MM;
        let has_turned = fresh.is_sure() && fresh.value() != self.reading.value();
        if has_stayed && !has_turned && self.is_in_doubt() {
            self.looks += 1;
            self.reading = self.reading.averaged_with(fresh, self.looks);
        } else if !has_stayed || has_turned || fresh.is_sure() && !self.reading.is_sure() {
            self.reading = Reading { at: if has_stayed { self.reading.at } else { fresh.at }, ..fresh };
            self.looks = 1;
        }
        self.reading.is_die()
    }
}

fn reader_of<'a>(look: FrameContext<'a>, calibration: &'a Calibration) -> Result<DiceReader<'a>> {
    Ok(DiceReader { yuv: look.picture.fine_yuv()?, viewpoint: Viewpoint::Calibrated(calibration.camera()) })
}

fn whole_table(calibration: &Calibration) -> impl Iterator<Item = Tile> {
    let outline = calibration.card_outline();
    let (low, high) = outline.bounds();
    let low = Place::new(low.x, low.y).add_scalar(-BEYOND_CARDS_MM);
    let high = Place::new(high.x, high.y).add_scalar(BEYOND_CARDS_MM);
    Tile::covering(low, high)
}

fn spot_of(reading: &Reading) -> VisionSpot {
    VisionSpot::on_table(reading.at.x, reading.at.y)
}

fn seen(reading: &Reading, viewpoint: Viewpoint) -> SeenDie<VisionFrame> {
    SeenDie {
        at: spot_of(reading),
        value: reading.value(),
        sure: reading.is_sure(),
        colour: reading.colour,
        edge_px: reading.edge_mm * viewpoint.px_per_mm(reading.at).unwrap_or_default(),
    }
}
