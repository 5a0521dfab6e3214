//! The colours of tables, cloths, paper and plastic.

use nalgebra::{Rotation2, Vector2};

use crate::chance::{Chance, Colour};

pub type Place = Vector2<f32>;

#[derive(Clone, Copy)]
pub enum Pattern {
    Plain,
    Grain,
    Checks,
    Dots {
        radius: f32,
    },
    Stripes,
    Blotches {
        edge: f32,
    },
    /// Thin winding lines, as of print or embroidery.
    Scribble,
    /// Eight cells across, on white.
    Tag {
        bits: u64,
    },
    /// One mark, or a square of four: a printed sweet, or a button.
    Marks {
        spread: f32,
        radius: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Surface {
    pub pattern: Pattern,
    pub colours: [Colour; 2],
    /// Of one repeat of the pattern.
    pub size: f32,
    pub turn: Rotation2<f32>,
    pub shift: Place,
}

impl Surface {
    pub fn plain(colour: Colour) -> Self {
        Self::centred(Pattern::Plain, [colour; 2], 1.0)
    }

    pub fn centred(pattern: Pattern, colours: [Colour; 2], size: f32) -> Self {
        Self { pattern, colours, size, turn: Rotation2::identity(), shift: Place::zeros() }
    }

    pub fn anywhere(pattern: Pattern, colours: [Colour; 2], size: f32, chance: &mut Chance) -> Self {
        let shift = Place::from_fn(|_, _| chance.between(0.0, 200.0));
        Self { pattern, colours, size, turn: Rotation2::new(chance.angle()), shift }
    }

    pub fn table(chance: &mut Chance) -> Self {
        let any = [chance.colour(), chance.colour()];
        let alike = [any[0], any[0] * chance.between(0.55, 0.95)];
        let wood = Colour::new(1.0, chance.between(0.45, 0.85), chance.between(0.15, 0.55)) * chance.between(0.1, 0.7);
        let (pattern, colours, sizes) = match chance.below(14) {
            0 | 1 => (Pattern::Plain, [chance.white(); 2], (1.0, 1.0)),
            2..=4 => (Pattern::Grain, [wood, wood * chance.between(0.4, 0.85)], (2.0, 14.0)),
            5 | 6 => (Pattern::Blotches { edge: 1.0 }, alike, (1.0, 5.0)),
            7 | 8 => (Pattern::Checks, [chance.white(), any[1]], (12.0, 110.0)),
            9 => (Pattern::Checks, any, (8.0, 70.0)),
            10 => (Pattern::Dots { radius: chance.between(0.08, 0.35) }, any, (7.0, 40.0)),
            11 => (Pattern::Stripes, any, (6.0, 60.0)),
            12 => (Pattern::Blotches { edge: chance.between(2.0, 20.0) }, any, (4.0, 30.0)),
            _ => (Pattern::Scribble, any, (6.0, 30.0)),
        };
        Self::anywhere(pattern, colours, chance.between(sizes.0, sizes.1), chance)
    }

    pub fn colour_at(&self, place: Place) -> Colour {
        let at = self.turn * place / self.size + self.shift;
        let stripe = |along: f32| f32::from(along - along.floor() < 0.5);
        let share = match self.pattern {
            Pattern::Plain => 0.0,
            Pattern::Grain => noise(Place::new(at.x / 14.0, at.y)),
            Pattern::Checks => (stripe(at.x) + stripe(at.y)).sqrt() / 2_f32.sqrt(),
            Pattern::Dots { radius } => f32::from((at - at.map(f32::round)).norm() < radius),
            Pattern::Stripes => stripe(at.x),
            Pattern::Blotches { edge } => (0.5 + edge * (noise(at) - 0.5)).clamp(0.0, 1.0),
            Pattern::Scribble => f32::from((noise(at) - 0.5).abs() < 0.06),
            Pattern::Tag { bits } => match at.amax() {
                4.0.. => 0.0,
                3.0.. => 1.0,
                _ => (bits >> ((at.x + 3.0) as u32 + 6 * (at.y + 3.0) as u32) & 1) as f32,
            },
            Pattern::Marks { spread, radius } => f32::from(at.abs().add_scalar(-spread).norm() < radius),
        };
        self.colours[0].lerp(&self.colours[1], share)
    }
}

/// Smooth, from 0 to 1, with about one bump in each unit.
pub fn noise(at: Place) -> f32 {
    let corner = at.map(f32::floor);
    let share = (at - corner).map(|part| part * part * (3.0 - 2.0 * part));
    let value = |right: i32, down: i32| {
        let mixed = ((corner.x as i32 + right) as u32).wrapping_mul(0x9e37_79b1)
            ^ ((corner.y as i32 + down) as u32).wrapping_mul(0x85eb_ca6b);
        ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / 16_777_216.0
    };
    let row = |down: i32| value(0, down) * (1.0 - share.x) + value(1, down) * share.x;
    row(0) * (1.0 - share.y) + row(1) * share.y
}
