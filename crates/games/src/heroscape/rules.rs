//! Moving, aiming and the dice.

use tablesight_core::geometry::board::{Board, CellId, Ground};

use super::combat;
use super::convert::{self, Weapon};
use super::variant::Heroscape;
use crate::skirmish::{
    Ban, FALL, Map, MoveStep, Shot, Situation, Stance, Strike, StrikeOdds, StrikeResult, UnitId, Variant, VariantRules,
};
use crate::{Die, Input, Odds, OddsQuery, Problem, Roll, RollRequest};

fn level(board: &Board, cell: CellId) -> u8 {
    board.cells()[cell].level
}

impl Situation<'_, Heroscape> {
    /// The hexes beside one that are not a figure's height above or below it.
    fn adjacent(&self, cell: CellId) -> impl Iterator<Item = CellId> + '_ {
        let board = self.map().board();
        let is_level =
            move |other: &CellId| level(board, cell).abs_diff(level(board, *other)) < self.config.house.figure_height;
        self.map().ways(cell).filter(is_level)
    }
}

impl VariantRules for Heroscape {
    fn stepper<'a>(
        situation: &'a Situation<Self>,
        map: &'a Map,
        unit: UnitId,
    ) -> impl Fn(usize, &mut Vec<MoveStep>) + 'a {
        let house = &situation.config.house;
        let guards = move |cell| {
            let enemies = situation
                .adjacent(cell)
                .filter(|next| situation.holds_enemy(*next, unit))
                .filter_map(|next| situation.occupant(next));
            enemies
                .filter(|enemy| Self::is_armed(situation.stats(*enemy)))
                .fold(0_u64, |guards, enemy| guards | 1 << enemy)
        };
        move |from, steps| {
            for to in map.ways(from).filter(|to| map.has_footing(*to) && !situation.holds_enemy(*to, unit)) {
                let in_water = map.ground(to) == Ground::Water;
                let falls =
                    !in_water && level(map.board(), from).saturating_sub(level(map.board(), to)) >= house.figure_height;
                let risks =
                    if house.engagement { guards(from) & !guards(to) | if falls { FALL } else { 0 } } else { 0 };
                let climb = level(map.board(), to).saturating_sub(level(map.board(), from));
                steps.push(MoveStep { to, cost: 1 + u16::from(climb), risks, ends_move: in_water });
            }
        }
    }

    fn aim(situation: &Situation<Self>, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        let board = situation.map().board();
        let adjacent = situation.adjacent(attacker.cell).any(|cell| cell == target.cell);
        let head = |cell| {
            board
                .centre(cell)
                .at_height(board.centre(cell).z + f64::from(situation.config.house.figure_height) * board.level_mm)
        };
        match situation.stats(attacker.unit).weapon {
            _ if adjacent => Ok(Shot { adjacent, cover: false }),
            Weapon::Blaster if situation.field.obstacles.in_sight(head(attacker.cell), head(target.cell)) => {
                Ok(Shot::default())
            }
            Weapon::Blaster => Err(Ban::Unseen),
            _ => Err(Ban::NotAdjacent),
        }
    }

    fn limit_targets(situation: &Situation<Self>, _: Stance, shots: &mut [(UnitId, Result<Shot, Ban>)]) {
        if situation.config.house.engagement && shots.iter().any(|(_, shot)| shot.is_ok_and(|shot| shot.adjacent)) {
            let distant = shots.iter_mut().filter(|(_, shot)| shot.is_ok_and(|shot| !shot.adjacent));
            for (_, shot) in distant {
                *shot = Err(Ban::Engaged);
            }
        }
    }

    fn strike_odds(situation: &Situation<Self>, strike: &Strike) -> StrikeOdds {
        situation.chance_to_destroy(strike)
    }

    fn dice(situation: &Situation<Self>, strike: &Strike) -> RollRequest {
        situation.attack_dice(strike)
    }

    fn roll(situation: &Situation<Self>, strike: &Strike) -> Roll {
        situation.combat_roll(strike)
    }

    fn judge<A>(situation: &Situation<Self>, strike: &Strike, input: &Input<A>) -> StrikeResult {
        situation.result_of(strike, input)
    }

    fn die() -> Die {
        combat::die()
    }

    fn odds(OddsQuery { attack, defense, reroll, cover }: OddsQuery) -> Result<Odds, Problem> {
        if reroll.is_some() || cover {
            return Err(Problem::new("this game has neither rerolls nor cover. Give only --attack and --defense"));
        } else if [attack, defense].iter().any(|dice| !(0..=convert::MOST_DICE).contains(dice)) {
            return Err(Problem::new(format!("each side rolls 0 to {} dice", convert::MOST_DICE)));
        }
        Ok(Odds { chance: combat::chance(attack, defense), of: format!("attack {attack} destroys defense {defense}") })
    }
}
