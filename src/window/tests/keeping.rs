//! A game is not lost by a slip of the hand or a disk that cannot be written.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use tablesight_runtime::recording::{Ending, Recording};

use super::player::{GAME_FILE_FIELD, SMALL_GAME};
use super::rig::Rig;
use crate::window::command::{Command, GameCommand, Place};
use crate::window::launch::Opening;

fn fixture(name: &str) -> PathBuf {
    Path::new(SMALL_GAME).with_file_name(name)
}

/// A practice game with a file where its folder should be. Returns the file, and where the game should be saved.
fn unsaved_game() -> (Rig, PathBuf, PathBuf) {
    let mut rig = Rig::choosing();
    let obstacle = rig.folder.path().join("games");
    fs::write(&obstacle, "in the way").unwrap();
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Start");
    rig.play_until(|view| view.can_hint);
    let path = rig.model().play.as_ref().unwrap().path().unwrap().to_owned();
    (rig, obstacle, path)
}

/// Presses the window's own close button, and says whether the window would close.
fn closes(rig: &mut Rig) -> bool {
    rig.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    rig.harness.step();
    let cancelled =
        rig.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
    rig.settle();
    !cancelled
}

#[test]
fn an_unsaved_game_outlasts_every_way_of_leaving_it_and_is_saved_when_it_can_be() {
    let (mut rig, obstacle, path) = unsaved_game();
    let ways: [Command; 6] = [
        Command::Go(Place::Home),
        GameCommand::New { practice: true }.into(),
        GameCommand::Watch(path.clone()).into(),
        GameCommand::Demo.into(),
        Command::OpenFile(fixture("format-1.rec")),
        Command::OpenFile(fixture("demo.mp4")),
    ];
    for way in ways {
        rig.play_step();
        let game = rig.view().game.clone();
        rig.app().apply(way);
        rig.settle();
        rig.assert_says("is not saved yet");
        rig.press("Back to that game");
        assert_eq!(rig.view().game, game);
    }
    let game = rig.referee().game().clone();
    rig.press("Home");
    fs::remove_file(obstacle).unwrap();
    rig.wait_for_words("The game is saved now");
    assert!(rig.says("Carry on") && !rig.says("is not saved yet"));
    let recording = Recording::open(&path).unwrap();
    assert_eq!(recording.ending, Ending::Closed);
    assert_eq!(*recording.history().unwrap().game(), game);
}

#[test]
fn the_window_does_not_close_on_an_unsaved_game_unless_it_is_told_to_lose_it() {
    let (mut rig, _, _) = unsaved_game();
    assert!(!closes(&mut rig));
    rig.press("Keep the window open");
    assert!(!rig.says("would lose a game"));
    rig.press("Home");
    assert!(!closes(&mut rig));
    rig.press("Close, and lose what is not saved");
    assert!(closes(&mut rig));
}

#[test]
fn the_window_closes_at_once_when_the_game_can_be_saved_after_all() {
    let (mut rig, obstacle, path) = unsaved_game();
    fs::remove_file(obstacle).unwrap();
    assert!(closes(&mut rig));
    assert!(Recording::open(&path).unwrap().entries().count() > 0);
}

#[test]
fn a_games_folder_that_cannot_be_read_says_so() {
    let folder = Arc::new(TempDir::new().unwrap());
    fs::write(folder.path().join("games"), "in the way").unwrap();
    let mut rig = Rig::with(Opening::Replay(fixture("format-1.rec")), folder);
    rig.settle();
    rig.press("Home");
    rig.assert_says("The saved games cannot be listed");
}

#[test]
fn no_number_of_clicks_on_delete_deletes_a_game_and_saying_yes_moves_it_to_the_trash() {
    let finished = fs::read_to_string(fixture("format-1.rec")).unwrap();
    let unfinished: String = finished.split_inclusive('\n').take(20).collect();
    // Delete is in another place for each.
    for text in [&finished, &unfinished, "junk"] {
        let folder = Arc::new(TempDir::new().unwrap());
        let path = folder.path().join("games/game.rec");
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        let mut rig = Rig::at_home(folder.clone());
        let app = rig.app();
        app.library =
            app.library.clone().with_trash(|path| fs::rename(path, path.with_file_name("../trashed")).is_ok());

        let delete = rig.harness.get_by_label("Delete").rect();
        for at in [delete.center(), delete.shrink(2.0).left_bottom(), delete.shrink(2.0).right_bottom()] {
            rig.click(at);
            rig.click(at);
        }
        rig.press("Keep it");
        assert!(path.exists());
        rig.press("Delete");
        rig.press("Yes, to the trash");
        rig.assert_says("The game is in the trash");
        assert!(!path.exists() && !rig.says("Delete"));
        assert_eq!(fs::read_to_string(folder.path().join("trashed")).unwrap(), text);
    }
}

#[test]
fn double_clicks_on_a_list_of_games_delete_only_the_one_that_was_agreed_to() {
    let folder = Arc::new(TempDir::new().unwrap());
    let games = folder.path().join("games");
    fs::create_dir(&games).unwrap();
    for name in ["a.rec", "b.rec", "c.rec"] {
        fs::copy(fixture("format-1.rec"), games.join(name)).unwrap();
    }
    let mut rig = Rig::at_home(folder);
    let app = rig.app();
    app.library = app.library.clone().with_trash(|path| fs::remove_file(path).is_ok());
    for (label, index, left) in [("Delete", 0, 3), ("Delete", 1, 3), ("Yes, to the trash", 0, 2)] {
        let at = rig.harness.get_all_by_label(label).nth(index).unwrap().rect().center();
        rig.click(at);
        rig.click(at);
        assert_eq!(fs::read_dir(&games).unwrap().count(), left, "{label} {index}");
    }
}
