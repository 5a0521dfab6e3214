//! Figures moved on the table, and whatever the players put right by hand.

use tablesight_core::geometry::board::{CellId, Snap};
use tablesight_core::table::{Piece, PieceId};

use super::action::{Action, Reason};
use super::state::{Fact, Skirmish, Stage, Status, snap};
use super::unit::UnitId;
use super::variant_rules::VariantRules;
use crate::{Amendment, Correction, FactWriter, Icon, MoveMeaning, Offer, Tabletop};

/// Damage comes in tens.
const WOUND: i32 = 10;

impl<V: VariantRules> Tabletop for Skirmish<V> {
    fn pieces(&self) -> Vec<Piece> {
        self.standing().map(|stance| self.piece(stance)).collect()
    }

    fn read_move(&self, piece: &Piece) -> MoveMeaning<Action, Reason> {
        let Some(unit) = self.unit_of(piece.id).filter(|unit| self.status[*unit].hit_points > 0) else {
            return MoveMeaning::Nudge;
        };
        match (self.snap(unit, piece), self.status[unit].cell) {
            (Snap::Off, None) => MoveMeaning::Nudge,
            (Snap::Off, _) => MoveMeaning::Stray(Reason::LeftBoard(unit)),
            (_, None) => MoveMeaning::Stray(Reason::NeverDeployed(unit)),
            (Snap::In(cell), Some(home)) if cell == home => MoveMeaning::Nudge,
            (Snap::In(cell), _) => self.read_step(unit, cell),
            (Snap::Between(cells), Some(home)) => self.read_between(unit, home, &cells),
        }
    }

    fn same_cell(&self, piece: &Piece, wanted: &Piece) -> Option<bool> {
        self.unit_of(wanted.id).map(|unit| self.snap(unit, piece) == self.snap(unit, wanted))
    }

    fn amend(&self, amendment: &Amendment) -> Vec<Fact> {
        let set = |unit: UnitId, status: Status| (status != self.status[unit]).then_some(Fact::Set { unit, status });
        let fact = match amendment {
            Amendment::Place(piece) => self.unit_of(piece.id).and_then(|unit| {
                let was = self.status[unit];
                let snap = self.snap(unit, piece);
                let stays = |cell: &CellId| matches!(&snap, Snap::Between(cells) if cells.contains(cell));
                match was.cell.filter(stays).or(snap.likeliest()) {
                    Some(cell) => set(unit, Status { cell: Some(cell), ..self.revived(unit) }),
                    None => set(unit, Status { hit_points: 0, ..was }).filter(|_| was.cell.is_some()),
                }
            }),
            Amendment::Remove(piece) => {
                self.unit_of(*piece).and_then(|unit| set(unit, Status { hit_points: 0, ..self.status[unit] }))
            }
            Amendment::Remeasure { board_corners, .. } => {
                let has_moved = self.config.board.clone().placed(board_corners) != *self.map().placed;
                (has_moved && !board_corners.is_empty()).then(|| Fact::BoardMoved(board_corners.clone()))
            }
        };
        fact.map(|fact| self.by_hand([fact])).unwrap_or_default()
    }

    fn corrections(&self, piece: Option<PieceId>) -> Vec<Correction<Fact>> {
        let all = match piece.map(|piece| self.unit_of(piece)) {
            None => self.game_corrections(),
            Some(unit) => unit.map(|unit| self.unit_corrections(unit)).unwrap_or_default(),
        };
        all.into_iter().map(|(label, facts)| Correction { label, facts: self.by_hand(facts) }).collect()
    }
}

impl<V: VariantRules> Skirmish<V> {
    fn read_step(&self, unit: UnitId, to: CellId) -> MoveMeaning<Action, Reason> {
        match self.check_turn(unit) {
            Ok(_) => MoveMeaning::Act(Action::Move { unit, to }),
            Err(why) => MoveMeaning::Stray(Reason::MovedOutOfTurn { to, why: Box::new(why) }),
        }
    }

    /// Asks which cell was meant, if the figure could stand in any of them.
    fn read_between(&self, unit: UnitId, home: CellId, cells: &[CellId]) -> MoveMeaning<Action, Reason> {
        let situation = self.situation();
        let mut offers = Vec::new();
        for &to in cells {
            let action = Action::Move { unit, to };
            if to == home {
                offers.push(Offer::press(Action::Stay, format!("Still on {}", self.cell_name(to)), Icon::No));
            } else if situation.permits(&action).is_ok() {
                offers.push(Offer::press(action, format!("On {}", self.cell_name(to)), Icon::Move));
            }
        }
        if offers.is_empty() {
            return self.read_step(unit, cells[0]);
        }
        let names: Vec<_> = cells.iter().map(|cell| self.cell_name(*cell)).collect();
        let question =
            format!("{} is between {}. Push it into one, or tell me which.", self.name(unit), names.join(" and "));
        MoveMeaning::Unsure { question, offers }
    }

    pub fn snap(&self, unit: UnitId, piece: &Piece) -> Snap {
        snap(&self.map().placed, piece, self.unit(unit).card.large)
    }

    /// These facts, and what must follow for play to go on. Putting a finished game right takes it up again.
    fn by_hand(&self, facts: impl IntoIterator<Item = Fact>) -> Vec<Fact> {
        let mut writer = FactWriter::new(self);
        for fact in facts {
            writer.record(fact);
        }
        if let Stage::Over(outcome) = &self.stage {
            let loser = outcome.winners.first().map_or(0, |winner| 1 - winner);
            if self.side(loser).count() < writer.side(loser).count() {
                writer.begin_phase(loser);
            }
        }
        if writer.turn.as_ref().is_none_or(|turn| !turn.has_begun()) {
            writer.move_doors();
        }
        writer.go_on();
        writer.into_facts()
    }

    fn revived(&self, unit: UnitId) -> Status {
        let was = self.status[unit];
        if was.hit_points > 0 { was } else { Status { hit_points: WOUND.min(self.unit(unit).card.hit_points), ..was } }
    }

    fn game_corrections(&self) -> Vec<(String, Vec<Fact>)> {
        let fallen = (0..self.status.len()).filter(|unit| self.status[*unit].hit_points <= 0);
        let mut all: Vec<_> = fallen.flat_map(|unit| self.unit_corrections(unit)).collect();
        if let (Stage::Phase { seat, .. }, None) = (&self.stage, self.strikes.last()) {
            let ends = self.turn.iter().filter(|turn| turn.has_begun()).map(|_| Fact::TurnEnded);
            let passes = Fact::PhaseBegan { seat: 1 - seat, activations: V::ACTIVATIONS };
            all.push((format!("It is {}'s turn", self.player(1 - seat)), ends.chain([passes]).collect()));
        }
        if V::ANY_ATTACK_COUNTS && !self.eventful {
            all.push(("Somebody had to make a save this round".into(), vec![Fact::CountRestarted]));
        }
        all
    }

    fn unit_corrections(&self, unit: UnitId) -> Vec<(String, Vec<Fact>)> {
        let name = self.name(unit);
        let was = self.status[unit];
        let card = &self.unit(unit).card;
        let set = |label: &str, status: Status| (format!("{name} {label}"), vec![Fact::Set { unit, status }]);
        let Some(stance) = self.stance(unit) else {
            return was.cell.map(|_| set("was not defeated", self.revived(unit))).into_iter().collect();
        };
        let harm = if card.hit_points > WOUND { format!("takes {WOUND} damage") } else { "is defeated".into() };
        let healed = Status { hit_points: (was.hit_points + WOUND).min(card.hit_points), ..was };
        let turn = if was.activated { "has not had a turn" } else { "has had a turn" };
        let mut all = vec![
            (format!("{name} {harm}"), vec![Fact::Damaged { unit, by: WOUND }]),
            set(turn, Status { activated: !was.activated, ..was }),
        ];
        if healed != was {
            all.push(set(&format!("heals {WOUND}"), healed));
        }
        if was.force > 0 {
            all.push(set("spends a Force point", Status { force: was.force - 1, ..was }));
        }
        if was.force < card.force {
            all.push(set("regains a Force point", Status { force: was.force + 1, ..was }));
        }
        // Sight is worked out from a model, and the players can see the real thing.
        let situation = self.situation();
        let attacker = self.active().filter(|_| self.strikes.is_empty());
        let is_banned = |from: &_| situation.shots(*from).iter().any(|(enemy, shot)| *enemy == unit && shot.is_err());
        if let Some(from) = attacker.filter(|from| situation.may_attack(from.unit)).filter(is_banned) {
            let mut writer = FactWriter::new(self);
            writer.attack(from, stance, false);
            all.push((format!("{} can attack {name} after all", self.name(from.unit)), writer.into_facts()));
        }
        all
    }
}
