//! A private look at a token, which neither the screen nor the log may share.

use std::collections::BTreeSet;

use super::explain::Deed;
use super::sightings::{Sightings, face_shown, is_face_down};
use super::{Cause, NEAR_ENOUGH_MM, Referee};
use crate::games::{Awaiting, Input, Refusal, Reveal};
use crate::table::{Face, Piece, PieceId};

#[derive(Clone)]
pub(super) struct Scan {
    reveal: Reveal,
    /// The tokens that have been touched.
    lifted: BTreeSet<PieceId>,
    /// The latest secret face in view, which only a computer player may learn.
    glimpsed: Option<Face>,
    is_face_showing: bool,
    is_back_showing: bool,
    /// The players have been told that the face still shows.
    warned: bool,
    /// In practice, the token being looked at.
    pub peek: Option<(PieceId, Face)>,
}

impl Scan {
    /// Leaves out of a table every face that was not showing already.
    pub fn hide_faces(&mut self, pieces: &mut Vec<Piece>, known: &Sightings) {
        let is_secret = |piece: &mut Piece| {
            let was_showing =
                |was: &Piece| was.kind == piece.kind && was.at.flat_distance_to(piece.at) <= NEAR_ENOUGH_MM;
            face_shown(piece).is_some() && !known.pieces().any(was_showing)
        };
        let secrets: Vec<_> = pieces.extract_if(.., is_secret).collect();
        self.is_face_showing = !secrets.is_empty();
        self.glimpsed = secrets.iter().find_map(face_shown).or(self.glimpsed);
    }

    pub fn watch(&mut self, sightings: &Sightings, changed: &[PieceId]) {
        // A token that is only hidden may be under a hand that has yet to lift it.
        self.lifted.extend(self.reveal.pieces.iter().filter(|id| changed.contains(id)));
        let is_back = |id: &PieceId| sightings.get(*id).is_some_and(|token| token.seen && is_face_down(token));
        let looked = !self.lifted.is_empty() || self.glimpsed.is_some();
        self.is_back_showing = looked && !self.is_face_showing && self.lifted.iter().all(is_back);
    }
}

impl Referee {
    /// Starts and ends scans, and says whether one is going on.
    pub(super) fn mind_scan(&mut self) -> bool {
        let reveal = match self.game().awaiting() {
            Awaiting::Reveal(reveal) if reveal.private => reveal,
            _ => {
                self.scan = None;
                return false;
            }
        };
        let unattended = self.start.practice && self.start.computers.contains_key(&reveal.seat);
        let explainer = self.explainer();
        let figure_moved = self.open.iter().any(|change| change.now.as_ref().is_some_and(|now| now.figure().is_some()));
        let gone_on =
            self.scan.is_some() && figure_moved && reveal.pieces.iter().all(|id| explainer.shows_its_back(*id)) && {
                let mut later = self.game().clone();
                later.play(&Input::NotRevealed).is_ok()
                    && explainer.next(&later, &self.open).is_some_and(|found| found.cause == Cause::Decision)
            };
        let scan = self.scan.get_or_insert_with(|| Scan {
            reveal,
            lifted: BTreeSet::new(),
            glimpsed: None,
            is_face_showing: false,
            is_back_showing: false,
            warned: false,
            peek: None,
        });
        let is_over = scan.is_back_showing || unattended || (gone_on && !scan.is_face_showing);
        !(is_over && self.end_scan().is_ok())
    }

    /// Ends a scan at the players' word. While the face still shows, they have to say so twice.
    pub(super) fn leave_scan(&mut self) -> Result<(), Refusal> {
        if let Some(scan) = self.scan.as_mut().filter(|scan| scan.is_face_showing && !self.blind) {
            let warned = std::mem::replace(&mut scan.warned, true);
            Refusal::unless(warned, || "I can still see the token's face. Turn it back over first.".into())?;
        }
        self.end_scan()
    }

    /// Shows one token of a practice game to the player who is scanning.
    pub(super) fn peek(&mut self, piece: PieceId, face: Face) -> Result<(), Refusal> {
        let scan = self.scan.as_mut().filter(|scan| scan.peek.is_none() && scan.reveal.pieces.contains(&piece));
        scan.ok_or_else(|| Refusal("You cannot look at that token now.".into()))?.peek = Some((piece, face));
        Ok(())
    }

    fn end_scan(&mut self) -> Result<(), Refusal> {
        let Some(Scan { reveal, lifted, glimpsed, .. }) = self.scan.take() else { return Ok(()) };
        let learnt = lifted.first().or(reveal.pieces.first()).and_then(|&piece| {
            let secret = || self.start.secrets.as_ref()?.get(&piece).copied();
            Some(Input::Revealed { piece, face: glimpsed.or_else(secret)? })
        });
        let input = learnt.filter(|_| self.start.computers.contains_key(&reveal.seat)).unwrap_or(Input::NotRevealed);
        self.perform(Cause::Sequel, &[Deed::Play(input)])
    }
}
