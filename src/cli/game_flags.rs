//! `--game` and `--with`, for the commands that look at a table.

use std::path::PathBuf;

use anyhow::Result;

use tablesight_games::{Purpose, Setup, registry};
use tablesight_runtime::game_files;

#[derive(clap::Args, Default)]
pub struct GameFlags {
    /// A game file or a built-in game, for the figures' names and types
    #[arg(long)]
    pub game: Option<String>,
    /// Add a scenario or an option to the game
    #[arg(long, value_name = "NAME", requires = "game")]
    pub with: Vec<String>,
}

impl GameFlags {
    /// Those that the game is read from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.game.as_deref().map(game_files::files_of).unwrap_or_default()
    }

    pub fn setup(&self) -> Result<Setup> {
        match &self.game {
            Some(game) => game_files::open(game, &self.with, Purpose::Advise),
            None => Ok(registry::no_game()),
        }
    }
}
