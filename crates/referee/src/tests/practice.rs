//! Every game, played with no camera.

use tablesight_games::Strength;
use tablesight_games::testing::track;

use super::*;

fn practising(setup: &Setup, seed: u64) -> Evening {
    Evening::starting(GameStart::practice(setup, seed).unwrap(), Table::default())
}

/// Does what a person following the hints would.
fn play_once(evening: &mut Evening) {
    let view = evening.view();
    let command = match evening.referee().game().hint().filter(|_| view.can_hint) {
        Some(plan) => Command::Act(plan.action),
        None => view.buttons[0].command.clone(),
    };
    evening.send(command);
}

#[test]
fn every_game_can_be_played_out_against_the_computer_and_undone_and_redone_without_limit() {
    for rules in registry::GAMES {
        let mut evening = practising(&registry::built_in(rules.built_ins()[0].0, &[], None).unwrap(), 5);
        evening.send(Command::Seat { seat: 0, computer: Some(Strength::Fair) });
        while evening.view().outcome.is_none() {
            assert!(evening.log.len() < 100_000, "{} does not end", rules.name());
            let game = evening.referee().game().clone();
            let fair = game.plan(Strength::Fair, &mut evening.errors).filter(|_| evening.view().can_hint);
            let command =
                fair.map_or_else(|| evening.view().buttons[0].command.clone(), |plan| Command::Act(plan.action));
            evening.send(command);
        }
        evening.send(Command::Seat { seat: 0, computer: None });
        let end = evening.referee().game().clone();
        while evening.attempt(Command::Undo) {}
        assert!(evening.view().game.round <= 1, "{}", rules.name());
        while evening.attempt(Command::Redo) {}
        assert_eq!(*evening.referee().game(), end);
        evening.resume();
        assert_eq!(*evening.referee().game(), end);
    }
}

#[test]
fn nothing_in_the_view_depends_on_a_face_down_token() {
    let mut evening = practising(&setup_of(GAME), 2);
    let mut flips = 0;
    while flips < 6 {
        let mut twin = evening.start.clone();
        for (id, face) in twin.secrets.iter_mut().flatten() {
            if evening.known(*id).is_some_and(|token| token.kind == PieceKind::Token(Face::Down)) {
                *face = if *face == Face::C { Face::B } else { Face::C };
            }
        }
        let view = evening.view();
        let twins_view = Evening { start: twin, ..evening.clone() }.resume();
        assert_eq!(View { revision: view.revision, ..twins_view }, view);
        flips += usize::from(matches!(view.buttons[0].command, Command::Flip(_)));
        play_once(&mut evening);
    }
}

fn practising_on_the_laid_table(file: &str) -> Evening {
    let mut start = GameStart::practice(&setup_of(file).on(&laid_table(), &Terrain::default()), 1).unwrap();
    for (_, face) in start.secrets.iter_mut().flatten() {
        *face = Face::A;
    }
    let mut evening = Evening::starting(start, Table::default());
    evening.send(Command::Verdict(0));
    evening
}

#[test]
fn a_drag_is_a_move_and_chores_do_themselves() {
    let mut evening = practising_on_the_laid_table(GAME);
    assert!(evening.send(Command::Move { piece: LUKE, to: spot((1100.0, 100.0)) }).question.is_some());
    evening.press("Put it back");
    evening.send(Command::Move { piece: LUKE, to: spot(BY_THE_TOKEN) });
    evening.press("Turn it over");
    assert!(evening.known(ENEMY).is_some() && evening.actions_left(LUKE) == 1);
    evening.assert_agreed();
}

#[test]
fn an_enemy_appears_beside_a_hero_who_was_dropped_on_its_token() {
    let mut evening = practising_on_the_laid_table(GAME);
    evening.send(Command::Move { piece: LUKE, to: evening.known(TOKEN).unwrap().at });
    let view = evening.press("Turn it over");
    let apart_mm = evening.known(ENEMY).unwrap().at.distance_to(evening.known(LUKE).unwrap().at);
    assert!((40.0..50.0).contains(&apart_mm), "{apart_mm}");
    assert!(view.buttons.iter().any(|button| button.label.starts_with("Fight")), "{view:#?}");
}

#[test]
fn a_scan_shows_its_token_only_at_a_press_and_keeps_it_out_of_the_log() {
    let mut evening = practising_on_the_laid_table(&GAME.replace(r#""jedi""#, r#""jedi", scout = true"#));
    assert_eq!(evening.press("Scan").peek, None);
    assert_eq!(evening.press("Look").peek, Some((TOKEN, Face::A)));
    assert_eq!(evening.press("face down").peek, None);
    assert!(!serde_json::to_string(&evening.log).unwrap().contains(r#""A""#));
}

#[test]
fn a_game_with_no_tags_is_played_from_the_dice_and_taps() {
    let mut evening = Evening::with_rules(track::TRACK, GameStart::of(track::setup(), 4), Table::default());
    for _ in 0..100 {
        let Some(button) = evening.view().buttons.first().cloned() else { break };
        evening.send(button.command);
    }
    assert!(evening.view().outcome.is_some());
}

#[test]
fn on_a_board_a_click_on_a_figure_and_then_on_a_cell_moves_it_there() {
    use tablesight_games::{Gesture, Region};

    for game in ["miniatures", "heroscape"] {
        let mut evening = practising(&registry::built_in(game, &[], None).unwrap(), 3);
        let gestures = |evening: &Evening| match evening.referee().game().awaiting() {
            Awaiting::Decide { offers, .. } => offers.into_iter().map(|offer| offer.gesture).collect(),
            _ => Vec::new(),
        };
        let figure = loop {
            let chosen = |gesture| if let Gesture::Select(figure) = gesture { Some(figure) } else { None };
            match gestures(&evening).into_iter().find_map(chosen) {
                Some(figure) => break figure,
                None => play_once(&mut evening),
            }
        };
        evening.send(Command::Select(Some(figure)));
        let reachable = |gesture| if let Gesture::Move(_, Region::Cells(cells)) = gesture { Some(cells) } else { None };
        let (cell, _) = gestures(&evening).into_iter().find_map(reachable).unwrap().pop().unwrap();
        assert!(evening.known(figure).unwrap().at.flat_distance_to(cell) > 20.0, "{game}");
        evening.send(Command::Tap(cell));
        assert!(evening.known(figure).unwrap().at.flat_distance_to(cell) < 1.0, "{game}");
    }
}
