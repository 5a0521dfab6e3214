//! The board games' own ways of choosing and moving, in practice.

use egui::{Key, Role};
use egui_kittest::kittest::Queryable;

use tablesight_games::{Icon, Shape};

use super::player::GAME_FILE_FIELD;
use super::rig::Rig;

const SMALL_RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games/small-race.toml");

fn playing(title: &str) -> Rig {
    let mut rig = Rig::choosing();
    rig.press(&format!("Play {title}"));
    rig.press("Start");
    rig
}

/// The small race with real dice and cards, at Red's first roll. Blue 3 stands on Red's fourth space.
fn racing() -> Rig {
    let mut rig = Rig::choosing();
    let path = rig.folder.path().join("race.toml");
    let game = std::fs::read_to_string(SMALL_RACE).unwrap();
    let players = "[[player]]\nname = \"Red\"\n[[player]]\nname = \"Blue\"\nsteps = [11, 0]\n";
    std::fs::write(&path, game.replace("\"short\"", "\"short\", \"real-cards\"") + players).unwrap();
    rig.enter(GAME_FILE_FIELD, &path.display().to_string());
    rig.press("Typed dice");
    rig.press("Start");
    rig.press("It shows 6");
    rig.press("It shows 1");
    rig
}

#[test]
fn a_whole_squad_is_in_view_to_choose_from_by_tile_or_by_key() {
    let mut rig = playing("Star Wars Miniatures");
    rig.play_until(|view| view.buttons[0].icon == Icon::Actor);
    let buttons = rig.view().buttons.clone();
    let foot = rig.harness.get_by_label("Undo").rect().top();
    for button in &buttons {
        let tile = rig.harness.get_by_role_and_label(Role::Button, &button.label).rect();
        assert!(tile.bottom() < foot && tile.height() >= 44.0, "{} is at {tile:?}", button.label);
    }
    rig.press(&buttons[1].label);
    assert_eq!(rig.view().game.active, buttons[1].actor);
    rig.assert_says("Or choose another");
    rig.press("Undo");
    rig.harness.key_press(Key::Num1);
    rig.settle();
    assert_eq!(rig.view().game.active, buttons[0].actor);
}

#[test]
fn a_chain_waits_at_each_link_for_a_press_a_drag_or_a_click_on_its_ring() {
    let mut rig = racing();
    rig.press("It shows 3");
    rig.press("Red 1: R2-D2, 6 more");
    let ways: [fn(&mut Rig, egui::Pos2); 3] = [
        |rig, _| rig.press("Move it for me"),
        |rig, ring| rig.drag(rig.place_of("Red 1"), ring),
        |rig, ring| rig.click(ring),
    ];
    for way in ways {
        rig.assert_says("R2-D2! Move Red 1 on 6, to space 9");
        let ring = rig.on_plan(rig.view().ghosts[0].piece.at);
        way(&mut rig, ring);
        rig.assert_says("Blue, roll the die");
        rig.press("Undo");
        if !rig.says("R2-D2! Move") {
            rig.press("Red 1: R2-D2, 6 more");
        }
    }
}

#[test]
fn the_numbers_on_real_cards_are_typed_and_one_that_cannot_be_is_refused() {
    let mut rig = racing();
    rig.press("It shows 4");
    rig.press("Red 1: battle Blue 3");
    let field = "Type the number, from 1 to 9999";
    rig.enter(field, "lots");
    rig.assert_says("from 1 to 9999.");
    rig.enter(field, "85");
    rig.enter(field, "120");
    rig.assert_says("Red has 85 and Blue has 120");
    rig.assert_says("Super Boost! Move Blue 3");
}

#[test]
fn a_click_on_a_space_that_a_whole_planet_could_reach_moves_one_of_its_tokens() {
    let mut rig = racing();
    rig.press("It shows 2");
    let ring = rig.view().game.marks.iter().find_map(|mark| match mark.shape {
        Shape::Ring { centre, .. } => Some(centre),
        _ => None,
    });
    rig.click(rig.on_plan(ring.unwrap()));
    rig.assert_says("Red 1 moves to space 2");
}

#[test]
fn only_the_figures_that_matter_are_named_while_one_of_a_crowd_acts() {
    let mut rig = playing("Star Wars Miniatures");
    rig.play_until(|view| view.buttons[0].icon == Icon::Actor);
    assert_eq!(tablesight_overlay::Overlay::of_play(rig.view()).unnamed, []);
    rig.play_until(|view| view.game.active.is_some());
    let view = rig.view();
    let unnamed = tablesight_overlay::Overlay::of_play(rig.view()).unnamed;
    let matter: Vec<_> = view.buttons.iter().filter_map(|button| button.target).chain(view.game.active).collect();
    assert!(unnamed.len() >= 6 && matter.iter().all(|piece| !unnamed.contains(piece)), "{unnamed:?}");
}

#[test]
fn a_twenty_sided_die_is_typed_as_one_number_and_not_as_two_dice() {
    let mut rig = Rig::choosing();
    rig.press("Play Star Wars Miniatures");
    rig.press("Typed dice");
    rig.press("Start");
    for key in [Key::Num1, Key::Num5, Key::Num2, Key::Enter] {
        rig.harness.key_press(key);
        rig.settle();
    }
    rig.assert_says("Red's die shows 15");
    rig.assert_says("Blue's die shows 2");
}

#[test]
fn camera_dice_are_offered_only_for_games_whose_dice_the_camera_can_read() {
    let mut rig = Rig::choosing();
    rig.press("On the table");
    for (game, is_offered) in
        [("Star Wars Miniatures", false), ("Star Wars Heroscape", false), ("Top Trumps Dash", true)]
    {
        rig.press(&format!("Play {game}"));
        assert_eq!(rig.says("Camera dice"), is_offered, "{game}");
    }
}
