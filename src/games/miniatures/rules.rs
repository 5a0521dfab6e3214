//! Moving, aiming and the dice.

use super::variant::Miniatures;
use super::{combat, movement};
use crate::games::skirmish::{
    Ban, Blow, Cause, Map, Prospect, Scene, Shot, Stance, Step, Strike, UnitId, Variant, VariantRules,
};
use crate::games::{Die, Input, Odds, OddsQuery, Problem, Reroller, Roll, RollRequest, Seat};

impl VariantRules for Miniatures {
    fn stepper<'a>(scene: &'a Scene<Self>, map: &'a Map, unit: UnitId) -> impl Fn(usize, &mut Vec<Step>) + 'a {
        let walker = movement::Walker::new(scene, map, unit);
        move |place, steps| walker.steps(place, steps)
    }

    fn aim(scene: &Scene<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        scene.line_of_fire(attacker, target)
    }

    fn limit_targets(scene: &Scene<Self>, attacker: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]) {
        let is_engaged = shots.iter().any(|(_, shot)| shot.is_ok_and(|shot| shot.adjacent));
        let visible = shots.iter().filter(|(_, shot)| shot.is_ok());
        let nearest = visible.map(|(enemy, _)| scene.range(*enemy, attacker)).min();
        for (enemy, shot) in shots {
            match *shot {
                Ok(Shot { adjacent: false, .. }) if is_engaged => *shot = Err(Ban::Engaged),
                Ok(Shot { cover: true, .. }) if Some(scene.range(*enemy, attacker)) > nearest => {
                    *shot = Err(Ban::Covered)
                }
                _ => {}
            }
        }
    }

    fn helpers(scene: &Scene<Self>, strike: &Strike) -> Vec<UnitId> {
        let shoots = |unit| Self::shoots(scene.stats(unit));
        let attacker = strike.attacker.unit;
        let allies =
            scene.ready(scene.unit(attacker).seat).filter(|_| strike.cause == Cause::Action && shoots(attacker));
        let can_help = |ally: &Stance| ally.unit != attacker && shoots(ally.unit) && scene.sees(*ally, strike.target);
        allies.filter(can_help).map(|ally| ally.unit).collect()
    }

    fn force_source(scene: &Scene<Self>, unit: UnitId) -> Option<UnitId> {
        let shared = scene.commanders(scene.stance(unit)?, |stats| stats.command_force);
        [unit].into_iter().chain(shared).find(|source| scene.status[*source].force > 0)
    }

    fn prospect(scene: &Scene<Self>, strike: &Strike) -> Prospect {
        scene.chance_to_hit(strike)
    }

    fn dice(scene: &Scene<Self>, strike: &Strike) -> RollRequest {
        scene.attack_dice(strike)
    }

    fn roll(scene: &Scene<Self>, strike: &Strike) -> Roll {
        scene.attack_roll(strike)
    }

    fn judge<A>(scene: &Scene<Self>, strike: &Strike, input: &Input<A>) -> Blow {
        scene.blow(strike, input)
    }

    fn tie_break(scene: &Scene<Self>) -> Option<(Seat, &'static str)> {
        let (columns, rows) = scene.map().board().grid().counts();
        let middle = [(rows - 1) / 2, rows / 2]
            .into_iter()
            .flat_map(|row| [(columns - 1) / 2, columns / 2].map(|column| row * columns + column));
        let ranges = scene.map().ranges(middle);
        let nearest = |seat| scene.side(seat).flat_map(|stance| scene.cells(stance)).map(|cell| ranges[cell]).min();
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
