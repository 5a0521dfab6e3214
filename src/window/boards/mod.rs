//! The family's own boards and cards: placing a board on the table, painting one, and adding cards.
//!
//! Each game says through its [`EditorSupport`] what can be painted and what a card holds, so nothing here names one.

#[cfg(test)]
mod card_tests;
mod cards;
mod corners;
mod editor;
mod heights;
mod report;
mod shape;
#[cfg(test)]
mod tests;

use egui::Ui;

use tablesight_games::{EditableGame, Setup};

pub use cards::CardScreen;
pub use corners::Corners;
pub use editor::Editor;
pub use heights::Heights;
pub use report::Report;

use super::command::{BoardCommand, Commands};
use super::model::Model;
use super::widgets::{self, drop_down};

/// The editor or the card screen, open on top of another screen.
pub struct EditorScreen {
    pub game: EditableGame,
    pub tool: EditorTool,
}

pub enum EditorTool {
    Editor(Box<Editor>),
    Cards(Box<CardScreen>),
}

impl EditorScreen {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        match &mut self.tool {
            EditorTool::Editor(editor) => editor.show(ui, model, commands),
            EditorTool::Cards(cards) => cards.show(ui, model, commands),
        }
    }
}

/// The new-game screen's row: which board, and the ways to the editor and the cards. `usual` makes a game to edit for.
pub fn chooser(
    ui: &mut Ui,
    game: EditableGame,
    on_camera: bool,
    model: &Model,
    commands: &mut Commands,
    usual: impl FnOnce() -> Option<Setup>,
) {
    let own = model.user_content.boards(game);
    let names: Vec<&str> =
        ["The ready-made board"].into_iter().chain(own.iter().map(|board| board.name.as_str())).collect();
    let chosen = model.user_content.chosen(game, &model.settings);
    let now = own.iter().position(|board| Some(*board) == chosen).map_or(0, |index| index + 1);
    ui.horizontal(|ui| {
        ui.heading("Board");
        if let Some(picked) = drop_down(ui, "Which board", &names, now, 260.0) {
            commands.push(BoardCommand::Choose(game, (picked > 0).then(|| names[picked].into())).into());
        }
        if ui.button("Edit the board").clicked() {
            commands.extend(usual().map(|setup| BoardCommand::Edit { game, setup: setup.into(), on_camera }.into()));
        }
        if ui.button("Add cards").clicked() {
            commands.push(BoardCommand::ShowCards(game).into());
        }
    });
    for fault in model.user_content.faults(game) {
        widgets::warning(ui, fault);
    }
}
