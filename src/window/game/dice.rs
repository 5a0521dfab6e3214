//! Dice, drawn as dice.

use egui::{Align2, Color32, FontId, Painter, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use tablesight_core::colours::Team;
use tablesight_games::{DiceView, Die, GameView, Icon, Seat};
use tablesight_overlay::style;
use tablesight_referee::PendingRoll;

use super::lettering;
use crate::window::theme::{ACCENT, BUTTON, DARK, LIGHT};
use crate::window::widgets;

const SIDE: f32 = 42.0;
const NAME_WIDTH: f32 = 104.0;

/// The latest roll and how it came out.
pub fn latest(ui: &mut Ui, game: &GameView) {
    if game.dice.is_empty() && game.dice_result.is_none() {
        return;
    }
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(5.0);
        for DiceView { label, seat, die, faces, highlight } in &game.dice {
            hand(ui, label, *seat, die, faces.iter().copied().map(Some), *highlight);
        }
        if let Some(result) = &game.dice_result {
            _ = ui.label(widgets::words(result).color(ACCENT));
        }
    });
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

fn hand(
    ui: &mut Ui,
    owner: &str,
    seat: Option<Seat>,
    die: &Die,
    faces: impl Iterator<Item = Option<u16>>,
    highlight: Option<usize>,
) {
    ui.horizontal_top(|ui| {
        let (name, _) = ui.allocate_exact_size(vec2(NAME_WIDTH, SIDE), Sense::hover());
        lettering::fitted(ui, name, owner, 17.0, LIGHT);
        ui.horizontal_wrapped(|ui| {
            for (index, face) in faces.enumerate() {
                let (place, _) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::hover());
                let colour = seat.map_or(LIGHT, |seat| style::colour(Team::of_seat(seat).colour));
                paint(ui.painter(), place.shrink(2.0), die, face, colour);
                if highlight == Some(index) {
                    ui.painter().rect_stroke(place, 10, Stroke::new(3.0, ACCENT), StrokeKind::Middle);
                }
                let words = face.map_or("is not rolled yet".into(), |face| format!("shows {}", word(die, face)));
                lettering::describe(ui, place, format!("{owner}'s die {words}"));
                if let Some(face) = face.filter(|face| picture(die, *face).is_some_and(|(icon, _)| *icon == Icon::Card))
                {
                    ui.label(widgets::words(&word(die, face)));
                }
            }
        });
    });
}

fn picture(die: &Die, face: u16) -> Option<&(Icon, String)> {
    if let Die::Pictured(faces) = die { faces.get(usize::from(face).checked_sub(1)?) } else { None }
}

fn word(die: &Die, face: u16) -> String {
    picture(die, face).map_or_else(|| face.to_string(), |(_, word)| word.clone())
}

/// One die. With no face, it is waiting to be rolled.
pub fn paint(painter: &Painter, place: Rect, die: &Die, face: Option<u16>, colour: Color32) {
    let side = place.width();
    let fill = if face.is_some() { colour } else { BUTTON };
    let ink = if fill == LIGHT { DARK } else { style::ink_on(fill) };
    painter.rect(place, side / 5.0, fill, Stroke::new(2.0, colour), StrokeKind::Inside);
    let text = match (die, face) {
        (Die::Numbered(..=6), Some(face)) => {
            return pips(face)
                .for_each(|pip| _ = painter.circle_filled(place.center() + pip * side * 0.26, side * 0.095, ink));
        }
        (_, Some(face)) => picture(die, face).map_or_else(|| face.to_string(), |(icon, _)| style::glyph(*icon).into()),
        (_, None) => "?".into(),
    };
    let size = side * 0.6_f32.min(1.2 / text.chars().count() as f32);
    painter.text(place.center(), Align2::CENTER_CENTER, text, FontId::proportional(size), ink);
}

/// Where a face's spots are, from the middle: pairs opposite each other, and one in the middle if it is odd.
fn pips(face: u16) -> impl Iterator<Item = Vec2> {
    let pairs = [vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)].into_iter().take(usize::from(face / 2));
    pairs.flat_map(|pip| [pip, -pip]).chain((face % 2 == 1).then_some(Vec2::ZERO))
}
