//! The chance of winning a shootout: that of a fight to the end with the board left out, and what each figure's next
//! attack adds to it.

use std::cell::{Cell, OnceCell};

use tablesight_core::geometry::board::CellId;

use super::strength::{Fighter, MOST_FOR_EXACT, chances_of_first_seat};
use super::tactics::Tactics;
use crate::Seat;
use crate::skirmish::situation::{SPEED, Situation};
use crate::skirmish::state::Skirmish;
use crate::skirmish::unit::{Stance, UnitId};
use crate::skirmish::variant_rules::VariantRules;

/// The share of its turns in which a figure that cannot shoot gets to attack.
const BRAWLING_SHARE: f64 = 0.5;
/// How much an attack within reach counts: by whether the figure shoots, and whether it has its turn left. Shooters
/// nearly always have one, so the fight without the board has allowed for most of theirs.
const WEIGHTS: [[f64; 2]; 2] = [[0.3, 1.0], [0.0, 0.5]];

/// All that the evaluation knows of a game. Figures are numbered as they stood when the search began.
#[derive(Clone, Copy)]
pub struct Position {
    cells: [CellId; MOST_FOR_EXACT],
    /// As bits.
    standing: usize,
    /// As bits: those that have yet to attack in this round.
    ready: usize,
}

impl Position {
    fn figures(self) -> impl Iterator<Item = usize> {
        (0..MOST_FOR_EXACT).filter(move |figure| self.standing >> figure & 1 == 1)
    }

    fn without(self, figure: usize) -> Self {
        Self { standing: self.standing & !(1 << figure), ..self }
    }
}

pub struct Prospects<'a, V: VariantRules> {
    seat: Seat,
    units: Vec<UnitId>,
    fighters: Vec<Fighter>,
    /// For the first seat, by who is standing.
    chances: Vec<f64>,
    reach: Reach<'a, V>,
}

impl<'a, V: VariantRules> Prospects<'a, V> {
    /// `empty` is the same game with nobody on its board.
    pub fn of(game: &Skirmish<V>, tactics: &Tactics, empty: &'a Situation<'a, V>) -> Self {
        let units: Vec<UnitId> = game.standing().map(|stance| stance.unit).collect();
        let mut fighters = tactics.fighters(game, BRAWLING_SHARE);
        for fighter in &mut fighters {
            fighter.goes_by_points = fighter.seat != tactics.seat;
        }
        let chances = chances_of_first_seat(&fighters);
        Self { seat: tactics.seat, units, fighters, chances, reach: Reach::over(empty) }
    }

    pub fn position(&self, game: &Skirmish<V>) -> Position {
        let mut position = Position { cells: [0; MOST_FOR_EXACT], standing: 0, ready: 0 };
        for (figure, &unit) in self.units.iter().enumerate() {
            if let Some(stance) = game.stance(unit) {
                position.cells[figure] = stance.cell;
                position.standing |= 1 << figure;
                position.ready |= usize::from(!game.status[unit].activated && !game.turn_of(unit).attacked) << figure;
            }
        }
        position
    }

    /// Whether one figure could move and attack another.
    pub fn threatens(&self, attacker: Stance, target: Stance) -> bool {
        self.reach.threatens(attacker, target)
    }

    /// The expert's chance, to be expected once a figure has gone to `end` with the chance of `arriving`, and attacked.
    pub fn after_turn(&self, mut position: Position, end: Stance, arriving: f64, target: Option<UnitId>) -> f64 {
        let number = |unit| self.units.iter().position(|known| *known == unit);
        let Some(own) = number(end.unit) else { return self.chance(position) };
        position.cells[own] = end.cell;
        position.ready &= !(1 << own);
        let unchanged = self.chance(position);
        let change = |chance: f64, fallen: usize| {
            if chance > 0.0 { chance * (self.chance(position.without(fallen)) - unchanged) } else { 0.0 }
        };
        let attack = target.and_then(number).map_or(0.0, |target| {
            let harm = self.fighters[own].attacks[target];
            change(harm.dealt, target) + change(harm.reflected, own)
        });
        unchanged + change(1.0 - arriving, own) + arriving * attack
    }

    /// The expert's.
    pub fn chance(&self, position: Position) -> f64 {
        let base = self.chances[position.standing];
        let mut margins = [0.0; MOST_FOR_EXACT];
        for figure in position.figures() {
            margins[figure] = (base - self.chances[position.without(figure).standing]).abs();
        }
        let is_new_round = position.ready & position.standing == 0;
        let stance = |figure: usize| Stance { unit: self.units[figure], cell: position.cells[figure] };
        let mut chance = base;
        for own in position.figures() {
            let fighter = &self.fighters[own];
            let is_ready = is_new_round || position.ready >> own & 1 == 1;
            let weight = WEIGHTS[usize::from(self.reach.shoots(self.units[own]))][usize::from(is_ready)];
            let mut most = 0.0;
            for other in position.figures().filter(|other| self.fighters[*other].seat != fighter.seat) {
                let harm = fighter.attacks[other];
                let gain = weight * (harm.dealt * margins[other] - harm.reflected * margins[own]);
                if gain > most && self.threatens(stance(own), stance(other)) {
                    most = gain;
                }
            }
            chance += if fighter.seat == 0 { most } else { -most };
        }
        if self.seat == 0 { chance } else { 1.0 - chance }
    }
}

/// Who could attack where, as if nobody stood in the way. Each answer is worked out once, when first wanted.
struct Reach<'a, V: VariantRules> {
    empty: &'a Situation<'a, V>,
    /// From each cell, with one move or none.
    places: Vec<OnceCell<Vec<CellId>>>,
    /// By whether the attacker shoots, its cell and the target's: from where it stands, and after a move.
    aims: Vec<Cell<Option<bool>>>,
    threats: Vec<Cell<Option<bool>>>,
}

impl<'a, V: VariantRules> Reach<'a, V> {
    fn over(empty: &'a Situation<'a, V>) -> Self {
        let cells = empty.map().count();
        let unknown = vec![Cell::new(None); 2 * cells * cells];
        Self { empty, places: vec![OnceCell::new(); cells], aims: unknown.clone(), threats: unknown }
    }

    fn shoots(&self, unit: UnitId) -> bool {
        V::shoots(self.empty.stats(unit))
    }

    fn threatens(&self, attacker: Stance, target: Stance) -> bool {
        let find_places = || {
            let routes = self.empty.routes_within(attacker, &[SPEED]);
            [attacker.cell].into_iter().chain(routes.all.iter().map(|route| route.to)).collect()
        };
        let can_aim = |&cell: &CellId| {
            let from = Stance { cell, ..attacker };
            self.remembered(&self.aims, from, target, || V::aim(self.empty, from, target).is_ok())
        };
        self.remembered(&self.threats, attacker, target, || {
            self.places[attacker.cell].get_or_init(find_places).iter().any(can_aim)
        })
    }

    fn remembered(&self, known: &[Cell<Option<bool>>], from: Stance, to: Stance, find: impl Fn() -> bool) -> bool {
        let cells = self.places.len();
        let known = &known[(usize::from(self.shoots(from.unit)) * cells + from.cell) * cells + to.cell];
        let answer = known.get().unwrap_or_else(find);
        known.set(Some(answer));
        answer
    }
}
