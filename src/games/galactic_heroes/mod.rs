//! Galactic Heroes: heroes explore a table of face-down tokens, and whoever collects the most wins.
//!
//! docs/galactic-heroes.md gives the rules as they are played here.

mod actions;
mod advice;
mod by_hand;
mod config;
mod enemies;
mod facts;
mod file;
mod flow;
mod footing;
mod inspect;
mod layout;
mod measure;
mod odds;
mod offers;
mod planner;
mod resolve;
mod sight;
mod squads;
mod start;
mod state;
#[cfg(test)]
mod tests;
mod trial;
mod view;
mod walking;
mod way_round;
mod words;

use self::actions::Action;
use self::config::Config;
use self::facts::Fact;
pub use self::state::GalacticHeroes;
use crate::games::{
    Advice, Amendment, Awaiting, Check, Choices, Correction, Game, GameText, GameView, Generator, Input, Layout, Menu,
    Needed, Note, Odds, OddsQuery, Plan, Problem, Purpose, Reading, Refusal, Scribe, Setup, Strength, Threat,
};
use crate::geometry::Spot;
use crate::table::{Piece, PieceId};

/// A copy of the state that facts are being written to.
type Play = Scribe<GalacticHeroes>;

impl GalacticHeroes {
    /// The facts of a change, and of all that then follows by itself.
    fn facts_of(&self, change: impl FnOnce(&mut Play)) -> Vec<Fact> {
        let mut play = Scribe::new(self);
        change(&mut play);
        flow::advance(&mut play);
        play.into_facts()
    }
}

impl Game for GalacticHeroes {
    const NAME: &'static str = "galactic-heroes";
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[
        (Self::NAME, &[]),
        ("prison-break", &["prison-break"]),
        ("sabotage", &["sabotage"]),
        ("breakout", &["breakout"]),
        ("loot", &["loot"]),
    ];

    type Config = Config;
    type Action = Action;
    type Fact = Fact;

    fn menu(options: &[String]) -> Menu {
        squads::menu(options)
    }

    fn compose(choices: &Choices) -> Result<Setup, Problem> {
        squads::compose(choices)
    }

    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        text.parse::<file::GameFile>()?.into_setup(text, options, purpose)
    }

    fn needs(config: &Config) -> Vec<Needed> {
        layout::needs(config)
    }

    fn lay_out(config: &Config, setup: &Setup, generator: &mut Generator) -> Layout {
        layout::lay_out(config, setup, generator)
    }

    fn inspect(config: &Config, setup: &Setup) -> Vec<Check> {
        inspect::inspect(config, setup)
    }

    fn start(config: Config, setup: &Setup) -> Self {
        Self::new(config, setup, Purpose::Play)
    }

    fn survey(config: Config, setup: &Setup) -> Self {
        Self::new(config, setup, Purpose::Advise)
    }

    fn odds(query: OddsQuery) -> Result<Odds, Problem> {
        odds::quote(query)
    }

    fn awaiting(&self) -> Awaiting<Action> {
        offers::awaiting(self)
    }

    fn check(&self, action: &Action) -> Result<(), Refusal> {
        actions::check(self, action)
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        self.facts_of(|play| resolve::resolve(play, input))
    }

    fn evolve(&mut self, fact: &Fact) {
        facts::evolve(self, fact);
    }

    fn describe(&self, fact: &Fact) -> Note {
        words::describe(self, fact)
    }

    fn pieces(&self) -> Vec<Piece> {
        self.on_table().cloned().collect()
    }

    fn read_move(&self, piece: &Piece) -> Reading<Action> {
        by_hand::read_move(self, piece)
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        self.facts_of(|play| by_hand::amend(play, amendment))
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        by_hand::corrections(self, piece)
    }

    fn view(&self) -> GameView {
        view::view(self)
    }

    fn advice(&self) -> Advice {
        advice::advice(self)
    }

    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan<Action>> {
        planner::plan(self, strength, None, generator)
    }

    fn hint_for(&self, piece: PieceId) -> Option<Plan<Action>> {
        planner::plan(self, Strength::Best, Some(piece), &mut Generator::seeded(0))
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        enemies::threats(self, spot)
    }
}
