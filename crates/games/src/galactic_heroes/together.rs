//! The co-operative game: everyone wins if every token is won before the clock runs out.

use super::config::Config;
use super::seating::area_of;
use super::state::GalacticHeroes;
use crate::{Outcome, Setup};

/// These are fitted by `simulate`, so that the hard computer player wins about two games in three.
const POINTS_OF_ACTION_FOR_A_TOKEN: f64 = 4.6;
const ACTIONS_FOR_A_STICK: f64 = 1.0;
const ROUNDS_TO_FINISH: f64 = 1.0;

/// Longer for more tokens, fewer or weaker heroes, or a wider table.
pub fn last_round(config: &Config, setup: &Setup) -> Option<u32> {
    let tokens = config.tokens.faces().len() as f64;
    let sticks_of_walking = (area_of(&setup.terrain).area() * tokens).sqrt() / setup.stick_mm();
    let points: u32 = config.heroes.iter().map(|hero| hero.kind.points).sum();
    let points_of_a_hero = f64::from(points.max(1)) / config.heroes.len().max(1) as f64;
    let actions = POINTS_OF_ACTION_FOR_A_TOKEN * tokens / points_of_a_hero + ACTIONS_FOR_A_STICK * sticks_of_walking;
    let rounds = actions / (2 * config.heroes.len().max(1)) as f64 + ROUNDS_TO_FINISH;
    config.options.co_op.then(|| config.house.co_op_rounds.map_or(rounds.round() as u32, u32::from))
}

impl GalacticHeroes {
    /// `None` unless everyone plays together.
    pub(super) fn shared_outcome(&self, scores: &[i32], is_cleared: bool) -> Option<Outcome> {
        self.last_round?;
        let score = self.score_words(scores.iter().copied().fold(0, i32::saturating_add));
        let (winners, text) = if is_cleared {
            ((0..scores.len()).collect(), format!("You all win, with {score}!"))
        } else {
            (Vec::new(), format!("Time is up, and the Boss wins this one. You had {score}."))
        };
        Some(Outcome { winners, scores: scores.into(), text })
    }
}
