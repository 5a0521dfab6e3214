//! The computer must reach an enemy that waits for it, wherever the rules leave it a way.

use std::collections::BTreeSet;

use crate::heroscape::Heroscape;
use crate::miniatures::Miniatures;
use crate::skirmish::tests::{Action, Fact, TestGame};
use crate::skirmish::{Skirmish, SkirmishBot, Stance, VariantRules};
use crate::{Bot, GameRules, Input, SeededRng, Strength};

const BEAST: &str = "cost=20 hit_points=60 defense=14 attack=8 damage=20 melee=true";
const BRAWLER: &str = "attack_dice=3 defense_dice=3 weapon=melee";

fn squares(terrain: &str, more: &str, figures: &[&str]) -> TestGame<Miniatures> {
    TestGame::new(BEAST, &format!("grid = 'squares'\nterrain = '''\n{terrain}'''\n{more}"), figures)
}

fn hexes(terrain: &str, levels: &str, more: &str, figures: &[&str]) -> TestGame<Heroscape> {
    let board = format!("grid = 'hexes'\nterrain = '''\n{terrain}'''\nlevels = '''\n{levels}'''\n{more}");
    TestGame::new(BRAWLER, &board, figures)
}

/// The game at the start of the first figure's turn, with it in a cell and the doors as they would then be.
fn with_figure_at<V: VariantRules>(game: &Skirmish<V>, cell: usize) -> Skirmish<V> {
    let mut game = game.clone();
    game.status[0].cell = Some(cell);
    if let Some(fact) = game.doors_to_move() {
        game.apply(&fact);
    }
    game
}

/// The cells in which the first figure begins its turns, up to the one in which it attacks. `None` if it never does.
fn walk<V: VariantRules>(game: &Skirmish<V>, strength: Strength) -> Option<Vec<usize>> {
    let mut cells = vec![game.status[0].cell?];
    for quiet_rounds in 0..100 {
        let mut now = with_figure_at(game, *cells.last()?);
        now.quiet_rounds = quiet_rounds;
        let action = SkirmishBot.plan(&now, strength, None, &mut SeededRng::seeded(0))?.action;
        now.check(&action).unwrap();
        match action {
            Action::Attack { .. } => return Some(cells),
            Action::Move { to, .. } => cells.push(to),
            _ => {}
        }
    }
    None
}

#[track_caller]
fn turns_to_attack<V: VariantRules>(game: &TestGame<V>) -> usize {
    let turns = [Strength::Fair, Strength::Best].map(|strength| walk(game, strength).expect("it never attacks").len());
    turns[0].max(turns[1])
}

/// Tries every legal move from every cell that can be reached.
fn could_ever_attack<V: VariantRules>(game: &Skirmish<V>) -> bool {
    let mut queue = Vec::from_iter(game.status[0].cell);
    let mut seen = BTreeSet::from_iter(game.status[0].cell);
    while let Some(cell) = queue.pop() {
        let game = with_figure_at(game, cell);
        let from = Stance { unit: 0, cell };
        let situation = game.situation();
        if !situation.strikes_from(from).is_empty() {
            return true;
        }
        queue.extend(situation.routes(from).all.iter().map(|route| route.to).filter(|to| seen.insert(*to)));
    }
    false
}

#[test]
fn the_only_way_may_be_a_diagonal_step_between_pits() {
    let row = |pit: usize| format!("{}x{}\n", ".".repeat(pit), ".".repeat(37 - pit));
    let game = squares(&(16..22).map(row).collect::<String>(), "", &["A A1", "a AL1"]);
    assert!(turns_to_attack(&game) <= 5);
}

#[test]
fn a_large_figure_goes_round_a_corridor_that_is_too_long_to_squeeze_through() {
    let map = |length: usize| {
        let open = format!("{}\n", ".".repeat(length + 8));
        let walled = format!("....{}....\n", "#".repeat(length));
        [open.repeat(2), walled.repeat(14), open, walled].concat()
    };
    assert!(turns_to_attack(&squares(&map(15), "", &["A A1 large=true", "a V1"])) <= 6);
    let short = squares(&map(8), "", &["A A1 large=true", "a O1"]);
    let cells = walk(&short, Strength::Fair).unwrap();
    assert!(cells.iter().all(|cell| short.map().board().column_and_row(*cell).1 < 4), "it squeezes through");
}

#[test]
fn a_figure_stops_beside_a_door_to_open_it_unless_it_cannot_stop_there() {
    let terrain = "..............\n..............\n....######....\n..............\n....######....\n";
    for figure in ["A A1", "A A1 large=true"] {
        let game = squares(terrain, "doors = ['G2 east']", &[figure, "a N1"]);
        assert!(turns_to_attack(&game) <= 4, "{figure}");
    }
}

#[test]
fn a_shooter_with_no_way_across_walks_to_where_it_can_see() {
    let terrain = format!("..x..\n{}", "..#..\n".repeat(24));
    let game = squares(&terrain, "", &["A A1 melee=false", "a E24"]);
    assert!(turns_to_attack(&game) <= 4);
}

#[test]
fn a_figure_goes_round_a_lake_that_would_take_a_turn_for_each_hex() {
    let terrain = format!("............\n{}", ".~~~~~~~~~~.\n".repeat(3));
    let game = hexes(&terrain, &"000000000000\n".repeat(4), "", &["A A1", "a L1"]);
    assert!(turns_to_attack(&game) <= 4);
    assert!(walk(&game, Strength::Expert).is_some());
}

#[test]
fn a_figure_takes_the_stairs_and_jumps_only_when_there_are_none() {
    let terrain = "................\n".repeat(3);
    let risked_falls = |levels: &str| {
        let game = hexes(&terrain, levels, "[house]\nengagement = true", &["A A1", "a P1"]);
        let falls = |cells: &[usize]| {
            let before = with_figure_at(&game, cells[0]);
            let facts = before.resolve(Input::Act(Action::Move { unit: 0, to: cells[1] }));
            facts.iter().any(|fact| matches!(fact, Fact::Declared(_)))
        };
        walk(&game, Strength::Best).unwrap().windows(2).filter(|cells| falls(cells)).count()
    };
    assert_eq!(risked_falls("8888888642000000\n8888000000000000\n8888000000000000\n"), 0);
    assert_eq!(risked_falls(&"8888000000000000\n".repeat(3)), 1);
}

#[test]
fn figures_on_two_cliffs_come_down_to_meet() {
    let game = hexes(&"............\n".repeat(2), &"990000000099\n".repeat(2), "", &["A A1", "a L1"]);
    let Action::Move { to, .. } = game.plan(Strength::Fair, &mut SeededRng::seeded(0)).unwrap().action else {
        panic!()
    };
    assert_eq!(game.map().board().cells()[to].level, 0);
}

/// A picture of 24 by 12 cells, drawn from some letters, with the two ends of the bottom rows as `plain`.
fn picture(rng: &mut SeededRng, letters: &str, plain: char) -> String {
    let letters: Vec<char> = letters.chars().collect();
    let mut picture = String::new();
    for row in 0..12 {
        let is_start = |column: usize| row >= 10 && !(2..22).contains(&column);
        picture.extend((0..24).map(|column| if is_start(column) { plain } else { *rng.pick(&letters).unwrap() }));
        picture.push('\n');
    }
    picture
}

fn sides(rng: &mut SeededRng, count: usize, directions: &[&str]) -> Vec<String> {
    let side = |_| {
        let column = char::from(b'D' + rng.below(17) as u8);
        format!("{column}{} {}", 2 + rng.below(10), rng.pick(directions).unwrap())
    };
    (0..count).map(side).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Gives how many of the games had a way.
fn assert_ways_are_found<V: VariantRules>(games: impl Iterator<Item = TestGame<V>>) -> usize {
    let with_a_way = games.filter(|game| could_ever_attack(game));
    let checked = with_a_way.inspect(|game| {
        for strength in [Strength::Fair, Strength::Best] {
            let figure = &game.unit(0).card;
            let board = game.map().board();
            assert!(walk(game, strength).is_some(), "{strength:?} {figure:?}\n{}", board.to_toml());
        }
    });
    checked.count()
}

#[test]
fn every_way_is_found_among_random_pits_walls_and_doors() {
    let games = (0..120).map(|seed| {
        let rng = &mut SeededRng::seeded(seed);
        let letters = ["..xx", "....#x", ".....##o%", "......xx#~"][rng.below(4)];
        let terrain = picture(rng, letters, '.');
        let mut walls = sides(rng, 70, &["east", "north"]);
        rng.shuffle(&mut walls);
        let doors = walls.split_off(20);
        let figure = ["A A1", "A A1 large=true", "A A1 melee=false"][rng.below(3)];
        let enemy = ["a W1", "a W1 large=true"][rng.below(2)];
        squares(&terrain, &format!("walls = {walls:?}\ndoors = {doors:?}"), &[figure, enemy])
    });
    assert!(assert_ways_are_found(games) >= 40);
}

#[test]
fn every_way_is_found_among_random_cliffs_water_and_trees() {
    let games = (0..120).map(|seed| {
        let rng = &mut SeededRng::seeded(seed);
        let terrain = picture(rng, ".......~~#-", '.');
        let heights = ["0001", "000369", "02468a", "0005c"][rng.below(4)];
        let levels = picture(rng, heights, '4');
        let walls = sides(rng, 20, &["east", "north-east"]);
        let more = format!("walls = {walls:?}\n[house]\nengagement = {}", seed % 2 == 0);
        hexes(&terrain, &levels, &more, &[["A A1", "A A1 weapon=blaster"][rng.below(2)], "a W1"])
    });
    assert!(assert_ways_are_found(games) >= 40);
}
