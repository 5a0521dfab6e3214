//! Throws become play.

use tablesight_core::geometry::{GameFromVision, VisionSpot};

use super::*;

const WHITE: [u8; 3] = [230; 3];
const RED: [u8; 3] = [190, 30, 30];

impl Evening {
    fn with_camera_dice(mut self) -> Self {
        self.send(Command::UseCameraDice);
        self.look();
        self
    }

    /// In a row from that place, each somewhere new.
    fn land(&mut self, faces: &[u16], (x, y): (f64, f64), colour: [u8; 3]) -> &mut Self {
        for &value in faces {
            let at = VisionSpot::on_table(x + self.errors.between(-60.0, 60.0), y + self.errors.between(-60.0, 60.0));
            self.dice.push(SeenDie { at, value, sure: true, colour, edge_px: 17.0 });
        }
        self
    }

    fn throw(&mut self, faces: &[u16]) -> View {
        self.land(faces, (420.0, 330.0), WHITE).look()
    }

    fn gather(&mut self) -> View {
        self.dice.clear();
        self.look()
    }
}

/// Luke has one action left, and is next to Enemy 51. Han can reach nobody.
fn ambushed() -> Evening {
    Evening::ambushed().with_camera_dice()
}

#[test]
fn players_roll_for_who_goes_first_in_seat_order_and_dice_that_lay_there_are_no_throw() {
    let table = laid_table();
    let mut start = start_on(GAME, &table);
    start.set_dice(DiceSource::Camera);
    let mut evening = Evening::starting(start, table);
    evening.land(&[6, 6], (100.0, 700.0), RED);
    evening.resume();
    evening.look();
    assert!(evening.look().prompt.ends_with("Red: throw 2 dice."));
    assert!(evening.throw(&[1, 2]).prompt.ends_with("Blue: throw 2 dice."));
    assert!(!evening.throw(&[3, 4]).needs_press);
    evening.assert_told("The rolls are 3 and 7. Blue goes first.");
}

#[test]
fn a_throw_chooses_the_attack_with_the_better_odds_and_one_undo_takes_it_all_back() {
    let mut evening = ambushed();
    let before = evening.referee().game().clone();
    assert_eq!(evening.throw(&[6, 2, 1]).prompt, "Luke fights Enemy 51. Enemy 51: throw 2 dice.");
    let view = evening.throw(&[4, 3]);
    evening.assert_told(
        "I take that as \"Fight Enemy 51\". Luke fights Enemy 51. Luke rolls 6, 2 and 1; Enemy 51 rolls 4 and 3.",
    );
    assert_eq!((view.game.seats[0].score, view.question), (1, None));
    evening.send(Command::Undo);
    evening.look();
    assert_eq!(*evening.referee().game(), before);
}

#[test]
fn dice_may_come_a_few_at_a_time_out_of_order_at_once_in_two_colours_or_be_shared() {
    let ways: [fn(&mut Evening); 4] = [
        |evening| _ = [&[6][..], &[2, 1], &[4], &[3]].map(|faces| evening.throw(faces)),
        |evening| _ = [&[4, 3][..], &[6, 2, 1]].map(|faces| evening.throw(faces)),
        |evening| _ = evening.land(&[4, 3], (400.0, 330.0), RED).throw(&[6, 2, 1]),
        |evening| {
            evening.throw(&[6, 2, 1]);
            evening.dice.truncate(1);
            evening.throw(&[4, 3]);
        },
    ];
    for way in ways {
        let mut evening = ambushed();
        way(&mut evening);
        evening.assert_told("Luke rolls 6, 2 and 1; Enemy 51 rolls 4 and 3.");
    }
}

#[test]
fn dice_that_are_pushed_swept_aside_or_uncovered_are_no_throw() {
    let mut evening = ambushed();
    evening.throw(&[6, 2, 1]);
    evening.dice[0].at.x += 20.0;
    evening.look();
    evening.dice.iter_mut().for_each(|die| die.at.y += 200.0);
    evening.look();
    let covered = std::mem::take(&mut evening.dice);
    evening.look();
    evening.dice = covered;
    assert_eq!(evening.look().pending_roll.unwrap().entered, [vec![6, 2, 1], vec![]]);
}

#[test]
fn the_die_that_is_picked_up_is_the_one_rerolled_and_gathering_keeps_them() {
    let mut evening = ambushed();
    evening.throw(&[4, 2, 1]);
    assert!(!evening.throw(&[5, 3]).needs_press);
    let mut keeping = evening.clone();
    keeping.gather();
    keeping.assert_told("5 beats 4. Enemy 51 is safe.");

    evening.dice.remove(1);
    evening.look();
    assert_eq!(evening.throw(&[6]).game.dice[0].faces, [4, 6, 1]);
    evening.assert_told("Red captures Enemy 51.");
}

#[test]
fn a_die_that_may_be_rerolled_and_moves_but_shows_the_same_is_asked_about() {
    let mut evening = ambushed();
    evening.throw(&[4, 2, 1]);
    evening.throw(&[5, 3]);
    evening.dice[4].at.x += 20.0;
    assert_eq!(evening.look().question, None, "the enemy has no reroll");
    evening.dice[2].at.x += 20.0;
    evening.look();
    assert_eq!(evening.look().question.unwrap().text, "Did you throw that die again? It still shows 1.");

    let [mut pushed, mut gathered] = [evening.clone(), evening.clone()];
    evening.press("Yes, we threw it");
    evening.assert_told("It shows 1. 5 beats 4. Enemy 51 is safe.");
    assert_eq!(gathered.gather().question, None);
    gathered.assert_told("5 beats 4. Enemy 51 is safe.");
    pushed.press("No, it was pushed");
    assert_eq!(pushed.look().question, None);
    pushed.dice.remove(2);
    assert_eq!(pushed.throw(&[6]).game.dice[0].faces, [4, 2, 6]);
}

#[test]
fn a_die_in_doubt_is_asked_about_alone_and_never_guessed() {
    let mut evening = ambushed();
    evening.throw(&[6, 2, 1]);
    evening.land(&[4, 3], (420.0, 330.0), RED).dice[4].sure = false;
    let question = evening.look().question.unwrap();
    assert!(
        question.close_up.unwrap().flat_distance_to(evening.dice[4].at.in_frame(&GameFromVision::identity())) < 1.0
    );
    assert!(!evening.story().contains("rolls 6"));
    let mut thrown_again = evening.clone();
    evening.press("5");
    evening.assert_told("Enemy 51 rolls 5 and 4.");
    thrown_again.dice.pop();
    assert_eq!(thrown_again.throw(&[1]).question, None);
    thrown_again.assert_told("Enemy 51 rolls 4 and 1.");
}

#[test]
fn one_press_corrects_a_die_even_after_a_reroll_and_the_result_follows() {
    let mut evening = ambushed();
    evening.throw(&[4, 2, 1]);
    evening.throw(&[5, 3]);
    evening.dice.remove(2);
    assert_eq!(evening.throw(&[6]).game.seats[0].score, 1);
    let view = evening.send(Command::CorrectDie { throw: 0, die: 2, face: 3 });
    assert_eq!((view.game.seats[0].score, &view.game.dice[0].faces[..]), (0, &[4, 2, 3][..]));
    assert_eq!(evening.send(Command::CorrectDie { throw: 1, die: 0, face: 1 }).game.seats[0].score, 1);
    assert!(!evening.attempt(Command::CorrectDie { throw: 2, die: 0, face: 1 }));
    evening.put(HAN, (300.0, 500.0)).look();
    assert!(!evening.attempt(Command::CorrectDie { throw: 0, die: 0, face: 1 }));
}

#[test]
fn the_nearest_target_is_meant_and_a_close_call_is_asked() {
    let mut evening = ambushed();
    evening.send(Command::Place(figure(PieceId(52), (350.0, 440.0))));
    evening.put(PieceId(52), (350.0, 440.0)).look();
    let mut close = evening.clone();
    assert!(evening.land(&[1, 1, 1], (350.0, 560.0), WHITE).look().prompt.starts_with("Luke shoots at Enemy 52."));
    close.land(&[6, 1, 1], (0.0, 0.0), WHITE);
    close
        .dice
        .iter_mut()
        .zip(0..)
        .for_each(|(die, index)| die.at = VisionSpot::on_table(360.0 + 20.0 * f64::from(index), 322.0));
    assert_eq!(close.look().question.unwrap().text, "What are those dice for?");
    close.press("Shoot Enemy 52");
    close.throw(&[2, 2]);
    close.assert_told("Red captures Enemy 52.");
}

#[test]
fn the_enemys_dice_end_a_forgotten_turn_and_a_stunned_heros_throw_recovers_it() {
    let mut evening = ambushed();
    evening.press("End turn");
    evening.put(JANGO, (1000.0, 450.0)).look();
    evening.throw(&[6, 6]);
    evening.throw(&[1, 1, 1]);
    evening.assert_told("I take that as \"End turn\". Round 1: Enemy turn.");
    evening.assert_told("Luke is stunned.");
    evening.gather();
    evening.throw(&[6, 5, 5]);
    evening.throw(&[2, 1]);
    evening.assert_told("Luke recovers. I take that as \"Fight Enemy 51\".");
}

#[test]
fn a_stray_die_of_another_colour_does_not_turn_an_escape_into_another_roll() {
    let mut evening = Evening::new().with_camera_dice();
    for (id, at) in [(ENEMY, (260.0, 200.0)), (HAN, (450.0, 500.0))] {
        evening.send(Command::Place(figure(id, at)));
        evening.put(id, at).look();
    }
    evening.put(HAN, (550.0, 500.0)).turn(PieceId(101), Face::X).look();
    evening.put(HAN, (600.0, 500.0)).look();
    evening.land(&[3], (900.0, 200.0), RED).look();
    // Luke could fight with three.
    evening.throw(&[6, 1]);
    evening.assert_told("Han rolls 6 and 1");
}

#[test]
fn too_many_dice_are_said_not_to_fit_and_a_die_that_was_missed_can_be_tapped_in() {
    let mut evening = ambushed();
    evening.press("Fight");
    assert!(evening.throw(&[1, 2, 3, 4]).notice.unwrap().starts_with("Those 4 dice do not fit"));
    evening.gather();
    evening.throw(&[6, 5]);
    assert!(evening.send(Command::Die(4)).prompt.ends_with("Enemy 51: throw 2 dice."));
    evening.throw(&[1, 2]);
    evening.assert_told("Luke rolls 6, 5 and 4");
}

#[test]
fn dice_beside_an_enemy_are_its_own_thrown_first_and_not_those_of_a_hero_far_away() {
    let mut evening = ambushed();
    evening.send(Command::Place(figure(PieceId(52), (200.0, 680.0))));
    evening.put(PieceId(52), (200.0, 680.0)).look();
    let prompt_after = |place| evening.clone().land(&[1, 2], place, WHITE).look().prompt;
    assert_eq!(prompt_after((470.0, 200.0)), "Luke fights Enemy 51. Luke: throw 3 dice.");
    assert_eq!(prompt_after((270.0, 600.0)), "Han shoots at Enemy 52. Enemy 52: throw 2 dice.");
}

#[test]
fn a_shadow_that_falls_on_the_attackers_dice_does_not_throw_them_again() {
    let mut evening = ambushed();
    evening.throw(&[6, 2, 1]);
    evening.dice[0].colour = [140, 135, 128];
    evening.land(&[4, 3], (420.0, 330.0), RED).look();
    evening.assert_told("Luke rolls 6, 2 and 1; Enemy 51 rolls 4 and 3.");
}
