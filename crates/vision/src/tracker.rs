//! Which thing is which, from one look to the next, and which have gone.

use anyhow::Result;
use opencv::core::Rect;

use tablesight_core::geometry::VisionFrame;
use tablesight_core::table::{Piece, PieceId, PieceKind};
use tablesight_core::tags::Printed;

use crate::calibration::Placement;
use crate::hands::Hands;
use crate::likeness::{
    accounts_for, face, has_left_its_place, is_unique, may_still_be_in_place, may_turn_into, unlikeness,
};
use crate::patch::grown;
use crate::sighting::Sighting;
use crate::thing::{Look, State, Surroundings, Thing};
use crate::vacancy::{is_under_figure, is_vacant};

/// A lifted piece is given up after this long, however long its hand stays.
const LONGEST_CARRY_S: f64 = 30.0;
/// After its hand has left, a lifted piece waits this long for the hand's other changes to be judged.
const LONGEST_WAIT_S: f64 = 2.5;
/// A thing counts as hidden once whatever covers it has been still this long. A passing arm hides nothing.
const COVERED_S: f64 = 0.7;
/// A place that has been still for longer than this has nothing new to show.
const LATELY_S: f64 = 1.2;

/// Something seen where nothing was known to be.
struct Arrival {
    thing: Thing,
    hands: Hands,
}

impl Arrival {
    /// Whether its hand may yet leave, and show where it came from.
    fn can_wait(&self, look: &Look) -> bool {
        look.time_s - self.thing.seen_s < LONGEST_WAIT_S
    }

    /// How unlikely it is to be `old`, and whether that is a guess. What lies under another arm has not moved.
    fn claim_on(&self, old: &Thing, things: &[Thing], look: &Look) -> Option<(bool, f64)> {
        let unlikeness = unlikeness(old, &self.thing)?;
        let guessed = may_still_be_in_place(old, &self.thing, look) && !has_left_its_place(old, things, look);
        let under_another = matches!(old.state, State::Missing { hands, .. } if hands.are_not(self.hands));
        (!(guessed && under_another)).then_some((guessed, unlikeness))
    }
}

pub struct Tracker {
    pub things: Vec<Thing>,
    arrivals: Vec<Arrival>,
    /// Found while something stirred beside them. They may be background by now, so no later region would show them.
    stirred: Vec<Arrival>,
    /// Tokens as they were before a guess moved them. If it was wrong, their places come back to view unchanged.
    guessed_away: Vec<Thing>,
    next_id: PieceId,
}

impl Tracker {
    pub fn new() -> Self {
        Self {
            things: Vec::new(),
            arrivals: Vec::new(),
            stirred: Vec::new(),
            guessed_away: Vec::new(),
            next_id: PieceId::FIRST_FREE,
        }
    }

    /// Takes `sightings` as all that there is to see, for a picture that stands alone.
    pub fn survey(&mut self, sightings: Vec<Sighting>, look: &Look) {
        self.guessed_away.clear();
        for thing in &mut self.things {
            thing.sighting.readings.clear();
            thing.go_missing(Hands::NONE, look.time_s);
        }
        for sighting in sightings {
            if let Some(placement) = look.calibration.place(&sighting, look.settings) {
                self.arrivals.push(Arrival { thing: Thing::new(sighting, placement, look.time_s), hands: Hands::NONE });
            }
        }
        self.match_arrivals(look);
        self.things.retain(|thing| thing.state == State::Seen || !thing.is_figure());
        self.settle_missing(|thing, others| Some(thing.kind().is_some() && !is_under_figure(thing, others)));
    }

    /// Looks for every thing where the camera, which has moved, should now show it.
    pub fn find_again(&mut self, look: &Look) -> Result<()> {
        self.arrivals.clear();
        self.stirred.clear();
        self.guessed_away.clear();
        for thing in &mut self.things {
            thing.sighting.readings.clear();
            thing.surroundings = None;
            match thing.read_again(look)? {
                Some(sighting) => thing.see(sighting, look),
                None if thing.state == State::Seen => thing.go_missing(Hands::NONE, look.time_s),
                None => {}
            }
        }
        Ok(())
    }

    /// Reads again the things that `concerned` picks by their pixels. Those not there go missing.
    pub fn check(&mut self, concerned: impl Fn(Rect) -> bool, hands: Hands, look: &Look) -> Result<()> {
        self.arrivals.retain(|arrival| !concerned(arrival.thing.rect(look)));
        for thing in &mut self.things {
            // A figure on its side reaches beyond its card.
            let reach = if thing.state == State::Seen { 0 } else { 2 * look.changes.grid.step as i32 };
            if concerned(grown(thing.rect(look), reach)) {
                match thing.read_again(look)? {
                    Some(sighting) => thing.see(sighting, look),
                    None => thing.go_missing(hands, look.time_s),
                }
            }
        }
        Ok(())
    }

    /// Takes in what a search found. Anything that is moving, or may be in a hand, is left for later.
    pub fn admit(&mut self, sightings: Vec<Sighting>, hands: Hands, look: &Look) -> Result<()> {
        for sighting in sightings {
            let known = |thing: &Thing| accounts_for(thing, &sighting);
            if self.things.iter().chain(self.arrivals.iter().map(|arrival| &arrival.thing)).any(known) {
                continue;
            }
            let Some(placement) = look.calibration.place(&sighting, look.settings) else { continue };
            let mut thing = Thing::new(sighting, placement, look.time_s);
            // The search may have missed a card's other tag, which is what tells its height best.
            if let Some(whole) =
                thing.read_again(look)?.filter(|again| again.readings.len() > thing.sighting.readings.len())
            {
                thing.placement = look.calibration.place(&whole, look.settings).unwrap_or(placement);
                thing.sighting = whole;
            }
            self.stirred.retain(|earlier| !accounts_for(&earlier.thing, &thing.sighting));
            self.stirred.push(Arrival { thing, hands });
        }
        self.admit_settled(look)
    }

    fn admit_settled(&mut self, look: &Look) -> Result<()> {
        for arrival in std::mem::take(&mut self.stirred) {
            let (thing, rect) = (&arrival.thing, arrival.thing.rect(look));
            if !thing.quads(look).iter().all(|(_, quad)| look.changes.is_settled(quad.rect())) {
                self.stirred.extend((look.time_s - thing.seen_s < LONGEST_CARRY_S).then_some(arrival));
                continue;
            }
            let held_up =
                thing.placement.unsupported && look.changes.may_be_arm(grown(rect, rect.width.max(rect.height)));
            let known = self.arrivals.iter().any(|other| accounts_for(&other.thing, &thing.sighting));
            if !held_up && !known && (thing.seen_s == look.time_s || thing.is_there(look)?) {
                self.arrivals.push(arrival);
            }
        }
        Ok(())
    }

    /// Draws the conclusions of this look: what moved, what is new, what is hidden and what has gone.
    pub fn conclude(&mut self, look: &Look) -> Result<()> {
        self.watch_covers(look)?;
        self.check_guesses(look)?;
        self.admit_settled(look)?;
        self.arrivals.retain(|arrival| !self.things.iter().any(|thing| accounts_for(thing, &arrival.thing.sighting)));
        for thing in self.things.iter_mut().filter(|thing| thing.state == State::Seen && is_unique(thing.printed())) {
            // Its old place may be under the arm that moved it.
            let twin = self.arrivals.iter().find(|arrival| arrival.thing.printed() == thing.printed());
            if let Some(twin) = twin
                && !thing.is_there(look)?
            {
                thing.go_missing(twin.hands, look.time_s);
            }
        }
        self.match_arrivals(look);
        for thing in &mut self.things {
            if let State::Missing { hands, hands_seen_s, .. } = &mut thing.state
                && hands.shares_any(look.changes.hands_in_picture())
            {
                *hands_seen_s = look.time_s;
            }
        }
        self.settle_missing(|thing, others| {
            let State::Missing { hands, since_s, hands_seen_s } = thing.state else { return None };
            let rect = thing.rect(look);
            let carried = hands.shares_any(look.changes.hands_in_picture()) && look.time_s - since_s < LONGEST_CARRY_S;
            let may_turn_up =
                hands.shares_any(look.changes.unfinished_hands()) && look.time_s - hands_seen_s < LONGEST_WAIT_S;
            let undecided = carried || may_turn_up || !look.changes.is_settled(rect) || look.changes.may_be_arm(rect);
            // A corner card is remembered for good, since it marks the table's extent.
            (!undecided).then(|| thing.kind().is_some() && is_vacant(thing, others, look))
        });
        Ok(())
    }

    /// Call when the background has changed, once the conclusions are drawn.
    pub fn note_surroundings(&mut self, look: &Look) {
        for thing in self.things.iter_mut().filter(|thing| thing.state == State::Seen) {
            thing.surroundings = Surroundings::of(thing, look);
        }
    }

    /// Notices things that a resting arm covers, and those that come back to view unchanged, which no region shows.
    fn watch_covers(&mut self, look: &Look) -> Result<()> {
        for thing in &mut self.things {
            let rect = thing.rect(look);
            let still_s = look.changes.all_still_for(rect);
            if still_s > LATELY_S {
                continue;
            }
            if thing.state == State::Seen {
                if still_s > COVERED_S && !look.changes.is_settled(rect) && !thing.is_there(look)? {
                    thing.go_missing(look.changes.hands_over(look.changes.grid.cells_in(rect)), look.time_s);
                }
            } else if thing.quads(look).iter().any(|(_, quad)| look.changes.is_settled(quad.rect()))
                && thing.is_there(look)?
                && let Some(sighting) = thing.read_again(look)?
            {
                thing.see(sighting, look);
            }
        }
        Ok(())
    }

    /// Brings back a token that turns out never to have left.
    fn check_guesses(&mut self, look: &Look) -> Result<()> {
        for thing in std::mem::take(&mut self.guessed_away) {
            let rect = thing.rect(look);
            if look.changes.all_still_for(rect) > LATELY_S || !look.changes.is_settled(rect) {
                self.guessed_away.push(thing);
            } else if let Some(sighting) = thing.read_again(look)? {
                self.admit(vec![sighting], Hands::NONE, look)?;
            } else if look.changes.may_be_arm(rect) || !has_left_its_place(&thing, &self.things, look) {
                self.guessed_away.push(thing);
            }
        }
        Ok(())
    }

    /// Pairs arrivals with missing things, likeliest first and guesses last. The rest wait, or are new.
    fn match_arrivals(&mut self, look: &Look) {
        loop {
            let things = &self.things;
            let pairs = self.arrivals.iter().enumerate().flat_map(|(new, arrival)| {
                things.iter().enumerate().filter_map(move |(old, thing)| {
                    let (guessed, unlikeness) = arrival.claim_on(thing, things, look)?;
                    (!guessed || !arrival.can_wait(look)).then_some((guessed, unlikeness, old, new))
                })
            });
            let likeliest = pairs.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let Some((.., old, new)) = likeliest else { break };
            let thing = &mut self.things[old];
            self.guessed_away
                .extend(may_still_be_in_place(thing, &self.arrivals[new].thing, look).then(|| thing.clone()));
            thing.see(self.arrivals.remove(new).thing.sighting, look);
            thing.surroundings = Surroundings::of(thing, look);
        }
        for arrival in std::mem::take(&mut self.arrivals) {
            if arrival.can_wait(look) && self.may_have_come_from_under_its_hand(&arrival, look) {
                self.arrivals.push(arrival);
                continue;
            }
            let mut thing = arrival.thing;
            thing.id = match thing.kind() {
                Some(PieceKind::Figure(figure)) => PieceId::of_figure(figure),
                _ => self.take_id(),
            };
            thing.surroundings = Surroundings::of(&thing, look);
            self.things.push(thing);
        }
    }

    fn take_id(&mut self) -> PieceId {
        let next = PieceId(self.next_id.0 + 1);
        std::mem::replace(&mut self.next_id, next)
    }

    /// Token backs are all alike, so one that was moved is known only by the place it left.
    fn may_have_come_from_under_its_hand(&self, arrival: &Arrival, look: &Look) -> bool {
        let under_hand = |thing: &&Thing| {
            look.changes.hands_over(look.changes.grid.cells_in(thing.rect(look))).shares_any(arrival.hands)
                || arrival.claim_on(thing, &self.things, look).is_some()
        };
        face(&arrival.thing).is_some()
            && self.things.iter().filter(under_hand).any(|thing| may_turn_into(thing, &arrival.thing))
    }

    /// `is_gone` says of a missing thing whether it has gone or is hidden, or `None` if it is too soon to say.
    fn settle_missing(&mut self, is_gone: impl Fn(&Thing, &[&Thing]) -> Option<bool>) {
        // Figures first: whether a token is covered depends on whether its figure is still there.
        self.things.sort_by_key(|thing| !thing.is_figure());
        let mut index = 0;
        while let Some(thing) = self.things.get(index) {
            if matches!(thing.state, State::Missing { .. }) {
                let others: Vec<&Thing> = self.things[..index].iter().chain(&self.things[index + 1..]).collect();
                let has_twin =
                    is_unique(thing.printed()) && others.iter().any(|other| other.printed() == thing.printed());
                match is_gone(thing, &others).map(|gone| gone || has_twin) {
                    Some(true) => {
                        self.things.remove(index);
                        continue;
                    }
                    Some(false) => self.things[index].state = State::Hidden,
                    None => {}
                }
            }
            index += 1;
        }
    }

    /// One piece for each id. A figure with both a card and a topper, or two cards, is where its best witness says.
    pub fn pieces(&self) -> Vec<Piece<VisionFrame>> {
        let mut things: Vec<&Thing> = self.things.iter().collect();
        things.sort_by_key(|thing| (thing.id, thing.state != State::Seen, thing.printed()));
        things.dedup_by_key(|thing| thing.id);
        let piece = |thing: &Thing| {
            let Placement { pose, foot, seen_from, error_mm, .. } = thing.placement;
            let card_heading = matches!(thing.printed(), Printed::BaseCard(_)).then_some(pose.heading);
            Some(Piece {
                id: thing.id,
                kind: thing.kind()?,
                at: foot,
                error_mm,
                card_heading,
                seen_from: thing.is_figure().then_some(seen_from),
                seen: thing.state == State::Seen,
            })
        };
        things.into_iter().filter_map(piece).collect()
    }
}
