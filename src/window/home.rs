//! The first screen, and what shows while there is no picture.

use egui::{Align, Layout, Panel, RichText, ScrollArea, Ui, UiBuilder};

use tablesight_camera::Source;

use super::command::{Command, Commands, GameCommand, Place};
use super::game::saved::SavedGames;
use super::model::Model;
use super::phones;
use super::theme::{self, FAINT};
use super::widgets::{self, TextField};

const COLUMN_WIDTH: f32 = 640.0;
const SAVED_WIDTH: f32 = 480.0;

#[derive(Default)]
pub struct Home {
    /// Gives way to the table as soon as there is a picture.
    pub awaits_picture: bool,
    file: TextField,
    saved: SavedGames,
}

impl Home {
    pub fn awaiting_picture() -> Self {
        Self { awaits_picture: true, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if let Some(games) = model.saved.as_ref().filter(|games| !games.is_empty()) {
            Panel::right("saved").frame(theme::bar()).resizable(false).exact_size(SAVED_WIDTH).show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.saved.show(ui, games, commands));
            });
        }
        widgets::stage(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let room = ui.available_rect_before_wrap();
                let column = room.shrink2(egui::vec2((room.width() - COLUMN_WIDTH).max(0.0) / 2.0, 16.0));
                ui.scope_builder(UiBuilder::new().max_rect(column), |ui| self.column(ui, model, commands));
            });
        });
    }

    fn column(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.with_layout(Layout::top_down(Align::Center), |ui| {
            ui.label(RichText::new("tablesight").size(52.0));
            ui.label(RichText::new("A camera over your table measures, and keeps the rules.").color(FAINT));
        });
        let watching = model.feed.as_ref().filter(|feed| feed.source.is_live() && !feed.failed);
        let has_camera = watching.is_some_and(|feed| feed.size.is_some());
        match &model.feed {
            Some(feed) if let Some(trouble) = &feed.trouble => widgets::warning(ui, trouble),
            Some(feed) if feed.size.is_none() => {
                let what = if feed.source.is_live() {
                    "Looking for the camera…".into()
                } else {
                    format!("Opening {}…", feed.source)
                };
                widgets::card(ui, |ui| ui.label(what));
            }
            _ => {}
        }
        // A laptop's own camera works, but cannot look down at a table.
        let sees_table = has_camera && model.observation.table_in_view;
        if !sees_table && widgets::big_button(ui, "📱", "Use a phone as the camera").clicked() {
            commands.push(phones::choose_as_camera(model));
        }
        let look = Command::Look(watching.map_or_else(|| model.saved_camera(), |feed| feed.source.clone()));
        let set_up = model.settings.guide_done;
        let new_game = |practice| GameCommand::New { practice }.into();
        // A replay or a practice game closes the camera, and the next game opens it again.
        let expects_camera = has_camera || model.feed.is_none() && model.has_had_camera;
        let choices = [
            ("✂", "Starter game: two pages to print", GameCommand::Starter.into(), expects_camera && !set_up, true),
            ("★", "New game", new_game(false), expects_camera && set_up, true),
            ("✋", "Practice: no camera or printer", new_game(true), !expects_camera, true),
            ("📏", "Just measure", GameCommand::JustMeasure(None).into(), false, true),
            ("▶", "Watch the demo", GameCommand::Demo.into(), false, true),
            ("◉", "Look at the table", look, false, has_camera || watching.is_none()),
            ("⚙", "Set up the camera and print the kit", Command::Go(Place::Guide), false, true),
        ];
        for (glyph, label, command, is_main, offered) in choices {
            let button = if is_main { widgets::main_button } else { widgets::big_button };
            if offered && button(ui, glyph, label).clicked() {
                commands.push(command);
            }
        }
        if widgets::big_button(ui, "▤", "Open a picture, video or recording").clicked() {
            commands.push(Command::Browse);
        }
        let label = "Or type a file's path or a phone's address";
        let typed = self.file.show_for_address(ui, label, "~/Videos/game.mp4", "Open", |text| {
            Ok(match widgets::typed_source(text) {
                Source::Path(path) => Command::OpenFile(path),
                live => Command::ChooseCamera(live),
            })
        });
        commands.extend(typed);
        ui.horizontal(|ui| {
            for (label, place) in
                [("Our toys", Place::Toys), ("Family record", Place::Record), ("Something is wrong", Place::Doctor)]
            {
                if ui.button(label).clicked() {
                    commands.push(Command::Go(place));
                }
            }
            phones::button(ui, model, commands);
        });
    }
}
