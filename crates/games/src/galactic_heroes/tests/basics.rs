//! Turns, moves, fights and the enemy turn.

use super::*;

const ENEMY: PieceId = PieceId(51);

fn duel(kind: &str) -> TestGame {
    table("").red(kind, 0, 0).enemy(51, 60, 0).start()
}

#[test]
fn the_highest_two_dice_go_first_and_ties_roll_again() {
    let mut bout = TestGame::of(&table("").red("jedi", 0, 0).setup());
    bout.roll(&[&[6, 1], &[3, 4]]);
    assert_eq!(bout.game.turn, WhoseTurn::Opening);
    bout.roll(&[&[6, 1], &[4, 4]]);
    assert_eq!(bout.game.turn, WhoseTurn::Player(BLUE));
    bout.act(Action::EndTurn);
    assert_eq!((bout.game.turn, bout.game.round), (WhoseTurn::Player(RED), 1));
    bout.act(Action::EndTurn);
    assert_eq!((bout.game.turn, bout.game.round), (WhoseTurn::Player(BLUE), 2));
}

#[test]
fn each_hero_has_two_actions_and_the_turn_then_passes_by_itself() {
    let mut bout = table("").red("jedi", 0, 0).red("droid", 0, 500).start();
    bout.walk(1, 100, 0).walk(1, 200, 0);
    assert_eq!(bout.why_not_walk(1, 300, 0), Some(Reason::NoActionsLeft(id(1))));
    bout.walk(2, 100, 500).walk(2, 200, 500);
    assert_eq!(bout.game.turn, WhoseTurn::Player(BLUE));
}

#[test]
fn starting_on_another_hero_finishes_the_last() {
    let mut bout = table("").red("jedi", 0, 0).red("droid", 0, 500).start();
    bout.walk(1, 100, 0).walk(2, 100, 500);
    assert_eq!(bout.why_not_walk(1, 200, 0), Some(Reason::NoActionsLeft(id(1))));
}

#[test]
fn a_move_may_run_100_mm_over_and_two_sticks_are_two_actions() {
    let bout = table("").red("jedi", 0, 0).red("droid", 0, 500).start();
    assert_eq!(bout.clone().walk(1, 330, 0).hero(1).actions, 1);
    assert_eq!(bout.clone().walk(1, 331, 0).hero(1).actions, 0);
    assert!(bout.can_walk(1, 660, 0));
    assert_eq!(bout.why_not_walk(1, 661, 0), Some(Reason::TooFar(id(1))));
    assert_eq!(
        table("[house];over_run = \"1 mm\"").red("jedi", 0, 0).start().why_not_walk(1, 470, 0),
        Some(Reason::TooFar(id(1)))
    );
}

#[test]
fn a_move_is_measured_flat_and_crosses_figures_and_scenery() {
    let wall = "[[scenery]];outline = [[100, -50], [150, -50], [150, 50], [100, 50]];height = \"300 mm\"";
    let mut bout = table("").red("jedi", 0, 0).enemy(51, 60, 0).with(wall).start();
    let to = Piece { at: Spot::new(330.0, 0.0, 200.0), ..bout.moved(1, 0, 0) };
    assert_eq!(bout.act(Action::Move(to)).hero(1).actions, 1);
}

#[test]
fn a_move_must_end_on_the_table() {
    let bout = table("play_area = [[-50, -50], [9500, -50], [9500, 9500], [-50, 9500]]").red("jedi", 0, 0).start();
    assert!(bout.can_walk(1, -40, 0));
    assert_eq!(bout.why_not_walk(1, -60, 0), Some(Reason::MustStayOnTable(id(1))));
}

#[test]
fn exactly_one_stick_between_the_rims_is_in_range() {
    let can_shoot = |top, x| table(top).red("trooper", 0, 0).enemy(51, x, 0).start().can(1, HeroDeed::Ranged(ENEMY));
    assert!(can_shoot("", 266) && !can_shoot("", 267));
    assert!(can_shoot("stick = \"10 in\"", 290));
}

#[test]
fn range_includes_height_and_is_never_below_zero() {
    let range = |at: &str| {
        let advice = table("").red("jedi", 0, 0).with(&format!("[[enemy]];figure = 51;at = {at}")).advice();
        advice.enemies[0].range.unwrap().mm
    };
    assert_near(range("[80, 0, 60]"), 64.0);
    assert_near(range("[10, 0]"), 0.0);
}

#[test]
fn next_to_is_40_mm_or_what_the_house_says() {
    let can_fight = |top, x| table(top).red("jedi", 0, 0).enemy(51, x, 0).start().can(1, HeroDeed::Melee(ENEMY));
    assert!(can_fight("", 76) && !can_fight("", 77));
    assert!(can_fight("[house];next_to = \"6 cm\"", 96));
}

#[test]
fn cards_within_10_mm_of_each_other_are_next_to_each_other() {
    let can_fight = |x| {
        let mut setup = table("").red("jedi", 0, 0).enemy(51, x, 0).setup();
        for piece in &mut setup.pieces {
            piece.card_heading = Some(0.0);
        }
        TestGame::of(&setup).succeed().can(1, HeroDeed::Melee(ENEMY))
    };
    assert!(can_fight(105) && !can_fight(107));
}

#[test]
fn a_range_within_its_error_of_the_limit_is_the_players_to_judge() {
    let mut setup = table("").red("trooper", 0, 0).enemy(51, 267, 0).setup();
    for piece in &mut setup.pieces {
        piece.error_mm = 1.5;
    }
    let advice = setup.advise().unwrap();
    assert_eq!(advice.heroes[0].actions.len(), 1);
    assert_eq!(advice.heroes[0].near_misses[0].name, "ranged");
    assert!(advice.enemies[0].too_close_to_call && advice.enemies[0].reason.contains("too close to call"));
    let (_, offers) = TestGame::of(&setup).succeed().offers();
    assert!(offers.iter().any(|offer| offer.target == Some(ENEMY) && offer.too_close_to_call));
}

#[test]
fn each_type_has_its_dice_and_its_reroll() {
    let types = [
        ("jedi", 3, true, false),
        ("sith", 3, true, false),
        ("heavy", 3, false, true),
        ("trooper", 2, false, false),
        ("small", 1, false, false),
    ];
    for (kind, dice, melee, ranged) in types {
        assert_eq!(duel(kind).does(1, HeroDeed::Melee(ENEMY)).pools(), [(dice, melee), (2, false)], "{kind}");
        assert_eq!(duel(kind).does(1, HeroDeed::Ranged(ENEMY)).pools(), [(dice, ranged), (2, false)], "{kind}");
    }
}

#[test]
fn droids_cannot_attack() {
    let droid = duel("droid");
    assert_eq!(droid.why_not(1, HeroDeed::Ranged(ENEMY)), Some(Reason::Peaceful(id(1))));
    assert_eq!(droid.game.explain(&Reason::Peaceful(id(1))).0, "Hero 1 is a Droid, and Droids cannot attack.");
}

#[test]
fn the_highest_die_wins_whatever_the_total() {
    let mut bout = duel("trooper");
    bout.does(1, HeroDeed::Ranged(ENEMY)).roll(&[&[1, 6], &[5, 5]]);
    assert_eq!(bout.game.view().dice_result.unwrap(), "6 beats 5. Hero 1 won.");
    assert_eq!((bout.scores(), bout.game.enemies.len()), ([1, 0], 0));
    assert!(matches!(bout.chores[0].task, Task::Remove(_)));
}

#[test]
fn tied_highest_dice_go_to_the_next_and_a_spare_die_wins() {
    assert!(
        duel("trooper").does(1, HeroDeed::Melee(ENEMY)).roll(&[&[6, 2], &[3, 6]]).told("The 6s tie, then 3 beats 2")
    );
    assert_eq!(duel("heavy").does(1, HeroDeed::Melee(ENEMY)).roll(&[&[3, 2, 1], &[3, 2]]).scores(), [1, 0]);
}

#[test]
fn a_tied_or_lost_attack_achieves_nothing() {
    let mut bout = duel("trooper");
    bout.does(1, HeroDeed::Melee(ENEMY))
        .roll(&[&[4, 2], &[2, 4]])
        .does(1, HeroDeed::Melee(ENEMY))
        .roll(&[&[1, 1], &[6, 6]]);
    assert!(bout.scores() == [0, 0] && bout.game.enemy(ENEMY).is_some() && !bout.hero(1).stunned);
}

#[test]
fn one_die_may_be_rerolled_and_the_lowest_is_advised() {
    let mut bout = duel("jedi");
    let (_, offers) = bout.does(1, HeroDeed::Melee(ENEMY)).roll(&[&[4, 1, 3], &[5, 2]]).offers();
    assert_eq!((offers.len(), offers[0].label.as_str(), offers[0].advised), (4, "Reroll the 1", true));
    assert_near(offers[0].odds.unwrap(), 2.0 / 6.0);
    assert_eq!(bout.clone().act(Action::Reroll(1)).roll(&[&[5]]).scores(), [1, 0]);
    assert!(bout.act(Action::Decline).game.trial().is_none());
}

#[test]
fn a_reroll_is_binding_and_never_stacked() {
    let mut bout = table("").red("jedi;leader = true", 0, 0).enemy(51, 60, 0).start();
    bout.does(1, HeroDeed::Melee(ENEMY)).roll(&[&[4, 1, 3], &[5, 2]]).act(Action::Reroll(0)).roll(&[&[1]]);
    assert!(bout.game.trial().is_none() && bout.told("5 beats 3"));
}

#[test]
fn a_reroll_that_cannot_help_is_not_asked_about() {
    assert_eq!(duel("jedi").does(1, HeroDeed::Melee(ENEMY)).roll(&[&[6, 1, 1], &[5, 2]]).scores(), [1, 0]);
}

#[test]
fn the_attacker_decides_about_a_reroll_and_then_the_defender() {
    let mut bout = table("with = [\"rivalry\"]").red("jedi", 0, 0).blue("trooper;leader = true", 60, 0).start();
    assert_eq!(bout.does(1, HeroDeed::Melee(id(2))).roll(&[&[3, 2, 1], &[4, 1]]).offers().0, RED);
    assert_eq!(bout.act(Action::Reroll(2)).roll(&[&[5]]).offers().0, BLUE);
    assert!(!bout.act(Action::Reroll(1)).roll(&[&[6]]).hero(2).stunned);
}

#[test]
fn droids_defend_with_one_die_and_only_squad_leaders_reroll_defence() {
    for (kind, pool) in
        [("droid", (1, false)), ("jedi", (3, false)), ("heavy", (3, false)), ("trooper;leader = true", (2, true))]
    {
        assert_eq!(duel(kind).end_round().pools(), [(2, false), pool], "{kind}");
    }
    let strict = table("[house];leaders_reroll_defence = false").red("trooper;leader = true", 0, 0);
    assert_eq!(strict.enemy(51, 60, 0).start().end_round().pools()[1], (2, false));
}

#[test]
fn a_beaten_hero_is_stunned_and_can_only_recover() {
    let mut bout = duel("trooper");
    bout.end_round().roll(&[&[6, 1], &[5, 5]]);
    assert_eq!(bout.offers().1.iter().map(|offer| offer.label.as_str()).collect::<Vec<_>>(), ["Recover", "End turn"]);
    assert!(bout.does(1, HeroDeed::Recover).can(1, HeroDeed::Melee(ENEMY)));
}

#[test]
fn an_enemy_that_loses_its_attack_is_not_captured() {
    let mut bout = duel("trooper");
    bout.end_round().roll(&[&[1, 1], &[6, 6]]);
    assert!(bout.game.enemy(ENEMY).is_some() && !bout.hero(1).stunned && bout.game.round == 2);
}

#[test]
fn a_small_hero_takes_two_actions_to_recover_which_may_span_turns() {
    let mut bout = table("").red("small;stunned = true", 0, 0).start();
    assert!(bout.does(1, HeroDeed::Recover).hero(1).stunned);
    assert!(!bout.end_round().does(1, HeroDeed::Recover).hero(1).stunned);
}

#[test]
fn an_enemy_in_range_shoots_from_where_it_stands() {
    let plan = &table("").red("jedi;name = \"Luke\"", 0, 0).red("droid", 0, 300).enemy(51, 200, 0).advice().enemies[0];
    assert_eq!((plan.target, plan.move_to, plan.attacks), (Some(id(1)), None, true));
    assert_eq!(plan.reason, "Enemy 51 shoots Luke, the nearest: 0.8 sticks.");
}

#[test]
fn an_enemy_out_of_range_walks_one_stick_and_attacks_only_if_then_in_range() {
    let plan = table("").red("jedi;name = \"Luke\"", 70, 150).enemy(51, 470, 150).advice().enemies.remove(0);
    assert_eq!(plan.reason, "Enemy 51 walks here and shoots Luke, the nearest: 1.6 sticks.");
    assert_near(plan.move_to.unwrap().distance_to(Spot::on_table(240.0, 150.0)), 0.0);
    let mut bout = table("").red("jedi", 0, 0).enemy(51, 600, 0).start();
    assert_eq!(bout.end_round().game.round, 2);
    assert_near(bout.game.enemies[0].at.x, 370.0);
    assert_eq!(bout.end_round().pools(), [(2, false), (3, false)]);
}

#[test]
fn an_enemy_ends_clear_of_pieces_and_of_scenery_that_cannot_be_stood_on() {
    let walk = |position: Draft| position.red("jedi", 0, 0).enemy(51, 600, 0).advice().enemies[0].move_to.unwrap();
    let dodged = walk(table("").token("C", 370, 0));
    assert!(dodged.distance_to(Spot::on_table(370.0, 0.0)) >= 38.0 && dodged.x < 385.0, "{dodged:?}");
    let block = "[[scenery]];outline = [[300, -400], [420, -400], [420, 400], [300, 400]];height = \"50 mm\"";
    assert_near(walk(table("").with(block)).z, 50.0);
    assert!((420.0..426.0).contains(&walk(table("").with(block).with("standable = false")).x));
}

#[test]
fn an_enemy_stays_inside_the_play_area() {
    let notched =
        "play_area = [[-50, -50], [200, -50], [200, 90], [500, 90], [500, -50], [700, -50], [700, 400], [-50, 400]]";
    let setup = table(notched).red("jedi", 0, 0).enemy(51, 600, 0).setup();
    assert!(setup.terrain.in_play(setup.advise().unwrap().enemies[0].move_to.unwrap()));
}

#[test]
fn enemies_ignore_stunned_heroes_and_stand_still_with_no_target() {
    let plan = |top, blue| {
        table(top).red("jedi;stunned = true", 0, 0).blue(blue, 1500, 0).enemy(51, 500, 0).advice().enemies.remove(0)
    };
    assert_eq!(plan("", "jedi").target, Some(id(2)));
    let idle = plan("", "jedi;stunned = true");
    assert_eq!((idle.target, idle.move_to, idle.attacks), (None, None, false));
    let looming = plan("[house];enemies_ignore_stunned = false", "jedi");
    assert_eq!((looming.target, looming.move_to.is_some(), looming.attacks), (Some(id(1)), true, false));
}

#[test]
fn the_oldest_enemy_acts_first_and_each_picks_its_own_target() {
    let mut bout = table("").red("jedi", 0, 0).red("jedi", 0, 100).enemy(55, 100, -20).token("down", -60, 0).start();
    bout.does(1, HeroDeed::Flip(TOKEN)).reveal(Face::A).end_round();
    let attack = |bout: &TestGame| bout.game.trial().map(|trial| (trial.actor(), trial.target));
    assert_eq!(attack(&bout), Some((id(55), id(1))));
    assert_eq!(attack(bout.succeed()), Some((id(51), id(2))));
}

#[test]
fn heroes_within_5_mm_of_being_nearest_roll_off() {
    let position = |x| table("").red("jedi", -100, 0).red("jedi", x, 0).enemy(51, 0, 0);
    assert!(position(106).advice().enemies[0].tied_with.is_empty());
    assert!(position(104).advice().enemies[0].reason.contains("tie with Hero 2"));
    let mut bout = position(104).start();
    assert_eq!(bout.end_round().roll(&[&[3], &[3]]).roll(&[&[5], &[2]]).game.trial().unwrap().target, id(2));
}

#[test]
fn the_game_ends_when_nothing_is_left_and_the_most_tokens_wins() {
    let mut bout = bare_table("").red("jedi", 0, 0).token("C", 50, 0).start();
    let outcome = bout.does(1, HeroDeed::PickUp(id(100))).game.outcome.clone().unwrap();
    assert_eq!((outcome.winners, outcome.text.as_str()), (vec![RED], "Red wins with 1 token!"));
}

#[test]
fn ten_quiet_rounds_end_the_game_and_ties_share_the_victory() {
    let mut bout = table("").red("jedi", 0, 0).token("down", 50, 0).start();
    bout.end_round().does(1, HeroDeed::Flip(TOKEN)).reveal(Face::C);
    for _ in 2..12 {
        assert_eq!(bout.end_round().game.outcome, None);
    }
    assert!(bout.game.view().prompt.contains("ends in 1 round"));
    assert_eq!(bout.end_round().game.outcome.clone().unwrap().winners, [RED, BLUE]);
    assert!(table("[house];quiet_rounds = 1").red("jedi", 0, 0).start().end_round().game.outcome.is_some());
}

#[test]
fn odds_are_exact() {
    let odds = |attack, defense, reroll| {
        GalacticHeroes::odds(OddsQuery { attack, defense, reroll, cover: false }).unwrap().chance
    };
    assert_near(odds(1, 1, None), 5.0 / 12.0);
    assert_near(odds(1, 2, Some(Reroller::Attacker)), 505.0 / 1296.0);
    assert_near(odds(4, 4, Some(Reroller::Defender)), 1_014_169.0 / 2_519_424.0);
    assert!(GalacticHeroes::odds(OddsQuery { attack: 0, defense: 2, ..OddsQuery::default() }).is_err());
}

#[test]
fn during_the_heroes_turn_each_enemy_points_at_its_nearest_hero() {
    let position = table("").red("trooper", 0, 0).blue("trooper", 900, 0).enemy(51, 200, 0).enemy(52, 900, 500);
    let marks = super::super::view::view(&position.start().game).marks;
    let line = |from: (f64, f64), x| Shape::Line(Spot::on_table(from.0, from.1), Spot::on_table(x, 0.0));
    assert_eq!(
        marks,
        [Mark::new(line((200.0, 0.0), 0.0), Tone::Danger, ""), Mark::new(line((900.0, 500.0), 900.0), Tone::Quiet, "")]
    );
}
