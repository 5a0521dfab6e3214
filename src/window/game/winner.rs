//! The end of a game: who won, an award for everyone, and how it went.

use std::cmp::Reverse;

use egui::{FontId, Rect, Sense, Ui, pos2, vec2};

use tablesight_core::colours::Team;
use tablesight_games::{Award, GameView, Icon, Outcome, Seat, SeededRng, narrator};
use tablesight_overlay::{style, symbols};
use tablesight_referee::View;

use super::{banner, lettering, moments};
use crate::window::command::{Command, Commands, GameCommand, Place};
use crate::window::play::Play;
use crate::window::theme::{ACCENT, CARD, LIGHT};
use crate::window::widgets;

const CONFETTI: usize = 70;
const ROW_WIDTH: f32 = 780.0;
const PLATE_WIDTH: f32 = 340.0;
const CHEER_HEIGHT: f32 = 190.0;
/// The confetti has come down by then.
const FALLING_S: f32 = 2.6;

/// A cup, the winners' shapes as confetti, and everyone's score and award. `time_s` is how long the confetti has fallen.
pub fn show(ui: &mut Ui, view: &View, outcome: &Outcome, time_s: Option<f32>) {
    let room = ui.max_rect();
    let game = &view.game;
    let mut seats: Vec<_> = game.seats.iter().enumerate().collect();
    seats.sort_by_key(|(seat, player)| Reverse((outcome.winners.contains(seat), player.score)));
    let step = ((room.height() - CHEER_HEIGHT - 20.0) / seats.len().max(1) as f32).clamp(24.0, 100.0);
    let top = room.center() - vec2(0.0, (CHEER_HEIGHT + step * seats.len() as f32) / 2.0);
    let (glyph, cheer) = cheer(game, outcome);
    symbols::glyph(ui.painter(), top + vec2(0.0, 56.0), 108.0, glyph, ACCENT);
    let width = ui.painter().layout_no_wrap(cheer.clone(), FontId::proportional(40.0), LIGHT).size().x + 2.0;
    let words = Rect::from_center_size(top + vec2(0.0, 148.0), vec2(width.min(ROW_WIDTH), 60.0));
    lettering::fitted(ui, words, &cheer, 40.0, LIGHT);
    for (place, (seat, player)) in seats.into_iter().enumerate() {
        let corner = top + vec2(-ROW_WIDTH / 2.0, CHEER_HEIGHT + step * place as f32);
        let row = Rect::from_min_size(corner, vec2(ROW_WIDTH, step - 8.0));
        banner::plate(ui, row.with_max_x(row.left() + PLATE_WIDTH), seat, player, outcome.winners.contains(&seat));
        if let Some(award) = view.story.as_ref().and_then(|story| story.awards.get(seat)) {
            show_award(ui, row.with_min_x(row.left() + PLATE_WIDTH + 8.0), seat, award);
        }
    }
    confetti(ui, room, &outcome.winners, time_s.map_or(1.0, |time_s| (time_s / FALLING_S).min(1.0)));
}

fn cheer(game: &GameView, outcome: &Outcome) -> (&'static str, String) {
    let names: Vec<&str> = outcome.winners.iter().filter_map(|&seat| Some(&*game.seats.get(seat)?.name)).collect();
    match (&names[..], game.last_round) {
        ([], None) => ("★", "It is a draw!".into()),
        ([], Some(_)) => (style::glyph(Icon::Boss), "The Boss wins this one. Again?".into()),
        (_, None) => ("🏆", format!("Well done, {}!", names.join(" and "))),
        (_, Some(_)) => ("🏆", "Well done, everyone!".into()),
    }
}

fn show_award(ui: &mut Ui, place: Rect, seat: Seat, award: &Award) {
    let radius = (place.height() / 2.0 - 5.0).min(38.0);
    let slot = |index: f32| place.left_center() + vec2(radius * (1.25 + 2.1 * index), 0.0);
    ui.painter().rect_filled(place, 8, CARD);
    symbols::face(ui.painter(), slot(0.0), radius, &award.figure, Team::of_seat(seat));
    symbols::glyph(ui.painter(), slot(1.0), radius * 1.4, style::glyph(award.icon), ACCENT);
    let (title, why) = place.shrink(3.0).with_min_x(slot(1.55).x).split_top_bottom_at_fraction(0.56);
    lettering::fitted(ui, title, award.title, 28.0, ACCENT);
    lettering::fitted(ui, why, &award.why, 19.0, LIGHT);
}

/// It falls all over, and what stays lies beside the rows. `fallen` runs from 0 to 1.
fn confetti(ui: &Ui, room: Rect, winners: &[Seat], fallen: f32) {
    let mut scatter = SeededRng::seeded(0);
    for &seat in winners.iter().cycle().take(3 * CONFETTI) {
        let [x, y, radius] = [(0.0, 1.0), (0.0, 1.0), (5.0, 15.0)].map(|(low, high)| scatter.between(low, high) as f32);
        let team = Team::of_seat(seat);
        let rest = room.shrink(16.0).lerp_inside(vec2(x, y));
        let stays = (rest.x - room.center().x).abs() > ROW_WIDTH / 2.0 + 18.0;
        let end_y = rest.y + if stays { 0.0 } else { room.height() + 20.0 };
        let sway = 24.0 * (1.0 - fallen) * (9.0 * fallen + radius).sin();
        let at = pos2(rest.x + sway, egui::lerp(rest.y - room.height()..=end_y, fallen));
        let colour = if radius < 9.0 { ACCENT } else { style::colour(team.colour) };
        ui.painter_at(room).add(style::emblem(team.emblem, at, radius, colour));
    }
}

pub fn panel(ui: &mut Ui, play: &Play, commands: &mut Commands) {
    let view = &play.view;
    let choose = GameCommand::New { practice: view.practice || play.is_demo() };
    let (label, again) = if play.is_demo() { ("Try it yourself", None) } else { ("Again", Some(GameCommand::Again)) };
    let wants_again = widgets::main_button(ui, "★", label).clicked();
    match again {
        Some(again) if wants_again => commands.push(again.into()),
        Some(_) if widgets::big_button(ui, "⚙", "Choose another game").clicked() => commands.push(choose.into()),
        None if wants_again => commands.push(choose.into()),
        _ => {}
    }
    if let Some(path) = play.path().filter(|_| widgets::big_button(ui, "▶", "Watch it again").clicked()) {
        commands.push(GameCommand::Watch(path.into()).into());
    }
    if widgets::big_button(ui, "🏆", "Family record").clicked() {
        commands.push(Command::Go(Place::Record));
    }
    for moment in view.story.iter().flat_map(|story| &story.highlights) {
        let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), 58.0), Sense::hover());
        ui.painter().rect_filled(place, 8, CARD);
        let left = moments::cast(ui.painter(), place.shrink(4.0), moment, &view.game);
        lettering::fitted(ui, place.shrink(3.0).with_min_x(left), &narrator::plainly(moment), 19.0, LIGHT);
    }
}
