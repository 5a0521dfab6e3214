//! The column of advice: one piece's actions and ranges, and what the enemies would do.

use egui::{RichText, Sense, Ui};

use tablesight_core::geometry::Units;
use tablesight_core::table::{PieceId, Terrain};
use tablesight_games::{ActionAdvice, Advice, EnemyPlan, PieceView, Tone, percent};
use tablesight_overlay::style;

use super::gaps_panel;
use crate::window::{theme, widgets};

/// Every figure's range is listed, but only the nearest few of the rest.
const NEAREST_TOKENS: usize = 3;

pub fn show(
    ui: &mut Ui,
    advice: &Advice,
    terrain: &Terrain,
    units: Units,
    focus: Option<PieceId>,
    selected: &mut Option<PieceId>,
) {
    if let Some(roster) = &advice.roster {
        advice.enemies.iter().filter(|plan| Some(plan.piece) == *selected).for_each(|plan| reason(ui, plan, false));
        return gaps_panel::show(ui, &advice.pieces, terrain, roster, units, selected);
    }
    match focus.and_then(|id| advice.piece(id)) {
        Some(view) => piece(ui, advice, view),
        None if advice.enemies.is_empty() => drop(ui.label("The table is ready. Stand the figures on their cards.")),
        None => {}
    }
    if let Some(id) = *selected {
        return ranges(ui, advice, units, id);
    }
    if !advice.enemies.is_empty() {
        ui.add_space(4.0);
        ui.label(RichText::new("On the enemy turn").color(style::of_tone(Tone::Danger)));
    }
    for plan in &advice.enemies {
        let card = ui.scope(|ui| reason(ui, plan, advice.enemies.len() > 3)).response;
        if card.interact(Sense::click()).clicked() {
            *selected = Some(plan.piece);
        }
    }
}

fn piece(ui: &mut Ui, advice: &Advice, view: &PieceView) {
    widgets::name_plate(ui, &view.name, style::of_piece(view), style::team_of(view));
    let mut notes: Vec<&str> = view.badges.iter().map(|badge| badge.text.as_str()).collect();
    notes.insert(0, &view.detail);
    if !view.piece.seen {
        notes.push("Hidden: this is where it last stood");
    }
    if !view.in_play {
        notes.push("Out of play");
    }
    notes.retain(|note| !note.is_empty());
    if !notes.is_empty() {
        widgets::hint(ui, notes.join(" · "));
    }
    for hero in advice.heroes.iter().filter(|hero| hero.piece == view.piece.id) {
        widgets::card(ui, |ui| {
            for each in hero.actions.iter().chain(&hero.near_misses) {
                action(ui, each);
            }
            if hero.actions.is_empty() {
                ui.label("Can do nothing just now.");
            }
        });
    }
    for plan in advice.enemies.iter().filter(|plan| plan.piece == view.piece.id) {
        reason(ui, plan, false);
    }
}

fn action(ui: &mut Ui, action: &ActionAdvice) {
    let words = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::beside(ui, style::glyph(action.icon), style::of_tone(Tone::Hint), &action.label);
        if action.too_close_to_call {
            ui.label(RichText::new("Too close to call: use the stick").small().color(style::of_tone(Tone::Doubt)));
        }
    };
    let odds = action.odds.map(|odds| RichText::new(percent(odds)).size(20.0).color(theme::ACCENT));
    widgets::row(ui, words, |ui| drop(odds.map(|odds| ui.label(odds))));
}

fn reason(ui: &mut Ui, plan: &EnemyPlan, crowded: bool) {
    widgets::card(ui, |ui| ui.label(widgets::words(&plan.reason).size(if crowded { 15.0 } else { 17.0 })));
}

fn ranges(ui: &mut Ui, advice: &Advice, units: Units, from: PieceId) {
    let stick_mm = advice.stick_mm;
    let mut tokens = 0..NEAREST_TOKENS;
    let mut ranges = advice.ranges_from(from);
    ranges.retain(|(to, _)| to.piece.figure().is_some() || tokens.next().is_some());
    ui.add_space(4.0);
    ui.label(RichText::new("Ranges").color(style::of_tone(Tone::Hint)));
    for (to, range) in ranges {
        let reach = range.reach(stick_mm);
        let (glyph, tone) = match reach.within {
            _ if reach.too_close_to_call => ("?", Tone::Doubt),
            true => ("✔", Tone::Good),
            false => ("", Tone::Quiet),
        };
        let text = RichText::new(format!("{} · {}", range.in_sticks(stick_mm), units.show(range.mm))).small();
        let name = |ui: &mut Ui| {
            widgets::beside(ui, glyph, style::of_tone(tone), &to.name);
            if reach.too_close_to_call {
                ui.label(RichText::new("Too close to call").small().color(style::of_tone(tone)));
            }
        };
        widgets::row(ui, name, |ui| drop(ui.label(text.color(style::of_tone(tone)))));
    }
}
