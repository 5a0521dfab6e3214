//! Dice as input: a game asks for a roll, and real dice or a generator answer.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{Icon, Input, Seat};

/// A roll that a game asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Roll {
    /// "Luke shoots at Enemy 51."
    pub why: String,
    /// All rolled at once.
    pub throws: Vec<Throw>,
    /// Buttons for players who would rather just say how it went. May be empty.
    pub verdicts: Vec<Verdict>,
}

/// One side's dice.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Throw {
    /// Whose dice they are: "Luke".
    pub label: String,
    /// `None` for the game's own pieces.
    pub seat: Option<Seat>,
    pub die: Die,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Die {
    /// Shows 1 to this number. A large one stands for a value to type in, such as one read from a real card.
    Numbered(u16),
    /// Face n shows the nth picture and word. Also a draw from a deck, with one face for each card left.
    Pictured(Vec<(Icon, String)>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// "Luke won".
    pub label: String,
    pub icon: Icon,
    pub odds: Option<f64>,
}

impl Die {
    pub const D6: Self = Self::Numbered(6);

    pub fn sides(&self) -> u16 {
        match self {
            Self::Numbered(sides) => *sides,
            Self::Pictured(faces) => faces.len() as u16,
        }
    }
}

impl Roll {
    /// Rolls on screen.
    pub fn thrown<A>(&self, generator: &mut Generator) -> Input<A> {
        let faces = |throw: &Throw| (0..throw.count).map(|_| generator.die(throw.die.sides())).collect();
        Input::Rolled(self.throws.iter().map(faces).collect())
    }

    /// For a roll that is not of dice: a value on a real card can only be given by hand, and a card from the game's
    /// own deck can only be drawn on screen. `None` leaves the choice to the players.
    pub fn by_hand(&self) -> Option<bool> {
        match &self.throws.first()?.die {
            Die::Numbered(sides) => (*sides > 100).then_some(true),
            Die::Pictured(faces) => faces.iter().all(|(icon, _)| *icon == Icon::Card).then_some(false),
        }
    }

    pub fn could_show(&self, faces: &[Vec<u16>]) -> bool {
        let fits = |(throw, faces): (&Throw, &Vec<u16>)| {
            faces.len() == throw.count && faces.iter().all(|face| (1..=throw.die.sides()).contains(face))
        };
        faces.len() == self.throws.len() && self.throws.iter().zip(faces).all(fits)
    }
}

/// Random numbers whose sequence for a seed is the same in every version: it uses only ChaCha's raw output, since
/// rand's ranges and shuffles are free to change.
#[derive(Clone, Debug)]
pub struct Generator(ChaCha8Rng);

impl Generator {
    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// One of many unrelated sequences from one seed, such as one for each game of a match.
    pub fn stream(seed: u64, stream: u64) -> Self {
        let mut generator = Self::seeded(seed);
        generator.0.set_stream(stream);
        generator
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

/// The question that the `odds` command asks. A game refuses the parts that it has no rule for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OddsQuery {
    pub attack: i32,
    pub defense: i32,
    pub reroll: Option<Reroller>,
    pub cover: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reroller {
    Attacker,
    Defender,
    Both,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    pub chance: f64,
    /// What it is the chance of: "3 dice beat 2 dice".
    pub of: String,
}

/// A chance as people read it. Only what is certain or impossible shows as 100% or 0%.
pub fn percent(chance: f64) -> String {
    let uncertain = chance > 1e-12 && chance < 1.0 - 1e-12;
    format!("{:.0}%", if uncertain { (chance * 100.0).clamp(1.0, 99.0) } else { chance * 100.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_face_of_a_die_comes_up_equally_often() {
        let (mut generator, mut counts) = (Generator::seeded(1), [0; 6]);
        for _ in 0..60_000 {
            counts[usize::from(generator.die(6)) - 1] += 1;
        }
        assert!(counts.iter().all(|count| (9_600..10_400).contains(count)), "{counts:?}");
    }

    #[test]
    fn a_long_shot_is_never_shown_as_impossible() {
        assert_eq!([0.0, 0.001, 0.4167, 0.999, 1.0].map(percent), ["0%", "1%", "42%", "99%", "100%"]);
    }
}
