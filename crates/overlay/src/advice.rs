//! What the overlay shows of a game's advice.

use tablesight_core::table::{PieceId, Terrain};
use tablesight_games::{ActionAdvice, Advice, EnemyPlan, Mark, PieceView, Region, Shape, Tone, percent};

use crate::{Overlay, style};

impl Overlay {
    /// Every piece and each enemy's plan, and for the piece in `focus` its reach and what it can do.
    pub fn of_advice(advice: &Advice, terrain: &Terrain, focus: Option<PieceId>) -> Self {
        let mut overlay = Self { pieces: advice.pieces.clone(), terrain: terrain.clone(), focus, ..Self::default() };
        if !advice.marks.is_empty() {
            let own = advice.focus_marks.iter().filter(|(piece, _)| Some(*piece) == focus).flat_map(|(_, marks)| marks);
            return Self { marks: advice.marks.iter().chain(own).cloned().collect(), ..overlay };
        }
        if let Some(view) = focus.and_then(|id| advice.piece(id)).filter(|view| view.in_play) {
            let reach = Region::Disc { centre: view.piece.at, radius_mm: advice.stick_mm + view.radius_mm };
            overlay.marks.push(Mark::new(Shape::Region(reach), Tone::Hint, "1 stick"));
        }
        for plan in &advice.enemies {
            overlay.add_plan(advice, plan);
        }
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

    fn add_plan(&mut self, advice: &Advice, plan: &EnemyPlan) {
        let Some(enemy) = advice.piece(plan.piece) else { return };
        let tone = if plan.too_close_to_call { Tone::Doubt } else { Tone::Danger };
        let mut from = enemy.piece.at;
        if let Some(to) = plan.move_to {
            let radius_mm = enemy.radius_mm;
            let walk_mm = from.distance_to(to);
            let short_of_ghost = to.lerp(from, (radius_mm / walk_mm).min(0.4));
            self.marks.push(Mark::new(Shape::Ghost { at: to, radius_mm }, tone, ""));
            self.marks.push(Mark::new(Shape::Arrow(vec![from, short_of_ghost]), tone, ""));
            from = to;
        }
        for target in plan.target.iter().chain(&plan.tied_with).filter_map(|&id| advice.piece(id)) {
            let tone = if plan.attacks || plan.too_close_to_call { tone } else { Tone::Quiet };
            self.marks.push(Mark::new(Shape::Line(from, target.piece.at), tone, ""));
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
pub fn action_note(action: &ActionAdvice) -> String {
    let doubt = action.too_close_to_call.then(|| "too close to call".into());
    action.odds.map(percent).into_iter().chain(doubt).collect::<Vec<_>>().join(" ")
}
