//! Where the table has yet to catch up with the game.

use tablesight_core::table::Piece;
use tablesight_core::text::capitalised;
use tablesight_games::Awaiting;

use super::Referee;
use crate::seen_pieces::{face_shown, is_face_down};
use crate::view::Ghost;

/// A chip this near a figure may be under its card.
const UNDER_FIGURE_MM: f64 = 70.0;

impl Referee {
    /// The most pressing first.
    pub(super) fn ghosts(&self) -> Vec<Ghost> {
        let pieces = self.game().pieces();
        if self.restoring {
            let ghost = |wanted: &Piece| Ghost {
                done: !self.no_camera && self.is_laid(wanted, &pieces),
                ..self.ghost_for(wanted)
            };
            return pieces.iter().map(ghost).collect();
        }
        let planned = self.decider.plan().and_then(|plan| plan.moves.as_ref()).map(|wanted| self.ghost_for(wanted));
        let mut ghosts: Vec<_> = Ghost::of_chore(self.game()).into_iter().chain(planned).collect();
        if self.no_camera || self.scan.is_some() || matches!(self.game().awaiting(), Awaiting::Over(_)) {
            return ghosts;
        }
        let is_spoken_for = |piece: &Piece| {
            self.excused.contains(&piece.id)
                || self
                    .open
                    .iter()
                    .any(|change| change.id == piece.id && (change.now.is_some() || face_shown(piece).is_none()))
                || ghosts.iter().any(|ghost| ghost.piece.id == piece.id || ghost.piece.at == piece.at)
        };
        let owed = pieces.iter().filter(|wanted| !is_spoken_for(wanted) && !self.is_laid(wanted, &pieces));
        let departed = self.departed.iter().filter_map(|(id, text)| {
            let piece = self.seen_pieces.get(*id).filter(|piece| piece.seen && self.interpreter().is_in_play(piece))?;
            (!is_spoken_for(piece)).then(|| Ghost { take_away: true, ..Ghost::put(piece.clone(), text.clone()) })
        });
        let reminders: Vec<_> = owed.map(|wanted| self.ghost_for(wanted)).chain(departed).collect();
        ghosts.extend(reminders);
        ghosts
    }

    /// The ghost as done, if the table now satisfies it.
    pub(super) fn turned_green(&self, ghost: Ghost) -> Option<Ghost> {
        let alike =
            |piece: &Piece| piece.kind == ghost.piece.kind || piece.figure().and(ghost.piece.figure()).is_some();
        let is_filled = self
            .seen_pieces
            .pieces()
            .any(|piece| alike(piece) && piece.at.flat_distance_to(ghost.piece.at) <= ghost.radius_mm);
        let is_wanted = self.ghosts().iter().any(|still| still.piece == ghost.piece);
        (!ghost.done && !is_wanted && is_filled != ghost.take_away).then_some(Ghost { done: true, ..ghost })
    }

    fn is_laid(&self, wanted: &Piece, all: &[Piece]) -> bool {
        let Some(seen) = self.seen_pieces.get(wanted.id) else {
            let covers = |other: &Piece| {
                other.id != wanted.id
                    && other.figure().is_some()
                    && other.at.flat_distance_to(wanted.at) <= UNDER_FIGURE_MM
                    && self.seen_pieces.get(other.id).is_some_and(|seen| self.is_at(seen, other))
            };
            return !wanted.seen || (wanted.figure().is_none() && all.iter().any(covers));
        };
        self.is_at(seen, wanted) && !(is_face_down(wanted) && face_shown(seen).is_some())
    }

    fn ghost_for(&self, wanted: &Piece) -> Ghost {
        let text = match self.seen_pieces.get(wanted.id) {
            Some(seen) if is_face_down(wanted) && face_shown(seen).is_some() => "Lay this token face down here.".into(),
            _ if wanted.id.is_one_sided() => "A token goes here.".into(),
            _ if is_face_down(wanted) => "A face-down token goes here.".into(),
            _ => format!("{} goes here.", capitalised(&self.name_of(wanted.id))),
        };
        Ghost { label: capitalised(&self.name_of(wanted.id)), ..Ghost::put(wanted.clone(), text) }
    }
}
