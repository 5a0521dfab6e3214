//! The game's cards, boards and turns.

use tablesight_core::geometry::board::{Barrier, Board, Brush, Grid, Ground, Paint};

use super::convert::{FORM, Stats, Weapon};
use super::house::House;
use super::sight;
use crate::Problem;
use crate::cards::{Card, Form};
use crate::skirmish::{Map, Profile, RoundLimits, SPEED, Variant};

/// The editor offers levels up to this one. A board file may go higher.
const HIGHEST_BRUSH: u8 = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Heroscape;

impl Variant for Heroscape {
    const NAME: &'static str = "heroscape";
    const TITLE: &'static str = "Star Wars Heroscape";
    const BLURB: &'static str =
        "Two armies climb over a map of hexes. One hit is enough, and lightsabers send shots back.";
    const OPTIONS: &'static [[&'static str; 3]] = &[[
        "engagement",
        "Engagement",
        "A figure beside an enemy must attack that one, and risks a swipe if it leaves. Long drops are risky too.",
    ]];
    const FORM: Form = FORM;
    const CARDS: &'static str = tablesight_models::HEROSCAPE_CARDS;
    const BOARD: &'static str = tablesight_models::HEROSCAPE_BOARD;

    const ACTIVATIONS: u8 = 1;
    const WINNER_CHOOSES: bool = false;
    const RUN: u16 = SPEED;
    const MOVES_AFTER_ATTACK: bool = false;
    const ONE_HIT_DEFEATS: bool = true;
    const ANY_ATTACK_COUNTS: bool = false;
    const MOVE_RULE: &'static str = "hexes, counting one more for each level up, and stops in water";

    type Stats = Stats;
    type House = House;
    type Obstacles = sight::Obstacles;

    fn brushes() -> Vec<Brush> {
        let level = |level| Brush::new(format!("Level {level}"), "How many tiles high it is.", Paint::Level(level));
        let others = [
            Brush::new("Water", "Ends a move.", Paint::Ground(Ground::Water)),
            Brush::new("Tree or pillar", "Blocks moves and sight.", Paint::Ground(Ground::Solid)),
            Brush::new("No tile", "Not part of the map.", Paint::Ground(Ground::Missing)),
            Brush::new("Wall", "A ruin's wall. Blocks moves and sight.", Paint::Barrier(Some(Barrier::Wall))),
            Brush::new("No wall", "Takes a wall away.", Paint::Barrier(None)),
        ];
        (0..=HIGHEST_BRUSH).map(level).chain(others).collect()
    }

    fn check_board(board: &Board) -> Result<(), &'static str> {
        match board.grid() {
            Grid::Hexes { .. } if board.barriers().any(|(.., barrier)| barrier == Barrier::Door) => {
                Err("this game has no doors. Take them off the board")
            }
            Grid::Hexes { .. } => Ok(()),
            _ => Err("this game needs a board of hexes"),
        }
    }

    fn tick(house: &mut House, _engagement: &str) {
        house.engagement = true;
    }

    fn ending(house: &House) -> RoundLimits {
        RoundLimits { quiet_rounds: house.quiet_rounds, round_limit: house.round_limit }
    }

    fn profile(card: &Card, house: &House) -> Result<Profile<Stats>, Problem> {
        Stats::of(card, house).map(|stats| Profile { cost: stats.cost(), hit_points: 1, force: 0, large: false, stats })
    }

    fn detail(profile: &Profile<Stats>) -> String {
        profile.stats.to_string()
    }

    fn obstacles(map: &Map) -> sight::Obstacles {
        sight::Obstacles::of(map)
    }

    fn is_armed(stats: &Stats) -> bool {
        stats.attack_dice > 0
    }

    fn shoots(stats: &Stats) -> bool {
        stats.weapon == Weapon::Blaster && Self::is_armed(stats)
    }
}
