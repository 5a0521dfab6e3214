//! Rings and names the pieces.

use egui::{Align2, FontId, Rect, Stroke, Vec2};

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceKind};
use tablesight_games::{Badge, Icon, PieceView, Role};

use crate::labels::{Label, Rank};
use crate::pen::{Ink, Pen, circle};
use crate::style::{self, DARK, LIGHT};
use crate::{Projection, Viewpoint};

/// Labels keep off this much of a figure above its foot.
const FIGURE_HEIGHT_MM: f64 = 55.0;
/// The ring goes round the piece, not over it.
const RING_MARGIN_MM: f64 = 7.0;
const BASE_MARGIN_MM: f64 = 2.0;
/// A figure smaller than this on the screen gets a small label. On a board they stand shoulder to shoulder.
const TINY_ON_A_TABLE: f32 = 24.0;
const TINY_ON_A_BOARD: f32 = 36.0;

pub fn ring_mm(view: &PieceView) -> f64 {
    view.radius_mm + if view.model.is_some() { BASE_MARGIN_MM } else { RING_MARGIN_MM }
}

fn outline(view: &PieceView) -> Vec<Spot> {
    if view.model.is_some() {
        view.footprint().outline(BASE_MARGIN_MM, 48)
    } else {
        circle(view.piece.at, ring_mm(view))
    }
}

/// The part of the screen that a piece and its ring cover.
pub fn extent(projection: &Projection, view: &PieceView) -> Option<Rect> {
    let at = view.piece.at;
    projection.point(at)?;
    let head = view.piece.figure().map(|_| at.at_height(at.z + FIGURE_HEIGHT_MM));
    let sheet = projection.viewpoint.bounds(outline(view).into_iter().chain(head));
    Some(projection.screen_from_sheet * sheet).filter(Rect::is_finite)
}

/// A hidden piece has a dashed ring, and one out of play a faint one. Returns the piece's place on the screen.
pub fn ring(pen: &mut Pen, view: &PieceView, in_focus: bool) -> Option<Rect> {
    let subject = extent(pen.projection, view)?;
    let colour = style::of_piece(view);
    let team = style::team_of(view);
    let face_down = view.piece.kind == PieceKind::Token(Face::Down);
    let ink = match (view.in_play, team) {
        (false, _) => Ink::solid(colour.gamma_multiply(0.45), 1.5),
        (true, Some(_)) => Ink::solid(colour, 4.0),
        (true, None) => Ink::solid(colour, if face_down { 1.5 } else { 3.0 }),
    };
    if in_focus {
        pen.outline(&outline(view), Ink::solid(LIGHT, ink.width + 7.0));
    }
    pen.outline(&outline(view), ink.dashed_if(!view.piece.seen));
    pen.labels.keep_off(subject);
    Some(subject)
}

pub fn name(pen: &mut Pen, view: &PieceView, subject: Rect, in_focus: bool, note: Option<&str>) {
    let colour = style::of_piece(view);
    let team = style::team_of(view);
    let face_down = view.piece.kind == PieceKind::Token(Face::Down);
    if !in_focus && note.is_none() {
        if !view.in_play && team.is_none() {
            return;
        }
        // On a plan, the token itself is drawn with the mark.
        if face_down && pen.projection.viewpoint == Viewpoint::PLAN {
            return;
        }
        if face_down {
            return question_mark(pen, subject);
        }
    }
    let rank = match view.role {
        _ if in_focus => Rank::Focus,
        Role::Hero | Role::Enemy | Role::Boss | Role::Vehicle if view.in_play => Rank::Figure,
        _ if note.is_some() => Rank::Mark,
        _ => Rank::Minor,
    };
    let states = view.badges.iter().filter(|badge| is_spelt_out(badge));
    let states = states.map(|badge| format!("{} {}", style::glyph(badge.icon), badge.text));
    let note = states.chain(note.map(String::from)).reduce(|above, below| format!("{above}\n{below}"));
    let emblem = team.map(|team| team.emblem);
    let tiny = if view.cells.is_empty() { TINY_ON_A_TABLE } else { TINY_ON_A_BOARD };
    let is_tiny = rank == Rank::Figure && subject.size().max_elem() < tiny;
    pen.labels.add(Label { subject, text: caption(view), note, emblem, fill: colour, rank, is_tiny });
}

/// What stops a figure acting matters too much to leave to a small picture.
fn is_spelt_out(badge: &Badge) -> bool {
    matches!(badge.icon, Icon::Stunned | Icon::Trapped)
}

/// Each badge that needs no words, as its picture and any number.
pub fn short_badges(view: &PieceView) -> impl Iterator<Item = String> {
    view.badges.iter().filter(|badge| !is_spelt_out(badge)).map(|badge| {
        let count: String = badge.text.chars().take_while(char::is_ascii_digit).collect();
        format!("{}{count}", style::glyph(badge.icon))
    })
}

fn caption(view: &PieceView) -> String {
    let letter = match view.piece.kind {
        PieceKind::Token(face) if face != Face::Down => Some(style::glyph(Icon::Token(face))),
        _ => None,
    };
    let letter = letter.filter(|letter| !view.name.split_whitespace().any(|word| word == *letter));
    let mut words: Vec<String> = letter.map(|letter| format!("{letter}:")).into_iter().collect();
    // Beside its letter, a token need not say that it is one.
    words.push(if letter.is_some() { view.name.trim_end_matches(" token") } else { &view.name }.into());
    words.extend(short_badges(view));
    let pips = |(left, all): (u8, u8)| (0..all).map(|index| if index < left { '●' } else { '○' }).collect();
    if let Some(actions) = view.actions {
        words.push(pips(actions));
    }
    words.join(" ")
}

/// Twenty labels that all say the same would bury the table, so a face-down token wears a small mark on its ring.
fn question_mark(pen: &Pen, token: Rect) {
    let centre = token.center() + token.size() * Vec2::new(0.42, -0.42);
    pen.painter.circle(centre, 6.5, DARK, Stroke::new(1.0, LIGHT.gamma_multiply(0.6)));
    let mark = style::glyph(Icon::Token(Face::Down));
    pen.painter.text(centre, Align2::CENTER_CENTER, mark, FontId::proportional(10.0), LIGHT);
}
