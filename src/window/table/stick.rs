//! Sets the stick's length, from a real stick on the table or from the keyboard.

use egui::{RichText, Ui};

use tablesight_core::geometry::Length;
use tablesight_overlay::Overlay;

use super::tape::{self, Tape};
use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::table_view::Pointer;
use crate::window::theme;
use crate::window::widgets::{self, TextField};

/// Anything shorter is a double click or a slip, and anything longer a click off the table.
const PLAUSIBLE_MM: std::ops::RangeInclusive<f64> = 20.0..=3000.0;

#[derive(Default)]
pub struct StickTool {
    tape: Tape,
    typed: TextField,
    slipped: bool,
}

impl StickTool {
    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        ui.heading("The stick");
        ui.label("Lay your measuring stick on the table. A chopstick or a pencil will do.");
        let clicked = self.tape.ends().is_some();
        widgets::card(ui, |ui| {
            widgets::tick(ui, clicked, "Click one end of it.");
            widgets::tick(ui, clicked && !self.tape.is_loose(), "Click the other end.");
        });
        if self.slipped {
            widgets::warning(ui, "That cannot be the stick. Click one end, then the other.");
        }
        let length = model.settings.units.show(model.stick().mm());
        ui.label(RichText::new(format!("One stick is {length}")).size(22.0).color(theme::ACCENT));
        if let Some(typed) = self.typed.show(ui, "Or type its length", "23 cm", "Set") {
            (self.tape, self.slipped) = Default::default();
            commands.push(Command::SetStick(typed));
        }
    }

    pub fn react(&mut self, pointer: &Pointer, overlay: &mut Overlay, model: &Model, commands: &mut Commands) {
        if let Some([from, to]) = self.tape.follow_clicks(pointer) {
            let mm = from.spot.distance_to(to.spot).round();
            self.slipped = !PLAUSIBLE_MM.contains(&mm);
            match self.slipped {
                true => self.tape = Tape::default(),
                false => commands.push(Command::ClickStick(Length::from_mm(mm))),
            }
        }
        if let Some([from, to]) = self.tape.ends() {
            let label = model.settings.units.show(from.spot.distance_to(to.spot));
            overlay.marks.push(tape::line([from.spot, to.spot], label));
        }
    }
}
