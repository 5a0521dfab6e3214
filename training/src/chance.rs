//! Seeded choices.

use std::f32::consts::TAU;

use nalgebra::Vector3;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Linear light.
pub type Colour = Vector3<f32>;

pub struct Chance(ChaCha8Rng);

impl Chance {
    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..=high)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub fn is(&mut self, likelihood: f64) -> bool {
        self.0.random_bool(likelihood)
    }

    pub fn angle(&mut self) -> f32 {
        self.between(0.0, TAU)
    }

    pub fn bits(&mut self) -> u64 {
        self.0.random()
    }

    pub fn white(&mut self) -> Colour {
        Colour::new(1.0, self.between(0.92, 1.0), self.between(0.7, 1.0)) * self.between(0.6, 0.9)
    }

    pub fn black(&mut self) -> Colour {
        Colour::repeat(self.between(0.004, 0.04))
    }

    /// As of toys and cloths: often white or black, and often strong.
    pub fn colour(&mut self) -> Colour {
        match self.below(10) {
            0 | 1 => self.white(),
            2 => self.black(),
            3 | 4 => Colour::from_fn(|_, _| self.between(0.6, 1.0)) * self.between(0.05, 0.8),
            _ => {
                let hue = Colour::from_fn(|_, _| self.between(0.05, 1.0).powi(3));
                hue / hue.max() * self.between(0.2, 0.95).powi(2)
            }
        }
    }
}
