//! The things in a game that deserve a cheer or a groan. Animations, sounds, the narrator and awards all come from them.

use serde::Serialize;

use tablesight_core::geometry::Spot;

use crate::seat::Seat;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Moment {
    pub kind: MomentKind,
    /// Whose moment it is.
    pub who: Actor,
    /// Who was beaten, attacked or rescued.
    pub whom: Actor,
    pub at: Option<Spot>,
    pub duel: Option<Duel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MomentKind {
    Ambush,
    BossArrives,
    BossEscapes,
    Trap,
    Escape,
    Rescue,
    Treasure,
    /// A duel that the attacker won, and one that it did not.
    Hit,
    Miss,
    Capture,
    BossCaptured,
    /// A racer has reached the end.
    Home,
    Win,
    /// The game ended with no winner.
    NoWin,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Actor {
    /// As it reads within a sentence: "Luke", "the Boss". Empty if there is nobody.
    pub name: String,
    pub seat: Option<Seat>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duel {
    /// That the attacker had, before the dice were thrown.
    pub chance: f64,
    /// The attacker's and the defender's six-sided dice, highest first, where those are what decides.
    pub dice: Option<[Vec<u16>; 2]>,
}

impl MomentKind {
    pub fn is_ending(self) -> bool {
        matches!(self, Self::Win | Self::NoWin)
    }
}

impl Actor {
    pub fn new(name: impl Into<String>, seat: Option<Seat>) -> Self {
        Self { name: name.into(), seat }
    }
}

impl Moment {
    pub fn new(kind: MomentKind, who: Actor, at: Option<Spot>) -> Self {
        Self { kind, who, whom: Actor::default(), at, duel: None }
    }

    pub fn of_ending(winners: &[Seat], name_of: impl Fn(Seat) -> String) -> Self {
        let names: Vec<String> = winners.iter().copied().map(name_of).collect();
        let kind = if winners.is_empty() { MomentKind::NoWin } else { MomentKind::Win };
        Self::new(kind, Actor::new(tablesight_core::text::listed(&names), winners.first().copied()), None)
    }

    /// How much better the attacker did than it could expect, from -1 to 1.
    pub fn luck(&self) -> f64 {
        self.duel.as_ref().map_or(0.0, |duel| f64::from(self.kind == MomentKind::Hit) - duel.chance)
    }
}

impl Duel {
    /// The first pair of dice that differ. One side may have none there.
    pub fn deciding_pair(&self) -> Option<usize> {
        let [attack, defence] = self.dice.as_ref()?;
        (0..attack.len().max(defence.len())).find(|&pair| attack.get(pair) != defence.get(pair))
    }
}
