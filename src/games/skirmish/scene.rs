//! One position, with what is worth working out only once, and what each figure may do in it.

use std::cell::OnceCell;

use super::routes::Routes;
use super::state::{Stage, Turn};
use super::{Action, Ban, Cause, Progress, Shot, Skirmish, Stance, Strike, UnitId, Variant};
use crate::games::Refusal;
use crate::geometry::board::CellId;

/// The longest move of a figure that also attacks.
pub const SPEED: u16 = 6;
/// What a Force point adds to a move.
pub const FORCE_STEPS: u16 = 2;

pub struct Scene<'a, V: Variant> {
    game: &'a Skirmish<V>,
    occupants: Vec<Option<u8>>,
    ranges: Vec<OnceCell<Vec<u16>>>,
}

impl<V: Variant> std::ops::Deref for Scene<'_, V> {
    type Target = Skirmish<V>;

    fn deref(&self) -> &Skirmish<V> {
        self.game
    }
}

impl<V: Variant> Skirmish<V> {
    pub fn scene(&self) -> Scene<'_, V> {
        let mut occupants = vec![None; self.map().count()];
        for stance in self.standing() {
            self.cells(stance).for_each(|cell| occupants[cell] = Some(stance.unit as u8));
        }
        Scene { game: self, occupants, ranges: vec![OnceCell::new(); self.status.len()] }
    }

    /// The figure's turn so far, or the one that it would begin.
    pub fn turn_of(&self, unit: UnitId) -> Turn {
        self.turn.clone().filter(|turn| turn.unit == unit).unwrap_or(Turn::of(unit))
    }
}

impl<V: Variant> Scene<'_, V> {
    pub fn occupant(&self, cell: CellId) -> Option<UnitId> {
        self.occupants[cell].map(usize::from)
    }

    pub fn holds_enemy(&self, cell: CellId, of: UnitId) -> bool {
        self.occupant(cell).is_some_and(|other| self.unit(other).seat != self.unit(of).seat)
    }

    pub fn has_room(&self, stance: Stance) -> bool {
        self.map().fits(stance.cell, self.unit(stance.unit).card.large)
            && self.cells(stance).all(|cell| self.occupant(cell).is_none_or(|other| other == stance.unit))
    }

    /// From where one figure really stands to where another might, round walls.
    pub fn range(&self, from: UnitId, to: Stance) -> u16 {
        let cells = || self.stance(from).into_iter().flat_map(|from| self.cells(from));
        let ranges = self.ranges[from].get_or_init(|| self.map().ranges(cells()));
        self.cells(to).map(|cell| ranges[cell]).min().unwrap_or(u16::MAX)
    }

    /// Whose Force point a figure could spend now.
    pub fn force_for(&self, unit: UnitId) -> Option<UnitId> {
        let has_used_it = self.turn.as_ref().is_some_and(|turn| turn.forced.contains(&unit));
        V::force_source(self, unit).filter(|_| !has_used_it)
    }

    /// The longest move left to a figure without the Force.
    pub fn allowance(&self, unit: UnitId) -> Option<u16> {
        match self.turn_of(unit) {
            Turn { moved: Some(_), .. } => None,
            Turn { attacked: true, .. } => V::MOVES_AFTER_ATTACK.then_some(SPEED),
            _ => Some(V::RUN),
        }
    }

    pub fn routes(&self, from: Stance) -> Routes {
        let extra = if self.force_for(from.unit).is_some() { FORCE_STEPS } else { 0 };
        let limits = self.allowance(from.unit).map(|most| [SPEED, SPEED + extra, most, most + extra]);
        self.routes_within(from, limits.as_ref().map_or(&[], |limits| limits))
    }

    pub fn routes_within(&self, from: Stance, limits: &[u16]) -> Routes {
        let may_stop = |cell| self.has_room(Stance { cell, ..from });
        Routes::search(self.map().count(), from.cell, limits, V::stepper(self, self.map(), from.unit), may_stop)
    }

    /// Every enemy on the board, and whether it may be attacked from here.
    pub fn shots(&self, from: Stance) -> Vec<(UnitId, Result<Shot, Ban>)> {
        let mut shots: Vec<_> = self.enemies(from.unit).map(|enemy| (enemy.unit, self.aim(from, enemy))).collect();
        V::limit_targets(self, from, &mut shots);
        shots
    }

    pub fn aim(&self, attacker: Stance, target: Stance) -> Result<Shot, Ban> {
        if V::is_armed(self.stats(attacker.unit)) { V::aim(self, attacker, target) } else { Err(Ban::Unarmed) }
    }

    /// The attacks that could be made from here.
    pub fn strikes_from(&self, from: Stance) -> Vec<Strike> {
        let strike = |(target, shot): (_, Result<_, _>)| {
            Some(Strike::new(Cause::Action, from, self.stance(target)?, shot.ok()?))
        };
        self.shots(from).into_iter().filter_map(strike).collect()
    }

    /// Whether a figure has moved so far that only the Force lets it attack.
    pub fn attack_needs_force(&self, unit: UnitId) -> bool {
        self.turn_of(unit).moved.is_some_and(|cost| cost > SPEED)
    }

    pub fn may_attack(&self, unit: UnitId) -> bool {
        let turn = self.turn_of(unit);
        let by_force = |cost| cost <= SPEED + FORCE_STEPS && self.force_for(unit).is_some();
        !turn.attacked && turn.moved.is_none_or(|cost| cost <= SPEED || by_force(cost))
    }

    pub fn check(&self, action: &Action) -> Result<(), Refusal> {
        let not_now = || format!("Not now. {}", self.prompt());
        match (action, self.strikes.last(), &self.stage) {
            (Action::Stay, ..) => Ok(()),
            (Action::Strike, Some(_), _) => Ok(()),
            (Action::Decline, Some(strike), _) if strike.progress != Progress::Gathering => Ok(()),
            (Action::Help(unit), Some(strike), _) if strike.progress == Progress::Gathering => {
                Refusal::unless(V::helpers(self, strike).contains(unit), || {
                    format!("{} cannot help.", self.name(*unit))
                })
            }
            (_, Some(_), _) => Err(Refusal(not_now())),
            (Action::First(seat), _, Stage::Choosing(_)) => Refusal::unless(*seat < 2, not_now),
            (Action::EndTurn, _, Stage::Phase { .. }) => Refusal::unless(self.turn.is_some(), not_now),
            (
                Action::Activate(unit) | Action::Move { unit, .. } | Action::Attack { unit, .. },
                _,
                Stage::Phase { .. },
            ) => {
                let stance = self.check_turn(*unit)?;
                match self.turn.as_ref().filter(|turn| turn.unit != *unit && turn.has_begun()) {
                    // Going on with the next figure ends the last one's turn, which may move a door.
                    Some(_) => self.after_turn().scene().check(action),
                    None => self.check_deed(stance, action),
                }
            }
            _ => Err(Refusal(not_now())),
        }
    }

    /// Whether it is a figure's turn, or could be.
    pub fn check_turn(&self, unit: UnitId) -> Result<Stance, Refusal> {
        let name = self.name(unit);
        let stance = self.stance(unit).ok_or_else(|| Refusal(format!("{name} is not on the board.")))?;
        let (Stage::Phase { seat, left }, None) = (&self.stage, self.strikes.last()) else {
            return Err(Refusal(format!("Not now. {}", self.prompt())));
        };
        Refusal::unless(self.unit(unit).seat == *seat, || format!("It is {}'s turn.", self.player(*seat)))?;
        Refusal::unless(!self.status[unit].activated, || format!("{name} has already had a turn this round."))?;
        let is_last = |turn: &Turn| turn.unit != unit && turn.has_begun() && *left <= 1;
        let is_cut_off = self.turn.as_ref().is_some_and(is_last) && self.ready(1 - seat).next().is_some();
        Refusal::unless(!is_cut_off, || format!("{} goes next.", self.player(1 - seat)))?;
        Ok(stance)
    }

    fn check_deed(&self, from: Stance, action: &Action) -> Result<(), Refusal> {
        let name = self.name(from.unit);
        match *action {
            Action::Move { to, .. } if self.routes(from).to(to).is_none() => Err(Refusal(self.why_no_route(from, to))),
            Action::Attack { target, .. } => {
                Refusal::unless(self.may_attack(from.unit), || {
                    format!("{name} cannot attack again, or after so long a move.")
                })?;
                match self.shots(from).into_iter().find(|(enemy, _)| *enemy == target) {
                    Some((_, shot)) => shot.map(drop).map_err(|ban| Refusal(self.explain(ban, from.unit, target))),
                    None => Err(Refusal(format!("{} is not an enemy on the board.", self.name(target)))),
                }
            }
            _ => Ok(()),
        }
    }

    fn why_no_route(&self, from: Stance, to: CellId) -> String {
        let name = self.name(from.unit);
        match self.allowance(from.unit) {
            None => format!("{name} cannot move any more this turn."),
            _ if to >= self.map().count() => "That is off the board.".into(),
            _ if !self.has_room(Stance { cell: to, ..from }) => {
                format!("There is no room for {name} on {}.", self.map().board().name_of(to))
            }
            Some(most) => {
                format!("{} is out of reach: {name} can move {most} {}.", self.map().board().name_of(to), V::MOVE_RULE)
            }
        }
    }
}
