//! A roll of the dice for an attack or a task, from the first throw through the rerolls to its ending.

use serde::{Deserialize, Serialize};

use tablesight_core::table::PieceId;

use super::config::Skill;
use super::odds::{self, Chances, Need, Pool, SortedFaces};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub skill: Skill,
    /// The figure or token that it is about.
    pub target: PieceId,
    /// Whoever acts, then any defender.
    pub sides: Vec<Side>,
    /// A download on one ten-sided die.
    pub d10: bool,
    /// The side and die that are being rolled again.
    pub rerolling: Option<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub piece: PieceId,
    pub dice: u8,
    /// May still reroll a die.
    pub reroll: bool,
    /// Empty until rolled.
    pub faces: Vec<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrialResult {
    Success,
    Nothing,
    Explosion,
}

impl Side {
    fn pool(&self) -> Pool {
        Pool { dice: self.dice, reroll: self.reroll }
    }
}

impl Trial {
    pub fn actor(&self) -> PieceId {
        self.sides.first().map_or(self.target, |side| side.piece)
    }

    pub fn need(&self) -> Need {
        match (self.skill, self.sides.get(1)) {
            (_, Some(defender)) => Need::Beat(defender.pool()),
            (Skill::Disarm, _) => Need::Disarm,
            (Skill::Rescue, _) => Need::Show { least: 5, sides: 6 },
            _ if self.d10 => Need::Show { least: 8, sides: 10 },
            _ => Need::Show { least: 6, sides: 6 },
        }
    }

    pub fn is_rolled(&self) -> bool {
        self.sides.iter().any(|side| !side.faces.is_empty())
    }

    pub fn hand(&self, side: usize) -> SortedFaces {
        self.sides.get(side).map(|side| SortedFaces::of(&side.faces)).unwrap_or_default()
    }

    /// The actor's chances from here on.
    pub fn chances(&self) -> Chances {
        match self.sides.first() {
            Some(actor) if self.is_rolled() => odds::after(self.hand(0), actor.reroll, self.need(), self.hand(1)),
            Some(actor) => odds::before(actor.pool(), self.need()),
            None => Chances::default(),
        }
    }

    /// Who rolls next, and how many dice.
    pub fn throws(&self) -> Vec<(PieceId, usize)> {
        match self.side_rerolling() {
            Some(side) => vec![(side.piece, 1)],
            None => self.sides.iter().map(|side| (side.piece, side.dice.into())).collect(),
        }
    }

    pub fn side_rerolling(&self) -> Option<&Side> {
        self.sides.get(self.rerolling?.0)
    }

    /// The side that decides next about a reroll, once the dice are on the table.
    pub fn reroller(&self) -> Option<usize> {
        self.sides.iter().position(|side| side.reroll).filter(|_| self.is_rolled() && self.rerolling.is_none())
    }

    /// A side's chance of the ending that it wants, if it rerolls this die or, with none, keeps them all.
    pub fn prospects(&self, side: usize, die: Option<usize>) -> f64 {
        let sides = self.need().sides();
        let showing = |face: u8| {
            let mut trial = Self { rerolling: die.map(|die| (side, die)), ..self.clone() };
            trial.keep(side);
            trial.show_reroll(face.into());
            (trial.chances(), 1.0 / f64::from(sides))
        };
        let success = Chances::over((1..=sides).map(showing)).success.clamp(0.0, 1.0);
        if side == 0 { success } else { 1.0 - success }
    }

    /// The die that a side should reroll, if rerolling helps it at all.
    pub fn advised_reroll(&self, side: usize) -> Option<usize> {
        let (lowest, _) = self.sides.get(side)?.faces.iter().enumerate().min_by_key(|(_, face)| **face)?;
        (self.prospects(side, Some(lowest)) > self.prospects(side, None) + 1e-9).then_some(lowest)
    }

    /// Once nobody can reroll.
    pub fn ending(&self) -> TrialResult {
        match self.chances() {
            Chances { success, .. } if success > 0.5 => TrialResult::Success,
            Chances { explosion, .. } if explosion > 0.5 => TrialResult::Explosion,
            _ => TrialResult::Nothing,
        }
    }

    /// What players may say happened, instead of giving their dice.
    pub fn endings(&self) -> &'static [TrialResult] {
        &[TrialResult::Success, TrialResult::Nothing, TrialResult::Explosion]
            [..if self.skill == Skill::Disarm { 3 } else { 2 }]
    }

    pub fn show(&mut self, faces: &[Vec<u16>]) {
        for (side, faces) in self.sides.iter_mut().zip(faces) {
            side.faces.clone_from(faces);
        }
    }

    pub fn keep(&mut self, side: usize) {
        if let Some(side) = self.sides.get_mut(side) {
            side.reroll = false;
        }
    }

    pub fn show_reroll(&mut self, face: u16) {
        let Some((side, die)) = self.rerolling.take() else { return };
        self.keep(side);
        if let Some(shown) = self.sides.get_mut(side).and_then(|side| side.faces.get_mut(die)) {
            *shown = face;
        }
    }
}
