//! The family's own boards and cards: placing a board on the table, painting one, and adding cards.
//!
//! Each game says through its [`Workshop`] what can be painted and what a card holds, so nothing here names one.

#[cfg(test)]
mod card_tests;
mod cards;
mod corners;
mod editor;
mod heights;
mod report;
mod shape;
mod shelf;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result};
use egui::Ui;

pub use corners::Corners;
pub use heights::Heights;
pub use shelf::Shelves;

use super::command::{Command, Commands};
use super::game::options::drop_down;
use super::home::Home;
use super::model::{Message, Model};
use super::{App, Screen, widgets};
use crate::game_files;
use crate::games::cards::{self as card_files, Card};
use crate::games::{Setup, Workshop};
use crate::geometry::board::Board;
use crate::settings::BoardPlace;
use cards::CardScreen;
use editor::Editor;
use report::Report;

type Game = &'static dyn Workshop;

pub enum BoardCommand {
    /// Opens the editor on this game's board, over the camera's picture or not.
    Edit {
        game: Game,
        setup: Box<Setup>,
        on_camera: bool,
    },
    ShowCards(Game),
    /// Goes back to the screen from which either was opened.
    Close,
    /// `None` is the board that comes with the game.
    Choose(Game, Option<String>),
    /// Saves a board, makes it the game's, and closes the editor.
    Save(Game, Box<Board>),
    Remember(String, BoardPlace),
    SetCards(Game, Vec<Card>),
    /// Takes back the last change that was made on the card screen.
    UndoCards(Game),
}

impl From<BoardCommand> for Command {
    fn from(command: BoardCommand) -> Self {
        Self::Boards(command)
    }
}

/// The editor or the card screen, open on top of another screen.
pub struct Bench {
    game: Game,
    tool: Tool,
    behind: Screen,
}

enum Tool {
    Editor(Box<Editor>),
    Cards(Box<CardScreen>),
}

impl Bench {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        match &mut self.tool {
            Tool::Editor(editor) => editor.show(ui, model, commands),
            Tool::Cards(cards) => cards.show(ui, model, commands),
        }
    }
}

/// The new-game screen's row: which board, and the ways to the editor and the cards. `usual` makes a game to edit for.
pub fn chooser(
    ui: &mut Ui,
    game: Game,
    on_camera: bool,
    model: &Model,
    commands: &mut Commands,
    usual: impl FnOnce() -> Option<Setup>,
) {
    let own = model.shelves.boards(game);
    let names: Vec<&str> =
        ["The ready-made board"].into_iter().chain(own.iter().map(|board| board.name.as_str())).collect();
    let chosen = model.shelves.chosen(game, &model.settings);
    let now = own.iter().position(|board| Some(*board) == chosen).map_or(0, |index| index + 1);
    ui.horizontal(|ui| {
        ui.heading("Board");
        if let Some(picked) = drop_down(ui, "Which board", &names, now, 260.0) {
            commands.push(BoardCommand::Choose(game, (picked > 0).then(|| names[picked].into())).into());
        }
        if ui.button("Edit the board").clicked() {
            commands.extend(usual().map(|setup| BoardCommand::Edit { game, setup: setup.into(), on_camera }.into()));
        }
        commands.extend(ui.button("Add cards").clicked().then(|| BoardCommand::ShowCards(game).into()));
    });
    for fault in model.shelves.faults(game) {
        widgets::warning(ui, fault);
    }
}

impl App {
    pub(super) fn apply_to_boards(&mut self, command: BoardCommand) -> Result<()> {
        match command {
            BoardCommand::Edit { game, setup, on_camera } => {
                let board = match (&self.screen, self.model.shelves.chosen(game, &self.model.settings)) {
                    (Screen::NewGame(_), Some(chosen)) => chosen.clone(),
                    _ => game.board(&setup)?,
                };
                if on_camera {
                    self.open_camera(self.model.saved_camera(), true)?;
                }
                let editor = Editor::new(game, *setup, board, on_camera, &self.model);
                self.open_bench(game, Tool::Editor(editor.into()));
            }
            BoardCommand::ShowCards(game) => {
                self.open_bench(game, Tool::Cards(CardScreen::new(game, &self.model).into()))
            }
            BoardCommand::Close => self.close_bench(),
            BoardCommand::Choose(game, name) => self.change_settings(|settings| {
                settings.boards.remove(game.rules());
                settings.boards.extend(name.map(|name| (game.rules().into(), name)));
            })?,
            BoardCommand::Save(game, board) => {
                let path = self.model.shelves.save_board(game, &board)?;
                self.model.message = Some(Message::News(format!("The board is saved as {}.", path.display())));
                self.close_bench();
                self.try_apply(BoardCommand::Choose(game, Some(board.name.clone())).into())?;
                if let Screen::Laying(laying) = &mut self.screen {
                    laying.use_board(game, *board)?;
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
        let Screen::Bench(bench) = &mut self.screen else { return Ok(()) };
        let game = bench.game;
        if let Tool::Editor(editor) = &mut bench.tool {
            editor.replace(game_files::read_board(path)?, &self.model);
            return Ok(());
        }
        let import = game_files::read_cards(path, game.form())?;
        let mut cards = self.model.shelves.cards(game).to_vec();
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
        let game = if let Screen::NewGame(screen) = &self.screen { screen.workshop() } else { None };
        let game = game.context("to add a sheet of cards, start a new game, choose a board game, and drop it there")?;
        self.apply_to_boards(BoardCommand::ShowCards(game))?;
        self.import(path)
    }

    fn set_cards(&mut self, game: Game, cards: Vec<Card>) -> Result<()> {
        let before = self.model.shelves.cards(game).to_vec();
        self.model.shelves.save_cards(game, cards)?;
        if let Some(screen) = self.card_screen() {
            screen.remember(before);
        }
        Ok(())
    }

    fn undo_cards(&mut self, game: Game) -> Result<()> {
        let Some(screen) = self.card_screen() else { return Ok(()) };
        screen.report = None;
        let Some(before) = screen.earlier.last().cloned() else { return Ok(()) };
        self.model.shelves.save_cards(game, before)?;
        self.model.message = None;
        if let Some(screen) = self.card_screen() {
            screen.earlier.pop();
        }
        Ok(())
    }

    fn card_screen(&mut self) -> Option<&mut CardScreen> {
        let Screen::Bench(bench) = &mut self.screen else { return None };
        if let Tool::Cards(screen) = &mut bench.tool { Some(screen) } else { None }
    }

    fn open_bench(&mut self, game: Game, tool: Tool) {
        let behind = std::mem::replace(&mut self.screen, Screen::Home(Home::default()));
        self.screen = Screen::Bench(Box::new(Bench { game, tool, behind }));
    }

    fn close_bench(&mut self) {
        self.screen = match std::mem::replace(&mut self.screen, Screen::Home(Home::default())) {
            Screen::Bench(bench) => bench.behind,
            other => other,
        };
    }
}
