//! What the race waits for, and the buttons that answer it.

use super::action::Action;
use super::battle::{BattleStage, Sides};
use super::position::{Hop, seat_of};
use super::state::{Dash, MoveKind, Pending};
use crate::{
    Awaiting, Chore, Dice, Die, GameRules, Gesture, Icon, Offer, Region, Request, Roll, RollKind, RollRequest, Throw,
    Verdict,
};

impl Dash {
    pub fn awaited(&self) -> Awaiting<Action> {
        match (self.request(), self.pending.last()) {
            (Request::Over(outcome), _) => Awaiting::Over(outcome),
            (Request::Decision(seat), _) => Awaiting::Decide { seat, offers: self.offers() },
            (Request::Roll(roll), _) => Awaiting::Chance(self.roll_for(roll)),
            (Request::Chore(task), Some(&Pending::Carry { token, to, how })) => {
                Awaiting::Chore(Chore { text: self.carry_words(token, to, how), task })
            }
            (Request::Chore(_) | Request::Reveal(_), _) => unreachable!("a race asks only for tokens to be carried"),
        }
    }

    pub fn offers(&self) -> Vec<Offer<Action>> {
        let choices = self.choices();
        let offer = |action: Action| match (&action, self.stage()) {
            (&Action::Call(category), BattleStage::Call(deck, card)) => Offer {
                odds: Some(self.chance_of_call(deck, card, category)),
                ..Offer::press(action, deck.call(card, category), Icon::Card)
            },
            _ => match choices.iter().find(|(hop, how)| Action::of(*how, *hop, None) == action) {
                Some(&(hop, how)) => self.offer(hop, how),
                None => Offer::press(action, "Pass", Icon::Next),
            },
        };
        self.legal_actions().into_iter().map(offer).collect()
    }

    pub fn offer(&self, hop: Hop, how: MoveKind) -> Offer<Action> {
        let Hop { token, to, .. } = hop;
        let id = self.piece(hop.token).id;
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

    fn roll_for(&self, request: RollRequest) -> Roll {
        let throw = |dice: Dice| Throw::numbered(self.seat_name(dice.seat.unwrap_or(self.turn)), dice);
        let throws = request.dice.into_iter().map(throw).collect();
        let why = match self.pending.last() {
            Some(&Pending::Battle { caller, holder }) => return self.battle_roll([caller, holder], throws),
            Some(Pending::Opening(_)) if self.shown.dice.is_empty() => "Everyone rolls. The highest goes first.".into(),
            Some(Pending::Opening(_)) => "A tie! Roll again to see who goes first.".into(),
            _ => format!("{}, roll the die.", self.seat_name(self.turn)),
        };
        Roll::of_dice(why, throws, Vec::new())
    }

    fn battle_roll(&self, sides: Sides, mut throws: Vec<Throw>) -> Roll {
        let [caller, holder] = sides.map(|token| self.seat_name(seat_of(token)));
        match self.stage() {
            BattleStage::RealCards => {
                let why = if self.cards.tied {
                    format!("A draw! {caller} and {holder} each draw another card, for the same category.")
                } else {
                    format!("Battle! {caller} and {holder} each draw a card, and {caller} picks the category.")
                };
                let verdict = |label, icon| Verdict { label, icon, odds: None };
                let won = |name| verdict(format!("{name} won"), Icon::Star);
                let verdicts = vec![won(caller), won(holder), verdict("A draw".into(), Icon::Card)];
                Roll { kind: RollKind::RealCards, ..Roll::of_dice(why, throws, verdicts) }
            }
            BattleStage::Draw(deck, side) => {
                let why = match (side, self.cards.category.zip(self.cards.drawn.last())) {
                    (1, Some((category, card))) => {
                        format!("{caller} has {}. {holder}, draw a card to beat it!", deck.call(*card, category))
                    }
                    (_, Some(_)) => format!("A draw! {caller}, draw another card for the same category."),
                    _ => format!("Battle! {caller} landed on {holder}. {caller}, draw a card."),
                };
                let faces = self.cards.next_pile().iter().map(|card| (Icon::Card, self.card_name(*card).into()));
                throws[0].die = Die::Pictured(faces.collect());
                Roll { kind: RollKind::Deck, ..Roll::of_dice(why, throws, Vec::new()) }
            }
            _ => Roll::of_dice("Every card was a draw! The higher roll wins the battle.", throws, Vec::new()),
        }
    }
}
