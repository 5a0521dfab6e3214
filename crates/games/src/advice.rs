//! What a game says about a position: who is who, ranges, legal actions and the enemies' plans.

use std::sync::Arc;

use serde::Serialize;

use tablesight_core::geometry::{Spot, Units};
use tablesight_core::table::{Piece, PieceId};
use tablesight_core::text::capitalised;

use crate::any::{Gap, Roster};
use crate::icon::Icon;
use crate::view::{Mark, PieceView, Shape, Tone};

/// Forgives rounding, so that exactly one stick is in range.
const ROUNDING_MM: f64 = 1e-6;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Advice {
    pub stick_mm: f64,
    /// In order of id. From [`Setup::advise`](super::Setup::advise), every piece on the table, in play or not.
    pub pieces: Vec<PieceView>,
    pub heroes: Vec<HeroAdvice>,
    pub enemies: Vec<EnemyPlan>,
    /// A game's board. Such a game has no use for the stick.
    pub marks: Vec<Mark>,
    /// On a board, what to draw for each piece while it is selected: its reach and its sight lines.
    pub focus_marks: Vec<(PieceId, Vec<Mark>)>,
    /// Only where the game has no rules of its own, and so no stick. It then has the gaps between all its models.
    pub roster: Option<Arc<Roster>>,
    pub gaps: Vec<Gap>,
}

/// What a hero could do with one action now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HeroAdvice {
    pub piece: PieceId,
    /// Legal by the measured ranges.
    pub actions: Vec<ActionAdvice>,
    /// Out of reach as measured, but by less than the measuring error.
    pub near_misses: Vec<ActionAdvice>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ActionAdvice {
    /// As in the JSON report: `move`, `melee`, `pick-up`.
    pub name: &'static str,
    /// "Shoot Enemy 51".
    pub label: String,
    pub icon: Icon,
    /// A figure or a token.
    pub target: Option<PieceId>,
    pub odds: Option<f64>,
    pub too_close_to_call: bool,
}

/// What an enemy would do if it acted first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EnemyPlan {
    pub piece: PieceId,
    pub target: Option<PieceId>,
    /// To the target, before any move.
    pub range: Option<Range>,
    /// Other heroes as near as the target, which roll off with it.
    pub tied_with: Vec<PieceId>,
    pub move_to: Option<Spot>,
    /// Where its way there bends.
    pub by_way_of: Vec<Spot>,
    pub attacks: bool,
    /// The chance that its attack wins.
    pub odds: Option<f64>,
    /// Whether it must move, or whether it then reaches, is within the measuring error.
    pub too_close_to_call: bool,
    /// "Enemy 51 walks here and shoots Luke, the nearest: 1.6 sticks."
    pub reason: String,
}

impl EnemyPlan {
    pub fn idle(piece: PieceId, reason: String) -> Self {
        Self {
            piece,
            target: None,
            range: None,
            tied_with: Vec::new(),
            move_to: None,
            by_way_of: Vec::new(),
            attacks: false,
            odds: None,
            too_close_to_call: false,
            reason,
        }
    }

    /// The way, the place to stop and the line to each target.
    pub fn marks(&self, pieces: &[PieceView]) -> Vec<Mark> {
        let view = |id: PieceId| pieces.iter().find(|view| view.piece.id == id);
        let Some(mover) = view(self.piece) else { return Vec::new() };
        let tone = if self.too_close_to_call { Tone::Doubt } else { Tone::Danger };
        let mut marks = Vec::new();
        if let Some(to) = self.move_to {
            let radius_mm = mover.radius_mm;
            let mut way: Vec<Spot> = [mover.piece.at].into_iter().chain(self.by_way_of.iter().copied()).collect();
            let last = way[way.len() - 1];
            way.push(to.lerp(last, (radius_mm / last.distance_to(to)).min(0.4)));
            let place = match mover.model {
                Some(_) => Shape::Outline(mover.footprint().moved_to(to).outline(0.0, 48)),
                None => Shape::Ghost { at: to, radius_mm },
            };
            marks.extend([place, Shape::Arrow(way)].map(|shape| Mark::new(shape, tone, "")));
        }
        let from = self.move_to.unwrap_or(mover.piece.at);
        let tone = if self.attacks || self.too_close_to_call { tone } else { Tone::Quiet };
        let targets = self.target.iter().chain(&self.tied_with).filter_map(|&id| view(id));
        marks.extend(targets.map(|target| Mark::new(Shape::Line(from, target.piece.at), tone, "")));
        marks
    }
}

impl ActionAdvice {
    pub fn of_move() -> Self {
        Self {
            name: "move",
            label: "Move".into(),
            icon: Icon::Move,
            target: None,
            odds: None,
            too_close_to_call: false,
        }
    }
}

impl Advice {
    pub fn piece(&self, id: PieceId) -> Option<&PieceView> {
        self.pieces.iter().find(|view| view.piece.id == id)
    }

    /// For a table on which a hero may stand unseen: no enemy then has a nearest one.
    pub fn withhold_targets(&mut self) {
        for plan in &mut self.enemies {
            let view = self.pieces.iter().find(|view| view.piece.id == plan.piece);
            let name = capitalised(view.map_or("this enemy", |view| &view.name));
            *plan = EnemyPlan::idle(
                plan.piece,
                format!("{name} waits: the picture may not show every hero, so I cannot tell who is nearest."),
            );
        }
    }

    /// The range to every other piece in play, nearest first.
    pub fn ranges_from(&self, id: PieceId) -> Vec<(&PieceView, Range)> {
        let Some(from) = self.piece(id) else { return Vec::new() };
        let others = self.pieces.iter().filter(|to| to.in_play && to.piece.id != id);
        let mut ranges: Vec<_> = others.map(|to| (to, Range::of_bases(from, to))).collect();
        ranges.sort_by(|a, b| a.1.mm.total_cmp(&b.1.mm));
        ranges
    }
}

/// The gap between two pieces, and how far off it may be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Range {
    pub mm: f64,
    pub error_mm: f64,
}

/// A range held against a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// By the measured value.
    pub within: bool,
    pub too_close_to_call: bool,
}

impl Range {
    /// The straight line between two feet, height included, less both radii.
    pub fn between(from: &Piece, to: &Piece, radii_mm: f64) -> Self {
        let error_mm = (from.error_mm * from.error_mm + to.error_mm * to.error_mm).sqrt();
        Self { mm: (from.at.distance_to(to.at) - radii_mm).max(0.0), error_mm }
    }

    /// Between models, the gap between their own bases.
    pub fn of_bases(from: &PieceView, to: &PieceView) -> Self {
        let round = Self::between(&from.piece, &to.piece, from.radius_mm + to.radius_mm);
        let has_model = from.model.is_some() || to.model.is_some();
        if has_model { Self { mm: from.footprint().gap_to(&to.footprint()), ..round } } else { round }
    }

    pub fn reach(self, limit_mm: f64) -> Reach {
        Reach {
            within: self.mm <= limit_mm + ROUNDING_MM,
            too_close_to_call: (self.mm - limit_mm).abs() < self.error_mm,
        }
    }

    /// "1.6 sticks". It is rounded up, so a range beyond one stick never reads as one stick.
    pub fn in_sticks(self, stick_mm: f64) -> String {
        let tenths = ((self.mm - ROUNDING_MM) / stick_mm * 10.0).ceil().max(0.0).abs();
        if tenths == 10.0 { "1 stick".into() } else { format!("{:.1} sticks", tenths / 10.0) }
    }

    /// "1.6 sticks (364 mm)", with a warning where it may be either side of one stick.
    pub fn show(self, stick_mm: f64, units: Units) -> String {
        let doubt = if self.reach(stick_mm).too_close_to_call { ", too close to call" } else { "" };
        format!("{} ({}){doubt}", self.in_sticks(stick_mm), units.show(self.mm))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_beyond_one_stick_never_reads_as_one_stick() {
        let sticks = |mm| Range { mm, error_mm: 0.0 }.in_sticks(230.0);
        assert_eq!([0.0, 230.0, 231.0, 364.0].map(sticks), ["0.0 sticks", "1 stick", "1.1 sticks", "1.6 sticks"]);
    }

    #[test]
    fn a_range_within_its_error_of_the_limit_is_too_close_to_call() {
        let shown = |mm| Range { mm, error_mm: 2.0 }.show(230.0, Units::Inches);
        assert_eq!(shown(231.0), "1.1 sticks (9.1 in), too close to call");
        assert_eq!(shown(233.0), "1.1 sticks (9.2 in)");
    }
}
