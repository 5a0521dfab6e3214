//! Turns pass by themselves, and a forgotten step costs one question at most.

use super::*;

#[test]
fn the_next_players_move_ends_the_turn_and_one_undo_takes_back_both() {
    let mut evening = Evening::new();
    evening.put(HAN, (300.0, 500.0)).look();
    let before = evening.referee().game().clone();
    let view = evening.put(JANGO, (1000.0, 750.0)).look();
    assert_eq!((view.game.turn, view.question), (Some(1), None));
    assert_eq!(view.guesses, ["I take that as \"End turn\"."]);
    evening.send(Command::Undo);
    assert_eq!(*evening.referee().game(), before);
}

#[test]
fn nobodys_turn_is_skipped_unasked_and_one_press_says_that_it_was_passed() {
    let mut evening = Evening::new();
    assert!(evening.put(JANGO, (1000.0, 750.0)).look().question.is_some());
    let view = evening.press("Red's turn is over");
    assert_eq!((view.game.turn, view.question, evening.actions_left(JANGO)), (Some(1), None, 1));
}

/// Blue has moved once, and Enemy 51 will have to walk.
fn enemy_far_off() -> Evening {
    let mut evening = Evening::ambushed();
    evening.put(LUKE, (100.0, 60.0)).look();
    evening.put(JANGO, (1000.0, 750.0)).look();
    evening
}

fn ring_of_enemy(evening: &Evening) -> (f64, f64) {
    let at = evening.clone().press("End turn").ghosts.iter().find(|ghost| !ghost.done).unwrap().piece.at;
    (at.x, at.y)
}

#[test]
fn an_enemy_that_is_moved_ends_the_turn_and_then_rolls_its_screen_dice_unasked() {
    let mut evening = enemy_far_off();
    let ring = ring_of_enemy(&evening);
    let view = evening.put(ENEMY, ring).look();
    assert_eq!((view.question, view.automatic, view.needs_press), (None, Some(Command::Roll), false));
    assert!(view.prompt.starts_with("Enemy 51 shoots at"));
}

#[test]
fn a_forgotten_enemy_attack_is_asked_about_once_and_play_then_goes_on() {
    let mut evening = Evening::ambushed();
    evening.put(JANGO, (1000.0, 750.0)).look();
    evening.press("End turn");
    let question = evening.put(HAN, (300.0, 500.0)).look().question.unwrap();
    assert_eq!(question.text, "I saw Han move. First throw the dice: Enemy 51 shoots at Luke.");
    assert_eq!(evening.press("Allow it").game.round, 2);
    evening.put(HAN, (300.0, 650.0)).look();
    assert_eq!(evening.put(JANGO, (1000.0, 600.0)).look().game.turn, Some(1));
    evening.assert_agreed();
}

#[test]
fn a_stunned_hero_who_is_moved_has_recovered_and_so_has_one_who_is_stood_up_before_the_next_turn() {
    let mut evening = Evening::ambushed();
    evening.press("End turn");
    evening.press("End turn");
    evening.send(Command::Verdict(0));
    evening.cover(LUKE).look();
    evening.piece(LUKE).seen = true;
    let mut stood_up = evening.clone();
    assert_eq!(evening.put(LUKE, (250.0, 100.0)).look().question, None);
    evening.assert_told("I take that as \"Recover\". Luke recovers. Luke moves");

    stood_up.look();
    assert_eq!(stood_up.put(JANGO, (1000.0, 750.0)).look().game.turn, Some(1));
    stood_up.assert_told("Luke recovers. I take that as \"End turn\".");
}

#[test]
fn an_enemy_that_is_lifted_off_with_no_roll_may_have_been_caught() {
    let mut evening = Evening::ambushed();
    assert_eq!(evening.pocket(ENEMY).look().question.unwrap().text, "Did Luke catch Enemy 51?");
    assert_eq!(evening.press("Yes").game.seats[0].score, 1);
    evening.assert_agreed();
}

#[test]
fn credits_that_are_pocketed_with_no_action_left_are_won_when_the_next_turn_comes() {
    let mut evening = Evening::new();
    evening.put(LUKE, (270.0, 200.0)).look();
    evening.put(LUKE, BY_THE_TOKEN).turn(TOKEN, Face::C).look();
    assert_eq!(evening.pocket(TOKEN).look().game.seats[0].score, 0);
    evening.put(JANGO, (1000.0, 750.0)).look();
    let view = evening.put(LUKE, (200.0, 200.0)).look();
    assert_eq!((view.game.seats[0].score, view.question, evening.actions_left(LUKE)), (1, None, 0));
}

#[test]
fn a_hero_is_next_to_whoever_arrives_on_its_token_until_either_moves() {
    let can_fight = |view: &View| view.buttons.iter().any(|button| button.label == "Fight Enemy 51");
    let mut evening = Evening::new();
    // Just within reach of the token, whose radius is 2 mm more than the enemy's.
    evening.send(Command::Move { piece: LUKE, to: spot((322.5, 200.0)) });
    evening.send(Command::Answer { piece: TOKEN, face: Face::A });
    assert!(can_fight(&evening.send(Command::Move { piece: ENEMY, to: spot((400.0, 200.0)) })));
    evening.send(Command::Move { piece: LUKE, to: spot((400.0, 277.5)) });
    evening.send(evening.view().corrections[0].command.clone());
    assert!(!can_fight(&evening.view()));
}
