//! The board as it stands, with each door open or shut.

use std::collections::BTreeSet;
use std::sync::Arc;

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::{Barrier, Board, CellId, Ground, PlacedBoard};

/// A door's side, by the two cells that it parts, the lower first.
pub type Doorway = (CellId, CellId);

fn doorway(a: CellId, b: CellId) -> Doorway {
    (a.min(b), a.max(b))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub placed: Arc<PlacedBoard>,
    pub open_doors: BTreeSet<Doorway>,
    /// Across each side of each cell, where no wall is in the way.
    ways: Vec<[Option<u16>; 6]>,
}

impl Map {
    pub fn new(placed: Arc<PlacedBoard>, open_doors: BTreeSet<Doorway>) -> Self {
        let mut map = Self { placed, open_doors, ways: Vec::new() };
        map.ways = (0..map.board().cells().len()).map(|from| map.find_ways(from)).collect();
        map
    }

    fn find_ways(&self, from: CellId) -> [Option<u16>; 6] {
        let board = self.board();
        let is_space = |cell: CellId| !matches!(self.ground(cell), Ground::Solid | Ground::Missing);
        let is_clear =
            |to: &CellId| board.barrier(from, *to).is_none() || self.open_doors.contains(&doorway(from, *to));
        std::array::from_fn(|side| {
            board.across(from, side).filter(|to| is_space(from) && is_space(*to)).filter(is_clear).map(|to| to as u16)
        })
    }

    /// Opens these doors and shuts the rest.
    pub fn set_doors(&mut self, open: BTreeSet<Doorway>) {
        let moved: Vec<CellId> = self.open_doors.symmetric_difference(&open).flat_map(|&(a, b)| [a, b]).collect();
        self.open_doors = open;
        for cell in moved {
            // A log may name any cell.
            if cell < self.count() {
                self.ways[cell] = self.find_ways(cell);
            }
        }
    }

    pub fn board(&self) -> &Board {
        &self.placed.board
    }

    pub fn count(&self) -> usize {
        self.ways.len()
    }

    pub fn ground(&self, cell: CellId) -> Ground {
        self.board().cells()[cell].ground
    }

    pub fn way(&self, from: CellId, side: usize) -> Option<CellId> {
        self.ways[from][side].map(usize::from)
    }

    pub fn ways(&self, from: CellId) -> impl Iterator<Item = CellId> + '_ {
        self.ways[from].iter().flatten().map(|to| usize::from(*to))
    }

    pub fn has_footing(&self, cell: CellId) -> bool {
        !matches!(self.ground(cell), Ground::Pit | Ground::Solid | Ground::Missing)
    }

    /// The cells under a figure, from its cell nearest the origin.
    pub fn block(&self, cell: CellId, large: bool) -> impl Iterator<Item = CellId> + Clone + use<> {
        let columns = self.board().grid().counts().0;
        let count = self.count();
        let all = [cell, cell + 1, cell + columns, cell + columns + 1];
        all.into_iter().take(if large { 4 } else { 1 }).filter(move |cell| *cell < count)
    }

    /// Whether a figure has footing here, with no wall through it.
    pub fn fits(&self, cell: CellId, large: bool) -> bool {
        (!large || self.diagonal(cell, 0).is_some()) && self.block(cell, large).all(|cell| self.has_footing(cell))
    }

    /// On squares, the cell between this side and the next, if no wall touches the corner on the way.
    pub fn diagonal(&self, from: CellId, side: usize) -> Option<CellId> {
        let next = (side + 1) % 4;
        self.way(self.way(from, next)?, side).and(self.way(self.way(from, side)?, next))
    }

    /// Where a figure's foot is.
    pub fn foot(&self, cell: CellId, large: bool) -> Spot {
        let far = self.block(cell, large).last().unwrap_or(cell);
        self.placed.centre(cell).lerp(self.placed.centre(far), 0.5)
    }

    /// How many sides must be crossed to reach each cell, going round walls. `u16::MAX` where there is no way.
    pub fn ranges(&self, from: impl Iterator<Item = CellId>) -> Vec<u16> {
        let mut ranges = vec![u16::MAX; self.count()];
        let mut queue = Vec::from_iter(from);
        for cell in queue.iter() {
            ranges[*cell] = 0;
        }
        let mut next = 0;
        while let Some(&cell) = queue.get(next) {
            for to in self.ways(cell) {
                if ranges[to] == u16::MAX {
                    ranges[to] = ranges[cell] + 1;
                    queue.push(to);
                }
            }
            next += 1;
        }
        ranges
    }

    /// The doors that someone stands beside. Sides of door that continue each other in a line are one door.
    pub fn doors_held(&self, occupied: impl Iterator<Item = CellId>) -> BTreeSet<Doorway> {
        let board = self.board();
        let sides = occupied.flat_map(|cell| board.neighbours(cell).map(move |beyond| doorway(cell, beyond)));
        let mut queue: Vec<Doorway> = sides.filter(|&(a, b)| board.barrier(a, b) == Some(Barrier::Door)).collect();
        let mut held = BTreeSet::new();
        while let Some((a, b)) = queue.pop() {
            if held.insert((a, b)) {
                let beside = (0..4).filter_map(|side| board.across(a, side).zip(board.across(b, side)));
                queue.extend(beside.filter(|&(c, d)| c != b && d != a && board.barrier(c, d) == Some(Barrier::Door)));
            }
        }
        held
    }
}
