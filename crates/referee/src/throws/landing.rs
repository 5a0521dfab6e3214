//! Tells dice that were thrown from those that were left lying, pushed or uncovered.

use tablesight_core::geometry::Spot;
use tablesight_core::observation::SeenDie;

/// A die this near where one lay has not been touched.
const UNMOVED_MM: f64 = 4.0;
/// One that shows the same this near was pushed, or else was thrown and fell there by chance.
const PUSHED_MM: f64 = 30.0;
/// Dice that keep their faces, and their places in a group as well as this, were swept aside together.
const IN_FORMATION_MM: f64 = 8.0;
/// Dice of one make look nearer than this, in levels of red, green and blue.
const SAME_COLOUR: f64 = 55.0;
/// A die may look this much lighter in one place, or at one time, than another.
const SUN_OVER_SHADE: f64 = 2.0;
/// So many dice that have gone are remembered, since they may only be covered.
const MOST_REMEMBERED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThrownDie {
    pub seen: SeenDie,
    /// It is still where it landed, or has only been pushed.
    pub is_lying: bool,
    /// It may only have been knocked or uncovered as the rest of its handful was thrown.
    pub may_be_old: bool,
}

#[derive(Clone, Default)]
pub struct DiceOnTable {
    /// `None` until the camera has shown them. Those that it shows first were never thrown.
    lying: Option<Vec<SeenDie>>,
    gone: Vec<SeenDie>,
    /// The throws that no roll has taken yet, oldest first.
    pub handfuls: Vec<Vec<ThrownDie>>,
    /// The dice of the latest roll that lay on the table when it was complete, by side.
    pub played: Vec<Vec<ThrownDie>>,
    /// The side and index of one of those, if the latest change was that it alone moved a little and kept its face.
    pub pushed_alone: Option<(usize, usize)>,
}

impl DiceOnTable {
    pub fn lying(&self) -> &[SeenDie] {
        self.lying.as_deref().unwrap_or_default()
    }

    /// Takes in the dice at rest, and gives any that were thrown.
    pub fn update(&mut self, now: Option<Vec<SeenDie>>) -> Vec<ThrownDie> {
        let (Some(mut vanished), Some(mut arrived)) = (std::mem::replace(&mut self.lying, now.clone()), now) else {
            return Vec::new();
        };
        let is_same =
            |was: &SeenDie, is: &SeenDie| (was.value == is.value || !was.sure || !is.sure) && look_alike(was, is);
        let within = |mm: f64| move |was: &SeenDie, is: &SeenDie| is_same(was, is) && apart_mm(was, is) <= mm;
        let mut followed = pair(&mut vanished, &mut arrived, within(UNMOVED_MM));
        let uncovered = pair(&mut self.gone, &mut arrived, within(UNMOVED_MM));
        followed.extend(swept(&mut vanished, &mut arrived));
        let pushed = pair(&mut vanished, &mut arrived, within(PUSHED_MM));
        let thrown = |seen: SeenDie, may_be_old: bool| ThrownDie { seen, is_lying: true, may_be_old };
        let mut handful: Vec<_> = arrived.into_iter().map(|die| thrown(die, false)).collect();
        if !handful.is_empty() {
            handful.extend(uncovered.iter().map(|(_, die)| thrown(*die, true)));
            handful.extend(pushed.iter().map(|(was, die)| thrown(*die, !self.went_with_its_handful(was, &vanished))));
        }
        match (&pushed[..], handful.is_empty() && vanished.is_empty()) {
            ([], true) => {}
            ([(was, _)], true) => self.pushed_alone = self.place_among_played(was),
            _ => self.pushed_alone = None,
        }
        followed.extend(pushed);
        for die in self.handfuls.iter_mut().chain(&mut self.played).flatten().filter(|die| die.is_lying) {
            match followed.iter().find(|(was, _)| was.at == die.seen.at) {
                Some((_, is)) if die.seen.sure => die.seen.at = is.at,
                Some((_, is)) => die.seen = *is,
                None => die.is_lying = false,
            }
        }
        self.gone.extend(vanished);
        self.gone.drain(..self.gone.len().saturating_sub(MOST_REMEMBERED));
        handful
    }

    fn place_among_played(&self, seen: &SeenDie) -> Option<(usize, usize)> {
        let is_it = |die: &ThrownDie| die.is_lying && die.seen.at == seen.at;
        self.played.iter().enumerate().find_map(|(side, dice)| Some((side, dice.iter().position(is_it)?)))
    }

    /// Whether the rest of a die's handful has just been picked up, so that it was too.
    fn went_with_its_handful(&self, was: &SeenDie, vanished: &[SeenDie]) -> bool {
        let has_vanished = |die: &ThrownDie| vanished.iter().any(|gone| gone.at == die.seen.at);
        let mut handfuls = self.handfuls.iter().chain(self.played.iter().filter(|side| side.len() > 2));
        handfuls.any(|dice| {
            let (own, rest): (Vec<_>, Vec<_>) = dice.iter().partition(|die| die.seen.at == was.at);
            !own.is_empty() && !rest.is_empty() && rest.iter().all(has_vanished)
        })
    }

    /// The die in doubt at a place.
    pub fn unsure_at(&mut self, at: Spot) -> Option<&mut ThrownDie> {
        let mut dice = self.handfuls.iter_mut().flatten();
        dice.find(|die| !die.seen.sure && die.seen.at.flat_distance_to(at) <= 2.0 * UNMOVED_MM)
    }

    pub fn keep(&mut self, mut is_wanted: impl FnMut(&ThrownDie) -> bool) {
        self.handfuls.iter_mut().for_each(|handful| handful.retain(&mut is_wanted));
        self.handfuls.retain(|handful| !handful.is_empty());
    }

    /// The side and the face of each die of the latest roll that has been picked up since.
    pub fn picked_up(&self) -> Vec<(usize, u16)> {
        let sides = self.played.iter().enumerate();
        let dice = sides.flat_map(|(side, dice)| dice.iter().map(move |die| (side, die)));
        dice.filter(|(_, die)| !die.is_lying).map(|(side, die)| (side, die.seen.value)).collect()
    }

    /// Whether a side's dice have been cleared away, and not just one picked up to be thrown again.
    pub fn are_gathered(&self, side: usize) -> bool {
        let own = self.played.get(side).filter(|dice| !dice.is_empty());
        let is_gone = |dice: &Vec<ThrownDie>| dice.iter().all(|die| !die.is_lying);
        self.picked_up().len() > 1 && own.map_or_else(|| self.played.iter().all(is_gone), is_gone)
    }
}

pub fn look_alike(one: &SeenDie, other: &SeenDie) -> bool {
    let mut colours = [one, other].map(|die| die.colour.map(f64::from));
    colours.sort_by(|a, b| a.iter().sum::<f64>().total_cmp(&b.iter().sum()));
    let [darker, lighter] = colours;
    let gain = (lighter.iter().sum::<f64>() / darker.iter().sum::<f64>().max(1.0)).min(SUN_OVER_SHADE);
    let squares = darker.iter().zip(lighter).map(|(darker, lighter)| (gain * darker - lighter).powi(2));
    squares.sum::<f64>().sqrt() < SAME_COLOUR
}

fn apart_mm(one: &SeenDie, other: &SeenDie) -> f64 {
    one.at.flat_distance_to(other.at)
}

/// Takes the pairs that fit out of both lists, nearest first.
fn pair(
    before: &mut Vec<SeenDie>,
    after: &mut Vec<SeenDie>,
    fits: impl Fn(&SeenDie, &SeenDie) -> bool,
) -> Vec<(SeenDie, SeenDie)> {
    let mut pairs: Vec<_> = before.iter().flat_map(|was| after.iter().map(move |is| (*was, *is))).collect();
    pairs.retain(|(was, is)| fits(was, is));
    pairs.sort_by(|a, b| apart_mm(&a.0, &a.1).total_cmp(&apart_mm(&b.0, &b.1)));
    pairs.retain(|(was, is)| {
        let is_free = before.contains(was) && after.contains(is);
        if is_free {
            before.retain(|die| die != was);
            after.retain(|die| die != is);
        }
        is_free
    });
    pairs
}

/// Takes out all the dice that arrived, if they are two or more that have been slid along as one.
fn swept(before: &mut Vec<SeenDie>, after: &mut Vec<SeenDie>) -> Vec<(SeenDie, SeenDie)> {
    let Some(&first) = after.first().filter(|_| after.len() > 1) else { return Vec::new() };
    for origin in before.clone() {
        let is_slid = |was: &SeenDie, is: &SeenDie| {
            let slid = was.at.offset(0.0, first.at.x - origin.at.x, first.at.y - origin.at.y);
            was.value == is.value && slid.flat_distance_to(is.at) <= IN_FORMATION_MM
        };
        if pair(&mut before.clone(), &mut after.clone(), is_slid).len() == after.len() {
            return pair(before, after, is_slid);
        }
    }
    Vec::new()
}
