//! Whether something newly seen may be a thing already known. Token backs are all alike, so places must tell.

use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::Printed;

use crate::refine::Reading;
use crate::sighting::Sighting;
use crate::thing::{Look, State, Thing};
use crate::vacancy::is_vacant;

/// A token that turns up this near a hidden one is that token.
const SAME_PLACE_MM: f64 = 30.0;

/// Whether the kit has only one of it.
pub fn is_unique(printed: Printed) -> bool {
    printed.kind() != Some(PieceKind::Token(Face::Down))
}

pub fn accounts_for(thing: &Thing, sighting: &Sighting) -> bool {
    let near = |reading: &Reading| thing.sighting.centre().distance_to(sighting.centre()) < reading.quad.size() / 2.0;
    thing.state == State::Seen && thing.printed() == sighting.printed && sighting.readings.iter().any(near)
}

pub fn face(thing: &Thing) -> Option<Face> {
    match thing.kind()? {
        PieceKind::Token(face) => Some(face),
        _ => None,
    }
}

/// Whether `old` could look like `new` after being moved or turned over.
pub fn may_turn_into(old: &Thing, new: &Thing) -> bool {
    let flipped = matches!((face(old), face(new)), (Some(Face::Down), Some(_)) | (Some(_), Some(Face::Down)));
    flipped || old.printed() == new.printed()
}

/// The lower, the likelier that `new` is `old`. `None` if it cannot be.
pub fn unlikeness(old: &Thing, new: &Thing) -> Option<f64> {
    const CERTAIN: f64 = -1e6;
    const FLIP_MM: f64 = 10.0;
    let distance = old.placement.foot.flat_distance_to(new.placement.foot);
    let same = old.printed() == new.printed();
    match old.state {
        State::Seen => None,
        _ if !may_turn_into(old, new) => None,
        _ if same && is_unique(new.printed()) => Some(CERTAIN + distance),
        State::Hidden if distance > SAME_PLACE_MM => None,
        _ => Some(if same { distance } else { distance + FLIP_MM }),
    }
}

/// Whether `old` is a token that an arm may be hiding, some way from its look-alike `new`.
pub fn may_still_be_in_place(old: &Thing, new: &Thing, look: &Look) -> bool {
    let rect = old.rect(look);
    !(old.printed() == new.printed() && is_unique(new.printed()))
        && old.placement.foot.flat_distance_to(new.placement.foot) > SAME_PLACE_MM
        && (!look.changes.is_settled(rect) || look.changes.may_be_arm(rect))
}

/// This goes by colour, so bare skin on a pink cloth can deceive it.
pub fn has_left_its_place(old: &Thing, things: &[Thing], look: &Look) -> bool {
    is_vacant(old, &things.iter().filter(|other| other.id != old.id).collect::<Vec<&Thing>>(), look)
}
