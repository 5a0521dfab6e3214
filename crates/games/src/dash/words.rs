//! The race in sentences.

use super::action::Reason;
use super::course::{LaneStep, SpaceEffect};
use super::position::{BOOST, Hop, JUMP, SETBACK, Token, seat_of};
use super::state::{Comparison, Dash, Fact, MoveKind, Pending};
use crate::{Actor, Moment, MomentKind, Note, Seat, TimelineMarker};

impl Dash {
    pub fn seat_name(&self, seat: Seat) -> &str {
        self.config.players.get(seat).map_or("Someone", |player| &player.name)
    }

    pub fn name(&self, token: Token) -> &str {
        self.config.racer(token).map_or("A token", |racer| &racer.name)
    }

    pub fn card_name(&self, card: usize) -> &str {
        self.config.deck.as_ref().and_then(|deck| deck.cards.get(card)).map_or("a card", |card| &card.name)
    }

    pub fn category_name(&self, category: usize) -> Option<String> {
        let deck = self.config.deck.as_ref()?;
        Some(format!("{}{}", deck.categories.get(category)?, deck.remark(category)))
    }

    /// "space 12", "rung 3", "the Falcon". Spaces have the numbers that are printed on the board.
    pub fn place(&self, token: Token, step: LaneStep) -> String {
        if !self.is_step_of(token, step) {
            return "the board".into();
        }
        let lane = self.position().lane(token);
        match self.config.course.ring.iter().position(|cell| *cell == lane.cells[step]) {
            Some(index) => format!("space {}", index + 1),
            None if step == 0 => "its planet".into(),
            None if step == lane.falcon() => "the Falcon".into(),
            None => format!("rung {}", step - lane.base),
        }
    }

    /// What a move leads to, in a few words.
    pub fn result_of(&self, hop: Hop, how: MoveKind) -> String {
        let Hop { token, to, .. } = hop;
        match self.config.house.meets(&self.position(), token, to, how) {
            _ if self.steps[token] == Some(to) => "stays put".into(),
            (Some(rival), _) => format!("battle {}", self.name(rival)),
            (_, Some(SpaceEffect::Jump)) => format!("R2-D2, {JUMP} more"),
            (_, Some(SpaceEffect::Attack)) => "C-3PO".into(),
            _ if how == MoveKind::SentBack => format!("back to {}", self.place(token, to)),
            _ => format!("to {}", self.place(token, to)),
        }
    }

    /// Why a move ends where it does, if counting alone would not show it. It continues a sentence.
    pub fn remark(&self, hop: Hop, how: MoveKind) -> &'static str {
        let full = match (how, self.pending.last()) {
            (MoveKind::Die, Some(Pending::Move(roll))) => *roll,
            (MoveKind::Boost, _) => BOOST,
            (MoveKind::Jump, _) => JUMP,
            _ => SETBACK,
        };
        if hop.counted < full {
            ", stopping short of a full space"
        } else if how != MoveKind::SentBack && hop.to < self.position().step(hop.token) + full {
            ", bouncing back from the Falcon"
        } else {
            ""
        }
    }

    pub fn carry_words(&self, token: Token, to: LaneStep, how: MoveKind) -> String {
        let (cheer, by) = if how == MoveKind::Jump { ("R2-D2!", JUMP) } else { ("Super Boost!", BOOST) };
        let remark = self.remark(self.position().forwards(token, by), how);
        format!("{cheer} Move {} on {by}, to {}{remark}.", self.name(token), self.place(token, to))
    }

    pub fn comparison(&self, comparison: Comparison) -> String {
        let [(caller, called), (holder, held)] = comparison.values;
        let category = comparison.category.and_then(|category| self.category_name(category));
        let lead = category.map(|category| format!("{category}: ")).unwrap_or_default();
        format!("{lead}{} has {called} and {} has {held}.", self.seat_name(caller), self.seat_name(holder))
    }

    pub fn reason_words(&self, reason: Reason) -> String {
        match reason {
            Reason::MustMove => "Choose one of your tokens to move.".into(),
            Reason::MustSendBack => "Choose an opponent's token to send back.".into(),
            Reason::MustCall => "Pick one of the categories on your card.".into(),
            Reason::CannotPass => "A token can move, so you must move one.".into(),
            Reason::WrongSpace(hop, how) => {
                let place = self.place(hop.token, hop.to);
                format!("{} should end on {place}{}.", self.name(hop.token), self.remark(hop, how))
            }
            Reason::NotInRace => "That token is not in the race.".into(),
            Reason::OwnToken => "C-3PO sends an opponent back, not your own token.".into(),
            Reason::Safe(token) => {
                format!("{} is safe on {}.", self.name(token), self.place(token, self.position().step(token)))
            }
            Reason::OutOfTurn => {
                let chooser = self.seat_name(self.chooser());
                format!("It is {chooser}'s turn, so move one of {chooser}'s tokens.")
            }
            Reason::Home(token) => format!("{} is in the Falcon, and stays there.", self.name(token)),
            Reason::Blocked(token) => format!("{} cannot move, because the spaces ahead are full.", self.name(token)),
            Reason::BetweenSpaces => "It is between two spaces. Which one did you mean? Stand it there.".into(),
            Reason::OffTheSpaces => "It is not on a space.".into(),
            Reason::OtherColour => "That place belongs to another colour.".into(),
            Reason::BattleFirst => "Finish the battle first.".into(),
            Reason::CarryFirst { token, to, how } => self.carry_words(token, to, how),
            Reason::RollFirst => "Roll the die first, or tell me what it shows.".into(),
        }
    }

    pub fn moment_of(&self, fact: &Fact) -> Option<Moment> {
        let actor = |token: Token| Actor::new(self.name(token), Some(seat_of(token)));
        let of = |kind: MomentKind, token: Token| Moment::new(kind, actor(token), self.spots.get(token).copied());
        match *fact {
            Fact::Ended(ref outcome) => {
                Some(Moment::of_ending(&outcome.winners, |seat| self.seat_name(seat).to_string()))
            }
            Fact::Moved { token, to, .. }
                if self.is_step_of(token, to) && to == self.position().lane(token).falcon() =>
            {
                Some(of(MomentKind::Home, token))
            }
            Fact::BattleWon(winner) => {
                let &Pending::Battle { caller, holder } = self.pending.last()? else { return None };
                let kind = if winner == caller { MomentKind::Hit } else { MomentKind::Miss };
                Some(Moment { whom: actor(holder), ..of(kind, caller) })
            }
            _ => None,
        }
    }

    pub fn note(&self, fact: &Fact) -> Note {
        match *fact {
            Fact::Rolled(ref dice) => {
                let rolls = dice.iter().map(|(seat, face)| format!("{} rolls {face}.", self.seat_name(*seat)));
                Note::plain(rolls.collect::<Vec<_>>().join(" "))
            }
            Fact::WentFirst(seat) => Note::plain(format!("{} goes first.", self.seat_name(seat))),
            Fact::TurnBegan { seat, .. } => {
                Note::marked(TimelineMarker::Turn, format!("It is {}'s turn.", self.seat_name(seat)))
            }
            Fact::Queued(Pending::Battle { caller, holder }) => {
                Note::marked(TimelineMarker::Fight, format!("{} battles {}!", self.name(caller), self.name(holder)))
            }
            Fact::Queued(Pending::Attack(token)) => {
                Note::plain(format!("C-3PO lets {} send an opponent back.", self.seat_name(seat_of(token))))
            }
            Fact::Queued(_) | Fact::Settled => Note::quiet("Play goes on."),
            Fact::Passed(seat) => Note::plain(format!("{} passes.", self.seat_name(seat))),
            Fact::Moved { token, to, how, .. } => self.move_note(token, to, how),
            Fact::Nudged { token, .. } => Note::quiet(format!("{} is nudged.", self.name(token))),
            Fact::Removed(token) => Note::plain(format!("{} leaves the race.", self.name(token))),
            Fact::Reshuffled => Note::plain("The used cards are shuffled into a new pile."),
            Fact::Drew { seat, card } => {
                Note::plain(format!("{} draws {}.", self.seat_name(seat), self.card_name(card)))
            }
            Fact::Called { seat, category } => Note::plain(format!(
                "{} calls {}.",
                self.seat_name(seat),
                self.category_name(category).unwrap_or("it".into())
            )),
            Fact::Compared(values) => {
                Note::plain(self.comparison(Comparison { values, category: self.cards.category }))
            }
            Fact::Tied => Note::plain("It is a draw, so the battle goes on."),
            Fact::BattleWon(token) => Note::plain(format!("{} wins the battle.", self.name(token))),
            Fact::BoardMoved(_) => Note::quiet("The board's corners are marked again."),
            Fact::Ended(ref outcome) => Note::marked(TimelineMarker::Winner, &outcome.text),
        }
    }

    fn move_note(&self, token: Token, to: LaneStep, how: MoveKind) -> Note {
        let name = self.name(token);
        let place = self.place(token, to);
        if self.is_step_of(token, to) && to == self.position().lane(token).falcon() {
            return Note::marked(TimelineMarker::Capture, format!("{name} reaches the Falcon!"));
        }
        Note::plain(match how {
            _ if self.steps.get(token) == Some(&Some(to)) => format!("{name} ends up where it was, on {place}."),
            MoveKind::Die => format!("{name} moves to {place}."),
            MoveKind::Jump => format!("R2-D2 takes {name} on to {place}."),
            MoveKind::Boost => format!("A Super Boost takes {name} to {place}."),
            MoveKind::SentBack => format!("{name} is sent back to {place}."),
            MoveKind::ByHand => format!("{name} is put on {place}."),
        })
    }
}
