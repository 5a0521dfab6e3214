//! The interface that every game implements.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Advice, Awaiting, Check, Choices, GameText, GameView, Generator, Input, Layout, Mark, Menu, Needed, Odds,
    OddsQuery, Problem, Purpose, Reading, Refusal, Setup,
};
use crate::geometry::{Length, Spot};
use crate::table::{Piece, PieceId, Terrain};

/// One set of rules. The implementing type is the state of a game in play.
///
/// Dice and secrets are inputs, so the state holds nothing that the players may not know, and any seat may be asked at
/// any time, so it holds a stack of pending steps. Only [`evolve`](Self::evolve) changes it.
pub trait Game: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// The `rules` of a game file.
    const NAME: &'static str;
    /// Each built-in GAME name, with the [`Menu`] options that it stands for.
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])];

    /// Stats, squads, board and house rules: all that is in [`Setup::config`]. Recordings keep it, so it must default
    /// whatever a later version adds.
    type Config: Serialize + DeserializeOwned;
    type Action: Clone + Debug + PartialEq + Serialize + DeserializeOwned;
    /// Recordings keep these, so a variant never changes its name or meaning.
    type Fact: Clone + Debug + Serialize + DeserializeOwned;

    /// The new-game choices, given the options ticked so far.
    fn menu(options: &[String]) -> Menu;
    /// The choices have already been held against the menu.
    fn compose(choices: &Choices) -> Result<Setup, Problem>;
    /// Reads a game file, adding some of the menu's options.
    fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem>;
    /// The pieces to print and find.
    fn needs(config: &Self::Config) -> Vec<Needed>;
    /// Lays a fresh table, keeping the setup's terrain and any pieces that it has.
    fn lay_out(config: &Self::Config, setup: &Setup, generator: &mut Generator) -> Layout;
    /// Checks the laid table. Players may start in spite of it.
    fn inspect(config: &Self::Config, setup: &Setup) -> Vec<Check>;
    /// Takes any table: a piece that is missing is off the table until it is placed.
    fn start(config: Self::Config, setup: &Setup) -> Self;
    /// The state in which to give advice about a table with no game running.
    fn survey(config: Self::Config, setup: &Setup) -> Self {
        Self::start(config, setup)
    }
    fn odds(_query: OddsQuery) -> Result<Odds, Problem> {
        Err(Problem::new(format!("{} has no attack rolls to give odds for", Self::NAME)))
    }

    fn awaiting(&self) -> Awaiting<Self::Action>;
    /// Only called while awaiting a decision.
    fn check(&self, action: &Self::Action) -> Result<(), Refusal>;
    /// The facts that follow, up to the next thing awaited. The input is of the kind awaited, but an action may be one
    /// that `check` refuses and the players allow: do the nearest sensible thing, or nothing.
    fn resolve(&self, input: Input<Self::Action>) -> Vec<Self::Fact>;
    /// Applies no rule and never fails, even for a fact about a piece that does not exist.
    fn evolve(&mut self, fact: &Self::Fact);
    /// Called on the state before the fact.
    fn describe(&self, fact: &Self::Fact) -> Note;

    /// The pieces that the table should hold, and where. Any other is out of play. Empty in untagged play.
    /// One that is not `seen` may be out of the camera's sight, as a rider in a vehicle is.
    fn pieces(&self) -> Vec<Piece>;
    /// What it means that a piece now stands as given. The game's own tolerances for nudges and over-runs apply.
    fn read_move(&self, piece: &Piece) -> Reading<Self::Action>;
    /// Whether a piece stands in the same cell as `wanted`, for a game whose cells hold pieces far apart.
    fn same_cell(&self, _piece: &Piece, _wanted: &Piece) -> Option<bool> {
        None
    }
    fn amend(&self, amendment: &Amendment) -> Vec<Self::Fact>;
    /// The states that can be set by hand: a piece's or, with none, the game's (turn, scores, pieces to bring back).
    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Self::Fact>>;

    fn view(&self) -> GameView;
    fn advice(&self) -> Advice {
        Advice { pieces: self.view().pieces, ..Advice::default() }
    }
    /// A legal action for the seat that must decide, using only what that seat knows, with the search budgeted in
    /// nodes. `None` only when no decision is awaited.
    fn plan(&self, strength: Strength, generator: &mut Generator) -> Option<Plan<Self::Action>>;
    /// The best plan that begins with this piece, if it can act, or else the best plan of all.
    fn hint_for(&self, _piece: PieceId) -> Option<Plan<Self::Action>> {
        self.plan(Strength::Best, &mut Generator::seeded(0))
    }
    /// Who could attack a figure of the seat in turn at this spot before its next turn.
    fn threats(&self, _spot: Spot) -> Vec<Threat> {
        Vec::new()
    }
}

/// A fact in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// A sentence that gives no secret away.
    pub text: String,
    pub marker: Option<Marker>,
    /// Bookkeeping, which a commentary leaves out.
    pub quiet: bool,
}

impl Note {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), marker: None, quiet: false }
    }

    pub fn marked(marker: Marker, text: impl Into<String>) -> Self {
        Self { marker: Some(marker), ..Self::plain(text) }
    }

    pub fn quiet(text: impl Into<String>) -> Self {
        Self { quiet: true, ..Self::plain(text) }
    }
}

/// Why a fact deserves a place on a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marker {
    Turn,
    Flip,
    Fight,
    Capture,
    Winner,
}

/// A change to the table that is nobody's action. It can be made whatever is awaited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amendment {
    /// The piece stands here: a nudge, a placing by hand, or a piece that joins the game late. A token's face is taken
    /// only if the token was not on the table.
    Place(Piece),
    Remove(PieceId),
    /// The stick was measured, or the table redrawn, during the game.
    Remeasure {
        stick: Length,
        terrain: Terrain,
        board_corners: Vec<Spot>,
    },
}

/// A labelled way to put the state right by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Correction<F = Value> {
    /// "Luke is not stunned".
    pub label: String,
    pub facts: Vec<F>,
}

/// How well the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strength {
    Random,
    Fair,
    Best,
}

/// A computer player's choice, or a hint.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plan<A = Value> {
    /// The first action.
    pub action: A,
    /// The whole plan and its reason, with the odds.
    pub why: String,
    /// The piece that someone must move for this action, where it should end.
    pub moves: Option<Piece>,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Threat {
    pub piece: PieceId,
    /// "Enemy 51 could walk up and shoot here."
    pub text: String,
}

/// Collects facts while keeping a copy of the state up to date with them, for writing [`Game::resolve`].
pub struct Scribe<G: Game> {
    state: G,
    facts: Vec<G::Fact>,
}

impl<G: Game> Scribe<G> {
    pub fn new(state: &G) -> Self {
        Self { state: state.clone(), facts: Vec::new() }
    }

    pub fn record(&mut self, fact: G::Fact) {
        self.state.evolve(&fact);
        self.facts.push(fact);
    }

    pub fn into_facts(self) -> Vec<G::Fact> {
        self.facts
    }
}

impl<G: Game> std::ops::Deref for Scribe<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.state
    }
}
