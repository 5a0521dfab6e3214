//! What follows directly from each input.

use tablesight_core::table::{Face, Piece, PieceId};

use super::actions::{Action, HeroDeed};
use super::effects::{arrive, board, collect, drop_beside, flip, get_out, leave, take_loot};
use super::facts::{Fact, Writer};
use super::flow::{begin_turn, end_turn, enemy_attacks, judge, pick_on};
use super::pending::Pending;
use super::state::{ChipLocation, Hero, WhoseTurn};
use crate::Input;

pub fn resolve(writer: &mut Writer, input: Input<Action>) {
    match (writer.pending.last().cloned(), input) {
        (None, Input::Act(action)) => act(writer, action),
        (None, _) => {}
        (Some(Pending::Trial(trial)), input) => match (input, trial.reroller()) {
            (Input::Rolled(faces), _) if trial.rerolling.is_some() => writer.record(Fact::Rerolled(faces[0][0])),
            (Input::Rolled(faces), _) => writer.record(Fact::Rolled(faces)),
            (Input::Verdict(index), _) => judge(writer, &trial, trial.endings()[index]),
            (Input::Act(Action::Reroll(die)), Some(side)) if die < trial.sides[side].faces.len() => {
                writer.record(Fact::Rerolling { side, die });
            }
            (Input::Act(Action::Decline), Some(side)) => writer.record(Fact::Kept { side }),
            _ => {}
        },
        (Some(step), Input::Act(action)) if !writer.answers(&step).contains(&action) => {
            // The players have gone on, which says no to the question.
            writer.record(Fact::Answered);
            if writer.pending.is_empty() {
                act(writer, action);
            }
        }
        (Some(step), input) => {
            writer.record(Fact::Answered);
            answer(writer, step, input);
        }
    }
}

fn answer(writer: &mut Writer, step: Pending, input: Input<Action>) {
    match (step, input) {
        (Pending::Opening(among), input) => match roll_off(writer, &among, input, |total| total)[..] {
            [seat] => writer.record(Fact::GoesFirst(seat)),
            ref tied => writer.record(Fact::Asked(Pending::Opening(tied.to_vec()))),
        },
        (Pending::RollOff { enemy, among }, input) => {
            let lowest = roll_off(writer, &among, input, |total| -total);
            pick_on(writer, enemy, lowest);
        }
        (Pending::MainLoot, Input::Rolled(faces)) => {
            writer.record(Fact::MainLootIs { data: faces[0][0] <= writer.loot_die() / 2 })
        }
        (Pending::MainLoot, input) => writer.record(Fact::MainLootIs { data: input == Input::Verdict(0) }),
        (Pending::Flip { hero, .. }, Input::Revealed { piece, face }) => flip(writer, Some(hero), piece, face),
        (Pending::Scan { scout, token }, input) => {
            let face = if let Input::Revealed { face, .. } = input { Some(face) } else { None };
            writer.record(Fact::Scanned { scout, token, face });
        }
        (Pending::Bring { token, arrival }, Input::Done(piece)) => arrive(writer, token, arrival, piece),
        (Pending::Put { piece: asked, .. }, Input::Done(piece)) => {
            writer.record(Fact::Placed(Piece { kind: asked.kind, ..piece }))
        }
        (Pending::Walk { target, attacks, .. }, Input::Done(piece)) => {
            writer.record(Fact::Moved(piece.clone()));
            if attacks {
                enemy_attacks(writer, piece.id, target);
            }
        }
        (Pending::Spoils { victim, .. }, Input::Act(Action::DropIt)) => {
            if let Some(credits) = writer.droppable_credits(victim).map(|chip| chip.piece.clone()) {
                drop_beside(writer, &credits, victim);
            }
        }
        (Pending::Spoils { victim, .. }, Input::Act(Action::GetOut)) => get_out(writer, victim),
        (Pending::Leave(hero), Input::Act(Action::Leave)) => leave(writer, hero),
        _ => {}
    }
}

/// Those whose dice rank highest, or the one that the players name.
fn roll_off<T: Copy>(writer: &mut Writer, among: &[T], input: Input<Action>, rank: fn(i32) -> i32) -> Vec<T> {
    match input {
        Input::Rolled(faces) => {
            let ranks: Vec<_> = faces.iter().map(|faces| rank(faces.iter().copied().map(i32::from).sum())).collect();
            writer.record(Fact::RolledOff(faces));
            let best = ranks.iter().max();
            among.iter().zip(&ranks).filter(|(_, rank)| Some(*rank) == best).map(|(one, _)| *one).collect()
        }
        Input::Verdict(index) => vec![among[index]],
        _ => among.to_vec(),
    }
}

fn act(writer: &mut Writer, action: Action) {
    match action {
        Action::Move(to) => {
            let Some(hero) = writer.moved_by(to.id).cloned() else { return };
            spend(writer, &hero, writer.cost_of_move(&hero, &to));
            if to.id == hero.id() && hero.ride.is_some() {
                writer.record(Fact::Unseated(hero.id()));
            }
            writer.record(Fact::Moved(to));
            after_move(writer, hero.id());
        }
        Action::Do { hero, deed } => {
            let Some(hero) = writer.hero(hero).cloned() else { return };
            if deed.target().is_none_or(|target| writer.piece(target).is_some()) {
                spend(writer, &hero, deed.cost());
                perform(writer, &hero, deed);
            }
        }
        Action::Decline if writer.ordered.is_some() => writer.record(Fact::OrderDone),
        Action::EndTurn => end_turn(writer),
        _ => {}
    }
}

/// Starting on another hero finishes the last one.
///
/// An action that is allowed out of turn is free, unless it looks as if the next player has simply begun.
fn spend(writer: &mut Writer, hero: &Hero, cost: u8) {
    if hero.seat != writer.seat_in_turn() {
        let next = writer.seat_in_turn().and_then(|seat| writer.seat_after(seat));
        let Some(next) = next.filter(|next| hero.seat == Some(*next) && writer.active.is_some()) else { return };
        begin_turn(writer, writer.round, WhoseTurn::Player(next));
    }
    if cost == 0 {
        return;
    }
    if let Some(ordered) = writer.ordered {
        writer.record(Fact::OrderDone);
        if ordered == hero.id() {
            return;
        }
    }
    let left = writer.hero(hero.id()).map_or(0, |hero| hero.actions);
    if writer.active != Some(hero.id()) && left > 0 {
        if let Some(last) = writer.active.and_then(|last| writer.hero(last)).filter(|last| last.actions > 0) {
            writer.record(Fact::ActionsLeft { hero: last.id(), actions: 0 });
        }
        writer.record(Fact::Activated(hero.id()));
    }
    writer.record(Fact::ActionsLeft { hero: hero.id(), actions: left.saturating_sub(cost) });
}

fn after_move(writer: &mut Writer, id: PieceId) {
    let Some(hero) = writer.hero(id) else { return };
    let at_way_out = writer.way_out(hero).is_some_and(|(spot, near)| hero.piece.at.flat_distance_to(spot) <= near);
    let touches = |piece: &&Piece| {
        let reach = writer.next_to(&hero.piece, piece);
        reach.within || reach.too_close_to_call
    };
    let hidden = writer.chips_at(ChipLocation::Table).filter(|chip| chip.is(Face::Down)).map(|chip| &chip.piece);
    let mut touched: Vec<_> =
        hidden.filter(touches).map(|piece| (piece.id, hero.piece.at.distance_to(piece.at))).collect();
    touched.sort_by(|a, b| a.1.total_cmp(&b.1));
    if !touched.is_empty() {
        writer.record(Fact::Asked(Pending::Flip {
            hero: id,
            tokens: touched.into_iter().map(|(token, _)| token).collect(),
        }));
    }
    if at_way_out {
        writer.record(Fact::Asked(Pending::Leave(id)));
    }
}

fn perform(writer: &mut Writer, hero: &Hero, deed: HeroDeed) {
    let id = hero.id();
    let is_chip = deed.target().is_some_and(|target| writer.chip(target).is_some());
    match deed {
        HeroDeed::Recover if hero.card.kind.slow_to_recover && hero.stunned && !hero.stirring => {
            writer.record(Fact::Stirred(id))
        }
        HeroDeed::Recover => writer.record(Fact::Recovered(id)),
        HeroDeed::PickUp(chip) if writer.chip(chip).is_some_and(|chip| chip.is_loot()) => take_loot(writer, chip, id),
        HeroDeed::PickUp(token) if is_chip => {
            if let Some(seat) = hero.seat {
                collect(writer, token, seat);
            }
        }
        HeroDeed::Flip(token) => writer.record(Fact::Asked(Pending::Flip { hero: id, tokens: vec![token] })),
        HeroDeed::Board(vehicle) => board(writer, id, vehicle),
        HeroDeed::Leave => leave(writer, id),
        HeroDeed::Order(other) => writer.record(Fact::Ordered { officer: id, hero: other }),
        HeroDeed::Scan(token) => writer.record(Fact::Asked(Pending::Scan { scout: id, token })),
        _ => {
            if let Some(trial) = writer.trial_for(hero, deed).filter(|_| hero.seat.is_some()) {
                writer.record(Fact::Asked(Pending::Trial(trial)));
            }
        }
    }
}
