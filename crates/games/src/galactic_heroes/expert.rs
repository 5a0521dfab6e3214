//! Galactic Heroes as the expert's search sees it: the plans worth comparing, plain play, and who is ahead.

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, Piece, PieceId};

use super::actions::{Action, HeroDeed};
use super::bot::{follow, pursue};
use super::config::{FACES, FIGURE_RADIUS_MM, TOKEN_RADIUS_MM};
use super::goals::{Goal, faces_left, goals, known_face, nearby_goals};
use super::pending::Pending;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero};
use super::trial::Trial;
use crate::search::{Choice, Lookahead, best_choice};
use crate::{GameRules, Input, Plan, Request, Seat, SeededRng};

/// The budget, on a table of no more than the usual number of pieces.
const NODES: usize = 20_000;
const USUAL_PIECES: usize = 25;
/// About this many goals are compared, shared among the heroes that have the best.
const GOALS: usize = 7;
const MOST_HEROES: usize = 4;

/// In points: what another plan must gain to replace the one that looks best at a glance.
const HABIT: f64 = 0.02;
/// In points: what it costs to be stunned or trapped.
const HELD_UP: f64 = 0.3;
/// The share of its worth that a prize has before it is won.
const FACE_DOWN: f64 = 0.6;
const TO_FIGHT_FOR: f64 = 0.7;
const LOOT_ON_TABLE: f64 = 0.4;
const LOOT_IN_HAND: f64 = 0.8;
/// The claim of nobody, against 1 for a strong hero who stands at the prize.
const UNCLAIMED: f64 = 0.1;

/// While looking ahead, a hero walks straight up to this far from its goal, whatever is in the way.
const STOP_SHORT_MM: f64 = 30.0;
/// A stop is this far inside the reach of its target, so that a hand need not be exact.
const LEEWAY_MM: f64 = 12.0;

/// The best that any of `heroes` can do, which may be the plan that looks best at a glance.
pub fn improve(
    game: &GalacticHeroes,
    seat: Seat,
    heroes: &[&Hero],
    at_a_glance: Plan<Action>,
    rng: &mut SeededRng,
) -> Plan<Action> {
    let game = &as_known_to(seat, game);
    let mut plans = vec![at_a_glance];
    for plan in plans_for(game, heroes) {
        if plans.iter().all(|known| known.action != plan.action) {
            plans.push(plan);
        }
    }
    let mut choices: Vec<_> =
        plans.iter().map(|plan| Choice { leads_to: game.after(Input::Act(plan.action.clone())), merit: 0.0 }).collect();
    choices[0].merit = HABIT;
    let pieces = game.on_table().count();
    let mut outlook = Outlook { seat, last_round: game.round.saturating_add(1), pieces };
    plans.swap_remove(best_choice(&mut outlook, &choices, rng))
}

/// Without what other seats have scanned, which would otherwise show in how they are expected to play.
fn as_known_to(seat: Seat, game: &GalacticHeroes) -> GalacticHeroes {
    let mut known = game.clone();
    for chip in &mut known.chips {
        chip.scans.retain(|(scanner, _)| *scanner == seat);
    }
    known
}

fn plans_for(game: &GalacticHeroes, heroes: &[&Hero]) -> Vec<Plan<Action>> {
    let mut by_hero: Vec<Vec<Goal>> = heroes.iter().map(|hero| goals(game, hero)).collect();
    for goals in &mut by_hero {
        goals.sort_by(|a, b| b.value.total_cmp(&a.value));
    }
    by_hero.retain(|goals| !goals.is_empty());
    by_hero.sort_by(|a, b| b[0].value.total_cmp(&a[0].value));
    by_hero.truncate(MOST_HEROES);
    let each = (GOALS / by_hero.len().max(1)).max(2);
    let mut plans = Vec::new();
    for goals in &by_hero {
        for goal in goals.iter().take(each) {
            let Some((_, straight)) = follow(game, goal) else { continue };
            let arrives = straight.moves.is_some() && goal.moves == 1;
            plans.push(arrives.then(|| on_the_way_to(game, goal, goals)).flatten().unwrap_or(straight));
        }
        plans.extend(boarding(game, goals[0].hero));
    }
    plans
}

fn distance(hero: &Hero, to: Spot) -> f64 {
    hero.piece.at.flat_distance_to(to)
}

/// The move to a goal that ends on the side nearest to the next one.
fn on_the_way_to(game: &GalacticHeroes, goal: &Goal, all: &[Goal]) -> Option<Plan<Action>> {
    let others = all.iter().map(|other| other.at).filter(|at| *at != goal.at);
    let next = others.min_by(|a, b| goal.at.flat_distance_to(*a).total_cmp(&goal.at.flat_distance_to(*b)))?;
    let near_mm = goal.near_mm - LEEWAY_MM;
    let wanted = goal.at.step(goal.at.heading_to(next), near_mm.min(goal.at.flat_distance_to(next)));
    let (mover, stride_mm) = game.mover(goal.hero, goal.on_foot);
    let stop = game.approach(mover, wanted, stride_mm)?.at;
    let arrives = goal.deed != HeroDeed::Leave && stop.distance_to(goal.at) <= near_mm + 1e-6;
    pursue(game, goal, Some(stop)).filter(|_| arrives)
}

/// Climbing into the nearest free vehicle, if one action gets the hero there.
fn boarding(game: &GalacticHeroes, hero: &Hero) -> Option<Plan<Action>> {
    let free = game.vehicles().map(|vehicle| &vehicle.piece).filter(|vehicle| game.pilot_of(vehicle.id).is_none());
    let nearest = free.min_by(|a, b| distance(hero, a.at).total_cmp(&distance(hero, b.at)))?;
    let deed = HeroDeed::Board(nearest.id);
    let goal = Goal { hero, deed, at: nearest.at, near_mm: 0.0, moves: 0, on_foot: true, value: 0.0 };
    pursue(game, &goal, None).filter(|_| hero.ride.is_none())
}

struct Outlook {
    seat: Seat,
    last_round: u32,
    pieces: usize,
}

impl Lookahead<GalacticHeroes> for Outlook {
    fn nodes(&self) -> usize {
        // Each position takes longer on a fuller table.
        NODES * USUAL_PIECES / self.pieces.max(USUAL_PIECES)
    }

    fn play_on(&mut self, game: &GalacticHeroes, _: &mut SeededRng) -> GalacticHeroes {
        let action = match game.pending.last() {
            Some(_) => game.legal_actions().into_iter().next(),
            None => plain_action(game),
        };
        let pass = if game.ordered.is_some() { Action::Decline } else { Action::EndTurn };
        game.after(Input::Act(action.unwrap_or(pass)))
    }

    fn outcomes(&mut self, game: &GalacticHeroes) -> Vec<(GalacticHeroes, f64)> {
        let chances = match (game.request(), game.pending.last()) {
            (Request::Reveal(tokens), _) => self.faces_of(game, tokens[0]),
            (_, Some(Pending::Trial(trial))) => endings_of(trial),
            (Request::Roll(roll), _) => {
                (0..roll.verdicts).map(|verdict| (Input::Verdict(verdict), 1.0 / roll.verdicts as f64)).collect()
            }
            _ => Vec::new(),
        };
        let possible = chances.into_iter().filter(|(_, chance)| *chance > 0.0);
        possible.map(|(input, chance)| (game.after(input), chance)).collect()
    }

    fn is_far_enough(&self, game: &GalacticHeroes) -> bool {
        game.round > self.last_round
    }

    /// The lead in points, counting a share of each prize that is still to be won.
    fn evaluate(&self, game: &GalacticHeroes) -> f64 {
        let seats = game.config.players.len();
        let weight = |seat: Seat| match seat {
            _ if seat == self.seat || game.last_round.is_some() => 1.0,
            _ => -1.0 / (seats - 1) as f64,
        };
        let points: f64 = (0..seats).map(|seat| weight(seat) * f64::from(game.score(seat))).sum();
        if let Some(outcome) = &game.outcome {
            return points + outcome.winners.iter().map(|seat| weight(*seat)).sum::<f64>();
        }
        let held_up = game.heroes().filter(|hero| !hero.is_able()).filter_map(|hero| hero.seat);
        let prospects: f64 = game.chips.iter().map(|chip| prospect(game, chip, &weight)).sum();
        points + prospects - HELD_UP * held_up.map(weight).sum::<f64>()
    }
}

impl Outlook {
    /// What a token may be, by what is left and what this seat has scanned.
    fn faces_of(&self, game: &GalacticHeroes, piece: PieceId) -> Vec<(Input<Action>, f64)> {
        if let Some(face) = game.chip(piece).and_then(|chip| known_face(chip, self.seat)) {
            return vec![(Input::Revealed { piece, face }, 1.0)];
        }
        let mut left = faces_left(game, Some(self.seat));
        // The players may have laid more tokens than the game has.
        if left == [0; 4] {
            left = [1; 4];
        }
        let all: usize = left.iter().sum();
        let chance = |(face, count): (Face, usize)| (Input::Revealed { piece, face }, count as f64 / all as f64);
        FACES.into_iter().zip(left).map(chance).collect()
    }
}

fn endings_of(trial: &Trial) -> Vec<(Input<Action>, f64)> {
    let chances = trial.chances();
    let by_ending = [chances.success, 1.0 - chances.success - chances.explosion, chances.explosion];
    (0..trial.endings().len()).map(|ending| (Input::Verdict(ending), by_ending[ending])).collect()
}

/// A prize shared out among the heroes by how soon each could be there.
fn prospect(game: &GalacticHeroes, chip: &Chip, weight: &impl Fn(Seat) -> f64) -> f64 {
    let worth = f64::from(game.worth(chip));
    let (at, worth) = match chip.place {
        ChipLocation::Table if chip.is(Face::Down) => (chip.piece.at, FACE_DOWN * worth),
        ChipLocation::Table if chip.is_loot() => (chip.piece.at, LOOT_ON_TABLE * worth),
        ChipLocation::Table if chip.is(Face::C) => (chip.piece.at, worth),
        ChipLocation::Table => (chip.piece.at, TO_FIGHT_FOR * worth),
        ChipLocation::With(carrier) if chip.is_loot() => {
            return game.seat_of(carrier).map_or(0.0, weight) * LOOT_IN_HAND * worth;
        }
        ChipLocation::With(holder) => match game.piece(holder) {
            Some(holder) => (holder.at, TO_FIGHT_FOR * worth),
            None => return 0.0,
        },
        _ => return 0.0,
    };
    let mut claims = UNCLAIMED;
    let mut weighed = 0.0;
    let reach_mm = game.config.house.next_to.mm() + FIGURE_RADIUS_MM + TOKEN_RADIUS_MM;
    for (hero, seat) in game.heroes().filter_map(|hero| Some((hero, hero.seat?))) {
        let moves = (distance(hero, at) - reach_mm).max(0.0) / game.mover(hero, false).1;
        let must_wait = game.seat_in_turn() != Some(seat) || hero.actions == 0;
        let wait = f64::from(!hero.is_able()) + f64::from(must_wait) / 2.0;
        let dice = game.gun_of(hero).map_or(hero.card.kind.dice, |gun| gun.dice);
        let strength = if chip.is(Face::C) { 1.0 } else { f64::from(dice.min(3)) / 3.0 };
        let claim = strength / (1.0 + moves + wait).powi(3);
        claims += claim;
        weighed += claim * weight(seat);
    }
    worth * weighed / claims
}

/// The best goal nearby, by the straight line.
fn plain_action(game: &GalacticHeroes) -> Option<Action> {
    let seat = game.seat_in_turn()?;
    let ready = || game.squad(seat).filter(|hero| game.has_actions(hero, 1).is_ok());
    let order = game.squad(seat).filter(|hero| hero.card.officer && game.ordered.is_none()).find_map(|officer| {
        let mut orders = game.squad(seat).map(|hero| HeroDeed::Order(hero.id()));
        orders.find(|deed| game.permits(officer, *deed).is_ok()).map(|deed| Action::Do { hero: officer.id(), deed })
    });
    if order.is_some() {
        return order;
    }
    let by_value = |a: &Goal, b: &Goal| a.value.total_cmp(&b.value);
    let best_of = |hero| nearby_goals(game, hero, 1).into_iter().max_by(by_value);
    let active = ready().find(|hero| game.active == Some(hero.id()));
    let goal = active.and_then(best_of).or_else(|| ready().filter_map(best_of).max_by(by_value))?;
    if goal.moves == 0 {
        return Some(Action::Do { hero: goal.hero.id(), deed: goal.deed });
    }
    let (mover, stride_mm) = game.mover(goal.hero, goal.on_foot);
    let apart_mm = mover.at.flat_distance_to(goal.at).max(1.0);
    let walk_mm = (apart_mm - STOP_SHORT_MM).clamp(0.0, stride_mm);
    Some(Action::Move(Piece { at: mover.at.lerp(goal.at, walk_mm / apart_mm), ..mover.clone() }))
}
