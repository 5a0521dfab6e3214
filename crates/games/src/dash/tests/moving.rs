//! The board, the die, action spaces, sharing, the ladder and the end.

use super::super::course::{Course, SpaceEffect};
use super::*;

#[test]
fn d1_our_board_has_52_spaces_eight_action_spaces_and_five_rungs_a_ladder() {
    let course = Course::ours();
    assert_eq!((course.ring.len(), course.lanes.len(), course.board.cell_mm), (52, 4, 50.0));
    for (seat, lane) in course.lanes.iter().enumerate() {
        assert_eq!((lane.cells[1], lane.base, lane.falcon()), (course.ring[13 * seat], 52, 58));
        let with =
            |effect| (0..=58).filter(|step| course.effect(lane.cells[*step]) == Some(effect)).collect::<Vec<_>>();
        assert_eq!((with(SpaceEffect::Jump), with(SpaceEffect::Attack)), (vec![4, 17, 30, 43], vec![9, 22, 35, 48]));
    }
}

#[test]
fn no_two_spaces_of_our_board_overlap() {
    let board = Course::ours().board;
    for (a, b) in (0..board.cells().len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        assert!(
            board.centre(a).distance_to(board.centre(b)) >= (board.width_mm(a) + board.width_mm(b)) / 2.0,
            "{a} {b}"
        );
    }
}

#[test]
fn two_to_four_players_begin_with_four_tokens_on_their_planets() {
    for seats in 2..=4 {
        let game = game_of(&registry::built_in("dash", &[], Some(seats)).unwrap());
        assert_eq!(game.steps.iter().flatten().collect::<Vec<_>>(), vec![&0; 4 * seats]);
    }
    assert!([1, 5].iter().all(|seats| registry::built_in("dash", &[], Some(*seats)).is_err()));
}

#[test]
fn d2_the_highest_roll_starts_ties_roll_again_and_play_goes_clockwise() {
    let mut game = game_of(&setup_of("", &[&[0], &[0], &[0]]));
    assert_eq!(game.roll(&[2, 5, 5]).throwers(), [1, 2]);
    assert!(game.roll(&[1, 3]).is_to_roll(2));
    assert!(game.go(1, GREEN).is_to_roll(0));
    assert_eq!((game.go(1, RED).round, game.go(1, BLUE).round), (1, 2));
}

#[test]
fn leaving_the_planet_counts_as_one_step() {
    assert_eq!(race(&[&[0], &[0]]).go(1, RED).at(RED), 1);
    assert_eq!(race(&[&[0], &[0]]).go(5, RED).at(RED), 5);
}

#[test]
fn any_token_may_leave_its_planet_at_any_time() {
    assert_eq!(race(&[&[20, 0, 0, 54], &[0]]).roll(&[2]).movers(), [0, 1, 2, 3]);
}

#[test]
fn d2_a_six_earns_nothing_extra() {
    assert!(race(&[&[0], &[0]]).go(6, RED).is_to_roll(1));
}

#[test]
fn d2_a_player_must_move_if_any_token_can_and_otherwise_passes() {
    let mut game = race(&[&[13], &[1, 1]]);
    assert_eq!(game.clone().roll(&[2]).check(&Action::Pass), Err(Reason::CannotPass));
    assert!(game.roll(&[1]).movers().is_empty());
    assert!(game.give(Input::Act(Action::Pass)).is_to_roll(1));
}

#[test]
fn r2_d2_moves_that_token_six_more_and_d3_starts_no_battle() {
    let mut game = race(&[&[1], &[5]]);
    assert_eq!(game.go(3, RED).at(RED), 4);
    assert_eq!(game.carry().at(RED), 10);
    assert!(game.is_to_roll(1));
}

#[test]
fn c_3po_sends_a_chosen_opponent_back_six_and_d3_starts_no_battle() {
    let mut game = race(&[&[8, 2], &[20], &[11]]);
    assert_eq!(game.go(1, RED).movers(), [BLUE, GREEN]);
    assert_eq!((game.pick(BLUE).at(BLUE), game.at(GREEN)), (14, 11));
    assert!(game.is_to_roll(1));
}

#[test]
fn d6_c_3po_is_compulsory_reaches_a_ladder_base_and_spares_ladders_and_planets() {
    let mut game = race(&[&[8], &[52, 53, 0, 58]]);
    assert_eq!(game.go(1, RED).movers(), [BLUE]);
    assert_eq!(game.check(&Action::Pass), Err(Reason::CannotPass));
    let refusal = game.check(&Action::SendBack { token: BLUE + 1, to: 47, at: None }).unwrap_err();
    assert_eq!(refusal, Reason::Safe(BLUE + 1));
    assert_eq!(game.explain(&refusal).0, "Blue 6 is safe on rung 1.");
}

#[test]
fn d6_c_3po_does_nothing_with_no_opponent_on_the_loop() {
    assert!(race(&[&[8], &[0, 55]]).go(1, RED).is_to_roll(1));
}

#[test]
fn d6_a_token_sent_back_stays_on_its_start_but_beyond_it_goes_to_its_planet() {
    assert_eq!([7, 6, 1].map(|step| race(&[&[8], &[step]]).go(1, RED).pick(BLUE).at(BLUE)), [1, 0, 0]);
}

#[test]
fn d4_stopping_short_on_an_action_space_uses_it() {
    assert_eq!(race(&[&[1, 5, 5], &[0]]).go(4, RED).carry().at(RED), 10);
}

#[test]
fn d4_being_sent_back_or_jumping_onto_an_action_space_does_nothing() {
    let mut game = race(&[&[8], &[10]]);
    assert!(game.go(1, RED).pick(BLUE).is_to_roll(1) && game.at(BLUE) == 4);
    // The jump from 4 to 10 stops short, on C-3PO.
    let mut game = race(&[&[1, 10, 10], &[20]]);
    assert!(game.go(3, RED).carry().is_to_roll(1) && game.at(RED) == 9);
}

#[test]
fn two_tokens_of_one_colour_share_a_space_without_a_battle() {
    let mut game = race(&[&[1, 3], &[0]]);
    assert!(game.go(2, RED).is_to_roll(1) && game.at(RED) == 3);
}

#[test]
fn a_token_stops_one_short_of_a_full_space() {
    assert_eq!(race(&[&[1, 7, 7], &[0]]).go(6, RED).at(RED), 6);
}

#[test]
fn a_token_sent_back_stops_one_short_of_a_full_space() {
    assert_eq!(race(&[&[8], &[11, 5, 5]]).go(1, RED).pick(BLUE).at(BLUE), 6);
}

#[test]
fn a_full_space_is_jumped_over_and_counted() {
    assert_eq!(race(&[&[1, 3, 3], &[0]]).go(5, RED).at(RED), 6);
}

#[test]
fn d8_any_two_tokens_block_and_a_move_keeps_shortening_even_to_nothing() {
    let blocked = |from| race(&[&[from, 15, 16, 16], &[2]]);
    assert_eq!(blocked(12).go(4, RED).at(RED), 14);
    assert!(!blocked(14).roll(&[2]).movers().contains(&RED));
}

#[test]
fn d8_rungs_fill_up_but_planets_and_the_falcon_do_not() {
    assert_eq!(race(&[&[52, 55, 55], &[0]]).go(3, RED).at(RED), 54);
    assert_eq!(race(&[&[57, 58, 58, 1], &[58, 58, 0]]).go(1, RED).at(RED), 58);
    assert_eq!(race(&[&[8], &[3, 0, 0, 0]]).go(1, RED).pick(BLUE).at(BLUE), 0);
}

#[test]
fn a_token_carries_on_past_its_own_base_up_its_own_ladder() {
    let mut game = race(&[&[50], &[37]]);
    assert_eq!(game.go(5, RED).place(RED, 55), "rung 3");
    assert_eq!((game.at(RED), game.go(5, BLUE).at(BLUE)), (55, 42));
    assert_eq!(game.place(BLUE, 42), "space 3");
}

#[test]
fn the_falcon_needs_an_exact_roll_and_too_high_a_roll_bounces() {
    assert_eq!([2, 3, 4, 5, 6].map(|face| race(&[&[55, 0], &[0]]).go(face, RED).at(RED)), [57, 58, 57, 56, 55]);
}

#[test]
fn d9_boosts_and_jumps_enter_the_ladder_and_bounce_but_never_below_the_first_rung() {
    assert_eq!(race(&[&[50], &[39]]).go(2, RED).caller_wins().at(RED), 54);
    let lane = &Course::ours().lanes[0];
    assert_eq!([lane.ahead(49, 6), lane.ahead(57, 6), lane.ahead(57, 10)], [55, 53, 53]);
}

#[test]
fn d9_finished_tokens_stay() {
    assert_eq!(race(&[&[58, 3], &[0]]).roll(&[2]).movers(), [1]);
}

#[test]
fn the_first_player_with_every_token_in_the_falcon_wins() {
    assert_eq!(race(&[&[56, 58, 58, 57], &[0]]).go(2, RED).winners(), None);
    assert_eq!(race(&[&[56, 58, 58, 58], &[0]]).go(2, RED).winners(), Some(vec![0]));
}

#[test]
fn d13_a_round_limit_ranks_finished_tokens_and_then_progress() {
    let ends = |red: &[LaneStep], blue: &[LaneStep]| {
        race_with("[house]\nround_limit = 1", &[red, blue]).go(1, RED).go(1, BLUE).winners()
    };
    assert_eq!(ends(&[0, 58], &[50, 50]), Some(vec![0]));
    assert_eq!(ends(&[0, 5], &[0, 6]), Some(vec![1]));
    assert_eq!(ends(&[0, 5], &[0, 5]), Some(vec![0, 1]));
    assert_eq!(race(&[&[0], &[0]]).go(1, RED).go(1, BLUE).winners(), None);
}
