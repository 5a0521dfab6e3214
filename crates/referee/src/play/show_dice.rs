//! What the view says of the dice that the camera reads.

use tablesight_core::observation::SeenDie;
use tablesight_games::{Awaiting, Icon, Mark, Roll, Shape, Tone};

use super::Referee;
use crate::command::Command;
use crate::throws::{Meaning, Purpose};
use crate::view::{Button, PendingRoll, Question, View};

const RING_MM: f64 = 16.0;

impl Referee {
    /// The question about them, if there is one.
    pub(super) fn dice_question(&self) -> Option<Question> {
        match self.meaning_of_dice() {
            Meaning::Roll(purpose) => purpose.unsure_die().map(|die| what_does_it_show(&die.seen)),
            Meaning::Either(purposes) if purposes[0].settled_dice().next().is_some() => Some(Question {
                text: "What are those dice for?".into(),
                marks: purposes[0].settled_dice().map(|die| ring(&die.seen, Tone::Doubt, "")).collect(),
                buttons: purposes.into_iter().filter_map(|purpose| purpose.offer).map(Button::of_offer).collect(),
                close_up: None,
            }),
            _ => self.doubtful_reroll().as_ref().map(was_it_thrown),
        }
    }

    pub(super) fn add_camera_dice(&self, view: &mut View) {
        let correctable = self.correctable_roll().filter(|_| !view.game.dice.is_empty());
        view.can_correct_dice = correctable.is_some();
        view.can_swap_dice = correctable.is_some_and(|roll| roll.can_swap());
        if !self.reads_dice() || self.restoring {
            return;
        }
        let is_lying = |die: &&SeenDie| self.dice.lying().contains(die);
        let stray: Vec<_> = self.stray_dice.iter().filter(is_lying).collect();
        view.marks.extend(stray.iter().map(|die| ring(die, Tone::Quiet, "")));
        let awaited = match self.game().awaiting() {
            Awaiting::Chance(roll) if roll.has_ordinary_dice() => Some(roll),
            _ => None,
        };
        if !stray.is_empty() && view.notice.is_none() {
            let dice = if stray.len() == 1 { "That die does".into() } else { format!("Those {} dice do", stray.len()) };
            let advice = if awaited.is_some() { "Throw again, one side at a time." } else { "Nothing has changed." };
            view.notice = Some(format!("{dice} not fit what comes next. {advice}"));
        }
        match (self.meaning_of_dice(), awaited) {
            (Meaning::Roll(purpose), _) => show_roll(view, &purpose),
            (_, Some(roll)) => ask_for_throw(view, vec![Vec::new(); roll.throws.len()], roll),
            _ => {}
        }
    }
}

fn show_roll(view: &mut View, purpose: &Purpose) {
    for (throw, dice) in purpose.roll.throws.iter().zip(&purpose.deal.sides) {
        let read = dice.iter().filter(|die| die.is_lying && die.seen.sure);
        let tone = throw.seat.map_or(Tone::Danger, Tone::Seat);
        view.marks.extend(read.map(|die| ring(&die.seen, tone, &die.seen.value.to_string())));
    }
    let sure = purpose.deal.sides.iter().map(|dice| dice.iter().filter(|die| die.seen.sure).map(|die| die.seen.value));
    ask_for_throw(view, sure.map(Iterator::collect).collect(), purpose.roll.clone());
}

fn ask_for_throw(view: &mut View, entered: Vec<Vec<u16>>, roll: Roll) {
    let next = roll.throws.iter().zip(&entered).position(|(throw, entered)| entered.len() < throw.count);
    if let Some(next) = next {
        let throw = &roll.throws[next];
        let missing = throw.count - entered[next].len();
        let dice = match (missing, entered[next].is_empty()) {
            (1, true) => "one die".into(),
            (_, true) => format!("{missing} dice"),
            (_, false) => format!("{missing} more"),
        };
        view.prompt = format!("{} {}: throw {dice}.", roll.why, throw.label);
    }
    view.needs_press = false;
    view.pending_roll = Some(PendingRoll { roll, entered, next });
}

fn what_does_it_show(die: &SeenDie) -> Question {
    let name = |face: Option<u16>| Command::NameDie { at: Some(die.at), face };
    let faces = (1..=6).map(|face| Button::new(face.to_string(), Icon::Dice, name(Some(face))));
    Question {
        text: "What does this die show? Or throw it again.".into(),
        buttons: faces.chain([Button::new("It is not a die", Icon::No, name(None))]).collect(),
        marks: vec![ring(die, Tone::Doubt, "?")],
        close_up: Some(die.at),
    }
}

fn was_it_thrown(die: &SeenDie) -> Question {
    Question {
        text: format!("Did you throw that die again? It still shows {}.", die.value),
        buttons: vec![
            Button::new("Yes, we threw it", Icon::Dice, Command::WasReroll(true)),
            Button::new("No, it was pushed", Icon::No, Command::WasReroll(false)),
        ],
        marks: vec![ring(die, Tone::Doubt, "?")],
        close_up: None,
    }
}

fn ring(die: &SeenDie, tone: Tone, label: &str) -> Mark {
    Mark::new(Shape::Ring { centre: die.at, radius_mm: RING_MM }, tone, label)
}
