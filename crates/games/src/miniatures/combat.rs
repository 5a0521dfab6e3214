//! Targets, bonuses and the twenty-sided die.

use super::cards::Stats;
use super::movement::are_adjacent;
use super::sight::CellBlock;
use super::variant::Miniatures;
use crate::skirmish::{Ban, Shot, Situation, Stance, Strike, StrikeOdds, StrikeResult, UnitId, d20};
use crate::{Icon, Input, Roll, RollRequest, Throw, Verdict};

pub const COVER_BONUS: i32 = 4;
const HELP_BONUS: i32 = 4;
const USUAL_COMMAND_RANGE: u16 = 6;

/// The lowest roll that hits: a 1 never does, and a 20 always.
fn least_roll(attack: i32, defense: i32) -> i32 {
    defense.saturating_sub(attack).clamp(2, 20)
}

pub fn chance(attack: i32, defense: i32) -> f64 {
    f64::from(21 - least_roll(attack, defense)) / 20.0
}

/// An attack's numbers, with every bonus counted.
struct Totals {
    attack: i32,
    defense: i32,
    damage: i32,
}

impl Situation<'_, Miniatures> {
    fn block(&self, stance: Stance) -> CellBlock {
        CellBlock::of(self.map(), stance.cell, self.unit(stance.unit).card.large)
    }

    pub(super) fn sees(&self, a: Stance, b: Stance) -> bool {
        self.field.obstacles.in_sight(self.block(a), self.block(b))
    }

    pub(super) fn line_of_fire(&self, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        if are_adjacent(self, attacker, target) {
            return Ok(Shot { adjacent: true, cover: false });
        } else if self.stats(attacker.unit).melee {
            return Err(Ban::NotAdjacent);
        } else if !self.sees(attacker, target) {
            return Err(Ban::Unseen);
        }
        let others = self.standing().filter(|other| other.unit != attacker.unit && other.unit != target.unit);
        let others = others.map(|other| self.block(other));
        let cover = self.field.obstacles.gives_cover(self.map(), self.block(attacker), self.block(target), others);
        Ok(Shot { adjacent: false, cover })
    }

    /// The allies whose commander effects of some kind reach a figure.
    pub(super) fn commanders(&self, of: Stance, gives: impl Fn(&Stats) -> bool) -> impl Iterator<Item = UnitId> {
        let obeys = !self.stats(of.unit).droid && !self.stats(of.unit).savage;
        let allies = self.side(self.unit(of.unit).seat).map(|ally| ally.unit);
        allies.filter(move |&ally| {
            let stats = self.stats(ally);
            obeys
                && ally != of.unit
                && gives(stats)
                && self.range(ally, of) <= stats.command_range.unwrap_or(USUAL_COMMAND_RANGE)
        })
    }

    /// Bonuses of one kind do not add up: the best counts.
    fn bonus(&self, of: Stance, bonus: fn(&Stats) -> i32) -> i32 {
        self.commanders(of, |stats| bonus(stats) > 0).map(|commander| bonus(self.stats(commander))).max().unwrap_or(0)
    }

    fn totals(&self, strike: &Strike) -> Totals {
        let attacker = self.stats(strike.attacker.unit);
        let target = self.stats(strike.target.unit);
        let help = HELP_BONUS * strike.helpers.len() as i32;
        let cover = COVER_BONUS * i32::from(strike.shot.cover);
        Totals {
            attack: attacker.attack + help + self.bonus(strike.attacker, |stats| stats.command_attack),
            defense: target.defense + cover + self.bonus(strike.target, |stats| stats.command_defense),
            damage: attacker.damage + self.bonus(strike.attacker, |stats| stats.command_damage),
        }
    }

    pub(super) fn chance_to_hit(&self, strike: &Strike) -> StrikeOdds {
        let Totals { attack, defense, damage } = self.totals(strike);
        StrikeOdds { chance: chance(attack, defense), damage, backfire: 0.0 }
    }

    pub(super) fn attack_dice(&self, strike: &Strike) -> RollRequest {
        RollRequest { dice: vec![d20(self.unit(strike.attacker.unit).seat)], verdicts: 3 }
    }

    pub(super) fn attack_roll(&self, strike: &Strike) -> Roll {
        let Totals { attack, defense, .. } = self.totals(strike);
        let least = least_roll(attack, defense);
        let why = format!("{} It needs {least}{}.", self.announce(strike), if least < 20 { " or more" } else { "" });
        let attacker = self.unit(strike.attacker.unit);
        let chance = chance(attack, defense);
        let verdict = |label: &str, icon, odds| Verdict { label: label.into(), icon, odds: Some(odds) };
        let verdicts = vec![
            verdict("Miss", Icon::No, 1.0 - chance),
            verdict("Hit", Icon::Yes, chance - 0.05),
            verdict("Natural 20", Icon::Star, 0.05),
        ];
        Roll::of_dice(why, vec![Throw::numbered(&*attacker.name, d20(attacker.seat))], verdicts)
    }

    pub(super) fn result_of<A>(&self, strike: &Strike, input: &Input<A>) -> StrikeResult {
        let Totals { attack, defense, damage } = self.totals(strike);
        let face = match input {
            Input::Rolled(faces) => Some(i32::from(faces[0][0])),
            Input::Verdict(2) => Some(20),
            _ => None,
        };
        let sum = |face: i32| {
            format!(
                "{face} {} {} is {}, against Defense {defense}",
                if attack < 0 { '−' } else { '+' },
                attack.abs(),
                face + attack
            )
        };
        let (damage, text) = match face {
            Some(1) => (None, "A 1 always misses.".into()),
            Some(20) if self.stats(strike.target.unit).droid => {
                (Some(damage), "A natural 20 hits, but droids take no extra damage.".into())
            }
            Some(20) => (Some(2 * damage), "A natural 20: double damage!".into()),
            Some(face) if face + attack >= defense => (Some(damage), format!("{}: a hit.", sum(face))),
            Some(face) => (None, format!("{}: a miss.", sum(face))),
            None if matches!(input, Input::Verdict(1)) => (Some(damage), "A hit.".into()),
            None => (None, "A miss.".into()),
        };
        StrikeResult { damage, may_be_reflected: false, text }
    }
}
