//! A roll as the players see it: whose dice they are, what is on their faces, and what the roll is for.

use serde::Serialize;

use tablesight_core::table::PieceId;

use crate::icon::Icon;
use crate::input::Input;
use crate::request::{Dice, RollRequest};
use crate::rng::SeededRng;
use crate::seat::Seat;

/// A roll that a game asks for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Roll {
    pub kind: RollKind,
    /// "Luke shoots at Enemy 51."
    pub why: String,
    /// All rolled at once.
    pub throws: Vec<Throw>,
    /// Buttons for players who would rather just say how it went. May be empty.
    pub verdicts: Vec<Verdict>,
    /// The verdicts that may stand for it, if the players forget to roll and would rather go on.
    pub if_forgotten: Vec<usize>,
}

/// What is left to chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RollKind {
    Dice,
    /// Values that are read from the players' own cards.
    RealCards,
    /// A card from the game's own deck.
    Deck,
}

/// One side's dice.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Throw {
    /// Whose dice they are: "Luke".
    pub label: String,
    /// `None` for the game's own pieces.
    pub seat: Option<Seat>,
    /// The figure that they are thrown for.
    pub piece: Option<PieceId>,
    pub die: Die,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Die {
    /// Shows 1 to this number. A large one stands for a value to type in, such as one read from a real card.
    Numbered(u16),
    /// Face n shows the nth picture and word. Also a draw from a deck, with one face for each card left.
    Pictured(Vec<(Icon, String)>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// "Luke won".
    pub label: String,
    pub icon: Icon,
    pub odds: Option<f64>,
}

impl Die {
    pub const D6: Self = Self::Numbered(6);

    /// `None` for a face with a number.
    pub fn picture(&self, face: u16) -> Option<&(Icon, String)> {
        if let Self::Pictured(faces) = self { faces.get(usize::from(face).checked_sub(1)?) } else { None }
    }

    pub fn sides(&self) -> u16 {
        match self {
            Self::Numbered(sides) => *sides,
            Self::Pictured(faces) => faces.len() as u16,
        }
    }
}

impl Throw {
    /// Dice with numbers on their faces.
    pub fn numbered(label: impl Into<String>, dice: Dice) -> Self {
        Self { label: label.into(), seat: dice.seat, piece: None, die: Die::Numbered(dice.sides), count: dice.count }
    }
}

impl Roll {
    pub fn of_dice(why: impl Into<String>, throws: Vec<Throw>, verdicts: Vec<Verdict>) -> Self {
        Self { kind: RollKind::Dice, why: why.into(), throws, verdicts, if_forgotten: Vec::new() }
    }

    /// The same roll without its words.
    pub fn request(&self) -> RollRequest {
        let dice = |throw: &Throw| Dice { seat: throw.seat, sides: throw.die.sides(), count: throw.count };
        RollRequest { dice: self.throws.iter().map(dice).collect(), verdicts: self.verdicts.len() }
    }

    /// Rolls on screen.
    pub fn thrown<A>(&self, rng: &mut SeededRng) -> Input<A> {
        self.request().thrown(rng)
    }

    /// Whether a camera can read it.
    pub fn has_ordinary_dice(&self) -> bool {
        self.kind == RollKind::Dice && self.throws.iter().all(|throw| throw.die == Die::D6)
    }

    /// A value on a real card can only be given by hand, and a card from the game's own deck can only be drawn on
    /// screen. `None` leaves the choice to the players.
    pub fn by_hand(&self) -> Option<bool> {
        match self.kind {
            RollKind::Dice => None,
            RollKind::RealCards => Some(true),
            RollKind::Deck => Some(false),
        }
    }
}
