use std::net::TcpListener;
use std::sync::Arc;

use tempfile::TempDir;

use tablesight_camera::Source;
use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_sim::{Prop, Scene};

use super::player::{GAME_FILE_FIELD, SMALL_GAME};
use super::rig::Rig;

/// Nova, Bolt and so many tokens, in that order.
pub fn table(nova: Spot, tokens: u32) -> Scene {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(780.0, 0.0), at(780.0, 420.0), at(0.0, 420.0)], (1280, 720));
    scene.props.extend([Prop::figure(1, nova), Prop::figure(7, at(700.0, 210.0))]);
    let token = |index: u32| {
        Prop::piece(PieceId(100 + index), PieceKind::Token(Face::Down), at(230.0 + 80.0 * f64::from(index), 380.0))
    };
    scene.props.extend((0..tokens).map(token));
    scene
}

#[test]
fn a_real_table_is_checked_refereed_resumed_and_finished_without_the_camera() {
    let start = Spot::on_table(80.0, 210.0);
    let moved = Spot::on_table(200.0, 210.0);
    let mut rig = Rig::at_table(&table(start, 4));
    rig.press("New game");
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Typed dice");
    rig.press("Next: lay the table");
    rig.assert_says("Lay 1 more");
    rig.assert_says("Start anyway");
    rig.film(&table(start, 5));
    rig.wait_for_words("I can see 5 tokens");
    rig.press("Start");
    for face in [6, 6, 1, 1].iter() {
        rig.press(&format!("It shows {face}"));
    }
    rig.film(&table(moved, 5));
    rig.wait_for_words("Actions left: 1");

    rig.press("Undo");
    assert!(rig.view().ghosts.iter().any(|ghost| !ghost.done && ghost.piece.at.distance_to(start) < 5.0));
    rig.assert_says("Nova goes here");
    rig.press("Redo");
    let folder: Arc<TempDir> = rig.folder.clone();
    drop(rig);

    let mut rig = Rig::filming(&table(start, 5), folder);
    rig.press("Home");
    assert!(!rig.says("with footage"));
    rig.press("Carry on");
    rig.wait_for_words("1 to go");
    rig.assert_says("Put the pieces back");
    assert_eq!(tablesight_overlay::Overlay::of_play(rig.view()).unnamed.len(), 1, "its ring names it already");
    rig.film(&table(moved, 5));
    rig.wait_for_words("Nova has 1 action left");

    rig.camera.as_mut().unwrap().0.trouble("The camera was unplugged.".into());
    let _unplugged = rig.camera.take();
    rig.wait("the camera to go", |rig| rig.says("dragging the pieces"));
    rig.drag(rig.place_of("Nova"), rig.on_plan(Spot::on_table(300.0, 210.0)));
    rig.assert_says("Blue's turn");
}

#[test]
fn a_camera_that_fails_in_a_game_can_be_tried_again_and_the_game_is_intact() {
    let mut rig = Rig::at_table(&table(Spot::on_table(80.0, 210.0), 5));
    rig.press("New game");
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Next: lay the table");
    rig.press("Start");
    rig.press("Roll");
    let game = rig.referee().game().clone();
    // It never answers, so trying again goes no further than waiting for it.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let source: Source = format!("http://{}/video", silent.local_addr().unwrap()).parse().unwrap();
    rig.app().ask(move |runner| runner.open_with(source, async { panic!("index 7 is out of range") })).unwrap();
    rig.wait_for_words("index 7 is out of range");
    rig.press("Try the camera again");
    assert!(!rig.says("index 7") && !rig.model().feed.as_ref().unwrap().failed);
    assert_eq!(*rig.referee().game(), game);
}

#[test]
fn a_choice_that_is_pressed_twice_in_one_drawing_of_the_screen_is_played_once() {
    let mut rig = Rig::practising();
    let turn = rig.view().game.turn;
    let end_turn = rig.view().buttons.iter().position(|button| button.label == "End turn").unwrap();
    let command = rig.view().buttons[end_turn].command.clone();
    rig.app().drawn_revision = Some(rig.view().revision);
    rig.app().apply(command.clone().into());
    let after = rig.referee().game().clone();
    rig.app().apply(command.into());
    assert_ne!(rig.view().game.turn, turn);
    assert_eq!(*rig.referee().game(), after);
}
