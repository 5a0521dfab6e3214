//! What vision reports: the table, the camera, and how good the view is.

mod card_layout;
mod die;
mod notice;

use std::collections::BTreeMap;

pub use card_layout::CardLayout;
pub use die::SeenDie;
pub use notice::Notice;

use crate::geometry::{Camera, GameFrame, GameFromVision, Pixel, VisionFrame};
use crate::table::Table;
use crate::tags::Printed;
use crate::tags::scale::KitScale;

/// What vision believes of the table now, in the frame `F`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation<F = GameFrame> {
    /// `None`, with an empty `table`, until enough corner cards have been seen.
    pub camera: Option<Camera<F>>,
    pub table: Table<F>,
    /// `None` unless vision has been asked for them, and has looked.
    pub dice: Option<Vec<SeenDie<F>>>,
    /// Goes up each time the table comes to rest changed: a piece or a die came, went, moved, turned or was hidden.
    pub revision: u64,
    pub corner_cards: [CornerCard; 4],
    /// It comes with the camera, and changes only with the table frame.
    pub layout: Option<CardLayout>,
    /// What the corner cards' scale tags say, if they have any.
    pub kit_scale: Option<KitScale>,
    /// Which topper each figure that has one is wearing.
    pub toppers: BTreeMap<u8, Printed>,
    /// The latest look found the known tags where they were, so the camera still points at the table.
    pub table_in_view: bool,
    pub quality: Option<Quality>,
    /// Whatever is wrong just now, most pressing first.
    pub notices: Vec<Notice<F>>,
}

impl Observation<VisionFrame> {
    /// In the frame of a game that has yet to begin, which is the same as vision's.
    pub fn before_play(&self) -> Observation {
        self.in_frame(&GameFromVision::identity())
    }

    pub fn in_frame(&self, transform: &GameFromVision) -> Observation {
        Observation {
            camera: self.camera.as_ref().map(|camera| camera.in_frame(transform)),
            table: self.table.in_frame(transform),
            dice: self.dice.as_ref().map(|dice| dice.iter().map(|die| die.in_frame(transform)).collect()),
            revision: self.revision,
            corner_cards: self.corner_cards,
            layout: self.layout.clone(),
            kit_scale: self.kit_scale,
            toppers: self.toppers.clone(),
            table_in_view: self.table_in_view,
            quality: self.quality,
            notices: self.notices.iter().map(|notice| notice.in_frame(transform)).collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CornerCard {
    #[default]
    NotFound,
    Seen(Pixel),
    /// Found earlier, and covered or out of view now.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// Pixels across one cell of a base card's tag, at the worst corner of the table. About 2.5 are needed.
    pub pixels_per_cell: f64,
    /// The error to expect of a range between two figures on the table, 19 times in 20.
    pub range_error_mm: f64,
}
