//! "Something is wrong": what the camera shows and what to do about it, and a report to save.

use egui::Ui;

use tablesight_runtime::doctor::{Finding, findings};

use super::command::{Command, Commands, Place};
use super::model::Model;
use super::table::notice_marks;
use super::table_view::TableView;
use super::widgets;

#[derive(Default)]
pub struct Doctor {
    view: TableView,
    with_picture: bool,
}

impl Doctor {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        widgets::toolbar(ui, |ui| {
            for (label, place) in [("Home", Place::Home), ("Set up", Place::Guide)] {
                commands.extend(ui.button(label).clicked().then_some(Command::Go(place)));
            }
        });
        let foot = |ui: &mut Ui| {
            widgets::hint(ui, "A report holds no passwords or players' names, and is sent nowhere.");
            ui.checkbox(&mut self.with_picture, "Include the camera's picture");
            if widgets::big_button(ui, "▤", "Save a bug report").clicked() {
                commands.push(Command::SaveBugReport { with_picture: self.with_picture });
            }
        };
        widgets::side_panel(ui, foot, |ui| {
            ui.heading("How the camera is doing");
            for finding in model.feed.iter().flat_map(|feed| findings(feed, &model.observation)) {
                match finding {
                    Finding::Fine(text) => widgets::tick(ui, true, &text),
                    Finding::Fault(text) => widgets::warning(ui, &text),
                }
            }
        });
        widgets::stage(ui, |ui| {
            let Some(backdrop) = model.backdrop() else { return };
            let mut overlay = model.plain_overlay();
            overlay.marks.extend(notice_marks(&model.observation.notices));
            self.view.whole_picture = true;
            self.view.show(ui, Some(backdrop), overlay, |_, _| {});
        });
    }
}
