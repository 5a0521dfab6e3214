//! The new-game menu and its ready-made squads.

use std::sync::LazyLock;

use toml::Spanned;

use tablesight_core::text::Name;

use super::config::{Config, GameOptions, HeroCard, OPTIONS, STATS, seat_name};
use super::fairness::SEATS;
use super::file::{GameFile, HeroEntry, PlayerEntry};
use crate::{
    Choices, GameText, HeroKind, Icon, Member, Menu, MenuOption, OWN_SQUAD, Problem, Purpose, SeatChoice, Setup, Squad,
};

/// The first of each cost is the one that a figure becomes to make the sides even.
const KINDS: [(&str, Icon); 6] = [
    ("jedi", Icon::Sword),
    ("sith", Icon::Flame),
    ("heavy", Icon::Ranged),
    ("trooper", Icon::Shield),
    ("small", Icon::Paw),
    ("droid", Icon::Robot),
];
/// The starter kit has so many cards for heroes.
const STARTER_HEROES: usize = 6;
const SQUADS: GameText = GameText(tablesight_models::GALACTIC_HEROES_SQUADS);

/// Each ready-made squad, with its points.
static READY_MADE: LazyLock<Vec<(Squad, u32)>> = LazyLock::new(|| {
    let read = |player| {
        let setup = GameFile::of_players(vec![player]).into_setup(SQUADS, &[], Purpose::Advise);
        let config: Config = setup.and_then(|setup| setup.read_config()).expect("the embedded squads are valid");
        let heroes = config.heroes.iter().map(|card| Member {
            name: card.name.to_string(),
            detail: card.detail(),
            kind: plain_kind(card),
        });
        let vehicles = config.vehicles.iter().map(|card| Member {
            name: card.kind.title.to_string(),
            detail: card.detail(),
            kind: None,
        });
        (Squad { name: config.players[0].to_string(), members: heroes.chain(vehicles).collect() }, config.points_of(0))
    };
    SQUAD_FILE.player.iter().cloned().map(read).collect()
});

static SQUAD_FILE: LazyLock<GameFile> = LazyLock::new(|| SQUADS.parse().expect("the embedded squads are valid"));

fn plain_kind(card: &HeroCard) -> Option<String> {
    let is_plain = !(card.officer || card.leader || card.scout || card.speeder);
    STATS.hero.iter().find(|(_, kind)| is_plain && **kind == card.kind).map(|(key, _)| key.clone())
}

pub fn menu(options: &[String]) -> Menu {
    let options = GameOptions::named(options);
    let is_plain = |squad: &Squad| squad.members.iter().all(|member| member.kind.is_some());
    let suited =
        READY_MADE.iter().filter(|(squad, spent)| *spent == options.points() && (!options.starter || is_plain(squad)));
    let kind = |(key, icon): (&str, Icon)| {
        let stats = &STATS.hero[key];
        HeroKind { key: key.into(), title: stats.title.to_string(), icon, points: stats.points, dice: stats.dice }
    };
    Menu {
        title: "Galactic Heroes".into(),
        blurb: "Explore the table, turn over tokens and beat what you find. The most tokens wins.".into(),
        seats: if options.starter { 2..=3 } else { SEATS },
        seat_names: (0..*SEATS.end()).map(seat_name).collect(),
        squads: suited.map(|(squad, _)| squad.clone()).collect(),
        options: OPTIONS.map(MenuOption::of).into(),
        has_board: false,
        has_special_dice: false,
        only_measures: false,
        kinds: KINDS.map(kind).into(),
        points: options.points(),
        most_figures: if options.starter { STARTER_HEROES } else { usize::MAX },
    }
}

/// With its figures numbered from 1.
fn squad_of(seat: &SeatChoice) -> Result<Spanned<PlayerEntry>, Problem> {
    if seat.squad == OWN_SQUAD {
        let hero = seat
            .members
            .iter()
            .zip(1..)
            .map(|(member, number)| HeroEntry::plain(number, member.kind.as_deref().unwrap_or_default()));
        return Ok(Spanned::new(0..0, PlayerEntry { hero: hero.collect(), ..PlayerEntry::default() }));
    }
    let squad = SQUAD_FILE.player.iter().find(|player| player.get_ref().name.0 == seat.squad);
    squad.cloned().ok_or_else(|| Problem::new(format!("there is no squad called {}", seat.squad)))
}

/// Writes the choices as a game file would, so that both are checked alike.
pub fn compose(choices: &Choices) -> Result<Setup, Problem> {
    let mut players = Vec::new();
    for seat in &choices.seats {
        let mut squad = squad_of(seat)?;
        let entry = squad.get_mut();
        entry.name = Name::cut_to_fit(&seat.name);
        entry.handicap = seat.handicap;
        let member = |number: i64| &seat.members[number as usize - 1];
        for hero in &mut entry.hero {
            let chosen = member(*hero.figure.get_ref());
            *hero.figure.get_mut() = chosen.figure.into();
            hero.name = Some(Name::cut_to_fit(&chosen.name));
        }
        for vehicle in &mut entry.vehicle {
            vehicle.name = Some(Name::cut_to_fit(&member(*vehicle.figure.get_ref()).name));
            for figure in [&mut vehicle.figure].into_iter().chain(&mut vehicle.pilot) {
                *figure.get_mut() = member(*figure.get_ref()).figure.into();
            }
        }
        players.push(squad);
    }
    let mut file = GameFile::of_players(players);
    let is_free = |figure: u8| choices.seats.iter().flat_map(|seat| &seat.members).all(|hero| hero.figure != figure);
    for enemy in choices.enemies.iter().filter(|enemy| is_free(enemy.figure)) {
        file.name_enemy(enemy.figure, Name::cut_to_fit(&enemy.name));
    }
    let setup = file.into_setup(SQUADS, &choices.options, Purpose::Play);
    setup.map_err(|problem| Problem::new(problem.message))
}
