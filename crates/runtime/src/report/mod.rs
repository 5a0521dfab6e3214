//! A table and the advice about it, as one line of JSON for programs or as text for people.

pub mod csv;
mod models;

use std::fmt::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use tablesight_core::geometry::{Spot, Units};
use tablesight_core::observation::SeenDie;
use tablesight_core::table::{Face, PieceId, PieceKind, Table};
use tablesight_core::text::{counted, listed};
use tablesight_games::{ActionAdvice, Advice, EnemyPlan, PieceView, Range, percent};

/// The report that `measure` and `advise` print. It displays as one line.
#[derive(Serialize)]
pub struct JsonReport<'a> {
    #[serde(flatten)]
    pub fields: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    gaps: Option<Vec<models::GapRow<'a>>>,
}

impl fmt::Display for JsonReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

pub fn json<'a>(table: &Table, advice: &'a Advice) -> JsonReport<'a> {
    let list = |wanted: fn(PieceKind) -> bool| -> Vec<Value> {
        advice.pieces.iter().filter(|view| wanted(view.piece.kind)).map(piece_json).collect()
    };
    let actions =
        |actions: &[ActionAdvice]| actions.iter().map(|action| action_json(advice, action)).collect::<Value>();
    let heroes = advice.heroes.iter().map(|hero| {
        json!({"figure": hero.piece, "actions": actions(&hero.actions), "near_misses": actions(&hero.near_misses)})
    });
    let mut report = json!({
        "time_s": rounded(table.time_s, 3),
        "stick_mm": rounded(advice.stick_mm, 2),
        "figures": list(|kind| matches!(kind, PieceKind::Figure(_))),
        "tokens": list(|kind| matches!(kind, PieceKind::Token(_))),
        "loot": list(|kind| matches!(kind, PieceKind::Loot(_))),
        "exits": list(|kind| matches!(kind, PieceKind::Exit(_))),
        "centre": list(|kind| kind == PieceKind::Centre).first(),
        "heroes": heroes.collect::<Value>(),
        "enemies": advice.enemies.iter().map(enemy_json).collect::<Value>(),
    });
    if let Some(roster) = &advice.roster {
        models::add_squads_and_markers(&mut report, advice, roster);
    }
    JsonReport { fields: report, gaps: advice.roster.is_some().then(|| models::gap_rows(advice)) }
}

pub fn dice_json(dice: &[SeenDie]) -> Value {
    let die = |die: &SeenDie| json!({"value": die.value, "x_mm": rounded(die.at.x, 2), "y_mm": rounded(die.at.y, 2), "sure": die.sure});
    dice.iter().map(die).collect()
}

/// "Dice: 5, 3 and 1 that cannot be read.", and a newline.
pub fn dice_text(dice: &[SeenDie]) -> String {
    let mut values: Vec<String> = dice.iter().filter(|die| die.sure).map(|die| die.value.to_string()).collect();
    match dice.len() - values.len() {
        0 if values.is_empty() => values.push("none".into()),
        0 => {}
        unread => values.push(format!("{unread} that cannot be read")),
    }
    format!("Dice: {}.\n", listed(&values))
}

fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns -0.0 into 0.0.
    (value * scale).round() / scale + 0.0
}

fn spot_json(spot: Spot) -> Value {
    json!({"x_mm": rounded(spot.x, 2), "y_mm": rounded(spot.y, 2), "z_mm": rounded(spot.z, 2)})
}

fn piece_json(view: &PieceView) -> Value {
    let piece = &view.piece;
    let what = match piece.kind {
        PieceKind::Figure(figure) => json!({"figure": figure}),
        PieceKind::Token(face) => json!({"face": face}),
        PieceKind::Loot(kind) => json!({"kind": kind}),
        PieceKind::Exit(exit) => json!({"exit": exit}),
        PieceKind::Centre => json!({}),
    };
    let rest = json!({
        "seen": piece.seen,
        "id": piece.id,
        "name": view.name,
        "error_mm": rounded(piece.error_mm, 2),
        "in_play": view.in_play,
    });
    let cell = match &view.cells[..] {
        [] => json!({}),
        [cell] => json!({"cell": cell}),
        cells => json!({"between": cells}),
    };
    let facing =
        view.model.as_ref().map(|_| json!({"facing": rounded(piece.heading().to_degrees(), 1).rem_euclid(360.0)}));
    let parts = [what, spot_json(piece.at), cell, rest, json!(facing)];
    Value::Object(parts.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect())
}

fn action_json(advice: &Advice, action: &ActionAdvice) -> Value {
    let mut fields = json!({"action": action.name});
    if let Some(target) = action.target.and_then(|target| advice.piece(target)) {
        fields[if target.piece.figure().is_some() { "target" } else { "token" }] = json!(target.piece.id);
    }
    if let Some(odds) = action.odds {
        fields["odds"] = json!(rounded(odds, 6));
    }
    if action.too_close_to_call {
        fields["too_close_to_call"] = json!(true);
    }
    fields
}

fn enemy_json(plan: &EnemyPlan) -> Value {
    json!({
        "figure": plan.piece,
        "target": plan.target,
        "range_mm": plan.range.map(|range| rounded(range.mm, 2)),
        "move_to": plan.move_to.map(spot_json),
        "attacks": plan.attacks,
        "odds": plan.odds.map(|odds| rounded(odds, 6)),
        "tied_with": plan.tied_with,
        "too_close_to_call": plan.too_close_to_call,
        "reason": plan.reason,
    })
}

/// The same report for people, ending in a newline.
pub fn text(advice: &Advice, units: Units) -> String {
    if let Some(roster) = &advice.roster {
        return models::text(advice, roster, units);
    }
    let mut text = if advice.marks.is_empty() {
        format!("{} One stick is {}.\n", census(advice), units.show(advice.stick_mm))
    } else {
        format!("{}\n", census(advice))
    };
    for view in advice.pieces.iter().filter(|view| view.piece.figure().is_some()) {
        let _ = writeln!(text, "{}", heading(view, units));
        for line in advice_lines(advice, view.piece.id, units) {
            let _ = writeln!(text, "  {line}");
        }
    }
    text
}

/// The gap between every two figures, for a game whose report does not have them.
pub fn ranges_text(advice: &Advice, units: Units) -> String {
    let mut text = String::new();
    for (from, to, range) in figure_ranges(advice).into_iter().filter(|(from, to, _)| from.piece.id < to.piece.id) {
        let _ = writeln!(text, "{} to {}: {}", from.name, to.name, units.show_finely(range.mm));
    }
    text
}

pub fn ranges_json(advice: &Advice) -> Value {
    let row = |(from, to, range): (&PieceView, &PieceView, Range)| json!({"from": from.piece.id, "to": to.piece.id, "gap_mm": rounded(range.mm, 2), "error_mm": rounded(range.error_mm, 2)});
    figure_ranges(advice).into_iter().map(row).collect()
}

fn figure_ranges(advice: &Advice) -> Vec<(&PieceView, &PieceView, Range)> {
    let figures = || advice.pieces.iter().filter(|view| view.in_play && view.piece.figure().is_some());
    let pairs = figures()
        .flat_map(|from| figures().map(move |to| (from, to)))
        .filter(|(from, to)| from.piece.id != to.piece.id);
    pairs.map(|(from, to)| (from, to, Range::of_bases(from, to))).collect()
}

fn census(advice: &Advice) -> String {
    let count = |wanted: fn(PieceKind) -> bool| {
        advice.pieces.iter().filter(|view| view.in_play && wanted(view.piece.kind)).count()
    };
    format!(
        "In play: {} and {} ({} face down).",
        counted(count(|kind| matches!(kind, PieceKind::Figure(_))), "figure"),
        counted(count(|kind| matches!(kind, PieceKind::Token(_) | PieceKind::Loot(_))), "token"),
        count(|kind| kind == PieceKind::Token(Face::Down)),
    )
}

fn heading(view: &PieceView, units: Units) -> String {
    let at = view.piece.at;
    let mut notes = vec![format!("at {}, {}", units.show(at.x.round() + 0.0), units.show(at.y.round() + 0.0))];
    match &view.cells[..] {
        [] => {}
        [cell] => notes[0] = format!("on {cell}"),
        cells => notes[0] = format!("between {}", cells.join(" and ")),
    }
    if at.z >= 1.0 {
        notes.push(format!("{} up", units.show(at.z)));
    }
    notes.extend(view.badges.iter().map(|badge| badge.text.to_lowercase()));
    if !view.piece.seen {
        notes.push("hidden".into());
    }
    if !view.in_play {
        notes.push("out of play".into());
    }
    let detail = if view.detail.is_empty() { String::new() } else { format!(" ({})", view.detail) };
    format!("{}{detail} {}", view.name, notes.join(", "))
}

fn advice_lines(advice: &Advice, piece: PieceId, units: Units) -> Vec<String> {
    let ranges = advice.ranges_from(piece);
    let line = |action: &ActionAdvice| {
        let odds = action.odds.map(|odds| format!(": {}", percent(odds))).unwrap_or_default();
        let range = ranges.iter().find(|(to, _)| Some(to.piece.id) == action.target);
        let range = range.map(|(_, range)| format!(", {} away", units.show(range.mm))).unwrap_or_default();
        let doubt = if action.too_close_to_call { " (too close to call: check with the stick)" } else { "" };
        format!("{}{odds}{range}{doubt}", action.label)
    };
    let heroes = advice.heroes.iter().filter(|hero| hero.piece == piece);
    let actions = heroes.flat_map(|hero| hero.actions.iter().chain(&hero.near_misses)).map(line);
    let plans = advice.enemies.iter().filter(|plan| plan.piece == piece).map(|plan| match plan.move_to {
        Some(to) => format!("{} Move it to {}, {}.", plan.reason, units.show(to.x), units.show(to.y)),
        None => plan.reason.clone(),
    });
    actions.chain(plans).collect()
}
