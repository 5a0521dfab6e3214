//! What the camera must not show, cannot see or should not keep.

use std::sync::Arc;

use tempfile::TempDir;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_sim::{Prop, Scene};

use super::player::{GAME_FILE_FIELD, SMALL_GAME};
use super::rig::Rig;
use crate::window::command::GameCommand;

const BY_THE_TOKEN: Spot = Spot::on_table(230.0, 335.0);
const TOKEN: Spot = Spot::on_table(230.0, 380.0);

/// Nova, Bolt, four tokens out of reach and one that shows `face`.
fn table(nova: Spot, face: Option<Face>) -> Scene {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(780.0, 0.0), at(780.0, 420.0), at(0.0, 420.0)], (1280, 720));
    scene.props.extend([Prop::figure(1, nova), Prop::figure(7, at(700.0, 210.0))]);
    let token = |id, face, spot| Prop::piece(PieceId(id), PieceKind::Token(face), spot);
    scene.props.extend((0..4).map(|id| token(101 + id, Face::Down, at(400.0 + 70.0 * f64::from(id), 60.0))));
    scene.props.extend(face.map(|face| token(100, face, TOKEN)));
    scene
}

/// At Nova's first turn, a short move from a token. She is a Scout.
fn scouting() -> Rig {
    let mut rig = Rig::at_table(&table(Spot::on_table(180.0, 250.0), Some(Face::Down)));
    let path = rig.folder.path().join("scout.toml");
    let game = std::fs::read_to_string(SMALL_GAME).unwrap();
    std::fs::write(&path, game.replace("\"jedi\"", "\"small\"\nscout = true")).unwrap();
    rig.press("New game");
    rig.enter(GAME_FILE_FIELD, &path.display().to_string());
    rig.press("Typed dice");
    rig.press("Next: lay the table");
    rig.press("Start");
    rig.press("Red goes first");
    rig
}

/// Films a scene until vision has seen the token's face in it, and counts the pictures sent to the screen meanwhile.
fn pictures_shown_until(rig: &mut Rig, scene: &Scene, face: Face) -> usize {
    let is_seen = |rig: &Rig| {
        let mut pieces = rig.model().observation.table.pieces.iter();
        pieces.any(|piece| piece.seen && piece.kind == PieceKind::Token(face) && piece.at.distance_to(TOKEN) < 20.0)
    };
    let mut pictures = 0;
    rig.film(scene);
    for _ in 0..9000 {
        rig.app().catch_up();
        let mut sent = rig.harness.ctx.tex_manager().write().take_delta();
        pictures += sent.set.len();
        sent.clear();
        if is_seen(rig) {
            rig.settle();
            return pictures;
        }
        rig.send_frame();
    }
    panic!("the token never showed {face:?}");
}

#[test]
fn a_scan_holds_the_picture_and_tells_nothing_until_the_back_shows_again() {
    let mut rig = scouting();
    let nova = Spot::on_table(180.0, 250.0);
    rig.press("Scan the token");
    rig.assert_says("The picture is frozen");
    assert_eq!(pictures_shown_until(&mut rig, &table(nova, Some(Face::B)), Face::B), 0);
    assert!(rig.says("The picture is frozen") && !rig.says("Boss"));
    rig.film(&table(nova, Some(Face::Down)));
    rig.wait("the scan to end", |rig| !rig.says("The picture is frozen"));
    assert!(pictures_shown_until(&mut rig, &table(BY_THE_TOKEN, Some(Face::C)), Face::C) > 0);
}

#[test]
fn a_token_pocketed_unseen_is_named_with_one_of_four_picture_buttons() {
    let mut rig = scouting();
    rig.film(&table(BY_THE_TOKEN, Some(Face::Down)));
    rig.wait_for_words("Not flipped");
    rig.film(&table(BY_THE_TOKEN, None));
    rig.wait_for_words("What was on the token?");
    let labels: Vec<_> = rig.view().buttons.iter().map(|button| button.label.clone()).collect();
    assert_eq!(labels.len(), 5, "{labels:?}");
    for label in labels.iter() {
        rig.assert_says(label);
    }
    rig.press(&labels[1]);
    rig.assert_says("Put the Boss on the token");
}

fn footage_bytes(rig: &Rig) -> u64 {
    let mut footage = rig.model().play.as_ref().unwrap().path().unwrap().to_owned();
    footage.add_extension("mjpeg");
    footage.metadata().map_or(0, |about| about.len())
}

fn keeps_footage(rig: &Rig) -> bool {
    rig.model().play.as_ref().unwrap().keeps_footage()
}

#[test]
fn footage_is_kept_only_from_when_its_switch_is_ticked_and_a_sign_says_when() {
    let mut rig = scouting();
    let scene = table(BY_THE_TOKEN, Some(Face::Down));
    rig.film(&scene);
    rig.wait_for_words("Not flipped");
    assert!(footage_bytes(&rig) == 0 && !rig.says("Filming"));
    rig.press("Options");
    rig.press("Film this game");
    rig.wait("footage", |rig| footage_bytes(rig) > 0);
    assert!(rig.says("Filming") && !rig.says("Filming waits"));

    let mut elsewhere = scene.clone();
    elsewhere.props.clear();
    rig.film(&elsewhere);
    rig.wait_for_words("Filming waits for the table");
    let before = footage_bytes(&rig);
    rig.film(&scene);
    rig.wait("more footage", |rig| footage_bytes(rig) > before && !rig.says("Filming waits"));

    rig.press("Film this game");
    assert!(!rig.says("Filming"));
    rig.press("Home");
    rig.assert_says("with footage");
}

#[test]
fn filming_is_asked_for_each_game_whatever_was_chosen_or_saved_before() {
    let folder = Arc::new(TempDir::new().unwrap());
    std::fs::write(folder.path().join("table.toml"), "footage = true\n").unwrap();
    let mut rig = Rig::filming(&table(BY_THE_TOKEN, Some(Face::Down)), folder);
    rig.wait("the table", |rig| rig.model().observation.revision > 0);
    let start = |rig: &mut Rig| {
        rig.press("Next: lay the table");
        rig.press(if rig.says("Start anyway") { "Start anyway" } else { "Start" });
    };
    rig.press("New game");
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Film this game");
    rig.press("Next: lay the table");
    rig.press("Back");
    start(&mut rig);
    rig.wait("footage", |rig| footage_bytes(rig) > 0);

    rig.press("Home");
    rig.press("Carry on");
    assert!(!keeps_footage(&rig));
    rig.assert_says("Filming is off now");
    rig.app().apply(GameCommand::SetFootage(true).into());
    let path = rig.model().play.as_ref().unwrap().path().unwrap().to_owned();

    // As "Choose another game" does.
    rig.app().apply(GameCommand::New { practice: false }.into());
    rig.settle();
    start(&mut rig);
    assert!(!keeps_footage(&rig));

    // A tick that was never used does not wait for a later game.
    rig.press("Home");
    rig.press("New game");
    rig.press("Film this game");
    rig.press("Home");
    rig.press("New game");
    start(&mut rig);
    assert!(!keeps_footage(&rig));

    rig.app().apply(GameCommand::Watch(path).into());
    rig.settle();
    rig.press("Play on from here");
    assert!(!keeps_footage(&rig));
}
