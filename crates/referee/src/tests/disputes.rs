//! The table and the game disagree, and play goes on.

use tablesight_games::Plan;

use super::*;

#[track_caller]
fn assert_asks(view: &View, words: &[&str]) {
    let question = view.question.as_ref().expect("a question");
    assert!(words.iter().all(|word| question.text.contains(word)), "{}", question.text);
    assert!(labels(&question.buttons).ends_with(&["Allow it", "Put it back", "Undo"]), "{question:?}");
    assert!(!view.buttons.is_empty() && !question.marks.is_empty());
}

#[test]
fn a_move_too_long_can_be_allowed() {
    let mut evening = Evening::new();
    assert_asks(&evening.put(LUKE, (1000.0, 60.0)).look(), &["Luke", "further"]);
    assert!(evening.is_near(LUKE, (200.0, 200.0)));
    evening.press("Allow it");
    assert!(evening.is_near(LUKE, (1000.0, 60.0)) && evening.actions_left(LUKE) == 0);
    evening.assert_agreed();
}

#[test]
fn putting_it_back_shows_a_ghost_and_a_little_off_is_near_enough() {
    let mut evening = Evening::new();
    evening.put(LUKE, (1000.0, 60.0)).look();
    let view = evening.press("Put it back");
    assert_eq!((wanted(&view), view.question), (vec![LUKE], None));
    assert!(evening.put(LUKE, (222.0, 222.0)).look().ghosts[0].done);
    assert!(evening.is_near(LUKE, (222.0, 222.0)) && evening.actions_left(LUKE) == 2);
}

#[test]
fn shortening_a_move_settles_it_without_a_press() {
    let mut evening = Evening::new();
    evening.put(LUKE, (1000.0, 60.0)).look();
    evening.put(LUKE, (400.0, 60.0)).look();
    assert_eq!(evening.actions_left(LUKE), 1);
    evening.assert_agreed();
}

#[test]
fn the_wrong_hero_is_named_and_does_not_stop_the_right_one() {
    let mut evening = Evening::new();
    assert_asks(&evening.put(JANGO, (1000.0, 750.0)).look(), &["Jango", "Red's turn"]);
    evening.put(LUKE, (200.0, 350.0)).look();
    assert_eq!(evening.actions_left(LUKE), 1);
    // A move that was only early counts once its turn comes.
    evening.press("End turn");
    assert_eq!(evening.actions_left(JANGO), 1);
    evening.assert_agreed();
}

#[test]
fn two_moves_made_before_the_camera_saw_either_can_be_allowed() {
    let mut evening = Evening::new();
    assert_asks(&evening.put(LUKE, (200.0, 60.0)).put(HAN, (200.0, 700.0)).look(), &["Luke and Han", "same time"]);
    evening.press("Allow it");
    assert!(evening.is_near(LUKE, (200.0, 60.0)) && evening.is_near(HAN, (200.0, 700.0)));
    assert_eq!(evening.actions_left(HAN), 1);
    assert_eq!(wanted(&evening.send(Command::Undo)), [LUKE, HAN]);
}

#[test]
fn two_moves_that_can_only_have_come_in_one_order_are_just_played() {
    let mut evening = Evening::new();
    evening.put(HAN, (200.0, 650.0)).look();
    evening.put(LUKE, (200.0, 60.0)).put(HAN, (350.0, 650.0)).look();
    assert_eq!((evening.actions_left(HAN), evening.actions_left(LUKE)), (0, 1));
    evening.assert_agreed();
}

#[test]
fn a_sleeve_that_sweeps_three_pieces_makes_no_move() {
    let swept = || {
        let mut evening = Evening::new();
        let view =
            evening.put(LUKE, (270.0, 200.0)).put(TOKEN, (480.0, 210.0)).put(PieceId(101), (670.0, 520.0)).look();
        assert_asks(&view, &["Luke and 2 other pieces", "knocked"]);
        evening
    };
    assert_eq!(wanted(&swept().press("Put it back")), [LUKE, TOKEN, PieceId(101)]);
    let mut evening = swept();
    evening.press("Allow it");
    assert!(evening.is_near(TOKEN, (480.0, 210.0)) && evening.is_near(LUKE, (270.0, 200.0)));
    assert_eq!(evening.actions_left(LUKE), 2);
    evening.assert_agreed();
}

#[test]
fn a_tag_that_cannot_be_read_is_placed_by_hand() {
    let mut evening = Evening::new();
    assert!(evening.cover(HAN).look().notice.unwrap().contains("cannot see Han"));
    assert_asks(&evening.pocket(LUKE).look(), &["cannot find Luke"]);
    assert!(evening.press("Show me where").aiming);
    evening.send(Command::Tap(spot((200.0, 350.0))));
    assert!(evening.is_near(LUKE, (200.0, 350.0)) && evening.actions_left(LUKE) == 1);
    evening.look();
    evening.assert_agreed();
}

#[test]
fn a_token_turned_from_afar_can_be_allowed_and_takes_effect() {
    let mut evening = Evening::new();
    assert_asks(&evening.turn(TOKEN, Face::A).look(), &["token"]);
    assert!(evening.press("Allow it").prompt.contains("Ambush"));
}

#[test]
fn an_enemy_put_down_outside_its_ring_can_be_allowed() {
    let mut evening = Evening::new();
    evening.put(LUKE, BY_THE_TOKEN).turn(TOKEN, Face::A).look();
    assert_asks(&evening.put(ENEMY, (400.0, 380.0)).look(), &["not in the ring"]);
    evening.press("Allow it");
    assert!(evening.is_near(ENEMY, (400.0, 380.0)));
}

#[test]
fn a_nudge_is_not_a_move_and_jitter_is_nothing() {
    let mut evening = Evening::new();
    evening.view();
    let steps = evening.referee().history().steps().count();
    for _ in 0..50 {
        drop(evening.look());
    }
    assert_eq!(evening.referee().history().steps().count(), steps);
    evening.put(LUKE, (212.0, 208.0)).put(JANGO, (990.0, 610.0)).put(TOKEN, (410.0, 200.0)).look();
    assert!(evening.is_near(LUKE, (212.0, 208.0)) && evening.actions_left(LUKE) == 2);
    evening.assert_agreed();
}

#[test]
fn undo_shows_ghosts_and_does_not_see_the_undone_move_again() {
    let mut evening = Evening::ambushed();
    assert_eq!(wanted(&evening.send(Command::Undo)), [LUKE, TOKEN, ENEMY]);
    assert!(matches!(evening.log.last(), Some(Entry::Rewind { .. })));
    assert_eq!((evening.look().question, evening.actions_left(LUKE)), (None, 2));
    evening.pocket(ENEMY).turn(TOKEN, Face::Down).put(LUKE, (210.0, 195.0)).look();
    evening.assert_agreed();
    assert_eq!(wanted(&evening.send(Command::Redo)), [LUKE, ENEMY]);
}

#[test]
fn any_state_can_be_corrected_by_hand_and_that_undone() {
    let mut evening = Evening::new();
    let before = evening.referee().game().clone();
    let stun = evening
        .send(Command::Select(Some(JANGO)))
        .corrections
        .into_iter()
        .find(|button| button.label == "Jango is stunned");
    evening.send(stun.unwrap().command);
    evening.send(Command::Place(figure(HAN, (700.0, 700.0))));
    assert!(evening.is_near(HAN, (700.0, 700.0)) && evening.actions_left(HAN) == 2);
    evening.look();
    evening.assert_agreed();
    evening.send(Command::Undo);
    assert_ne!(*evening.referee().game(), before);
    evening.send(Command::Undo);
    assert_eq!(*evening.referee().game(), before);
}

#[test]
fn a_game_can_be_finished_with_the_camera_gone() {
    let mut evening = Evening::ambushed();
    evening.set_camera_lost(true);
    for turn in 0..2000 {
        let view = evening.view();
        if view.outcome.is_some() {
            return;
        }
        match evening.referee().game().hint() {
            Some(Plan { moves: Some(piece), .. })
                if evening.known(piece.id).unwrap().at.distance_to(piece.at) > 30.0 =>
            {
                evening.send(Command::Move { piece: piece.id, to: piece.at })
            }
            Some(plan) => evening.send(Command::Act(plan.action)),
            None => evening.send(view.buttons[turn % view.buttons.len().min(4)].command.clone()),
        };
    }
    panic!("the game did not end");
}
