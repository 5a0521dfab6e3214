//! Finds each label a place that hides no piece and no other label.

use std::f32::consts::TAU;

use egui::{Align, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

use tablesight_core::colours::Emblem;

use crate::style::{self, DARK, LIGHT};

const PADDING: Vec2 = vec2(5.0, 1.5);
const WIDEST_TEXT: f32 = 240.0;
/// How far from its subject a label may go, nearest first. Beyond the first it gets a leader line.
const GAPS: [f32; 6] = [1.0, 12.0, 26.0, 44.0, 66.0, 95.0];
const DIRECTIONS: u8 = 16;
/// Covering a stretch of arrow is as bad as moving this much further off.
const COST_OF_LINE: f32 = 9.0;

/// Who chooses a place first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Focus,
    Figure,
    Mark,
    Minor,
}

pub struct Label {
    /// What it names, on the screen.
    pub subject: Rect,
    pub text: String,
    /// Goes underneath, on a dark strip.
    pub note: Option<String>,
    pub emblem: Option<Emblem>,
    pub fill: Color32,
    pub rank: Rank,
    /// Its subject is so small, and so crowded, that it is small too and always has a leader line.
    pub is_tiny: bool,
}

pub struct Labels {
    waiting: Vec<Label>,
    taken: Vec<Rect>,
    lines: Vec<Pos2>,
}

impl Labels {
    pub fn new(reserved: &[Rect]) -> Self {
        Self { waiting: Vec::new(), taken: reserved.to_vec(), lines: Vec::new() }
    }

    pub fn add(&mut self, label: Label) {
        self.waiting.push(label);
    }

    pub fn keep_off(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    pub fn prefer_off(&mut self, line: &[Pos2]) {
        self.lines.extend(line.array_windows().flat_map(|&[from, to]| [from.lerp(to, 0.5), to]));
    }

    /// Paints every label for which there is room, and returns their places.
    pub fn paint(mut self, painter: &Painter) -> Vec<Rect> {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.retain(|label| painter.clip_rect().intersects(label.subject));
        waiting.reverse();
        waiting.sort_by_key(|label| label.rank);
        let leaders = painter.add(egui::Shape::Noop);
        let (places, lines): (Vec<_>, Vec<_>) = waiting.iter().filter_map(|label| self.one(painter, label)).unzip();
        painter.set(leaders, lines);
        places
    }

    fn one(&mut self, painter: &Painter, label: &Label) -> Option<(Rect, egui::Shape)> {
        let size = if label.rank == Rank::Minor || label.is_tiny { 13.0 } else { 16.0 };
        let ink = style::ink_on(label.fill);
        let lay_out = |text: &str, ink| {
            painter.layout(style::in_drawing_order(text), FontId::proportional(size), ink, WIDEST_TEXT)
        };
        let text = lay_out(&label.text, ink);
        let note = label.note.as_ref().map(|note| lay_out(note, LIGHT));
        let indent = if label.emblem.is_some() { size } else { 0.0 };
        let top = text.size() + vec2(indent, 0.0) + 2.0 * PADDING;
        let bottom = note.as_ref().map_or(Vec2::ZERO, |note| note.size() + 2.0 * PADDING);
        let gaps = &GAPS[usize::from(label.is_tiny)..];
        let rect = self.place(label.subject, vec2(top.x.max(bottom.x), top.y + bottom.y), gaps, painter.clip_rect())?;
        self.taken.push(rect.expand(2.0));

        let rim = if label.rank == Rank::Focus { LIGHT } else { DARK };
        painter.rect(rect, 6, DARK, Stroke::new(1.5, rim), StrokeKind::Outside);
        painter.rect_filled(Rect::from_min_size(rect.min, vec2(rect.width(), top.y)), 6, label.fill);
        let start = rect.min + PADDING + vec2((rect.width() - top.x) / 2.0, 0.0);
        if let Some(emblem) = label.emblem {
            painter.add(style::emblem(emblem, start + vec2(size * 0.38, text.size().y / 2.0), size * 0.36, ink));
        }
        painter.galley(start + vec2(indent, 0.0), text, ink);
        if let Some(note) = note {
            let left = Align::Center.align_size_within_range(note.size().x, rect.x_range()).min;
            painter.galley(Pos2::new(left, rect.top() + top.y + PADDING.y), note, LIGHT);
        }
        Some((rect, leader(label, rect)))
    }

    fn place(&self, subject: Rect, size: Vec2, gaps: &[f32], screen: Rect) -> Option<Rect> {
        let candidates = gaps.iter().flat_map(|&gap| (0..DIRECTIONS).map(move |index| (gap, index)));
        let costed = candidates.filter_map(|(gap, index)| {
            let direction = Vec2::angled(TAU * (0.25 + f32::from(index) / f32::from(DIRECTIONS)));
            let offset = direction / direction.abs().max_elem() * ((subject.size() + size) / 2.0 + Vec2::splat(gap));
            let rect = Rect::from_center_size(subject.center() + offset, size);
            if !screen.contains_rect(rect) || self.taken.iter().any(|taken| taken.intersects(rect)) {
                return None;
            }
            let covered = self.lines.iter().filter(|&&point| rect.contains(point)).count() as f32;
            // Straight below is best, and corners are worst, as they could belong to a neighbour.
            let askew = 14.0 * (direction.x * direction.y).abs() + 2.0 * (1.0 - direction.y);
            Some((gap + askew + covered * COST_OF_LINE, rect))
        });
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rect)| rect)
    }
}

/// Joins a label to a subject that it does not touch.
fn leader(label: &Label, rect: Rect) -> egui::Shape {
    let centre = label.subject.center();
    let from = rect.shrink(3.0).clamp(centre);
    let to = centre + (from - centre).normalized() * label.subject.size() / 2.0;
    let line = |width, colour| egui::Shape::line_segment([from, to], Stroke::new(width, colour));
    if from.distance(to) < 8.0 { egui::Shape::Noop } else { vec![line(4.0, DARK), line(2.0, label.fill)].into() }
}
