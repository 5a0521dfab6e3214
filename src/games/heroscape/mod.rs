//! Star Wars Heroscape: Miniatures figures on stacked hexes, with skull and shield dice. docs/heroscape.md has the rules.

mod combat;
mod convert;
mod sight;
#[cfg(test)]
mod tests;

pub use convert::{FORM, Stats, Weapon};
use serde::{Deserialize, Serialize};

use crate::games::cards::{Card, Form};
use crate::games::skirmish::{
    Ban, Blow, Ending, FALL, Map, Profile, Prospect, SPEED, Scene, Shot, Stance, Step, Strike, UnitId, Variant,
};
use crate::games::{Die, Input, Odds, OddsQuery, Problem, Roll};
use crate::geometry::board::{Barrier, Board, Brush, CellId, Grid, Ground, Paint};

/// The editor offers levels up to this one. A board file may go higher.
const HIGHEST_BRUSH: u8 = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Heroscape;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct House {
    /// An Attack of 8 or more gives one die more than the formula does.
    pub listed_bands: bool,
    /// Under 13 Hit Points give no defense die.
    pub strict_hit_points: bool,
    /// Engagement, parting attacks and falling.
    pub engagement: bool,
    /// In levels.
    pub figure_height: u8,
    pub quiet_rounds: u32,
    pub round_limit: Option<u32>,
}

impl Default for House {
    fn default() -> Self {
        Self {
            listed_bands: false,
            strict_hit_points: false,
            engagement: false,
            figure_height: 5,
            quiet_rounds: 10,
            round_limit: None,
        }
    }
}

fn level(board: &Board, cell: CellId) -> u8 {
    board.cells()[cell].level
}

impl Scene<'_, Heroscape> {
    /// The hexes beside one that are not a figure's height above or below it.
    fn adjacent(&self, cell: CellId) -> impl Iterator<Item = CellId> + '_ {
        let board = self.map().board();
        let is_level =
            move |other: &CellId| level(board, cell).abs_diff(level(board, *other)) < self.config.house.figure_height;
        self.map().ways(cell).filter(is_level)
    }
}

impl Variant for Heroscape {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[("heroscape", &[])];
    const TITLE: &'static str = "Star Wars Heroscape";
    const BLURB: &'static str =
        "Two armies climb over a map of hexes. One hit is enough, and lightsabers send shots back.";
    const OPTIONS: &'static [[&'static str; 3]] = &[[
        "engagement",
        "Engagement",
        "A figure beside an enemy must attack that one, and risks a swipe if it leaves. Long drops are risky too.",
    ]];
    const FORM: Form = FORM;
    const CARDS: &'static str = include_str!("../../../models/heroscape/cards.toml");
    const BOARD: &'static str = include_str!("../../../models/heroscape/board.toml");

    const ACTIVATIONS: u8 = 1;
    const WINNER_CHOOSES: bool = false;
    const RUN: u16 = SPEED;
    const MOVES_AFTER_ATTACK: bool = false;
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

    fn ending(house: &House) -> Ending {
        Ending { quiet_rounds: house.quiet_rounds, round_limit: house.round_limit }
    }

    fn profile(card: &Card, house: &House) -> Result<Profile<Stats>, Problem> {
        Stats::of(card, house).map(|stats| Profile { cost: stats.cost(), hit_points: 1, force: 0, large: false, stats })
    }

    fn detail(profile: &Profile<Stats>) -> String {
        profile.stats.to_string()
    }

    fn odds(OddsQuery { attack, defense, reroll, cover }: OddsQuery) -> Result<Odds, Problem> {
        if reroll.is_some() || cover {
            return Err(Problem::new("this game has neither rerolls nor cover. Give only --attack and --defense"));
        } else if [attack, defense].iter().any(|dice| !(0..=convert::MOST_DICE).contains(dice)) {
            return Err(Problem::new(format!("each side rolls 0 to {} dice", convert::MOST_DICE)));
        }
        Ok(Odds { chance: combat::chance(attack, defense), of: format!("attack {attack} destroys defense {defense}") })
    }

    fn die() -> Die {
        combat::die()
    }

    fn obstacles(map: &Map) -> sight::Obstacles {
        sight::Obstacles::of(map)
    }

    fn stepper<'a>(scene: &'a Scene<Self>, map: &'a Map, unit: UnitId) -> impl Fn(usize, &mut Vec<Step>) + 'a {
        let house = &scene.config.house;
        let guards = move |cell| {
            let enemies = scene
                .adjacent(cell)
                .filter(|next| scene.holds_enemy(*next, unit))
                .filter_map(|next| scene.occupant(next));
            enemies.filter(|enemy| Self::is_armed(scene.stats(*enemy))).fold(0_u64, |guards, enemy| guards | 1 << enemy)
        };
        move |from, steps| {
            for to in map.ways(from).filter(|to| map.has_footing(*to) && !scene.holds_enemy(*to, unit)) {
                let in_water = map.ground(to) == Ground::Water;
                let falls =
                    !in_water && level(map.board(), from).saturating_sub(level(map.board(), to)) >= house.figure_height;
                let risks =
                    if house.engagement { guards(from) & !guards(to) | if falls { FALL } else { 0 } } else { 0 };
                let climb = level(map.board(), to).saturating_sub(level(map.board(), from));
                steps.push(Step { to, cost: 1 + u16::from(climb), risks, ends_move: in_water });
            }
        }
    }

    fn is_armed(stats: &Stats) -> bool {
        stats.attack_dice > 0
    }

    fn shoots(stats: &Stats) -> bool {
        stats.weapon == Weapon::Blaster && Self::is_armed(stats)
    }

    fn aim(scene: &Scene<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        let (board, adjacent) = (scene.map().board(), scene.adjacent(attacker.cell).any(|cell| cell == target.cell));
        let head = |cell| {
            board
                .centre(cell)
                .at_height(board.centre(cell).z + f64::from(scene.config.house.figure_height) * board.level_mm)
        };
        match scene.stats(attacker.unit).weapon {
            _ if adjacent => Ok(Shot { adjacent, cover: false }),
            Weapon::Blaster if scene.field.obstacles.in_sight(head(attacker.cell), head(target.cell)) => {
                Ok(Shot::default())
            }
            Weapon::Blaster => Err(Ban::Unseen),
            _ => Err(Ban::NotAdjacent),
        }
    }

    fn limit_targets(scene: &Scene<Self>, _: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]) {
        if scene.config.house.engagement && shots.iter().any(|(_, shot)| shot.is_ok_and(|shot| shot.adjacent)) {
            let distant = shots.iter_mut().filter(|(_, shot)| shot.is_ok_and(|shot| !shot.adjacent));
            distant.for_each(|(_, shot)| *shot = Err(Ban::Engaged));
        }
    }

    fn prospect(scene: &Scene<Self>, strike: &Strike) -> Prospect {
        scene.chance_to_destroy(strike)
    }

    fn roll(scene: &Scene<Self>, strike: &Strike) -> Roll {
        scene.combat_roll(strike)
    }

    fn judge<A>(scene: &Scene<Self>, strike: &Strike, input: &Input<A>) -> Blow {
        scene.blow(strike, input)
    }
}
