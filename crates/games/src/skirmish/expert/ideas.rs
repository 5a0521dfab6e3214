//! The few turns that are worth searching, judged by what they win and by what the enemy could then do.

use std::collections::BTreeMap;

use tablesight_core::geometry::board::CellId;

use super::tactics::Tactics;
use crate::Plan;
use crate::skirmish::action::Action;
use crate::skirmish::bot::Candidate;
use crate::skirmish::routes::{Route, Routes};
use crate::skirmish::situation::{FORCE_STEPS, SPEED, Situation};
use crate::skirmish::strike::Strike;
use crate::skirmish::unit::{Stance, UnitId};
use crate::skirmish::variant_rules::VariantRules;

const MOST_IDEAS: usize = 8;
/// For each figure, with an attack and without.
const MOST_PLACES: usize = 60;
/// The places that each enemy is tried from, times the board's cells.
const LOOKING: usize = 12_000;
/// What each further idea for one figure is marked down by, so that other figures get a hearing.
const VARIETY: f64 = 0.05;

/// The share of the danger at a place that counts against it.
const CAUTION: f64 = 0.5;
/// The share of an enemy's threat that counts once it has had its turn.
const NEXT_ROUND: f64 = 0.5;
/// How much of the harm to one figure would have gone to another.
const DIVERTED: f64 = 0.85;
/// An enemy that falls before its turn loses that too.
const BEFORE_ITS_TURN: f64 = 1.3;
/// As shares of a figure's strength, when it has nothing to attack: a step nearer, and seeing others move first.
const EAGERNESS: f64 = 0.004;
const PATIENCE: f64 = 0.1;

pub struct Idea {
    pub plan: Plan<Action>,
    /// Against the figure's doing nothing.
    pub worth: f64,
}

/// Best first.
pub fn best<V: VariantRules>(situation: &Situation<V>, tactics: &mut Tactics, figures: &[Stance]) -> Vec<Idea> {
    let Some(first) = figures.first() else { return Vec::new() };
    let mut judge = Judge::new(situation, tactics, first.unit);
    let mut ranked: Vec<(usize, Idea)> = Vec::new();
    for from in figures {
        ranked.extend(judge.ideas_for(*from).into_iter().enumerate());
    }
    let rank = |(place, idea): &(usize, Idea)| idea.worth - VARIETY * *place as f64;
    ranked.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    ranked.into_iter().map(|(_, idea)| idea).take(MOST_IDEAS).collect()
}

/// An enemy, and the places that it could attack from after a move.
struct Threat {
    unit: UnitId,
    places: Vec<CellId>,
    /// What it could win by attacking each figure where that stands.
    targets: Vec<(UnitId, f64)>,
}

struct Judge<'a, V: VariantRules> {
    situation: &'a Situation<'a, V>,
    tactics: &'a mut Tactics,
    threats: Vec<Threat>,
}

impl<'a, V: VariantRules> Judge<'a, V> {
    fn new(situation: &'a Situation<'a, V>, tactics: &'a mut Tactics, ally: UnitId) -> Self {
        let threat = |enemy: Stance| {
            let reach = SPEED + if situation.force_for(enemy.unit).is_some() { FORCE_STEPS } else { 0 };
            let mut places: Vec<CellId> =
                situation.routes_within(enemy, &[reach]).all.iter().map(|route| route.to).collect();
            if V::shoots(situation.stats(enemy.unit)) {
                // Sight is slow to work out on a large board, so only some places are looked from.
                let most = (LOOKING / situation.map().count()).max(4);
                let every = places.len().div_ceil(most).max(1);
                places = places.into_iter().rev().step_by(every).collect();
            }
            places.insert(0, enemy.cell);
            Threat { unit: enemy.unit, places, targets: Vec::new() }
        };
        let threats = situation.enemies(ally).map(threat).collect();
        let mut judge = Self { situation, tactics, threats };
        for index in 0..judge.threats.len() {
            let allies = situation.enemies(judge.threats[index].unit);
            judge.threats[index].targets = allies.map(|ally| (ally.unit, judge.harm(index, ally))).collect();
        }
        judge
    }

    /// What one enemy could win by attacking a figure here.
    fn harm(&mut self, threat: usize, target: Stance) -> f64 {
        let Threat { unit, places, .. } = &self.threats[threat];
        let shots = places.iter().copied().filter_map(self.tactics.shots_at(self.situation, *unit, target));
        let mut cover = None;
        for shot in shots {
            cover = Some(shot.cover);
            if !shot.cover {
                break;
            }
        }
        cover.map_or(0.0, |cover| self.tactics.worth(self.situation, *unit, target.unit, cover).max(0.0))
    }

    /// How much more the enemies could win for a figure's being here. Each attacks only once, so one that has another
    /// target as good adds little.
    fn danger(&mut self, at: Stance) -> f64 {
        let mut danger = 0.0;
        for index in 0..self.threats.len() {
            let harm = self.harm(index, at);
            let threat = &self.threats[index];
            let others = threat.targets.iter().filter(|(unit, _)| *unit != at.unit);
            let elsewhere = others.map(|(_, harm)| *harm).fold(0.0, f64::max);
            let soon = if self.situation.status[threat.unit].activated { NEXT_ROUND } else { 1.0 };
            danger += soon * (harm - DIVERTED * elsewhere.min(harm));
        }
        danger.min(self.tactics.strength(self.situation, at.unit))
    }

    /// Best first: the best place for each target and for none, and the boldest turn.
    fn ideas_for(&mut self, from: Stance) -> Vec<Idea> {
        let routes = self.situation.routes(from);
        let mut hopes = self.hopes(from, &routes);
        hopes.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let boldest = hopes[0].end();
        let danger_now = self.danger(from);
        let mut by_target: BTreeMap<Option<UnitId>, Candidate> = BTreeMap::new();
        let mut bold = None;
        let mut examined = [0, 0];
        for hope in hopes {
            let kind = usize::from(hope.strike.is_some());
            let target = hope.strike.as_ref().map(|strike| strike.target.unit);
            let at_most = hope.worth + CAUTION * danger_now;
            if examined[kind] >= MOST_PLACES || by_target.get(&target).is_some_and(|known| known.worth >= at_most) {
                continue;
            }
            examined[kind] += 1;
            let can_step_back = V::MOVES_AFTER_ATTACK && hope.route.is_none() && hope.strike.is_some();
            let danger = self.danger(hope.end()) * if can_step_back { 0.5 } else { 1.0 };
            let candidate = Candidate { worth: at_most - CAUTION * danger, ..hope };
            if candidate.end() == boldest && bold.is_none() {
                bold = Some(candidate.clone());
            }
            if by_target.get(&target).is_none_or(|known| known.worth < candidate.worth) {
                by_target.insert(target, candidate);
            }
        }
        let mut candidates: Vec<Candidate> = by_target.into_values().chain(bold).collect();
        candidates.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let mut ideas: Vec<Idea> = Vec::new();
        for candidate in candidates {
            let plan = self.situation.present(&candidate, &routes, true, self.tactics.purpose(&candidate));
            if ideas.iter().all(|idea| idea.plan.action != plan.action) {
                let waits = candidate.strike.is_none() && !self.situation.turn_of(from.unit).has_begun();
                let patience = if waits { PATIENCE * self.tactics.strength(self.situation, from.unit) } else { 0.0 };
                ideas.push(Idea { plan, worth: candidate.worth - patience });
            }
        }
        ideas
    }

    /// Every place to stop with its best attack, and what that is worth before any danger.
    fn hopes(&mut self, from: Stance, routes: &Routes) -> Vec<Candidate> {
        let (situation, unit) = (self.situation, from.unit);
        let allowance = situation.allowance(unit);
        let affordable = routes.all.iter().copied().filter(|route| Some(route.cost) <= allowance);
        // Waiting for the other side to come out is no way to win, and no fun.
        let impatience = f64::from(situation.quiet_rounds.max(1)).powi(2);
        let step_worth = EAGERNESS * impatience * self.tactics.strength(situation, unit);
        let in_time = SPEED + if situation.force_for(unit).is_some() { FORCE_STEPS } else { 0 };
        let mut hopes = Vec::new();
        for route in [None::<Route>].into_iter().chain(affordable.map(Some)) {
            let mut hope = Candidate { from, route, strike: None, worth: 0.0 };
            let cost = route.map_or(0, |route| route.cost);
            let steps_gained = self.tactics.steps_gained(&hope);
            let attack =
                (situation.may_attack(unit) && cost <= in_time).then(|| self.best_strike(hope.end())).flatten();
            let approach = if attack.is_some() || situation.turn_of(unit).attacked { 0.0 } else { steps_gained };
            // Of two equal ideas, the one that is less trouble to carry out.
            hope.worth = approach * step_worth - self.tactics.risk(situation, unit, route) - f64::from(cost) * 1e-5;
            if let Some((strike, worth)) = attack {
                let source = situation.force_for(unit).filter(|_| cost > SPEED);
                let force = source.map_or(0.0, |source| self.tactics.force_point(situation, source));
                hope.worth += worth - force + step_worth * f64::from(V::RUN);
                hope.strike = Some(strike);
            }
            hopes.push(hope);
        }
        hopes
    }

    fn best_strike(&self, from: Stance) -> Option<(Strike, f64)> {
        let worth = |strike: Strike| {
            let worth = self.tactics.worth(self.situation, from.unit, strike.target.unit, strike.shot.cover);
            let has_turn_left = !self.situation.status[strike.target.unit].activated;
            (strike, worth * if has_turn_left { BEFORE_ITS_TURN } else { 1.0 })
        };
        let best = self.situation.strikes_from(from).into_iter().map(worth).max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|(_, worth)| *worth > 0.0)
    }
}
