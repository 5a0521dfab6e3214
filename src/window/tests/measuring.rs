//! *Just measure*, and settling an argument in a replay.

use std::sync::Arc;

use tempfile::TempDir;

use tablesight_core::geometry::{Spot, Units};
use tablesight_core::table::PieceId;
use tablesight_core::tags::marker::Marker;
use tablesight_games::any::Roster;
use tablesight_games::{Purpose, registry};
use tablesight_sim::{CameraEffects, Prop, Scene};

use super::rig::Rig;
use crate::window::command::{Command, GameCommand};
use crate::window::launch::Opening;

const SKIRMISH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games/skirmish.toml");

fn table(models: &[(u8, &str, f64, f64, f64)]) -> Scene {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(1000.0, 0.0), at(1000.0, 660.0), at(0.0, 660.0)], (1920, 1080));
    scene.look = CameraEffects { noise: 0.0, ..scene.look };
    for &(figure, base, x, y, heading) in models {
        scene.props.push(Prop::model(Marker::new(figure, 22.0), base.parse().unwrap(), at(x, y)).turned(heading));
    }
    scene
}

fn gap_mm(rig: &mut Rig) -> f64 {
    rig.referee().game().advice().gaps[0].range.mm
}

#[test]
fn a_roster_is_made_by_clicking_figures_and_is_there_next_time_with_its_game() {
    let mut scene = table(&[(1, "25 mm", 200.0, 300.0, 0.0), (51, "25 mm", 427.2, 300.0, 1.5)]);
    let mut rig = Rig::at_table(&scene);
    rig.is_clock_stopped = true;
    rig.press("Home");
    rig.press("Just measure");
    rig.wait_for_words("Select a model");
    rig.press("in");
    rig.press("Roster");
    rig.click(rig.place_of("Model 1"));
    rig.enter("Name", "Captain");
    rig.enter("Base", "25");
    rig.enter("Ranges", "mark 2 rifle: 8 in");
    rig.press("Keep this model");
    rig.assert_says("it has no unit");
    rig.enter("Base", "25mm");
    rig.snapshot("measure-roster");
    rig.is_clock_stopped = false;
    rig.press("Keep this model");
    rig.click(rig.place_of("Model 51"));
    rig.press("Same as the last");
    rig.press("Side");
    rig.press("Blue");
    rig.press("Keep this model");
    rig.press("Done");
    rig.click(rig.place_of("Captain"));
    rig.wait("7.96 in", |rig| ["7.95 in", "7.96 in", "7.97 in"].iter().any(|gap| rig.says(gap)));
    rig.assert_says("✔ mark 2 rifle");

    rig.press("New turn");
    scene.prop_mut(PieceId(1)).unwrap().at.x -= 2.5;
    rig.film(&scene);
    rig.wait_for_words("Moved 0.1");
    assert!((gap_mm(&mut rig) - 204.7).abs() < 0.4);
    rig.press("Save a picture");
    rig.wait_for_words("It is saved as");
    let folder = rig.folder.clone();
    drop(rig);

    let mut rig = Rig::filming(&scene, folder);
    assert_eq!(rig.saved().roster.unwrap().card(1).1.title(), "Captain");
    rig.press("Home");
    rig.press("Carry on");
    rig.wait_for_words("Turn 2");
    for _ in 0..20 {
        rig.send_frame();
    }
    assert!((gap_mm(&mut rig) - 204.7).abs() < 0.4);
    rig.press("End the game");
    rig.assert_says("Just measure");
}

#[test]
fn a_roster_from_a_file_shows_its_bands_and_runs_a_side() {
    let setup = registry::read(&std::fs::read_to_string(SKIRMISH).unwrap(), &[], Purpose::Play).unwrap();
    let roster = Roster::of(&setup).unwrap();
    let bases = [1, 2, 51, 52, 53].map(|figure| roster.card(figure).1.base.to_string());
    let mut scene = table(&[
        (1, &bases[0], 300.0, 420.0, 0.2),
        (2, &bases[1], 220.0, 170.0, -0.5),
        (51, &bases[2], 560.0, 450.0, 3.0),
        (52, &bases[3], 690.0, 230.0, 3.3),
        (53, &bases[4], 750.0, 280.0, 2.6),
    ]);
    scene.scenery = setup.terrain.scenery;
    let mut rig = Rig::at_table(&scene);
    rig.is_clock_stopped = true;
    rig.app().apply(Command::SetUnits(Units::Inches));
    rig.app().apply(Command::OpenFile(SKIRMISH.into()));
    rig.wait_for_words("Select a model");
    rig.click(rig.place_of("Captain"));
    rig.assert_says("in sight · ✔ rifle");
    rig.snapshot("measure");
    rig.press("Casualty");
    rig.assert_says("Captain is a casualty");
    rig.press("Back in play");
    rig.click(rig.place_of("Captain"));
    rig.press("Run Raiders");
    rig.assert_says("Hound walks round to here");
    rig.snapshot("measure-solo");
    rig.press("Next");
    rig.assert_says("Gunner");
}

#[test]
fn a_plain_video_goes_to_a_typed_time_measures_there_and_saves_a_clip() {
    let video = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games/demo.mp4");
    let mut rig = Rig::with(Opening::Replay(video.into()), Arc::new(TempDir::new().unwrap()));
    rig.settle();
    assert!(!rig.says("/ 0:00"));
    rig.enter("Go to", "0:20");
    rig.wait_for_words("0:20 /");
    rig.drag(rig.place_of("Hero 1"), rig.place_of("Hero 7"));
    rig.assert_says("sticks (");
    rig.click(rig.place_of("Hero 1"));
    rig.press("Begin a clip");
    rig.enter("Go to", "21");
    rig.wait_for_words("0:21 /");
    rig.press("Save from 0:20");
    rig.wait_for_words("It is saved as");
    let clip = rig.folder.path().join("tablesight-clip.mp4");
    rig.app().apply(GameCommand::Watch(clip).into());
    rig.wait_for_words("/ 0:01");
}
