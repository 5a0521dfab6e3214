//! Plays the dice that the camera reads, and lets the players put a die right.

use std::cmp::Reverse;

use tablesight_core::geometry::{Spot, VisionFrame};
use tablesight_core::observation::SeenDie;
use tablesight_games::{Awaiting, Gesture, Input, Offer, Refusal};

use super::Referee;
use crate::interpret::Deed;
use crate::log::{Cause, DiceSource, Entry};
use crate::throws::{DiceOnTable, Meaning, Purpose, ThrownDie};

/// The latest roll of camera dice, with all that was played for it.
#[derive(Clone)]
pub(super) struct PlayedRoll {
    /// How many steps stood before it, and before its last decision.
    keep: usize,
    decided_at: usize,
    deeds: Vec<Deed>,
    /// Where each die's face is among the deeds, by throw: in the roll itself, or in a reroll.
    sources: Vec<Vec<FaceSource>>,
}

#[derive(Clone, Copy)]
struct FaceSource {
    deed: usize,
    throw: usize,
    die: usize,
}

impl PlayedRoll {
    fn face_mut(&mut self, throw: usize, die: usize) -> Option<&mut u16> {
        let FaceSource { deed, throw, die } = *self.sources.get(throw)?.get(die)?;
        let Deed::Play(Input::Rolled(faces)) = &mut self.deeds[deed] else { return None };
        faces[throw].get_mut(die)
    }

    pub fn can_swap(&self) -> bool {
        matches!(&self.sources[..], [first, second] if first.len() == second.len())
    }
}

impl Referee {
    /// Takes in the dice at rest, after the pieces. `None` if the camera is not reading them.
    pub fn observe_dice(&mut self, dice: Option<&[SeenDie<VisionFrame>]>) {
        let transform = self.game_from_vision();
        let dice = dice.filter(|_| self.reads_dice());
        let handful = self.dice.update(dice.map(|dice| dice.iter().map(|die| die.in_frame(&transform)).collect()));
        self.forget_dice_that_were_taken_back();
        if !handful.is_empty() && !self.restoring && self.scan.is_none() {
            self.entries.push(Entry::Thrown(handful.iter().map(|die| die.seen).collect()));
            self.take_handful(handful);
        }
        self.settle();
    }

    pub(super) fn reads_dice(&self) -> bool {
        self.start.dice() == DiceSource::Camera && !self.no_camera
    }

    pub(super) fn meaning_of_dice(&self) -> Meaning {
        self.interpreter().meaning_of(self.game(), &self.open, &self.dice)
    }

    /// A die that was picked up still counts if it has surely been read, for a roll that is surely being made.
    fn forget_dice_that_were_taken_back(&mut self) {
        let counted: Vec<ThrownDie> = match self.meaning_of_dice() {
            Meaning::Roll(purpose) if purpose.deeds.is_empty() => purpose.deal.sides.concat(),
            Meaning::Roll(purpose) => purpose.settled_dice().copied().collect(),
            Meaning::Either(purposes) => purposes[0].settled_dice().copied().collect(),
            Meaning::None => Vec::new(),
        };
        self.dice.keep(|die| die.is_lying || die.seen.sure && counted.contains(die));
    }

    /// Earlier dice that make no roll with this handful were a false start, unless it is the one that does not fit.
    fn take_handful(&mut self, handful: Vec<ThrownDie>) {
        self.dice.handfuls.push(handful);
        self.dice.pushed_alone = None;
        let all = self.dice.handfuls.clone();
        let mut chosen = None;
        for first in 0..all.len() {
            self.dice.handfuls = all[first..].to_vec();
            match self.meaning_of_dice() {
                Meaning::None => {}
                Meaning::Roll(purpose) if purpose.is_far_fetched() => chosen = chosen.or(Some(first)),
                // Only a roll that is plainly one outweighs a far-fetched one with more of the dice.
                Meaning::Roll(purpose) if chosen.is_some() && !purpose.is_complete() => {}
                _ => {
                    chosen = Some(first);
                    break;
                }
            }
            // Those of an awaited roll were no false start.
            if matches!(self.game().awaiting(), Awaiting::Chance(_)) {
                break;
            }
        }
        if let Some(first) = chosen {
            self.dice.handfuls = all[first..].to_vec();
            self.stray_dice.clear();
            return;
        }
        self.dice.handfuls = all;
        self.stray_dice = self.dice.handfuls.pop().into_iter().flatten().map(|die| die.seen).collect();
        self.stray_dice.retain(|die| die.sure);
    }

    /// Plays a roll that has all its dice, or declines a reroll whose dice are gathered. Says whether it did.
    pub(super) fn play_dice(&mut self) -> bool {
        match self.meaning_of_dice() {
            Meaning::Roll(purpose) if purpose.is_complete() && purpose.unsure_die().is_none() => {
                self.play_roll(*purpose)
            }
            _ => self.dice.handfuls.is_empty() && self.decline_gathered_reroll(),
        }
    }

    fn play_roll(&mut self, mut purpose: Purpose) -> bool {
        // So that the log does not depend on the order in which they were found.
        for side in &mut purpose.deal.sides {
            side.sort_by_key(|die| Reverse(die.seen.value));
        }
        let keep = self.history.steps().count();
        let earlier = self.correctable_roll().filter(|_| purpose.is_reroll()).cloned();
        let mut deeds = purpose.deeds.clone();
        deeds.push(Deed::Play(Input::Rolled(purpose.deal.faces())));
        self.dice.handfuls.clear();
        if self.perform(Cause::Decision, &deeds).is_err() {
            return false;
        }
        if let Some(Gesture::Reroll { throw, die, face }) = purpose.offer.map(|offer| offer.gesture) {
            let picked_up = self.dice.played.get_mut(throw).into_iter().flatten();
            if let Some(picked_up) = { picked_up }.find(|old| old.seen.value == face && !old.is_lying) {
                *picked_up = purpose.deal.sides[0][0];
            }
            self.played_roll = earlier.map(|mut roll| {
                roll.deeds.extend(deeds);
                roll.sources[throw][die] = FaceSource { deed: roll.deeds.len() - 1, throw: 0, die: 0 };
                PlayedRoll { decided_at: keep, ..roll }
            });
        } else {
            let deed = deeds.len() - 1;
            let sides = purpose.deal.sides.iter().enumerate();
            let sources =
                sides.map(|(throw, dice)| (0..dice.len()).map(|die| FaceSource { deed, throw, die }).collect());
            self.played_roll = Some(PlayedRoll { keep, decided_at: keep, deeds, sources: sources.collect() });
            self.dice.played = purpose.deal.sides;
            self.dice.played.iter_mut().for_each(|side| side.retain(|die| die.is_lying));
        }
        true
    }

    fn decline_gathered_reroll(&mut self) -> bool {
        let Awaiting::Decide { offers, .. } = self.game().awaiting() else { return false };
        let is_gathered = offers
            .iter()
            .any(|offer| matches!(offer.gesture, Gesture::Reroll { throw, .. } if self.dice.are_gathered(throw)));
        let keeping = offers.iter().find(|offer| offer.gesture == Gesture::GoOn);
        let Some(keeping) = keeping.filter(|_| is_gathered && self.person_decides()) else { return false };
        let deed = Deed::guess(keeping);
        let decided_at = self.history.steps().count();
        let earlier = self.correctable_roll().cloned();
        self.played_roll =
            earlier.map(|roll| PlayedRoll { decided_at, deeds: [roll.deeds, vec![deed.clone()]].concat(), ..roll });
        self.perform(Cause::Decision, &[deed]).is_ok()
    }

    /// While nothing has been decided since.
    pub(super) fn correctable_roll(&self) -> Option<&PlayedRoll> {
        self.played_roll.as_ref().filter(|roll| self.history.undo() == Some(Entry::Rewind { keep: roll.decided_at }))
    }

    /// The dice on the table no longer belong to any roll.
    pub(super) fn forget_throws(&mut self) {
        self.dice.handfuls.clear();
        self.dice.played.clear();
        self.stray_dice.clear();
    }

    pub(super) fn stop_reading_dice(&mut self) {
        self.forget_throws();
        self.dice = DiceOnTable::default();
    }

    pub(super) fn name_die(&mut self, at: Option<Spot>, face: Option<u16>) -> Result<(), Refusal> {
        Refusal::unless(face.is_none_or(|face| (1..=6).contains(&face)), || "A die shows 1 to 6.".into())?;
        let Some(at) = at else {
            let value = face.ok_or_else(|| Refusal("Say what the die shows.".into()))?;
            // It was missed from the last handful, so it looks like the rest of that.
            let colour = self.dice.handfuls.iter().flatten().last().map_or([0; 3], |die| die.seen.colour);
            let seen = SeenDie { at: Spot::default(), value, sure: true, colour, edge_px: 0.0 };
            self.take_handful(vec![ThrownDie { seen, is_lying: false, may_be_old: false }]);
            return Ok(());
        };
        let die = self.dice.unsure_at(at).ok_or_else(|| Refusal("No die there is in doubt.".into()))?;
        match face {
            Some(value) => die.seen = SeenDie { value, sure: true, ..die.seen },
            None => {
                let named = *die;
                self.dice.keep(|die| *die != named);
            }
        }
        Ok(())
    }

    /// A die that may be rerolled, and has either been pushed or been thrown and shown the same again.
    pub(super) fn doubtful_reroll(&self) -> Option<SeenDie> {
        let (side, index) = self.dice.pushed_alone?;
        let die = self.dice.played.get(side)?.get(index).filter(|die| die.is_lying)?.seen;
        let Awaiting::Decide { offers, .. } = self.game().awaiting() else { return None };
        let is_its_reroll = |offer: &Offer| match offer.gesture {
            Gesture::Reroll { throw, face, .. } => throw == side && face == die.value,
            _ => false,
        };
        (self.person_decides() && offers.iter().any(is_its_reroll)).then_some(die)
    }

    pub(super) fn settle_doubtful_reroll(&mut self, was_thrown: bool) -> Result<(), Refusal> {
        let in_doubt = self.doubtful_reroll().zip(self.dice.pushed_alone.take());
        let (seen, (side, index)) = in_doubt.ok_or_else(|| Refusal("No reroll is in doubt.".into()))?;
        if was_thrown {
            self.dice.played[side][index].is_lying = false;
            self.take_handful(vec![ThrownDie { seen, is_lying: true, may_be_old: false }]);
        }
        Ok(())
    }

    pub(super) fn correct_die(&mut self, throw: usize, die: usize, face: u16) -> Result<(), Refusal> {
        self.play_roll_again(|roll| {
            *roll.face_mut(throw, die).filter(|_| (1..=6).contains(&face))? = face;
            Some(())
        })
    }

    pub(super) fn swap_dice(&mut self) -> Result<(), Refusal> {
        self.play_roll_again(|roll| {
            let deed = roll.sources.iter().flatten().map(|source| source.deed).min().filter(|_| roll.can_swap())?;
            let Deed::Play(Input::Rolled(faces)) = &mut roll.deeds[deed] else { return None };
            faces.reverse();
            roll.deeds.truncate(deed + 1);
            Some(())
        })
    }

    fn play_roll_again(&mut self, change: impl FnOnce(&mut PlayedRoll) -> Option<()>) -> Result<(), Refusal> {
        let refusal = || Refusal("Those dice can no longer be changed. Undo goes back to them.".into());
        let mut roll = self.correctable_roll().ok_or_else(refusal)?.clone();
        change(&mut roll).ok_or_else(refusal)?;
        let played = std::mem::take(&mut self.dice.played);
        self.jump(vec![Entry::Rewind { keep: roll.keep }], "")?;
        self.dice.played = played;
        // With other faces, a reroll may no longer be on offer.
        let mut game = self.game().clone();
        let possible = roll.deeds.iter().take_while(|deed| deed.apply(&mut game).is_ok()).count();
        roll.deeds.truncate(possible);
        let first = roll.sources.iter().flatten().map(|source| source.deed).min().unwrap_or_default();
        for (throw, sources) in roll.sources.iter_mut().enumerate() {
            for (die, source) in sources.iter_mut().enumerate().filter(|(_, source)| source.deed >= possible) {
                *source = FaceSource { deed: first, throw, die };
            }
        }
        let decided_at = self.history.steps().count();
        self.perform(Cause::Decision, &roll.deeds)?;
        self.played_roll = (first < possible).then_some(PlayedRoll { decided_at, ..roll });
        Ok(())
    }
}
