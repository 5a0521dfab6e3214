//! How good the view is, and what people could do about it.

use anyhow::Result;

use tablesight_core::geometry::{VisionFrame, VisionSpot};
use tablesight_core::observation::{Notice, Quality};
use tablesight_core::table::PieceKind;
use tablesight_core::tags::{Printed, TAG_CELLS};
use tablesight_frame::Picture;

use crate::calibrate::Support;
use crate::context::TableModel;
use crate::detect::{TagMeasurement, mean_level, rect_around, refine, whole};
use crate::statistics::median;
use crate::track::{State, Track};

/// Tags are reliably read at the first figure, and begin to be lost below the second.
const WANTED_PIXELS_PER_CELL: f64 = 2.5;
const LEAST_PIXELS_PER_CELL: f64 = 1.9;
/// The blur, in cells of a piece's tag, at which tags begin to be lost.
pub const MOST_BLUR: f64 = 0.45;
/// The grey level of white paper below which noise begins to matter.
const DARKEST_WHITE: f64 = 50.0;
/// Paper this bright has been clipped, and eats into a tag's black by this much at least, in cells of a piece's tag.
const CLIPPED_WHITE: f64 = 238.0;
const MOST_BLEED: f64 = 0.2;
/// Under glare a tag's black is this share of its white, or more.
const GLARING_BLACK: f64 = 0.62;

pub fn quality(table: &TableModel, corners: &[VisionSpot]) -> Option<Quality> {
    let camera = table.calibration.camera();
    let cell_mm = piece_tag_mm() * table.calibration.rig.piece_scale / TAG_CELLS as f64;
    let pixels_per_cell = corners.iter().filter_map(|&corner| {
        let span =
            |heading: f64| Some(camera.pixel_of(corner)?.distance_to(camera.pixel_of(corner.step(heading, cell_mm))?));
        Some((span(0.0)? * span(std::f64::consts::FRAC_PI_2)?).sqrt())
    });
    let error_of = |wanted: fn(&Track) -> bool| {
        median(table.tracker.believed().filter(|track| wanted(track)).map(|track| track.reported.error_mm))
    };
    let error_mm = error_of(Track::is_figure).or_else(|| error_of(|_| true))?;
    Some(Quality {
        pixels_per_cell: pixels_per_cell.reduce(f64::min)?,
        range_error_mm: error_mm * std::f64::consts::SQRT_2,
    })
}

/// Faults of the layout and the kit: things that are there twice, corner cards never found, and what was corrected.
pub fn layout_notices(table: &TableModel) -> Vec<Notice<VisionFrame>> {
    let tracks = table.tracker.tracks();
    let is_in_play = |track: &&Track| track.state == State::Seen && track.reported.support != Support::Undersized;
    let seen: Vec<&Track> =
        tracks.iter().filter(is_in_play).filter(|track| !matches!(track.printed(), Printed::Chip(..))).collect();
    let twice = seen.iter().enumerate().filter_map(|(index, first)| {
        let second = seen[index + 1..].iter().find(|other| other.printed() == first.printed())?;
        match (first.printed(), first.kind()) {
            (Printed::CornerCard(card), _) => Some(Notice::CornerCardTwice { card }),
            (_, Some(PieceKind::Figure(figure))) => {
                Some(Notice::FigureTwice { figure, places: [first, second].map(|track| track.reported.foot) })
            }
            _ => None,
        }
    });
    let unfound = (0..4).filter(|&card| tracks.iter().all(|track| track.printed() != Printed::CornerCard(card)));
    let mut notices: Vec<_> = twice.chain(unfound.map(|card| Notice::CornerCardOutOfView { card })).collect();
    let rig = &table.calibration.rig;
    let cards_percent = (100.0 * rig.card_scale / rig.piece_scale).round() as u16;
    if cards_percent != 100 {
        notices.push(Notice::PrintedApart { cards_percent });
    }
    if table.calibration.overrules_lens {
        notices.push(Notice::LensDoesNotFit);
    }
    notices
}

/// Faults of this picture.
pub fn picture_notices(
    table: &TableModel,
    quality: Option<Quality>,
    picture: &Picture,
) -> Result<Vec<Notice<VisionFrame>>> {
    // The large tags show the light and the blur best.
    let cards = table.tracker.believed().filter(|track| track.kind().is_none() && track.state == State::Seen);
    let mut tags = Vec::new();
    for (id, quad) in cards.filter_map(|card| table.calibration.quads_of(&card.located).next()) {
        tags.extend(refine(picture, id, quad)?);
    }
    let in_piece_cells = Printed::CornerCard(0).tags()[0].size_mm / piece_tag_mm();
    let typical = |value: fn(&TagMeasurement) -> f64| median(tags.iter().map(value));
    let mut notices = Vec::new();
    if typical(|tag| tag.white).is_some_and(|white| white < DARKEST_WHITE) {
        notices.push(Notice::TooDark);
    }
    let is_clipped = typical(|tag| tag.white).is_some_and(|white| white > CLIPPED_WHITE);
    if is_clipped && typical(|tag| tag.bleed).is_some_and(|bleed| bleed * in_piece_cells > MOST_BLEED) {
        notices.push(Notice::TooBright);
    }
    if let Some(Quality { pixels_per_cell, .. }) =
        quality.filter(|quality| quality.pixels_per_cell < LEAST_PIXELS_PER_CELL)
    {
        let height_mm = table.calibration.camera().position().z;
        notices
            .push(Notice::TagsTooSmall { lower_by_mm: height_mm * (1.0 - pixels_per_cell / WANTED_PIXELS_PER_CELL) });
    } else if typical(|tag| tag.blur).is_some_and(|blur| blur * in_piece_cells > MOST_BLUR) {
        notices.push(Notice::Blurred);
    }
    for track in table.tracker.believed() {
        if let Some(on) = track.kind()
            && is_in_glare(track, table, picture)?
        {
            notices.push(Notice::Glare { on, at: track.reported.foot });
            break;
        }
    }
    Ok(notices)
}

/// For a picture in which no table was found.
pub fn is_too_dark(picture: &Picture) -> Result<bool> {
    const DARKEST_PICTURE: f64 = 25.0;
    Ok(mean_level(picture, whole(picture))?.is_some_and(|level| level < DARKEST_PICTURE))
}

fn is_in_glare(track: &Track, table: &TableModel, picture: &Picture) -> Result<bool> {
    const WHITED_OUT: f64 = 235.0;
    if track.is_listed_seen() {
        return Ok(track.located.tags.iter().all(|(tag, _)| tag.black > GLARING_BLACK * tag.white));
    }
    let rect = rect_around(table.calibration.quads_of(&track.located).flat_map(|(_, quad)| quad.0), 0.0);
    Ok(mean_level(picture, rect)?.is_some_and(|level| level > WHITED_OUT))
}

fn piece_tag_mm() -> f64 {
    Printed::BaseCard(1).tags()[0].size_mm
}
