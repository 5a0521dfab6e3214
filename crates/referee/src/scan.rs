//! A private look at a token, which neither the screen nor the log may share.

use std::collections::BTreeSet;

use tablesight_core::table::{Face, Piece, PieceId};
use tablesight_games::Reveal;

use crate::seen_pieces::{SeenPieces, face_shown, is_face_down};
use crate::tolerance::NEAR_ENOUGH_MM;

#[derive(Clone)]
pub(super) struct Scan {
    pub reveal: Reveal,
    /// The tokens that have been touched.
    pub lifted: BTreeSet<PieceId>,
    /// The latest secret face in view, which only a computer player may learn.
    pub glimpsed: Option<Face>,
    pub is_face_showing: bool,
    pub is_back_showing: bool,
    /// The players have been told that the face still shows.
    pub warned: bool,
    /// In practice, the token being looked at.
    pub peek: Option<(PieceId, Face)>,
}

impl Scan {
    pub fn new(reveal: Reveal) -> Self {
        Self {
            reveal,
            lifted: BTreeSet::new(),
            glimpsed: None,
            is_face_showing: false,
            is_back_showing: false,
            warned: false,
            peek: None,
        }
    }

    /// Leaves out of a table every face that was not showing already.
    pub fn hide_faces(&mut self, pieces: &mut Vec<Piece>, known: &SeenPieces) {
        let is_secret = |piece: &mut Piece| {
            let was_showing =
                |was: &Piece| was.kind == piece.kind && was.at.flat_distance_to(piece.at) <= NEAR_ENOUGH_MM;
            face_shown(piece).is_some() && !known.pieces().any(was_showing)
        };
        let secrets: Vec<_> = pieces.extract_if(.., is_secret).collect();
        self.is_face_showing = !secrets.is_empty();
        self.glimpsed = secrets.iter().find_map(face_shown).or(self.glimpsed);
    }

    pub fn watch(&mut self, seen_pieces: &SeenPieces, changed: &[PieceId]) {
        // A token that is only hidden may be under a hand that has yet to lift it.
        self.lifted.extend(self.reveal.pieces.iter().filter(|id| changed.contains(id)));
        let is_back = |id: &PieceId| seen_pieces.get(*id).is_some_and(|token| token.seen && is_face_down(token));
        let looked = !self.lifted.is_empty() || self.glimpsed.is_some();
        self.is_back_showing = looked && !self.is_face_showing && self.lifted.iter().all(is_back);
    }
}
