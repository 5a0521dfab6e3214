//! What only the people at the table can say: how long the kit's bar is, and whether saved scenery belongs here.

use egui::Ui;

use tablesight_core::geometry::{Length, LengthError};
use tablesight_core::table::Terrain;
use tablesight_core::tags::scale::KitScale;
use tablesight_games::{Mark, Shape, Tone};

use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::widgets::{self, TextField};

#[derive(Default)]
pub struct Questions {
    bar: TextField,
}

impl Questions {
    /// Those that are open about the table in sight.
    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if !model.shows_file() && model.settings.doubts_printer(&model.observation) {
            widgets::card(ui, |ui| self.bar(ui, model, model.observation.kit_scale, commands));
        }
        if doubted_terrain(model).is_some() {
            widgets::card(ui, |ui| scenery(ui, commands));
        }
    }

    /// `kit` is `None` for one with no scale tags.
    pub fn bar(&mut self, ui: &mut Ui, model: &Model, kit: Option<KitScale>, commands: &mut Commands) {
        let believed = model.settings.print_scale_of(kit);
        let length = format!("{:.1} mm", believed * 100.0).replace(".0 ", " ");
        ui.label(format!("Printers often shrink a page. Is the bar on each page of this kit {length} long?"));
        if kit.is_some() && model.settings.printer_factor.is_none() && ui.button("Yes, it is").clicked() {
            commands.push(Command::SetPrintScale { kit, scale: believed });
        }
        if let Some(bar) = self.bar.show_with(ui, "If not, type what your ruler says", "97 mm", "Set", millimetres) {
            commands.push(Command::SetPrintScale { kit, scale: bar.mm() / 100.0 });
        }
    }
}

fn scenery(ui: &mut Ui, commands: &mut Commands) {
    ui.label("The yellow lines were drawn another time. Do they fit this table?");
    ui.horizontal_wrapped(|ui| {
        if ui.button("Yes, use them").clicked() {
            commands.push(Command::ConfirmScenery);
        }
        if ui.button("No").clicked() {
            commands.push(Command::SetTerrain(Terrain::default()));
        }
    });
}

fn doubted_terrain(model: &Model) -> Option<Terrain> {
    model.settings.drawn_elsewhere(model.live_layout().filter(|layout| model.settings.doubts_scenery(layout))?)
}

/// Shows where the scenery and play area that are being asked about would lie.
pub fn marks(model: &Model) -> Vec<Mark> {
    let Terrain { play_area, scenery } = doubted_terrain(model).unwrap_or_default();
    let tops = scenery.into_iter().map(|scenery| (scenery.outline, scenery.height_mm));
    let mut marks = Vec::new();
    for (outline, height_mm) in play_area.map(|area| (area, 0.0)).into_iter().chain(tops) {
        for (from, to) in outline.sides() {
            marks.push(Mark::new(Shape::Line(from.at_height(height_mm), to.at_height(height_mm)), Tone::Attention, ""));
        }
    }
    marks
}

/// The bar is marked in millimetres, so a bare number is in those.
fn millimetres(text: &str) -> Result<Length, String> {
    let length = match text.parse() {
        Err(LengthError::NoUnit(_)) => format!("{text} mm").parse(),
        parsed => parsed,
    };
    length.map_err(|error| error.to_string())
}
