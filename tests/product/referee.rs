//! `referee`: games with no window.

use std::fs::File;
use std::process::Stdio;

use serde_json::{Value, json};

use tablesight_games::{AnyGame, Awaiting, Gesture, Input};
use tablesight_referee::{Command, Entry, History, Record};
use tablesight_runtime::recording::Recording;

use crate::support::{Home, Ran, in_repository};

const GAME: &str = "fixtures/games/small.toml";

/// A short game on film, in which the table is laid from the start.
fn demo_film() -> [String; 3] {
    [in_repository("fixtures/games/demo.mp4"), "--game".into(), in_repository(GAME)]
}

fn referee(home: &Home, source: &[String], flags: &[&str], presses: &str) -> Ran {
    let stdin = File::open(home.write("presses", presses)).unwrap();
    Ran::of(home.command().arg("referee").args(source).args(flags).stdin(stdin))
}

/// What someone would type for a choice in a log: the labels of its buttons.
fn typed(command: &Command, game: &AnyGame, time_s: f64) -> Vec<Value> {
    let press = |label: &str| json!({"button": label, "time_s": time_s});
    match (command, game.awaiting()) {
        (Command::Dice(faces), _) => faces.concat().iter().map(|face| press(&face.to_string())).collect(),
        (Command::GoOn, Awaiting::Reveal(reveal)) => vec![press(&reveal.decline)],
        (Command::GoOn, Awaiting::Chore(_)) => vec![press("It is there")],
        (Command::Act(action), Awaiting::Decide { offers, .. }) => {
            let is_move = |gesture: &Gesture| matches!(gesture, Gesture::Move(..));
            if let Some(offer) = offers.iter().find(|offer| offer.action == *action && !is_move(&offer.gesture)) {
                return vec![press(&offer.label)];
            }
            let mut later = game.clone();
            later.play(&Input::Act(action.clone())).unwrap();
            let offer = offers.iter().find(|offer| is_move(&offer.gesture)).unwrap();
            let to = later.pieces().into_iter().find(|piece| Some(piece.id) == offer.actor).unwrap().at;
            vec![json!({"button": offer.label, "time_s": time_s, "x_mm": to.x, "y_mm": to.y})]
        }
        (other, _) => panic!("the film has a press that this test cannot type: {other:?}"),
    }
}

fn presses_of(recording: &Recording) -> String {
    let mut history = History::new(recording.header.start.setup.start().unwrap());
    let mut presses = String::new();
    for line in &recording.lines {
        let Record::Play(entry) = &line.record else { continue };
        if let Entry::Choice(command) = entry {
            presses.extend(typed(command, history.game(), line.time_s).iter().map(|press| format!("{press}\n")));
        }
        history.follow(entry).unwrap();
    }
    presses
}

fn is_question(event: &Value) -> bool {
    event["event"] == "question"
}

#[test]
fn a_filmed_game_is_refereed_to_the_same_winner_and_its_recording_tells_the_same_events() {
    let home = Home::new();
    let game = in_repository(GAME);
    home.run(["simulate", &game, "--seed", "6", "--record", "film.rec", "--video", "film.mp4"]).success();
    let presses = presses_of(&Recording::open(&home.path("film.rec")).unwrap());

    let source = ["film.mp4".into(), "--game".into(), game];
    let ran = referee(&home, &source, &["--dice", "typed", "--record", "again.rec", "--json"], &presses);
    assert_eq!(ran.stderr, "");
    let mut events = ran.json();
    let filmed_end = home.run(["replay", "film.rec", "--json"]).json().pop().unwrap();
    assert_eq!(filmed_end["event"], "end");
    for key in ["event", "winners", "scores", "text"] {
        assert_eq!(events.last().unwrap()[key], filmed_end[key]);
    }
    events.retain(|event| !is_question(event));
    assert_eq!(events, home.run(["replay", "again.rec", "--json"]).json());
}

#[test]
fn screen_dice_roll_by_themselves_and_a_seed_gives_the_same_run_twice() {
    let home = Home::new();
    let [first, second] = [(); 2].map(|()| referee(&home, &demo_film(), &["--seed", "3", "--json"], "").json());
    let told = first.iter().find(|event| event["quiet"] == false).unwrap();
    assert!(told["fact"]["rolled-off"].is_array(), "{told}");
    assert_eq!(first, second);
    let question = first.iter().find(|event| is_question(event)).unwrap();
    assert!(question["text"].is_string() && question["buttons"][0]["id"].is_string(), "{question}");
}

#[test]
fn a_press_waits_for_its_time_and_one_that_cannot_be_made_is_named_by_its_line() {
    let presses = [
        "\u{feff}no-such-button\r",
        r#"{"button": "Blue goes first", "time": 1}"#,
        &"x".repeat(5000),
        "",
        r#"{"button": "blue-goes-first", "time_s": 1.5}"#,
        r#"{"button": "undo", "time_s": 9999}"#,
    ];
    let ran = referee(&Home::new(), &demo_film(), &["--dice", "typed", "--json"], &presses.join("\n"));
    let events = ran.json();
    assert!(is_question(&events[0]) && events[0]["buttons"].to_string().contains("blue-goes-first"), "{}", events[0]);
    let first_fact = events.iter().find(|event| event["event"] == "fact").unwrap();
    assert!((1.5..1.7).contains(&first_fact["time_s"].as_f64().unwrap()), "{first_fact}");
    for words in ["line 1 does nothing", "Press one of: 1, 2", "Line 2", "`time`", "over 4096 bytes", "from line 6 on"]
    {
        assert!(ran.stderr.contains(words), "no {words:?} in {}", ran.stderr);
    }
}

#[test]
fn it_ends_with_its_file_although_standard_input_stays_open_and_says_what_the_table_lacked() {
    let home = Home::new();
    let mut command = home.command();
    command.args(["referee", &in_repository("fixtures/games/demo.mp4"), "--game", "galactic-heroes"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && output.stdout.is_empty());
    assert!(said.contains("never fully laid") && said.contains("start-anyway"), "{said}");
}

#[test]
fn it_never_records_over_a_file() {
    let home = Home::new();
    home.write("ours.rec", "a game");
    referee(&home, &demo_film(), &["--record", "ours.rec"], "").fails_saying(&["ours.rec already exists"]);
    assert_eq!(std::fs::read_to_string(home.path("ours.rec")).unwrap(), "a game");
}
