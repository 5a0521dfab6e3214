//! The table with no game running: every piece named, what each could do, and tools to measure and draw.

pub mod advice_panel;
pub mod gaps_panel;
pub mod outline;
pub mod questions;
pub mod stick;
pub mod tape;
mod tool;

use egui::{Align, Key, Layout, Ui};

use tablesight_camera::Source;
use tablesight_core::geometry::Units;
use tablesight_core::observation::Notice;
use tablesight_core::table::PieceId;
use tablesight_games::{Mark, Shape, Tone};
use tablesight_overlay::Overlay;

pub use tool::Tool;

use super::command::{Command, Commands, GameCommand, Place};
use super::model::Model;
use super::table_view::{Pointer, TableView};
use super::widgets;
use questions::Questions;
use tape::{Ruler, Tape};

#[derive(Default)]
pub struct TableScreen {
    view: TableView,
    selected: Option<PieceId>,
    tape: Tape,
    tool: Option<Tool>,
    questions: Questions,
}

impl TableScreen {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            (self.selected, self.tape, self.tool) = Default::default();
        }
        self.selected = self.selected.filter(|&id| model.advice.piece(id).is_some());
        let focus = self.selected.or_else(|| Overlay::busiest_hero(&model.advice));
        widgets::toolbar(ui, |ui| self.toolbar(ui, model, commands));

        let has_tool = self.tool.is_some();
        let mut done = false;
        let mut next = None;
        let foot = |ui: &mut Ui| match has_tool {
            true => done = widgets::big_button(ui, "✔", "Done").clicked(),
            false => {
                if model.observation.camera.is_some() {
                    widgets::hint(ui, "Click a piece to see its ranges. Drag anywhere to measure.");
                }
                next = what_next(ui, model);
            }
        };
        widgets::side_panel(ui, foot, |ui| {
            for notice in model.observation.notices.iter().take(2) {
                widgets::warning(ui, &notice.to_string());
            }
            match &mut self.tool {
                Some(tool) => tool.panel(ui, model, commands),
                None if model.observation.camera.is_none() => before_the_table(ui, model, commands),
                None => {
                    self.questions.panel(ui, model, commands);
                    self.tape.panel(ui, Ruler::of(&model.advice, model));
                    advice_panel::show(
                        ui,
                        &model.advice,
                        &model.terrain,
                        model.settings.units,
                        focus,
                        &mut self.selected,
                    );
                }
            }
        });
        commands.extend(next.map(Command::Game));
        if done {
            Tool::put_down(&mut self.tool, model, commands);
        }

        let mut overlay = match self.tool {
            Some(_) => model.plain_overlay(),
            None => Overlay::of_advice(&model.advice, &model.terrain, focus, model.settings.units),
        };
        overlay.marks.extend(notice_marks(&model.observation.notices));
        if self.tool.is_none() {
            overlay.marks.extend(questions::marks(model));
        }
        let Self { view, selected, tape, tool, .. } = self;
        let react = |pointer: &Pointer, overlay: &mut Overlay| match tool {
            Some(tool) => tool.react(pointer, overlay, model, commands),
            None => {
                if let Some(clicked) = pointer.clicked {
                    *selected = clicked.piece.filter(|&piece| Some(piece) != *selected);
                    *tape = Tape::default();
                }
                tape.follow_drag(pointer);
                tape.draw(overlay, Ruler::of(&model.advice, model));
            }
        };
        widgets::stage(ui, |ui| drop(view.show(ui, model.backdrop(), overlay, react)));
    }

    fn toolbar(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        if ui.button("Home").clicked() {
            commands.push(Command::Go(Place::Home));
        }
        if ui.button("Set up").clicked() {
            commands.push(Command::Go(Place::Guide));
        }
        super::phones::button(ui, model, commands);
        commands.extend(playback(ui, model));
        ui.separator();
        Tool::buttons(&mut self.tool, ui, model);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.view.controls(ui);
            ui.separator();
            units_switch(ui, model, commands);
        });
    }
}

/// From right to left.
pub fn units_switch(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    for (units, label) in [(Units::Inches, "in"), (Units::Millimetres, "mm")] {
        if widgets::toggle(ui, model.settings.units == units, label).clicked() {
            commands.push(Command::SetUnits(units));
        }
    }
}

/// The button for a game on a live table, or for a video's timeline.
fn what_next(ui: &mut Ui, model: &Model) -> Option<GameCommand> {
    let feed = model.feed.as_ref()?;
    match &feed.source {
        Source::Path(path) if !feed.is_photograph() && path.is_file() => {
            widgets::big_button(ui, "⏪", "Replay with a timeline").clicked().then(|| GameCommand::Watch(path.clone()))
        }
        source if source.is_live() && model.observation.camera.is_some() => {
            widgets::main_button(ui, "★", "New game").clicked().then_some(GameCommand::New { practice: false })
        }
        _ => None,
    }
}

/// The button that pauses or restarts a file, or retries a source that has given up.
fn playback(ui: &mut Ui, model: &Model) -> Option<Command> {
    let feed = model.feed.as_ref().filter(|feed| feed.failed || !feed.source.is_live() && !feed.is_photograph())?;
    let (label, command) = match feed.paused {
        _ if feed.failed => ("Try again", Command::Retry),
        _ if feed.ended => ("Play again", Command::Look(feed.source.clone())),
        true => ("Play", Command::Pause(false)),
        false => ("Pause", Command::Pause(true)),
    };
    let space = !ui.egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(Key::Space));
    (ui.button(label).clicked() || space).then_some(command)
}

fn before_the_table(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    ui.heading("Looking for the table");
    if model.shows_file() {
        return;
    }
    ui.label("New here? The starter game needs two printed pages and a few toys.");
    if widgets::main_button(ui, "✂", "Starter game").clicked() {
        commands.push(GameCommand::Starter.into());
    }
    if widgets::big_button(ui, "⚙", "Set-up guide").clicked() {
        commands.push(Command::Go(Place::Guide));
    }
    let practice = GameCommand::New { practice: true };
    if widgets::big_button(ui, "✋", "Practice on the screen").clicked() {
        commands.push(practice.into());
    }
    if widgets::big_button(ui, "▶", "Watch the demo").clicked() {
        commands.push(GameCommand::Demo.into());
    }
}

/// Points out the places that notices speak of.
pub fn notice_marks(notices: &[Notice]) -> impl Iterator<Item = Mark> {
    let ring = |centre, label| Mark::new(Shape::Ring { centre, radius_mm: 55.0 }, Tone::Doubt, label);
    notices.iter().flat_map(move |notice| match notice {
        Notice::FigureTwice { places, .. } => places.map(|place| ring(place, "⚠ Twice")).into(),
        Notice::Glare { at, .. } => vec![ring(*at, "⚠ Glare")],
        _ => Vec::new(),
    })
}
