//! The computer's play. Everything is weighed in squad points.
//!
//! A fair player takes the attack that is worth most, or else closes in. The best one also minds what can be done to
//! it where it stops, takes cover after shooting, combines fire and spends the Force on moves. The expert has a
//! folder of its own.

use tablesight_core::table::PieceId;

use super::action::Action;
use super::expert;
use super::routes::{FALL, Route, Routes, attackers};
use super::situation::{FORCE_STEPS, SPEED, Situation};
use super::state::{Skirmish, Stage};
use super::strike::{Progress, Shot, Strike, StrikeCause};
use super::unit::{Stance, UnitId};
use super::variant_rules::VariantRules;
use super::wayfinding::Wayfinder;
use crate::{Bot, Mark, Plan, SeededRng, Shape, Strength, Tone, percent};

/// Each enemy has many targets, so only this share of what it could do to one figure counts.
const CAUTION: f64 = 0.3;
/// What a step towards the enemy is worth to a figure with nothing to attack, as a share of its cost.
const EAGERNESS: f64 = 0.02;
/// A fall destroys a figure half the time, so it is worth this many steps to avoid one.
pub const FALL_STEPS: u32 = (0.5 / EAGERNESS) as u32;
/// Going where there is no way on to the enemy counts as this many steps back.
pub const DEAD_END_STEPS: f64 = 500.0;
const FORCE_POINTS: f64 = 2.0;
/// The search's budget: how many figures are considered, and how many places for each are examined for danger.
const MOST_FIGURES: usize = 10;
const MOST_PLACES: usize = 14;

/// The rest of one figure's turn.
#[derive(Clone)]
pub struct Candidate {
    pub from: Stance,
    pub route: Option<Route>,
    pub strike: Option<Strike>,
    pub worth: f64,
}

impl Candidate {
    pub fn end(&self) -> Stance {
        self.route.map_or(self.from, |route| Stance { cell: route.to, ..self.from })
    }
}

#[derive(Debug)]
pub struct SkirmishBot;

impl<V: VariantRules> Bot<Skirmish<V>> for SkirmishBot {
    fn plan(
        &self,
        game: &Skirmish<V>,
        strength: Strength,
        piece: Option<PieceId>,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        game.situation().plan(strength, rng, piece.and_then(|piece| game.unit_of(piece)))
    }
}

impl<V: VariantRules> Situation<'_, V> {
    /// `only` keeps the choice to one figure, if it can act.
    fn plan(&self, strength: Strength, rng: &mut SeededRng, only: Option<UnitId>) -> Option<Plan<Action>> {
        let seat = self.decider()?;
        if let Some(strike) = self.strikes.last() {
            return self.plan_strike(strike, strength, rng);
        }
        if matches!(self.stage, Stage::Choosing(_)) {
            let first = match strength {
                Strength::Random => rng.below(2),
                Strength::Expert if self.side(seat).all(|from| !self.is_in_contact(from)) => 1 - seat,
                _ => seat,
            };
            let why = if first == seat { "to strike first" } else { "to see what they do" };
            return Some(Plan::press(Action::First(first), format!("{} goes first, {why}.", self.player(first))));
        }
        let acting = self.turn.as_ref().filter(|turn| turn.has_begun()).map(|turn| turn.unit);
        let chosen =
            acting.or(only.filter(|unit| self.check_turn(*unit).is_ok())).or(self.turn.as_ref().map(|turn| turn.unit));
        let mut figures: Vec<_> =
            self.ready(seat).filter(|stance| chosen.is_none_or(|unit| unit == stance.unit)).collect();
        rng.shuffle(&mut figures);
        if strength == Strength::Random {
            return Some(self.plan_at_random(*figures.first()?, rng));
        }
        figures.truncate(MOST_FIGURES);
        if strength == Strength::Expert {
            return expert::plan(self, seat, &figures, rng);
        }
        let careful = strength == Strength::Best;
        let (candidate, routes) = self.best_turn(&figures, careful)?;
        Some(self.present(&candidate, &routes, careful, "close in"))
    }

    /// What a fair player would do with one of these figures or, if `careful`, the best one.
    pub fn best_turn(&self, figures: &[Stance], careful: bool) -> Option<(Candidate, Routes)> {
        let mut wayfinder = Wayfinder::new(self, FALL_STEPS);
        let candidates = figures.iter().filter_map(|from| self.best_candidate(*from, careful, &mut wayfinder));
        candidates.max_by(|a, b| a.0.worth.total_cmp(&b.0.worth))
    }

    /// Attacking, moving and stopping are equally likely, where each is possible.
    fn plan_at_random(&self, from: Stance, rng: &mut SeededRng) -> Plan<Action> {
        let strikes = self.strikes_left(from);
        let routes = self.routes(from);
        let strike = rng.pick(&strikes).cloned();
        let route = rng.pick(&routes.all).copied();
        let mut choices = vec![(None, None)];
        // A figure that was chosen without acting was chosen to wait.
        if self.turn.as_ref().is_none_or(|turn| turn.has_begun()) {
            choices.extend(strike.map(|strike| (None, Some(strike))));
            choices.extend(route.map(|route| (Some(route), None)));
        }
        let (route, strike) = choices.swap_remove(rng.below(choices.len()));
        let candidate = Candidate { from, route, strike, worth: 0.0 };
        let plan = self.present(&candidate, &routes, false, "");
        match route {
            Some(route) => {
                Plan { why: format!("{} wanders to {}.", self.name(from.unit), self.cell_name(route.to)), ..plan }
            }
            None => plan,
        }
    }

    fn plan_strike(&self, strike: &Strike, strength: Strength, rng: &mut SeededRng) -> Option<Plan<Action>> {
        let name = self.name(strike.attacker.unit);
        let chance = percent(V::strike_odds(self, strike).chance);
        let plan = match strike.progress {
            _ if strength == Strength::Random => {
                let answer = rng.pick(&self.actions())?.clone();
                let why = format!("{name}: {}.", self.answer_words(strike, &answer).to_lowercase());
                Plan::press(answer, why)
            }
            Progress::Gathering => match self.best_helper(strike) {
                Some(helper) => {
                    Plan::press(Action::Help(helper), format!("{} joins in, having no better shot.", self.name(helper)))
                }
                None => Plan::press(Action::Strike, format!("{name} fires: {chance}.")),
            },
            Progress::Missed if !self.should_reroll(strike, strength) => {
                Plan::press(Action::Decline, format!("{name} saves the Force for a better chance than {chance}."))
            }
            Progress::Missed => Plan::press(Action::Strike, format!("{name} uses the Force to try again: {chance}.")),
            _ => Plan::press(Action::Strike, format!("{name} takes a free attack, with a {chance} chance.")),
        };
        Some(Plan { marks: self.strike_marks(strike), ..plan })
    }

    /// Whether it has an enemy in sight, or within a move.
    fn is_in_contact(&self, from: Stance) -> bool {
        let is_near = |enemy| self.range(from.unit, enemy) <= SPEED + FORCE_STEPS + 1;
        self.enemies(from.unit).any(|enemy| is_near(enemy) || self.aim(from, enemy).or(self.aim(enemy, from)).is_ok())
    }

    fn should_reroll(&self, strike: &Strike, strength: Strength) -> bool {
        match strength {
            Strength::Random | Strength::Fair => true,
            Strength::Best => self.worth(strike) >= FORCE_POINTS / 2.0,
            Strength::Expert => expert::should_reroll(self, strike),
        }
    }

    /// The points that an attack may be expected to win. Finishing a wounded figure is worth more than its share.
    fn worth(&self, strike: &Strike) -> f64 {
        let strike_odds = V::strike_odds(self, strike);
        let card = &self.unit(strike.target.unit).card;
        let share = |of: i32| (f64::from(strike_odds.damage) / f64::from(of.max(1))).min(1.0);
        let harm = (share(card.hit_points) + share(self.status[strike.target.unit].hit_points)) / 2.0;
        strike_odds.chance * harm * self.cost(strike.target.unit)
            - strike_odds.backfire * self.cost(strike.attacker.unit)
    }

    fn cost(&self, unit: UnitId) -> f64 {
        self.unit(unit).card.cost.max(1).into()
    }

    fn best_strike(&self, from: Stance) -> Option<(Strike, f64)> {
        let weighed = self.strikes_from(from).into_iter().map(|strike| (self.worth(&strike), strike));
        weighed.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(worth, strike)| (strike, worth))
    }

    /// An ally whose help adds more than its own shot would win.
    pub fn best_helper(&self, strike: &Strike) -> Option<UnitId> {
        let gain = |helper: UnitId| {
            let helped = strike.with_helper(helper);
            let own = self.stance(helper).and_then(|from| self.best_strike(from)).map_or(0.0, |(_, worth)| worth);
            (self.worth(&helped) - self.worth(strike) - own, helper)
        };
        let gains = V::helpers(self, strike).into_iter().map(gain);
        gains.filter(|(gain, _)| *gain > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, helper)| helper)
    }

    /// What the enemies could do to a figure here. One that must move first counts for less.
    fn danger(&self, target: Stance) -> f64 {
        let threat = |enemy: Stance| match self.aim(enemy, target) {
            Ok(shot) => self.worth(&Strike::new(StrikeCause::Action, enemy, target, shot)).max(0.0),
            Err(_) if V::is_armed(self.stats(enemy.unit)) && self.range(enemy.unit, target) <= SPEED + 1 => {
                0.7 * self.worth(&Strike::new(StrikeCause::Action, enemy, target, Shot::default())).max(0.0)
            }
            Err(_) => 0.0,
        };
        self.enemies(target.unit).map(threat).sum::<f64>().min(self.cost(target.unit))
    }

    /// What may befall a figure on its way.
    pub fn risked_strikes(&self, from: Stance, route: Route) -> impl Iterator<Item = Strike> {
        let shot = Shot { adjacent: true, cover: false };
        let enemies = attackers(route.risks).filter_map(|enemy| self.stance(enemy));
        let fall = (route.risks & FALL != 0).then(|| Strike::new(StrikeCause::Fall, from, from, shot));
        enemies.map(move |enemy| Strike::new(StrikeCause::Opportunity, enemy, from, shot)).chain(fall)
    }

    fn cost_of_risks(&self, from: Stance, route: Route) -> f64 {
        self.risked_strikes(from, route).map(|strike| self.worth(&strike)).sum()
    }

    /// The best thing that a figure can do, weighed against its doing nothing.
    fn best_candidate(&self, from: Stance, careful: bool, wayfinder: &mut Wayfinder<V>) -> Option<(Candidate, Routes)> {
        let unit = from.unit;
        let routes = self.routes(from);
        let turn = self.turn_of(from.unit);
        let has_force = careful && self.force_for(unit).is_some();
        let distances = if turn.attacked { None } else { wayfinder.distances_for(from) };
        let steps_gained = |to: Stance| {
            let Some(distances) = distances else { return 0.0 };
            match (distances[from.cell], distances[to.cell]) {
                (Some(before), Some(after)) => f64::from(before) - f64::from(after),
                _ => -DEAD_END_STEPS,
            }
        };
        let step_worth = EAGERNESS * self.cost(unit);
        let run_worth = f64::from(V::RUN) * step_worth;
        let weigh = |route: Option<Route>| {
            let mut candidate = Candidate {
                from,
                route,
                strike: None,
                worth: -route.map_or(0.0, |route| self.cost_of_risks(from, route)),
            };
            let cost = route.map_or(0, |route| route.cost);
            let in_time = cost <= SPEED || (has_force && cost <= SPEED + FORCE_STEPS);
            let strike = (self.may_attack(unit) && in_time).then(|| self.best_strike(candidate.end())).flatten();
            let approach = candidate.worth + steps_gained(candidate.end()) * step_worth;
            match strike.filter(|(_, worth)| *worth > 0.0) {
                // The constant puts any attack before any mere approach.
                Some((strike, worth)) => {
                    candidate.worth += worth + run_worth - if cost > SPEED { FORCE_POINTS } else { 0.0 };
                    candidate.strike = Some(strike);
                    // A drop that lies on the way is worth no less for having a poor attack at its foot.
                    if route.is_some_and(|route| route.risks & FALL != 0) {
                        candidate.worth = candidate.worth.max(approach.min(run_worth));
                    }
                }
                None => candidate.worth = approach,
            }
            // Of two equal ideas, the one that is less trouble to carry out.
            candidate.worth -= f64::from(cost) * 1e-3;
            candidate
        };
        let affordable = routes.all.iter().filter(|route| Some(route.cost) <= self.allowance(unit));
        let mut candidates: Vec<_> = [None].into_iter().chain(affordable.copied().map(Some)).map(weigh).collect();
        if candidates.iter().any(|candidate| candidate.strike.is_some()) {
            // Getting past water or a drop gains more steps than a run has, but it is still only an approach.
            for candidate in candidates.iter_mut().filter(|candidate| candidate.strike.is_none()) {
                candidate.worth = candidate.worth.min(run_worth);
            }
        }
        candidates.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        if careful {
            candidates.truncate(if turn.attacked { usize::MAX } else { MOST_PLACES });
            // Waiting for the other side to come out is no way to win.
            let caution = CAUTION / f64::from(1 + self.quiet_rounds);
            let now = self.danger(from);
            for candidate in &mut candidates {
                let can_step_back = V::MOVES_AFTER_ATTACK && candidate.route.is_none() && candidate.strike.is_some();
                let danger = self.danger(candidate.end()) * if can_step_back { 0.5 } else { 1.0 };
                candidate.worth += caution * (now - danger);
            }
        }
        Some((candidates.into_iter().max_by(|a, b| a.worth.total_cmp(&b.worth))?, routes))
    }

    /// `purpose` is that of a move with no attack before or after it.
    pub fn present(&self, candidate: &Candidate, routes: &Routes, careful: bool, purpose: &str) -> Plan<Action> {
        let unit = candidate.from.unit;
        let name = self.name(candidate.from.unit);
        let turn = self.turn_of(candidate.from.unit);
        let mut marks = candidate.strike.as_ref().map(|strike| self.strike_marks(strike)).unwrap_or_default();
        let aim = candidate.strike.as_ref().map(|strike| {
            let verb = if strike.shot.adjacent { "attack" } else { "shoot" };
            let target = strike.target.unit;
            let strike_odds = V::strike_odds(self, strike);
            let result = if strike_odds.damage >= self.status[target].hit_points { "defeat it" } else { "hit" };
            format!("{verb} {}, with a {} chance to {result}", self.name(target), percent(strike_odds.chance))
        });
        let (action, why) = match (candidate.route, &candidate.strike, aim) {
            (Some(route), _, aim) => {
                let path = routes.steps(route).into_iter().map(|(cell, _)| cell).chain([route.to]);
                marks.push(Mark::new(
                    Shape::Arrow(path.map(|cell| self.foot(Stance { unit, cell })).collect()),
                    Tone::Attention,
                    "",
                ));
                let purpose = aim.unwrap_or(if turn.attacked { "be harder to hit" } else { purpose }.into());
                let risk = if route.risks == 0 { "" } else { ", which is worth the risk on the way" };
                (
                    Action::Move { unit, to: route.to },
                    format!("{name} moves to {} to {purpose}{risk}.", self.cell_name(route.to)),
                )
            }
            (None, Some(strike), Some(aim)) => {
                let combined = careful && self.best_helper(strike).is_some();
                let help = if combined { ", and calls for help" } else { "" };
                (Action::Attack { unit, target: strike.target.unit, combined }, format!("{name} will {aim}{help}."))
            }
            _ if self.turn.as_ref().is_some_and(|turn| turn.unit == unit) => {
                (Action::EndTurn, format!("{name} stays put, with nothing better to do."))
            }
            _ => (Action::Activate(unit), format!("{name} is next, and will wait where it is.")),
        };
        Plan { action, why, moves: candidate.route.map(|_| self.piece(candidate.end())), marks }
    }
}
