//! Finds the dice in parts of one picture, and says how likely each value is.

use std::f64::consts::TAU;

use nalgebra::{SVector, Vector3};

use tablesight_core::colours::Rgb;
use tablesight_frame::Yuv;

use super::network::{FINDER, Features, READER};
use super::viewpoint::{Place, Square, Viewpoint};
use crate::regions::around;
use crate::statistics::median;

pub const USUAL_DIE_MM: f64 = 16.0;
/// The scales at which the two networks were trained.
const READER_MM_PER_PX: f64 = USUAL_DIE_MM / 21.0;
const FINDER_MM_PER_PX: f64 = READER_MM_PER_PX * 1.6;
const PATCH_PX: usize = 40;
/// The finder answers for every fourth pixel.
const CELL_PX: usize = 4;
/// Along a tile's side, and in the margin that the finder needs round it.
const TILE_CELLS: usize = 12;
const MARGIN_CELLS: usize = 3;
const TILE_MM: f64 = (TILE_CELLS * CELL_PX) as f64 * FINDER_MM_PER_PX;
/// A place that the finder scores above this, as a logit, is worth reading.
const WORTH_READING: f32 = -2.6;
/// How likely a thing must be to be a die, and a value to be sure.
const IS_A_DIE: f32 = 0.85;
const IS_SURE: f32 = 0.9;
/// The tops of two of the smallest dice cannot be nearer than this.
const APART_MM: f64 = 8.5;

/// A square of the table, which is searched as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile(i32, i32);

impl Tile {
    pub fn covering(low: Place, high: Place) -> impl Iterator<Item = Self> {
        let span = move |axis: usize| (low[axis] / TILE_MM).floor() as i32..=(high[axis] / TILE_MM).floor() as i32;
        span(1).flat_map(move |row| span(0).map(move |column| Self(column, row)))
    }

    pub fn middle(self) -> Place {
        Place::new(self.0.into(), self.1.into()).add_scalar(0.5) * TILE_MM
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The middle of its top.
    pub at: Place,
    /// That it is no die, and then that it shows each value.
    pub chances: SVector<f32, 7>,
    pub edge_mm: f64,
    pub colour: Rgb,
}

impl Reading {
    pub fn value(&self) -> u16 {
        self.chances.rows(1, 6).imax() as u16 + 1
    }

    pub fn is_die(&self) -> bool {
        1.0 - self.chances[0] >= IS_A_DIE
    }

    pub fn is_sure(&self) -> bool {
        self.chances[usize::from(self.value())] >= IS_SURE
    }

    /// Where the middle of a die that touched this one could be.
    fn places_beside(self) -> impl Iterator<Item = Place> {
        const DIRECTIONS: u8 = 10;
        let angles = (0..DIRECTIONS).map(|step| f64::from(step) * TAU / f64::from(DIRECTIONS));
        angles.map(move |angle| self.at + Place::new(angle.cos(), angle.sin()) * self.edge_mm * 1.1)
    }

    /// The mean of `count` readings, from that of all but one.
    pub fn averaged_with(self, other: Self, count: u8) -> Self {
        Self { chances: self.chances.lerp(&other.chances, 1.0 / f32::from(count)), ..self }
    }
}

pub struct DiceReader<'a> {
    pub yuv: Yuv<'a>,
    pub viewpoint: Viewpoint<'a>,
}

impl DiceReader<'_> {
    /// The dice in these tiles, but for those at the `known` places.
    pub fn search(&self, tiles: impl IntoIterator<Item = Tile>, known: &[Place]) -> Vec<Reading> {
        let mut taken = known.to_vec();
        let mut readings = self.read_new(tiles.into_iter().flat_map(|tile| self.candidates(tile)), &mut taken);
        // Two dice that touch may make only one peak for the finder.
        let mut asked = 0;
        while let Some(&die) = readings.get(asked) {
            readings.extend(self.read_new(die.places_beside(), &mut taken));
            asked += 1;
        }
        readings.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        readings
    }

    /// The dice at these places that are at none of those `taken`, which they join.
    fn read_new(&self, places: impl Iterator<Item = Place>, taken: &mut Vec<Place>) -> Vec<Reading> {
        let is_clear = |at: Place, of: &[Place]| of.iter().all(|other| (other - at).norm() > APART_MM);
        let mut readings: Vec<Reading> =
            places.filter(|at| is_clear(*at, taken)).filter_map(|at| self.read(at)).collect();
        readings.sort_by(|a, b| a.chances[0].total_cmp(&b.chances[0]));
        readings.retain(|reading| {
            let is_new = reading.is_die() && is_clear(reading.at, taken);
            taken.extend(is_new.then_some(reading.at));
            is_new
        });
        readings
    }

    fn candidates(&self, tile: Tile) -> Vec<Place> {
        let cells = TILE_CELLS + 2 * MARGIN_CELLS;
        // By quarter turns, so that the sides of any dice show below their tops, as in most of what it learnt from.
        let towards = self.viewpoint.towards_camera(tile.middle());
        let down = Place::ith(towards.iamax(), towards[towards.iamax()].signum() * FINDER_MM_PER_PX);
        let square = Square { middle: tile.middle(), right: down.yx(), down, side: cells * CELL_PX };
        let Some(mut patch) = self.viewpoint.redraw(&self.yuv, &square) else { return Vec::new() };
        for [light, blue, red] in patch.values.as_mut_slice().as_chunks_mut().0 {
            let level = light.max(0.0) + 16.0;
            *light = level.ln() - 4.5;
            *blue = 2.0 * (*blue - 128.0) / level;
            *red = 2.0 * (*red - 128.0) / level;
        }
        let scores = FINDER.run(patch).values;
        // Two tiles may each put a peak on their border in the other, so they overlap.
        let is_inside = |along: usize| (MARGIN_CELLS - 1..=MARGIN_CELLS + TILE_CELLS).contains(&along);
        let is_peak = |&cell: &usize| {
            scores[cell] > WORTH_READING && around(cell, 1, cells, cells).all(|other| scores[other] <= scores[cell])
        };
        let place_of =
            |cell: usize| square.place_at((cell % cells * CELL_PX) as f64 + 0.5, (cell / cells * CELL_PX) as f64 + 0.5);
        let centroid = |peak: usize| {
            let weight = |cell: usize| 1.0 / (1.0 + f64::from(-scores[cell]).exp());
            let near = || around(peak, 1, cells, cells);
            near().map(|cell| place_of(cell) * weight(cell)).sum::<Place>() / near().map(weight).sum::<f64>()
        };
        let inside = (0..cells * cells).filter(|cell| is_inside(cell % cells) && is_inside(cell / cells));
        inside.filter(is_peak).map(centroid).collect()
    }

    /// What is at a place or just beside it: centred, and then read plain and mirrored. `None` if it is surely no die.
    pub fn read(&self, near: Place) -> Option<Reading> {
        const SURELY_NOT: f32 = 0.9;
        let rough = self.read_once(near, 1.0, 1.0).filter(|rough| rough.chances[0] < SURELY_NOT)?;
        // Halfway to the usual size, in case the size was misjudged.
        let zoom = (rough.edge_mm / USUAL_DIE_MM).sqrt();
        let plain = self.read_once(rough.at, zoom, 1.0)?;
        let mirrored = self.read_once(plain.at, zoom, -1.0)?;
        Some(Reading { at: plain.at.lerp(&mirrored.at, 0.5), ..plain.averaged_with(mirrored, 2) })
    }

    fn read_once(&self, middle: Place, zoom: f64, handedness: f64) -> Option<Reading> {
        let down = self.viewpoint.towards_camera(middle) * READER_MM_PER_PX * zoom;
        let square = Square { middle, right: Place::new(down.y, -down.x) * handedness, down, side: PATCH_PX };
        let mut patch = self.viewpoint.redraw(&self.yuv, &square)?;
        let colour = middling_colour(&patch);
        let mean = patch.values.column_mean();
        for mut pixel in patch.values.column_iter_mut() {
            pixel -= &mean;
        }
        patch.values /= patch.values.norm() / (patch.values.len() as f32).sqrt() + 4.0;
        let answer = READER.run(patch).values;
        let scores: SVector<f32, 7> = answer.fixed_view::<7, 1>(0, 0).into();
        let odds = scores.add_scalar(-scores.max()).map(f32::exp);
        let [right, below, size] = [7, 8, 9].map(|row| f64::from(answer[row]));
        Some(Reading {
            at: middle + (square.right * right + square.down * below) * 4.0,
            chances: odds / odds.sum(),
            edge_mm: USUAL_DIE_MM * zoom * (size / 4.0).exp(),
            colour,
        })
    }
}

/// Of a patch's middle, which is mostly plastic and not pips.
fn middling_colour(patch: &Features) -> Rgb {
    const REACH_PX: usize = 7;
    let middle = || around(PATCH_PX / 2 * (PATCH_PX + 1), REACH_PX, PATCH_PX, PATCH_PX);
    let level = |channel: usize| median(middle().map(|pixel| patch.values[(channel, pixel)].into())).unwrap_or(0.0);
    let blue = level(1) - 128.0;
    let red = level(2) - 128.0;
    let rgb = Vector3::new(1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue).add_scalar(level(0));
    rgb.map(|level| level as u8).into()
}
