mod crashes;
mod footage;
mod library;
mod lines;
mod seeking;

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use tablesight_games::{AnyGame, Purpose, registry};
use tablesight_referee::{Command, GameStart, GameSummary, Header, Line, Record, Reply};

use super::*;
use crate::runner::{Runner, TableConfig};

/// A short game that ends if the first button is pressed often enough.
fn race(seed: u64) -> GameStart {
    let setup = registry::read(include_str!("../../../../../fixtures/games/small-race.toml"), &[], Purpose::Play);
    GameStart::practice(&setup.unwrap(), seed).unwrap()
}

fn folder() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.rec");
    (folder, path)
}

fn runner() -> Runner {
    Runner::new(TableConfig::default()).unwrap()
}

fn begun(path: &Path, start: GameStart) -> Runner {
    let mut runner = runner();
    runner.begin(start, Some(path)).unwrap();
    runner
}

fn resumed(path: &Path) -> Runner {
    let mut runner = runner();
    runner.resume(path).unwrap();
    runner
}

fn game_of(runner: &Runner) -> &AnyGame {
    runner.session().referee().unwrap().game()
}

/// Presses the first button so many times, or until the game is over.
fn play(runner: &mut Runner, presses: usize) {
    for _ in 0..presses {
        let Some(button) = runner.view().unwrap().buttons.first() else { return };
        assert_eq!(runner.press(None, button.command.clone()), Reply::Done);
    }
}

fn record(path: &Path, presses: usize) {
    play(&mut begun(path, race(1)), presses);
}

#[test]
fn a_resumed_game_goes_on_in_the_same_file_as_if_it_had_never_stopped() {
    let (_folder, path) = folder();
    let (_other, unbroken) = folder();
    record(&unbroken, 100);
    record(&path, 5);
    let before = std::fs::read(&path).unwrap();
    play(&mut resumed(&path), 100);
    assert!(std::fs::read(&path).unwrap().starts_with(&before));
    let resumed = Recording::open(&path).unwrap();
    let unbroken = Recording::open(&unbroken).unwrap();
    assert!(resumed.entries().eq(unbroken.entries()));
    assert_eq!(resumed.warning(), None);
}

#[test]
fn two_copies_never_write_the_same_recording() {
    let (folder, path) = folder();
    let first = begun(&path, race(1));
    assert!(runner().resume(&path).err().unwrap().to_string().contains("in use"));
    drop(begun(&path, race(2)));
    assert!(Library::in_folder(folder.path()).list().unwrap()[0].in_use);
    drop(first);
    let recording = Recording::open(&path).unwrap();
    assert_eq!((recording.header.start, recording.lines.len()), (race(1), 1));
}

#[test]
fn one_from_a_newer_version_is_refused_by_name_and_left_alone() {
    let (_folder, path) = folder();
    let newer = r#"{"format":"tablesight-recording","version":3,"program":"3.1.0","start":"unheard of"}"#;
    std::fs::write(&path, newer).unwrap();
    let error = runner().resume(&path).err().unwrap().to_string();
    assert!(["game.rec", "newer tablesight", "3.1.0", "Upgrade"].iter().all(|word| error.contains(word)), "{error}");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), newer);
}

#[test]
fn line_endings_and_a_byte_order_mark_from_an_editor_do_no_harm() {
    let (_folder, path) = folder();
    record(&path, 6);
    let saved = format!("\u{feff}{}", std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n"));
    assert_eq!(Recording::parse(saved.as_bytes(), &path).unwrap(), Recording::open(&path).unwrap());
}
