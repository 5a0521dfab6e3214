//! A battle, with the family's real cards or the program's deck.

use std::cmp::Ordering;

use super::deck::Deck;
use super::flow::{Race, carry};
use super::position::{BOOST, Token, seat_of};
use super::state::{Action, Dash, Fact, How};
use crate::games::{Awaiting, Die, Icon, Input, Offer, Roll, Throw, Verdict};

/// The largest value that can be typed from a real card.
const LARGEST_VALUE: u16 = 9999;

/// The caller, who landed, and the holder, who was there.
pub type Sides = [Token; 2];

enum Stage<'a> {
    RealCards,
    /// This side draws.
    Draw(&'a Deck, usize),
    /// The caller chooses a category for this card.
    Call(&'a Deck, usize),
    /// Draws have used every card (D11).
    RollOff,
}

impl Dash {
    fn stage(&self) -> Stage<'_> {
        let (Some(deck), cards) = (&self.config.deck, &self.cards) else { return Stage::RealCards };
        let (side, left) = (cards.drawn.len() % 2, cards.pile.len() + cards.discards.len());
        match (cards.drawn.first(), cards.category) {
            (Some(card), None) => Stage::Call(deck, *card),
            _ if left + side < 2 => Stage::RollOff,
            _ => Stage::Draw(deck, side),
        }
    }

    pub fn battle_awaits(&self, sides: Sides) -> Awaiting<Action> {
        let [caller, holder] = sides.map(|token| self.seat_name(seat_of(token)));
        let throw = |token: Token, die| Throw {
            label: self.seat_name(seat_of(token)).into(),
            seat: Some(seat_of(token)),
            die,
            count: 1,
        };
        let both = |die: Die| sides.map(|token| throw(token, die.clone())).into();
        let roll = |why, throws| Roll { why, throws, verdicts: Vec::new() };
        Awaiting::Chance(match self.stage() {
            Stage::RealCards => {
                let why = format!("Battle! {caller} and {holder} each draw a card, and {caller} picks the category.");
                let verdict = |label, icon| Verdict { label, icon, odds: None };
                let won = |name| verdict(format!("{name} won"), Icon::Star);
                let verdicts = vec![won(caller), won(holder), verdict("A draw".into(), Icon::Card)];
                let again = format!("A draw! {caller} and {holder} each draw another card, for the same category.");
                Roll { verdicts, ..roll(if self.cards.tied { again } else { why }, both(Die::Numbered(LARGEST_VALUE))) }
            }
            Stage::RollOff => roll("Every card was a draw! The higher roll wins the battle.".into(), both(Die::D6)),
            Stage::Draw(deck, side) => {
                let faces = self.cards.next_pile().iter().map(|card| (Icon::Card, deck.cards[*card].name.clone()));
                let why = match (side, self.cards.category.zip(self.cards.drawn.last())) {
                    (1, Some((category, card))) => {
                        format!("{caller} has {}. {holder}, draw a card to beat it!", deck.call(*card, category))
                    }
                    (_, Some(_)) => format!("A draw! {caller}, draw another card for the same category."),
                    _ => format!("Battle! {caller} landed on {holder}. {caller}, draw a card."),
                };
                roll(why, vec![throw(sides[side], Die::Pictured(faces.collect()))])
            }
            Stage::Call(deck, card) => {
                let others = self.cards.next_pile();
                let offer = |category| Offer {
                    odds: Some(deck.record(card, category, others).0 as f64 / others.len().max(1) as f64),
                    ..Offer::press(Action::Call(category), deck.call(card, category), Icon::Card)
                };
                let offers = (0..deck.categories.len()).map(offer).collect();
                return Awaiting::Decide { seat: seat_of(sides[0]), offers };
            }
        })
    }
}

pub fn resolve(race: &mut Race, sides: Sides, input: Input<Action>) {
    let (game, seats) = (Dash::clone(race), sides.map(seat_of));
    let (values, ordering) = match (game.stage(), input) {
        (Stage::RealCards, Input::Verdict(index)) => return decide(race, sides.get(index).copied()),
        (Stage::RealCards | Stage::RollOff, Input::Rolled(faces)) => {
            ([0, 1].map(|side| f64::from(faces[side][0])), faces[0][0].partial_cmp(&faces[1][0]))
        }
        (Stage::Call(deck, _), Input::Act(Action::Call(category))) if category < deck.categories.len() => {
            return race.record(Fact::Called { seat: seats[0], category });
        }
        (Stage::Draw(deck, side), Input::Rolled(faces)) => {
            if game.cards.pile.is_empty() {
                race.record(Fact::Reshuffled);
            }
            let card = game.cards.next_pile()[usize::from(faces[0][0]) - 1];
            race.record(Fact::Drew { seat: seats[side], card });
            let (1, Some(category), Some(&called)) = (side, game.cards.category, game.cards.drawn.last()) else {
                return;
            };
            ([called, card].map(|card| deck.cards[card].values[category]), deck.compare([called, card], category))
        }
        _ => return,
    };
    if matches!(game.stage(), Stage::RollOff) {
        race.record(Fact::Rolled([0, 1].map(|side| (seats[side], values[side] as u16)).into()));
    } else {
        race.record(Fact::Compared([0, 1].map(|side| (seats[side], values[side]))));
    }
    let winner = match ordering {
        Some(Ordering::Greater) => Some(sides[0]),
        Some(Ordering::Less) => Some(sides[1]),
        _ => None,
    };
    decide(race, winner);
}

/// Either winner is boosted at once (D10). A draw leaves the battle to go on.
fn decide(race: &mut Race, winner: Option<Token>) {
    let Some(winner) = winner else { return race.record(Fact::Tied) };
    race.record(Fact::BattleWon(winner));
    race.record(Fact::Settled);
    let hop = race.position().forwards(winner, BOOST);
    carry(race, hop, How::Boost);
}
