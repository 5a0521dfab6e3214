//! What to say and what can be pressed, for each thing that a game awaits.

use tablesight_core::table::{Face, PieceId};
use tablesight_core::text::capitalised;
use tablesight_games::{
    Amendment, Awaiting, Correction, Die, Gesture, Icon, Mark, Offer, Plan, Reveal, Roll, Seat, Shape, Tone,
};

use super::Referee;
use crate::command::Command;
use crate::computer::Decider;
use crate::log::DiceSource;
use crate::seen_pieces::is_face_down;
use crate::selection::Selection;
use crate::view::{Button, View};

/// A die with more faces than this has its number typed.
const MOST_FACE_BUTTONS: u16 = 20;

fn go_on(label: &str) -> Button {
    Button::new(label, Icon::Next, Command::GoOn)
}

impl Referee {
    pub(super) fn add_choices(&self, view: &mut View, selection: &Selection) {
        if self.restoring {
            let left = view.ghosts.iter().filter(|ghost| !ghost.done).count();
            let has_secrets =
                view.ghosts.iter().any(|ghost| is_face_down(&ghost.piece) && !ghost.piece.id.is_one_sided());
            let secrets = if has_secrets { " Shuffle the unused tokens and keep them face down." } else { "" };
            view.prompt = format!("Put each piece in its ring: {left} to go.{secrets}");
            view.guesses.clear();
            view.buttons.push(go_on("Carry on"));
            return;
        }
        match self.game().awaiting() {
            Awaiting::Decide { seat, offers } => match &self.decider {
                Decider::Person => {
                    view.can_hint = !self.only_measures;
                    view.needs_press =
                        !self.only_measures && !offers.iter().any(|offer| self.can_be_done_on_table(&offer.gesture));
                    self.add_offers(view, seat, offers, selection);
                }
                Decider::Thinking(_) => {
                    view.thinking = true;
                    view.prompt = "The computer is thinking.".into();
                }
                Decider::Planned(plan) => self.add_plan(view, plan, &offers),
                Decider::Failed(why) => {
                    view.prompt = "The computer could not choose.".into();
                    view.notice = Some(format!("{}. The game is as it was.", capitalised(why)));
                    view.needs_press = true;
                    view.buttons.push(go_on("Try again"));
                    view.buttons.push(Button::new(
                        "Let a person play",
                        Icon::Yes,
                        Command::Seat { seat, computer: None },
                    ));
                }
            },
            Awaiting::Chance(roll) => self.add_dice(view, roll, selection),
            Awaiting::Reveal(reveal) if reveal.private => self.add_scan(view, &reveal),
            Awaiting::Reveal(reveal) => self.add_flip(view, &reveal, selection),
            Awaiting::Chore(chore) => {
                view.prompt = chore.text;
                view.buttons.push(go_on(if self.start.practice { "Move it for me" } else { "It is there" }));
            }
            Awaiting::Over(_) => {}
        }
        view.needs_press |= self.no_camera && !self.only_measures && !view.buttons.is_empty();
        if let Some(piece) = selection.aiming {
            view.prompt = format!("Show me where {} goes.", self.name_of(piece));
        }
    }

    fn can_be_done_on_table(&self, gesture: &Gesture) -> bool {
        match gesture {
            Gesture::Press | Gesture::Pass | Gesture::GoOn => false,
            Gesture::Throw | Gesture::Reroll { .. } => self.reads_dice(),
            _ => true,
        }
    }

    /// The enemies' screen dice, and what the computer does with no piece, need nobody.
    pub(super) fn automatic(&self, view: &View) -> Option<Command> {
        let is_enemy_turn = view.game.turn.is_none() && view.game.round > 0;
        let is_on_screen = self.start.dice() == DiceSource::Screen;
        let is_automatic = match (self.game().awaiting(), &self.decider) {
            (Awaiting::Decide { .. }, Decider::Planned(_)) => view.needs_press && !self.no_camera,
            (Awaiting::Chance(_) | Awaiting::Decide { .. }, Decider::Person) => is_enemy_turn && is_on_screen,
            _ => false,
        };
        let button = view.buttons.first().filter(|_| is_automatic && !view.can_redo && !self.restoring)?;
        Some(button.command.clone())
    }

    fn add_plan(&self, view: &mut View, plan: &Plan, offers: &[Offer]) {
        let is_done_by_hand =
            |offer: &Offer| offer.action == plan.action && matches!(offer.gesture, Gesture::Flip(_) | Gesture::Take(_));
        view.prompt = format!("The computer plays: {}", plan.why);
        view.marks.extend(plan.marks.iter().cloned());
        view.needs_press = plan.moves.is_none() && !offers.iter().any(is_done_by_hand);
        view.buttons.push(go_on(if plan.moves.is_some() && !self.start.practice { "It is there" } else { "Do it" }));
    }

    /// Only the selected piece's offers, if it has any.
    fn add_offers(&self, view: &mut View, seat: Seat, mut offers: Vec<Offer>, selection: &Selection) {
        let chosen = selection.aiming.or(selection.piece);
        if chosen.is_some() && offers.iter().any(|offer| offer.actor == chosen) {
            offers.retain(|offer| offer.actor.is_none() || offer.actor == chosen);
        }
        let moves = || {
            offers.iter().filter_map(|offer| match &offer.gesture {
                Gesture::Move(piece, region) => Some((*piece, region)),
                _ => None,
            })
        };
        let focus = [chosen, view.game.active].into_iter().flatten().find(|id| moves().any(|(piece, _)| piece == *id));
        let shown = moves().filter(|(piece, _)| focus.is_none_or(|focus| focus == *piece));
        view.marks.extend(shown.map(|(_, region)| Mark::new(Shape::Region(region.clone()), Tone::Seat(seat), "")));
        view.buttons.extend(offers.into_iter().map(|offer| match offer.gesture {
            Gesture::Flip(token) if self.start.practice => {
                Button { command: Command::Flip(token), ..Button::of_offer(offer) }
            }
            _ => Button::of_offer(offer),
        }));
    }

    fn add_dice(&self, view: &mut View, roll: Roll, selection: &Selection) {
        view.needs_press = true;
        let mut pending_roll = selection.pending_roll(roll);
        let by_hand = pending_roll.roll.by_hand();
        pending_roll.next = pending_roll.next.filter(|_| by_hand.unwrap_or(self.start.real_dice));
        if let Some(next) = pending_roll.next {
            let throw = &pending_roll.roll.throws[next];
            let which = if throw.count > 1 {
                format!("die {} of {}", pending_roll.entered[next].len() + 1, throw.count)
            } else if by_hand.is_some() {
                "the card".into()
            } else {
                "the die".into()
            };
            view.prompt = match pending_roll.roll.throws.len() {
                1 => format!("{} What does {which} show?", pending_roll.roll.why),
                _ => format!("{} {}: what does {which} show?", pending_roll.roll.why, throw.label),
            };
            let faces: Vec<_> = match &throw.die {
                die if die.sides() > MOST_FACE_BUTTONS => Vec::new(),
                Die::Numbered(sides) => (1..=*sides).map(|face| (Icon::Dice, face.to_string())).collect(),
                Die::Pictured(faces) => faces.clone(),
            };
            let distinct =
                faces.iter().zip(1..).filter(|(picture, face)| !faces[..usize::from(*face) - 1].contains(picture));
            view.buttons.extend(distinct.map(|((icon, label), face)| Button::new(label, *icon, Command::Die(face))));
            view.buttons.extend(pending_roll.roll.verdicts.iter().enumerate().map(|(index, verdict)| Button {
                odds: verdict.odds,
                ..Button::new(&verdict.label, verdict.icon, Command::Verdict(index))
            }));
        } else if by_hand.is_some() {
            view.buttons.push(Button::new("Draw a card", Icon::Card, Command::Roll));
        } else {
            view.buttons.push(Button::new("Roll", Icon::Dice, Command::Roll));
        }
        view.pending_roll = Some(pending_roll);
    }

    fn add_scan(&self, view: &mut View, reveal: &Reveal) {
        let is_dealt = reveal.pieces.iter().all(|token| self.start.dealt(*token).is_some());
        if is_dealt && self.scan.as_ref().is_none_or(|scan| scan.peek.is_none()) {
            view.prompt = "Everyone else, close your eyes! Then look at the token.".into();
            view.buttons.extend(flip_buttons("Look", Icon::Scan, &reveal.pieces));
        } else if self.start.computers.contains_key(&reveal.seat) {
            view.prompt = "Close your eyes, show the camera the token's face, then turn it back.".into();
        }
        view.buttons.push(go_on(&reveal.decline));
    }

    fn add_flip(&self, view: &mut View, reveal: &Reveal, selection: &Selection) {
        let interpreter = self.interpreter();
        let pocketed = interpreter.was_pocketed(reveal, &self.open);
        view.needs_press = pocketed.is_some();
        let selected = selection.piece.filter(|id| reveal.pieces.contains(id));
        let unseen = reveal.pieces.iter().copied().find(|id| !interpreter.shows_its_back(*id));
        if self.start.practice {
            view.buttons.extend(flip_buttons("Turn it over", Icon::Token(Face::Down), &reveal.pieces));
        } else if let Some(piece) = selected.or(pocketed).or(unseen) {
            view.prompt = if pocketed.is_some() {
                "What was on the token?"
            } else {
                "If you turned the token over, what was on it?"
            }
            .into();
            view.buttons.extend(reveal.answers.iter().map(|answer| Button {
                target: Some(piece),
                ..Button::new(&answer.label, Icon::Token(answer.face), Command::Answer { piece, face: answer.face })
            }));
        } else {
            let token = reveal.pieces.first().copied();
            view.buttons.push(Button::new("I turned it over", Icon::Token(Face::Down), Command::Select(token)));
        }
        view.buttons.push(Button::new(&reveal.decline, Icon::No, Command::GoOn));
        // Leaving the token alone costs no press: the same player's next action can be chosen at once.
        let later = self.beyond();
        if let ([_], Awaiting::Decide { seat, mut offers }) = (&later.deeds[..], later.game.awaiting())
            && seat == reveal.seat
        {
            offers.retain(|offer| !matches!(offer.gesture, Gesture::Flip(token) if reveal.pieces.contains(&token)));
            self.add_offers(view, seat, offers, selection);
        }
    }

    pub(super) fn corrections(&self, selected: Option<PieceId>) -> Vec<Button> {
        let correct =
            |correction: Correction| Button::new(correction.label, Icon::Yes, Command::Correct(correction.facts));
        let mut buttons: Vec<_> = self.game().corrections(selected).into_iter().map(correct).collect();
        if let Some(id) = selected {
            let is_known = self.game().pieces().iter().any(|piece| piece.id == id);
            if let Some(seen) = self.seen_pieces.get(id).filter(|_| !self.no_camera) {
                let label = if is_known { "It belongs where it stands" } else { "Bring it into the game" };
                buttons.push(Button::new(label, Icon::Move, Command::Place(seen.clone())));
            }
            let removal = self.game().clone().amend(&Amendment::Remove(id)).into_iter().map(|event| event.fact);
            let removal = Command::Correct(removal.collect());
            if is_known && buttons.iter().all(|button| button.command != removal) {
                buttons.push(Button::new("Take it out of the game", Icon::Exit, Command::Remove(id)));
            }
        }
        buttons
    }
}

fn flip_buttons(label: &str, icon: Icon, tokens: &[PieceId]) -> impl Iterator<Item = Button> {
    tokens.iter().map(move |&token| Button { target: Some(token), ..Button::new(label, icon, Command::Flip(token)) })
}
