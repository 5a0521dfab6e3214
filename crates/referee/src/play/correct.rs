//! Makes a correction, if it is one that the game offers.

use std::collections::BTreeSet;

use serde_json::Value;

use tablesight_core::table::PieceId;
use tablesight_games::{Correction, Refusal};

use super::Referee;
use crate::log::{Cause, gap_mm};
use crate::tolerance::NEAR_ENOUGH_MM;

impl Referee {
    /// The facts only say which correction is meant. It is the game's own that are applied.
    pub(super) fn correct(&mut self, facts: Vec<Value>) -> Result<(), Refusal> {
        let correction = self
            .offered_like(&Value::Array(facts))
            .ok_or_else(|| Refusal("That correction does not fit the game as it stands. Choose it again.".into()))?;
        let mut game = self.game().clone();
        let events = game.correct(&correction).map_err(|why| Refusal(why.to_string()))?;
        self.record(Cause::Decision, None, game, events);
        Ok(())
    }

    /// A log does not say what was selected, and a rerun measures every place anew. So this looks through the
    /// corrections of every piece, for the nearest to those facts.
    fn offered_like(&self, facts: &Value) -> Option<Correction> {
        let shown = self.game().view().pieces.into_iter().map(|view| view.piece.id);
        let pieces: BTreeSet<PieceId> = self.ids.reserved().chain(shown).collect();
        let subjects = [None].into_iter().chain(pieces.into_iter().map(Some));
        let mut nearest = None;
        let mut least_mm = NEAR_ENOUGH_MM;
        for correction in subjects.flat_map(|subject| self.game().corrections(subject)) {
            match gap_mm(facts, &Value::Array(correction.facts.clone())) {
                Some(0.0) => return Some(correction),
                Some(mm) if mm < least_mm => {
                    least_mm = mm;
                    nearest = Some(correction);
                }
                _ => {}
            }
        }
        nearest
    }
}
