//! The part of a report that is about a roster's models: gaps, squads and markers.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};

use tablesight_core::geometry::Units;
use tablesight_core::table::{PieceId, Terrain};
use tablesight_core::text::{counted, listed};
use tablesight_games::any::{Gap, ModelCard, Position, Roster, Sight};
use tablesight_games::{Advice, PieceView};
use tablesight_overlay::sight_word;

use super::rounded;

fn cards(advice: &Advice) -> BTreeMap<PieceId, &ModelCard> {
    advice.pieces.iter().filter_map(|view| Some((view.piece.id, &view.model.as_ref()?.card))).collect()
}

fn markers(advice: &Advice) -> impl Iterator<Item = &PieceView> {
    advice.pieces.iter().filter(|view| view.in_play && view.model.is_none())
}

/// A large roster has ten thousand, which would be slow to build as JSON values.
#[derive(Serialize)]
pub struct GapRow<'a> {
    from: PieceId,
    to: PieceId,
    gap_mm: f64,
    error_mm: f64,
    in_sight: bool,
    in_cover: bool,
    within: Vec<&'a str>,
    too_close_to_call: bool,
}

pub fn gap_rows(advice: &Advice) -> Vec<GapRow<'_>> {
    let cards = cards(advice);
    let row = |gap: &Gap| GapRow {
        from: gap.from,
        to: gap.to,
        gap_mm: rounded(gap.range.mm, 2),
        error_mm: rounded(gap.range.error_mm, 2),
        in_sight: gap.sight != Sight::Hidden,
        in_cover: gap.sight != Sight::Clear,
        within: cards[&gap.from].reaching(gap.range),
        too_close_to_call: cards[&gap.from].cannot_call(gap.range),
    };
    advice.gaps.iter().map(row).collect()
}

pub fn add_squads_and_markers(report: &mut Value, advice: &Advice, roster: &Roster) {
    // Squads and markers go by gaps alone.
    let bare = Terrain::default();
    let position = Position::of(&advice.pieces, &bare);
    let ids = |views: &[&PieceView]| views.iter().map(|view| view.piece.id.0).collect::<Value>();
    let squads = position.squads(roster.squad_gap.mm());
    let squad = squads
        .iter()
        .map(|squad| json!({"name": squad.name, "figures": ids(&squad.members), "strays": ids(&squad.strays)}));
    report["squads"] = squad.collect();
    let gap_mm = roster.marker_gap.mm();
    let marker = |marker: &PieceView| {
        let within = position.near(marker, gap_mm).into_iter().filter(|(_, range)| range.reach(gap_mm).within);
        json!({"id": marker.piece.id, "within": within.map(|(view, _)| view.piece.id.0).collect::<Value>()})
    };
    report["markers"] = markers(advice).map(marker).collect();
}

pub fn text(advice: &Advice, roster: &Roster, units: Units) -> String {
    let cards = cards(advice);
    let in_play = || advice.pieces.iter().filter(|view| view.in_play && view.model.is_some());
    let place = |view: &PieceView| format!("{}, {}", units.show(view.piece.at.x), units.show(view.piece.at.y));
    let mut text = format!("In play: {}.\n", counted(in_play().count(), "model"));
    for view in in_play() {
        let card = cards[&view.piece.id];
        let unseen = if view.piece.seen { "" } else { ", where it was last seen" };
        let _ = writeln!(
            text,
            "{} ({}) at {}{unseen}",
            view.name,
            roster.side_name(view.seat.unwrap_or_default()),
            place(view)
        );
        for plan in advice.enemies.iter().filter(|plan| plan.piece == view.piece.id) {
            let to = plan.move_to.map(|to| format!(" Move it to {}, {}.", units.show(to.x), units.show(to.y)));
            let _ = writeln!(text, "  {}{}", plan.reason, to.unwrap_or_default());
        }
        let own = advice.gaps.iter().filter(|gap| gap.from == view.piece.id);
        let mut gaps: Vec<_> = own.filter_map(|gap| Some((advice.piece(gap.to)?, gap))).collect();
        gaps.sort_by(|a, b| {
            (a.0.seat == view.seat).cmp(&(b.0.seat == view.seat)).then(a.1.range.mm.total_cmp(&b.1.range.mm))
        });
        for (to, gap) in gaps {
            let mut notes = vec![units.show_finely(gap.range.mm), sight_word(gap.sight).into()];
            if to.seat == view.seat {
                notes.push("friend".into());
            } else {
                notes.extend(card.reaching(gap.range).into_iter().map(|name| format!("within {name}")));
                notes.extend(card.cannot_call(gap.range).then(|| "too close to call".into()));
            }
            let _ = writeln!(text, "  {}: {}", to.name, notes.join(", "));
        }
    }
    let bare = Terrain::default();
    let position = Position::of(&advice.pieces, &bare);
    let names = |views: Vec<&PieceView>| {
        if views.is_empty() {
            "nobody".into()
        } else {
            listed(&Vec::from_iter(views.iter().map(|view| view.name.clone())))
        }
    };
    for squad in position.squads(roster.squad_gap.mm()) {
        let _ = writeln!(text, "Straying from {}: {}.", squad.name, names(squad.strays));
    }
    let gap_mm = roster.marker_gap.mm();
    for marker in markers(advice) {
        let within = position.near(marker, gap_mm).into_iter().filter(|(_, range)| range.reach(gap_mm).within);
        let within = names(within.map(|(view, _)| view).collect());
        let _ = writeln!(text, "Within {} of the marker at {}: {within}.", units.show_briefly(gap_mm), place(marker));
    }
    text
}
