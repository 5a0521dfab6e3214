//! One game in progress: matches changes on the table, and commands, to what its rules offer.
//!
//! A piece that the camera sees change is a *change*. If the game can explain it, it is played; if not, it stays open
//! as a question and is tried again after every step. A piece that the game has moved and the table has not is a
//! [`Ghost`]. Neither ever stops play.

mod buttons;
mod commands;
mod correct;
mod dispute;
mod doubt;
mod ghosts;
mod present;
mod resolve;
mod rolling;
mod scanning;
mod show_dice;

use std::collections::{BTreeMap, BTreeSet};

use tablesight_core::geometry::{Camera, GameFromVision, VisionFrame};
use tablesight_core::observation::SeenDie;
use tablesight_core::table::{IdSource, Piece, PieceId, Table};
use tablesight_games::{
    Amendment, AnyGame, Awaiting, Event, Menu, Needed, Plan, Problem, Refusal, Role, Rules, SeededRng, Task,
};

use self::doubt::PictureQuality;
use self::rolling::PlayedRoll;
use crate::alignment::Alignment;
use crate::computer::{Decider, PlanId, PlanPurpose, PlanRequest};
use crate::history::History;
use crate::interpret::{Change, Deed, Interpreter};
use crate::log::{Cause, Entry, GameStart};
use crate::scan::Scan;
use crate::seen_pieces::SeenPieces;
use crate::selection::Hint;
use crate::simultaneous::release_lone_move;
use crate::throws::DiceOnTable;
use crate::tolerance::{MOST_SEQUELS, has_moved, has_shifted};
use crate::view::Ghost;

#[derive(Clone)]
pub struct Referee {
    /// With the choices made since, such as which dice to use.
    start: GameStart,
    has_board: bool,
    has_special_dice: bool,
    /// The game has no rules, so the table is never questioned.
    only_measures: bool,
    /// The pieces that the game uses.
    needs: Vec<Needed>,
    history: History,
    entries: Vec<Entry>,
    alignment: Alignment,
    /// In the game's frame.
    camera: Option<Camera>,
    seen_pieces: SeenPieces,
    /// Has reserved the id of every piece that has been in the game, even in steps that were undone.
    ids: IdSource,
    /// There is none, or it has lost the table.
    no_camera: bool,
    picture: PictureQuality,
    /// The table is being laid again, so nothing on it is a move.
    restoring: bool,
    open: Vec<Change>,
    /// Pieces about which the players have overruled the camera, until it next sees them change.
    excused: BTreeSet<PieceId>,
    /// What to say about each piece that has left the game and should leave the table.
    departed: BTreeMap<PieceId, String>,
    /// The ghosts that the latest change satisfied.
    greens: Vec<Ghost>,
    /// The figures that had to recover, and have been seen to be stood up.
    risen: BTreeSet<PieceId>,
    dice: DiceOnTable,
    /// The latest handful, if it fitted no roll.
    stray_dice: Vec<SeenDie>,
    played_roll: Option<PlayedRoll>,
    scan: Option<Scan>,
    decider: Decider,
}

impl Referee {
    pub fn new(start: GameStart, rules: &dyn Rules) -> Result<Self, Problem> {
        let mut referee = Self::unsettled(start, rules)?;
        referee.no_camera = referee.start.practice || referee.start.setup.pieces.is_empty();
        referee.seen_pieces = SeenPieces::of(&referee.start.setup.pieces);
        referee.choose_decider();
        referee.settle();
        Ok(referee)
    }

    /// Carries on from a log. On a real table it first shows where every piece goes.
    pub(super) fn resume<'a>(
        start: GameStart,
        rules: &dyn Rules,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Self, Problem> {
        let mut referee = Self::unsettled(start, rules)?;
        for entry in entries {
            referee.start.follow(entry);
            referee.history.follow(entry)?;
            match entry {
                Entry::Seen { changed, .. } => referee.ids.reserve(changed),
                Entry::Step(_) => referee.ids.reserve(&referee.history.game().pieces()),
                Entry::Thrown(_) | Entry::Choice(_) | Entry::Rewind { .. } => {}
            }
        }
        referee.choose_decider();
        referee.restore();
        Ok(referee)
    }

    /// Forgets the table, which may have been packed away since, and shows where every piece goes.
    pub(super) fn restore(&mut self) {
        let is_over = matches!(self.game().awaiting(), Awaiting::Over(_));
        self.restoring = !(self.start.practice || is_over || self.game().pieces().is_empty());
        self.seen_pieces = SeenPieces::of(&[]);
        self.alignment = Alignment::default();
        self.camera = None;
        self.no_camera = true;
        self.open.clear();
        self.stop_reading_dice();
        self.settle();
    }

    fn unsettled(start: GameStart, rules: &dyn Rules) -> Result<Self, Problem> {
        let game = rules.start(&start.setup)?;
        let mut ids = IdSource::default();
        ids.reserve(&start.setup.pieces);
        ids.reserve(&game.pieces());
        let Menu { has_board, has_special_dice, only_measures, .. } = rules.menu(&[]);
        Ok(Self {
            has_board,
            has_special_dice,
            only_measures,
            needs: rules.needs(&start.setup)?,
            history: History::new(game),
            entries: Vec::new(),
            alignment: Alignment::default(),
            seen_pieces: SeenPieces::of(&[]),
            ids,
            camera: None,
            no_camera: true,
            picture: PictureQuality::Good,
            restoring: false,
            open: Vec::new(),
            excused: BTreeSet::new(),
            departed: BTreeMap::new(),
            greens: Vec::new(),
            risen: BTreeSet::new(),
            dice: DiceOnTable::default(),
            stray_dice: Vec::new(),
            played_roll: None,
            scan: None,
            decider: Decider::Person,
            start,
        })
    }

    pub fn game(&self) -> &AnyGame {
        self.history.game()
    }

    /// How the game began, with the choices made since.
    pub fn start(&self) -> &GameStart {
        &self.start
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// What has happened since the last call, for the log.
    pub fn take_entries(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.entries)
    }

    /// Someone is looking at a secret: neither show nor keep the camera's frames.
    pub fn is_frozen(&self) -> bool {
        self.scan.is_some() && !self.start.practice
    }

    /// Vision's camera in the game's frame, which differs once the corner cards have been laid anew.
    pub(super) fn camera(&self) -> Option<&Camera> {
        self.camera.as_ref()
    }

    /// Play goes on by hand until the next table.
    pub(super) fn lose_camera(&mut self) {
        self.no_camera = true;
        self.open.retain(|change| change.by_hand);
    }

    /// Takes in the table at rest, as vision gives it. Practice ignores it.
    pub fn observe(&mut self, table: &Table<VisionFrame>, camera: Option<&Camera<VisionFrame>>) {
        if self.start.practice {
            return;
        }
        if table.corners.is_empty() && table.pieces.is_empty() {
            self.camera = None;
            return self.lose_camera();
        }
        let ghosts = self.ghosts();
        let expected = self.game().pieces();
        self.no_camera = false;
        self.alignment.update(table, &self.start.corners, &expected, self.restoring);
        self.camera = camera.map(|camera| camera.in_frame(&self.game_from_vision()));
        let mut pieces = table.in_frame(&self.game_from_vision()).pieces;
        if let Some(scan) = &mut self.scan {
            scan.hide_faces(&mut pieces, &self.seen_pieces);
        }
        let before = self.seen_pieces.clone();
        let is_elsewhere = if self.only_measures { has_shifted } else { has_moved };
        let changed = self.seen_pieces.update(&pieces, &expected, !self.restoring, is_elsewhere, &mut self.ids);
        self.entries.extend(self.seen_pieces.entry_since(&before));
        if let Some(scan) = &mut self.scan {
            scan.watch(&self.seen_pieces, &changed);
        }
        self.note_risen(&before);
        for id in &changed {
            self.excused.remove(id);
            self.departed.remove(id);
        }
        if !self.restoring {
            let change = |&id: &PieceId| {
                let wanted = expected.iter().find(|piece| piece.id == id);
                let was_away = wanted.is_some_and(|wanted| !before.get(id).is_some_and(|was| self.is_at(was, wanted)));
                Change { was_away, ..Change::new(id, self.seen_pieces.get(id).cloned()) }
            };
            self.admit(changed.iter().map(change).collect());
        }
        self.settle();
        if !changed.is_empty() {
            self.greens = ghosts.into_iter().filter_map(|ghost| self.turned_green(ghost)).collect();
        }
    }

    /// A figure on its side shows no tag.
    fn note_risen(&mut self, before: &SeenPieces) {
        let shows = |pieces: &SeenPieces, id: PieceId| pieces.get(id).is_some_and(|piece| piece.seen);
        let standing = self.seen_pieces.pieces().filter(|piece| piece.seen && piece.figure().is_some());
        let standing = standing.map(|piece| piece.id);
        self.risen = standing.filter(|id| self.risen.contains(id) || !shows(before, *id)).collect();
        if !self.risen.is_empty() {
            let recovering = self.interpreter().recovering(self.game());
            self.risen.retain(|id| recovering.contains(id));
        }
    }

    pub fn game_from_vision(&self) -> GameFromVision {
        self.alignment.game_from_vision
    }

    /// What the computer must think about: its own decision, or else a hint that is on show. `game` tells this game's
    /// plans from another's.
    pub(super) fn plan_request(&self, game: u64, hint: Option<&Hint>) -> Option<PlanRequest> {
        let purpose = match self.decider {
            Decider::Thinking(strength) => PlanPurpose::Play(strength),
            _ => PlanPurpose::Hint(hint?.piece),
        };
        Some(PlanRequest {
            id: PlanId { game, beats: self.history.beats(), purpose },
            game: self.game().clone(),
            rng: SeededRng::stream(!self.start.seed, self.history.progress() as u64),
        })
    }

    pub(super) fn take_plan(&mut self, plan: Result<Plan, String>) {
        self.decider = plan.map_or_else(Decider::Failed, Decider::Planned);
        self.settle();
    }

    fn person_decides(&self) -> bool {
        matches!(self.decider, Decider::Person)
    }

    /// Opens changes that arrived together.
    fn admit(&mut self, fresh: Vec<Change>) {
        if self.only_measures {
            return self.follow(fresh);
        }
        self.open.retain(|old| fresh.iter().all(|new| new.id != old.id));
        let fresh = self.interpreter().arrange(self.game(), &self.open, fresh);
        self.open.extend(fresh);
    }

    /// Tells the game of changes as they are. One undo takes back all that were seen together.
    fn follow(&mut self, changes: Vec<Change>) {
        let known = self.game().pieces();
        let mut cause = Cause::Decision;
        for Change { id, now, .. } in changes {
            let was = known.iter().find(|piece| piece.id == id);
            match (now, was) {
                (Some(now), Some(was)) if !has_shifted(&now, was) => {}
                (Some(now), Some(was)) if !has_moved(&now, was) => self.amend(Cause::Nudge, Amendment::Place(now)),
                (None, None) => {}
                (now, _) => {
                    let amendment = now.map_or(Amendment::Remove(id), Amendment::Place);
                    self.amend(std::mem::replace(&mut cause, Cause::Sequel), amendment);
                }
            }
        }
    }

    fn interpreter(&self) -> Interpreter<'_> {
        let seen_pieces = (!self.no_camera).then_some(&self.seen_pieces);
        Interpreter {
            start: &self.start,
            has_board: self.has_board,
            seen_pieces,
            plan: self.decider.plan(),
            risen: &self.risen,
        }
    }

    fn is_at(&self, piece: &Piece, wanted: &Piece) -> bool {
        self.interpreter().is_at(self.game(), piece, wanted)
    }

    /// Plays whatever the table has answered or needs no answer.
    fn settle(&mut self) {
        if self.restoring && !self.no_camera && self.ghosts().iter().all(|ghost| ghost.done) {
            self.finish_restoring();
        }
        for _ in 0..MOST_SEQUELS {
            if self.restoring || self.mind_scan() || self.decider.lacks_plan() {
                return;
            }
            if !(self.play_dice() || self.play_table()) {
                break;
            }
        }
        self.open.iter_mut().for_each(|change| change.has_waited = true);
    }

    /// Says whether there was anything to play.
    fn play_table(&mut self) -> bool {
        release_lone_move(&mut self.open);
        let Some(found) = self.interpreter().next(self.game(), &self.open) else { return false };
        if let Some((seen_as, id)) = found.stands_for {
            self.seen_pieces.rename(seen_as, id, &mut self.ids);
        }
        self.open.retain(|change| Some(change.id) != found.settles);
        if found.cause == Cause::Decision {
            self.forget_throws();
        }
        self.perform(found.cause, &found.deeds).is_ok()
    }

    fn finish_restoring(&mut self) {
        self.restoring = false;
        self.accept_near_misses();
        if self.only_measures && !self.no_camera {
            let known = self.game().pieces();
            let ids: BTreeSet<PieceId> = known.iter().chain(self.seen_pieces.pieces()).map(|piece| piece.id).collect();
            self.follow(ids.into_iter().map(|id| Change::new(id, self.seen_pieces.get(id).cloned())).collect());
        }
    }

    /// Tells the game exactly where the pieces stand that are about where it has them.
    fn accept_near_misses(&mut self) {
        for wanted in self.game().pieces() {
            let seen =
                self.seen_pieces.get(wanted.id).filter(|_| !self.no_camera && !self.excused.contains(&wanted.id));
            if let Some(seen) = seen.filter(|seen| has_moved(seen, &wanted) && self.is_at(seen, &wanted)) {
                self.amend(Cause::Nudge, Amendment::Place(Piece { kind: wanted.kind, ..seen.clone() }));
            }
        }
    }

    fn amend(&mut self, cause: Cause, amendment: Amendment) {
        let mut game = self.game().clone();
        let events = game.amend(&amendment);
        self.record(cause, None, game, events);
    }

    /// Does things that one undo takes back together.
    fn perform(&mut self, mut cause: Cause, deeds: &[Deed]) -> Result<(), Refusal> {
        let mut game = self.game().clone();
        let mut outcomes = Vec::new();
        for deed in deeds {
            let awaited = game.awaiting();
            let events = deed.apply(&mut game)?;
            outcomes.push((game.clone(), events, awaited, deed));
        }
        for (game, events, awaited, deed) in outcomes {
            let guess =
                if let Deed::Guess(_, label) = deed { Some(format!("I take that as \"{label}\".")) } else { None };
            let recorded = self.record(cause, guess, game, events);
            if let (Awaiting::Chore(chore), Deed::Play(_)) = (awaited, deed)
                && let Task::Remove(piece) = chore.task
            {
                self.departed.insert(piece.id, chore.text);
            }
            if recorded && cause == Cause::Decision {
                cause = Cause::Sequel;
            }
        }
        Ok(())
    }

    /// Logs a step, unless it changed nothing.
    fn record(&mut self, cause: Cause, guess: Option<String>, game: AnyGame, events: Vec<Event>) -> bool {
        if events.is_empty() || (cause == Cause::Nudge && game == *self.game()) {
            return false;
        }
        let before = self.game().pieces();
        self.ids.reserve(&game.pieces());
        self.entries.push(Entry::Step(self.history.push(cause, guess, game, events)));
        if cause != Cause::Nudge {
            self.moved_on(&before);
        }
        true
    }

    /// Catches up with a game that has gone forwards or back from having the pieces `before`.
    fn moved_on(&mut self, before: &[Piece]) {
        let now = self.game().pieces();
        for piece in before.iter().filter(|piece| now.iter().all(|stays| stays.id != piece.id)) {
            if let Some(figure) = piece.figure() {
                let hero = self.needs.iter().find(|needed| needed.kind == piece.kind && needed.role == Role::Hero);
                let name = hero.map_or(format!("figure {figure}"), |hero| hero.name.clone());
                self.departed.insert(piece.id, format!("Take {name} off the table."));
            }
        }
        self.departed.retain(|id, _| now.iter().all(|piece| piece.id != *id));
        self.choose_decider();
    }

    fn choose_decider(&mut self) {
        let computer = match self.game().awaiting() {
            Awaiting::Decide { seat, .. } => self.start.computers.get(&seat).copied(),
            _ => None,
        };
        self.decider = computer.map_or(Decider::Person, Decider::Thinking);
    }
}
