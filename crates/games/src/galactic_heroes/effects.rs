//! Things that happen to pieces, whether by play or by a correction.

use tablesight_core::table::{Face, Piece, PieceId};

use super::encounters::Hazard;
use super::facts::{Fact, Writer};
use super::pending::{Newcomer, Pending};
use super::state::{ChipLocation, Hero};
use crate::Seat;

/// How near its ghost a piece that is set down beside or on another must be put.
const SET_DOWN_MM: f64 = 60.0;

pub fn board(writer: &mut Writer, hero: PieceId, vehicle: PieceId) {
    if let Some(pilot) = writer.pilot_of(vehicle).map(Hero::id).filter(|pilot| *pilot != hero) {
        get_out(writer, pilot);
    }
    writer.record(Fact::Boarded { hero, vehicle });
}

pub fn get_out(writer: &mut Writer, id: PieceId) {
    let Some(hero) = writer.hero(id).map(|hero| hero.piece.clone()) else { return };
    writer.record(Fact::Unseated(id));
    set_down(writer, Fact::Placed, writer.beside(&hero, hero.at));
}

/// Records where a piece belongs, and asks for it to be put there.
fn set_down(writer: &mut Writer, fact: fn(Piece) -> Fact, piece: Piece) {
    writer.record(fact(piece.clone()));
    writer.record(Fact::Asked(Pending::Put { piece, within_mm: SET_DOWN_MM }));
}

pub fn drop_beside(writer: &mut Writer, chip: &Piece, hero: PieceId) {
    let at = writer.piece(hero).map_or(chip.at, |hero| hero.at);
    set_down(writer, Fact::Dropped, writer.beside(chip, at));
}

pub fn drop_loot(writer: &mut Writer, hero: PieceId) {
    let carried: Vec<_> = writer
        .chips_at(ChipLocation::With(hero))
        .filter(|chip| chip.is_loot())
        .map(|chip| chip.piece.clone())
        .collect();
    for loot in carried.iter() {
        drop_beside(writer, loot, hero);
    }
}

pub fn stun(writer: &mut Writer, hero: PieceId) {
    writer.record(Fact::Stunned(hero));
    if writer.config.house.stun_drops_loot {
        drop_loot(writer, hero);
    }
}

pub fn collect(writer: &mut Writer, token: PieceId, seat: Seat) {
    if writer.chip(token).is_some_and(|chip| !chip.taken || chip.is_loot()) {
        writer.record(Fact::Progressed);
    }
    writer.record(Fact::Won { token, seat });
}

pub fn take_loot(writer: &mut Writer, token: PieceId, by: PieceId) {
    if writer.chip(token).is_some_and(|chip| !chip.taken) {
        writer.record(Fact::Progressed);
    }
    writer.record(Fact::Held { token, by });
}

/// The hero leaves for good, with its vehicle, securing its loot and a prisoner's bonus.
pub fn leave(writer: &mut Writer, id: PieceId) {
    let Some((hero, seat)) = writer.hero(id).and_then(|hero| Some((hero.clone(), hero.seat?))) else { return };
    let leaver = writer.mover(&hero, false).0.clone();
    writer.record(Fact::Left(id));
    if leaver.id != id {
        writer.record(Fact::Removed(leaver.id));
    }
    let carried: Vec<_> = writer.chips_at(ChipLocation::With(id)).map(|chip| chip.piece.id).collect();
    for chip in carried {
        collect(writer, chip, seat);
    }
    if hero.card.prisoner {
        writer.record(Fact::Progressed);
        writer.record(Fact::Bonus { seat, points: 1 });
    }
    writer.record(Fact::Asked(Pending::Remove(leaver)));
}

pub fn flip(writer: &mut Writer, hero: Option<PieceId>, token: PieceId, face: Face) {
    let x_is = writer.next_x();
    writer.record(Fact::Flipped { token, face });
    writer.record(Fact::Progressed);
    let arrival = match (face, x_is, hero) {
        (Face::A, ..) => Newcomer::Enemy,
        (Face::B, ..) => Newcomer::Boss,
        (Face::X, Hazard::Prisoner, _) => Newcomer::Prisoner,
        (Face::X, Hazard::Trap, Some(hero)) => return trap(writer, hero, token),
        _ => return,
    };
    writer.record(Fact::Asked(Pending::Bring { token, arrival }));
}

fn trap(writer: &mut Writer, id: PieceId, token: PieceId) {
    let Some((hero, at)) = writer.hero(id).cloned().zip(writer.piece(token).map(|token| token.at)) else { return };
    writer.record(Fact::Trapped(id));
    writer.record(Fact::Held { token, by: id });
    if writer.gun_of(&hero).is_some() {
        writer.record(Fact::Unseated(id));
    }
    // A speeder stays under its rider.
    let stands = writer.hero(id).and_then(|hero| writer.ride_of(hero)).map_or(&hero.piece, |speeder| &speeder.piece);
    let piece = Piece { at, seen: true, ..stands.clone() };
    set_down(writer, Fact::Placed, piece);
}

pub fn arrive(writer: &mut Writer, token: PieceId, arrival: Newcomer, piece: Piece) {
    let by = piece.id;
    let piece = Piece { seen: true, ..piece };
    writer.record(if arrival == Newcomer::Prisoner { Fact::PrisonerFound(piece) } else { Fact::EnemyArrived(piece) });
    let hoard = writer.chips_at(ChipLocation::Hoard).filter(|_| arrival == Newcomer::Boss).map(|chip| chip.piece.id);
    for token in hoard.chain([token]).collect::<Vec<_>>() {
        writer.record(Fact::Held { token, by });
    }
}
