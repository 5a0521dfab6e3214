//! Every screen at 1366x768, against its picture in `tests/snapshots`. `UPDATE_SNAPSHOTS=1` takes them afresh.

use std::path::Path;
use std::sync::Arc;

use egui::vec2;
use egui_kittest::SnapshotOptions;
use tempfile::TempDir;

use tablesight_sim::{CameraEffects, Scene};

use super::player::{GAME_FILE_FIELD, SMALL_GAME};
use super::rig::{Rig, skirmish};
use crate::window::command::Command;
use crate::window::launch::Opening;

impl Rig {
    #[track_caller]
    pub fn snapshot(&mut self, name: &str) {
        self.app().model.play.iter_mut().for_each(|play| play.performance.stop());
        // Long enough for everything that fades or slides.
        self.snapshot_after(30, name);
    }

    #[track_caller]
    pub fn snapshot_after(&mut self, steps: usize, name: &str) {
        self.harness.set_size(vec2(1366.0, 768.0));
        self.harness.run_steps(steps);
        // Rings follow measured places, whose last digits vary. One changed word is more pixels than this.
        let options = SnapshotOptions::new().max_failed_pixels(60);
        if let Err(difference) = self.harness.try_snapshot_options(name, &options) {
            panic!("{difference}");
        }
    }

    /// With no noise, so that the picture is the same whichever frame came last.
    fn at_clean_table() -> Self {
        Self::at_table(&Scene { look: CameraEffects { noise: 0.0, ..CameraEffects::WEBCAM }, ..skirmish() })
    }

    fn dismiss_message(&mut self) {
        self.app().apply(Command::Say(None));
    }
}

#[test]
fn the_start_screen() {
    let mut rig = Rig::at_clean_table();
    rig.press("Home");
    rig.snapshot("home");
}

#[test]
fn the_table() {
    let mut rig = Rig::at_clean_table();
    rig.snapshot("table");
}

#[test]
fn the_set_up_guide() {
    let mut rig = Rig::at_clean_table();
    rig.open_guide();
    for step in ["camera", "size", "print", "corners", "stick"] {
        if step == "print" {
            // The usual paper depends on the computer's language.
            rig.press("A4");
        }
        rig.snapshot(&format!("guide-{step}"));
        rig.press("Next");
    }
    rig.press("Next");
    rig.snapshot("guide-check");
}

#[test]
fn choosing_a_game_and_laying_its_table() {
    let mut rig = Rig::at_clean_table();
    rig.press("New game");
    rig.snapshot("new-game");
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Next: lay the table");
    rig.snapshot("table-setup");
}

#[test]
fn a_game_from_its_first_turn_to_the_winner() {
    let mut rig = Rig::practising();
    rig.dismiss_message();
    rig.snapshot("game");
    rig.press("Put right");
    rig.snapshot("game-corrections");
    rig.press("Put right");
    rig.play_until(|view| view.outcome.is_some());
    rig.snapshot("game-winner");
}

#[test]
fn each_board_game() {
    for (title, name) in
        [("Star Wars Miniatures", "miniatures"), ("Star Wars Heroscape", "heroscape"), ("Top Trumps Dash", "dash")]
    {
        let mut rig = Rig::choosing();
        rig.dismiss_message();
        rig.press(&format!("Play {title}"));
        rig.press("Start");
        rig.play_until(|view| view.can_hint);
        rig.snapshot(&format!("game-{name}"));
    }
}

#[test]
fn the_board_editor_and_the_cards() {
    for (button, name) in [("Edit the board", "board-editor"), ("Add cards", "cards")] {
        let mut rig = Rig::choosing();
        rig.dismiss_message();
        rig.press("Play Star Wars Miniatures");
        rig.press(button);
        rig.snapshot(name);
    }
}

#[test]
fn a_replay() {
    let recording = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/games/sabotage-loot.rec");
    let mut rig = Rig::with(Opening::Replay(recording), Arc::new(TempDir::new().unwrap()));
    rig.settle();
    rig.press("Pause");
    for _ in 0..6 {
        rig.press("Next turn");
    }
    rig.snapshot("replay");
}
