//! How a game is chosen, laid out and begun.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Problem;
use crate::game_text::GameText;
use crate::menu::{Choices, Menu};
use crate::rng::SeededRng;
use crate::rules::GameRules;
use crate::setup::{Check, Layout, Needed, Purpose, Setup};

/// Everything about a game before its first roll.
pub trait GameSetup: GameRules {
    /// Each built-in GAME name, with the [`Menu`] options that it stands for.
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])];

    /// Stats, squads, board and house rules: all that is in [`Setup::config`]. Recordings keep it, so it must default
    /// whatever a later version adds. Each name in it is a [`StoredName`](super::StoredName).
    type Config: Serialize + DeserializeOwned;

    /// The new-game choices, given the options ticked so far.
    fn menu(options: &[String]) -> Menu;
    /// The choices have already been held against the menu.
    fn compose(choices: &Choices) -> Result<Setup, Problem>;
    /// Reads a game file, adding some of the menu's options.
    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem>;
    /// The pieces to print and find.
    fn needs(config: &Self::Config) -> Vec<Needed>;
    /// Lays a fresh table, keeping the setup's terrain and any pieces that it has.
    fn lay_out(config: &Self::Config, setup: &Setup, rng: &mut SeededRng) -> Layout;
    /// Checks the laid table. Players may start in spite of it.
    fn inspect(config: &Self::Config, setup: &Setup) -> Vec<Check>;
    /// Takes any table: a piece that is missing is off the table until it is placed.
    fn start(config: Self::Config, setup: &Setup) -> Self;
    /// The state in which to give advice about a table with no game running.
    fn survey(config: Self::Config, setup: &Setup) -> Self {
        Self::start(config, setup)
    }
}
