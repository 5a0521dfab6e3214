//! Where a picture looks like a tag at all. Asking this is far cheaper than decoding.
//!
//! A line across a tag crosses several strong edges, whichever way it runs. Across an arm's outline or a shadow it
//! crosses one, and a table's grain is faint.

use opencv::core::Rect;

use tablesight_core::tags::Printed;
use tablesight_frame::Plane;

use super::detection::Detection;
use super::patch::grown;
use super::quad::Quad;
use crate::regions::connected_parts;

/// A window is about one tag wide: this many squares a side, each of this many samples a side.
const WINDOW: usize = 3;
const SAMPLES: usize = 8;
/// The edges of full contrast that a line across a window must cross: both ways together, and the lesser way.
const LEAST_CROSSINGS: (f32, f32) = (2.3, 0.8);
/// Of the known tags' contrast. A shadow halves it, and glare does worse.
const LEAST_CONTRAST_SHARE: f64 = 0.25;
/// Any tag fills several windows that overlap. Part of a toy fills one or two.
const LEAST_WINDOWS: usize = 3;
/// A patterned cloth or heavy noise passes all over, so only the windows with most detail are kept: this many, or this
/// share of them all.
const MOST_WINDOWS: (usize, f64) = (100, 0.012);

/// What the tags in this picture look like.
#[derive(Clone, Copy, Debug)]
pub struct TagLook {
    /// Of a token's tag, where it is smallest and where it is largest.
    pub least_px: f64,
    pub most_px: f64,
    /// In grey levels, of the fainter ones.
    pub contrast: f64,
}

impl TagLook {
    pub fn of(detections: &[Detection]) -> Option<Self> {
        let usual_mm = Printed::BaseCard(1).tags()[0].size_mm;
        let mut sizes = Vec::new();
        let mut contrasts = Vec::new();
        for detection in detections {
            for tag in &detection.tags {
                // A marker's size is not known until it has been placed.
                let is_marker = matches!(detection.printed, Printed::Marker(_));
                sizes.push(tag.quad.size() * if is_marker { 1.0 } else { usual_mm / detection.tag(tag).size_mm });
                contrasts.extend(Some(tag.white - tag.black).filter(|contrast| contrast.is_finite()));
            }
        }
        sizes.sort_by(f64::total_cmp);
        contrasts.sort_by(f64::total_cmp);
        let low = |sorted: &[f64]| sorted.get(sorted.len() / 8).copied();
        Some(Self { least_px: low(&sizes)?, most_px: *sizes.last()?, contrast: low(&contrasts)? })
    }

    /// Markers are printed as small as the camera can read.
    pub fn with_markers(self) -> Self {
        const LEAST_READABLE_PX: f64 = 20.0;
        Self { least_px: self.least_px.min(LEAST_READABLE_PX), ..self }
    }

    /// A window, with room for the whole of any tag that it has found.
    pub(super) fn with_room(&self, window: Rect) -> Rect {
        grown(window, (self.most_px - 0.5 * self.least_px) as i32)
    }
}

#[derive(Clone, Copy)]
struct Square {
    darkest: u8,
    lightest: u8,
    /// The sums of the steps between neighbouring samples.
    across: u32,
    down: u32,
}

impl Square {
    const BLANK: Self = Self { darkest: u8::MAX, lightest: 0, across: 0, down: 0 };

    fn at(luma: Plane, x: usize, y: usize, stride: usize) -> Self {
        let line = |row: usize| -> [u8; SAMPLES + 1] {
            let pixels = &luma.row(y + row * stride)[x..=x + SAMPLES * stride];
            std::array::from_fn(|column| pixels[column * stride])
        };
        let mut square = Self::BLANK;
        let mut above = line(0);
        for row in 1..=SAMPLES {
            let below = line(row);
            for column in 0..SAMPLES {
                square.darkest = square.darkest.min(above[column]);
                square.lightest = square.lightest.max(above[column]);
                square.across += u32::from(above[column].abs_diff(above[column + 1]));
                square.down += u32::from(above[column].abs_diff(below[column]));
            }
            above = below;
        }
        square
    }

    fn with(self, other: &Self) -> Self {
        Self {
            darkest: self.darkest.min(other.darkest),
            lightest: self.lightest.max(other.lightest),
            across: self.across + other.across,
            down: self.down + other.down,
        }
    }

    /// How much detail it has the lesser way, or 0 if it cannot be a tag.
    fn likeness(&self, look: TagLook) -> u32 {
        let contrast = f32::from(self.lightest.saturating_sub(self.darkest));
        let crossings = |steps: u32| steps as f32 / (contrast * (WINDOW * SAMPLES) as f32);
        let lesser = self.across.min(self.down);
        let is_tag_like = f64::from(contrast) > LEAST_CONTRAST_SHARE * look.contrast
            && crossings(self.across + self.down) > LEAST_CROSSINGS.0
            && crossings(lesser) > LEAST_CROSSINGS.1;
        if is_tag_like { lesser } else { 0 }
    }
}

/// The places in and beside `rect` that may hold a tag other than those `known`.
pub fn tag_like_windows(luma: Plane, rect: Rect, look: TagLook, known: &[Quad]) -> Vec<Rect> {
    let stride = (look.least_px / (WINDOW * SAMPLES) as f64).round().max(1.0) as i32;
    let side = SAMPLES as i32 * stride;
    let rect = grown(rect, side) & Rect::new(0, 0, luma.width as i32 - 1, luma.height as i32 - 1);
    let columns = (rect.width / side) as usize;
    let rows = (rect.height / side) as usize;
    let rect_of = |index: usize| {
        Rect::new(rect.x + (index % columns) as i32 * side, rect.y + (index / columns) as i32 * side, side, side)
    };
    let measure =
        |index: usize| Square::at(luma, rect_of(index).x as usize, rect_of(index).y as usize, stride as usize);
    let mut squares: Vec<Square> = (0..columns * rows).map(measure).collect();
    for quad in known {
        let covered = quad.rect() & rect;
        let span = |from: i32, length: i32, count: usize| {
            (from / side) as usize..(((from + length + side - 1) / side) as usize).min(count)
        };
        if !covered.empty() {
            for row in span(covered.y - rect.y, covered.height, rows) {
                squares[row * columns..][span(covered.x - rect.x, covered.width, columns)].fill(Square::BLANK);
            }
        }
    }
    let mut likeness = vec![0; squares.len()];
    for row in 0..(rows + 1).saturating_sub(WINDOW) {
        for column in 0..(columns + 1).saturating_sub(WINDOW) {
            let window = (row..row + WINDOW).flat_map(|row| &squares[row * columns + column..][..WINDOW]);
            likeness[(row + WINDOW / 2) * columns + column + WINDOW / 2] =
                window.fold(Square::BLANK, Square::with).likeness(look);
        }
    }
    let most = MOST_WINDOWS.0.max((MOST_WINDOWS.1 * likeness.len() as f64) as usize);
    let mut ranked: Vec<u32> = likeness.iter().copied().filter(|&likeness| likeness > 0).collect();
    let least = if ranked.len() > most { *ranked.select_nth_unstable_by(most, |a, b| b.cmp(a)).1 } else { 0 };
    let likely: Vec<bool> = likeness.iter().map(|&likeness| likeness > least).collect();
    let bounds = |part: Vec<usize>| part.into_iter().map(rect_of).reduce(|a, b| a | b);
    connected_parts(&likely, columns)
        .into_iter()
        .filter(|part| part.len() >= LEAST_WINDOWS)
        .filter_map(bounds)
        .map(|window| grown(window, side))
        .collect()
}
