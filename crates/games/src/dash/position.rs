//! Where the tokens are, and where a move would take one. It is small enough for the planner to copy freely.

use tablesight_core::geometry::board::CellId;

use super::course::{Course, Lane, LaneStep, MOST_SEATS, SpaceEffect};
use crate::Seat;

pub const MOST_TOKENS: usize = 4;
pub const JUMP: usize = 6;
pub const SETBACK: usize = 6;
pub const BOOST: usize = 10;

/// A seat's tokens are numbered from four times the seat.
pub type Token = usize;
/// By token. `None` for one that is not in the game.
pub type Steps = [Option<LaneStep>; MOST_SEATS * MOST_TOKENS];

pub fn seat_of(token: Token) -> Seat {
    token / MOST_TOKENS
}

#[derive(Clone, Copy)]
pub struct TokenPositions<'a> {
    pub course: &'a Course,
    pub steps: Steps,
}

/// A move, after any stopping short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    pub token: Token,
    pub to: LaneStep,
    /// Spaces counted, bounce included. None are if the way is blocked.
    pub counted: usize,
}

impl<'a> TokenPositions<'a> {
    pub fn lane(&self, token: Token) -> &'a Lane {
        &self.course.lanes[seat_of(token)]
    }

    pub fn step(&self, token: Token) -> LaneStep {
        self.steps[token].unwrap_or_default()
    }

    pub fn cell(&self, token: Token) -> CellId {
        self.lane(token).cells[self.step(token)]
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token> + '_ {
        (0..self.steps.len()).filter(|token| self.steps[*token].is_some())
    }

    pub fn tokens_of(&self, seat: Seat) -> impl Iterator<Item = Token> + '_ {
        (seat * MOST_TOKENS..(seat + 1) * MOST_TOKENS).filter(|token| self.steps[*token].is_some())
    }

    pub fn is_home(&self, token: Token) -> bool {
        self.step(token) == self.lane(token).falcon()
    }

    pub fn has_won(&self, seat: Seat) -> bool {
        self.tokens_of(seat).next().is_some() && self.tokens_of(seat).all(|token| self.is_home(token))
    }

    pub fn after(mut self, hop: Hop) -> Self {
        self.steps[hop.token] = Some(hop.to);
        self
    }

    /// The other tokens on one of a token's steps.
    pub fn others_at(&self, token: Token, step: LaneStep) -> impl Iterator<Item = Token> + '_ {
        let cell = self.lane(token).cells[step];
        self.tokens().filter(move |other| *other != token && self.cell(*other) == cell)
    }

    /// Any two tokens fill a space or a rung (D8).
    fn has_room(&self, token: Token, step: LaneStep) -> bool {
        step == 0 || step == self.lane(token).falcon() || self.others_at(token, step).count() < 2
    }

    fn shortened(&self, token: Token, by: usize, end: impl Fn(usize) -> LaneStep) -> Hop {
        let counted = (1..=by).rfind(|counted| self.has_room(token, end(*counted)));
        Hop { token, to: counted.map_or(self.step(token), end), counted: counted.unwrap_or(0) }
    }

    pub fn forwards(&self, token: Token, by: usize) -> Hop {
        let by = if self.is_home(token) { 0 } else { by };
        self.shortened(token, by, |counted| self.lane(token).ahead(self.step(token), counted))
    }

    pub fn backwards(&self, token: Token) -> Hop {
        self.shortened(token, SETBACK, |counted| self.step(token).saturating_sub(counted))
    }

    /// What a seat can do with a roll.
    pub fn moves(&self, seat: Seat, roll: usize) -> impl Iterator<Item = Hop> + '_ {
        self.tokens_of(seat).map(move |token| self.forwards(token, roll)).filter(|hop| hop.counted > 0)
    }

    /// What a seat can do with C-3PO: any opponent on the loop, ladder bases included (D6).
    pub fn attacks(&self, seat: Seat) -> impl Iterator<Item = Hop> + '_ {
        let is_open = move |token: &Token| seat_of(*token) != seat && self.lane(*token).is_shared(self.step(*token));
        self.tokens().filter(is_open).map(|token| self.backwards(token))
    }

    /// The opponent that a token must battle on arriving at a step.
    pub fn rival_at(&self, token: Token, step: LaneStep) -> Option<Token> {
        let is_shared = self.lane(token).is_shared(step);
        self.others_at(token, step).find(|other| is_shared && seat_of(*other) != seat_of(token))
    }

    pub fn effect_at(&self, token: Token, step: LaneStep) -> Option<SpaceEffect> {
        self.course.effect(self.lane(token).cells[step])
    }

    /// What a seat has to show if the game is cut short: tokens home, then steps taken (D13).
    pub fn standing(&self, seat: Seat) -> (usize, usize) {
        let home = self.tokens_of(seat).filter(|token| self.is_home(*token)).count();
        (home, self.tokens_of(seat).map(|token| self.step(token)).sum())
    }
}
