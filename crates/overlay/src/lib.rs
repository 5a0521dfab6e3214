//! Turns pieces and marks in table space into egui shapes. The window paints them, and export rasterises them.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod advice;
mod cells;
mod labels;
mod lettering;
mod marks;
mod models;
mod pen;
pub mod pictogram;
mod pieces;
mod play;
mod portrait;
mod projection;
mod raster;
pub mod style;
pub mod symbols;
#[cfg(test)]
mod tests;

use egui::{Painter, Pos2, Rect};

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::at_level;
use tablesight_core::table::{PieceId, Terrain};
use tablesight_games::{GameView, Mark, PieceView, Region, Shape, Tone};
use tablesight_referee::View;

pub use models::sight_word;
pub use pieces::{ring_mm, short_badges};
pub use play::{IDLE_RADIUS_MM, TABLE_MARGIN, paint_counters};
pub use portrait::Portrait;
pub use projection::{Projection, Viewpoint};
pub use raster::Rasteriser;

use pen::Pen;

/// Everything drawn over the table at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub pieces: Vec<PieceView>,
    /// Later marks lie on top, and have first choice of places for their labels.
    pub marks: Vec<Mark>,
    pub terrain: Terrain,
    /// The piece that is selected or acting.
    pub focus: Option<PieceId>,
    /// Words to add under a piece's name, such as the chance of hitting it.
    pub notes: Vec<(PieceId, String)>,
    /// Pieces whose names would only be in the way.
    pub unnamed: Vec<PieceId>,
}

impl Overlay {
    pub fn of_game(view: &GameView, terrain: &Terrain) -> Self {
        let pieces = view.pieces.clone();
        let marks = view.marks.clone();
        Self { pieces, marks, terrain: terrain.clone(), focus: view.active, ..Self::default() }
    }

    /// A game with all that its referee adds: ghosts, questions and hints.
    pub fn of_view(view: &View) -> Self {
        Self { marks: view.all_marks(), ..Self::of_game(&view.game, &view.terrain) }
    }

    /// Paints within the painter's clip rectangle, keeping labels off `reserved`. Returns where the labels went.
    pub fn paint(&self, painter: &Painter, projection: &Projection, reserved: &[Rect]) -> Vec<Rect> {
        let mut pen = Pen::new(painter, projection, reserved);
        marks::terrain(&mut pen, &self.terrain);
        let mut layered: Vec<_> = self.marks.iter().collect();
        layered.sort_by_key(|mark| marks::layer(mark));
        for mark in layered {
            marks::mark(&mut pen, mark, &self.pieces);
        }
        // Figures go last, as they stand on tokens.
        let (figures, flat): (Vec<_>, Vec<_>) = self.pieces.iter().partition(|view| view.piece.figure().is_some());
        for view in flat.into_iter().chain(figures) {
            let note = self.notes.iter().find(|(id, _)| *id == view.piece.id).map(|(_, note)| note.as_str());
            let in_focus = self.focus == Some(view.piece.id);
            if let Some(subject) = pieces::ring(&mut pen, view, in_focus)
                && !self.unnamed.contains(&view.piece.id)
            {
                pieces::name(&mut pen, view, subject, in_focus, note);
            }
        }
        pen.labels.paint(painter)
    }

    pub fn has_board(&self) -> bool {
        self.marks.iter().any(|mark| matches!(mark.shape, Shape::Region(Region::Cells(_))))
    }

    /// Names the terrain, wall or door that is being pointed at.
    pub fn name_terrain(&mut self, on_table: Spot, eye: Option<Spot>) {
        if let Some(name) = cells::name_at(&self.marks, on_table, eye) {
            self.marks.push(Mark::new(Shape::Ring { centre: on_table, radius_mm: 3.0 }, Tone::Quiet, name));
        }
    }

    /// What someone at `eye` points at, who looks towards `on_table`: the top of any scenery or raised cell in the way.
    pub fn surface_at(&self, on_table: Spot, eye: Option<Spot>) -> Spot {
        let cells = self.marks.iter().flat_map(|mark| match &mark.shape {
            Shape::Region(Region::Cells(cells)) => &cells[..],
            _ => &[],
        });
        let scenery = self.terrain.scenery.iter().map(|scenery| (scenery.height_mm, &scenery.outline));
        let tops = cells.map(|(centre, outline)| (centre.z, outline)).chain(scenery).filter(|(z, _)| *z > 0.0);
        let met = tops.filter_map(|(z, outline)| Some(at_level(on_table, eye, z)).filter(|at| outline.contains(*at)));
        met.max_by(|a, b| a.z.total_cmp(&b.z)).unwrap_or(on_table)
    }

    /// The piece that a click at `at` means: a figure before the token that it stands on, and otherwise the nearest.
    pub fn piece_at(&self, projection: &Projection, at: Pos2) -> Option<&PieceView> {
        const SLACK: f32 = 6.0;
        let hits = self.pieces.iter().filter_map(|view| {
            let distance = projection.point(view.piece.at)?.distance(at);
            let hit = pieces::extent(projection, view)?.expand(SLACK).contains(at);
            hit.then_some((view, if view.piece.figure().is_some() { distance - SLACK } else { distance }))
        });
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(view, _)| view)
    }
}
