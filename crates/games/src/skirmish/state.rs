//! A skirmish in play, and the facts that change it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::{CellId, PlacedBoard, Snap};
use tablesight_core::table::{Piece, PieceId, PieceKind};

use super::config::Config;
use super::map::{Doorway, Map};
use super::strike::{Progress, Strike, StrikeCause};
use super::unit::{Stance, Unit, UnitId};
use super::variant::Variant;
use crate::{Outcome, Seat};

#[derive(Clone, Debug, PartialEq)]
pub struct Skirmish<V: Variant> {
    pub config: Arc<Config<V>>,
    pub field: Arc<Battlefield<V>>,
    pub status: Vec<Status>,
    pub round: u32,
    /// Whole rounds in a row in which nothing has happened.
    pub quiet_rounds: u32,
    pub eventful: bool,
    pub stage: Stage,
    pub turn: Option<Activation>,
    /// Attacks under way, the next to settle last.
    pub strikes: Vec<Strike>,
    /// The attacker and target of the strike that the latest fact settled. Its damage is the next fact.
    pub just_settled: Option<[UnitId; 2]>,
    pub dice: Option<ShownRoll>,
    /// The pieces as measured, when the table is only being surveyed.
    pub surveyed: Vec<Piece>,
}

#[derive(Debug)]
pub struct Battlefield<V: Variant> {
    pub map: Map,
    pub obstacles: V::Obstacles,
}

impl<V: Variant> Battlefield<V> {
    pub fn new(placed: Arc<PlacedBoard>, open_doors: BTreeSet<Doorway>) -> Arc<Self> {
        let map = Map::new(placed, open_doors);
        Arc::new(Self { obstacles: V::obstacles(&map), map })
    }
}

impl<V: Variant> PartialEq for Battlefield<V> {
    fn eq(&self, other: &Self) -> bool {
        self.map == other.map
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Where it stands or fell. `None` if it has yet to be put on the board.
    pub cell: Option<CellId>,
    pub hit_points: i32,
    pub force: u8,
    pub activated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Initiative,
    /// This seat says who goes first.
    Choosing(Seat),
    Phase {
        seat: Seat,
        left: u8,
    },
    Over(Outcome),
}

/// One figure's activation. Until it has done something, its player may choose another.
#[derive(Clone, Debug, PartialEq)]
pub struct Activation {
    pub unit: UnitId,
    /// What its move cost.
    pub moved: Option<u16>,
    pub attacked: bool,
    /// Who has used the Force during it.
    pub forced: Vec<UnitId>,
}

impl Activation {
    pub fn of(unit: UnitId) -> Self {
        Self { unit, moved: None, attacked: false, forced: Vec::new() }
    }

    pub fn has_begun(&self) -> bool {
        self.moved.is_some() || self.attacked
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownRoll {
    pub for_initiative: bool,
    /// Whose dice, and their faces. Empty if the players only said how it went.
    pub throws: Vec<(String, Option<Seat>, Vec<u16>)>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Rolled(ShownRoll),
    InitiativeWon(Seat),
    PhaseBegan {
        seat: Seat,
        activations: u8,
    },
    Activated(UnitId),
    Moved {
        unit: UnitId,
        to: CellId,
        cost: u16,
    },
    ForceUsed {
        unit: UnitId,
        source: UnitId,
    },
    Declared(Strike),
    Helped(UnitId),
    Progressed(Progress),
    Settled,
    Damaged {
        unit: UnitId,
        by: i32,
    },
    CountRestarted,
    TurnEnded,
    DoorsMoved {
        open: BTreeSet<Doorway>,
    },
    RoundEnded,
    Ended(Outcome),
    /// By hand.
    Set {
        unit: UnitId,
        status: Status,
    },
    BoardMoved(Vec<Spot>),
}

impl<V: Variant> Skirmish<V> {
    /// Each figure stands in its likeliest cell.
    pub fn on_table(config: Config<V>, corners: &[Spot], pieces: &[Piece]) -> Self {
        let field = Battlefield::new(Arc::new(config.board.clone().placed(corners)), BTreeSet::new());
        let status = config.units.iter().map(|unit| {
            let piece = pieces.iter().find(|piece| piece.figure() == Some(unit.figure));
            let cell = piece.and_then(|piece| snap(&field.map.placed, piece, unit.card.large).likeliest());
            Status { cell, hit_points: unit.card.hit_points - unit.wounds, force: unit.card.force, activated: false }
        });
        let mut game = Self {
            status: status.collect(),
            config: Arc::new(config),
            field,
            round: 1,
            quiet_rounds: 0,
            eventful: false,
            stage: Stage::Initiative,
            turn: None,
            strikes: Vec::new(),
            just_settled: None,
            dice: None,
            surveyed: Vec::new(),
        };
        if let Some(fact) = game.doors_to_move() {
            game.apply(&fact);
        }
        game
    }

    pub fn map(&self) -> &Map {
        &self.field.map
    }

    pub fn unit(&self, unit: UnitId) -> &Unit<V::Stats> {
        &self.config.units[unit]
    }

    pub fn stats(&self, unit: UnitId) -> &V::Stats {
        &self.unit(unit).card.stats
    }

    pub fn name(&self, unit: UnitId) -> &str {
        self.config.units.get(unit).map_or("Somebody", |unit| &unit.name)
    }

    pub fn player(&self, seat: Seat) -> &str {
        self.config.players.get(seat).map_or("Somebody", |player| player)
    }

    pub fn piece_id(&self, unit: UnitId) -> PieceId {
        PieceId::of_figure(self.unit(unit).figure)
    }

    pub fn unit_of(&self, piece: PieceId) -> Option<UnitId> {
        (0..self.status.len()).find(|unit| self.piece_id(*unit) == piece)
    }

    /// `None` unless it is on the board.
    pub fn stance(&self, unit: UnitId) -> Option<Stance> {
        let status = self.status.get(unit).filter(|status| status.hit_points > 0)?;
        Some(Stance { unit, cell: status.cell? })
    }

    /// The figure whose turn it is.
    pub fn active(&self) -> Option<Stance> {
        self.stance(self.turn.as_ref()?.unit)
    }

    pub fn standing(&self) -> impl Iterator<Item = Stance> + '_ {
        (0..self.status.len()).filter_map(|unit| self.stance(unit))
    }

    pub fn side(&self, seat: Seat) -> impl Iterator<Item = Stance> + '_ {
        self.standing().filter(move |stance| self.unit(stance.unit).seat == seat)
    }

    pub fn enemies(&self, unit: UnitId) -> impl Iterator<Item = Stance> + '_ {
        self.side(1 - self.unit(unit).seat)
    }

    /// The figures of a side that have yet to finish a turn this round.
    pub fn ready(&self, seat: Seat) -> impl Iterator<Item = Stance> + '_ {
        self.side(seat).filter(|stance| !self.status[stance.unit].activated)
    }

    pub fn cells(&self, stance: Stance) -> impl Iterator<Item = CellId> + Clone + use<V> {
        self.map().block(stance.cell, self.unit(stance.unit).card.large)
    }

    pub fn foot(&self, stance: Stance) -> Spot {
        self.map().foot(stance.cell, self.unit(stance.unit).card.large)
    }

    pub fn piece(&self, stance: Stance) -> Piece {
        Piece::placed(self.piece_id(stance.unit), PieceKind::Figure(self.unit(stance.unit).figure), self.foot(stance))
    }

    /// The points that a seat has defeated.
    pub fn score(&self, seat: Seat) -> i32 {
        let units = self.config.units.iter().zip(&self.status);
        units.filter(|(unit, status)| unit.seat != seat && status.hit_points <= 0).map(|(unit, _)| unit.card.cost).sum()
    }

    pub fn doors_to_move(&self) -> Option<Fact> {
        let open = self.map().doors_held(self.standing().flat_map(|stance| self.cells(stance)));
        (open != self.map().open_doors).then_some(Fact::DoorsMoved { open })
    }

    /// Whether a fact speaks only of figures, cells and seats that there are.
    fn knows_of(&self, fact: &Fact) -> bool {
        let is_unit = |unit: &UnitId| *unit < self.status.len();
        let is_cell = |cell: &CellId| *cell < self.map().count();
        match fact {
            Fact::InitiativeWon(seat) | Fact::PhaseBegan { seat, .. } => *seat < 2,
            Fact::Activated(unit) | Fact::Helped(unit) | Fact::Damaged { unit, .. } => is_unit(unit),
            Fact::ForceUsed { unit, source } => is_unit(unit) && is_unit(source),
            Fact::Moved { unit, to, .. } => is_unit(unit) && is_cell(to),
            Fact::Set { unit, status } => is_unit(unit) && status.cell.iter().all(is_cell),
            Fact::Declared(Strike { attacker, target, helpers, .. }) => {
                [attacker, target].iter().all(|stance| is_unit(&stance.unit) && is_cell(&stance.cell))
                    && helpers.iter().all(is_unit)
            }
            _ => true,
        }
    }

    pub fn apply(&mut self, fact: &Fact) {
        if !self.knows_of(fact) {
            return;
        }
        self.just_settled = None;
        match fact.clone() {
            Fact::Rolled(dice) => self.dice = Some(dice),
            Fact::InitiativeWon(seat) => self.stage = Stage::Choosing(seat),
            Fact::PhaseBegan { seat, activations } => {
                self.stage = Stage::Phase { seat, left: activations };
                self.turn = None;
            }
            Fact::Activated(unit) => {
                self.turn = Some(Activation::of(unit));
                self.dice = None;
            }
            Fact::Moved { unit, to, cost } => {
                self.status[unit].cell = Some(to);
                if let Some(turn) = &mut self.turn {
                    turn.moved = Some(cost);
                }
            }
            Fact::ForceUsed { unit, source } => {
                self.status[source].force = self.status[source].force.saturating_sub(1);
                if let Some(turn) = &mut self.turn {
                    turn.forced.push(unit);
                }
            }
            Fact::Declared(strike) => {
                if let Some(turn) = &mut self.turn {
                    turn.attacked |= strike.cause == StrikeCause::Action;
                }
                self.strikes.push(strike);
            }
            Fact::Helped(unit) => {
                self.status[unit].activated = true;
                if let Some(strike) = self.strikes.last_mut() {
                    strike.helpers.push(unit);
                }
            }
            Fact::Progressed(progress) => {
                if let Some(strike) = self.strikes.last_mut() {
                    strike.progress = progress;
                }
            }
            Fact::Settled => {
                self.just_settled = self.strikes.pop().map(|strike| [strike.attacker.unit, strike.target.unit]);
            }
            Fact::Damaged { unit, by } => {
                self.status[unit].hit_points = self.status[unit].hit_points.saturating_sub(by).max(0);
                self.eventful = true;
                self.quiet_rounds = 0;
            }
            Fact::CountRestarted => {
                self.eventful = true;
                self.quiet_rounds = 0;
            }
            Fact::TurnEnded => {
                if let Some(turn) = self.turn.take() {
                    self.status[turn.unit].activated = true;
                }
                if let Stage::Phase { left, .. } = &mut self.stage {
                    *left = left.saturating_sub(1);
                }
            }
            Fact::DoorsMoved { open } => self.field = Battlefield::new(self.map().placed.clone(), open),
            Fact::RoundEnded => {
                self.quiet_rounds += u32::from(!self.eventful);
                self.round += 1;
                self.eventful = false;
                self.stage = Stage::Initiative;
                for status in &mut self.status {
                    status.activated = false;
                }
            }
            Fact::Ended(outcome) => {
                self.stage = Stage::Over(outcome);
                self.turn = None;
                self.strikes = Vec::new();
            }
            Fact::Set { unit, status } => self.status[unit] = status,
            Fact::BoardMoved(corners) => {
                let placed = Arc::new(self.config.board.clone().placed(&corners));
                self.field = Battlefield::new(placed, self.map().open_doors.clone());
            }
        }
    }
}

pub fn snap(board: &PlacedBoard, piece: &Piece, large: bool) -> Snap {
    board.snap_block(piece.at, piece.error_mm, piece.seen_from, if large { 2 } else { 1 })
}
