//! The new-game menu and its ready-made squads.

use std::sync::LazyLock;

use tablesight_core::text::Name;

use super::config::{Config, GameOptions, OPTIONS, seat_name};
use super::fairness::SEATS;
use super::file::GameFile;
use crate::{Choices, GameText, Member, Menu, MenuOption, Problem, Purpose, Setup, Squad};

const SQUADS: GameText = GameText(tablesight_models::GALACTIC_HEROES_SQUADS);

/// Each ready-made squad, with its points.
static READY_MADE: LazyLock<Vec<(Squad, u32)>> = LazyLock::new(|| {
    let read = |player| {
        let setup = GameFile::of_players(vec![player]).into_setup(SQUADS, &[], Purpose::Advise);
        let config: Config = setup.and_then(|setup| setup.read_config()).expect("the embedded squads are valid");
        let heroes = config.heroes.iter().map(|card| Member { name: card.name.to_string(), detail: card.detail() });
        let vehicles =
            config.vehicles.iter().map(|card| Member { name: card.kind.title.to_string(), detail: card.detail() });
        (Squad { name: config.players[0].to_string(), members: heroes.chain(vehicles).collect() }, config.points_of(0))
    };
    SQUAD_FILE.player.iter().cloned().map(read).collect()
});

static SQUAD_FILE: LazyLock<GameFile> = LazyLock::new(|| SQUADS.parse().expect("the embedded squads are valid"));

pub fn menu(options: &[String]) -> Menu {
    let points = GameOptions::named(options).points();
    Menu {
        title: "Galactic Heroes".into(),
        blurb: "Explore the table, turn over tokens and beat what you find. The most tokens wins.".into(),
        seats: SEATS,
        seat_names: (0..*SEATS.end()).map(seat_name).collect(),
        squads: READY_MADE.iter().filter(|(_, spent)| *spent == points).map(|(squad, _)| squad.clone()).collect(),
        options: OPTIONS.map(MenuOption::of).into(),
        has_board: false,
    }
}

/// Writes the choices as a game file would, so that both are checked alike.
pub fn compose(choices: &Choices) -> Result<Setup, Problem> {
    let mut players = Vec::new();
    for seat in &choices.seats {
        let squad = SQUAD_FILE.player.iter().find(|player| player.get_ref().name.0 == seat.squad);
        let mut squad = squad.ok_or_else(|| Problem::new(format!("there is no squad called {}", seat.squad)))?.clone();
        let entry = squad.get_mut();
        entry.name = Name::cut_to_fit(&seat.name);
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
    let setup = GameFile::of_players(players).into_setup(SQUADS, &choices.options, Purpose::Play);
    setup.map_err(|problem| Problem::new(problem.message))
}
