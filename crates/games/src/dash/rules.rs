//! What the race needs next, its legal actions, and why any other is refused.

use super::action::{Action, Reason};
use super::battle::BattleStage;
use super::config::NAME;
use super::course::LaneStep;
use super::flow;
use super::position::{Hop, Token, seat_of};
use super::state::{Dash, Fact, MoveKind, Pending};
use crate::{Dice, GameRules, Input, Request, RollRequest, Seat, Task, require};

impl GameRules for Dash {
    const NAME: &'static str = NAME;

    type Action = Action;
    type Fact = Fact;
    type Reason = Reason;

    fn request(&self) -> Request {
        if let Some(outcome) = &self.outcome {
            return Request::Over(outcome.clone());
        }
        let roll = |seats: &[Seat]| {
            let dice = seats.iter().map(|seat| Dice { seat: Some(*seat), sides: 6, count: 1 }).collect();
            Request::Roll(RollRequest { dice, verdicts: 0 })
        };
        match self.pending.last() {
            None | Some(Pending::Action { .. }) => roll(&[self.turn]),
            Some(Pending::Opening(seats)) => roll(seats),
            Some(Pending::Move(_) | Pending::Attack(_)) => Request::Decision(self.chooser()),
            Some(&Pending::Carry { token, to, .. }) => {
                let within_mm = self.board.board.width_mm(self.position().lane(token).cells[to]) / 3.0;
                Request::Chore(Task::Put { any_of: vec![self.piece_on(token, to)], within_mm })
            }
            Some(&Pending::Battle { caller, holder }) => self.battle_request([caller, holder]),
        }
    }

    fn legal_actions(&self) -> Vec<Action> {
        let Request::Decision(_) = self.request() else { return Vec::new() };
        if let BattleStage::Call(deck, _) = self.stage() {
            return (0..deck.categories.len()).map(Action::Call).collect();
        }
        let moves: Vec<_> = self.choices().into_iter().map(|(hop, how)| Action::of(how, hop, None)).collect();
        if moves.is_empty() { vec![Action::Pass] } else { moves }
    }

    fn check(&self, action: &Action) -> Result<(), Reason> {
        match (self.pending.last(), action) {
            (Some(Pending::Move(_)), &Action::Move { token, to, .. }) => self.check_move(token, to, MoveKind::Die),
            (Some(Pending::Attack(_)), &Action::SendBack { token, to, .. }) => {
                self.check_move(token, to, MoveKind::SentBack)
            }
            (Some(Pending::Battle { .. }), &Action::Call(category)) if self.is_category(category) => Ok(()),
            (Some(Pending::Battle { .. }), _) => Err(Reason::MustCall),
            (_, Action::Pass) => require(self.choices().is_empty(), Reason::CannotPass),
            (Some(Pending::Attack(_)), _) => Err(Reason::MustSendBack),
            _ => Err(Reason::MustMove),
        }
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        flow::resolve(self, input)
    }

    fn evolve(&mut self, fact: &Fact) {
        self.apply(fact);
    }
}

impl Dash {
    /// The moves from which someone must now choose.
    pub fn choices(&self) -> Vec<(Hop, MoveKind)> {
        let position = self.position();
        let seat = self.chooser();
        match self.pending.last().filter(|_| self.outcome.is_none()) {
            Some(Pending::Move(roll)) => position.moves(seat, *roll).map(|hop| (hop, MoveKind::Die)).collect(),
            Some(Pending::Attack(_)) => position.attacks(seat).map(|hop| (hop, MoveKind::SentBack)).collect(),
            _ => Vec::new(),
        }
    }

    fn check_move(&self, token: Token, to: LaneStep, how: MoveKind) -> Result<(), Reason> {
        if let Some((hop, how)) = self.choices().into_iter().find(|(hop, _)| hop.token == token) {
            return require(hop.to == to, Reason::WrongSpace(hop, how));
        }
        require(self.is_in_game(token), Reason::NotInRace)?;
        let is_own = seat_of(token) == self.chooser();
        Err(match how {
            MoveKind::SentBack if is_own => Reason::OwnToken,
            MoveKind::SentBack => Reason::Safe(token),
            _ if !is_own => Reason::OutOfTurn,
            _ if self.position().is_home(token) => Reason::Home(token),
            _ => Reason::Blocked(token),
        })
    }
}
