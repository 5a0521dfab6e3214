//! A whole game, put together from its parts, and the same with its type erased.

use tablesight_core::geometry::board::PlacedBoard;
use tablesight_core::table::{Piece, PieceKind};

use crate::Problem;
use crate::advice::Advice;
use crate::any_game::AnyGame;
use crate::bot::Bot;
use crate::editor::EditorSupport;
use crate::game_setup::GameSetup;
use crate::game_text::GameText;
use crate::menu::{Choices, Menu};
use crate::odds::{Odds, OddsQuery};
use crate::presentation::Presentation;
use crate::rng::SeededRng;
use crate::rules::GameRules;
use crate::setup::{Check, Layout, Needed, Purpose, Setup};
use crate::tabletop::Tabletop;
use crate::view::{PieceView, Role};

/// A game whose state is `G`, with the parts that its rules know nothing of.
pub struct Definition<G: GameRules> {
    pub bot: &'static dyn Bot<G>,
    /// `None` for a game with neither boards nor cards.
    pub editor_support: Option<&'static dyn EditorSupport>,
}

/// Any game's [`Definition`].
pub trait Rules: Sync {
    fn name(&self) -> &'static str;
    fn built_ins(&self) -> &'static [(&'static str, &'static [&'static str])];
    /// The new-game choices. Ask again when the options change, since the squads may too.
    fn menu(&self, options: &[String]) -> Menu;
    fn compose(&self, choices: &Choices) -> Result<Setup, Problem>;
    fn read(&self, text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem>;
    fn odds(&self, query: OddsQuery) -> Result<Odds, Problem>;
    /// The pieces to print and find.
    fn needs(&self, setup: &Setup) -> Result<Vec<Needed>, Problem>;
    /// Scatters a fresh table for practice or simulation. A position that the setup already has is kept.
    fn lay_out(&self, setup: &Setup, rng: &mut SeededRng) -> Result<Layout, Problem>;
    /// The guide to laying the table, with what is already right ticked.
    fn inspect(&self, setup: &Setup) -> Result<Vec<Check>, Problem>;
    /// What the game says of a table with no game running.
    fn advise(&self, setup: &Setup) -> Result<Advice, Problem>;
    /// The game's board, where its corners were clicked.
    fn board(&self, setup: &Setup) -> Option<PlacedBoard>;
    fn start(&self, setup: &Setup) -> Result<AnyGame, Problem>;
    /// `None` for a game with neither boards nor cards.
    fn editor_support(&self) -> Option<&'static dyn EditorSupport>;
}

impl<G: GameSetup + Tabletop + Presentation> Rules for Definition<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn built_ins(&self) -> &'static [(&'static str, &'static [&'static str])] {
        G::BUILT_INS
    }

    fn menu(&self, options: &[String]) -> Menu {
        G::menu(options)
    }

    fn compose(&self, choices: &Choices) -> Result<Setup, Problem> {
        G::menu(&choices.options).check(choices)?;
        G::compose(choices)
    }

    fn read(&self, text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
        G::menu(options).check_options(options)?;
        G::read(text, options, purpose)
    }

    fn odds(&self, query: OddsQuery) -> Result<Odds, Problem> {
        G::odds(query)
    }

    fn needs(&self, setup: &Setup) -> Result<Vec<Needed>, Problem> {
        Ok(G::needs(&setup.read_config()?))
    }

    fn lay_out(&self, setup: &Setup, rng: &mut SeededRng) -> Result<Layout, Problem> {
        Ok(G::lay_out(&setup.read_config()?, setup, rng))
    }

    fn inspect(&self, setup: &Setup) -> Result<Vec<Check>, Problem> {
        Ok(G::inspect(&setup.read_config()?, setup))
    }

    fn advise(&self, setup: &Setup) -> Result<Advice, Problem> {
        let mut advice = G::survey(setup.read_config()?, setup).advice();
        advice.stick_mm = setup.stick_mm();
        advice.pieces.retain(|view| setup.pieces.iter().any(|piece| piece.id == view.piece.id));
        let unknown: Vec<_> =
            setup.pieces.iter().filter(|piece| advice.piece(piece.id).is_none()).map(bystander).collect();
        advice.pieces.extend(unknown);
        advice.pieces.sort_by_key(|view| view.piece.id);
        Ok(advice)
    }

    fn board(&self, setup: &Setup) -> Option<PlacedBoard> {
        let board = self.editor_support?.board(setup).ok()?;
        Some(board.placed(&setup.board_corners))
    }

    fn start(&self, setup: &Setup) -> Result<AnyGame, Problem> {
        Ok(AnyGame::new(G::start(setup.read_config()?, setup), self.bot))
    }

    fn editor_support(&self) -> Option<&'static dyn EditorSupport> {
        self.editor_support
    }
}

/// A piece that is out of play.
fn bystander(piece: &Piece) -> PieceView {
    let (name, role) = match piece.kind {
        PieceKind::Figure(figure) => (format!("Figure {figure}"), Role::Spare),
        PieceKind::Token(_) => ("Token".into(), Role::Token),
        PieceKind::Loot(_) => ("Loot".into(), Role::Loot),
        PieceKind::Exit(exit) => (format!("Exit {exit}"), Role::Marker),
        PieceKind::Centre => ("Centre".into(), Role::Marker),
    };
    PieceView { in_play: false, ..PieceView::new(piece.clone(), name, role, 18.0) }
}
