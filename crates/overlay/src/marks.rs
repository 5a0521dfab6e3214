//! Draws a game's marks, and the scenery and play area.

use std::f64::consts::{FRAC_PI_4, PI};

use egui::{Rect, Vec2};

use tablesight_core::geometry::Spot;
use tablesight_core::table::Terrain;
use tablesight_games::{Icon, Mark, PieceView, Region, Shape, Tone};

use crate::labels::{Label, Rank};
use crate::pen::{Ink, Pen, circle};
use crate::pieces::ring_mm;
use crate::{cells, style};

/// A line's end this near a piece or a ghost's centre means that piece.
const SAME_PLACE_MM: f64 = 2.0;
/// Shots keep to one side by this much of the target's ring, so that two pieces aiming at each other show two lines.
const KEEP_RIGHT: f64 = 0.28;
/// An arrow shorter than this, in radii of its target's ring, would be all head.
const SHORTEST_SHOT: f64 = 1.6;
const SMALL_RING_MM: f64 = 60.0;
const CROSS_MM: f64 = 30.0;
/// Half the length of the bar across each end of a plain line.
const END_BAR_MM: f64 = 6.0;

pub fn terrain(pen: &mut Pen, terrain: &Terrain) {
    let quiet = style::of_tone(Tone::Quiet);
    if let Some(area) = &terrain.play_area {
        pen.outline(&area.corners(), Ink::solid(quiet.gamma_multiply(0.4), 1.2).dashed_if(true));
    }
    for scenery in &terrain.scenery {
        let foot = scenery.outline.corners();
        let top: Vec<Spot> = foot.iter().map(|corner| corner.at_height(scenery.height_mm)).collect();
        let faint = Ink::solid(quiet.gamma_multiply(0.5), 1.0);
        pen.outline(&foot, faint);
        for (&foot, &top) in foot.iter().zip(&top) {
            pen.line(&[foot, top], faint);
        }
        pen.outline(&top, Ink::solid(quiet, 2.0));
    }
}

/// From the bottom up: areas, warnings, the grid, walls, then lines and rings, so that no tint hides anything.
pub fn layer(mark: &Mark) -> u8 {
    match (&mark.shape, mark.tone) {
        (Shape::Region(Region::Cells(_)), Tone::Doubt) => 1,
        (Shape::Region(Region::Cells(_)), Tone::Quiet) => 2,
        (Shape::Region(_), _) => 0,
        (_, Tone::Feature(_)) => 3,
        _ => 4,
    }
}

pub fn mark(pen: &mut Pen, mark: &Mark, pieces: &[PieceView]) {
    let colour = style::of_tone(mark.tone);
    let quiet = mark.tone == Tone::Quiet;
    let ink = |width: f32| match mark.tone {
        Tone::Quiet => Ink::solid(colour.gamma_multiply(0.7), width / 2.0),
        Tone::Seat(_) => Ink::solid(colour.lerp_to_gamma(style::LIGHT, 0.3), width),
        tone => Ink::solid(colour, width).dashed_if(tone == Tone::Doubt),
    };
    let mut text = mark.label.clone();
    if let Tone::Feature(feature) = mark.tone {
        return cells::feature(pen, &mark.shape, feature);
    }
    let subject = match &mark.shape {
        Shape::Ring { centre, radius_mm } => ring(pen, *centre, *radius_mm, ink(2.5)),
        Shape::Region(Region::Disc { centre, radius_mm }) => {
            pen.fill(&circle(*centre, *radius_mm), colour.gamma_multiply(0.13));
            ring(pen, *centre, *radius_mm, ink(2.5))
        }
        Shape::Region(Region::Cells(cells)) => {
            cells::region(pen, cells, mark.tone);
            if cells::sign(pen, cells, &text, mark.tone) {
                return;
            }
            if mark.tone == Tone::Doubt {
                cells::warn(pen, cells);
            }
            cells.get(cells.len() / 2).and_then(|(centre, _)| dot(pen, *centre))
        }
        Shape::Outline(corners) => rim(pen, corners.clone(), ink(2.5)),
        Shape::Arrow(path) => {
            pen.arrow(&between_rings(path, pieces), ink(4.5));
            path.get(path.len().saturating_sub(1) / 2..).and_then(|rest| match rest {
                [from, to, ..] => dot(pen, from.lerp(*to, 0.5)),
                _ => None,
            })
        }
        Shape::Line(from, to) => {
            line(pen, [*from, *to], pieces, ink(3.0));
            dot(pen, from.lerp(*to, 0.5))
        }
        Shape::Ghost { at, radius_mm } => {
            let outline = circle(*at, *radius_mm);
            let done = mark.tone == Tone::Good;
            pen.fill(&outline, colour.gamma_multiply(if done { 0.4 } else { 0.25 }));
            pen.outline(&outline, ink(if done { 5.0 } else { 3.0 }).dashed_if(!done));
            if done {
                text = format!("{} {text}", style::glyph(Icon::Yes)).trim_end().into();
            }
            claim(pen, outline)
        }
        Shape::Cross(at) => {
            let arms = [1.0, 5.0, 3.0, 7.0].map(|eighths| at.step(eighths * FRAC_PI_4, CROSS_MM));
            for bar in arms.chunks(2) {
                pen.line(bar, ink(5.0));
            }
            claim(pen, arms.into())
        }
        Shape::Label(at) => dot(pen, *at),
    };
    if let Some(subject) = subject.filter(|_| !text.is_empty()) {
        let rank = if quiet { Rank::Minor } else { Rank::Mark };
        pen.labels.add(Label { subject, text, note: None, emblem: None, fill: colour, rank, is_tiny: false });
    }
}

/// Returns where its label belongs: beside a small ring, or on a large one's rim towards the middle of the screen.
fn ring(pen: &mut Pen, centre: Spot, radius_mm: f64, ink: Ink) -> Option<Rect> {
    rim(pen, circle(centre, radius_mm), ink)
}

fn rim(pen: &mut Pen, outline: Vec<Spot>, ink: Ink) -> Option<Rect> {
    pen.outline(&outline, ink);
    if outline.iter().all(|spot| spot.flat_distance_to(outline[0]) <= 2.0 * SMALL_RING_MM + 1e-6) {
        return claim(pen, outline);
    }
    let middle = pen.painter.clip_rect().center();
    let rim = outline.into_iter().filter_map(|spot| dot(pen, spot));
    rim.min_by(|a, b| a.distance_to_pos(middle).total_cmp(&b.distance_to_pos(middle)))
}

/// A line to a piece is a shot or a sight line, and points at it. Any other is a wall or a measurement.
fn line(pen: &mut Pen, ends: [Spot; 2], pieces: &[PieceView], ink: Ink) {
    let heading = ends[0].heading_to(ends[1]);
    if let Some(target) = piece_at(pieces, ends[1]) {
        if ends[0].flat_distance_to(ends[1]) < (2.0 + SHORTEST_SHOT) * ring_mm(target) {
            return pen.arrow(&bow(ends, ring_mm(target)), ink.dashed_if(true));
        }
        let path =
            between_rings(&ends, pieces).into_iter().map(|end| end.offset(heading, 0.0, -KEEP_RIGHT * ring_mm(target)));
        return pen.arrow(&path.collect::<Vec<_>>(), ink.dashed_if(true));
    }
    pen.clear_line(&ends, ink);
    for end in ends {
        pen.line(&[-END_BAR_MM, END_BAR_MM].map(|side| end.offset(heading, 0.0, side)), ink.dashed_if(false));
    }
}

/// The way from one ring to its neighbour, swinging out to the right, for when there is no room between them.
fn bow([from, to]: [Spot; 2], ring_mm: f64) -> Vec<Spot> {
    const STEPS: u8 = 32;
    let heading = from.heading_to(to);
    let arc = (0..=STEPS).map(|step| {
        let share = f64::from(step) / f64::from(STEPS);
        let (sin, cos) = (share * PI).sin_cos();
        from.lerp(to, (1.0 - cos) / 2.0).offset(heading, 0.0, -sin * ring_mm * (1.0 + SHORTEST_SHOT))
    });
    arc.filter(|spot| spot.distance_to(from).min(spot.distance_to(to)) > ring_mm).collect()
}

fn piece_at(pieces: &[PieceView], spot: Spot) -> Option<&PieceView> {
    pieces.iter().find(|view| view.piece.at.distance_to(spot) < SAME_PLACE_MM)
}

/// A path cut short at the rings of any pieces at its ends, so that it hides neither.
fn between_rings(path: &[Spot], pieces: &[PieceView]) -> Vec<Spot> {
    let mut path = path.to_vec();
    for _ in 0..2 {
        if let [end, next, ..] = path[..]
            && let Some(view) = piece_at(pieces, end)
        {
            path[0] = end.lerp(next, (ring_mm(view) / end.distance_to(next)).min(0.6));
        }
        path.reverse();
    }
    path
}

fn dot(pen: &Pen, at: Spot) -> Option<Rect> {
    pen.projection.point(at).map(|point| Rect::from_center_size(point, Vec2::splat(4.0)))
}

/// Keeps labels off an outline, and returns its place on the screen.
fn claim(pen: &mut Pen, outline: Vec<Spot>) -> Option<Rect> {
    let rect = pen.projection.screen_from_sheet * pen.projection.viewpoint.bounds(outline);
    rect.is_finite().then(|| pen.labels.keep_off(rect)).map(|()| rect)
}
