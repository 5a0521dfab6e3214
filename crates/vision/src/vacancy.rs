//! Hidden or gone: whether the place of a thing whose tags cannot be read is empty.
//!
//! The bare table under a piece may never have been seen, so its colours are learnt from the undisturbed cells round it.

use std::ops::RangeInclusive;

use tablesight_core::geometry::{Camera, Pixel, Polygon, VisionFrame, VisionSpot};
use tablesight_core::tags::Printed;

use crate::grid::{Colour, brightness, difference};
use crate::thing::{Look, SURROUNDINGS_MM, State, Surroundings, Thing};

/// A figure laid down stays within this distance of its foot, at least in part.
const FALLEN_REACH_MM: f64 = 60.0;
/// This much of something else at a figure's place may be the figure, lying down.
const FALLEN_FIGURE_MM2: f64 = 400.0;
const FALLEN_MINIATURE_MM2: f64 = 200.0;
/// An action figure, generously.
const BODY_HEIGHT_MM: f64 = 75.0;
const BODY_RADIUS_MM: f64 = 20.0;
/// A place is empty when this share of the thing's own paper shows bare table.
const BARE_SHARE: f64 = 0.35;

/// Whether a figure's card lies over a chip's tag.
pub fn is_under_figure(chip: &Thing, others: &[&Thing]) -> bool {
    const TAG_REACH_MM: f64 = 8.0;
    let over = |figure: &&Thing| paper(figure, 0.0).distance_to(chip.placement.foot) < TAG_REACH_MM;
    !chip.is_figure()
        && others.iter().filter(|other| other.is_figure() && !matches!(other.state, State::Missing { .. })).any(over)
}

pub fn is_vacant(thing: &Thing, others: &[&Thing], look: &Look) -> bool {
    !is_under_figure(thing, others) && looks_bare(thing, others, look).unwrap_or(false)
}

/// One cell near a missing thing's place.
struct Sample {
    before: Colour,
    now: Colour,
    tolerance: f32,
    /// It showed the thing's paper.
    paper: bool,
    /// It showed the thing, paper or body.
    own: bool,
    /// It shows another thing.
    taken: bool,
    within_reach: bool,
}

impl Sample {
    fn changed(&self) -> bool {
        difference(self.before, self.now) > self.tolerance
    }

    /// Whether `colour` is a common one among `bare`, in a shadow or out of it.
    fn is_among(&self, colour: Colour, bare: &[Colour]) -> bool {
        bare.iter().filter(|known| is_shade_of(colour, **known, 0.65..=1.1, self.tolerance)).count()
            >= (bare.len() / 30).max(2)
    }

    /// Whether it shows something other than bare table.
    fn is_foreign(&self, bare: &[Colour]) -> bool {
        // A grey figure on a checked cloth has the cloth's colours, but not in the cloth's places.
        let covered = || {
            let shadow_left = is_shade_of(self.before, self.now, 0.4..=1.0, self.tolerance);
            !self.own && self.changed() && !shadow_left && self.is_among(self.before, bare)
        };
        !self.is_among(self.now, bare) || covered()
    }
}

fn is_shade_of(colour: Colour, lit: Colour, shades: RangeInclusive<f32>, tolerance: f32) -> bool {
    let shade = (brightness(colour) / brightness(lit).max(1.0)).clamp(*shades.start(), *shades.end());
    difference(colour, lit.map(|level| level * shade)) < tolerance
}

/// `None` where the place is out of view.
fn looks_bare(thing: &Thing, others: &[&Thing], look: &Look) -> Option<bool> {
    let (samples, cell_mm) = sample_round(thing, others, look)?;
    let undisturbed = samples.iter().filter(|cell| !cell.taken && !cell.own && !cell.changed());
    let bare: Vec<Colour> = undisturbed.map(|cell| cell.now).collect();
    let paper = || samples.iter().filter(|cell| cell.paper);
    let share = |count: usize| count as f64 / paper().count().max(1) as f64;
    // Glare or blur can spoil a tag that nobody has touched.
    let untouched =
        thing.surroundings.is_some() && share(paper().filter(|cell| cell.changed()).count()) < BARE_SHARE / 2.0;
    let disturbed = samples.iter().filter(|cell| !cell.taken && (cell.paper || cell.within_reach && cell.changed()));
    let foreign_mm2 = disturbed.filter(|cell| cell.is_foreign(&bare)).count() as f64 * cell_mm * cell_mm;
    let least_fallen_mm2 = if thing.printed().is_topper() { FALLEN_MINIATURE_MM2 } else { FALLEN_FIGURE_MM2 };
    let fallen = thing.is_figure() && foreign_mm2 > least_fallen_mm2;
    Some(!untouched && !fallen && share(paper().filter(|cell| !cell.is_foreign(&bare)).count()) >= BARE_SHARE)
}

/// The judged cells round a thing's place, and the side of one in millimetres.
fn sample_round(thing: &Thing, others: &[&Thing], look: &Look) -> Option<(Vec<Sample>, f64)> {
    let (camera, changes, at) = (look.calibration.camera(), look.changes, thing.placement.foot);
    let centre = camera.pixel_of(at).filter(|_| camera.sees(at))?;
    let cell_side =
        |x: f64, y: f64| Some(camera.spot_at(Pixel::new(centre.x + x, centre.y + y), at.z)?.distance_to(at));
    let cell_mm = (cell_side(changes.grid.step as f64, 0.0)? * cell_side(0.0, changes.grid.step as f64)?).sqrt();

    let near = others.iter().filter(|other| other.placement.foot.distance_to(at) < 2.5 * SURROUNDINGS_MM);
    let in_view = near.filter(|other| other.is_figure() || other.state != State::Hidden);
    let neighbours: Vec<Outline> = in_view.map(|other| Outline::of(other, cell_mm, camera, at.z)).collect();
    let own = Outline::of(thing, cell_mm, camera, at.z);
    let own_paper = Outline::of(thing, -cell_mm / 2.0, camera, at.z).paper;
    let Surroundings(cells) = thing.surroundings.clone().or_else(|| Surroundings::of(thing, look))?;
    let samples = cells.into_iter().filter(|(cell, _)| !changes.is_unjudged(*cell)).filter_map(|(cell, before)| {
        let (spot, now) = (camera.spot_at(changes.grid.centre_of(cell), at.z)?, changes.colour(cell));
        Some(Sample {
            before,
            now,
            tolerance: changes.tolerance(now),
            paper: own_paper.contains(spot),
            own: own.covers(spot),
            taken: neighbours.iter().any(|neighbour| neighbour.covers(spot)),
            within_reach: spot.distance_to(at) < FALLEN_REACH_MM,
        })
    });
    Some((samples.collect(), cell_mm))
}

/// A thing's paper, grown by `margin_mm`. Shrunk, a chip's is only its tag: the rest may look like a white cloth.
fn paper(thing: &Thing, margin_mm: f64) -> Polygon<VisionFrame> {
    const TAG_AND_RIM_MM: (f64, f64) = (28.0, 28.0);
    let (length, width) = match thing.printed() {
        Printed::Chip(..) if margin_mm <= 0.0 => TAG_AND_RIM_MM,
        printed => printed.paper_mm(),
    };
    let pose = thing.placement.pose;
    Polygon::rectangle(pose.at, pose.heading, length + 2.0 * margin_mm, width + 2.0 * margin_mm)
}

/// What a thing hides of the level plane at some height.
struct Outline {
    paper: Polygon<VisionFrame>,
    body: Option<Polygon<VisionFrame>>,
}

impl Outline {
    fn of(thing: &Thing, margin_mm: f64, camera: &Camera<VisionFrame>, z: f64) -> Self {
        let onto_plane =
            |spot: VisionSpot| camera.pixel_of(spot).and_then(|pixel| camera.spot_at(pixel, z)).unwrap_or(spot);
        let (face, foot) = (thing.placement.pose.at, thing.placement.foot);
        let corners = paper(thing, margin_mm).corners();
        let paper = Polygon::new(corners.into_iter().map(|corner| onto_plane(corner.at_height(face.z))));
        let body = thing.is_figure().then(|| {
            let (foot, head) = (onto_plane(foot), onto_plane(foot.at_height(foot.z + BODY_HEIGHT_MM)));
            let (length, width) = (foot.distance_to(head) + 2.0 * BODY_RADIUS_MM, 2.0 * BODY_RADIUS_MM);
            Polygon::rectangle(foot.lerp(head, 0.5), foot.heading_to(head), length, width)
        });
        Self { paper, body }
    }

    fn covers(&self, spot: VisionSpot) -> bool {
        self.paper.contains(spot) || self.body.as_ref().is_some_and(|body| body.contains(spot))
    }
}
