use std::fs;

use serde_json::Value;

use tablesight_camera::{VideoReader, read_picture};
use tablesight_core::table::PieceId;
use tablesight_output::{VideoWriter, write_picture};
use tablesight_sim::{Film, HandAction, Prop, RandomTable};

use crate::support::{Home, in_repository};

fn truth(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(in_repository(&format!("fixtures/scenes/{name}.json"))).unwrap()).unwrap()
}

fn distance(a: &Value, b: &Value, axes: &[&str]) -> f64 {
    axes.iter().map(|axis| (a[axis].as_f64().unwrap() - b[axis].as_f64().unwrap()).powi(2)).sum::<f64>().sqrt()
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

fn figure<'a>(report: &'a Value, like: &Value) -> &'a Value {
    list(report, "figures").iter().find(|figure| figure["figure"] == like["figure"]).unwrap()
}

#[test]
fn ray_traced_figures_on_boxes_are_placed_within_their_error_bars() {
    let report = &Home::new().run(["measure", &in_repository("fixtures/scenes/scenery.jpg"), "--json"]).json()[0];
    for real in list(&truth("scenery"), "figures") {
        let found = figure(report, real);
        let error = distance(found, real, &["x_mm", "y_mm", "z_mm"]);
        assert!(
            error < found["error_mm"].as_f64().unwrap() && distance(found, real, &["x_mm", "y_mm"]) < 1.5,
            "{found}"
        );
    }
    assert_eq!(list(report, "heroes").len() + list(report, "enemies").len(), list(report, "figures").len());
}

#[test]
fn a_wide_lens_is_measured_to_a_millimetre_with_its_file_or_without() {
    let picture = in_repository("fixtures/scenes/wide.jpg");
    let lens = in_repository("fixtures/scenes/wide.lens.yml");
    for more in [vec![], vec!["--lens", &lens]] {
        let report = &Home::new().run([vec!["measure", &picture, "--json", "--stick", "9in"], more].concat()).json()[0];
        assert_eq!(report["stick_mm"], 228.6);
        for real in list(&truth("wide"), "figures") {
            assert!(distance(figure(report, real), real, &["x_mm", "y_mm"]) < 1.0, "{real}");
        }
    }
}

#[test]
fn the_ray_traced_game_is_followed_through_hands_a_bump_and_a_change_of_light() {
    let ran = Home::new().run(["measure", &in_repository("fixtures/scenes/game.mp4"), "--json"]);
    assert_eq!(ran.stderr, "");
    let reports = ran.json();
    for rest in list(&truth("game"), "stills") {
        let due_s = rest["from_s"].as_f64().unwrap() + 0.5;
        let report = reports.iter().rfind(|report| report["time_s"].as_f64().unwrap() <= due_s).unwrap();
        for kind in ["figures", "tokens"] {
            assert_eq!(list(report, kind).len(), list(rest, kind).len(), "{kind} after {}", rest["after"]);
            for real in list(rest, kind) {
                let same = |found: &Value| found["figure"] == real["figure"] && found["face"] == real["face"];
                let near = |found: &Value| distance(found, real, &["x_mm", "y_mm"]) < 3.0;
                assert!(
                    list(report, kind).iter().any(|found| same(found) && near(found)),
                    "{real} after {}",
                    rest["after"]
                );
            }
        }
    }
}

#[test]
fn an_overlay_is_written_as_a_picture_or_as_a_video_of_the_same_length() {
    let home = Home::new();
    let mut film = Film::new(RandomTable::SMALL.scene(1));
    film.wait(0.6);
    film.play(HandAction::Take(PieceId::of_figure(52))).unwrap();
    film.wait(0.6);
    let [video, drawn_video, drawn_picture] =
        ["in.avi", "out.avi", "out.png"].map(|name| home.path(name).display().to_string());
    let mut writer = VideoWriter::create(video.as_ref(), 10.0, (1280, 720)).unwrap();
    let frames = film.frames(10.0).map(|frame| writer.write(frame.unwrap().picture.colour().unwrap()).unwrap()).count();
    writer.finish().unwrap();

    let reports = home.run(["measure", &video, "--overlay", &drawn_video, "--json"]).json();
    assert_eq!([&reports[0], reports.last().unwrap()].map(|report| list(report, "enemies").len()), [2, 1]);
    let mut reader = VideoReader::open(drawn_video.as_ref()).unwrap();
    assert_eq!(std::iter::from_fn(|| reader.read().unwrap()).count(), frames);

    let text = home.run(["measure", &video, "--overlay", &drawn_picture, "--once"]);
    let census = format!("In play: 4 figures and {} tokens", film.scene_at(0.0).table().pieces.len() - 4);
    assert_eq!(text.success().matches(&census).count(), 1, "{census} in {text:?}");
    assert_eq!(read_picture(drawn_picture.as_ref()).unwrap().size(), (1280, 720));

    let before = fs::read(&video).unwrap();
    home.run(["measure", &video, "--overlay", &video]).fails_saying(&["in.avi", "another name"]);
    assert!(fs::read(&video).unwrap() == before);
}

#[test]
fn too_few_corner_cards_and_a_doubled_card_are_explained() {
    let home = Home::new();
    let mut scene = RandomTable::SMALL.scene(4);
    let picture = home.path("table.png").display().to_string();
    let other = scene.prop_mut(PieceId::of_figure(2)).unwrap();
    other.form = Prop::figure(1, other.at).form;
    write_picture(picture.as_ref(), scene.picture().unwrap().colour().unwrap()).unwrap();
    let doubled = home.run(["measure", &picture, "--json"]);
    assert!(doubled.stderr.starts_with("Figure 1's card is on the table twice. Take one away"), "{doubled:?}");
    assert_eq!(doubled.json()[0]["notices"][0], doubled.stderr.trim());

    scene.props.retain(|thing| thing.id != Prop::corner_id(1) && thing.id != Prop::corner_id(2));
    write_picture(picture.as_ref(), scene.picture().unwrap().colour().unwrap()).unwrap();
    home.run(["measure", &picture]).fails_saying(&["table.png", "Only corner cards 0 and 3", "Lay all four"]);
}

#[test]
fn detect_gives_each_tags_centre_in_a_mirrored_picture_too() {
    for mirrored in [false, true] {
        let home = Home::new();
        let scene = RandomTable { mirrored, ..RandomTable::SMALL }.scene(2);
        let picture = home.path("tags.png").display().to_string();
        write_picture(picture.as_ref(), scene.picture().unwrap().colour().unwrap()).unwrap();
        let found = &home.run(["detect", &picture, "--json"]).json()[0];
        for tag in scene.visible_tags() {
            let off = |found: &Value| {
                (found["center"][0].as_f64().unwrap() - tag.centre.x)
                    .hypot(found["center"][1].as_f64().unwrap() - tag.centre.y)
            };
            assert!(list(found, "tags").iter().any(|found| found["id"] == tag.id && off(found) < 0.15), "{tag:?}");
        }
    }
}

#[test]
fn dice_are_reported_only_when_asked_for_and_a_throw_is_a_new_report() {
    let home = Home::new();
    let film = in_repository("fixtures/games/demo.mp4");
    let plain = home.run(["measure", &film, "--json"]).json();
    let reports = home.run(["measure", &film, "--json", "--dice"]).json();
    assert!(plain.iter().all(|report| report.get("dice").is_none()) && reports.len() > plain.len());
    let thrown = home.run(["replay", &in_repository("fixtures/games/demo.rec"), "--json"]).json();
    let thrown = thrown.iter().find(|event| event["event"] == "throw").unwrap();
    let values = |dice: &serde_json::Value| {
        let mut values =
            Vec::from_iter(dice.as_array().unwrap().iter().map(|die| (die["value"].as_u64(), die["sure"].as_bool())));
        values.sort();
        values
    };
    assert_eq!(values(&reports[0]["dice"]), []);
    assert_eq!(values(&reports[1]["dice"]), values(&thrown["dice"]));
}
