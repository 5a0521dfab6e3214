//! Dice on screen and on the table.

use super::*;

fn attacking(real_dice: bool) -> Evening {
    let mut evening = Evening::ambushed();
    evening.send(Command::UseTypedDice(real_dice));
    evening.press("Fight");
    evening
}

#[test]
fn redo_and_rolling_again_both_keep_the_same_rolls() {
    let mut evening = attacking(false);
    let rolled = evening.press("Roll").game;
    assert!(!rolled.dice.is_empty());
    assert_ne!(evening.send(Command::Undo).game, rolled);
    assert_eq!(evening.send(Command::Redo).game, rolled);
    evening.send(Command::Undo);
    evening.press("Fight");
    assert_eq!(evening.press("Roll").game, rolled);
}

#[test]
fn real_dice_are_tapped_one_by_one_and_a_reroll_is_advised_and_the_result_explained() {
    let mut evening = attacking(true);
    assert!(!evening.attempt(Command::Die(7)));
    evening.press("6");
    assert_eq!(evening.send(Command::Undo).pending_roll.unwrap().entered.concat(), [0_u16; 0]);
    let view = ["4", "1", "3", "5", "2"].map(|face| evening.press(face))[4].clone();
    let advised: Vec<_> = view.buttons.iter().filter(|button| button.advised).collect();
    assert_eq!(labels(advised), ["Reroll the 1"]);
    evening.press("Reroll the 1");
    assert!(evening.press("6").game.dice_result.unwrap().contains("6 beats 5"));
}

#[test]
fn with_real_dice_it_is_enough_to_say_who_won() {
    assert_eq!(attacking(true).press("Luke won").game.seats[0].score, 1);
}

#[test]
fn a_hint_and_threats_are_shown_on_request() {
    let mut evening = Evening::ambushed();
    assert!(evening.view().advice.is_empty());
    assert!(evening.send(Command::Hint).advice[0].contains('%'));
    evening.send(Command::Hint);
    assert!(evening.send(Command::Tap(spot((500.0, 400.0)))).advice[0].contains("Enemy 51"));
}
