//! A game before it starts: its rules, squads and table, complete in itself.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::geometry::{Length, Spot};
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Table, Terrain};

use crate::Problem;
use crate::seat::Seat;
use crate::view::{Mark, Role};

/// The stick until the players give theirs.
pub const USUAL_STICK: Length = Length::from_mm(230.0);

/// All that is needed to start a game on any machine. A recording embeds it.
///
/// The game knows pieces by the ids that they have here. If the camera later gives a token another id, as on resuming,
/// the caller translates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Names the game in the registry.
    pub rules: String,
    /// The game's own [`Config`](super::GameSetup::Config).
    pub config: Value,
    /// `None` unless a game file or the players gave one.
    #[serde(default)]
    pub stick: Option<Length>,
    #[serde(default)]
    pub terrain: Terrain,
    /// Where a board's corners lie, anticlockwise from its origin. If empty, it lies along the axes at its own size.
    #[serde(default)]
    pub board_corners: Vec<Spot>,
    /// The table as laid, in order of id.
    #[serde(default)]
    pub pieces: Vec<Piece>,
}

/// Why a game file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The squads must make a fair game.
    Play,
    /// Any position is taken as written.
    Advise,
}

/// What is on the underside of each face-down token of a virtual table. It is never shown to the game.
pub type Secrets = BTreeMap<PieceId, Face>;

/// A freshly laid virtual table.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// With pieces and a play area.
    pub setup: Setup,
    pub secrets: Secrets,
}

/// One line of the guide to laying the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub ok: bool,
    /// "I can see 18 of the 20 tokens."
    pub text: String,
    pub marks: Vec<Mark>,
}

/// A piece that a game uses. Tokens are listed one by one, by their faces.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Needed {
    pub kind: PieceKind,
    pub name: String,
    pub seat: Option<Seat>,
    pub role: Role,
}

impl Setup {
    /// A setup with a bare table.
    pub fn new(rules: &str, config: &impl Serialize) -> Self {
        Self {
            rules: rules.into(),
            config: to_value(config),
            stick: None,
            terrain: Terrain::default(),
            board_corners: Vec::new(),
            pieces: Vec::new(),
        }
    }

    /// The same table with another config.
    pub(super) fn with_config(&self, config: &impl Serialize) -> Self {
        Self { config: to_value(config), ..self.clone() }
    }

    /// The config in the game's own type.
    pub(super) fn read_config<C: DeserializeOwned>(&self) -> Result<C, Problem> {
        C::deserialize(&self.config)
            .map_err(|error| Problem::new(format!("this {} game cannot be read: {error}", self.rules)))
    }

    pub fn stick_mm(&self) -> f64 {
        self.stick.unwrap_or(USUAL_STICK).mm()
    }

    /// This game on a table that the camera sees. What the user drew replaces what a game file gave, and the corner
    /// cards give the play area if neither has one.
    pub fn on(&self, table: &Table, drawn: &Terrain) -> Self {
        let play_area = drawn.play_area.clone().or_else(|| self.terrain.play_area.clone());
        let scenery = if drawn.scenery.is_empty() { &self.terrain.scenery } else { &drawn.scenery }.clone();
        let terrain = Terrain { play_area, scenery }.bounded_by(&table.corners);
        Self { terrain, pieces: table.pieces.clone(), ..self.clone() }
    }

    /// The setup's own pieces as a table.
    pub fn table(&self) -> Table {
        Table { pieces: self.pieces.clone(), ..Table::default() }
    }
}

pub(super) fn to_value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("a game's types have only text and numbers as map keys")
}
