//! One attack, from being aimed to its dice.

use serde::{Deserialize, Serialize};

use super::unit::{Stance, UnitId};
use crate::{Dice, Seat};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    pub cause: StrikeCause,
    pub attacker: Stance,
    /// A figure that is attacked as it moves is still in the cell that it was leaving.
    pub target: Stance,
    pub shot: Shot,
    pub helpers: Vec<UnitId>,
    pub progress: Progress,
}

impl Strike {
    pub fn new(cause: StrikeCause, attacker: Stance, target: Stance, shot: Shot) -> Self {
        let progress = if matches!(cause, StrikeCause::Action | StrikeCause::Fall) {
            Progress::Rolling
        } else {
            Progress::Offered
        };
        Self { cause, attacker, target, shot, helpers: Vec::new(), progress }
    }

    pub fn with_helper(&self, helper: UnitId) -> Self {
        let mut helped = self.clone();
        helped.helpers.push(helper);
        helped
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StrikeCause {
    Action,
    Opportunity,
    Reflection,
    /// The figure is both attacker and target.
    Fall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    /// Its player may decline it.
    Offered,
    /// Allies may join in.
    Gathering,
    Rolling,
    /// The Force may reroll it.
    Missed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    pub adjacent: bool,
    pub cover: bool,
}

/// Why a figure cannot be attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ban {
    Unarmed,
    NotAdjacent,
    Unseen,
    /// Another enemy is adjacent.
    Engaged,
    /// In cover, and not the nearest.
    Covered,
}

/// What an attack may be expected to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrikeOdds {
    pub chance: f64,
    pub damage: i32,
    /// The chance that it destroys the attacker.
    pub backfire: f64,
}

/// What the dice did.
#[derive(Clone, Debug, PartialEq)]
pub struct StrikeResult {
    /// `None` for a miss.
    pub damage: Option<i32>,
    pub may_be_reflected: bool,
    pub text: String,
}

/// One seat's twenty-sided die.
pub fn d20(seat: Seat) -> Dice {
    Dice { seat: Some(seat), sides: 20, count: 1 }
}
