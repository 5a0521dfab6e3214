//! Ticks off the corner cards, and says how good the view is.

use egui::emath::TSTransform;
use egui::{Align2, FontId, Painter, Stroke, Ui, pos2};

use tablesight_core::geometry::Units;
use tablesight_core::observation::{CornerCard, Notice};
use tablesight_games::Tone;
use tablesight_overlay::style;

use crate::window::command::{Command, Commands};
use crate::window::model::Model;
use crate::window::table::questions::Questions;
use crate::window::theme::DARK;
use crate::window::widgets;

pub fn panel(ui: &mut Ui, model: &Model, questions: &mut Questions, commands: &mut Commands) {
    ui.heading("Lay the corner cards");
    ui.label("One near each corner, flat, at any angle. There is nothing to measure.");
    widgets::card(ui, |ui| {
        for (number, card) in model.observation.corner_cards.iter().enumerate() {
            let state = match card {
                CornerCard::Seen(_) => "found",
                CornerCard::Hidden => "covered",
                CornerCard::NotFound => "not in view",
            };
            widgets::tick(ui, matches!(card, CornerCard::Seen(_)), &format!("Card {number}: {state}"));
        }
    });
    let notices = &model.observation.notices;
    notices
        .iter()
        .filter(|notice| !matches!(notice, Notice::TooFewCornerCards { .. }))
        .for_each(|notice| widgets::warning(ui, &notice.to_string()));
    if model.observation.camera.is_none() {
        return;
    }
    if model.observation.kit_scale.is_some() && model.settings.printer_factor.is_none() {
        widgets::card(ui, |ui| questions.bar(ui, model, model.observation.kit_scale, commands));
    }
    if notices.is_empty() {
        widgets::tick(ui, true, "The picture is sharp and bright enough.");
    }
    accuracy(ui, model);
    if ui.button("I have moved the cards").on_hover_text("Finds the table afresh.").clicked() {
        commands.push(Command::CalibrateAnew);
    }
}

pub fn accuracy(ui: &mut Ui, model: &Model) {
    let Some(quality) = model.observation.quality else { return };
    let within = match model.settings.units {
        Units::Millimetres => format!("{:.0} mm", quality.range_error_mm.ceil()),
        Units::Inches => format!("{:.2} in", quality.range_error_mm.ceil() / 25.4),
    };
    widgets::beside(ui, "±", style::of_tone(Tone::Hint), &format!("Expect ranges to be right to within {within}."));
}

/// These go by pixels, since the first cards are seen before there is a table to draw on.
pub fn paint_ticks(painter: &Painter, model: &Model, screen_from_picture: TSTransform) {
    for card in model.observation.corner_cards {
        let CornerCard::Seen(pixel) = card else { continue };
        let at = screen_from_picture * pos2(pixel.x as f32, pixel.y as f32);
        painter.circle(at, 20.0, style::of_tone(Tone::Good), Stroke::new(3.0, DARK));
        painter.text(at, Align2::CENTER_CENTER, "✔", FontId::proportional(26.0), DARK);
    }
}
