//! The rules, as the rest of the program asks for them.

use super::actions::Action;
use super::config::NAME;
use super::facts::{self, Fact};
use super::reason::Reason;
use super::state::GalacticHeroes;
use super::{checks, requests, resolve};
use crate::{GameRules, Input, Request};

impl GameRules for GalacticHeroes {
    const NAME: &'static str = NAME;

    type Action = Action;
    type Fact = Fact;
    type Reason = Reason;

    fn request(&self) -> Request {
        requests::request(self)
    }

    fn legal_actions(&self) -> Vec<Action> {
        requests::legal_actions(self)
    }

    fn check(&self, action: &Action) -> Result<(), Reason> {
        checks::check(self, action)
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        self.facts_of(|writer| resolve::resolve(writer, input))
    }

    fn evolve(&mut self, fact: &Fact) {
        facts::evolve(self, fact);
    }
}
