//! The computer's part in a decision. Its thinking is done elsewhere, so that play never waits for it.

use tablesight_core::table::PieceId;
use tablesight_games::{AnyGame, Plan, SeededRng, Strength};

/// Who makes the decision that is awaited, and how far they have got.
#[derive(Clone, Debug)]
pub(super) enum Decider {
    /// Also while nothing is to be decided.
    Person,
    Thinking(Strength),
    Planned(Plan),
    /// Why the thinking came to nothing.
    Failed(String),
}

impl Decider {
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Planned(plan) => Some(plan),
            _ => None,
        }
    }

    /// Until the computer has chosen, nothing on the table can be told from its move.
    pub fn lacks_plan(&self) -> bool {
        matches!(self, Self::Thinking(_) | Self::Failed(_))
    }
}

/// Names the position that a plan is for. One that arrives for any other is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanId {
    /// Counts the session's games.
    pub(super) game: u64,
    pub(super) beats: usize,
    pub(super) purpose: PlanPurpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlanPurpose {
    Play(Strength),
    /// To improve on the hint for this piece, or for any.
    Hint(Option<PieceId>),
}

/// All that a computer player needs, to take to another thread.
#[derive(Clone, Debug)]
pub struct PlanRequest {
    pub id: PlanId,
    pub(super) game: AnyGame,
    pub(super) rng: SeededRng,
}

impl PlanRequest {
    /// Gives the same plan on any thread and any machine. It may take a while.
    pub fn plan(mut self) -> Result<Plan, String> {
        let plan = match self.id.purpose {
            PlanPurpose::Play(strength) => self.game.plan(strength, &mut self.rng),
            PlanPurpose::Hint(piece) => self.game.hint_by(Strength::Expert, piece),
        };
        plan.ok_or_else(|| "it found nothing to do".into())
    }
}
