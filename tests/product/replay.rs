//! `simulate --record` and `replay`.

use std::fs;

use tablesight_camera::VideoReader;

use crate::support::{Home, in_repository};

fn fixture(name: &str) -> String {
    in_repository(&format!("fixtures/games/{name}"))
}

#[test]
fn a_simulated_game_replays_the_same_twice_and_ends_with_its_winner() {
    let home = Home::new();
    let simulate = ["simulate", &fixture("small.toml"), "--seed", "2", "--record", "g.rec", "--json"];
    let tally = home.run(simulate).json().remove(0);
    let events = home.run(["replay", "g.rec", "--json"]).json();
    let end = events.last().unwrap();
    assert_eq!(tally["wins"][end["winners"][0].as_u64().unwrap() as usize], 1, "{end}");
    home.run(simulate).success();
    assert_eq!(home.run(["replay", "g.rec", "--json"]).json(), events);
}

#[test]
fn the_recorded_games_give_their_expected_events() {
    for game in ["demo", "sabotage-loot"] {
        let printed = Home::new().run(["replay", &fixture(&format!("{game}.rec")), "--json"]);
        let expected = fs::read_to_string(fixture(&format!("{game}.events.jsonl"))).unwrap();
        assert!(printed.success().lines().eq(expected.lines()), "{game} differs: see fixtures/games/remake");
    }
}

#[test]
fn a_recording_of_format_1_still_opens() {
    let ran = Home::new().run(["replay", &fixture("format-1.rec"), "--json"]);
    let events = ran.json();
    assert!(events.iter().any(|event| event["event"] == "undo") && ran.stderr.is_empty(), "{}", ran.stderr);
    assert_eq!(events.last().unwrap()["event"], "end");
}

#[test]
fn a_cut_recording_says_so_is_exported_without_footage_and_is_not_overwritten() {
    let home = Home::new();
    let whole = fs::read_to_string(fixture("demo.rec")).unwrap();
    let cut = &whole[..whole.match_indices('\n').nth(6).unwrap().0 + 20];
    home.write("cut.rec", cut);
    let ran = home.run(["replay", "cut.rec", "--json", "--overlay", "out.avi"]);
    assert!(!ran.json().is_empty() && ran.stderr.contains("cut.rec was cut off"), "{ran:?}");
    assert!(VideoReader::open(&home.path("out.avi")).unwrap().timing().duration_s.unwrap() > 4.0);
    home.run(["simulate", "galactic-heroes", "--record", "cut.rec"]).fails_saying(&["cut.rec", "already exists"]);
    home.run(["replay", "cut.rec", "--overlay", "cut.rec"]).fails_saying(&["cut.rec", "another name"]);
    home.run(["replay", "cut.rec", "--rerun"]).fails_saying(&["cut.rec", "no footage"]);
    assert_eq!(fs::read_to_string(home.path("cut.rec")).unwrap(), cut);
}

#[test]
fn a_plain_video_gives_its_moves_and_flips() {
    let events = Home::new().run(["replay", &fixture("demo.mp4"), "--json"]).json();
    let count = |events: &[serde_json::Value], key: &str, value: &str| {
        events.iter().filter(|event| event[key] == value).count()
    };
    let logged = Home::new().run(["replay", &fixture("demo.rec"), "--json"]).json();
    assert_eq!(count(&events, "event", "flip"), count(&logged, "marker", "flip"));
    assert!(count(&events, "event", "move") >= 5);
}

#[test]
fn what_is_neither_a_recording_nor_a_video_is_named() {
    let home = Home::new();
    for name in ["notes.rec", "notes.mp4"] {
        home.write(name, "hello");
        home.run(["replay", name, "--json"]).fails_saying(&[name, "is not a"]);
    }
    home.run(["replay", "gone.rec", "--json"]).fails_saying(&["gone.rec", "does not exist"]);
}
