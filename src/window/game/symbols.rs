//! Small pictures of pieces and keys.

use egui::{Align2, FontId, Key, Painter, Pos2, Rect, Stroke, vec2};

use tablesight_core::colours;
use tablesight_core::table::{Face, PieceKind};
use tablesight_games::{Icon, PieceView};
use tablesight_overlay::style;

use crate::window::theme::{DARK, FAINT, LIGHT};

/// A piece seen from above: a figure as its team's colour and shape, and anything else as its chip.
pub fn counter(painter: &Painter, centre: Pos2, radius: f32, view: &PieceView) {
    let Some(team) = style::team_of(view) else { return chip(painter, centre, radius, view.piece.kind) };
    let fill = style::colour(team.colour);
    painter.circle(centre, radius, fill, Stroke::new(1.0, LIGHT));
    painter.add(style::emblem(team.emblem, centre, radius * 0.58, style::ink_on(fill)));
}

pub fn chip(painter: &Painter, centre: Pos2, radius: f32, kind: PieceKind) {
    let fill = style::colour(colours::of_piece(kind));
    let icon = match kind {
        PieceKind::Token(face) => Icon::Token(face),
        PieceKind::Loot(_) => Icon::Loot,
        PieceKind::Exit(_) => Icon::Exit,
        PieceKind::Figure(_) | PieceKind::Centre => Icon::Blank,
    };
    let (fill, ink) = if icon == Icon::Token(Face::Down) { (DARK, LIGHT) } else { (fill, style::ink_on(fill)) };
    painter.circle(centre, radius, fill, Stroke::new(1.0, ink));
    painter.text(
        centre,
        Align2::CENTER_CENTER,
        style::glyph(icon),
        FontId::proportional((radius * 1.3).round().max(1.0)),
        ink,
    );
}

/// Draws a key to the left of `right`, and returns its place.
pub fn key_cap(painter: &Painter, right: Pos2, key: Key, size: f32) -> Rect {
    let name = painter.layout_no_wrap(key.name().into(), FontId::proportional(size), FAINT);
    let cap = Align2::RIGHT_CENTER.anchor_size(right, name.size() + vec2(1.0, 0.55) * size);
    painter.rect_filled(cap, 5, DARK);
    painter.galley(cap.center() - name.size() / 2.0, name, FAINT);
    cap
}
