use std::sync::Arc;

use egui::{Key, vec2};
use opencv::core::{CV_8UC3, Mat, Scalar};
use tempfile::TempDir;

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_frame::Picture;
use tablesight_output::write_picture;
use tablesight_sim::Prop;

use super::rig::{Rig, skirmish};
use crate::window::command::Command;

#[test]
fn names_the_pieces_and_advises_with_nothing_selected_then_follows_a_move() {
    let mut scene = skirmish();
    let mut rig = Rig::at_table(&scene);
    for words in ["Shoot Enemy 51", "47%", "Enemy 51 shoots Hero 1, the nearest", "Enemy 52 walks here"] {
        rig.assert_says(words);
    }
    rig.click(rig.place_of("Hero 4"));
    rig.assert_says("Ranges");
    assert!(!rig.says("Shoot Enemy"));
    scene.prop_mut(PieceId(52)).unwrap().at = Spot::on_table(520.0, 330.0);
    rig.film(&scene);
    rig.wait_for_words("Shoot Enemy 52");
    rig.assert_says("0.7 sticks · 144 mm");
    rig.press("in");
    rig.assert_says("0.7 sticks · 5.7 in");
}

#[test]
fn a_drag_measures_the_same_in_the_picture_from_above_and_zoomed() {
    let mut rig = Rig::at_table(&skirmish());
    let mut spans = Vec::new();
    for button in ["mm", "Top-down", "Zoom in"] {
        rig.press(button);
        let hero = rig.place_of("Hero 1");
        let enemy = rig.place_of("Enemy 51");
        rig.drag(hero + vec2(3.0, 2.0), enemy);
        rig.assert_says("0.8 sticks (164 mm)");
        rig.harness.key_press(Key::Escape);
        rig.settle();
        assert!(!rig.says("164 mm"));
        spans.push(hero.distance(enemy));
    }
    assert!((spans[2] / spans[1] - 1.4).abs() < 0.01, "{spans:?}");
}

#[test]
fn the_stick_scenery_and_play_area_are_set_by_clicks_and_come_back_next_time() {
    let scene = skirmish();
    let mut rig = Rig::at_table(&scene);
    rig.press("Top-down");
    let origin = rig.place_of("Hero 1");
    let per_mm = rig.place_of("Hero 1").distance(rig.place_of("Enemy 51")) / 200.0;
    let at = |x: f32, y: f32| origin + vec2(x - 120.0, 150.0 - y) * per_mm;

    rig.press("Stick: 230 mm");
    rig.click(at(100.0, 300.0));
    rig.click(at(100.0, 300.0));
    rig.assert_says("That cannot be the stick");
    rig.click(at(100.0, 300.0));
    rig.click(at(220.0, 390.0));
    rig.assert_says("One stick is 150 mm");

    rig.press("Scenery");
    for (x, y) in [(450.0, 150.0), (550.0, 150.0), (550.0, 250.0), (450.0, 150.0)] {
        rig.click(at(x, y));
    }
    rig.assert_says("Scenery 1: 50 mm");
    rig.press("Play area");
    for (x, y) in [(20.0, 20.0), (600.0, 20.0), (600.0, 430.0), (20.0, 430.0)] {
        rig.click(at(x, y));
    }
    rig.press("Finish the outline");
    rig.press("Done");

    let mut next_time = Rig::filming(&scene, rig.folder.clone());
    drop(rig);
    next_time.wait_for_words("Enemy 51 walks here");
    next_time.assert_says("Stick: 150 mm");
    assert!(!next_time.model().advice.piece(PieceId(4)).unwrap().in_play);
    next_time.press("Scenery");
    next_time.press("Remove Scenery 1");
    assert_eq!(next_time.saved().layouts[0].scenery, []);

    let mut elsewhere = scene;
    elsewhere.prop_mut(Prop::corner_id(2)).unwrap().at.y -= 60.0;
    let mut another_table = Rig::filming(&elsewhere, next_time.folder.clone());
    another_table.wait_for_words("Do they fit this table?");
    assert!(another_table.model().advice.piece(PieceId(4)).unwrap().in_play);
    another_table.press("No");
    assert!(!another_table.says("Do they fit") && another_table.model().advice.piece(PieceId(4)).unwrap().in_play);
}

#[test]
fn scenery_that_names_no_layout_is_used_once_it_is_confirmed_and_later_edits_to_the_file_stay() {
    let folder = Arc::new(TempDir::new().unwrap());
    let path = folder.path().join("table.toml");
    let area = "[terrain]\nplay_area = [[0, 0], [600, 0], [0, 900]]\n";
    std::fs::write(&path, area).unwrap();
    let mut rig = Rig::filming(&skirmish(), folder);
    rig.wait_for_words("Do they fit this table?");
    assert!(rig.model().advice.piece(PieceId(4)).unwrap().in_play);
    std::fs::write(&path, format!("stick = \"9 in\" # typed meanwhile\n{area}")).unwrap();
    rig.press("Yes, use them");
    assert!(!rig.says("Do they fit") && !rig.model().advice.piece(PieceId(4)).unwrap().in_play);
    assert!(std::fs::read_to_string(&path).unwrap().starts_with("stick = \"9 in\" # typed meanwhile\n"));
    assert_eq!((rig.saved().terrain, rig.saved().layouts.len()), (None, 1));
}

#[test]
fn a_failure_of_vision_is_shown_and_not_taken_for_the_end() {
    let mut rig = Rig::at_table(&skirmish());
    let speck = Mat::new_rows_cols_with_default(8, 8, CV_8UC3, Scalar::all(0.0)).unwrap();
    rig.camera.as_mut().unwrap().1 = Arc::new(Picture::from_bgr(speck));
    rig.wait_for_words("too small to show corner cards");
    rig.assert_says("Try again");
}

#[test]
fn a_still_table_under_a_noisy_camera_never_wakes_the_window() {
    let mut scene = skirmish();
    let mut rig = Rig::at_table(&scene);
    let mut wakes_in = |rig: &mut Rig, frames: u32| {
        for _ in 0..frames {
            scene.look.seed += 1;
            rig.film(&scene);
            rig.send_frame();
        }
        rig.app().posted.try_iter().count()
    };
    // The first measurements may still sharpen visibly.
    assert!((0..4).any(|_| wakes_in(&mut rig, 40) == 0));
    rig.harness.run();
}

#[test]
fn a_lost_camera_is_explained_over_the_last_advice_until_it_is_back() {
    let mut rig = Rig::at_table(&skirmish());
    let (mut camera, picture) = rig.camera.take().unwrap();
    camera.trouble("The camera was unplugged.".into());
    rig.wait_for_words("The camera was unplugged.");
    rig.assert_says("Shoot Enemy 51");
    rig.camera = Some((camera, picture));
    rig.wait("the camera", |rig| !rig.says("unplugged"));
}

#[test]
fn a_bad_file_gets_a_sentence_and_a_good_one_leaves_the_saved_table_alone() {
    let folder = Arc::new(TempDir::new().unwrap());
    let [missing, good, game] = ["missing.jpg", "table.png", "game.toml"].map(|name| folder.path().join(name));
    write_picture(&good, skirmish().picture().unwrap().colour().unwrap()).unwrap();
    let mut rig = Rig::opening(&missing, folder);
    rig.wait("the failure", |rig| rig.model().feed.as_ref().unwrap().failed);
    rig.assert_says("missing.jpg");
    rig.assert_says("Watch the demo");

    rig.enter("Or type a file's path or a phone's address", &format!("\"{}\"", good.display()));
    rig.wait_for_words("Shoot Enemy 51");
    rig.press("Stick: 230 mm");
    rig.enter("Or type its length", "9");
    rig.assert_says("has no unit");
    rig.enter("Or type its length", "9 in");
    rig.assert_says("Stick: 229 mm");
    assert_eq!(rig.saved().stick, None);

    std::fs::write(&game, "rules = 3").unwrap();
    rig.app().apply(Command::OpenFile(game));
    rig.settle();
    rig.assert_says("game.toml");
    rig.press("OK");
    assert!(!rig.says("game.toml"));
}
