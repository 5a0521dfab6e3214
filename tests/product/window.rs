//! `play` and `demo` where there is no display.

use crate::support::Home;

#[test]
fn the_window_says_plainly_that_there_is_no_display() {
    for args in [&[][..], &["play"]] {
        Home::new().run(args).fails_saying(&["no display", "tablesight demo"]);
    }
}

#[test]
fn a_missing_file_is_named_before_any_window_opens() {
    Home::new().run(["play", "evening.mp4"]).fails_saying(&["evening.mp4"]);
}

#[test]
fn the_demo_narrates_and_writes_a_picture() {
    let home = Home::new();
    let ran = home.run(["demo"]);
    for words in ["no display", "finds the table", "> Nova", "moves", "Enemy 51", " beats ", " wins"] {
        assert!(ran.success().contains(words), "wanted {words:?} in {}", ran.stdout);
    }
    assert_eq!(ran.stderr, "");
    assert_eq!(imagesize::size(home.path("tablesight-demo.jpg")).unwrap().width, 1280);
}
