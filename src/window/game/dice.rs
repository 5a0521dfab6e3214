//! Dice, drawn as dice.

use egui::{Align2, Color32, FontId, Painter, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use tablesight_core::colours::Team;
use tablesight_core::geometry::{Camera, Spot};
use tablesight_games::{DiceView, Die, GameView, Icon, Seat};
use tablesight_overlay::{style, symbols};
use tablesight_referee::{Command, PendingRoll, View};

use super::lettering;
use crate::window::command::Commands;
use crate::window::table_view::Backdrop;
use crate::window::theme::{ACCENT, BUTTON, DARK, LIGHT};
use crate::window::widgets;

const SIDE: f32 = 42.0;
const NAME_WIDTH: f32 = 104.0;

/// The latest roll and how it came out.
pub fn latest(ui: &mut Ui, game: &GameView) {
    show_latest(ui, game, |_, _| {});
}

/// The same during play. Pointing at a die that the camera read brings up its other faces, to put it right.
pub fn latest_to_correct(ui: &mut Ui, view: &View, commands: &mut Commands) {
    if !view.can_correct_dice {
        return latest(ui, &view.game);
    }
    let id = ui.scope_id().with(("die to correct", view.revision));
    show_latest(ui, &view.game, |ui, pointed_at| {
        let chosen: Option<(usize, usize)> = pointed_at.or(ui.data(|data| data.get_temp(id)));
        let Some((throw, die)) = chosen else { return widgets::hint(ui, "A die is wrong? Point at it.") };
        ui.data_mut(|data| data.insert_temp(id, (throw, die)));
        let dice = &view.game.dice[throw];
        widgets::hint(ui, format!("{}'s {} should be:", dice.label, dice.faces[die]));
        if let Some(face) = face_buttons(ui, "Make it") {
            commands.push(Command::CorrectDie { throw, die, face }.into());
        }
        if view.can_swap_dice && ui.button("The other side threw them").clicked() {
            commands.push(Command::SwapDice.into());
        }
    });
}

/// `below` is told the side and the die that the pointer is on.
fn show_latest(ui: &mut Ui, game: &GameView, below: impl FnOnce(&mut Ui, Option<(usize, usize)>)) {
    if game.dice.is_empty() && game.dice_result.is_none() {
        return;
    }
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(5.0);
        let mut pointed_at = None;
        for (side, DiceView { label, seat, die, faces, highlight }) in game.dice.iter().enumerate() {
            let die = hand(ui, label, *seat, die, faces.iter().copied().map(Some), *highlight);
            pointed_at = pointed_at.or(die.map(|die| (side, die)));
        }
        if let Some(result) = &game.dice_result {
            _ = ui.label(widgets::words(result).color(ACCENT));
        }
        below(ui, pointed_at);
    });
}

/// The six faces in a row. Returns the one that is pressed.
pub fn face_buttons(ui: &mut Ui, verb: &str) -> Option<u16> {
    let mut pressed = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(6.0);
        for face in 1..=6 {
            let (place, response) = ui.allocate_exact_size(Vec2::splat(SIDE + 4.0), Sense::click());
            paint(ui.painter(), place, &Die::D6, Some(face), if response.hovered() { ACCENT } else { LIGHT });
            if widgets::known_as(response, &format!("{verb} {face}")).clicked() {
                pressed = Some(face);
            }
        }
    });
    pressed
}

/// A die's own picture, large.
pub fn close_up(ui: &mut Ui, backdrop: &Backdrop, camera: &Camera, at: Spot) {
    const REACH_MM: f64 = 22.0;
    const CLOSE_UP_SIDE: f32 = 150.0;
    let top = at.at_height(at.z + 16.0);
    let (Some(middle), Some(edge)) = (camera.pixel_of(top), camera.pixel_of(top.step(0.0, REACH_MM))) else { return };
    let size = vec2(backdrop.size.0 as f32, backdrop.size.1 as f32);
    let reach = Vec2::splat(2.0 * middle.distance_to(edge) as f32);
    let part =
        Rect::from_center_size((vec2(middle.x as f32 + 0.5, middle.y as f32 + 0.5) / size).to_pos2(), reach / size);
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), CLOSE_UP_SIDE), Sense::hover());
    let place = Rect::from_center_size(row.center(), Vec2::splat(CLOSE_UP_SIDE));
    ui.painter().image(backdrop.texture, place, part, Color32::WHITE);
    lettering::describe(ui, place, "The die in doubt".into());
}

/// The dice to roll now, with the real ones that have been entered so far.
pub fn awaited(ui: &mut Ui, pending_roll: &PendingRoll) {
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(5.0);
        for (index, (throw, entered)) in pending_roll.roll.throws.iter().zip(&pending_roll.entered).enumerate() {
            let faces = (0..throw.count).map(|die| entered.get(die).copied());
            hand(
                ui,
                &throw.label,
                throw.seat,
                &throw.die,
                faces,
                (pending_roll.next == Some(index)).then_some(entered.len()),
            );
        }
    });
}

/// Returns the die that the pointer is on.
fn hand(
    ui: &mut Ui,
    owner: &str,
    seat: Option<Seat>,
    die: &Die,
    faces: impl Iterator<Item = Option<u16>>,
    highlight: Option<usize>,
) -> Option<usize> {
    let mut pointed_at = None;
    ui.horizontal_top(|ui| {
        let (name, _) = ui.allocate_exact_size(vec2(NAME_WIDTH, SIDE), Sense::hover());
        lettering::fitted(ui, name, owner, 17.0, LIGHT);
        ui.horizontal_wrapped(|ui| {
            for (index, face) in faces.enumerate() {
                let (place, _) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::hover());
                if ui.rect_contains_pointer(place) {
                    pointed_at = Some(index);
                }
                let colour = seat.map_or(LIGHT, |seat| style::colour(Team::of_seat(seat).colour));
                paint(ui.painter(), place.shrink(2.0), die, face, colour);
                if highlight == Some(index) {
                    ui.painter().rect_stroke(place, 10, Stroke::new(3.0, ACCENT), StrokeKind::Middle);
                }
                let words = face.map_or("is not rolled yet".into(), |face| format!("shows {}", word(die, face)));
                lettering::describe(ui, place, format!("{owner}'s die {words}"));
                if let Some(face) = face.filter(|face| die.picture(*face).is_some_and(|(icon, _)| *icon == Icon::Card))
                {
                    ui.label(widgets::words(&word(die, face)));
                }
            }
        });
    });
    pointed_at
}

fn word(die: &Die, face: u16) -> String {
    die.picture(face).map_or_else(|| face.to_string(), |(_, word)| word.clone())
}

/// One die. With no face, it is waiting to be rolled.
pub fn paint(painter: &Painter, place: Rect, die: &Die, face: Option<u16>, colour: Color32) {
    let side = place.width();
    let fill = if face.is_some() { colour } else { BUTTON };
    let ink = if fill == LIGHT { DARK } else { style::ink_on(fill) };
    painter.rect(place, side / 5.0, fill, Stroke::new(2.0, colour), StrokeKind::Inside);
    let text = match (die, face) {
        (Die::Numbered(..=6), Some(face)) => {
            return symbols::pips(face)
                .for_each(|pip| _ = painter.circle_filled(place.center() + pip * side * 0.26, side * 0.095, ink));
        }
        (_, Some(face)) => die.picture(face).map_or_else(|| face.to_string(), |(icon, _)| style::glyph(*icon).into()),
        (_, None) => "?".into(),
    };
    let size = side * 0.6_f32.min(1.2 / text.chars().count() as f32);
    painter.text(place.center(), Align2::CENTER_CENTER, text, FontId::proportional(size), ink);
}
