//! What was taken from a file of cards, and what was left out.

use std::path::Path;

use egui::{ScrollArea, Ui};

use tablesight_core::text::{counted, listed, sentence};
use tablesight_games::cards::{Card, Import, ImportNote, some_of};

use crate::window::widgets;

/// So that some of the cards stay in sight below it.
const GREATEST_HEIGHT: f32 = 250.0;

pub struct Report {
    taken: String,
    columns: Option<String>,
    notes: Vec<ImportNote>,
}

impl Report {
    /// `replaced` names the saved cards that the file has changed.
    pub fn new(path: &Path, import: &Import, replaced: Vec<String>) -> Self {
        let file = path.file_name().unwrap_or_default().display();
        let sheet = import.sheet.as_ref().map(|sheet| format!("the sheet \"{sheet}\" of ")).unwrap_or_default();
        let names = some_of(import.cards.iter().map(Card::name));
        let taken = format!("Took {} from {sheet}{file}: {names}.", counted(import.cards.len(), "card"));
        let columns = (!import.columns.is_empty()).then(|| format!("Took the columns {}.", listed(&import.columns)));
        let mut notes = import.chief_notes();
        if !replaced.is_empty() {
            notes.insert(0, ImportNote { text: replacing(replaced), is_doubtful: true });
        }
        Self { taken, columns, notes }
    }

    /// Returns whether it was dismissed.
    pub fn show(&self, ui: &mut Ui) -> bool {
        let mut dismissed = false;
        let lines = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for line in [&self.taken].into_iter().chain(&self.columns) {
                widgets::tick(ui, true, line);
            }
            for ImportNote { text, is_doubtful } in &self.notes {
                if *is_doubtful { widgets::warning(ui, &sentence(text)) } else { widgets::hint(ui, sentence(text)) }
            }
        };
        let scrolled = |ui: &mut Ui| {
            let area = ScrollArea::vertical().id_salt("report").auto_shrink([false, true]);
            area.min_scrolled_height(GREATEST_HEIGHT).max_height(GREATEST_HEIGHT).show(ui, lines);
        };
        widgets::card(ui, |ui| {
            widgets::row(ui, scrolled, |ui| {
                dismissed = widgets::known_as(ui.button("OK"), "Close the report").clicked()
            })
        });
        dismissed
    }
}

pub fn replacing(names: Vec<String>) -> String {
    format!("This replaced the {} that you had. Undo brings that back.", some_of(names))
}
