//! A small skirmish in which one hit defeats any figure, so that who strikes first is nearly everything.
//!
//! Every different turn is judged by its prospects. The best are followed for a few turns more, in which the enemy is
//! taken to play as `best` does.

use std::collections::BTreeMap;

use super::prospects::{Position, Prospects};
use super::strength::MOST_FOR_EXACT;
use super::tactics::Tactics;
use super::{Horizon, outcomes};
use crate::search::{Choice, Lookahead, best_choice};
use crate::skirmish::action::Action;
use crate::skirmish::bot::Candidate;
use crate::skirmish::routes::{Route, Routes};
use crate::skirmish::situation::Situation;
use crate::skirmish::state::{Skirmish, Stage};
use crate::skirmish::unit::Stance;
use crate::skirmish::variant_rules::VariantRules;
use crate::{FactWriter, GameRules, Input, Plan, SeededRng};

/// What is remembered of sight grows as the square of this.
const MOST_CELLS: usize = 400;
/// The budget: nodes, times the cells that make each slower.
const WORK: usize = 1_000_000;
const TURNS: usize = 4;
const MOST_CHOICES: usize = 24;
/// Places count as different when they are this many steps nearer to the enemy.
const STEPS_APART: u32 = 3;
/// What a step towards the enemy is worth, in chance of winning, for each quiet round squared. Waiting for the other
/// side to come out is no fun.
const EAGERNESS: f64 = 0.0002;

pub fn suits<V: VariantRules>(game: &Skirmish<V>) -> bool {
    V::ONE_HIT_DEFEATS && game.standing().count() <= MOST_FOR_EXACT && game.map().count() <= MOST_CELLS
}

pub fn plan<V: VariantRules>(
    situation: &Situation<V>,
    tactics: Tactics,
    figures: &[Stance],
    rng: &mut SeededRng,
) -> Option<Plan<Action>> {
    let mut empty = Skirmish::clone(situation);
    empty.status.iter_mut().for_each(|status| status.cell = None);
    let empty = empty.situation();
    let mut shootout = Shootout {
        horizon: Horizon::after(situation, TURNS),
        nodes: WORK / situation.map().count().max(200),
        prospects: Prospects::of(situation, &tactics, &empty),
        tactics,
    };
    let mut turns = shootout.turns(situation, figures.iter().copied());
    turns.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    turns.truncate(MOST_CHOICES);
    let choice = |turn: &Candidate| Choice {
        leads_to: after_turn(situation, turn, &situation.routes(turn.from)),
        merit: shootout.keenness(situation, turn),
    };
    let choices: Vec<_> = turns.iter().map(choice).collect();
    let turn = turns.get(best_choice(&mut shootout, &choices, rng))?;
    Some(situation.present(turn, &situation.routes(turn.from), false, shootout.tactics.purpose(turn)))
}

/// The game once a figure has moved and, unless something comes between, declared its attack.
fn after_turn<V: VariantRules>(game: &Skirmish<V>, turn: &Candidate, routes: &Routes) -> Skirmish<V> {
    let unit = turn.from.unit;
    let mut writer = FactWriter::new(game);
    writer.activate(unit);
    if let Some(route) = turn.route {
        writer.follow(unit, routes, route);
    }
    if writer.strikes.is_empty() {
        let attack =
            turn.strike.as_ref().map(|strike| Action::Attack { unit, target: strike.target.unit, combined: false });
        writer.take(Input::Act(attack.unwrap_or(Action::EndTurn)));
    }
    writer.into_state()
}

struct Shootout<'a, V: VariantRules> {
    horizon: Horizon,
    nodes: usize,
    tactics: Tactics,
    prospects: Prospects<'a, V>,
}

impl<V: VariantRules> Shootout<'_, V> {
    /// Each worth the chance of winning that it leaves.
    fn turns(&self, situation: &Situation<V>, figures: impl Iterator<Item = Stance>) -> Vec<Candidate> {
        let position = self.prospects.position(situation);
        let judged =
            |turn: Candidate| Candidate { worth: turn.worth + self.chance_after(situation, position, &turn), ..turn };
        figures.flat_map(|from| self.different_turns(situation, from)).map(judged).collect()
    }

    fn chance_after(&self, situation: &Situation<V>, position: Position, turn: &Candidate) -> f64 {
        let risked = turn.route.into_iter().flat_map(|route| situation.risked_strikes(turn.from, route));
        let arriving = risked.map(|strike| 1.0 - V::strike_odds(situation, &strike).chance).product();
        self.prospects.after_turn(position, turn.end(), arriving, turn.strike.as_ref().map(|strike| strike.target.unit))
    }

    /// One turn for each target and kind of place, worth its keenness.
    fn different_turns(&self, situation: &Situation<V>, from: Stance) -> Vec<Candidate> {
        let routes = situation.routes(from);
        let mut by_kind = BTreeMap::new();
        for route in [None::<Route>].into_iter().chain(routes.all.iter().copied().map(Some)) {
            let end = route.map_or(from, |route| Stance { cell: route.to, ..from });
            let threats = situation.enemies(from.unit).fold(0_u32, |bits, enemy| {
                let [ours, theirs] = [self.prospects.threatens(end, enemy), self.prospects.threatens(enemy, end)];
                bits << 2 | u32::from(ours) << 1 | u32::from(theirs)
            });
            let distance = self.tactics.steps_to_go(end).map(|steps| steps / STEPS_APART);
            let place = (threats, distance, route.map_or(0, |route| route.risks));
            for strike in situation.strikes_left(end).into_iter().map(Some).chain([None]) {
                let kind = (place, strike.as_ref().map(|strike| strike.target.unit));
                let mut turn = Candidate { from, route, strike, worth: 0.0 };
                turn.worth = self.keenness(situation, &turn);
                if by_kind.get(&kind).is_none_or(|known: &Candidate| known.worth < turn.worth) {
                    by_kind.insert(kind, turn);
                }
            }
        }
        by_kind.into_values().collect()
    }

    /// What a turn is worth for getting on with the game.
    fn keenness(&self, situation: &Situation<V>, turn: &Candidate) -> f64 {
        let steps = if turn.strike.is_some() { f64::from(V::RUN) } else { self.tactics.steps_gained(turn) };
        let step_worth = EAGERNESS * (0.1 + f64::from(situation.quiet_rounds).powi(2));
        // Of two equal turns, the one that is less trouble to carry out.
        steps * step_worth - f64::from(turn.route.map_or(0, |route| route.cost)) * 1e-7
    }
}

impl<V: VariantRules> Lookahead<Skirmish<V>> for Shootout<'_, V> {
    fn nodes(&self) -> usize {
        self.nodes
    }

    fn play_on(&mut self, game: &Skirmish<V>, _: &mut SeededRng) -> Skirmish<V> {
        let (None, Some(seat)) = (game.strikes.last(), game.decider()) else {
            return game.after(Input::Act(Action::Strike));
        };
        let situation = game.situation();
        let figures = game.active().map_or_else(|| game.ready(seat).collect(), |active| vec![active]);
        let turn = if seat == self.tactics.seat {
            let best =
                self.turns(&situation, figures.into_iter()).into_iter().max_by(|a, b| a.worth.total_cmp(&b.worth));
            best.map(|turn| (situation.routes(turn.from), turn))
        } else {
            situation.best_turn(&figures, true).map(|(turn, routes)| (routes, turn))
        };
        turn.map_or_else(|| game.after_turn(), |(routes, turn)| after_turn(game, &turn, &routes))
    }

    fn outcomes(&mut self, game: &Skirmish<V>) -> Vec<(Skirmish<V>, f64)> {
        outcomes(game)
    }

    fn is_far_enough(&self, game: &Skirmish<V>) -> bool {
        self.horizon.is_reached(game)
    }

    fn evaluate(&self, game: &Skirmish<V>) -> f64 {
        match &game.stage {
            Stage::Over(outcome) if outcome.winners.is_empty() => 0.5,
            Stage::Over(outcome) => f64::from(outcome.winners.contains(&self.tactics.seat)),
            _ => self.prospects.chance(self.prospects.position(game)),
        }
    }
}
