//! What a position in the race is worth, and a move with all that it sets off.

use super::config::House;
use super::course::SpaceEffect;
use super::position::{BOOST, Hop, JUMP, Token, TokenPositions, seat_of};
use super::state::{Dash, MoveKind};
use crate::Seat;

/// How often the caller wins a battle, having the choice of category.
pub const CALLER_WINS: f64 = 0.75;
/// In steps: a token in the Falcon no longer waits for an exact roll.
const HOME_BONUS: f64 = 16.0;
const VICTORY: f64 = 200.0;
/// A chain is followed through this many links, which bounds the search.
pub const LINKS: u8 = 3;
/// A gain on the next roll counts for a little less than one in hand.
const NEXT_ROLL: f64 = 0.9;

pub struct Evaluator {
    house: House,
    seats: usize,
}

impl Evaluator {
    pub fn of(game: &Dash) -> Self {
        Self { house: game.config.house, seats: game.seats() }
    }

    /// In steps. One rung is as good as another, since each needs its own exact roll.
    fn progress(position: &TokenPositions, seat: Seat) -> f64 {
        let worth = |token: Token| match (position.step(token), position.lane(token)) {
            (step, lane) if step == lane.falcon() => step as f64 + HOME_BONUS,
            (step, lane) => step.min(lane.base + 2) as f64,
        };
        position.tokens_of(seat).map(worth).sum::<f64>() + if position.has_won(seat) { VICTORY } else { 0.0 }
    }

    /// A seat's lead over the average opponent.
    pub fn lead(&self, position: &TokenPositions, seat: Seat) -> f64 {
        let others = (0..self.seats).filter(|other| *other != seat).map(|other| Self::progress(position, other));
        Self::progress(position, seat) - others.sum::<f64>() / (self.seats - 1) as f64
    }

    /// What `value` is expected to be once a move and its chain are over.
    pub fn expect(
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
    pub fn outlook(&self, position: &TokenPositions, seat: Seat) -> f64 {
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
pub fn highest<T>(items: impl Iterator<Item = T>, value: impl Fn(&T) -> f64) -> Option<T> {
    let valued = items.map(|item| (value(&item), item));
    valued.reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best }).map(|(_, item)| item)
}
