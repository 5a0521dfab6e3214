//! The new-game menu, its ready-made squads, and what makes squads fair.

use std::sync::LazyLock;

use serde::Deserialize;

use super::config::{Config, HeroCard, Options};
use super::file::GameFile;
use crate::games::{Choices, GameText, Member, Menu, MenuOption, Problem, Purpose, Seat, Setup, Squad};
use crate::text::Name;

const SEATS: std::ops::RangeInclusive<usize> = 2..=6;
const SQUADS: GameText = GameText(include_str!("../../../models/galactic-heroes/squads.toml"));

/// Each option's name, title and blurb.
pub const OPTIONS: [(&str, &str, &str); 6] = [
    ("prison-break", "Prison Break", "X is a prisoner to free and lead to an exit. Squads have four points."),
    ("sabotage", "Sabotage", "X is a detonator. Disarm it before it goes off."),
    ("breakout", "Breakout", "Everyone starts in the middle. Good for five or six players."),
    ("loot", "Loot", "Carry loot off the table for extra points."),
    ("vehicles", "Vehicles", "A Walker, a Fighter and a Turret wait for anyone to climb in."),
    ("rivalry", "Rivalry", "Heroes may attack each other. Only if everyone agrees."),
];

/// Each ready-made squad, with its points.
static READY_MADE: LazyLock<Vec<(Squad, u32)>> = LazyLock::new(|| {
    let read = |player| {
        let setup = GameFile::of_players(vec![player]).into_setup(SQUADS, &[], Purpose::Advise);
        let config =
            Config::deserialize(setup.expect("the embedded squads are valid").config).expect("it was just made");
        let heroes = config.heroes.iter().map(|card| Member { name: card.name.clone(), detail: card.detail() });
        let vehicles =
            config.vehicles.iter().map(|card| Member { name: card.kind.title.clone(), detail: card.detail() });
        (Squad { name: config.players[0].clone(), members: heroes.chain(vehicles).collect() }, config.points_of(0))
    };
    SQUAD_FILE.player.iter().cloned().map(read).collect()
});

static SQUAD_FILE: LazyLock<GameFile> = LazyLock::new(|| SQUADS.parse().expect("the embedded squads are valid"));

pub fn seat_name(seat: Seat) -> String {
    let colours = ["Red", "Blue", "Green", "Yellow", "Pink", "Sky"];
    colours.get(seat).map_or_else(|| format!("Player {}", seat.saturating_add(1)), ToString::to_string)
}

pub fn menu(options: &[String]) -> Menu {
    let points = Options::named(options).points();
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
            (*hero.figure.get_mut(), hero.name) = (chosen.figure.into(), Some(Name::cut_to_fit(&chosen.name)));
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

/// Whose line of a game file to point at.
pub enum Culprit {
    Game,
    Seat(Seat),
    Figure(u8),
}

/// For advice any squads will do, unless the file itself sets their `points`.
pub fn check_fairness(config: &Config, points: Option<u32>, purpose: Purpose) -> Result<(), (Culprit, String)> {
    let seats = 0..config.players.len();
    let limit = points.or((purpose == Purpose::Play).then(|| config.options.points())).unwrap_or(u32::MAX);
    for (seat, name) in config.players.iter().enumerate() {
        let spent = config.points_of(seat);
        if spent > limit {
            let fix = format!("Take away {}, or put points = {spent} at the top of the file", spent - limit);
            return Err((
                Culprit::Seat(seat),
                format!("{name}'s squad costs {spent} points, over the limit of {limit}. {fix}"),
            ));
        }
    }
    if purpose == Purpose::Advise {
        return Ok(());
    }
    if !SEATS.contains(&seats.len()) {
        return Err((
            Culprit::Game,
            format!("a game needs 2 to 6 players, not {}. Give each a [[player]]", seats.len()),
        ));
    }
    let most = seats.clone().map(|seat| config.points_of(seat)).max().unwrap_or_default();
    for (seat, name) in config.players.iter().enumerate() {
        let squad: Vec<&HeroCard> =
            config.heroes.iter().map(AsRef::as_ref).filter(|card| card.seat == Some(seat)).collect();
        if squad.is_empty() {
            return Err((Culprit::Seat(seat), format!("{name} has no heroes. Add a [[player.hero]]")));
        }
        check_upgrades(config, &squad)?;
        let spent = config.points_of(seat);
        if spent < most && !config.house.unequal_squads {
            let fix = format!("Add {}, or put unequal_squads = true under [house]", most - spent);
            return Err((
                Culprit::Seat(seat),
                format!("{name}'s squad costs {spent} points but another costs {most}. {fix}"),
            ));
        }
    }
    if config.heroes.iter().all(|card| card.kind.peaceful) {
        return Err((
            Culprit::Seat(0),
            "every hero is a Droid, so no enemy could be caught. Add a hero who can attack".into(),
        ));
    }
    Ok(())
}

fn check_upgrades(config: &Config, squad: &[&HeroCard]) -> Result<(), (Culprit, String)> {
    let troopers = squad.iter().filter(|card| card.kind == config.trooper).count();
    for (index, card) in squad.iter().enumerate() {
        let earlier = &squad[..index];
        let fault = if card.officer && earlier.iter().any(|other| other.officer) {
            "is a second Officer. A squad has one at most"
        } else if card.leader && earlier.iter().any(|other| other.leader) {
            "is a second Squad Leader. A squad has one at most"
        } else if card.leader && (card.kind != config.trooper || troopers < 2) {
            "cannot be a Squad Leader. That takes a Trooper with another Trooper in the squad"
        } else if card.scout && card.kind.points != 1 {
            "cannot be a Scout. Make it a small hero or a droid"
        } else {
            continue;
        };
        return Err((Culprit::Figure(card.figure), format!("{} {fault}", card.name)));
    }
    Ok(())
}
