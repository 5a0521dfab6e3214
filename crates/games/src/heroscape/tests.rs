use std::sync::Arc;

use tablesight_core::geometry::board::{Board, Grid};
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::Piece;

use super::*;
use crate::skirmish::tests::{Action, TestGame};
use crate::skirmish::*;
use crate::*;

const SKULL: u16 = 1;
const SHIELD: u16 = 4;
const BLANK: u16 = 6;
const ENGAGEMENT: &str = "[house]\nengagement = true";

fn trial(board: &str, figures: &[&str]) -> TestGame<Heroscape> {
    TestGame::new("attack_dice=2 defense_dice=2", &format!("grid = 'hexes'\n{board}"), figures)
}

fn field(more: &str, figures: &[&str]) -> TestGame<Heroscape> {
    trial(&format!("columns = 12\nrows = 6\n{more}"), figures)
}

/// One row of hexes.
fn lane(terrain: &str, levels: &str, more: &str, figures: &[&str]) -> TestGame<Heroscape> {
    let missing = "-".repeat(terrain.len());
    trial(&format!("terrain = '''\n{missing}\n{terrain}'''\nlevels = '''\n{missing}\n{levels}'''\n{more}"), figures)
}

/// Attack and defense dice from Hit Points, Defense, Attack and Damage.
fn converted(numbers: [i32; 4], house: &House) -> (i32, i32) {
    let texts = numbers.map(|number| number.to_string());
    let fields = ["hit_points", "defense", "attack", "damage"].into_iter().zip(texts.iter().map(String::as_str));
    let stats = Stats::of(&FORM.card(fields.chain([("name", "Anyone")])).unwrap(), house).unwrap();
    (stats.attack_dice, stats.defense_dice)
}

#[test]
fn attack_dice_follow_the_formula_and_not_its_examples() {
    let dice = |attack, damage| converted([10, 10, attack, damage], &House::default()).0;
    assert_eq!([dice(3, 10), dice(4, 10), dice(4, 20), dice(8, 10), dice(11, 10), dice(12, 10)], [1, 2, 3, 3, 3, 4]);
    let listed = House { listed_bands: true, ..House::default() };
    assert_eq!([7, 8].map(|attack| converted([10, 10, attack, 10], &listed).0), [2, 4]);
}

#[test]
fn defense_dice_round_each_term_separately() {
    let dice = |hit_points, defense| converted([hit_points, defense, 0, 10], &House::default()).1;
    assert_eq!([dice(80, 20), dice(37, 11), dice(38, 11), dice(37, 12)], [7, 2, 3, 3]);
}

#[test]
fn hit_points_give_weak_troops_at_least_one_die() {
    let dice = |house: House| [9, 16, 13].map(|defense| converted([10, defense, 0, 10], &house).1);
    assert_eq!(dice(House::default()), [2, 4, 3]);
    assert_eq!(dice(House { strict_hit_points: true, ..House::default() }), [1, 3, 2]);
}

#[test]
fn negative_terms_become_zero_and_zero_damage_cannot_attack() {
    assert_eq!([[30, 2, -8, 10], [30, 7, 12, 0]].map(|card| converted(card, &House::default())), [(1, 1), (0, 1)]);
    assert_eq!(field("", &["A A1 attack_dice=0", "a B1"]).shot("A", "a"), Err(Ban::Unarmed));
}

#[test]
fn listed_dice_override_the_conversion_and_a_card_needs_one_or_the_other() {
    let game = field("", &["A A1 attack=16 damage=30", "a B1"]);
    assert_eq!(game.stats(0).attack_dice, 2);
    let half = FORM.card([("name", "Ewok"), ("attack", "3"), ("defense", "2")]).unwrap();
    assert!(Stats::of(&half, &House::default()).unwrap_err().message.starts_with("Ewok needs Attack Dice"));
}

#[test]
fn the_five_listed_costs_come_out_as_listed() {
    let cards = FORM.read_toml(Heroscape::CARDS).unwrap();
    let cost =
        |name| Stats::of(cards.iter().find(|card| card.name() == name).unwrap(), &House::default()).unwrap().cost();
    assert_eq!(
        ["Battle Droid", "Super Droid", "Stormtrooper", "Clone", "Han", "Chewbacca"].map(cost),
        [7, 12, 14, 15, 28, 28]
    );
    assert_eq!(["Obi-Wan", "Brawler"].map(cost), [46, 10]);
}

#[test]
fn more_skulls_than_shields_destroy_at_once() {
    let winners = |defense: [u16; 2]| {
        field("", &["A A1", "a K5"]).attack("A", "a").unwrap().roll(&[&[SKULL, SHIELD], &defense]).winners()
    };
    assert_eq!([[SHIELD, BLANK], [SKULL, BLANK]].map(winners), [None, Some(vec![0])]);
}

#[test]
fn the_odds_agree_with_counting_every_roll() {
    for (attack, defense) in [(1, 0), (0, 1), (1, 2), (3, 3), (4, 2)] {
        let rolls = 6_u32.pow(attack + defense);
        let kills = (0..rolls).filter(|roll| {
            let face = |die| roll / 6_u32.pow(die) % 6;
            (0..attack).filter(|die| face(*die) < 3).count()
                > (attack..attack + defense).filter(|die| face(*die) < 2).count()
        });
        let query = OddsQuery { attack: attack as i32, defense: defense as i32, ..OddsQuery::default() };
        let chance = registry::find("heroscape").unwrap().odds(query).unwrap().chance;
        assert!((chance - kills.count() as f64 / f64::from(rolls)).abs() < 1e-12);
    }
}

#[test]
fn only_blasters_attack_at_range() {
    let can = |weapon: &str, enemy| field("", &[&format!("A A1 weapon={weapon}"), enemy]).shot("A", "a").is_ok();
    assert_eq!(
        ["blaster", "lightsaber", "melee"].map(|weapon| [can(weapon, "a A2"), can(weapon, "a B2")]),
        [[true, true], [true, false], [true, false]]
    );
}

#[test]
fn a_lightsaber_reflects_a_bolt_with_no_skulls_without_activating() {
    let mut game = field("", &["A A1", "B A3", "a K5 weapon=lightsaber attack_dice=3"]);
    assert_eq!(game.attack("A", "a").unwrap().roll(&[&[BLANK, SHIELD], &[BLANK; 2]]).decider(), Some(1));
    game.act(Action::Strike).roll(&[&[SKULL; 3], &[SHIELD; 2]]);
    assert!(game.stance(0).is_none() && !game.of("a").activated && game.decider() == Some(1));
}

#[test]
fn reflection_works_when_adjacent_needs_a_blaster_and_no_skulls_and_is_never_reflected() {
    let reflects = |attacker, face| {
        let mut game = field("", &[attacker, "a B1 weapon=lightsaber"]);
        game.attack("A", "a").unwrap().roll(&[&[face, BLANK], &[SHIELD; 2]]);
        (!game.strikes.is_empty()).then(|| game.act(Action::Strike).roll(&[&[BLANK; 2], &[BLANK; 2]]).strikes.len())
    };
    assert_eq!(
        [reflects("A A1", BLANK), reflects("A A1", SKULL), reflects("A A1 weapon=melee", BLANK)],
        [Some(0), None, None]
    );
}

#[test]
fn a_move_is_six_with_one_more_for_each_level_climbed_and_nothing_for_descending() {
    let flat = field("", &["A A1", "a L6"]);
    assert_eq!(["G1", "H1", "E6"].map(|to| flat.cost("A", to)), [Some(6), None, None]);
    let hill = lane(".......", "1310000", "", &["A A1", "a G1"]);
    assert_eq!(["B1", "C1", "E1", "F1"].map(|to| hill.cost("A", to)), [Some(3), Some(4), Some(6), None]);
}

#[test]
fn every_water_hex_ends_a_move() {
    let cost = |figure, to| lane(".~~...", "000000", "", &[figure, "a F1"]).cost("A", to);
    assert_eq!(
        [cost("A A1", "B1"), cost("A A1", "C1"), cost("A B1", "C1"), cost("A B1", "D1")],
        [Some(1), None, Some(1), None]
    );
}

#[test]
fn a_move_passes_friends_never_enemies_and_finishes_alone() {
    let game = lane("......", "000000", "", &["A A1", "B B1", "a D1"]);
    assert_eq!(["B1", "C1", "E1"].map(|to| game.cost("A", to)), [None, Some(2), None]);
}

#[test]
fn a_figure_moves_first_and_then_attacks() {
    let mut game = field("", &["A A1", "B A3", "a K5"]);
    assert!(game.go("A", "G1").unwrap().attack("A", "a").is_ok());
    let mut game = field("", &["A A1", "B A3", "a K5"]);
    assert!(game.attack("A", "a").unwrap().roll(&[&[BLANK; 2], &[BLANK; 2]]).of("A").activated);
}

#[test]
fn sides_alternate_surplus_figures_follow_on_and_the_initiative_winner_starts() {
    let mut game = field("", &["A A1", "B A2", "C A3", "a K5"]);
    assert_eq!(
        [game.pass("A").decider(), game.pass("a").decider(), game.pass("B").decider()],
        [Some(1), Some(0), Some(0)]
    );
    assert_eq!(game.pass("C").roll(&[&[4], &[4]]).decider(), None);
    assert!(game.roll(&[&[4], &[5]]).go("a", "K4").is_ok());
}

#[test]
fn there_is_no_engagement_unless_the_house_asks_for_it() {
    let figures = ["A B1", "B A6", "a A1", "b K5"];
    assert!(
        field("", &figures).shot("A", "b").is_ok() && field("", &figures).go("A", "F1").unwrap().strikes.is_empty()
    );
    let mut game = field(ENGAGEMENT, &figures);
    assert_eq!(game.shot("A", "b"), Err(Ban::Engaged));
    assert!(game.go("A", "F1").unwrap().act(Action::Strike).roll(&[&[SKULL]]).stance(0).is_none());
    assert!(field(ENGAGEMENT, &figures).go("A", "A2").unwrap().strikes.is_empty());
}

#[test]
fn with_engagement_a_long_drop_risks_a_die_unless_into_water() {
    let falls =
        |terrain, levels, more| lane(terrain, levels, more, &["A A1", "a D1"]).go("A", "B1").unwrap().strikes.len();
    assert_eq!(
        [
            falls("....", "5000", ENGAGEMENT),
            falls("....", "4000", ENGAGEMENT),
            falls(".~..", "5000", ENGAGEMENT),
            falls("....", "5000", "")
        ],
        [1, 0, 0, 0]
    );
}

#[test]
fn neighbours_five_levels_apart_are_not_adjacent() {
    let reaches = |levels, more| lane("..", levels, more, &["A A1 weapon=melee", "a B1"]).shot("A", "a").is_ok();
    assert_eq!(
        [reaches("04", ""), reaches("05", ""), reaches("50", ""), reaches("05", "[house]\nfigure_height = 6")],
        [true, false, false, true]
    );
}

#[test]
fn sight_runs_from_head_to_head_over_the_terrain_and_ignores_figures() {
    let sees = |terrain, levels, more| lane(terrain, levels, more, &["A A1", "B B1", "a E1"]).shot("A", "a").is_ok();
    assert!(sees(".....", "00500", "") && !sees(".....", "00600", "") && !sees("..#..", "00000", ""));
    // From 13 levels up to 5, the line is at 8 where it leaves the middle hex and at 6 where it leaves the next.
    assert!(
        sees(".....", "80800", "")
            && !sees(".....", "80900", "")
            && sees(".....", "80060", "")
            && !sees(".....", "80070", "")
    );
    assert!(!sees(".....", "00000", "walls = ['C1 east']"));
}

#[test]
fn no_line_slips_between_two_high_hexes_but_one_leaves_half_the_target_showing() {
    let sees =
        |middle| trial(&format!("levels = '''\n000\n{middle}\n000'''"), &["A B1", "a B3"]).shot("A", "a").is_ok();
    assert_eq!(["990", "900", "090"].map(sees), [false, true, true]);
}

#[test]
fn players_may_overrule_sight() {
    let mut game = lane("..#..", "00000", "", &["A A1", "a E1"]);
    let ways = game.act(Action::Activate(0)).corrections(Some(tablesight_core::table::PieceId(2)));
    for fact in ways.iter().filter(|way| way.label == "A can attack a after all").flat_map(|way| &way.facts) {
        game.0.apply(fact);
    }
    assert_eq!(game.roll(&[&[SKULL; 2], &[BLANK; 2]]).winners(), Some(vec![0]));
}

#[test]
fn sight_agrees_with_walking_along_lines_to_every_height_of_the_target() {
    let mut rng = SeededRng::seeded(2);
    let mut tally = [0; 2];
    for _ in 0..15 {
        let mut board = Board::new("", Grid::Hexes { columns: 7, rows: 6 }, 44.5);
        for cell in 0..42 {
            board.cell_mut(cell).unwrap().level = [0, 0, 1, 1, 2, 3, 8, 11][rng.below(8)];
        }
        let outlines: Vec<_> =
            (0..42).map(|cell| (board.centre(cell), Polygon::around(&board.corners(cell), 0.01))).collect();
        let obstacles = sight::Obstacles::of(&Map::new(Arc::new(board.clone().placed(&[])), Default::default()));
        let is_buried = |at: Spot, slack: f64| {
            outlines
                .iter()
                .any(|(top, hex)| top.z + slack > at.z && top.flat_distance_to(at) < 26.0 && hex.contains(at))
        };
        for _ in 0..20 {
            let [eye, top] = [0; 2].map(|_| board.centre(rng.below(42))).map(|foot| foot.at_height(foot.z + 50.0));
            let parts =
                [0.0, -1.0, 1.0].map(|side| top.offset(eye.heading_to(top), 0.0, side * sight::SHOULDER * 44.5));
            let parts = || parts.iter().flat_map(|part| [0.0, 20.0, 45.0].map(|down| part.at_height(part.z - down)));
            let shows = |slack| {
                parts().any(|part| (0..600).all(|step| !is_buried(eye.lerp(part, f64::from(step) / 600.0), slack)))
            };
            // Walking in steps cannot judge a line that clears a hex by a hair.
            if shows(0.5) == shows(-0.5) {
                assert_eq!(obstacles.in_sight(eye, top), shows(0.0), "{eye:?} {top:?}\n{}", board.to_toml());
                tally[usize::from(shows(0.0))] += 1;
            }
        }
    }
    assert!(tally.iter().all(|count| *count > 50), "{tally:?}");
}

#[test]
fn a_figure_seen_from_the_side_on_a_high_hex_is_read_as_standing_there() {
    let game = lane("......", "005000", "", &["A B1", "a F1"]);
    let camera = Spot::new(-500.0, 0.0, 800.0);
    let top = game.map().foot(2, false);
    let piece = Piece { at: camera.lerp(top, 800.0 / 750.0), seen_from: Some(camera), ..game.pieces()[0].clone() };
    // The hex behind is on the same line, so the players are asked unless only one of the two can be reached.
    let MoveMeaning::Unsure { offers, .. } = game.read_move(&piece) else { panic!("{:?}", game.read_move(&piece)) };
    assert_eq!(offers.iter().map(|offer| offer.label.as_str()).collect::<Vec<_>>(), ["On C1"]);
}

#[test]
fn ten_rounds_without_a_kill_go_to_points_destroyed_and_equal_points_draw() {
    let mut game = field("", &["A A1", "a F3"]);
    game.idle(9).roll(&[&[9], &[1]]).attack("A", "a").unwrap().roll(&[&[BLANK; 2], &[BLANK; 2]]);
    assert_eq!(game.idle(1).winners(), Some(vec![]));
    let mut game = field("", &["A A1", "a F3", "b K5"]);
    assert_eq!(game.attack("A", "a").unwrap().roll(&[&[SKULL; 2], &[BLANK; 2]]).idle(10).winners(), None);
    assert_eq!(game.idle(1).winners(), Some(vec![0]));
}

#[test]
fn the_expert_closes_in_only_to_the_edge_of_a_brawlers_reach() {
    let game = lane("............", "000000000000", "", &["A A1 weapon=melee", "a L1 weapon=melee"]);
    let plan = game.plan(Strength::Expert, &mut SeededRng::seeded(0)).unwrap();
    assert_eq!(plan.action, Action::Move { unit: game.id("A"), to: game.cell("D1") });
}

#[test]
fn the_expert_shoots_the_enemy_that_can_hurt_it_and_not_the_one_worth_most_points() {
    let harmless = "b L6 weapon=lightsaber attack_dice=0 defense_dice=3";
    let mut game = field("", &["A A1 attack_dice=9", "a L1 attack_dice=1 defense_dice=1", harmless]);
    game.go("A", "B1").unwrap();
    let target = |strength| match game.plan(strength, &mut SeededRng::seeded(0)).unwrap().action {
        Action::Attack { target, .. } => game.name(target),
        other => panic!("{other:?}"),
    };
    assert_eq!([Strength::Best, Strength::Expert].map(target), ["b", "a"]);
}
