//! What the game is waiting for, with a label and odds on every button.

use super::actions::{Action, Deed};
use super::config::FACES;
use super::facts::{Arrival, Step};
use super::resolve::Hazard;
use super::state::{GalacticHeroes, Hero, figure_at};
use super::trial::{Ending, Trial};
use crate::games::{
    Answer, Awaiting, Chore, Die, Gesture, Icon, Offer, Region, Reveal, Roll, Seat, Task, Throw, Verdict,
};
use crate::table::{Face, Piece, PieceId};
use crate::text::{capitalised, listed};

/// How near its ghost an enemy must stand after walking.
const WALK_MM: f64 = 35.0;
/// The hero who turned a token over is usually in the way, so a new figure need only be near it.
const ARRIVAL_MM: f64 = 100.0;

pub fn awaiting(game: &GalacticHeroes) -> Awaiting<Action> {
    let seat = game.seat_in_turn().unwrap_or(game.first);
    match (&game.outcome, game.steps.last()) {
        (Some(outcome), _) => Awaiting::Over(outcome.clone()),
        (None, Some(step)) => game.awaiting_step(step, seat),
        (None, None) => Awaiting::Decide { seat, offers: game.turn_offers(seat) },
    }
}

fn put(text: String, any_of: Vec<Piece>, within_mm: f64) -> Awaiting<Action> {
    Awaiting::Chore(Chore { text, task: Task::Put { any_of, within_mm } })
}

fn verdict(label: String, icon: Icon) -> Verdict {
    Verdict { label, icon, odds: None }
}

impl GalacticHeroes {
    pub(super) fn seat_of(&self, piece: PieceId) -> Option<Seat> {
        self.hero(piece)?.seat
    }

    fn turn_offers(&self, seat: Seat) -> Vec<Offer<Action>> {
        let mut squad: Vec<&Hero> = self.squad(seat).collect();
        squad.sort_by_key(|hero| self.active != Some(hero.id()));
        let mut offers: Vec<_> = squad.into_iter().flat_map(|hero| self.hero_offers(hero)).collect();
        offers.push(match self.ordered {
            Some(_) => Offer::press(Action::Decline, "Skip the extra action", Icon::No),
            None => Offer::press(Action::EndTurn, "End turn", Icon::Next),
        });
        offers
    }

    fn hero_offers(&self, hero: &Hero) -> Vec<Offer<Action>> {
        let mut offers = Vec::new();
        if self.has_actions(hero, 1).is_ok() && hero.is_able() {
            let (driven, walked) = (self.mover(hero, false), self.mover(hero, true));
            let ways = [(driven.0.id != hero.id()).then_some((driven, "Drive")), Some((walked, "Move"))];
            for ((piece, radius_mm), label) in ways.into_iter().flatten() {
                let label = if piece.id == hero.id() && hero.ride.is_some() { "Climb out and move" } else { label };
                let gesture = Gesture::Move(piece.id, Region::Disc { centre: piece.at, radius_mm });
                let at = self.terrain.play_area.as_ref().filter(|area| !area.contains(piece.at));
                let example = at.map_or(Some(piece.clone()), |area| self.approach(piece, area.centre(), radius_mm));
                let offer =
                    |to| Offer { gesture, actor: Some(hero.id()), ..Offer::press(Action::Move(to), label, Icon::Move) };
                offers.extend(example.map(offer));
            }
        }
        if self.has_actions(hero, 1).is_err() && !hero.card.officer && !hero.card.scout {
            return offers;
        }
        for (deed, reach) in
            self.deeds(hero).into_iter().filter(|(deed, _)| self.has_actions(hero, deed.cost()).is_ok())
        {
            let gesture = match deed {
                Deed::Flip(token) => Gesture::Flip(token),
                Deed::PickUp(token) => Gesture::Take(token),
                _ => Gesture::Press,
            };
            offers.push(Offer {
                gesture,
                actor: Some(hero.id()),
                target: deed.target(),
                odds: self.odds_of(hero, deed),
                too_close_to_call: reach.too_close_to_call,
                ..Offer::press(Action::Do { hero: hero.id(), deed }, capitalised(&self.deed_words(deed)), deed.sign().1)
            });
        }
        offers
    }

    pub(super) fn odds_of(&self, hero: &Hero, deed: Deed) -> Option<f64> {
        self.trial_for(hero, deed).map(|trial| trial.chances().success)
    }

    pub(super) fn awaiting_step(&self, step: &Step, seat: Seat) -> Awaiting<Action> {
        let throw = |label, seat, die, count| Throw { label, seat, die, count };
        match step {
            Step::Opening(among) => Awaiting::Chance(Roll {
                why: "Roll two dice each. The highest total goes first.".into(),
                throws: among.iter().map(|seat| throw(self.player(*seat), Some(*seat), Die::D6, 2)).collect(),
                verdicts: among
                    .iter()
                    .map(|seat| verdict(format!("{} goes first", self.player(*seat)), Icon::Star))
                    .collect(),
            }),
            Step::MainLoot => Awaiting::Chance(Roll {
                why: format!("Roll for the main loot. Up to {} is data, and more is physical.", self.loot_die() / 2),
                throws: vec![throw("Main loot".into(), None, Die::Numbered(self.loot_die()), 1)],
                verdicts: vec![verdict("Data".into(), Icon::Download), verdict("Physical".into(), Icon::Loot)],
            }),
            Step::RollOff { enemy, among } => {
                let names: Vec<_> = among.iter().map(|hero| self.name(*hero)).collect();
                let (tied, enemy) = (listed(&names), self.name(*enemy));
                Awaiting::Chance(Roll {
                    why: format!("{tied} are equally near {enemy}. Roll a die each: it goes for the lowest."),
                    throws: among.iter().map(|hero| throw(self.name(*hero), self.seat_of(*hero), Die::D6, 1)).collect(),
                    verdicts: names.iter().map(|name| verdict(format!("It goes for {name}"), Icon::Ranged)).collect(),
                })
            }
            Step::Trial(trial) => self.awaiting_trial(trial, seat),
            Step::Flip { tokens, .. } => Awaiting::Reveal(Reveal {
                seat,
                pieces: tokens.clone(),
                private: false,
                answers: FACES.map(|face| self.answer(face)).into(),
                decline: "Not flipped".into(),
            }),
            Step::Scan { token, .. } => {
                let (pieces, decline) = (vec![*token], "It is face down again".into());
                Awaiting::Reveal(Reveal { seat, pieces, private: true, answers: Vec::new(), decline })
            }
            Step::Bring { token, arrival } => {
                let at = self.chip(*token).map(|chip| chip.piece.at).unwrap_or_default();
                let text = match arrival {
                    Arrival::Enemy => "Ambush! Put an enemy figure on the token.",
                    Arrival::Boss => "It is the Boss! Put the Boss on the token.",
                    Arrival::Prisoner => "A prisoner! Put a prisoner figure on the token.",
                };
                put(
                    text.into(),
                    self.figures_for(*arrival).into_iter().map(|figure| figure_at(figure, at)).collect(),
                    ARRIVAL_MM,
                )
            }
            Step::Put { piece, within_mm } => {
                put(format!("Put {} in the ring.", self.name(piece.id)), vec![piece.clone()], *within_mm)
            }
            Step::Walk { enemy, target, attacks } => {
                let (name, target) = (self.name(enemy.id), self.name(*target));
                let why = if *attacks { "to shoot at" } else { "towards" };
                put(format!("Move {name} into the ring, {why} {target}, the nearest."), vec![enemy.clone()], WALK_MM)
            }
            Step::Remove(piece) => Awaiting::Chore(Chore {
                text: format!("Take {} off the table.", self.name(piece.id)),
                task: Task::Remove(piece.clone()),
            }),
            Step::Spoils { seat, .. } => self.question(step, *seat, "Be kind"),
            Step::Leave(_) => self.question(step, seat, "Stay"),
            Step::EnemyActs(_) => self.question(step, seat, "Go on"),
        }
    }

    fn question(&self, step: &Step, seat: Seat, no: &str) -> Awaiting<Action> {
        let offer = |action: Action| match action {
            Action::DropIt => Offer::press(action, "Drop it!", Icon::Token(Face::C)),
            Action::GetOut => Offer::press(action, "Get out!", Icon::Vehicle),
            Action::Leave => Offer::press(action, "Leave the table", Icon::Exit),
            _ => Offer::press(action, no, Icon::No),
        };
        let mut offers: Vec<_> = self.answers(step).into_iter().map(offer).collect();
        offers[0].advised = true;
        Awaiting::Decide { seat, offers }
    }

    fn answer(&self, face: Face) -> Answer {
        let arrival = match face {
            Face::A => Some(Arrival::Enemy),
            Face::B => Some(Arrival::Boss),
            _ => (face == Face::X && self.next_x() == Hazard::Prisoner).then_some(Arrival::Prisoner),
        };
        let figures = arrival.map(|arrival| self.figures_for(arrival)).unwrap_or_default();
        Answer {
            face,
            label: self.face_words(face).into(),
            implied_by: figures.into_iter().map(PieceId::of_figure).collect(),
        }
    }

    fn awaiting_trial(&self, trial: &Trial, seat: Seat) -> Awaiting<Action> {
        if let Some(side) = trial.reroller() {
            let (faces, advised) = (&trial.sides[side].faces, trial.advised_reroll(side));
            let distinct = (0..faces.len()).filter(|die| !faces[..*die].contains(&faces[*die]));
            let offer = |die: Option<usize>| Offer {
                odds: Some(trial.prospects(side, die)),
                advised: die == advised,
                ..match die {
                    Some(die) => Offer::press(Action::Reroll(die), format!("Reroll the {}", faces[die]), Icon::Dice),
                    None => Offer::press(Action::Decline, "Keep the dice", Icon::No),
                }
            };
            let mut offers: Vec<_> = distinct.map(Some).chain([None]).map(offer).collect();
            offers.sort_by_key(|offer| !offer.advised);
            return Awaiting::Decide { seat: self.seat_of(trial.sides[side].piece).unwrap_or(seat), offers };
        }
        let throw = |piece, count| {
            let die = Die::Numbered(trial.need().sides().into());
            Throw { label: capitalised(&self.name(piece)), seat: self.seat_of(piece), die, count }
        };
        let chances = trial.chances();
        let verdict = |ending: &Ending| {
            let (icon, odds) = match ending {
                Ending::Success => (Icon::Yes, chances.success),
                Ending::Nothing => (Icon::No, 1.0 - chances.success - chances.explosion),
                Ending::Explosion => (Icon::Stunned, chances.explosion),
            };
            Verdict { label: self.ending_words(trial, *ending), icon, odds: Some(odds).filter(|_| !trial.is_rolled()) }
        };
        let (why, throws) = match trial.rerolling.and_then(|(side, _)| trial.sides.get(side)) {
            Some(side) => ("Roll that die again.".into(), vec![throw(side.piece, 1)]),
            None => {
                (self.trial_words(trial), trial.sides.iter().map(|side| throw(side.piece, side.dice.into())).collect())
            }
        };
        Awaiting::Chance(Roll { why, throws, verdicts: trial.endings().iter().map(verdict).collect() })
    }
}
