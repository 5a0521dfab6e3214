//! What a session makes of a table on which no game is running.

use serde::Serialize;

use tablesight_core::observation::{Notice, Observation};
use tablesight_core::table::{Table, Terrain};
use tablesight_core::text::capitalised;
use tablesight_games::{Advice, Check, Needed, PieceView, Problem, Role, Rules, Setup};

/// What is known of the table, besides what the camera sees.
#[derive(Clone)]
pub struct MeasuringConfig {
    pub rules: &'static dyn Rules,
    /// Names the figures, and has the stick that holds.
    pub game: Setup,
    /// What the user has drawn on this table.
    pub drawn: Terrain,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Survey {
    /// Ranges, legal actions and the enemies' plans.
    pub advice: Advice,
    /// The scenery and play area in force: drawn, from the game file or from the corner cards.
    pub terrain: Terrain,
    /// The part of it that the user drew.
    pub drawn: Terrain,
}

/// What a game that is about to begin makes of the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LaidTable {
    /// The game as it would begin.
    pub setup: Setup,
    pub checks: Vec<Check>,
    pub pieces: Vec<PieceView>,
}

impl MeasuringConfig {
    pub(super) fn survey(&self, observation: &Observation) -> Result<Survey, Problem> {
        let setup = self.game.on(&observation.table, &self.drawn);
        let mut advice = self.rules.advise(&setup)?;
        let has_notice = |wanted: fn(&Notice) -> bool| observation.notices.iter().any(wanted);
        if has_notice(Notice::stops_measuring)
            || has_notice(Notice::may_hide_pieces) && !self.sees_every_hero(&observation.table)?
        {
            advice.withhold_targets();
        }
        Ok(Survey { advice, terrain: setup.terrain, drawn: self.drawn.clone() })
    }

    /// Only a game that names its heroes can tell.
    fn sees_every_hero(&self, table: &Table) -> Result<bool, Problem> {
        let heroes: Vec<_> =
            self.rules.needs(&self.game)?.into_iter().filter(|needed| needed.role == Role::Hero).collect();
        let is_seen = |hero: &Needed| table.pieces.iter().any(|piece| piece.kind == hero.kind && piece.seen);
        Ok(!heroes.is_empty() && heroes.iter().all(is_seen))
    }

    /// Another game on this table, with this table's stick.
    pub(super) fn lay(&self, game: &Setup, table: &Table) -> Setup {
        Setup { stick: self.game.stick.or(game.stick), ..game.on(table, &self.drawn) }
    }
}

impl LaidTable {
    pub(super) fn of(setup: Setup, rules: &dyn Rules) -> Self {
        let checks = rules.inspect(&setup).unwrap_or_else(|problem| {
            vec![Check { ok: false, text: format!("{}.", capitalised(&problem.to_string())), marks: Vec::new() }]
        });
        let pieces = rules.advise(&setup).unwrap_or_default().pieces;
        Self { setup, checks, pieces }
    }

    pub fn is_ready(&self) -> bool {
        self.checks.iter().all(|check| check.ok)
    }
}
