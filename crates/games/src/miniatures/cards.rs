//! What a Miniatures stat card says.

use serde::{Deserialize, Serialize};

use crate::Problem;
use crate::cards::{Card, Field, FieldKind, Form};
use crate::skirmish::{COUNT, NAME, Profile, SQUAD};

pub const HIT_POINTS: Field =
    Field::required("hit_points", "Hit Points", &["hp", "hits", "health"], FieldKind::Whole(1..=9999));
pub const DEFENSE: Field = Field::required("defense", "Defense", &["defence", "def"], FieldKind::Whole(0..=99));
pub const ATTACK: Field =
    Field::required("attack", "Attack", &["atk", "att", "attack bonus"], FieldKind::Whole(-20..=99));
pub const DAMAGE: Field = Field::required("damage", "Damage", &["dmg", "dam"], FieldKind::Whole(0..=990));
pub const MELEE: Field = Field::optional("melee", "Melee Attack", &["melee only"], FieldKind::Flag);

const FACTIONS: FieldKind = FieldKind::Choice(&[
    &["rebel", "rebels", "rebel alliance", "alliance"],
    &["empire", "imperial", "imperials", "galactic empire"],
    &["fringe"],
]);

pub const FORM: Form = Form {
    fields: &[
        NAME,
        Field::optional("faction", "Faction", &["side", "affiliation"], FACTIONS).shared_by_a_squad(),
        Field::required("cost", "Cost", &["points", "pts", "point cost"], FieldKind::Whole(1..=9999)),
        HIT_POINTS,
        DEFENSE,
        ATTACK,
        DAMAGE,
        Field::optional("force", "Force", &["force points", "fp"], FieldKind::Whole(0..=99)),
        MELEE,
        Field::optional("droid", "Droid", &[], FieldKind::Flag),
        Field::optional("savage", "Savage", &[], FieldKind::Flag),
        Field::optional("large", "Large", &[], FieldKind::Flag),
        Field::optional("command_attack", "Commander: Attack", &[], FieldKind::Whole(0..=99)),
        Field::optional("command_defense", "Commander: Defense", &["command defence"], FieldKind::Whole(0..=99)),
        Field::optional("command_damage", "Commander: Damage", &[], FieldKind::Whole(0..=990)),
        Field::optional("command_force", "Commander: shares Force", &["shares force"], FieldKind::Flag),
        Field::optional("command_range", "Commander: range", &[], FieldKind::Whole(1..=999)),
        SQUAD,
        COUNT,
    ],
    open: false,
    unused: &[],
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub faction: Faction,
    pub defense: i32,
    pub attack: i32,
    pub damage: i32,
    pub melee: bool,
    pub droid: bool,
    pub savage: bool,
    pub command_attack: i32,
    pub command_defense: i32,
    pub command_damage: i32,
    pub command_force: bool,
    pub command_range: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Faction {
    Rebel,
    Empire,
    #[default]
    Fringe,
}

pub fn profile(card: &Card) -> Result<Profile<Stats>, Problem> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Basics {
        cost: i32,
        hit_points: i32,
        force: u8,
        large: bool,
    }
    let Basics { cost, hit_points, force, large } = card.typed()?;
    Ok(Profile { cost, hit_points, force, large, stats: card.typed()? })
}

pub fn detail(profile: &Profile<Stats>) -> String {
    let Stats { defense, attack, damage, .. } = profile.stats;
    let stats = &profile.stats;
    let mut parts = vec![format!("Defense {defense}, Attack {attack:+}, Damage {damage}")];
    let traits = [
        (stats.melee, "melee"),
        (stats.droid, "droid"),
        (stats.savage, "savage"),
        (profile.large, "large"),
        (stats.command_force, "shares Force"),
    ];
    parts.extend(traits.iter().filter(|(has, _)| *has).map(|(_, word)| word.to_string()));
    let bonuses =
        [(stats.command_attack, "Attack"), (stats.command_defense, "Defense"), (stats.command_damage, "Damage")];
    parts.extend(bonuses.iter().filter(|(bonus, _)| *bonus > 0).map(|(bonus, what)| format!("allies +{bonus} {what}")));
    parts.join(", ")
}
