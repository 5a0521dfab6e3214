//! Every distance on the table: gaps, sight, squads and markers.

use serde::Serialize;

use tablesight_core::geometry::{Footprint, Spot};
use tablesight_core::table::{PieceId, Terrain};

use super::roster::ModelCard;
use crate::geometry::nearest::nearest_first;
use crate::geometry::scenery_index::{SceneryIndex, Sight, Silhouette};
use crate::{PieceView, Range};

/// What a piece has if it is a model on a roster.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Model {
    pub card: ModelCard,
    /// Where it has stood since the turn began, if it has moved.
    pub trail: Vec<Spot>,
}

/// From one model to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gap {
    pub from: PieceId,
    pub to: PieceId,
    pub range: Range,
    pub sight: Sight,
}

pub struct SquadCheck<'a> {
    pub name: &'a str,
    pub members: Vec<&'a PieceView>,
    /// Those that are not linked to the largest part of it.
    pub strays: Vec<&'a PieceView>,
}

/// The models in play, on their table.
pub struct Position<'a> {
    pub(super) scenery: SceneryIndex<'a>,
    pub(super) models: Vec<Standing<'a>>,
}

pub(super) struct Standing<'a> {
    pub view: &'a PieceView,
    pub card: &'a ModelCard,
    pub footprint: Footprint,
    pub silhouette: Silhouette,
}

impl Model {
    pub fn moved_mm(&self) -> f64 {
        self.trail.windows(2).fold(0.0, |mm, leg| mm + leg[0].distance_to(leg[1]))
    }
}

impl<'a> Position<'a> {
    pub fn of(pieces: &'a [PieceView], terrain: &'a Terrain) -> Self {
        let scenery = SceneryIndex::of(terrain);
        let standing = |view: &'a PieceView| {
            let card = &view.model.as_ref().filter(|_| view.in_play)?.card;
            let footprint = view.footprint();
            Some(Standing { view, card, footprint, silhouette: scenery.silhouette(&footprint, card.height.mm()) })
        };
        Self { models: pieces.iter().filter_map(standing).collect(), scenery }
    }

    pub(super) fn model(&self, id: PieceId) -> Option<&Standing<'a>> {
        self.models.iter().find(|model| model.view.piece.id == id)
    }

    /// For every ordered pair.
    pub fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for (index, one) in self.models.iter().enumerate() {
            for other in &self.models[..index] {
                let range = Range::of_bases(one.view, other.view);
                gaps.extend([self.gap(one, other, range), self.gap(other, one, range)]);
            }
        }
        gaps.sort_by_key(|gap| (gap.from, gap.to));
        gaps
    }

    /// To each other model, nearest first.
    pub fn gaps_from(&self, id: PieceId) -> Vec<(&'a PieceView, Gap)> {
        let Some(from) = self.model(id) else { return Vec::new() };
        let others = self.models.iter().filter(|to| to.view.piece.id != id);
        let gaps = others.map(|to| (to.view, self.gap(from, to, Range::of_bases(from.view, to.view))));
        nearest_first(gaps.map(|(to, gap)| ((to, gap), gap.range.mm))).into_iter().map(|(gap, _)| gap).collect()
    }

    fn gap(&self, from: &Standing, to: &Standing, range: Range) -> Gap {
        let sight = self.scenery.sight(&from.silhouette, &to.silhouette);
        Gap { from: from.view.piece.id, to: to.view.piece.id, range, sight }
    }

    /// The models that are within a gap of a piece, or too close to call, nearest first.
    pub fn near(&self, piece: &PieceView, gap_mm: f64) -> Vec<(&'a PieceView, Range)> {
        let ranges = self.models.iter().map(|model| (model.view, Range::of_bases(piece, model.view)));
        let near = ranges.filter(|(_, range)| range.reach(gap_mm).within || range.reach(gap_mm).too_close_to_call);
        nearest_first(near.map(|near| (near, near.1.mm))).into_iter().map(|(near, _)| near).collect()
    }

    pub fn squads(&self, gap_mm: f64) -> Vec<SquadCheck<'a>> {
        let mut squads: Vec<SquadCheck> = Vec::new();
        for model in self.models.iter().filter(|model| !model.card.squad.is_empty()) {
            let name = model.card.squad.0.as_str();
            match squads.iter_mut().find(|squad| squad.name == name && squad.members[0].seat == model.view.seat) {
                Some(squad) => squad.members.push(model.view),
                None => squads.push(SquadCheck { name, members: vec![model.view], strays: Vec::new() }),
            }
        }
        for squad in &mut squads {
            let mut parts = linked_parts(&squad.members, gap_mm);
            parts.sort_by_key(Vec::len);
            parts.pop();
            squad.strays = parts.concat();
        }
        squads
    }
}

fn linked_parts<'a>(members: &[&'a PieceView], gap_mm: f64) -> Vec<Vec<&'a PieceView>> {
    let mut parts: Vec<Vec<&PieceView>> = Vec::new();
    for &member in members {
        let is_linked =
            |part: &mut Vec<&PieceView>| part.iter().any(|other| Range::of_bases(member, other).reach(gap_mm).within);
        let joined = parts.extract_if(.., is_linked).flatten().chain([member]).collect();
        parts.push(joined);
    }
    parts
}
