//! Saving a kit that fits the camera and the table, and allowing for the printer.

use egui::Ui;

use tablesight_games::registry;
use tablesight_kit::fit::{CameraFit, LARGEST_SCALE};
use tablesight_kit::{Kit, Paper};
use tablesight_runtime::game_kit::{kit_for, starter_kit};

use super::size::{CameraPlan, sides, too_large};
use crate::window::command::{Command, Commands};
use crate::window::model::{Model, SavedKit};
use crate::window::table::questions::Questions;
use crate::window::widgets::{self, drop_down};

pub struct PrintStep {
    /// By title.
    kits: Vec<(String, Kit)>,
    chosen: usize,
    paper: Paper,
    questions: Questions,
}

impl PrintStep {
    /// Offers the starter kit, the standard kit and each board game's, after that of any game file that is open.
    pub fn new(model: &Model) -> Self {
        let kits = registry::GAMES.iter().enumerate().filter_map(|(index, rules)| {
            let menu = rules.menu(&[]);
            let for_every_seat = || kit_for(&rules.compose(&menu.suggest(*menu.seats.end(), &[])).ok()?).ok();
            Some((menu.title.clone(), if index == 0 { Kit::default() } else { for_every_seat()? }))
        });
        let mut step = Self { kits: kits.collect(), chosen: 0, paper: Paper::local(), questions: Questions::default() };
        if let Ok(kit) = starter_kit() {
            step.offer_first("Starter game", kit);
        }
        if let Some(kit) =
            Some(&model.game).filter(|game| **game != registry::no_game()).and_then(|game| kit_for(game).ok())
        {
            step.offer_first("Your game file", kit);
        }
        step
    }

    pub fn offer_first(&mut self, title: &str, kit: Kit) {
        self.kits.insert(0, (title.into(), kit));
    }

    pub fn panel(&mut self, ui: &mut Ui, model: &Model, plan: CameraPlan, commands: &mut Commands) {
        ui.heading("Print the kit");
        let titles: Vec<&str> = self.kits.iter().map(|(title, _)| title.as_str()).collect();
        self.chosen =
            drop_down(ui, "Which game's kit", &titles, self.chosen, ui.available_width()).unwrap_or(self.chosen);
        let kit = &self.kits[self.chosen].1;
        // Every game's kit has the same size, so that one set of corner cards serves them all.
        let scale = plan.print_scale.unwrap_or(LARGEST_SCALE);
        ui.label(match scale > 1.0 {
            true => format!("The cards are enlarged to {:.0}% for this camera and table.", scale * 100.0),
            false => "Corner cards, and a tag for every piece. Skip this if you have them.".into(),
        });
        too_large(ui, plan, model.settings.units);
        let tag_mm = kit.smallest_tag_mm();
        if plan.print_scale.is_some()
            && CameraFit::of(plan.camera, plan.table).print_scale(tag_mm).is_none_or(|least| least > scale)
        {
            let most = sides(plan.camera.largest_table(scale, tag_mm), model.settings.units);
            widgets::hint(ui, format!("Its toppers are small, so hang the camera lower, to see {most} at most."));
        }
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.paper, Paper::A4, "A4");
            ui.radio_value(&mut self.paper, Paper::Letter, "Letter");
        });
        let button = if model.kit.is_none() && model.observation.camera.is_none() {
            widgets::main_button
        } else {
            widgets::big_button
        };
        if button(ui, "▤", "Save the kit").clicked() {
            let tab_mm = CameraFit::of(plan.camera, plan.table).tab_mm();
            let sized = Kit { paper: self.paper, scale, tab_mm, camera_height_mm: Some(plan.height_mm), ..kit.clone() };
            commands.push(Command::SaveKit(sized.into()));
        }
        if let Some(SavedKit { path, pages, .. }) = &model.kit {
            widgets::card(ui, |ui| {
                widgets::tick(ui, true, &format!("Saved. Print its {pages} pages at actual size, one-sided."));
                widgets::hint(ui, path.display().to_string());
                if ui.button("Open it to print").clicked() {
                    commands.push(Command::ShowFile(path.clone()));
                }
            });
        }
        ui.add_space(4.0);
        match &model.kit {
            Some(saved) => self.questions.bar(ui, model, saved.scale, commands),
            None if model.live_layout().is_some() => {
                self.questions.bar(ui, model, model.observation.kit_scale, commands)
            }
            None => {}
        }
    }
}
