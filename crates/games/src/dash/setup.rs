//! How a race is chosen, laid out and begun.

use super::config::{self, Config, NAME};
use super::deck::Deck;
use super::state::Dash;
use super::{file, laying};
use crate::{Check, Choices, GameSetup, GameText, Layout, Menu, Needed, Problem, Purpose, SeededRng, Setup};

impl GameSetup for Dash {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[(NAME, &[])];

    type Config = Config;

    fn menu(options: &[String]) -> Menu {
        config::menu(options)
    }

    fn compose(choices: &Choices) -> Result<Setup, Problem> {
        Ok(Setup::new(NAME, &Config::chosen(choices, Deck::ours())?))
    }

    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        file::read(text, options, purpose)
    }

    fn needs(config: &Config) -> Vec<Needed> {
        laying::needs(config)
    }

    fn lay_out(config: &Config, setup: &Setup, _: &mut SeededRng) -> Layout {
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
            if let Some(token) = game.token_of(piece.id) {
                game.spots[token] = piece.at;
            }
        }
        game
    }
}
