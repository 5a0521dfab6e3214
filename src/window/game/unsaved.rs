//! Tells of games that were left before they could be saved, as on a full disk.

use egui::{Id, Modal, Panel, Stroke, Ui};

use tablesight_games::Tone;
use tablesight_overlay::style;
use tablesight_runtime::runner::UnsavedGame;

use crate::window::command::{Commands, GameCommand};
use crate::window::model::Model;
use crate::window::{theme, widgets};

/// How far closing the window has got.
#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    No,
    /// It would lose a game.
    Asking,
    Anyway,
}

/// A bar for each game, on every screen, and the question on closing.
pub fn show(ui: &mut Ui, model: &Model, closing: Closing, commands: &mut Commands) {
    if !model.unsaved.is_empty() {
        Panel::bottom("unsaved").frame(theme::bar()).show(ui, |ui| {
            for game in &model.unsaved {
                bar(ui, game, commands);
            }
        });
    }
    if closing == Closing::Asking {
        let current = model.play.as_ref().and_then(|play| play.saving.as_ref()?.why_unsaved.as_ref());
        match model.unsaved.first().map(|game| &game.cause).or(current) {
            Some(cause) => ask_before_closing(ui, cause, commands),
            None => commands.push(GameCommand::KeepWindowOpen.into()),
        }
    }
}

fn bar(ui: &mut Ui, UnsavedGame { path, title, cause }: &UnsavedGame, commands: &mut Commands) {
    let text = format!(
        "Your game of {title} is not saved yet: {cause}. Keep this window open, and it saves itself once that is put \
         right."
    );
    let go_back = |ui: &mut Ui| {
        if ui.button("Back to that game").clicked() {
            commands.push(GameCommand::Resume(path.clone()).into());
        }
    };
    widgets::row(ui, |ui| widgets::beside(ui, "⚠", style::of_tone(Tone::Doubt), &text), go_back);
}

fn ask_before_closing(ui: &mut Ui, cause: &str, commands: &mut Commands) {
    let frame = theme::card().inner_margin(24).stroke(Stroke::new(2.0, style::of_tone(Tone::Doubt)));
    Modal::new(Id::unique("closing")).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(480.0);
        ui.heading("Closing now would lose a game");
        ui.label(format!("It is not saved yet: {cause}. It saves itself once that is put right."));
        ui.add_space(8.0);
        if widgets::main_button(ui, "✔", "Keep the window open").clicked() {
            commands.push(GameCommand::KeepWindowOpen.into());
        }
        if ui.button("Close, and lose what is not saved").clicked() {
            commands.push(GameCommand::CloseWindowAnyway.into());
        }
    });
}
