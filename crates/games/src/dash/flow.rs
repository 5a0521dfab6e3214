//! What follows from each input: action spaces, chains, turns and the end.

use super::action::Action;
use super::battle;
use super::course::{LaneStep, SpaceEffect};
use super::moves::{Writer, carry, land};
use super::position::{JUMP, Token, seat_of};
use super::state::{Dash, Fact, MoveKind, Pending};
use crate::{Input, Outcome, Seat};

pub fn resolve(game: &Dash, input: Input<Action>) -> Vec<Fact> {
    let mut writer = Writer::new(game);
    match (game.pending.last(), input) {
        (None, Input::Rolled(faces)) => {
            writer.record(Fact::Rolled(vec![(game.turn, faces[0][0])]));
            writer.record(Fact::Queued(Pending::Move(faces[0][0].into())));
        }
        (Some(Pending::Opening(seats)), Input::Rolled(faces)) => open(&mut writer, seats, &faces),
        (Some(Pending::Move(_)), Input::Act(Action::Move { token, to, at })) if game.can_stand(token, to) => {
            writer.record(Fact::Settled);
            land(&mut writer, token, to, at, MoveKind::Die);
        }
        (Some(Pending::Attack(_)), Input::Act(Action::SendBack { token, to, at })) if game.can_stand(token, to) => {
            writer.record(Fact::Settled);
            land(&mut writer, token, to, at, MoveKind::SentBack);
        }
        (Some(Pending::Move(_) | Pending::Attack(_)), Input::Act(Action::Pass)) => {
            writer.record(Fact::Passed(game.chooser()));
            writer.record(Fact::Settled);
        }
        (Some(&Pending::Carry { token, to, how }), Input::Done(piece)) => {
            writer.record(Fact::Settled);
            let seen = game.step_under(token, &piece, to).filter(|_| piece.at != game.free_spot(token, to));
            land(&mut writer, token, seen.unwrap_or(to), seen.map(|_| piece.at), how);
        }
        (Some(&Pending::Battle { caller, holder }), input) => battle::resolve(&mut writer, [caller, holder], input),
        _ => return Vec::new(),
    }
    go_on(&mut writer);
    writer.into_facts()
}

/// The highest roll starts, and those who tie for it roll again (D2).
fn open(writer: &mut Writer, seats: &[Seat], faces: &[Vec<u16>]) {
    let dice: Vec<_> = seats.iter().zip(faces).map(|(seat, faces)| (*seat, faces[0])).collect();
    let highest = dice.iter().map(|(_, face)| *face).max();
    let best: Vec<_> = dice.iter().filter(|(_, face)| Some(*face) == highest).map(|(seat, _)| *seat).collect();
    writer.record(Fact::Rolled(dice));
    writer.record(Fact::Settled);
    match best[..] {
        [seat] => writer.record(Fact::WentFirst(seat)),
        _ => writer.record(Fact::Queued(Pending::Opening(best))),
    }
}

/// Ends the game if someone is home, in turn or not (D10).
pub fn end_if_won(writer: &mut Writer) {
    let winner = (0..writer.seats()).find(|seat| writer.position().has_won(*seat));
    if let Some(winner) = winner.filter(|_| writer.outcome.is_none()) {
        let text = format!("{} has every token in the Falcon, and wins!", writer.seat_name(winner));
        end(writer, vec![winner], text);
    }
}

fn end(writer: &mut Writer, winners: Vec<Seat>, text: String) {
    let scores = (0..writer.seats()).map(|seat| writer.position().standing(seat).0 as i32).collect();
    writer.record(Fact::Ended(Outcome { winners, scores, text }));
}

/// Does whatever needs nobody's answer.
fn go_on(writer: &mut Writer) {
    end_if_won(writer);
    while writer.outcome.is_none() {
        match writer.pending.last() {
            Some(&Pending::Action { token, step }) => {
                writer.record(Fact::Settled);
                let position = writer.position();
                match position.effect_at(token, step).filter(|_| writer.steps[token] == Some(step)) {
                    Some(SpaceEffect::Jump) => {
                        let hop = position.forwards(token, JUMP);
                        carry(writer, hop, MoveKind::Jump);
                    }
                    Some(SpaceEffect::Attack) if position.attacks(seat_of(token)).next().is_some() => {
                        writer.record(Fact::Queued(Pending::Attack(token)));
                    }
                    _ => {}
                }
            }
            Some(_) => return,
            None => return next_turn(writer),
        }
    }
}

fn next_turn(writer: &mut Writer) {
    let seat = if writer.round == 0 { writer.first } else { (writer.turn + 1) % writer.seats() };
    let round = writer.round.saturating_add((seat == writer.first).into());
    if writer.config.house.round_limit.is_none_or(|limit| round <= limit) {
        return writer.record(Fact::TurnBegan { seat, round });
    }
    let standing = |seat: &Seat| writer.position().standing(*seat);
    let best = (0..writer.seats()).map(|seat| standing(&seat)).max();
    let winners: Vec<_> = (0..writer.seats()).filter(|seat| Some(standing(seat)) == best).collect();
    let names = winners.iter().map(|seat| writer.seat_name(*seat)).collect::<Vec<_>>().join(" and ");
    let text = format!(
        "That was the last round. {names} got furthest, and {}!",
        if winners.len() == 1 { "wins" } else { "share the win" }
    );
    end(writer, winners, text);
}

impl Dash {
    fn can_stand(&self, token: Token, step: LaneStep) -> bool {
        self.is_in_game(token) && self.is_step_of(token, step)
    }

    /// The seat that a decision would fall to.
    pub fn chooser(&self) -> Seat {
        match self.pending.last() {
            Some(Pending::Attack(token) | Pending::Battle { caller: token, .. }) => seat_of(*token),
            _ => self.turn,
        }
    }
}
