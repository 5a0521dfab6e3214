//! The screens of a game: choosing it, laying the table, playing it and coming back to it.
//!
//! They draw the referee's view and send its commands, so they serve every game in the registry alike.

mod apply;
pub mod banner;
pub mod choices;
pub mod dice;
mod filming_sign;
mod laying;
mod mend;
mod new_game;
pub mod options;
mod play;
mod roster;
pub mod saved;
mod screen;
pub mod stage;
pub mod unsaved;
mod winner;

use std::path::PathBuf;

pub use laying::Laying;
pub use new_game::NewGame;
pub use play::Play;
pub use screen::GameScreen;

use super::command::Command;
use crate::games::Choices;
use crate::referee::{self, Start};

pub enum GameCommand {
    New {
        practice: bool,
    },
    /// Keeps the names and squads chosen for these rules until next time.
    Remember(&'static str, Choices),
    /// Opens the guide to laying the table for a game that has no pieces yet.
    Lay(Box<Start>),
    /// The board's corners have been clicked, or are to be clicked again.
    PlaceBoard,
    /// Begins that game, with the table as it is.
    BeginAsLaid,
    /// Begins a game that needs no laying.
    Begin(Box<Start>),
    Resume(PathBuf),
    /// Moves a saved game to the trash.
    Delete(PathBuf),
    /// Replays a recording or a video.
    Watch(PathBuf),
    /// Plays the bundled film of a game through the detector.
    Demo,
    /// Plays on from the moment that the replay shows.
    PlayOn,
    Press(referee::Command),
    /// A game that was left unsaved has reached the disk.
    SavedAtLast,
    SetSpeech(bool),
    /// Films the game in progress, or stops.
    SetFootage(bool),
    KeepWindowOpen,
    /// Closes the window, and loses the games that could not be saved.
    CloseWindowAnyway,
}

impl From<GameCommand> for Command {
    fn from(command: GameCommand) -> Self {
        Self::Game(command)
    }
}

impl From<referee::Command> for Command {
    fn from(command: referee::Command) -> Self {
        Self::Game(GameCommand::Press(command))
    }
}
