//! The column of distances for a roster: one model's enemies and friends, or who is at a marker.

use egui::{RichText, Sense, Ui};

use tablesight_core::geometry::Units;
use tablesight_core::table::{PieceId, Terrain};
use tablesight_core::text::listed;
use tablesight_games::any::{Gap, Model, Position, Roster, Sight};
use tablesight_games::{PieceView, Range, Tone};
use tablesight_overlay::{sight_word, style};

use crate::window::{theme, widgets};

pub fn show(
    ui: &mut Ui,
    pieces: &[PieceView],
    terrain: &Terrain,
    roster: &Roster,
    units: Units,
    selected: &mut Option<PieceId>,
) {
    let position = Position::of(pieces, terrain);
    let view = pieces.iter().find(|view| Some(view.piece.id) == *selected);
    if let Some(view) = view {
        widgets::name_plate(ui, &view.name, style::of_piece(view), style::team_of(view));
    }
    for squad in position.squads(roster.squad_gap.mm()) {
        let strays: Vec<String> = squad.strays.iter().map(|stray| stray.name.clone()).collect();
        let gap = units.show_briefly(roster.squad_gap.mm());
        match view.map(|view| squad.members.contains(&view)) {
            None | Some(true) if !strays.is_empty() => {
                widgets::warning(ui, &format!("Over {gap} from the rest of {}: {}.", squad.name, listed(&strays)))
            }
            Some(true) => widgets::tick(ui, true, &format!("{} is within {gap}.", squad.name)),
            _ => {}
        }
    }
    let pressed = match view {
        None if pieces.is_empty() => return widgets::hint(ui, "Stand the models on their markers or cards."),
        None => return widgets::hint(ui, "Click a model or a marker. Drag anywhere to measure."),
        Some(view) if !view.in_play => return widgets::hint(ui, "Out of play"),
        Some(view) => match &view.model {
            Some(model) => gaps(ui, view, model, &position, units),
            None => at_marker(ui, view, &position, roster.marker_gap.mm(), units),
        },
    };
    *selected = pressed.or(*selected);
}

/// Returns the model whose row is pressed.
fn gaps(ui: &mut Ui, view: &PieceView, model: &Model, position: &Position, units: Units) -> Option<PieceId> {
    let card = &model.card;
    let left_mm = card.stride.mm() - model.moved_mm();
    let moved = format!("Moved {} of {}", units.show_finely(model.moved_mm()), units.show_briefly(card.stride.mm()));
    ui.label(RichText::new(moved).color(if left_mm < 0.0 { style::of_tone(Tone::Doubt) } else { theme::LIGHT }));
    let (friends, enemies): (Vec<_>, Vec<_>) =
        position.gaps_from(view.piece.id).into_iter().partition(|(to, _)| to.seat == view.seat);
    let of_enemy = |gap: &Gap| {
        let reaching = card.reaching(gap.range);
        let after_move = card.reaching(Range { mm: gap.range.mm - left_mm.max(0.0), ..gap.range });
        let later: Vec<&str> = after_move.into_iter().filter(|name| !reaching.contains(name)).collect();
        let mut notes = vec![sight_word(gap.sight).to_owned()];
        notes.extend(reaching.iter().map(|name| format!("✔ {name}")));
        notes.extend((gap.range.mm <= left_mm).then(|| "can reach contact".into()));
        notes.extend((!later.is_empty()).then(|| format!("after moving: {}", later.join(", "))));
        notes.extend(card.cannot_call(gap.range).then(|| "too close to call".into()));
        let tone = match gap.sight {
            _ if card.cannot_call(gap.range) => Tone::Doubt,
            Sight::Clear | Sight::Cover if !reaching.is_empty() => Tone::Good,
            _ => Tone::Quiet,
        };
        (notes.join(" · "), tone)
    };
    let mut pressed = None;
    for (title, tone, others) in [("Enemies", Tone::Danger, enemies), ("Friends", Tone::Hint, friends)] {
        if !others.is_empty() {
            ui.label(RichText::new(title).color(style::of_tone(tone)));
        }
        for (to, gap) in others {
            let (notes, tone) = if to.seat == view.seat { (String::new(), Tone::Quiet) } else { of_enemy(&gap) };
            pressed = pressed.or(row(ui, to, &units.show_finely(gap.range.mm), &notes, tone));
        }
    }
    pressed
}

fn at_marker(ui: &mut Ui, marker: &PieceView, position: &Position, gap_mm: f64, units: Units) -> Option<PieceId> {
    let near = position.near(marker, gap_mm);
    let who = if near.is_empty() { "Nobody is within" } else { "Within" };
    ui.label(format!("{who} {}", units.show_briefly(gap_mm)));
    near.into_iter().fold(None, |pressed, (to, range)| {
        let (note, tone) =
            if range.reach(gap_mm).too_close_to_call { ("too close to call", Tone::Doubt) } else { ("", Tone::Good) };
        row(ui, to, &units.show_finely(range.mm), note, tone).or(pressed)
    })
}

fn row(ui: &mut Ui, to: &PieceView, gap: &str, notes: &str, tone: Tone) -> Option<PieceId> {
    let name = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(widgets::words(&to.name));
        if !notes.is_empty() {
            widgets::hint(ui, notes);
        }
    };
    let gap = RichText::new(gap).size(20.0).color(style::of_tone(tone));
    let row = ui.scope(|ui| widgets::row(ui, name, |ui| _ = ui.label(gap))).response;
    row.interact(Sense::click()).clicked().then_some(to.piece.id)
}
