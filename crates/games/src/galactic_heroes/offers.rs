//! What the game is waiting for, with a label and odds on every button.

use tablesight_core::table::{Face, PieceId};
use tablesight_core::text::{capitalised, listed};

use super::actions::{Action, HeroDeed};
use super::config::FACES;
use super::encounters::Hazard;
use super::pending::{Newcomer, Pending};
use super::state::{GalacticHeroes, Hero};
use super::trial::{Trial, TrialResult};
use crate::{
    Answer, Awaiting, Chore, GameRules, Gesture, Icon, Offer, Region, Request, Reveal, Roll, RollRequest, Task, Throw,
    Verdict,
};

pub fn awaiting(game: &GalacticHeroes) -> Awaiting<Action> {
    match game.request() {
        Request::Over(outcome) => Awaiting::Over(outcome),
        Request::Decision(seat) => Awaiting::Decide { seat, offers: game.offers() },
        Request::Roll(roll) => Awaiting::Chance(game.roll_for(game.pending.last(), roll)),
        Request::Reveal(tokens) => Awaiting::Reveal(game.reveal(tokens)),
        Request::Chore(task) => Awaiting::Chore(Chore { text: game.chore_words(&task), task }),
    }
}

fn verdict(label: impl Into<String>, icon: Icon) -> Verdict {
    Verdict { label: label.into(), icon, odds: None }
}

fn thrown_for(throws: Vec<Throw>, pieces: impl Iterator<Item = PieceId>) -> Vec<Throw> {
    throws.into_iter().zip(pieces).map(|(throw, piece)| Throw { piece: Some(piece), ..throw }).collect()
}

impl GalacticHeroes {
    fn offers(&self) -> Vec<Offer<Action>> {
        let mut offers: Vec<_> = self.legal_actions().into_iter().map(|action| self.offer(action)).collect();
        if let Some(best_answer) = offers.first_mut().filter(|_| !self.pending.is_empty()) {
            best_answer.advised = true;
        }
        offers
    }

    fn offer(&self, action: Action) -> Offer<Action> {
        let icon = match action {
            Action::Move(_) => Icon::Move,
            Action::Do { deed, .. } => deed.sign().1,
            Action::Reroll(_) => Icon::Dice,
            Action::DropIt => Icon::Token(Face::C),
            Action::GetOut => Icon::Vehicle,
            Action::Leave => Icon::Exit,
            Action::Decline => Icon::No,
            Action::EndTurn => Icon::Next,
        };
        let mut offer = Offer::press(action.clone(), self.action_words(&action), icon);
        offer.odds = self.chance_of(&action);
        match action {
            Action::Move(to) => {
                offer.actor = self.moved_by(to.id).map(Hero::id);
                if let Some((piece, radius_mm)) = self.stride_of(to.id) {
                    offer.gesture = Gesture::Move(piece.id, Region::Disc { centre: piece.at, radius_mm });
                }
            }
            Action::Do { hero, deed } => {
                let reach = self.hero(hero).and_then(|hero| self.permits(hero, deed).ok());
                offer.actor = Some(hero);
                offer.target = deed.target();
                offer.too_close_to_call = reach.is_some_and(|reach| reach.too_close_to_call);
                offer.gesture = match deed {
                    HeroDeed::Flip(token) => Gesture::Flip(token),
                    HeroDeed::PickUp(token) => Gesture::Take(token),
                    HeroDeed::Leave => Gesture::Leave(Some(hero)),
                    HeroDeed::Recover => Gesture::StandUp(hero),
                    _ if deed.skill().is_some() => Gesture::Throw,
                    _ => Gesture::Press,
                };
            }
            Action::Leave => offer.gesture = Gesture::Leave(None),
            Action::Reroll(die) => {
                if let Some((trial, throw)) = self.trial().and_then(|trial| Some((trial, trial.reroller()?))) {
                    offer.gesture = Gesture::Reroll { throw, die, face: trial.sides[throw].faces[die] };
                }
            }
            Action::Decline => offer.gesture = Gesture::GoOn,
            Action::EndTurn if self.active.is_some() => offer.gesture = Gesture::EndTurn,
            Action::EndTurn => offer.gesture = Gesture::Pass,
            Action::DropIt | Action::GetOut => {}
        }
        offer
    }

    /// The words for the roll that a step requests.
    pub(super) fn roll_for(&self, step: Option<&Pending>, request: RollRequest) -> Roll {
        let if_forgotten = match step {
            Some(Pending::Trial(trial)) => {
                trial.endings().iter().position(|ending| *ending == TrialResult::Nothing).into_iter().collect()
            }
            _ => (0..request.verdicts).collect(),
        };
        Roll { if_forgotten, ..self.roll_words(step, request) }
    }

    fn roll_words(&self, step: Option<&Pending>, request: RollRequest) -> Roll {
        let throws = |labels: Vec<String>| {
            labels.into_iter().zip(&request.dice).map(|(label, dice)| Throw::numbered(label, *dice)).collect()
        };
        match step {
            Some(Pending::Opening(among)) => {
                let players: Vec<_> = among.iter().map(|seat| self.player(*seat)).collect();
                let verdicts =
                    players.iter().map(|player| verdict(format!("{player} goes first"), Icon::Star)).collect();
                Roll::of_dice("Roll two dice each. The highest total goes first.", throws(players), verdicts)
            }
            Some(Pending::RollOff { enemy, among }) => {
                let names: Vec<_> = among.iter().map(|hero| self.name(*hero)).collect();
                let tied = listed(&names);
                let enemy = self.name(*enemy);
                let why = format!("{tied} are equally near {enemy}. Roll a die each: it goes for the lowest.");
                let verdicts = names.iter().map(|name| verdict(format!("It goes for {name}"), Icon::Ranged)).collect();
                Roll::of_dice(why, thrown_for(throws(names), among.iter().copied()), verdicts)
            }
            Some(Pending::Trial(trial)) => {
                let rollers = trial.throws().into_iter().map(|(piece, _)| capitalised(&self.name(piece))).collect();
                let why = match trial.side_rerolling() {
                    Some(_) => "Roll that die again.".into(),
                    None => self.trial_words(trial),
                };
                let pieces = trial.throws().into_iter().map(|(piece, _)| piece);
                Roll::of_dice(why, thrown_for(throws(rollers), pieces), self.trial_verdicts(trial))
            }
            _ => Roll::of_dice(
                format!("Roll for the main loot. Up to {} is data, and more is physical.", self.loot_die() / 2),
                throws(vec!["Main loot".into()]),
                vec![verdict("Data", Icon::Download), verdict("Physical", Icon::Loot)],
            ),
        }
    }

    fn trial_verdicts(&self, trial: &Trial) -> Vec<Verdict> {
        let chances = trial.chances();
        let verdict = |ending: &TrialResult| {
            let (icon, odds) = match ending {
                TrialResult::Success => (Icon::Yes, chances.success),
                TrialResult::Nothing => (Icon::No, 1.0 - chances.success - chances.explosion),
                TrialResult::Explosion => (Icon::Stunned, chances.explosion),
            };
            Verdict { label: self.ending_words(trial, *ending), icon, odds: Some(odds).filter(|_| !trial.is_rolled()) }
        };
        trial.endings().iter().map(verdict).collect()
    }

    fn reveal(&self, pieces: Vec<PieceId>) -> Reveal {
        let seat = self.seat_asked();
        if let Some(Pending::Scan { .. }) = self.pending.last() {
            return Reveal {
                seat,
                pieces,
                private: true,
                answers: Vec::new(),
                decline: "It is face down again".into(),
            };
        }
        let answers = FACES.map(|face| self.answer(face)).into();
        Reveal { seat, pieces, private: false, answers, decline: "Not flipped".into() }
    }

    fn answer(&self, face: Face) -> Answer {
        let arrival = match face {
            Face::A => Some(Newcomer::Enemy),
            Face::B => Some(Newcomer::Boss),
            _ => (face == Face::X && self.next_x() == Hazard::Prisoner).then_some(Newcomer::Prisoner),
        };
        let figures = arrival.map(|arrival| self.figures_for(arrival)).unwrap_or_default();
        Answer {
            face,
            label: self.face_words(face).into(),
            implied_by: figures.into_iter().map(PieceId::of_figure).collect(),
        }
    }

    pub(super) fn chore_words(&self, task: &Task) -> String {
        let name = task.pieces().first().map(|piece| self.name(piece.id)).unwrap_or_default();
        match self.pending.last() {
            Some(Pending::Bring { arrival: Newcomer::Enemy, .. }) => "Ambush! Put an enemy figure on the token.".into(),
            Some(Pending::Bring { arrival: Newcomer::Boss, .. }) => "It is the Boss! Put the Boss on the token.".into(),
            Some(Pending::Bring { arrival: Newcomer::Prisoner, .. }) => {
                "A prisoner! Put a prisoner figure on the token.".into()
            }
            Some(Pending::Walk { target, attacks, .. }) => {
                let why = if *attacks { "to shoot at" } else { "towards" };
                format!("Move {name} into the ring, {why} {}, the nearest.", self.name(*target))
            }
            Some(Pending::Remove(_)) => format!("Take {name} off the table."),
            _ => format!("Put {name} in the ring."),
        }
    }
}
