//! A tape measure between two points or pieces.

use egui::{RichText, Ui};

use tablesight_core::geometry::{Spot, Units};
use tablesight_core::table::{Piece, PieceId, PieceKind};
use tablesight_games::{Advice, Mark, PieceView, Range, Role, Shape, Tone};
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
    pub fn draw(&self, overlay: &mut Overlay, ruler: Ruler) {
        if let Some(([from, to], range)) = self.measure(ruler) {
            overlay.marks.push(line(from.footprint().nearest_points(&to.footprint()), ruler.show(range)));
        }
    }

    pub fn panel(&self, ui: &mut Ui, ruler: Ruler) {
        let Some((_, range)) = self.measure(ruler) else { return };
        widgets::card(ui, |ui| {
            ui.label(RichText::new(ruler.show(range)).size(22.0).color(theme::ACCENT));
            widgets::hint(ui, "Click the table to put the tape away.");
        });
    }

    /// Each end, and the range between them.
    fn measure(&self, ruler: Ruler) -> Option<([PieceView; 2], Range)> {
        let [from, to] = self.ends?.map(|end| {
            let point =
                Piece { error_mm: ruler.point_error_mm, ..Piece::placed(PieceId(0), PieceKind::Centre, end.spot) };
            let piece = ruler.pieces.iter().find(|view| Some(view.piece.id) == end.piece);
            piece.cloned().unwrap_or_else(|| PieceView::new(point, "", Role::Marker, 0.0))
        });
        let range = Range::of_bases(&from, &to);
        Some(([from, to], range))
    }
}

/// What a tape measures on, and in.
#[derive(Clone, Copy)]
pub struct Ruler<'a> {
    pub pieces: &'a [PieceView],
    /// `None` for a game that has none.
    pub stick_mm: Option<f64>,
    pub units: Units,
    pub point_error_mm: f64,
}

impl<'a> Ruler<'a> {
    pub fn of(advice: &'a Advice, model: &Model) -> Self {
        let stick_mm = advice.roster.is_none().then_some(advice.stick_mm);
        Self { stick_mm, ..Self::with_no_stick(&advice.pieces, model) }
    }

    pub fn with_no_stick(pieces: &'a [PieceView], model: &Model) -> Self {
        let point_error_mm = model.observation.quality.map_or(0.0, |quality| quality.range_error_mm);
        Self { pieces, stick_mm: None, units: model.settings.units, point_error_mm }
    }

    fn show(self, range: Range) -> String {
        let in_sticks = self.stick_mm.filter(|mm| *mm > 0.0).map(|stick_mm| range.show(stick_mm, self.units));
        in_sticks.unwrap_or_else(|| self.units.show_finely(range.mm))
    }
}

pub fn piece_of(end: Pick, model: &Model) -> Option<&PieceView> {
    model.advice.piece(end.piece?)
}

pub fn line([from, to]: [Spot; 2], label: String) -> Mark {
    Mark::new(Shape::Line(from, to), Tone::Attention, label)
}
