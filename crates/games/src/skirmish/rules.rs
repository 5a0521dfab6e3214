//! What a skirmish needs next, its legal actions, and why any other is refused.

use tablesight_core::geometry::board::CellId;

use super::action::{Action, Reason};
use super::situation::Situation;
use super::state::{Activation, Fact, Skirmish, Stage};
use super::strike::{Progress, d20};
use super::unit::{Stance, UnitId};
use super::variant_rules::VariantRules;
use crate::{FactWriter, GameRules, Input, Request, RollRequest, Seat, require};

impl<V: VariantRules> GameRules for Skirmish<V> {
    const NAME: &'static str = V::NAME;

    type Action = Action;
    type Fact = Fact;
    type Reason = Reason;

    fn request(&self) -> Request {
        match (&self.stage, self.decider(), self.strikes.last()) {
            (Stage::Over(outcome), ..) => Request::Over(outcome.clone()),
            (_, Some(seat), _) => Request::Decision(seat),
            (_, None, Some(strike)) => Request::Roll(V::dice(&self.situation(), strike)),
            (_, None, None) => Request::Roll(RollRequest { dice: vec![d20(0), d20(1)], verdicts: 2 }),
        }
    }

    fn legal_actions(&self) -> Vec<Action> {
        self.situation().actions()
    }

    fn check(&self, action: &Action) -> Result<(), Reason> {
        self.situation().permits(action)
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        let mut writer = FactWriter::new(self);
        writer.take(input);
        writer.into_facts()
    }

    fn evolve(&mut self, fact: &Fact) {
        self.apply(fact);
    }

    /// Moving a door is slow, and this does it once.
    fn after(&self, input: Input<Action>) -> Self {
        let mut writer = FactWriter::new(self);
        writer.take(input);
        writer.into_state()
    }
}

impl<V: VariantRules> Skirmish<V> {
    /// Who must choose now.
    pub fn decider(&self) -> Option<Seat> {
        match (self.strikes.last(), &self.stage) {
            (Some(strike), _) => (strike.progress != Progress::Rolling).then(|| self.unit(strike.attacker.unit).seat),
            (_, Stage::Choosing(seat) | Stage::Phase { seat, .. }) => Some(*seat),
            _ => None,
        }
    }

    /// Whether it is a figure's turn, or could be.
    pub fn check_turn(&self, unit: UnitId) -> Result<Stance, Reason> {
        let stance = self.stance(unit).ok_or(Reason::NotOnBoard(unit))?;
        let (&Stage::Phase { seat, left }, None) = (&self.stage, self.strikes.last()) else {
            return Err(Reason::NotNow);
        };
        require(self.unit(unit).seat == seat, Reason::TurnOf(seat))?;
        require(!self.status[unit].activated, Reason::AlreadyActivated(unit))?;
        let is_last = |turn: &Activation| turn.unit != unit && turn.has_begun() && left <= 1;
        let is_cut_off = self.turn.as_ref().is_some_and(is_last) && self.ready(1 - seat).next().is_some();
        require(!is_cut_off, Reason::GoesNext(1 - seat))?;
        Ok(stance)
    }
}

impl<V: VariantRules> Situation<'_, V> {
    /// A figure's moves and attacks are listed once it has been chosen.
    pub fn actions(&self) -> Vec<Action> {
        let Some(seat) = self.decider() else { return Vec::new() };
        match (self.strikes.last(), &self.stage) {
            (Some(strike), _) if strike.progress == Progress::Gathering => {
                V::helpers(self, strike).into_iter().map(Action::Help).chain([Action::Strike]).collect()
            }
            (Some(_), _) => vec![Action::Strike, Action::Decline],
            (None, Stage::Choosing(_)) => vec![Action::First(seat), Action::First(1 - seat)],
            (None, _) => self.turn_actions(seat),
        }
    }

    fn turn_actions(&self, seat: Seat) -> Vec<Action> {
        let active = self.active();
        let mut actions = Vec::new();
        if let Some(from) = active {
            actions.extend(self.attacks(from));
            actions.extend(self.routes(from).all.iter().map(|route| Action::Move { unit: from.unit, to: route.to }));
            actions.push(Action::EndTurn);
        }
        if self.turn.as_ref().is_none_or(|turn| !turn.has_begun()) {
            let others = self.ready(seat).filter(|stance| Some(*stance) != active);
            actions.extend(others.map(|stance| Action::Activate(stance.unit)));
        }
        actions
    }

    fn attacks(&self, from: Stance) -> Vec<Action> {
        let mut attacks = Vec::new();
        for strike in self.strikes_left(from) {
            let attack = |combined| Action::Attack { unit: from.unit, target: strike.target.unit, combined };
            attacks.push(attack(false));
            if !V::helpers(self, &strike).is_empty() {
                attacks.push(attack(true));
            }
        }
        attacks
    }

    pub fn permits(&self, action: &Action) -> Result<(), Reason> {
        match (action, self.strikes.last(), &self.stage) {
            (Action::Stay, ..) => Ok(()),
            (Action::Strike, Some(_), _) => Ok(()),
            (Action::Decline, Some(strike), _) if strike.progress != Progress::Gathering => Ok(()),
            (Action::Help(unit), Some(strike), _) if strike.progress == Progress::Gathering => {
                require(V::helpers(self, strike).contains(unit), Reason::CannotHelp(*unit))
            }
            (_, Some(_), _) => Err(Reason::NotNow),
            (Action::First(seat), _, Stage::Choosing(_)) => require(*seat < 2, Reason::NotNow),
            (Action::EndTurn, _, Stage::Phase { .. }) => require(self.turn.is_some(), Reason::NotNow),
            (
                Action::Activate(unit) | Action::Move { unit, .. } | Action::Attack { unit, .. },
                _,
                Stage::Phase { .. },
            ) => {
                let from = self.check_turn(*unit)?;
                // Going on with the next figure ends the last one's turn, which may move a door.
                if self.turn.as_ref().is_some_and(|turn| turn.unit != *unit && turn.has_begun()) {
                    return self.after_turn().check(action);
                }
                match *action {
                    Action::Move { to, .. } => self.permits_move(from, to),
                    Action::Attack { target, .. } => self.permits_attack(from, target),
                    _ => Ok(()),
                }
            }
            _ => Err(Reason::NotNow),
        }
    }

    fn permits_move(&self, from: Stance, cell: CellId) -> Result<(), Reason> {
        if self.routes(from).to(cell).is_some() {
            return Ok(());
        }
        let allowance = self.allowance(from.unit).ok_or(Reason::MoveSpent(from.unit))?;
        require(cell < self.map().count(), Reason::NoSuchCell)?;
        let to = Stance { cell, ..from };
        require(self.has_room(to), Reason::NoRoom(to))?;
        Err(Reason::OutOfReach { to, allowance })
    }

    fn permits_attack(&self, from: Stance, target: UnitId) -> Result<(), Reason> {
        let attacker = from.unit;
        require(self.may_attack(attacker), Reason::AttackSpent(attacker))?;
        match self.shots(from).into_iter().find(|(enemy, _)| *enemy == target) {
            Some((_, Ok(_))) => Ok(()),
            Some((_, Err(ban))) => Err(Reason::Banned { ban, attacker, target }),
            None => Err(Reason::NotAnEnemy(target)),
        }
    }
}
