//! Draws a board: its grid, terrain and walls, and the cells that a piece can reach.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Rect};

use tablesight_core::geometry::board::{Ground, at_level};
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_games::{Feature, Mark, Region, Shape, Tone};

use crate::Viewpoint;
use crate::pen::{Ink, Pen};
use crate::style::{self, LIGHT};

type Cells = [(Spot, Polygon)];

/// A sign in a cell is this much of the cell's width high, and is left out if that is too small to read.
const SIGN_SHARE: f32 = 0.42;
const SIGN_SIZES: std::ops::RangeInclusive<f32> = 7.0..=22.0;

fn top((centre, outline): &(Spot, Polygon)) -> Vec<Spot> {
    outline.corners().iter().map(|corner| corner.at_height(centre.z)).collect()
}

/// Every side once, and whether two of the cells share it.
fn sides(cells: &Cells) -> Vec<([Spot; 2], bool)> {
    let mut sides: Vec<([Spot; 2], bool)> = Vec::new();
    let mut known = HashMap::new();
    for cell in cells {
        for (from, to) in cell.1.sides() {
            // Boards are laid out in round numbers, so the bins are offset to keep clear of their edges.
            let middle = from.lerp(to, 0.5);
            let index =
                *known.entry([middle.x, middle.y].map(|mm| (mm * 4.0 + 0.137).floor() as i64)).or_insert(sides.len());
            match sides.get_mut(index) {
                Some((_, shared)) => *shared = true,
                None => sides.push(([from, to].map(|end| end.at_height(cell.0.z)), false)),
            }
        }
    }
    sides
}

/// A grid if the tone is quiet, and otherwise a tinted area with a line round it.
pub fn region(pen: &Pen, cells: &Cells, tone: Tone) {
    let colour = style::of_tone(tone);
    let is_plan = pen.projection.viewpoint == Viewpoint::PLAN;
    if tone == Tone::Quiet {
        // Over a picture it has the real board's print to stand out from.
        let ink = Ink::solid(colour.gamma_multiply(if is_plan { 0.35 } else { 0.6 }), 0.9);
        for cell in cells {
            pen.outline(&top(cell), ink);
        }
        return;
    }
    let (tint, edge) = match tone {
        Tone::Seat(_) if cells.len() == 1 => {
            (colour.gamma_multiply(if is_plan { 0.45 } else { 0.25 }), colour.lerp_to_gamma(LIGHT, 0.4))
        }
        // Over a whole area, a seat's own colour would hide its figures and change the terrain's.
        Tone::Seat(_) => (colour.lerp_to_gamma(LIGHT, 0.65).gamma_multiply(0.2), colour.lerp_to_gamma(LIGHT, 0.3)),
        Tone::Doubt => (colour.gamma_multiply(0.55), colour),
        _ => (colour.gamma_multiply(0.3), colour),
    };
    for cell in cells {
        pen.fill(&top(cell), tint);
    }
    match cells {
        [only] => pen.outline(&top(only), Ink::solid(edge, 2.0)),
        _ => pen.sides(
            sides(cells).into_iter().filter_map(|(side, shared)| (!shared).then_some(side)),
            Ink::solid(edge, 2.0),
        ),
    }
}

/// Warns of each cell by a sign as well as by its colour.
pub fn warn(pen: &Pen, cells: &Cells) {
    for cell in cells {
        inscribe(pen, cell, "!", style::DARK);
    }
}

/// Writes a lone cell's label in it, and says whether that has dealt with the label.
pub fn sign(pen: &Pen, cells: &Cells, text: &str, tone: Tone) -> bool {
    match (cells, tone) {
        // The real board has its own print.
        ([_], Tone::Quiet) if pen.projection.viewpoint != Viewpoint::PLAN => true,
        ([only], Tone::Quiet) => inscribe(pen, only, text, LIGHT.gamma_multiply(0.55)),
        ([only], _) => inscribe(pen, only, text, LIGHT),
        _ => false,
    }
}

fn inscribe(pen: &Pen, cell: &(Spot, Polygon), text: &str, colour: Color32) -> bool {
    let place: Rect = pen.projection.screen_from_sheet * pen.projection.viewpoint.bounds(top(cell));
    let size = (place.width() * SIGN_SHARE).round().min(*SIGN_SIZES.end());
    if !SIGN_SIZES.contains(&size) {
        return text.chars().count() <= 2;
    }
    let words = pen.painter.layout_no_wrap(text.into(), FontId::proportional(size), colour);
    let fits = words.size().x <= place.width();
    if fits {
        pen.painter.galley(Align2::CENTER_CENTER.anchor_size(place.center(), words.size()).min, words, colour);
    }
    fits
}

/// Terrain is only tinted, so that the real board shows through. What cannot be entered is crossed out as well.
pub fn feature(pen: &Pen, shape: &Shape, feature: Feature) {
    let colour = style::of_tone(Tone::Feature(feature));
    match shape {
        Shape::Line(from, to) => {
            let open = feature == Feature::Door { open: true };
            pen.line(&[*from, *to], Ink::solid(colour, if open { 2.0 } else { 4.0 }).dashed_if(open));
        }
        Shape::Region(Region::Cells(cells)) => {
            for cell in cells {
                let corners = top(cell);
                pen.fill(&corners, colour.gamma_multiply(0.45));
                if let (Feature::Level(level @ 2..), true) = (feature, pen.projection.viewpoint == Viewpoint::PLAN) {
                    inscribe(pen, cell, &level.to_string(), LIGHT.gamma_multiply(0.55));
                }
                if matches!(feature, Feature::Ground(Ground::Solid | Ground::Pit)) {
                    let across = corners.iter().zip(&corners[corners.len() / 2..]);
                    for (from, to) in across {
                        pen.line(&[*from, *to], Ink::solid(colour, 1.0));
                    }
                }
            }
        }
        _ => {}
    }
}

/// What a board has at the place on the table top that someone at `eye` is pointing at, in a word or two.
pub fn name_at(marks: &[Mark], on_table: Spot, eye: Option<Spot>) -> Option<String> {
    let seen = |z| at_level(on_table, eye, z);
    let feature = marks.iter().rev().find_map(|mark| {
        let Tone::Feature(feature) = mark.tone else { return None };
        let is_there = match &mark.shape {
            Shape::Line(from, to) => from.lerp(*to, 0.5).flat_distance_to(seen(from.z)) < 0.3 * from.distance_to(*to),
            Shape::Region(Region::Cells(cells)) => cells.iter().any(|(centre, cell)| cell.contains(seen(centre.z))),
            _ => false,
        };
        is_there.then_some(feature)
    })?;
    Some(match feature {
        Feature::Level(..=1) => return None,
        Feature::Level(level) => format!("Level {level}"),
        Feature::Ground(Ground::Low) => "Low objects".into(),
        Feature::Ground(Ground::Difficult) => "Difficult ground".into(),
        Feature::Ground(Ground::Pit) => "A pit".into(),
        Feature::Ground(Ground::Water) => "Water".into(),
        Feature::Ground(_) => "Blocked".into(),
        Feature::Wall => "A wall".into(),
        Feature::Door { open } => if open { "An open door" } else { "A closed door" }.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use tablesight_core::geometry::board::{Board, Grid};

    #[test]
    fn an_area_is_outlined_once_round_its_edge() {
        for (grid, outer) in [(Grid::Squares { columns: 3, rows: 2 }, 10), (Grid::Hexes { columns: 3, rows: 2 }, 18)] {
            let Region::Cells(cells) = Region::of_cells(&Board::new("", grid, 25.4).placed(&[]), 0..6) else {
                panic!()
            };
            assert_eq!(sides(&cells).iter().filter(|(_, shared)| !shared).count(), outer);
        }
    }
}
