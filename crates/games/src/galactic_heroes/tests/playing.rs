//! What hands do at the table: nudges, wrong moves, corrections and hints.

use tablesight_core::table::{Table, Terrain};

use super::*;

fn allow(bout: &mut TestGame, action: Action) -> &mut TestGame {
    assert!(bout.game.check(&action).is_err());
    bout.happen(&bout.game.resolve(Input::Act(action)))
}

#[test]
fn a_nudge_is_not_a_move() {
    let bout = table("").red("jedi", 0, 0).red("jedi;stunned = true", 0, 300).enemy(51, 500, 0).start();
    let read = |piece, x, y| bout.game.read_move(&bout.moved(piece, x, y));
    assert_eq!([read(1, 20, 10), read(2, 50, 300), read(51, 510, 0)], [const { MoveMeaning::Nudge }; 3]);
    assert_eq!(read(1, 40, 0), MoveMeaning::Act(Action::Move(bout.moved(1, 40, 0))));
    assert_eq!(read(51, 400, 0), MoveMeaning::Stray(Reason::EnemyMoved(id(51))));
}

#[test]
fn refusals_say_why_in_kind_words() {
    let bout = table("").red("jedi;name = \"Luke\"", 0, 0).blue("sith;name = \"Vader\"", 0, 300).start();
    let refusal = |piece, x| bout.game.explain(&bout.why_not_walk(piece, x, 100).unwrap()).0;
    assert_eq!(bout.game.explain(&Reason::EnemyMoved(id(51))).0, "Enemy 51 only moves on the enemy turn, to its ring.");
    assert_eq!(refusal(1, 900), "That is further than Luke can go in this turn.");
    assert_eq!(refusal(2, 100), "It is Red's turn, so Vader must wait.");
}

#[test]
fn a_move_that_is_too_long_can_be_allowed_and_uses_the_heros_actions() {
    let mut bout = table("").red("jedi", 0, 0).red("droid", 0, 300).start();
    let far = Action::Move(bout.moved(1, 900, 0));
    assert_eq!((allow(&mut bout, far).hero(1).piece.at.x, bout.hero(1).actions), (900.0, 0));
}

#[test]
fn allowing_the_next_players_move_passes_the_turn_once_this_player_has_acted() {
    let mut bout = table("").red("jedi", 0, 0).blue("sith", 0, 300).start();
    let early = Action::Move(bout.moved(2, 100, 300));
    assert_eq!(allow(&mut bout.clone(), early.clone()).game.turn, WhoseTurn::Player(RED));
    assert_eq!(allow(bout.walk(1, 100, 0), early).game.turn, WhoseTurn::Player(BLUE));
    assert_eq!(bout.hero(2).actions, 1);
}

#[test]
fn a_token_turned_from_afar_can_be_allowed() {
    let mut bout = table("").red("jedi", 0, 0).token("down", 300, 0).start();
    let turned = Piece { kind: PieceKind::Token(Face::A), ..bout.moved(101, 300, 0) };
    let MoveMeaning::Act(flip) = bout.game.read_move(&turned) else { panic!("not read") };
    assert_eq!(allow(&mut bout, flip).reveal(Face::A).game.enemies.len(), 1);
}

#[test]
fn a_token_taken_away_and_put_back_face_up_has_been_turned_even_if_it_was_the_last() {
    let mut bout = bare_table("").red("jedi", 0, 0).token("down", 300, 0).start();
    let turned = Piece { kind: PieceKind::Token(Face::A), ..bout.moved(100, 300, 0) };
    bout.happen(&bout.game.amend(&Amendment::Remove(turned.id)));
    bout.happen(&bout.game.amend(&Amendment::Place(turned)));
    assert!(bout.game.outcome.is_none() && bout.game.enemies.len() == 1);
}

#[test]
fn any_state_can_be_corrected_by_hand() {
    let mut bout = table("").red("jedi", 0, 0).token("down", 300, 0).enemy(51, 900, 0).start();
    assert!(bout.correct(Some(id(1)), "Hero 1 is stunned").hero(1).stunned);
    assert_eq!(bout.correct(Some(id(1)), "Hero 1 has one action left").hero(1).actions, 1);
    assert_eq!(bout.correct(Some(TOKEN), "It is B: the Boss").game.enemies.len(), 2);
    assert_eq!(
        bout.correct(Some(id(51)), "Blue has caught Enemy 51").correct(None, "One point more for Red").scores(),
        [1, 1]
    );
    assert!(bout.correct(None, "End the game now").game.outcome.is_some());
    assert_eq!(bout.correct(None, "Start Blue's turn").game.seat_in_turn(), Some(BLUE));
}

#[test]
fn a_hero_that_was_not_on_the_table_is_asked_for_on_its_first_turn() {
    let mut setup = table("").red("jedi", 0, 0).red("droid", 100, 0).setup();
    setup.pieces.remove(1);
    assert_eq!(TestGame::of(&setup).succeed().chores[0].text, "Put Hero 2 in the ring.");
}

#[test]
fn a_hint_gives_the_plan_its_odds_and_the_danger() {
    let bout = table("").red("jedi;name = \"Luke\"", 0, 0).enemy(51, 280, 0).start();
    let hint = bout.game.plan(Strength::Best, &mut SeededRng::seeded(0)).unwrap();
    assert_eq!(hint.why, "Luke should move, then fight Enemy 51, with a 75% chance, but watch out for Enemy 51.");
    assert!(bout.game.next_to(&hint.moves.unwrap(), &bout.game.enemies[0]).within);
}

#[test]
fn a_hint_prefers_sure_credits_to_a_fight_and_can_be_asked_for_any_hero() {
    let bout = table("").red("trooper", 0, 0).red("jedi", 0, 2000).enemy(51, 60, 0).token("C", -60, 0).start();
    assert_eq!(bout.game.hint_for(id(1)).unwrap().action, Action::Do { hero: id(1), deed: HeroDeed::PickUp(TOKEN) });
    assert_eq!(bout.game.hint_for(id(2)).unwrap().moves.unwrap().id, id(2));
}

#[test]
fn threats_are_the_enemies_that_could_reach_a_spot_next_turn() {
    let bout = table("").red("jedi", 0, 900).enemy(50, 266, 0).enemy(51, -496, 0).enemy(52, 0, -497).start();
    let threats: Vec<_> = bout.game.threats(Spot::default()).into_iter().map(|threat| threat.text).collect();
    assert_eq!(threats, ["The Boss could shoot here.", "Enemy 51 could walk up and shoot here."]);
}

#[test]
fn with_no_game_file_figures_are_known_by_number_and_those_off_the_table_are_nobodys_target() {
    let pieces = [(1, 500.0), (2, -80.0), (50, 0.0), (69, 300.0), (70, 100.0)];
    let pieces = pieces.map(|(figure, x)| figure_at(figure, Spot::on_table(x, 100.0))).into();
    let corners = [(0.0, 0.0), (900.0, 0.0), (900.0, 600.0), (0.0, 600.0)].map(|(x, y)| Spot::on_table(x, y)).into();
    let advice = registry::no_game().on(&Table { time_s: 0.0, pieces, corners }, &Terrain::default()).advise().unwrap();
    let roles: Vec<_> = advice.pieces.iter().map(|view| view.in_play.then_some(view.role)).collect();
    assert_eq!(roles, [Some(Role::Hero), None, Some(Role::Boss), Some(Role::Enemy), None]);
    assert_eq!((advice.pieces[0].detail.as_str(), advice.enemies[0].target), ("Trooper, 2 dice", Some(id(1))));
}
