//! A battle, with the family's real cards or the program's deck.

use std::cmp::Ordering;

use super::action::Action;
use super::deck::Deck;
use super::moves::{Writer, carry};
use super::position::{BOOST, Token, seat_of};
use super::state::{Dash, Fact, MoveKind};
use crate::{Dice, Input, Request, RollRequest};

/// The largest value that can be typed from a real card.
const LARGEST_VALUE: u16 = 9999;

/// The caller, who landed, and the holder, who was there.
pub type Sides = [Token; 2];

pub enum BattleStage<'a> {
    RealCards,
    /// This side draws.
    Draw(&'a Deck, usize),
    /// The caller chooses a category for this card.
    Call(&'a Deck, usize),
    /// Draws have used every card (D11).
    RollOff,
}

impl Dash {
    pub fn stage(&self) -> BattleStage<'_> {
        let (Some(deck), cards) = (&self.config.deck, &self.cards) else { return BattleStage::RealCards };
        let side = cards.drawn.len() % 2;
        let left = cards.pile.len() + cards.discards.len();
        match (cards.drawn.first(), cards.category) {
            (Some(card), None) => BattleStage::Call(deck, *card),
            _ if left + side < 2 => BattleStage::RollOff,
            _ => BattleStage::Draw(deck, side),
        }
    }

    pub fn battle_request(&self, sides: Sides) -> Request {
        let one_die = |token: Token, sides| Dice { seat: Some(seat_of(token)), sides, count: 1 };
        let one_each = |faces| sides.map(|token| one_die(token, faces)).into();
        let (dice, verdicts) = match self.stage() {
            BattleStage::Call(..) => return Request::Decision(seat_of(sides[0])),
            // The caller won, the holder won, or it was a draw.
            BattleStage::RealCards => (one_each(LARGEST_VALUE), 3),
            BattleStage::RollOff => (one_each(6), 0),
            BattleStage::Draw(_, side) => (vec![one_die(sides[side], self.cards.next_pile().len() as u16)], 0),
        };
        Request::Roll(RollRequest { dice, verdicts })
    }

    /// The share of the cards left that the caller's card beats in a category.
    pub fn chance_of_call(&self, deck: &Deck, card: usize, category: usize) -> f64 {
        let others = self.cards.next_pile();
        deck.record(card, category, others).0 as f64 / others.len().max(1) as f64
    }
}

pub fn resolve(writer: &mut Writer, sides: Sides, input: Input<Action>) {
    let game = Dash::clone(writer);
    let seats = sides.map(seat_of);
    let (values, ordering) = match (game.stage(), input) {
        (BattleStage::RealCards, Input::Verdict(index)) => return decide(writer, sides.get(index).copied()),
        (BattleStage::RealCards | BattleStage::RollOff, Input::Rolled(faces)) => {
            ([0, 1].map(|side| f64::from(faces[side][0])), faces[0][0].partial_cmp(&faces[1][0]))
        }
        (BattleStage::Call(deck, _), Input::Act(Action::Call(category))) if category < deck.categories.len() => {
            return writer.record(Fact::Called { seat: seats[0], category });
        }
        (BattleStage::Draw(deck, side), Input::Rolled(faces)) => {
            if game.cards.pile.is_empty() {
                writer.record(Fact::Reshuffled);
            }
            let card = game.cards.next_pile()[usize::from(faces[0][0]) - 1];
            writer.record(Fact::Drew { seat: seats[side], card });
            let (1, Some(category), Some(&called)) = (side, game.cards.category, game.cards.drawn.last()) else {
                return;
            };
            ([called, card].map(|card| deck.cards[card].values[category]), deck.compare([called, card], category))
        }
        _ => return,
    };
    if matches!(game.stage(), BattleStage::RollOff) {
        writer.record(Fact::Rolled([0, 1].map(|side| (seats[side], values[side] as u16)).into()));
    } else {
        writer.record(Fact::Compared([0, 1].map(|side| (seats[side], values[side]))));
    }
    let winner = match ordering {
        Some(Ordering::Greater) => Some(sides[0]),
        Some(Ordering::Less) => Some(sides[1]),
        _ => None,
    };
    decide(writer, winner);
}

/// Either winner is boosted at once (D10). A draw leaves the battle to go on.
fn decide(writer: &mut Writer, winner: Option<Token>) {
    let Some(winner) = winner else { return writer.record(Fact::Tied) };
    writer.record(Fact::BattleWon(winner));
    writer.record(Fact::Settled);
    let hop = writer.position().forwards(winner, BOOST);
    carry(writer, hop, MoveKind::Boost);
}
