//! Top Trumps Dash: a race round a loop and up a ladder, with card battles on the way.
//!
//! Comments cite the rulings D1 to D13, which docs/dash.md lists.

mod battle;
mod by_hand;
mod config;
mod course;
mod deck;
mod file;
mod flow;
mod laying;
mod offers;
mod planner;
mod position;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod words;
mod workshop;

use config::Config;
use deck::Deck;
pub use state::Dash;
use state::{Action, Fact};
pub use workshop::DashWorkshop;

use super::{
    Advice, Amendment, Awaiting, Check, Choices, Correction, Game, GameText, GameView, Generator, Input, Layout, Menu,
    Needed, Note, Plan, Problem, Purpose, Reading, Refusal, Setup, Strength, Threat,
};
use crate::geometry::Spot;
use crate::geometry::board::Snap;
use crate::table::{Piece, PieceId};

impl Game for Dash {
    const NAME: &'static str = "dash";
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[("dash", &[])];
    type Config = Config;
    type Action = Action;
    type Fact = Fact;

    fn menu(options: &[String]) -> Menu {
        config::menu(options)
    }

    fn compose(choices: &Choices) -> Result<Setup, Problem> {
        Ok(Setup::new::<Self>(&Config::chosen(choices, Deck::ours())?))
    }

    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        file::read(text, options, purpose)
    }

    fn needs(config: &Config) -> Vec<Needed> {
        laying::needs(config)
    }

    fn lay_out(config: &Config, setup: &Setup, _: &mut Generator) -> Layout {
        laying::lay_out(config, setup)
    }

    fn inspect(config: &Config, setup: &Setup) -> Vec<Check> {
        laying::inspect(config, setup)
    }

    fn start(config: Config, setup: &Setup) -> Self {
        Self::new(config, setup)
    }

    /// Shows each token where it stands, even off its way.
    fn survey(config: Config, setup: &Setup) -> Self {
        let mut game = Self::new(config, setup);
        for piece in &setup.pieces {
            game.token_of(piece.id).into_iter().for_each(|token| game.spots[token] = piece.at);
        }
        game
    }

    fn awaiting(&self) -> Awaiting<Action> {
        self.awaits()
    }

    fn check(&self, action: &Action) -> Result<(), Refusal> {
        self.permits(action)
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        flow::resolve(self, input)
    }

    fn evolve(&mut self, fact: &Fact) {
        self.apply(fact);
    }

    fn describe(&self, fact: &Fact) -> Note {
        self.note(fact)
    }

    fn pieces(&self) -> Vec<Piece> {
        self.position().tokens().filter(|_| self.tagged).map(|token| self.piece(token)).collect()
    }

    fn read_move(&self, piece: &Piece) -> Reading<Action> {
        self.reading(piece)
    }

    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        Some(self.snap(piece) == Snap::In(self.snap(wanted).likeliest()?))
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        self.amended(amendment)
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        self.ways_to_correct(piece)
    }

    fn view(&self) -> GameView {
        self.show()
    }

    fn advice(&self) -> Advice {
        Advice { pieces: self.show().pieces, marks: self.board_marks(), ..Advice::default() }
    }

    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan<Action>> {
        self.choose(strength, None, generator)
    }

    fn hint_for(&self, piece: PieceId) -> Option<Plan<Action>> {
        self.choose(Strength::Best, self.token_of(piece), &mut Generator::seeded(0))
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        self.threats_at(spot)
    }
}
