//! Enemies, hints and computer players getting past ground that cannot be stood on.

use std::f64::consts::TAU;

use tablesight_core::geometry::Polygon;
use tablesight_core::table::{Scenery, Terrain};

use super::super::standing::standing_at;
use super::*;

const AREA: &str = "play_area = [[0, 0], [1200, 0], [1200, 800], [0, 800]]";
const STICK_MM: f64 = 230.0;

fn lake(outline: &[[i32; 2]]) -> String {
    format!("[[scenery]];outline = {outline:?};height = \"5 mm\";standable = false")
}

fn pool(left: i32, bottom: i32, right: i32, top: i32) -> String {
    lake(&[[left, bottom], [right, bottom], [right, top], [left, top]])
}

fn flooded(setup: &mut Setup, outline: Polygon) {
    setup.terrain.scenery.push(Scenery { outline, height_mm: 5.0, standable: false });
}

/// Follows the first enemy's advice, and gives its stops if it comes to attack.
fn chase(setup: &Setup) -> Option<Vec<Spot>> {
    let mut game = TestGame::of(setup).game;
    let mut stops = Vec::new();
    while stops.len() < 40 {
        let plan = game.enemy_plan(&game.enemies[0]);
        if let Some(to) = plan.move_to {
            assert!(game.enemies[0].at.flat_distance_to(to) <= STICK_MM + 1e-6);
            assert_eq!(standing_at(&setup.terrain, to), Some(to));
            game.enemies[0].at = to;
            stops.push(to);
        }
        if plan.attacks {
            return Some(stops);
        }
        plan.move_to?;
    }
    panic!("it walks for ever: {stops:?}");
}

#[track_caller]
fn moves_to_attack(position: Draft) -> usize {
    chase(&position.setup()).expect("it stopped").len()
}

#[test]
fn an_enemy_walks_round_a_lake_by_its_nearer_end() {
    let position = |y| bare_table(AREA).red("trooper", 1100, 400).enemy(51, 382, y).with(&pool(400, 120, 660, 680));
    for (y, side) in [(430, 1.0), (370, -1.0)] {
        let stops = chase(&position(y).setup()).unwrap();
        assert!((stops[0].y - f64::from(y)) * side > 150.0 && stops.len() == 4, "{stops:?}");
    }
}

#[test]
fn an_enemy_steps_over_a_river_that_is_narrower_than_a_stick() {
    for width in [100, 200, 226] {
        let river = pool(400, -10, 400 + width, 810);
        let stops =
            chase(&bare_table(AREA).red("trooper", 1100, 400).enemy(51, 302, 400).with(&river).setup()).unwrap();
        assert!(stops.len() <= 5 && stops.iter().all(|stop| (stop.y - 400.0).abs() < 60.0), "{stops:?}");
    }
}

#[test]
fn an_enemy_backs_out_of_a_bay() {
    let bay = [[0, 0], [900, 0], [900, 900], [0, 900], [0, 600], [600, 600], [600, 300], [0, 300]];
    assert!(moves_to_attack(bare_table("").red("trooper", 1300, 450).enemy(51, 580, 450).with(&lake(&bay))) <= 10);
}

#[test]
fn an_enemy_takes_the_far_end_of_a_lake_that_touches_the_edge() {
    let position = || bare_table(AREA).red("trooper", 1100, 60).enemy(51, 382, 60);
    assert!(moves_to_attack(position().with(&pool(400, 0, 700, 700))) <= 7);
    assert!(moves_to_attack(position().with(&pool(400, 0, 560, 700)).with(&pool(560, -50, 700, 700))) <= 7);
    let notched = "play_area = [[0, 0], [400, 0], [400, 700], [700, 700], [700, 0], [1200, 0], [1200, 800], [0, 800]]";
    assert!(moves_to_attack(bare_table(notched).red("trooper", 1100, 60).enemy(51, 382, 60)) <= 7);
}

#[test]
fn an_enemy_uses_a_bridge_or_a_stepping_stone_and_never_one_that_is_taken() {
    let sea = || bare_table(AREA).red("trooper", 1150, 100).enemy(51, 382, 100).with(&pool(400, -10, 800, 810));
    let stone = |y: i32| {
        format!("[[scenery]];outline = {:?};height = \"20 mm\"", [[585, y], [615, y], [615, y + 30], [585, y + 30]])
    };
    assert_eq!(chase(&sea().setup()), None);
    let stops = chase(&sea().with(&stone(100)).with(&stone(600)).token("C", 600, 115).setup()).unwrap();
    assert!(stops.iter().any(|stop| stop.z == 20.0 && stop.y >= 600.0), "{stops:?}");
}

#[test]
fn an_enemy_with_no_way_comes_to_the_shore_and_stays_there() {
    let setup = bare_table(AREA).red("trooper", 1100, 400).enemy(51, 250, 400).with(&pool(400, -10, 800, 810)).setup();
    assert!((394.0..400.0).contains(&setup.advise().unwrap().enemies[0].move_to.unwrap().x));
    assert_eq!(chase(&setup), None);
}

#[test]
fn an_enemy_goes_round_for_the_nearest_hero_unless_another_would_come_nearer_on_the_way() {
    let target = |position: Draft| position.enemy(51, 382, 400).advice().enemies[0].target;
    let long = "play_area = [[-600, 0], [1200, 0], [1200, 800], [-600, 800]]";
    let heroes = || bare_table(long).red("trooper", 900, 400).red("trooper", -250, 400);
    assert_eq!(target(heroes().with(&pool(400, 120, 660, 680))), Some(id(1)));
    assert_eq!(target(heroes().with(&pool(400, -10, 800, 810))), Some(id(2)));

    // The way to each hero begins towards the other.
    let tall = "play_area = [[0, 0], [2000, 0], [2000, 1100], [0, 1100]]";
    let lanes = bare_table(tall).with(&pool(-10, 600, 1800, 1000)).with(&pool(200, 100, 2010, 500));
    assert!(moves_to_attack(lanes.red("trooper", 800, 1050).red("trooper", 1200, 50).enemy(51, 950, 550)) <= 12);
}

/// Whether moves between the free points of a grid lead into range.
fn has_a_way(terrain: &Terrain, from: Spot, to: Spot) -> bool {
    let grid =
        (0..60).flat_map(|x| (0..40).map(move |y| Spot::on_table(f64::from(x * 20 + 10), f64::from(y * 20 + 10))));
    let mut unvisited: Vec<_> = grid.filter_map(|spot| standing_at(terrain, spot)).collect();
    let mut queue = vec![from];
    while let Some(stop) = queue.pop() {
        if stop.distance_to(to) < STICK_MM + 20.0 {
            return true;
        }
        queue.extend(unvisited.extract_if(.., |next| next.flat_distance_to(stop) < STICK_MM - 10.0));
    }
    false
}

#[test]
fn an_enemy_arrives_among_random_lakes_whenever_there_is_a_way() {
    let mut ways = 0;
    let mut detours = 0;
    for seed in 0..150 {
        let rng = &mut SeededRng::seeded(seed);
        let [from, to] = [(); 2].map(|()| 50 + rng.below(700) as i32);
        let mut setup = bare_table(AREA).red("trooper", 1170, to).enemy(51, 30, from).setup();
        for _ in 0..2 + rng.below(4) {
            let centre = Spot::on_table(rng.between(400.0, 700.0), rng.between(0.0, 800.0));
            let corner = |index| centre.step(TAU * f64::from(index) / 10.0, rng.between(90.0, 360.0));
            flooded(&mut setup, Polygon::new((0..10).map(corner)));
        }
        let stops = chase(&setup);
        if has_a_way(&setup.terrain, Spot::on_table(30.0, from.into()), Spot::on_table(1170.0, to.into())) {
            ways += 1;
            detours += usize::from(stops.unwrap_or_else(|| panic!("stuck with seed {seed}")).len() > 5);
        }
    }
    assert!(ways > 100 && detours > 10, "{ways} {detours}");
}

#[test]
fn an_enemy_gets_round_the_most_scenery_that_a_table_may_have() {
    let mut setup = bare_table(AREA).red("trooper", 1100, 100).enemy(51, 300, 100).setup();
    for piece in 0..Terrain::MOST_SCENERY as u32 {
        let centre = Spot::on_table(f64::from(420 + piece % 10 * 35), f64::from(piece / 10 * 33));
        let corner = |index: u32| centre.step(TAU * f64::from(index) / 200.0, f64::from(30 + index % 2 * 10));
        flooded(&mut setup, Polygon::new((0..Terrain::MOST_CORNERS as u32).map(corner)));
    }
    assert!(chase(&setup).unwrap().len() <= 8);
}

/// Plays the hints, and gives how many rounds pass before one that is not a move or the end of a turn.
fn rounds_to_a_deed(mut bout: TestGame) -> u32 {
    loop {
        let Some(plan) = bout.game.plan(Strength::Best, &mut SeededRng::seeded(0)) else {
            assert!(bout.game.outcome.is_none(), "the game ran out");
            return bout.game.round;
        };
        if matches!(plan.action, Action::Do { .. } | Action::Leave) {
            return bout.game.round;
        }
        bout.act(plan.action);
    }
}

#[test]
fn a_hint_leads_round_a_lake_to_a_token_on_the_far_shore() {
    for token_x in [1100, 670, 640] {
        let position = bare_table(AREA).red("trooper", 382, 400).token("C", token_x, 400);
        assert!(rounds_to_a_deed(position.with(&pool(400, 120, 660, 680)).start()) <= 3, "{token_x}");
    }
}

#[test]
fn a_hint_prefers_a_token_that_is_nearer_by_the_way_and_passes_over_one_with_no_way() {
    for top in [700, 810] {
        let position = bare_table(AREA).red("trooper", 382, 60).token("C", 720, 60).token("C", 40, 500);
        let bout = position.with(&pool(400, -10, 700, top)).start();
        let to = bout.game.plan(Strength::Best, &mut SeededRng::seeded(0)).unwrap().moves.unwrap().at;
        assert!(to.x < 250.0, "{to:?}");
    }
}

#[test]
fn loot_is_carried_to_another_edge_when_the_nearest_is_cut_off() {
    let wide = "play_area = [[0, 0], [2000, 0], [2000, 2000], [0, 2000]]";
    let position = bare_table(wide).red("trooper", 1000, 520).loot("physical", 1000, 570);
    let mut bout = position.with(&pool(-10, -10, 2010, 500)).start();
    bout.does(1, HeroDeed::PickUp(PieceId::FIRST_FREE));
    assert!(rounds_to_a_deed(bout) <= 6);
}

#[test]
fn an_enemy_beyond_a_wide_lake_is_no_threat() {
    let threats = |scenery: &str| {
        let bout = table("").red("trooper", 2000, 0).enemy(51, 0, 0).with(scenery).start();
        bout.game.threats(Spot::on_table(450.0, 0.0)).len()
    };
    assert_eq!((threats(""), threats(&pool(20, -400, 400, 400))), (1, 0));
}
