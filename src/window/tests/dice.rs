//! Real dice, from the test throw to a corrected roll.

use egui::Event;
use egui_kittest::kittest::Queryable;

use tablesight_core::geometry::Spot;
use tablesight_core::table::PieceId;
use tablesight_referee::DiceSource;
use tablesight_sim::{CameraEffects, Prop, PropKind, Scene};

use super::player::{GAME_FILE_FIELD, SMALL_GAME};
use super::refereeing::table;
use super::rig::Rig;

fn with_dice(faces: &[u16]) -> Scene {
    let mut scene = table(Spot::on_table(80.0, 210.0), 5);
    scene.look = CameraEffects { noise: 0.0, ..scene.look };
    for (index, &value) in (0..).zip(faces) {
        let at = Spot::on_table(300.0 + 45.0 * f64::from(index), 200.0 + 10.0 * f64::from(value));
        let form = PropKind::Die { value, colour: [236, 234, 226], edge_mm: 16 };
        scene.props.push(Prop::new(PieceId(900 + index), form, at).turned(f64::from(index)));
    }
    scene
}

#[test]
fn a_test_throw_makes_camera_dice_the_usual_and_a_die_that_was_read_is_corrected_with_one_press() {
    let mut rig = Rig::at_table(&with_dice(&[]));
    rig.open_guide();
    rig.press("Step 6: Dice");
    assert!(!rig.saved().camera_dice);
    rig.film(&with_dice(&[5, 2]));
    rig.wait("the test throw", |rig| rig.model().settings.camera_dice);
    rig.snapshot("guide-dice");
    assert!(rig.saved().camera_dice);

    rig.press("Close the guide");
    rig.wait("the guide to stop reading dice", |rig| rig.model().observation.dice.is_none());
    rig.press("New game");
    rig.enter(GAME_FILE_FIELD, SMALL_GAME);
    rig.press("Next: lay the table");
    rig.press("Start");
    assert_eq!(rig.view().dice, DiceSource::Camera);
    rig.wait("the dice that lie there", |rig| rig.model().observation.dice.is_some());
    rig.film(&with_dice(&[5, 2, 6, 3]));
    rig.wait_for_words("Blue: throw 2 dice");
    rig.film(&with_dice(&[5, 2, 6, 3, 4, 1]));
    rig.wait_for_words("Red's turn");

    let die = rig.harness.get_by_label("Red's die shows 6").rect().center();
    rig.harness.event(Event::PointerMoved(die));
    rig.settle();
    rig.snapshot("game-dice");
    rig.press("Make it 1");
    rig.assert_says("Blue's turn");
}

#[test]
fn camera_dice_that_were_chosen_for_one_game_are_ready_for_the_next() {
    let mut rig = Rig::at_table(&with_dice(&[]));
    for (choice, is_usual) in [("Camera dice", true), ("Screen dice", false)] {
        rig.press("Home");
        rig.press("New game");
        rig.enter(GAME_FILE_FIELD, SMALL_GAME);
        rig.press(choice);
        rig.press("Next: lay the table");
        rig.press("Start");
        assert_eq!(rig.saved().camera_dice, is_usual);
    }
}
