//! Shares handfuls of dice out among the sides of a roll.

use super::landing::{ThrownDie, look_alike};

/// How well the handfuls match the sides, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Each side came as one handful, in order.
    Whole,
    /// The defender threw first, or both threw at once in two colours.
    Sorted,
    /// A few at a time.
    Piecemeal,
    /// Only without the dice that are in doubt.
    Strained,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deal {
    /// By side, as far as they have come.
    pub sides: Vec<Vec<ThrownDie>>,
    pub fit: Fit,
}

impl Deal {
    /// `None` if the handfuls cannot be the beginning of a roll with these numbers of dice.
    pub fn of(handfuls: &[Vec<ThrownDie>], counts: &[usize]) -> Option<Self> {
        let only = |is_wanted: fn(&ThrownDie) -> bool| -> Vec<Vec<ThrownDie>> {
            let kept = handfuls.iter().map(|handful| handful.iter().copied().filter(is_wanted).collect::<Vec<_>>());
            kept.filter(|handful| !handful.is_empty()).collect()
        };
        let readings = [only(|die| !die.may_be_old), handfuls.to_vec()];
        let best = readings
            .iter()
            .filter_map(|handfuls| Self::of_all(handfuls, counts))
            .min_by_key(|deal| (deal.fit, !deal.is_complete(counts)));
        best.or_else(|| {
            let sure = Self::of_all(&only(|die| !die.may_be_old && die.seen.sure), counts)?;
            Some(Self { fit: Fit::Strained, ..sure })
        })
    }

    fn of_all(handfuls: &[Vec<ThrownDie>], counts: &[usize]) -> Option<Self> {
        let in_order = fill(handfuls, counts);
        let swapped = || {
            let &[attacker, defender] = counts else { return None };
            let mut deal = fill(handfuls, &[defender, attacker]).filter(|_| attacker != defender)?;
            deal.sides.reverse();
            Some(Self { fit: deal.fit.max(Fit::Sorted), ..deal })
        };
        handfuls.first()?;
        [in_order, swapped(), by_colour(handfuls, counts)]
            .into_iter()
            .flatten()
            .min_by_key(|deal| (deal.fit, deal.mixes_colours()))
    }

    /// Where the sides have dice of their own, that tells whose a handful is.
    pub fn mixes_colours(&self) -> bool {
        let is_mixed = |dice: &Vec<ThrownDie>| dice.iter().any(|die| !look_alike(&die.seen, &dice[0].seen));
        self.sides.iter().any(is_mixed)
    }

    pub fn is_complete(&self, counts: &[usize]) -> bool {
        self.sides.iter().map(Vec::len).eq(counts.iter().copied())
    }

    pub fn faces(&self) -> Vec<Vec<u16>> {
        self.sides.iter().map(|side| side.iter().map(|die| die.seen.value).collect()).collect()
    }
}

/// `None` if a handful would be split between two sides, or be left over.
fn fill(handfuls: &[Vec<ThrownDie>], counts: &[usize]) -> Option<Deal> {
    let mut deal = Deal { sides: vec![Vec::new(); counts.len()], fit: Fit::Whole };
    for handful in handfuls {
        let (side, &count) = deal.sides.iter_mut().zip(counts).find(|(side, count)| side.len() < **count)?;
        side.extend(handful);
        if side.len() > count {
            return None;
        }
        if handful.len() < count {
            deal.fit = Fit::Piecemeal;
        }
    }
    Some(deal)
}

/// Two sides that threw at once can be told apart if they have different numbers of dice, in two colours.
fn by_colour(handfuls: &[Vec<ThrownDie>], counts: &[usize]) -> Option<Deal> {
    let ([handful], &[first, second]) = (handfuls, counts) else { return None };
    let is_like = |one: &ThrownDie, other: &ThrownDie| look_alike(&one.seen, &other.seen);
    let (like, unlike): (Vec<_>, Vec<_>) = handful.iter().partition(|die| is_like(die, &handful[0]));
    let is_clear = unlike.iter().all(|die| is_like(die, &unlike[0]) && like.iter().all(|other| !is_like(die, other)));
    let sides = match (like.len(), unlike.len()) {
        _ if !is_clear || first == second => return None,
        sizes if sizes == (first, second) => vec![like, unlike],
        sizes if sizes == (second, first) => vec![unlike, like],
        _ => return None,
    };
    Some(Deal { sides, fit: Fit::Sorted })
}
