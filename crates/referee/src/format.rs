//! The lines of a recording: JSON, each opened by its number and closed by the CRC-32 of what comes before.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use tablesight_core::geometry::{Camera, Lens};
use tablesight_core::table::Scenery;
use tablesight_games::{AnyGame, Awaiting, Outcome};

use crate::log::{Entry, GameStart};

pub const VERSION: u64 = 2;
const FORMAT: &str = "tablesight-recording";
/// How every recording begins, in every version.
pub const MAGIC: &[u8] = br#"{"format":"tablesight-recording""#;

/// The first line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
    /// The version of the program that began it.
    #[serde(default)]
    pub program: String,
    /// In seconds since 1970. A simulated game has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub begun: Option<u64>,
    #[serde(default)]
    pub simulated: bool,
    /// A video on the recording's clock, by its path from the recording's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub video: Option<String>,
    pub start: GameStart,
}

impl Header {
    pub fn played(start: GameStart, begun: Option<u64>) -> Self {
        Self { begun, simulated: false, ..Self::simulated(start) }
    }

    pub fn simulated(start: GameStart) -> Self {
        let format = FORMAT.into();
        let program = env!("CARGO_PKG_VERSION").into();
        Self { format, version: VERSION, program, begun: None, simulated: true, video: None, start }
    }

    /// The same game, for a new file.
    pub fn in_latest_format(&self) -> Self {
        Self { version: VERSION, ..self.clone() }
    }

    /// Format 1 does not.
    pub fn numbers_lines(&self) -> bool {
        self.version >= 2
    }
}

/// Every later line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub time_s: f64,
    #[serde(flatten)]
    pub record: Record,
}

/// A line as it is stored.
#[derive(Serialize)]
pub struct NumberedLine<L> {
    /// From 1, after the header.
    #[serde(rename = "n", skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    #[serde(flatten)]
    pub line: L,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record {
    /// The calibration from now on, in the game's frame.
    Camera(Camera),
    Optics(Optics),
    /// The program was closed in good order.
    Closed(GameSummary),
    /// Play went on here, which vouches that whatever lies between it and this many lines was only a torn write.
    Resumed {
        after: usize,
    },
    #[serde(untagged)]
    Play(Entry),
    /// What a later version wrote. It is passed over, and kept.
    #[serde(untagged, skip_deserializing)]
    Unknown(Value),
}

/// What vision was told, so that the footage can be examined again as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optics {
    /// The size at which the kit was taken to be printed, whatever told of it.
    pub print_scale: f64,
    #[serde(default)]
    pub lens: Option<Lens>,
    #[serde(default)]
    pub topper_heights_mm: Vec<(u8, f64)>,
    /// By the topper's tag id.
    #[serde(default)]
    pub mast_heights_mm: Vec<(u16, f64)>,
    /// `None` in recordings that do not say: the game's own.
    #[serde(default)]
    pub scenery: Option<Vec<Scenery>>,
    /// By figure, in a game with a roster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_lengths_mm: Option<Vec<(u8, f64)>>,
}

/// Where a game stands, for listing it without replaying it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameSummary {
    pub title: String,
    /// Each seat's name and score.
    pub seats: Vec<(String, i32)>,
    pub round: u32,
    pub turn: String,
    pub outcome: Option<Outcome>,
}

impl GameSummary {
    pub fn of(game: &AnyGame) -> Self {
        let view = game.view();
        let seats = view.seats.into_iter().map(|seat| (seat.name, seat.score)).collect();
        let outcome = if let Awaiting::Over(outcome) = game.awaiting() { Some(outcome) } else { None };
        Self { title: view.title, seats, round: view.round, turn: view.turn_label, outcome }
    }
}

fn crc_field(body: &[u8]) -> String {
    format!(r#","crc":"{:08x}"}}"#, crc32fast::hash(body))
}

/// One whole line.
pub fn with_crc(object: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(object).expect("a record has only text and numbers as map keys");
    line.pop();
    let crc = crc_field(&line);
    line.extend(crc.bytes().chain([b'\n']));
    line
}

/// Whether a line is just as it was written.
pub fn is_sound(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    let body = line.len().checked_sub(crc_field(&[]).len());
    body.is_some_and(|body| &line[body..] == crc_field(&line[..body]).as_bytes())
}

pub fn parse_line(row: &[u8]) -> Option<NumberedLine<Line>> {
    /// The kinds that decide the game, which would be another game without one of them.
    const DECISIVE: [&str; 2] = ["step", "rewind"];
    if !is_sound(row) {
        return None;
    }
    let mut object: Map<String, Value> = serde_json::from_slice(row).ok()?;
    object.remove("crc");
    let number = object.remove("n").and_then(|number| usize::deserialize(number).ok());
    let time_s = object.remove("time_s")?.as_f64()?;
    let is_decisive = DECISIVE.iter().any(|kind| object.contains_key(*kind));
    let object = Value::Object(object);
    let record = match Record::deserialize(&object) {
        Ok(record) => record,
        Err(_) if is_decisive => return None,
        Err(_) => Record::Unknown(object),
    };
    Some(NumberedLine { number, line: Line { time_s, record } })
}
