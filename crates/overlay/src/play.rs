//! A game as its players see it, and the plan that stands in for a picture of the table.

use egui::emath::TSTransform;
use egui::{Painter, Rect};

use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::PieceId;
use tablesight_games::{Icon, PieceView, Role, Shape, Tone};
use tablesight_referee::{Ghost, View};

use crate::{Overlay, Projection, Viewpoint, ring_mm, style, symbols};

/// The size of a piece of which the game knows nothing.
pub const IDLE_RADIUS_MM: f64 = 18.0;
/// The room left round the table, as a share of its size.
pub const TABLE_MARGIN: f32 = 0.045;
/// So many figures on a board can all be named at once.
const UNCROWDED: usize = 6;

impl Overlay {
    /// As [`of_view`](Self::of_view), with the client's selection and the pieces that are out of play.
    pub fn of_play(view: &View) -> Self {
        let mut overlay = Self::of_view(view);
        overlay.focus = view.selected.or(overlay.focus);
        overlay.pieces.extend(view.idle.iter().map(|piece| {
            let name = piece.figure().map_or("Out of play".into(), |figure| format!("Figure {figure}"));
            PieceView { in_play: false, ..PieceView::new(piece.clone(), name, Role::Spare, IDLE_RADIUS_MM) }
        }));
        overlay.unnamed = bystanders(view, &overlay);
        overlay.unnamed.extend(named_by_their_ghosts(view));
        overlay
    }

    /// The part of a viewpoint's sheet that holds the play area and the pieces in play, with a margin.
    pub fn table_on(&self, viewpoint: &Viewpoint) -> Option<Rect> {
        let area = self.terrain.play_area.iter().flat_map(Polygon::corners);
        let table =
            viewpoint.bounds(area.chain(self.pieces.iter().filter(|view| view.in_play).map(|view| view.piece.at)));
        (table.is_finite() && table.is_positive()).then(|| table.expand(table.size().max_elem() * TABLE_MARGIN))
    }

    /// What lies under a plan.
    pub fn paint_cloth(&self, painter: &Painter, screen_from_sheet: TSTransform) {
        let area = self.terrain.play_area.iter().flat_map(Polygon::corners);
        let cloth = screen_from_sheet * Viewpoint::PLAN.bounds(area);
        painter.rect_filled(
            if cloth.is_finite() { cloth.expand(8.0) } else { painter.clip_rect() },
            12,
            if self.has_board() { style::BOARD } else { style::FELT },
        );
    }
}

/// Draws the pieces themselves. Over a picture, that is only the one-sided tokens that have turned out to be something.
pub fn paint_counters(painter: &Painter, projection: &Projection, pieces: &[PieceView], is_over_picture: bool) {
    let is_drawn = |view: &&PieceView| view.in_play && (!is_over_picture || view.piece.looks_like() != view.piece.kind);
    let mut pieces: Vec<_> = pieces.iter().filter(is_drawn).collect();
    pieces.sort_by_key(|view| (view.piece.figure().is_some(), view.role != Role::Vehicle));
    for view in pieces {
        if let Some(centre) = projection.point(view.piece.at) {
            // On a board there is no room to spare, so a counter fills its ring.
            let radius_mm = if view.cells.is_empty() { view.radius_mm } else { ring_mm(view) };
            let narrowest = view.model.as_ref().map(|model| model.card.base.width_mm.min(model.card.base.length_mm));
            let radius_mm = narrowest.map_or(radius_mm, |mm| mm / 2.0);
            let edge = projection.point(view.piece.at.step(0.0, radius_mm));
            symbols::counter(painter, centre, edge.map_or(0.0, |edge| edge.distance(centre)), view);
        }
    }
}

/// On a crowded board, the figures that have no part in the move or attack that is being shown.
fn bystanders(view: &View, overlay: &Overlay) -> Vec<PieceId> {
    let ends = overlay.marks.iter().flat_map(|mark| match (&mark.shape, mark.tone) {
        (_, Tone::Feature(_)) => Vec::new(),
        (Shape::Line(from, to), _) => vec![*from, *to],
        (Shape::Arrow(path), _) => path.first().into_iter().chain(path.last()).copied().collect(),
        (Shape::Ring { centre, .. }, _) => vec![*centre],
        _ => Vec::new(),
    });
    let ends: Vec<Spot> = ends.collect();
    if !overlay.has_board() || overlay.pieces.len() <= UNCROWDED || (overlay.focus.is_none() && ends.is_empty()) {
        return Vec::new();
    }
    let buttons = view.buttons.iter().filter(|button| button.icon != Icon::Actor);
    let ghosts = view.ghosts.iter().map(|ghost| Some(ghost.piece.id));
    let named = buttons.flat_map(|button| [button.actor, button.target]).chain(ghosts);
    let named: Vec<_> = named.chain([overlay.focus, view.game.active]).flatten().collect();
    let takes_part = |piece: &PieceView| {
        named.contains(&piece.piece.id) || ends.iter().any(|end| end.flat_distance_to(piece.piece.at) <= ring_mm(piece))
    };
    overlay.pieces.iter().filter(|piece| !takes_part(piece)).map(|piece| piece.piece.id).collect()
}

/// The pieces that the game has where a ghost already says their name.
fn named_by_their_ghosts(view: &View) -> impl Iterator<Item = PieceId> {
    let is_on_its_piece =
        |ghost: &&Ghost| view.piece(Some(ghost.piece.id)).is_some_and(|shown| shown.piece.at == ghost.piece.at);
    let labelled = view.ghosts.iter().filter(|ghost| !ghost.done && !ghost.label.is_empty());
    labelled.filter(is_on_its_piece).map(|ghost| ghost.piece.id)
}
