//! Reads a game file, as docs/galactic-heroes.md describes it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use tablesight_core::table::{Face, LootKind, Piece, PieceId, PieceKind};
use tablesight_core::text::Name;

use super::config::{
    BOSS_FIGURE, Config, EnemyCard, FACES, FIRST_SPARE_FIGURE, GameOptions, HeroCard, HouseRules, NAME, OPTIONS, STATS,
    TokenSet, VehicleCard, seat_name,
};
use super::fairness::{Offender, check_fairness};
use crate::written_table::{SceneryEntry, WrittenSpot, outline, scenery, spot};
use crate::{GameText, Problem, Purpose, Setup};

const MOST_PIECES: usize = 500;
/// The kit has this many different tags for each letter.
const MOST_OF_A_LETTER: usize = 10;

const MOST_HANDICAP: u8 = 2;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameFile {
    #[serde(rename = "rules")]
    _rules: IgnoredAny,
    stick: Option<Spanned<String>>,
    with: Vec<Spanned<String>>,
    points: Option<u32>,
    house: Option<Spanned<HouseRules>>,
    token_set: Option<Spanned<TokenSet>>,
    pub player: Vec<Spanned<PlayerEntry>>,
    enemy: Vec<EnemyEntry>,
    vehicle: Vec<VehicleEntry>,
    token: Vec<TokenEntry>,
    loot: Vec<LootEntry>,
    exits: Vec<WrittenSpot>,
    #[serde(alias = "center")]
    centre: Option<WrittenSpot>,
    play_area: Option<Spanned<Vec<WrittenSpot>>>,
    scenery: Vec<SceneryEntry>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PlayerEntry {
    pub name: Name,
    pub handicap: u8,
    pub hero: Vec<HeroEntry>,
    pub vehicle: Vec<VehicleEntry>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeroEntry {
    pub figure: Spanned<i64>,
    pub name: Option<Name>,
    #[serde(rename = "type")]
    kind: Option<Spanned<String>>,
    at: Option<WrittenSpot>,
    #[serde(default)]
    officer: bool,
    #[serde(default, alias = "squad_leader")]
    leader: bool,
    #[serde(default)]
    scout: bool,
    #[serde(default)]
    speeder: bool,
    #[serde(default)]
    stunned: bool,
    #[serde(default)]
    trapped: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleEntry {
    pub figure: Spanned<i64>,
    pub name: Option<Name>,
    #[serde(rename = "type")]
    kind: Spanned<String>,
    pub pilot: Option<Spanned<i64>>,
    radius: Option<Spanned<String>>,
    at: Option<WrittenSpot>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct EnemyEntry {
    figure: Spanned<i64>,
    name: Option<Name>,
    boss: Option<bool>,
    at: Option<WrittenSpot>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct TokenEntry {
    face: Option<Spanned<String>>,
    at: WrittenSpot,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct LootEntry {
    #[serde(rename = "type")]
    kind: Spanned<String>,
    at: WrittenSpot,
}

/// Gathers what the entries say.
struct Reader<'a> {
    text: GameText<'a>,
    config: Config,
    pieces: Vec<Piece>,
    /// Where each figure is listed.
    listed: BTreeMap<u8, Range<usize>>,
}

impl GameFile {
    pub fn into_setup(self, text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        let mut options = options.to_vec();
        let known = OPTIONS.map(|(name, ..)| (name, name));
        for option in &self.with {
            options.push(text.choice(option, "an option", known)?.into());
        }
        let mut reader = Reader { text, config: Config::default(), pieces: Vec::new(), listed: BTreeMap::new() };
        reader.config.options = GameOptions::named(&options);
        reader.settings(&self)?;
        reader.figures(&self)?;
        reader.chips(&self)?;
        if options.iter().any(|option| option == "vehicles") {
            reader.add_resident_vehicles();
        }

        let Reader { mut config, mut pieces, listed, .. } = reader;
        if let Err((culprit, message)) = check_fairness(&config, self.points, purpose) {
            let span = match culprit {
                Offender::Game => None,
                Offender::Seat(seat) => self.player.get(seat).map(Spanned::span),
                Offender::Figure(figure) => listed.get(&figure).cloned(),
            };
            return Err(Problem { line: span.map(|span| text.line_of(span.start)), message });
        }
        for card in &mut config.heroes {
            let handicap = card.seat.map_or(0, |seat| self.player[seat].get_ref().handicap);
            Arc::make_mut(card).kind.dice += handicap;
        }
        pieces.sort_by_key(|piece| piece.id);
        let mut setup = Setup { pieces, ..Setup::new(NAME, &config) };
        setup.stick = self.stick.as_ref().map(|stick| text.length(stick)).transpose()?;
        setup.terrain.play_area = self.play_area.as_ref().map(|corners| outline(text, corners)).transpose()?;
        setup.terrain.scenery = scenery(text, &self.scenery)?;
        Ok(setup)
    }

    pub fn of_players(player: Vec<Spanned<PlayerEntry>>) -> Self {
        Self { player, ..Self::default() }
    }

    pub fn name_enemy(&mut self, figure: u8, name: Name) {
        self.enemy.push(EnemyEntry {
            figure: Spanned::new(0..0, figure.into()),
            name: Some(name),
            boss: None,
            at: None,
        });
    }
}

impl HeroEntry {
    pub fn plain(figure: u8, kind: &str) -> Self {
        Self {
            figure: Spanned::new(0..0, figure.into()),
            name: None,
            kind: Some(Spanned::new(0..0, kind.into())),
            at: None,
            officer: false,
            leader: false,
            scout: false,
            speeder: false,
            stunned: false,
            trapped: false,
        }
    }
}

impl Reader<'_> {
    fn settings(&mut self, file: &GameFile) -> Result<(), Problem> {
        if let Some(house) = &file.house {
            if house.get_ref().quiet_rounds == 0 {
                return Err(self.text.problem(house.span(), "quiet_rounds must be from 1 to 255"));
            }
            if house.get_ref().co_op_rounds == Some(0) {
                return Err(self.text.problem(house.span(), "co_op_rounds must be from 1 to 255"));
            }
            self.config.house = house.get_ref().clone();
        }
        if self.config.options.starter {
            self.config.tokens = TokenSet::STARTER;
        }
        if let Some(set) = &file.token_set {
            if FACES.iter().any(|face| set.get_ref().count(*face) > MOST_OF_A_LETTER) {
                let message = format!("the kit has at most {MOST_OF_A_LETTER} tokens of each letter");
                return Err(self.text.problem(set.span(), message));
            }
            self.config.tokens = *set.get_ref();
        }
        Ok(())
    }

    fn figures(&mut self, file: &GameFile) -> Result<(), Problem> {
        for (seat, entry) in file.player.iter().enumerate() {
            if seat == MOST_PIECES {
                return Err(self.text.problem(entry.span(), "there are too many players. A game has at most 6"));
            }
            let player = entry.get_ref();
            if player.handicap > MOST_HANDICAP {
                return Err(self.text.problem(entry.span(), format!("a handicap is 0 to {MOST_HANDICAP} extra dice")));
            }
            self.config.players.push(Name::given(Some(&player.name)).unwrap_or_else(|| seat_name(seat)).into());
            player.hero.iter().try_for_each(|hero| self.hero(hero, seat))?;
            player.vehicle.iter().try_for_each(|vehicle| self.vehicle(vehicle, Some(seat)))?;
        }
        file.vehicle.iter().try_for_each(|vehicle| self.vehicle(vehicle, None))?;
        for entry in &file.enemy {
            let figure = self.figure(&entry.figure, entry.at.as_ref())?;
            let name = Name::given(entry.name.as_ref());
            let boss = entry.boss.unwrap_or(figure == BOSS_FIGURE);
            self.config.enemies.push(EnemyCard {
                figure,
                name: name.map(Into::into),
                boss,
                placed: entry.at.is_some(),
            });
        }
        Ok(())
    }

    fn hero(&mut self, entry: &HeroEntry, seat: usize) -> Result<(), Problem> {
        let figure = self.figure(&entry.figure, entry.at.as_ref())?;
        let kind = match &entry.kind {
            Some(kind) if kind.get_ref().trim().eq_ignore_ascii_case("speeder") => {
                let message = "a speeder is equipment. Give the rider's type, and add speeder = true";
                return Err(self.text.problem(kind.span(), message));
            }
            Some(kind) => self.text.choice(kind, "a type of hero", named(&STATS.hero))?,
            None => &self.config.trooper,
        };
        let HeroEntry { officer, leader, scout, speeder, stunned, trapped, .. } = *entry;
        let name = Name::given(entry.name.as_ref()).unwrap_or_else(|| format!("Hero {figure}"));
        let seat = Some(seat);
        let kind = kind.clone();
        let card = HeroCard {
            figure,
            name: name.into(),
            seat,
            kind,
            officer,
            leader,
            scout,
            speeder,
            prisoner: false,
            stunned,
            trapped,
        };
        self.config.heroes.push(Arc::new(card));
        Ok(())
    }

    fn vehicle(&mut self, entry: &VehicleEntry, seat: Option<usize>) -> Result<(), Problem> {
        let figure = self.figure(&entry.figure, entry.at.as_ref())?;
        let kind = self.text.choice(&entry.kind, "a type of vehicle", named(&STATS.vehicle))?.clone();
        let pilot = entry.pilot.as_ref().map(|pilot| self.pilot(pilot, seat)).transpose()?;
        let radius = entry.radius.as_ref().map(|radius| self.text.length(radius)).transpose()?;
        let name = Name::given(entry.name.as_ref()).unwrap_or_else(|| format!("{} {figure}", kind.title));
        self.config.vehicles.push(Arc::new(VehicleCard { figure, name: name.into(), seat, kind, pilot, radius }));
        Ok(())
    }

    fn pilot(&self, pilot: &Spanned<i64>, seat: Option<usize>) -> Result<u8, Problem> {
        let is_free = |figure| self.config.vehicles.iter().all(|card| card.pilot != Some(figure));
        let mut crew = self.config.heroes.iter().filter(|card| seat.is_none() || card.seat == seat);
        let card = crew.find(|card| i64::from(card.figure) == *pilot.get_ref() && is_free(card.figure));
        let message = "the pilot must be the figure number of one of the owner's heroes who is in no other vehicle";
        card.map(|card| card.figure).ok_or_else(|| self.text.problem(pilot.span(), message))
    }

    fn add_resident_vehicles(&mut self) {
        let free = (FIRST_SPARE_FIGURE..=99).filter(|figure| !self.listed.contains_key(figure));
        for (figure, kind) in free.zip(["walker", "fighter", "turret"]) {
            let kind = STATS.vehicle[kind].clone();
            let name = format!("{} {figure}", kind.title);
            self.config.vehicles.push(Arc::new(VehicleCard {
                figure,
                name: name.into(),
                kind,
                ..VehicleCard::default()
            }));
        }
    }

    /// Claims a figure's number, and stands it on the table if it has a place.
    fn figure(&mut self, number: &Spanned<i64>, at: Option<&WrittenSpot>) -> Result<u8, Problem> {
        let Some(figure) = u8::try_from(*number.get_ref()).ok().filter(|figure| (1..=99).contains(figure)) else {
            return Err(self.text.problem(number.span(), "a figure is the number on its card, from 1 to 99"));
        };
        if let Some(earlier) = self.listed.insert(figure, number.span()) {
            let free = (figure..=99).chain(1..figure).find(|figure| !self.listed.contains_key(figure));
            let fix = free.map(|free| format!(", such as {free}")).unwrap_or_default();
            let line = self.text.line_of(earlier.start);
            let message =
                format!("figure {figure} is used twice, here and on line {line}. Give one of them another card{fix}");
            return Err(self.text.problem(number.span(), message));
        }
        if let Some(at) = at {
            self.pieces.push(Piece::placed(
                PieceId::of_figure(figure),
                PieceKind::Figure(figure),
                spot(self.text, at)?,
            ));
        }
        Ok(figure)
    }

    fn chips(&mut self, file: &GameFile) -> Result<(), Problem> {
        let faces = [("down", Face::Down), ("A", Face::A), ("B", Face::B), ("C", Face::C), ("X", Face::X)];
        let loot = [("main", LootKind::Main), ("data", LootKind::Data), ("physical", LootKind::Physical)];
        let mut chips = Vec::new();
        for entry in &file.token {
            let face = entry.face.as_ref().map_or(Ok(Face::Down), |face| self.text.choice(face, "a face", faces))?;
            chips.push((PieceKind::Token(face), &entry.at));
        }
        for entry in &file.loot {
            chips.push((PieceKind::Loot(self.text.choice(&entry.kind, "a type of loot", loot)?), &entry.at));
            self.config.options.loot = true;
        }
        if let Some(third) = file.exits.get(2) {
            return Err(self.text.problem(third.span(), "a table has at most two exits"));
        }
        chips.extend([1, 2].map(PieceKind::Exit).into_iter().zip(&file.exits));
        chips.extend(file.centre.as_ref().map(|at| (PieceKind::Centre, at)));
        if let Some((_, at)) = chips.get(MOST_PIECES) {
            return Err(self.text.problem(at.span(), format!("a table has at most {MOST_PIECES} tokens")));
        }
        for (id, (kind, at)) in (PieceId::FIRST_FREE.0..).zip(chips) {
            self.pieces.push(Piece::placed(PieceId(id), kind, spot(self.text, at)?));
        }
        Ok(())
    }
}

fn named<T>(types: &BTreeMap<String, T>) -> impl Iterator<Item = (&str, &T)> {
    types.iter().map(|(name, kind)| (name.as_str(), kind))
}
