//! Reading the tokens on a table, and what is drawn over it.

use tablesight_core::geometry::Spot;
use tablesight_core::table::Piece;

use super::*;

fn standing(game: &Dash, token: Token, step: LaneStep) -> Piece {
    Piece { at: game.board.centre(game.position().lane(token).cells[step]), ..game.piece(token) }
}

fn labels(game: &Dash) -> Vec<String> {
    let rings = game.view().marks.into_iter().filter(|mark| matches!(mark.shape, Shape::Ring { .. }));
    rings.map(|mark| mark.label).collect()
}

#[test]
fn marks_show_where_each_token_would_land_and_what_happens_there() {
    let mut game = race(&[&[0, 1, 6, 12], &[2]]);
    assert_eq!(labels(game.roll(&[3])), ["to space 3", "R2-D2, 6 more", "then here", "C-3PO", "battle Blue 5"]);
    assert_eq!(labels(game.pick(3)), ["Battle!"]);
    assert_eq!(labels(game.give(Input::Verdict(1))), ["to space 25"]);
}

#[test]
fn a_token_put_on_the_right_space_is_the_move_and_a_miscount_is_explained() {
    let mut game = race(&[&[1], &[0]]);
    assert_eq!(game.read_move(&standing(&game, RED, 6)), MoveMeaning::Stray(Reason::RollFirst));
    game.roll(&[5]);
    let verdict = |token, step| match game.read_move(&standing(&game, token, step)) {
        MoveMeaning::Act(action) => game.check(&action).map_err(|why| game.explain(&why).0),
        other => panic!("{other:?}"),
    };
    assert_eq!(verdict(RED, 6), Ok(()));
    assert_eq!(verdict(RED, 7), Err("Red 1 should end on space 6.".into()));
    assert_eq!(verdict(BLUE, 5), Err("It is Red's turn, so move one of Red's tokens.".into()));
    assert_eq!(game.read_move(&standing(&game, RED, 1)), MoveMeaning::Nudge);
}

#[test]
fn a_token_taken_straight_to_the_end_of_its_jump_is_read_as_landing_on_r2_d2() {
    let mut game = race(&[&[1], &[0]]);
    game.roll(&[3]);
    assert_eq!(
        game.read_move(&standing(&game, RED, 10)),
        MoveMeaning::Act(Action::Move { token: RED, to: 4, at: None })
    );
}

#[test]
fn a_token_between_two_spaces_gets_a_question() {
    let mut game = race(&[&[1], &[0]]);
    game.roll(&[5]);
    let between = Piece { at: standing(&game, RED, 6).at.lerp(standing(&game, RED, 7).at, 0.52), ..game.piece(RED) };
    assert!(matches!(game.read_move(&between), MoveMeaning::Unsure { question, .. } if question.contains("space 6")));
}

#[test]
fn tokens_that_share_a_place_stand_a_toppers_width_apart() {
    for steps in [[0; 4], [58; 4], [5, 5, 6, 6]] {
        let pieces = race(&[&steps, &steps, &steps, &steps]).pieces();
        for (a, b) in (0..16).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(pieces[a].at.distance_to(pieces[b].at) > 24.0, "{steps:?}: {a} and {b}");
        }
    }
}

#[test]
fn without_toppers_the_race_runs_from_the_die_and_a_tap() {
    let mut game = game_of(&registry::built_in("dash", &["untagged".into()], None).unwrap());
    assert!(game.pieces().is_empty() && game.view().pieces.len() == 8);
    assert_eq!(game.roll(&[6, 1]).roll(&[4]).offers()[0].gesture, Gesture::Select(game.piece(RED).id));
    assert_eq!(game.pick(RED).carry().at(RED), 10);
}

#[test]
fn the_table_check_names_each_token_that_is_not_on_its_planet() {
    let mut setup = setup_of("", &[&[0, 0], &[0, 0]]);
    setup.pieces.retain(|piece| piece.figure() != Some(6));
    let checks: Vec<_> = setup.inspect().unwrap().into_iter().map(|check| (check.ok, check.text)).collect();
    assert_eq!(checks, [(true, "Red's tokens are ready.".into()), (false, "Put Blue 6 on its planet.".into())]);
}

#[test]
fn before_the_game_a_token_off_the_board_is_shown_where_it_stands() {
    let mut setup = setup_of("", &[&[0], &[0]]);
    setup.pieces[0].at = Spot::on_table(-200.0, 40.0);
    assert_eq!(setup.advise().unwrap().pieces[0].piece.at, setup.pieces[0].at);
}

#[test]
fn tokens_keep_their_spaces_when_the_corners_are_clicked_again() {
    let mut game = race(&[&[20], &[0]]);
    let board_corners = game.board.bounds().map(|corner| Spot::on_table(900.0 - corner.y, corner.x)).into();
    let moved = Amendment::Remeasure { stick: USUAL_STICK, terrain: Default::default(), board_corners };
    for fact in game.amend(&moved).iter() {
        game.evolve(fact);
    }
    assert_eq!(game.same_cell(&game.piece(RED), &standing(&game, RED, 20)), Some(true));
    assert!(game.amend(&moved).is_empty());
}

#[test]
fn a_tap_on_a_space_says_who_could_land_there() {
    let game = race(&[&[1], &[2]]);
    let threats = game.threats(standing(&game, RED, 18).at);
    assert_eq!(threats.iter().map(|threat| &threat.text).collect::<Vec<_>>(), ["Blue 5 lands here with a 3."]);
}

#[test]
fn facts_about_things_that_do_not_exist_change_nothing() {
    let before = race(&[&[1], &[2]]);
    let facts = [
        r#"{"moved":{"token":99,"to":1,"at":{"x_mm":0,"y_mm":0},"how":"die"}}"#,
        r#"{"moved":{"token":0,"to":999,"at":{"x_mm":0,"y_mm":0},"how":"die"}}"#,
        r#"{"queued":{"battle":{"caller":0,"holder":15}}}"#,
        r#"{"turn-began":{"seat":7,"round":1}}"#,
        r#"{"drew":{"seat":0,"card":400}}"#,
        r#"{"removed":400}"#,
    ];
    for fact in facts.map(|fact| serde_json::from_str::<Fact>(fact).unwrap()) {
        let mut game = before.clone();
        assert!(!game.describe(&fact).text.is_empty());
        game.evolve(&fact);
        assert_eq!(game, before);
    }
}
