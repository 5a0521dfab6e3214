//! A skirmish as the expert's search sees it: a `shootout` where that is small enough, and otherwise a `battle`.

mod battle;
mod ideas;
mod plain_play;
mod prospects;
mod shootout;
mod strength;
mod tactics;

use self::tactics::Tactics;
use super::action::Action;
use super::situation::Situation;
use super::state::Skirmish;
use super::strike::Strike;
use super::unit::Stance;
use super::variant_rules::VariantRules;
use crate::{GameRules, Input, Plan, Seat, SeededRng};

/// The best turn for any of `figures`.
pub fn plan<V: VariantRules>(
    situation: &Situation<V>,
    seat: Seat,
    figures: &[Stance],
    rng: &mut SeededRng,
) -> Option<Plan<Action>> {
    if shootout::suits(situation) {
        shootout::plan(situation, Tactics::without_strengths(situation, seat), figures, rng)
    } else {
        battle::plan(situation, Tactics::of(situation, seat), figures, rng)
    }
}

/// Whether an attack that has missed is worth a Force point.
pub fn should_reroll<V: VariantRules>(situation: &Situation<V>, strike: &Strike) -> bool {
    let seat = situation.unit(strike.attacker.unit).seat;
    plain_play::should_reroll(situation, &Tactics::of(situation, seat), strike)
}

/// What the awaited roll can lead to, each with its chance.
fn outcomes<V: VariantRules>(game: &Skirmish<V>) -> Vec<(Skirmish<V>, f64)> {
    let roll = match game.strikes.last() {
        Some(strike) => V::roll(&game.situation(), strike),
        None => game.initiative_roll(),
    };
    let chances = roll.verdicts.iter().map(|verdict| verdict.odds.unwrap_or_default()).enumerate();
    let possible = chances.filter(|(_, chance)| *chance > 0.0);
    possible.map(|(verdict, chance)| (game.after(Input::Verdict(verdict)), chance)).collect()
}

/// Where looking ahead stops.
struct Horizon {
    round: u32,
    /// Counted from the start of that round.
    last_turn: usize,
}

impl Horizon {
    /// After so many figures' turns, this one included.
    fn after<V: VariantRules>(game: &Skirmish<V>, turns: usize) -> Self {
        Self { round: game.round, last_turn: activated(game) + turns }
    }

    fn is_reached<V: VariantRules>(&self, game: &Skirmish<V>) -> bool {
        let rounds = (game.round - self.round) as usize;
        let turns = rounds * game.standing().count() + activated(game);
        rounds > 1 || turns >= self.last_turn && game.turn.is_none()
    }
}

fn activated<V: VariantRules>(game: &Skirmish<V>) -> usize {
    game.status.iter().filter(|status| status.activated).count()
}
