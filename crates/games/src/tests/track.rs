//! The erased interface, tried on the test game.

use crate::testing::track::{TRACK, runner, setup};
use crate::{Awaiting, Input, MoveMeaning};

#[test]
fn the_runner_who_is_landed_on_chooses_out_of_turn() {
    let mut game = TRACK.start(&setup()).unwrap();
    for seat in 0..2 {
        game.play(&Input::Rolled(vec![vec![2]])).unwrap();
        let MoveMeaning::Act(action) = game.read_move(&runner(seat, 2)) else { panic!("not read as a move") };
        game.play(&Input::Act(action)).unwrap();
    }
    assert_eq!(game.view().turn, Some(1));
    assert!(matches!(game.awaiting(), Awaiting::Decide { seat: 0, .. }));
}

#[test]
fn a_refused_move_changes_nothing_until_it_is_allowed() {
    let mut game = TRACK.start(&setup()).unwrap();
    game.play(&Input::Rolled(vec![vec![1]])).unwrap();
    let (before, MoveMeaning::Act(action)) = (game.clone(), game.read_move(&runner(0, 5))) else {
        panic!("not a move")
    };
    assert!(game.play(&Input::Act(action.clone())).is_err());
    assert_eq!(game, before);
    game.allow(&Input::Act(action)).unwrap();
    assert_eq!(game.pieces()[0], runner(0, 5));
}
