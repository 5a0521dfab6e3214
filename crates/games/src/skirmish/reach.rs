//! Where each figure may move, and whom it may attack.

use super::routes::Routes;
use super::situation::{FORCE_STEPS, SPEED, Situation};
use super::state::Activation;
use super::strike::{Ban, Shot, Strike, StrikeCause};
use super::unit::{Stance, UnitId};
use super::variant_rules::VariantRules;

impl<V: VariantRules> Situation<'_, V> {
    /// Whose Force point a figure could spend now.
    pub fn force_for(&self, unit: UnitId) -> Option<UnitId> {
        let has_used_it = self.turn.as_ref().is_some_and(|turn| turn.forced.contains(&unit));
        V::force_source(self, unit).filter(|_| !has_used_it)
    }

    /// The longest move left to a figure without the Force.
    pub fn allowance(&self, unit: UnitId) -> Option<u16> {
        match self.turn_of(unit) {
            Activation { moved: Some(_), .. } => None,
            Activation { attacked: true, .. } => V::MOVES_AFTER_ATTACK.then_some(SPEED),
            _ => Some(V::RUN),
        }
    }

    pub fn routes(&self, from: Stance) -> Routes {
        let extra = if self.force_for(from.unit).is_some() { FORCE_STEPS } else { 0 };
        let limits = self.allowance(from.unit).map(|most| [SPEED, SPEED + extra, most, most + extra]);
        self.routes_within(from, limits.as_ref().map_or(&[], |limits| limits))
    }

    pub fn routes_within(&self, from: Stance, limits: &[u16]) -> Routes {
        let may_stop = |cell| self.has_room(Stance { cell, ..from });
        Routes::search(self.map().count(), from.cell, limits, V::stepper(self, self.map(), from.unit), may_stop)
    }

    /// Every enemy on the board, and whether it may be attacked from here.
    pub fn shots(&self, from: Stance) -> Vec<(UnitId, Result<Shot, Ban>)> {
        let mut shots: Vec<_> = self.enemies(from.unit).map(|enemy| (enemy.unit, self.aim(from, enemy))).collect();
        V::limit_targets(self, from, &mut shots);
        shots
    }

    pub fn aim(&self, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        if V::is_armed(self.stats(attacker.unit)) { V::aim(self, attacker, target) } else { Err(Ban::Unarmed) }
    }

    /// The attacks that could be made from here.
    pub fn strikes_from(&self, from: Stance) -> Vec<Strike> {
        let strike = |(target, shot): (_, Result<_, _>)| {
            Some(Strike::new(StrikeCause::Action, from, self.stance(target)?, shot.ok()?))
        };
        self.shots(from).into_iter().filter_map(strike).collect()
    }

    /// As `strikes_from`, unless the figure's attack is spent.
    pub fn strikes_left(&self, from: Stance) -> Vec<Strike> {
        if self.may_attack(from.unit) { self.strikes_from(from) } else { Vec::new() }
    }

    /// Whether a figure has moved so far that only the Force lets it attack.
    pub fn attack_needs_force(&self, unit: UnitId) -> bool {
        self.turn_of(unit).moved.is_some_and(|cost| cost > SPEED)
    }

    pub fn may_attack(&self, unit: UnitId) -> bool {
        let turn = self.turn_of(unit);
        let by_force = |cost| cost <= SPEED + FORCE_STEPS && self.force_for(unit).is_some();
        !turn.attacked && turn.moved.is_none_or(|cost| cost <= SPEED || by_force(cost))
    }
}
