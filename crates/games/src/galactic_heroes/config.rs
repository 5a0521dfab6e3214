//! Everything about a game that play does not change: cards, scenarios and house rules.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Length;
use tablesight_core::table::Face;

use crate::{Seat, StoredName};

pub const NAME: &str = "galactic-heroes";
pub const FIGURE_RADIUS_MM: f64 = 18.0;
pub const TOKEN_RADIUS_MM: f64 = 20.0;
pub const BOSS_FIGURE: u8 = 50;
pub const FIRST_SPARE_FIGURE: u8 = 70;
pub const FACES: [Face; 4] = [Face::A, Face::B, Face::C, Face::X];

/// Each option's name, title and blurb.
pub const OPTIONS: [(&str, &str, &str); 8] = [
    ("starter", "Starter", "A short game from two printed pages. The screen says what is under each token."),
    ("co-op", "Together", "Everyone is on one side. Win every token before the last round ends."),
    ("prison-break", "Prison Break", "X is a prisoner to free and lead to an exit. Squads have four points."),
    ("sabotage", "Sabotage", "X is a detonator. Disarm it before it goes off."),
    ("breakout", "Breakout", "Everyone starts in the middle. Good for five or six players."),
    ("loot", "Loot", "Carry loot off the table for extra points."),
    ("vehicles", "Vehicles", "A Walker, a Fighter and a Turret wait for anyone to climb in."),
    ("rivalry", "Rivalry", "Heroes may attack each other. Only if everyone agrees."),
];

pub static STATS: LazyLock<Stats> =
    LazyLock::new(|| toml::from_str(tablesight_models::GALACTIC_HEROES_STATS).expect("the embedded stats are valid"));

#[derive(Debug, Deserialize)]
pub struct Stats {
    pub enemy_dice: u8,
    pub boss_dice: u8,
    pub officer_points: u32,
    pub scout_points: u32,
    pub hero: BTreeMap<String, HeroType>,
    pub vehicle: BTreeMap<String, VehicleType>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    pub players: Vec<StoredName>,
    pub heroes: Vec<Arc<HeroCard>>,
    pub vehicles: Vec<Arc<VehicleCard>>,
    /// Only those that the game file lists. Any other figure from 51 to 69 will do for an enemy too.
    pub enemies: Vec<EnemyCard>,
    pub enemy_dice: u8,
    pub boss_dice: u8,
    /// What prisoners and unlisted heroes are.
    pub trooper: HeroType,
    pub tokens: TokenSet,
    pub options: GameOptions,
    pub house: HouseRules,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HeroType {
    pub title: StoredName,
    pub points: u32,
    pub dice: u8,
    pub rerolls: Vec<Skill>,
    /// Cannot attack.
    pub peaceful: bool,
    pub slow_to_recover: bool,
}

/// What dice are rolled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skill {
    Melee,
    Ranged,
    Escape,
    Rescue,
    Disarm,
    Download,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HeroCard {
    pub figure: u8,
    pub name: StoredName,
    pub seat: Option<usize>,
    pub kind: HeroType,
    pub officer: bool,
    pub leader: bool,
    pub scout: bool,
    /// Rides a speeder that has no tag of its own, and so is never parked.
    pub speeder: bool,
    pub prisoner: bool,
    /// How a written position begins.
    pub stunned: bool,
    pub trapped: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VehicleType {
    pub title: StoredName,
    pub points: u32,
    /// How far one action moves it.
    pub sticks: u8,
    /// A speeder has none, and leaves its rider's own abilities alone.
    pub gun: Option<Gun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gun {
    pub dice: u8,
    /// `None` reaches whatever is in sight.
    pub sticks: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VehicleCard {
    pub figure: u8,
    pub name: StoredName,
    /// Who bought it. Anyone may board it when it is empty.
    pub seat: Option<usize>,
    pub kind: VehicleType,
    /// The figure that starts aboard.
    pub pilot: Option<u8>,
    pub radius: Option<Length>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EnemyCard {
    pub figure: u8,
    pub name: Option<StoredName>,
    pub boss: bool,
    /// A written position has it on the table from the start.
    pub placed: bool,
}

/// How many tokens have each letter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TokenSet {
    #[serde(alias = "A")]
    pub a: u8,
    #[serde(alias = "B")]
    pub b: u8,
    #[serde(alias = "C")]
    pub c: u8,
    #[serde(alias = "X")]
    pub x: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameOptions {
    pub prison_break: bool,
    pub sabotage: bool,
    pub breakout: bool,
    pub loot: bool,
    pub rivalry: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub starter: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub co_op: bool,
}

/// The `[house]` table of a game file, which docs/galactic-heroes.md explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HouseRules {
    pub next_to: Length,
    pub over_run: Length,
    pub unequal_squads: bool,
    #[serde(alias = "leaders_reroll_defense")]
    pub leaders_reroll_defence: bool,
    pub enemies_ignore_stunned: bool,
    pub last_boss_escapes: bool,
    pub trapped_heroes_are_safe: bool,
    pub vehicles_defend: bool,
    pub officers_order_themselves: bool,
    pub quiet_rounds: u8,
    pub loot_uses_d10: bool,
    pub heavy_loot_costs_a_die: bool,
    pub stun_drops_loot: bool,
    pub leave_by_own_edge: bool,
    pub only_loot_scores: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub co_op_rounds: Option<u8>,
}

impl Default for HouseRules {
    fn default() -> Self {
        Self {
            next_to: Length::from_mm(40.0),
            over_run: Length::from_mm(100.0),
            unequal_squads: false,
            leaders_reroll_defence: true,
            enemies_ignore_stunned: true,
            last_boss_escapes: false,
            trapped_heroes_are_safe: false,
            vehicles_defend: false,
            officers_order_themselves: false,
            quiet_rounds: 10,
            loot_uses_d10: false,
            heavy_loot_costs_a_die: true,
            stun_drops_loot: true,
            leave_by_own_edge: false,
            only_loot_scores: false,
            co_op_rounds: None,
        }
    }
}

impl Default for TokenSet {
    fn default() -> Self {
        Self { a: 6, b: 4, c: 5, x: 5 }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            players: Vec::new(),
            heroes: Vec::new(),
            vehicles: Vec::new(),
            enemies: Vec::new(),
            enemy_dice: STATS.enemy_dice,
            boss_dice: STATS.boss_dice,
            trooper: STATS.hero["trooper"].clone(),
            tokens: TokenSet::default(),
            options: GameOptions::default(),
            house: HouseRules::default(),
        }
    }
}

impl TokenSet {
    /// For as many enemies as the starter kit has.
    pub const STARTER: Self = Self { a: 3, b: 2, c: 4, x: 3 };

    pub fn count(self, face: Face) -> usize {
        usize::from(match face {
            Face::A => self.a,
            Face::B => self.b,
            Face::C => self.c,
            Face::X => self.x,
            Face::Down => 0,
        })
    }

    pub fn faces(self) -> Vec<Face> {
        FACES.into_iter().flat_map(|face| std::iter::repeat_n(face, self.count(face))).collect()
    }
}

impl GameOptions {
    pub fn named(names: &[String]) -> Self {
        let has = |name: &str| names.iter().any(|given| given == name);
        Self {
            prison_break: has("prison-break"),
            sabotage: has("sabotage"),
            breakout: has("breakout"),
            loot: has("loot"),
            rivalry: has("rivalry"),
            starter: has("starter"),
            co_op: has("co-op"),
        }
    }

    pub fn points(self) -> u32 {
        if self.prison_break { 4 } else { 6 }
    }
}

impl HeroCard {
    pub fn points(&self) -> u32 {
        self.kind.points
            + u32::from(self.officer) * STATS.officer_points
            + u32::from(self.scout) * STATS.scout_points
            + u32::from(self.speeder) * STATS.vehicle["speeder"].points
    }

    /// "Jedi Officer, 3 dice".
    pub fn detail(&self) -> String {
        let upgrades = [(self.officer, " Officer"), (self.leader, " Squad Leader"), (self.scout, " Scout")];
        let upgrades: String = upgrades.iter().filter(|(has, _)| *has).map(|(_, title)| *title).collect();
        let speeder = if self.speeder { " on a speeder" } else { "" };
        format!("{}{upgrades}{speeder}, {}", self.kind.title, dice_words(self.kind.dice))
    }
}

impl VehicleCard {
    /// "Walker, 3 dice".
    pub fn detail(&self) -> String {
        let gun = self.kind.gun.map(|gun| format!(", {}", dice_words(gun.dice)));
        format!("{}{}", self.kind.title, gun.unwrap_or_default())
    }
}

pub fn dice_words(dice: u8) -> String {
    if dice == 1 { "1 die".into() } else { format!("{dice} dice") }
}

impl Config {
    pub fn points_of(&self, seat: usize) -> u32 {
        let heroes = self.heroes.iter().filter(|card| card.seat == Some(seat)).map(|card| card.points());
        let vehicles = self.vehicles.iter().filter(|card| card.seat == Some(seat)).map(|card| card.kind.points);
        heroes.chain(vehicles).sum()
    }

    pub fn enemy_card(&self, figure: u8) -> Option<&EnemyCard> {
        self.enemies.iter().find(|card| card.figure == figure)
    }

    pub fn lists(&self, figure: u8) -> bool {
        self.heroes.iter().any(|card| card.figure == figure)
            || self.vehicles.iter().any(|card| card.figure == figure)
            || self.enemy_card(figure).is_some()
    }

    pub fn boss_figure(&self) -> u8 {
        let listed = self.enemies.iter().find(|card| card.boss).map(|card| card.figure);
        listed.or_else(|| (BOSS_FIGURE..=99).find(|figure| !self.lists(*figure))).unwrap_or(BOSS_FIGURE)
    }

    pub fn is_boss(&self, figure: u8) -> bool {
        self.enemy_card(figure).map_or_else(|| figure == self.boss_figure(), |card| card.boss)
    }

    /// The figures that can be ordinary enemies, the listed ones first.
    pub fn enemy_figures(&self) -> impl Iterator<Item = u8> {
        let listed = self.enemies.iter().filter(|card| !card.boss).map(|card| card.figure);
        listed.chain(
            (BOSS_FIGURE + 1..FIRST_SPARE_FIGURE).filter(|figure| !self.lists(*figure) && !self.is_boss(*figure)),
        )
    }

    /// The spare figures, from 80 so as to leave the first ones to vehicles.
    pub fn prisoner_figures(&self) -> impl Iterator<Item = u8> {
        (80..=99).chain(FIRST_SPARE_FIGURE..80).filter(|figure| !self.lists(*figure))
    }

    pub fn enemy_name(&self, figure: u8) -> String {
        let usual = || if self.is_boss(figure) { "Boss".into() } else { format!("Enemy {figure}") };
        self.enemy_card(figure).and_then(|card| card.name.as_deref().map(String::from)).unwrap_or_else(usual)
    }

    /// The card of a figure that no squad lists.
    pub fn stranger(&self, figure: u8, prisoner: bool) -> Arc<HeroCard> {
        let name = format!("{} {figure}", if prisoner { "Prisoner" } else { "Hero" });
        Arc::new(HeroCard { figure, name: name.into(), prisoner, kind: self.trooper.clone(), ..HeroCard::default() })
    }
}

pub fn seat_name(seat: Seat) -> String {
    let colours = ["Red", "Blue", "Green", "Yellow", "Pink", "Sky"];
    colours.get(seat).map_or_else(|| format!("Player {}", seat.saturating_add(1)), ToString::to_string)
}
