//! Line of sight and cover among squares, worked out exactly.
//!
//! Places are corners of the grid, so that square (x, y) reaches from corner (x, y) to corner (x + 1, y + 1).

use tablesight_core::geometry::board::{CellId, Ground};

use crate::skirmish::Map;

type Corner = (i32, i32);

/// A square, several squares, or one side of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellBlock {
    pub low: Corner,
    pub high: Corner,
}

impl CellBlock {
    pub fn of(map: &Map, cell: CellId, large: bool) -> Self {
        let low = map.board().column_and_row(cell);
        let size = 1 + i32::from(large);
        Self { low, high: (low.0 + size, low.1 + size) }
    }

    fn corners(self) -> [Corner; 4] {
        [self.low, (self.high.0, self.low.1), self.high, (self.low.0, self.high.1)]
    }

    pub fn squares(self) -> impl Iterator<Item = Corner> {
        (self.low.0..self.high.0).flat_map(move |x| (self.low.1..self.high.1).map(move |y| (x, y)))
    }

    /// Whether it reaches inside another, and does more than touch it.
    fn enters(self, other: Self) -> bool {
        self.high.0 > other.low.0 && self.low.0 < other.high.0 && self.high.1 > other.low.1 && self.low.1 < other.high.1
    }

    fn with(self, other: Self) -> Self {
        let low = (self.low.0.min(other.low.0), self.low.1.min(other.low.1));
        Self { low, high: (self.high.0.max(other.high.0), self.high.1.max(other.high.1)) }
    }

    fn grown(self) -> Self {
        Self { low: (self.low.0 - 1, self.low.1 - 1), high: (self.high.0 + 1, self.high.1 + 1) }
    }
}

fn square(low: Corner) -> CellBlock {
    CellBlock { low, high: (low.0 + 1, low.1 + 1) }
}

#[derive(Debug)]
pub struct Obstacles {
    /// Every side that is a wall or a closed door, or belongs to a solid square.
    pub walls: Vec<CellBlock>,
    pub low_objects: Vec<CellBlock>,
}

impl Obstacles {
    pub fn of(map: &Map) -> Self {
        let mut walls = Vec::new();
        let mut low_objects = Vec::new();
        let is_solid = |cell| matches!(map.ground(cell), Ground::Solid | Ground::Missing);
        for cell in 0..map.count() {
            let block = CellBlock::of(map, cell, false);
            for (side, low) in [(0, (block.high.0, block.low.1)), (1, (block.low.0, block.high.1))] {
                let other = map.board().across(cell, side).filter(|other| !(is_solid(cell) && is_solid(*other)));
                if other.is_some() && map.way(cell, side).is_none() {
                    walls.push(CellBlock { low, ..block });
                }
            }
            if map.ground(cell) == Ground::Low {
                low_objects.push(block);
            }
        }
        Self { walls, low_objects }
    }

    /// Whether any line between two spaces touches no wall.
    pub fn in_sight(&self, a: CellBlock, b: CellBlock) -> bool {
        a.squares().any(|a| b.squares().any(|b| self.squares_in_sight(a, b)))
    }

    fn squares_in_sight(&self, from: Corner, to: Corner) -> bool {
        let between = square(from).with(square(to));
        let mut walls = self.walls.iter().filter(|wall| wall.enters(between));
        if from.0 == to.0 || from.1 == to.1 {
            return walls.next().is_none();
        }
        // Mirror everything so that the first square is at the origin and the lines rise to the right.
        let mirror = |at: i32, from: i32, to: i32| if to > from { at - from } else { from + 1 - at };
        let gate = |block: &CellBlock| {
            let [x, y] = [
                [block.low.0, block.high.0].map(|x| mirror(x, from.0, to.0)),
                [block.low.1, block.high.1].map(|y| mirror(y, from.1, to.1)),
            ];
            Gate { upper: (x[0].min(x[1]), y[0].max(y[1])), lower: (x[0].max(x[1]), y[0].min(y[1])) }
        };
        let last = gate(&square(to));
        // Only walls within a square's width of the line between the two centres can matter.
        let dx = last.upper.0;
        let dy = last.lower.1;
        let aside = |(x, y): Corner| y * dx - x * dy;
        let walls: Vec<_> = walls.map(gate).filter(|wall| aside(wall.lower) < dx && aside(wall.upper) > -dy).collect();
        walls.is_empty()
            || SightLines::through_first_square().keep(last.upper, 1.0).keep(last.lower, -1.0).can_miss(&walls)
    }

    /// Whether every corner of the attacker's space has some line to the target that crosses a wall, a low object or
    /// one of the other characters.
    pub fn gives_cover(
        &self,
        map: &Map,
        attacker: CellBlock,
        target: CellBlock,
        others: impl Iterator<Item = CellBlock>,
    ) -> bool {
        let between = attacker.with(target);
        let low_objects = self.low_objects.iter().filter(|low| !low.enters(attacker.grown()));
        let all = self.walls.iter().chain(low_objects).copied().chain(others);
        let obstacles: Vec<_> = all.filter(|obstacle| obstacle.enters(between)).collect();
        let is_clear = |own: Corner, corner: Corner| {
            let fan = Fan::new(corner, target);
            !obstacles.iter().any(|obstacle| fan.crosses(*obstacle)) && !fan.starts_behind_a_wall(map, own)
        };
        !attacker.squares().any(|own| square(own).corners().into_iter().any(|corner| is_clear(own, corner)))
    }
}

/// The ends of something that a rising line may pass through: top left and bottom right.
#[derive(Clone, Copy)]
struct Gate {
    upper: Corner,
    lower: Corner,
}

/// A set of rising lines, as a convex polygon of (t, c), where a line is y = t(x + y) + c. A corner of the grid lying
/// to one side of a line is then a straight cut through the polygon.
struct SightLines(Vec<(f64, f64)>);

impl SightLines {
    /// Far below the area of any real set of lines on the largest board, and far above rounding.
    const EMPTY: f64 = 1e-10;

    fn through_first_square() -> Self {
        Self(vec![(0.0, 0.0), (1.0, -1.0), (1.0, 0.0), (0.0, 1.0)])
    }

    /// Those that have a corner above them (`side` 1) or below them (-1).
    fn keep(&self, (x, y): Corner, side: f64) -> Self {
        let height = |(t, c): (f64, f64)| side * (f64::from(y) - t * f64::from(x + y) - c);
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for (a, b) in self.sides() {
            let over_a = height(a);
            let over_b = height(b);
            if over_a >= 0.0 {
                kept.push(a);
            }
            if over_a * over_b < 0.0 {
                let share = over_a / (over_a - over_b);
                kept.push((a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1)));
            }
        }
        Self(kept)
    }

    fn sides(&self) -> impl Iterator<Item = ((f64, f64), (f64, f64))> + '_ {
        self.0.iter().copied().zip(self.0.iter().copied().cycle().skip(1))
    }

    fn can_miss(&self, walls: &[Gate]) -> bool {
        let area: f64 = self.sides().map(|(a, b)| a.0 * b.1 - a.1 * b.0).sum();
        area.abs() > Self::EMPTY
            && walls.split_first().is_none_or(|(wall, rest)| {
                self.keep(wall.lower, 1.0).can_miss(rest) || self.keep(wall.upper, -1.0).can_miss(rest)
            })
    }
}

/// All the lines from one corner to a target's space.
struct Fan {
    from: Corner,
    bounds: CellBlock,
    /// The target's corners furthest clockwise and anticlockwise. `None` if it touches `from`.
    edges: Option<(Corner, Corner)>,
}

impl Fan {
    fn new(from: Corner, target: CellBlock) -> Self {
        let bounds = target.with(CellBlock { low: from, high: from });
        let corners = target.corners();
        let order = |a: &Corner, b: &Corner| 0.cmp(&turn(from, *a, *b));
        let edges = corners.into_iter().min_by(order).zip(corners.into_iter().max_by(order));
        Self { from, bounds, edges: edges.filter(|_| bounds != target) }
    }

    /// Grazing is not crossing.
    fn crosses(&self, obstacle: CellBlock) -> bool {
        let reaches =
            |edge: Corner, side: i32| obstacle.corners().iter().any(|corner| side * turn(self.from, edge, *corner) > 0);
        obstacle.enters(self.bounds) && self.edges.is_none_or(|(right, left)| reaches(right, 1) && reaches(left, -1))
    }

    /// A corner in the middle of a wall belongs to both sides of it, but the attacker has only its own.
    fn starts_behind_a_wall(&self, map: &Map, own: Corner) -> bool {
        let (x, y) = self.from;
        // Anticlockwise round the corner, each with its side towards the next.
        let round = [((x - 1, y - 1), 0), ((x, y - 1), 1), ((x, y), 2), ((x - 1, y), 3)];
        let is_open = |index: usize| {
            let ((x, y), side) = round[index % 4];
            map.board().at(x, y).is_some_and(|cell| map.way(cell, side).is_some())
        };
        let start = round.iter().position(|(square, _)| *square == own).unwrap_or(0);
        let is_joined = |steps: usize| (start..start + steps).all(is_open) || (start + steps..start + 4).all(is_open);
        (1..4).any(|steps| self.crosses(square(round[(start + steps) % 4].0)) && !is_joined(steps))
    }
}

/// Positive if `b` is anticlockwise of `a`, seen from `from`.
fn turn(from: Corner, a: Corner, b: Corner) -> i32 {
    (a.0 - from.0) * (b.1 - from.1) - (a.1 - from.1) * (b.0 - from.0)
}
