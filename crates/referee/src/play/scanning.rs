//! Starts and ends a private look at a token.

use tablesight_core::table::{Face, PieceId};
use tablesight_games::{Awaiting, Input, Refusal};

use super::Referee;
use crate::interpret::Deed;
use crate::log::Cause;
use crate::scan::Scan;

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
        let is_dealt = reveal.pieces.iter().all(|token| self.start.dealt(*token).is_some());
        let unattended = is_dealt && self.start.computers.contains_key(&reveal.seat);
        let interpreter = self.interpreter();
        let figure_moved = self.open.iter().any(|change| change.now.as_ref().is_some_and(|now| now.figure().is_some()));
        let gone_on =
            self.scan.is_some() && figure_moved && reveal.pieces.iter().all(|id| interpreter.shows_its_back(*id)) && {
                let mut later = self.game().clone();
                later.play(&Input::NotRevealed).is_ok()
                    && interpreter.next(&later, &self.open).is_some_and(|found| found.cause == Cause::Decision)
            };
        let scan = self.scan.get_or_insert_with(|| Scan::new(reveal));
        let is_over = scan.is_back_showing || unattended || (gone_on && !scan.is_face_showing);
        !(is_over && self.end_scan().is_ok())
    }

    /// Ends a scan at the players' word. While the face still shows, they have to say so twice.
    pub(super) fn leave_scan(&mut self) -> Result<(), Refusal> {
        if let Some(scan) = self.scan.as_mut().filter(|scan| scan.is_face_showing && !self.no_camera) {
            let warned = std::mem::replace(&mut scan.warned, true);
            Refusal::unless(warned, || "I can still see the token's face. Turn it back over first.".into())?;
        }
        self.end_scan()
    }

    /// The next word to end the scan will be taken, although the token's face still shows.
    pub(crate) fn has_warned_of_secret(&self) -> bool {
        self.scan.as_ref().is_some_and(|scan| scan.warned)
    }

    /// Shows one token that cannot be turned over to the player who is scanning.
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
