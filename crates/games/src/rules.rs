//! The rules of a game: what may happen, and what follows from it.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::input::Input;
use crate::request::Request;

/// One set of rules. The implementing type is the state of a game in play.
///
/// Dice and secrets are inputs, so the state holds nothing that the players may not know, and any seat may be asked at
/// any time, so it holds a stack of pending steps. Only [`evolve`](Self::evolve) changes it.
pub trait GameRules: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// The `rules` of a game file.
    const NAME: &'static str;

    type Action: Clone + Debug + PartialEq + Serialize + DeserializeOwned;
    /// Recordings keep these, so a variant never changes its name or meaning.
    type Fact: Clone + Debug + Serialize + DeserializeOwned;
    /// Why an action or a move is refused.
    type Reason: Clone + Debug + PartialEq;

    fn request(&self) -> Request;
    /// The choices of the seat that must decide: at least one while a decision is requested, and none otherwise.
    /// Where a piece may go anywhere in a region, one move stands for all of them.
    fn legal_actions(&self) -> Vec<Self::Action>;
    /// Only called while a decision is requested. It takes every legal action, and may take more: a move to another
    /// place in the region, or an action that skips a step which goes without saying.
    fn check(&self, action: &Self::Action) -> Result<(), Self::Reason>;
    /// The facts that follow, up to the next request. The input is of the kind requested, but an action may be one
    /// that `check` refuses and the players allow: do the nearest sensible thing, or nothing.
    fn resolve(&self, input: Input<Self::Action>) -> Vec<Self::Fact>;
    /// Applies no rule and never fails, even for a fact about a piece that does not exist.
    fn evolve(&mut self, fact: &Self::Fact);

    /// The game that an input leads to.
    fn after(&self, input: Input<Self::Action>) -> Self {
        let mut next = self.clone();
        for fact in self.resolve(input) {
            next.evolve(&fact);
        }
        next
    }
}

/// Collects facts while keeping a copy of the state up to date with them, for writing [`GameRules::resolve`].
pub struct FactWriter<G: GameRules> {
    state: G,
    facts: Vec<G::Fact>,
}

impl<G: GameRules> FactWriter<G> {
    pub fn new(state: &G) -> Self {
        Self { state: state.clone(), facts: Vec::new() }
    }

    pub fn record(&mut self, fact: G::Fact) {
        self.state.evolve(&fact);
        self.facts.push(fact);
    }

    pub fn into_facts(self) -> Vec<G::Fact> {
        self.facts
    }

    pub fn into_state(self) -> G {
        self.state
    }
}

impl<G: GameRules> std::ops::Deref for FactWriter<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.state
    }
}
