//! Things that happen to pieces, whether by play or by a correction.

use super::encounters::Hazard;
use super::facts::{Fact, Play};
use super::state::{Hero, Place};
use super::step::{Arrival, Step};
use crate::games::Seat;
use crate::table::{Face, Piece, PieceId};

/// How near its ghost a piece that is set down beside or on another must be put.
const SET_DOWN_MM: f64 = 60.0;

pub fn board(play: &mut Play, hero: PieceId, vehicle: PieceId) {
    if let Some(pilot) = play.pilot_of(vehicle).map(Hero::id).filter(|pilot| *pilot != hero) {
        get_out(play, pilot);
    }
    play.record(Fact::Boarded { hero, vehicle });
}

pub fn get_out(play: &mut Play, id: PieceId) {
    let Some(hero) = play.hero(id).map(|hero| hero.piece.clone()) else { return };
    play.record(Fact::Unseated(id));
    set_down(play, Fact::Placed, play.beside(&hero, hero.at));
}

/// Records where a piece belongs, and asks for it to be put there.
fn set_down(play: &mut Play, fact: fn(Piece) -> Fact, piece: Piece) {
    play.record(fact(piece.clone()));
    play.record(Fact::Asked(Step::Put { piece, within_mm: SET_DOWN_MM }));
}

pub fn drop_beside(play: &mut Play, chip: &Piece, hero: PieceId) {
    let at = play.piece(hero).map_or(chip.at, |hero| hero.at);
    set_down(play, Fact::Dropped, play.beside(chip, at));
}

pub fn drop_loot(play: &mut Play, hero: PieceId) {
    let carried: Vec<_> =
        play.chips_at(Place::With(hero)).filter(|chip| chip.is_loot()).map(|chip| chip.piece.clone()).collect();
    for loot in carried.iter() {
        drop_beside(play, loot, hero);
    }
}

pub fn stun(play: &mut Play, hero: PieceId) {
    play.record(Fact::Stunned(hero));
    if play.config.house.stun_drops_loot {
        drop_loot(play, hero);
    }
}

pub fn collect(play: &mut Play, token: PieceId, seat: Seat) {
    if play.chip(token).is_some_and(|chip| !chip.taken || chip.is_loot()) {
        play.record(Fact::Progressed);
    }
    play.record(Fact::Won { token, seat });
}

pub fn take_loot(play: &mut Play, token: PieceId, by: PieceId) {
    if play.chip(token).is_some_and(|chip| !chip.taken) {
        play.record(Fact::Progressed);
    }
    play.record(Fact::Held { token, by });
}

/// The hero leaves for good, with its vehicle, securing its loot and a prisoner's bonus.
pub fn leave(play: &mut Play, id: PieceId) {
    let Some((hero, seat)) = play.hero(id).and_then(|hero| Some((hero.clone(), hero.seat?))) else { return };
    let leaver = play.mover(&hero, false).0.clone();
    play.record(Fact::Left(id));
    if leaver.id != id {
        play.record(Fact::Removed(leaver.id));
    }
    let carried: Vec<_> = play.chips_at(Place::With(id)).map(|chip| chip.piece.id).collect();
    for chip in carried {
        collect(play, chip, seat);
    }
    if hero.card.prisoner {
        play.record(Fact::Progressed);
        play.record(Fact::Bonus { seat, points: 1 });
    }
    play.record(Fact::Asked(Step::Remove(leaver)));
}

pub fn flip(play: &mut Play, hero: Option<PieceId>, token: PieceId, face: Face) {
    let x_is = play.next_x();
    play.record(Fact::Flipped { token, face });
    play.record(Fact::Progressed);
    let arrival = match (face, x_is, hero) {
        (Face::A, ..) => Arrival::Enemy,
        (Face::B, ..) => Arrival::Boss,
        (Face::X, Hazard::Prisoner, _) => Arrival::Prisoner,
        (Face::X, Hazard::Trap, Some(hero)) => return trap(play, hero, token),
        _ => return,
    };
    play.record(Fact::Asked(Step::Bring { token, arrival }));
}

fn trap(play: &mut Play, id: PieceId, token: PieceId) {
    let Some((hero, at)) = play.hero(id).cloned().zip(play.piece(token).map(|token| token.at)) else { return };
    play.record(Fact::Trapped(id));
    play.record(Fact::Held { token, by: id });
    if play.gun_of(&hero).is_some() {
        play.record(Fact::Unseated(id));
    }
    // A speeder stays under its rider.
    let stands = play.hero(id).and_then(|hero| play.ride_of(hero)).map_or(&hero.piece, |speeder| &speeder.piece);
    let piece = Piece { at, seen: true, ..stands.clone() };
    set_down(play, Fact::Placed, piece);
}

pub fn arrive(play: &mut Play, token: PieceId, arrival: Arrival, piece: Piece) {
    let by = piece.id;
    let piece = Piece { seen: true, ..piece };
    play.record(if arrival == Arrival::Prisoner { Fact::PrisonerFound(piece) } else { Fact::EnemyArrived(piece) });
    let hoard = play.chips_at(Place::Hoard).filter(|_| arrival == Arrival::Boss).map(|chip| chip.piece.id);
    for token in hoard.chain([token]).collect::<Vec<_>>() {
        play.record(Fact::Held { token, by });
    }
}
