//! Draws the conclusions of each look: what has moved, what is new, what is hidden and what has gone.

use tablesight_core::geometry::VisionFrame;
use tablesight_core::table::{Piece, PieceId};

use super::association::{Grounds, claim, is_buried, is_under_figure, is_undersized, may_turn_into};
use super::evidence::{Arrival, Evidence, Place, Presence};
use super::state::{Missing, State, Track, TrackKey};
use crate::calibrate::Located;
use crate::motion::Hands;

/// With a hand in view, a tag must keep its place this long to have been put down.
const STAYING_S: f64 = 0.15;
/// No hand holds a piece in the air so still for this long.
const LONGEST_HOLD_S: f64 = 8.0;
/// How long a token waits to learn where it came from, before that is guessed.
const LONGEST_DOUBT_S: f64 = 0.65;
/// A piece whose place is bare waits this long for the hand that took it.
const LONGEST_CARRY_S: f64 = 30.0;
/// A piece is listed as hidden once what covers it has been still this long, or once it has been missing this long.
const COVERED_S: f64 = 0.7;
const MISSED_S: f64 = 2.0;
/// A guess is held open this long.
const LONGEST_GUESS_S: f64 = 120.0;

pub struct Tracker {
    tracks: Vec<Track>,
    keys_given: u64,
    next_id: PieceId,
    /// How often a piece has come, moved, turned over or gone.
    changes: u64,
}

impl Default for Tracker {
    fn default() -> Self {
        Self { tracks: Vec::new(), keys_given: 0, next_id: PieceId::FIRST_FREE, changes: 0 }
    }
}

impl Tracker {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// For [`Track::remeasure`].
    pub fn tracks_mut(&mut self) -> &mut [Track] {
        &mut self.tracks
    }

    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// Whether nothing is waiting to be listed, hidden or gone.
    pub fn is_settled(&self) -> bool {
        self.tracks.iter().all(|track| match track.state {
            State::Arriving { .. } => false,
            State::Missing(missing) => missing.is_listed_hidden,
            State::Seen | State::Superseded { .. } => true,
        })
    }

    /// Takes `found` as all that there is to see, for a picture that stands alone. What was known keeps its ids.
    pub fn survey(&mut self, mut found: Vec<Located>, time_s: f64) {
        self.tracks.retain(Track::is_listed);
        for track in &mut self.tracks {
            track.state = State::Missing(Missing {
                has_left: true,
                is_listed_hidden: true,
                ..Missing::since(time_s, Hands::NONE)
            });
        }
        // Of two copies with no history, the one between the corner cards is in play.
        found.sort_by_key(|located| !located.placement.is_between_cards);
        for located in found {
            self.add(Arrival { located, hands: Hands::NONE, may_be_held: false }, time_s);
        }
        self.admit_arrivals(&Evidence { time_s, ..Evidence::default() });
        self.tracks.retain(|track| track.state == State::Seen || !track.is_figure());
        let tracks = self.tracks.clone();
        self.tracks
            .retain(|track| track.state == State::Seen || track.kind().is_none() || is_under_figure(track, &tracks));
        for track in &mut self.tracks {
            if let State::Missing(missing) = &mut track.state {
                missing.has_left = false;
            }
        }
    }

    pub fn update(&mut self, mut evidence: Evidence) {
        let mut wrong_guesses = Vec::new();
        self.tracks.retain_mut(|track| {
            let Some(place) = evidence.places.get(&track.key) else { return true };
            if matches!((track.state, place.presence), (State::Superseded { .. }, Presence::InPlace { .. })) {
                wrong_guesses.push(track.key);
            }
            if matches!(place.presence, Presence::InPlace { .. }) {
                track.read_before = TrackKey(self.keys_given);
            }
            next_state(track.state, place, &evidence).map(|state| track.state = state).is_some()
        });
        for key in wrong_guesses {
            self.take_back_guess(key, evidence.time_s);
        }
        for arrival in std::mem::take(&mut evidence.arrivals) {
            self.add(arrival, evidence.time_s);
        }
        self.admit_arrivals(&evidence);
        self.remove_gone(&evidence);
        self.list_covered_chips();
    }

    fn add(&mut self, Arrival { located, hands, may_be_held }: Arrival, time_s: f64) {
        let key = TrackKey(self.keys_given);
        self.keys_given += 1;
        let state = State::Arriving { since_s: time_s, hands, may_be_held };
        self.tracks.push(Track {
            key,
            seniority: key,
            read_before: key,
            id: PieceId::UNASSIGNED,
            reported: located.placement,
            located,
            state,
        });
    }

    /// A piece is where it always was, so whatever took its id is something else.
    fn take_back_guess(&mut self, key: TrackKey, time_s: f64) {
        let Some(stayed) = self.tracks.iter().find(|track| track.key == key) else { return };
        let id = stayed.id;
        let printed = stayed.printed();
        let is_usurper = |track: &Track| {
            track.key != key
                && track.id == id
                && track.is_listed()
                && (!track.is_figure() || track.printed() == printed)
        };
        for track in self.tracks.iter_mut().filter(|track| is_usurper(track)) {
            track.seniority = track.key;
            track.state = State::Arriving { since_s: time_s - STAYING_S, hands: Hands::ALL, may_be_held: false };
        }
    }

    /// Pairs the arrivals that have stayed put with missing pieces, the surest first. The rest wait, or are new.
    fn admit_arrivals(&mut self, evidence: &Evidence) {
        while let Some((grounds, old, new)) = self.surest_claim(evidence) {
            let earlier = self.tracks[old].clone();
            let track = &mut self.tracks[new];
            track.id = earlier.id;
            track.seniority = earlier.seniority;
            track.state = State::Seen;
            if earlier.printed() == track.printed() {
                // A piece that was put back where it stood has not moved.
                track.reported = earlier.reported;
                track.remeasure(track.located.clone());
            }
            let is_proven = grounds == Grounds::SamePlace
                || earlier.missing().is_some_and(|missing| missing.has_left)
                || earlier.reported.foot.distance_to(track.reported.foot) < earlier.printed().paper_mm().1;
            if is_proven {
                self.tracks.remove(old);
            } else {
                self.tracks[old].state = State::Superseded { since_s: evidence.time_s };
            }
            self.changes += 1;
        }
        for index in 0..self.tracks.len() {
            let Some(hands) = hands_if_staying(&self.tracks[index], evidence) else { continue };
            if self.tracks.iter().any(|old| claim(old, &self.tracks[index], hands, &self.tracks).is_some()) {
                continue;
            }
            self.tracks[index].id = self.tracks[index].printed().own_id().unwrap_or_else(|| self.take_id());
            self.tracks[index].state = State::Seen;
            self.changes += 1;
        }
    }

    fn surest_claim(&self, evidence: &Evidence) -> Option<(Grounds, usize, usize)> {
        let mut claims = Vec::new();
        for (new, arrival) in self.tracks.iter().enumerate() {
            let Some(hands) = hands_if_staying(arrival, evidence) else { continue };
            let may_guess = matches!(arrival.state, State::Arriving { since_s, .. } if evidence.time_s - since_s >= LONGEST_DOUBT_S);
            for (old, track) in self.tracks.iter().enumerate() {
                let claim = claim(track, arrival, hands, &self.tracks)
                    .filter(|(grounds, _)| may_guess || *grounds != Grounds::Guess);
                claims.extend(claim.map(|(grounds, distance_mm)| (grounds, distance_mm, old, new)));
            }
        }
        let surest = claims.into_iter().min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        surest.map(|(grounds, _, old, new)| (grounds, old, new))
    }

    fn take_id(&mut self) -> PieceId {
        let next = PieceId(self.next_id.0 + 1);
        std::mem::replace(&mut self.next_id, next)
    }

    /// A piece has gone when its place is bare and no hand that may hold it is in view. A corner card never has.
    fn remove_gone(&mut self, evidence: &Evidence) {
        let has_gone = |track: &Track| {
            let Some(missing) = track.missing().filter(|missing| missing.has_left && missing.bare_looks > 0) else {
                return false;
            };
            let is_carried =
                missing.hands.shares_any(evidence.hands) && evidence.time_s - missing.touched_s < LONGEST_CARRY_S;
            let may_be = |other: &Track| matches!(other.state, State::Arriving { .. }) && may_turn_into(track, other);
            let is_card_copy =
                || self.tracks.iter().any(|other| other.state == State::Seen && other.printed() == track.printed());
            !is_carried
                && !self.tracks.iter().any(may_be)
                && !is_buried(track, &self.tracks)
                && (track.kind().is_some() || is_card_copy())
        };
        let gone: Vec<TrackKey> = self.tracks.iter().filter(|track| has_gone(track)).map(|track| track.key).collect();
        self.changes += gone.len() as u64;
        self.tracks.retain(|track| !gone.contains(&track.key));
    }

    fn list_covered_chips(&mut self) {
        for index in 0..self.tracks.len() {
            let track = &self.tracks[index];
            let is_covered =
                track.missing().is_some() && track.is_listed_seen() && is_under_figure(track, &self.tracks);
            if let State::Missing(missing) = &mut self.tracks[index].state {
                missing.is_listed_hidden |= is_covered;
            }
        }
    }

    /// The listed tracks, less the copies that are not believed: of one figure's or corner card's tag, all but the one
    /// that fits the table and has been there longest; of a chip's, any that is too small.
    pub fn believed(&self) -> impl Iterator<Item = &Track> {
        let outranks = |other: &Track, track: &Track| {
            let is_chip = track.kind().is_some() && !track.is_figure();
            let rank = |track: &Track| (is_undersized(track), (!is_chip).then_some(track.seniority));
            other.printed() == track.printed() && other.is_listed() && rank(other) < rank(track)
        };
        self.tracks
            .iter()
            .filter(move |track| track.is_listed() && !self.tracks.iter().any(|other| outranks(other, track)))
    }

    /// One piece for each id. A figure with both a card and a topper is where its best witness says.
    pub fn pieces(&self) -> Vec<Piece<VisionFrame>> {
        let mut tracks: Vec<&Track> = self.believed().collect();
        tracks.sort_by_key(|track| (track.id, !track.is_listed_seen(), track.printed()));
        tracks.dedup_by_key(|track| track.id);
        tracks.into_iter().filter_map(Track::piece).collect()
    }
}

/// The hands that put an arrival down, once it is known to have been.
fn hands_if_staying(track: &Track, evidence: &Evidence) -> Option<Hands> {
    let State::Arriving { since_s, hands, may_be_held } = track.state else { return None };
    let wait_s = match (may_be_held, evidence.is_hand_in_view) {
        (true, _) => LONGEST_HOLD_S,
        (false, true) => STAYING_S,
        (false, false) => 0.0,
    };
    (evidence.time_s - since_s >= wait_s - 1e-6).then_some(hands)
}

/// `None` ends the track.
fn next_state(state: State, place: &Place, evidence: &Evidence) -> Option<State> {
    match (state, place.presence) {
        (State::Arriving { since_s, hands, .. }, Presence::InPlace { may_be_held }) => {
            Some(State::Arriving { since_s, hands: hands.with(place.hands), may_be_held })
        }
        (State::Arriving { .. }, _) | (State::Superseded { .. }, Presence::Bare) => None,
        (_, Presence::InPlace { .. }) => Some(State::Seen),
        (State::Superseded { since_s }, _) => (evidence.time_s - since_s < LONGEST_GUESS_S).then_some(state),
        (State::Seen, _) => {
            // With none near, it was lifted between two looks.
            let hands = if place.hands == Hands::NONE { evidence.hands } else { place.hands };
            Some(State::Missing(still_missing(Missing::since(evidence.time_s, hands), place, evidence)))
        }
        (State::Missing(missing), _) => Some(State::Missing(still_missing(missing, place, evidence))),
    }
}

fn still_missing(mut missing: Missing, place: &Place, evidence: &Evidence) -> Missing {
    // A hand that comes to a place already bare has not taken the piece, nor has one that only passes by.
    let is_touched = !matches!(place.presence, Presence::Covered { still_s } if still_s > 0.0);
    if !missing.has_left && is_touched && place.hands != Hands::NONE {
        if !missing.hands.shares_any(evidence.hands) {
            missing.hands = Hands::NONE;
            missing.touched_s = evidence.time_s;
        }
        missing.hands = missing.hands.with(place.hands);
    }
    missing.bare_looks = if place.presence == Presence::Bare { missing.bare_looks + 1 } else { 0 };
    // A blurred hand may pass for the table in one look.
    missing.has_left |= missing.bare_looks >= if evidence.is_hand_in_view { 2 } else { 1 };
    let missing_s = evidence.time_s - missing.since_s;
    let is_covered = matches!(place.presence, Presence::Covered { still_s } if still_s.min(missing_s) >= COVERED_S);
    missing.is_listed_hidden |= is_covered || missing_s >= MISSED_S;
    // It was laid down there, or something else was.
    if is_covered && !missing.hands.shares_any(evidence.hands) {
        missing.has_left = false;
    }
    missing
}
