//! Dice as they are sold: sharp or round, plain, marbled or see-through, with pips of any size and colour.

use crate::chance::{Chance, Colour};
use crate::scene::Solid;
use crate::shape::{Point, Shape};
use crate::surface::{Pattern, Place, Surface};

#[derive(Clone, Copy)]
pub struct Pips {
    /// On the faces towards x, y and z. Each face and its opposite make seven.
    pub values: [u8; 3],
    colour: Colour,
    /// Of the one's pip, which may be larger and red.
    one: (Colour, f32),
    /// These are shares of half the edge. A six's rows may be nearer together than its columns.
    radius: f32,
    spread: f32,
    six_spread: Place,
    /// How deeply they are drilled.
    dent: f32,
    /// How much of the far faces' pips shows through.
    ghost: f32,
}

impl Pips {
    /// Paints and dents a point of the die, which is given in shares of half the edge.
    pub fn apply(&self, at: Point, way: Point, colour: &mut Colour, normal: &mut Point) {
        if let Some((pip_colour, inwards)) = self.pip_at(at) {
            *colour = pip_colour;
            *normal = (*normal + inwards * self.dent).normalize();
        } else if self.ghost > 0.0 {
            let bent = (way * 0.66 - *normal * 0.4).normalize();
            let through = (bent.map(f32::signum) - at).component_div(&bent).min();
            if let Some((pip_colour, _)) = self.pip_at(at + bent * through) {
                *colour += pip_colour.component_mul(&(*colour / colour.max())) * self.ghost;
            }
        }
    }

    /// Its colour, and the way to its middle.
    fn pip_at(&self, at: Point) -> Option<(Colour, Point)> {
        let axis = at.iamax();
        let value = if at[axis] > 0.0 { self.values[axis] } else { 7 - self.values[axis] };
        let across = [(axis + 1) % 3, (axis + 2) % 3];
        let place = Place::new(at[across[0]], at[across[1]]);
        let layout: &[(f32, f32)] = match value {
            1 => &[(0.0, 0.0)],
            2 => &[(-1.0, -1.0), (1.0, 1.0)],
            3 => &[(-1.0, -1.0), (0.0, 0.0), (1.0, 1.0)],
            4 => &[(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)],
            5 => &[(-1.0, -1.0), (-1.0, 1.0), (0.0, 0.0), (1.0, -1.0), (1.0, 1.0)],
            _ => &[(-1.0, -1.0), (-1.0, 0.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0)],
        };
        let spread = if value == 6 { self.six_spread } else { Place::repeat(self.spread) };
        let (colour, radius) = if value == 1 { self.one } else { (self.colour, self.radius) };
        let mut ways = layout.iter().map(|&(x, y)| (Place::new(x, y).component_mul(&spread) - place) / radius);
        let inwards = ways.find(|way| way.norm_squared() < 1.0)?;
        Some((colour, Point::ith(across[0], inwards.x) + Point::ith(across[1], inwards.y)))
    }
}

/// One of a make, showing nothing in particular until it is thrown.
pub fn die(edge: f32, chance: &mut Chance) -> Solid {
    let body = chance.colour();
    let is_ball_cut = chance.is(0.45);
    let shape = Shape::Block {
        rounding: edge * chance.between(0.02, if is_ball_cut { 0.1 } else { 0.22 }),
        ball: edge * if is_ball_cut { chance.between(0.68, 0.8) } else { 1.0 },
    };
    let colour = pip_colour(body, chance);
    let spread = chance.between(0.38, if is_ball_cut { 0.52 } else { 0.6 });
    let radius = chance.between(0.14, 0.26).min(0.53 * spread);
    let is_red = body.min() > 0.4 && chance.is(0.15);
    let is_large = is_red || chance.is(0.1);
    let pips = Pips {
        values: [1, 2, 3],
        colour,
        one: (
            if is_red { Colour::new(0.6, 0.02, 0.02) } else { colour },
            radius * if is_large { chance.between(1.0, 1.8) } else { 1.0 },
        ),
        radius,
        spread,
        six_spread: Place::new(spread * chance.between(0.8, 1.0), spread * chance.between(1.0, 1.15)),
        dent: chance.between(0.0, 0.9),
        ghost: if chance.is(0.18) { chance.between(0.03, 0.3) } else { 0.0 },
    };
    let surface = if chance.is(0.3) {
        let vein = if chance.is(0.5) { body * chance.between(0.25, 0.8) } else { body.lerp(&chance.colour(), 0.4) };
        let pattern = Pattern::Blotches { edge: chance.between(1.0, 4.0) };
        Surface::anywhere(pattern, [body, vein], edge * chance.between(0.08, 0.5), chance)
    } else {
        Surface::plain(body)
    };
    Solid { pips: Some(pips), ..Solid::new(shape, Point::repeat(edge / 2.0), surface, chance) }
}

pub fn throw(pips: &mut Pips, chance: &mut Chance) {
    loop {
        pips.values = [(); 3].map(|()| 1 + chance.below(6) as u8);
        let [x, y, z] = pips.values.map(|value| value.min(7 - value));
        if x != y && y != z && z != x {
            return;
        }
    }
}

/// One that a person could read on that body.
fn pip_colour(body: Colour, chance: &mut Chance) -> Colour {
    let seen = |colour: Colour| colour.map(f32::sqrt);
    let brightness = Colour::new(0.3, 0.59, 0.11);
    loop {
        let colour = match chance.below(10) {
            0..=3 => chance.white(),
            4..=6 => chance.black(),
            7 => Colour::new(1.0, chance.between(0.5, 0.9), chance.between(0.02, 0.25)) * chance.between(0.3, 0.8),
            8 => Colour::new(chance.between(0.2, 0.7), 0.02, 0.02),
            _ => chance.colour(),
        };
        let difference = seen(colour) - seen(body);
        if difference.dot(&brightness).abs() + 0.4 * (difference.max() - difference.min()) > 0.24 {
            return colour;
        }
    }
}
