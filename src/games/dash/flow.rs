//! What follows from each input: action spaces, chains, turns and the end.

use super::action::Action;
use super::battle;
use super::course::{Effect, Step};
use super::moves::{Race, carry, land};
use super::position::{JUMP, Token, seat_of};
use super::state::{Dash, Fact, How, Pending};
use crate::games::{Input, Outcome, Seat};

pub fn resolve(game: &Dash, input: Input<Action>) -> Vec<Fact> {
    let mut race = Race::new(game);
    match (game.pending.last(), input) {
        (None, Input::Rolled(faces)) => {
            race.record(Fact::Rolled(vec![(game.turn, faces[0][0])]));
            race.record(Fact::Queued(Pending::Move(faces[0][0].into())));
        }
        (Some(Pending::Opening(seats)), Input::Rolled(faces)) => open(&mut race, seats, &faces),
        (Some(Pending::Move(_)), Input::Act(Action::Move { token, to, at })) if game.can_stand(token, to) => {
            race.record(Fact::Settled);
            land(&mut race, token, to, at, How::Die);
        }
        (Some(Pending::Attack(_)), Input::Act(Action::SendBack { token, to, at })) if game.can_stand(token, to) => {
            race.record(Fact::Settled);
            land(&mut race, token, to, at, How::SentBack);
        }
        (Some(Pending::Move(_) | Pending::Attack(_)), Input::Act(Action::Pass)) => {
            race.record(Fact::Passed(game.chooser()));
            race.record(Fact::Settled);
        }
        (Some(&Pending::Carry { token, to, how }), Input::Done(piece)) => {
            race.record(Fact::Settled);
            let seen = game.step_under(token, &piece, to).filter(|_| piece.at != game.free_spot(token, to));
            land(&mut race, token, seen.unwrap_or(to), seen.map(|_| piece.at), how);
        }
        (Some(&Pending::Battle { caller, holder }), input) => battle::resolve(&mut race, [caller, holder], input),
        _ => return Vec::new(),
    }
    go_on(&mut race);
    race.into_facts()
}

/// The highest roll starts, and those who tie for it roll again (D2).
fn open(race: &mut Race, seats: &[Seat], faces: &[Vec<u16>]) {
    let dice: Vec<_> = seats.iter().zip(faces).map(|(seat, faces)| (*seat, faces[0])).collect();
    let highest = dice.iter().map(|(_, face)| *face).max();
    let best: Vec<_> = dice.iter().filter(|(_, face)| Some(*face) == highest).map(|(seat, _)| *seat).collect();
    race.record(Fact::Rolled(dice));
    race.record(Fact::Settled);
    match best[..] {
        [seat] => race.record(Fact::WentFirst(seat)),
        _ => race.record(Fact::Queued(Pending::Opening(best))),
    }
}

/// Ends the game if someone is home, in turn or not (D10).
pub fn end_if_won(race: &mut Race) {
    let winner = (0..race.seats()).find(|seat| race.position().has_won(*seat));
    if let Some(winner) = winner.filter(|_| race.outcome.is_none()) {
        let text = format!("{} has every token in the Falcon, and wins!", race.seat_name(winner));
        end(race, vec![winner], text);
    }
}

fn end(race: &mut Race, winners: Vec<Seat>, text: String) {
    let scores = (0..race.seats()).map(|seat| race.position().standing(seat).0 as i32).collect();
    race.record(Fact::Ended(Outcome { winners, scores, text }));
}

/// Does whatever needs nobody's answer.
fn go_on(race: &mut Race) {
    end_if_won(race);
    while race.outcome.is_none() {
        match race.pending.last() {
            Some(&Pending::Action { token, step }) => {
                race.record(Fact::Settled);
                let position = race.position();
                match position.effect_at(token, step).filter(|_| race.steps[token] == Some(step)) {
                    Some(Effect::Jump) => {
                        let hop = position.forwards(token, JUMP);
                        carry(race, hop, How::Jump);
                    }
                    Some(Effect::Attack) if position.attacks(seat_of(token)).next().is_some() => {
                        race.record(Fact::Queued(Pending::Attack(token)));
                    }
                    _ => {}
                }
            }
            Some(_) => return,
            None => return next_turn(race),
        }
    }
}

fn next_turn(race: &mut Race) {
    let seat = if race.round == 0 { race.first } else { (race.turn + 1) % race.seats() };
    let round = race.round.saturating_add((seat == race.first).into());
    if race.config.house.round_limit.is_none_or(|limit| round <= limit) {
        return race.record(Fact::TurnBegan { seat, round });
    }
    let standing = |seat: &Seat| race.position().standing(*seat);
    let best = (0..race.seats()).map(|seat| standing(&seat)).max();
    let winners: Vec<_> = (0..race.seats()).filter(|seat| Some(standing(seat)) == best).collect();
    let names = winners.iter().map(|seat| race.seat_name(*seat)).collect::<Vec<_>>().join(" and ");
    let text = format!(
        "That was the last round. {names} got furthest, and {}!",
        if winners.len() == 1 { "wins" } else { "share the win" }
    );
    end(race, winners, text);
}

impl Dash {
    fn can_stand(&self, token: Token, step: Step) -> bool {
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
