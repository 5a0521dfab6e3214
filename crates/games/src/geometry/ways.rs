//! The shortest ways on foot round scenery that cannot be climbed. They bend only beside its corners.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::FRAC_PI_2;

use nalgebra::Rotation2;

use super::scenery_index::{Block, Flat, SceneryIndex, distance_squared};

/// The search's budget: the bends that lie least far out of the straight way. Most ways need only the first few.
const MOST_BENDS: [usize; 3] = [24, 100, 400];
/// And the steps that it checks, which only a goal that is walled in uses up.
const MOST_CHECKS: usize = 4000;
const GOOD_ENOUGH: f64 = 1.05;
/// Bends are a little further out than they must be, so that the way between two of them is plainly free.
const SLACK: f64 = 1.02;

pub struct Ways<'a> {
    from: Flat,
    /// How far the middle of the base keeps from a corner.
    clearance_mm: f64,
    barriers: Vec<&'a Block<'a>>,
}

/// A place that has been walked to, and how.
#[derive(Clone, Debug)]
pub struct Walk {
    /// From the start to here.
    pub path: Vec<Flat>,
    pub mm: f64,
}

/// A place beside a corner.
#[derive(Clone, Copy)]
struct Bend {
    at: Flat,
    /// Away from the corner.
    outwards: Flat,
}

impl Bend {
    /// A shortest way passes a corner by. It never heads into it or straight out of it.
    fn is_grazed_from(&self, from: Flat) -> bool {
        const STEEPEST: f64 = 0.85;
        let way = self.at - from;
        way.dot(&self.outwards).powi(2) <= STEEPEST * STEEPEST * way.norm_squared()
    }
}

impl Walk {
    pub fn end(&self) -> Flat {
        self.path[self.path.len() - 1]
    }

    pub fn then(&self, to: Flat) -> Self {
        Self { path: [&self.path[..], &[to]].concat(), mm: self.mm + (to - self.end()).norm() }
    }
}

impl<'a> Ways<'a> {
    /// A model that is measured a little inside a wall can still walk away from it.
    pub fn new(scenery: &'a SceneryIndex, from: Flat, clearance_mm: f64) -> Self {
        let barriers = scenery.blocks.iter().filter(|block| !block.scenery.standable && !block.contains(from));
        Self { from, clearance_mm, barriers: barriers.collect() }
    }

    pub fn start(&self) -> Walk {
        Walk { path: vec![self.from], mm: 0.0 }
    }

    /// Whether a straight walk meets no wall, and brushes no corner that its ends do not.
    pub fn is_free(&self, from: Flat, to: Flat) -> bool {
        !self.barriers.iter().any(|block| self.bars(block, from, to))
    }

    /// The same for heading towards a goal, which may itself be on top of something.
    pub fn leads_to(&self, from: Flat, goal: Flat) -> bool {
        !self.barriers.iter().any(|block| self.bars(block, from, goal) && !block.contains(goal))
    }

    fn bars(&self, block: &Block, from: Flat, to: Flat) -> bool {
        let brushes = |corner: &Flat| {
            let allowed =
                self.clearance_mm.powi(2).min((corner - from).norm_squared()).min((corner - to).norm_squared());
            distance_squared(*corner, from, to) < allowed - 1e-6
        };
        block.comes_within(self.clearance_mm, from, to)
            && (block.crossings(from, to).next().is_some() || block.corners.iter().any(brushes))
    }

    /// The whole way to a goal, if there is one.
    pub fn to(&self, goal: Flat) -> Option<Walk> {
        if self.leads_to(self.from, goal) {
            return Some(self.start().then(goal));
        }
        let detour_mm = |bend: &Bend| (bend.at - self.from).norm() + (bend.at - goal).norm();
        let mut bends: Vec<(f64, Bend)> = self.bends().map(|bend| (detour_mm(&bend), bend)).collect();
        bends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best: Option<Walk> = None;
        for most in MOST_BENDS {
            let near = bends.iter().take(most).map(|(_, bend)| *bend).collect();
            let mut reached = self.spread(near, |bend| (bend - goal).norm());
            best = reached.find(|walk| self.leads_to(walk.end(), goal)).map(|walk| walk.then(goal)).or(best);
            // No way by a bend that was left out could be much shorter.
            let Some((least_mm, _)) = bends.get(most) else { break };
            if best.as_ref().is_some_and(|best| best.mm <= GOOD_ENOUGH * least_mm) {
                break;
            }
        }
        best
    }

    /// The start, and the nearest bends that can be walked to within a distance.
    pub fn within(&self, mm: f64) -> Vec<Walk> {
        let mut bends: Vec<Bend> = self.bends().filter(|bend| (bend.at - self.from).norm() < mm).collect();
        bends.sort_by(|a, b| (a.at - self.from).norm().total_cmp(&(b.at - self.from).norm()));
        bends.truncate(MOST_BENDS[0]);
        self.spread(bends, |_| 0.0).take_while(|walk| walk.mm < mm).collect()
    }

    /// One beside each outer corner, or two beside a sharp one.
    fn bends(&self) -> impl Iterator<Item = Bend> {
        self.barriers.iter().flat_map(move |block| {
            let after = block.corners.iter().cycle().skip(1);
            block.sides().zip(after).flat_map(move |((before, corner), after)| {
                let (arriving, leaving) = (corner - before, after - corner);
                let turn = arriving.perp(&leaving).atan2(arriving.dot(&leaving));
                let outwards = Flat::new(arriving.y, -arriving.x).try_normalize(1e-9).unwrap_or_default();
                let count = (turn / FRAC_PI_2 - 1e-6).ceil().max(0.0);
                let mm = SLACK * self.clearance_mm / (turn / count / 2.0).cos();
                (0..count as u8).map(move |index| {
                    let outwards = Rotation2::new(turn * (f64::from(index) + 0.5) / count) * outwards;
                    Bend { at: corner + outwards * mm, outwards }
                })
            })
        })
    }

    fn has_room_at(&self, at: Flat) -> bool {
        let is_tight = |block: &&Block| {
            block.comes_within(self.clearance_mm, at, at)
                && block.sides().any(|(one, other)| distance_squared(at, one, other) < self.clearance_mm.powi(2))
        };
        !self.barriers.iter().any(is_tight)
    }

    /// An A* search, which gives the start and then each bend as its shortest way is found. A step is checked only
    /// when its turn comes, since most never do.
    fn spread(&self, mut bends: Vec<Bend>, to_go_mm: impl Fn(Flat) -> f64) -> impl Iterator<Item = Walk> {
        bends.retain(|bend| self.has_room_at(bend.at));
        let mut is_reached = vec![false; bends.len()];
        let mut walks: Vec<Walk> = Vec::new();
        let mut checks = 0..MOST_CHECKS;
        // By the bits of a length, which are in order since it is never negative.
        let mut steps = BinaryHeap::<Reverse<(u64, usize, usize)>>::new();
        std::iter::from_fn(move || {
            let walk = loop {
                if walks.is_empty() {
                    break self.start();
                }
                let Reverse((_, bend, after)) = steps.pop()?;
                if is_reached[bend] {
                    continue;
                }
                checks.next()?;
                if self.is_free(walks[after].end(), bends[bend].at) {
                    is_reached[bend] = true;
                    break walks[after].then(bends[bend].at);
                }
            };
            let is_useful = |(index, bend): &(usize, &Bend)| !is_reached[*index] && bend.is_grazed_from(walk.end());
            for (index, &Bend { at, .. }) in bends.iter().enumerate().filter(is_useful) {
                let least_mm = walk.mm + (at - walk.end()).norm() + to_go_mm(at);
                steps.push(Reverse((least_mm.to_bits(), index, walks.len())));
            }
            walks.push(walk.clone());
            Some(walk)
        })
    }
}
