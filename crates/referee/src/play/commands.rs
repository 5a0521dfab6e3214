//! Carries out commands.

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId, PieceKind};
use tablesight_games::{Amendment, AnyGame, Awaiting, Gesture, Input, Refusal, Request, Roll, SeededRng};

use super::Referee;
use crate::command::Command;
use crate::computer::Decider;
use crate::interpret::{Change, Deed};
use crate::log::{Cause, Entry};
use crate::onward::Way;
use crate::throws::{Meaning, Purpose};

fn refusal(why: &str) -> Refusal {
    Refusal(why.into())
}

impl Referee {
    /// Plays and logs a command that needs no client's selection, or says why not.
    pub fn command(&mut self, mut command: Command) -> Result<(), Refusal> {
        // Thinking again is no part of the game, so it stays out of the log.
        if let (Command::GoOn, Decider::Failed(_), false) = (&command, &self.decider, self.restoring) {
            self.choose_decider();
            return Ok(());
        }
        if let Command::Place(piece) = &mut command
            && piece.id == PieceId::UNASSIGNED
        {
            piece.id = self.ids.issue();
        }
        let logged = self.entries.len();
        let choice = Entry::Choice(command.clone());
        self.start.follow(&choice);
        self.greens.clear();
        self.entries.push(choice);
        let outcome = self.carry_out(command);
        if outcome.is_err() && self.entries.len() == logged + 1 {
            self.entries.pop();
        }
        self.settle();
        outcome
    }

    fn carry_out(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Act(action) => return self.act(Input::Act(action)),
            Command::Roll => {
                // Numbering the rolls means that undoing one and rolling again gives the same dice.
                let rolls = self.history.steps().filter(|step| step.cause == Cause::Roll).count();
                let thrown = self.roll()?.thrown(&mut SeededRng::stream(self.start.seed, rolls as u64));
                return self.play(Cause::Roll, thrown);
            }
            Command::Dice(faces) => return self.play(Cause::Decision, Input::Rolled(faces)),
            Command::Verdict(index) => return self.play(Cause::Decision, Input::Verdict(index)),
            Command::Answer { piece, face } => {
                Refusal::unless(!self.start.practice && self.scan.is_none(), || "Turn the token over to see.".into())?;
                return self.play(Cause::Decision, Input::Revealed { piece, face });
            }
            Command::Flip(piece) => return self.flip(piece),
            Command::GoOn => return self.go_on(),
            Command::Move { piece, to } => return self.drag(piece, to),
            Command::Allow => return self.allow(),
            Command::PutBack => self.open.clear(),
            Command::Undo => return self.jump(self.history.undo().into_iter().collect(), "There is nothing to undo."),
            Command::Redo => return self.jump(self.history.redo(), "There is nothing to redo."),
            Command::Place(piece) => self.place(piece),
            Command::Remove(piece) => self.overrule(piece, Amendment::Remove(piece)),
            Command::Correct(facts) => return self.correct(facts),
            Command::Remeasure { .. } => self.remeasure(),
            Command::UseTypedDice(_) => self.stop_reading_dice(),
            Command::UseCameraDice => {}
            Command::NameDie { at, face } => return self.name_die(at, face),
            Command::WasReroll(was_thrown) => return self.settle_doubtful_reroll(was_thrown),
            Command::CorrectDie { throw, die, face } => return self.correct_die(throw, die, face),
            Command::SwapDice => return self.swap_dice(),
            Command::Seat { .. } => self.choose_decider(),
            Command::Die(_) | Command::Aim(_) | Command::Tap(_) | Command::Select(_) | Command::Hint => {
                return Err(refusal("That needs a screen."));
            }
        }
        Ok(())
    }

    fn play(&mut self, cause: Cause, input: Input) -> Result<(), Refusal> {
        let is_roll = matches!(input, Input::Rolled(_) | Input::Verdict(_));
        self.perform(cause, &[Deed::Play(input)])?;
        if is_roll {
            self.forget_throws();
        }
        Ok(())
    }

    /// Choosing the next action passes over a flip or chore that was left undone, or whatever else thrown dice do.
    fn act(&mut self, input: Input) -> Result<(), Refusal> {
        let mut deeds = match self.meaning_of_dice() {
            Meaning::Either(purposes) => {
                let is_chosen = |purpose: &Purpose| matches!(purpose.deeds.last(), Some(Deed::Guess(offered, _)) if *offered == input);
                purposes.into_iter().find(is_chosen).map(|mut purpose| {
                    purpose.deeds.pop();
                    purpose.deeds
                })
            }
            _ => None,
        }
        .unwrap_or_else(|| self.beyond().deeds);
        deeds.push(Deed::Play(input));
        self.close_unsure();
        self.perform(Cause::Decision, &deeds)
    }

    /// The next decision of a person, if only flips and chores come before it. Otherwise the game as it is.
    pub(super) fn beyond(&self) -> Way {
        let is_decision = |game: &AnyGame| matches!(game.request(), Request::Decision(_));
        let ways =
            if is_decision(self.game()) { Vec::new() } else { self.interpreter().ways_on(self.game(), &self.open) };
        let unguessed = ways.into_iter().take_while(|way| way.deeds.iter().all(|deed| matches!(deed, Deed::Play(_))));
        { unguessed }.find(|way| is_decision(&way.game)).unwrap_or_else(|| Way::here(self.game()))
    }

    pub(super) fn roll(&self) -> Result<Roll, Refusal> {
        match self.game().awaiting() {
            Awaiting::Chance(roll) => Ok(roll),
            _ => Err(refusal("There are no dice to roll just now.")),
        }
    }

    fn flip(&mut self, piece: PieceId) -> Result<(), Refusal> {
        let face = self.start.dealt(piece).ok_or_else(|| refusal("Turn the token over on the table."))?;
        let mut deeds = Vec::new();
        match self.game().awaiting() {
            Awaiting::Reveal(reveal) if reveal.private => return self.peek(piece, face),
            Awaiting::Decide { offers, .. } => {
                let offer = offers.into_iter().find(|offer| offer.gesture == Gesture::Flip(piece));
                deeds.push(Deed::Play(Input::Act(
                    offer.ok_or_else(|| refusal("Move next to the token first."))?.action,
                )));
            }
            _ => {}
        }
        deeds.push(Deed::Play(Input::Revealed { piece, face }));
        self.perform(Cause::Decision, &deeds)
    }

    fn go_on(&mut self) -> Result<(), Refusal> {
        if self.restoring {
            self.finish_restoring();
            return Ok(());
        }
        match (self.game().awaiting(), &self.decider) {
            (Awaiting::Reveal(reveal), _) if reveal.private => self.leave_scan(),
            (Awaiting::Reveal(_), _) => self.play(Cause::Decision, Input::NotRevealed),
            (Awaiting::Chore(chore), _) => self.play(Cause::Sequel, chore.as_asked()),
            (_, Decider::Planned(plan)) => self.play(Cause::Sequel, Input::Act(plan.action.clone())),
            (_, Decider::Thinking(_)) => Err(refusal("The computer is still thinking.")),
            _ => Err(refusal("Nothing is waiting for the table just now.")),
        }
    }

    fn drag(&mut self, id: PieceId, to: Spot) -> Result<(), Refusal> {
        Refusal::unless(to.is_on_a_table(), || "That is not on the table.".into())?;
        let shown = self.game().view().pieces.into_iter().find(|view| view.piece.id == id).map(|view| view.piece.kind);
        let by_number = || u8::try_from(id.0).ok().filter(|_| id < PieceId::FIRST_FREE).map(PieceKind::Figure);
        let kind = shown.or_else(by_number).ok_or_else(|| refusal("That piece is not in the game."))?;
        let on_scenery = self.start.setup.terrain.scenery_at(to).map_or(to, |scenery| to.at_height(scenery.height_mm));
        let piece = Piece::placed(id, kind, on_scenery);
        if self.restoring {
            self.overrule(id, Amendment::Place(piece));
        } else {
            self.excused.insert(id);
            self.admit(vec![Change { by_hand: true, ..Change::new(id, Some(piece)) }]);
        }
        Ok(())
    }

    fn place(&mut self, piece: Piece) {
        if piece.figure().is_none() && self.ids.reserved().all(|id| id != piece.id) {
            self.match_new_chip(&piece);
        }
        self.overrule(piece.id, Amendment::Place(piece));
    }

    /// Gives a new chip's id to the idle chip that lies in its place, and to no other. In a rerun the id comes from the
    /// log, and today's chips may be numbered differently.
    fn match_new_chip(&mut self, chip: &Piece) {
        let apart_mm = |seen: &Piece| seen.at.flat_distance_to(chip.at);
        let alike = self.idle().into_iter().filter(|seen| seen.kind == chip.kind && self.is_at(seen, chip));
        match alike.min_by(|a, b| apart_mm(a).total_cmp(&apart_mm(b))) {
            Some(seen) => self.seen_pieces.rename(seen.id, chip.id, &mut self.ids),
            None => self.seen_pieces.release(chip.id, &mut self.ids),
        }
    }

    fn overrule(&mut self, id: PieceId, amendment: Amendment) {
        self.open.retain(|change| change.id != id);
        self.excused.insert(id);
        self.amend(Cause::Decision, amendment);
    }

    fn remeasure(&mut self) {
        let setup = self.start.setup.clone();
        if let Some(stick) = setup.stick {
            self.amend(
                Cause::Nudge,
                Amendment::Remeasure { stick, terrain: setup.terrain, board_corners: setup.board_corners },
            );
        }
    }

    /// Goes back or forwards. The table is now behind the game, so nothing on it is a move until it changes again.
    pub(super) fn jump(&mut self, entries: Vec<Entry>, otherwise: &str) -> Result<(), Refusal> {
        Refusal::unless(!entries.is_empty(), || otherwise.into())?;
        let before = self.game().pieces();
        for entry in entries {
            self.history.follow(&entry).map_err(|why| Refusal(why.to_string()))?;
            self.entries.push(entry);
        }
        self.open.clear();
        self.excused.clear();
        self.risen.clear();
        self.forget_throws();
        self.played_roll = None;
        self.remeasure();
        self.accept_near_misses();
        self.moved_on(&before);
        Ok(())
    }
}
