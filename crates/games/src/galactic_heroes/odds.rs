//! Exact chances, by going through every way that the dice can fall.

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::Mutex;

use super::config::dice_words;
use crate::{Odds, OddsQuery, Problem, Reroller};

const MOST_DICE: usize = 8;

/// Faces from the highest down, then zeros. The greater hand wins a contest, since a spare die beats nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortedFaces([u8; MOST_DICE]);

/// Dice yet to be rolled, one of which may be rolled again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    pub dice: u8,
    pub reroll: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    Beat(Pool),
    Show {
        least: u8,
        sides: u8,
    },
    /// A 6 succeeds. Without one, a 1 explodes.
    Disarm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chances {
    pub success: f64,
    pub explosion: f64,
}

impl SortedFaces {
    pub fn of(faces: &[u16]) -> Self {
        let mut hand = Self::default();
        for (slot, face) in hand.0.iter_mut().zip(faces) {
            *slot = *face as u8;
        }
        hand.sorted()
    }

    fn sorted(mut self) -> Self {
        self.0.sort_unstable_by(|a, b| b.cmp(a));
        self
    }

    /// The lowest die is always the one to reroll: whatever it shows, the hand is no worse than for any other choice.
    fn rerolls(self, sides: u8) -> impl Iterator<Item = Self> {
        let lowest = self.0.iter().rposition(|face| *face > 0).unwrap_or(0);
        (1..=sides).map(move |face| {
            let mut hand = self;
            hand.0[lowest] = face;
            hand.sorted()
        })
    }

    /// The highest faces at which two hands differ, with 0 for no die.
    pub fn deciding_faces(self, other: Self) -> Option<(u8, u8)> {
        self.0.into_iter().zip(other.0).find(|(own, theirs)| own != theirs)
    }
}

impl Need {
    pub fn sides(self) -> u8 {
        match self {
            Self::Show { sides, .. } => sides,
            _ => 6,
        }
    }
}

impl Chances {
    /// The chances over outcomes that each come with their own likelihood.
    pub fn over(outcomes: impl Iterator<Item = (Self, f64)>) -> Self {
        outcomes.fold(Self::default(), |sum, (chances, likelihood)| Self {
            success: sum.success + chances.success * likelihood,
            explosion: sum.explosion + chances.explosion * likelihood,
        })
    }
}

/// Every hand, with its likelihood.
fn hands(dice: u8, sides: u8) -> Vec<(SortedFaces, f64)> {
    let mut hands = std::collections::BTreeMap::from([(SortedFaces::default(), 1.0)]);
    for die in 0..usize::from(dice).min(MOST_DICE) {
        for (hand, likelihood) in std::mem::take(&mut hands) {
            for face in 1..=sides {
                let mut longer = hand;
                longer.0[die] = face;
                *hands.entry(longer.sorted()).or_default() += likelihood / f64::from(sides);
            }
        }
    }
    hands.into_iter().collect()
}

/// The chances before any dice are rolled, with every reroll used as well as it can be.
pub fn before(pool: Pool, need: Need) -> Chances {
    static KNOWN: LazyLock<Mutex<HashMap<(Pool, Need), Chances>>> = LazyLock::new(Mutex::default);
    *KNOWN.lock().entry((pool, need)).or_insert_with(|| {
        let against = hands(if let Need::Beat(other) = need { other.dice } else { 0 }, 6);
        let facing =
            |own| Chances::over(against.iter().map(|(other, odds)| (after(own, pool.reroll, need, *other), *odds)));
        Chances::over(hands(pool.dice, need.sides()).into_iter().map(|(own, odds)| (facing(own), odds)))
    })
}

/// The chances with the dice on the table. The attacker decides about a reroll first, then the defender.
pub fn after(own: SortedFaces, may_reroll: bool, need: Need, other: SortedFaces) -> Chances {
    let kept = standing(own, need, other);
    if !may_reroll {
        return kept;
    }
    let sides = need.sides();
    let again = Chances::over(own.rerolls(sides).map(|hand| (standing(hand, need, other), 1.0 / f64::from(sides))));
    if again.success > kept.success { again } else { kept }
}

fn standing(own: SortedFaces, need: Need, other: SortedFaces) -> Chances {
    let success = match need {
        Need::Beat(defender) if defender.reroll && own > other => {
            other.rerolls(6).filter(|hand| own > *hand).count() as f64 / 6.0
        }
        Need::Beat(_) => f64::from(own > other),
        Need::Show { least, .. } => f64::from(own.0[0] >= least),
        Need::Disarm => f64::from(own.0[0] == 6),
    };
    Chances { success, explosion: f64::from(need == Need::Disarm && success == 0.0 && own.0.contains(&1)) }
}

pub fn quote(query: OddsQuery) -> Result<Odds, Problem> {
    if query.cover {
        return Err(Problem::new("Galactic Heroes has no cover. Leave out --cover"));
    }
    let pool = |count: i32, side| {
        let dice = u8::try_from(count).ok().filter(|dice| (1..=MOST_DICE).contains(&usize::from(*dice)));
        let reroll = query.reroll.is_some_and(|reroller| reroller == side || reroller == Reroller::Both);
        let refusal = || Problem::new(format!("each side rolls 1 to {MOST_DICE} dice, not {count}"));
        dice.map(|dice| Pool { dice, reroll }).ok_or_else(refusal)
    };
    let attacker = pool(query.attack, Reroller::Attacker)?;
    let defender = pool(query.defense, Reroller::Defender)?;
    let words = |pool: Pool| format!("{}{}", dice_words(pool.dice), if pool.reroll { " and a reroll" } else { "" });
    let of = format!("an attack with {} beats {}", words(attacker), words(defender));
    Ok(Odds { chance: before(attacker, Need::Beat(defender)).success, of })
}
