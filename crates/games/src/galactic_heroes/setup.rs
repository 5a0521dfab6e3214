//! How a game is chosen, laid out and begun.

use super::config::{Config, NAME};
use super::state::GalacticHeroes;
use super::{file, inspect, layout, squads};
use crate::{Check, Choices, GameSetup, GameText, Layout, Menu, Needed, Problem, Purpose, SeededRng, Setup};

impl GameSetup for GalacticHeroes {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[
        (NAME, &[]),
        ("prison-break", &["prison-break"]),
        ("sabotage", &["sabotage"]),
        ("breakout", &["breakout"]),
        ("loot", &["loot"]),
        ("starter", &["starter"]),
    ];

    type Config = Config;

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

    fn lay_out(config: &Config, setup: &Setup, rng: &mut SeededRng) -> Layout {
        layout::lay_out(config, setup, rng)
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
}
