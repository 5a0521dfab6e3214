//! What follows from each input: rounds, phases, turns, attacks and the ending.

use tablesight_core::geometry::board::CellId;

use super::action::Action;
use super::routes::{FALL, Route, Routes, attackers};
use super::situation::SPEED;
use super::state::{Fact, ShownRoll, Skirmish, Stage};
use super::strike::{Progress, Shot, Strike, StrikeCause};
use super::unit::{Stance, UnitId};
use super::variant_rules::VariantRules;
use crate::{FactWriter, Input, Outcome, Roll, Seat};

impl<V: VariantRules> Skirmish<V> {
    /// The game once the figure that is acting has finished.
    pub fn after_turn(&self) -> Self {
        let mut writer = FactWriter::new(self);
        writer.end_turn();
        writer.go_on();
        writer.into_state()
    }

    fn ending(&self) -> Option<Outcome> {
        let scores = vec![self.score(0), self.score(1)];
        let stands = |seat| self.side(seat).next().is_some();
        let (winner, why) = match (stands(0), stands(1)) {
            (false, false) => (None, "nobody is left".into()),
            (true, true) => self.verdict_on_points(&scores)?,
            (first, _) => (Some(usize::from(!first)), "the last side standing".into()),
        };
        let text = match winner {
            Some(seat) => format!("{} wins: {why}.", self.player(seat)),
            None => format!("It is a draw: {why}."),
        };
        Some(Outcome { winners: winner.into_iter().collect(), scores, text })
    }

    /// `None` until the rounds have run out.
    fn verdict_on_points(&self, scores: &[i32]) -> Option<(Option<Seat>, String)> {
        let ending = V::ending(&self.config.house);
        let is_stalled = self.quiet_rounds >= ending.quiet_rounds.max(1);
        if self.stage != Stage::Initiative || !(is_stalled || ending.round_limit.is_some_and(|last| self.round > last))
        {
            return None;
        }
        let most = scores[0].max(scores[1]);
        let least = scores[0].min(scores[1]);
        let when =
            if is_stalled { format!("after {} quiet rounds", self.quiet_rounds) } else { "at the round limit".into() };
        Some(match V::tie_break(&self.situation()) {
            _ if most > least => (Some(usize::from(scores[1] == most)), format!("{most} points to {least} {when}")),
            Some((seat, why)) => (Some(seat), format!("{most} points each {when}, but {why}")),
            None => (None, format!("{most} points each {when}")),
        })
    }

    fn has_more_to_do(&self, stance: Stance) -> bool {
        let situation = self.situation();
        situation.allowance(stance.unit).is_some() || !situation.strikes_left(stance).is_empty()
    }
}

impl<V: VariantRules> FactWriter<Skirmish<V>> {
    pub fn take(&mut self, input: Input<Action>) {
        match (input, self.strikes.last().cloned()) {
            (Input::Act(action), Some(strike)) => self.decide_strike(action, &strike),
            (Input::Act(action), None) => self.act(action),
            (dice, Some(strike)) => self.roll_strike(&dice, strike),
            (dice, None) => self.roll_initiative(&dice),
        }
        self.go_on();
    }

    /// Does everything that needs nobody's answer.
    pub fn go_on(&mut self) {
        while !matches!(self.stage, Stage::Over(_)) {
            if let Some(outcome) = self.ending() {
                self.record(Fact::Ended(outcome));
            } else if let Some(strike) = self.strikes.last() {
                if self.stance(strike.attacker.unit).and(self.stance(strike.target.unit)).is_none() {
                    self.record(Fact::Settled);
                } else if strike.progress == Progress::Gathering && V::helpers(&self.situation(), strike).is_empty() {
                    self.record(Fact::Progressed(Progress::Rolling));
                } else {
                    return;
                }
            } else if let Some(turn) = &self.turn {
                let stance = self.stance(turn.unit).filter(|_| !self.status[turn.unit].activated);
                if stance.is_some_and(|stance| self.has_more_to_do(stance)) {
                    return;
                }
                self.end_turn();
            } else {
                let Stage::Phase { seat, left } = self.stage else { return };
                let is_ready = |seat: &Seat| self.ready(*seat).next().is_some();
                if left > 0 && is_ready(&seat) {
                    return;
                }
                match [1 - seat, seat].into_iter().find(is_ready) {
                    Some(seat) => self.begin_phase(seat),
                    None => self.record(Fact::RoundEnded),
                }
            }
        }
    }

    pub fn begin_phase(&mut self, seat: Seat) {
        self.record(Fact::PhaseBegan { seat, activations: V::ACTIVATIONS });
    }

    fn end_turn(&mut self) {
        self.record(Fact::TurnEnded);
        self.move_doors();
    }

    pub fn move_doors(&mut self) {
        if let Some(fact) = self.doors_to_move() {
            self.record(fact);
        }
    }

    fn record_dice(&mut self, roll: &Roll, input: &Input<Action>, text: String) {
        let faces = if let Input::Rolled(faces) = input { faces.clone() } else { Vec::new() };
        let throws = roll.throws.iter().zip(faces).map(|(throw, faces)| (throw.label.clone(), throw.seat, faces));
        self.record(Fact::Rolled(ShownRoll {
            for_initiative: self.strikes.is_empty(),
            throws: throws.collect(),
            text,
        }));
    }

    fn roll_initiative(&mut self, input: &Input<Action>) {
        let winner = match input {
            Input::Rolled(faces) => (faces[0] != faces[1]).then(|| usize::from(faces[1] > faces[0])),
            Input::Verdict(seat) => Some(*seat),
            _ => return,
        };
        let text =
            winner.map_or("A tie. Roll again.".into(), |seat| format!("{} wins the initiative.", self.player(seat)));
        self.record_dice(&self.initiative_roll(), input, text);
        match winner {
            Some(seat) if V::WINNER_CHOOSES => self.record(Fact::InitiativeWon(seat)),
            Some(seat) => self.begin_phase(seat),
            None => {}
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::First(seat) if matches!(self.stage, Stage::Choosing(_)) => self.begin_phase(seat.min(1)),
            Action::EndTurn if self.turn.is_some() => self.end_turn(),
            Action::Activate(unit) => drop(self.activate(unit)),
            Action::Move { unit, to } if to < self.map().count() => {
                if let Some(from) = self.activate(unit) {
                    self.walk(from, to);
                }
            }
            Action::Attack { unit, target, combined } => {
                if let Some(target) = self.stance(target).filter(|_| unit != target)
                    && let Some(from) = self.activate(unit)
                {
                    self.attack(from, target, combined);
                }
            }
            _ => {}
        }
    }

    /// Makes it a figure's turn. `None` if it cannot be.
    pub fn activate(&mut self, unit: UnitId) -> Option<Stance> {
        let stance = self.check_turn(unit).ok()?;
        if self.turn.as_ref().is_some_and(|turn| turn.unit != unit && turn.has_begun()) {
            self.end_turn();
            self.go_on();
        }
        if self.turn.as_ref().is_none_or(|turn| turn.unit != unit) {
            self.record(Fact::Activated(unit));
        }
        Some(stance)
    }

    fn use_force(&mut self, unit: UnitId) {
        let source = self.situation().force_for(unit);
        if let Some(source) = source {
            self.record(Fact::ForceUsed { unit, source });
        }
    }

    fn walk(&mut self, from: Stance, to: CellId) {
        let routes = self.situation().routes(from);
        match routes.to(to) {
            Some(route) => self.follow(from.unit, &routes, route),
            // A move that the players allow against the rules counts as an ordinary one.
            None => self.record(Fact::Moved { unit: from.unit, to, cost: SPEED }),
        }
    }

    pub fn follow(&mut self, unit: UnitId, routes: &Routes, route: Route) {
        if Some(route.cost) > self.situation().allowance(unit) {
            self.use_force(unit);
        }
        let mut strikes = Vec::new();
        let mut spent = 0;
        for (cell, risks) in routes.steps(route) {
            let target = Stance { unit, cell };
            let shot = Shot { adjacent: true, cover: false };
            let enemies = attackers(risks & !spent).filter_map(|enemy| self.stance(enemy));
            strikes.extend(enemies.map(|enemy| Strike::new(StrikeCause::Opportunity, enemy, target, shot)));
            if risks & FALL != 0 {
                strikes.push(Strike::new(StrikeCause::Fall, target, target, shot));
            }
            spent |= risks;
        }
        self.record(Fact::Moved { unit, to: route.to, cost: route.cost });
        for strike in strikes.into_iter().rev() {
            self.record(Fact::Declared(strike));
        }
    }

    /// With a target that the rules ban, the players have overruled them.
    pub fn attack(&mut self, from: Stance, target: Stance, combined: bool) {
        let shot = self.situation().aim(from, target).unwrap_or_default();
        if self.situation().attack_needs_force(from.unit) {
            self.use_force(from.unit);
        }
        let progress = if combined { Progress::Gathering } else { Progress::Rolling };
        self.record(Fact::Declared(Strike { progress, ..Strike::new(StrikeCause::Action, from, target, shot) }));
    }

    fn decide_strike(&mut self, action: Action, strike: &Strike) {
        match (action, strike.progress) {
            (Action::Help(unit), Progress::Gathering) if self.stance(unit).is_some() => self.record(Fact::Helped(unit)),
            (Action::Strike, progress) => {
                if progress == Progress::Missed {
                    self.use_force(strike.attacker.unit);
                }
                self.record(Fact::Progressed(Progress::Rolling));
            }
            (Action::Decline, _) => self.record(Fact::Settled),
            _ => {}
        }
    }

    fn roll_strike(&mut self, input: &Input<Action>, strike: Strike) {
        let situation = self.situation();
        let roll = V::roll(&situation, &strike);
        let result = V::judge(&situation, &strike, input);
        let may_reroll = result.damage.is_none() && situation.force_for(strike.attacker.unit).is_some();
        self.record_dice(&roll, input, result.text);
        if V::ANY_ATTACK_COUNTS && !self.eventful {
            self.record(Fact::CountRestarted);
        }
        self.record(if may_reroll { Fact::Progressed(Progress::Missed) } else { Fact::Settled });
        if let Some(by) = result.damage {
            self.record(Fact::Damaged { unit: strike.target.unit, by });
        } else if result.may_be_reflected {
            self.record(Fact::Declared(Strike::new(
                StrikeCause::Reflection,
                strike.target,
                strike.attacker,
                strike.shot,
            )));
        }
    }
}
