//! Recordings and their footage.

use std::path::Path;

use opencv::core::{CV_8UC3, Mat, Scalar, Vector};
use tempfile::TempDir;

use tablesight_games::{SeededRng, Simulation, Strength, registry};
use tablesight_referee::{GameSummary, MeasuringConfig, Session};
use tablesight_runtime::family_record::FamilyRecord;
use tablesight_runtime::recording::{Library, Recording, Timeline};

use crate::mutation::fuzz;

const SEAL: &str = ",\"crc\":";
const OPENING_LINES: usize = 60;

/// The opening of a simulated game, without its checksums.
fn opening(game: &str) -> String {
    let setup = registry::built_in(game, &[], None).unwrap();
    let simulation = Simulation::new(&setup, &[Strength::Fair; 2], SeededRng::seeded(1)).unwrap();
    let bytes = tablesight_runtime::acting::Filmed::of(simulation).unwrap().recording.to_bytes();
    unsealed(str::from_utf8(&bytes).unwrap(), OPENING_LINES)
}

fn unsealed(log: &str, lines: usize) -> String {
    log.lines().take(lines).map(|line| format!("{}\n", line.rsplit_once(SEAL).unwrap().0)).collect()
}

/// Damage would otherwise stop at the checksum, and never reach a game.
fn sealed(log: &[u8]) -> Vec<u8> {
    let seal = |line: &[u8]| [line, format!("{SEAL}\"{:08x}\"}}\n", crc32fast::hash(line)).as_bytes()].concat();
    log.split(|byte| *byte == b'\n').filter(|line| !line.is_empty()).flat_map(seal).collect()
}

/// Watches it and resumes it.
fn replay(bytes: &[u8]) -> bool {
    let Ok(recording) = Recording::parse(bytes, Path::new("game.rec")) else { return false };
    let Ok(timeline) = Timeline::of(recording.clone()) else { return false };
    for share in [0.0, 0.5, 1.0] {
        timeline.at(share * timeline.duration_s());
    }
    let start = recording.header.start.clone();
    let rules = registry::find(&start.setup.rules).unwrap();
    let mut session = Session::new(MeasuringConfig { rules, game: start.setup.clone(), drawn: Default::default() });
    session.join();
    session.resume(start, rules, recording.entries()).unwrap();
    true
}

#[test]
fn a_damaged_recording_opens_up_to_the_damage() {
    let parse = |bytes: &[u8]| Recording::parse(bytes, Path::new("game.rec"));
    let sample = include_str!("../../fixtures/games/format-2.rec");
    let whole = parse(sample.as_bytes()).unwrap();
    fuzz(100, &[sample], |bytes| {
        let intact = rows(bytes).zip(rows(sample.as_bytes())).take_while(|(row, was)| row == was).count();
        let Ok(recording) = parse(bytes) else {
            assert_eq!(intact, 0, "its first line is sound");
            return false;
        };
        assert_eq!(recording.header, whole.header);
        assert!(whole.lines.starts_with(&recording.lines), "it tells of something that never happened");
        assert!(recording.lines.len() + 1 >= intact, "it lost a line from before the damage");
        assert!(recording.lines == whole.lines || recording.warning().is_some(), "it lost lines in silence");
        assert!(replay(bytes));
        true
    });
}

fn rows(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\n').filter(|row| !row.is_empty())
}

#[test]
fn a_recording_of_each_format_opens_whole_to_its_winner() {
    let samples =
        [include_str!("../../fixtures/games/format-1.rec"), include_str!("../../fixtures/games/format-2.rec")];
    for sample in samples {
        let recording = Recording::parse(sample.as_bytes(), Path::new("game.rec")).unwrap();
        assert_eq!(recording.warning(), None);
        assert_eq!(recording.lines.len() + 1, rows(sample.as_bytes()).count());
        assert!(GameSummary::of(recording.history().unwrap().game()).outcome.is_some());
    }
}

#[test]
fn a_recording_with_sound_checksums_and_wrong_contents_is_replayed_or_refused() {
    let mut samples = Vec::from(["miniatures", "heroscape", "dash"].map(opening));
    samples.push(unsealed(include_str!("../../fixtures/games/sabotage-loot.rec"), OPENING_LINES));
    samples.push(unsealed(include_str!("../../fixtures/games/format-2.rec"), usize::MAX));
    fuzz(100, &samples, |bytes| replay(&sealed(bytes)));
}

#[test]
fn a_game_with_wrong_contents_is_counted_in_the_family_record_once_at_most() {
    let played = unsealed(include_str!("../../fixtures/games/format-2.rec"), usize::MAX);
    let folder = TempDir::new().unwrap();
    fuzz(60, &[played], |bytes| {
        std::fs::write(folder.path().join("game.rec"), sealed(bytes)).unwrap();
        let record = FamilyRecord::of(&Library::in_folder(folder.path())).unwrap();
        assert!(record.players.values().all(|career| career.wins <= career.games && career.games == 1));
        !record.players.is_empty()
    });
}

#[test]
fn damaged_footage_gives_whole_frames_or_none() {
    let grey = Mat::new_rows_cols_with_default(16, 32, CV_8UC3, Scalar::all(99.0)).unwrap();
    let mut jpeg = Vector::new();
    opencv::imgcodecs::imencode_def(".jpg", &grey, &mut jpeg).unwrap();
    let frame = |millis: u32| {
        let label = format!("tablesight {millis:012} {:09} 00032 00016", jpeg.len() + 49);
        [b"\xFF\xD8\xFF\xFE\x00\x2F", label.as_bytes(), &jpeg.as_slice()[2..]].concat()
    };
    let folder = TempDir::new().unwrap();
    let log = include_bytes!("../../fixtures/games/format-1.rec");
    let recording = Recording::parse(log, &folder.path().join("game.rec")).unwrap();
    fuzz(500, &[[0, 1000, 2000].map(frame).concat()], |bytes| {
        std::fs::write(folder.path().join("game.rec.mjpeg"), bytes).unwrap();
        let Some(mut footage) = recording.footage().unwrap() else { return false };
        let frames = [0.0, 1.0, 2.0].map(|time_s| footage.frame_at(time_s).unwrap());
        frames.iter().all(|frame| frame.as_ref().is_some_and(|frame| frame.picture.colour().is_ok()))
    });
}
