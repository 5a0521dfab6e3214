//! A game in play with its type erased. Actions and facts cross this boundary as serde values.

use std::any::Any;
use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId};

use crate::Problem;
use crate::advice::Advice;
use crate::awaiting::Awaiting;
use crate::bot::{Bot, Plan, Strength};
use crate::input::Input;
use crate::presentation::{Note, Presentation, Threat};
use crate::refusal::Refusal;
use crate::request::Request;
use crate::rng::SeededRng;
use crate::rules::GameRules;
use crate::setup::to_value;
use crate::tabletop::{Amendment, Correction, MoveMeaning, Tabletop};
use crate::view::GameView;

/// Something that happened. A log needs only the fact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub fact: Value,
    pub note: Note,
}

/// Any game in play. Clones are cheap and independent, and equal when their states are.
#[derive(Debug)]
pub struct AnyGame(Box<dyn Erased>);

impl AnyGame {
    pub(super) fn new<G: Tabletop + Presentation>(state: G, bot: &'static dyn Bot<G>) -> Self {
        Self(Box::new(GameWithBot { state, bot }))
    }

    /// What the rules need next. Unlike [`awaiting`](Self::awaiting), it lists no offers and words nothing.
    pub fn request(&self) -> Request {
        self.0.request()
    }

    pub fn awaiting(&self) -> Awaiting {
        self.0.awaiting()
    }

    /// Whether [`play`](Self::play) would take an input.
    pub fn check(&self, input: &Input) -> Result<(), Refusal> {
        self.0.check(input)
    }

    /// Plays an input if the rules permit it. A refusal changes nothing.
    pub fn play(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        self.0.play(input)
    }

    /// "Allow it": plays an action that the rules refuse. It must still be the kind of input awaited.
    pub fn allow(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        self.0.allow(input)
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
    pub fn read_move(&self, piece: &Piece) -> MoveMeaning {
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
    pub fn plan(&self, strength: Strength, rng: &mut SeededRng) -> Option<Plan> {
        self.0.plan(strength, None, rng)
    }

    /// A plan for the seat that must decide that is made at once.
    pub fn hint(&self) -> Option<Plan> {
        self.hint_by(Strength::Best, None)
    }

    /// The same however often it is asked for. It begins with `piece`, if one is given and it can act.
    pub fn hint_by(&self, strength: Strength, piece: Option<PieceId>) -> Option<Plan> {
        self.0.plan(strength, piece, &mut SeededRng::seeded(0))
    }

    /// Who could attack a figure of the seat in turn at this spot before its next turn.
    pub fn threats(&self, spot: Spot) -> Vec<Threat> {
        self.0.threats(spot)
    }
}

impl Clone for AnyGame {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

impl PartialEq for AnyGame {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other.0.as_ref())
    }
}

trait Erased: Any + Debug + Send + Sync {
    fn copy(&self) -> AnyGame;
    fn equals(&self, other: &dyn Any) -> bool;
    fn request(&self) -> Request;
    fn awaiting(&self) -> Awaiting;
    fn check(&self, input: &Input) -> Result<(), Refusal>;
    fn play(&mut self, input: &Input) -> Result<Vec<Event>, Refusal>;
    fn allow(&mut self, input: &Input) -> Result<Vec<Event>, Refusal>;
    fn apply(&mut self, fact: &Value) -> Result<Event, Problem>;
    fn pieces(&self) -> Vec<Piece>;
    fn read_move(&self, piece: &Piece) -> MoveMeaning;
    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool>;
    fn amend(&mut self, amendment: &Amendment) -> Vec<Event>;
    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction>;
    fn view(&self) -> GameView;
    fn advice(&self) -> Advice;
    fn plan(&self, strength: Strength, piece: Option<PieceId>, rng: &mut SeededRng) -> Option<Plan>;
    fn threats(&self, spot: Spot) -> Vec<Threat>;
}

/// A game's own state, and the computer player that goes with it.
#[derive(Debug)]
struct GameWithBot<G: GameRules> {
    state: G,
    bot: &'static dyn Bot<G>,
}

impl<G: Presentation> GameWithBot<G> {
    /// The input in the game's own types, if it is the kind requested.
    fn admit(&self, input: &Input) -> Result<Input<G::Action>, Refusal> {
        let input = input.clone().try_map(serde_json::from_value);
        let input = input.map_err(|_| Refusal("That is not an action in this game.".into()))?;
        self.state.request().admits(&input).map_err(|wrong| self.state.awaiting().explain(wrong))?;
        Ok(input)
    }

    /// As `admit`, if the rules also permit it.
    fn permit(&self, input: &Input) -> Result<Input<G::Action>, Refusal> {
        let input = self.admit(input)?;
        if let Input::Act(action) = &input {
            self.state.check(action).map_err(|reason| self.state.explain(&reason))?;
        }
        Ok(input)
    }

    fn record(&mut self, fact: &G::Fact) -> Event {
        let note = Note { moment: self.state.moment(fact).map(Box::new), ..self.state.describe(fact) };
        self.state.evolve(fact);
        Event { fact: to_value(fact), note }
    }

    fn record_all(&mut self, facts: Vec<G::Fact>) -> Vec<Event> {
        facts.iter().map(|fact| self.record(fact)).collect()
    }
}

impl<G: Tabletop + Presentation> Erased for GameWithBot<G> {
    fn copy(&self) -> AnyGame {
        AnyGame::new(self.state.clone(), self.bot)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.state == self.state)
    }

    fn request(&self) -> Request {
        self.state.request()
    }

    fn awaiting(&self) -> Awaiting {
        self.state.awaiting().map(to_value)
    }

    fn check(&self, input: &Input) -> Result<(), Refusal> {
        self.permit(input).map(drop)
    }

    fn play(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        let facts = self.state.resolve(self.permit(input)?);
        Ok(self.record_all(facts))
    }

    fn allow(&mut self, input: &Input) -> Result<Vec<Event>, Refusal> {
        let facts = self.state.resolve(self.admit(input)?);
        Ok(self.record_all(facts))
    }

    fn apply(&mut self, fact: &Value) -> Result<Event, Problem> {
        let unreadable = |error| Problem::new(format!("an event of this {} game cannot be read: {error}", G::NAME));
        Ok(self.record(&G::Fact::deserialize(fact).map_err(unreadable)?))
    }

    fn pieces(&self) -> Vec<Piece> {
        self.state.pieces()
    }

    fn read_move(&self, piece: &Piece) -> MoveMeaning {
        match self.state.read_move(piece) {
            MoveMeaning::Nudge => MoveMeaning::Nudge,
            MoveMeaning::Act(action) => MoveMeaning::Act(to_value(action)),
            MoveMeaning::Unsure { question, offers } => {
                MoveMeaning::Unsure { question, offers: offers.into_iter().map(|offer| offer.map(to_value)).collect() }
            }
            MoveMeaning::Stray(reason) => MoveMeaning::Stray(self.state.explain(&reason)),
        }
    }

    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        self.state.same_cell(piece, wanted)
    }

    fn amend(&mut self, amendment: &Amendment) -> Vec<Event> {
        let facts = self.state.amend(amendment);
        self.record_all(facts)
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction> {
        let erase = |Correction { label, facts }| Correction { label, facts: facts.iter().map(to_value).collect() };
        self.state.corrections(piece).into_iter().map(erase).collect()
    }

    fn view(&self) -> GameView {
        self.state.view()
    }

    fn advice(&self) -> Advice {
        self.state.advice()
    }

    fn plan(&self, strength: Strength, piece: Option<PieceId>, rng: &mut SeededRng) -> Option<Plan> {
        self.bot.plan(&self.state, strength, piece, rng).map(|plan| plan.map(to_value))
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        self.state.threats(spot)
    }
}
