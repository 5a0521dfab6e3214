//! Star Wars Miniatures: squads on a map of squares, and one twenty-sided die. docs/miniatures.md has the rules.

pub mod cards;
mod combat;
mod movement;
mod sight;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::cards::{Faction, Stats};
use crate::games::cards::{Card, Form};
use crate::games::skirmish::{
    Ban, Blow, Cause, D20, Ending, Map, Profile, Prospect, SPEED, Scene, Shot, Stance, Step, Strike, UnitId, Variant,
};
use crate::games::{Die, Input, Odds, OddsQuery, Problem, Reroller, Roll, Seat};
use crate::geometry::board::{Barrier, Board, Brush, Grid, Ground, Paint};

const SHORT_GAME_ROUNDS: u32 = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Miniatures;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    quiet_rounds: u32,
    round_limit: Option<u32>,
}

impl Default for House {
    fn default() -> Self {
        Self { quiet_rounds: 10, round_limit: None }
    }
}

impl Variant for Miniatures {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[("miniatures", &[])];
    const TITLE: &'static str = "Star Wars Miniatures";
    const BLURB: &'static str = "Two squads fight through the rooms of a map of squares, with one twenty-sided die.";
    const OPTIONS: &'static [[&'static str; 3]] =
        &[["short", "Short game", "Stop after six rounds and count the points."]];
    const FORM: Form = cards::FORM;
    const CARDS: &'static str = include_str!("../../../models/miniatures/cards.toml");
    const BOARD: &'static str = include_str!("../../../models/miniatures/board.toml");

    const ACTIVATIONS: u8 = 2;
    const WINNER_CHOOSES: bool = true;
    const RUN: u16 = 2 * SPEED;
    const MOVES_AFTER_ATTACK: bool = true;
    const ANY_ATTACK_COUNTS: bool = true;
    const MOVE_RULE: &'static str = "squares, round walls and enemies, and diagonals and rough ground count double";

    type Stats = Stats;
    type House = House;
    type Obstacles = sight::Obstacles;

    fn brushes() -> Vec<Brush> {
        vec![
            Brush::new("Wall", "Blocks moves and sight. Drag along the lines.", Paint::Barrier(Some(Barrier::Wall))),
            Brush::new("Door", "A wall until someone stands beside it.", Paint::Barrier(Some(Barrier::Door))),
            Brush::new("No wall", "Takes a wall or a door away.", Paint::Barrier(None)),
            Brush::new("Low objects", "Give cover, and cost double to enter.", Paint::Ground(Ground::Low)),
            Brush::new("Difficult", "Costs double to enter.", Paint::Ground(Ground::Difficult)),
            Brush::new("Pit", "Can be shot across but not entered.", Paint::Ground(Ground::Pit)),
            Brush::new("Solid", "A whole square of wall.", Paint::Ground(Ground::Solid)),
        ]
    }

    fn check_board(board: &Board) -> Result<(), &'static str> {
        matches!(board.grid(), Grid::Squares { .. }).then_some(()).ok_or("this game needs a board of squares")
    }

    fn tick(house: &mut House, _short: &str) {
        house.round_limit.get_or_insert(SHORT_GAME_ROUNDS);
    }

    fn ending(house: &House) -> Ending {
        Ending { quiet_rounds: house.quiet_rounds, round_limit: house.round_limit }
    }

    fn profile(card: &Card, _: &House) -> Result<Profile<Stats>, Problem> {
        cards::profile(card)
    }

    fn detail(profile: &Profile<Stats>) -> String {
        cards::detail(profile)
    }

    fn check_squad(squad: &[&Stats]) -> Result<(), &'static str> {
        let has = |faction| squad.iter().any(|stats| stats.faction == faction);
        let is_mixed = has(Faction::Rebel) && has(Faction::Empire);
        if is_mixed { Err("has both Rebels and Imperials. Keep to one of them, and the Fringe") } else { Ok(()) }
    }

    fn odds(OddsQuery { attack, defense, reroll, cover }: OddsQuery) -> Result<Odds, Problem> {
        let once = combat::chance(attack, defense.saturating_add(combat::COVER_BONUS * i32::from(cover)));
        let of = format!("Attack {attack:+} hits Defense {defense}{}", if cover { " in cover" } else { "" });
        match reroll {
            None => Ok(Odds { chance: once, of }),
            Some(Reroller::Attacker) => {
                Ok(Odds { chance: 1.0 - (1.0 - once).powi(2), of: format!("{of}, with a Force reroll,") })
            }
            Some(_) => Err(Problem::new("the defender rolls no die in this game. Use --reroll attacker for the Force")),
        }
    }

    fn die() -> Die {
        D20
    }

    fn obstacles(map: &Map) -> sight::Obstacles {
        sight::Obstacles::of(map)
    }

    fn stepper<'a>(scene: &'a Scene<Self>, map: &'a Map, unit: UnitId) -> impl Fn(usize, &mut Vec<Step>) + 'a {
        let walker = movement::Walker::new(scene, map, unit);
        move |place, steps| walker.steps(place, steps)
    }

    fn is_armed(stats: &Stats) -> bool {
        stats.damage > 0
    }

    fn shoots(stats: &Stats) -> bool {
        !stats.melee && Self::is_armed(stats)
    }

    fn aim(scene: &Scene<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        scene.line_of_fire(attacker, target)
    }

    fn limit_targets(scene: &Scene<Self>, attacker: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]) {
        let is_engaged = shots.iter().any(|(_, shot)| shot.is_ok_and(|shot| shot.adjacent));
        let visible = shots.iter().filter(|(_, shot)| shot.is_ok());
        let nearest = visible.map(|(enemy, _)| scene.range(*enemy, attacker)).min();
        for (enemy, shot) in shots {
            match *shot {
                Ok(Shot { adjacent: false, .. }) if is_engaged => *shot = Err(Ban::Engaged),
                Ok(Shot { cover: true, .. }) if Some(scene.range(*enemy, attacker)) > nearest => {
                    *shot = Err(Ban::Covered)
                }
                _ => {}
            }
        }
    }

    fn helpers(scene: &Scene<Self>, strike: &Strike) -> Vec<UnitId> {
        let shoots = |unit| Self::shoots(scene.stats(unit));
        let attacker = strike.attacker.unit;
        let allies =
            scene.ready(scene.unit(attacker).seat).filter(|_| strike.cause == Cause::Action && shoots(attacker));
        let can_help = |ally: &Stance| ally.unit != attacker && shoots(ally.unit) && scene.sees(*ally, strike.target);
        allies.filter(can_help).map(|ally| ally.unit).collect()
    }

    fn force_source(scene: &Scene<Self>, unit: UnitId) -> Option<UnitId> {
        let shared = scene.commanders(scene.stance(unit)?, |stats| stats.command_force);
        [unit].into_iter().chain(shared).find(|source| scene.status[*source].force > 0)
    }

    fn prospect(scene: &Scene<Self>, strike: &Strike) -> Prospect {
        scene.chance_to_hit(strike)
    }

    fn roll(scene: &Scene<Self>, strike: &Strike) -> Roll {
        scene.attack_roll(strike)
    }

    fn judge<A>(scene: &Scene<Self>, strike: &Strike, input: &Input<A>) -> Blow {
        scene.blow(strike, input)
    }

    fn tie_break(scene: &Scene<Self>) -> Option<(Seat, &'static str)> {
        let (columns, rows) = scene.map().board().grid().counts();
        let middle = [(rows - 1) / 2, rows / 2]
            .into_iter()
            .flat_map(|row| [(columns - 1) / 2, columns / 2].map(|column| row * columns + column));
        let ranges = scene.map().ranges(middle);
        let nearest = |seat| scene.side(seat).flat_map(|stance| scene.cells(stance)).map(|cell| ranges[cell]).min();
        (nearest(0) != nearest(1)).then(|| (usize::from(nearest(1) < nearest(0)), "nearer the centre"))
    }
}
