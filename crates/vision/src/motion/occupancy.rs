//! Whether the place of a piece whose tags cannot be read is bare.
//!
//! The table under it may never have been seen, so the table's colours are learnt from the undisturbed places round it.

use std::ops::RangeInclusive;

use nalgebra::{Matrix2, Vector2};

use tablesight_core::geometry::{Camera, VisionFrame, VisionSpot};
use tablesight_core::table::PieceKind;
use tablesight_core::tags::Printed;

use super::background::BackgroundModel;
use super::grid::Colour;
use crate::calibrate::Located;
use crate::statistics::median;

/// The table is sampled this often, and this many times each way from a piece.
const PITCH_MM: f64 = 6.0;
const STEPS: i32 = 16;
/// A figure laid down stays within this distance of its foot, at least in part.
const FALLEN_REACH_MM: f64 = 60.0;
/// This much of something else at a figure's place may be the figure, lying down.
const FALLEN_FIGURE_MM2: f64 = 400.0;
const FALLEN_MINIATURE_MM2: f64 = 200.0;
/// This much of something else round a chip's place may be what shows of a hand that has the table's colour.
const HAND_SCRAPS_MM2: f64 = 1000.0;
/// An action figure, generously.
const BODY_HEIGHT_MM: f64 = 75.0;
const BODY_RADIUS_MM: f64 = 20.0;
/// A place is bare when this share of the piece's own paper shows the table, and this share has changed.
const BARE_SHARE: f64 = 0.8;
const CHANGED_SHARE: f64 = 0.1;
/// How much darker and lighter a shadow may make the table, as logarithms.
const SHADES: RangeInclusive<f32> = -0.43..=0.1;

/// The table round a piece, as it lay while the piece was there.
pub struct Surroundings {
    before: Vec<Colour>,
    taken_s: f64,
}

/// One place near a missing piece.
struct Sample {
    before: Colour,
    now: Colour,
    tolerance: Colour,
    /// It showed the piece's paper.
    is_paper: bool,
    /// It showed the middle of that, where a chip has its tag.
    is_middle: bool,
    /// It showed the piece, paper or body.
    is_own: bool,
    /// It shows another piece.
    is_taken: bool,
    is_within_reach: bool,
}

impl Sample {
    fn has_changed(&self) -> bool {
        !self.is_shade_of(self.now, self.before, 0.0..=0.0)
    }

    fn is_shade_of(&self, colour: Colour, lit: Colour, shades: RangeInclusive<f32>) -> bool {
        let shade = colour[0] - lit[0];
        (shade - shade.clamp(*shades.start(), *shades.end())).abs() < self.tolerance[0]
            && (colour[1] - lit[1]).abs() < self.tolerance[1]
            && (colour[2] - lit[2]).abs() < self.tolerance[2]
    }

    /// Whether `colour` is a common one among `bare`, in a shadow or out of it.
    fn is_among(&self, colour: Colour, bare: &[Colour]) -> bool {
        let mut alike = bare.iter().filter(|known| self.is_shade_of(colour, **known, SHADES));
        alike.nth((bare.len() / 30).max(1)).is_some()
    }

    /// Whether it shows something other than bare table.
    fn is_foreign(&self, bare: &[Colour]) -> bool {
        // A figure on a busy map has the map's colours, but not in the map's places.
        let is_covered = || {
            let shadow_left = self.is_shade_of(self.before, self.now, -0.9..=0.0);
            !self.is_own && self.has_changed() && !shadow_left && self.is_among(self.before, bare)
        };
        !self.is_among(self.now, bare) || is_covered()
    }
}

impl Surroundings {
    /// From the background, which leaves out whatever arm is there now.
    pub fn of(piece: &Located, background: &BackgroundModel) -> Self {
        Self { before: sampled(piece, background, |cell| background.background.at(cell)), taken_s: background.now_s }
    }

    /// The furthest places that [`Self::is_bare`] cares about.
    pub fn reach(piece: &Located) -> [VisionSpot; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| piece.placement.foot.offset(0.0, x * FALLEN_REACH_MM, y * FALLEN_REACH_MM))
    }

    /// `others` are the pieces that may be in the picture.
    pub fn is_bare(&self, piece: &Located, others: &[&Located], background: &BackgroundModel) -> bool {
        const MOST_BARE_COLOURS: usize = 90;
        let samples = self.compare(piece, others, background);
        let around = || samples.iter().filter(|sample| !sample.is_taken && !sample.is_own);
        let undisturbed: Vec<Colour> =
            around().filter(|sample| !sample.has_changed()).map(|sample| sample.now).collect();
        if undisturbed.len() < 20.max(around().count() / 3) {
            return false;
        }
        let bare: Vec<Colour> =
            undisturbed.iter().step_by(undisturbed.len().div_ceil(MOST_BARE_COLOURS)).copied().collect();
        let paper = || samples.iter().filter(|sample| sample.is_paper);
        let share = |count: usize| count as f64 / paper().count().max(1) as f64;
        // Glare or blur can spoil a tag that nobody has touched.
        let is_untouched = share(paper().filter(|sample| sample.has_changed()).count()) < CHANGED_SHARE;
        // A chip may lie under another piece, but a figure cannot.
        let middle = || samples.iter().filter(|sample| sample.is_middle);
        let shows_its_middle = middle().filter(|sample| !sample.is_foreign(&bare)).count() * 3 >= middle().count() * 2;
        let is_buried = !is_figure(piece)
            && !shows_its_middle
            && share(paper().filter(|sample| sample.is_taken && sample.is_foreign(&bare)).count()) > 0.5;
        let shows_table = |sample: &&Sample| !sample.is_foreign(&bare) || sample.is_taken;
        if is_untouched || is_buried || share(paper().filter(shows_table).count()) < BARE_SHARE {
            return false;
        }
        let is_disturbed = |sample: &&Sample| sample.is_paper || sample.is_within_reach && sample.has_changed();
        let foreign = samples.iter().filter(is_disturbed).filter(|sample| !sample.is_taken && sample.is_foreign(&bare));
        let most_mm2 = match piece.printed {
            Printed::Topper(_) | Printed::SmallTopper(_) | Printed::Marker(_) => FALLEN_MINIATURE_MM2,
            _ if is_figure(piece) => FALLEN_FIGURE_MM2,
            _ => HAND_SCRAPS_MM2,
        };
        foreign.count() as f64 * PITCH_MM * PITCH_MM <= most_mm2
    }

    fn compare(&self, piece: &Located, others: &[&Located], background: &BackgroundModel) -> Vec<Sample> {
        let foot = piece.placement.foot;
        let now = sampled(piece, background, |cell| background.unlit(cell));
        // A background that has been taken afresh since keeps the light as a whole, but not each shadow.
        let most_shade = if self.taken_s < background.started_s { -SHADES.start() } else { 0.0 };
        let shades = now.iter().zip(&self.before).step_by(5).map(|(now, before)| f64::from(now[0] - before[0]));
        let shade = (median(shades).unwrap_or(0.0) as f32).clamp(-most_shade, most_shade);
        let outline = |piece: &Located, margin_mm: f64| Outline::of(piece, margin_mm, &background.grid.camera, foot.z);
        let near =
            others.iter().filter(|other| other.placement.foot.distance_to(foot) < 2.5 * PITCH_MM * f64::from(STEPS));
        let neighbours: Vec<Outline> = near.map(|other| outline(other, PITCH_MM)).collect();
        let own = outline(piece, PITCH_MM);
        let paper = outline(piece, -PITCH_MM / 2.0).paper;
        let in_view = offsets().zip(&self.before).zip(now).filter(|((_, before), now)| !(before[0] + now[0]).is_nan());
        let samples = in_view.map(|((offset, &before), now)| {
            let at = Vector2::new(foot.x, foot.y) + offset;
            Sample {
                before,
                now: [now[0] - shade, now[1], now[2]],
                tolerance: background.tolerance(now[0] + background.gain()),
                is_paper: paper.contains(at),
                is_middle: offset.norm() < 1.5 * PITCH_MM,
                is_own: own.covers(at),
                is_taken: neighbours.iter().any(|neighbour| neighbour.covers(at)),
                is_within_reach: offset.norm_squared() < FALLEN_REACH_MM * FALLEN_REACH_MM,
            }
        });
        samples.collect()
    }
}

fn is_figure(piece: &Located) -> bool {
    matches!(piece.printed.kind(), Some(PieceKind::Figure(_)))
}

fn offsets() -> impl Iterator<Item = Vector2<f64>> {
    let square = (-STEPS..=STEPS).flat_map(|y| (-STEPS..=STEPS).map(move |x| (x, y)));
    square
        .filter(|(x, y)| x * x + y * y <= STEPS * STEPS)
        .map(|(x, y)| Vector2::new(f64::from(x), f64::from(y)) * PITCH_MM)
}

/// The colour at each of the [`offsets`] from a piece's foot. NaN where that is out of view.
fn sampled(piece: &Located, background: &BackgroundModel, colour_of: impl Fn(usize) -> Colour) -> Vec<Colour> {
    const UNSEEN: Colour = [f32::NAN; 3];
    let grid = &background.grid;
    let in_cells = |x: f64, y: f64| {
        let pixel = grid.camera.pixel_of(piece.placement.foot.offset(0.0, x, y))?;
        Some(Vector2::new(pixel.x + 0.5, pixel.y + 0.5) / grid.step as f64 - Vector2::repeat(0.5))
    };
    // So small a part of the table is seen with next to no perspective.
    let affine = || {
        let along = |x: f64, y: f64| Some((in_cells(x, y)? - in_cells(-x, -y)?) / (2.0 * FALLEN_REACH_MM));
        Some((
            in_cells(0.0, 0.0)?,
            Matrix2::from_columns(&[along(FALLEN_REACH_MM, 0.0)?, along(0.0, FALLEN_REACH_MM)?]),
        ))
    };
    let Some((middle, cells_from_mm)) = affine() else { return offsets().map(|_| UNSEEN).collect() };
    let colour_at = |offset: Vector2<f64>| {
        let at = middle + cells_from_mm * offset;
        if at.min() < 0.0 || at.x >= (grid.columns - 1) as f64 || at.y >= (grid.rows - 1) as f64 {
            return UNSEEN;
        }
        let cell = at.y as usize * grid.columns + at.x as usize;
        let mix = |a: Colour, b: Colour, share: f64| {
            std::array::from_fn(|channel| a[channel] + (b[channel] - a[channel]) * share as f32)
        };
        let across = |cell: usize| mix(colour_of(cell), colour_of(cell + 1), at.x - (at.x as usize) as f64);
        mix(across(cell), across(cell + grid.columns), at.y - (at.y as usize) as f64)
    };
    offsets().map(colour_at).collect()
}

/// A rectangle at any angle.
struct Strip {
    middle: Vector2<f64>,
    along: Vector2<f64>,
    half_size: Vector2<f64>,
}

impl Strip {
    fn new(middle: VisionSpot, heading: f64, length: f64, width: f64) -> Self {
        let along = Vector2::new(heading.cos(), heading.sin());
        Self { middle: Vector2::new(middle.x, middle.y), along, half_size: Vector2::new(length, width) / 2.0 }
    }

    fn contains(&self, at: Vector2<f64>) -> bool {
        let offset = at - self.middle;
        self.along.dot(&offset).abs() <= self.half_size.x && self.along.perp(&offset).abs() <= self.half_size.y
    }
}

/// What a piece hides of the level plane at some height.
struct Outline {
    paper: Strip,
    body: Option<Strip>,
}

impl Outline {
    /// Its paper is grown by `margin_mm`.
    fn of(piece: &Located, margin_mm: f64, camera: &Camera<VisionFrame>, z: f64) -> Self {
        let eye = camera.position();
        let onto_plane = |at: VisionSpot| eye.lerp(at, (eye.z - z) / (eye.z - at.z));
        let (length, width) = piece.printed.paper_mm();
        let [length, width] = [length, width].map(|side| side * piece.print_scale + 2.0 * margin_mm);
        let pose = piece.placement.pose;
        let body = is_figure(piece).then(|| {
            let foot = onto_plane(piece.placement.foot);
            let head = onto_plane(piece.placement.foot.at_height(piece.placement.foot.z + BODY_HEIGHT_MM));
            Strip::new(
                foot.lerp(head, 0.5),
                foot.heading_to(head),
                foot.distance_to(head) + 2.0 * BODY_RADIUS_MM,
                2.0 * BODY_RADIUS_MM,
            )
        });
        Self { paper: Strip::new(onto_plane(pose.at), pose.heading, length, width), body }
    }

    fn covers(&self, at: Vector2<f64>) -> bool {
        self.paper.contains(at) || self.body.as_ref().is_some_and(|body| body.contains(at))
    }
}
