//! What stands between the camera and a good view of the table.

use std::fmt;

use crate::geometry::{GameFrame, GameFromVision, Point, VisionFrame};
use crate::table::PieceKind;

/// Something for people to put right. Each displays as its cause and the next step.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice<F = GameFrame> {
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
    /// The picture was sharp, and has long been too blurred to follow. The table stays as it was last seen.
    OutOfFocus,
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
        places: [Point<F>; 2],
    },
    TagsTooSmall {
        lower_by_mm: f64,
    },
    Blurred,
    TooDark,
    TooBright,
    /// The corner cards are this share of the size that the pieces were printed at. That has been allowed for.
    PrintedApart {
        cards_percent: u16,
    },
    /// The lens has been worked out from the cards instead.
    LensDoesNotFit,
    Glare {
        on: PieceKind,
        at: Point<F>,
    },
}

impl<F> Notice<F> {
    /// Whether the picture is so poor that a piece may stand on the table unseen.
    pub fn may_hide_pieces(&self) -> bool {
        matches!(self, Self::TooBright | Self::TooDark | Self::Blurred | Self::TagsTooSmall { .. })
    }

    /// Whether any piece may have moved since the table was last seen.
    pub fn stops_measuring(&self) -> bool {
        matches!(self, Self::TableLost | Self::OutOfFocus)
    }
}

impl Notice<VisionFrame> {
    pub fn in_frame(&self, transform: &GameFromVision) -> Notice {
        match *self {
            Self::TooFewCornerCards { ref found } => Notice::TooFewCornerCards { found: found.clone() },
            Self::CornerCardsNotFlat => Notice::CornerCardsNotFlat,
            Self::ScaleTagsCovered => Notice::ScaleTagsCovered,
            Self::MixedKits => Notice::MixedKits,
            Self::TableLost => Notice::TableLost,
            Self::OutOfFocus => Notice::OutOfFocus,
            Self::CornerCardOutOfView { card } => Notice::CornerCardOutOfView { card },
            Self::CornerCardMoved { card } => Notice::CornerCardMoved { card },
            Self::CornerCardTwice { card } => Notice::CornerCardTwice { card },
            Self::FigureTwice { figure, places } => {
                Notice::FigureTwice { figure, places: places.map(|place| place.in_frame(transform)) }
            }
            Self::TagsTooSmall { lower_by_mm } => Notice::TagsTooSmall { lower_by_mm },
            Self::Blurred => Notice::Blurred,
            Self::TooDark => Notice::TooDark,
            Self::TooBright => Notice::TooBright,
            Self::PrintedApart { cards_percent } => Notice::PrintedApart { cards_percent },
            Self::LensDoesNotFit => Notice::LensDoesNotFit,
            Self::Glare { on, at } => Notice::Glare { on, at: at.in_frame(transform) },
        }
    }
}

impl<F> fmt::Display for Notice<F> {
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
            Self::OutOfFocus => {
                write!(out, "The picture is too blurred to follow the pieces. Focus the camera, or wipe its lens.")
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
            Self::TooBright => {
                write!(out, "The picture is too bright to show every piece. Dim the light, or play on a paler cloth.")
            }
            Self::PrintedApart { cards_percent } => write!(
                out,
                "The corner cards are {cards_percent}% of the size that goes with the pieces. Ranges allow for that. To \
                 be sure of them, print the whole kit in one go."
            ),
            Self::LensDoesNotFit => write!(
                out,
                "The lens file does not fit this picture, so the lens was worked out from the cards. Switch off any \
                 zoom or stabilisation, or stop using the file."
            ),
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
