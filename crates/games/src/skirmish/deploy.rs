//! Setting up: putting the squads on the board, and checking that the players have.

use tablesight_core::geometry::board::{CellId, Snap};
use tablesight_core::geometry::{Polygon, Spot};

use super::config::{Config, START_MARKS};
use super::state::{Skirmish, snap};
use super::unit::Stance;
use super::variant_rules::VariantRules;
use crate::{Check, Layout, Mark, Region, Seat, Secrets, SeededRng, Setup, Shape, Tone, board_marks};

/// How far a virtual table's play area reaches beyond its board.
const MARGIN_MM: f64 = 20.0;

pub fn lay_out<V: VariantRules>(config: &Config<V>, setup: &Setup, rng: &mut SeededRng) -> Layout {
    let mut setup = setup.clone();
    if setup.board_corners.is_empty() && setup.pieces.is_empty() {
        let inset = |spot: Spot| Spot::on_table(spot.x + MARGIN_MM, spot.y + MARGIN_MM);
        setup.board_corners = config.board.landmarks().map(inset).into();
    }
    let mut game = Skirmish::on_table(config.clone(), &setup.board_corners, &setup.pieces);
    if setup.pieces.is_empty() {
        game.deploy(rng);
        setup.pieces = game.standing().map(|stance| game.piece(stance)).collect();
        setup.pieces.sort_by_key(|piece| piece.id);
    }
    setup.terrain.play_area.get_or_insert_with(|| Polygon::around(&game.map().placed.bounds(), MARGIN_MM));
    Layout { setup, secrets: Secrets::new() }
}

impl<V: VariantRules> Skirmish<V> {
    fn zone(&self, seat: Seat) -> Vec<CellId> {
        self.map().board().marked(START_MARKS[seat]).collect()
    }

    /// Puts each figure in its side's zone or, failing that, as near to the zone or to its end of the board as it fits.
    pub fn deploy(&mut self, rng: &mut SeededRng) {
        let mut units: Vec<_> = (0..self.status.len()).collect();
        units.sort_by_key(|unit| !self.unit(*unit).card.large);
        for unit in units {
            let seat = self.unit(unit).seat;
            let board = self.map().board();
            let situation = self.situation();
            let zone = self.zone(seat);
            let (columns, rows) = board.grid().counts();
            let home = board.centre(zone.first().copied().unwrap_or(rows / 2 * columns + seat * (columns - 1)));
            let is_outside = |cell: CellId| board.cells()[cell].mark != START_MARKS[seat];
            let badness = |stance: &Stance| {
                if self.cells(*stance).any(is_outside) {
                    1 + board.centre(stance.cell).distance_to(home) as u32
                } else {
                    0
                }
            };
            let mut free: Vec<_> = (0..self.map().count())
                .map(|cell| Stance { unit, cell })
                .filter(|stance| situation.has_room(*stance))
                .collect();
            rng.shuffle(&mut free);
            self.status[unit].cell = free.into_iter().min_by_key(badness).map(|stance| stance.cell);
        }
        if let Some(fact) = self.doors_to_move() {
            self.apply(&fact);
        }
    }

    pub fn checks(&self, setup: &Setup) -> Vec<Check> {
        let placed = &self.map().placed;
        let text = placed.misfit();
        let grid = board_marks(placed, |_, _| false);
        let mut checks =
            vec![Check { ok: text.is_none(), text: text.unwrap_or("The grid is on the board.".into()), marks: grid }];
        checks.extend((0..2).map(|seat| self.check_side(seat, setup)));
        checks
    }

    fn check_side(&self, seat: Seat, setup: &Setup) -> Check {
        let situation = self.situation();
        let zone = self.zone(seat);
        let placed = &self.map().placed;
        let mut marks =
            vec![Mark::new(Shape::Region(Region::of_cells(placed, zone.iter().copied())), Tone::Seat(seat), "")];
        let mut faults = Vec::new();
        for (id, unit) in self.config.units.iter().enumerate().filter(|(_, unit)| unit.seat == seat) {
            let Some(piece) = setup.pieces.iter().find(|piece| piece.figure() == Some(unit.figure)) else {
                faults.push(format!("I cannot see {} (figure {}).", unit.name, unit.figure));
                continue;
            };
            let fault = match snap(placed, piece, unit.card.large) {
                Snap::Off => "is off the board".into(),
                Snap::Between(cells) => {
                    format!("is between {} and {}", self.cell_name(cells[0]), self.cell_name(cells[1]))
                }
                Snap::In(cell) if !situation.has_room(Stance { unit: id, cell }) => {
                    format!("has no room on {}", self.cell_name(cell))
                }
                Snap::In(cell)
                    if !zone.is_empty() && !self.cells(Stance { unit: id, cell }).all(|cell| zone.contains(&cell)) =>
                {
                    "is outside the starting zone".into()
                }
                Snap::In(_) => continue,
            };
            faults.push(format!("{} {fault}.", unit.name));
            marks.push(Mark::new(
                Shape::Ring { centre: piece.at, radius_mm: placed.board.cell_mm * 0.7 },
                Tone::Doubt,
                "?",
            ));
        }
        let text = match &faults[..] {
            [] => format!("{}'s squad is in place.", self.player(seat)),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} {} more of {}'s squad to put right.", rest.len(), self.player(seat)),
        };
        Check { ok: faults.is_empty(), text, marks }
    }
}
