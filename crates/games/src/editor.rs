//! What the board editor and the card screens ask of a game, so that they need name none.

use tablesight_core::geometry::board::{Board, Brush};

use crate::Problem;
use crate::cards::{Card, Form};
use crate::menu::{Choices, Menu};
use crate::setup::Setup;
use crate::view::Mark;

/// A game that has boards and cards.
pub type EditableGame = &'static dyn EditorSupport;

/// A game's boards and cards, from [`Rules::editor_support`](super::Rules::editor_support).
pub trait EditorSupport: Sync {
    /// The game's name in the registry.
    fn rules(&self) -> &'static str;

    fn brushes(&self) -> Vec<Brush>;
    fn board(&self, setup: &Setup) -> Result<Board, Problem>;
    /// The same game on another board, or what that board still lacks.
    fn with_board(&self, setup: &Setup, board: Board) -> Result<Setup, Problem>;
    /// The board as it is printed, in its own frame: arrows, then a ring for each space, whose label's first line is
    /// its sign. `None` for a board of squares or hexes, which is printed from its cells.
    fn artwork(&self, _setup: &Setup) -> Option<Vec<Mark>> {
        None
    }

    fn form(&self) -> Form;
    /// The cards that come with the program.
    fn examples(&self) -> Vec<Card>;
    /// One line about a card, or why the game cannot use it although it has passed the form.
    fn summary(&self, card: &Card) -> Result<String, Problem>;
    /// As [`Rules::menu`](super::Rules::menu), with the squads or decks that the user's own cards make.
    fn menu(&self, options: &[String], cards: &[Card]) -> Menu;
    /// As [`Rules::compose`](super::Rules::compose), from that menu.
    fn compose(&self, choices: &Choices, cards: &[Card]) -> Result<Setup, Problem>;
}
