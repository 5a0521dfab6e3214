//! Waits for a video to show the corner cards sharply, and then takes the first table from it.

use anyhow::Result;
use nalgebra::Vector2;

use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::Notice;
use tablesight_core::tags::{Printed, TAG_CELLS};

use crate::calibrate::{Calibration, Located, calibrate, missing_cards};
use crate::context::FrameContext;
use crate::detect::{Detection, Pass, Probe, Quad, Searcher};
use crate::motion::{BackgroundModel, register};
use crate::quality::MOST_BLUR;
use crate::statistics::median;

/// The pause between quick searches for the corner cards, and between slow ones, which find them in poor light too.
const QUICK_PAUSE_S: f64 = 0.25;
const SLOW_PAUSE_S: f64 = 1.5;
/// The pause after a picture that showed the cards and gave no table.
const FAILED_PAUSE_S: f64 = 0.8;
/// A picture is sharp if its blur is under either: in cells of a piece's tag, and in pixels.
const SHARP: (f64, f64) = (0.3, 1.0);
/// A softer one is taken once it has got no sharper for this long, or for this long if it has been sharper.
const SETTLED_S: (f64, f64) = (0.25, 2.0);
/// One that loses tags is taken only from a lens that has not moved for this long.
const FIXED_FOCUS_S: f64 = 3.0;
/// Blur that differs by less than this ratio is the same.
const CLEARLY_SHARPER: f64 = 0.93;

/// The first sharp look at a table.
pub struct FirstLook {
    pub calibration: Calibration,
    pub found: Vec<Located>,
    pub background: BackgroundModel,
}

pub enum Progress {
    Waiting,
    NoTable(Notice<VisionFrame>, Vec<Detection>),
    /// With only what has stayed put since, and the latest look's blur.
    Found(Box<FirstLook>, f64),
}

#[derive(Default)]
enum Stage {
    #[default]
    Searching,
    /// On the corner cards.
    Focusing(Vec<Detection>, BlurHistory),
    Confirming(Box<FirstLook>),
}

/// Each blur is with the time at which it began.
#[derive(Clone, Copy)]
struct BlurHistory {
    least: (f64, f64),
    latest: (f64, f64),
}

impl BlurHistory {
    const NONE: Self = Self { least: (f64::INFINITY, 0.0), latest: (f64::INFINITY, 0.0) };

    /// Takes in a look, and says whether waiting would give no better one.
    fn has_settled(&mut self, blur: f64, time_s: f64) -> bool {
        if blur < CLEARLY_SHARPER * self.least.0 {
            self.least = (blur, time_s);
        }
        if blur.min(self.latest.0) < CLEARLY_SHARPER * blur.max(self.latest.0) {
            self.latest = (blur, time_s);
        }
        if blur >= MOST_BLUR {
            return time_s - self.latest.1 >= FIXED_FOCUS_S;
        }
        time_s - self.least.1 >= if blur * CLEARLY_SHARPER < self.least.0 { SETTLED_S.0 } else { SETTLED_S.1 }
    }
}

#[derive(Default)]
pub struct Seeker {
    stage: Stage,
    quick_due_s: f64,
    slow_due_s: Option<f64>,
    slow_searches: u32,
}

impl Seeker {
    /// In a time-lapse, the table may rest for no longer than the very next frame.
    pub fn wants_next_frame(&self) -> bool {
        matches!(self.stage, Stage::Confirming(_))
    }

    pub fn look(&mut self, look: FrameContext, searcher: &mut Searcher) -> Result<Progress> {
        match std::mem::take(&mut self.stage) {
            Stage::Searching => self.search(look, searcher),
            Stage::Focusing(cards, history) => self.focus(look, searcher, cards, history),
            Stage::Confirming(first) => confirm(look, first),
        }
    }

    fn search(&mut self, look: FrameContext, searcher: &mut Searcher) -> Result<Progress> {
        if look.time_s < self.quick_due_s {
            return Ok(Progress::Waiting);
        }
        self.quick_due_s = look.time_s + QUICK_PAUSE_S;
        let mut cards = Detection::gather(look.picture, &searcher.search_either_way(look.picture, Pass::Coarse)?)?;
        if missing_cards(&cards).is_some() {
            if self.slow_due_s.is_some_and(|due_s| look.time_s < due_s) {
                return Ok(Progress::Waiting);
            }
            // Cards that only a slow search finds are sought as often as any, while the picture settles.
            self.slow_searches += 1;
            self.slow_due_s = Some(look.time_s + if self.slow_searches < 4 { 0.0 } else { SLOW_PAUSE_S });
            let pass = if self.slow_searches % 3 == 2 { Pass::Sharpened } else { Pass::Plain };
            cards = Detection::gather(look.picture, &searcher.search_either_way(look.picture, pass)?)?;
        }
        cards.retain(|detection| detection.corner_card().is_some());
        match missing_cards(&cards) {
            Some(cause) => Ok(Progress::NoTable(cause, cards)),
            None => self.focus(look, searcher, cards, BlurHistory::NONE),
        }
    }

    fn focus(
        &mut self,
        look: FrameContext,
        searcher: &mut Searcher,
        cards: Vec<Detection>,
        mut history: BlurHistory,
    ) -> Result<Progress> {
        let Some((blur, blur_px)) = blur_of(look, &cards)? else { return Ok(Progress::Waiting) };
        if blur > SHARP.0 && blur_px > SHARP.1 && !history.has_settled(blur, look.time_s) {
            self.stage = Stage::Focusing(cards, history);
            return Ok(Progress::Waiting);
        }
        let detections = searcher.survey(look.picture)?;
        let calibration = match calibrate(look.picture, &detections, searcher.mirrored, look.settings)? {
            Ok(calibration) => calibration,
            Err(cause) => {
                self.quick_due_s = look.time_s + FAILED_PAUSE_S;
                return Ok(Progress::NoTable(cause, detections));
            }
        };
        let found = look.locate_all(&detections, &calibration)?;
        let background = BackgroundModel::new(&look.picture.yuv()?, calibration.camera(), look.time_s);
        self.stage = Stage::Confirming(FirstLook { calibration, found, background }.into());
        Ok(Progress::Waiting)
    }
}

/// In cells of a piece's tag, and in pixels. `None` if the cards are no longer about where they were.
fn blur_of(look: FrameContext, cards: &[Detection]) -> Result<Option<(f64, f64)>> {
    let luma = look.picture.luma()?;
    let piece_mm = Printed::BaseCard(1).tags()[0].size_mm;
    let mut blurs = Vec::new();
    for card in cards {
        for tag in &card.tags {
            let cell_px = tag.quad.size() / TAG_CELLS as f64;
            let found = Probe::new(tag.id, &tag.quad).align(luma, Vector2::zeros(), 3.0 * cell_px);
            blurs
                .extend(found.map(|found| (found.blur_px / cell_px * card.tag(tag).size_mm / piece_mm, found.blur_px)));
        }
    }
    Ok(median(blurs.iter().map(|blur| blur.0)).zip(median(blurs.iter().map(|blur| blur.1))))
}

/// What has moved since the first look was in a hand.
fn confirm(look: FrameContext, mut first: Box<FirstLook>) -> Result<Progress> {
    let FirstLook { calibration, found, background } = &mut *first;
    let lens = &calibration.camera().lens;
    if (lens.width, lens.height) != look.picture.size() {
        return Ok(Progress::Waiting);
    }
    let luma = look.picture.luma()?;
    found.sort_by_key(|located| located.printed);
    let Some(registration) = register(luma, calibration.camera(), found.iter()) else { return Ok(Progress::Waiting) };
    calibration.rig.camera = registration.camera;
    let is_there = |(id, quad): (u16, Quad)| Probe::new(id, &quad).is_there(luma);
    found.retain(|located| {
        let has_stayed = calibration.quads_of(located).any(is_there);
        if !has_stayed {
            background.owe(background.rect_around(located.tags.iter().flat_map(|(_, corners)| *corners)));
        }
        has_stayed
    });
    Ok(Progress::Found(first, registration.blur))
}
