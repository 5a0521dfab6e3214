//! The game screen: the turn and prompt along the top, the table, the choices at the side and the scores below.

use egui::{Align2, Button, FontId, Key, Panel, Sense, Ui, vec2};

use tablesight_core::table::PieceKind;
use tablesight_games::{Mark, Shape, Tone};
use tablesight_overlay::{Overlay, Projection, style, symbols};
use tablesight_referee::{Command, View};

use super::choices::{self, ChoiceList, pressed};
use super::corrections::CorrectionsPanel;
use super::filming_sign::FilmingSign;
use super::options::OptionsPanel;
use super::{banner, dice, lettering, moments, stage, winner};
use crate::window::command::{self, Commands, GameCommand, Place};
use crate::window::model::Model;
use crate::window::play::Play;
use crate::window::table::notice_marks;
use crate::window::table_view::{Backdrop, Pointer, TableView};
use crate::window::{phones, theme, widgets};

#[derive(Default)]
pub struct GameScreen {
    table: TableView,
    choices: ChoiceList,
    /// It takes the place of the choices.
    drawer: Option<Drawer>,
}

enum Drawer {
    Mend(CorrectionsPanel),
    Options(OptionsPanel),
}

impl GameScreen {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, commands: &mut Commands) {
        let Some(play) = &model.play else { return };
        let view = &play.view;
        banner::show_with_sign(ui, view, FilmingSign::of(model, play));
        Panel::bottom("scores")
            .frame(theme::bar())
            .show(ui, |ui| ui.horizontal(|ui| self.foot(ui, model, play, commands)));
        let mut asked = Commands::new();
        if pressed(ui, Key::Escape) {
            self.drawer = None;
            asked.push(Command::Select(None).into());
        }
        let has_drawer = self.drawer.is_some();
        let mut closed = false;
        let foot = |ui: &mut Ui| match has_drawer {
            true => closed = widgets::main_button(ui, "✔", "Back to the game").clicked(),
            false if view.outcome.is_some() => {}
            false => choices::commentary(ui, view, if view.buttons.len() > 6 { 1 } else { 3 }),
        };
        widgets::side_panel(ui, foot, |ui| {
            troubles(ui, model, play, commands);
            match &mut self.drawer {
                Some(Drawer::Mend(mend)) => mend.panel(ui, play, &mut asked),
                Some(Drawer::Options(options)) => options.panel(ui, model, play, &mut self.table, &mut asked),
                None if view.outcome.is_some() => winner::panel(ui, play, commands),
                None => self.column(ui, model, play, &mut asked),
            }
        });
        self.drawer.take_if(|_| closed);
        widgets::stage(ui, |ui| {
            let room = ui.max_rect();
            let showing = play.performance.showing(ui.input(|input| input.time));
            let time_s = showing.filter(|_| !model.settings.no_motion).map(|(_, time_s)| time_s as f32);
            let told = showing.map(|(told, _)| told).filter(|told| !told.moment.kind.is_ending());
            let projection = match view.outcome.as_ref().filter(|_| self.drawer.is_none()) {
                Some(outcome) => {
                    winner::show(ui, view, outcome, time_s.filter(|_| told.is_none()));
                    None
                }
                None => self.stage(ui, model, play, &mut asked).inspect(|_| banner::clock(ui, room, &view.game)),
            };
            if let Some(told) = told {
                let at = told.moment.at.zip(projection).and_then(|(at, projection)| projection.point(at));
                moments::show(ui, room, told, &view.game, at, time_s);
            }
        });
        // The demo makes its own choices.
        commands.extend(asked.into_iter().filter(|_| !play.is_demo()));
    }

    fn foot(&mut self, ui: &mut Ui, model: &Model, play: &Play, commands: &mut Commands) {
        let view = &play.view;
        if tool(ui, "🏠", "Home", true, false) {
            commands.push(command::Command::Go(Place::Home));
        }
        if !play.is_demo() {
            let tools = [
                ("↶", "Undo", view.can_undo, Key::U, Command::Undo),
                ("↷", "Redo", view.can_redo, Key::R, Command::Redo),
                ("💡", "Hint", view.can_hint, Key::H, Command::Hint),
            ];
            for (glyph, label, enabled, key, command) in tools {
                if tool(ui, glyph, label, enabled, false) || (enabled && pressed(ui, key)) {
                    commands.push(command.into());
                }
            }
            if tool(ui, "🔊", "Say it", true, false) || pressed(ui, Key::F1) {
                commands.push(GameCommand::SayAll.into());
            }
            let mending = matches!(self.drawer, Some(Drawer::Mend(_)));
            if tool(ui, "🔧", "Put right", true, mending) {
                self.drawer = (!mending).then(|| Drawer::Mend(CorrectionsPanel::default()));
            }
            if tool(ui, &phones::glyph(model), "Phones", true, model.remotes.is_some()) {
                commands.push(phones::show_codes(model));
            }
            let choosing = matches!(self.drawer, Some(Drawer::Options(_)));
            if tool(ui, "⚙", "Options", true, choosing) {
                self.drawer = (!choosing).then(|| Drawer::Options(OptionsPanel::default()));
            }
        }
        ui.add_space(10.0);
        banner::scores(ui, &view.game, view.game.seats.len());
    }

    fn column(&mut self, ui: &mut Ui, model: &Model, play: &Play, commands: &mut Commands) {
        let view = &play.view;
        if play.is_demo() {
            widgets::hint(ui, "This is a filmed game with real dice. Nobody presses anything.");
        }
        let in_doubt = view.question.as_ref().and_then(|question| question.close_up);
        if let (Some(at), Some(backdrop), Some(camera)) = (in_doubt, model.backdrop(), &view.camera) {
            dice::close_up(ui, &backdrop, camera, at);
        }
        self.choices.answers(ui, view, commands);
        if in_doubt.is_some() {
            return;
        }
        if !view.guesses.is_empty() && !play.is_demo() {
            widgets::hint(ui, format!("{} If not, undo.", view.guesses.join(" ")));
        }
        if view.frozen {
            widgets::card(ui, |ui| {
                widgets::beside(ui, "🔒", theme::ACCENT, "The picture is frozen, so nobody else can see.")
            });
        }
        if view.is_waiting {
            widgets::card(ui, |ui| {
                widgets::beside(ui, "📱", theme::ACCENT, "It is a secret, so it is on their phone.")
            });
        }
        if let Some((_, face)) = view.peek {
            let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), 130.0), Sense::hover());
            symbols::chip(ui.painter(), place.center(), 60.0, PieceKind::Token(face));
            lettering::describe(ui, place, format!("The token is {face:?}"));
        }
        if !view.advice.is_empty() {
            let light = style::of_tone(Tone::Hint);
            widgets::card(ui, |ui| view.advice.iter().for_each(|line| widgets::beside(ui, "💡", light, line)));
        }
        chores(ui, view);
        match &view.pending_roll {
            Some(pending_roll) => dice::awaited(ui, pending_roll),
            // Advice takes the place of dice that are done with, or the choices would not fit.
            None if !view.advice.is_empty() && view.buttons.iter().any(|button| button.actor.is_some()) => {}
            None => dice::latest_to_correct(ui, view, commands),
        }
        self.choices.show(ui, view, commands);
        // One roll often calls for the next at once, and its result must not be missed.
        if view.pending_roll.is_some() && !view.game.dice.is_empty() {
            widgets::hint(ui, "The last roll");
            dice::latest_to_correct(ui, view, commands);
        }
        if view.practice && !view.aiming && view.buttons.iter().any(|button| matches!(button.command, Command::Aim(_)))
        {
            widgets::beside(ui, "✋", theme::ACCENT, "To move a figure, drag it.");
        }
        if let Some(piece) = view.piece(view.selected) {
            widgets::hint(ui, format!("{}  {}  {}", piece.name, piece.detail, banner::badges(&piece.badges)));
        }
    }

    fn stage(&mut self, ui: &mut Ui, model: &Model, play: &Play, commands: &mut Commands) -> Option<Projection> {
        let view = &play.view;
        let mut overlay = Overlay::of_play(view);
        // With the camera gone its last picture would mislead, so the game goes on over a plan of the table.
        let backdrop = model.backdrop().filter(|backdrop| backdrop.trouble.is_none() && view.camera.is_some());
        let backdrop = backdrop.map(|backdrop| Backdrop { camera: view.camera.as_ref(), ..backdrop });
        if !view.frozen {
            overlay.marks.extend(notice_marks(&model.observation.notices));
        }
        overlay.marks.extend(play.trails.iter().map(|trail| Mark::new(Shape::Arrow(trail.into()), Tone::Danger, "")));
        if let Some(button) = &self.choices.hovered {
            stage::point_out(&mut overlay, view, button);
        }
        let react = |pointer: &Pointer, overlay: &mut Overlay| match &mut self.drawer {
            Some(Drawer::Mend(CorrectionsPanel { placing: placing @ Some(_) })) => {
                let placed = placing.as_ref().and_then(|piece| stage::place(pointer, overlay, piece));
                placing.take_if(|_| placed.is_some());
                commands.extend(placed.map(Into::into));
            }
            drawer => {
                let mending = matches!(drawer, Some(Drawer::Mend(_)));
                stage::react(pointer, overlay, view, mending, model.settings.units, commands);
            }
        };
        stage::show(ui, &mut self.table, backdrop, overlay, react)
    }
}

/// A button with its picture over its name.
fn tool(ui: &mut Ui, glyph: &str, label: &str, enabled: bool, on: bool) -> bool {
    let button = ui.add_enabled(
        enabled,
        Button::new("").selected(on).min_size(vec2(10.0 + 8.0 * label.len().max(7) as f32, 48.0)),
    );
    let ink = theme::LIGHT.gamma_multiply(if enabled { 1.0 } else { 0.35 });
    for (text, size, drop) in [(glyph, 24.0, -8.0), (label, 13.0, 14.0)] {
        let at = button.rect.center() + vec2(0.0, drop);
        ui.painter().text(at, Align2::CENTER_CENTER, text, FontId::proportional(size), ink);
    }
    widgets::known_as(button, label).clicked()
}

/// What is wrong with the camera, the recording or the last press. None of it stops play.
pub fn troubles(ui: &mut Ui, model: &Model, play: &Play, commands: &mut Commands) {
    if let Some(trouble) = play.saving.as_ref().and_then(|saving| saving.trouble.as_ref()) {
        widgets::warning(ui, trouble);
    }
    if let Some(feed) = &model.feed
        && let Some(trouble) = &feed.trouble
    {
        widgets::warning(ui, &format!("{trouble} You can play on by dragging the pieces."));
        if feed.failed && !play.is_demo() && widgets::big_button(ui, "🎥", "Try the camera again").clicked() {
            commands.push(command::Command::Retry);
        }
    } else if let Some(notice) = model.observation.notices.first()
        && !play.view.frozen
        && play.view.outcome.is_none()
    {
        widgets::warning(ui, &notice.to_string());
    }
    if let Some(notice) = &play.view.notice {
        widgets::warning(ui, notice);
    }
}

/// Pieces to put right on the table, other than the one that the prompt is about.
fn chores(ui: &mut Ui, view: &View) {
    const MOST_LISTED: usize = 3;
    let waiting = view.ghosts.iter().filter(|ghost| !ghost.done && ghost.text != view.prompt);
    let mut texts: Vec<&str> = waiting.map(|ghost| ghost.text.as_str()).collect();
    texts.dedup();
    if !texts.is_empty() {
        widgets::card(ui, |ui| texts.iter().take(MOST_LISTED).for_each(|text| widgets::tick(ui, false, text)));
    }
}
