//! Whether the rules permit an action.

use tablesight_core::table::{Face, Piece, PieceId};

use super::actions::{Action, HeroDeed};
use super::pending::Pending;
use super::reason::Reason;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero};
use crate::geometry::sight::in_sight;
use crate::{Range, Reach, Seat, require};

/// Enemies and rivals this near a hero keep it from loot.
const GUARD_MM: f64 = 25.4;
const NO_RANGE: Reach = Reach { within: true, too_close_to_call: false };

pub fn check(game: &GalacticHeroes, action: &Action) -> Result<(), Reason> {
    if let Some(step) = game.pending.last() {
        return require(game.answers(step).contains(action), Reason::QuestionOpen);
    }
    match action {
        Action::Move(to) => {
            let hero = game.moved_by(to.id).ok_or(Reason::CannotMoveAlone(to.id))?;
            game.permits_move(hero, to)
        }
        Action::Do { hero, deed } => {
            let hero = game.hero(*hero).ok_or(Reason::NotOnTable(*hero))?;
            game.has_actions(hero, deed.cost())?;
            game.permits(hero, *deed).map(drop)
        }
        Action::EndTurn => Ok(()),
        Action::Decline if game.ordered.is_some() => Ok(()),
        _ => Err(Reason::NothingAsked),
    }
}

impl GalacticHeroes {
    /// The legal answers to a step that asks for a choice.
    pub(super) fn answers(&self, step: &Pending) -> Vec<Action> {
        let mut answers = match step {
            Pending::Trial(trial) => {
                let dice = trial.reroller().map_or(0, |side| trial.sides[side].faces.len());
                (0..dice).map(Action::Reroll).collect()
            }
            Pending::Spoils { victim, .. } => {
                let drop_it = self.droppable_credits(*victim).map(|_| Action::DropIt);
                let get_out = self.hero(*victim).and_then(|hero| hero.ride).map(|_| Action::GetOut);
                drop_it.into_iter().chain(get_out).collect()
            }
            Pending::Leave(_) => vec![Action::Leave],
            _ => Vec::new(),
        };
        answers.push(Action::Decline);
        answers
    }

    pub(super) fn droppable_credits(&self, victim: PieceId) -> Option<&Chip> {
        self.chips_at(ChipLocation::Won(self.hero(victim)?.seat?)).find(|chip| chip.is(Face::C))
    }

    /// The actions that a hero could spend now.
    pub(super) fn actions_of(&self, hero: &Hero) -> u8 {
        self.ordered.map_or(hero.actions, |ordered| u8::from(ordered == hero.id()))
    }

    pub(super) fn has_actions(&self, hero: &Hero, cost: u8) -> Result<(), Reason> {
        require(hero.seat.is_some() && hero.seat == self.seat_in_turn(), Reason::OutOfTurn(hero.id()))?;
        require(self.ordered.is_none_or(|ordered| ordered == hero.id()), Reason::ExtraActionFirst)?;
        require(cost == 0 || self.actions_of(hero) > 0, Reason::NoActionsLeft(hero.id()))?;
        require(cost <= self.actions_of(hero), Reason::TooFar(hero.id()))
    }

    /// The actions that a move takes.
    pub(super) fn cost_of_move(&self, hero: &Hero, to: &Piece) -> u8 {
        let stride = self.move_mm(hero, to.id != hero.id()) + self.config.house.over_run.mm();
        ((hero.piece.at.flat_distance_to(to.at) / stride - 1e-9).ceil() as u8).max(1)
    }

    fn permits_move(&self, hero: &Hero, to: &Piece) -> Result<(), Reason> {
        self.has_actions(hero, 1)?;
        is_able(hero)?;
        require(self.move_mm(hero, to.id != hero.id()) > 0.0, Reason::ImmobileVehicle(to.id))?;
        self.has_actions(hero, self.cost_of_move(hero, to))?;
        require(self.terrain.in_play(to.at) || self.loot_of(hero).is_some(), Reason::MustStayOnTable(hero.id()))
    }

    /// What a hero could do with one action, whoever's turn it is, and whether each is surely in reach.
    pub(super) fn deeds(&self, hero: &Hero) -> Vec<(HeroDeed, Reach)> {
        let others = || self.heroes().map(Hero::id).filter(|id| *id != hero.id());
        let rivals = others().filter(|_| self.config.options.rivalry);
        let foes = self.enemies.iter().map(|enemy| enemy.id).chain(rivals);
        let chips = self.chips_at(ChipLocation::Table).map(|chip| (chip, chip.piece.id));
        let candidates = [HeroDeed::Recover, HeroDeed::Escape, HeroDeed::Leave]
            .into_iter()
            .chain(foes.flat_map(|foe| [HeroDeed::Melee(foe), HeroDeed::Ranged(foe)]))
            .chain(self.heroes().filter(|other| other.trapped).map(|other| HeroDeed::Rescue(other.id())))
            .chain(
                chips
                    .flat_map(|(chip, id)| [self.deed_for(chip), hero.card.scout.then_some(HeroDeed::Scan(id))])
                    .flatten(),
            )
            .chain(self.vehicles().map(|vehicle| HeroDeed::Board(vehicle.piece.id)))
            .chain(self.heroes().filter(|_| hero.card.officer).map(|other| HeroDeed::Order(other.id())));
        candidates.filter_map(|deed| Some((deed, self.permits(hero, deed).ok()?))).collect()
    }

    /// What a hero next to a chip can do with it.
    pub(super) fn deed_for(&self, chip: &Chip) -> Option<HeroDeed> {
        let id = chip.piece.id;
        match chip {
            _ if chip.place != ChipLocation::Table => None,
            _ if chip.is(Face::Down) => Some(HeroDeed::Flip(id)),
            _ if chip.is(Face::X) && self.config.options.sabotage => Some(HeroDeed::Disarm(id)),
            _ if self.is_data(chip) && !chip.taken => Some(HeroDeed::Download(id)),
            _ => (chip.is(Face::C) || chip.is_loot()).then_some(HeroDeed::PickUp(id)),
        }
    }

    pub(super) fn permits(&self, hero: &Hero, deed: HeroDeed) -> Result<Reach, Reason> {
        let Some(target) = deed.target() else { return self.permits_alone(hero, deed) };
        is_able(hero)?;
        let target = self.piece(target).ok_or(Reason::NotOnTable(target))?;
        let reach = self.reach_for(hero, deed, target)?;
        self.suits(hero, deed)?;
        let from_aboard = matches!(
            deed,
            HeroDeed::Ranged(_) | HeroDeed::Flip(_) | HeroDeed::Board(_) | HeroDeed::Order(_) | HeroDeed::Scan(_)
        );
        require(from_aboard || self.gun_of(hero).is_none(), Reason::MustClimbOut(hero.id()))?;
        let is_loot =
            matches!(deed, HeroDeed::PickUp(id) | HeroDeed::Download(id) if self.chip(id).is_some_and(Chip::is_loot));
        require(!is_loot || !self.is_guarded(hero), Reason::LootGuarded(hero.id()))?;
        Ok(reach)
    }

    fn permits_alone(&self, hero: &Hero, deed: HeroDeed) -> Result<Reach, Reason> {
        match deed {
            HeroDeed::Recover => require(hero.stunned, Reason::NotStunned(hero.id()))?,
            HeroDeed::Escape => {
                require(hero.trapped && !hero.is_captive(), Reason::NoTrapToEscape(hero.id()))?;
                require(!hero.stunned, Reason::Stunned(hero.id()))?;
            }
            _ => {
                is_able(hero)?;
                let (way_out, near) = self.way_out(hero).ok_or(Reason::MayNotLeave)?;
                let distance = hero.piece.at.flat_distance_to(way_out);
                require(distance <= self.mover(hero, false).1 + near, Reason::FarFromWayOut(hero.id()))?;
            }
        }
        Ok(NO_RANGE)
    }

    fn reach_for(&self, hero: &Hero, deed: HeroDeed, target: &Piece) -> Result<Reach, Reason> {
        let range = self.range(&hero.piece, target);
        match deed {
            HeroDeed::Ranged(_) if self.shot_mm(hero).is_infinite() => {
                require(
                    in_sight(&self.terrain, hero.piece.at, target.at),
                    Reason::OutOfSight { hero: hero.id(), target: target.id },
                )?;
                Ok(NO_RANGE)
            }
            HeroDeed::Ranged(_) => {
                near_enough(range.reach(self.shot_mm(hero)), Reason::OutOfRange { hero: hero.id(), target: target.id })
            }
            HeroDeed::Order(_) | HeroDeed::Scan(_) => {
                near_enough(range.reach(self.stick_mm), Reason::OverAStick { hero: hero.id(), target: target.id })
            }
            HeroDeed::Board(_) => {
                let walk = Range { mm: hero.piece.at.flat_distance_to(target.at) - self.radius(target), ..range };
                near_enough(
                    walk.reach(self.laden_mm(hero, 1)),
                    Reason::OverAMove { hero: hero.id(), target: target.id },
                )
            }
            _ => {
                near_enough(self.next_to(&hero.piece, target), Reason::NotNextTo { hero: hero.id(), target: target.id })
            }
        }
    }

    /// Whether a deed with a target is one for this hero, wherever they stand.
    pub(super) fn suits(&self, hero: &Hero, deed: HeroDeed) -> Result<(), Reason> {
        match deed {
            HeroDeed::Melee(target) | HeroDeed::Ranged(target) => {
                require(!hero.card.kind.peaceful, Reason::Peaceful(hero.id()))?;
                let is_rival =
                    |other: &Hero| self.config.options.rivalry && are_rivals(hero, other) && self.is_fair_game(other);
                let is_foe = self.enemy(target).is_some() || self.hero(target).is_some_and(is_rival);
                require(is_foe, Reason::NotAFoe(target))
            }
            HeroDeed::Rescue(target) => {
                let other = self.hero(target).filter(|other| other.trapped).ok_or(Reason::NotTrapped(target))?;
                let escorts = |seat: Seat| self.squad(seat).any(|member| member.card.prisoner);
                require(!other.is_captive() || !hero.seat.is_some_and(escorts), Reason::AlreadyEscorting)
            }
            HeroDeed::Board(vehicle) => {
                require(self.vehicle(vehicle).is_some(), Reason::NotAVehicle(vehicle))?;
                require(self.pilot_of(vehicle).is_none(), Reason::Occupied(vehicle))
            }
            HeroDeed::Order(target) => {
                require(hero.card.officer, Reason::NotAnOfficer(hero.id()))?;
                require(!self.order_given, Reason::OrderGiven)?;
                let friend = self.hero(target).is_some_and(|other| other.seat == hero.seat);
                let other = target != hero.id() || self.config.house.officers_order_themselves;
                require(friend && other, Reason::NotASquadmate)
            }
            HeroDeed::Scan(token) => {
                require(hero.card.scout, Reason::NotAScout(hero.id()))?;
                require(!self.scanners.contains(&hero.id()), Reason::AlreadyScanned)?;
                require(self.chip(token).is_some_and(|chip| chip.is(Face::Down)), Reason::NotFaceDown)
            }
            HeroDeed::PickUp(target)
            | HeroDeed::Download(target)
            | HeroDeed::Disarm(target)
            | HeroDeed::Flip(target) => {
                let chip = self.chip(target).filter(|chip| self.deed_for(chip) == Some(deed));
                let chip = chip.ok_or(Reason::WrongTarget { hero: hero.id(), target })?;
                require(!chip.is_loot() || self.loot_of(hero).is_none(), Reason::HandsFull(hero.id()))
            }
            HeroDeed::Escape | HeroDeed::Recover | HeroDeed::Leave => Ok(()),
        }
    }

    /// Whether a hero may be attacked.
    pub(super) fn is_fair_game(&self, hero: &Hero) -> bool {
        !hero.stunned && !self.is_sheltered(hero)
    }

    pub(super) fn is_sheltered(&self, hero: &Hero) -> bool {
        hero.is_captive() || hero.trapped && self.config.house.trapped_heroes_are_safe
    }

    fn is_guarded(&self, hero: &Hero) -> bool {
        let rivals = self.heroes().filter(|other| are_rivals(hero, other) && !other.stunned).map(|other| &other.piece);
        rivals.chain(&self.enemies).any(|guard| self.within_or_touching(&hero.piece, guard, GUARD_MM).within)
    }
}

/// A range that is too close to call is the players' to judge.
fn near_enough(reach: Reach, reason: Reason) -> Result<Reach, Reason> {
    require(reach.within || reach.too_close_to_call, reason).map(|()| reach)
}

fn are_rivals(a: &Hero, b: &Hero) -> bool {
    a.seat.zip(b.seat).is_some_and(|(a, b)| a != b)
}

fn is_able(hero: &Hero) -> Result<(), Reason> {
    require(!hero.stunned, Reason::Stunned(hero.id()))?;
    require(!hero.trapped, Reason::Trapped(hero.id()))
}
