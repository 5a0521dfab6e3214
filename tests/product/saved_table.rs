//! Every command reads the saved table in the same way.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::Value;

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_core::tags::Printed;
use tablesight_output::{VideoWriter, write_picture};
use tablesight_sim::{Prop, PropKind, Scene};

use crate::support::{Home, in_repository};

const SAVED: &str = "config/tablesight/table.toml";

fn home_with(settings: &str) -> Home {
    let home = Home::new();
    std::fs::create_dir_all(home.path("config/tablesight")).unwrap();
    home.write(SAVED, settings);
    home
}

fn bare_table(length: f64) -> Scene {
    let at = Spot::on_table;
    Scene::bare(&[at(0.0, 0.0), at(length, 0.0), at(length, 400.0), at(0.0, 400.0)], (1280, 720))
}

#[test]
fn the_stick_is_the_flag_s_then_the_game_file_s_then_the_saved_one() {
    let home = home_with("stick = \"300 mm\"\nunits = \"inches\"");
    let example = std::fs::read_to_string(in_repository("models/galactic-heroes/example.toml")).unwrap();
    home.write("plain.toml", &example);
    home.write("own.toml", format!("stick = \"200 mm\"\n{example}"));
    let picture = in_repository("fixtures/scenes/wide.jpg");
    for command in [vec!["advise"], vec!["measure", &picture, "--game"]] {
        let stick = |more: &[&str]| home.run([&command[..], more, &["--json"]].concat()).json()[0]["stick_mm"].clone();
        let sticks = [&["plain.toml"][..], &["own.toml"], &["own.toml", "--stick", "10cm"]].map(stick);
        assert_eq!(sticks, [300.0, 200.0, 100.0]);
    }
    let advice = home.run(["advise", "plain.toml"]);
    assert!(advice.success().contains(" in") && !advice.stdout.contains(" mm"), "{advice:?}");
}

#[test]
fn measure_and_replay_place_a_figure_alike_and_replay_uses_the_saved_units_and_the_game_s_names() {
    let home = home_with("units = \"inches\"\nprint_scale = 0.9\n[topper_heights_mm]\n1 = 99");
    let mut scene = Scene { print_scale: 0.9, ..bare_table(700.0) };
    let mut video = VideoWriter::create(&home.path("clip.avi"), 5.0, (1280, 720)).unwrap();
    for stand in [Spot::on_table(400.0, 200.0), Spot::on_table(150.0, 130.0)] {
        scene.props.retain(|thing| thing.kind().is_none());
        scene
            .props
            .push(Prop { mast_mm: 110.0, ..Prop::new(PieceId(1), PropKind::Printed(Printed::Topper(1)), stand) });
        let picture = scene.picture().unwrap();
        for _ in 0..10 {
            video.write(picture.colour().unwrap()).unwrap();
        }
    }
    video.finish().unwrap();
    let place = |at: &Value| Spot::on_table(at["x_mm"].as_f64().unwrap(), at["y_mm"].as_f64().unwrap());
    let measured = place(&home.run(["measure", "clip.avi", "--json"]).json().pop().unwrap()["figures"][0]);
    let hero = "[[player]]\nname = \"Red\"\nhero = [{ figure = 1, name = \"Zoë\" }]";
    home.write("game.toml", format!("rules = \"galactic-heroes\"\n{hero}"));
    let events = home.run(["replay", "clip.avi", "--json", "--game", "game.toml"]).json();
    let moved = events.iter().rfind(|event| event["event"] == "move").unwrap();
    assert!(measured.distance_to(Spot::on_table(150.0, 130.0)) < 2.0, "{measured:?}");
    assert!(place(&moved["to"]).distance_to(measured) < 1.0, "{moved}");
    let text = moved["text"].as_str().unwrap();
    assert!(text.contains("Zoë") && text.contains("10.2 in"), "{text}");
}

#[test]
fn a_wrong_value_stops_a_measurement_and_a_misspelt_key_is_named_and_neither_file_changes() {
    let example = in_repository("models/galactic-heroes/example.toml");
    let wrong = "speech = true\nstick = \"200 mn\"\n";
    let misspelt = "stik = \"200 mm\"\n";
    let home = home_with(wrong);
    home.run(["advise", &example]).fails_saying(&["table.toml", "line 2", "200 mn"]);
    let replayed = home.run(["replay", &in_repository("fixtures/games/format-1.rec"), "--narrate"]);
    assert!(!replayed.success().is_empty() && replayed.stderr.contains("200 mn"));
    assert_eq!(std::fs::read_to_string(home.path(SAVED)).unwrap(), wrong);
    home.write(SAVED, misspelt);
    let advised = home.run(["advise", &example]);
    assert!(
        !advised.success().is_empty() && advised.stderr.contains("\"stik\"") && advised.stderr.contains("\"stick\"")
    );
    assert_eq!(std::fs::read_dir(home.path("config/tablesight")).unwrap().count(), 1);
}

#[test]
fn the_saved_camera_needs_no_source_and_a_play_area_holds_only_on_the_layout_for_which_it_was_confirmed() {
    let camera = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = camera.local_addr().unwrap();
    let area = "[terrain]\nplay_area = [[0, 0], [300, 0], [300, 400], [0, 400]]\n";
    let home = home_with(&format!("camera = \"http://{address}/shot.jpg\"\n{area}"));
    let shown = home.path("shown.jpg");
    let show_table = |length: f64| {
        let mut scene = bare_table(length);
        scene.props.push(Prop::figure(1, Spot::on_table(500.0, 200.0)));
        write_picture(&home.path("shown.jpg"), scene.picture().unwrap().colour().unwrap()).unwrap();
    };
    std::thread::spawn(move || {
        for mut connection in camera.incoming().flatten().take(2000) {
            BufReader::new(&connection).lines().map_while(Result::ok).find(String::is_empty);
            let Ok(jpeg) = std::fs::read(&shown) else { return };
            let head = format!("HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
            let _ = connection.write_all(&[head.as_bytes(), &jpeg].concat());
        }
    });
    let in_play_and_asked = |more: &[&str]| {
        let report = home.run([&["measure", "--once", "--json"], more].concat()).json().remove(0);
        (report["figures"][0]["in_play"] == true, report["notices"].to_string().contains("--confirm-scenery"))
    };
    show_table(700.0);
    assert_eq!(in_play_and_asked(&[]), (true, true));
    assert_eq!(in_play_and_asked(&["--confirm-scenery"]), (false, false));
    assert_eq!(in_play_and_asked(&[]), (false, false));
    show_table(760.0);
    assert_eq!(in_play_and_asked(&[]), (true, true));
}
