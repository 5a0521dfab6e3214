//! Play by moving the pieces, as children really do.

use tablesight_core::table::LootKind;
use tablesight_games::{Icon, Strength};

use super::*;

#[test]
fn moving_a_hero_is_its_move() {
    let mut evening = Evening::new();
    evening.put(LUKE, (200.0, 350.0)).look();
    assert!(evening.is_near(LUKE, (200.0, 350.0)));
    assert_eq!(evening.actions_left(LUKE), 1);
    evening.assert_agreed();
}

#[test]
fn a_token_turned_after_a_move_is_the_flip_and_then_the_enemy_is_asked_for_and_seen() {
    let mut evening = Evening::new();
    evening.put(LUKE, BY_THE_TOKEN).look();
    let view = evening.turn(TOKEN, Face::A).look();
    assert!(view.prompt.contains("enemy figure") && wanted(&view).len() == 1, "{view:?}");
    let view = evening.put(PieceId(53), (420.0, 190.0)).look();
    assert!(evening.is_near(PieceId(53), (420.0, 190.0)));
    assert!(view.ghosts.len() == 1 && view.ghosts[0].done);
    assert_eq!(evening.actions_left(LUKE), 1);
}

#[test]
fn an_enemy_that_pauses_on_its_way_to_its_token_has_not_moved_out_of_turn() {
    let mut evening = Evening::new();
    evening.put(LUKE, BY_THE_TOKEN).turn(TOKEN, Face::A).put(ENEMY, (410.0, 130.0)).look();
    assert!(evening.clone().put(ENEMY, (480.0, 130.0)).look().question.is_some());
    assert_eq!(evening.put(ENEMY, (402.0, 200.0)).look().question, None);
    assert!(evening.is_near(ENEMY, (402.0, 200.0)));
}

#[test]
fn a_move_a_flip_and_an_arrival_may_come_in_one_look() {
    let mut evening = Evening::ambushed();
    assert!(evening.is_near(ENEMY, (410.0, 205.0)));
    evening.assert_agreed();
}

#[test]
fn a_flip_seen_before_its_move_waits_for_it() {
    let mut evening = Evening::new();
    assert!(evening.turn(TOKEN, Face::C).look().question.is_some());
    evening.put(LUKE, BY_THE_TOKEN).look();
    assert_eq!(evening.known(TOKEN).unwrap().kind, PieceKind::Token(Face::C));
    evening.assert_agreed();
}

#[test]
fn each_enemy_in_order_gets_a_ring_that_turns_green_and_then_attacks() {
    let mut evening = Evening::new();
    for (enemy, at) in [(ENEMY, (600.0, 300.0)), (PieceId(52), (650.0, 700.0))] {
        evening.put(enemy, at).look();
        let bring = evening
            .send(Command::Select(Some(enemy)))
            .corrections
            .into_iter()
            .find(|button| button.label.contains("Bring"));
        evening.send(bring.unwrap().command);
    }
    evening.press("End turn");
    let mut view = evening.press("End turn");
    for enemy in [ENEMY, PieceId(52)] {
        assert_eq!(wanted(&view), [enemy]);
        let ring = view.ghosts[0].piece.at;
        let placed = evening.put(enemy, (ring.x + 12.0, ring.y - 9.0)).look();
        assert!(placed.ghosts.iter().any(|ghost| ghost.done && ghost.piece.id == enemy));
        assert!(placed.pending_roll.is_some(), "{}", placed.prompt);
        view = evening.send(Command::Verdict(1));
    }
    assert_eq!((view.game.round, view.game.turn), (2, Some(0)));
}

#[test]
fn a_turn_needs_no_more_presses_than_it_has_choices_and_rolls() {
    let mut evening = Evening::ambushed();
    evening.send(Command::UseTypedDice(true));
    evening.press("Shoot");
    evening.press("Luke won");
    evening.pocket(ENEMY).pocket(TOKEN).look();
    evening.put(HAN, (380.0, 500.0)).look();
    evening.put(HAN, (545.0, 500.0)).look();
    // Han leaves his token alone, which Blue's move shows.
    let view = evening.put(JANGO, (1000.0, 750.0)).look();
    assert_eq!((evening.presses, view.game.turn, view.game.seats[0].score), (2, Some(1), 1));
    evening.assert_agreed();
}

#[test]
fn the_next_action_can_be_pressed_without_first_declining_a_flip() {
    let mut evening = Evening::new();
    evening.put(LUKE, BY_THE_TOKEN).look();
    assert_eq!(evening.press("End turn").game.turn, Some(1));
    assert_eq!(evening.known(TOKEN).unwrap().kind, PieceKind::Token(Face::Down));
}

#[test]
fn an_ambush_or_the_boss_is_inferred_from_the_figure_that_arrives() {
    for (arrival, is_pocketed, words) in [(ENEMY, true, "ambush"), (BOSS, false, "Boss")] {
        let mut evening = Evening::new();
        evening.put(LUKE, BY_THE_TOKEN).look();
        if is_pocketed { evening.pocket(TOKEN) } else { evening.cover(TOKEN) }.look();
        let view = evening.put(arrival, (405.0, 210.0)).look();
        assert!(evening.known(arrival).is_some());
        assert!(view.commentary.iter().any(|note| note.text.contains(words)), "{:?}", view.commentary);
        evening.assert_agreed();
    }
}

#[test]
fn a_pocketed_token_is_asked_about_with_four_picture_buttons_and_not_flipped() {
    let mut evening = Evening::new();
    let view = evening.put(LUKE, BY_THE_TOKEN).pocket(TOKEN).look();
    let icons: Vec<_> = view.buttons.iter().map(|button| button.icon).collect();
    assert_eq!(icons[..4], [Face::A, Face::B, Face::C, Face::X].map(Icon::Token));
    assert_eq!((labels(&view.buttons[4..]), view.question), (vec!["Not flipped"], None));
    // Han's move does not answer it, but is kept until something does.
    assert_eq!(evening.put(HAN, (200.0, 650.0)).look().prompt, "What was on the token?");
    evening.send(Command::Answer { piece: TOKEN, face: Face::C });
    assert!(evening.is_near(HAN, (200.0, 650.0)));
}

#[test]
fn credits_that_are_pocketed_are_picked_up() {
    let mut evening = Evening::new();
    evening.put(LUKE, BY_THE_TOKEN).turn(TOKEN, Face::C).look();
    assert_eq!(evening.pocket(TOKEN).look().game.seats[0].score, 1);
    evening.assert_agreed();
}

#[test]
fn credits_under_a_card_may_have_been_taken_unseen_which_is_said() {
    let mut evening = Evening::new();
    assert_eq!(evening.put(LUKE, BY_THE_TOKEN).turn(TOKEN, Face::C).look().notice, None);
    let notice = evening.cover(TOKEN).look().notice.unwrap();
    assert!(notice.starts_with("I cannot see the ") && notice.contains("press \"Pick up"), "{notice}");
}

#[test]
fn a_token_read_in_the_hand_and_put_down_under_a_new_id_is_still_that_token() {
    let mut evening = Evening::new();
    evening.put(LUKE, BY_THE_TOKEN).pocket(TOKEN).look();
    evening.table.pieces.push(Piece::placed(PieceId(140), PieceKind::Token(Face::C), spot((410.0, 215.0))));
    evening.look();
    assert_eq!(evening.known(TOKEN).unwrap().kind, PieceKind::Token(Face::C));
    evening.assert_agreed();
}

#[test]
fn tokens_keep_their_meaning_when_vision_renumbers_them() {
    let mut evening = Evening::new();
    for piece in evening.table.pieces.iter_mut().filter(|piece| piece.id >= TOKEN) {
        piece.id.0 = 203 - piece.id.0;
    }
    evening.look();
    evening.put(LUKE, BY_THE_TOKEN).turn(PieceId(103), Face::C).look();
    assert_eq!(evening.known(TOKEN).unwrap().kind, PieceKind::Token(Face::C));
    evening.assert_agreed();
}

#[test]
fn moving_two_sticks_at_once_is_two_actions() {
    let mut evening = Evening::new();
    evening.put(LUKE, (650.0, 60.0)).look();
    assert_eq!(evening.actions_left(LUKE), 0);
    evening.assert_agreed();
}

#[test]
fn chips_left_behind_or_piled_in_view_are_out_of_play() {
    let mut evening = Evening::ambushed();
    evening.press("Shoot");
    assert_eq!(wanted(&evening.send(Command::Verdict(0))).len(), 1, "the enemy is to be taken away");
    evening.put(ENEMY, (1400.0, 100.0)).look();
    evening.assert_agreed();
    let progress = evening.referee().history().progress();
    evening.put(TOKEN, (60.0, 700.0)).look();
    let view = evening.turn(TOKEN, Face::Down).look();
    assert_eq!((view.idle.len(), evening.referee().history().progress()), (2, progress));
    evening.assert_agreed();
}

fn scanning() -> Evening {
    let mut evening = Evening::of(&GAME.replace(r#""jedi""#, r#""jedi", scout = true"#), laid_table());
    assert!(evening.press("Scan").frozen);
    evening
}

#[test]
fn a_scan_freezes_the_picture_and_flip_detection_until_the_back_shows_again() {
    let mut evening = scanning();
    assert!(evening.look().frozen, "the token has not been touched yet");
    let view = evening.turn(TOKEN, Face::X).look();
    assert!(view.frozen && view.question.is_none());
    // Everyone knows which tokens the game uses.
    let view = View { needs: Default::default(), ..view };
    assert!(!format!("{view:?}{:?}", evening.log).contains("Token(X)"));
    assert!(!evening.turn(TOKEN, Face::Down).look().frozen);
    assert_eq!(evening.known(TOKEN).unwrap().kind, PieceKind::Token(Face::Down));
    assert!(!serde_json::to_string(&evening.log).unwrap().contains(r#""X""#));
    evening.assert_agreed();
}

#[test]
fn a_scan_does_not_end_at_one_press_while_the_face_shows() {
    let mut evening = scanning();
    evening.turn(TOKEN, Face::X).look();
    assert!(!evening.attempt(Command::GoOn) && evening.view().frozen);
    assert!(!evening.send(Command::GoOn).frozen);
}

#[test]
fn a_scan_that_the_camera_missed_ends_with_the_next_move() {
    let mut evening = scanning();
    assert!(!evening.put(LUKE, (200.0, 350.0)).look().frozen);
    assert!(evening.is_near(LUKE, (200.0, 350.0)));
}

fn carrying_loot() -> Evening {
    let mut table = laid_table();
    let loot = PieceId(110);
    table.pieces.push(Piece::placed(loot, PieceKind::Loot(LootKind::Physical), spot((100.0, 200.0))));
    table.pieces[0].at = spot((50.0, 200.0));
    let mut evening = Evening::of(&GAME.replacen("[[player]]", "with = [\"loot\"]\n[[player]]", 1), table);
    while evening.view().pending_roll.is_some() {
        evening.send(Command::Verdict(0));
    }
    evening.put(loot, (-200.0, 300.0)).look();
    evening
}

#[test]
fn carried_loot_sits_in_the_pile_and_shows_as_a_badge() {
    let mut evening = carrying_loot();
    let luke = evening.view().game.pieces.into_iter().find(|view| view.piece.id == LUKE).unwrap();
    assert!(luke.badges.iter().any(|badge| badge.icon == Icon::Loot), "{luke:?}");
    evening.assert_agreed();
}

#[test]
fn leaving_by_an_edge_is_confirmed_with_a_press() {
    let mut evening = carrying_loot();
    evening.put(LUKE, (-45.0, 200.0)).look();
    let view = evening.pocket(LUKE).look();
    assert_eq!(view.question.unwrap().text, "Is Luke leaving the table?");
    assert!(evening.known(LUKE).is_some());
    assert!(evening.press("Leave").game.seats[0].score > 0);
    evening.assert_agreed();
}

#[test]
fn the_computer_shows_its_move_and_why_and_waits_for_someone_to_make_it() {
    let mut evening = Evening::new();
    evening.send(Command::Seat { seat: 1, computer: Some(Strength::Best) });
    let view = evening.press("End turn");
    assert!(view.prompt.starts_with("The computer") && view.prompt.contains("Jango"), "{}", view.prompt);
    assert_eq!((wanted(&view), wanted(&evening.look())), (vec![JANGO], vec![JANGO]));
    assert!(evening.put(JANGO, (1100.0, 750.0)).look().question.is_some());
    let ring = view.ghosts[0].piece.at;
    evening.put(JANGO, (ring.x + 2.0, ring.y)).look();
    assert_eq!((evening.actions_left(JANGO), evening.view().question), (1, None));
    assert_eq!(evening.send(Command::Undo).game.turn, Some(0), "undo goes back to a person's decision");
}

#[test]
fn only_two_sided_tokens_need_shuffling_to_carry_on() {
    let prompt = |first_token: u32| {
        let mut table = laid_table();
        let tokens = table.pieces.iter_mut().filter(|piece| piece.figure().is_none());
        tokens.zip(first_token..).for_each(|(token, id)| token.id = PieceId(id));
        Evening::of(GAME, table).resume().prompt
    };
    assert!(prompt(TOKEN.0).contains("Shuffle"));
    assert!(!prompt(PieceId::of_one_sided(0).0).contains("Shuffle"));
}
