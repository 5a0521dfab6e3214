//! The set-up guide: from a camera in its box to a measured table, for a parent with no manual.

mod camera;
mod check;
mod corners;
mod dice;
mod print;
mod size;

use egui::{Align, Layout, Ui, UiBuilder};

use tablesight_core::observation::CornerCard;
use tablesight_kit::Kit;
use tablesight_overlay::Overlay;

use super::command::{Command, Commands, GameCommand, Place};
use super::model::Model;
use super::table::notice_marks;
use super::table::questions::Questions;
use super::table::stick::StickTool;
use super::table_view::{Pointer, TableView};
use super::theme::FAINT;
use super::widgets;

#[derive(Clone, Copy, PartialEq)]
enum GuideStep {
    Camera,
    Size,
    Print,
    Corners,
    Stick,
    Dice,
    Check,
}

const STEPS: [(GuideStep, &str); 7] = [
    (GuideStep::Camera, "Camera"),
    (GuideStep::Size, "Table"),
    (GuideStep::Print, "Print"),
    (GuideStep::Corners, "Corners"),
    (GuideStep::Stick, "Stick"),
    (GuideStep::Dice, "Dice"),
    (GuideStep::Check, "Check"),
];

pub struct Guide {
    index: usize,
    view: TableView,
    camera: camera::CameraStep,
    size: size::SizeStep,
    print: print::PrintStep,
    questions: Questions,
    stick: StickTool,
    dice: dice::TestThrow,
    check: check::RulerCheck,
    /// Where it leads back to, if it was opened only to print.
    back: Option<fn() -> GameCommand>,
}

impl Guide {
    pub fn new(model: &Model) -> Self {
        let mut view = TableView::default();
        view.whole_picture = true;
        let (camera, questions, stick, dice, check) = Default::default();
        let size = size::SizeStep::new(model);
        let print = print::PrintStep::new(model);
        Self { index: 0, view, camera, size, print, questions, stick, dice, check, back: None }
    }

    /// At the printing step, for a game that is being chosen.
    pub fn printing(model: &Model, kit: Kit, back: fn() -> GameCommand) -> Self {
        let index = STEPS.iter().position(|(step, _)| *step == GuideStep::Print).unwrap_or_default();
        let mut guide = Self { index, back: Some(back), ..Self::new(model) };
        guide.print.offer_first("The game that you chose", kit);
        guide
    }

    fn way_out(&self) -> Command {
        self.back.map_or(Command::FinishGuide, |back| back().into())
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        widgets::toolbar(ui, |ui| self.toolbar(ui, model, commands));
        let step = STEPS[self.index].0;
        let is_last = self.index + 1 == STEPS.len() || (self.back.is_some() && step == GuideStep::Print);
        let (glyph, label) = if is_last { ("✔", "Done") } else { ("➜", "Next") };
        let button = if is_last || step == GuideStep::Size || self.is_done(step, model) {
            widgets::main_button
        } else {
            widgets::big_button
        };
        let mut next = false;
        let contents = |ui: &mut Ui| match step {
            GuideStep::Camera => self.camera.panel(ui, model, commands),
            GuideStep::Size => self.size.panel(ui, model, commands),
            GuideStep::Print => self.print.panel(ui, model, self.size.plan(model), commands),
            GuideStep::Corners => corners::panel(ui, model, &mut self.questions, commands),
            GuideStep::Stick => self.stick.panel(ui, model, commands),
            GuideStep::Dice => self.dice.panel(ui, model, commands),
            GuideStep::Check => self.check.panel(ui, model, commands),
        };
        widgets::side_panel(ui, |ui| next = button(ui, glyph, label).clicked(), contents);
        widgets::stage(ui, |ui| match step {
            GuideStep::Size | GuideStep::Print => size::diagram(ui, self.size.plan(model), model.settings.units),
            _ => self.picture(ui, step, model, commands),
        });
        if next {
            if is_last {
                commands.push(self.way_out());
            }
            if step == GuideStep::Size {
                commands.push(self.size.accept(model));
            }
            self.index = (self.index + 1).min(STEPS.len() - 1);
            ui.request_repaint();
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if ui.button("Home").clicked() {
            commands.push(Command::Go(Place::Home));
        }
        ui.separator();
        for (index, (step, name)) in STEPS.into_iter().enumerate() {
            let tick = if self.is_done(step, model) { " ✔" } else { "" };
            let tab = widgets::toggle(ui, index == self.index, &format!("{}  {name}{tick}", index + 1));
            if widgets::known_as(tab, &format!("Step {}: {name}", index + 1)).clicked() {
                self.index = index;
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Close the guide").clicked() {
                commands.push(self.way_out());
            }
        });
    }

    fn is_done(&self, step: GuideStep, model: &Model) -> bool {
        let sees_cards = model.observation.camera.is_some();
        match step {
            GuideStep::Camera => model.backdrop().is_some_and(|backdrop| backdrop.trouble.is_none()),
            GuideStep::Size => model.settings.table_size.is_some(),
            GuideStep::Print => model.kit.is_some() || sees_cards,
            GuideStep::Corners => sees_cards && !model.observation.corner_cards.contains(&CornerCard::NotFound),
            GuideStep::Stick => model.settings.stick.is_some(),
            GuideStep::Dice => model.settings.camera_dice,
            GuideStep::Check => self.check.agrees(model),
        }
    }

    fn picture(&mut self, ui: &mut Ui, step: GuideStep, model: &Model, commands: &mut Commands) {
        let Some(backdrop) = model.backdrop() else {
            let trouble = model.feed.as_ref().and_then(|feed| feed.trouble.as_deref());
            let text = egui::RichText::new(trouble.unwrap_or("Looking for the camera…")).heading().color(FAINT);
            let middle = ui.max_rect().shrink2(ui.max_rect().size() * egui::vec2(0.12, 0.42));
            ui.new_child(UiBuilder::new().max_rect(middle).layout(Layout::top_down(Align::Center))).label(text);
            return;
        };
        let mut overlay = model.plain_overlay();
        let view = ui.available_rect_before_wrap();
        if matches!(step, GuideStep::Stick | GuideStep::Dice | GuideStep::Check) {
            overlay.unnamed = overlay.pieces.iter().map(|view| view.piece.id).collect();
        }
        overlay.marks.extend(notice_marks(&model.observation.notices));
        if step == GuideStep::Dice {
            overlay.marks.extend(dice::marks(model));
        }
        let react = |pointer: &Pointer, overlay: &mut Overlay| match step {
            GuideStep::Stick => self.stick.react(pointer, overlay, model, commands),
            GuideStep::Check => self.check.react(pointer, overlay, model),
            _ => {}
        };
        self.view.show(ui, Some(backdrop), overlay, react);
        if let (GuideStep::Corners, Some(screen_from_picture)) = (step, self.view.screen_from_picture(view)) {
            corners::paint_ticks(&ui.painter_at(view), model, screen_from_picture);
        }
    }
}
