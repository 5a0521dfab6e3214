//! End to end: seeded games are filmed, then refereed from the footage by the real detector.

use std::path::Path;

use tablesight_core::geometry::Units;
use tablesight_games::{Purpose, SeededRng, Setup, Simulation, Strength, registry};
use tablesight_referee::{GameSummary, Record};
use tablesight_sim::{CameraEffects, Film, HandAction};

use super::*;
use crate::acting::{FRAMES_PER_SECOND, Filmed};
use crate::recording::Recording;
use crate::runner::{Runner, RunnerEvent, TableConfig};

const SMALL: &str = include_str!("../../../../fixtures/games/small.toml");

fn filmed(setup: &Setup, seed: u64) -> Filmed {
    let players = vec![Strength::Best; setup.start().unwrap().view().seats.len()];
    Filmed::through(Simulation::new(setup, &players, SeededRng::seeded(seed)).unwrap(), CameraEffects::WEBCAM).unwrap()
}

fn rerun(recording: &Recording, mut film: Film) -> Rerun {
    let frames = std::iter::from_fn(move || film.next_frame(FRAMES_PER_SECOND));
    Rerun::of(recording, frames, Units::Millimetres, |_| {}).unwrap()
}

/// Takes any game. Keep it short, and on a table that 720p can see.
#[track_caller]
fn assert_is_refereed_from_its_footage(setup: &Setup, seed: u64) {
    let Filmed { recording, film } = filmed(setup, seed);
    let rerun = rerun(&recording, film);
    assert_eq!(rerun.differences, []);
    assert!(rerun.matched == rerun.logged && rerun.logged > 0 && rerun.worst_mm <= 5.0, "{rerun:?}");
    assert!(rerun.outcome.is_some() && rerun.outcome == GameSummary::of(recording.history().unwrap().game()).outcome);
}

#[test]
fn a_filmed_game_of_heroes_gives_the_same_facts_and_winner() {
    assert_is_refereed_from_its_footage(&registry::read(SMALL, &[], Purpose::Play).unwrap(), 6);
}

#[test]
fn a_filmed_scenario_gives_the_same_facts_and_winner() {
    assert_is_refereed_from_its_footage(&registry::read(SMALL, &["sabotage".into()], Purpose::Play).unwrap(), 2);
}

#[test]
fn a_filmed_game_on_squares_gives_the_same_facts_and_winner() {
    let game = include_str!("../../../../models/miniatures/example.toml");
    assert_is_refereed_from_its_footage(&registry::read(game, &[], Purpose::Play).unwrap(), 1);
}

#[test]
fn a_filmed_game_on_stacked_hexes_gives_the_same_facts_and_winner() {
    let game = include_str!("../../../../models/heroscape/example.toml");
    assert_is_refereed_from_its_footage(&registry::read(game, &[], Purpose::Play).unwrap(), 1);
}

#[test]
fn a_filmed_race_with_jumps_battles_and_setbacks_gives_the_same_facts_and_winner() {
    let setup = registry::read(include_str!("../../../../fixtures/games/small-race.toml"), &[], Purpose::Play).unwrap();
    let steps = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(8)).unwrap();
    let story: String = steps.flat_map(|step| step.events).map(|event| event.note.text).collect();
    assert!(["R2-D2 takes", "sent back", "Super Boost"].iter().all(|words| story.contains(words)), "{story}");
    assert_is_refereed_from_its_footage(&setup, 8);
}

#[test]
fn every_game_can_be_filmed_and_its_log_ends_as_the_simulation_did() {
    for name in registry::built_in_names() {
        let recording = filmed(&registry::built_in(name, &[], None).unwrap(), 1).recording;
        let read = Recording::parse(&recording.to_bytes(), Path::new("")).unwrap();
        assert!(read == recording && GameSummary::of(read.history().unwrap().game()).outcome.is_some(), "{name}");
    }
}

#[test]
fn footage_that_differs_from_its_log_is_reported_with_the_time() {
    let Filmed { recording, film } = filmed(&registry::read(SMALL, &[], Purpose::Play).unwrap(), 6);
    let mut other = Film::new(film.scene_at(0.0));
    let token = recording.header.start.setup.pieces.last().unwrap();
    other.wait(2.0);
    other.play(HandAction::Nudge(token.id, token.at.step(0.0, 15.0))).unwrap();
    other.wait(3.0);
    let rerun = rerun(&recording, other);
    let says = |words| rerun.differences.iter().any(|found| found.text.contains(words) && found.time_s < 12.0);
    assert!(says("Today's vision has a token") && says("The games part here") && rerun.outcome.is_none(), "{rerun:?}");
}

#[test]
fn the_demo_plays_itself_from_set_up_to_the_winner_through_the_real_detector() {
    let recording =
        Recording::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/games/demo.rec")).unwrap();
    let mut runner = Runner::new(TableConfig::default()).unwrap();
    runner.open_footage(looks(recording.footage().unwrap().unwrap()));
    runner.begin_scripted(&recording, None).unwrap();
    while !matches!(runner.next_event(), RunnerEvent::Ended | RunnerEvent::Failed(_)) {
        assert_eq!(runner.view().unwrap().question, None, "at {} s", runner.frame_s());
    }
    let Record::Closed(summary) = &recording.lines.last().unwrap().record else { panic!("it is not closed") };
    assert!(summary.outcome.is_some() && runner.view().unwrap().outcome == summary.outcome);
}
