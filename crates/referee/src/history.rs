//! Every position that a game has been in, undone ones included.

use std::sync::Arc;

use tablesight_games::{AnyGame, Event, Moment, Note, Problem, Story};

use crate::log::{Cause, Entry, Step};

/// A position is rebuilt from a stored one at most this many steps earlier.
const KEYFRAME_STEPS: usize = 16;

/// Names a position for good, whatever is undone later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position(Option<usize>);

struct Node {
    parent: Position,
    step: Step,
    notes: Vec<Note>,
    keyframe: Option<AnyGame>,
}

impl Node {
    fn moments(&self) -> impl Iterator<Item = &Moment> {
        self.notes.iter().filter_map(|note| note.moment.as_deref())
    }
}

#[derive(Clone)]
pub struct History {
    first: AnyGame,
    game: AnyGame,
    nodes: Vec<Arc<Node>>,
    /// The nodes of the steps that stand.
    line: Vec<usize>,
    /// The nodes that redo would bring back, the next one last.
    undone: Vec<usize>,
    beats: usize,
}

impl History {
    pub fn new(game: AnyGame) -> Self {
        Self { first: game.clone(), game, nodes: Vec::new(), line: Vec::new(), undone: Vec::new(), beats: 0 }
    }

    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    pub fn position(&self) -> Position {
        Position(self.line.last().copied())
    }

    /// The steps that stand, oldest first.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.line.iter().map(|&node| &self.nodes[node].step)
    }

    /// How many steps of play stand. Nudges do not count, so two views of one game agree on it.
    pub fn progress(&self) -> usize {
        self.steps().filter(|step| step.cause != Cause::Nudge).count()
    }

    /// How many entries so far were [beats](Entry::is_beat). Unlike progress, it never goes down.
    pub fn beats(&self) -> usize {
        self.beats
    }

    /// Replays an entry, and gives the events of a step. It fails, changing nothing, on a fact that cannot be read.
    pub fn follow(&mut self, entry: &Entry) -> Result<Vec<Event>, Problem> {
        match entry {
            Entry::Step(step) => {
                let mut game = self.game.clone();
                let events = step.facts.iter().map(|fact| game.apply(fact)).collect::<Result<Vec<_>, _>>()?;
                self.push(step.cause, step.guess.clone(), game, events.clone());
                return Ok(events);
            }
            Entry::Rewind { keep } => self.rewind(*keep),
            Entry::Seen { .. } | Entry::Thrown(_) | Entry::Choice(_) => {}
        }
        Ok(Vec::new())
    }

    pub fn game_at(&self, position: Position) -> AnyGame {
        let since_keyframe: Vec<_> = self.back_from(position).take_while(|node| node.keyframe.is_none()).collect();
        let keyframe = self.back_from(position).find_map(|node| node.keyframe.as_ref());
        let mut game = keyframe.unwrap_or(&self.first).clone();
        for fact in since_keyframe.iter().rev().flat_map(|node| &node.step.facts) {
            game.apply(fact).expect("it was read when it was stored");
        }
        game
    }

    /// The last things worth telling that led to a position, oldest first.
    pub fn commentary(&self, position: Position, most: usize) -> Vec<Note> {
        let told = self.back_from(position).filter(|node| node.step.cause != Cause::Nudge);
        let notes = told.flat_map(|node| node.notes.iter().rev()).filter(|note| !note.quiet);
        let mut latest: Vec<_> = notes.take(most).cloned().collect();
        latest.reverse();
        latest
    }

    /// The moments of the latest steps that led to a position, oldest first. A later one has a higher number.
    pub fn latest_moments(&self, position: Position) -> Vec<(usize, Moment)> {
        const STEPS: usize = 12;
        let numbers = std::iter::successors(position.0, |&node| self.nodes.get(node)?.parent.0).take(STEPS);
        let steps =
            Vec::from_iter(numbers).into_iter().rev().filter_map(|number| Some((number, self.nodes.get(number)?)));
        steps.flat_map(|(number, node)| node.moments().map(move |moment| (number, moment.clone()))).collect()
    }

    /// Every moment that led to a position, oldest first.
    pub fn moments(&self, position: Position) -> Vec<Moment> {
        Vec::from_iter(self.back_from(position)).into_iter().rev().flat_map(Node::moments).cloned().collect()
    }

    pub fn story(&self, position: Position) -> Story {
        Story::of(&self.moments(position), self.first.view().seats.len())
    }

    fn back_from(&self, position: Position) -> impl Iterator<Item = &Node> {
        let node = |position: Position| self.nodes.get(position.0?).map(Arc::as_ref);
        std::iter::successors(node(position), move |later| node(later.parent))
    }

    /// Adds the step that led to `game`.
    pub(super) fn push(&mut self, cause: Cause, guess: Option<String>, game: AnyGame, events: Vec<Event>) -> Step {
        let (facts, mut notes): (_, Vec<Note>) = events.into_iter().map(|event| (event.fact, event.note)).unzip();
        notes.splice(..0, guess.clone().map(Note::plain));
        let step = Step { cause, facts, guess };
        // Putting a piece back is a nudge, and must not cost the redo.
        if cause != Cause::Nudge && self.undone.pop().is_some_and(|next| self.nodes[next].step != step) {
            self.undone.clear();
        }
        let keyframe = (self.line.len() + 1).is_multiple_of(KEYFRAME_STEPS).then(|| game.clone());
        self.nodes.push(Arc::new(Node { parent: self.position(), step: step.clone(), notes, keyframe }));
        self.line.push(self.nodes.len() - 1);
        self.game = game;
        self.beats += usize::from(cause != Cause::Nudge);
        step
    }

    fn rewind(&mut self, keep: usize) {
        let dropped = self.line.split_off(keep.min(self.line.len()));
        self.undone.extend(dropped.into_iter().rev().filter(|&node| self.nodes[node].step.cause != Cause::Nudge));
        self.game = self.game_at(self.position());
        self.beats += 1;
    }

    /// The entry that goes back to before the last decision.
    pub(super) fn undo(&self) -> Option<Entry> {
        let last_decision = self.line.iter().rposition(|&node| self.nodes[node].step.cause == Cause::Decision);
        last_decision.map(|keep| Entry::Rewind { keep })
    }

    /// The guesses that one undo would take back.
    pub(super) fn latest_guesses(&self) -> Vec<&str> {
        let Some(Entry::Rewind { keep }) = self.undo() else { return Vec::new() };
        self.steps().skip(keep).filter_map(|step| step.guess.as_deref()).collect()
    }

    /// The entries that bring back the last decision undone, and all that followed from it.
    pub(super) fn redo(&self) -> Vec<Entry> {
        let steps = self.undone.iter().rev().map(|&node| &self.nodes[node].step).enumerate();
        let one_decision = steps.take_while(|(index, step)| *index == 0 || step.cause != Cause::Decision);
        one_decision.map(|(_, step)| Entry::Step(step.clone())).collect()
    }
}
