//! A skirmish as the expert's search sees it.

mod ideas;
mod plain_play;
mod strength;
mod tactics;

use self::tactics::Tactics;
use super::action::Action;
use super::situation::Situation;
use super::state::{Skirmish, Stage};
use super::strike::Strike;
use super::unit::Stance;
use super::variant_rules::VariantRules;
use crate::search::{Choice, Lookahead, best_choice};
use crate::{GameRules, Input, Plan, Seat, SeededRng};

/// The budget: nodes, times the cells and the figures that make each slower.
const WORK: usize = 40_000_000;
/// How far it looks, in phases. Further, the guesses at how everyone will play are worth less than they cost.
const PHASES: usize = 4;
/// In figures of average strength.
const VICTORY: f64 = 2.0;

/// The best turn for any of `figures`.
pub fn plan<V: VariantRules>(
    situation: &Situation<V>,
    seat: Seat,
    figures: &[Stance],
    rng: &mut SeededRng,
) -> Option<Plan<Action>> {
    let mut tactics = Tactics::of(situation, seat);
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
    let last_turn = activated(situation) + PHASES * usize::from(V::ACTIVATIONS);
    let mut battle = Battle { round: situation.round, last_turn, nodes: WORK / size, tactics };
    plans.into_iter().nth(best_choice(&mut battle, &choices, rng))
}

/// Whether an attack that has missed is worth a Force point.
pub fn should_reroll<V: VariantRules>(situation: &Situation<V>, strike: &Strike) -> bool {
    let seat = situation.unit(strike.attacker.unit).seat;
    plain_play::should_reroll(situation, &Tactics::of(situation, seat), strike)
}

fn activated<V: VariantRules>(game: &Skirmish<V>) -> usize {
    game.status.iter().filter(|status| status.activated).count()
}

struct Battle {
    round: u32,
    /// Counted from the start of that round.
    last_turn: usize,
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
        let roll = match game.strikes.last() {
            Some(strike) => V::roll(&game.situation(), strike),
            None => game.initiative_roll(),
        };
        let chances = roll.verdicts.iter().map(|verdict| verdict.odds.unwrap_or_default()).enumerate();
        let possible = chances.filter(|(_, chance)| *chance > 0.0);
        possible.map(|(verdict, chance)| (game.after(Input::Verdict(verdict)), chance)).collect()
    }

    fn is_far_enough(&self, game: &Skirmish<V>) -> bool {
        let rounds = (game.round - self.round) as usize;
        let turns = rounds * game.standing().count() + activated(game);
        rounds > 1 || turns >= self.last_turn && game.turn.is_none()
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
