//! What one sharp look says about the table.

use std::collections::BTreeMap;

use super::state::TrackKey;
use crate::calibrate::Located;
use crate::motion::Hands;

#[derive(Default)]
pub struct Evidence {
    pub time_s: f64,
    /// For each track.
    pub places: BTreeMap<TrackKey, Place>,
    /// What was read where no track is.
    pub arrivals: Vec<Arrival>,
    /// The hands over the table, and those that have left something which is yet to be searched.
    pub hands: Hands,
    pub is_hand_in_view: bool,
}

pub struct Place {
    pub presence: Presence,
    /// The hands near it.
    pub hands: Hands,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    /// One of its tags is there.
    InPlace {
        may_be_held: bool,
    },
    /// None can be read, and the place may not be bare. Nothing there has moved for this long.
    Covered {
        still_s: f64,
    },
    Bare,
}

pub struct Arrival {
    pub located: Located,
    pub hands: Hands,
    /// It is off the table, with something like a hand beside it.
    pub may_be_held: bool,
}
