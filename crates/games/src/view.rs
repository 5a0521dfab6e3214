//! What a game shows, as plain data in table space. Colours, pictures and layout belong to whoever draws it.

use std::sync::Arc;

use serde::Serialize;

use tablesight_core::geometry::board::Ground;
use tablesight_core::geometry::{Base, Footprint, Polygon, Spot};
use tablesight_core::table::{Piece, PieceId};

use crate::any::{Model, Roster};
use crate::dice::Die;
use crate::icon::Icon;
use crate::presentation::Note;
use crate::seat::Seat;

/// The state of play at a glance. The buttons are the offers, verdicts or answers of what the game is
/// [`Awaiting`](super::Awaiting).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GameView {
    /// "Galactic Heroes: Sabotage".
    pub title: String,
    /// What to do now, in a sentence fit to be spoken.
    pub prompt: String,
    /// From 1; 0 before the first turn.
    pub round: u32,
    /// Where everyone plays together against a clock, the round at whose end they lose.
    pub last_round: Option<u32>,
    /// Whose turn it is. `None` before the first turn, on the enemies' turn and at the end.
    pub turn: Option<Seat>,
    /// "Red's turn", "Enemy turn".
    pub turn_label: String,
    /// The piece in the middle of acting.
    pub active: Option<PieceId>,
    pub seats: Vec<SeatView>,
    /// Every piece in play.
    pub pieces: Vec<PieceView>,
    /// What the prompt is about: ghosts, arrows, targets, a board's cells. Offers' regions are not repeated here.
    pub marks: Vec<Mark>,
    /// The latest roll, for as long as it matters.
    pub dice: Vec<DiceView>,
    /// How those dice came out: "6 beats 5."
    pub dice_result: Option<String>,
    /// Only where the game has no rules of its own.
    pub roster: Option<Arc<Roster>>,
    /// While there is one, the prompt, dice and offers give away what only the deciding seat need know.
    pub secret: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Secret {
    /// What everyone else is told.
    pub prompt: String,
    /// The line of commentary that would give it away.
    pub note: Note,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct SeatView {
    pub name: String,
    pub score: i32,
    /// What the player has collected.
    pub badges: Vec<Badge>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PieceView {
    pub piece: Piece,
    /// "Luke", "Enemy 51", "Credits".
    pub name: String,
    /// "Jedi, 3 dice". May be empty.
    pub detail: String,
    pub seat: Option<Seat>,
    pub role: Role,
    /// Ranges are measured from this far out.
    pub radius_mm: f64,
    pub badges: Vec<Badge>,
    /// For a piece that acts in this turn: actions left, and out of how many.
    pub actions: Option<(u8, u8)>,
    pub in_play: bool,
    /// On a board, the name of its cell, or of each that it stands between.
    pub cells: Vec<String>,
    pub model: Option<Box<Model>>,
}

impl PieceView {
    pub fn new(piece: Piece, name: impl Into<String>, role: Role, radius_mm: f64) -> Self {
        let name = name.into();
        let detail = String::new();
        Self {
            piece,
            name,
            detail,
            seat: None,
            role,
            radius_mm,
            badges: Vec::new(),
            actions: None,
            in_play: true,
            cells: Vec::new(),
            model: None,
        }
    }

    /// A model's own base, or else a round one.
    pub fn footprint(&self) -> Footprint {
        let base = self.model.as_ref().map_or(Base::round(2.0 * self.radius_mm), |model| model.card.base);
        base.at(self.piece.at, self.piece.heading())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A player's figure.
    Hero,
    /// A figure that the rules move.
    Enemy,
    Boss,
    Vehicle,
    Token,
    Loot,
    /// An exit or the table's centre.
    Marker,
    /// A figure with no part in the game.
    Spare,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Badge {
    pub icon: Icon,
    /// "Stunned", "3 tokens".
    pub text: String,
}

impl Badge {
    pub fn new(icon: Icon, text: impl Into<String>) -> Self {
        Self { icon, text: text.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DiceView {
    pub label: String,
    pub seat: Option<Seat>,
    pub die: Die,
    pub faces: Vec<u16>,
    /// The die that decided the roll, or the one advised for a reroll.
    pub highlight: Option<usize>,
}

/// Where a piece may go.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Region {
    Disc {
        centre: Spot,
        radius_mm: f64,
    },
    /// Each cell of a board, as its centre (with its height) and outline.
    Cells(Vec<(Spot, Polygon)>),
}

/// Something drawn on the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    pub shape: Shape,
    pub tone: Tone,
    /// May be empty.
    pub label: String,
}

impl Mark {
    pub fn new(shape: Shape, tone: Tone, label: impl Into<String>) -> Self {
        Self { shape, tone, label: label.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Ring {
        centre: Spot,
        radius_mm: f64,
    },
    /// A closed line, such as a range band or the place for a base.
    Outline(Vec<Spot>),
    /// A move, through each place in turn.
    Arrow(Vec<Spot>),
    /// A shot, a sight line or a wall.
    Line(Spot, Spot),
    /// Filled.
    Region(Region),
    /// Where a piece should be put.
    Ghost {
        at: Spot,
        radius_mm: f64,
    },
    /// A piece that should be taken away.
    Cross(Spot),
    /// Only the mark's label.
    Label(Spot),
}

/// What a mark means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    /// Background, such as a grid.
    Quiet,
    /// Something to do or look at now.
    Attention,
    Good,
    Danger,
    /// Too close to call.
    Doubt,
    Hint,
    Seat(Seat),
    /// Part of a board, and no signal.
    Feature(Feature),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feature {
    Ground(Ground),
    /// Open ground, this many levels up.
    Level(u8),
    Wall,
    Door {
        open: bool,
    },
}
