//! A game in play with its type erased. Actions and facts cross this boundary as serde values.

use std::any::Any;
use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Advice, Amendment, Awaiting, Correction, Game, GameView, Generator, Input, Note, Plan, Problem, Reading, Refusal,
    Strength, Threat,
};
use crate::geometry::Spot;
use crate::table::{Piece, PieceId};

/// Something that happened. A log needs only the fact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub fact: Value,
    pub note: Note,
}

/// Any game in play. Clones are cheap and independent, and equal when their states are.
#[derive(Debug)]
pub struct Running(Box<dyn Erased>);

impl Running {
    pub fn new(state: impl Game) -> Self {
        Self(Box::new(state))
    }

    pub fn awaiting(&self) -> Awaiting {
        self.0.awaiting()
    }

    /// Whether [`play`](Self::play) would take an input.
    pub fn check(&self, input: &Input) -> Result<(), Refusal> {
        self.0.admit(input, true)
    }

    /// Plays an input if the rules permit it. A refusal changes nothing.
    pub fn play(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        self.0.admit(input, true)?;
        self.0.resolve(input)
    }

    /// "Allow it": plays an action that the rules refuse. It must still be the kind of input awaited.
    pub fn allow(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        self.0.admit(input, false)?;
        self.0.resolve(input)
    }

    /// Replays a logged fact. It fails, changing nothing, only on a fact that this game cannot read.
    pub fn apply(&mut self, fact: &Value) -> Result<Event, Problem> {
        self.0.apply(fact)
    }

    /// The pieces that the table should hold, and where. Any other is out of play.
    pub fn pieces(&self) -> Vec<Piece> {
        self.0.pieces()
    }

    /// What it means that a piece was moved, or has arrived, to stand as given. Changes nothing.
    /// A token that now shows a face reads as the action that flips it. Read a vehicle before its rider.
    pub fn read_move(&self, piece: &Piece) -> Reading {
        self.0.read_move(piece)
    }

    /// Whether a piece stands in the same cell as `wanted`. `None` leaves that to the distance between them.
    pub fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        self.0.same_cell(piece, wanted)
    }

    /// Changes the table without anyone spending an action.
    pub fn amend(&mut self, amendment: &Amendment) -> Vec<Event> {
        self.0.amend(amendment)
    }

    /// The states that can be set by hand: a piece's or, with none, the game's.
    pub fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction> {
        self.0.corrections(piece)
    }

    /// Makes one of the present [`corrections`](Self::corrections).
    pub fn correct(&mut self, correction: &Correction) -> Result<Vec<Event>, Problem> {
        correction.facts.iter().map(|fact| self.apply(fact)).collect()
    }

    pub fn view(&self) -> GameView {
        self.0.view()
    }

    /// Ranges, every hero's actions and every enemy's plan in the present position.
    pub fn advice(&self) -> Advice {
        self.0.advice()
    }

    /// A computer player's choice. `None` unless a decision is awaited.
    pub fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan> {
        self.0.plan(strength, generator)
    }

    /// The best plan for the seat that must decide, the same however often it is asked for.
    pub fn hint(&self) -> Option<Plan> {
        self.plan(Strength::Best, &mut Generator::seeded(0))
    }

    /// The best plan that begins with this piece, if it can act, or else the best plan of all.
    pub fn hint_for(&self, piece: PieceId) -> Option<Plan> {
        self.0.hint_for(piece)
    }

    /// Who could attack a figure of the seat in turn at this spot before its next turn.
    pub fn threats(&self, spot: Spot) -> Vec<Threat> {
        self.0.threats(spot)
    }
}

impl Clone for Running {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

impl PartialEq for Running {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other.0.as_ref())
    }
}

pub(super) fn to_value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("a game's types have only text and numbers as map keys")
}

trait Erased: Any + Debug + Send + Sync {
    fn copy(&self) -> Running;
    fn equals(&self, other: &dyn Any) -> bool;
    fn awaiting(&self) -> Awaiting;
    fn admit(&self, input: &Input, by_the_rules: bool) -> Result<(), Refusal>;
    fn resolve(&mut self, input: &Input) -> Result<Vec<Event>, Refusal>;
    fn apply(&mut self, fact: &Value) -> Result<Event, Problem>;
    fn pieces(&self) -> Vec<Piece>;
    fn read_move(&self, piece: &Piece) -> Reading;
    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool>;
    fn amend(&mut self, amendment: &Amendment) -> Vec<Event>;
    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction>;
    fn view(&self) -> GameView;
    fn advice(&self) -> Advice;
    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan>;
    fn hint_for(&self, piece: PieceId) -> Option<Plan>;
    fn threats(&self, spot: Spot) -> Vec<Threat>;
}

fn typed<G: Game>(input: &Input) -> Result<Input<G::Action>, Refusal> {
    input.clone().try_map(serde_json::from_value).map_err(|_| Refusal("That is not an action in this game.".into()))
}

fn erased_plan(Plan { action, why, moves, marks }: Plan<impl Serialize>) -> Plan {
    Plan { action: to_value(action), why, moves, marks }
}

fn happen<G: Game>(state: &mut G, fact: &G::Fact) -> Event {
    let note = state.describe(fact);
    state.evolve(fact);
    Event { fact: to_value(fact), note }
}

impl<G: Game> Erased for G {
    fn copy(&self) -> Running {
        Running::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn awaiting(&self) -> Awaiting {
        Game::awaiting(self).map(to_value)
    }

    fn admit(&self, input: &Input, by_the_rules: bool) -> Result<(), Refusal> {
        let input = typed::<G>(input)?;
        Game::awaiting(self).admits(&input)?;
        match input {
            Input::Act(action) if by_the_rules => self.check(&action),
            _ => Ok(()),
        }
    }

    fn resolve(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        Ok(Game::resolve(self, typed::<G>(input)?).iter().map(|fact| happen(self, fact)).collect())
    }

    fn apply(&mut self, fact: &Value) -> Result<Event, Problem> {
        let unreadable = |error| Problem::new(format!("an event of this {} game cannot be read: {error}", G::NAME));
        Ok(happen(self, &G::Fact::deserialize(fact).map_err(unreadable)?))
    }

    fn pieces(&self) -> Vec<Piece> {
        Game::pieces(self)
    }

    fn read_move(&self, piece: &Piece) -> Reading {
        match Game::read_move(self, piece) {
            Reading::Nudge => Reading::Nudge,
            Reading::Act(action) => Reading::Act(to_value(action)),
            Reading::Unsure { question, offers } => {
                Reading::Unsure { question, offers: offers.into_iter().map(|offer| offer.map(to_value)).collect() }
            }
            Reading::Stray(refusal) => Reading::Stray(refusal),
        }
    }

    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        Game::same_cell(self, piece, wanted)
    }

    fn amend(&mut self, amendment: &Amendment) -> Vec<Event> {
        Game::amend(self, amendment).iter().map(|fact| happen(self, fact)).collect()
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction> {
        let erase = |Correction { label, facts }| Correction { label, facts: facts.iter().map(to_value).collect() };
        Game::corrections(self, piece).into_iter().map(erase).collect()
    }

    fn view(&self) -> GameView {
        Game::view(self)
    }

    fn advice(&self) -> Advice {
        Game::advice(self)
    }

    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan> {
        Game::plan(self, strength, generator).map(erased_plan)
    }

    fn hint_for(&self, piece: PieceId) -> Option<Plan> {
        Game::hint_for(self, piece).map(erased_plan)
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        Game::threats(self, spot)
    }
}
