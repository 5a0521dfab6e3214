//! What the board editor and the card screens ask of a game, so that they need name none.

use super::cards::{Card, Form};
use super::skirmish::Armoury;
use super::{Choices, Feature, Mark, Menu, Problem, Region, Rules, Setup, Shape, Tone, registry};
use crate::geometry::board::{Barrier, Board, Brush, CellId, Ground, PlacedBoard};

/// The games that have boards and cards.
const WORKSHOPS: &[&dyn Workshop] = &[
    &Armoury::<super::miniatures::Miniatures>::NEW,
    &Armoury::<super::heroscape::Heroscape>::NEW,
    &super::dash::DashWorkshop,
];

/// A game's boards and cards, from [`workshop`](trait.Rules.html#method.workshop).
pub trait Workshop: Sync {
    /// The game's name in the registry.
    fn rules(&self) -> &'static str;

    fn brushes(&self) -> Vec<Brush>;
    fn board(&self, setup: &Setup) -> Result<Board, Problem>;
    /// The same game on another board, or what that board still lacks.
    fn with_board(&self, setup: &Setup, board: Board) -> Result<Setup, Problem>;
    /// The board as it is printed, in its own frame: arrows, then a ring for each space, whose label's first line is
    /// its sign. `None` for a game that is played on a board that the players own.
    fn artwork(&self, _setup: &Setup) -> Option<Vec<Mark>> {
        None
    }

    fn form(&self) -> Form;
    /// The cards that come with the program.
    fn examples(&self) -> Vec<Card>;
    /// One line about a card, or why the game cannot use it although it has passed the form.
    fn summary(&self, card: &Card) -> Result<String, Problem>;
    /// As [`Rules::menu`], with the squads or decks that the user's own cards make.
    fn menu(&self, options: &[String], cards: &[Card]) -> Menu;
    /// As [`Rules::compose`], from that menu.
    fn compose(&self, choices: &Choices, cards: &[Card]) -> Result<Setup, Problem>;
}

impl dyn Rules + '_ {
    /// `None` for a game with neither boards nor cards.
    pub fn workshop(&self) -> Option<&'static dyn Workshop> {
        WORKSHOPS.iter().copied().find(|workshop| workshop.rules() == self.name())
    }
}

impl Setup {
    /// The game's board, where its corners were clicked.
    pub fn board(&self) -> Option<PlacedBoard> {
        let board = registry::find(&self.rules).ok()?.workshop()?.board(self).ok()?;
        Some(board.placed(&self.board_corners))
    }
}

impl Region {
    pub fn of_cells(board: &PlacedBoard, cells: impl IntoIterator<Item = CellId>) -> Self {
        Self::Cells(cells.into_iter().map(|cell| (board.centre(cell), board.outline(cell))).collect())
    }
}

/// Draws a board's cells, terrain, walls and doors. `is_open` is asked about each door.
pub fn board_marks(placed: &PlacedBoard, is_open: impl Fn(CellId, CellId) -> bool) -> Vec<Mark> {
    let (board, cells) = (&placed.board, placed.board.cells());
    let present = || (0..cells.len()).filter(|cell| cells[*cell].ground != Ground::Missing);
    let mut marks = vec![Mark::new(Shape::Region(Region::of_cells(placed, present())), Tone::Quiet, "")];
    let feature = |cell: &CellId| match (cells[*cell].ground, cells[*cell].level) {
        (Ground::Open, level) => Feature::Level(level),
        (ground, _) => Feature::Ground(ground),
    };
    let mut special: Vec<_> = present().filter(|cell| feature(cell) != Feature::Level(0)).collect();
    special.sort_by_key(|cell| (cells[*cell].level, cells[*cell].ground as u8));
    marks.extend(special.chunk_by(|a, b| feature(a) == feature(b)).map(|alike| {
        Mark::new(Shape::Region(Region::of_cells(placed, alike.iter().copied())), Tone::Feature(feature(&alike[0])), "")
    }));
    marks.extend(board.barriers().filter_map(|(a, b, barrier)| {
        let feature = if barrier == Barrier::Door { Feature::Door { open: is_open(a, b) } } else { Feature::Wall };
        placed.side(a, b).map(|(from, to)| Mark::new(Shape::Line(from, to), Tone::Feature(feature), ""))
    }));
    marks
}
