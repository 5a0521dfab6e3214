//! `advise`, `odds` and `simulate`.

use serde_json::json;

use crate::support::{Home, in_repository};

const POSITION: &str = r#"rules = "galactic-heroes"

[[player]]
name = "Red"

[[player.hero]]
figure = 1
name = "Luke"
type = "jedi"
at = [70, 150]

[[enemy]]
figure = 51
at = [470, 150]

[[token]]
face = "C"
at = [70, 210]
"#;

#[test]
fn advise_reports_a_written_position() {
    let home = Home::new();
    home.write("game.toml", POSITION);
    let report = &home.run(["advise", "game.toml", "--json"]).json()[0];
    let luke = json!({"figure": 1, "x_mm": 70.0, "y_mm": 150.0, "z_mm": 0.0, "seen": true, "id": 1, "name": "Luke",
        "error_mm": 0.0, "in_play": true});
    assert_eq!((&report["figures"][0], &report["tokens"][0]["face"]), (&luke, &json!("C")));
    assert_eq!(report["heroes"][0]["actions"], json!([{"action": "move"}, {"action": "pick-up", "token": 100}]));
    let enemy = &report["enemies"][0];
    let plan = json!([enemy["target"], enemy["range_mm"], enemy["move_to"]["x_mm"], enemy["attacks"]]);
    assert_eq!(plan, json!([1, 364.0, 240.0, true]));

    let text = home.run(["advise", "game.toml", "--stick", "20in", "--units", "in"]);
    assert!(text.success().contains("Shoot Enemy 51: 66%, 14.3 in away"), "{text:?}");
}

#[test]
fn a_game_file_saved_as_utf_16_gives_the_same_report() {
    let home = Home::new();
    home.write("plain.toml", POSITION);
    home.write(
        "wide.toml",
        format!("\u{feff}{POSITION}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(home.run(["advise", "wide.toml"]).success(), home.run(["advise", "plain.toml"]).success());
}

#[test]
fn a_bad_game_is_named_with_its_likely_fix() {
    let home = Home::new();
    home.write("game.toml", POSITION.replace("jedi", "jeddi"));
    home.write("picture.toml", b"\xff\xd8\xff\xe0\0\x10JFIF");
    home.run(["advise", "game.toml"]).fails_saying(&["game.toml", "line 9", "Did you mean \"jedi\"?"]);
    home.run(["advise", "picture.toml"]).fails_saying(&["picture.toml", "UTF-8"]);
    home.run(["advise", "missing.toml"]).fails_saying(&["missing.toml"]);
    home.run(["simulate", "galactic-heros"]).fails_saying(&["Did you mean \"galactic-heroes\"?"]);
    home.run(["simulate", "loot", "--with", "sabotag"]).fails_saying(&["Did you mean \"sabotage\"?"]);
    home.run(["simulate", "loot", "--players", "best"]).fails_saying(&["2 to 6 players"]);
}

#[test]
fn odds_quotes_the_exact_chance() {
    let ran = Home::new().run("odds galactic-heroes --attack 1 --defense 1 --reroll attacker --json".split(' '));
    assert!((ran.json()[0]["odds"].as_f64().unwrap() - 125.0 / 216.0).abs() < 1e-12);
}

#[test]
fn simulate_finishes_every_game_and_repeats_itself() {
    let home = Home::new();
    let command = "simulate sabotage --with breakout --games 5 --seed 7 --players random,best,random --json";
    let tally = home.run(command.split(' ')).json();
    assert_eq!(json!([tally[0]["finished"], tally[0]["wins"]]), json!([5, [0, 5, 0]]));
    assert_eq!(home.run(command.split(' ')).json(), tally);
}

#[test]
fn the_example_game_can_be_played_out_from_its_position() {
    let ran = Home::new().run(["simulate", &in_repository("models/galactic-heroes/example.toml"), "--narrate"]);
    assert!(ran.success().contains("Round 1: ") && ran.success().contains("1 of 1 finished"), "{ran:?}");
}
