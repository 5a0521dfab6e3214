//! Holds the camera's measurement against a ruler's.

use egui::Ui;

use tablesight_core::geometry::{Length, Spot};
use tablesight_overlay::Overlay;

use super::corners::accuracy;
use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::table::tape::{self, Tape};
use crate::window::table_view::Pointer;
use crate::window::widgets::{self, TextField};

/// What reading a ruler and clicking a picture add to the camera's own error.
const HUMAN_ERROR_MM: f64 = 2.5;
/// Over a shorter length, that error would swamp a printer's.
const SHORTEST_MM: f64 = 150.0;
/// The usual reach of printers' rescaling, and of an enlarged kit with no scale tags.
const PLAUSIBLE_RESCALING: std::ops::RangeInclusive<f64> = 0.55..=1.8;

#[derive(Default)]
pub struct RulerCheck {
    tape: Tape,
    typed: TextField,
    ruler: Option<Length>,
}

impl RulerCheck {
    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        ui.heading("Check with a ruler");
        accuracy(ui, model);
        ui.label("To be sure, lay a ruler on the table and click two marks on it, far apart. Two tokens will do too, from middle to middle.");
        let Some(seen_mm) = self.seen_mm(model) else { return };
        let show = |mm| model.settings.units.show(mm);
        widgets::card(ui, |ui| ui.label(format!("The camera says {}.", show(seen_mm))));
        self.ruler = self.typed.show(ui, "What does the ruler say?", "30 cm", "Compare").or(self.ruler);
        let Some(ruler_mm) = self.ruler.map(Length::mm) else { return };
        let ratio = ruler_mm / seen_mm;
        let off = show((ruler_mm - seen_mm).abs());
        if seen_mm < SHORTEST_MM {
            widgets::warning(
                ui,
                &format!("That is too short to tell. Click two marks at least {} apart.", show(SHORTEST_MM)),
            );
        } else if self.agrees(model) {
            widgets::tick(ui, true, &format!("They agree, to within {off}."));
        } else if PLAUSIBLE_RESCALING.contains(&ratio) {
            widgets::warning(
                ui,
                &format!("They differ by {off}. If the clicks were exact, the printer resized the kit."),
            );
            if ui.button("Correct for the printer").clicked() {
                let kit = model.observation.kit_scale;
                commands.push(Command::SetPrintScale { kit, scale: model.settings.print_scale_of(kit) * ratio });
                *self = Self::default();
            }
        } else {
            widgets::warning(
                ui,
                &format!("They differ by {off}, too much for a printer. Check the unit, and click again."),
            );
        }
    }

    pub fn react(&mut self, pointer: &Pointer, overlay: &mut Overlay, model: &Model) {
        self.tape.follow_clicks(pointer);
        if let Some(ends) = self.ends(model) {
            // With their rings on, the tape would stop at them like a shot.
            overlay.pieces.retain(|view| !ends.contains(&view.piece.at));
            overlay.marks.push(tape::line(ends, model.settings.units.show(ends[0].distance_to(ends[1]))));
        }
    }

    pub fn agrees(&self, model: &Model) -> bool {
        let allowed_mm = HUMAN_ERROR_MM + model.observation.quality.map_or(0.0, |quality| quality.range_error_mm);
        let both = self.seen_mm(model).filter(|&seen_mm| seen_mm >= SHORTEST_MM).zip(self.ruler);
        both.is_some_and(|(seen_mm, ruler)| (seen_mm - ruler.mm()).abs() <= allowed_mm)
    }

    fn ends(&self, model: &Model) -> Option<[Spot; 2]> {
        Some(self.tape.ends()?.map(|end| tape::piece_of(end, model).map_or(end.spot, |view| view.piece.at)))
    }

    fn seen_mm(&self, model: &Model) -> Option<f64> {
        self.ends(model).filter(|_| !self.tape.is_loose()).map(|[from, to]| from.distance_to(to))
    }
}
