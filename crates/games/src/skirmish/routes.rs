//! Where a figure can move, and by which way.

use tablesight_core::geometry::board::CellId;

/// The bit of [`MoveStep::risks`] for a fall. The others are the enemies that may attack.
pub const FALL: u64 = 1 << 63;
/// A place in a move is a cell, or a cell plus a multiple of their number while a large figure squeezes through.
const PLACES_PER_CELL: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct MoveStep {
    pub to: usize,
    pub cost: u16,
    pub risks: u64,
    pub ends_move: bool,
}

#[derive(Clone, Copy, Debug)]
struct Trail {
    last: MoveStep,
    cost: u16,
    risks: u64,
    before: usize,
}

/// The way to one cell.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub to: CellId,
    pub cost: u16,
    pub risks: u64,
    trail: usize,
}

#[derive(Debug, Default)]
pub struct Routes {
    /// Cheapest first.
    pub all: Vec<Route>,
    trails: Vec<Trail>,
    cells: usize,
}

impl Routes {
    /// `limits` are the costs, in order, past which a move loses something, such as its attack. Each cell gets the
    /// safest way that passes no more of them than its cheapest does.
    pub fn search(
        cells: usize,
        start: CellId,
        limits: &[u16],
        steps_from: impl Fn(usize, &mut Vec<MoveStep>),
        may_stop: impl Fn(CellId) -> bool,
    ) -> Self {
        let Some(&most) = limits.last() else { return Self::default() };
        let band = |cost: u16| limits.iter().position(|limit| cost <= *limit);
        let mut routes = Self { cells, ..Self::default() };
        let mut fewest = vec![u8::MAX; cells * PLACES_PER_CELL];
        let mut listed = vec![usize::MAX; cells];
        let mut by_cost = vec![Vec::new(); usize::from(most) + 1];
        let mut steps = Vec::new();
        let last = MoveStep { to: start, cost: 0, risks: 0, ends_move: false };
        by_cost[0].push(Trail { last, cost: 0, risks: 0, before: 0 });
        for cost in 0..=most {
            for trail in std::mem::take(&mut by_cost[usize::from(cost)]) {
                let place = trail.last.to;
                let risks = trail.risks;
                let index = routes.trails.len();
                if risks.count_ones() as u8 >= fewest[place] {
                    continue;
                }
                fewest[place] = risks.count_ones() as u8;
                routes.trails.push(trail);
                if place < cells && place != start && may_stop(place) {
                    let route = Route { to: place, cost, risks, trail: index };
                    match routes.all.get_mut(listed[place]) {
                        Some(known) if band(known.cost) == band(cost) => *known = route,
                        Some(_) => {}
                        None => {
                            listed[place] = routes.all.len();
                            routes.all.push(route);
                        }
                    }
                }
                if !trail.last.ends_move && cost < most {
                    steps_from(place, &mut steps);
                }
                for last in steps.drain(..).filter(|step| cost + step.cost <= most) {
                    let next = Trail { last, cost: cost + last.cost, risks: risks | last.risks, before: index };
                    if (next.risks.count_ones() as u8) < fewest[last.to] {
                        by_cost[usize::from(next.cost)].push(next);
                    }
                }
            }
        }
        routes
    }

    pub fn to(&self, cell: CellId) -> Option<Route> {
        self.all.iter().find(|route| route.to == cell).copied()
    }

    /// Each step in order: the cell that it leaves, and what it risks.
    pub fn steps(&self, route: Route) -> Vec<(CellId, u64)> {
        let mut steps = Vec::new();
        let mut index = route.trail;
        while index != 0 {
            let trail = self.trails[index];
            steps.push((self.trails[trail.before].last.to % self.cells, trail.last.risks));
            index = trail.before;
        }
        steps.reverse();
        steps
    }
}

/// The figures among some risks.
pub fn attackers(risks: u64) -> impl Iterator<Item = usize> {
    (0..u64::BITS as usize - risks.leading_zeros() as usize).filter(move |unit| (risks & !FALL) >> unit & 1 == 1)
}
