//! The end of a game.

use std::cmp::Reverse;

use egui::{Align2, FontId, Rect, Ui, vec2};

use tablesight_core::colours::Team;
use tablesight_games::{GameView, Outcome, SeededRng};
use tablesight_overlay::style;

use super::{banner, dice, lettering};
use crate::window::command::{Command, Commands, GameCommand, Place};
use crate::window::play::Play;
use crate::window::theme::{ACCENT, LIGHT};
use crate::window::widgets;

const CONFETTI: usize = 90;
const PLATE_WIDTH: f32 = 460.0;

/// A cup, the winners' shapes as confetti, and everyone's score from the top down.
pub fn show(ui: &mut Ui, game: &GameView, outcome: &Outcome) {
    let room = ui.max_rect();
    let mut scatter = SeededRng::seeded(0);
    for &seat in outcome.winners.iter().cycle().take(CONFETTI) {
        let [x, y, radius] = [(0.0, 1.0), (0.0, 1.0), (5.0, 15.0)].map(|(low, high)| scatter.between(low, high) as f32);
        let team = Team::of_seat(seat);
        let at = room.shrink(16.0).lerp_inside(vec2(x, y));
        if (at.x - room.center().x).abs() > PLATE_WIDTH / 2.0 + 30.0 {
            let colour = if radius < 9.0 { ACCENT } else { style::colour(team.colour) };
            ui.painter().add(style::emblem(team.emblem, at, radius, colour));
        }
    }
    let mut seats: Vec<_> = game.seats.iter().enumerate().collect();
    seats.sort_by_key(|(seat, player)| Reverse((outcome.winners.contains(seat), player.score)));
    let step = ((room.height() - 230.0) / seats.len().max(1) as f32).clamp(24.0, 84.0);
    let top = room.center() - vec2(0.0, (210.0 + step * seats.len() as f32) / 2.0);
    let names: Vec<&str> =
        outcome.winners.iter().filter_map(|&seat| Some(game.seats.get(seat)?.name.as_str())).collect();
    let (glyph, cheer) = match names[..] {
        [] => ("★", "It is a draw!".into()),
        _ => ("🏆", format!("Well done, {}!", names.join(" and "))),
    };
    ui.painter().text(top, Align2::CENTER_TOP, glyph, FontId::proportional(120.0), ACCENT);
    let width = ui.painter().layout_no_wrap(cheer.clone(), FontId::proportional(40.0), LIGHT).size().x + 2.0;
    let words = Rect::from_center_size(top + vec2(0.0, 168.0), vec2(width.min(room.width() - 40.0), 60.0));
    lettering::fitted(ui, words, &cheer, 40.0, LIGHT);
    for (place, (seat, player)) in seats.into_iter().enumerate() {
        let plate = Rect::from_min_size(
            top + vec2(-PLATE_WIDTH / 2.0, 210.0 + step * place as f32),
            vec2(PLATE_WIDTH, step - 8.0),
        );
        banner::plate(ui, plate, seat, player, outcome.winners.contains(&seat));
    }
}

pub fn panel(ui: &mut Ui, play: &Play, commands: &mut Commands) {
    let label = if play.is_demo() { "Try it yourself" } else { "Play again" };
    if widgets::main_button(ui, "★", label).clicked() {
        commands.push(GameCommand::New { practice: play.view.practice || play.is_demo() }.into());
    }
    if let Some(path) = play.path().filter(|_| widgets::big_button(ui, "▶", "Watch it again").clicked()) {
        commands.push(GameCommand::Watch(path.into()).into());
    }
    if widgets::big_button(ui, "🏠", "Finish").clicked() {
        commands.push(Command::Go(Place::Home));
    }
    dice::latest(ui, &play.view.game);
}
