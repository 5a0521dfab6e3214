//! Asks in microseconds whether a known tag is still there, how far it has shifted and how sharp it looks.

use nalgebra::{Matrix3, Vector2, Vector3};

use tablesight_core::tags::TAG_CELLS;
use tablesight_core::tags::pattern::black_cells;
use tablesight_frame::Plane;

use super::quad::Quad;

/// The tag's cells with its white rim.
const SIDE: usize = TAG_CELLS + 2;
/// Any other tag correlates by less than 0.4 in its code cells.
const LEAST_CORRELATION: f32 = 0.6;
/// An edge is sampled this many cells to either side.
const EDGE_REACH: f32 = 0.25;

/// A tag, and where it is expected.
pub struct Probe {
    white: [[bool; SIDE]; SIDE],
    /// From cells, counted from the rim's top left corner, to pixels.
    picture_from_cells: Matrix3<f32>,
    cell_px: f32,
}

pub struct Alignment {
    pub shift: Vector2<f64>,
    /// The standard deviation of the blur.
    pub blur_px: f64,
}

/// Sums for a correlation between the pattern and the picture.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: f32,
    whites: f32,
    levels: f32,
    white_levels: f32,
    squares: f32,
}

impl Tally {
    fn add(&mut self, is_white: bool, level: f32) {
        let white = f32::from(u8::from(is_white));
        self.count += 1.0;
        self.whites += white;
        self.levels += level;
        self.white_levels += white * level;
        self.squares += level * level;
    }

    fn contrast(&self) -> f32 {
        self.white_levels / self.whites - (self.levels - self.white_levels) / (self.count - self.whites)
    }

    fn correlation(&self) -> f32 {
        // Keeps a flat patch, which has only noise, from correlating with anything.
        const LEAST_VARIANCE: f32 = 2.0;
        let share = self.whites / self.count;
        let variance = self.squares / self.count - (self.levels / self.count).powi(2);
        self.contrast() * (share * (1.0 - share) / (variance + LEAST_VARIANCE)).sqrt()
    }
}

impl Probe {
    pub fn new(id: u16, quad: &Quad) -> Self {
        let mut white = [[true; SIDE]; SIDE];
        for (column, row) in black_cells(id) {
            white[row + 1][column + 1] = false;
        }
        let unit = 2.0 / TAG_CELLS as f64;
        let edge = unit * SIDE as f64 / 2.0;
        let tag_from_cells = Matrix3::new(unit, 0.0, -edge, 0.0, -unit, edge, 0.0, 0.0, 1.0);
        let picture_from_cells = (quad.picture_from_tag() * tag_from_cells).cast();
        Self { white, picture_from_cells, cell_px: quad.size() as f32 / TAG_CELLS as f32 }
    }

    /// Whether the tag is within about half a cell of its place.
    pub fn is_there(&self, luma: Plane) -> bool {
        self.score(luma, &self.cell_centres(), Vector2::zeros()).0 > LEAST_CORRELATION
    }

    /// Finds the tag at the shift `guess`, or else within `reach_px` of that.
    pub fn align(&self, luma: Plane, guess: Vector2<f64>, reach_px: f64) -> Option<Alignment> {
        const SURELY_NEAR: f32 = 0.85;
        let centres = self.cell_centres();
        let guess: Vector2<f32> = guess.cast();
        let mut shift = guess;
        let mut best = self.score(luma, &centres, guess).0;
        let step = 0.7 * self.cell_px;
        // Ring by ring, since small shifts are the usual ones.
        for ring in 1..=(reach_px as f32 / step).ceil() as i32 {
            if best > SURELY_NEAR {
                break;
            }
            let square = (-ring..=ring).flat_map(|y| (-ring..=ring).map(move |x| (x, y)));
            for (x, y) in square.filter(|(x, y)| x.abs().max(y.abs()) == ring) {
                let tried = guess + Vector2::new(x as f32, y as f32) * step;
                let score = self.score(luma, &centres, tried).0;
                if score > best {
                    best = score;
                    shift = tried;
                }
            }
        }
        if best < LEAST_CORRELATION - 0.15 {
            return None;
        }
        let mut rise = 0.0;
        for _ in 0..6 {
            let correction;
            (correction, rise) = self.follow_edges(luma, shift)?;
            shift += correction;
            if correction.norm() < 0.01 * self.cell_px {
                break;
            }
        }
        let (score, contrast) = self.score(luma, &centres, shift);
        // Inverts the error function, near enough.
        let share = (rise / contrast).clamp(0.05, 0.999);
        let blur = 0.8 * EDGE_REACH * (1.0 - share * share).powf(0.22) / share;
        (score > LEAST_CORRELATION).then(|| Alignment { shift: shift.cast(), blur_px: f64::from(blur * self.cell_px) })
    }

    fn pixel_at(&self, column: f32, row: f32) -> Vector2<f32> {
        let at = self.picture_from_cells * Vector3::new(column, row, 1.0);
        at.xy() / at.z
    }

    fn cell_centres(&self) -> [[Vector2<f32>; SIDE]; SIDE] {
        std::array::from_fn(|row| std::array::from_fn(|column| self.pixel_at(column as f32 + 0.5, row as f32 + 0.5)))
    }

    /// The correlation and the contrast. All tags share their border, so the code cells must match by themselves too.
    fn score(&self, luma: Plane, centres: &[[Vector2<f32>; SIDE]; SIDE], shift: Vector2<f32>) -> (f32, f32) {
        let mut all = Tally::default();
        let mut code = Tally::default();
        for (row, (whites, centres)) in self.white.iter().zip(centres).enumerate() {
            for (column, (&is_white, centre)) in whites.iter().zip(centres).enumerate() {
                let Some(level) = level_at(luma, centre + shift) else { continue };
                all.add(is_white, level);
                if (2..SIDE - 2).contains(&row) && (2..SIDE - 2).contains(&column) {
                    code.add(is_white, level);
                }
            }
        }
        let is_in_view = code.count as usize == (SIDE - 4).pow(2);
        (if is_in_view { all.correlation().min(code.correlation()) } else { -1.0 }, all.contrast())
    }

    /// One step towards where the pattern's edges are, and the mean rise across them.
    ///
    /// Every row and column has as many rising edges as falling ones, so neither the grey between black and white nor
    /// any bleeding need be known.
    fn follow_edges(&self, luma: Plane, shift: Vector2<f32>) -> Option<(Vector2<f32>, f32)> {
        let middle = SIDE as f32 / 2.0;
        let mut correction = Vector2::zeros();
        let mut total_rise = 0.0;
        let mut edges = 0.0;
        for (right, down) in [(1, 0), (0, 1)] {
            let along = self.pixel_at(middle + right as f32, middle + down as f32) - self.pixel_at(middle, middle);
            let mut imbalance = 0.0;
            let mut rise = 0.0;
            for row in 0..SIDE - down {
                for column in 0..SIDE - right {
                    let is_rising = self.white[row + down][column + right];
                    if is_rising == self.white[row][column] {
                        continue;
                    }
                    let edge =
                        self.pixel_at(column as f32 + 0.5 * (1 + right) as f32, row as f32 + 0.5 * (1 + down) as f32);
                    let before = level_at(luma, edge + shift - along * EDGE_REACH)?;
                    let after = level_at(luma, edge + shift + along * EDGE_REACH)?;
                    let sign = if is_rising { 1.0 } else { -1.0 };
                    imbalance += sign * (before + 2.0 * level_at(luma, edge + shift)? + after) / 4.0;
                    rise += sign * (after - before);
                    edges += 1.0;
                }
            }
            if rise <= 0.0 {
                return None;
            }
            correction -= along * (imbalance / rise * 2.0 * EDGE_REACH).clamp(-0.3, 0.3);
            total_rise += rise;
        }
        Some((correction, total_rise / edges))
    }
}

/// Bilinear. `None` outside the picture.
#[inline]
fn level_at(luma: Plane, at: Vector2<f32>) -> Option<f32> {
    let is_inside = at.x >= 0.0 && at.y >= 0.0 && at.x < (luma.width - 1) as f32 && at.y < (luma.height - 1) as f32;
    if !is_inside {
        return None;
    }
    let column = at.x as i32;
    let row = at.y as i32;
    let index = row as usize * luma.stride + column as usize;
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let across = |index: usize| mix(luma.bytes[index].into(), luma.bytes[index + 1].into(), at.x - column as f32);
    Some(mix(across(index), across(index + luma.stride), at.y - row as f32))
}

#[cfg(test)]
mod tests {
    use tablesight_core::geometry::Pixel;
    use tablesight_sim::RandomTable;

    use super::*;

    #[test]
    fn a_tag_is_followed_to_a_tenth_of_a_pixel_and_never_taken_for_another() {
        let scene = RandomTable::SMALL.scene(1);
        let picture = scene.picture().unwrap();
        let luma = picture.luma().unwrap();
        for tag in scene.visible_tags() {
            let quad = Quad(tag.corners);
            let shifted = Probe::new(tag.id, &quad.map(|at| Pixel::new(at.x - 5.3, at.y + 3.6)));
            let found = shifted.align(luma, Vector2::zeros(), 8.0).unwrap();
            assert!((found.shift - Vector2::new(5.3, -3.6)).norm() < 0.1, "tag {}: {}", tag.id, found.shift);
            assert!(!shifted.is_there(luma));
            let matching: Vec<u16> = (0..587).filter(|&id| Probe::new(id, &quad).is_there(luma)).collect();
            assert_eq!(matching, [tag.id]);
        }
    }
}
