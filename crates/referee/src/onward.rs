//! What the players have passed over, if they are already doing something that is not awaited yet.

use tablesight_core::table::PieceId;
use tablesight_games::{AnyGame, Awaiting, Gesture, Input, MoveMeaning, Offer, Request};

use crate::interpret::{Change, Deed, Difference, Explanation, Interpreter, is_wanted_by_chore};
use crate::log::Cause;

/// The most steps that players are taken to have passed over: those that go without saying, and any at all.
const MOST_SKIPPED: usize = 16;
const MOST_FORGOTTEN: usize = 200;

/// A later position, and how to get there.
#[derive(Clone)]
pub(super) struct Way {
    pub game: AnyGame,
    pub deeds: Vec<Deed>,
    /// How many turns it ends.
    pub turns_ended: usize,
}

impl Way {
    pub fn here(game: &AnyGame) -> Self {
        Self { game: game.clone(), deeds: Vec::new(), turns_ended: 0 }
    }

    pub fn then(&self, deed: Deed) -> Option<Self> {
        let mut way = self.clone();
        deed.apply(&mut way.game).ok()?;
        way.deeds.push(deed);
        Some(way)
    }

    pub fn offers(&self) -> Vec<Offer> {
        if let Awaiting::Decide { offers, .. } = self.game.awaiting() { offers } else { Vec::new() }
    }

    fn ending_turn(&self, offer: &Offer) -> Option<Self> {
        self.then(Deed::guess(offer)).map(|way| Self { turns_ended: way.turns_ended + 1, ..way })
    }
}

impl Interpreter<'_> {
    /// The positions that follow by what goes without saying, nearest first: a flip left alone, a chore taken as
    /// done, a recovery, a "no" and the end of one turn. None skips a roll or anybody's whole turn.
    pub fn ways_on(&self, game: &AnyGame, changes: &[Change]) -> Vec<Way> {
        let mut ways = Vec::new();
        let mut way = Way::here(game);
        for _ in 0..MOST_SKIPPED {
            let awaited = way.game.awaiting();
            if let Awaiting::Decide { seat, offers } = &awaited {
                if self.start.computers.contains_key(seat) {
                    break;
                }
                let recoveries = offers.iter().filter(|offer| matches!(offer.gesture, Gesture::StandUp(_)));
                ways.extend(recoveries.filter_map(|offer| way.then(Deed::guess(offer))));
            }
            let Some(next) = self.pass_over(&way, &awaited, changes) else { break };
            ways.push(next.clone());
            way = next;
        }
        ways.retain(|way| !self.is_computers(&way.game));
        ways
    }

    fn is_computers(&self, game: &AnyGame) -> bool {
        matches!(game.request(), Request::Decision(seat) if self.start.computers.contains_key(&seat))
    }

    fn pass_over(&self, way: &Way, awaited: &Awaiting, changes: &[Change]) -> Option<Way> {
        let offers = match awaited {
            // A one-sided token opens whether or not anyone wants it to.
            Awaiting::Reveal(reveal) if reveal.pieces.first().is_some_and(|token| token.is_one_sided()) => return None,
            Awaiting::Reveal(reveal) if !reveal.private && self.was_pocketed(reveal, changes).is_none() => {
                return way.then(Deed::Play(Input::NotRevealed));
            }
            Awaiting::Chore(chore) => return way.then(Deed::Play(chore.as_asked())),
            Awaiting::Decide { offers, .. } => offers,
            _ => return None,
        };
        let has_risen = |offer: &&Offer| matches!(offer.gesture, Gesture::StandUp(id) if self.risen.contains(&id));
        let with = |gesture: Gesture| offers.iter().find(|offer| offer.gesture == gesture);
        match offers.iter().find(has_risen).or_else(|| with(Gesture::GoOn)) {
            Some(offer) => way.then(Deed::guess(offer)),
            None => way.ending_turn(with(Gesture::EndTurn).filter(|_| way.turns_ended == 0)?),
        }
    }

    /// The players have made their next move, and so have passed over whatever was awaited.
    pub fn gone_on(&self, game: &AnyGame, changes: &[Change]) -> Option<Explanation> {
        // A chip that was pocketed early says nothing of whose turn it is.
        let is_sign = |change: &&Change| {
            let is_play = !matches!(self.difference(game, change), Difference::None | Difference::Nudged(_));
            change.held.is_none() && (change.now.is_some() || !change.has_waited) && is_play
        };
        let signs: Vec<Change> = changes.iter().filter(is_sign).cloned().collect();
        signs.first().filter(|_| self.plan.is_none())?;
        self.ways_on(game, changes).into_iter().find_map(|way| {
            let way = self.with_pocketed_chips(way, changes);
            // Nor does a move that was out of turn when it was made.
            let mut signs = signs.clone();
            signs.retain(|sign| way.turns_ended == 0 || !sign.has_waited);
            match self.answer(&way.game, &signs).filter(|found| self.follows_from(found, &way.game, &signs)) {
                Some(found) => {
                    let deeds = [way.deeds, found.deeds].concat();
                    Some(Explanation { cause: Cause::Decision, deeds, ..found })
                }
                // An enemy that was moved ends the turn, even if it is not in its ring.
                None if way.turns_ended > 0 && signs.iter().any(|sign| self.sets_off(&way.game, sign)) => {
                    Some(Explanation { cause: Cause::Decision, deeds: way.deeds, settles: None, stands_for: None })
                }
                None => None,
            }
        })
    }

    /// A chore may do itself, or be done by a piece that has always stood there.
    fn follows_from(&self, found: &Explanation, game: &AnyGame, signs: &[Change]) -> bool {
        matches!(game.awaiting(), Awaiting::Decide { .. }) || signs.iter().any(|sign| Some(sign.id) == found.settles)
    }

    fn sets_off(&self, game: &AnyGame, change: &Change) -> bool {
        is_wanted_by_chore(game, change.id) && matches!(self.difference(game, change), Difference::Moved(..))
    }

    /// Chips that were pocketed before they could be won are the first thing that a turn is spent on.
    pub fn with_pocketed_chips(&self, mut way: Way, changes: &[Change]) -> Way {
        for change in changes.iter().filter(|change| change.has_waited && change.now.is_none()) {
            let taking = way.offers().into_iter().find(|offer| offer.gesture == Gesture::Take(change.id));
            way = taking.and_then(|offer| way.then(Deed::Play(Input::Act(offer.action)))).unwrap_or(way);
        }
        way
    }

    /// How to reach the position in which a figure's move is in order, by giving up rolls but nobody's whole turn.
    pub fn catching_up(&self, game: &AnyGame, change: &Change) -> Option<Way> {
        let moved = change.now.as_ref().filter(|piece| piece.figure().is_some())?;
        let own_turn = game.view().pieces.iter().find(|view| view.piece.id == moved.id)?.seat;
        if own_turn.is_some() && own_turn == game.view().turn && !matches!(game.awaiting(), Awaiting::Chance(_)) {
            return None;
        }
        let is_in_order = |way: &Way| match way.game.read_move(moved) {
            MoveMeaning::Act(action) => way.game.check(&Input::Act(action)).is_ok(),
            _ => is_wanted_by_chore(&way.game, moved.id),
        };
        let last_round = game.view().round + 1;
        let mut trunks = vec![Way::here(game)];
        for _ in 0..MOST_FORGOTTEN {
            let trunk = trunks.first().filter(|trunk| trunk.game.view().round <= last_round)?.clone();
            let onward = std::iter::once(Way::here(&trunk.game)).chain(self.ways_on(&trunk.game, &[]));
            if let Some(found) = onward.into_iter().find(is_in_order) {
                let way = Way { deeds: [trunk.deeds, found.deeds].concat(), ..found };
                return (!way.deeds.is_empty()).then_some(way);
            }
            trunks.remove(0);
            trunks.extend(self.give_up(&trunk));
        }
        None
    }

    /// The ways past what is awaited, whatever it is.
    fn give_up(&self, way: &Way) -> Vec<Way> {
        match way.game.awaiting() {
            Awaiting::Chance(roll) => {
                let verdict = |index: usize| Deed::Guess(Input::Verdict(index), roll.verdicts[index].label.clone());
                roll.if_forgotten.iter().filter_map(|&index| way.then(verdict(index))).collect()
            }
            Awaiting::Decide { seat, .. } if self.start.computers.contains_key(&seat) => Vec::new(),
            Awaiting::Decide { offers, .. } => {
                let ends = |offer: &&Offer| matches!(offer.gesture, Gesture::GoOn | Gesture::EndTurn);
                offers.iter().find(ends).and_then(|offer| way.then(Deed::guess(offer))).into_iter().collect()
            }
            awaited => self.pass_over(way, &awaited, &[]).into_iter().collect(),
        }
    }

    /// Each figure that could recover before anything else has to happen.
    pub fn recovering(&self, game: &AnyGame) -> Vec<PieceId> {
        let ways = std::iter::once(Way::here(game)).chain(self.ways_on(game, &[]));
        let standing_up = |offer: Offer| if let Gesture::StandUp(id) = offer.gesture { Some(id) } else { None };
        ways.flat_map(|way| way.offers()).filter_map(standing_up).collect()
    }
}
