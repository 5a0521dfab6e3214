//! What makes squads fair.

use super::config::{Config, HeroCard};
use crate::{Purpose, Seat};

pub const SEATS: std::ops::RangeInclusive<usize> = 2..=6;

/// Whose line of a game file to point at.
pub enum Offender {
    Game,
    Seat(Seat),
    Figure(u8),
}

/// For advice any squads will do, unless the file itself sets their `points`.
pub fn check_fairness(config: &Config, points: Option<u32>, purpose: Purpose) -> Result<(), (Offender, String)> {
    let seats = 0..config.players.len();
    let limit = points.or((purpose == Purpose::Play).then(|| config.options.points())).unwrap_or(u32::MAX);
    for (seat, name) in config.players.iter().enumerate() {
        let spent = config.points_of(seat);
        if spent > limit {
            let fix = format!("Take away {}, or put points = {spent} at the top of the file", spent - limit);
            return Err((
                Offender::Seat(seat),
                format!("{name}'s squad costs {spent} points, over the limit of {limit}. {fix}"),
            ));
        }
    }
    if purpose == Purpose::Advise {
        return Ok(());
    }
    if !SEATS.contains(&seats.len()) {
        return Err((
            Offender::Game,
            format!("a game needs 2 to 6 players, not {}. Give each a [[player]]", seats.len()),
        ));
    }
    let most = seats.clone().map(|seat| config.points_of(seat)).max().unwrap_or_default();
    for (seat, name) in config.players.iter().enumerate() {
        let squad: Vec<&HeroCard> =
            config.heroes.iter().map(AsRef::as_ref).filter(|card| card.seat == Some(seat)).collect();
        if squad.is_empty() {
            return Err((Offender::Seat(seat), format!("{name} has no heroes. Add a [[player.hero]]")));
        }
        check_upgrades(config, &squad)?;
        let spent = config.points_of(seat);
        if spent < most && !config.house.unequal_squads {
            let fix = format!("Add {}, or put unequal_squads = true under [house]", most - spent);
            return Err((
                Offender::Seat(seat),
                format!("{name}'s squad costs {spent} points but another costs {most}. {fix}"),
            ));
        }
    }
    if config.heroes.iter().all(|card| card.kind.peaceful) {
        return Err((
            Offender::Seat(0),
            "every hero is a Droid, so no enemy could be caught. Add a hero who can attack".into(),
        ));
    }
    Ok(())
}

fn check_upgrades(config: &Config, squad: &[&HeroCard]) -> Result<(), (Offender, String)> {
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
        return Err((Offender::Figure(card.figure), format!("{} {fault}", card.name)));
    }
    Ok(())
}
