//! The words and pictures, as the rest of the program asks for them.

use tablesight_core::geometry::Spot;

use super::actions::Action;
use super::facts::Fact;
use super::reason::Reason;
use super::state::GalacticHeroes;
use super::{advice, moments, odds, offers, refusals, view, words};
use crate::{Advice, Awaiting, GameView, Moment, Note, Odds, OddsQuery, Presentation, Problem, Refusal, Threat};

impl Presentation for GalacticHeroes {
    fn awaiting(&self) -> Awaiting<Action> {
        offers::awaiting(self)
    }

    fn explain(&self, reason: &Reason) -> Refusal {
        refusals::explain(self, *reason)
    }

    fn describe(&self, fact: &Fact) -> Note {
        words::describe(self, fact)
    }

    fn moment(&self, fact: &Fact) -> Option<Moment> {
        moments::moment(self, fact)
    }

    fn view(&self) -> GameView {
        view::view(self)
    }

    fn advice(&self) -> Advice {
        advice::advice(self)
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        advice::threats(self, spot)
    }

    fn odds(query: OddsQuery) -> Result<Odds, Problem> {
        odds::quote(query)
    }
}
