//! How good the view is, and what people could do about it.

use tablesight_core::geometry::{VisionFrame, VisionSpot};
use tablesight_core::observation::{Notice, Quality};
use tablesight_core::table::PieceKind;
use tablesight_core::tags::{Printed, TAG_CELLS};

use crate::grid::brightness;
use crate::likeness::is_unique;
use crate::median;
use crate::refine::Reading;
use crate::thing::{Look, State, Thing};

/// Tags are reliably read at the first figure, and begin to be lost below the second.
const WANTED_PIXELS_PER_CELL: f64 = 2.5;
const LEAST_PIXELS_PER_CELL: f64 = 1.9;
/// The blur, in cells of a base card's tag, at which tags begin to be lost.
const MOST_BLUR: f64 = 0.45;
/// The grey level of white paper below which noise begins to matter.
const DARKEST_WHITE: f64 = 50.0;
/// Under glare a tag's black is this share of its white, or more.
const GLARING_BLACK: f64 = 0.62;

pub fn quality(things: &[Thing], corners: &[VisionSpot], look: &Look) -> Option<Quality> {
    let camera = look.calibration.camera();
    let cell_mm = base_tag_mm() * look.calibration.rig.print_scale / TAG_CELLS as f64;
    let pixels_per_cell = corners.iter().filter_map(|&corner| {
        let span =
            |heading: f64| Some(camera.pixel_of(corner)?.distance_to(camera.pixel_of(corner.step(heading, cell_mm))?));
        Some((span(0.0)? * span(std::f64::consts::FRAC_PI_2)?).sqrt())
    });
    let error_of = |wanted: fn(&Thing) -> bool| {
        median(things.iter().filter(|thing| wanted(thing)).map(|thing| thing.placement.error_mm))
    };
    let error_mm = error_of(Thing::is_figure).or_else(|| error_of(|_| true))?;
    Some(Quality {
        pixels_per_cell: pixels_per_cell.reduce(f64::min)?,
        range_error_mm: error_mm * std::f64::consts::SQRT_2,
    })
}

/// Faults of the layout: things that are there twice, and corner cards never found.
pub fn layout_notices(things: &[Thing]) -> Vec<Notice<VisionFrame>> {
    let seen: Vec<&Thing> =
        things.iter().filter(|thing| thing.state == State::Seen && is_unique(thing.printed())).collect();
    let twice = seen.iter().enumerate().filter_map(|(index, first)| {
        let second = seen[index + 1..].iter().find(|other| other.printed() == first.printed())?;
        match (first.printed(), first.kind()) {
            (Printed::CornerCard(card), _) => Some(Notice::CornerCardTwice { card }),
            (_, Some(PieceKind::Figure(figure))) => {
                Some(Notice::FigureTwice { figure, places: [first, second].map(|thing| thing.placement.foot) })
            }
            _ => None,
        }
    });
    let unfound = (0..4).filter(|&card| things.iter().all(|thing| thing.printed() != Printed::CornerCard(card)));
    twice.chain(unfound.map(|card| Notice::CornerCardOutOfView { card })).collect()
}

/// Faults of the picture.
pub fn picture_notices(things: &[Thing], quality: Option<Quality>, look: &Look) -> Vec<Notice<VisionFrame>> {
    let readings = || {
        let seen = things.iter().filter(|thing| thing.state == State::Seen);
        seen.flat_map(|thing| thing.sighting.readings.iter().map(|reading| (thing.sighting.tag(reading), reading)))
    };
    // The large tags show the blur best.
    let large = readings().filter(|(tag, _)| tag.size_mm > base_tag_mm());
    let blur = median(large.map(|(tag, reading)| reading.blur * tag.size_mm / base_tag_mm()));
    let mut notices = Vec::new();
    if median(readings().map(|(_, reading)| reading.white)).is_some_and(|white| white < DARKEST_WHITE) {
        notices.push(Notice::TooDark);
    }
    if let Some(Quality { pixels_per_cell, .. }) =
        quality.filter(|quality| quality.pixels_per_cell < LEAST_PIXELS_PER_CELL)
    {
        let height_mm = look.calibration.camera().position().z;
        notices
            .push(Notice::TagsTooSmall { lower_by_mm: height_mm * (1.0 - pixels_per_cell / WANTED_PIXELS_PER_CELL) });
    } else if blur.is_some_and(|blur| blur > MOST_BLUR) {
        notices.push(Notice::Blurred);
    }
    let glared = things.iter().filter(|thing| is_in_glare(thing, look));
    notices
        .extend(glared.filter_map(|thing| Some(Notice::Glare { on: thing.kind()?, at: thing.placement.foot })).take(1));
    notices
}

fn is_in_glare(thing: &Thing, look: &Look) -> bool {
    const WHITED_OUT: f32 = 235.0;
    if thing.state == State::Seen {
        return thing.sighting.readings.iter().all(|Reading { black, white, .. }| *black > GLARING_BLACK * white);
    }
    let mut cells = look.changes.grid.cells_in(thing.rect(look)).peekable();
    cells.peek().is_some() && cells.all(|cell| brightness(look.changes.colour(cell)) > WHITED_OUT)
}

fn base_tag_mm() -> f64 {
    Printed::BaseCard(1).tags()[0].size_mm
}
