//! Carries out the board editor's and the card screen's commands.

use std::path::Path;

use anyhow::{Context, Result};

use tablesight_games::EditableGame;
use tablesight_games::cards::{self as card_files, Card};
use tablesight_runtime::game_files;

use super::{App, Screen};
use crate::window::boards::{CardScreen, Editor, EditorScreen, EditorTool, Report};
use crate::window::command::BoardCommand;
use crate::window::home::Home;
use crate::window::message::Message;

impl App {
    pub(super) fn apply_to_boards(&mut self, command: BoardCommand) -> Result<()> {
        match command {
            BoardCommand::Edit { game, setup, on_camera } => {
                let board = match (&self.screen, self.model.user_content.chosen(game, &self.model.settings)) {
                    (Screen::NewGame(_), Some(chosen)) => chosen.clone(),
                    _ => game.board(&setup)?,
                };
                if on_camera {
                    self.open_camera(self.model.saved_camera(), true)?;
                }
                let editor = Editor::new(game, *setup, board, on_camera, &self.model);
                self.open_editor(game, EditorTool::Editor(editor.into()));
            }
            BoardCommand::ShowCards(game) => {
                self.open_editor(game, EditorTool::Cards(CardScreen::new(game, &self.model).into()))
            }
            BoardCommand::Close => self.close_editor(),
            BoardCommand::Choose(game, name) => self.change_settings(|settings| {
                settings.boards.remove(game.rules());
                settings.boards.extend(name.map(|name| (game.rules().into(), name)));
            })?,
            BoardCommand::Save(game, board) => {
                let path = self.model.user_content.save_board(game, &board)?;
                self.model.message = Some(Message::News(format!("The board is saved as {}.", path.display())));
                self.close_editor();
                self.try_apply(BoardCommand::Choose(game, Some(board.name.clone())).into())?;
                if let Screen::TableSetup(table_setup) = &mut self.screen {
                    table_setup.use_board(game, *board)?;
                }
            }
            BoardCommand::Remember(board, place) => {
                self.change_settings(|settings| drop(settings.board_places.insert(board, place)))?
            }
            BoardCommand::SetCards(game, cards) => self.set_cards(game, cards)?,
            BoardCommand::UndoCards(game) => self.undo_cards(game)?,
        }
        Ok(())
    }

    /// Takes a file that was dropped, typed or browsed to as a board or as cards, whichever is open.
    pub(super) fn import(&mut self, path: &Path) -> Result<()> {
        let Screen::Editor { editor_screen, .. } = &mut self.screen else { return Ok(()) };
        let game = editor_screen.game;
        if let EditorTool::Editor(editor) = &mut editor_screen.tool {
            editor.replace(game_files::read_board(path)?, &self.model);
            return Ok(());
        }
        let import = game_files::read_cards(path, game.form())?;
        let mut cards = self.model.user_content.cards(game).to_vec();
        let replaced = card_files::add(&mut cards, import.cards.clone());
        self.set_cards(game, cards)?;
        self.model.message = None;
        if let Some(screen) = self.card_screen() {
            screen.report = Some(Report::new(path, &import, replaced));
        }
        Ok(())
    }

    /// Takes a spreadsheet that was dropped or browsed to outside the card screen.
    pub(super) fn open_sheet(&mut self, path: &Path) -> Result<()> {
        let game = if let Screen::NewGame(screen) = &self.screen { screen.editor_support() } else { None };
        let game = game.context("to add a sheet of cards, start a new game, choose a board game, and open it there")?;
        self.apply_to_boards(BoardCommand::ShowCards(game))?;
        self.import(path)
    }

    fn set_cards(&mut self, game: EditableGame, cards: Vec<Card>) -> Result<()> {
        let before = self.model.user_content.cards(game).to_vec();
        self.model.user_content.save_cards(game, cards)?;
        if let Some(screen) = self.card_screen() {
            screen.remember(before);
        }
        Ok(())
    }

    fn undo_cards(&mut self, game: EditableGame) -> Result<()> {
        let Some(screen) = self.card_screen() else { return Ok(()) };
        screen.report = None;
        let Some(before) = screen.earlier.last().cloned() else { return Ok(()) };
        self.model.user_content.save_cards(game, before)?;
        self.model.message = None;
        if let Some(screen) = self.card_screen() {
            screen.earlier.pop();
        }
        Ok(())
    }

    fn card_screen(&mut self) -> Option<&mut CardScreen> {
        let Screen::Editor { editor_screen, .. } = &mut self.screen else { return None };
        if let EditorTool::Cards(screen) = &mut editor_screen.tool { Some(screen) } else { None }
    }

    fn open_editor(&mut self, game: EditableGame, tool: EditorTool) {
        let behind = std::mem::replace(&mut self.screen, Screen::Home(Home::default()));
        self.screen = Screen::Editor { editor_screen: Box::new(EditorScreen { game, tool }), behind: behind.into() };
    }

    fn close_editor(&mut self) {
        self.screen = match std::mem::replace(&mut self.screen, Screen::Home(Home::default())) {
            Screen::Editor { behind, .. } => *behind,
            other => other,
        };
    }
}
