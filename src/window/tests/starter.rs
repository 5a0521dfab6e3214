//! A first evening: the starter game, the family's toys, a game's moments and its ending.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use tablesight_core::geometry::Spot;
use tablesight_core::table::{Face, PieceId, PieceKind};
use tablesight_games::{MomentKind, Purpose, SeededRng, registry};
use tablesight_runtime::recording::Recording;
use tablesight_sim::{CameraEffects, Prop, Scene};

use super::rig::Rig;
use crate::window::app::Screen;
use crate::window::command::{Command, GameCommand};

fn bare_table() -> Scene {
    let at = Spot::on_table;
    let scene = Scene::bare(&[at(0.0, 0.0), at(900.0, 0.0), at(900.0, 550.0), at(0.0, 550.0)], (1920, 1080));
    Scene { look: CameraEffects { noise: 0.0, ..scene.look }, ..scene }
}

fn laid_table() -> Scene {
    let setup = registry::read(include_str!("../../../fixtures/games/starter.toml"), &[], Purpose::Play).unwrap();
    let mut scene = bare_table();
    let pieces = setup.lay_out(&mut SeededRng::seeded(2)).unwrap().setup.pieces;
    scene.props.extend(pieces.iter().filter(|piece| setup.terrain.in_play(piece.at)).map(Prop::of_piece));
    scene
}

fn step_beside_a_token(rig: &mut Rig, scene: &mut Scene) -> PieceId {
    let pieces = rig.view().game.pieces.clone();
    let heroes = pieces.iter().filter(|view| view.actions.is_some()).map(|view| &view.piece);
    let tokens = || pieces.iter().map(|view| &view.piece).filter(|piece| piece.id.is_one_sided());
    let pairs = heroes.flat_map(|hero| tokens().map(move |token| (hero, token)));
    let (hero, token) = pairs.min_by_key(|(hero, token)| hero.at.flat_distance_to(token.at) as u32).unwrap();
    let heading = token.at.heading_to(hero.at);
    let moved = scene.prop_mut(hero.id).unwrap();
    moved.at = token.at.step(heading, 42.0);
    moved.heading = heading + std::f64::consts::FRAC_PI_2;
    rig.film(scene);
    token.id
}

#[test]
fn five_presses_lead_from_first_start_to_a_move_that_reveals_what_was_dealt() {
    let mut rig = Rig::filming(&Scene { props: Vec::new(), ..bare_table() }, Arc::new(TempDir::new().unwrap()));
    rig.app().apply(Command::Go(crate::window::command::Place::Table));
    rig.settle();
    rig.press("Starter game");
    rig.snapshot("new-starter");
    rig.press("Print the two pages");
    rig.wait("the pages", |rig| rig.model().kit.as_ref().is_some_and(|kit| kit.pages == 2));
    let mut scene = laid_table();
    rig.film(&scene);
    rig.press("Next: lay the table");
    rig.wait("a table that is ready", |rig| rig.harness.query_by_label("Start").is_some());
    rig.assert_says("Nothing needs measuring");
    rig.press("Start");
    rig.press("Roll");
    rig.wait("the first turn", |rig| rig.view().game.round == 1 || rig.view().pending_roll.is_some());

    let shown = serde_json::to_string(rig.view()).unwrap();
    let deal =
        Recording::open(rig.model().play.as_ref().unwrap().path().unwrap()).unwrap().header.start.secrets.unwrap();
    let is_hidden = |face| !shown.contains(&serde_json::to_string(&PieceKind::Token(face)).unwrap());
    assert!(deal.len() >= 12 && [Face::A, Face::B, Face::C, Face::X].into_iter().all(is_hidden), "{shown}");
    let token = step_beside_a_token(&mut rig, &mut scene);
    rig.wait_for_words(&format!("The token is {:?}", deal[&token]));
}

#[test]
fn a_toy_on_a_card_is_offered_kept_played_with_and_deleted_and_its_picture_is_in_no_recording() {
    let mut scene = bare_table();
    scene.props.extend([Prop::figure(1, Spot::on_table(150.0, 200.0)), Prop::figure(4, Spot::on_table(700.0, 300.0))]);
    let mut rig = Rig::at_table(&scene);
    rig.press("Home");
    rig.press("Our toys");
    rig.enter("The toy's name", "Ted");
    rig.press("Jedi");
    rig.press("Keep this toy");
    rig.enter("The toy's name", "ted");
    rig.press("Keep this toy");
    rig.assert_says("Another toy is called ted");
    rig.press("OK");
    rig.enter("The toy's name", "Rex");
    rig.snapshot("toys");
    rig.press("Keep this toy");

    let mut rig = Rig::at_home(rig.folder.clone());
    rig.press("Practice: no camera or printer");
    rig.press("Starter");
    rig.press("Start");
    let heroes: Vec<_> = rig.view().game.pieces.iter().map(|view| format!("{}: {}", view.name, view.detail)).collect();
    assert!(
        heroes.iter().any(|hero| hero.starts_with("Ted: Jedi")) && heroes.iter().any(|hero| hero.starts_with("Rex")),
        "{heroes:?}"
    );
    rig.play_until(|view| view.can_hint);
    rig.snapshot("game-toys");
    let recording = std::fs::read(rig.model().play.as_ref().unwrap().path().unwrap()).unwrap();
    assert!(recording.len() < 20_000 && str::from_utf8(&recording).is_ok());

    rig.press("Home");
    rig.app().go(crate::window::command::Place::Toys);
    rig.settle();
    for label in ["Ted", "Delete this toy", "Yes, delete it and its picture"] {
        rig.press(label);
    }
    assert_eq!(std::fs::read_dir(rig.folder.path().join("toys")).unwrap().count(), 2);
}

#[test]
fn a_squad_that_is_changed_stays_even_and_a_handicap_adds_a_die() {
    let mut rig = Rig::choosing();
    rig.press("Starter");
    rig.press("One hero fewer for player 1");
    rig.press("Player 2's handicap");
    rig.press("Help: +1 die");
    rig.press("Start");
    let sizes = [0, 1].map(|seat| rig.view().game.pieces.iter().filter(|view| view.seat == Some(seat)).count());
    assert_eq!(sizes, [2, 3]);
    assert_eq!(rig.saved().players["galactic-heroes"].seats[1].handicap, 1);
}

#[test]
fn a_duel_is_shown_and_heard_while_play_goes_on_and_then_the_window_rests() {
    let mut rig = Rig::practising();
    let heard = Rc::new(RefCell::new(Vec::new()));
    let ear = heard.clone();
    rig.app().play_sound = Box::new(move |kind| ear.borrow_mut().push(kind));
    rig.play_until(|view| view.pending_roll.as_ref().is_some_and(|pending| pending.roll.throws.len() == 2));
    rig.assert_says("die, die");
    rig.app().model.play.as_mut().unwrap().performance.stop();
    rig.play_until(|view| view.moments.iter().any(|(_, moment)| moment.duel.is_some()));
    assert!(matches!(heard.borrow().last(), Some(MomentKind::Hit | MomentKind::Miss)), "{heard:?}");
    assert!(!rig.view().buttons.is_empty());
    rig.snapshot_after(40, "game-duel");

    rig.play_until(|view| view.can_hint);
    rig.harness.run_steps(240);
    assert!(rig.harness.try_run().is_ok_and(|steps| steps <= 2), "the window is still awake");

    rig.app().apply(GameCommand::SetEffects { sound: false, motion: false }.into());
    heard.borrow_mut().clear();
    rig.play_until(|view| view.outcome.is_some());
    assert!(heard.borrow().is_empty() && rig.saved().no_motion);
}

#[test]
fn a_finished_game_gives_awards_joins_the_record_and_is_played_again_with_one_press() {
    let mut rig = Rig::practising();
    let first = rig.referee().start().clone();
    rig.play_until(|view| view.outcome.is_some());
    let story = rig.view().story.clone().unwrap();
    assert!(story.awards.len() == 2 && !story.highlights.is_empty());
    story.awards.iter().for_each(|award| rig.assert_says(&award.why));
    rig.press("Again");
    assert!(matches!(rig.app().screen, Screen::Game(_)) && rig.view().outcome.is_none());
    assert_ne!(rig.referee().start().setup.pieces, first.setup.pieces);

    rig.press("Home");
    rig.press("Family record");
    rig.wait_for_words("1 game");
    rig.assert_says(story.awards[0].title);
    rig.snapshot("record");
}

#[test]
fn playing_together_shows_the_clock_and_ends_for_everyone_alike() {
    let mut rig = Rig::choosing();
    rig.press("Starter");
    rig.press("Together");
    rig.press("Start");
    rig.play_until(|view| view.game.round == 2);
    rig.assert_says("Round 2 of");
    rig.snapshot("game-together");
    rig.play_until(|view| view.outcome.is_some());
    assert_ne!(rig.view().outcome.as_ref().unwrap().winners.len(), 1);
    assert!(rig.view().game.round <= rig.view().game.last_round.unwrap());
}
