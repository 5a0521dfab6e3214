//! What the race waits for, and why a move is not allowed.

use super::position::{Hop, seat_of};
use super::state::{Action, Dash, How, Pending};
use crate::games::{Awaiting, Chore, Die, Gesture, Icon, Offer, Refusal, Region, Roll, Seat, Task, Throw};
use crate::geometry::Spot;

impl Dash {
    pub fn awaits(&self) -> Awaiting<Action> {
        if let Some(outcome) = &self.outcome {
            return Awaiting::Over(outcome.clone());
        }
        let roll = |why: String, seats: &[Seat]| {
            let throw =
                |seat: &Seat| Throw { label: self.seat_name(*seat).into(), seat: Some(*seat), die: Die::D6, count: 1 };
            Awaiting::Chance(Roll { why, throws: seats.iter().map(throw).collect(), verdicts: Vec::new() })
        };
        match self.pending.last() {
            None | Some(Pending::Action { .. }) => {
                roll(format!("{}, roll the die.", self.seat_name(self.turn)), &[self.turn])
            }
            Some(Pending::Opening(seats)) if self.shown.dice.is_empty() => {
                roll("Everyone rolls. The highest goes first.".into(), seats)
            }
            Some(Pending::Opening(seats)) => roll("A tie! Roll again to see who goes first.".into(), seats),
            Some(Pending::Move(_) | Pending::Attack(_)) => {
                let mut offers: Vec<_> = self.choices().into_iter().map(|(hop, how)| self.offer(hop, how)).collect();
                if offers.is_empty() {
                    offers.push(Offer::press(Action::Pass, "Pass", Icon::Next));
                }
                Awaiting::Decide { seat: self.chooser(), offers }
            }
            Some(&Pending::Carry { token, to, how }) => {
                let within_mm = self.board.board.width_mm(self.position().lane(token).cells[to]) / 3.0;
                let task = Task::Put { any_of: vec![self.piece_on(token, to)], within_mm };
                Awaiting::Chore(Chore { text: self.errand(token, to, how), task })
            }
            Some(&Pending::Battle { caller, holder }) => self.battle_awaits([caller, holder]),
        }
    }

    /// The moves from which someone must now choose.
    pub fn choices(&self) -> Vec<(Hop, How)> {
        let (position, seat) = (self.position(), self.chooser());
        match self.pending.last().filter(|_| self.outcome.is_none()) {
            Some(Pending::Move(roll)) => position.moves(seat, *roll).map(|hop| (hop, How::Die)).collect(),
            Some(Pending::Attack(_)) => position.attacks(seat).map(|hop| (hop, How::SentBack)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn offer(&self, hop: Hop, how: How) -> Offer<Action> {
        let (Hop { token, to, .. }, id) = (hop, self.piece(hop.token).id);
        let action = Action::of(how, hop, None);
        let region = Region::of_cells(&self.board, [self.position().lane(token).cells[to]]);
        let icon = match (self.position().rival_at(token, to), self.position().after(hop).is_home(token)) {
            (Some(_), _) => Icon::Card,
            (_, true) => Icon::Star,
            _ => Icon::Move,
        };
        let label = format!("{}: {}", self.name(token), self.result_of(hop, how));
        let gesture = if self.tagged { Gesture::Move(id, region) } else { Gesture::Select(id) };
        Offer { gesture, actor: Some(id), ..Offer::press(action, label, icon) }
    }

    pub fn permits(&self, action: &Action) -> Result<(), Refusal> {
        let choices = self.choices();
        let refuse = |why: String| Err(Refusal(why));
        let (token, to) = match (self.pending.last(), action) {
            (Some(Pending::Move(_)), &Action::Move { token, to, .. })
            | (Some(Pending::Attack(_)), &Action::SendBack { token, to, .. }) => (token, to),
            (Some(Pending::Battle { .. }), Action::Call(category)) if self.category_name(*category).is_some() => {
                return Ok(());
            }
            (Some(Pending::Battle { .. }), _) => return refuse("Pick one of the categories on your card.".into()),
            (_, Action::Pass) => {
                return Refusal::unless(choices.is_empty(), || "A token can move, so you must move one.".into());
            }
            (Some(Pending::Attack(_)), _) => return refuse("Choose an opponent's token to send back.".into()),
            _ => return refuse("Choose one of your tokens to move.".into()),
        };
        let (name, chooser) = (self.name(token), self.seat_name(self.chooser()));
        match (choices.iter().find(|(hop, _)| hop.token == token), action) {
            (Some((hop, _)), _) if hop.to == to => Ok(()),
            (Some((hop, how)), _) => {
                refuse(format!("{name} should end on {}{}.", self.place(token, hop.to), self.remark(*hop, *how)))
            }
            _ if !self.is_in_game(token) => refuse("That token is not in the race.".into()),
            (_, Action::SendBack { .. }) if seat_of(token) == self.chooser() => {
                refuse("C-3PO sends an opponent back, not your own token.".into())
            }
            (_, Action::SendBack { .. }) => {
                refuse(format!("{name} is safe on {}.", self.place(token, self.position().step(token))))
            }
            _ if seat_of(token) != self.turn => {
                refuse(format!("It is {chooser}'s turn, so move one of {chooser}'s tokens."))
            }
            _ if self.position().is_home(token) => refuse(format!("{name} is in the Falcon, and stays there.")),
            _ => refuse(format!("{name} cannot move, because the spaces ahead are full.")),
        }
    }
}

impl Action {
    pub fn of(how: How, Hop { token, to, .. }: Hop, at: Option<Spot>) -> Self {
        if how == How::SentBack { Self::SendBack { token, to, at } } else { Self::Move { token, to, at } }
    }
}
