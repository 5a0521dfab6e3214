//! Cuts, damage, kills and full disks.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tablesight_games::SeededRng;
use tablesight_referee::Entry;

use super::*;
use crate::recording::appender::{Appender, Medium};

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn cut_at_any_byte_it_opens_up_to_its_last_whole_event_and_says_so() {
    let (_folder, path) = folder();
    record(&path, 100);
    let bytes = std::fs::read(&path).unwrap();
    let whole = Recording::open(&path).unwrap();
    for cut in 1..bytes.len() - 1 {
        // A line that lacks only its newline is whole.
        let whole_lines = bytes[..=cut].iter().filter(|byte| **byte == b'\n').count();
        match Recording::parse(&bytes[..cut], &path) {
            Ok(recording) => {
                assert_eq!(recording.lines, whole.lines[..whole_lines - 1], "cut at {cut}");
                assert!(recording.warning().unwrap().contains("cut off"));
                Timeline::of(recording).unwrap();
            }
            Err(error) => assert!(whole_lines == 0 && error.to_string().contains("cut off"), "cut at {cut}: {error}"),
        }
    }
}

#[test]
fn after_a_power_cut_it_is_resumed_without_rewriting_a_byte() {
    let (_folder, path) = folder();
    record(&path, 6);
    let whole = std::fs::read(&path).unwrap();
    let torn = [&whole[..whole.len() - 200], &[0; 300]].concat();
    std::fs::write(&path, &torn).unwrap();
    let mut playing = runner();
    assert!(playing.resume(&path).unwrap().is_some());
    play(&mut playing, 100);
    drop(playing);
    assert!(std::fs::read(&path).unwrap().starts_with(&torn));
    let recording = Recording::open(&path).unwrap();
    assert!(
        recording.ending == Ending::Closed && GameSummary::of(recording.history().unwrap().game()).outcome.is_some()
    );
}

#[test]
fn a_changed_byte_is_never_believed() {
    let (_folder, path) = folder();
    record(&path, 4);
    let bytes = std::fs::read(&path).unwrap();
    let whole = Recording::open(&path).unwrap();
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1;
        if let Ok(recording) = Recording::parse(&damaged, &path) {
            assert!(whole.lines.starts_with(&recording.lines) && recording.warning().is_some(), "byte {index}");
        }
    }
}

#[test]
fn a_damaged_one_is_never_overwritten_and_goes_on_in_a_new_file() {
    let (_folder, path) = folder();
    record(&path, 8);
    let mut bytes = std::fs::read(&path).unwrap();
    let middle = bytes.len() * 2 / 3;
    bytes[middle] ^= 1;
    std::fs::write(&path, &bytes).unwrap();
    let mut playing = runner();
    assert!(playing.resume(&path).unwrap().unwrap().contains("damaged at line"));
    play(&mut playing, 100);
    let copy = playing.saving().current.unwrap().path;
    drop(playing);
    let copy = Recording::open(&copy).unwrap();
    assert!(copy.warning().is_none() && Recording::check_room_at(&path).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), bytes);
}

#[derive(Clone, Default)]
struct SmallDisk(Arc<Mutex<(Vec<u8>, usize)>>);

impl Write for SmallDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (kept, size) = &mut *self.0.lock().unwrap();
        let room = (*size - kept.len()).min(bytes.len());
        kept.extend(&bytes[..room]);
        if room == 0 { Err(ErrorKind::StorageFull.into()) } else { Ok(room) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Medium for SmallDisk {
    fn keep(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_full_disk_is_reported_and_the_log_catches_up_when_there_is_room() {
    let disk = SmallDisk::default();
    disk.0.lock().unwrap().1 = 6;
    let opened = disk.clone();
    let appender = Appender::start(move || Ok(opened.clone()));
    for line in ["one\n", "two\n", "three\n"] {
        appender.append(line.into());
    }
    wait_until(|| appender.trouble.cause().as_deref() == Some("the disk is full"));
    disk.0.lock().unwrap().1 = 100;
    wait_until(|| appender.trouble.cause().is_none());
    assert_eq!(disk.0.lock().unwrap().0, b"one\ntwo\nthree\n");
}

#[test]
fn play_goes_on_while_the_file_cannot_be_made() {
    let (_folder, obstacle) = folder();
    std::fs::write(&obstacle, "").unwrap();
    let path = obstacle.join("inside.rec");
    let mut playing = begun(&path, race(1));
    play(&mut playing, 100);
    assert!(playing.view().unwrap().outcome.is_some());
    wait_until(|| playing.saving().current.unwrap().trouble.is_some_and(|trouble| trouble.contains("not being saved")));
    std::fs::remove_file(&obstacle).unwrap();
    wait_until(|| playing.saving().current.unwrap().trouble.is_none());
    assert_eq!(Recording::open(&path).unwrap().history().unwrap().game(), game_of(&playing));
}

const WRITER_PATH: &str = "TABLESIGHT_TEST_WRITER";

/// Resumes a game and plays, undoes and redoes until it is killed.
fn write_for_ever(path: &Path) -> ! {
    let mut playing = resumed(path);
    let opened_at = path.metadata().unwrap().len();
    playing.press(None, Command::UseTypedDice(false));
    wait_until(|| path.metadata().unwrap().len() > opened_at);
    println!("writing");
    loop {
        play(&mut playing, 2);
        playing.press(None, Command::Undo);
        std::thread::sleep(Duration::from_micros(500));
    }
}

#[test]
fn a_writer_killed_a_hundred_times_loses_nothing_that_it_had_written() {
    if let Some(path) = std::env::var_os(WRITER_PATH) {
        write_for_ever(Path::new(&path));
    }
    let (_folder, path) = folder();
    let mut delays = SeededRng::seeded(9);
    record(&path, 1);
    let mut kept = Recording::open(&path).unwrap().lines;
    for _ in 0..100 {
        let mut writer = std::process::Command::new(std::env::current_exe().unwrap());
        writer.args(["a_writer_killed_a_hundred_times", "--nocapture"]).env(WRITER_PATH, &path);
        let mut writer = writer.stdout(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(writer.stdout.take().unwrap()).lines();
        assert!(said.any(|line| line.unwrap().ends_with("writing")), "the writer could not resume");
        std::thread::sleep(Duration::from_micros(delays.below(3000) as u64));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let recording = Recording::open(&path).unwrap();
        assert!(recording.ending == Ending::CutOff && recording.lines.starts_with(&kept));
        kept = recording.lines;
    }
    let recording = Recording::open(&path).unwrap();
    assert!(recording.entries().any(|entry| matches!(entry, Entry::Rewind { .. })));
    recording.history().unwrap();
}
