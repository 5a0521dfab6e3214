//! What a game's screens can ask for.

use std::path::PathBuf;

use tablesight_games::any::Roster;
use tablesight_games::{Choices, Setup};
use tablesight_referee::GameStart;

pub enum GameCommand {
    New {
        practice: bool,
    },
    /// The same screen, with the starter game chosen.
    Starter,
    /// Begins a game with no rules: with this one's roster, or else the remembered one.
    JustMeasure(Option<Box<Setup>>),
    /// Changes its roster, and remembers that.
    Enlist(Roster),
    /// The game that has just ended, dealt afresh.
    Again,
    /// Keeps the names and squads chosen for these rules until next time.
    Remember(&'static str, Choices),
    /// Opens the guide to laying the table for a game that has no pieces yet.
    Lay(Box<GameStart>),
    /// The board's corners have been clicked, or are to be clicked again.
    PlaceBoard,
    /// Begins that game, with the table as it is.
    BeginAsLaid,
    /// Begins a game that needs no laying.
    Begin(Box<GameStart>),
    Resume(PathBuf),
    /// Moves a saved game to the trash.
    Delete(PathBuf),
    /// Replays a recording or a video.
    Watch(PathBuf),
    /// Plays the bundled film of a game through the detector.
    Demo,
    /// Plays on from the moment that the replay shows.
    PlayOn,
    Press(tablesight_referee::Command),
    /// A game that was left unsaved has reached the disk.
    SavedAtLast,
    SetSpeech(bool),
    /// Reads out all that the screen shows.
    SayAll,
    SetEffects {
        sound: bool,
        motion: bool,
    },
    /// Films the game in progress, or stops.
    SetFootage(bool),
    KeepWindowOpen,
    /// Closes the window, and loses the games that could not be saved.
    CloseWindowAnyway,
}
