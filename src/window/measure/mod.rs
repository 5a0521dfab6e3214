//! *Just measure*: the screen of a game with a roster and no rules.

mod roster;

use egui::{Align, Key, Layout, Panel, Ui};

use tablesight_core::table::PieceId;
use tablesight_games::any::{Action, Roster};
use tablesight_overlay::{Overlay, style};
use tablesight_referee::{self as referee, Button, View};

use self::roster::RosterEditor;
use super::command::{Command, Commands, GameCommand, Place};
use super::game::choices::{self, pressed};
use super::game::filming_sign::FilmingSign;
use super::game::{lettering, options, screen, stage};
use super::model::Model;
use super::play::Play;
use super::table::tape::{Ruler, Tape};
use super::table::{Tool, gaps_panel, notice_marks, units_switch};
use super::table_view::{Backdrop, Pointer, TableView};
use super::{phones, theme, widgets};

#[derive(Default)]
pub struct MeasureScreen {
    table: TableView,
    selected: Option<PieceId>,
    tape: Tape,
    tool: Option<Tool>,
    editor: Option<RosterEditor>,
}

impl MeasureScreen {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let Some((play, roster)) = model.play.as_ref().and_then(|play| Some((play, play.view.game.roster.as_deref()?)))
        else {
            return;
        };
        let view = &play.view;
        if view.outcome.is_some() {
            return commands.push(Command::Go(Place::Home));
        }
        if pressed(ui, Key::Escape) {
            (self.selected, self.tape, self.tool, self.editor) = Default::default();
        }
        self.selected = self.selected.filter(|id| view.piece(Some(*id)).is_some());
        widgets::toolbar(ui, |ui| self.toolbar(ui, model, play, commands));
        Panel::top("prompt").frame(theme::bar()).resizable(false).exact_size(64.0).show(ui, |ui| {
            let mut keep = play.keeps_footage();
            let tick_box = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if options::footage(ui, &mut keep) {
                    commands.push(GameCommand::SetFootage(keep).into());
                }
                ui.available_rect_before_wrap()
            });
            let mut place = tick_box.inner;
            if let Some(sign) = FilmingSign::of(model, play) {
                let corner;
                (place, corner) = place.split_left_right_at_x(place.right() - FilmingSign::WIDTH);
                sign.show(ui, corner);
            }
            let words =
                if view.restoring { view.prompt.clone() } else { format!("{}. {}", view.game.turn_label, view.prompt) };
            lettering::fitted(ui, place, &words, 26.0, theme::LIGHT);
        });
        let is_busy = self.tool.is_some() || self.editor.is_some();
        let selected = self.selected;
        let mut is_done = false;
        let mut asked = Commands::new();
        let foot = |ui: &mut Ui| match is_busy {
            true => is_done = widgets::big_button(ui, "✔", "Done").clicked(),
            false => buttons(ui, view, selected, &mut asked),
        };
        widgets::side_panel(ui, foot, |ui| self.panel(ui, model, play, roster, commands));
        commands.extend(asked);
        if is_done {
            self.editor = None;
            Tool::put_down(&mut self.tool, model, commands);
        }
        widgets::stage(ui, |ui| self.stage(ui, model, view, roster, commands));
    }

    fn toolbar(&mut self, ui: &mut Ui, model: &Model, play: &Play, commands: &mut Commands) {
        if ui.button("Home").clicked() {
            commands.push(Command::Go(Place::Home));
        }
        if ui.add_enabled(play.view.can_undo, egui::Button::new("Undo")).clicked() || pressed(ui, Key::U) {
            commands.push(referee::Command::Undo.into());
        }
        phones::button(ui, model, commands);
        ui.separator();
        if widgets::toggle(ui, self.editor.is_some(), "Roster").clicked() {
            self.editor = self.editor.is_none().then(RosterEditor::default);
        }
        Tool::buttons(&mut self.tool, ui, model);
        if ui.button("Save a picture").clicked() {
            commands.push(Command::SavePicture(self.overlay(&play.view, model).into()));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.table.controls(ui);
            units_switch(ui, model, commands);
        });
    }

    fn panel(&mut self, ui: &mut Ui, model: &Model, play: &Play, roster: &Roster, commands: &mut Commands) {
        let view = &play.view;
        screen::troubles(ui, model, play, commands);
        if let Some(tool) = &mut self.tool {
            return tool.panel(ui, model, commands);
        }
        let figure = view.piece(self.selected).and_then(|view| view.piece.figure());
        if let Some(editor) = &mut self.editor {
            return editor.panel(ui, roster, figure, model.settings.units, commands);
        }
        self.tape.panel(ui, Ruler::with_no_stick(&view.game.pieces, model));
        let mut shown = self.selected.or(view.game.active);
        let before = shown;
        gaps_panel::show(ui, &view.game.pieces, &view.terrain, roster, model.settings.units, &mut shown);
        self.selected = shown.filter(|_| shown != before).or(self.selected);
    }

    fn overlay(&self, view: &View, model: &Model) -> Overlay {
        let mut overlay = Overlay { focus: self.selected, ..Overlay::of_view(view) };
        view.game.roster.iter().for_each(|roster| overlay.measure_from_focus(roster, model.settings.units));
        overlay.focus = self.selected.or(view.game.active);
        overlay.unnamed.retain(|id| Some(*id) != overlay.focus);
        self.tape.draw(&mut overlay, Ruler::with_no_stick(&view.game.pieces, model));
        overlay
    }

    fn stage(&mut self, ui: &mut Ui, model: &Model, view: &View, roster: &Roster, commands: &mut Commands) {
        let mut overlay = if self.tool.is_some() { Overlay::of_view(view) } else { self.overlay(view, model) };
        overlay.marks.extend(notice_marks(&model.observation.notices));
        let backdrop = model.backdrop().filter(|backdrop| backdrop.trouble.is_none() && view.camera.is_some());
        let backdrop = backdrop.map(|backdrop| Backdrop { camera: view.camera.as_ref(), ..backdrop });
        let Self { table, selected, tape, tool, editor } = self;
        let react = |pointer: &Pointer, overlay: &mut Overlay| {
            if let Some(tool) = tool {
                return tool.react(pointer, overlay, model, commands);
            }
            if let Some(clicked) = pointer.clicked {
                *selected = clicked.piece.filter(|&piece| Some(piece) != *selected);
                *tape = Tape::default();
                let figure = view.piece(*selected).and_then(|view| view.piece.figure());
                editor.iter_mut().for_each(|editor| editor.open(roster, figure, model.settings.units));
            }
            // With no camera, a model can only be moved by dragging it.
            if backdrop.is_none() && pointer.drag.is_some_and(|drag| drag.from.piece.is_some()) {
                stage::react(pointer, overlay, view, false, model.settings.units, commands);
            } else {
                tape.follow_drag(pointer);
            }
        };
        stage::show(ui, table, backdrop, overlay, react);
    }
}

/// The latest news, and what can be pressed for the game and for the selected model.
fn buttons(ui: &mut Ui, view: &View, selected: Option<PieceId>, commands: &mut Commands) {
    ui.scope(|ui| choices::commentary(ui, view, 2));
    let is = |button: &Button, action: Action| button.command == referee::Command::Act(serde_json::json!(action));
    ui.horizontal_wrapped(|ui| {
        for button in view.buttons.iter().filter(|button| button.actor.is_none() || button.actor == selected) {
            let (key, hint) = match button {
                _ if button.advised => (Some(Key::Space), " (Space)"),
                _ if is(button, Action::NewTurn) => (Some(Key::N), " (N)"),
                _ if button.actor.is_some() => (Some(Key::X), " (X)"),
                _ => (None, ""),
            };
            let words = widgets::words(&format!("{} {}{hint}", style::glyph(button.icon), button.label));
            let face = match button.advised {
                true => egui::Button::new(words.color(style::ink_on(theme::ACCENT))).fill(theme::ACCENT),
                false => egui::Button::new(words),
            };
            if widgets::known_as(ui.add(face), &button.label).clicked() || key.is_some_and(|key| pressed(ui, key)) {
                commands.push(button.command.clone().into());
            }
        }
    });
}
