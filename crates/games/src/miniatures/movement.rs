//! Steps among squares: diagonals, terrain, enemies and squeezing.

use tablesight_core::geometry::board::{CellId, Ground};

use super::variant::Miniatures;
use crate::skirmish::{Map, MoveStep, Situation, Stance, UnitId};

fn is_rough(ground: Ground) -> bool {
    matches!(ground, Ground::Low | Ground::Difficult | Ground::Water)
}

/// Four sides, then four diagonals.
fn towards(map: &Map, from: CellId, direction: usize) -> Option<CellId> {
    if direction < 4 { map.way(from, direction) } else { map.diagonal(from, direction - 4) }
}

fn adjacent(map: &Map, cell: CellId) -> impl Iterator<Item = CellId> + '_ {
    (0..8).filter_map(move |direction| towards(map, cell, direction))
}

pub fn are_adjacent(situation: &Situation<Miniatures>, a: Stance, b: Stance) -> bool {
    situation
        .cells(a)
        .any(|cell| adjacent(situation.map(), cell).any(|next| situation.cells(b).any(|other| other == next)))
}

pub struct Stepper<'a> {
    situation: &'a Situation<'a, Miniatures>,
    map: &'a Map,
    unit: UnitId,
    /// For each cell, the enemies that may attack a figure that leaves it.
    guards: Vec<u64>,
}

impl<'a> Stepper<'a> {
    pub fn new(situation: &'a Situation<Miniatures>, map: &'a Map, unit: UnitId) -> Self {
        let mut guards = vec![0; map.count()];
        for enemy in situation.enemies(unit).filter(|enemy| situation.stats(enemy.unit).damage > 0) {
            for cell in situation.cells(enemy).flat_map(|cell| adjacent(map, cell)) {
                guards[cell] |= 1 << enemy.unit;
            }
        }
        Self { situation, map, unit, guards }
    }

    pub fn steps(&self, place: usize, steps: &mut Vec<MoveStep>) {
        let map = self.map;
        if self.situation.unit(self.unit).card.large {
            return self.large_steps(place, steps);
        }
        for direction in 0..8 {
            let to = towards(map, place, direction)
                .filter(|to| map.has_footing(*to) && !self.situation.holds_enemy(*to, self.unit));
            steps.extend(to.map(|to| step(to, direction, is_rough(map.ground(to)), self.guards[place])));
        }
    }

    /// Where it does not fit, a large figure goes on as any one of its four squares. The place then says which.
    fn large_steps(&self, place: usize, steps: &mut Vec<MoveStep>) {
        let map = self.map;
        let count = self.map.count();
        let here: Vec<_> = match place / count {
            0 => map.block(place, true).enumerate().collect(),
            layer => vec![(layer - 1, place % count)],
        };
        let risks = here.iter().fold(0, |risks, (_, cell)| risks | self.guards[*cell]);
        for (direction, &(corner, cell)) in (0..8).flat_map(|direction| here.iter().map(move |part| (direction, part)))
        {
            let Some(to) = towards(map, cell, direction).filter(|to| map.has_footing(*to)) else { continue };
            let (column, row) = map.board().column_and_row(to);
            let left = column - corner as i32 % 2;
            let bottom = row - corner as i32 / 2;
            let block = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| map.board().at(left + x, bottom + y));
            let cuts_a_corner = direction >= 4 && here.iter().any(|(_, cell)| towards(map, *cell, direction).is_none());
            if cuts_a_corner || block.iter().flatten().any(|cell| self.situation.holds_enemy(*cell, self.unit)) {
                continue;
            }
            let first = block[0].filter(|first| map.fits(*first, true));
            if first.is_none() && adjacent(map, to).any(|beside| self.situation.holds_enemy(beside, self.unit)) {
                continue;
            }
            let is_new = |cell: &&CellId| here.iter().all(|(_, old)| old != *cell);
            steps.push(match first {
                Some(first) => step(
                    first,
                    direction,
                    block.iter().flatten().filter(is_new).any(|cell| is_rough(map.ground(*cell))),
                    risks,
                ),
                None => step((corner + 1) * count + to, direction, is_rough(map.ground(to)), risks),
            });
        }
    }
}

fn step(to: usize, direction: usize, rough: bool, risks: u64) -> MoveStep {
    MoveStep { to, cost: (1 + u16::from(direction >= 4)) * (1 + u16::from(rough)), risks, ends_move: false }
}
