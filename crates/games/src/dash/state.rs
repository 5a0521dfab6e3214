//! A race in play, and the facts that change it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::PlacedBoard;

use super::config::Config;
use super::course::LaneStep;
use super::position::{Steps, Token, TokenPositions};
use crate::{Outcome, Seat};

#[derive(Clone, Debug, PartialEq)]
pub struct Dash {
    pub config: Arc<Config>,
    pub board: Arc<PlacedBoard>,
    pub corners: Vec<Spot>,
    /// The camera follows the tokens.
    pub tagged: bool,
    pub steps: Steps,
    /// Where each token stands within its space.
    pub spots: Vec<Spot>,
    /// Who went first, and so begins each round.
    pub first: Seat,
    pub turn: Seat,
    pub round: u32,
    /// The last is what the game waits for. With none, it waits for the die.
    pub pending: Vec<Pending>,
    pub cards: Cards,
    pub shown: LatestRoll,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pending {
    /// These seats roll to see who starts.
    Opening(Vec<Seat>),
    /// The seat in turn moves a token this far.
    Move(usize),
    /// The rules move a token, and someone must carry it there.
    Carry {
        token: Token,
        to: LaneStep,
        how: MoveKind,
    },
    /// C-3PO lets this token's owner choose an opponent.
    Attack(Token),
    /// The token uses the action space at this step, if it is still there.
    Action {
        token: Token,
        step: LaneStep,
    },
    Battle {
        caller: Token,
        holder: Token,
    },
}

/// Why a token moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MoveKind {
    Die,
    Jump,
    Boost,
    SentBack,
    ByHand,
}

/// Where each card of the program's deck is. The pile has no order, since each draw is a roll.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cards {
    pub pile: Vec<usize>,
    pub discards: Vec<usize>,
    /// Those drawn in this battle: the caller's, the holder's, and so on through any draws.
    pub drawn: Vec<usize>,
    pub category: Option<usize>,
    /// This battle has had a draw, with whichever cards.
    pub tied: bool,
}

/// The latest dice or cards, for the screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LatestRoll {
    pub dice: Vec<(Seat, u16)>,
    pub cards: Vec<(Seat, usize)>,
    pub comparison: Option<Comparison>,
}

/// The two values of a battle, the caller's first, and their category if the program holds the cards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub values: [(Seat, f64); 2],
    pub category: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Rolled(Vec<(Seat, u16)>),
    WentFirst(Seat),
    TurnBegan {
        seat: Seat,
        round: u32,
    },
    Queued(Pending),
    Settled,
    Passed(Seat),
    Moved {
        token: Token,
        to: LaneStep,
        at: Spot,
        how: MoveKind,
    },
    Nudged {
        token: Token,
        at: Spot,
    },
    Removed(Token),
    Reshuffled,
    Drew {
        seat: Seat,
        card: usize,
    },
    Called {
        seat: Seat,
        category: usize,
    },
    /// The two values, the caller's first.
    Compared([(Seat, f64); 2]),
    Tied,
    BattleWon(Token),
    BoardMoved(Vec<Spot>),
    Ended(Outcome),
}

impl Dash {
    pub fn position(&self) -> TokenPositions<'_> {
        TokenPositions { course: &self.config.course, steps: self.steps }
    }

    pub fn seats(&self) -> usize {
        self.config.players.len()
    }

    pub fn is_in_game(&self, token: Token) -> bool {
        self.steps.get(token).is_some_and(Option::is_some)
    }

    pub fn is_step_of(&self, token: Token, step: LaneStep) -> bool {
        self.config.racer(token).is_some() && step <= self.position().lane(token).falcon()
    }

    pub fn is_category(&self, category: usize) -> bool {
        self.config.deck.as_ref().is_some_and(|deck| category < deck.categories.len())
    }

    /// Whether something pending speaks only of seats, tokens and steps that this game has.
    fn knows(&self, pending: &Pending) -> bool {
        match *pending {
            Pending::Opening(ref seats) => !seats.is_empty() && seats.iter().all(|seat| *seat < self.seats()),
            Pending::Move(roll) => (1..=6).contains(&roll),
            Pending::Carry { token, to: step, .. } | Pending::Action { token, step } => self.is_step_of(token, step),
            Pending::Attack(token) => self.is_step_of(token, 0),
            Pending::Battle { caller, holder } => self.is_step_of(caller, 0) && self.is_step_of(holder, 0),
        }
    }

    pub fn apply(&mut self, fact: &Fact) {
        match *fact {
            Fact::Rolled(ref dice) => self.shown = LatestRoll { dice: dice.clone(), ..LatestRoll::default() },
            Fact::WentFirst(seat) if seat < self.seats() => self.first = seat,
            Fact::TurnBegan { seat, round } if seat < self.seats() => {
                self.turn = seat;
                self.round = round;
                self.pending.clear();
                self.shown.dice.clear();
                self.cards.discard();
            }
            Fact::Queued(ref pending) if self.knows(pending) => self.pending.push(pending.clone()),
            Fact::Settled => {
                self.pending.pop();
                self.cards.discard();
            }
            Fact::Moved { token, to, at, .. } if self.is_step_of(token, to) => {
                self.steps[token] = Some(to);
                self.spots[token] = at;
            }
            Fact::Nudged { token, at } if self.is_in_game(token) => self.spots[token] = at,
            Fact::Removed(token) if self.is_in_game(token) => self.steps[token] = None,
            Fact::Reshuffled => self.cards.pile.append(&mut self.cards.discards),
            Fact::Drew { seat, card } if self.cards.pile.contains(&card) => {
                if self.cards.drawn.len().is_multiple_of(2) {
                    self.shown = LatestRoll::default();
                }
                self.cards.pile.retain(|other| *other != card);
                self.cards.drawn.push(card);
                self.shown.cards.push((seat, card));
            }
            Fact::Called { category, .. } if self.is_category(category) => self.cards.category = Some(category),
            Fact::Compared(values) => {
                self.shown.dice.clear();
                self.shown.comparison = Some(Comparison { values, category: self.cards.category });
            }
            Fact::Tied => self.cards.tied = true,
            Fact::BoardMoved(ref corners) => {
                self.board = Arc::new(self.config.course.board.clone().placed(corners));
                self.corners.clone_from(corners);
            }
            Fact::Ended(ref outcome) => self.outcome = Some(outcome.clone()),
            _ => {}
        }
    }
}

impl Cards {
    fn discard(&mut self) {
        self.discards.append(&mut self.drawn);
        self.category = None;
        self.tied = false;
    }

    /// The cards from which the next draw comes.
    pub fn next_pile(&self) -> &[usize] {
        if self.pile.is_empty() { &self.discards } else { &self.pile }
    }
}
