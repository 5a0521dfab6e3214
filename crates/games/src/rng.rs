//! Seeded random numbers.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Random numbers whose sequence for a seed is the same in every version: it uses only ChaCha's raw output, since
/// rand's ranges and shuffles are free to change.
#[derive(Clone, Debug)]
pub struct SeededRng(ChaCha8Rng);

impl SeededRng {
    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One of many unrelated sequences from one seed, such as one for each game of a match.
    pub fn stream(seed: u64, stream: u64) -> Self {
        let mut rng = Self::seeded(seed);
        rng.0.set_stream(stream);
        rng
    }

    /// From 0 up to but not including `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn die(&mut self, sides: u16) -> u16 {
        self.below(sides.into()) as u16 + 1
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_face_of_a_die_comes_up_equally_often() {
        let mut rng = SeededRng::seeded(1);
        let mut counts = [0; 6];
        for _ in 0..60_000 {
            counts[usize::from(rng.die(6)) - 1] += 1;
        }
        assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    }
}
