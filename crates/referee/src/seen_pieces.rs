//! Which of the game's pieces each seen piece is.
//!
//! Figures carry their numbers. Chips of one kind look alike and vision's ids for them do not last, so they are matched
//! by place first. A chip that has left the game keeps its id, and so is never mistaken for one still in play.

use std::collections::BTreeMap;

use tablesight_core::table::{Face, IdSource, Piece, PieceId, PieceKind};

use crate::log::Entry;
use crate::tolerance::NEAR_ENOUGH_MM;

/// A chip this near where one was last seen is that chip, whatever vision now calls it.
const SAME_PLACE_MM: f64 = 12.0;
/// A face that turns up this near a missing token's place is that token, read in the hand and put down again.
const PUT_DOWN_MM: f64 = 120.0;

#[derive(Clone)]
struct SeenPiece {
    /// With the game's id, at the place last taken for a change, so that jitter never adds up to a move.
    piece: Piece,
    seen_as: PieceId,
}

#[derive(Clone)]
pub(super) struct SeenPieces {
    known: BTreeMap<PieceId, SeenPiece>,
}

impl SeenPieces {
    pub fn of(pieces: &[Piece]) -> Self {
        let known = pieces.iter().map(|piece| (piece.id, SeenPiece { piece: piece.clone(), seen_as: piece.id }));
        Self { known: known.collect() }
    }

    pub fn get(&self, id: PieceId) -> Option<&Piece> {
        self.known.get(&id).map(|sighting| &sighting.piece)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.known.values().map(|sighting| &sighting.piece)
    }

    /// Lets the chip known as `from` stand for the game's `to`.
    pub fn rename(&mut self, from: PieceId, to: PieceId, source: &mut IdSource) {
        if let Some(mut sighting) = self.known.remove(&from) {
            self.release(to, source);
            sighting.piece.id = to;
            self.known.insert(to, sighting);
        }
    }

    /// Frees an id, by giving the chip that goes by it a new one.
    pub fn release(&mut self, id: PieceId, source: &mut IdSource) {
        if let Some(mut displaced) = self.known.remove(&id) {
            displaced.piece.id = source.issue();
            self.known.insert(displaced.piece.id, displaced);
        }
    }

    /// Takes in a table and gives the pieces that came, went, moved or turned over. While `in_play`, a chip that turns
    /// up anywhere may be one that the game misses.
    pub fn update(
        &mut self,
        seen: &[Piece],
        expected: &[Piece],
        in_play: bool,
        has_moved: fn(&Piece, &Piece) -> bool,
        source: &mut IdSource,
    ) -> Vec<PieceId> {
        let ids = self.identify(seen, expected, in_play);
        let is_free = |id: PieceId| !ids.contains(&Some(id)) && !source.reserved().any(|used| used == id);
        let newcomers: Vec<PieceId> =
            seen.iter().map(|piece| piece.id).filter(|id| id.is_one_sided() && is_free(*id)).collect();
        let mut before = std::mem::take(&mut self.known);
        let mut changed = Vec::new();
        for (seen, id) in seen.iter().zip(ids) {
            // Something has been dealt for every one-sided token, by its own id.
            let id = id.unwrap_or_else(|| if newcomers.contains(&seen.id) { seen.id } else { source.issue() });
            let piece = match before.remove(&id).map(|sighting| sighting.piece) {
                Some(was) if was.kind == seen.kind && !has_moved(seen, &was) => Piece { seen: seen.seen, ..was },
                _ => {
                    changed.push(id);
                    Piece { id, ..seen.clone() }
                }
            };
            self.known.insert(id, SeenPiece { piece, seen_as: seen.id });
        }
        changed.extend(before.into_keys());
        changed
    }

    pub fn entry_since(&self, before: &Self) -> Option<Entry> {
        let changed: Vec<_> = self.pieces().filter(|piece| before.get(piece.id) != Some(piece)).cloned().collect();
        let gone: Vec<_> = before.known.keys().copied().filter(|id| self.get(*id).is_none()).collect();
        (!changed.is_empty() || !gone.is_empty()).then_some(Entry::Seen { changed, gone })
    }

    fn identify(&self, seen: &[Piece], expected: &[Piece], in_play: bool) -> Vec<Option<PieceId>> {
        let mut ids: Vec<_> = seen.iter().map(|piece| piece.figure().map(PieceId::of_figure)).collect();
        let known: Vec<_> = self.pieces().cloned().collect();
        pair(&mut ids, seen, &known, |new, old, mm| mm <= SAME_PLACE_MM && may_become(old, new));
        pair(&mut ids, seen, &known, |new, old, _| self.known[&old.id].seen_as == new.id && may_become(old, new));

        // Any chip of the right kind will do in the right place, even if the game's own lies in a pile.
        let is_at = |new: &Piece, wanted: &Piece| new.at.flat_distance_to(wanted.at) <= NEAR_ENOUGH_MM;
        let held = |ids: &[Option<PieceId>], id| ids.iter().position(|held| *held == Some(id));
        for wanted in expected.iter().filter(|wanted| wanted.figure().is_none()) {
            let own = held(&ids, wanted.id);
            let is_free = |id: Option<PieceId>| expected.iter().all(|piece| Some(piece.id) != id);
            let stand_in = (0..seen.len())
                .filter(|&index| {
                    is_at(&seen[index], wanted) && seen[index].kind == wanted.looks_like() && is_free(ids[index])
                })
                .min_by_key(|&index| seen[index].at.flat_distance_to(wanted.at) as u32);
            if let Some(stand_in) = stand_in.filter(|_| !own.is_some_and(|own| is_at(&seen[own], wanted))) {
                if let Some(own) = own {
                    ids[own] = None;
                }
                ids[stand_in] = Some(wanted.id);
            }
        }
        if in_play {
            pair(&mut ids, seen, expected, |new, wanted, mm| {
                let just_left = self.get(wanted.id).is_some();
                may_become(wanted, new) && (mm <= PUT_DOWN_MM || just_left)
            });
        }
        pair(&mut ids, seen, &known, |new, old, _| {
            new.kind == old.kind && expected.iter().all(|piece| piece.id != old.id)
        });
        ids
    }
}

/// Gives seen pieces that have no id the ids of candidates that fit, nearest first.
fn pair(ids: &mut [Option<PieceId>], seen: &[Piece], candidates: &[Piece], fits: impl Fn(&Piece, &Piece, f64) -> bool) {
    let mut pairs = Vec::new();
    for (index, new) in seen.iter().enumerate().filter(|(index, _)| ids[*index].is_none()) {
        let measured = candidates.iter().map(|old| (new.at.flat_distance_to(old.at), old));
        pairs.extend(measured.filter(|(mm, old)| fits(new, old, *mm)).map(|(mm, old)| (mm, index, old.id)));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, index, id) in pairs {
        if ids[index].is_none() && !ids.contains(&Some(id)) {
            ids[index] = Some(id);
        }
    }
}

/// Whether one chip could look like the other after being moved or turned over.
fn may_become(old: &Piece, new: &Piece) -> bool {
    match (old.kind, new.kind) {
        (PieceKind::Token(was), PieceKind::Token(is)) => was == is || was == Face::Down || is == Face::Down,
        (was, is) => was == is,
    }
}

/// The face of a token that lies face up.
pub(super) fn face_shown(piece: &Piece) -> Option<Face> {
    match piece.kind {
        PieceKind::Token(face) if face != Face::Down => Some(face),
        _ => None,
    }
}

pub(super) fn is_face_down(piece: &Piece) -> bool {
    piece.kind == PieceKind::Token(Face::Down)
}
