//! Any skirmish: a few ideas, each followed some phases on with plain play, and judged by the strength left standing.

use super::tactics::Tactics;
use super::{Horizon, ideas, outcomes, plain_play};
use crate::search::{Choice, Lookahead, best_choice};
use crate::skirmish::action::Action;
use crate::skirmish::situation::Situation;
use crate::skirmish::state::{Skirmish, Stage};
use crate::skirmish::unit::Stance;
use crate::skirmish::variant_rules::VariantRules;
use crate::{GameRules, Input, Plan, Seat, SeededRng};

/// The budget: nodes, times the cells and the figures that make each slower.
const WORK: usize = 40_000_000;
/// How far it looks, in phases. Further, the guesses at how everyone will play are worth less than they cost.
const PHASES: usize = 4;
/// In figures of average strength.
const VICTORY: f64 = 2.0;

pub fn plan<V: VariantRules>(
    situation: &Situation<V>,
    mut tactics: Tactics,
    figures: &[Stance],
    rng: &mut SeededRng,
) -> Option<Plan<Action>> {
    let mut plans = Vec::new();
    let mut choices = Vec::new();
    for idea in ideas::best(situation, &mut tactics, figures) {
        let mut leads_to = situation.after(Input::Act(idea.plan.action.clone()));
        if matches!(idea.plan.action, Action::Activate(_)) {
            leads_to = leads_to.after(Input::Act(Action::EndTurn));
        }
        choices.push(Choice { leads_to, merit: idea.worth });
        plans.push(idea.plan);
    }
    let size = situation.map().count().max(200) * situation.standing().count().max(10);
    let horizon = Horizon::after(situation, PHASES * usize::from(V::ACTIVATIONS));
    let mut battle = Battle { horizon, nodes: WORK / size, tactics };
    plans.into_iter().nth(best_choice(&mut battle, &choices, rng))
}

struct Battle {
    horizon: Horizon,
    nodes: usize,
    tactics: Tactics,
}

impl<V: VariantRules> Lookahead<Skirmish<V>> for Battle {
    fn nodes(&self) -> usize {
        self.nodes
    }

    fn has_whims(&self) -> bool {
        true
    }

    fn play_on(&mut self, game: &Skirmish<V>, rng: &mut SeededRng) -> Skirmish<V> {
        plain_play::play_on(game, &mut self.tactics, rng)
    }

    fn outcomes(&mut self, game: &Skirmish<V>) -> Vec<(Skirmish<V>, f64)> {
        outcomes(game)
    }

    fn is_far_enough(&self, game: &Skirmish<V>) -> bool {
        self.horizon.is_reached(game)
    }

    /// The lead in fighting strength.
    fn evaluate(&self, game: &Skirmish<V>) -> f64 {
        let sign = |seat: Seat| if seat == self.tactics.seat { 1.0 } else { -1.0 };
        let strength = |stance: Stance| sign(game.unit(stance.unit).seat) * self.tactics.strength(game, stance.unit);
        let lead: f64 = game.standing().map(strength).sum();
        match &game.stage {
            Stage::Over(outcome) => lead + VICTORY * outcome.winners.iter().copied().map(sign).sum::<f64>(),
            _ => lead,
        }
    }
}
