//! How far each place is from the enemy, by the steps that the rules allow.
//!
//! Allies are left out, since they move on. A door counts as open for a move that begins beside it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use tablesight_core::geometry::board::{Barrier, CellId};

use super::map::Doorway;
use super::routes::{FALL, MoveStep};
use super::situation::Situation;
use super::unit::{Stance, UnitId};
use super::variant_rules::VariantRules;

/// The range of a figure that is adjacent across a corner.
const DIAGONAL_RANGE: u16 = 2;
/// How many steps a figure that cannot attack from anywhere will walk, to end one cell nearer.
const STEPS_PER_CELL: u32 = 16;

/// By cell. `None` where there is no way.
type Distances = Vec<Option<u32>>;

/// Where a figure makes for: the first of these that it has a way to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Objective {
    BesideAnEnemy,
    InSight,
    AsNearAsItCan,
}

/// Finds ways for one side's figures. Those of one size share the work.
pub struct Wayfinder<'a, V: VariantRules> {
    situation: &'a Situation<'a, V>,
    fall_steps: u32,
    /// By whether the figure is large.
    graphs: BTreeMap<bool, Graph>,
    distances: BTreeMap<(bool, Objective), Distances>,
}

impl<'a, V: VariantRules> Wayfinder<'a, V> {
    /// A way that risks a fall counts as `fall_steps` longer.
    pub fn new(situation: &'a Situation<'a, V>, fall_steps: u32) -> Self {
        Self { situation, fall_steps, graphs: BTreeMap::new(), distances: BTreeMap::new() }
    }

    /// The steps from each cell to where this figure should go. `None` if it is walled off from every enemy.
    pub fn distances_for(&mut self, from: Stance) -> Option<&Distances> {
        let situation = self.situation;
        let large = situation.unit(from.unit).card.large;
        let graph = self.graphs.entry(large).or_insert_with(|| Graph::of(situation, from.unit, self.fall_steps));
        let objectives = [Objective::BesideAnEnemy, Objective::InSight, Objective::AsNearAsItCan];
        let mut suited = objectives
            .into_iter()
            .filter(|objective| *objective != Objective::InSight || V::shoots(situation.stats(from.unit)));
        let objective = suited.find(|&objective| {
            let search = || graph.distances_to(objective.places(situation, from.unit, &graph.stops));
            self.distances.entry((large, objective)).or_insert_with(search)[from.cell].is_some()
        })?;
        self.distances.get(&(large, objective))
    }
}

impl Objective {
    /// The cells that meet the goal, each with the steps that are counted as still to go from it.
    fn places<V: VariantRules>(self, situation: &Situation<V>, unit: UnitId, stops: &[CellId]) -> Vec<(CellId, u32)> {
        let mut map = situation.map().clone();
        if self == Self::AsNearAsItCan {
            let doors = map.board().barriers().filter(|(.., barrier)| *barrier == Barrier::Door);
            map.set_doors(doors.map(|(a, b, _)| (a, b)).collect());
        }
        let ranges = map.ranges(situation.enemies(unit).flat_map(|enemy| situation.cells(enemy)));
        let place = |&cell: &CellId| {
            let stance = Stance { unit, cell };
            let range = situation.cells(stance).map(|cell| ranges[cell]).min().filter(|range| *range < u16::MAX);
            let mut shots = situation.enemies(unit).filter_map(|enemy| V::aim(situation, stance, enemy).ok());
            let steps = match self {
                Self::BesideAnEnemy => {
                    range.filter(|range| *range <= DIAGONAL_RANGE && shots.any(|shot| shot.adjacent))?.into()
                }
                Self::InSight => shots.next().map(|_| 0)?,
                Self::AsNearAsItCan => u32::from(range?) * STEPS_PER_CELL,
            };
            Some((cell, steps))
        };
        stops.iter().filter_map(place).collect()
    }
}

/// The cells where a figure can stop, joined where one move takes it from one to the next.
struct Graph {
    stops: Vec<CellId>,
    /// For each cell, the stops that lead to it and how many steps that counts as.
    arrivals: Vec<Vec<(CellId, u32)>>,
}

impl Graph {
    fn of<V: VariantRules>(situation: &Situation<V>, unit: UnitId, fall_steps: u32) -> Self {
        let mut map = situation.map().clone();
        let large = situation.unit(unit).card.large;
        let mut stops: Vec<CellId> = (0..map.count()).filter(|cell| map.fits(*cell, large)).collect();
        // The players may have put a figure where it does not fit.
        let alike =
            situation.side(situation.unit(unit).seat).filter(|ally| situation.unit(ally.unit).card.large == large);
        stops.extend(alike.map(|ally| ally.cell).filter(|cell| !map.fits(*cell, large)));

        let mut by_doors: BTreeMap<BTreeSet<Doorway>, Vec<CellId>> = BTreeMap::new();
        for &stop in &stops {
            by_doors.entry(map.doors_held(map.block(stop, large))).or_default().push(stop);
        }
        let held_by_enemies = map.doors_held(situation.enemies(unit).flat_map(|enemy| situation.cells(enemy)));
        let mut arrivals = vec![Vec::new(); map.count()];
        for (held, starts) in by_doors {
            map.set_doors(&held | &held_by_enemies);
            let mut legs = Legs::new(map.count(), V::RUN, V::stepper(situation, &map, unit));
            for start in starts {
                for leg in legs.from(start) {
                    // Whatever is left of a move that ends early is lost.
                    let walked = if leg.ends_move { V::RUN } else { leg.cost };
                    let feared = if leg.risks & FALL != 0 { fall_steps } else { 0 };
                    arrivals[leg.to].push((start, u32::from(walked) + feared));
                }
            }
        }
        Self { stops, arrivals }
    }

    fn distances_to(&self, places: Vec<(CellId, u32)>) -> Distances {
        let mut distances = vec![None; self.arrivals.len()];
        let mut queue: BinaryHeap<_> = places.into_iter().map(|(cell, steps)| Reverse((steps, cell))).collect();
        while let Some(Reverse((distance, to))) = queue.pop() {
            if distances[to].is_none() {
                distances[to] = Some(distance);
                let unsettled = self.arrivals[to].iter().filter(|(from, _)| distances[*from].is_none());
                queue.extend(unsettled.map(|&(from, steps)| Reverse((distance + steps, from))));
            }
        }
        distances
    }
}

/// Finds the legs from a stop to the next ones: single steps, and squeezes that fit into one move.
struct Legs<F> {
    cells: usize,
    longest: u16,
    stepper: F,
    /// The steps on from each place that is squeezed through, which many legs share.
    squeezes: BTreeMap<usize, Vec<MoveStep>>,
}

impl<F: Fn(usize, &mut Vec<MoveStep>)> Legs<F> {
    fn new(cells: usize, longest: u16, stepper: F) -> Self {
        Self { cells, longest, stepper, squeezes: BTreeMap::new() }
    }

    /// Each leg as one step.
    fn from(&mut self, start: CellId) -> Vec<MoveStep> {
        let steps_from = |place| {
            let mut steps = Vec::new();
            (self.stepper)(place, &mut steps);
            steps
        };
        let mut legs = steps_from(start);
        legs.retain(|step| step.cost <= self.longest);
        let mut queue: VecDeque<MoveStep> = legs.extract_if(.., |step| step.to >= self.cells).collect();
        let mut cheapest: BTreeMap<usize, u16> = queue.iter().map(|step| (step.to, step.cost)).collect();
        while let Some(so_far) = queue.pop_front() {
            for step in self.squeezes.entry(so_far.to).or_insert_with(|| steps_from(so_far.to)) {
                let leg = MoveStep { cost: so_far.cost + step.cost, risks: so_far.risks | step.risks, ..*step };
                if leg.cost > self.longest || cheapest.get(&leg.to).is_some_and(|cost| *cost <= leg.cost) {
                    continue;
                }
                cheapest.insert(leg.to, leg.cost);
                if leg.to < self.cells { legs.push(leg) } else { queue.push_back(leg) }
            }
        }
        legs
    }
}

#[cfg(test)]
mod tests;
