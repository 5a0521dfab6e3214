//! Prison Break, Sabotage and Breakout, and laying the table.

use super::*;

const PRISON: &str = "with = [\"prison-break\"];exits = [[150, 400], [8000, 400]]";
const SABOTAGE: &str = "with = [\"sabotage\"]";
const PRISONER: u32 = 80;

/// Red's hero has spent one action turning up an X.
fn found(top: &str, kind: &str) -> TestGame {
    let mut bout = table(top).red(kind, 0, 0).token("down", 200, 0).token("down", 100, 50).start();
    bout.walk(1, 150, 0).reveal(Face::X);
    bout
}

fn laid(name: &str, with: &[&str], seats: usize) -> Layout {
    let with: Vec<_> = with.iter().map(ToString::to_string).collect();
    registry::built_in(name, &with, Some(seats)).unwrap().lay_out(&mut SeededRng::seeded(3)).unwrap()
}

pub fn faults(setup: &Setup) -> Vec<String> {
    setup.inspect().unwrap().into_iter().filter(|check| !check.ok).map(|check| check.text).collect()
}

#[test]
fn a_prisoner_traps_nobody_cannot_escape_and_is_ignored_by_enemies() {
    let mut bout = found(PRISON, "jedi");
    assert!(!bout.hero(1).trapped);
    assert!(bout.hero(PRISONER).trapped);
    assert_eq!(bout.why_not(PRISONER, HeroDeed::Escape), Some(Reason::OutOfTurn(id(PRISONER))));
    bout.happen(&bout.game.amend(&Amendment::Place(figure_at(51, Spot::on_table(260.0, 0.0)))));
    assert_eq!(bout.game.advice().enemies[0].target, Some(id(1)));
}

#[test]
fn a_rescued_prisoner_pays_its_token_and_acts_as_a_trooper_from_the_next_turn() {
    let mut bout = found(PRISON, "jedi");
    bout.end_round().does(1, HeroDeed::Rescue(id(PRISONER))).succeed();
    assert!(bout.scores() == [1, 0]);
    assert_eq!(bout.why_not_walk(PRISONER, 300, 0), Some(Reason::NoActionsLeft(id(PRISONER))));
    assert!(bout.end_round().can_walk(PRISONER, 300, 0) && bout.hero(PRISONER).card.kind.dice == 2);
}

#[test]
fn a_player_escorts_one_prisoner_at_a_time_and_an_exit_pays_a_bonus() {
    let mut bout = found(PRISON, "jedi");
    bout.does(1, HeroDeed::Rescue(id(PRISONER))).succeed().end_round().does(1, HeroDeed::Flip(id(102))).reveal(Face::X);
    assert_eq!(bout.why_not(1, HeroDeed::Rescue(id(81))), Some(Reason::AlreadyEscorting));
    assert_eq!(bout.why_not(PRISONER, HeroDeed::Leave), Some(Reason::FarFromWayOut(id(PRISONER))));
    bout.walk(PRISONER, 150, 340).act(Action::Leave);
    assert!(bout.scores() == [2, 0] && bout.game.hero(id(PRISONER)).is_none());
    assert!(bout.end_round().can(1, HeroDeed::Rescue(id(81))));
}

#[test]
fn a_kept_prisoner_stalls_the_game_until_the_quiet_rounds_end_it_without_the_bonus() {
    let mut bout = bare_table(PRISON).red("jedi", 0, 0).token("down", 200, 0).start();
    bout.walk(1, 150, 0).reveal(Face::X).does(1, HeroDeed::Rescue(id(PRISONER))).succeed();
    while bout.game.outcome.is_none() {
        bout.end_round();
    }
    assert_eq!((bout.game.round, bout.scores()), (11, [1, 0]));
}

#[test]
fn prison_break_squads_have_four_points() {
    let game = TestGame::of(&laid("prison-break", &[], 6).setup).game;
    assert!((0..6).all(|seat| game.config.points_of(seat) == 4));
}

#[test]
fn a_detonator_traps_nobody_and_any_6_disarms_it_in_spite_of_1s() {
    let mut bout = found(SABOTAGE, "trooper");
    assert!(!bout.hero(1).trapped);
    assert_eq!(bout.does(1, HeroDeed::Disarm(TOKEN)).roll(&[&[1, 6]]).scores(), [1, 0]);
}

#[test]
fn disarming_needs_touch_and_without_a_6_or_a_1_does_nothing() {
    let mut bout = table(SABOTAGE).red("trooper", 0, 0).red("trooper", 200, 0).token("X", 60, 0).start();
    assert_eq!(bout.why_not(2, HeroDeed::Disarm(TOKEN)), Some(Reason::NotNextTo { hero: id(2), target: TOKEN }));
    assert_eq!(bout.does(1, HeroDeed::Disarm(TOKEN)).roll(&[&[2, 5]]).place_of(TOKEN), ChipLocation::Table);
}

#[test]
fn a_1_stuns_everyone_touching_and_the_lost_token_counts_as_finished() {
    let mut bout =
        bare_table(SABOTAGE).red("trooper", 0, 0).blue("jedi", 120, 0).blue("jedi", 200, 0).token("X", 60, 0).start();
    bout.does(1, HeroDeed::Disarm(id(100))).roll(&[&[1, 5]]);
    assert_eq!([1, 2, 3].map(|hero| bout.hero(hero).stunned), [true, true, false]);
    assert_eq!(bout.game.outcome.unwrap().scores, [0, 0]);
}

#[test]
fn droids_and_jedi_reroll_before_a_disarming_is_judged() {
    let mut bout = found(SABOTAGE, "droid");
    assert!(!bout.does(1, HeroDeed::Disarm(TOKEN)).roll(&[&[1]]).act(Action::Reroll(0)).roll(&[&[3]]).hero(1).stunned);
    let chances = found(SABOTAGE, "jedi").does(1, HeroDeed::Disarm(TOKEN)).game.trial().unwrap().chances();
    assert_near(chances.success, 671.0 / 1296.0);
    assert_near(chances.explosion, 59.0 / 432.0);
}

#[test]
fn with_both_scenarios_the_xs_take_turns_to_be_prisoners_and_detonators() {
    let mut bout = found("with = [\"prison-break\", \"sabotage\"]", "jedi");
    bout.does(1, HeroDeed::Flip(id(102))).reveal(Face::X).end_round();
    assert!(bout.can(1, HeroDeed::Rescue(id(PRISONER))) && bout.can(1, HeroDeed::Disarm(id(102))));
}

#[test]
fn in_a_breakout_heroes_enter_at_the_centre_on_their_first_turn_only() {
    let mut bout = TestGame::of(&laid("breakout", &["sabotage"], 2).setup);
    let centre = bout.succeed().game.centre();
    assert!(bout.game.heroes().all(|hero| hero.seat == Some(RED) && hero.piece.at.distance_to(centre) < 100.0));
    assert_eq!(bout.chores.len(), 3);
    assert_eq!(bout.end_round().end_round().chores.len(), 6);
}

#[test]
fn a_breakout_keeps_tokens_over_a_stick_from_the_centre() {
    let mut setup = laid("breakout", &[], 5).setup;
    assert!(faults(&setup).is_empty());
    setup.pieces.last_mut().unwrap().at = Spot::on_table(600.0, 600.0);
    assert_eq!(faults(&setup), ["Move the ringed tokens over a stick from the centre."]);
}

#[test]
fn a_fresh_table_has_the_standard_tokens_spread_out_and_heroes_at_their_edges() {
    let Layout { setup, secrets } = laid("galactic-heroes", &[], 4);
    assert_eq!(
        [Face::A, Face::B, Face::C, Face::X].map(|face| secrets.values().filter(|dealt| **dealt == face).count()),
        [6, 4, 5, 5]
    );
    let area = setup.terrain.play_area.as_ref().unwrap();
    for piece in &setup.pieces {
        assert!(setup.pieces.iter().all(|other| other.id == piece.id || other.at.distance_to(piece.at) >= 90.0));
        assert!(piece.figure().is_none() || area.nearest_on_edge(piece.at).distance_to(piece.at) < 200.0);
    }
}

#[test]
fn the_guide_says_what_is_wrong_with_a_table() {
    let mut setup = laid("prison-break", &[], 2).setup;
    setup.pieces.truncate(setup.pieces.len() - 2);
    setup.pieces.last_mut().unwrap().kind = PieceKind::Token(Face::B);
    setup.pieces[0].kind = PieceKind::Figure(51);
    setup.pieces.retain(|piece| piece.kind != PieceKind::Exit(2));
    let wanted = ["18 of 20 tokens", "face down", "Luke (card 1)", "off the table", "1 of 2 exits"];
    let faults = faults(&setup);
    assert!(
        faults.len() == wanted.len() && faults.iter().zip(wanted).all(|(fault, words)| fault.contains(words)),
        "{faults:?}"
    );
}
