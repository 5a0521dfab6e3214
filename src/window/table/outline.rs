//! Draws scenery and the play area, a corner at a time.

use egui::{DragValue, Ui};

use tablesight_core::geometry::{Polygon, Spot, Units};
use tablesight_core::table::{Scenery, Terrain};
use tablesight_games::{Mark, Shape, Tone};
use tablesight_overlay::Overlay;

use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::table_view::Pointer;
use crate::window::widgets;

/// A click this near the first corner closes the outline, and one this near the last is a double click.
const SAME_CORNER_MM: f64 = 14.0;
const SMALLEST_AREA_MM2: f64 = 100.0;
const TALLEST_MM: f64 = 500.0;
/// Further out than this, a click was near the horizon and not on the table.
const FURTHEST_MM: f64 = 10_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Outlined {
    Scenery,
    PlayArea,
}

impl Outlined {
    pub fn title(self) -> &'static str {
        match self {
            Self::Scenery => "Scenery",
            Self::PlayArea => "Play area",
        }
    }
}

pub struct OutlineTool {
    pub subject: Outlined,
    /// Where each click met the table top. Scenery's own top is nearer the camera.
    clicks: Vec<Spot>,
    height_mm: f64,
    standable: bool,
}

impl OutlineTool {
    pub fn new(subject: Outlined) -> Self {
        let height_mm = if subject == Outlined::Scenery { 50.0 } else { 0.0 };
        Self { subject, clicks: Vec::new(), height_mm, standable: true }
    }

    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        ui.heading(if self.subject == Outlined::Scenery { "Draw scenery" } else { "Draw the play area" });
        if self.subject == Outlined::Scenery {
            ui.label("Give the height of a box or bowl, then click round its top. Finish on the first corner.");
            widgets::card(ui, |ui| {
                ui.horizontal(|ui| height(ui, &mut self.height_mm, model.settings.units));
                ui.checkbox(&mut self.standable, "Figures can stand on it");
            });
        } else {
            ui.label("Click each corner, and finish on the first. Pieces outside it are out of play.");
        }
        if !self.clicks.is_empty() {
            let finish = ui
                .add_enabled_ui(self.outline(model).is_some(), |ui| widgets::main_button(ui, "", "Finish the outline"));
            if finish.inner.clicked() {
                self.finish(model, commands);
            }
            if ui.button("Undo the last corner").clicked() {
                self.clicks.pop();
            }
        }
        let has_earlier = model.live_layout().is_some_and(|layout| model.settings.drawn_elsewhere(layout).is_some());
        if has_earlier && self.clicks.is_empty() && ui.button("Use what was drawn another time").clicked() {
            commands.push(Command::ConfirmScenery);
        }
        let drawn = model.drawn();
        if self.subject == Outlined::PlayArea {
            if drawn.play_area.is_some() && ui.button("Use the corner cards again").clicked() {
                commands.push(Command::SetTerrain(Terrain { play_area: None, ..drawn.clone() }));
            }
            return;
        }
        for (index, scenery) in drawn.scenery.iter().enumerate() {
            let name = format!("Scenery {}", index + 1);
            let mut removed = false;
            let words = format!("{name}: {}", model.settings.units.show(scenery.height_mm));
            let remove =
                |ui: &mut Ui| removed = widgets::known_as(ui.button("Remove"), &format!("Remove {name}")).clicked();
            widgets::card(ui, |ui| widgets::row(ui, |ui| drop(ui.label(words)), remove));
            if removed {
                let mut terrain = drawn.clone();
                terrain.scenery.remove(index);
                commands.push(Command::SetTerrain(terrain));
            }
        }
    }

    pub fn react(&mut self, pointer: &Pointer, overlay: &mut Overlay, model: &Model, commands: &mut Commands) {
        if let Some(spot) = pointer.clicked.map(|pick| pick.spot) {
            let near = |corner: Option<&Spot>| corner.is_some_and(|corner| corner.distance_to(spot) < SAME_CORNER_MM);
            if near(self.clicks.first()) || near(self.clicks.last()) {
                self.finish(model, commands);
            } else if self.clicks.len() < Terrain::MOST_CORNERS && spot.distance_to(Spot::default()) < FURTHEST_MM {
                self.clicks.push(spot);
            }
        }
        let mark = |shape, label: &str| Mark::new(shape, Tone::Attention, label);
        let path: Vec<Spot> = self.clicks.iter().copied().chain(pointer.hover.map(|pick| pick.spot)).collect();
        overlay.marks.extend(path.array_windows().map(|&[from, to]| mark(Shape::Line(from, to), "")));
        let label = if self.clicks.len() >= 3 { "Finish here" } else { "" };
        overlay
            .marks
            .extend(self.clicks.first().map(|&centre| mark(Shape::Ring { centre, radius_mm: SAME_CORNER_MM }, label)));
        if self.subject == Outlined::Scenery {
            overlay.marks.extend(model.drawn().scenery.iter().enumerate().map(|(index, scenery)| {
                let top = scenery.outline.centre().at_height(scenery.height_mm);
                Mark::new(Shape::Label(top), Tone::Quiet, format!("Scenery {}", index + 1))
            }));
        }
    }

    fn outline(&self, model: &Model) -> Option<Polygon> {
        let eye = model.observation.camera.as_ref()?.position();
        let outline = Polygon::new(self.clicks.iter().map(|&click| click.lerp(eye, self.height_mm / eye.z)));
        (self.clicks.len() >= 3 && outline.area() >= SMALLEST_AREA_MM2).then_some(outline)
    }

    /// Keeps the outline in hand, if it has enough corners.
    pub fn finish(&mut self, model: &Model, commands: &mut Commands) {
        let Some(outline) = self.outline(model) else { return };
        let mut terrain = model.drawn().clone();
        match self.subject {
            Outlined::Scenery => {
                terrain.scenery.push(Scenery { outline, height_mm: self.height_mm, standable: self.standable })
            }
            Outlined::PlayArea => terrain.play_area = Some(outline),
        }
        self.clicks.clear();
        commands.push(Command::SetTerrain(terrain));
    }
}

fn height(ui: &mut Ui, mm: &mut f64, units: Units) {
    let label = ui.label("Height");
    // A bare number is in the units on show.
    let parse = |text: &str| {
        let unit = if units == Units::Inches { "in" } else { "mm" };
        let length = text.parse().or_else(|_| format!("{text}{unit}").parse());
        length.ok().map(tablesight_core::geometry::Length::mm)
    };
    let value =
        DragValue::new(mm).range(0.0..=TALLEST_MM).custom_formatter(|mm, _| units.show(mm)).custom_parser(parse);
    ui.add(value).labelled_by(label.id);
}
