//! The scenery, made quick to ask about many times.

use nalgebra::Vector2;
use serde::Serialize;

use tablesight_core::geometry::{Footprint, Spot};
use tablesight_core::table::{Scenery, Terrain};

use super::sight::out_of_scenery;

pub type Flat = Vector2<f64>;

/// Scenery must hide more than this of a model's foot to be cover, or leave more than this of its top to show it.
const LEAST_MM: f64 = 0.5;
/// Sight is taken to so many upright lines round a model, each this far inside its edge.
const COLUMNS: u8 = 16;
const INSET_MM: f64 = 0.3;

pub struct SceneryIndex<'a> {
    terrain: &'a Terrain,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub scenery: &'a Scenery,
    /// Anticlockwise.
    pub corners: Vec<Flat>,
    /// A circle round it.
    centre: Flat,
    radius_mm: f64,
}

/// A model as something to see and be seen: its base, drawn up to its height.
pub struct Silhouette {
    eye: Spot,
    foot_mm: f64,
    radius_mm: f64,
    columns: Vec<Flat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sight {
    Clear,
    /// Scenery hides some of it.
    Cover,
    Hidden,
}

pub fn flat(spot: Spot) -> Flat {
    Flat::new(spot.x, spot.y)
}

/// Squared, to save a root.
pub fn distance_squared(point: Flat, from: Flat, to: Flat) -> f64 {
    let line = to - from;
    let share = ((point - from).dot(&line) / line.norm_squared().max(1e-12)).clamp(0.0, 1.0);
    (from + line * share - point).norm_squared()
}

impl Block<'_> {
    pub fn comes_within(&self, mm: f64, from: Flat, to: Flat) -> bool {
        distance_squared(self.centre, from, to) <= (self.radius_mm + mm).powi(2)
    }

    pub fn contains(&self, at: Flat) -> bool {
        self.comes_within(0.0, at, at) && self.scenery.outline.contains(Spot::on_table(at.x, at.y))
    }

    pub fn sides(&self) -> impl Iterator<Item = (Flat, Flat)> {
        let before = self.corners.last().into_iter().chain(&self.corners);
        before.copied().zip(self.corners.iter().copied())
    }

    /// The shares of the way at which a line crosses its outline.
    pub fn crossings(&self, from: Flat, to: Flat) -> impl Iterator<Item = f64> {
        let line = to - from;
        self.sides().filter_map(move |(one, other)| {
            let is_across = (line.perp(&(one - from)) > 0.0) != (line.perp(&(other - from)) > 0.0);
            let share = is_across.then(|| (one - from).perp(&(other - one)) / line.perp(&(other - one)))?;
            (super::END_SHARE..1.0 - super::END_SHARE).contains(&share).then_some(share)
        })
    }
}

impl<'a> SceneryIndex<'a> {
    pub fn of(terrain: &'a Terrain) -> Self {
        let block = |scenery: &'a Scenery| {
            let (low, high) = scenery.outline.bounds();
            let corners = scenery.outline.corners().into_iter().map(flat).collect();
            let mut block = Block {
                scenery,
                corners,
                centre: flat(low.lerp(high, 0.5)),
                radius_mm: low.flat_distance_to(high) / 2.0,
            };
            if block.sides().map(|(one, other)| one.perp(&other)).sum::<f64>() < 0.0 {
                block.corners.reverse();
            }
            block
        };
        Self { terrain, blocks: terrain.scenery.iter().map(block).collect() }
    }

    /// The highest scenery at a place.
    fn top_at(&self, at: Flat) -> Option<&Scenery> {
        let under = self.blocks.iter().filter(|block| block.contains(at)).map(|block| block.scenery);
        under.max_by(|a, b| a.height_mm.total_cmp(&b.height_mm))
    }

    /// A place with its height, if that is not on top of something that cannot be climbed.
    pub fn footing(&self, at: Flat) -> Option<Spot> {
        let top = self.top_at(at);
        top.is_none_or(|top| top.standable).then(|| Spot::new(at.x, at.y, top.map_or(0.0, |top| top.height_mm)))
    }

    /// Whether a base is on the table, and no scenery that is higher or cannot be climbed runs through it.
    pub fn has_room_for(&self, footprint: &Footprint) -> bool {
        let at = flat(footprint.at);
        let is_in_the_way = |block: &&Block| !block.scenery.standable || block.scenery.height_mm > footprint.at.z;
        let near = self.blocks.iter().filter(|block| block.comes_within(footprint.base.radius_mm(), at, at));
        let rim = footprint.outline(0.0, 2 * COLUMNS);
        let cuts = |block: &Block| {
            let next = rim.iter().cycle().skip(1);
            rim.iter().zip(next).any(|(one, other)| block.crossings(flat(*one), flat(*other)).next().is_some())
        };
        !near.filter(is_in_the_way).any(cuts) && self.terrain.in_play(footprint.at)
    }

    pub fn silhouette(&self, footprint: &Footprint, height_mm: f64) -> Silhouette {
        let is_sunk = self.top_at(flat(footprint.at)).is_some_and(|top| top.height_mm > footprint.at.z);
        let foot = if is_sunk { out_of_scenery(self.terrain, footprint.at) } else { footprint.at };
        let rim = footprint.moved_to(foot).outline(-INSET_MM, COLUMNS);
        Silhouette {
            eye: foot.at_height(foot.z + height_mm),
            foot_mm: foot.z,
            radius_mm: footprint.base.radius_mm(),
            columns: [foot].into_iter().chain(rim).map(flat).collect(),
        }
    }

    /// How much of one model shows from the top of another.
    pub fn sight(&self, from: &Silhouette, to: &Silhouette) -> Sight {
        let eye = flat(from.eye);
        let lowest_mm = from.eye.z.min(to.foot_mm + LEAST_MM);
        let is_between =
            |block: &&Block| block.scenery.height_mm > lowest_mm && block.comes_within(to.radius_mm, eye, flat(to.eye));
        let between: Vec<&Block> = self.blocks.iter().filter(is_between).collect();
        let (mut shows, mut is_covered) = (false, false);
        for &column in &to.columns {
            let hidden_mm = hidden_up_to(&between, from.eye, column, to.eye.z);
            shows |= hidden_mm < to.eye.z - LEAST_MM;
            is_covered |= hidden_mm > to.foot_mm + LEAST_MM;
            if shows && is_covered {
                return Sight::Cover;
            }
        }
        if shows { Sight::Clear } else { Sight::Hidden }
    }
}

/// The height below which an upright line cannot be seen. It stops looking at `top_mm`.
fn hidden_up_to(blocks: &[&Block], eye: Spot, column: Flat, top_mm: f64) -> f64 {
    let mut hidden_mm = f64::MIN;
    for block in blocks {
        for share in block.crossings(flat(eye), column) {
            hidden_mm = hidden_mm.max(eye.z + (block.scenery.height_mm - eye.z) / share);
        }
        if hidden_mm >= top_mm {
            break;
        }
    }
    hidden_mm
}
