//! One position, with what is worth working out only once.

use std::cell::OnceCell;

use tablesight_core::geometry::board::CellId;

use super::state::{Activation, Skirmish};
use super::unit::{Stance, UnitId};
use super::variant::Variant;

/// The longest move of a figure that also attacks.
pub const SPEED: u16 = 6;
/// What a Force point adds to a move.
pub const FORCE_STEPS: u16 = 2;

pub struct Situation<'a, V: Variant> {
    game: &'a Skirmish<V>,
    occupants: Vec<Option<u8>>,
    ranges: Vec<OnceCell<Vec<u16>>>,
}

impl<V: Variant> std::ops::Deref for Situation<'_, V> {
    type Target = Skirmish<V>;

    fn deref(&self) -> &Skirmish<V> {
        self.game
    }
}

impl<V: Variant> Skirmish<V> {
    pub fn situation(&self) -> Situation<'_, V> {
        let mut occupants = vec![None; self.map().count()];
        for stance in self.standing() {
            for cell in self.cells(stance) {
                occupants[cell] = Some(stance.unit as u8);
            }
        }
        Situation { game: self, occupants, ranges: vec![OnceCell::new(); self.status.len()] }
    }

    /// The figure's turn so far, or the one that it would begin.
    pub fn turn_of(&self, unit: UnitId) -> Activation {
        self.turn.clone().filter(|turn| turn.unit == unit).unwrap_or(Activation::of(unit))
    }
}

impl<V: Variant> Situation<'_, V> {
    pub fn occupant(&self, cell: CellId) -> Option<UnitId> {
        self.occupants[cell].map(usize::from)
    }

    pub fn holds_enemy(&self, cell: CellId, of: UnitId) -> bool {
        self.occupant(cell).is_some_and(|other| self.unit(other).seat != self.unit(of).seat)
    }

    pub fn has_room(&self, stance: Stance) -> bool {
        self.map().fits(stance.cell, self.unit(stance.unit).card.large)
            && self.cells(stance).all(|cell| self.occupant(cell).is_none_or(|other| other == stance.unit))
    }

    /// From where one figure really stands to where another might, round walls.
    pub fn range(&self, from: UnitId, to: Stance) -> u16 {
        let cells = || self.stance(from).into_iter().flat_map(|from| self.cells(from));
        let ranges = self.ranges[from].get_or_init(|| self.map().ranges(cells()));
        self.cells(to).map(|cell| ranges[cell]).min().unwrap_or(u16::MAX)
    }
}
