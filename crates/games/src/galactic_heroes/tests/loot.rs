//! Loot: placing it, taking it, carrying it and getting away with it.

use tablesight_core::table::LootKind;

use super::scenarios::faults;
use super::*;

const LOOT: PieceId = TOKEN;
const ENEMY: PieceId = PieceId(51);

/// Red's hero stands 100 mm from its own edge, on a table that is 1 m deep.
fn beside_loot(house: &str, hero: &str, kind: &str) -> Draft {
    let top = format!("play_area = [[-9500, -100], [9500, -100], [9500, 900], [-9500, 900]];[house];{house}");
    bare_table(&top).token("down", 9000, 500).red(hero, 0, 0).loot(kind, 60, 0)
}

/// The hero has physical loot, and two actions.
fn laden(position: Draft) -> TestGame {
    let mut bout = position.start();
    bout.correct(Some(LOOT), "Hero 1 is carrying it");
    bout
}

#[test]
fn loot_is_out_of_play_unless_the_game_has_it() {
    let table = beside_loot("", "jedi", "data").setup().table();
    let in_play = |name| {
        registry::built_in(name, &[], None)
            .unwrap()
            .on(&table, &Default::default())
            .advise()
            .unwrap()
            .piece(LOOT)
            .unwrap()
            .in_play
    };
    assert!(in_play("loot") && !in_play("galactic-heroes"));
}

#[test]
fn a_die_makes_the_main_loot_data_on_1_to_3_and_physical_on_4_to_6() {
    let is_data =
        |house, face| TestGame::of(&beside_loot(house, "jedi", "main").setup()).roll(&[&[face]]).game.main_loot_is_data;
    assert!(is_data("", 3) && !is_data("", 4));
    assert!(is_data("loot_uses_d10 = true", 5) && !is_data("loot_uses_d10 = true", 6));
}

#[test]
fn a_download_needs_a_6_or_by_house_rule_8_on_a_d10() {
    assert_near(beside_loot("", "trooper", "data").start().odds(1, HeroDeed::Download(LOOT)), 11.0 / 36.0);
    assert_near(beside_loot("loot_uses_d10 = true", "trooper", "data").start().odds(1, HeroDeed::Download(LOOT)), 0.3);
}

#[test]
fn download_successes_persist_for_each_player_and_the_second_collects() {
    let mut bout = beside_loot("", "trooper", "data").blue("jedi", 200, 0).start();
    assert_eq!(bout.why_not(1, HeroDeed::PickUp(LOOT)), Some(Reason::WrongTarget { hero: id(1), target: LOOT }));
    bout.does(1, HeroDeed::Download(LOOT))
        .succeed()
        .act(Action::EndTurn)
        .walk(2, 120, 0)
        .does(2, HeroDeed::Download(LOOT))
        .succeed();
    assert_eq!(bout.place_of(LOOT), ChipLocation::Table);
    assert_eq!(bout.does(1, HeroDeed::Download(LOOT)).succeed().place_of(LOOT), ChipLocation::With(id(1)));
}

#[test]
fn dropped_data_needs_only_picking_up() {
    let mut bout = laden(beside_loot("", "jedi", "data"));
    assert!(bout.correct(Some(id(1)), "Hero 1 has dropped the loot").can(1, HeroDeed::PickUp(LOOT)));
}

#[test]
fn physical_loot_takes_one_action_shows_as_a_badge_and_a_hero_carries_only_one() {
    let mut bout = beside_loot("", "jedi", "physical").loot("physical", -60, 0).start();
    assert_eq!(
        bout.does(1, HeroDeed::PickUp(LOOT)).why_not(1, HeroDeed::PickUp(id(102))),
        Some(Reason::HandsFull(id(1)))
    );
    assert_eq!(bout.game.view().pieces[0].badges, [Badge::new(Icon::Loot, "Physical loot")]);
    assert!(bout.game.piece(LOOT).is_none() && bout.scores() == [0, 0]);
}

#[test]
fn physical_loot_halves_every_move_and_data_does_not() {
    let stride = |position| {
        let bout = laden(position);
        bout.game.mover(bout.hero(1), false).1
    };
    assert_eq!(stride(beside_loot("", "jedi", "data")), 230.0);
    assert_eq!(stride(beside_loot("", "jedi", "physical")), 115.0);
    assert_eq!(stride(beside_loot("", "jedi;speeder = true", "physical")), 230.0);
    assert_eq!(stride(beside_loot("", "jedi", "physical").vehicle("walker", 0, 0, Some(1))), 115.0);
}

#[test]
fn physical_loot_costs_one_attack_die_but_never_the_last_nor_a_defence_die() {
    let bout = |house, hero| laden(beside_loot(house, hero, "physical").enemy(51, 0, 200));
    assert_eq!(bout("", "jedi").does(1, HeroDeed::Ranged(ENEMY)).pools()[0].0, 2);
    assert_eq!(bout("", "small").does(1, HeroDeed::Ranged(ENEMY)).pools()[0].0, 1);
    assert_eq!(bout("heavy_loot_costs_a_die = false", "jedi").does(1, HeroDeed::Ranged(ENEMY)).pools()[0].0, 3);
    assert_eq!(bout("", "jedi").end_round().pools()[1].0, 3);
}

#[test]
fn an_enemy_or_an_unstunned_rival_within_an_inch_keeps_a_hero_from_loot() {
    let position = || beside_loot("", "jedi", "physical");
    let can = |position: Draft| position.start().can(1, HeroDeed::PickUp(LOOT));
    assert!(!can(position().enemy(51, 0, 61)) && can(position().enemy(51, 0, 62)));
    assert!(!can(position().blue("droid", 0, 61)) && can(position().blue("droid;stunned = true", 0, 61)));
    assert!(can(position().red("droid", 0, 61)));
}

#[test]
fn a_stun_drops_loot_and_a_trap_does_not() {
    let shot =
        |house| laden(beside_loot(house, "jedi", "physical").enemy(51, 0, 200)).end_round().succeed().place_of(LOOT);
    assert_eq!((shot(""), shot("stun_drops_loot = false")), (ChipLocation::Table, ChipLocation::With(id(1))));
    let mut bout = laden(beside_loot("", "jedi", "physical"));
    bout.happen(&bout.game.amend(&Amendment::Place(bout.moved(100, 0, 200))));
    bout.walk(1, 0, 150).reveal(Face::X).does(1, HeroDeed::Escape).succeed();
    assert_eq!(bout.place_of(LOOT), ChipLocation::With(id(1)));
}

#[test]
fn only_a_carrier_leaves_and_it_is_for_good_after_a_press() {
    assert_eq!(beside_loot("", "jedi", "physical").start().why_not(1, HeroDeed::Leave), Some(Reason::MayNotLeave));
    let mut bout = laden(beside_loot("", "jedi", "physical"));
    assert!(bout.walk(1, 0, -120).clone().act(Action::Decline).game.hero(id(1)).is_some());
    assert!(bout.act(Action::Leave).end_round().game.hero(id(1)).is_none() && bout.scores() == [1, 0]);
}

#[test]
fn any_edge_will_do_unless_the_house_says_its_own() {
    let can_leave =
        |house| laden(beside_loot(house, "jedi;speeder = true", "data")).walk(1, 0, 550).can(1, HeroDeed::Leave);
    assert!(can_leave("") && !can_leave("leave_by_own_edge = true"));
}

#[test]
fn secured_loot_scores_1_2_or_6_and_tokens_add_one_each() {
    for (kind, renown) in [("physical", 1), ("data", 2), ("main", 6)] {
        assert_eq!(laden(beside_loot("", "jedi", kind)).does(1, HeroDeed::Leave).scores(), [renown, 0]);
    }
    let credits = |house| {
        beside_loot(house, "jedi", "data").token("C", -60, 0).start().does(1, HeroDeed::PickUp(TOKEN)).scores()[0]
    };
    assert_eq!((credits(""), credits("only_loot_scores = true")), (1, 0));
}

#[test]
fn the_game_stops_when_no_heroes_remain() {
    let mut bout = laden(beside_loot("", "jedi", "data"));
    bout.correct(Some(id(BYSTANDER)), "Take Hero 40 out of the game").does(1, HeroDeed::Leave);
    assert_eq!(bout.game.outcome.unwrap().text, "Red wins with 2 renown!");
}

#[test]
fn each_player_lays_one_of_each_over_halfway_across_and_six_inches_apart() {
    let setup = registry::built_in("loot", &[], None).unwrap().lay_out(&mut SeededRng::seeded(1)).unwrap().setup;
    assert!(faults(&setup).is_empty());
    let with_data_at = |spots: [(f64, f64); 2]| {
        let mut setup = setup.clone();
        let data = setup.pieces.iter_mut().filter(|piece| piece.kind == PieceKind::Loot(LootKind::Data));
        for (piece, (x, y)) in data.zip(spots) {
            piece.at = Spot::on_table(x, y);
        }
        faults(&setup).join(" ")
    };
    assert!(with_data_at([(750.0, 400.0), (0.0, 800.0)]).contains("15 cm (6 inches) apart"));
    assert!(with_data_at([(0.0, 0.0), (200.0, 0.0)]).contains("halfway"));
}
