//! A moment, painted over the table: a flourish where it happened, and a card that says who and why.

use std::f32::consts::TAU;

use egui::emath::easing;
use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use tablesight_core::colours::Team;
use tablesight_games::{Actor, Die, Duel, GameView, Icon, Moment, MomentKind, Tone};
use tablesight_overlay::{style, symbols};

use super::{dice, lettering};
use crate::window::performance::Told;
use crate::window::theme::{ACCENT, FAINT, LIGHT, PANEL};

const CARD_WIDTH: f32 = 800.0;
const FACE_RADIUS: f32 = 46.0;
const ROW_HEIGHT: f32 = 104.0;
const FLOURISH_S: f32 = 1.4;
/// Between one pair of dice being compared and the next.
const PAIR_S: f32 = 0.55;

#[derive(Clone, Copy)]
enum Flourish {
    Burst,
    CloseIn,
    FlyAway,
    Rise,
}

fn look(kind: MomentKind) -> (Icon, Flourish, Color32) {
    let [good, bad] = [Tone::Good, Tone::Danger].map(style::of_tone);
    match kind {
        MomentKind::Ambush => (Icon::Skull, Flourish::Burst, bad),
        MomentKind::BossArrives => (Icon::Boss, Flourish::CloseIn, bad),
        MomentKind::BossEscapes => (Icon::Boss, Flourish::FlyAway, bad),
        MomentKind::Trap => (Icon::Trapped, Flourish::CloseIn, bad),
        MomentKind::Escape => (Icon::Escape, Flourish::FlyAway, good),
        MomentKind::Rescue => (Icon::Heart, Flourish::Rise, good),
        MomentKind::Treasure => (Icon::Loot, Flourish::Rise, ACCENT),
        MomentKind::Hit => (Icon::Melee, Flourish::Burst, ACCENT),
        MomentKind::Miss => (Icon::Shield, Flourish::CloseIn, LIGHT),
        MomentKind::Capture | MomentKind::Home | MomentKind::Win => (Icon::Star, Flourish::Rise, ACCENT),
        MomentKind::BossCaptured => (Icon::Boss, Flourish::Burst, ACCENT),
        MomentKind::NoWin => (Icon::Blank, Flourish::CloseIn, LIGHT),
    }
}

/// `time_s` is how long it has been on show, or `None` to show it complete and still.
pub fn show(ui: &mut Ui, room: Rect, told: &Told, game: &GameView, at: Option<Pos2>, time_s: Option<f32>) {
    let painter = ui.painter_at(room);
    let moment = &told.moment;
    if let (Some(at), Some(time_s @ ..FLOURISH_S)) = (at, time_s) {
        flourish(&painter, at, moment.kind, time_s / FLOURISH_S);
    }
    let duel = moment.duel.as_ref().filter(|duel| duel.dice.is_some());
    let size = vec2(CARD_WIDTH.min(room.width() - 20.0), ROW_HEIGHT * if duel.is_some() { 2.0 } else { 1.0 } + 20.0);
    // Away from the pieces that it is about.
    let is_low = at.is_some_and(|at| at.y < room.center().y);
    let side = if is_low { Align2::CENTER_BOTTOM } else { Align2::CENTER_TOP };
    let hidden = time_s.map_or(0.0, |time_s| 1.0 - easing::back_out((time_s / 0.3).min(1.0)));
    let slide = vec2(0.0, size.y * hidden * if is_low { 1.0 } else { -1.0 });
    let card = side.align_size_within_rect(size, room.shrink(10.0)).translate(slide);
    painter.rect(card, 20, PANEL.gamma_multiply(0.94), Stroke::new(4.0, look(moment.kind).2), StrokeKind::Inside);
    let inside = card.shrink(10.0);
    let words_left = match duel {
        Some(duel) => compare(&painter, inside, moment, duel, game, time_s.unwrap_or(f32::MAX)),
        None => Some(cast(&painter, inside, moment, game)),
    };
    if let Some(left) = words_left {
        lettering::fitted(ui, inside.with_min_x(left).intersect(room), &told.line, 36.0, LIGHT);
    }
}

/// Who, what and to whom, from the left. Returns where they end.
pub fn cast(painter: &Painter, place: Rect, moment: &Moment, game: &GameView) -> f32 {
    let radius = FACE_RADIUS.min(place.height() / 2.0 - 2.0);
    let slot = |index: f32| place.left_center() + vec2(radius * (1.15 + 2.1 * index), 0.0);
    let (icon, _, colour) = look(moment.kind);
    symbols::actor(painter, slot(0.0), radius, &moment.who, game);
    symbols::glyph(painter, slot(1.0), radius * 1.5, style::glyph(icon), colour);
    if moment.whom.name.is_empty() || moment.whom == moment.who {
        return slot(1.6).x;
    }
    symbols::actor(painter, slot(2.0), radius, &moment.whom, game);
    slot(2.7).x
}

/// Both sides' dice, highest first, weighed a pair at a time. Returns where they end, once the result is out.
fn compare(painter: &Painter, place: Rect, moment: &Moment, duel: &Duel, game: &GameView, time_s: f32) -> Option<f32> {
    let sides = duel.dice.as_ref()?;
    let pairs = sides.iter().map(Vec::len).max()?;
    let step = (380.0 / pairs as f32).min(88.0);
    let deciding = duel.deciding_pair();
    let last = deciding.unwrap_or(pairs.saturating_sub(1));
    let reached = ((time_s / PAIR_S) as usize).checked_sub(1).map(|pair| pair.min(last));
    let is_out = reached == Some(last);
    let column = |pair: usize| place.left() + 2.0 * FACE_RADIUS + 20.0 + step * (pair as f32 + 0.5);
    let winner = usize::from(moment.kind != MomentKind::Hit);
    for (side, (faces, who)) in sides.iter().zip([&moment.who, &moment.whom]).enumerate() {
        let y = place.top() + ROW_HEIGHT * (side as f32 + 0.5);
        symbols::actor(painter, pos2(place.left() + FACE_RADIUS + 6.0, y), FACE_RADIUS, who, game);
        for (pair, &face) in faces.iter().enumerate() {
            let has_won = is_out && deciding == Some(pair) && side == winner;
            let is_faint = reached.is_some_and(|reached| reached != pair) || is_out && !has_won;
            let size = step * if is_faint { 0.66 } else { 0.86 };
            let die = Rect::from_center_size(pos2(column(pair), y), Vec2::splat(size));
            dice::paint(painter, die, &Die::D6, Some(face), colour_of(who));
            if has_won {
                painter.rect_stroke(die, size / 5.0, Stroke::new(7.0, ACCENT), StrokeKind::Outside);
            }
        }
        if is_out && side == winner {
            symbols::glyph(painter, pos2(column(pairs) - step * 0.1, y), 56.0, style::glyph(Icon::Yes), ACCENT);
        }
    }
    for pair in (0..pairs).filter(|pair| reached >= Some(*pair) && deciding != Some(*pair)) {
        symbols::glyph(painter, pos2(column(pair), place.center().y), 40.0, "=", FAINT);
    }
    is_out.then(|| column(pairs) + step * 0.4)
}

fn colour_of(actor: &Actor) -> Color32 {
    actor.seat.map_or(LIGHT, |seat| style::colour(Team::of_seat(seat).colour))
}

/// `share` runs from 0 to 1. Nothing flashes.
fn flourish(painter: &Painter, at: Pos2, kind: MomentKind, share: f32) {
    const SPOKES: u8 = 12;
    let (icon, flourish, colour) = look(kind);
    let glyph = style::glyph(icon);
    let colour = colour.gamma_multiply(1.0 - share.powi(4));
    let grown = easing::cubic_out(share);
    let ways = (0..SPOKES).map(|spoke| Vec2::angled(TAU * f32::from(spoke) / f32::from(SPOKES)));
    let mut middle = at;
    match flourish {
        Flourish::Burst => {
            for way in ways {
                let ray = [50.0 + 110.0 * grown, 60.0 + 170.0 * grown].map(|reach| at + way * reach);
                painter.line_segment(ray, Stroke::new(9.0, colour));
            }
        }
        Flourish::CloseIn => {
            for ring in [1.0, 1.5, 2.0] {
                painter.circle_stroke(at, 66.0 + 150.0 * ring * (1.0 - grown), Stroke::new(8.0, colour));
            }
        }
        Flourish::FlyAway => {
            for way in ways {
                painter.circle_filled(at + way * 60.0 * grown, 26.0 * (1.0 - share), LIGHT.gamma_multiply(0.6));
            }
            middle += vec2(260.0, -420.0) * share * share;
        }
        Flourish::Rise => {
            for way in ways {
                symbols::glyph(painter, at + way * 130.0 * grown - vec2(0.0, 90.0 * share), 36.0, glyph, colour);
            }
        }
    }
    symbols::glyph(painter, middle, 96.0 * easing::back_out((share * 3.0).min(1.0)), glyph, colour);
}
