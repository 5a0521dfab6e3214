//! Whole games with real dice, and nobody at the screen.

use tablesight_core::geometry::Units;
use tablesight_games::{Purpose, SeededRng, Strength, registry};
use tablesight_referee::Entry;

use super::*;
use crate::playback::Rerun;

fn simulation(file: &str, seed: u64) -> Simulation {
    let setup = registry::read(file, &[], Purpose::Play).unwrap();
    Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(seed)).unwrap()
}

const SMALL: &str = include_str!("../../../../fixtures/games/small.toml");

#[test]
fn a_careless_family_plays_to_the_winner_through_the_camera_with_no_press() {
    let tally = play_through_camera(simulation(SMALL, 1), Habits::CARELESS, 1).unwrap();
    assert!(tally.rolls >= 5 && (tally.presses, tally.taken_wrongly) == (0, 0), "{tally:#?}");
}

#[test]
fn throws_are_in_the_recording_and_a_rerun_reads_them_again() {
    let Filmed { recording, mut film } = Filmed::with_camera_dice(simulation(SMALL, 6)).unwrap();
    assert!(recording.entries().any(|entry| matches!(entry, Entry::Thrown(_))));
    assert!(!recording.entries().any(|entry| matches!(entry, Entry::Choice(_))));
    let frames = std::iter::from_fn(move || film.next_frame(FRAMES_PER_SECOND));
    let rerun = Rerun::of(&recording, frames, Units::Millimetres, |_| {}).unwrap();
    assert!(rerun.differences.is_empty() && rerun.outcome.is_some(), "{rerun:#?}");
}

#[test]
fn a_race_reads_its_die_from_the_table() {
    let race = simulation(include_str!("../../../../fixtures/games/small-race.toml"), 8);
    let recording = Filmed::with_camera_dice(race).unwrap().recording;
    let typed = recording.entries().filter_map(|entry| match entry {
        Entry::Choice(tablesight_referee::Command::Dice(faces)) => Some(faces.concat()),
        _ => None,
    });
    let thrown = recording.entries().filter(|entry| matches!(entry, Entry::Thrown(_)));
    // Only the cards of a battle are given at the screen.
    assert!(thrown.count() > typed.count() + 4);
}
