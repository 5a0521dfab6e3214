//! What the board editor and the card screen can ask for.

use tablesight_core::geometry::board::Board;
use tablesight_games::cards::Card;
use tablesight_games::{EditableGame, Setup};
use tablesight_runtime::settings::BoardPlace;

pub enum BoardCommand {
    /// Opens the editor on this game's board, over the camera's picture or not.
    Edit {
        game: EditableGame,
        setup: Box<Setup>,
        on_camera: bool,
    },
    ShowCards(EditableGame),
    /// Goes back to the screen from which either was opened.
    Close,
    /// `None` is the board that comes with the game.
    Choose(EditableGame, Option<String>),
    /// Saves a board, makes it the game's, and closes the editor.
    Save(EditableGame, Box<Board>),
    Remember(String, BoardPlace),
    SetCards(EditableGame, Vec<Card>),
    /// Takes back the last change that was made on the card screen.
    UndoCards(EditableGame),
}
