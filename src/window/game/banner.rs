//! Whose turn it is, what to do and the score, to be taken in from across the table.

use std::cmp::Ordering;

use egui::{Align2, Color32, FontId, Frame, Panel, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use tablesight_core::colours::Team;
use tablesight_games::{Badge, GameView, Icon, PieceView, Seat, SeatView, Tone};
use tablesight_overlay::pictogram::team_in_turn;
use tablesight_overlay::{Portrait, style, symbols};
use tablesight_referee::View;

use super::filming_sign::FilmingSign;
use super::lettering::{describe, fitted, one_line};
use super::pictogram;
use crate::window::theme::{ACCENT, CARD, LIGHT, PANEL};

const HEIGHT: f32 = 84.0;
const TURN_WIDTH: f32 = 310.0;
const SCORE_HEIGHT: f32 = 48.0;
const WIDEST_SCORE: f32 = 230.0;

/// The strip along the top. Its height never changes, so that the table holds still.
pub fn show(ui: &mut Ui, view: &View) {
    show_with_sign(ui, view, None);
}

pub(super) fn show_with_sign(ui: &mut Ui, view: &View, sign: Option<FilmingSign>) {
    Panel::top("banner").frame(Frame::new().fill(PANEL)).resizable(false).exact_size(HEIGHT).show(ui, |ui| {
        let (turn, mut prompt) = ui.max_rect().split_left_right_at_x(ui.max_rect().left() + TURN_WIDTH);
        whose_turn(ui, turn, view);
        if let Some(sign) = sign {
            let place;
            (prompt, place) = prompt.split_left_right_at_x(prompt.right() - FilmingSign::WIDTH);
            sign.show(ui, place);
        }
        let (text, colour) = match &view.question {
            Some(question) => (&question.text, style::of_tone(Tone::Doubt)),
            None => (&view.prompt, LIGHT),
        };
        let prompt = pictogram::show(ui, prompt, view);
        fitted(ui, prompt.shrink2(vec2(18.0, 3.0)), text, 32.0, colour);
    });
}

fn whose_turn(ui: &mut Ui, place: Rect, view: &View) {
    if view.restoring {
        ui.painter().rect_filled(place, 0, CARD);
        return fitted(ui, place.shrink2(vec2(18.0, 4.0)), "Put the pieces back", 28.0, LIGHT);
    }
    let game = &view.game;
    let team = team_in_turn(view);
    let fill = team.map_or(CARD, |team| style::colour(team.colour));
    let ink = style::ink_on(fill);
    let picture = place.left_center() + vec2(42.0, 0.0);
    ui.painter().rect_filled(place, 0, fill);
    let has_portrait = |piece: &&PieceView| Portrait::of(ui.ctx(), &piece.name).is_some();
    let own = view.piece(game.active).into_iter().chain(&game.pieces).filter(|piece| piece.seat == game.turn);
    if let Some(toy) = own.filter(|_| game.turn.is_some()).find(has_portrait) {
        symbols::counter(ui.painter(), picture, 36.0, toy);
    } else if let Some(team) = team {
        ui.painter().add(style::emblem(team.emblem, picture, 27.0, ink));
    } else {
        let glyph = style::glyph(if view.outcome.is_some() { Icon::Star } else { Icon::Dice });
        ui.painter().text(picture, Align2::CENTER_CENTER, glyph, FontId::proportional(46.0), ink);
    }
    let mut words = place.with_min_x(place.left() + 78.0).shrink2(vec2(8.0, 4.0));
    let actions: Vec<(u8, u8)> = game.pieces.iter().filter_map(|piece| piece.actions).collect();
    if !actions.is_empty() {
        let below;
        (words, below) = words.split_top_bottom_at_fraction(0.58);
        pips(ui, below, &actions, ink);
    }
    fitted(ui, words, &game.turn_label, 28.0, ink);
}

/// A full dot for each action left, grouped by piece.
fn pips(ui: &Ui, place: Rect, actions: &[(u8, u8)], ink: Color32) {
    const GAP: f32 = 0.5;
    let slots: f32 = actions.iter().map(|(_, all)| f32::from(*all) + GAP).sum();
    let step = (place.width() / slots).min(26.0);
    let mut x = place.left();
    for &(left, all) in actions {
        for index in 0..all {
            let fill = if index < left { ink } else { Color32::TRANSPARENT };
            ui.painter().circle(pos2(x + step / 2.0, place.center().y), step * 0.36, fill, Stroke::new(2.0, ink));
            x += step;
        }
        x += step * GAP;
    }
    let left: u32 = actions.iter().map(|(left, _)| u32::from(*left)).sum();
    describe(ui, place, format!("Actions left: {left}"));
}

/// The rounds of a game against the clock, as stepping stones along which the Boss comes.
pub fn clock(ui: &Ui, room: Rect, game: &GameView) {
    let Some(last) = game.last_round else { return };
    let step = (room.height() * 0.8 / last as f32).min(40.0);
    let place = Align2::LEFT_CENTER.align_size_within_rect(vec2(48.0, step * last as f32 + 12.0), room.shrink(6.0));
    ui.painter().rect_filled(place, 20, PANEL.gamma_multiply(0.9));
    for round in 1..=last {
        let at = place.center_top() + vec2(0.0, 6.0 + step * (round as f32 - 0.5));
        match round.cmp(&game.round) {
            Ordering::Less => _ = ui.painter().circle_stroke(at, step * 0.12, Stroke::new(2.0, CARD)),
            Ordering::Equal => symbols::glyph(ui.painter(), at, 36.0, style::glyph(Icon::Boss), ACCENT),
            Ordering::Greater => _ = ui.painter().circle_filled(at, step * 0.3, LIGHT),
        }
    }
    describe(ui, place, format!("Round {} of {last}", game.round));
}

/// Every seat's plate, so many to a row.
pub fn scores(ui: &mut Ui, game: &GameView, per_row: usize) {
    let gap = ui.spacing().item_spacing.x;
    let width = ((ui.available_rect_before_wrap().width() + gap) / per_row.max(1) as f32 - gap)
        .floor()
        .clamp(40.0, WIDEST_SCORE);
    for (seat, player) in game.seats.iter().enumerate() {
        let (place, _) = ui.allocate_exact_size(vec2(width, SCORE_HEIGHT), Sense::hover());
        plate(ui, place, seat, player, game.turn == Some(seat));
    }
}

/// A seat's shape, name, collection and score. Everything scales with the height.
pub fn plate(ui: &Ui, place: Rect, seat: Seat, player: &SeatView, lit: bool) {
    let team = Team::of_seat(seat);
    let unit = place.height() / SCORE_HEIGHT;
    let painter = ui.painter();
    let colour = style::colour(team.colour);
    let (fill, ink) = if lit { (colour, style::ink_on(colour)) } else { (CARD, LIGHT) };
    painter.rect(place, 8, fill, Stroke::new(2.0, if lit { LIGHT } else { colour }), StrokeKind::Inside);
    let along = |x: f32, y: f32| place.left_center() + vec2(x, y) * unit;
    painter.add(style::emblem(team.emblem, along(18.0, 0.0), 11.0 * unit, if lit { ink } else { colour }));
    let right = place.right_center() - vec2(8.0 * unit, 0.0);
    let score = painter.text(right, Align2::RIGHT_CENTER, player.score, FontId::proportional(30.0 * unit), ink);
    let badges = badges(&player.badges);
    for (text, size, drop) in [(&player.name, 17.0, if badges.is_empty() { 0.0 } else { -10.0 }), (&badges, 13.0, 11.0)]
    {
        let start = along(35.0, drop);
        let line = one_line(painter, text, size * unit, ink, score.left() - start.x - 2.0);
        painter.galley(start - vec2(0.0, line.size().y / 2.0), line, ink);
    }
    describe(ui, place, format!("{}: score {} {badges}", player.name, player.score).trim_end().into());
}

pub fn badges(badges: &[Badge]) -> String {
    let words = |badge: &Badge| {
        let joint = if badge.text.parse::<u32>().is_ok() { " ×" } else { " " };
        format!("{}{joint}{}", style::glyph(badge.icon), badge.text)
    };
    badges.iter().map(words).collect::<Vec<_>>().join("  ")
}
