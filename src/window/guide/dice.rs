//! A test throw, which says whether the camera can read the family's own dice.

use egui::{Sense, Ui, Vec2};

use tablesight_core::observation::SeenDie;
use tablesight_core::tags::{Printed, TAG_CELLS};
use tablesight_games::{Die, Mark, Shape, Tone};
use tablesight_vision::{LEAST_DIE_PX, USUAL_DIE_MM};

use crate::window::command::{Command, Commands};
use crate::window::game::dice;
use crate::window::model::Model;
use crate::window::{theme, widgets};

const MOST_SHOWN: usize = 12;

#[derive(Default)]
pub struct TestThrow {
    has_begun: bool,
    /// What was in doubt before anything was thrown, such as part of a cloth's pattern.
    doubts: Option<Vec<SeenDie>>,
    /// Camera dice have been made the usual, or turned down.
    is_decided: bool,
}

impl TestThrow {
    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if !std::mem::replace(&mut self.has_begun, true) {
            commands.push(Command::TestDice);
        }
        ui.heading("Throw some dice");
        ui.label("Ordinary dice with spots, anywhere on the table. With no dice, go on: the screen can roll.");
        if model.observation.camera.is_none() {
            return widgets::warning(ui, "The camera must see the corner cards first.");
        }
        let Some(seen) = &model.observation.dice else { return };
        let doubts = self.doubts.get_or_insert_with(|| seen.iter().copied().filter(|die| !die.sure).collect());
        let dice: &[SeenDie] = &Vec::from_iter(seen.iter().copied().filter(|die| !doubts.contains(die)));
        if !dice.is_empty() {
            widgets::card(ui, |ui| {
                ui.horizontal_wrapped(|ui| dice.iter().take(MOST_SHOWN).for_each(|die| show(ui, die)))
            });
        }
        if let Some(warning) = too_far(model, dice) {
            widgets::warning(ui, &warning);
        } else if dice.iter().any(|die| !die.sure) {
            widgets::warning(ui, "I cannot read every die. Try more light, or dice whose spots stand out more.");
        } else if !dice.is_empty() {
            widgets::tick(ui, true, "If these are right, games can use your dice.");
            if !std::mem::replace(&mut self.is_decided, true) {
                commands.push(Command::SetCameraDice(true));
            }
        }
        let mut is_usual = model.settings.camera_dice;
        if (is_usual || self.is_decided) && ui.checkbox(&mut is_usual, "Read our dice in new games").changed() {
            self.is_decided = true;
            commands.push(Command::SetCameraDice(is_usual));
        }
    }
}

fn show(ui: &mut Ui, die: &SeenDie) {
    let (place, _) = ui.allocate_exact_size(Vec2::splat(52.0), Sense::hover());
    dice::paint(ui.painter(), place, &Die::D6, die.sure.then_some(die.value), theme::LIGHT);
}

/// By the smallest die that is seen or, with none, by a usual one at the worst corner.
fn too_far(model: &Model, dice: &[SeenDie]) -> Option<String> {
    let cell_mm = Printed::BaseCard(1).tags()[0].size_mm / TAG_CELLS as f64;
    let usual_px = model.observation.quality.map(|quality| quality.pixels_per_cell / cell_mm * USUAL_DIE_MM);
    let edge_px = dice.iter().map(|die| die.edge_px).reduce(f64::min).or(usual_px).filter(|px| *px < LEAST_DIE_PX)?;
    let height_mm = model.observation.camera.as_ref()?.position().z;
    let lower_by = model.settings.units.show((height_mm * (1.0 - edge_px / LEAST_DIE_PX) / 50.0).ceil() * 50.0);
    let which = if dice.is_empty() { "ordinary" } else { "these" };
    Some(format!("The camera is too far for {which} dice. Lower it by about {lower_by}, or use larger dice."))
}

pub fn marks(model: &Model) -> impl Iterator<Item = Mark> {
    model.observation.dice.iter().flatten().map(|die| {
        let (tone, label) = if die.sure { (Tone::Good, die.value.to_string()) } else { (Tone::Doubt, "?".into()) };
        Mark::new(Shape::Ring { centre: die.at, radius_mm: USUAL_DIE_MM }, tone, label)
    })
}
