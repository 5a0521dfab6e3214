//! Skulls, shields and reflected bolts.

use tablesight_core::text::counted;

use super::convert::Weapon;
use super::variant::Heroscape;
use crate::skirmish::{Situation, Strike, StrikeCause, StrikeOdds, StrikeResult};
use crate::{Dice, Die, Icon, Input, Roll, RollRequest, Throw, Verdict};

/// What a combat die can show.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Symbol {
    Skull,
    Shield,
    Blank,
}

const FACES: [Symbol; 6] = [Symbol::Skull, Symbol::Skull, Symbol::Skull, Symbol::Shield, Symbol::Shield, Symbol::Blank];

pub fn die() -> Die {
    let picture = |symbol| match symbol {
        Symbol::Skull => (Icon::Skull, "Skull".into()),
        Symbol::Shield => (Icon::Shield, "Shield".into()),
        Symbol::Blank => (Icon::Blank, "Blank".into()),
    };
    Die::Pictured(FACES.map(picture).into())
}

/// The chance of each number of successes, from none.
fn binomial(dice: i32, chance: f64) -> impl Iterator<Item = f64> {
    let next = move |&(count, odds): &(i32, f64)| {
        (count < dice)
            .then(|| (count + 1, odds * f64::from(dice - count) / f64::from(count + 1) * chance / (1.0 - chance)))
    };
    std::iter::successors(Some((0, (1.0 - chance).powi(dice))), next).map(|(_, odds)| odds)
}

/// The chance of more skulls than shields.
pub fn chance(attack_dice: i32, defense_dice: i32) -> f64 {
    let mut shields = binomial(defense_dice, 1.0 / 3.0);
    let mut fewer_shields = 0.0;
    let mut total = 0.0;
    for skulls in binomial(attack_dice, 0.5) {
        total += skulls * fewer_shields;
        fewer_shields += shields.next().unwrap_or(0.0);
    }
    total
}

impl Situation<'_, Heroscape> {
    /// A parting swipe or a fall is one die, with no defence.
    fn dice_for(&self, strike: &Strike) -> (i32, i32) {
        match strike.cause {
            StrikeCause::Opportunity | StrikeCause::Fall => (1, 0),
            _ => (self.stats(strike.attacker.unit).attack_dice, self.stats(strike.target.unit).defense_dice),
        }
    }

    /// The chance of no skulls, if that would let the target reflect the bolt.
    fn reflection(&self, strike: &Strike) -> Option<f64> {
        let attacker = self.stats(strike.attacker.unit);
        let target = self.stats(strike.target.unit);
        let weapons = (attacker.weapon, target.weapon) == (Weapon::Blaster, Weapon::Lightsaber);
        (strike.cause == StrikeCause::Action && weapons && target.attack_dice > 0)
            .then(|| 0.5_f64.powi(attacker.attack_dice))
    }

    pub(super) fn chance_to_destroy(&self, strike: &Strike) -> StrikeOdds {
        let (attack, defense) = self.dice_for(strike);
        let reply =
            || chance(self.stats(strike.target.unit).attack_dice, self.stats(strike.attacker.unit).defense_dice);
        StrikeOdds {
            chance: chance(attack, defense),
            damage: 1,
            backfire: self.reflection(strike).map_or(0.0, |odds| odds * reply()),
        }
    }

    pub(super) fn attack_dice(&self, strike: &Strike) -> RollRequest {
        let (attack, defense) = self.dice_for(strike);
        let of = |unit, count: i32| Dice { seat: Some(self.unit(unit).seat), sides: 6, count: count as usize };
        let mut dice = vec![of(strike.attacker.unit, attack)];
        if defense > 0 {
            dice.push(of(strike.target.unit, defense));
        }
        RollRequest { dice, verdicts: if self.reflection(strike).is_some() { 3 } else { 2 } }
    }

    pub(super) fn combat_roll(&self, strike: &Strike) -> Roll {
        let sides = [strike.attacker.unit, strike.target.unit].into_iter().zip(self.attack_dice(strike).dice);
        let throws = sides.map(|(unit, dice)| Throw {
            die: die(),
            piece: Some(self.piece_id(unit)),
            ..Throw::numbered(self.name(unit), dice)
        });
        let verdict = |label: &str, icon, odds| Verdict { label: label.into(), icon, odds: Some(odds) };
        let destroyed = self.chance_to_destroy(strike).chance;
        let reflected = self.reflection(strike);
        let mut verdicts = vec![
            verdict("Destroyed", Icon::Skull, destroyed),
            verdict("Safe", Icon::Shield, 1.0 - destroyed - reflected.unwrap_or(0.0)),
        ];
        if let Some(odds) = reflected {
            verdicts.push(verdict("No skulls at all", Icon::Blank, odds));
        }
        Roll::of_dice(self.announce(strike), throws.collect(), verdicts)
    }

    pub(super) fn result_of<A>(&self, strike: &Strike, input: &Input<A>) -> StrikeResult {
        let (destroyed, no_skulls, text) = match input {
            Input::Rolled(faces) => {
                let shown =
                    |throw: usize| faces.get(throw).into_iter().flatten().map(|face| FACES[usize::from(*face) - 1]);
                let count = |throw, wanted| shown(throw).filter(|symbol| *symbol == wanted).count();
                let skulls = count(0, Symbol::Skull);
                let shields = count(1, Symbol::Shield);
                let result = if skulls > shields { "a hit" } else { "safe" };
                (
                    skulls > shields,
                    skulls == 0,
                    format!("{} against {}: {result}.", counted(skulls, "skull"), counted(shields, "shield")),
                )
            }
            Input::Verdict(0) => (true, false, "More skulls than shields.".into()),
            Input::Verdict(2) => (false, true, "No skulls at all.".into()),
            _ => (false, false, "Not enough skulls.".into()),
        };
        StrikeResult {
            damage: destroyed.then_some(1),
            may_be_reflected: no_skulls && self.reflection(strike).is_some(),
            text,
        }
    }
}
