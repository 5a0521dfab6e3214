//! The figures from which one is to be chosen, as tiles two abreast.

use egui::{Align2, CursorIcon, FontId, Key, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};

use tablesight_games::PieceView;
use tablesight_overlay::{short_badges, symbols};

use super::lettering;
use crate::window::theme::{BUTTON, FAINT, LIGHT};

const HEIGHT: f32 = 48.0;
const GAP: f32 = 6.0;

/// Lays out the tiles that `contents` adds, and tells it how wide each is.
pub fn show(ui: &mut Ui, contents: impl FnOnce(&mut Ui, f32)) {
    let width = ((ui.available_width() - GAP) / 2.0).floor();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        contents(ui, width);
    });
}

/// A figure's counter, name and badges. Screen readers know it by `label`.
pub fn tile(ui: &mut Ui, width: f32, piece: &PieceView, label: &str, key: Option<Key>) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), label));
    let painter = ui.painter_at(place);
    let edge = if response.hovered() || response.has_focus() { Stroke::new(3.0, LIGHT) } else { Stroke::NONE };
    painter.rect(place, 10, BUTTON, edge, StrokeKind::Inside);
    symbols::counter(&painter, place.left_center() + vec2(18.0, 0.0), 12.0, piece);
    let words = place.with_min_x(place.left() + 36.0).with_max_x(place.right() - 4.0);
    let name = lettering::one_line(&painter, &piece.name, 17.0, LIGHT, words.width());
    let badges = short_badges(piece).collect::<Vec<_>>().join("  ");
    let below = place.bottom() - 13.0;
    let drop = if badges.is_empty() { 18.0 } else { 14.0 };
    painter.galley(words.left_top() + vec2(0.0, drop - name.size().y / 2.0), name, LIGHT);
    painter.text(egui::pos2(words.left(), below), Align2::LEFT_CENTER, badges, FontId::proportional(14.0), FAINT);
    if let Some(key) = key {
        lettering::key_cap(&painter, egui::pos2(place.right() - 5.0, below), key, 11.0);
    }
    response.on_hover_cursor(CursorIcon::PointingHand)
}
