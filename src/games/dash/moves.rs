//! A token arriving on a space, and what it meets there.

use super::config::House;
use super::course::{Effect, Step};
use super::position::{Hop, Position, Token};
use super::state::{Dash, Fact, How, Pending};
use crate::games::Scribe;
use crate::geometry::Spot;

pub type Race = Scribe<Dash>;

pub fn land(race: &mut Race, token: Token, to: Step, at: Option<Spot>, how: How) {
    let stays = race.steps[token] == Some(to);
    race.record(Fact::Moved { token, to, at: at.unwrap_or_else(|| race.free_spot(token, to)), how });
    if stays {
        return;
    }
    let (rival, effect) = race.config.house.meets(&race.position(), token, to, how);
    if effect.is_some() {
        race.record(Fact::Queued(Pending::Action { token, step: to }));
    }
    if let Some(holder) = rival {
        race.record(Fact::Queued(Pending::Battle { caller: token, holder }));
    }
}

/// Asks for a token to be carried, unless it ends where it is.
pub fn carry(race: &mut Race, Hop { token, to, .. }: Hop, how: How) {
    if race.steps[token] == Some(to) {
        land(race, token, to, None, how);
    } else if race.is_in_game(token) {
        race.record(Fact::Queued(Pending::Carry { token, to, how }));
    }
}

impl House {
    /// Whom a token battles on arriving at a step, and the action space that it may use there (D3, D4, D5).
    pub fn meets(&self, position: &Position, token: Token, to: Step, how: How) -> (Option<Token>, Option<Effect>) {
        let rival = position.rival_at(token, to);
        let triggers = how == How::Die || (how == How::Boost && self.boosts_trigger_actions);
        (rival, position.effect_at(token, to).filter(|_| triggers && (rival.is_none() || self.action_after_battle)))
    }
}
