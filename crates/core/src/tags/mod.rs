//! Which tag36h11 id is printed where, and how large.
//!
//! People keep their printed cards, so this is a file format: ids, sizes and places must never change.

mod codes;
pub mod marker;
pub mod pattern;
pub mod scale;

use self::marker::{Marker, TAG_SHARE, USUAL_TAB_MM};
use crate::table::{Face, LootKind, PieceId, PieceKind};

pub const CORNER_CARDS: u8 = 4;
pub const TOKEN_BACK: u16 = 20;
pub const ONE_SIDED_TOKENS: u16 = 20;
const FIRST_ONE_SIDED: u16 = 500;
pub const TOPPER_HEIGHT_MM: f64 = 60.0;
pub const SMALL_TOPPER_HEIGHT_MM: f64 = 45.0;

/// A tag's black square is this many cells across, its black border included.
pub const TAG_CELLS: usize = 8;

/// A printed thing that carries one tag or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Printed {
    /// Numbered 0 to 3.
    CornerCard(u8),
    BaseCard(u8),
    Topper(u8),
    SmallTopper(u8),
    Marker(Marker),
    /// One side of a token, or loot, an exit or the table's centre, with its tag id.
    Chip(PieceKind, u16),
}

/// One tag on a printed thing. Tags are upright, and a size is the edge of the black square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tag {
    pub id: u16,
    pub size_mm: f64,
    /// How far the tag's centre is to the right of the thing's centre.
    pub offset_mm: f64,
}

impl Printed {
    /// What carries the tag `id`. `None` for an id that the kit does not use.
    pub fn with_tag(id: u16) -> Option<Self> {
        let chip = |kind: PieceKind| Some(Self::Chip(kind, id));
        let figure = (id % 100) as u8;
        match id {
            0..=7 => Some(Self::CornerCard((id / 2) as u8)),
            TOKEN_BACK | 500..=519 => chip(PieceKind::Token(Face::Down)),
            24 | 25 => chip(PieceKind::Exit((id - 23) as u8)),
            26 => chip(PieceKind::Centre),
            27 => chip(PieceKind::Loot(LootKind::Main)),
            30..=39 => chip(PieceKind::Token(Face::A)),
            40..=49 => chip(PieceKind::Token(Face::B)),
            50..=59 => chip(PieceKind::Token(Face::C)),
            60..=69 => chip(PieceKind::Token(Face::X)),
            70..=84 => chip(PieceKind::Loot(LootKind::Data)),
            85..=99 => chip(PieceKind::Loot(LootKind::Physical)),
            101..=199 | 201..=299 => Some(Self::BaseCard(figure)),
            301..=399 => Some(Self::Topper(figure)),
            401..=499 => Some(Self::SmallTopper(figure)),
            // Only the table can tell its size.
            520..=586 => Some(Self::Marker(Marker::new((id - marker::BEFORE_FIRST_TAG) as u8, USUAL_TAB_MM))),
            _ => None,
        }
    }

    /// Every different chip of one kind, in order of id.
    pub fn chips(kind: PieceKind) -> impl Iterator<Item = Self> {
        (0..100).filter_map(Self::with_tag).filter(move |chip| matches!(chip, Self::Chip(of, _) if *of == kind))
    }

    /// A token with no letter, numbered from 0.
    pub const fn one_sided(number: u16) -> Self {
        Self::Chip(PieceKind::Token(Face::Down), FIRST_ONE_SIDED + number % ONE_SIDED_TOKENS)
    }

    /// The id of a piece whose tags say which it is: a figure or a one-sided token.
    pub fn own_id(self) -> Option<PieceId> {
        match (self, self.kind()?) {
            (_, PieceKind::Figure(figure)) => Some(PieceId::of_figure(figure)),
            (Self::Chip(_, id), _) => id.checked_sub(FIRST_ONE_SIDED).map(PieceId::of_one_sided),
            _ => None,
        }
    }

    /// The piece that this marks. A corner card is none.
    pub fn kind(self) -> Option<PieceKind> {
        match self {
            Self::CornerCard(_) => None,
            Self::BaseCard(figure)
            | Self::Topper(figure)
            | Self::SmallTopper(figure)
            | Self::Marker(Marker { figure, .. }) => Some(PieceKind::Figure(figure)),
            Self::Chip(kind, _) => Some(kind),
        }
    }

    pub fn is_topper(self) -> bool {
        matches!(self, Self::Topper(_) | Self::SmallTopper(_))
    }

    /// Its tags, left to right.
    pub fn tags(self) -> Vec<Tag> {
        let tag = |id: u16, size_mm: f64, offset_mm: f64| Tag { id, size_mm, offset_mm };
        match self {
            Self::CornerCard(k) => vec![tag(2 * u16::from(k), 40.0, -45.0), tag(2 * u16::from(k) + 1, 40.0, 45.0)],
            Self::BaseCard(n) => vec![tag(100 + u16::from(n), 22.0, -33.0), tag(200 + u16::from(n), 22.0, 33.0)],
            Self::Topper(n) => vec![tag(300 + u16::from(n), 22.0, 0.0)],
            Self::SmallTopper(n) => vec![tag(400 + u16::from(n), 16.0, 0.0)],
            Self::Marker(marker) => vec![tag(marker.tag_id(), marker.tab_mm() * TAG_SHARE, 0.0)],
            Self::Chip(_, id) => vec![tag(id, 22.0, 0.0)],
        }
    }

    /// The length and width of the paper round the tags, without any name tab or mast.
    pub fn paper_mm(self) -> (f64, f64) {
        match self {
            Self::CornerCard(_) => (150.0, 60.0),
            Self::BaseCard(_) => (96.0, 36.0),
            Self::Topper(_) => (30.0, 30.0),
            Self::SmallTopper(_) => (21.0, 21.0),
            Self::Marker(marker) => (marker.tab_mm(), marker.tab_mm()),
            Self::Chip(_, FIRST_ONE_SIDED..) => (34.0, 34.0),
            Self::Chip(..) => (50.0, 50.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_used_id_is_on_the_thing_that_claims_it() {
        let used: Vec<_> = (0..587).filter_map(|id| Some((id, Printed::with_tag(id)?))).collect();
        assert_eq!(used.len(), 8 + 5 + 70 + 4 * 99 + 20 + 67);
        for (id, printed) in used {
            assert!(printed.tags().iter().any(|tag| tag.id == id), "{id}");
        }
    }

    #[test]
    fn printed_cards_keep_their_ids_sizes_and_places() {
        let facts =
            |printed: Printed| printed.tags().iter().map(|t| (t.id, t.size_mm, t.offset_mm)).collect::<Vec<_>>();
        assert_eq!(facts(Printed::CornerCard(3)), [(6, 40.0, -45.0), (7, 40.0, 45.0)]);
        assert_eq!(facts(Printed::BaseCard(50)), [(150, 22.0, -33.0), (250, 22.0, 33.0)]);
        assert_eq!(facts(Printed::one_sided(19)), [(519, 22.0, 0.0)]);
        assert_eq!(facts(Printed::Marker(Marker::new(67, 11.0))), [(586, 8.8, 0.0)]);
        assert_eq!(marker::reach_mm(22.0, 60.0), 42.0);
        assert_eq!(facts(Printed::Topper(1)), [(301, 22.0, 0.0)]);
        assert_eq!(facts(Printed::SmallTopper(99)), [(499, 16.0, 0.0)]);
        assert_eq!(facts(Printed::chips(PieceKind::Token(Face::X)).next().unwrap()), [(60, 22.0, 0.0)]);
    }
}
