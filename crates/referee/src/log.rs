//! What the referee hands over to be stored: a start and its entries are the whole game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use tablesight_core::geometry::Spot;
use tablesight_core::observation::SeenDie;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind};
use tablesight_games::{Layout, Problem, Rules, Seat, Secrets, SeededRng, Setup, Strength};

use crate::command::Command;

/// What a fact says about how a piece was measured, as opposed to where it is.
const MEASURING_KEYS: [&str; 4] = ["error_mm", "card_heading", "seen_from", "seen"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameStart {
    pub setup: Setup,
    /// Where the corner cards lay.
    #[serde(default)]
    pub corners: Vec<Spot>,
    /// Decides the screen's dice and the computer's choices.
    #[serde(default)]
    pub seed: u64,
    /// The seats that the computer plays.
    #[serde(default)]
    pub computers: BTreeMap<Seat, Strength>,
    #[serde(default)]
    pub real_dice: bool,
    /// The camera reads the real dice.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub camera_dice: bool,
    /// There is no camera: a drag is a move, and chores do themselves.
    #[serde(default)]
    pub practice: bool,
    /// What the tokens hide, if the program laid the table or they are one-sided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets: Option<Secrets>,
}

/// Where rolls come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DiceSource {
    #[default]
    Screen,
    Typed,
    Camera,
}

impl DiceSource {
    /// The one that switches to it.
    pub fn command(self) -> Command {
        match self {
            Self::Camera => Command::UseCameraDice,
            other => Command::UseTypedDice(other == Self::Typed),
        }
    }
}

impl GameStart {
    /// A game on a freshly laid virtual table.
    pub fn practice(setup: &Setup, seed: u64) -> Result<Self, Problem> {
        let Layout { setup, secrets } = setup.lay_out(&mut SeededRng::stream(seed, u64::MAX))?;
        Ok(Self { practice: true, secrets: Some(secrets), ..Self::of(setup, seed) })
    }

    /// Deals what lies under every one-sided token, those on the table first, unless that has been done.
    pub fn deal(&mut self, rules: &dyn Rules) -> Result<(), Problem> {
        if self.secrets.is_some() || !self.setup.pieces.iter().any(|piece| piece.id.is_one_sided()) {
            return Ok(());
        }
        let mut setup = self.setup.clone();
        let (mut laid, aside): (Vec<_>, Vec<_>) =
            setup.pieces.iter().cloned().partition(|piece| setup.terrain.in_play(piece.at));
        laid.sort_by_key(|piece| !piece.id.is_one_sided());
        let is_spare = |id: &PieceId| self.setup.pieces.iter().all(|piece| piece.id != *id);
        let spare = PieceId::one_sided()
            .filter(is_spare)
            .map(|id| Piece::placed(id, PieceKind::Token(Face::Down), Spot::default()));
        setup.pieces = laid.into_iter().chain(aside).chain(spare).collect();
        let mut secrets = rules.lay_out(&setup, &mut SeededRng::stream(self.seed, u64::MAX))?.secrets;
        secrets.retain(|id, _| id.is_one_sided());
        self.secrets = Some(secrets);
        Ok(())
    }

    /// What is under a token that nobody can turn over: any in practice, and otherwise a one-sided one.
    pub(crate) fn dealt(&self, token: PieceId) -> Option<Face> {
        self.secrets.as_ref()?.get(&token).copied().filter(|_| self.practice || token.is_one_sided())
    }

    /// The same game from its beginning, on a table that is yet to be laid or, in practice, has been laid afresh.
    pub fn again(&self, seed: u64) -> Result<Self, Problem> {
        let setup = Setup { pieces: Vec::new(), ..self.setup.clone() };
        let fresh = if self.practice { Self::practice(&setup, seed)? } else { Self::of(setup, seed) };
        Ok(Self {
            computers: self.computers.clone(),
            real_dice: self.real_dice,
            camera_dice: self.camera_dice,
            ..fresh
        })
    }

    /// A game whose setup already has its pieces, or needs none.
    pub fn of(setup: Setup, seed: u64) -> Self {
        let corners = Vec::new();
        let computers = BTreeMap::new();
        Self { setup, corners, seed, computers, real_dice: false, camera_dice: false, practice: false, secrets: None }
    }

    pub fn dice(&self) -> DiceSource {
        match (self.camera_dice, self.real_dice) {
            (true, _) => DiceSource::Camera,
            (false, true) => DiceSource::Typed,
            (false, false) => DiceSource::Screen,
        }
    }

    pub fn set_dice(&mut self, source: DiceSource) {
        self.real_dice = source != DiceSource::Screen;
        self.camera_dice = source == DiceSource::Camera;
    }

    /// Takes in the choices that undo leaves alone, and says whether this was one.
    pub fn follow(&mut self, entry: &Entry) -> bool {
        match entry {
            Entry::Choice(Command::UseTypedDice(true)) => self.set_dice(DiceSource::Typed),
            Entry::Choice(Command::UseTypedDice(false)) => self.set_dice(DiceSource::Screen),
            Entry::Choice(Command::UseCameraDice) => self.set_dice(DiceSource::Camera),
            Entry::Choice(Command::Seat { seat, computer }) => {
                self.computers.remove(seat);
                self.computers.extend(computer.map(|strength| (*seat, strength)));
            }
            Entry::Choice(Command::Remeasure { stick, terrain, board_corners }) => {
                self.setup.stick = Some(*stick);
                self.setup.terrain.clone_from(terrain);
                self.setup.board_corners.clone_from(board_corners);
            }
            _ => return false,
        }
        true
    }
}

/// Only steps and rewinds decide the game. The rest is evidence of how it came about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Entry {
    /// How the table changed, in the game's frame and ids.
    Seen {
        changed: Vec<Piece>,
        gone: Vec<PieceId>,
    },
    /// Dice that came to rest together, where there were none.
    Thrown(Vec<SeenDie>),
    Choice(Command),
    Step(Step),
    /// An undo, which keeps this many of the steps that stood.
    Rewind {
        keep: usize,
    },
}

impl Entry {
    /// Whether it moves play on or back, so that a second run of the same game would have it too.
    pub fn is_beat(&self) -> bool {
        matches!(self, Self::Rewind { .. }) || matches!(self, Self::Step(step) if step.cause != Cause::Nudge)
    }
}

/// The facts that followed from one input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub cause: Cause,
    pub facts: Vec<Value>,
    /// What the referee took the players to mean, where they did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A person chose or entered it. Undo goes back to before one of these.
    Decision,
    /// The screen's dice.
    Roll,
    /// It followed from an earlier decision.
    Sequel,
    /// A place was measured anew, which is no part of play.
    Nudge,
}

/// The largest gap between the places in two facts. `None` if they differ in anything else.
pub fn gap_mm(one: &Value, other: &Value) -> Option<f64> {
    let widest = |widest: f64, gap: Option<f64>| Some(widest.max(gap?));
    match (one, other) {
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            one.iter().zip(other).map(|(one, other)| gap_mm(one, other)).try_fold(0.0, widest)
        }
        (Value::Object(fields), Value::Object(_)) if fields.contains_key("x_mm") => {
            let squared = |axis| Some((one[axis].as_f64()? - other[axis].as_f64()?).powi(2));
            Some(["x_mm", "y_mm", "z_mm"].into_iter().filter_map(squared).sum::<f64>().sqrt())
        }
        (Value::Object(fields), Value::Object(others)) => {
            let keys = fields.keys().chain(others.keys().filter(|key| !fields.contains_key(*key)));
            keys.filter(|key| !MEASURING_KEYS.contains(&key.as_str()))
                .map(|key| gap_mm(&one[key], &other[key]))
                .try_fold(0.0, widest)
        }
        _ => (one == other).then_some(0.0),
    }
}
