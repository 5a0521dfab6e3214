//! The choices that can be made before a game and changed during it.

use egui::Ui;

use tablesight_games::{Seat, Strength};
use tablesight_referee::{Command, DiceSource};

use crate::window::command::{Commands, GameCommand};
use crate::window::model::Model;
use crate::window::play::Play;
use crate::window::table_view::TableView;
use crate::window::widgets::{self, TextField, drop_down};

const PLAYERS: [(Option<Strength>, &str); 5] = [
    (None, "A person"),
    (Some(Strength::Random), "Computer: easy"),
    (Some(Strength::Fair), "Computer: fair"),
    (Some(Strength::Best), "Computer: hard"),
    (Some(Strength::Expert), "Computer: expert"),
];

#[derive(Default)]
pub struct OptionsPanel {
    stick: TextField,
}

impl OptionsPanel {
    pub fn panel(&mut self, ui: &mut Ui, model: &Model, play: &Play, table: &mut TableView, commands: &mut Commands) {
        let view = &play.view;
        ui.heading("Options");
        commands.extend(dice(ui, view.dice, view.can_read_dice).map(|source| source.command().into()));
        effects(ui, model, commands);
        let mut keep = play.keeps_footage();
        if !view.practice && footage(ui, &mut keep) {
            commands.push(GameCommand::SetFootage(keep).into());
        }
        for (seat, player) in view.game.seats.iter().enumerate() {
            let who = |ui: &mut Ui| {
                let chosen = who_plays(ui, seat, view.computers.get(&seat).copied());
                commands.extend(chosen.map(|computer| Command::Seat { seat, computer }.into()));
            };
            widgets::row(ui, |ui| _ = ui.label(widgets::words(&player.name)), who);
        }
        let label = format!("One stick is {}", model.settings.units.show(view.stick_mm));
        if let Some(stick) = self.stick.show(ui, &label, "23 cm", "Set") {
            let terrain = view.terrain.clone();
            let board_corners = view.board_corners.clone();
            commands.push(Command::Remeasure { stick, terrain, board_corners }.into());
        }
        ui.horizontal(|ui| table.controls(ui));
        if let Some(path) = play.path() {
            widgets::hint(ui, format!("The game is saved as you play, in {}", path.display()));
        }
    }
}

/// Returns where the dice come from, when that is chosen.
pub fn dice(ui: &mut Ui, now: DiceSource, can_read: bool) -> Option<DiceSource> {
    let choices =
        [(DiceSource::Camera, "Camera dice"), (DiceSource::Screen, "Screen dice"), (DiceSource::Typed, "Typed dice")];
    let choose = |ui: &mut Ui| {
        let mut chosen = None;
        for (source, label) in choices.into_iter().filter(|(source, _)| can_read || *source != DiceSource::Camera) {
            if widgets::toggle(ui, now == source, label).clicked() {
                chosen = Some(source);
            }
        }
        chosen
    };
    ui.horizontal_wrapped(choose).inner
}

pub fn effects(ui: &mut Ui, model: &Model, commands: &mut Commands) {
    let mut speech = model.settings.speech;
    if ui.checkbox(&mut speech, "Read prompts aloud").changed() {
        commands.push(GameCommand::SetSpeech(speech).into());
    }
    ui.horizontal(|ui| {
        let mut sound = !model.settings.no_sound;
        let mut motion = !model.settings.no_motion;
        if ui.checkbox(&mut sound, "Sounds").changed() | ui.checkbox(&mut motion, "Animations").changed() {
            commands.push(GameCommand::SetEffects { sound, motion }.into());
        }
    });
}

/// Returns whether it was changed.
pub fn footage(ui: &mut Ui, keep: &mut bool) -> bool {
    ui.checkbox(keep, "Film this game").changed()
}

/// Returns who plays a seat, when that is chosen.
pub fn who_plays(ui: &mut Ui, seat: Seat, now: Option<Strength>) -> Option<Option<Strength>> {
    let names = PLAYERS.map(|(_, name)| name);
    let now = PLAYERS.iter().position(|(player, _)| *player == now).unwrap_or_default();
    drop_down(ui, &format!("Who is player {}", seat + 1), &names, now, 170.0).map(|index| PLAYERS[index].0)
}
