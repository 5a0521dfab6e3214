//! Hints and the computer's play.
//!
//! Every goal on the table is valued for every hero, as the points that it can be expected to bring. Points that take
//! more actions count for less, and much less once the turn has passed and others can get there first.

use std::f64::consts::TAU;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId};
use tablesight_core::text::{capitalised, listed};

use super::actions::{Action, HeroDeed};
use super::config::{FACES, Skill};
use super::encounters::Hazard;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero};
use super::walker::{Destination, NextMove};
use super::{advice, odds};
use crate::{Bot, GameRules, Mark, Plan, Request, Seat, SeededRng, Shape, Strength, Tone, percent};

/// The search's budget: the most goals that are valued for one decision. A full table has under a thousand.
const MOST_NODES: usize = 20_000;
/// And the most goals for which a way round scenery is looked for.
const MOST_DETOURS: usize = 60;
/// How many tries at one goal are counted.
const TRIES: u32 = 6;
/// What a point is still worth after one more action, and after the turn has passed.
const PER_ACTION: f64 = 0.85;
const PER_TURN: f64 = 0.65;
/// What a goal is still worth if another hero is a whole move nearer to it.
const IF_BEATEN_TO_IT: f64 = 0.6;

/// A fair player misjudges every goal, and makes one choice in this many without thinking.
const SLIP_EVERY: usize = 6;

/// A deed that a hero could go and do.
struct Goal<'a> {
    hero: &'a Hero,
    deed: HeroDeed,
    at: Spot,
    /// How near to that the hero must come.
    near_mm: f64,
    /// The moves that it takes to get there.
    moves: u32,
    on_foot: bool,
    value: f64,
}

#[derive(Debug)]
pub struct HeroesBot;

impl Bot<GalacticHeroes> for HeroesBot {
    fn plan(
        &self,
        game: &GalacticHeroes,
        strength: Strength,
        piece: Option<PieceId>,
        rng: &mut SeededRng,
    ) -> Option<Plan<Action>> {
        let Request::Decision(seat) = game.request() else { return None };
        let actions = game.legal_actions();
        if strength == Strength::Random || strength == Strength::Fair && rng.below(SLIP_EVERY) == 0 {
            return Some(at_random(game, rng.pick(&actions)?, rng));
        }
        if !game.pending.is_empty() {
            return Some(best_answer(game, actions.first()?));
        }
        let ready = |hero: &&Hero| game.has_actions(hero, 1).is_ok();
        let wanted = piece.and_then(|piece| game.moved_by(piece)).filter(ready);
        if wanted.is_none()
            && let Some(free) = free_action(game, seat, &actions)
        {
            return Some(free);
        }
        let committed = wanted.or_else(|| game.hero(game.active?).filter(ready));
        committed
            .and_then(|hero| best_goal(game, vec![hero], strength, rng))
            .or_else(|| best_goal(game, game.squad(seat).filter(ready).collect(), strength, rng))
            .or_else(|| Some(Plan::press(actions.last()?.clone(), "There is nothing more worth doing in this turn.")))
    }
}

fn best_answer(game: &GalacticHeroes, answer: &Action) -> Plan<Action> {
    let odds = match game.chance_of(answer) {
        Some(odds) => format!(": it gives the best chance, {}", percent(odds)),
        None => String::new(),
    };
    Plan::press(answer.clone(), format!("{}{odds}.", game.action_words(answer).trim_end_matches('!')))
}

fn best_goal(
    game: &GalacticHeroes,
    heroes: Vec<&Hero>,
    strength: Strength,
    rng: &mut SeededRng,
) -> Option<Plan<Action>> {
    let goals = heroes.into_iter().flat_map(|hero| goals(game, hero)).take(MOST_NODES);
    let mut misjudgement = || if strength == Strength::Fair { rng.between(0.1, 1.0) } else { 1.0 };
    let mut judged: Vec<_> = goals.map(|goal| (goal.value * misjudgement(), goal)).collect();
    judged.sort_by(|a, b| b.0.total_cmp(&a.0));
    pursue_best(game, judged)
}

/// Takes any action. A move heads for any piece or in any direction.
fn at_random(game: &GalacticHeroes, action: &Action, rng: &mut SeededRng) -> Plan<Action> {
    let why = format!("{}, picked by chance.", game.action_words(action).trim_end_matches('!'));
    if let Action::Move(example) = action
        && let Some((from, stride_mm)) = game.stride_of(example.id)
    {
        let wander = from.at.step(rng.between(0.0, TAU), rng.between(0.0, stride_mm));
        let pieces: Vec<_> = game.on_table().map(|piece| piece.at).collect();
        let goal = if rng.below(2) == 0 { wander } else { *rng.pick(&pieces).unwrap_or(&wander) };
        let to = game.approach(from, goal, stride_mm).unwrap_or_else(|| example.clone());
        return Plan { moves: Some(to.clone()), ..Plan::press(Action::Move(to), why) };
    }
    Plan::press(action.clone(), why)
}

/// A scan of a token that the seat does not know, or an order to whoever can use it best.
fn free_action(game: &GalacticHeroes, seat: Seat, actions: &[Action]) -> Option<Plan<Action>> {
    let judge = |action: &Action| match *action {
        Action::Do { deed: HeroDeed::Scan(token), .. } => {
            game.chip(token).filter(|chip| known_face(chip, seat).is_none()).map(|_| (f64::MAX, token))
        }
        Action::Do { deed: HeroDeed::Order(hero), .. } => {
            let worth = goals(game, game.hero(hero)?).iter().map(|goal| goal.value).reduce(f64::max)?;
            Some((worth, hero))
        }
        _ => None,
    };
    let judged = actions.iter().filter_map(|action| judge(action).map(|(worth, target)| (worth, target, action)));
    let (_, target, action) = judged.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut plan = Plan::press(action.clone(), format!("{}: it costs no action.", game.action_words(action)));
    plan.marks.extend(game.piece(target).map(|target| ring(target.at)));
    Some(plan)
}

fn known_face(chip: &Chip, seat: Seat) -> Option<Face> {
    chip.scans.iter().find(|(scanner, _)| *scanner == seat).map(|(_, face)| *face)
}

fn ring(centre: Spot) -> Mark {
    Mark::new(Shape::Ring { centre, radius_mm: 40.0 }, Tone::Hint, "")
}

fn goals<'a>(game: &GalacticHeroes, hero: &'a Hero) -> Vec<Goal<'a>> {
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
    let chips = game.chips_at(ChipLocation::Table).filter_map(|chip| Some((game.deed_for(chip)?, &chip.piece)));
    let suited = attacks.chain(rescues).chain(chips).filter(|(deed, _)| game.suits(hero, *deed).is_ok());
    let mut goals: Vec<_> = suited.filter_map(|(deed, target)| goal(game, hero, deed, target, 0.0)).collect();
    goals.extend(leaving(game, hero, 0.0));
    goals.retain(|goal| goal.value > 0.0);
    goals
}

/// `detour_mm` is what going round scenery adds to the straight line.
fn goal<'a>(game: &GalacticHeroes, hero: &'a Hero, deed: HeroDeed, target: &Piece, detour_mm: f64) -> Option<Goal<'a>> {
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
        HeroDeed::Flip(token) => flip_value(game, hero, game.chip(token)?, moves.max(1), left),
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
fn leaving<'a>(game: &GalacticHeroes, hero: &'a Hero, detour_mm: f64) -> Option<Goal<'a>> {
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

/// Weighs each letter by how many of it the seat knows to be left.
fn flip_value(game: &GalacticHeroes, hero: &Hero, chip: &Chip, moves: u32, left: u32) -> f64 {
    let known = |chip: &Chip| hero.seat.and_then(|seat| known_face(chip, seat));
    let weight = |face: Face| match known(chip) {
        Some(known) => f64::from(known == face),
        None => {
            let scanned = game.chips.iter().filter(|other| other.is(Face::Down) && known(other) == Some(face)).count();
            game.unseen(face).saturating_sub(scanned) as f64 + 1e-6
        }
    };
    let task = |skill| game.hero_trial(hero, skill, chip.piece.id).chances().success;
    let fight = |dice| {
        let reroll = hero.card.leader
            || [Skill::Melee, Skill::Ranged].iter().any(|skill| hero.card.kind.rerolls.contains(skill));
        let own = odds::Pool { dice: game.gun_of(hero).map_or(hero.card.kind.dice, |gun| gun.dice), reroll };
        odds::before(own, odds::Need::Beat(odds::Pool { dice, reroll: false })).success
            * f64::from(!hero.card.kind.peaceful)
    };
    let value = |face: Face| match (face, game.next_x()) {
        (Face::A, _) => expected(1.0, fight(game.config.enemy_dice), moves, left),
        (Face::B, _) => {
            expected(1.0 + game.chips_at(ChipLocation::Hoard).count() as f64, fight(game.config.boss_dice), moves, left)
        }
        (Face::X, Hazard::Trap) => expected(0.6, task(Skill::Escape), moves, left),
        (Face::X, Hazard::Prisoner) => expected(1.5, task(Skill::Rescue), moves, left),
        (Face::X, Hazard::Detonator) => expected(0.8, task(Skill::Disarm), moves, left),
        _ => expected(1.0, 1.0, moves, left),
    };
    let weights = FACES.map(weight);
    // The game cannot end until every token is turned, so even a bad one is worth a little.
    let floor = expected(0.02, 1.0, moves, left);
    floor
        + FACES.into_iter().zip(weights).map(|(face, weight)| weight * value(face)).sum::<f64>()
            / weights.iter().sum::<f64>()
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

/// Goes for the best of some goals, given best first with their worth as judged by the straight line. One that lies
/// behind scenery is judged again by the way round, and one with no way to it is passed over.
fn pursue_best(game: &GalacticHeroes, judged: Vec<(f64, Goal)>) -> Option<Plan<Action>> {
    let mut best: Option<(f64, Plan<Action>)> = None;
    let mut detours = 0;
    for (hoped, goal) in judged {
        if best.as_ref().is_some_and(|(worth, _)| *worth >= hoped) {
            break;
        }
        let (mover, stride) = game.mover(goal.hero, goal.on_foot);
        if goal.moves > 0 && !game.walker(mover, stride).has_clear_line(goal.at) {
            detours += 1;
            if detours > MOST_DETOURS {
                continue;
            }
        }
        let Some((value, plan)) = follow(game, &goal) else { continue };
        let worth = hoped * (value / goal.value);
        if best.as_ref().is_none_or(|(most, _)| worth > *most) {
            best = Some((worth, plan));
        }
    }
    best.map(|(_, plan)| plan)
}

/// What a goal is worth by the way that really leads there, and the first action towards it.
fn follow(game: &GalacticHeroes, straight: &Goal) -> Option<(f64, Plan<Action>)> {
    let Goal { hero, deed, .. } = *straight;
    if straight.moves == 0 {
        return Some((straight.value, pursue(game, straight, None)?));
    }
    let NextMove { next, detour_mm, .. } = route(game, straight, game.mover(hero, straight.on_foot).0)?;
    let goal = match deed.target() {
        Some(target) => goal(game, hero, deed, game.piece(target)?, detour_mm)?,
        None => leaving(game, hero, detour_mm)?,
    };
    Some((goal.value, pursue(game, &goal, Some(next))?))
}

fn route(game: &GalacticHeroes, goal: &Goal, mover: &Piece) -> Option<NextMove> {
    let mut destination = Destination::near(goal.at, goal.near_mm);
    if goal.deed == HeroDeed::Leave {
        // Any exit or edge will do, and the nearest may be cut off.
        destination.distance = Box::new(|spot| {
            game.way_out_from(goal.hero, spot).map_or(f64::INFINITY, |(way_out, _)| spot.flat_distance_to(way_out))
        });
    }
    game.walker(mover, game.mover(goal.hero, goal.on_foot).1).route(&destination)
}

/// The first action towards a goal: a move to `next` or, with none, the deed itself if it is permitted.
fn pursue(game: &GalacticHeroes, goal: &Goal, next: Option<Spot>) -> Option<Plan<Action>> {
    let Goal { hero, deed, at, moves, .. } = *goal;
    let mover = game.mover(hero, goal.on_foot).0;
    let mut plan = if let Some(next) = next {
        let to = Piece { at: next, ..mover.clone() };
        let arrow = Mark::new(Shape::Arrow(vec![mover.at, to.at]), Tone::Hint, "");
        Plan { action: Action::Move(to.clone()), why: String::new(), moves: Some(to), marks: vec![arrow] }
    } else {
        game.permits(hero, deed).ok()?;
        Plan::press(Action::Do { hero: hero.id(), deed }, String::new())
    };
    plan.marks.push(ring(at));
    let left = u32::from(game.actions_of(hero));
    let ends_at = match &plan.moves {
        Some(to) if moves > 1 && left > 1 => route(game, goal, to).map_or(to.at, |route| route.next),
        Some(to) => to.at,
        None => mover.at,
    };
    if plan.moves.as_ref().is_some_and(|to| to.at != ends_at) {
        plan.marks[0].shape = Shape::Arrow(
            [Some(mover.at), plan.moves.as_ref().map(|to| to.at), Some(ends_at)].into_iter().flatten().collect(),
        );
    }
    plan.why = reason(game, goal, left, ends_at);
    Some(plan)
}

/// "Luke should move, then fight Enemy 51: 79% a try. ..."
fn reason(game: &GalacticHeroes, goal: &Goal, left: u32, ends_at: Spot) -> String {
    let Goal { hero, deed, moves, .. } = *goal;
    let words = game.deed_words(deed);
    let tries = left.saturating_sub(moves);
    let steps = match (deed, moves) {
        (_, 0) => words,
        (HeroDeed::Flip(_), 1) if tries > 0 => {
            "move up to the token and turn it over, with an action left for what you find".into()
        }
        (HeroDeed::Flip(_), _) if moves <= left => {
            format!("move{} up to the token and turn it over", if moves > 1 { " twice," } else { "" })
        }
        _ if tries > 0 => format!("move, then {words}"),
        _ => format!(
            "move{} to get nearer, and {words} in a later turn",
            if left > 1 && moves > 1 { " twice" } else { "" }
        ),
    };
    let odds = match game.odds_of(hero, deed) {
        Some(odds) if tries > 1 => {
            format!(": {} in one try, {} in two", percent(odds), percent(1.0 - (1.0 - odds).powi(2)))
        }
        Some(odds) => format!(": {} a try", percent(odds)),
        None => String::new(),
    };
    let why = match deed {
        HeroDeed::Recover | HeroDeed::Escape => "Nothing else can be done until then.",
        HeroDeed::Flip(_) => "It is the quickest way to find something to win.",
        _ => "It is the best prize for the actions it takes.",
    };
    let names: Vec<_> = advice::threats(game, ends_at).iter().map(|threat| game.name(threat.piece)).collect();
    let danger = if names.is_empty() || deed == HeroDeed::Leave {
        String::new()
    } else {
        format!(" {} could shoot there next turn.", capitalised(&listed(&names)))
    };
    format!("{} should {steps}{odds}. {why}{danger}", hero.card.name)
}
