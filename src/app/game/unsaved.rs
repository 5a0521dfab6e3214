//! Games that were left before they could be saved, as on a full disk. They wait here until they are.

use std::path::Path;
use std::time::Duration;

use egui::{Id, Modal, Panel, Stroke, Ui};

use super::{GameCommand, Play};
use crate::app::command::Commands;
use crate::app::theme;
use crate::app::widgets;
use crate::games::Tone;
use crate::overlay::style;

/// Saving is retried in the background, which does not wake the window.
const CHECK_PAUSE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct UnsavedGames {
    games: Vec<Play>,
    pub closing: Closing,
}

/// How far closing the window has got.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Closing {
    #[default]
    No,
    /// It would lose a game.
    Asking,
    Anyway,
}

impl UnsavedGames {
    /// Closes a game, unless that would lose some of it.
    pub fn close_or_keep(&mut self, mut play: Play) {
        if !play.save() {
            play.change(|sitting| sitting.keep_footage(false));
            self.games.push(play);
        }
    }

    /// Closes those that have been saved by now, and says whether there were any.
    pub fn close_saved(&mut self) -> bool {
        let before = self.games.len();
        self.games.retain(|play| play.why_unsaved().is_some());
        self.games.len() < before
    }

    pub fn games(&self) -> &[Play] {
        &self.games
    }

    pub fn has(&self, path: &Path) -> bool {
        self.index_of(path).is_some()
    }

    pub fn take(&mut self, path: &Path) -> Option<Play> {
        self.index_of(path).map(|index| self.games.remove(index))
    }

    fn index_of(&self, path: &Path) -> Option<usize> {
        self.games.iter().position(|play| play.path.as_deref() == Some(path))
    }

    /// A bar for each game, on every screen, and the question on closing. `current` is the game in progress.
    pub fn show(&self, ui: &mut Ui, current: Option<&Play>, commands: &mut Commands) {
        if !self.games.is_empty() {
            Panel::bottom("unsaved").frame(theme::bar()).show(ui, |ui| {
                for play in &self.games {
                    bar(ui, play, commands);
                }
            });
            ui.request_repaint_after(CHECK_PAUSE);
        }
        if self.closing == Closing::Asking {
            match self.games.iter().chain(current).find_map(Play::why_unsaved) {
                Some(cause) => ask_before_closing(ui, &cause, commands),
                None => commands.push(GameCommand::KeepWindowOpen.into()),
            }
        }
    }
}

fn bar(ui: &mut Ui, play: &Play, commands: &mut Commands) {
    let (Some(path), Some(cause)) = (&play.path, play.why_unsaved()) else { return };
    let title = &play.view.game.title;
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
