use egui::Key;
use egui_kittest::kittest::Queryable;

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_games::{Strength, registry};
use tablesight_referee::Command;

use super::player::{GAME_FILE_FIELD, MOST_STEPS, SMALL_GAME};
use super::rig::Rig;

/// The hero whose turn it is, and a spot so far from it towards the middle of the table.
fn hero_and_spot(rig: &Rig, mm: f64) -> (PieceId, Spot) {
    let hero = &rig.view().game.pieces.iter().find(|view| view.actions.is_some()).unwrap().piece;
    (hero.id, hero.at.step(hero.at.heading_to(Spot::on_table(390.0, 210.0)), mm))
}

fn drag_to(rig: &mut Rig, id: PieceId, to: Spot) {
    rig.drag(rig.on_plan(rig.piece(id).piece.at), rig.on_plan(to));
}

#[test]
fn a_whole_game_is_played_to_the_winner_then_watched_again() {
    let mut rig = Rig::practising();
    rig.assert_says("Actions left: 2");
    rig.assert_says("Blue's die shows");
    rig.play_until(|view| view.game.dice_result.is_some() || view.outcome.is_some());
    rig.assert_says("'s die shows");
    rig.assert_says(rig.view().game.dice_result.as_ref().unwrap());
    rig.play_until(|view| view.outcome.is_some());
    let outcome = rig.view().outcome.clone().unwrap();
    rig.assert_says("Well done");
    rig.assert_says(&format!("Red: score {}", outcome.scores[0]));

    rig.press("Watch it again");
    rig.harness.key_press(Key::End);
    rig.settle();
    rig.assert_says(&outcome.text);
    rig.press("Home");
    rig.assert_says("Past games");
}

#[test]
fn a_move_is_undone_and_redone_by_button_and_by_key() {
    let mut rig = Rig::practising();
    let before = rig.view().game.clone();
    let (hero, to) = hero_and_spot(&rig, 100.0);
    drag_to(&mut rig, hero, to);
    let after = rig.view().game.clone();
    assert!(rig.piece(hero).piece.at.distance_to(to) < 2.0);
    rig.assert_says("Actions left: 1");
    rig.press("Undo");
    assert_eq!(rig.view().game, before);
    rig.harness.key_press(Key::R);
    rig.settle();
    assert_eq!(rig.view().game, after);
}

#[test]
fn a_move_that_is_too_long_is_put_back_or_allowed() {
    let mut rig = Rig::practising();
    let (hero, to) = hero_and_spot(&rig, 560.0);
    let from = rig.piece(hero).piece.at;
    drag_to(&mut rig, hero, to);
    rig.assert_says(&rig.view().question.as_ref().unwrap().text);
    rig.press("Put it back");
    assert_eq!((rig.piece(hero).piece.at, &rig.view().question), (from, &None));
    drag_to(&mut rig, hero, to);
    rig.harness.key_press(Key::A);
    rig.settle();
    assert!(rig.piece(hero).piece.at.distance_to(to) < 2.0);
}

#[test]
fn a_figure_is_moved_by_its_button_or_by_a_drag_that_just_misses_it() {
    let mut rig = Rig::practising();
    let (hero, to) = hero_and_spot(&rig, 60.0);
    rig.press("Move");
    rig.click(rig.on_plan(to));
    rig.assert_says("Actions left: 1");
    rig.press("Undo");
    let beside = |spot: Spot| Spot::on_table(spot.x, spot.y - 45.0);
    rig.drag(rig.on_plan(beside(rig.piece(hero).piece.at)), rig.on_plan(beside(to)));
    assert!(rig.piece(hero).piece.at.distance_to(to) < 2.0);
}

#[test]
fn hints_and_threats_are_told_on_request() {
    let mut rig = Rig::practising();
    let why = rig.referee().game().hint_by(Strength::Expert, None).unwrap().why;
    assert!(!rig.says(&why));
    rig.press("Hint");
    rig.wait_for_words(&why);
    rig.click(rig.on_plan(Spot::on_table(-45.0, -45.0)));
    rig.assert_says("Nobody could reach that spot");
}

#[test]
fn real_dice_are_tapped_or_keyed_in() {
    let mut rig = Rig::choosing();
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Typed dice");
    rig.press("Start");
    rig.press("It shows 2");
    rig.assert_says("Red's die shows 2");
    for key in [Key::Num1, Key::Num5, Key::Num5] {
        rig.harness.key_press(key);
        rig.settle();
    }
    assert_eq!(rig.view().game.turn, Some(1));
}

#[test]
fn pieces_are_placed_and_added_by_hand_at_no_cost() {
    let mut rig = Rig::practising();
    let (hero, to) = hero_and_spot(&rig, 260.0);
    rig.press("Put right");
    drag_to(&mut rig, hero, to);
    assert!(rig.piece(hero).piece.at.distance_to(to) < 2.0);
    rig.assert_says("Actions left: 2");
    rig.press("Add a piece");
    rig.press("Add Enemy 51");
    rig.click(rig.on_plan(Spot::on_table(400.0, -20.0)));
    rig.click(rig.place_of("Enemy 51"));
    rig.press("Take Enemy 51 out of the game");
    assert!(!rig.says("Enemy 51 on the table"));
}

#[test]
fn an_unfinished_game_is_resumed_in_another_window() {
    let mut rig = Rig::practising();
    rig.play_until(|view| view.game.round == 2);
    let game = rig.view().game.clone();
    let folder = rig.folder.clone();
    assert!(Rig::at_home(folder.clone()).says("being played in another window"));
    drop(rig);
    let mut rig = Rig::at_home(folder);
    rig.assert_says("Unfinished games");
    rig.press("Carry on");
    assert_eq!(rig.view().game, game);
}

#[test]
fn a_game_that_cannot_be_saved_says_so_and_goes_on() {
    let mut rig = Rig::choosing();
    std::fs::write(rig.folder.path().join("games"), "in the way").unwrap();
    rig.press("Start");
    rig.wait_for_words("not being saved");
    rig.play_until(|view| view.can_hint);
}

#[test]
fn players_names_and_computers_are_chosen_and_the_names_remembered() {
    let mut rig = Rig::choosing();
    rig.press("3 players");
    rig.enter("Player 1's name", "Zoë");
    rig.enter("Figure 1's name", "Captain Biscuit");
    rig.press("Loot");
    rig.press("Who is player 3");
    rig.press("Computer: hard");
    rig.press("Start");
    rig.assert_says("Captain Biscuit on the table");
    rig.assert_says("Zoë: score 0");
    assert!(rig.view().game.title.contains("Loot"));
    assert_eq!(rig.view().computers, [(2, Strength::Best)].into());

    let mut rig = Rig::at_home(rig.folder.clone());
    rig.press("Practice: no camera or printer");
    rig.press("Start");
    rig.assert_says("Captain Biscuit on the table");
}

fn painted_words(shape: &egui::Shape) -> String {
    match shape {
        egui::Shape::Text(text) => format!("{}\n", text.galley.text()),
        egui::Shape::Vec(shapes) => shapes.iter().map(painted_words).collect(),
        _ => String::new(),
    }
}

#[test]
fn the_words_of_a_right_to_left_name_are_in_order_on_every_screen_of_a_game() {
    let typed = "אב גד";
    let drawn = "גד אב";
    let check = |rig: &Rig| {
        let painted: String = rig.harness.output().shapes.iter().map(|clipped| painted_words(&clipped.shape)).collect();
        assert!(painted.contains(drawn) && !painted.contains(typed), "{painted}");
    };
    let mut rig = Rig::choosing();
    let path = rig.folder.path().join("ours.toml");
    let game = std::fs::read_to_string(SMALL_GAME).unwrap();
    std::fs::write(&path, game.replace("Nova", &format!("{typed} 1")).replace("Red", &format!("{typed} 2"))).unwrap();
    rig.enter(GAME_FILE_FIELD, &path.display().to_string());
    check(&rig);
    rig.press("Start");
    rig.press("Options");
    check(&rig);
    rig.press("Back to the game");
    for _ in 0..MOST_STEPS {
        check(&rig);
        if rig.view().outcome.is_some() {
            break;
        }
        rig.play_step();
    }
    rig.press("Home");
    check(&rig);
}

#[test]
fn a_faulty_game_file_is_explained_and_the_menu_stays() {
    let mut rig = Rig::choosing();
    let path = rig.folder.path().join("ours.toml");
    std::fs::write(&path, std::fs::read_to_string(SMALL_GAME).unwrap().replace("jedi", "jedy")).unwrap();
    rig.enter(GAME_FILE_FIELD, &path.display().to_string());
    rig.assert_says("jedy");
    rig.assert_says("Players");
}

#[test]
fn every_game_in_the_registry_is_played_in_the_same_screens() {
    for rules in registry::GAMES {
        let mut rig = Rig::choosing();
        rig.press(&format!("Play {}", rules.menu(&[]).title));
        rig.press("Start");
        assert_eq!(rig.referee().start().setup.rules, rules.name());
        for seat in 0..rig.view().game.seats.len() {
            rig.app().apply(Command::Seat { seat, computer: Some(Strength::Random) }.into());
        }
        rig.settle();
        for _ in 0..40 {
            if rig.view().outcome.is_none() {
                rig.play_step();
            }
        }
        assert!(
            rig.referee().history().progress() >= 10 || rig.view().outcome.is_some(),
            "{}: {:#?}",
            rules.name(),
            rig.view()
        );
    }
}

#[test]
fn an_enemy_that_walks_by_itself_leaves_an_arrow_until_it_is_undone() {
    let mut rig = Rig::practising();
    rig.press("Put right");
    rig.press("Add a piece");
    rig.press("Add Enemy 51");
    rig.click(rig.on_plan(Spot::on_table(390.0, 460.0)));
    rig.press("Back to the game");
    let enemy = PieceId::of_figure(51);
    let trails = |rig: &Rig| rig.model().play.as_ref().unwrap().trails.clone();
    let from = rig.piece(enemy).piece.at;
    rig.press("End turn");
    assert!(trails(&rig).is_empty());
    rig.press("End turn");
    assert_eq!(trails(&rig), [[from, rig.piece(enemy).piece.at]]);
    rig.press("Undo");
    assert!(trails(&rig).is_empty());
}

#[test]
fn a_hint_leaves_the_last_choice_in_view() {
    let mut rig = Rig::choosing();
    rig.press("Start");
    rig.play_until(|view| view.can_hint);
    rig.press("Hint");
    let last = rig.harness.get_by_label("End turn").rect();
    let oldest = &rig.view().commentary[0].text;
    assert!(last.bottom() <= rig.harness.get_by_label(oldest).rect().top(), "{last:?}");
}
