//! Shapes as the camera sees them, ready to be painted pixel by pixel.

use std::ops::Range;

use nalgebra::{Matrix3, Vector3};

use tablesight_core::colours::Rgb;
use tablesight_core::geometry::{Camera, Pixel, Spot};
use tablesight_core::tags::TAG_CELLS;
use tablesight_core::tags::pattern::black_cells;

use crate::models::{INK, Solid};

/// Straight edges are cut into pieces this long, so that the lens can bend them.
const EDGE_STEP_MM: f64 = 30.0;

pub struct Sprite {
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    pub colour: Rgb,
    form: SpriteShape,
}

enum SpriteShape {
    /// The share of each pixel that is covered, and the height as a plane over the picture.
    Mask {
        cover: Vec<f32>,
        height: [f32; 3],
    },
    Rod {
        axis: Axis,
        heights: [f32; 2],
        radius_mm: f32,
    },
    Patch {
        axis: Axis,
        strength: f32,
        below: f32,
    },
}

/// What a sprite does to one pixel.
pub struct Coverage {
    pub cover: f32,
    /// It shows only over things lower than this.
    pub height: f32,
    pub light: f32,
}

/// A line in the picture with a radius at each end.
struct Axis {
    x: f32,
    y: f32,
    dx: f32,
    dy: f32,
    per_length_squared: f32,
    radii: [f32; 2],
}

impl Axis {
    /// The share of the way along to the nearest point, the distance from it, and the radius there.
    #[inline(always)]
    fn nearest(&self, x: f32, y: f32) -> (f32, f32, f32) {
        let x = x - self.x;
        let y = y - self.y;
        let along = ((x * self.dx + y * self.dy) * self.per_length_squared).clamp(0.0, 1.0);
        let x = x - along * self.dx;
        let y = y - along * self.dy;
        (along, (x * x + y * y).sqrt(), self.radii[0] + along * (self.radii[1] - self.radii[0]))
    }
}

impl Sprite {
    /// `None` for a shape that is out of view.
    pub fn of(shape: &Solid, camera: &Camera) -> Option<Self> {
        match *shape {
            Solid::Face { ref corners, colour } => {
                let mut outline = Vec::new();
                for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    let steps = (from.distance_to(*to) / EDGE_STEP_MM).ceil().clamp(1.0, 200.0);
                    let along = (0..steps as u32).map(|step| from.lerp(*to, f64::from(step) / steps));
                    outline.extend(along.filter_map(|spot| camera.pixel_of(spot)));
                }
                Self::filled(&[outline], corners, colour, camera)
            }
            Solid::Tag { id, corners } => {
                let [bottom_left, bottom_right, top_right, top_left] = corners;
                let share = |cells: usize| cells as f64 / TAG_CELLS as f64;
                let node = |index: usize| {
                    let across = share(index % (TAG_CELLS + 1));
                    let down = share(index / (TAG_CELLS + 1));
                    camera.pixel_of(top_left.lerp(top_right, across).lerp(bottom_left.lerp(bottom_right, across), down))
                };
                let nodes: Vec<Pixel> = (0..(TAG_CELLS + 1).pow(2)).map(node).collect::<Option<_>>()?;
                let cell = |(column, row): (usize, usize)| {
                    [(0, 0), (1, 0), (1, 1), (0, 1)]
                        .map(|(x, y)| nodes[(row + y) * (TAG_CELLS + 1) + column + x])
                        .to_vec()
                };
                Self::filled(&black_cells(id).map(cell).collect::<Vec<_>>(), &corners, INK, camera)
            }
            Solid::Ink { ref cutting, corners } => {
                let [bottom_left, bottom_right, top_right, top_left] = corners;
                let node = |(x, y): (u16, u16)| {
                    let across = f64::from(x) / f64::from(cutting.size[0]);
                    let down = f64::from(y) / f64::from(cutting.size[1]);
                    camera.pixel_of(top_left.lerp(top_right, across).lerp(bottom_left.lerp(bottom_right, across), down))
                };
                let outline = |&[row, from, to]: &[u16; 3]| {
                    [(from, row), (to, row), (to, row + 1), (from, row + 1)].into_iter().map(node).collect()
                };
                Self::filled(&cutting.runs.iter().map(outline).collect::<Option<Vec<_>>>()?, &corners, INK, camera)
            }
            Solid::Rod { ends, radius, colour } => Self::rounded(ends, radius, colour, camera, |axis| {
                SpriteShape::Rod { axis, heights: ends.map(|end| end.z as f32), radius_mm: radius as f32 }
            }),
            Solid::Patch { ends, radius, colour, strength, below } => {
                let form = |axis| SpriteShape::Patch { axis, strength: strength as f32, below: below as f32 };
                Self::rounded(ends, radius * 1.4, colour, camera, form)
            }
        }
    }

    fn rounded(
        ends: [Spot; 2],
        radius: f64,
        colour: Rgb,
        camera: &Camera,
        form: impl Fn(Axis) -> SpriteShape,
    ) -> Option<Self> {
        // An arm can end further out than the lens model holds, so it is shortened until it fits.
        let far = (0..10).rev().map(|n| ends[0].lerp(ends[1], f64::from(n + 1) / 10.0));
        let ends = [ends[0], far.into_iter().find(|end| camera.pixel_of(*end).is_some())?];
        let from = camera.pixel_of(ends[0])?;
        let to = camera.pixel_of(ends[1])?;
        let depth = |end: Spot| (camera.camera_from_table * nalgebra::Point3::from(end)).z;
        let radii = ends.map(|end| radius * camera.lens.fx / depth(end));
        let (columns, rows) = bounds([from, to].iter(), radii[0].max(radii[1]), camera)?;
        let axis = Axis {
            x: from.x as f32,
            y: from.y as f32,
            dx: (to.x - from.x) as f32,
            dy: (to.y - from.y) as f32,
            per_length_squared: from.distance_to(to).max(1e-3).powi(-2) as f32,
            radii: radii.map(|radius| radius as f32),
        };
        Some(Self { columns, rows, colour, form: form(axis) })
    }

    /// Outlines that lie in the plane of `corners`, with each pixel's exact share of their area.
    fn filled(outlines: &[Vec<Pixel>], corners: &[Spot], colour: Rgb, camera: &Camera) -> Option<Self> {
        let (columns, rows) = bounds(outlines.iter().flatten(), 0.0, camera)?;
        let width = columns.len();
        let mut cover = vec![0.0; width * rows.len()];
        let inside =
            |at: f64, range: &Range<i32>| (at + 0.5 - f64::from(range.start)).clamp(0.0, range.len() as f64 - 1.001);
        let local = |pixel: &Pixel| (inside(pixel.x, &columns), inside(pixel.y, &rows));
        for outline in outlines {
            for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                add_edge(&mut cover, width, local(from), local(to));
            }
        }
        for row in cover.chunks_mut(width) {
            let mut sum = 0.0_f32;
            for cell in row {
                sum += *cell;
                *cell = sum.abs().min(1.0);
            }
        }
        Some(Self { columns, rows, colour, form: SpriteShape::Mask { cover, height: height_plane(corners, camera)? } })
    }

    /// Whether it can hide what is under it, as a shadow cannot.
    pub fn is_solid(&self) -> bool {
        !matches!(self.form, SpriteShape::Patch { .. })
    }

    /// Whether it may touch a square `reach` pixels either side of a point.
    pub fn comes_near(&self, x: i32, y: i32, reach: i32) -> bool {
        let overlaps = |range: &Range<i32>, at: i32| range.start <= at + reach && at - reach < range.end;
        overlaps(&self.columns, x)
            && overlaps(&self.rows, y)
            && match &self.form {
                SpriteShape::Mask { .. } => true,
                SpriteShape::Rod { axis, .. } | SpriteShape::Patch { axis, .. } => {
                    axis.nearest(x as f32, y as f32).1 < axis.radii[0].max(axis.radii[1]) + 1.0 + 1.42 * reach as f32
                }
            }
    }

    /// For a pixel within `columns` and `rows`.
    #[inline(always)]
    pub fn sample(&self, column: i32, row: i32) -> Coverage {
        let x = column as f32;
        let y = row as f32;
        match &self.form {
            SpriteShape::Mask { cover, height } => {
                let index =
                    (row - self.rows.start) * (self.columns.end - self.columns.start) + column - self.columns.start;
                Coverage { cover: cover[index as usize], height: height[0] * x + height[1] * y + height[2], light: 1.0 }
            }
            SpriteShape::Rod { axis, heights, radius_mm } => {
                let (along, distance, radius) = axis.nearest(x, y);
                let bulge = (1.0 - distance * distance / (radius * radius)).max(0.0);
                let height = heights[0] + along * (heights[1] - heights[0]) + radius_mm * bulge;
                Coverage { cover: (radius - distance + 0.5).clamp(0.0, 1.0), height, light: 0.68 + 0.32 * bulge }
            }
            SpriteShape::Patch { axis, strength, below } => {
                let (_, distance, radius) = axis.nearest(x, y);
                let depth = (1.7 * (1.0 - distance / radius)).clamp(0.0, 1.0);
                Coverage { cover: strength * depth * depth * (3.0 - 2.0 * depth), height: *below, light: 1.0 }
            }
        }
    }
}

/// The pixels round some points, cut off a little outside the picture.
fn bounds<'a>(
    points: impl Iterator<Item = &'a Pixel> + Clone,
    margin: f64,
    camera: &Camera,
) -> Option<(Range<i32>, Range<i32>)> {
    const OVERHANG: f64 = 64.0;
    let span = |axis: fn(&Pixel) -> f64, side: u32| {
        let low = points.clone().map(axis).reduce(f64::min)? - margin - 1.0;
        let high = points.clone().map(axis).reduce(f64::max)? + margin + 3.0;
        let side = f64::from(side);
        (high > 0.0 && low < side).then(|| low.max(-OVERHANG).floor() as i32..high.min(side + OVERHANG).ceil() as i32)
    };
    Some((span(|pixel| pixel.x, camera.lens.width)?, span(|pixel| pixel.y, camera.lens.height)?))
}

/// Adds an edge's signed area to the pixels it crosses, such that a running sum along each row gives the cover.
fn add_edge(cover: &mut [f32], width: usize, from: (f64, f64), to: (f64, f64)) {
    let dx = to.0 - from.0;
    let dy = to.1 - from.1;
    let mut cuts = vec![0.0, 1.0];
    for (start, change) in [(from.0, dx), (from.1, dy)] {
        let lines = start.min(start + change) as u32 + 1..=start.max(start + change) as u32;
        cuts.extend(lines.map(|line| (f64::from(line) - start) / change));
    }
    cuts.sort_by(f64::total_cmp);
    for piece in cuts.windows(2) {
        let middle = (piece[0] + piece[1]) / 2.0;
        let x = from.0 + dx * middle;
        let y = from.1 + dy * middle;
        let rise = dy * (piece[1] - piece[0]);
        let index = y as usize * width + x as usize;
        cover[index] += (rise * (1.0 - x.fract())) as f32;
        cover[index + 1] += (rise * x.fract()) as f32;
    }
}

/// The height at pixel (x, y) as `a x + b y + c`. `None` for a face seen edge on.
fn height_plane(corners: &[Spot], camera: &Camera) -> Option<[f32; 3]> {
    let first = *corners.first()?;
    if corners.iter().all(|corner| (corner.z - first.z).abs() < 1e-9) {
        return Some([0.0, 0.0, first.z as f32]);
    }
    let three = [first, corners[corners.len() / 3], corners[corners.len() * 2 / 3]];
    let row = |index: usize| camera.pixel_of(three[index]).map(|at| Vector3::new(at.x, at.y, 1.0).transpose());
    let plane = Matrix3::from_rows(&[row(0)?, row(1)?, row(2)?]).try_inverse()? * Vector3::from(three.map(|at| at.z));
    Some([plane.x as f32, plane.y as f32, plane.z as f32])
}
