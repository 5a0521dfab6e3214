//! Vector artwork as plain data, in millimetres with y down.

use std::f32::consts::TAU;

use krilla::geom::Transform;

use tablesight_core::colours::{Emblem, Rgb};

pub type Xy = [f32; 2];

pub const INK: Rgb = [34; 3];
pub const PENCIL: Rgb = [134; 3];

#[derive(Clone, Default)]
pub struct Drawing {
    pub marks: Vec<PageItem>,
}

#[derive(Clone)]
pub enum PageItem {
    Fill {
        outline: Vec<Xy>,
        colour: Rgb,
    },
    Line {
        points: Vec<Xy>,
        width: f32,
        colour: Rgb,
        dashed: bool,
    },
    /// Without an id, a pattern that only looks like a tag.
    Tag {
        id: Option<u16>,
        centre: Xy,
        size: f32,
    },
    Text(Text),
    Group(Transform, Drawing),
    /// Only what lies within these corners.
    Clipped([Xy; 4], Drawing),
}

#[derive(Clone)]
pub struct Text {
    pub words: String,
    /// `y` is halfway up the first line's capitals.
    pub at: Xy,
    /// The height of a capital.
    pub size: f32,
    pub colour: Rgb,
    pub bold: bool,
    /// The share of the line's width that lies left of `at`.
    pub anchor: f32,
    /// A longer line shrinks to this width, unless it `wraps`.
    pub room: f32,
    pub wraps: bool,
}

impl Text {
    /// Plain and dark, starting at `at`.
    pub fn new(words: impl ToString, at: Xy, size: f32) -> Self {
        let words = words.to_string();
        Self { words, at, size, colour: INK, bold: false, anchor: 0.0, room: f32::INFINITY, wraps: false }
    }

    /// Bold, and centred on `at`.
    pub fn label(words: impl ToString, at: Xy, size: f32, colour: Rgb) -> Self {
        Self { colour, bold: true, anchor: 0.5, ..Self::new(words, at, size) }
    }

    pub fn within(self, room: f32) -> Self {
        Self { room, ..self }
    }

    pub fn anchored(self, anchor: f32) -> Self {
        Self { anchor, ..self }
    }
}

impl Drawing {
    pub fn fill(&mut self, outline: impl Into<Vec<Xy>>, colour: Rgb) {
        self.marks.push(PageItem::Fill { outline: outline.into(), colour });
    }

    pub fn line(&mut self, points: impl Into<Vec<Xy>>, width: f32, colour: Rgb) {
        self.marks.push(PageItem::Line { points: points.into(), width, colour, dashed: false });
    }

    pub fn dashes(&mut self, points: impl Into<Vec<Xy>>, colour: Rgb) {
        self.marks.push(PageItem::Line { points: points.into(), width: 0.25, colour, dashed: true });
    }

    pub fn edge(&mut self, outline: impl Into<Vec<Xy>>, width: f32, colour: Rgb) {
        let mut points = outline.into();
        points.extend(points.first().copied());
        self.line(points, width, colour);
    }

    /// Filled, with a dark edge.
    pub fn solid(&mut self, outline: impl Into<Vec<Xy>> + Clone, colour: Rgb) {
        self.fill(outline.clone(), colour);
        self.edge(outline, 0.35, INK);
    }

    pub fn arrow(&mut self, from: Xy, to: Xy, colour: Rgb) {
        let heading = (from[1] - to[1]).atan2(from[0] - to[0]);
        let barb = |turn: f32| [to[0] + 2.4 * (heading + turn).cos(), to[1] + 2.4 * (heading + turn).sin()];
        self.line([from, to], 0.6, colour);
        self.line([barb(-0.5), to, barb(0.5)], 0.6, colour);
    }

    pub fn emblem(&mut self, emblem: Emblem, [x, y]: Xy, radius: f32, colour: Rgb) {
        self.fill(
            emblem.outline().iter().map(|at| [x + at[0] * radius, y + at[1] * radius]).collect::<Vec<_>>(),
            colour,
        );
    }

    pub fn tag(&mut self, id: u16, centre: Xy, size: f32) {
        self.marks.push(PageItem::Tag { id: Some(id), centre, size });
    }

    pub fn text(&mut self, text: Text) {
        self.marks.push(PageItem::Text(text));
    }

    /// Adds `part`, scaled and turned clockwise about its origin, which goes to `at`.
    pub fn place(&mut self, part: Self, at: Xy, scale: f32, degrees: f32) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        self.project(part, at, [scale * cos, scale * sin], [-scale * sin, scale * cos]);
    }

    /// Adds `part` with its origin at `at` and its axes along `x` and `y`.
    pub fn project(&mut self, part: Self, at: Xy, x: Xy, y: Xy) {
        self.marks.push(PageItem::Group(Transform::from_row(x[0], x[1], y[0], y[1], at[0], at[1]), part));
    }

    /// Makes its tags unreadable, so that an illustration left on the table is not taken for a piece.
    pub fn disarm_tags(&mut self) {
        for mark in &mut self.marks {
            match mark {
                PageItem::Tag { id, .. } => *id = None,
                PageItem::Group(_, part) => part.disarm_tags(),
                _ => {}
            }
        }
    }
}

pub fn rectangle([x, y]: Xy, width: f32, height: f32) -> [Xy; 4] {
    let right = width / 2.0;
    let down = height / 2.0;
    [[x - right, y - down], [x + right, y - down], [x + right, y + down], [x - right, y + down]]
}

pub fn rounded([x, y]: Xy, width: f32, height: f32, radius: f32) -> Vec<Xy> {
    let centres = rectangle([x, y], width - 2.0 * radius, height - 2.0 * radius);
    let arc = |(quarter, centre): (u8, Xy)| {
        let angles = (0..=16_u8).map(move |step| (f32::from(quarter + 2) + f32::from(step) / 16.0) * TAU / 4.0);
        angles.map(move |angle| [centre[0] + radius * angle.cos(), centre[1] + radius * angle.sin()])
    };
    (0..).zip(centres).flat_map(arc).collect()
}

pub fn circle(centre: Xy, radius: f32) -> Vec<Xy> {
    rounded(centre, 2.0 * radius, 2.0 * radius, radius)
}

/// `colour` thinned with white, which also saves ink.
pub fn pale(colour: Rgb) -> Rgb {
    colour.map(|channel| 255 - (255 - channel) / 4)
}
