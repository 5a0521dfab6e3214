use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use tablesight_runtime::recording::{Recording, Timeline};

use super::rig::Rig;
use crate::window::launch::Opening;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/games").join(name)
}

fn replaying(name: &str) -> Rig {
    let mut rig = Rig::with(Opening::Replay(fixture(name)), Arc::new(TempDir::new().unwrap()));
    rig.settle();
    rig
}

#[test]
fn a_recording_is_stepped_scrubbed_and_played_on() {
    let mut rig = replaying("sabotage-loot.rec");
    let timeline = Timeline::of(Recording::open(&fixture("sabotage-loot.rec")).unwrap()).unwrap();
    rig.press("Pause");
    let mut time_s = 0.0;
    for (button, by_turn) in [("Next turn", true), ("Next turn", true), ("Next event", false)] {
        rig.press(button);
        time_s = timeline.next(time_s, by_turn);
        rig.assert_says(&timeline.at(time_s).view.prompt);
    }
    let bar = rig.harness.get_by_label("Timeline").rect();
    rig.drag(bar.center(), bar.right_bottom() - vec2(1.0, 5.0));
    rig.assert_says(&timeline.at(f64::MAX).view.outcome.unwrap().text);
    assert!(!rig.says("Play on from here"));

    rig.harness.key_press(Key::PageUp);
    rig.settle();
    rig.press("Play on from here");
    assert_eq!(rig.view().game, timeline.at(timeline.previous(timeline.duration_s(), true)).view.game);
    assert!(rig.model().play.as_ref().unwrap().path().unwrap().starts_with(rig.folder.path()));
}

#[test]
fn a_plain_video_shows_its_moves_while_it_is_still_being_examined() {
    let mut rig = replaying("demo.mp4");
    rig.press("8×");
    rig.wait_for_words(" moves ");
    rig.assert_says("Hero 1 on the table");
    assert!(!rig.says("Play on from here"));
}

#[test]
fn the_demo_plays_itself_in_the_game_screen() {
    let mut rig = Rig::with(Opening::Demo, Arc::new(TempDir::new().unwrap()));
    rig.wait_for_words("'s turn");
    rig.assert_says("Nova on the table");
    assert!(!rig.folder.path().join("games").exists());
}

#[test]
fn a_game_with_no_footage_is_replayed_without_its_long_pauses() {
    let mut rig = replaying("sabotage-loot.rec");
    let timeline = Timeline::of(Recording::open(&fixture("sabotage-loot.rec")).unwrap()).unwrap();
    rig.press("Pause");
    let mut time_s = timeline.next(0.0, true);
    rig.press("Next turn");
    while timeline.next(time_s, false) - time_s < 4.0 {
        time_s = timeline.next(time_s, false);
        assert!(time_s < timeline.duration_s(), "the game has no long pause");
        rig.press("Next event");
    }
    let news = timeline.at(timeline.next(time_s, false)).view.commentary.pop().unwrap().text;
    assert!(!rig.says(&news));
    rig.press("Play");
    // Three seconds of the window's own clock.
    rig.harness.run_steps(60);
    rig.assert_says(&news);
}
