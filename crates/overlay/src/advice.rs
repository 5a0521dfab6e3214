//! What the overlay shows of a game's advice.

use tablesight_core::geometry::Units;
use tablesight_core::table::{PieceId, Terrain};
use tablesight_games::{ActionAdvice, Advice, Mark, PieceView, Region, Shape, Tone, percent};

use crate::{Overlay, style};

impl Overlay {
    /// Every piece and each enemy's plan, and for the piece in `focus` its reach and what it can do.
    pub fn of_advice(advice: &Advice, terrain: &Terrain, focus: Option<PieceId>, units: Units) -> Self {
        let mut overlay = Self { pieces: advice.pieces.clone(), terrain: terrain.clone(), focus, ..Self::default() };
        if let Some(roster) = &advice.roster {
            let shown = advice.enemies.iter().filter(|plan| focus.is_none_or(|focus| focus == plan.piece));
            overlay.marks.extend(shown.flat_map(|plan| plan.marks(&advice.pieces)));
            overlay.measure_from_focus(roster, units);
            return overlay;
        }
        if !advice.marks.is_empty() {
            let own = advice.focus_marks.iter().filter(|(piece, _)| Some(*piece) == focus).flat_map(|(_, marks)| marks);
            return Self { marks: advice.marks.iter().chain(own).cloned().collect(), ..overlay };
        }
        if let Some(view) = focus.and_then(|id| advice.piece(id)).filter(|view| view.in_play) {
            let reach = Region::Disc { centre: view.piece.at, radius_mm: advice.stick_mm + view.radius_mm };
            overlay.marks.push(Mark::new(Shape::Region(reach), Tone::Hint, "1 stick"));
        }
        overlay.marks.extend(advice.enemies.iter().flat_map(|plan| plan.marks(&advice.pieces)));
        let hero = advice.heroes.iter().find(|hero| Some(hero.piece) == focus);
        if let Some((hero, view)) = hero.and_then(|hero| Some((hero, advice.piece(hero.piece)?))) {
            for action in hero.actions.iter().chain(&hero.near_misses) {
                overlay.add_action(advice, view, action);
            }
        }
        overlay
    }

    /// The hero with the most to show, for when nobody has selected one: attacks first, then other actions.
    pub fn busiest_hero(advice: &Advice) -> Option<PieceId> {
        let interest = |actions: &[ActionAdvice]| (actions.iter().any(|action| action.odds.is_some()), actions.len());
        advice.heroes.iter().rev().max_by_key(|hero| interest(&hero.actions)).map(|hero| hero.piece)
    }

    /// A picture has no list beside it, so the ranges from a piece that is `selected` are written under the names.
    pub fn for_export(advice: &Advice, terrain: &Terrain, selected: Option<PieceId>, units: Units) -> Self {
        let mut overlay = Self::of_advice(advice, terrain, selected.or_else(|| Self::busiest_hero(advice)), units);
        if let Some(focus) = selected.filter(|_| advice.roster.is_none()) {
            overlay.note_ranges(advice, focus, units);
        }
        overlay
    }

    fn note_ranges(&mut self, advice: &Advice, focus: PieceId, units: Units) {
        for (to, range) in advice.ranges_from(focus).into_iter().filter(|(to, _)| to.piece.figure().is_some()) {
            match self.notes.iter_mut().find(|(id, _)| *id == to.piece.id) {
                Some((_, note)) => *note += &format!("  {}", units.show(range.mm)),
                None => self.notes.push((to.piece.id, units.show(range.mm))),
            }
        }
    }

    fn add_action(&mut self, advice: &Advice, hero: &PieceView, action: &ActionAdvice) {
        let Some(target) = action.target.and_then(|id| advice.piece(id)) else { return };
        let note = format!("{} {}", style::glyph(action.icon), action_note(action)).trim_end().to_owned();
        match self.notes.iter_mut().find(|(id, _)| *id == target.piece.id) {
            Some((_, notes)) => *notes += &format!("  {note}"),
            None => {
                self.notes.push((target.piece.id, note));
                let tone = if action.too_close_to_call { Tone::Doubt } else { Tone::Hint };
                self.marks.push(Mark::new(Shape::Line(hero.piece.at, target.piece.at), tone, ""));
            }
        }
    }
}

/// An action's odds and any doubt about its range: "42%", "42% too close to call", or nothing.
fn action_note(action: &ActionAdvice) -> String {
    let doubt = action.too_close_to_call.then(|| "too close to call".into());
    action.odds.map(percent).into_iter().chain(doubt).collect::<Vec<_>>().join(" ")
}
