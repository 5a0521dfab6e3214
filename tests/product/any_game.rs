//! A roster on the command line, and moments, clips and rows from a video.

use serde_json::Value;

use crate::support::Home;

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games/demo.mp4");

#[test]
fn a_sheet_names_the_models_of_one_moment_in_the_user_s_units_and_a_name_stays_text() {
    let home = Home::new();
    home.write("army.csv", "Figure,Name,Side,Base,Rifle\n1,=1+1,Red,25 mm,40 in\n7,Bolt,Blue,25 mm,\n");
    let measure =
        |flags: &str| home.run(["measure", DEMO, "--game", "army.csv", "--at"].into_iter().chain(flags.split(' ')));
    let report: Value = serde_json::from_str(measure("0:01 --json").success()).unwrap();
    assert_eq!((&report["time_s"], &report["gaps"][0]["within"][0]), (&1.0.into(), &"Rifle".into()));
    let text = measure("1 --units in");
    assert!(text.success().contains(" in, in sight, within Rifle") && !text.success().contains("mm"), "{text:?}");
    assert!(measure("1 --csv").success().lines().nth(1).unwrap().starts_with("1.0,1,'=1+1,"));
    assert!(measure("1:75").stderr.contains("is not a time"));
    assert!(home.run(["measure", DEMO, "--at", "1"]).success().contains("Hero 1 to Hero 7: "));
}

#[test]
fn a_recording_gives_a_picture_and_rows_and_refuses_a_time_or_figure_that_it_lacks() {
    let home = Home::new();
    let recording = DEMO.replace(".mp4", ".rec");
    let replay = |flags: &str| home.run(["replay", &recording].into_iter().chain(flags.split(' ')));
    replay("--overlay moment.png --at 0:20 --select 1").success();
    assert!(imagesize::size(home.path("moment.png")).is_ok());
    replay("--overlay late.png --at 59:00").fails_saying(&["long", "earlier"]);
    replay("--overlay nobody.mp4 --select 9").fails_saying(&["figure 9"]);
    assert!(replay("--csv").success().matches(",1,Nova,").count() > 3);
}

#[test]
fn a_roster_s_kit_says_which_models_can_have_a_marker_and_how_large_the_tabs_are() {
    let home = Home::new();
    home.write(
        "army.toml",
        "rules = 'any'\n[[player]]\nmodel = [{ figure = 67 }, { figure = 68 }, { figure = 2, base = '300 mm' }]",
    );
    let ran = home.run("kit --game army.toml --table 36x36in --camera 4k".split(' '));
    assert!(ran.success().contains("tabs are 11 mm") && ran.stderr.contains("base card instead: 2 and 68"), "{ran:?}");
    home.run(["simulate", "any"]).fails_saying(&["no rules"]);
}
