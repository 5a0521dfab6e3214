//! What stands on the table, in millimetres: the plain data that vision hands to the games.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::geometry::{GameFrame, Point, Polygon, Spot, TableFrame, Transform};
use crate::tags::ONE_SIDED_TOKENS;

/// How far the play area reaches beyond the corner cards' centres until someone redraws it.
const PLAY_AREA_MARGIN_MM: f64 = 50.0;

/// Names one physical piece for as long as it stays on the table, through moves and flips.
///
/// | From | Names |
/// |---|---|
/// | 1 | Figures, by their own numbers |
/// | 100 | Chips as they were laid, and as vision follows them |
/// | 500,000 | One-sided tokens, by their own numbers |
/// | 1,000,000 | Tokens that a written position implies. Older recordings have other chips here too |
/// | 2,000,000 | Chips that turn up during a game, from its [`IdSource`] |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PieceId(pub u32);

impl PieceId {
    /// A chip that is being added by hand, until the referee gives it an id.
    pub const UNASSIGNED: Self = Self(0);
    /// Figures take their own numbers, so everything else is numbered from here.
    pub const FIRST_FREE: Self = Self(100);
    const FIRST_ONE_SIDED: Self = Self(500_000);
    const FIRST_IMPLIED: Self = Self(1_000_000);
    const FIRST_ISSUED: Self = Self(2_000_000);

    pub const fn of_figure(figure: u8) -> Self {
        Self(figure as u32)
    }

    /// Each one-sided token, which has no letter. The program deals what lies under it.
    pub fn one_sided() -> impl Iterator<Item = Self> {
        (0..ONE_SIDED_TOKENS).map(Self::of_one_sided)
    }

    pub const fn of_one_sided(number: u16) -> Self {
        Self(Self::FIRST_ONE_SIDED.0 + number as u32)
    }

    pub fn one_sided_number(self) -> Option<u16> {
        let number = u16::try_from(self.0.checked_sub(Self::FIRST_ONE_SIDED.0)?).ok();
        number.filter(|number| *number < ONE_SIDED_TOKENS)
    }

    pub fn is_one_sided(self) -> bool {
        self.one_sided_number().is_some()
    }

    /// The token that a figure must hold in a written position. Recordings name it, so it never changes.
    pub const fn implied_by(figure: Self) -> Self {
        Self(Self::FIRST_IMPLIED.0 + figure.0)
    }
}

/// A game's one source of new ids. It never gives one twice, nor one that it has been told of.
#[derive(Clone, Debug, Default)]
pub struct IdSource {
    issued: u32,
    reserved: BTreeSet<PieceId>,
}

impl IdSource {
    pub fn issue(&mut self) -> PieceId {
        loop {
            let id = PieceId(PieceId::FIRST_ISSUED.0 + self.issued);
            self.issued += 1;
            if !self.reserved.contains(&id) {
                return id;
            }
        }
    }

    pub fn reserve(&mut self, pieces: &[Piece]) {
        self.reserved.extend(pieces.iter().map(|piece| piece.id));
    }

    pub fn reserved(&self) -> impl Iterator<Item = PieceId> + '_ {
        self.reserved.iter().copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Face {
    #[serde(rename = "down")]
    Down,
    A,
    B,
    C,
    X,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LootKind {
    Main,
    Data,
    Physical,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PieceKind {
    /// Numbered 1 to 99.
    Figure(u8),
    Token(Face),
    Loot(LootKind),
    /// Numbered 1 or 2.
    Exit(u8),
    Centre,
}

/// A piece at rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: TableFrame")]
pub struct Piece<F = GameFrame> {
    pub id: PieceId,
    pub kind: PieceKind,
    /// The centre of a figure's foot, or of any other piece.
    pub at: Point<F>,
    /// The true place is within this distance about 19 times in 20. Zero for a piece placed on screen.
    pub error_mm: f64,
    /// The direction of a base card's long side in radians, where the camera placed the figure by its card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card_heading: Option<f64>,
    /// The way that a figure on a marker or under a topper faces, or that was written for it, in radians.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<f64>,
    /// Another point on the line along which the camera saw the foot, for boards whose cells have heights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen_from: Option<Point<F>>,
    /// False while the piece is covered, lying down or in someone's hand; `at` is then where it last stood.
    pub seen: bool,
}

impl<F: TableFrame> Piece<F> {
    /// A piece whose place was given, not measured.
    pub fn placed(id: PieceId, kind: PieceKind, at: Point<F>) -> Self {
        Self { id, kind, at, error_mm: 0.0, card_heading: None, facing: None, seen_from: None, seen: true }
    }

    pub fn figure(&self) -> Option<u8> {
        match self.kind {
            PieceKind::Figure(figure) => Some(figure),
            _ => None,
        }
    }

    /// The way that it faces, whatever tells it.
    pub fn heading(&self) -> f64 {
        self.facing.or(self.card_heading).unwrap_or_default()
    }

    /// Whether it faces another way by more than a camera's noise.
    pub fn has_turned_from(&self, other: &Self) -> bool {
        const LEAST_TURN: f64 = 0.035;
        (self.heading() - other.heading()).cos() < LEAST_TURN.cos()
    }

    /// A one-sided token looks face down, whatever has been found under it.
    pub fn looks_like(&self) -> PieceKind {
        if self.id.is_one_sided() { PieceKind::Token(Face::Down) } else { self.kind }
    }

    pub fn in_frame<To: TableFrame>(&self, transform: &Transform<To, F>) -> Piece<To> {
        Piece {
            id: self.id,
            kind: self.kind,
            at: self.at.in_frame(transform),
            error_mm: self.error_mm,
            card_heading: self.card_heading.map(|heading| heading + transform.turn()),
            facing: self.facing.map(|facing| facing + transform.turn()),
            seen_from: self.seen_from.map(|from| from.in_frame(transform)),
            seen: self.seen,
        }
    }
}

/// Everything on the table at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: TableFrame")]
pub struct Table<F = GameFrame> {
    /// The time of the latest frame examined.
    pub time_s: f64,
    /// In order of id.
    pub pieces: Vec<Piece<F>>,
    /// The centres of the corner cards.
    pub corners: Vec<Point<F>>,
}

impl<F: TableFrame> Table<F> {
    pub fn piece(&self, id: PieceId) -> Option<&Piece<F>> {
        self.pieces.iter().find(|piece| piece.id == id)
    }

    pub fn figure(&self, figure: u8) -> Option<&Piece<F>> {
        self.piece(PieceId::of_figure(figure))
    }

    pub fn in_frame<To: TableFrame>(&self, transform: &Transform<To, F>) -> Table<To> {
        Table {
            time_s: self.time_s,
            pieces: self.pieces.iter().map(|piece| piece.in_frame(transform)).collect(),
            corners: self.corners.iter().map(|corner| corner.in_frame(transform)).collect(),
        }
    }
}

/// A box, bowl or building, drawn by the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "F: TableFrame")]
pub struct Scenery<F = GameFrame> {
    pub outline: Polygon<F>,
    pub height_mm: f64,
    /// A figure may end a move on top of it.
    pub standable: bool,
}

impl<F: TableFrame> Scenery<F> {
    pub fn in_frame<To: TableFrame>(&self, transform: &Transform<To, F>) -> Scenery<To> {
        Scenery { outline: self.outline.in_frame(transform), height_mm: self.height_mm, standable: self.standable }
    }
}

/// The fixed features of a table. With no play area, it has no edges.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terrain {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub play_area: Option<Polygon>,
    pub scenery: Vec<Scenery>,
}

impl Terrain {
    pub const MOST_SCENERY: usize = 200;
    /// In one outline.
    pub const MOST_CORNERS: usize = 200;

    /// This terrain, with the play area that the corner cards give if none was drawn.
    pub fn bounded_by(&self, corners: &[Spot]) -> Self {
        let from_cards = || (corners.len() >= 3).then(|| Polygon::around(corners, PLAY_AREA_MARGIN_MM));
        Self { play_area: self.play_area.clone().or_else(from_cards), scenery: self.scenery.clone() }
    }

    pub fn in_play(&self, spot: Spot) -> bool {
        self.play_area.as_ref().is_none_or(|area| area.contains(spot))
    }

    /// The highest scenery at a place.
    pub fn scenery_at(&self, spot: Spot) -> Option<&Scenery> {
        let under = self.scenery.iter().filter(|scenery| scenery.outline.contains(spot));
        under.max_by(|a, b| a.height_mm.total_cmp(&b.height_mm))
    }
}
