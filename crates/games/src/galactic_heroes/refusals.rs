//! Refusals in words.

use tablesight_core::text::capitalised;

use super::reason::Reason;
use super::state::GalacticHeroes;
use crate::Refusal;

pub fn explain(game: &GalacticHeroes, reason: Reason) -> Refusal {
    let name = |piece| game.name(piece);
    let turn = || game.seat_in_turn().map(|seat| game.player(seat)).unwrap_or_default();
    let why = match reason {
        Reason::NothingAsked => "Nobody is being asked that now.".into(),
        Reason::QuestionOpen => "Answer the question first.".into(),
        Reason::NotOnTable(piece) => format!("{} is not on the table.", name(piece)),
        Reason::OutOfTurn(hero) => format!("It is {}'s turn, so {} must wait.", turn(), name(hero)),
        Reason::ExtraActionFirst => "Another hero has the extra action first.".into(),
        Reason::NoActionsLeft(hero) => format!("{} has no actions left in this turn.", name(hero)),
        Reason::Stunned(hero) => format!("{} is stunned, and must recover first.", name(hero)),
        Reason::Trapped(hero) => format!("{} is trapped, and must escape or be rescued first.", name(hero)),
        Reason::NotStunned(hero) => format!("{} is not stunned.", name(hero)),
        Reason::NotTrapped(piece) => format!("{} is not trapped.", name(piece)),
        Reason::NoTrapToEscape(hero) => format!("{} has no trap to escape from.", name(hero)),
        Reason::CannotMoveAlone(piece) => format!("{} cannot move by itself.", name(piece)),
        Reason::ImmobileVehicle(vehicle) => format!("{} cannot move. Its pilot can climb out.", name(vehicle)),
        Reason::TooFar(hero) => format!("That is further than {} can go in this turn.", name(hero)),
        Reason::MustStayOnTable(hero) => format!("{} must stay on the table.", name(hero)),
        Reason::MayNotLeave => "Only a prisoner or a hero with loot may leave.".into(),
        Reason::FarFromWayOut(hero) => format!("{} is too far from the way out.", name(hero)),
        Reason::OutOfSight { hero, target } => format!("{} cannot see {} past the scenery.", name(hero), name(target)),
        Reason::OutOfRange { hero, target } => format!("{} is out of {}'s range.", name(target), name(hero)),
        Reason::OverAStick { hero, target } => format!("{} is over a stick from {}.", name(target), name(hero)),
        Reason::OverAMove { hero, target } => format!("{} is more than one move from {}.", name(target), name(hero)),
        Reason::NotNextTo { hero, target } => format!("{} must be right next to {}.", name(hero), name(target)),
        Reason::WrongTarget { hero, target } => format!("{} cannot do that with {}.", name(hero), name(target)),
        Reason::Peaceful(hero) => format!("{} is a Droid, and Droids cannot attack.", name(hero)),
        Reason::NotAFoe(piece) => format!("{} cannot be attacked.", name(piece)),
        Reason::MustClimbOut(hero) => format!("{} must climb out of the vehicle to do that.", name(hero)),
        Reason::NotAVehicle(piece) => format!("{} is not a vehicle.", name(piece)),
        Reason::Occupied(vehicle) => format!("Somebody is already in {}.", name(vehicle)),
        Reason::LootGuarded(hero) => format!("{} cannot take loot with an enemy or a rival so close.", name(hero)),
        Reason::HandsFull(hero) => format!("{} can carry only one piece of loot.", name(hero)),
        Reason::AlreadyEscorting => "Take your other prisoner to an exit first.".into(),
        Reason::NotAnOfficer(hero) => format!("{} is not an Officer.", name(hero)),
        Reason::OrderGiven => "An Officer gives one extra action in a turn.".into(),
        Reason::NotASquadmate => "An Officer gives the extra action to another hero of the same squad.".into(),
        Reason::NotAScout(hero) => format!("{} is not a Scout.", name(hero)),
        Reason::AlreadyScanned => "A Scout scans one token in a turn.".into(),
        Reason::NotFaceDown => "Only a face-down token can be scanned.".into(),
        Reason::FlippedFromAfar => "A token is only turned over by a hero who moves up to it.".into(),
        Reason::MovedOutOfTurn(hero) => format!("It is not {}'s turn to move.", name(hero)),
        Reason::EnemyMoved(piece) => format!("{} only moves on the enemy turn, to its ring.", name(piece)),
        Reason::NoPilot(vehicle) => format!("{} cannot move without a pilot.", name(vehicle)),
        Reason::ShouldStay(piece) => format!("{} should stay where it was.", name(piece)),
    };
    Refusal(capitalised(&why))
}
