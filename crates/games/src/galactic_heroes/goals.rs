//! What each hero could go and do, valued as the points that it can be expected to bring.
//!
//! Points that take more actions count for less, and much less once the turn has passed and others can get there first.

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece};

use super::actions::HeroDeed;
use super::config::{FACES, Skill};
use super::encounters::Hazard;
use super::odds;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero};
use crate::Seat;

/// A hero weighs this many face-down tokens, which is all that a kit can have.
const MOST_TOKENS: usize = 40;
/// How many tries at one goal are counted.
const TRIES: u32 = 6;
/// What a point is still worth after one more action, and after the turn has passed.
const PER_ACTION: f64 = 0.85;
const PER_TURN: f64 = 0.65;
/// What a goal is still worth if another hero is a whole move nearer to it.
const IF_BEATEN_TO_IT: f64 = 0.6;

/// A deed that a hero could go and do.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub hero: &'a Hero,
    pub deed: HeroDeed,
    pub at: Spot,
    /// How near to that the hero must come.
    pub near_mm: f64,
    /// The moves that it takes to get there.
    pub moves: u32,
    pub on_foot: bool,
    pub value: f64,
}

pub fn known_face(chip: &Chip, seat: Seat) -> Option<Face> {
    chip.scans.iter().find(|(scanner, _)| *scanner == seat).map(|(_, face)| *face)
}

pub fn goals<'a>(game: &GalacticHeroes, hero: &'a Hero) -> Vec<Goal<'a>> {
    nearby_goals(game, hero, MOST_TOKENS)
}

/// It weighs only the nearest few of the face-down tokens.
pub fn nearby_goals<'a>(game: &GalacticHeroes, hero: &'a Hero, most_tokens: usize) -> Vec<Goal<'a>> {
    let here =
        |deed, value| vec![Goal { hero, deed, at: hero.piece.at, near_mm: 0.0, moves: 0, on_foot: false, value }];
    if !hero.is_able() {
        return here(if hero.stunned { HeroDeed::Recover } else { HeroDeed::Escape }, 0.3);
    }
    let others = || game.heroes().filter(|other| other.id() != hero.id());
    let rivals = others().filter(|_| game.config.options.rivalry).map(|other| &other.piece);
    let attacks = game
        .enemies
        .iter()
        .chain(rivals)
        .flat_map(|foe| [(HeroDeed::Melee(foe.id), foe), (HeroDeed::Ranged(foe.id), foe)]);
    let rescues = others().filter(|other| other.trapped).map(|other| (HeroDeed::Rescue(other.id()), &other.piece));
    let chips = nearby_chips(game, hero, most_tokens).filter_map(|chip| Some((game.deed_for(chip)?, &chip.piece)));
    let suited = attacks.chain(rescues).chain(chips).filter(|(deed, _)| game.suits(hero, *deed).is_ok());
    let finds = Finds::of(game, hero);
    let mut goals: Vec<_> = suited.filter_map(|(deed, target)| goal(game, hero, deed, target, &finds, 0.0)).collect();
    goals.extend(leaving(game, hero, 0.0));
    goals.retain(|goal| goal.value > 0.0);
    goals
}

fn nearby_chips<'a>(game: &'a GalacticHeroes, hero: &Hero, most_tokens: usize) -> impl Iterator<Item = &'a Chip> {
    let from = hero.piece.at;
    let distance = move |chip: &Chip| from.flat_distance_to(chip.piece.at);
    let hidden = game.chips_at(ChipLocation::Table).filter(|chip| chip.is(Face::Down));
    let mut distances: Vec<f64> = hidden.map(distance).collect();
    let is_crowded = distances.len() > most_tokens;
    let farthest =
        if is_crowded { *distances.select_nth_unstable_by(most_tokens - 1, f64::total_cmp).1 } else { f64::MAX };
    game.chips_at(ChipLocation::Table).filter(move |chip| !chip.is(Face::Down) || distance(chip) <= farthest)
}

/// `detour_mm` is what going round scenery adds to the straight line.
pub fn goal<'a>(
    game: &GalacticHeroes,
    hero: &'a Hero,
    deed: HeroDeed,
    target: &Piece,
    finds: &Finds,
    detour_mm: f64,
) -> Option<Goal<'a>> {
    let shoots = matches!(deed, HeroDeed::Ranged(_));
    let on_foot = game.gun_of(hero).is_some() && !shoots && !matches!(deed, HeroDeed::Flip(_));
    let range = game.range(&hero.piece, target).mm;
    let stride = game.mover(hero, on_foot).1;
    let reach = if shoots { game.shot_mm(hero) } else { game.config.house.next_to.mm() };
    let moves = match game.permits(hero, deed) {
        Ok(reach) if reach.within => 0,
        // It is in reach but barred, as guarded loot and a hidden target are, and walking up would not help.
        _ if range <= reach && !on_foot => return None,
        _ => (((range + detour_mm - reach) / stride).ceil() as u32).max(1),
    };
    let left = u32::from(game.actions_of(hero).max(1));
    let value = match deed {
        HeroDeed::Flip(token) => {
            let scanned = hero.seat.and_then(|seat| known_face(game.chip(token)?, seat));
            finds.value(scanned, moves.max(1), left)
        }
        _ => expected(prize(game, hero, deed), game.odds_of(hero, deed).unwrap_or(1.0), moves, left),
    };
    let is_nearer = |other: &Hero| other.is_able() && other.piece.at.distance_to(target.at) + stride < range;
    let contested = moves > 0 && game.heroes().any(is_nearer);
    Some(Goal {
        hero,
        deed,
        at: target.at,
        near_mm: reach + game.radius(game.mover(hero, on_foot).0) + game.radius(target),
        moves,
        on_foot,
        value: value * if contested { IF_BEATEN_TO_IT } else { 1.0 },
    })
}

/// Leaving is for good, so a hero with loot of little worth stays while there is plenty else to win.
pub fn leaving<'a>(game: &GalacticHeroes, hero: &'a Hero, detour_mm: f64) -> Option<Goal<'a>> {
    let (at, near) = game.way_out(hero)?;
    let stride = game.mover(hero, false).1;
    let strides = (hero.piece.at.flat_distance_to(at) + detour_mm - near) / stride;
    let moves = (strides.ceil() as u32).saturating_sub(1);
    let prize = f64::from(game.loot_of(hero).map_or(0, |loot| game.worth(loot)) + i32::from(hero.card.prisoner));
    let hidden = game.chips_at(ChipLocation::Table).filter(|chip| chip.is(Face::Down)).count() + game.enemies.len();
    let forgone = if hero.card.prisoner { 0.0 } else { hidden as f64 / game.heroes().count() as f64 };
    let value = expected((prize - forgone).max(0.01), 1.0, moves, game.actions_of(hero).into());
    Some(Goal { hero, deed: HeroDeed::Leave, at, near_mm: stride + near, moves, on_foot: false, value })
}

/// The points, or their like, that a deed brings if it works.
fn prize(game: &GalacticHeroes, hero: &Hero, deed: HeroDeed) -> f64 {
    let Some(target) = deed.target() else { return 0.0 };
    let tokens = game.tokens_with(target).len() as f64;
    match (deed, game.hero(target), game.chip(target)) {
        (HeroDeed::Rescue(_), Some(other), _) if other.is_captive() => tokens + 0.8,
        (HeroDeed::Rescue(_), Some(other), _) => tokens + if other.seat == hero.seat { 0.3 } else { -0.1 },
        (_, Some(rival), _) => {
            let loot = game.loot_of(rival).map_or(0, |loot| game.worth(loot));
            0.1 + 0.3 * f64::from(loot) + 0.5 * f64::from(game.droppable_credits(target).is_some())
        }
        // Loot must still be carried off, and data takes two successes.
        (HeroDeed::Download(_), _, Some(chip))
            if !hero.seat.is_some_and(|seat| chip.half_downloaded.contains(&seat)) =>
        {
            0.35 * f64::from(game.worth(chip))
        }
        (_, _, Some(chip)) if chip.is_loot() => 0.6 * f64::from(game.worth(chip)),
        (_, _, Some(_)) => 1.0,
        _ => tokens + 0.1,
    }
}

/// What a hero can hope for from a face-down token.
pub struct Finds {
    /// For each letter: the points that it brings, and the chance of winning them at each try.
    prizes: [(f64, f64); 4],
    left: [usize; 4],
}

impl Finds {
    pub fn of(game: &GalacticHeroes, hero: &Hero) -> Self {
        let task = |skill| game.hero_trial(hero, skill, hero.id()).chances().success;
        let fight = |dice| {
            let reroll = hero.card.leader
                || [Skill::Melee, Skill::Ranged].iter().any(|skill| hero.card.kind.rerolls.contains(skill));
            let own = odds::Pool { dice: game.gun_of(hero).map_or(hero.card.kind.dice, |gun| gun.dice), reroll };
            odds::before(own, odds::Need::Beat(odds::Pool { dice, reroll: false })).success
                * f64::from(!hero.card.kind.peaceful)
        };
        let hazard = game.next_x();
        let prize = |face: Face| match (face, hazard) {
            (Face::A, _) => (1.0, fight(game.config.enemy_dice)),
            (Face::B, _) => (1.0 + game.chips_at(ChipLocation::Hoard).count() as f64, fight(game.config.boss_dice)),
            (Face::X, Hazard::Trap) => (0.6, task(Skill::Escape)),
            (Face::X, Hazard::Prisoner) => (1.5, task(Skill::Rescue)),
            (Face::X, Hazard::Detonator) => (0.8, task(Skill::Disarm)),
            _ => (1.0, 1.0),
        };
        Self { prizes: FACES.map(prize), left: faces_left(game, hero.seat) }
    }

    /// Weighs each letter by how many of it the seat knows to be left.
    fn value(&self, scanned: Option<Face>, moves: u32, actions: u32) -> f64 {
        let weights = match scanned {
            Some(scanned) => FACES.map(|face| f64::from(face == scanned)),
            None => self.left.map(|count| count as f64 + 1e-6),
        };
        let values = self.prizes.map(|(prize, chance)| expected(prize, chance, moves, actions));
        let weighed: f64 = weights.iter().zip(values).map(|(weight, value)| weight * value).sum();
        // The game cannot end until every token is turned, so even a bad one is worth a little.
        expected(0.02, 1.0, moves, actions) + weighed / weights.iter().sum::<f64>()
    }
}

/// How many of each letter lie under the tokens that a seat has not scanned.
pub fn faces_left(game: &GalacticHeroes, seat: Option<Seat>) -> [usize; 4] {
    let hidden = game.chips.iter().filter(|chip| chip.is(Face::Down));
    let scanned: Vec<Face> = hidden.filter_map(|chip| known_face(chip, seat?)).collect();
    FACES.map(|face| game.unseen(face).saturating_sub(scanned.iter().filter(|known| **known == face).count()))
}

/// The present worth of trying for a prize again and again, after some moves, with `left` actions in this turn.
fn expected(prize: f64, chance: f64, moves: u32, left: u32) -> f64 {
    let worth = |tries: u32| {
        let before = moves.min(500) + tries;
        let turns = (before + 2).saturating_sub(left) / 2;
        chance * (1.0 - chance).powi(tries as i32) * PER_ACTION.powi(before as i32) * PER_TURN.powi(turns as i32)
    };
    prize * (0..TRIES).map(worth).sum::<f64>()
}
