//! A tape measure between two points or pieces.

use egui::{RichText, Ui};

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId, PieceKind};
use tablesight_games::{Mark, PieceView, Range, Shape, Tone};
use tablesight_overlay::Overlay;

use crate::window::model::Model;
use crate::window::table_view::{Pick, Pointer};
use crate::window::{theme, widgets};

#[derive(Default)]
pub struct Tape {
    ends: Option<[Pick; 2]>,
    /// Only the first end has been clicked, and the other follows the pointer.
    loose: bool,
}

impl Tape {
    pub fn follow_drag(&mut self, pointer: &Pointer) {
        if let Some(drag) = pointer.drag {
            // A short drag within one piece measures between the points themselves.
            let ends = [drag.from, drag.to]
                .map(|end| Pick { piece: end.piece.filter(|_| drag.from.piece != drag.to.piece), ..end });
            *self = Self { ends: Some(ends), loose: false };
        }
    }

    /// Takes two clicks or one drag, and returns the ends as they are finished.
    pub fn follow_clicks(&mut self, pointer: &Pointer) -> Option<[Pick; 2]> {
        self.follow_drag(pointer);
        match (&mut self.ends, pointer.clicked) {
            (Some(ends), clicked) if self.loose => {
                ends[1] = clicked.or(pointer.hover).unwrap_or(ends[1]);
                self.loose = clicked.is_none();
            }
            (ends, Some(clicked)) => (*ends, self.loose) = (Some([clicked; 2]), true),
            _ => {}
        }
        let finished = pointer.clicked.is_some() || pointer.drag.is_some_and(|drag| drag.released);
        self.ends.filter(|_| finished && !self.loose)
    }

    pub fn ends(&self) -> Option<[Pick; 2]> {
        self.ends
    }

    pub fn is_loose(&self) -> bool {
        self.loose
    }

    /// Draws it as the rules measure: from the edge of a piece's base.
    pub fn draw(&self, overlay: &mut Overlay, model: &Model) {
        if let Some(([from, to], range)) = self.measure(model) {
            let label = range.show(model.advice.stick_mm, model.settings.units);
            let edge = |end: &(Piece, f64), other: &Piece| {
                end.0.at.lerp(other.at, (end.1 / end.0.at.distance_to(other.at).max(1.0)).min(0.5))
            };
            overlay.marks.push(line([edge(&from, &to.0), edge(&to, &from.0)], label));
        }
    }

    pub fn panel(&self, ui: &mut Ui, model: &Model) {
        let Some((_, range)) = self.measure(model) else { return };
        widgets::card(ui, |ui| {
            let text = range.show(model.advice.stick_mm, model.settings.units);
            ui.label(RichText::new(text).size(22.0).color(theme::ACCENT));
            widgets::hint(ui, "Click the table to put the tape away.");
        });
    }

    /// Each end with its radius, and the range between them.
    fn measure(&self, model: &Model) -> Option<([(Piece, f64); 2], Range)> {
        let point_error_mm = model.observation.quality.map_or(0.0, |quality| quality.range_error_mm);
        let [from, to] = self.ends?.map(|end| match piece_of(end, model) {
            Some(view) => (view.piece.clone(), view.radius_mm),
            None => (Piece { error_mm: point_error_mm, ..Piece::placed(PieceId(0), PieceKind::Centre, end.spot) }, 0.0),
        });
        let range = Range::between(&from.0, &to.0, from.1 + to.1);
        Some(([from, to], range))
    }
}

pub fn piece_of(end: Pick, model: &Model) -> Option<&PieceView> {
    model.advice.piece(end.piece?)
}

pub fn line([from, to]: [Spot; 2], label: String) -> Mark {
    Mark::new(Shape::Line(from, to), Tone::Attention, label)
}
