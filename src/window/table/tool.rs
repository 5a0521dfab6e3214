//! The tools that measure the stick and draw on the table, of which one is in hand at a time.

use egui::Ui;

use tablesight_games::any;
use tablesight_overlay::Overlay;

use super::outline::{OutlineTool, Outlined};
use super::stick::StickTool;
use crate::window::command::Commands;
use crate::window::model::Model;
use crate::window::table_view::Pointer;
use crate::window::widgets;

pub enum Tool {
    Stick(StickTool),
    Outline(OutlineTool),
}

impl Tool {
    /// The toolbar's buttons that pick a tool up and put it down.
    pub fn buttons(in_hand: &mut Option<Self>, ui: &mut Ui, model: &Model) {
        ui.add_enabled_ui(model.observation.camera.is_some(), |ui| {
            let on = matches!(in_hand, Some(Self::Stick(_)));
            let stick = model.settings.units.show(model.stick().mm());
            if model.game.rules != any::NAME && widgets::toggle(ui, on, &format!("Stick: {stick}")).clicked() {
                *in_hand = (!on).then(|| Self::Stick(StickTool::default()));
            }
            for subject in [Outlined::Scenery, Outlined::PlayArea] {
                let on = matches!(in_hand, Some(Self::Outline(tool)) if tool.subject == subject);
                if widgets::toggle(ui, on, subject.title()).clicked() {
                    *in_hand = (!on).then(|| Self::Outline(OutlineTool::new(subject)));
                }
            }
        });
    }

    /// Keeps an outline that was left open.
    pub fn put_down(in_hand: &mut Option<Self>, model: &Model, commands: &mut Commands) {
        if let Some(Self::Outline(mut tool)) = in_hand.take() {
            tool.finish(model, commands);
        }
    }

    pub fn panel(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        match self {
            Self::Stick(tool) => tool.panel(ui, model, commands),
            Self::Outline(tool) => tool.panel(ui, model, commands),
        }
    }

    pub fn react(&mut self, pointer: &Pointer, overlay: &mut Overlay, model: &Model, commands: &mut Commands) {
        match self {
            Self::Stick(tool) => tool.react(pointer, overlay, model, commands),
            Self::Outline(tool) => tool.react(pointer, overlay, model, commands),
        }
    }
}
