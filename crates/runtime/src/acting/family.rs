//! A family that plays with its hands and real dice, and goes to the screen only when the referee has not followed.
//!
//! It never says what an action is, that a hero has recovered or that a turn is over.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId, PieceKind};
use tablesight_core::tags::Printed;
use tablesight_games::{
    AnyGame, Awaiting, Badge, GameView, Gesture, Icon, Input, MoveMeaning, Offer, PieceView, Request, Reveal,
    SimulatedStep, Simulation, Task,
};
use tablesight_referee::{Command, Question, Referee};
use tablesight_sim::{HandAction, Prop};

use super::director::PLAIN_MOVE_MM;
use super::hands::{Habits, Hands, PINNED_MM};
use super::stage::{OPENING_S, READING_S, Stage};
use super::watchers::Watcher;

/// A referee whose piece is further out than this has another position.
const SAME_PLACE_MM: f64 = 8.0;
/// Far more than any game takes.
const MOST_STEPS: usize = 20_000;

/// What one game cost its players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub rolls: usize,
    pub moves: usize,
    pub presses: usize,
    pub questions: usize,
    /// The rolls and moves that were taken for something else, or not at all.
    pub taken_wrongly: usize,
    /// Those of them of which the screen said nothing.
    pub unannounced: usize,
    /// The printed things that were on the table at any time.
    pub printed: BTreeSet<Printed>,
    /// What went wrong, each time.
    pub notes: Vec<String>,
}

pub struct Family<'a> {
    /// The game as the family means it.
    simulation: Simulation,
    hands: Hands<'a>,
    /// What it has done since the referee last had the same game, and how far that had come.
    unconfirmed: Vec<Input>,
    progress: usize,
    /// The offer for which dice are about to be thrown.
    intent: Option<Offer>,
    pocketed: Vec<PieceId>,
    /// The heroes that it has dealt with as stunned.
    stunned: Vec<PieceId>,
    tally: Tally,
}

impl<'a> Family<'a> {
    pub fn new(simulation: Simulation, stage: &'a mut Stage, habits: Habits, seed: u64) -> Self {
        stage.film.wait(OPENING_S);
        Self {
            simulation,
            hands: Hands::new(stage, habits, seed),
            unconfirmed: Vec::new(),
            progress: 0,
            intent: None,
            pocketed: Vec::new(),
            stunned: Vec::new(),
            tally: Tally::default(),
        }
    }

    pub fn play(mut self, watcher: &mut dyn Watcher) -> Result<Tally> {
        for _ in 0..MOST_STEPS {
            let before = self.simulation.game().clone();
            let Some(step) = self.simulation.next() else { break };
            self.unconfirmed.push(step.input.clone());
            let has_shown = self.enact(&step, watcher)?;
            if let Some(moved) = step.plan.and_then(|plan| plan.moves).filter(|_| watcher.sees_cards()) {
                self.allow_for_card(before, moved);
            }
            self.do_what_needs_no_hands();
            self.tally.printed.extend(self.hands.stage.film.scene().props.iter().filter_map(Prop::printed));
            if has_shown || self.simulation.outcome().is_some() {
                self.check_screen(watcher)?;
                self.tidy(watcher)?;
            }
        }
        ensure!(self.simulation.outcome().is_some(), "the filmed game did not end");
        Ok(self.tally)
    }

    /// Says whether the referee should now have caught up.
    fn enact(&mut self, step: &SimulatedStep, watcher: &mut dyn Watcher) -> Result<bool> {
        match (&step.input, &step.awaited) {
            (Input::Act(action), Awaiting::Decide { offers, .. }) => {
                let offer = offers.iter().find(|offer| offer.action == *action).cloned();
                match step.plan.as_ref().and_then(|plan| plan.moves.as_ref()) {
                    Some(piece) => self.move_piece(piece, watcher),
                    None => self.act(offer, watcher),
                }
            }
            (Input::Rolled(faces), Awaiting::Chance(roll)) if roll.has_ordinary_dice() => {
                self.tally.rolls += 1;
                let intent = self.intent.take();
                let near = self.place_of_action(intent.as_ref());
                match intent.map(|offer| offer.gesture) {
                    Some(Gesture::Reroll { throw, face, .. }) => {
                        self.hands.reroll(throw, face, faces[0][0], near, watcher)?
                    }
                    _ => self.hands.roll(roll, faces, near, watcher)?,
                }
                Ok(true)
            }
            (&Input::Revealed { piece, face }, Awaiting::Reveal(reveal))
                if !reveal.private && self.hands.prop(piece).is_some() =>
            {
                self.hands.play(HandAction::Flip(piece, face), watcher)?;
                if face == Face::C && self.hands.happens(self.hands.habits.pockets_early) {
                    self.hands.play(HandAction::Take(piece), watcher)?;
                    self.pocketed.push(piece);
                }
                Ok(true)
            }
            (Input::Done(piece), _) => self.move_piece(piece, watcher),
            _ => self.press_unconfirmed(watcher).map(|()| true),
        }
    }

    /// Plays a move again as it was really made, since a card can touch what its figure does not.
    fn allow_for_card(&mut self, mut before: AnyGame, moved: Piece) {
        let card_heading = self.hands.prop(moved.id).filter(|_| !self.hands.stage.has_board).map(|prop| prop.heading);
        if let MoveMeaning::Act(action) = before.read_move(&Piece { card_heading, ..moved })
            && before.play(&Input::Act(action)).is_ok()
        {
            *self.simulation.game_mut() = before;
        }
    }

    fn move_piece(&mut self, piece: &Piece, watcher: &mut dyn Watcher) -> Result<bool> {
        let moved_mm = self.hands.prop(piece.id).map_or(f64::MAX, |prop| prop.at.flat_distance_to(piece.at));
        if moved_mm > 1.0 {
            self.tally.moves += 1;
            self.hands.put(piece, watcher)?;
        }
        Ok(moved_mm >= PLAIN_MOVE_MM)
    }

    fn act(&mut self, offer: Option<Offer>, watcher: &mut dyn Watcher) -> Result<bool> {
        match offer.as_ref().map_or(&Gesture::Press, |offer| &offer.gesture) {
            Gesture::Throw | Gesture::Reroll { .. } => self.intent = offer,
            &Gesture::Take(chip) if self.hands.prop(chip).is_some() => {
                return self.hands.play(HandAction::Take(chip), watcher).map(|()| true);
            }
            &Gesture::StandUp(hero) if self.hands.prop(hero).is_some_and(|prop| prop.tilt != 0.0) => {
                self.hands.play(HandAction::StandUp(hero), watcher)?
            }
            &Gesture::Flip(token) if token.is_one_sided() => {
                self.pocketed.push(token);
                return self.hands.play(HandAction::Take(token), watcher).map(|()| true);
            }
            Gesture::Take(_) | Gesture::StandUp(_) | Gesture::Flip(_) | Gesture::GoOn | Gesture::EndTurn => {}
            _ => return self.press_unconfirmed(watcher).map(|()| true),
        }
        Ok(false)
    }

    /// Tidying up waits for nobody, a one-sided token opens by itself, and credits that are already in a pocket are claimed as soon as they can be.
    fn do_what_needs_no_hands(&mut self) {
        loop {
            let input = match self.simulation.game().awaiting() {
                Awaiting::Chore(chore) if matches!(chore.task, Task::Remove(_)) => chore.as_asked(),
                Awaiting::Reveal(Reveal { pieces, private: false, .. }) if pieces[0].is_one_sided() => {
                    let Some(&face) = self.simulation.layout().secrets.get(&pieces[0]) else { return };
                    Input::Revealed { piece: pieces[0], face }
                }
                Awaiting::Decide { offers, .. } => {
                    let is_claim =
                        |offer: &Offer| matches!(offer.gesture, Gesture::Take(id) if self.pocketed.contains(&id));
                    let Some(claim) = offers.into_iter().find(is_claim) else { return };
                    Input::Act(claim.action)
                }
                _ => return,
            };
            if self.simulation.game_mut().play(&input).is_err() {
                return;
            }
        }
    }

    fn place_of_action(&self, intent: Option<&Offer>) -> Spot {
        let pieces = self.simulation.game().pieces();
        let subject = intent.and_then(|offer| offer.target.or(offer.actor));
        let place = subject.and_then(|id| self.hands.prop(id).map(|prop| prop.at));
        let enemy = || pieces.iter().rfind(|piece| piece.figure().is_some()).map(|piece| piece.at);
        place.or_else(enemy).unwrap_or_default()
    }

    /// Answers what is asked, and puts right what was taken wrongly.
    fn check_screen(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        const MOST_QUESTIONS: usize = 6;
        if !are_alike(watcher.referee().game(), self.simulation.game()) {
            // Nobody reaches the screen sooner than this.
            self.hands.stage.film.wait(READING_S);
            watcher.watch(&mut self.hands.stage.film)?;
        }
        for _ in 0..MOST_QUESTIONS {
            let Some(question) = watcher.referee().plain_view().question else { break };
            self.tally.questions += 1;
            self.note(format!("It asked: {}", question.text));
            let answer = self.answer_to(&question);
            self.press(answer, watcher);
        }
        if matches!(watcher.referee().game().request(), Request::Reveal(_))
            && matches!(self.unconfirmed.last(), Some(Input::Revealed { .. }))
            && !are_alike(watcher.referee().game(), self.simulation.game())
        {
            self.tally.questions += 1;
            self.note(format!("It asked: {}", watcher.referee().plain_view().prompt));
            self.unconfirmed.drain(..self.unconfirmed.len() - 1);
            self.press_unconfirmed(watcher)?;
        }
        if !are_alike(watcher.referee().game(), self.simulation.game()) {
            let view = watcher.referee().plain_view();
            let has_told = watcher.referee().history().progress() > self.progress;
            let is_announced = has_told || view.notice.is_some() || view.pending_roll.is_some();
            self.tally.taken_wrongly += 1;
            self.tally.unannounced += usize::from(!is_announced);
            let meant = self.simulation.game().view().prompt;
            let told: Vec<_> = view.commentary.iter().map(|note| note.text.as_str()).collect();
            self.note(format!("It came to \"{}\", not \"{meant}\": {}", view.prompt, told.join(" ")));
            if let Some(correction) = self.correction_of_dice(watcher.referee()) {
                self.press(correction, watcher);
            } else {
                while watcher.referee().history().progress() > self.progress && self.press(Command::Undo, watcher) {}
                self.press_unconfirmed(watcher)?;
            }
        }
        *self.simulation.game_mut() = watcher.referee().game().clone();
        self.unconfirmed.clear();
        self.progress = watcher.referee().history().progress();
        Ok(())
    }

    /// The one press that puts a misread die right, or gives each side the other's dice, if that is all that is wrong.
    fn correction_of_dice(&self, referee: &Referee) -> Option<Command> {
        let dice = referee.game().view().dice.into_iter().enumerate();
        let dice = dice.flat_map(|(throw, dice)| (0..dice.faces.len()).map(move |die| (throw, die)));
        let corrections =
            dice.flat_map(|(throw, die)| (1..=6).map(move |face| Command::CorrectDie { throw, die, face }));
        corrections.chain([Command::SwapDice]).find(|correction| {
            let mut corrected = referee.clone();
            corrected.command(correction.clone()).is_ok() && are_alike(corrected.game(), self.simulation.game())
        })
    }

    fn answer_to(&self, question: &Question) -> Command {
        if let Some(at) = question.close_up {
            let dice = self.hands.stage.film.scene().dice();
            let die = dice.iter().find(|die| die.at.flat_distance_to(at) < 10.0);
            return Command::NameDie { at: Some(at), face: die.map(|die| die.value) };
        }
        let is_meant = |command: &&Command| matches!(command, Command::Act(action) if self.unconfirmed.contains(&Input::Act(action.clone())));
        let commands = || question.buttons.iter().map(|button| &button.command);
        let answer = commands().find(is_meant).or_else(|| commands().find(|command| **command == Command::Allow));
        answer.or(commands().next()).cloned().unwrap_or(Command::PutBack)
    }

    fn press_unconfirmed(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        for input in std::mem::take(&mut self.unconfirmed) {
            // The referee may have got there by itself.
            if watcher.referee().game().check(&input).is_err() {
                continue;
            }
            self.note(format!("They pressed for {input:?}"));
            let command = match input {
                Input::Act(action) => Command::Act(action),
                Input::Rolled(faces) => Command::Dice(faces),
                Input::Verdict(index) => Command::Verdict(index),
                Input::Revealed { piece, face } if !watcher.referee().is_frozen() => Command::Answer { piece, face },
                Input::Revealed { .. } | Input::NotRevealed | Input::Done(_) => Command::GoOn,
            };
            self.press(command, watcher);
        }
        self.progress = watcher.referee().history().progress();
        Ok(())
    }

    fn note(&mut self, what: String) {
        self.tally.notes.push(format!("{:.0} s: {what}", self.hands.stage.film.end_s()));
    }

    fn press(&mut self, command: Command, watcher: &mut dyn Watcher) -> bool {
        self.tally.presses += 1;
        watcher.press(&mut self.hands.stage.film, command).is_ok()
    }

    /// Takes away what has left the game, lays the stunned down, and moves what the game has moved by itself.
    fn tidy(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        let game = self.simulation.game().clone();
        if is_rolling(&game) {
            return Ok(());
        }
        if self.hands.habits.leaves_dice == 0.0 {
            self.hands.gather(watcher)?;
        }
        let wanted = game.view().pieces;
        let props = self.hands.stage.film.scene().props;
        let is_over = |prop: &&Prop| prop.kind().is_some() && wanted.iter().all(|view| view.piece.id != prop.id);
        let stays = |prop: &Prop| prop.body.is_some() && !is_over(&prop);
        let is_pinned = |chip: &Prop| {
            let is_near = |other: &Prop| stays(other) && other.at.flat_distance_to(chip.at) < PINNED_MM;
            matches!(chip.kind(), Some(PieceKind::Token(_))) && props.iter().any(is_near)
        };
        for prop in props.iter().filter(is_over).filter(|prop| !is_pinned(prop)) {
            self.hands.play(HandAction::Take(prop.id), watcher)?;
        }
        let is_stunned = |badges: &[Badge]| badges.iter().any(|badge| badge.icon == Icon::Stunned);
        let stunned: Vec<PieceId> =
            wanted.iter().filter(|view| is_stunned(&view.badges)).map(|view| view.piece.id).collect();
        for &hero in &stunned {
            if !self.stunned.contains(&hero) && !self.hands.happens(self.hands.habits.leaves_standing) {
                self.hands.play(HandAction::LayDown(hero), watcher)?;
            }
        }
        self.stunned = stunned;
        if !matches!(game.request(), Request::Chore(_)) {
            for piece in game.pieces().iter().filter(|piece| piece.seen) {
                let is_astray = |prop: Prop| prop.at.flat_distance_to(piece.at) > SAME_PLACE_MM;
                if self.hands.prop(piece.id).map_or(!self.pocketed.contains(&piece.id), is_astray) {
                    self.hands.put(piece, watcher)?;
                }
            }
        }
        Ok(())
    }
}

/// Whether the dice on the table may still be thrown again.
fn is_rolling(game: &AnyGame) -> bool {
    let Awaiting::Decide { offers, .. } = game.awaiting() else { return false };
    offers.iter().any(|offer| matches!(offer.gesture, Gesture::Reroll { .. }))
}

/// Whether two games show the same turn, scores, dice and pieces. A token at the very limit of a hero's reach may be
/// offered in one and not the other.
fn are_alike(one: &AnyGame, other: &AnyGame) -> bool {
    let [one, other] = [one, other].map(AnyGame::view);
    let faces = |view: &GameView| -> Vec<Vec<u16>> {
        let mut faces: Vec<_> = view.dice.iter().map(|dice| dice.faces.clone()).collect();
        faces.iter_mut().for_each(|faces| faces.sort());
        faces
    };
    let is_same = |(one, other): (&PieceView, &PieceView)| {
        (one.piece.kind, &one.badges, one.actions) == (other.piece.kind, &other.badges, other.actions)
            && one.piece.at.flat_distance_to(other.piece.at) < SAME_PLACE_MM
    };
    (one.round, one.turn, &one.seats, faces(&one)) == (other.round, other.turn, &other.seats, faces(&other))
        && one.pieces.len() == other.pieces.len()
        && one.pieces.iter().zip(&other.pieces).all(is_same)
}
