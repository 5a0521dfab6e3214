//! The computer's choices. Fair play weighs each move with all that it sets off; the best also looks a roll ahead.

use tablesight_core::table::PieceId;

use super::action::Action;
use super::battle::BattleStage;
use super::config::House;
use super::course::SpaceEffect;
use super::deck::Deck;
use super::position::{BOOST, Hop, JUMP, Token, TokenPositions, seat_of};
use super::state::{Dash, MoveKind};
use crate::{Bot, GameRules, Mark, Plan, Seat, SeededRng, Strength, Tone, percent};

/// How often the caller wins a battle, having the choice of category.
const CALLER_WINS: f64 = 0.75;
/// In steps: a token in the Falcon no longer waits for an exact roll.
const HOME_BONUS: f64 = 16.0;
const VICTORY: f64 = 200.0;
/// A chain is followed through this many links, which bounds the search.
const LINKS: u8 = 3;
/// A gain on the next roll counts for a little less than one in hand.
const NEXT_ROLL: f64 = 0.9;

struct Evaluator {
    house: House,
    seats: usize,
}

impl Evaluator {
    /// In steps. One rung is as good as another, since each needs its own exact roll.
    fn progress(position: &TokenPositions, seat: Seat) -> f64 {
        let worth = |token: Token| match (position.step(token), position.lane(token)) {
            (step, lane) if step == lane.falcon() => step as f64 + HOME_BONUS,
            (step, lane) => step.min(lane.base + 2) as f64,
        };
        position.tokens_of(seat).map(worth).sum::<f64>() + if position.has_won(seat) { VICTORY } else { 0.0 }
    }

    /// A seat's lead over the average opponent.
    fn lead(&self, position: &TokenPositions, seat: Seat) -> f64 {
        let others = (0..self.seats).filter(|other| *other != seat).map(|other| Self::progress(position, other));
        Self::progress(position, seat) - others.sum::<f64>() / (self.seats - 1) as f64
    }

    /// What `value` is expected to be once a move and its chain are over.
    fn expect(
        &self,
        position: &TokenPositions,
        (hop, how): (Hop, MoveKind),
        links: u8,
        value: &dyn Fn(&TokenPositions) -> f64,
    ) -> f64 {
        let after = position.after(hop);
        let token = hop.token;
        if links == 0 || hop.to == position.step(token) {
            return value(&after);
        }
        let then = |hop, how| self.expect(&after, (hop, how), links - 1, value);
        let boosted = |winner| then(after.forwards(winner, BOOST), MoveKind::Boost);
        match self.house.meets(position, token, hop.to, how) {
            (Some(holder), _) => CALLER_WINS * boosted(token) + (1.0 - CALLER_WINS) * boosted(holder),
            (_, Some(SpaceEffect::Jump)) => then(after.forwards(token, JUMP), MoveKind::Jump),
            (_, Some(SpaceEffect::Attack)) => {
                let attack = self.greediest(
                    &after,
                    seat_of(token),
                    after.attacks(seat_of(token)),
                    MoveKind::SentBack,
                    links - 1,
                );
                attack.map_or_else(|| value(&after), |hop| then(hop, MoveKind::SentBack))
            }
            _ => value(&after),
        }
    }

    fn greediest(
        &self,
        position: &TokenPositions,
        seat: Seat,
        hops: impl Iterator<Item = Hop>,
        how: MoveKind,
        links: u8,
    ) -> Option<Hop> {
        highest(hops, |hop| self.expect(position, (*hop, how), links, &|end| self.lead(end, seat)))
    }

    /// A seat's lead, with what everybody's next roll is likely to do to it.
    fn outlook(&self, position: &TokenPositions, seat: Seat) -> f64 {
        let now = self.lead(position, seat);
        if (0..self.seats).any(|seat| position.has_won(seat)) {
            return now;
        }
        let change = |(mover, roll)| {
            let hop = self.greediest(position, mover, position.moves(mover, roll), MoveKind::Die, 1);
            hop.map_or(0.0, |hop| self.expect(position, (hop, MoveKind::Die), 1, &|end| self.lead(end, seat)) - now)
        };
        let rolls = (0..self.seats).flat_map(|mover| (1..=6).map(move |roll| (mover, roll)));
        now + NEXT_ROLL * rolls.map(change).sum::<f64>() / 6.0
    }
}

/// The first of the best.
fn highest<T>(items: impl Iterator<Item = T>, value: impl Fn(&T) -> f64) -> Option<T> {
    let valued = items.map(|item| (value(&item), item));
    valued.reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best }).map(|(_, item)| item)
}

#[derive(Debug)]
pub struct DashBot;

impl Bot<Dash> for DashBot {
    fn plan(
        &self,
        game: &Dash,
        strength: Strength,
        piece: Option<PieceId>,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        match (game.legal_actions().first()?, game.stage()) {
            (Action::Pass, _) => Some(Plan::press(Action::Pass, "No token can move, so pass.")),
            (_, BattleStage::Call(deck, card)) => game.choose_category(deck, card, strength, rng),
            _ => game.choose_move(strength, piece.and_then(|piece| game.token_of(piece)), rng),
        }
    }
}

impl Dash {
    /// `only` keeps to one token's move, if it has one.
    fn choose_move(&self, strength: Strength, only: Option<Token>, rng: &mut SeededRng) -> Option<Plan<Action>> {
        let mut choices = self.choices();
        if choices.iter().any(|(hop, _)| Some(hop.token) == only) {
            choices.retain(|(hop, _)| Some(hop.token) == only);
        }
        let evaluator = Evaluator { house: self.config.house, seats: self.seats() };
        let position = self.position();
        let seat = self.chooser();
        let by = |value: &dyn Fn(&TokenPositions) -> f64| {
            highest(choices.iter().copied(), |choice| evaluator.expect(&position, *choice, LINKS, value))
        };
        let (hop, how) = match strength {
            Strength::Random => *rng.pick(&choices)?,
            _ if choices.len() == 1 => choices[0],
            Strength::Fair => by(&|end| evaluator.lead(end, seat))?,
            Strength::Best => by(&|end| evaluator.outlook(end, seat))?,
        };
        let name = self.name(hop.token);
        let place = self.place(hop.token, hop.to);
        let deed = if how == MoveKind::SentBack {
            format!("Send {name} back to {place}")
        } else {
            format!("Move {name} to {place}")
        };
        let why = format!("{deed}{}. {}", self.remark(hop, how), self.why_move(hop, how, strength));
        let moves = (hop.to != position.step(hop.token)).then(|| self.piece_on(hop.token, hop.to));
        let marks = self.path_marks(hop, how).into_iter().map(|mark| Mark::new(mark.shape, Tone::Hint, "")).collect();
        Some(Plan { action: Action::of(how, hop, None), why, moves, marks })
    }

    fn why_move(&self, hop: Hop, how: MoveKind, strength: Strength) -> String {
        let position = self.position();
        let Hop { token, to, .. } = hop;
        let after = position.after(hop);
        let from = position.step(token);
        let lane = position.lane(token);
        let danger = |position: &TokenPositions| self.hunters(position, seat_of(token), position.cell(token)).len();
        let lucky_rolls = |position: &TokenPositions| {
            let is_lucky = |roll: &usize| {
                let hop = position.forwards(token, *roll);
                hop.to == lane.falcon()
                    || self.config.house.meets(position, token, hop.to, MoveKind::Die) != (None, None)
            };
            (1..=6).filter(is_lucky).count()
        };
        match self.config.house.meets(&position, token, to, how) {
            _ if after.has_won(seat_of(token)) => "That wins the race!".into(),
            _ if after.is_home(token) => "That is the exact roll it needs.".into(),
            _ if to == from => "That keeps the other tokens where they are.".into(),
            (Some(rival), _) => {
                format!("It battles {} there for a Super Boost, and picks the category.", self.name(rival))
            }
            (_, Some(SpaceEffect::Jump)) => format!("R2-D2 then takes it {JUMP} further."),
            (_, Some(SpaceEffect::Attack)) if after.attacks(seat_of(token)).next().is_some() => {
                "C-3PO then sends an opponent back.".into()
            }
            _ if self
                .choices()
                .iter()
                .all(|(other, _)| seat_of(other.token) == seat_of(token) && position.step(other.token) == from) =>
            {
                "There is no other move.".into()
            }
            _ if strength == Strength::Random => "It was picked by luck.".into(),
            _ if how == MoveKind::SentBack => {
                format!("That costs {} {} of its steps.", self.seat_name(seat_of(token)), from - to)
            }
            _ if to > lane.base => "Nobody can attack it on the ladder.".into(),
            _ if danger(&after) < danger(&position) => "Fewer opponents can land on it there.".into(),
            _ if lucky_rolls(&after) > lucky_rolls(&position) => {
                format!("From there, {} of the 6 rolls would reach something good.", lucky_rolls(&after))
            }
            _ => format!("No other move gains more, and it then has {} steps to go.", lane.falcon() - to),
        }
    }

    /// Knows only its own card, and which cards have been used (D12).
    fn choose_category(
        &self,
        deck: &Deck,
        card: usize,
        strength: Strength,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        let others = self.cards.next_pile();
        let strongest = |against: &[usize]| {
            highest(0..deck.categories.len(), |category| {
                let (wins, draws) = deck.record(card, *category, against);
                wins as f64 + draws as f64 / 2.0
            })
        };
        let category = match strength {
            Strength::Random => rng.below(deck.categories.len()),
            Strength::Fair => strongest(&Vec::from_iter(0..deck.cards.len()))?,
            Strength::Best => strongest(others)?,
        };
        let call = deck.call(card, category);
        let (wins, _) = deck.record(card, category, others);
        let odds = percent(self.chance_of_call(deck, card, category));
        let why = format!("Call {call}. It beats {wins} of the {} cards left ({odds}).", others.len());
        Some(Plan::press(Action::Call(category), why))
    }
}
