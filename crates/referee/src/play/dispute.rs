//! What to say when the table and the game disagree, and what "allow it" then means.

use tablesight_core::table::{Piece, PieceId};
use tablesight_core::text::{capitalised, listed};
use tablesight_games::{Amendment, Awaiting, Gesture, Icon, Input, Mark, MoveMeaning, Refusal, Shape, Tone};

use super::Referee;
use crate::command::Command;
use crate::interpret::{Change, Deed, Difference, Hold, is_wanted_by_chore, offer_to_take};
use crate::log::Cause;
use crate::onward::Way;
use crate::seen_pieces::{face_shown, is_face_down};
use crate::tolerance::NEAR_ENOUGH_MM;
use crate::view::{Button, Question};

/// One change that the game cannot take.
struct Complaint {
    text: String,
    /// What allowing it does.
    deeds: Vec<Deed>,
    /// Better answers than allowing it.
    choices: Vec<Button>,
    /// The label of the button that does.
    allow: Option<&'static str>,
}

impl Complaint {
    fn new(text: String, deeds: Vec<Deed>) -> Self {
        Self { text, deeds, choices: Vec::new(), allow: Some("Allow it") }
    }

    fn choice(text: String, choices: Vec<Button>) -> Self {
        Self { text, deeds: Vec::new(), choices, allow: None }
    }
}

impl Referee {
    pub(super) fn question(&self) -> Option<Question> {
        if self.decider.lacks_plan() {
            return None;
        }
        let disputed: Vec<_> = self.open.iter().filter_map(|change| Some((change, self.complaint(change)?))).collect();
        let (latest, complaint) = disputed.last()?;
        let together: Vec<_> =
            disputed.iter().filter(|(change, _)| change.held == latest.held).map(|(change, _)| change.id).collect();
        let (text, mut buttons) = match latest.held {
            Some(Hold::Sweep) => (format!("Oops! I think {} got knocked.", self.list(&together)), Vec::new()),
            Some(Hold::Order) => {
                (format!("That was quick! I saw {} move at the same time.", self.list(&together)), Vec::new())
            }
            None => (complaint.text.clone(), complaint.choices.clone()),
        };
        let allow = if latest.held.is_some() { Some("Allow it") } else { complaint.allow };
        buttons.extend(allow.map(|label| Button::new(label, Icon::Yes, Command::Allow)));
        buttons.push(Button::new("Put it back", Icon::Move, Command::PutBack));
        buttons.extend(self.history.undo().map(|_| Button::new("Undo", Icon::No, Command::Undo)));
        let marks = disputed.iter().filter_map(|(change, _)| self.mark(change)).collect();
        Some(Question { text, buttons, marks, close_up: None })
    }

    /// Allows the change that the question is about, and any that came with it.
    pub(super) fn allow(&mut self) -> Result<(), Refusal> {
        let latest = self.open.iter().rfind(|change| self.complaint(change).is_some()).cloned();
        let latest = latest.ok_or_else(|| Refusal("The table and the game agree.".into()))?;
        let belongs =
            |change: &mut Change| change.id == latest.id || (latest.held.is_some() && change.held == latest.held);
        let mut cause = Cause::Decision;
        for change in self.open.extract_if(.., belongs).collect::<Vec<_>>() {
            let Some(complaint) = self.complaint(&change) else { continue };
            let progress = self.history.progress();
            let placed = change.now.clone().map(|now| Deed::Amend(Amendment::Place(now)));
            // Whatever the game makes of it, the piece ends up where the players want it.
            if self.perform(cause, &complaint.deeds).is_err() || self.history.progress() == progress {
                let _ = self.perform(cause, placed.as_slice());
            }
            if self.history.progress() > progress {
                cause = Cause::Sequel;
            }
            self.excused.insert(change.id);
        }
        Ok(())
    }

    /// Closes the changes that the players are answering by choosing between cells.
    pub(super) fn close_unsure(&mut self) {
        let unsure = |change: &&Change| {
            matches!(
                self.interpreter().difference(self.game(), change),
                Difference::Moved(_, MoveMeaning::Unsure { .. })
            )
        };
        let answered: Vec<_> = self.open.iter().filter(unsure).map(|change| change.id).collect();
        self.open.retain(|change| !answered.contains(&change.id));
        self.excused.extend(answered);
    }

    /// `None` for a change that only has to wait for what is being asked, or that no longer matters.
    fn complaint(&self, change: &Change) -> Option<Complaint> {
        let game = self.game();
        let interpreter = self.interpreter();
        let name = self.name_of(change.id);
        let awaited = game.awaiting();
        match &awaited {
            Awaiting::Reveal(reveal) if reveal.private || interpreter.was_pocketed(reveal, &self.open).is_some() => {
                return None;
            }
            Awaiting::Over(_) => return None,
            _ => {}
        }
        let wanted_by_chore = is_wanted_by_chore(game, change.id);
        let place = |piece: &Piece| vec![Deed::Amend(Amendment::Place(piece.clone()))];
        Some(match interpreter.difference(game, change) {
            Difference::None | Difference::Nudged(_) => return None,
            Difference::Gone(_) if wanted_by_chore => return None,
            // Chips that everyone has seen get pocketed early or tidied away. A ghost is reminder enough.
            Difference::Gone(chip) if face_shown(&chip).is_some() => return None,
            Difference::Gone(piece) => self.missing(&piece, &name),
            Difference::Moved(piece, _) if change.held == Some(Hold::Sweep) => {
                Complaint::new(String::new(), place(&piece))
            }
            Difference::Moved(piece, _) if wanted_by_chore => Complaint::new(
                format!("Nearly! {} is not in the ring yet.", capitalised(&name)),
                vec![Deed::Play(Input::Done(piece))],
            ),
            Difference::Moved(piece, _)
                if let Some(way) = interpreter.catching_up(game, change).filter(|_| change.held.is_none()) =>
            {
                return self.ahead_of_the_game(piece, way);
            }
            Difference::Moved(piece, reading) => {
                let Way { game: later, mut deeds, .. } = self.beyond();
                match (later.read_move(&piece), reading) {
                    (MoveMeaning::Unsure { question, offers }, _) => {
                        Complaint::choice(question, offers.into_iter().map(Button::of_offer).collect())
                    }
                    (MoveMeaning::Act(action), _) => {
                        let input = Input::Act(action);
                        let why =
                            later.check(&input).err().map_or("The computer chose another move.".into(), |why| why.0);
                        deeds.push(Deed::Allow(input));
                        let choices = self.passing(piece.id).into_iter().collect();
                        Complaint { choices, ..Complaint::new(format!("I saw {name} move. {why}"), deeds) }
                    }
                    (_, MoveMeaning::Stray(why)) | (MoveMeaning::Stray(why), _) => {
                        let choices = self.passing(piece.id).into_iter().collect();
                        Complaint { choices, ..Complaint::new(format!("I saw {name} move. {why}"), place(&piece)) }
                    }
                    _ => Complaint::new(format!("I saw {name} move."), place(&piece)),
                }
            }
            Difference::Flipped(token) => {
                let Way { game: later, mut deeds, .. } = self.beyond();
                match later.read_move(&token) {
                    MoveMeaning::Act(action) => deeds.push(Deed::Allow(Input::Act(action))),
                    _ => deeds = [vec![Deed::Amend(Amendment::Remove(token.id))], place(&token)].concat(),
                }
                Complaint::new("I saw a token turn over, but nobody has moved next to it.".into(), deeds)
            }
        })
    }

    /// A move whose time has not come. Allowing it gives up all that comes before, so that it is asked about once.
    fn ahead_of_the_game(&self, piece: Piece, Way { game: later, mut deeds, .. }: Way) -> Option<Complaint> {
        let now = self.game().view();
        let name = self.name_of(piece.id);
        let is_same_turn = (later.view().turn, later.view().round) == (now.turn, now.round);
        let why = match self.game().read_move(&piece) {
            // Another enemy, which only has to wait for the dice.
            _ if is_same_turn && is_wanted_by_chore(&later, piece.id) => return None,
            _ if matches!(self.game().awaiting(), Awaiting::Chance(_)) => {
                format!("First throw the dice: {}", now.prompt)
            }
            MoveMeaning::Act(action) => self.game().check(&Input::Act(action)).err().map_or(now.prompt, |why| why.0),
            MoveMeaning::Stray(why) => why.0,
            _ => now.prompt,
        };
        deeds.push(match later.read_move(&piece) {
            MoveMeaning::Act(action) => Deed::Play(Input::Act(action)),
            _ => Deed::Play(Input::Done(piece)),
        });
        Some(Complaint::new(format!("I saw {name} move. {why}"), deeds))
    }

    /// Somebody else's figure has moved, so perhaps the player in turn has chosen to do nothing.
    fn passing(&self, moved: PieceId) -> Option<Button> {
        let now = self.game().view();
        now.pieces
            .iter()
            .find(|view| view.piece.id == moved && view.piece.figure().is_some() && view.seat != now.turn)?;
        let pass = Way::here(self.game()).offers().into_iter().find(|offer| offer.gesture == Gesture::Pass)?;
        Some(Button { label: format!("{} is over", now.turn_label), ..Button::of_offer(pass) })
    }

    /// If some roll that could be made now would take a figure off the table.
    fn caught(&self, piece: &Piece, name: &str) -> Option<Complaint> {
        let here = Way::here(self.game());
        let ways = [here.clone()].into_iter().chain(self.interpreter().ways_on(self.game(), &self.open));
        let mut attacks = vec![(None, here)];
        for way in ways {
            let offers = way.offers().into_iter();
            for offer in offers.filter(|offer| offer.gesture == Gesture::Throw && offer.target == Some(piece.id)) {
                attacks.extend(way.then(Deed::Play(Input::Act(offer.action))).map(|way| (offer.actor, way)));
            }
        }
        attacks.into_iter().find_map(|(actor, way)| {
            let Awaiting::Chance(roll) = way.game.awaiting() else { return None };
            let mut endings = (0..roll.verdicts.len()).filter_map(|index| way.then(Deed::Play(Input::Verdict(index))));
            let won = endings.find(|ending| ending.game.pieces().iter().all(|left| left.id != piece.id))?;
            let catcher = self.name_of(actor.or(self.game().view().active)?);
            let text = format!("Did {catcher} catch {name}?");
            Some(Complaint { allow: Some("Yes"), ..Complaint::new(text, won.deeds) })
        })
    }

    fn missing(&self, piece: &Piece, name: &str) -> Complaint {
        if let Some(caught) = self.caught(piece, name) {
            return caught;
        }
        if let Some(offer) = offer_to_take(self.game(), piece.id) {
            return Complaint::choice(format!("Is {name} leaving the table?"), vec![Button::of_offer(offer)]);
        }
        let text = format!("I cannot find {name}. Is the tag covered or bent? We can play on without seeing it.");
        let choices = vec![
            Button::new("Show me where", Icon::Move, Command::Aim(piece.id)),
            Button::new("Take it out of the game", Icon::Exit, Command::Remove(piece.id)),
        ];
        Complaint { choices, ..Complaint::new(text, Vec::new()) }
    }

    fn mark(&self, change: &Change) -> Option<Mark> {
        let was = self.game().pieces().into_iter().find(|piece| piece.id == change.id);
        let shape = match (&was, &change.now) {
            (Some(was), Some(now)) if !self.is_at(now, was) => Shape::Arrow(vec![was.at, now.at]),
            _ => Shape::Ring { centre: change.now.as_ref().or(was.as_ref())?.at, radius_mm: NEAR_ENOUGH_MM },
        };
        Some(Mark::new(shape, Tone::Doubt, "?"))
    }

    /// "Luke", "figure 51", "a token": fit for the middle of a sentence.
    pub(super) fn name_of(&self, id: PieceId) -> String {
        match self.game().view().pieces.into_iter().find(|view| view.piece.id == id) {
            Some(view) if view.piece.figure().is_some() => view.name,
            Some(view) if is_face_down(&view.piece) => "a token".into(),
            Some(view) => format!("the {}", view.name),
            None if id < PieceId::FIRST_FREE => format!("figure {}", id.0),
            None => "a token".into(),
        }
    }

    /// "Luke, Han and 2 other pieces".
    fn list(&self, ids: &[PieceId]) -> String {
        const MOST_NAMED: usize = 3;
        let figures = ids.iter().filter(|id| **id < PieceId::FIRST_FREE).take(MOST_NAMED);
        let mut names: Vec<_> = figures.map(|id| self.name_of(*id)).collect();
        let other = if names.is_empty() { "" } else { "other " };
        match ids.len() - names.len() {
            0 => {}
            1 => names.push(format!("one {other}piece")),
            count => names.push(format!("{count} {other}pieces")),
        }
        listed(&names)
    }
}
