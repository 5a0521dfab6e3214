//! The start screen's list of unfinished and past games.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{RichText, Ui};

use tablesight_core::text::sentence;
use tablesight_runtime::recording::SavedGame;

use crate::window::command::{Commands, GameCommand};
use crate::window::theme::{ACCENT, DARK};
use crate::window::widgets;

/// So many more of each kind are listed at each press.
const PAGE: usize = 10;

#[derive(Default)]
pub struct SavedGames {
    /// The games about which "are you sure?" is being asked. Closing one question as another opens would move the
    /// new one's answers under the pointer.
    confirm_delete: BTreeSet<PathBuf>,
    more: usize,
}

impl SavedGames {
    pub fn show(&mut self, ui: &mut Ui, games: &[SavedGame], commands: &mut Commands) {
        for (title, unfinished) in [("Unfinished games", true), ("Past games", false)] {
            let mut games = games.iter().filter(|game| game.is_unfinished() == unfinished).peekable();
            if games.peek().is_some() {
                ui.heading(title);
            }
            for game in games.by_ref().take(PAGE + self.more) {
                widgets::card(ui, |ui| self.game(ui, game, commands));
            }
            if games.next().is_some() && ui.button("Show older games").clicked() {
                self.more += PAGE;
            }
        }
    }

    fn game(&mut self, ui: &mut Ui, game: &SavedGame, commands: &mut Commands) {
        ui.spacing_mut().item_spacing.y = 5.0;
        let mut notes = vec![game.age()];
        match &game.summary {
            Ok(summary) => {
                let scores: Vec<_> = summary.seats.iter().map(|(name, score)| format!("{name} {score}")).collect();
                ui.label(widgets::words(&summary.title).size(20.0));
                ui.label(widgets::words(&scores.join("  ·  ")));
                let round = format!("Round {}", summary.round.max(1));
                notes.insert(
                    0,
                    summary.outcome.as_ref().map_or(round, |outcome| outcome.text.trim_end_matches('.').into()),
                );
            }
            Err(why) => _ = ui.label(sentence(why)),
        }
        if game.has_footage {
            notes.push("with footage".into());
        }
        if game.in_use {
            notes.push("being played in another window".into());
        }
        widgets::hint(ui, notes.join(" · "));
        ui.horizontal(|ui| self.buttons(ui, game, commands));
        // The answers have a row of their own, where the second half of a double click cannot reach them.
        if self.confirm_delete.contains(&game.path) {
            self.confirm_delete(ui, game, commands);
        }
    }

    fn confirm_delete(&mut self, ui: &mut Ui, game: &SavedGame, commands: &mut Commands) {
        let what = if game.has_footage { "this game and its footage" } else { "this game" };
        ui.label(format!("Move {what} to the trash?"));
        ui.horizontal(|ui| {
            if ui.button("Keep it").clicked() {
                self.confirm_delete.remove(&game.path);
            }
            if ui.button("Yes, to the trash").clicked() {
                self.confirm_delete.clear();
                commands.push(GameCommand::Delete(game.path.clone()).into());
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, game: &SavedGame, commands: &mut Commands) {
        let resume = egui::Button::new(RichText::new("Carry on").color(DARK)).fill(ACCENT);
        if game.is_unfinished() && ui.add_enabled(!game.in_use, resume).clicked() {
            commands.push(GameCommand::Resume(game.path.clone()).into());
        }
        if game.summary.is_ok() && ui.button("Watch again").clicked() {
            commands.push(GameCommand::Watch(game.path.clone()).into());
        }
        if !game.in_use && ui.button("Delete").clicked() {
            self.confirm_delete.insert(game.path.clone());
        }
    }
}
