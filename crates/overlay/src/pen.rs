//! Draws lines that lie on the table, true to perspective and readable on any cloth.

use std::f64::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};

use tablesight_core::geometry::Spot;

use crate::Projection;
use crate::labels::Labels;
use crate::style::DARK;

/// A wide lens bends straight lines, so they are drawn in steps of this length.
const STEP_MM: f64 = 40.0;
const MOST_STEPS: f64 = 200.0;
const HALO: f32 = 2.5;

#[derive(Clone, Copy)]
pub struct Ink {
    pub colour: Color32,
    pub width: f32,
    pub dashed: bool,
}

impl Ink {
    pub fn solid(colour: Color32, width: f32) -> Self {
        Self { colour, width, dashed: false }
    }

    pub fn dashed_if(self, dashed: bool) -> Self {
        Self { dashed, ..self }
    }
}

pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub projection: &'a Projection,
    pub labels: Labels,
}

pub fn circle(centre: Spot, radius_mm: f64) -> Vec<Spot> {
    let count = if radius_mm > 60.0 { 96 } else { 28 };
    (0..count).map(|index| centre.step(f64::from(index) / f64::from(count) * TAU, radius_mm)).collect()
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, projection: &'a Projection, reserved: &[Rect]) -> Self {
        Self { painter, projection, labels: Labels::new(reserved) }
    }

    /// A line through each place. Parts that the viewpoint cannot show are left out.
    pub fn line(&self, spots: &[Spot], ink: Ink) {
        for run in self.trace(spots).split(Option::is_none) {
            self.stroke(&run.iter().flatten().copied().collect::<Vec<_>>(), ink);
        }
    }

    pub fn outline(&self, corners: &[Spot], ink: Ink) {
        self.line(&[corners, &corners[..corners.len().min(1)]].concat(), ink);
    }

    /// Many short lines that join up. All their dark edges go down first, so that the joints are clean.
    pub fn sides(&self, sides: impl Iterator<Item = [Spot; 2]>, ink: Ink) {
        let shown = |[from, to]: [Spot; 2]| Some([self.projection.point(from)?, self.projection.point(to)?]);
        let sides: Vec<_> = sides.filter_map(shown).collect();
        for stroke in [Stroke::new(ink.width + HALO, halo_of(ink)), Stroke::new(ink.width, ink.colour)] {
            self.painter.extend(sides.iter().map(|side| Shape::line_segment(*side, stroke)));
        }
    }

    /// Fills a convex outline.
    pub fn fill(&self, corners: &[Spot], colour: Color32) {
        let points = corners.iter().filter_map(|&corner| self.projection.point(corner)).collect();
        self.painter.add(Shape::convex_polygon(points, colour, Stroke::NONE));
    }

    /// A line with a head. Labels keep off it where they can.
    pub fn arrow(&mut self, spots: &[Spot], ink: Ink) {
        let mut points: Vec<Pos2> = self.trace(spots).into_iter().flatten().collect();
        points.dedup();
        let [.., before, tip] = points[..] else { return };
        self.labels.prefer_off(&points);
        let along = (tip - before).normalized();
        let length = 8.0 + ink.width * 2.4;
        points.retain(|point| point.distance(tip) > length);
        let neck = tip - along * length;
        if !points.is_empty() {
            points.push(neck);
            self.stroke(&points, ink);
        }
        let side: Vec2 = along.rot90() * length * 0.55;
        let head = vec![tip, neck - side, neck + side];
        self.painter.add(Shape::convex_polygon(head, ink.colour, Stroke::new(HALO / 2.0, halo_of(ink))));
    }

    /// A line that labels keep off where they can.
    pub fn clear_line(&mut self, spots: &[Spot], ink: Ink) {
        self.line(spots, ink);
        let points: Vec<Pos2> = self.trace(spots).into_iter().flatten().collect();
        self.labels.prefer_off(&points);
    }

    fn trace(&self, spots: &[Spot]) -> Vec<Option<Pos2>> {
        let legs = spots.array_windows().flat_map(|&[from, to]| {
            let steps = (from.distance_to(to) / STEP_MM).ceil().clamp(1.0, MOST_STEPS) as u32;
            (0..steps).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)))
        });
        // Dashing a line that runs far off the screen would take for ever.
        let near = self.painter.clip_rect().expand(2000.0);
        let shown = |spot| self.projection.point(spot).filter(|&point| near.contains(point));
        legs.chain(spots.last().copied()).map(shown).collect()
    }

    fn stroke(&self, points: &[Pos2], ink: Ink) {
        let halo = Stroke::new(ink.width + HALO, halo_of(ink));
        // Dashes stand out best on an unbroken dark line.
        for (stroke, dashed) in [(halo, false), (Stroke::new(ink.width, ink.colour), ink.dashed)] {
            match points {
                [] | [_] => {}
                _ if dashed => self.painter.extend(Shape::dashed_line(points, stroke, 8.0, 6.0)),
                [first, rest @ ..] if rest.last() == Some(first) => {
                    self.painter.add(Shape::closed_line(rest.to_vec(), stroke));
                }
                _ => drop(self.painter.line(points.to_vec(), stroke)),
            }
        }
    }
}

/// A faint line with a dark edge would look hollow.
fn halo_of(ink: Ink) -> Color32 {
    DARK.gamma_multiply(0.75 * (f32::from(ink.colour.a()) / 255.0).powi(3))
}
