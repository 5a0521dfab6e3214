//! Changes that the camera saw together: several moves, or a sleeve.

use tablesight_core::table::PieceId;
use tablesight_games::AnyGame;

use crate::interpret::{Change, Hold, Interpreter};
use crate::log::Cause;
use crate::tolerance::MOST_SEQUELS;

/// This many pieces out of place at once were swept, not played.
const SWEEP: usize = 3;

impl Interpreter<'_> {
    /// Puts changes that came together in the order that explains most, and holds back those that cannot be trusted.
    pub fn arrange(&self, game: &AnyGame, open: &[Change], mut fresh: Vec<Change>) -> Vec<Change> {
        let known = game.pieces();
        // A vehicle is read before its rider.
        fresh.sort_by_key(|change| known.iter().any(|piece| piece.id == change.id && !piece.seen));
        let is_displaced = |change: &Change| {
            let was = known.iter().find(|piece| piece.id == change.id);
            let now = change.now.as_ref();
            was.zip(now).is_some_and(|(was, now)| was.kind == now.kind && !self.is_at(game, now, was))
        };
        if fresh.iter().filter(|change| is_displaced(change)).count() < 2 {
            return fresh;
        }
        let forwards = self.rehearse(game, [open, &fresh].concat());
        fresh.reverse();
        let backwards = self.rehearse(game, [open, &fresh].concat());
        let best = if backwards.played.len() > forwards.played.len() { &backwards } else { &forwards };
        if std::ptr::eq(best, &forwards) {
            fresh.reverse();
        }
        // A rider goes with its vehicle, which is one move.
        let counts = |change: &Change| is_displaced(change) && !best.carried.contains(&change.id);
        let displaced = fresh.iter().filter(|change| counts(change)).count();
        let unplayed = fresh.iter().filter(|change| counts(change) && !best.played.contains(&change.id)).count();
        let either_order = forwards.chosen.len() > 1 && forwards.chosen.iter().eq(backwards.chosen.iter().rev());
        for change in fresh.iter_mut().filter(|change| counts(change)) {
            if displaced >= SWEEP && unplayed > 1 {
                change.held = Some(Hold::Sweep);
            } else if either_order && forwards.chosen.contains(&change.id) {
                change.held = Some(Hold::Order);
            }
        }
        fresh
    }

    fn rehearse(&self, game: &AnyGame, mut changes: Vec<Change>) -> Rehearsal {
        let mut game = game.clone();
        let mut interpreter = *self;
        let mut rehearsal = Rehearsal::default();
        for _ in 0..MOST_SEQUELS {
            let Some(found) = interpreter.next(&game, &changes) else { break };
            if found.deeds.iter().any(|deed| deed.apply(&mut game).is_err()) {
                break;
            }
            interpreter.plan = interpreter.plan.filter(|_| found.cause == Cause::Nudge);
            let Some(index) = changes.iter().position(|change| Some(change.id) == found.settles) else { continue };
            let Change { id, now, .. } = changes.remove(index);
            match found.cause {
                Cause::Nudge if found.deeds.is_empty() || now.is_some_and(|now| now.figure().is_some()) => {
                    rehearsal.carried.push(id)
                }
                Cause::Nudge => {}
                cause => {
                    rehearsal.played.push(id);
                    if cause == Cause::Decision {
                        rehearsal.chosen.push(id);
                    }
                }
            }
        }
        rehearsal
    }
}

/// What would become of some changes.
#[derive(Default)]
struct Rehearsal {
    played: Vec<PieceId>,
    /// Those of the played that were a player's own moves.
    chosen: Vec<PieceId>,
    /// Those that needed no explaining.
    carried: Vec<PieceId>,
}

/// Once the other moves have been taken back, their order is no longer in doubt.
pub(super) fn release_lone_move(changes: &mut [Change]) {
    let mut held: Vec<_> = changes.iter_mut().filter(|change| change.held == Some(Hold::Order)).collect();
    if let [alone] = held.as_mut_slice() {
        alone.held = None;
    }
}
