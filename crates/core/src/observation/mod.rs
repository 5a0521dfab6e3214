//! What vision reports: the table, the camera, and how good the view is.

mod card_layout;

use std::collections::BTreeMap;
use std::fmt;

pub use card_layout::CardLayout;

use crate::geometry::{Camera, Pixel, Spot};
use crate::table::{PieceKind, Table};
use crate::tags::Printed;
use crate::tags::scale::KitScale;

/// The eye's present belief.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight {
    /// `None`, with an empty `table`, until enough corner cards have been seen.
    pub camera: Option<Camera>,
    pub table: Table,
    /// Goes up each time the table comes to rest changed: a piece came, went, moved, turned over or was hidden.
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
    pub notices: Vec<Notice>,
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

/// Something for people to put right. Each displays as its cause and the next step.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Nothing can be measured yet.
    TooFewCornerCards {
        found: Vec<u8>,
    },
    CornerCardsNotFlat,
    /// Half of the kit's scale can be read.
    ScaleTagsCovered,
    /// The corner cards give different scales.
    MixedKits,
    /// The camera has moved or is covered. The table stays as it was last seen.
    TableLost,
    CornerCardOutOfView {
        card: u8,
    },
    CornerCardMoved {
        card: u8,
    },
    CornerCardTwice {
        card: u8,
    },
    FigureTwice {
        figure: u8,
        places: [Spot; 2],
    },
    TagsTooSmall {
        lower_by_mm: f64,
    },
    Blurred,
    TooDark,
    Glare {
        on: PieceKind,
        at: Spot,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewCornerCards { found } => {
                let numbers: Vec<String> = found.iter().map(u8::to_string).collect();
                match numbers.as_slice() {
                    [] => write!(out, "No corner cards are in view.")?,
                    [one] => write!(out, "Only corner card {one} is in view.")?,
                    _ => write!(out, "Only corner cards {} are in view.", numbers.join(" and "))?,
                }
                write!(out, " Lay all four flat at the table's corners, where the camera can see them.")
            }
            Self::CornerCardsNotFlat => {
                write!(
                    out,
                    "The corner cards do not fit one flat table. Lay all four flat, well apart, at its corners."
                )
            }
            Self::ScaleTagsCovered => {
                write!(out, "The kit's size cannot be read. Uncover the two small tags in the middle of a corner card.")
            }
            Self::MixedKits => {
                write!(out, "The corner cards come from kits of different sizes. Use four that were printed together.")
            }
            Self::TableLost => {
                write!(out, "The camera has lost the table. Point it at the corner cards and uncover them.")
            }
            Self::CornerCardOutOfView { card } => {
                write!(out, "Corner card {card} is out of view. Uncover it, or move it or the camera.")
            }
            Self::CornerCardMoved { card } => {
                write!(out, "Corner card {card} was moved. Measuring carries on as before; tape it down where it is.")
            }
            Self::CornerCardTwice { card } => write!(out, "Corner card {card} is on the table twice. Take one away."),
            Self::FigureTwice { figure, .. } => {
                write!(
                    out,
                    "Figure {figure}'s card is on the table twice. Take one away, or swap it for another number."
                )
            }
            Self::TagsTooSmall { lower_by_mm } => {
                let cm = (lower_by_mm / 50.0).ceil() * 5.0;
                write!(out, "The tags look too small. Lower the camera by about {cm:.0} cm, or print a larger kit.")
            }
            Self::Blurred => write!(out, "The picture is blurred. Focus the camera on the table, or wipe its lens."),
            Self::TooDark => write!(out, "The table is too dark. Switch on another light."),
            Self::Glare { on, .. } => {
                match on {
                    PieceKind::Figure(figure) => write!(out, "Light is glaring on figure {figure}.")?,
                    _ => write!(out, "Light is glaring on a token.")?,
                }
                write!(out, " Move the lamp to one side, or shade it.")
            }
        }
    }
}
