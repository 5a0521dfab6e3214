//! A figure and its card.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::board::CellId;

use crate::{Seat, StoredName};

/// A figure's place in the config's list.
pub type UnitId = usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit<S> {
    pub figure: u8,
    pub name: StoredName,
    pub seat: Seat,
    pub card: Profile<S>,
    /// Damage that a written position begins with.
    #[serde(default)]
    pub wounds: i32,
}

/// A card's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile<S> {
    pub cost: i32,
    pub hit_points: i32,
    pub force: u8,
    /// Two squares by two.
    pub large: bool,
    pub stats: S,
}

/// A figure where it stands, or might.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stance {
    pub unit: UnitId,
    pub cell: CellId,
}
