//! The game's cards, boards, turns and house rules.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::board::{Barrier, Board, Brush, Grid, Ground, Paint};

use super::cards::{self, Faction, Stats};
use super::sight;
use crate::Problem;
use crate::cards::{Card, Form};
use crate::skirmish::{Map, Profile, RoundLimits, SPEED, Variant};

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
    const NAME: &'static str = "miniatures";
    const TITLE: &'static str = "Star Wars Miniatures";
    const BLURB: &'static str = "Two squads fight through the rooms of a map of squares, with one twenty-sided die.";
    const OPTIONS: &'static [[&'static str; 3]] =
        &[["short", "Short game", "Stop after six rounds and count the points."]];
    const FORM: Form = cards::FORM;
    const CARDS: &'static str = tablesight_models::MINIATURES_CARDS;
    const BOARD: &'static str = tablesight_models::MINIATURES_BOARD;

    const ACTIVATIONS: u8 = 2;
    const WINNER_CHOOSES: bool = true;
    const RUN: u16 = 2 * SPEED;
    const MOVES_AFTER_ATTACK: bool = true;
    const ONE_HIT_DEFEATS: bool = false;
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

    fn ending(house: &House) -> RoundLimits {
        RoundLimits { quiet_rounds: house.quiet_rounds, round_limit: house.round_limit }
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

    fn obstacles(map: &Map) -> sight::Obstacles {
        sight::Obstacles::of(map)
    }

    fn is_armed(stats: &Stats) -> bool {
        stats.damage > 0
    }

    fn shoots(stats: &Stats) -> bool {
        !stats.melee && Self::is_armed(stats)
    }
}
