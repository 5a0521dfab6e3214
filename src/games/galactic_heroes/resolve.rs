//! What follows directly from each input.

use super::actions::{Action, Deed};
use super::effects::{arrive, board, collect, drop_beside, flip, get_out, leave, take_loot};
use super::facts::{Fact, Play};
use super::flow::{begin_turn, end_turn, enemy_attacks, judge, pick_on};
use super::state::{Hero, Place, Turn};
use super::step::Step;
use crate::games::Input;
use crate::table::{Face, Piece, PieceId};

pub fn resolve(play: &mut Play, input: Input<Action>) {
    match (play.steps.last().cloned(), input) {
        (None, Input::Act(action)) => act(play, action),
        (None, _) => {}
        (Some(Step::Trial(trial)), input) => match (input, trial.reroller()) {
            (Input::Rolled(faces), _) if trial.rerolling.is_some() => play.record(Fact::Rerolled(faces[0][0])),
            (Input::Rolled(faces), _) => play.record(Fact::Rolled(faces)),
            (Input::Verdict(index), _) => judge(play, &trial, trial.endings()[index]),
            (Input::Act(Action::Reroll(die)), Some(side)) if die < trial.sides[side].faces.len() => {
                play.record(Fact::Rerolling { side, die });
            }
            (Input::Act(Action::Decline), Some(side)) => play.record(Fact::Kept { side }),
            _ => {}
        },
        (Some(step), Input::Act(action)) if !play.answers(&step).contains(&action) => {
            // The players have gone on, which says no to the question.
            play.record(Fact::Answered);
            if play.steps.is_empty() {
                act(play, action);
            }
        }
        (Some(step), input) => {
            play.record(Fact::Answered);
            answer(play, step, input);
        }
    }
}

fn answer(play: &mut Play, step: Step, input: Input<Action>) {
    match (step, input) {
        (Step::Opening(among), input) => match roll_off(play, &among, input, |total| total)[..] {
            [seat] => play.record(Fact::GoesFirst(seat)),
            ref tied => play.record(Fact::Asked(Step::Opening(tied.to_vec()))),
        },
        (Step::RollOff { enemy, among }, input) => {
            let lowest = roll_off(play, &among, input, |total| -total);
            pick_on(play, enemy, lowest);
        }
        (Step::MainLoot, Input::Rolled(faces)) => {
            play.record(Fact::MainLootIs { data: faces[0][0] <= play.loot_die() / 2 })
        }
        (Step::MainLoot, input) => play.record(Fact::MainLootIs { data: input == Input::Verdict(0) }),
        (Step::Flip { hero, .. }, Input::Revealed { piece, face }) => flip(play, Some(hero), piece, face),
        (Step::Scan { scout, token }, input) => {
            let face = if let Input::Revealed { face, .. } = input { Some(face) } else { None };
            play.record(Fact::Scanned { scout, token, face });
        }
        (Step::Bring { token, arrival }, Input::Done(piece)) => arrive(play, token, arrival, piece),
        (Step::Put { piece: asked, .. }, Input::Done(piece)) => {
            play.record(Fact::Placed(Piece { kind: asked.kind, ..piece }))
        }
        (Step::Walk { target, attacks, .. }, Input::Done(piece)) => {
            play.record(Fact::Moved(piece.clone()));
            if attacks {
                enemy_attacks(play, piece.id, target);
            }
        }
        (Step::Spoils { victim, .. }, Input::Act(Action::DropIt)) => {
            if let Some(credits) = play.droppable_credits(victim).map(|chip| chip.piece.clone()) {
                drop_beside(play, &credits, victim);
            }
        }
        (Step::Spoils { victim, .. }, Input::Act(Action::GetOut)) => get_out(play, victim),
        (Step::Leave(hero), Input::Act(Action::Leave)) => leave(play, hero),
        _ => {}
    }
}

/// Those whose dice rank highest, or the one that the players name.
fn roll_off<T: Copy>(play: &mut Play, among: &[T], input: Input<Action>, rank: fn(i32) -> i32) -> Vec<T> {
    match input {
        Input::Rolled(faces) => {
            let ranks: Vec<_> = faces.iter().map(|faces| rank(faces.iter().copied().map(i32::from).sum())).collect();
            play.record(Fact::RolledOff(faces));
            let best = ranks.iter().max();
            among.iter().zip(&ranks).filter(|(_, rank)| Some(*rank) == best).map(|(one, _)| *one).collect()
        }
        Input::Verdict(index) => vec![among[index]],
        _ => among.to_vec(),
    }
}

fn act(play: &mut Play, action: Action) {
    match action {
        Action::Move(to) => {
            let Some(hero) = play.moved_by(to.id).cloned() else { return };
            spend(play, &hero, play.cost_of_move(&hero, &to));
            if to.id == hero.id() && hero.ride.is_some() {
                play.record(Fact::Unseated(hero.id()));
            }
            play.record(Fact::Moved(to));
            after_move(play, hero.id());
        }
        Action::Do { hero, deed } => {
            let Some(hero) = play.hero(hero).cloned() else { return };
            if deed.target().is_none_or(|target| play.piece(target).is_some()) {
                spend(play, &hero, deed.cost());
                perform(play, &hero, deed);
            }
        }
        Action::Decline if play.ordered.is_some() => play.record(Fact::OrderDone),
        Action::EndTurn => end_turn(play),
        _ => {}
    }
}

/// Starting on another hero finishes the last one.
///
/// An action that is allowed out of turn is free, unless it looks as if the next player has simply begun.
fn spend(play: &mut Play, hero: &Hero, cost: u8) {
    if hero.seat != play.seat_in_turn() {
        let next = play.seat_in_turn().and_then(|seat| play.seat_after(seat));
        let Some(next) = next.filter(|next| hero.seat == Some(*next) && play.active.is_some()) else { return };
        begin_turn(play, play.round, Turn::Player(next));
    }
    if cost == 0 {
        return;
    }
    if let Some(ordered) = play.ordered {
        play.record(Fact::OrderDone);
        if ordered == hero.id() {
            return;
        }
    }
    let left = play.hero(hero.id()).map_or(0, |hero| hero.actions);
    if play.active != Some(hero.id()) && left > 0 {
        if let Some(last) = play.active.and_then(|last| play.hero(last)).filter(|last| last.actions > 0) {
            play.record(Fact::ActionsLeft { hero: last.id(), actions: 0 });
        }
        play.record(Fact::Activated(hero.id()));
    }
    play.record(Fact::ActionsLeft { hero: hero.id(), actions: left.saturating_sub(cost) });
}

fn after_move(play: &mut Play, id: PieceId) {
    let Some(hero) = play.hero(id) else { return };
    let at_way_out = play.way_out(hero).is_some_and(|(spot, near)| hero.piece.at.flat_distance_to(spot) <= near);
    let touches = |piece: &&Piece| {
        let reach = play.next_to(&hero.piece, piece);
        reach.within || reach.too_close_to_call
    };
    let hidden = play.chips_at(Place::Table).filter(|chip| chip.is(Face::Down)).map(|chip| &chip.piece);
    let mut touched: Vec<_> =
        hidden.filter(touches).map(|piece| (piece.id, hero.piece.at.distance_to(piece.at))).collect();
    touched.sort_by(|a, b| a.1.total_cmp(&b.1));
    if !touched.is_empty() {
        play.record(Fact::Asked(Step::Flip {
            hero: id,
            tokens: touched.into_iter().map(|(token, _)| token).collect(),
        }));
    }
    if at_way_out {
        play.record(Fact::Asked(Step::Leave(id)));
    }
}

fn perform(play: &mut Play, hero: &Hero, deed: Deed) {
    let id = hero.id();
    let is_chip = deed.target().is_some_and(|target| play.chip(target).is_some());
    match deed {
        Deed::Recover if hero.card.kind.slow_to_recover && hero.stunned && !hero.stirring => {
            play.record(Fact::Stirred(id))
        }
        Deed::Recover => play.record(Fact::Recovered(id)),
        Deed::PickUp(chip) if play.chip(chip).is_some_and(|chip| chip.is_loot()) => take_loot(play, chip, id),
        Deed::PickUp(token) if is_chip => {
            if let Some(seat) = hero.seat {
                collect(play, token, seat);
            }
        }
        Deed::Flip(token) => play.record(Fact::Asked(Step::Flip { hero: id, tokens: vec![token] })),
        Deed::Board(vehicle) => board(play, id, vehicle),
        Deed::Leave => leave(play, id),
        Deed::Order(other) => play.record(Fact::Ordered { officer: id, hero: other }),
        Deed::Scan(token) => play.record(Fact::Asked(Step::Scan { scout: id, token })),
        _ => {
            if let Some(trial) = play.trial_for(hero, deed).filter(|_| hero.seat.is_some()) {
                play.record(Fact::Asked(Step::Trial(trial)));
            }
        }
    }
}
