//! Lines that are missing, doubled, swapped or unheard of, and the format that had no numbers.

use std::fs;

use serde_json::{Value, json};

use tablesight_referee::format::with_crc;

use super::*;

const FORMAT_1: &str = include_str!("../../../../../fixtures/games/format-1.rec");

/// The text of a game that was played in two sittings.
fn two_sittings(path: &Path) -> String {
    record(path, 3);
    play(&mut resumed(path), 3);
    fs::read_to_string(path).unwrap()
}

fn rows(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').filter(|row| *row != "\n").collect()
}

fn parse(rows: &[&str]) -> Recording {
    Recording::parse(rows.concat().as_bytes(), Path::new("game.rec")).unwrap()
}

/// A recording with one more line, as a later version might have written it.
fn with_fourth_line(recording: &Recording, contents: Value) -> Recording {
    let mut recording = recording.clone();
    let time_s = recording.lines[3].time_s;
    recording.lines.insert(3, Line { time_s, record: Record::Unknown(contents) });
    recording
}

#[test]
fn any_line_that_is_missing_doubled_or_swapped_is_noticed_where_it_is() {
    let (_folder, path) = folder();
    let text = two_sittings(&path);
    let rows = rows(&text);
    let whole = parse(&rows);
    assert_eq!(whole.warning(), None);
    for index in 1..rows.len() {
        let assert_stops_after = |kept: usize, edited: &[&str]| {
            let recording = parse(edited);
            assert_eq!(recording.lines, whole.lines[..kept], "row {index}");
            assert!(recording.warning().unwrap().contains(&format!("damaged at line {},", kept + 2)), "row {index}");
        };
        assert_stops_after(index, &[&rows[..=index], &rows[index..]].concat());
        if index + 1 < rows.len() {
            assert_stops_after(index - 1, &[&rows[..index], &rows[index + 1..]].concat());
            let mut swapped = rows.clone();
            swapped.swap(index, index + 1);
            assert_stops_after(index - 1, &swapped);
        }
    }
    assert_eq!(parse(&rows[..rows.len() - 1]).ending, Ending::CutOff);
}

#[test]
fn one_with_a_missing_line_is_left_alone_and_goes_on_in_a_new_file() {
    let (_folder, path) = folder();
    let text = two_sittings(&path);
    let mut rows = rows(&text);
    rows.remove(5);
    fs::write(&path, rows.concat()).unwrap();
    let mut playing = runner();
    assert!(playing.resume(&path).unwrap().unwrap().contains("missing"));
    let copy = playing.saving().current.unwrap().path;
    drop(playing);
    assert_eq!(fs::read_to_string(&path).unwrap(), rows.concat());
    assert_eq!(Recording::open(&copy).unwrap().warning(), None);
}

#[test]
fn a_sound_line_of_an_unknown_kind_is_passed_over_and_kept_in_either_format() {
    let (folder, path) = folder();
    let texts = [two_sittings(&path), FORMAT_1.into()];
    let unknowns = [json!({"applause": {"seat": 1}}), json!({"choice": {"wave-at": 7}})];
    for (index, (text, unknown)) in texts.iter().zip(unknowns).enumerate() {
        let plain = parse(&rows(text));
        let bytes = with_fourth_line(&plain, unknown.clone()).to_bytes();
        fs::write(&path, &bytes).unwrap();
        let timeline = Timeline::of(Recording::open(&path).unwrap()).unwrap();
        assert_eq!(timeline.recording().unwrap().warning(), None);
        assert_eq!(timeline.events(), Timeline::of(plain).unwrap().events());

        let copy = folder.path().join(format!("{index}.rec"));
        runner().play_on(timeline.recording_until(f64::MAX).unwrap(), &copy).unwrap();
        drop(resumed(&path));
        assert!(fs::read(&path).unwrap().starts_with(&bytes));
        for path in [&path, &copy] {
            let recording = Recording::open(path).unwrap();
            assert_eq!(recording.warning(), None);
            assert_eq!(recording.lines[3].record, Record::Unknown(unknown.clone()));
        }
    }
}

#[test]
fn an_unknown_line_after_the_last_does_not_make_it_cut_off() {
    let last = with_crc(&json!({"time_s": 9.0, "awards": []}));
    assert_eq!(parse(&[FORMAT_1, str::from_utf8(&last).unwrap()]).ending, Ending::Closed);
}

#[test]
fn a_step_that_cannot_be_read_is_never_passed_over() {
    let bytes = with_fourth_line(&parse(&[FORMAT_1]), json!({"step": {"cause": "unheard-of"}})).to_bytes();
    let recording = Recording::parse(&bytes, Path::new("game.rec")).unwrap();
    assert_eq!((recording.ending, recording.lines.len()), (Ending::Damaged { line: 5 }, 3));
}

#[test]
fn one_of_format_1_resumes_in_its_own_file_and_format() {
    let (_folder, path) = folder();
    let unfinished = rows(FORMAT_1)[..20].concat();
    fs::write(&path, &unfinished).unwrap();
    let before = Recording::open(&path).unwrap();
    let mut playing = resumed(&path);
    assert_eq!(game_of(&playing), before.history().unwrap().game());
    play(&mut playing, 2);
    let game = game_of(&playing).clone();
    drop(playing);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.starts_with(&unfinished) && !text.contains(r#"{"n":"#));
    let after = Recording::open(&path).unwrap();
    assert!(after.warning().is_none() && after.entries().count() > before.entries().count());
    assert_eq!(*after.history().unwrap().game(), game);
}
