//! Turning tokens over: ambushes, the Boss, credits and traps.

use super::*;

const BOSS: PieceId = PieceId(50);

/// Red's hero has spent one action turning up a token, with another token a step further on.
fn turned_up(top: &str, kind: &str, face: Face) -> TestGame {
    let mut bout = table(top).red(kind, 0, 0).token("down", 200, 0).token("down", 150, 200).start();
    bout.walk(1, 150, 0).reveal(face);
    bout
}

#[test]
fn a_move_that_ends_touching_tokens_may_flip_one_at_no_further_cost() {
    let mut bout = table("").red("jedi", 0, 0).token("down", 210, 0).token("down", 150, 50).start();
    let Awaiting::Reveal(reveal) = bout.walk(1, 150, 0).game.awaiting() else { panic!("no flip") };
    assert_eq!(reveal.pieces, [id(102), TOKEN]);
    assert_eq!(bout.reveal(Face::C).hero(1).actions, 1);
    assert!(bout.game.pending.is_empty() && bout.game.chip(TOKEN).unwrap().is(Face::Down));
}

#[test]
fn flipping_is_optional_and_flipping_later_takes_a_move() {
    let mut bout = table("").red("jedi", 0, 0).red("droid", 0, 500).token("down", 200, 0).start();
    bout.walk(1, 150, 0).input(Input::NotRevealed);
    assert!(bout.game.chip(TOKEN).unwrap().is(Face::Down));
    assert_eq!(bout.why_not(2, HeroDeed::Flip(TOKEN)), Some(Reason::NotNextTo { hero: id(2), target: TOKEN }));
    assert_eq!(bout.does(1, HeroDeed::Flip(TOKEN)).reveal(Face::C).hero(1).actions, 0);
}

#[test]
fn a_is_an_ambush_whose_token_travels_with_the_enemy() {
    let mut bout = turned_up("", "jedi", Face::A);
    assert_eq!(
        (bout.place_of(TOKEN), bout.game.enemies[0].at),
        (ChipLocation::With(id(51)), Spot::on_table(200.0, 0.0))
    );
    assert!(bout.game.piece(TOKEN).is_none());
    assert_eq!(bout.does(1, HeroDeed::Melee(id(51))).succeed().place_of(TOKEN), ChipLocation::Won(RED));
}

#[test]
fn the_figure_that_arrives_gives_away_an_ambush_or_the_boss() {
    let mut bout = table("").red("jedi", 0, 0).token("down", 200, 0).enemy(51, 3000, 0).start();
    let Awaiting::Reveal(reveal) = bout.walk(1, 150, 0).game.awaiting() else { panic!("no flip") };
    let implied =
        |figure| reveal.answers.iter().find(|answer| answer.implied_by.contains(&id(figure))).map(|answer| answer.face);
    assert_eq!([50, 51, 52, 70].map(implied), [Some(Face::B), None, Some(Face::A), None]);
}

#[test]
fn b_is_the_boss_who_rolls_three_dice() {
    assert_eq!(turned_up("", "trooper", Face::B).does(1, HeroDeed::Melee(BOSS)).pools(), [(2, false), (3, false)]);
    assert_eq!(turned_up("", "trooper", Face::B).end_round().pools(), [(3, false), (2, false)]);
}

#[test]
fn a_boss_who_wins_escapes_and_comes_back_with_his_hoard() {
    let mut bout = turned_up("", "jedi", Face::B);
    bout.end_round().succeed();
    assert!(bout.hero(1).stunned && bout.game.enemies.is_empty() && bout.place_of(TOKEN) == ChipLocation::Hoard);
    bout.does(1, HeroDeed::Recover).walk(1, 150, 150).reveal(Face::B).end_round().fail();
    assert_eq!(bout.does(1, HeroDeed::Melee(BOSS)).succeed().scores(), [2, 0]);
}

#[test]
fn a_boss_on_the_table_moves_to_the_latest_b_with_his_tokens() {
    let mut bout = turned_up("", "jedi", Face::B);
    bout.walk(1, 150, 150).reveal(Face::B);
    assert_eq!((bout.game.enemies.len(), bout.game.enemies[0].at.y, bout.game.tokens_with(BOSS).len()), (1, 200.0, 2));
}

#[test]
fn the_boss_stays_when_no_b_is_left_face_down_unless_the_house_lets_him_go() {
    assert_eq!(
        turned_up("[token_set];B = 1", "jedi", Face::B).end_round().succeed().place_of(TOKEN),
        ChipLocation::With(BOSS)
    );
    let mut bout = turned_up("[token_set];B = 1;[house];last_boss_escapes = true", "jedi", Face::B);
    assert_eq!(bout.end_round().succeed().place_of(TOKEN), ChipLocation::Lost);
}

#[test]
fn c_is_credits_which_take_an_action_from_next_to_them() {
    let mut bout = turned_up("", "droid", Face::C);
    assert_eq!(bout.scores(), [0, 0]);
    assert_eq!(bout.does(1, HeroDeed::PickUp(TOKEN)).scores(), [1, 0]);
    let can = |x| table("").red("jedi", 0, 0).token("C", x, 0).start().can(1, HeroDeed::PickUp(TOKEN));
    assert!(can(78) && !can(79));
}

#[test]
fn x_is_a_trap_that_takes_a_6_to_escape() {
    let mut bout = turned_up("", "trooper", Face::X);
    assert!(bout.hero(1).trapped);
    assert!(bout.hero(1).piece.at.x == 200.0);
    assert_eq!(bout.why_not_walk(1, 0, 0), Some(Reason::Trapped(id(1))));
    assert!(bout.does(1, HeroDeed::Escape).roll(&[&[5, 5]]).hero(1).trapped);
    assert_eq!(bout.end_round().does(1, HeroDeed::Escape).roll(&[&[1, 6]]).scores(), [1, 0]);
    assert!(!bout.hero(1).trapped);
}

#[test]
fn jedi_reroll_escapes_and_droids_reroll_rescues() {
    let bout = table("").red("jedi;trapped = true", 0, 0).red("droid", 50, 0).red("heavy", -50, 0).start();
    assert_near(bout.odds(1, HeroDeed::Escape), 671.0 / 1296.0);
    assert_near(bout.odds(2, HeroDeed::Rescue(id(1))), 5.0 / 9.0);
    assert_near(bout.odds(3, HeroDeed::Rescue(id(1))), 19.0 / 27.0);
}

#[test]
fn a_5_rescues_anyones_hero_and_wins_the_token_but_leaves_a_stun() {
    let mut bout = table("").red("trooper", 0, 0).blue("jedi;trapped = true;stunned = true", 60, 0).start();
    assert!(bout.does(1, HeroDeed::Rescue(id(2))).roll(&[&[4, 4]]).hero(2).trapped);
    bout.does(1, HeroDeed::Rescue(id(2))).roll(&[&[5, 1]]);
    assert!(!bout.hero(2).trapped && bout.hero(2).stunned && bout.scores() == [1, 0]);
}

#[test]
fn a_trapped_and_stunned_hero_recovers_first_and_escapes_afterwards() {
    let mut bout = table("").red("jedi;trapped = true;stunned = true", 0, 0).start();
    assert_eq!(bout.why_not(1, HeroDeed::Escape), Some(Reason::Stunned(id(1))));
    assert!(bout.does(1, HeroDeed::Recover).can(1, HeroDeed::Escape));
}

#[test]
fn a_trapped_hero_is_attacked_and_defends_normally_unless_the_house_says_it_is_safe() {
    let position = |top| table(top).red("jedi;trapped = true", 0, 0).enemy(51, 100, 0);
    assert_eq!(position("").start().end_round().pools(), [(2, false), (3, false)]);
    assert_eq!(position("[house];trapped_heroes_are_safe = true").advice().enemies[0].target, Some(id(BYSTANDER)));
}

#[test]
fn play_goes_on_when_everyone_is_trapped_or_stunned() {
    let mut bout = table("").red("jedi;trapped = true", 0, 0).blue("jedi;stunned = true", 500, 0).start();
    assert!(bout.end_round().can(1, HeroDeed::Escape) && bout.act(Action::EndTurn).can(2, HeroDeed::Recover));
}
