//! Tells everyone at the table that the game is being filmed, whether or not they can read.

use egui::{Align2, Color32, FontId, Rect, Stroke, StrokeKind, Ui, vec2};

use super::lettering;
use crate::window::model::Model;
use crate::window::play::Play;
use crate::window::theme::{CARD, FAINT, LIGHT};

const RED: Color32 = Color32::from_rgb(214, 20, 32);

#[derive(Clone, Copy)]
pub enum FilmingSign {
    Filming,
    /// Until the table is in view again.
    Paused,
}

impl FilmingSign {
    pub const WIDTH: f32 = 250.0;

    /// `None` for a game that is not filmed.
    pub fn of(model: &Model, play: &Play) -> Option<Self> {
        let has_frames = model.feed.as_ref().is_some_and(|feed| feed.trouble.is_none());
        let sign = if has_frames && model.observation.table_in_view { Self::Filming } else { Self::Paused };
        play.keeps_footage().then_some(sign)
    }

    pub fn show(self, ui: &mut Ui, place: Rect) {
        let (fill, ink, words, size) = match self {
            Self::Filming => (RED, LIGHT, "Filming", 36.0),
            Self::Paused => (CARD, FAINT, "Filming waits for the table", 20.0),
        };
        let plate = place.shrink(9.0);
        ui.painter().rect(plate, 33, fill, Stroke::new(3.0, ink), StrokeKind::Inside);
        let picture = plate.left_center() + vec2(42.0, 0.0);
        ui.painter().text(picture, Align2::CENTER_CENTER, "🎥", FontId::proportional(40.0), ink);
        lettering::fitted(ui, plate.with_min_x(plate.left() + 76.0).shrink(4.0), words, size, ink);
    }
}
