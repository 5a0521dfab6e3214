//! Paints the row of pictures that stands for the prompt.

use egui::{Rect, Stroke, Ui, Vec2, vec2};

use tablesight_games::Tone;
use tablesight_overlay::pictogram::{Picture, pictures};
use tablesight_overlay::{style, symbols};
use tablesight_referee::View;

use super::{dice, lettering};
use crate::window::theme::{ACCENT, LIGHT};

const STEP: f32 = 70.0;

/// Draws from the left of `place`, and returns what is left of it.
pub fn show(ui: &Ui, place: Rect, view: &View) -> Rect {
    let pictures = pictures(view);
    let painter = ui.painter();
    for (index, picture) in pictures.iter().enumerate() {
        let centre = place.left_center() + vec2(STEP * (index as f32 + 0.65), 0.0);
        match picture {
            Picture::Piece(piece) => symbols::counter(painter, centre, 32.0, piece),
            Picture::Side(name, team) => symbols::face(painter, centre, 32.0, name, *team),
            Picture::Chip(kind) => symbols::chip(painter, centre, 28.0, *kind),
            Picture::Die(die) => {
                dice::paint(painter, Rect::from_center_size(centre, Vec2::splat(58.0)), die, None, ACCENT)
            }
            Picture::Icon(icon) => symbols::glyph(painter, centre, 52.0, style::glyph(*icon), ACCENT),
            Picture::Ring => _ = painter.circle_stroke(centre, 26.0, Stroke::new(6.0, style::of_tone(Tone::Attention))),
            Picture::Sign(sign) => symbols::glyph(painter, centre, 48.0, sign, LIGHT),
        }
    }
    let (row, rest) = place.split_left_right_at_x(place.left() + STEP * pictures.len() as f32);
    let names: Vec<String> = pictures.iter().map(Picture::name).collect();
    lettering::describe(ui, row, format!("Pictures: {}", names.join(", ")));
    rest
}
