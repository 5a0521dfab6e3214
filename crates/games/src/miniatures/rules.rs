//! Moving, aiming and the dice.

use super::variant::Miniatures;
use super::{combat, movement};
use crate::skirmish::{
    Ban, Map, MoveStep, Shot, Situation, Stance, Strike, StrikeCause, StrikeOdds, StrikeResult, UnitId, Variant,
    VariantRules,
};
use crate::{Die, Input, Odds, OddsQuery, Problem, Reroller, Roll, RollRequest, Seat};

impl VariantRules for Miniatures {
    fn stepper<'a>(
        situation: &'a Situation<Self>,
        map: &'a Map,
        unit: UnitId,
    ) -> impl Fn(usize, &mut Vec<MoveStep>) + 'a {
        let stepper = movement::Stepper::new(situation, map, unit);
        move |place, steps| stepper.steps(place, steps)
    }

    fn aim(situation: &Situation<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        situation.line_of_fire(attacker, target)
    }

    fn limit_targets(situation: &Situation<Self>, attacker: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]) {
        let is_engaged = shots.iter().any(|(_, shot)| shot.is_ok_and(|shot| shot.adjacent));
        let visible = shots.iter().filter(|(_, shot)| shot.is_ok());
        let nearest = visible.map(|(enemy, _)| situation.range(*enemy, attacker)).min();
        for (enemy, shot) in shots {
            match *shot {
                Ok(Shot { adjacent: false, .. }) if is_engaged => *shot = Err(Ban::Engaged),
                Ok(Shot { cover: true, .. }) if Some(situation.range(*enemy, attacker)) > nearest => {
                    *shot = Err(Ban::Covered)
                }
                _ => {}
            }
        }
    }

    fn helpers(situation: &Situation<Self>, strike: &Strike) -> Vec<UnitId> {
        let shoots = |unit| Self::shoots(situation.stats(unit));
        let attacker = strike.attacker.unit;
        let allies = situation
            .ready(situation.unit(attacker).seat)
            .filter(|_| strike.cause == StrikeCause::Action && shoots(attacker));
        let can_help =
            |ally: &Stance| ally.unit != attacker && shoots(ally.unit) && situation.sees(*ally, strike.target);
        allies.filter(can_help).map(|ally| ally.unit).collect()
    }

    fn force_source(situation: &Situation<Self>, unit: UnitId) -> Option<UnitId> {
        let shared = situation.commanders(situation.stance(unit)?, |stats| stats.command_force);
        [unit].into_iter().chain(shared).find(|source| situation.status[*source].force > 0)
    }

    fn strike_odds(situation: &Situation<Self>, strike: &Strike) -> StrikeOdds {
        situation.chance_to_hit(strike)
    }

    fn dice(situation: &Situation<Self>, strike: &Strike) -> RollRequest {
        situation.attack_dice(strike)
    }

    fn roll(situation: &Situation<Self>, strike: &Strike) -> Roll {
        situation.attack_roll(strike)
    }

    fn judge<A>(situation: &Situation<Self>, strike: &Strike, input: &Input<A>) -> StrikeResult {
        situation.result_of(strike, input)
    }

    fn tie_break(situation: &Situation<Self>) -> Option<(Seat, &'static str)> {
        let (columns, rows) = situation.map().board().grid().counts();
        let middle = [(rows - 1) / 2, rows / 2]
            .into_iter()
            .flat_map(|row| [(columns - 1) / 2, columns / 2].map(|column| row * columns + column));
        let ranges = situation.map().ranges(middle);
        let nearest =
            |seat| situation.side(seat).flat_map(|stance| situation.cells(stance)).map(|cell| ranges[cell]).min();
        (nearest(0) != nearest(1)).then(|| (usize::from(nearest(1) < nearest(0)), "nearer the centre"))
    }

    fn die() -> Die {
        Die::Numbered(20)
    }

    fn odds(OddsQuery { attack, defense, reroll, cover }: OddsQuery) -> Result<Odds, Problem> {
        let once = combat::chance(attack, defense.saturating_add(combat::COVER_BONUS * i32::from(cover)));
        let of = format!("Attack {attack:+} hits Defense {defense}{}", if cover { " in cover" } else { "" });
        match reroll {
            None => Ok(Odds { chance: once, of }),
            Some(Reroller::Attacker) => {
                Ok(Odds { chance: 1.0 - (1.0 - once).powi(2), of: format!("{of}, with a Force reroll,") })
            }
            Some(_) => Err(Problem::new("the defender rolls no die in this game. Use --reroll attacker for the Force")),
        }
    }
}
