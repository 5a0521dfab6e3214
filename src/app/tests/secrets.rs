//! What the camera must not show, cannot see or should not keep.

use super::player::{GAME_FILE_FIELD, SMALL_GAME};
use super::rig::Rig;
use crate::app::command::Command;
use crate::app::feed::News;
use crate::geometry::Spot;
use crate::source::virtual_table::{Scene, Thing};
use crate::table::{Face, PieceId, PieceKind};

const BY_THE_TOKEN: Spot = Spot::on_table(230.0, 335.0);
const TOKEN: Spot = Spot::on_table(230.0, 380.0);

/// Nova, Bolt, four tokens out of reach and one that shows `face`.
fn table(nova: Spot, face: Option<Face>) -> Scene {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(780.0, 0.0), at(780.0, 420.0), at(0.0, 420.0)], (1280, 720));
    scene.things.extend([Thing::figure(1, nova), Thing::figure(7, at(700.0, 210.0))]);
    let token = |id, face, spot| Thing::piece(PieceId(id), PieceKind::Token(face), spot);
    scene.things.extend((0..4).map(|id| token(101 + id, Face::Down, at(400.0 + 70.0 * f64::from(id), 60.0))));
    scene.things.extend(face.map(|face| token(100, face, TOKEN)));
    scene
}

/// At Nova's first turn, a short move from a token. She is a Scout.
fn scouting() -> Rig {
    let mut rig = Rig::at_table(&table(Spot::on_table(180.0, 250.0), Some(Face::Down)));
    let (path, game) = (rig.folder.path().join("scout.toml"), std::fs::read_to_string(SMALL_GAME).unwrap());
    std::fs::write(&path, game.replace("\"jedi\"", "\"small\"\nscout = true")).unwrap();
    rig.press("New game");
    rig.enter(GAME_FILE_FIELD, &path.display().to_string());
    rig.press("Real dice");
    rig.press("Next: lay the table");
    rig.press("Start");
    rig.press("Red goes first");
    rig
}

/// Films a scene until the eye has seen the token's face in it, and counts the pictures sent to the screen meanwhile.
fn pictures_shown_until(rig: &mut Rig, scene: &Scene, face: Face) -> usize {
    let is_seen = |rig: &Rig| {
        let mut pieces = rig.model().sight.table.pieces.iter();
        pieces.any(|piece| piece.seen && piece.kind == PieceKind::Token(face) && piece.at.distance_to(TOKEN) < 20.0)
    };
    let mut pictures = 0;
    rig.film(scene);
    for _ in 0..9000 {
        while let Ok(command) = rig.app().posted.try_recv() {
            pictures += usize::from(matches!(command, Command::Heard(_, News::Picture(_))));
            rig.app().apply(command);
        }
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
    let (mut rig, nova) = (scouting(), Spot::on_table(180.0, 250.0));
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
    labels.iter().for_each(|label| rig.assert_says(label));
    rig.press(&labels[1]);
    rig.assert_says("Put the Boss on the token");
}

#[test]
fn footage_is_kept_only_from_when_its_switch_is_ticked() {
    let mut rig = scouting();
    let folder = rig.folder.path().join("games");
    let files = || std::fs::read_dir(&folder).map_or(0, Iterator::count);
    rig.film(&table(BY_THE_TOKEN, Some(Face::Down)));
    rig.wait("a move to be saved", |rig| rig.says("Not flipped") && files() > 0);
    assert!(rig.app().library.list().iter().all(|game| !game.has_footage));
    rig.press("Options");
    rig.press("Keep the camera's footage");
    assert!(rig.saved().footage);
    rig.wait("footage", |rig| rig.harness.state().as_ref().unwrap().library.list()[0].has_footage);
    rig.press("Home");
    rig.assert_says("with footage");
}
