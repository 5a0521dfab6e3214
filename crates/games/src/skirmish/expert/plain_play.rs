//! How everyone is taken to play while the expert looks ahead: attack the best target, or else close in.

use super::tactics::Tactics;
use crate::skirmish::action::Action;
use crate::skirmish::routes::{Route, Routes};
use crate::skirmish::situation::{SPEED, Situation};
use crate::skirmish::state::{Skirmish, Stage};
use crate::skirmish::strike::{Progress, Shot, Strike};
use crate::skirmish::unit::{Stance, UnitId};
use crate::skirmish::variant_rules::VariantRules;
use crate::{FactWriter, GameRules, Input, Seat, SeededRng};

pub fn play_on<V: VariantRules>(game: &Skirmish<V>, tactics: &mut Tactics, rng: &mut SeededRng) -> Skirmish<V> {
    let act = |action| game.after(Input::Act(action));
    let seat = match (game.strikes.last(), &game.stage) {
        (None, Stage::Choosing(seat)) => return act(Action::First(*seat)),
        (None, Stage::Phase { seat, .. }) => *seat,
        (Some(strike), _)
            if strike.progress == Progress::Missed && !should_reroll(&game.situation(), tactics, strike) =>
        {
            return act(Action::Decline);
        }
        _ => return act(Action::Strike),
    };
    let situation = game.situation();
    let Some(from) = game.active().or_else(|| next_figure(&situation, tactics, seat, rng)) else {
        return act(Action::EndTurn);
    };
    if game.turn_of(from.unit).has_begun() {
        return act(best_attack(&situation, tactics, from).unwrap_or(Action::EndTurn));
    }
    let near = situation.routes_within(from, &[SPEED]);
    let (routes, route) = match place_to_attack(&situation, tactics, from, &near, rng) {
        Some(route) => (near, route),
        None => {
            let far = if V::RUN == SPEED { near } else { situation.routes_within(from, &[SPEED, V::RUN]) };
            let route = approach(&situation, tactics, from, &far);
            (far, route)
        }
    };
    let mut writer = FactWriter::new(game);
    writer.activate(from.unit);
    match route {
        Some(route) => {
            writer.follow(from.unit, &routes, route);
            writer.go_on();
        }
        None => writer.take(Input::Act(best_attack(&situation, tactics, from).unwrap_or(Action::EndTurn))),
    }
    writer.into_state()
}

/// The strong go first, unless they cannot reach anyone yet.
fn next_figure<V: VariantRules>(
    situation: &Situation<V>,
    tactics: &Tactics,
    seat: Seat,
    rng: &mut SeededRng,
) -> Option<Stance> {
    let urgency = |stance: Stance| {
        let is_in_reach = |enemy| situation.range(stance.unit, enemy) <= SPEED + 1;
        let weight = match V::shoots(situation.stats(stance.unit)) {
            true => 1.0,
            false if situation.enemies(stance.unit).any(is_in_reach) => 2.0,
            false => -1.0,
        };
        (weight * tactics.strength(situation, stance.unit) * rng.between(0.5, 1.0), stance)
    };
    situation.ready(seat).map(urgency).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, stance)| stance)
}

pub fn should_reroll<V: VariantRules>(situation: &Situation<V>, tactics: &Tactics, strike: &Strike) -> bool {
    let Strike { attacker, target, shot, .. } = strike;
    let cost = situation.force_for(attacker.unit).map_or(0.0, |source| tactics.force_point(situation, source));
    tactics.worth(situation, attacker.unit, target.unit, shot.cover) >= cost
}

/// From where a figure stands.
fn best_attack<V: VariantRules>(situation: &Situation<V>, tactics: &mut Tactics, from: Stance) -> Option<Action> {
    let unit = from.unit;
    if !situation.may_attack(unit) {
        return None;
    }
    let mut aim = |enemy: Stance| Some((enemy.unit, Ok(tactics.shots_at(situation, unit, enemy)(from.cell)?)));
    let mut shots: Vec<_> = situation.enemies(unit).filter_map(&mut aim).collect();
    V::limit_targets(situation, from, &mut shots);
    let worth = |(target, shot): (UnitId, Result<_, _>)| {
        shot.ok().map(|shot: Shot| (target, tactics.worth(situation, unit, target, shot.cover)))
    };
    let (target, worth) = shots.into_iter().filter_map(worth).max_by(|a, b| a.1.total_cmp(&b.1))?;
    (worth > 0.0).then_some(Action::Attack { unit, target, combined: false })
}

/// The way, if it takes one, to a place from which the best target can be attacked. `None` if there is none.
fn place_to_attack<V: VariantRules>(
    situation: &Situation<V>,
    tactics: &mut Tactics,
    from: Stance,
    routes: &Routes,
    rng: &mut SeededRng,
) -> Option<Option<Route>> {
    let unit = from.unit;
    let cell_of = |route: &Option<Route>| route.map_or(from.cell, |route| route.to);
    let safe = routes.all.iter().filter(|route| route.risks == 0).copied().map(Some);
    let mut places: Vec<Option<Route>> = [None].into_iter().chain(safe).collect();
    rng.shuffle(&mut places);
    let hope = |enemy: Stance| (enemy, tactics.worth(situation, unit, enemy.unit, false) * rng.between(0.6, 1.0));
    let mut targets: Vec<_> = situation.enemies(unit).map(hope).filter(|(_, worth)| *worth > 0.0).collect();
    targets.sort_by(|a, b| b.1.total_cmp(&a.1));
    targets.into_iter().find_map(|(target, _)| {
        let mut shot_from = tactics.shots_at(situation, unit, target);
        places.iter().copied().find(|route| shot_from(cell_of(route)).is_some())
    })
}

fn approach<V: VariantRules>(
    situation: &Situation<V>,
    tactics: &Tactics,
    from: Stance,
    routes: &Routes,
) -> Option<Route> {
    let enemies = situation.enemies(from.unit);
    let ranges = situation.map().ranges(enemies.flat_map(|enemy| situation.cells(enemy)));
    let brawlers = situation.enemies(from.unit).filter(|enemy| !V::shoots(situation.stats(enemy.unit)));
    let from_brawlers = situation.map().ranges(brawlers.flat_map(|enemy| situation.cells(enemy)));
    // The expert waits for the first blow, and does not count on its enemy doing so.
    let is_wary = situation.unit(from.unit).seat == tactics.seat;
    let to_go = |cell: usize| {
        let way = tactics.steps_to_go(Stance { cell, ..from }).unwrap_or(u32::MAX / 2);
        // Close to, it matters where the enemy has moved since that way was found.
        let range = if ranges[from.cell] <= 2 * SPEED { 2 * u32::from(ranges[cell]) } else { 0 };
        (is_wary && from_brawlers[cell] <= SPEED + 1, way + range)
    };
    let nearest = routes.all.iter().filter(|route| route.risks == 0).min_by_key(|route| to_go(route.to))?;
    (to_go(nearest.to) < to_go(from.cell)).then_some(*nearest)
}
