//! Turns a Miniatures card into attack dice, defense dice and a cost.

use serde::{Deserialize, Serialize};

use super::house::House;
use crate::cards::{Card, Field, FieldKind, Form};
use crate::miniatures::cards::{ATTACK, DAMAGE, DEFENSE, HIT_POINTS, MELEE};
use crate::skirmish::{COUNT, NAME, SQUAD};
use crate::{Problem, miniatures};

pub const MOST_DICE: i32 = 40;

const WEAPONS: FieldKind =
    FieldKind::Choice(&[&["blaster", "gun", "ranged"], &["lightsaber", "lightsabre", "saber", "sabre"], &["melee"]]);

/// A card has either its dice or the four Miniatures numbers.
pub const FORM: Form = Form {
    fields: &[
        NAME,
        Field::optional("weapon", "Weapon", &["weapon type"], WEAPONS),
        Field::optional("attack_dice", "Attack Dice", &["a"], FieldKind::Whole(0..=MOST_DICE)),
        Field::optional("defense_dice", "Defense Dice", &["defence dice", "d"], FieldKind::Whole(0..=MOST_DICE)),
        Field { required: false, ..HIT_POINTS },
        Field { required: false, ..DEFENSE },
        Field { required: false, ..ATTACK },
        Field { required: false, ..DAMAGE },
        MELEE,
        SQUAD,
        COUNT,
    ],
    open: false,
    unused: miniatures::cards::FORM.fields,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weapon {
    Lightsaber,
    Blaster,
    Melee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats {
    pub weapon: Weapon,
    pub attack_dice: i32,
    pub defense_dice: i32,
}

#[derive(Deserialize)]
struct Written {
    weapon: Option<Weapon>,
    attack_dice: Option<i32>,
    defense_dice: Option<i32>,
    hit_points: Option<i32>,
    defense: Option<i32>,
    attack: Option<i32>,
    damage: Option<i32>,
    #[serde(default)]
    melee: bool,
}

impl Stats {
    /// Dice that a card lists override the conversion.
    pub fn of(card: &Card, house: &House) -> Result<Self, Problem> {
        let written: Written = card.typed()?;
        let dice = |listed: Option<i32>, converted: Option<i32>, wanted: &str| match listed.or(converted) {
            Some(dice @ ..=MOST_DICE) => Ok(dice),
            Some(dice) => Err(Problem::new(format!(
                "{} would roll {dice} dice, and {MOST_DICE} is the most. Check its numbers",
                card.name()
            ))),
            None => Err(Problem::new(format!("{} needs {wanted}. Fill them in", card.name()))),
        };
        let attack = written.attack.zip(written.damage).map(|(attack, damage)| attack_dice(attack, damage, house));
        let defense = written
            .defense
            .zip(written.hit_points)
            .map(|(defense, hit_points)| defense_dice(defense, hit_points, house));
        Ok(Self {
            weapon: written.weapon.unwrap_or(if written.melee { Weapon::Melee } else { Weapon::Blaster }),
            attack_dice: dice(written.attack_dice, attack, "Attack Dice, or both Attack and Damage")?,
            defense_dice: dice(written.defense_dice, defense, "Defense Dice, or both Defense and Hit Points")?,
        })
    }

    pub fn cost(self) -> i32 {
        let per_attack_die = match self.weapon {
            Weapon::Lightsaber => 6,
            Weapon::Blaster => 3,
            Weapon::Melee => 1,
        };
        per_attack_die * self.attack_dice + 2 * self.defense_dice
    }
}

impl std::fmt::Display for Stats {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}, attack {}, defense {}", self.weapon, self.attack_dice, self.defense_dice)
    }
}

fn attack_dice(attack: i32, damage: i32, house: &House) -> i32 {
    let skill = attack.max(0) / 4 + i32::from(house.listed_bands && attack >= 8);
    if damage == 0 { 0 } else { skill + damage / 10 }
}

fn defense_dice(defense: i32, hit_points: i32, house: &House) -> i32 {
    let nearest = |amount: i32, per_die: i32| (amount.max(0) + per_die / 2) / per_die;
    nearest(defense - 7, 3) + nearest(hit_points, 25).max(i32::from(!house.strict_hit_points))
}
