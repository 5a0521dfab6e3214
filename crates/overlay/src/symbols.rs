//! Small pictures of pieces.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};

use tablesight_core::colours::{self, Team};
use tablesight_core::table::{Face, PieceKind};
use tablesight_games::{Actor, GameView, Icon, PieceView, Role};

use crate::Portrait;
use crate::style::{self, DARK, LIGHT};

/// The radius of the smallest counter that has room for a number.
const LEAST_NUMBERED: f32 = 24.0;

/// A piece seen from above: a figure as its face, and anything else as its chip.
pub fn counter(painter: &Painter, centre: Pos2, radius: f32, view: &PieceView) {
    let Some(team) = style::team_of(view) else { return chip(painter, centre, radius, view.piece.kind) };
    face(painter, centre, radius, &view.name, team);
    // With no portrait, only the number on its card tells a figure from the rest of its side.
    let is_plain =
        radius >= LEAST_NUMBERED && view.role != Role::Boss && Portrait::of(painter.ctx(), &view.name).is_none();
    if let Some(figure) = view.piece.figure().filter(|_| is_plain) {
        let fill = style::colour(team.colour);
        painter.circle_filled(centre, radius * 0.86, fill);
        glyph(painter, centre, radius * if figure < 10 { 1.3 } else { 0.95 }, &figure.to_string(), style::ink_on(fill));
        badge(painter, centre, radius, team);
    }
}

/// A toy's portrait in its team's colour and with its shape, or those alone.
pub fn face(painter: &Painter, centre: Pos2, radius: f32, name: &str, team: Team) {
    let fill = style::colour(team.colour);
    painter.circle(centre, radius, fill, Stroke::new(1.0_f32.max(radius / 16.0), LIGHT));
    let Some(portrait) = Portrait::of(painter.ctx(), name) else {
        painter.add(style::emblem(team.emblem, centre, radius * 0.58, style::ink_on(fill)));
        return;
    };
    portrait.paint(painter, centre, radius * 0.86);
    badge(painter, centre, radius, team);
}

fn badge(painter: &Painter, centre: Pos2, radius: f32, team: Team) {
    let fill = style::colour(team.colour);
    let at = centre + Vec2::splat(radius * 0.66);
    painter.circle(at, radius * 0.34, fill, Stroke::new(1.0, LIGHT));
    painter.add(style::emblem(team.emblem, at, radius * 0.22, style::ink_on(fill)));
}

/// Whoever has a part in a moment. One with no seat is the game's own.
pub fn actor(painter: &Painter, centre: Pos2, radius: f32, actor: &Actor, game: &GameView) {
    let is_boss = |view: &PieceView| view.role == Role::Boss && view.name.eq_ignore_ascii_case(&actor.name);
    let is_boss = game.pieces.iter().any(is_boss) || actor.name == "the Boss";
    let team = actor.seat.map_or(if is_boss { Team::BOSS } else { Team::ENEMY }, Team::of_seat);
    face(painter, centre, radius, &actor.name, team);
}

/// A picture from the fonts, centred. Sizes are few, since each fills more of the font's texture.
pub fn glyph(painter: &Painter, centre: Pos2, size: f32, glyph: &str, colour: Color32) {
    let size = ((size / 4.0).round() * 4.0).max(4.0);
    painter.text(centre, Align2::CENTER_CENTER, glyph, FontId::proportional(size), colour);
}

/// A chance as five dots, of which so many are full. They end at `right`.
pub fn odds(painter: &Painter, right: Pos2, chance: f64, colour: Color32) -> Rect {
    const DOTS: u8 = 5;
    const STEP: f32 = 14.0;
    let place = Align2::RIGHT_CENTER.anchor_size(right, vec2(f32::from(DOTS), 1.0) * STEP);
    let full = painter.with_clip_rect(place.with_max_x(place.left() + place.width() * chance as f32));
    for dot in 0..DOTS {
        let centre = place.left_center() + vec2((f32::from(dot) + 0.5) * STEP, 0.0);
        painter.circle_stroke(centre, STEP * 0.38, Stroke::new(1.5, colour));
        full.circle_filled(centre, STEP * 0.4, colour);
    }
    place
}

pub fn chip(painter: &Painter, centre: Pos2, radius: f32, kind: PieceKind) {
    let (icon, fill) = look_of_chip(kind);
    let ink = if fill == DARK { LIGHT } else { style::ink_on(fill) };
    painter.circle(centre, radius, fill, Stroke::new(1.0, ink));
    painter.text(
        centre,
        Align2::CENTER_CENTER,
        style::glyph(icon),
        FontId::proportional((radius * 1.3).round().max(1.0)),
        ink,
    );
}

pub fn look_of_chip(kind: PieceKind) -> (Icon, Color32) {
    let icon = match kind {
        PieceKind::Token(Face::Down) => return (Icon::Token(Face::Down), DARK),
        PieceKind::Token(face) => Icon::Token(face),
        PieceKind::Loot(_) => Icon::Loot,
        PieceKind::Exit(_) => Icon::Exit,
        PieceKind::Figure(_) | PieceKind::Centre => Icon::Blank,
    };
    (icon, style::colour(colours::of_piece(kind)))
}

/// Where a die's spots are, from the middle: pairs opposite each other, and one in the middle if it is odd.
pub fn pips(face: u16) -> impl Iterator<Item = Vec2> {
    let pairs = [vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)].into_iter().take(usize::from(face / 2));
    pairs.flat_map(|pip| [pip, -pip]).chain((face % 2 == 1).then_some(Vec2::ZERO))
}
