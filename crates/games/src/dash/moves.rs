//! A token arriving on a space, and what it meets there.

use tablesight_core::geometry::Spot;

use super::config::House;
use super::course::{LaneStep, SpaceEffect};
use super::position::{Hop, Token, TokenPositions};
use super::state::{Dash, Fact, MoveKind, Pending};
use crate::FactWriter;

pub type Writer = FactWriter<Dash>;

pub fn land(writer: &mut Writer, token: Token, to: LaneStep, at: Option<Spot>, how: MoveKind) {
    let stays = writer.steps[token] == Some(to);
    writer.record(Fact::Moved { token, to, at: at.unwrap_or_else(|| writer.free_spot(token, to)), how });
    if stays {
        return;
    }
    let (rival, effect) = writer.config.house.meets(&writer.position(), token, to, how);
    if effect.is_some() {
        writer.record(Fact::Queued(Pending::Action { token, step: to }));
    }
    if let Some(holder) = rival {
        writer.record(Fact::Queued(Pending::Battle { caller: token, holder }));
    }
}

/// Asks for a token to be carried, unless it ends where it is.
pub fn carry(writer: &mut Writer, Hop { token, to, .. }: Hop, how: MoveKind) {
    if writer.steps[token] == Some(to) {
        land(writer, token, to, None, how);
    } else if writer.is_in_game(token) {
        writer.record(Fact::Queued(Pending::Carry { token, to, how }));
    }
}

impl House {
    /// Whom a token battles on arriving at a step, and the action space that it may use there (D3, D4, D5).
    pub fn meets(
        &self,
        position: &TokenPositions,
        token: Token,
        to: LaneStep,
        how: MoveKind,
    ) -> (Option<Token>, Option<SpaceEffect>) {
        let rival = position.rival_at(token, to);
        let triggers = how == MoveKind::Die || (how == MoveKind::Boost && self.boosts_trigger_actions);
        (rival, position.effect_at(token, to).filter(|_| triggers && (rival.is_none() || self.action_after_battle)))
    }
}
