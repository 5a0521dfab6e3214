//! Finds the play that explains a change on the table.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_4;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId};
use tablesight_games::{
    Amendment, AnyGame, Awaiting, Chore, Event, Gesture, Input, MoveMeaning, Offer, Plan, Refusal, Reveal, Task,
};

use crate::seen_pieces::{SeenPieces, face_shown, is_face_down};
use crate::tolerance::{JITTER_MM, NEAR_ENOUGH_MM, has_moved};
use crate::{Cause, GameStart};

/// A figure that arrives this near a token came out of it.
const AT_TOKEN_MM: f64 = 120.0;
/// The gap between two bases that are set down side by side.
const ELBOW_ROOM_MM: f64 = 8.0;

/// A piece that is not as it was, and that nothing has explained yet.
#[derive(Clone, Debug)]
pub(super) struct Change {
    pub id: PieceId,
    /// `None` if it has left the picture.
    pub now: Option<Piece>,
    /// It was away from where the game has it, so it may just have been put back.
    pub was_away: bool,
    pub by_hand: bool,
    /// Play has not been able to take it at once.
    pub has_waited: bool,
    pub held: Option<Hold>,
}

/// Why a change is not taken for a move, even if it would be a legal one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hold {
    Sweep,
    /// Several moves came at once, and either could have been first.
    Order,
}

impl Change {
    pub fn new(id: PieceId, now: Option<Piece>) -> Self {
        Self { id, now, was_away: false, by_hand: false, has_waited: false, held: None }
    }
}

/// How a change stands against the game.
pub(super) enum Difference {
    None,
    Nudged(Piece),
    Moved(Piece, MoveMeaning),
    Flipped(Piece),
    /// As the game has it.
    Gone(Piece),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Deed {
    Play(Input),
    /// Takes an offer, with this label, that the players never spoke of.
    Guess(Input, String),
    Allow(Input),
    Amend(Amendment),
}

impl Deed {
    pub fn guess(offer: &Offer) -> Self {
        Self::Guess(Input::Act(offer.action.clone()), offer.label.clone())
    }

    pub fn apply(&self, game: &mut AnyGame) -> Result<Vec<Event>, Refusal> {
        match self {
            Self::Play(input) | Self::Guess(input, _) => game.play(input),
            Self::Allow(input) => game.allow(input),
            Self::Amend(amendment) => Ok(game.amend(amendment)),
        }
    }
}

pub(super) struct Explanation {
    pub cause: Cause,
    pub deeds: Vec<Deed>,
    pub settles: Option<PieceId>,
    /// A seen chip, and the game's chip that it takes the place of.
    pub stands_for: Option<(PieceId, PieceId)>,
}

impl Explanation {
    fn of(cause: Cause, input: Input, settles: Option<PieceId>) -> Self {
        Self { cause, deeds: vec![Deed::Play(input)], settles, stands_for: None }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Interpreter<'a> {
    pub start: &'a GameStart,
    pub has_board: bool,
    /// `None` without a camera.
    pub seen_pieces: Option<&'a SeenPieces>,
    pub plan: Option<&'a Plan>,
    /// The figures that had to recover, and have been seen to be stood up.
    pub risen: &'a BTreeSet<PieceId>,
}

impl Interpreter<'_> {
    /// Whether a piece stands about where it is wanted: on a board, in that very cell.
    pub fn is_at(&self, game: &AnyGame, piece: &Piece, wanted: &Piece) -> bool {
        let mm = piece.at.flat_distance_to(wanted.at);
        let same_cell = || game.read_move(&Piece { kind: wanted.kind, ..piece.clone() }) == game.read_move(wanted);
        let is_near = || mm <= NEAR_ENOUGH_MM && (!self.has_board || same_cell());
        mm <= JITTER_MM || game.same_cell(piece, wanted).unwrap_or_else(is_near)
    }

    pub fn is_in_play(&self, piece: &Piece) -> bool {
        self.start.setup.terrain.in_play(piece.at)
    }

    /// Whether the camera sees that a token has not been turned.
    pub fn shows_its_back(&self, id: PieceId) -> bool {
        self.seen_pieces.and_then(|seen| seen.get(id)).is_some_and(|token| token.seen && is_face_down(token))
    }

    /// A token that has vanished was read by someone, so play going on does not mean that it was left alone.
    pub fn was_pocketed(&self, reveal: &Reveal, changes: &[Change]) -> Option<PieceId> {
        let taken = |change: &&Change| change.now.as_ref().is_none_or(|now| !self.is_in_play(now));
        changes.iter().filter(taken).map(|change| change.id).find(|id| reveal.pieces.contains(id))
    }

    pub fn difference(&self, game: &AnyGame, change: &Change) -> Difference {
        let known = game.pieces().into_iter().find(|piece| piece.id == change.id);
        let (known, now) = match (known, change.now.clone()) {
            (Some(known), Some(now)) => (known, now),
            // The game expects some pieces to be out of sight, such as a rider in a vehicle.
            (Some(known), None) if known.seen => return Difference::Gone(known),
            (None, Some(now)) if now.figure().is_some() && self.is_in_play(&now) => {
                return match game.read_move(&now) {
                    MoveMeaning::Nudge if !is_wanted_by_chore(game, now.id) => Difference::None,
                    reading => Difference::Moved(now, reading),
                };
            }
            _ => return Difference::None,
        };
        if is_face_down(&known) && face_shown(&now).is_some() {
            return Difference::Flipped(now);
        }
        let near = self.is_at(game, &now, &known);
        let now = Piece { kind: known.kind, ..now.clone() };
        let is_chip = now.figure().is_none();
        let is_outside = !self.is_in_play(&now);
        let is_taken =
            || if offer_to_take(game, now.id).is_some() { is_chip || is_outside } else { is_chip && is_outside };
        if !has_moved(&now, &known) {
            Difference::None
        } else if near && change.was_away {
            Difference::Nudged(now)
        } else if !near && change.held.is_none() && is_taken() {
            Difference::Gone(known)
        } else {
            match game.read_move(&now) {
                MoveMeaning::Nudge if near || change.held != Some(Hold::Sweep) => Difference::Nudged(now),
                reading => Difference::Moved(now, reading),
            }
        }
    }

    /// The next thing to do about the changes, or that needs no change. `None` leaves them open.
    pub fn next(&self, game: &AnyGame, changes: &[Change]) -> Option<Explanation> {
        self.answer(game, changes)
            .or_else(|| self.gone_on(game, changes))
            .or_else(|| changes.iter().find_map(|change| self.harmless(game, change)))
    }

    /// What the table gives for the very thing that is awaited.
    pub fn answer(&self, game: &AnyGame, changes: &[Change]) -> Option<Explanation> {
        match game.awaiting() {
            Awaiting::Decide { offers, .. } => changes.iter().find_map(|change| self.choice(game, &offers, change)),
            Awaiting::Reveal(reveal) => self.flip(game, &reveal, changes),
            Awaiting::Chore(chore) => self.chore(game, &chore, changes),
            Awaiting::Chance(_) | Awaiting::Over(_) => None,
        }
    }

    fn choice(&self, game: &AnyGame, offers: &[Offer], change: &Change) -> Option<Explanation> {
        if change.held.is_some() {
            return None;
        }
        let offered = |gesture| offers.iter().find(|offer| offer.gesture == gesture).map(|offer| offer.action.clone());
        if let Some(plan) = self.plan {
            let made = match (&plan.moves, &change.now) {
                (Some(wanted), Some(now)) => wanted.id == now.id && self.is_at(game, now, wanted),
                (None, Some(now)) => {
                    face_shown(now).is_some() && offered(Gesture::Flip(now.id)) == Some(plan.action.clone())
                }
                (_, None) => offered(Gesture::Take(change.id)) == Some(plan.action.clone()),
            };
            let settles = plan.moves.is_some().then_some(change.id);
            return made.then(|| Explanation::of(Cause::Sequel, Input::Act(plan.action.clone()), settles));
        }
        let (action, settles) = match self.difference(game, change) {
            Difference::Moved(_, MoveMeaning::Act(action)) => (action, Some(change.id)),
            Difference::Flipped(_) => (offered(Gesture::Flip(change.id))?, None),
            Difference::Gone(token) if is_face_down(&token) => (offered(Gesture::Flip(change.id))?, None),
            // A figure that leaves is confirmed with a press, since it may only be in someone's hand.
            Difference::Gone(chip) if chip.figure().is_none() => (offered(Gesture::Take(change.id))?, Some(change.id)),
            _ => return None,
        };
        let input = Input::Act(action);
        game.check(&input).ok().map(|()| Explanation::of(Cause::Decision, input, settles))
    }

    fn flip(&self, game: &AnyGame, reveal: &Reveal, changes: &[Change]) -> Option<Explanation> {
        if reveal.private {
            return None;
        }
        let read = reveal.pieces.iter().find_map(|&piece| Some((piece, face_shown(self.seen_pieces?.get(piece)?)?)));
        let dealt = || {
            let piece = *reveal.pieces.first()?;
            let opens_by_itself = piece.is_one_sided() || self.start.computers.contains_key(&reveal.seat);
            Some((piece, self.start.dealt(piece).filter(|_| opens_by_itself)?))
        };
        let implied = |change: &Change| {
            let figure = change.now.as_ref()?;
            let answer = reveal.answers.iter().find(|answer| answer.implied_by.contains(&figure.id))?;
            let pieces = game.pieces();
            if pieces.iter().any(|known| known.id == figure.id && self.is_at(game, figure, known)) {
                return None;
            }
            let mm = |token: &Piece| token.at.flat_distance_to(figure.at);
            let near = pieces.iter().filter(|token| reveal.pieces.contains(&token.id) && mm(token) <= AT_TOKEN_MM);
            Some((near.min_by_key(|token| (self.shows_its_back(token.id), mm(token) as u32))?.id, answer.face))
        };
        let (piece, face) = read.or_else(dealt).or_else(|| changes.iter().find_map(implied))?;
        Some(Explanation::of(Cause::Sequel, Input::Revealed { piece, face }, None))
    }

    fn chore(&self, game: &AnyGame, chore: &Chore, changes: &[Change]) -> Option<Explanation> {
        // The log knows what is out of play, so nothing waits for tidying up. In practice enemies walk by themselves,
        // but a board's pieces are the players' own to move.
        let (Task::Put { any_of, within_mm }, false) = (&chore.task, self.start.practice && !self.has_board) else {
            let done = self.clear_of_figures(game, chore).map_or(chore.as_asked(), Input::Done);
            return Some(Explanation::of(Cause::Sequel, done, None));
        };
        let known = game.pieces();
        let is_spare = |piece: &Piece| known.iter().all(|known| known.id != piece.id);
        let fresh = changes.iter().filter_map(|change| change.now.as_ref());
        let standing = self.seen_pieces.into_iter().flat_map(SeenPieces::pieces);
        let is_exact = |piece: &&Piece| {
            any_of.iter().any(|wanted| {
                wanted.id == piece.id && game.same_cell(piece, wanted).unwrap_or(!has_moved(piece, wanted))
            })
        };
        fresh.chain(standing.filter(|piece| is_spare(piece) || is_exact(piece))).find_map(|piece| {
            let will_do =
                |wanted: &&Piece| wanted.looks_like() == piece.kind && (wanted.id == piece.id || is_spare(piece));
            let wanted = any_of.iter().filter(will_do).find(|wanted| {
                game.same_cell(piece, wanted).unwrap_or(piece.at.flat_distance_to(wanted.at) <= *within_mm)
            })?;
            let done = Input::Done(Piece { id: wanted.id, ..piece.clone() });
            let stands_for = (wanted.id != piece.id).then_some((piece.id, wanted.id));
            Some(Explanation { stands_for, ..Explanation::of(Cause::Sequel, done, Some(piece.id)) })
        })
    }

    /// Where hands would put a new figure whose place is taken by another: beside that one.
    fn clear_of_figures(&self, game: &AnyGame, chore: &Chore) -> Option<Piece> {
        let Task::Put { any_of, within_mm } = &chore.task else { return None };
        let new = any_of.first().filter(|new| new.figure().is_some())?;
        let mut figures = game.view().pieces;
        figures.retain(|view| view.piece.figure().is_some());
        let in_the_way =
            |at: Spot| figures.iter().find(|view| view.piece.at.flat_distance_to(at) < 2.0 * view.radius_mm);
        let other = in_the_way(new.at).filter(|_| figures.iter().all(|view| view.piece.id != new.id))?;
        let from = other.piece.at;
        let apart_mm = 2.0 * other.radius_mm + ELBOW_ROOM_MM;
        let places = (0..8).map(|eighth| from.step(from.heading_to(new.at) + f64::from(eighth) * FRAC_PI_4, apart_mm));
        let mut places = places.filter(|at| at.flat_distance_to(new.at) <= *within_mm && in_the_way(*at).is_none());
        Some(Piece { at: places.find(|at| self.start.setup.terrain.in_play(*at))?, ..new.clone() })
    }

    fn harmless(&self, game: &AnyGame, change: &Change) -> Option<Explanation> {
        let deeds = match self.difference(game, change) {
            Difference::None => Vec::new(),
            Difference::Nudged(piece) => vec![Deed::Amend(Amendment::Place(piece))],
            _ => return None,
        };
        Some(Explanation { cause: Cause::Nudge, deeds, settles: Some(change.id), stands_for: None })
    }
}

pub(super) fn is_wanted_by_chore(game: &AnyGame, id: PieceId) -> bool {
    matches!(game.awaiting(), Awaiting::Chore(Chore { task: Task::Put { any_of, .. }, .. }) if any_of.iter().any(|piece| piece.id == id))
}

/// The offer that taking a piece off the table would take.
pub(super) fn offer_to_take(game: &AnyGame, id: PieceId) -> Option<Offer> {
    let Awaiting::Decide { offers, .. } = game.awaiting() else { return None };
    offers.into_iter().find(|offer| match offer.gesture {
        Gesture::Take(piece) | Gesture::Leave(Some(piece)) => piece == id,
        Gesture::Leave(None) => id < PieceId::FIRST_FREE,
        _ => false,
    })
}
