//! A game in words and pictures.

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;

use crate::Problem;
use crate::advice::Advice;
use crate::awaiting::Awaiting;
use crate::moment::Moment;
use crate::odds::{Odds, OddsQuery};
use crate::refusal::Refusal;
use crate::rules::GameRules;
use crate::view::GameView;

/// Puts the rules' requests, reasons and facts into words. It is asked only when somebody is looking.
pub trait Presentation: GameRules {
    /// The [`request`](GameRules::request) in words, with the legal actions as buttons.
    fn awaiting(&self) -> Awaiting<Self::Action>;
    /// Called on the state that gave the reason.
    fn explain(&self, reason: &Self::Reason) -> Refusal;
    /// Called on the state before the fact.
    fn describe(&self, fact: &Self::Fact) -> Note;
    /// Called on the state before the fact.
    fn moment(&self, _fact: &Self::Fact) -> Option<Moment> {
        None
    }
    fn view(&self) -> GameView;
    fn advice(&self) -> Advice {
        Advice { pieces: self.view().pieces, ..Advice::default() }
    }
    /// Who could attack a figure of the seat in turn at this spot before its next turn.
    fn threats(&self, _spot: Spot) -> Vec<Threat> {
        Vec::new()
    }
    /// The chance of an attack, outside any game.
    fn odds(_query: OddsQuery) -> Result<Odds, Problem> {
        Err(Problem::new(format!("{} has no attack rolls to give odds for", Self::NAME)))
    }
}

/// A fact in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// A sentence that gives no secret away.
    pub text: String,
    pub marker: Option<TimelineMarker>,
    /// Bookkeeping, which a commentary leaves out.
    pub quiet: bool,
    #[serde(skip)]
    pub moment: Option<Box<Moment>>,
}

impl Note {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), marker: None, quiet: false, moment: None }
    }

    pub fn marked(marker: TimelineMarker, text: impl Into<String>) -> Self {
        Self { marker: Some(marker), ..Self::plain(text) }
    }

    pub fn quiet(text: impl Into<String>) -> Self {
        Self { quiet: true, ..Self::plain(text) }
    }
}

/// Why a fact deserves a place on a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TimelineMarker {
    Turn,
    Flip,
    Fight,
    Capture,
    Winner,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Threat {
    pub piece: PieceId,
    /// "Enemy 51 could walk up and shoot here."
    pub text: String,
}
