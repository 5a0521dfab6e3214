//! A game with no rules: it follows the table, marks turns and casualties, and runs a side when asked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId, PieceKind, Terrain};

use super::file;
use super::measure::Position;
use super::roster::{MOST_SIDES, NAME, Roster};
use crate::{
    Amendment, Bot, Check, Choices, Correction, FactWriter, GameRules, GameSetup, GameText, Input, Layout, Menu,
    MoveMeaning, Needed, Outcome, Plan, Problem, Purpose, Request, Role, Seat, SeededRng, Setup, Strength, Tabletop,
};

/// A piece that seems to shift by less has only been measured better.
pub(super) const LEAST_MOVE_MM: f64 = 1.5;
/// So many of a model's latest moves are kept, where nobody marks the turns.
const MOST_STOPS: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct FreePlay {
    pub(super) roster: Arc<Roster>,
    pub(super) terrain: Arc<Terrain>,
    pub(super) pieces: BTreeMap<PieceId, Piece>,
    pub(super) trails: BTreeMap<PieceId, Vec<Spot>>,
    /// Casualties that are still on the table.
    pub(super) fallen: BTreeSet<PieceId>,
    pub(super) turn: u32,
    /// The models that the program has yet to run, the present one first.
    pub(super) waiting: Vec<PieceId>,
    is_over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    NewTurn,
    Run(Seat),
    /// The model that is being run has done all that it will.
    Next,
    Stop,
    Casualty {
        piece: PieceId,
        is_fallen: bool,
    },
    Enlist(Roster),
    Finish,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Placed(Piece),
    Removed(PieceId),
    Redrawn(Terrain),
    TurnBegan,
    Waiting(Vec<PieceId>),
    Attacked { piece: PieceId, target: PieceId },
    Casualty { piece: PieceId, is_fallen: bool },
    Enlisted(Roster),
    Finished,
}

impl FreePlay {
    pub(super) fn is_in_play(&self, id: PieceId) -> bool {
        self.pieces.get(&id).is_some_and(|piece| self.terrain.in_play(piece.at)) && !self.fallen.contains(&id)
    }

    pub(super) fn seat_of(&self, id: PieceId) -> Option<Seat> {
        Some(self.roster.card(self.pieces.get(&id)?.figure()?).0)
    }

    fn models_of(&self, seat: Seat) -> impl Iterator<Item = PieceId> {
        self.pieces.keys().copied().filter(move |id| self.seat_of(*id) == Some(seat) && self.is_in_play(*id))
    }

    /// Whether a piece stands somewhere else, and has not just been measured better.
    pub(super) fn is_move(&self, piece: &Piece) -> bool {
        let is_elsewhere =
            |was: &Piece| was.at.flat_distance_to(piece.at) > LEAST_MOVE_MM.max(was.error_mm.hypot(piece.error_mm));
        self.pieces.get(&piece.id).is_some_and(is_elsewhere)
    }

    /// Ends one model's go, with an attack if it can make one from where it now stands.
    fn finish_go(&self, writer: &mut FactWriter<Self>, piece: PieceId) {
        let target = Position::of(&self.piece_views(), &self.terrain).plan(piece).and_then(|plan| plan.target);
        let after = writer.piece_views();
        if let Some(target) = target.filter(|target| Position::of(&after, &self.terrain).can_attack(piece, *target)) {
            writer.record(Fact::Attacked { piece, target });
        }
        writer.record(Fact::Waiting(writer.waiting.iter().copied().filter(|other| *other != piece).collect()));
    }
}

impl GameRules for FreePlay {
    const NAME: &'static str = NAME;

    type Action = Action;
    type Fact = Fact;
    type Reason = String;

    fn request(&self) -> Request {
        let over = || Outcome { winners: Vec::new(), scores: Vec::new(), text: "The game is over.".into() };
        if self.is_over { Request::Over(over()) } else { Request::Decision(0) }
    }

    /// With no side marked as the computer's, it will run any.
    fn legal_actions(&self) -> Vec<Action> {
        let sides = &self.roster.sides;
        let is_run = |seat: &Seat| sides[*seat].computer || sides.iter().all(|side| !side.computer);
        let runs =
            (0..sides.len()).filter(is_run).filter(|seat| self.models_of(*seat).next().is_some()).map(Action::Run);
        let mut actions: Vec<Action> = match self.waiting[..] {
            _ if self.is_over => return Vec::new(),
            [] => [Action::NewTurn].into_iter().chain(runs).chain([Action::Finish]).collect(),
            _ => vec![Action::Next, Action::Stop],
        };
        let figures = self.pieces.values().filter(|piece| piece.figure().is_some() && self.terrain.in_play(piece.at));
        actions.extend(
            figures.map(|piece| Action::Casualty { piece: piece.id, is_fallen: !self.fallen.contains(&piece.id) }),
        );
        actions
    }

    fn check(&self, action: &Action) -> Result<(), String> {
        match action {
            Action::Enlist(roster) => {
                roster.check().map_err(|problem| tablesight_core::text::sentence(&problem.message))
            }
            Action::Run(seat) if self.models_of(*seat).next().is_some() => Ok(()),
            Action::NewTurn | Action::Finish => Ok(()),
            _ if self.legal_actions().contains(action) => Ok(()),
            _ => Err("There is no model to do that with just now.".into()),
        }
    }

    fn resolve(&self, input: Input<Action>) -> Vec<Fact> {
        let mut writer = FactWriter::new(self);
        let Input::Act(action) = input else { return Vec::new() };
        match action {
            Action::NewTurn => writer.record(Fact::TurnBegan),
            Action::Run(seat) => writer.record(Fact::Waiting(self.models_of(seat).collect())),
            Action::Next => self.waiting.iter().take(1).for_each(|piece| self.finish_go(&mut writer, *piece)),
            Action::Stop => writer.record(Fact::Waiting(Vec::new())),
            Action::Casualty { piece, is_fallen } => writer.record(Fact::Casualty { piece, is_fallen }),
            Action::Enlist(roster) => writer.record(Fact::Enlisted(roster)),
            Action::Finish => writer.record(Fact::Finished),
        }
        writer.into_facts()
    }

    fn evolve(&mut self, fact: &Fact) {
        match fact {
            Fact::Placed(piece) => {
                if let Some(was) = self.pieces.get(&piece.id).filter(|_| self.is_move(piece)) {
                    let trail = self.trails.entry(piece.id).or_insert_with(|| vec![was.at]);
                    trail.push(piece.at);
                    trail.drain(..trail.len().saturating_sub(MOST_STOPS));
                } else if let Some(trail) = self.trails.get_mut(&piece.id) {
                    // It may have been in somebody's hand meanwhile.
                    trail.truncate(trail.len() - usize::from(self.pieces.contains_key(&piece.id)));
                    trail.push(piece.at);
                }
                self.pieces.insert(piece.id, piece.clone());
            }
            Fact::Removed(id) => {
                if let Some(was) = self.pieces.remove(id) {
                    self.trails.entry(*id).or_insert_with(|| vec![was.at]);
                }
                self.fallen.remove(id);
            }
            Fact::Redrawn(terrain) => self.terrain = terrain.clone().into(),
            Fact::TurnBegan => {
                self.turn = self.turn.saturating_add(1);
                self.trails.clear();
                self.waiting.clear();
            }
            Fact::Waiting(waiting) => self.waiting.clone_from(waiting),
            Fact::Casualty { piece, is_fallen: true } => _ = self.fallen.insert(*piece),
            Fact::Casualty { piece, is_fallen: false } => _ = self.fallen.remove(piece),
            Fact::Enlisted(roster) => self.roster = roster.clone().into(),
            Fact::Finished => self.is_over = true,
            Fact::Attacked { .. } => {}
        }
    }
}

impl Tabletop for FreePlay {
    fn pieces(&self) -> Vec<Piece> {
        self.pieces.values().cloned().collect()
    }

    fn read_move(&self, _: &Piece) -> MoveMeaning<Action, String> {
        MoveMeaning::Nudge
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        let mut writer = FactWriter::new(self);
        match amendment {
            Amendment::Place(piece) => {
                writer.record(Fact::Placed(piece.clone()));
                let is_put_down = self.is_move(piece) || !self.pieces.contains_key(&piece.id);
                if is_put_down && self.waiting.contains(&piece.id) {
                    let before = if self.pieces.contains_key(&piece.id) { self } else { &writer.clone() };
                    before.finish_go(&mut writer, piece.id);
                }
            }
            Amendment::Remove(id) if self.pieces.contains_key(id) => writer.record(Fact::Removed(*id)),
            Amendment::Remove(_) => {}
            Amendment::Remeasure { terrain, .. } => writer.record(Fact::Redrawn(terrain.clone())),
        }
        writer.into_facts()
    }

    fn corrections(&self, _: Option<PieceId>) -> Vec<Correction<Fact>> {
        Vec::new()
    }
}

impl GameSetup for FreePlay {
    const BUILT_INS: &'static [(&'static str, &'static [&'static str])] = &[(NAME, &[])];

    type Config = Roster;

    fn menu(_: &[String]) -> Menu {
        Menu { title: "Just measure".into(), seats: 0..=MOST_SIDES, only_measures: true, ..Menu::default() }
    }

    fn compose(_: &Choices) -> Result<Setup, Problem> {
        Ok(Roster::default().setup())
    }

    fn read(text: GameText, _: &[String], _: Purpose) -> Result<Setup, Problem> {
        file::read(text)
    }

    fn needs(roster: &Roster) -> Vec<Needed> {
        let need = |(seat, card): (Seat, &super::ModelCard)| Needed {
            kind: PieceKind::Figure(card.figure),
            name: card.title(),
            seat: Some(seat),
            role: Role::Hero,
        };
        roster.cards().map(need).collect()
    }

    /// Only the players know how their game is set out.
    fn lay_out(_: &Roster, setup: &Setup, _: &mut SeededRng) -> Layout {
        Layout { setup: setup.clone(), secrets: BTreeMap::new() }
    }

    fn inspect(_: &Roster, _: &Setup) -> Vec<Check> {
        Vec::new()
    }

    fn start(roster: Roster, setup: &Setup) -> Self {
        Self {
            roster: roster.into(),
            terrain: setup.terrain.clone().into(),
            pieces: setup.pieces.iter().map(|piece| (piece.id, piece.clone())).collect(),
            trails: BTreeMap::new(),
            fallen: BTreeSet::new(),
            turn: 1,
            waiting: Vec::new(),
            is_over: false,
        }
    }
}

/// A side is run by its behaviours, so there is never a choice to make.
#[derive(Debug)]
pub struct NoOpinion;

impl Bot<FreePlay> for NoOpinion {
    fn plan(&self, _: &FreePlay, _: Strength, _: Option<PieceId>, _: &mut SeededRng) -> Option<Plan<Action>> {
        None
    }
}
