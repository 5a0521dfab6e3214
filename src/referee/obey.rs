//! Carries out commands.

use std::collections::BTreeSet;

use super::explain::{Change, Deed};
use super::{Cause, Command, Entry, Referee};
use crate::games::{Amendment, Awaiting, Chore, Generator, Gesture, Input, Plan, Refusal, Region, Roll, Task};
use crate::geometry::Spot;
use crate::table::{Piece, PieceId, PieceKind};

fn refusal(why: &str) -> Refusal {
    Refusal(why.into())
}

impl Referee {
    /// Does what it can, and says whether that was what was asked. If not, the view's `notice` says why.
    pub fn command(&mut self, mut command: Command) -> bool {
        if let Command::Place(piece) = &mut command
            && piece.id == PieceId::UNASSIGNED
        {
            piece.id = self.ids.issue();
        }
        if let (Command::Select(Some(piece)), Awaiting::Decide { offers, .. }, None) =
            (&command, self.game().awaiting(), &self.plan)
            && let Some(offer) = offers.into_iter().find(|offer| offer.gesture == Gesture::Select(*piece))
        {
            self.command(Command::Act(offer.action));
        }
        let logged = self.entries.len();
        let choice = Entry::Choice(command.clone());
        self.start.follow(&choice);
        if !matches!(command, Command::Select(_) | Command::Hint) {
            self.greens.clear();
            self.entries.push(choice);
        }
        let refused = self.obey(command).err();
        if refused.is_some() && self.entries.len() == logged + 1 {
            self.entries.pop();
        }
        self.settle();
        self.screen.refusal = refused.map(|why| why.0);
        self.screen.refusal.is_none()
    }

    fn obey(&mut self, command: Command) -> Result<(), Refusal> {
        match command {
            Command::Act(action) => return self.act(Input::Act(action)),
            Command::Roll => {
                // Numbering the rolls means that undoing one and rolling again gives the same dice.
                let rolls = self.history.steps().filter(|step| step.cause == Cause::Roll).count();
                let thrown = self.roll()?.thrown(&mut Generator::stream(self.start.seed, rolls as u64));
                return self.play(Cause::Roll, thrown);
            }
            Command::Die(face) => return self.enter_die(face),
            Command::Dice(faces) => return self.play(Cause::Decision, Input::Rolled(faces)),
            Command::Verdict(index) => return self.play(Cause::Decision, Input::Verdict(index)),
            Command::Answer { piece, face } => {
                Refusal::unless(!self.start.practice && self.scan.is_none(), || "Turn the token over to see.".into())?;
                return self.play(Cause::Decision, Input::Revealed { piece, face });
            }
            Command::Flip(piece) => return self.flip(piece),
            Command::GoOn => return self.go_on(),
            Command::Move { piece, to } => return self.drag(piece, to),
            Command::Aim(piece) => self.screen.aiming = Some(piece),
            Command::Tap(spot) => match self.screen.aiming.take().or_else(|| self.only_mover_to(spot)) {
                Some(piece) => return self.drag(piece, spot),
                None => self.screen.probed = Some(spot),
            },
            Command::Select(piece) => {
                (self.screen.selected, self.screen.aiming, self.screen.probed) = (piece, None, None)
            }
            Command::Hint if self.screen.hint.is_some() => self.screen.hint = None,
            Command::Hint => {
                self.screen.hint = Some(self.hint().ok_or_else(|| refusal("There is nothing to choose just now."))?)
            }
            Command::Allow => return self.allow(),
            Command::PutBack => self.open.clear(),
            Command::Undo if self.screen.dice.pop().is_some() => {}
            Command::Undo => return self.jump(self.history.undo().into_iter().collect(), "There is nothing to undo."),
            Command::Redo => return self.jump(self.history.redo(), "There is nothing to redo."),
            Command::Place(piece) => self.place(piece),
            Command::Remove(piece) => self.overrule(piece, Amendment::Remove(piece)),
            Command::Correct(facts) => return self.correct(facts),
            Command::Remeasure { .. } => self.remeasure(),
            Command::UseRealDice(_) => self.screen.dice.clear(),
            Command::Seat { .. } => self.think(),
        }
        Ok(())
    }

    fn play(&mut self, cause: Cause, input: Input) -> Result<(), Refusal> {
        self.perform(cause, &[Deed::Play(input)])
    }

    /// Choosing the next action passes over a flip or chore that was left undone.
    fn act(&mut self, input: Input) -> Result<(), Refusal> {
        let mut deeds = self.explainer().beyond(self.game(), &self.open).map(|(_, deeds)| deeds).unwrap_or_default();
        deeds.push(Deed::Play(input));
        self.close_unsure();
        self.perform(Cause::Decision, &deeds)
    }

    /// With no camera, a tap on a cell or a ring moves the one piece that can go there.
    fn only_mover_to(&self, spot: Spot) -> Option<PieceId> {
        let offers = match self.game().awaiting() {
            Awaiting::Decide { offers, .. } => offers,
            Awaiting::Chore(Chore { task: Task::Put { any_of, within_mm }, .. }) if self.blind => {
                let wanted = any_of.first().filter(|wanted| wanted.at.flat_distance_to(spot) <= within_mm)?;
                return Some(wanted.id).filter(|_| wanted.figure().is_some());
            }
            _ => return None,
        };
        let movers = offers.into_iter().filter_map(|offer| match offer.gesture {
            Gesture::Move(piece, Region::Cells(cells)) => {
                cells.iter().any(|(_, cell)| cell.contains(spot)).then_some(piece)
            }
            _ => None,
        });
        let movers: BTreeSet<PieceId> = movers.collect();
        // Of several that share a named space, any will do.
        let pieces = self.game().view().pieces.into_iter().filter(|view| movers.contains(&view.piece.id));
        let places: BTreeSet<_> = pieces.map(|view| view.cells).collect();
        let is_shared = places.len() == 1 && !places.contains(&Vec::new());
        let selected = self.screen.selected.filter(|piece| movers.contains(piece));
        let mover = selected.or(movers.first().copied().filter(|_| movers.len() == 1 || is_shared));
        mover.filter(|_| self.blind && self.plan.is_none())
    }

    fn hint(&self) -> Option<Plan> {
        self.screen.selected.and_then(|piece| self.game().hint_for(piece)).or_else(|| self.game().hint())
    }

    fn roll(&self) -> Result<Roll, Refusal> {
        match self.game().awaiting() {
            Awaiting::Chance(roll) => Ok(roll),
            _ => Err(refusal("There are no dice to roll just now.")),
        }
    }

    fn enter_die(&mut self, face: u16) -> Result<(), Refusal> {
        let tray = self.tray(self.roll()?);
        let sides = tray.next.map_or(0, |throw| tray.roll.throws[throw].die.sides());
        Refusal::unless((1..=sides).contains(&face), || format!("That needs a whole number from 1 to {sides}."))?;
        self.screen.dice.push(face);
        let tray = self.tray(tray.roll);
        if tray.next.is_some() { Ok(()) } else { self.play(Cause::Decision, Input::Rolled(tray.entered)) }
    }

    fn flip(&mut self, piece: PieceId) -> Result<(), Refusal> {
        let secret =
            self.start.secrets.as_ref().filter(|_| self.start.practice).and_then(|secrets| secrets.get(&piece));
        let face = *secret.ok_or_else(|| refusal("Turn the token over on the table."))?;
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
        match (self.game().awaiting(), &self.plan) {
            (Awaiting::Reveal(reveal), _) if reveal.private => self.leave_scan(),
            (Awaiting::Reveal(_), _) => self.play(Cause::Decision, Input::NotRevealed),
            (Awaiting::Chore(chore), _) => self.play(Cause::Sequel, chore.as_asked()),
            (_, Some(plan)) => self.play(Cause::Sequel, Input::Act(plan.action.clone())),
            _ => Err(refusal("Nothing is waiting for the table just now.")),
        }
    }

    fn drag(&mut self, id: PieceId, to: Spot) -> Result<(), Refusal> {
        Refusal::unless([to.x, to.y, to.z].iter().all(|mm| mm.is_finite()), || "That is not on the table.".into())?;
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
            Some(seen) => self.sightings.rename(seen.id, chip.id, &mut self.ids),
            None => self.sightings.release(chip.id, &mut self.ids),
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
    fn jump(&mut self, entries: Vec<Entry>, otherwise: &str) -> Result<(), Refusal> {
        Refusal::unless(!entries.is_empty(), || otherwise.into())?;
        let before = self.game().pieces();
        for entry in entries {
            self.history.follow(&entry).map_err(|why| Refusal(why.to_string()))?;
            self.entries.push(entry);
        }
        self.open.clear();
        self.excused.clear();
        self.remeasure();
        self.accept_near_misses();
        self.moved_on(&before);
        Ok(())
    }
}
