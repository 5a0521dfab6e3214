//! Chooses what the dice that have been thrown are for.
//!
//! Nothing is played until a roll has all its dice, so a later handful can still change the choice.

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_games::{AnyGame, Awaiting, Gesture, Input, Offer, Roll};

use super::deal::{Deal, Fit};
use super::landing::{DiceOnTable, ThrownDie};
use crate::interpret::{Change, Deed, Interpreter};
use crate::onward::Way;

/// Two targets that are this nearly as far from the dice are too close to call.
const CLOSE_MM: f64 = 40.0;
/// Dice are taken for a defender's, thrown first, only if they are this much nearer to it than to any other target.
const PLAINLY_NEARER_MM: f64 = 120.0;

/// One roll that the dice could be.
#[derive(Clone)]
pub struct Purpose {
    /// What leads to the roll. None, if it is awaited now.
    pub deeds: Vec<Deed>,
    pub offer: Option<Offer>,
    pub roll: Roll,
    pub deal: Deal,
    /// The lower the likelier, before any distances are compared.
    rank: Rank,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_not_a_reroll: bool,
    /// Players throw in either order more readily than they give up an attack, so this comes before the turns.
    is_broken_up: bool,
    turns_ended: usize,
    /// Of dice that came a few at a time, those that add up to a roll are that roll.
    is_unfinished: bool,
    fit: Fit,
    /// Another die was picked up for it, or another figure is in the middle of acting.
    is_unexpected: bool,
    is_not_advised: bool,
    /// Such as a recovery that nobody has been seen to make.
    is_guessed: bool,
}

pub enum Meaning {
    /// They fit no roll that could come next.
    None,
    Roll(Box<Purpose>),
    /// The players must say which.
    Either(Vec<Purpose>),
}

impl Purpose {
    fn is_complete_side(&self, side: usize) -> bool {
        self.deal.sides[side].len() == self.roll.throws[side].count
    }

    pub fn is_complete(&self) -> bool {
        (0..self.roll.throws.len()).all(|side| self.is_complete_side(side))
    }

    /// The dice of those sides that have thrown all of theirs.
    pub fn settled_dice(&self) -> impl Iterator<Item = &ThrownDie> {
        self.deal.sides.iter().enumerate().filter(|(side, _)| self.is_complete_side(*side)).flat_map(|(_, dice)| dice)
    }

    pub fn unsure_die(&self) -> Option<&ThrownDie> {
        self.settled_dice().find(|die| !die.seen.sure)
    }

    /// A roll that nobody has asked for, scraped together from dice of several colours.
    pub fn is_far_fetched(&self) -> bool {
        !self.deeds.is_empty() && self.rank.is_broken_up && self.deal.mixes_colours()
    }

    pub fn is_reroll(&self) -> bool {
        !self.rank.is_not_a_reroll
    }

    fn subjects(&self) -> (Option<PieceId>, Option<PieceId>) {
        self.offer.as_ref().map_or((None, None), |offer| (offer.actor, offer.target.or(offer.actor)))
    }

    fn odds(&self) -> f64 {
        self.offer.as_ref().and_then(|offer| offer.odds).unwrap_or_default()
    }
}

impl Interpreter<'_> {
    pub fn meaning_of(&self, game: &AnyGame, changes: &[Change], dice: &DiceOnTable) -> Meaning {
        let is_open = !dice.handfuls.is_empty() && self.plan.is_none();
        let here = is_open.then(|| Way::here(game));
        let ways = here.into_iter().flat_map(|here| std::iter::once(here).chain(self.ways_on(game, changes)));
        let mut purposes: Vec<_> =
            ways.flat_map(|way| purposes_at(&self.with_pocketed_chips(way, changes), dice)).collect();
        let Some(best) = purposes.iter().map(|purpose| purpose.rank).min() else { return Meaning::None };
        let best = defender_first(&purposes, best, game, dice).unwrap_or(best);
        purposes.retain(|purpose| purpose.rank == best);
        nearest(one_for_each_target(purposes), game, dice)
    }
}

fn purposes_at(way: &Way, dice: &DiceOnTable) -> Vec<Purpose> {
    let purpose = |way: &Way, offer: Option<&Offer>, is_unexpected: bool| {
        let Awaiting::Chance(roll) = way.game.awaiting() else { return None };
        let counts: Vec<usize> = roll.throws.iter().map(|throw| throw.count).collect();
        let deal = Deal::of(&dice.handfuls, &counts).filter(|_| roll.has_ordinary_dice())?;
        let is_reroll = offer.is_some_and(|offer| matches!(offer.gesture, Gesture::Reroll { .. }));
        let rank = Rank {
            is_not_a_reroll: !is_reroll,
            is_broken_up: deal.fit > Fit::Sorted,
            turns_ended: way.turns_ended,
            is_unfinished: deal.fit > Fit::Sorted && !deal.is_complete(&counts),
            is_guessed: deal.fit > Fit::Sorted && way.deeds.len() > 1,
            fit: deal.fit,
            is_unexpected,
            is_not_advised: is_reroll && offer.is_some_and(|offer| !offer.advised),
        };
        Some(Purpose { deeds: way.deeds.clone(), offer: offer.cloned(), roll, deal, rank })
    };
    let active = way.game.view().active;
    let picked_up = dice.picked_up();
    let by_offer = |offer: &Offer| {
        let action = Input::Act(offer.action.clone());
        let (deed, is_unexpected) = match offer.gesture {
            Gesture::Throw => (Deed::guess(offer), active.is_some() && active != offer.actor),
            Gesture::Reroll { throw, face, .. } => (Deed::Play(action), picked_up != [(throw, face)]),
            _ => return None,
        };
        purpose(&way.then(deed)?, Some(offer), is_unexpected)
    };
    purpose(way, None, false).into_iter().chain(way.offers().iter().filter_map(by_offer)).collect()
}

/// Of a figure's ways to get at one target, the one with the best odds; of equal ones, the first.
fn one_for_each_target(purposes: Vec<Purpose>) -> Vec<Purpose> {
    let mut kept: Vec<Purpose> = Vec::new();
    for purpose in purposes {
        match kept.iter_mut().find(|other| other.subjects() == purpose.subjects()) {
            Some(other) if purpose.odds() > other.odds() + 1e-9 => *other = purpose,
            Some(_) => {}
            None => kept.push(purpose),
        }
    }
    kept
}

/// The rank of an attack whose defender has thrown first, if the dice lie much nearer to it than to any of the `best`.
fn defender_first(purposes: &[Purpose], best: Rank, game: &AnyGame, dice: &DiceOnTable) -> Option<Rank> {
    let away_mm = distance_from_dice(game, dice);
    let target_mm = |purpose: &Purpose| away_mm(purpose.subjects().1);
    let best_mm = purposes.iter().filter(|purpose| purpose.rank == best).map(target_mm).reduce(f64::min)?;
    let is_rival = |purpose: &&Purpose| {
        (purpose.rank.fit, purpose.rank.turns_ended) == (Fit::Sorted, best.turns_ended)
            && purpose.offer.is_some()
            && target_mm(purpose) + PLAINLY_NEARER_MM < best_mm
    };
    purposes.iter().filter(is_rival).map(|purpose| purpose.rank).min().filter(|_| best.is_not_a_reroll)
}

/// How far a piece is from the first handful. With no piece, it is 0.
fn distance_from_dice(game: &AnyGame, dice: &DiceOnTable) -> impl Fn(Option<PieceId>) -> f64 + use<> {
    let places = dice.handfuls[0].iter().zip(1..);
    let middle = places.fold(Spot::default(), |mean, (die, count)| mean.lerp(die.seen.at, 1.0 / f64::from(count)));
    let pieces = game.pieces();
    move |id| pieces.iter().find(|piece| Some(piece.id) == id).map_or(0.0, |piece| piece.at.flat_distance_to(middle))
}

/// The one whose target is nearest to the first handful and, of several figures with that target, the nearest.
fn nearest(mut purposes: Vec<Purpose>, game: &AnyGame, dice: &DiceOnTable) -> Meaning {
    let away_mm = distance_from_dice(game, dice);
    let distances = |purpose: &Purpose| {
        let (actor, target) = purpose.subjects();
        (away_mm(target), away_mm(actor))
    };
    purposes.sort_by(|a, b| distances(a).partial_cmp(&distances(b)).unwrap_or(std::cmp::Ordering::Equal));
    purposes.dedup_by_key(|purpose| purpose.subjects().1);
    let least_mm = distances(&purposes[0]).0;
    purposes.retain(|purpose| distances(purpose).0 < least_mm + CLOSE_MM);
    if purposes.len() > 1 { Meaning::Either(purposes) } else { Meaning::Roll(purposes.remove(0).into()) }
}
