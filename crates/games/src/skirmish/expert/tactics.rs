//! What the expert works out once for a decision: what each figure is worth, who sees where, and the way to the enemy.

use std::collections::BTreeMap;

use tablesight_core::geometry::board::CellId;

use super::strength::{Fighter, Harm, strengths};
use crate::Seat;
use crate::skirmish::bot::{Candidate, DEAD_END_STEPS, FALL_STEPS};
use crate::skirmish::routes::{FALL, Route, attackers};
use crate::skirmish::situation::Situation;
use crate::skirmish::state::Skirmish;
use crate::skirmish::strike::{Shot, Strike, StrikeCause, StrikeOdds};
use crate::skirmish::unit::{Stance, UnitId};
use crate::skirmish::variant_rules::VariantRules;
use crate::skirmish::wayfinding::Wayfinder;

/// A Force point is kept for an attack that is worth at least this share of its owner's usual one.
const FORCE_SHARE: f64 = 0.6;
/// The share of its turns in which a figure that cannot shoot gets to attack.
const BRAWLING_SHARE: f64 = 0.7;

pub struct Tactics {
    /// The expert's.
    pub seat: Seat,
    /// By attacker and target: in the open, and in cover.
    odds: Vec<Vec<[StrikeOdds; 2]>>,
    /// Of each figure, unhurt.
    strengths: Vec<f64>,
    /// For each figure, the steps from each cell to the enemy.
    distances: Vec<Vec<Option<u32>>>,
    /// By the cell shot from, as first worked out. Doors and figures that move later are not allowed for.
    shots: BTreeMap<Pairing, Vec<Option<Option<Shot>>>>,
}

/// All that decides from where a target can be attacked.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pairing {
    shoots: bool,
    is_large: [bool; 2],
    target: CellId,
}

impl Tactics {
    pub fn of<V: VariantRules>(situation: &Situation<V>, seat: Seat) -> Self {
        let mut tactics = Self::without_strengths(situation, seat);
        let as_they_are = strengths(&tactics.fighters(situation, BRAWLING_SHARE));
        for (Stance { unit, .. }, strength) in situation.standing().zip(as_they_are) {
            tactics.strengths[unit] = strength / fitness(situation, unit, situation.status[unit].hit_points);
        }
        tactics
    }

    /// For a search that values the figures in its own way.
    pub fn without_strengths<V: VariantRules>(situation: &Situation<V>, seat: Seat) -> Self {
        let units = 0..situation.status.len();
        let stance = |unit| Stance { unit, cell: situation.status[unit].cell.unwrap_or_default() };
        let odds_of = |attacker, target, cover| {
            let shot = Shot { adjacent: false, cover };
            V::strike_odds(situation, &Strike::new(StrikeCause::Action, stance(attacker), stance(target), shot))
        };
        let against_all = |attacker| {
            units.clone().map(|target| [false, true].map(|cover| odds_of(attacker, target, cover))).collect()
        };
        let mut wayfinder = Wayfinder::new(situation, FALL_STEPS);
        let mut distances_for = |unit| wayfinder.distances_for(situation.stance(unit)?).cloned();
        Self {
            seat,
            strengths: vec![0.0; units.len()],
            odds: units.clone().map(against_all).collect(),
            distances: units.map(|unit| distances_for(unit).unwrap_or_default()).collect(),
            shots: BTreeMap::new(),
        }
    }

    /// Those standing. One that cannot shoot attacks in `brawling_share` of its turns.
    pub fn fighters<V: VariantRules>(&self, game: &Skirmish<V>, brawling_share: f64) -> Vec<Fighter> {
        let harm = |attacker: UnitId, target: UnitId| {
            let [odds, _] = self.odds[attacker][target];
            let share = (f64::from(odds.damage) / f64::from(game.status[target].hit_points)).min(1.0);
            let harm = Harm { dealt: odds.chance * share, reflected: odds.backfire };
            if V::is_armed(game.stats(attacker)) { harm } else { Harm::default() }
        };
        let fighter = |Stance { unit, .. }| Fighter {
            seat: game.unit(unit).seat,
            points: game.unit(unit).card.cost.into(),
            goes_by_points: false,
            attacking_share: if V::shoots(game.stats(unit)) { 1.0 } else { brawling_share },
            attacks: game.standing().map(|target| harm(unit, target.unit)).collect(),
        };
        game.standing().map(fighter).collect()
    }

    /// With the Force that it has left.
    pub fn strength<V: VariantRules>(&self, game: &Skirmish<V>, unit: UnitId) -> f64 {
        let status = game.status[unit];
        let force = if status.force == 0 { 0.0 } else { f64::from(status.force) * self.force_point(game, unit) };
        self.strength_with(game, unit, status.hit_points) + force
    }

    /// What one of a figure's Force points is worth: a second try at its usual attack, if it lives to make it.
    pub fn force_point<V: VariantRules>(&self, game: &Skirmish<V>, unit: UnitId) -> f64 {
        let (count, total) = game
            .enemies(unit)
            .fold((0.0, 0.0), |(count, total), enemy| (count + 1.0, total + self.worth(game, unit, enemy.unit, false)));
        FORCE_SHARE * fitness(game, unit, game.status[unit].hit_points) * total / f64::max(count, 1.0)
    }

    fn strength_with<V: VariantRules>(&self, game: &Skirmish<V>, unit: UnitId, hit_points: i32) -> f64 {
        self.strengths[unit] * fitness(game, unit, hit_points)
    }

    /// The strength that an attack may be expected to take off the enemy, less any that it costs.
    pub fn worth<V: VariantRules>(&self, game: &Skirmish<V>, attacker: UnitId, target: UnitId, cover: bool) -> f64 {
        let odds = self.odds[attacker][target][usize::from(cover)];
        let hit_points = game.status[target].hit_points;
        let loss =
            self.strength_with(game, target, hit_points) - self.strength_with(game, target, hit_points - odds.damage);
        odds.chance * loss - odds.backfire * self.strengths[attacker]
    }

    /// The strength that a figure may be expected to lose on its way.
    pub fn risk<V: VariantRules>(&self, game: &Skirmish<V>, unit: UnitId, route: Option<Route>) -> f64 {
        let risks = route.map_or(0, |route| route.risks);
        let fall = if risks & FALL == 0 { 0.0 } else { self.strengths[unit] / 2.0 };
        let free_attack = |enemy: UnitId| {
            let tries = if game.status[enemy].force > 0 { 2.0 - self.odds[enemy][unit][0].chance } else { 1.0 };
            tries * self.worth(game, enemy, unit, false).max(0.0)
        };
        fall + attackers(risks).map(free_attack).sum::<f64>()
    }

    /// To the enemy as it stood when the search began. `None` where there is no way.
    pub fn steps_to_go(&self, stance: Stance) -> Option<u32> {
        *self.distances[stance.unit].get(stance.cell)?
    }

    pub fn steps_gained(&self, turn: &Candidate) -> f64 {
        match (self.steps_to_go(turn.from), self.steps_to_go(turn.end())) {
            (Some(before), Some(after)) => f64::from(before) - f64::from(after),
            (Some(_), None) => -DEAD_END_STEPS,
            (None, _) => 0.0,
        }
    }

    /// Of a move with no attack, in words.
    pub fn purpose(&self, turn: &Candidate) -> &'static str {
        if self.steps_gained(turn) > 0.0 { "close in" } else { "keep out of danger" }
    }

    /// Says whether an attacker could attack a target from any cell.
    pub fn shots_at<'a, V: VariantRules>(
        &'a mut self,
        situation: &'a Situation<V>,
        unit: UnitId,
        target: Stance,
    ) -> impl FnMut(CellId) -> Option<Shot> + 'a {
        let is_armed = V::is_armed(situation.stats(unit));
        let is_large = [unit, target.unit].map(|unit| situation.unit(unit).card.large);
        let pairing = Pairing { shoots: V::shoots(situation.stats(unit)), is_large, target: target.cell };
        let known = self.shots.entry(pairing).or_insert_with(|| vec![None; situation.map().count()]);
        move |cell| {
            let aim = || V::aim(situation, Stance { unit, cell }, target).ok();
            is_armed.then(|| *known[cell].get_or_insert_with(aim))?
        }
    }
}

/// The share of its strength that a figure has with these hit points. It deals as much harm as ever.
fn fitness<V: VariantRules>(game: &Skirmish<V>, unit: UnitId, hit_points: i32) -> f64 {
    (f64::from(hit_points.max(0)) / f64::from(game.unit(unit).card.hit_points.max(1))).sqrt()
}
