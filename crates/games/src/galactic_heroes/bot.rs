//! Hints and the computer's play: choosing among goals, finding the way to one, and saying why.

use std::f64::consts::TAU;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Piece, PieceId};
use tablesight_core::text::listed;

use super::actions::{Action, HeroDeed};
use super::goals::{Finds, Goal, goal, goals, known_face, leaving};
use super::state::{GalacticHeroes, Hero};
use super::walker::{Destination, NextMove};
use super::{advice, expert};
use crate::{Bot, GameRules, Mark, Plan, Request, Seat, SeededRng, Shape, Strength, Tone, percent};

/// The search's budget: the most goals that are valued for one decision. A full table has under a thousand.
const MOST_NODES: usize = 20_000;
/// And the most goals for which a way round scenery is looked for.
const MOST_DETOURS: usize = 60;

/// A fair player misjudges every goal, and makes one choice in this many without thinking.
const SLIP_EVERY: usize = 6;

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
        let mut choose = |heroes: Vec<&Hero>| {
            let best = best_goal(game, &heroes, strength, rng)?;
            Some(if strength == Strength::Expert { expert::improve(game, seat, &heroes, best, rng) } else { best })
        };
        committed
            .and_then(|hero| choose(vec![hero]))
            .or_else(|| choose(game.squad(seat).filter(ready).collect()))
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

fn best_goal(game: &GalacticHeroes, heroes: &[&Hero], strength: Strength, rng: &mut SeededRng) -> Option<Plan<Action>> {
    let goals = heroes.iter().flat_map(|hero| goals(game, hero)).take(MOST_NODES);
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

fn ring(centre: Spot) -> Mark {
    Mark::new(Shape::Ring { centre, radius_mm: 40.0 }, Tone::Hint, "")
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
pub fn follow(game: &GalacticHeroes, straight: &Goal) -> Option<(f64, Plan<Action>)> {
    let Goal { hero, deed, .. } = *straight;
    if straight.moves == 0 {
        return Some((straight.value, pursue(game, straight, None)?));
    }
    let NextMove { next, detour_mm, .. } = route(game, straight, game.mover(hero, straight.on_foot).0)?;
    let goal = match deed.target() {
        Some(target) => goal(game, hero, deed, game.piece(target)?, &Finds::of(game, hero), detour_mm)?,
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
pub fn pursue(game: &GalacticHeroes, goal: &Goal, next: Option<Spot>) -> Option<Plan<Action>> {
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

/// "Luke should move, then fight Enemy 51, with a 79% chance."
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
    let why = match (deed, game.odds_of(hero, deed)) {
        (HeroDeed::Recover | HeroDeed::Escape, _) => ", because nothing else can be done until then".into(),
        (HeroDeed::Flip(_), _) => ", to find something to win".into(),
        (HeroDeed::Board(_), _) => ", because riding will win more than walking".into(),
        (_, Some(odds)) if tries > 1 => format!(", with a {} chance in two tries", percent(1.0 - (1.0 - odds).powi(2))),
        (_, Some(odds)) => format!(", with a {} chance", percent(odds)),
        (_, None) => ", because that is a sure prize".into(),
    };
    let names: Vec<_> = advice::threats(game, ends_at).iter().map(|threat| game.name(threat.piece)).collect();
    let is_safe = names.is_empty() || deed == HeroDeed::Leave;
    let danger = if is_safe { String::new() } else { format!(", but watch out for {}", listed(&names)) };
    format!("{} should {steps}{why}{danger}.", hero.card.name)
}
