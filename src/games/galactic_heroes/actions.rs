//! What players can do, and whether the rules permit it.

use serde::{Deserialize, Serialize};

use super::config::Skill;
use super::facts::Step;
use super::sight::in_sight;
use super::state::{Chip, GalacticHeroes, Hero, Place};
use super::trial::Trial;
use crate::games::{Range, Reach, Refusal, Seat};
use crate::table::{Face, Piece, PieceId};
use crate::text::capitalised;

/// Enemies and rivals this near a hero keep it from loot.
const GUARD_MM: f64 = 25.4;
const NO_RANGE: Reach = Reach { within: true, too_close_to_call: false };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// A hero, or a vehicle with its pilot, goes to stand as given. It costs as many actions as it needs.
    Move(Piece),
    Do {
        hero: PieceId,
        deed: Deed,
    },
    Reroll(usize),
    DropIt,
    GetOut,
    /// Confirms leaving the table.
    Leave,
    /// Says no to whatever is asked: keeps the dice, stays on the table, skips an extra action.
    Decline,
    EndTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Deed {
    Melee(PieceId),
    Ranged(PieceId),
    PickUp(PieceId),
    Download(PieceId),
    Disarm(PieceId),
    Rescue(PieceId),
    Escape,
    Recover,
    /// A move on the spot, to turn over a token that the hero already touches.
    Flip(PieceId),
    /// A move onto a vehicle.
    Board(PieceId),
    /// A move to an exit or an edge, and off the table.
    Leave,
    Order(PieceId),
    Scan(PieceId),
}

/// Why not, with `{hero}` and `{target}` for the names. Most are never shown, so they are worded only when needed.
type Objection = &'static str;

fn require(fine: bool, objection: Objection) -> Result<(), Objection> {
    if fine { Ok(()) } else { Err(objection) }
}

/// A range that is too close to call is the players' to judge.
fn near_enough(reach: Reach, objection: Objection) -> Result<Reach, Objection> {
    require(reach.within || reach.too_close_to_call, objection).map(|()| reach)
}

impl Deed {
    pub fn target(self) -> Option<PieceId> {
        match self {
            Self::Escape | Self::Recover | Self::Leave => None,
            Self::Melee(id) | Self::Ranged(id) | Self::PickUp(id) | Self::Download(id) | Self::Disarm(id) => Some(id),
            Self::Rescue(id) | Self::Flip(id) | Self::Board(id) | Self::Order(id) | Self::Scan(id) => Some(id),
        }
    }

    /// In actions.
    pub fn cost(self) -> u8 {
        u8::from(!matches!(self, Self::Order(_) | Self::Scan(_)))
    }

    fn skill(self) -> Option<Skill> {
        match self {
            Self::Melee(_) => Some(Skill::Melee),
            Self::Ranged(_) => Some(Skill::Ranged),
            Self::Download(_) => Some(Skill::Download),
            Self::Disarm(_) => Some(Skill::Disarm),
            Self::Rescue(_) => Some(Skill::Rescue),
            Self::Escape => Some(Skill::Escape),
            _ => None,
        }
    }
}

pub fn check(game: &GalacticHeroes, action: &Action) -> Result<(), Refusal> {
    let (hero, target, verdict) = match (game.steps.last(), action) {
        (None, Action::Move(to)) => {
            let hero = game.hero(to.id).or_else(|| game.pilot_of(to.id));
            let verdict = hero.ok_or("{hero} cannot move by itself.").and_then(|hero| game.permits_move(hero, to));
            (hero.map_or(to.id, Hero::id), Some(to.id), verdict)
        }
        (None, Action::Do { hero, deed }) => {
            let permits = |hero| game.has_actions(hero, deed.cost()).and_then(|()| game.permits(hero, *deed).map(drop));
            (*hero, deed.target(), game.hero(*hero).ok_or("{hero} is not on the table.").and_then(permits))
        }
        (None, Action::EndTurn) => return Ok(()),
        (None, Action::Decline) if game.ordered.is_some() => return Ok(()),
        (None, _) => return Err(Refusal("Nobody is being asked that now.".into())),
        (Some(step), _) => {
            return Refusal::unless(game.answers(step).contains(action), || "Answer the question first.".into());
        }
    };
    verdict.map_err(|objection| {
        let turn = game.seat_in_turn().map(|seat| game.player(seat)).unwrap_or_default();
        let target = target.map(|target| game.name(target)).unwrap_or_default();
        let words = objection.replace("{hero}", &game.name(hero)).replace("{target}", &target).replace("{turn}", &turn);
        Refusal(capitalised(&words))
    })
}

impl GalacticHeroes {
    /// The legal answers to a step that asks for a choice.
    pub(super) fn answers(&self, step: &Step) -> Vec<Action> {
        let mut answers = match step {
            Step::Trial(trial) => {
                let dice = trial.reroller().map_or(0, |side| trial.sides[side].faces.len());
                (0..dice).map(Action::Reroll).collect()
            }
            Step::Spoils { victim, .. } => {
                let drop_it = self.droppable_credits(*victim).map(|_| Action::DropIt);
                let get_out = self.hero(*victim).and_then(|hero| hero.ride).map(|_| Action::GetOut);
                drop_it.into_iter().chain(get_out).collect()
            }
            Step::Leave(_) => vec![Action::Leave],
            _ => Vec::new(),
        };
        answers.push(Action::Decline);
        answers
    }

    pub(super) fn droppable_credits(&self, victim: PieceId) -> Option<&Chip> {
        self.chips_at(Place::Won(self.hero(victim)?.seat?)).find(|chip| chip.is(Face::C))
    }

    /// The actions that a hero could spend now.
    pub(super) fn actions_of(&self, hero: &Hero) -> u8 {
        self.ordered.map_or(hero.actions, |ordered| u8::from(ordered == hero.id()))
    }

    pub(super) fn has_actions(&self, hero: &Hero, cost: u8) -> Result<(), Objection> {
        require(hero.seat.is_some() && hero.seat == self.seat_in_turn(), "It is {turn}'s turn, so {hero} must wait.")?;
        require(self.ordered.is_none_or(|ordered| ordered == hero.id()), "Another hero has the extra action first.")?;
        require(cost == 0 || self.actions_of(hero) > 0, "{hero} has no actions left in this turn.")?;
        require(cost <= self.actions_of(hero), "That is further than {hero} can go in this turn.")
    }

    /// The actions that a move takes.
    pub(super) fn cost_of_move(&self, hero: &Hero, to: &Piece) -> u8 {
        let stride = self.move_mm(hero, to.id != hero.id()) + self.config.house.over_run.mm();
        ((hero.piece.at.flat_distance_to(to.at) / stride - 1e-9).ceil() as u8).max(1)
    }

    fn permits_move(&self, hero: &Hero, to: &Piece) -> Result<(), Objection> {
        self.has_actions(hero, 1)?;
        is_able(hero)?;
        require(self.move_mm(hero, to.id != hero.id()) > 0.0, "{target} cannot move. Its pilot can climb out.")?;
        self.has_actions(hero, self.cost_of_move(hero, to))?;
        require(self.terrain.in_play(to.at) || self.loot_of(hero).is_some(), "{hero} must stay on the table.")
    }

    /// What a hero could do with one action, whoever's turn it is, and whether each is surely in reach.
    pub(super) fn deeds(&self, hero: &Hero) -> Vec<(Deed, Reach)> {
        let others = || self.heroes().map(Hero::id).filter(|id| *id != hero.id());
        let rivals = others().filter(|_| self.config.options.rivalry);
        let foes = self.enemies.iter().map(|enemy| enemy.id).chain(rivals);
        let chips = self.chips_at(Place::Table).map(|chip| (chip, chip.piece.id));
        let candidates = [Deed::Recover, Deed::Escape, Deed::Leave]
            .into_iter()
            .chain(foes.flat_map(|foe| [Deed::Melee(foe), Deed::Ranged(foe)]))
            .chain(self.heroes().filter(|other| other.trapped).map(|other| Deed::Rescue(other.id())))
            .chain(
                chips.flat_map(|(chip, id)| [self.deed_for(chip), hero.card.scout.then_some(Deed::Scan(id))]).flatten(),
            )
            .chain(self.vehicles().map(|vehicle| Deed::Board(vehicle.piece.id)))
            .chain(self.heroes().filter(|_| hero.card.officer).map(|other| Deed::Order(other.id())));
        candidates.filter_map(|deed| Some((deed, self.permits(hero, deed).ok()?))).collect()
    }

    /// What a hero next to a chip can do with it.
    pub(super) fn deed_for(&self, chip: &Chip) -> Option<Deed> {
        let id = chip.piece.id;
        match chip {
            _ if chip.place != Place::Table => None,
            _ if chip.is(Face::Down) => Some(Deed::Flip(id)),
            _ if chip.is(Face::X) && self.config.options.sabotage => Some(Deed::Disarm(id)),
            _ if self.is_data(chip) && !chip.taken => Some(Deed::Download(id)),
            _ => (chip.is(Face::C) || chip.is_loot()).then_some(Deed::PickUp(id)),
        }
    }

    pub(super) fn trial_for(&self, hero: &Hero, deed: Deed) -> Option<Trial> {
        Some(self.hero_trial(hero, deed.skill()?, deed.target().unwrap_or(hero.id())))
    }

    pub(super) fn permits(&self, hero: &Hero, deed: Deed) -> Result<Reach, Objection> {
        let Some(target) = deed.target() else { return self.permits_alone(hero, deed) };
        is_able(hero)?;
        let target = self.piece(target).ok_or("{target} is not on the table.")?;
        let reach = self.reach_for(hero, deed, target)?;
        self.suits(hero, deed)?;
        let from_aboard =
            matches!(deed, Deed::Ranged(_) | Deed::Flip(_) | Deed::Board(_) | Deed::Order(_) | Deed::Scan(_));
        require(from_aboard || self.gun_of(hero).is_none(), "{hero} must climb out of the vehicle to do that.")?;
        let is_loot = matches!(deed, Deed::PickUp(id) | Deed::Download(id) if self.chip(id).is_some_and(Chip::is_loot));
        require(!is_loot || !self.is_guarded(hero), "{hero} cannot take loot with an enemy or a rival so close.")?;
        Ok(reach)
    }

    fn permits_alone(&self, hero: &Hero, deed: Deed) -> Result<Reach, Objection> {
        match deed {
            Deed::Recover => require(hero.stunned, "{hero} is not stunned.")?,
            Deed::Escape => {
                require(hero.trapped && !hero.is_captive(), "{hero} has no trap to escape from.")?;
                require(!hero.stunned, "{hero} is stunned, and must recover first.")?;
            }
            _ => {
                is_able(hero)?;
                let (way_out, near) = self.way_out(hero).ok_or("Only a prisoner or a hero with loot may leave.")?;
                let distance = hero.piece.at.flat_distance_to(way_out);
                require(distance <= self.mover(hero, false).1 + near, "{hero} is too far from the way out.")?;
            }
        }
        Ok(NO_RANGE)
    }

    fn reach_for(&self, hero: &Hero, deed: Deed, target: &Piece) -> Result<Reach, Objection> {
        let range = self.range(&hero.piece, target);
        match deed {
            Deed::Ranged(_) if self.shot_mm(hero).is_infinite() => {
                require(
                    in_sight(&self.terrain, hero.piece.at, target.at),
                    "{hero} cannot see {target} past the scenery.",
                )?;
                Ok(NO_RANGE)
            }
            Deed::Ranged(_) => near_enough(range.reach(self.shot_mm(hero)), "{target} is out of {hero}'s range."),
            Deed::Order(_) | Deed::Scan(_) => {
                near_enough(range.reach(self.stick_mm), "{target} is over a stick from {hero}.")
            }
            Deed::Board(_) => {
                let walk = Range { mm: hero.piece.at.flat_distance_to(target.at) - self.radius(target), ..range };
                near_enough(walk.reach(self.laden_mm(hero, 1)), "{target} is more than one move from {hero}.")
            }
            _ => near_enough(self.next_to(&hero.piece, target), "{hero} must be right next to {target}."),
        }
    }

    /// Whether a deed with a target is one for this hero, wherever they stand.
    pub(super) fn suits(&self, hero: &Hero, deed: Deed) -> Result<(), Objection> {
        match deed {
            Deed::Melee(target) | Deed::Ranged(target) => {
                require(!hero.card.kind.peaceful, "{hero} is a Droid, and Droids cannot attack.")?;
                let is_rival =
                    |other: &Hero| self.config.options.rivalry && are_rivals(hero, other) && self.is_fair_game(other);
                let is_foe = self.enemy(target).is_some() || self.hero(target).is_some_and(is_rival);
                require(is_foe, "{target} cannot be attacked.")
            }
            Deed::Rescue(target) => {
                let other = self.hero(target).filter(|other| other.trapped).ok_or("{target} is not trapped.")?;
                let escorts = |seat: Seat| self.squad(seat).any(|member| member.card.prisoner);
                require(
                    !other.is_captive() || !hero.seat.is_some_and(escorts),
                    "Take your other prisoner to an exit first.",
                )
            }
            Deed::Board(vehicle) => {
                require(self.vehicle(vehicle).is_some(), "{target} is not a vehicle.")?;
                require(self.pilot_of(vehicle).is_none(), "Somebody is already in {target}.")
            }
            Deed::Order(target) => {
                require(hero.card.officer, "{hero} is not an Officer.")?;
                require(!self.order_given, "An Officer gives one extra action in a turn.")?;
                let friend = self.hero(target).is_some_and(|other| other.seat == hero.seat);
                let other = target != hero.id() || self.config.house.officers_order_themselves;
                require(friend && other, "An Officer gives the extra action to another hero of the same squad.")
            }
            Deed::Scan(token) => {
                require(hero.card.scout, "{hero} is not a Scout.")?;
                require(!self.scanners.contains(&hero.id()), "A Scout scans one token in a turn.")?;
                require(
                    self.chip(token).is_some_and(|chip| chip.is(Face::Down)),
                    "Only a face-down token can be scanned.",
                )
            }
            _ => {
                let chip = deed.target().and_then(|id| self.chip(id)).filter(|chip| self.deed_for(chip) == Some(deed));
                let chip = chip.ok_or("{hero} cannot do that with {target}.")?;
                require(!chip.is_loot() || self.loot_of(hero).is_none(), "{hero} can carry only one piece of loot.")
            }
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

fn are_rivals(a: &Hero, b: &Hero) -> bool {
    a.seat.zip(b.seat).is_some_and(|(a, b)| a != b)
}

fn is_able(hero: &Hero) -> Result<(), Objection> {
    require(!hero.stunned, "{hero} is stunned, and must recover first.")?;
    require(!hero.trapped, "{hero} is trapped, and must escape or be rescued first.")
}
