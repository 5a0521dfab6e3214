//! What a token turns out to be.

use tablesight_core::table::{Face, PieceId};

use super::pending::Newcomer;
use super::state::GalacticHeroes;

/// What an X means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    Trap,
    Prisoner,
    Detonator,
}

impl GalacticHeroes {
    /// With both scenarios, the Xs take turns to be prisoners and detonators.
    pub(super) fn next_x(&self) -> Hazard {
        let found = self.chips.iter().filter(|chip| chip.is(Face::X)).count();
        match (self.config.options.prison_break, self.config.options.sabotage) {
            (false, false) => Hazard::Trap,
            (true, sabotage) if !sabotage || found % 2 == 0 => Hazard::Prisoner,
            _ => Hazard::Detonator,
        }
    }

    /// The figures that could be put on a token.
    pub(super) fn figures_for(&self, arrival: Newcomer) -> Vec<u8> {
        let is_spare = |figure: &u8| self.piece(PieceId::of_figure(*figure)).is_none();
        match arrival {
            Newcomer::Enemy => self.config.enemy_figures().filter(is_spare).collect(),
            Newcomer::Boss => vec![self.config.boss_figure()],
            Newcomer::Prisoner => self.config.prisoner_figures().filter(is_spare).collect(),
        }
    }

    pub(super) fn loot_die(&self) -> u16 {
        if self.config.house.loot_uses_d10 { 10 } else { 6 }
    }
}
