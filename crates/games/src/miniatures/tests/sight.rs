use std::sync::Arc;

use tablesight_core::geometry::board::{Barrier, Board, Grid, Ground};

use super::super::sight::{CellBlock, Obstacles};
use super::{hall, map};
use crate::SeededRng;
use crate::skirmish::Map;

/// `None` if A cannot see a, or else whether a has cover. The diagram's other letters are bystanders.
fn cover(rows: &[&str], walls: &str) -> Option<bool> {
    let name = |column: usize, row: usize| format!("{}{}", char::from(b'A' + column as u8), rows.len() - row);
    let letters = rows
        .iter()
        .enumerate()
        .flat_map(|(row, text)| text.char_indices().map(move |(column, letter)| (letter, column, row)));
    let figures: Vec<_> = letters
        .filter(|(letter, ..)| "AaBb".contains(*letter))
        .map(|(letter, column, row)| format!("{letter} {}", name(column, row)))
        .collect();
    let ground: Vec<_> = rows.iter().map(|row| row.replace(['A', 'a', 'B', 'b'], ".")).collect();
    let game = map(
        &Vec::from_iter(ground.iter().map(String::as_str)),
        &format!("walls = [{walls}]"),
        &Vec::from_iter(figures.iter().map(String::as_str)),
    );
    let stance = |name| game.stance(game.id(name)).unwrap();
    game.situation().aim(stance("A"), stance("a")).ok().map(|shot| shot.cover)
}

#[test]
fn walls_block_sight_and_characters_low_objects_and_pits_do_not() {
    assert_eq!(cover(&[".....", "A...a"], "'B1 east'"), None);
    assert_eq!(cover(&[".....", "A.#.a"], ""), None);
    assert_eq!(cover(&[".....", "A.B.a"], ""), Some(true));
    assert_eq!(cover(&[".....", "A.b.a"], ""), Some(true));
    assert_eq!(cover(&[".....", "A.o.a"], ""), Some(true));
    assert_eq!(cover(&[".....", "Ax%%a"], ""), Some(false));
}

#[test]
fn a_line_that_can_only_touch_a_wall_gives_no_sight() {
    assert_eq!(cover(&["...a", ".#..", "..#.", "A..."], ""), None);
    assert_eq!(cover(&["..a", ".#.", "A.."], ""), None);
    assert_eq!(cover(&["...a", ".#..", "....", "A..."], ""), Some(false));
}

#[test]
fn the_narrowest_gap_gives_sight_with_cover() {
    assert_eq!(cover(&["..#...a", "A...#.."], ""), Some(true));
    assert_eq!(cover(&["....#.a", "A.#...."], ""), None);
}

#[test]
fn grazing_an_edge_gives_no_cover() {
    assert_eq!(cover(&[".#oB.", "A...a", ".#ob."], ""), Some(false));
    assert_eq!(cover(&[".....", "A...a"], "'A1:E1 north'"), Some(false));
}

#[test]
fn the_attacker_shoots_from_its_best_corner() {
    let rows = ["....a", "A#..."];
    assert_eq!(cover(&rows, ""), Some(false));
    assert_eq!(cover(&["....A", "a#..."], ""), Some(true));
}

#[test]
fn a_corner_on_a_wall_does_not_shoot_through_it() {
    assert_eq!(cover(&["....", "....", "A..a"], "'A1:A2 east'"), None);
    assert_eq!(cover(&["..a", "...", "...", "A.."], "'A1:A2 east'"), Some(true));
}

#[test]
fn low_objects_beside_the_attacker_are_ignored_and_the_targets_own_are_not() {
    assert_eq!(cover(&[".o...", "Ao..a"], ""), Some(false));
    assert_eq!(cover(&[".....", "A..oa"], ""), Some(true));
    assert_eq!(map(&["....", "o..o"], "", &["A A1", "a D1"]).shot("A", "a").map(|shot| shot.cover), Ok(true));
}

#[test]
fn a_large_figure_sees_from_any_square_and_is_covered_in_any() {
    assert!(hall("walls = ['C1 east']", &["A A1 large=yes", "a H1"]).shot("A", "a").is_ok());
    assert!(hall("walls = ['F1 east']", &["A A2", "a H1 large=yes"]).shot("A", "a").unwrap().cover);
}

type Point = (f64, f64);

/// Whether a line reaches strictly inside a square, or strictly across a wall.
fn meets(from: Point, to: Point, block: &CellBlock) -> bool {
    let mut enters = 1e-9_f64;
    let mut leaves = 1.0_f64;
    for (from, to, low, high) in [(from.0, to.0, block.low.0, block.high.0), (from.1, to.1, block.low.1, block.high.1)]
    {
        let [a, b] = [low, high].map(|edge| (f64::from(edge) - from) / (to - from));
        enters = enters.max(a.min(b));
        leaves = leaves.min(a.max(b));
    }
    enters <= leaves
}

/// Many places just inside a square's sides, none on a line through two corners of the grid.
fn rim(block: CellBlock, count: u32) -> Vec<Point> {
    let along = (0..=count)
        .map(|step| (1e-4 * 2_f64.sqrt() + f64::from(step) / f64::from(count) * 0.9997, 1e-5 * 3_f64.sqrt()));
    let sides = along.flat_map(|(t, inset)| [(t, inset), (t, 1.0 - inset), (inset, t), (1.0 - inset, t)]);
    sides.map(|(x, y)| (f64::from(block.low.0) + x, f64::from(block.low.1) + y)).collect()
}

#[test]
fn sight_and_cover_agree_with_trying_thousands_of_lines() {
    let mut rng = SeededRng::seeded(4);
    let mut tally = [0; 3];
    for _ in 0..60 {
        let mut board = Board::new("", Grid::Squares { columns: 9, rows: 7 }, 25.4);
        for ground in [Ground::Low, Ground::Low, Ground::Low, Ground::Solid, Ground::Solid] {
            board.cell_mut(rng.below(63)).unwrap().ground = ground;
            for cell in [rng.below(63), rng.below(63)] {
                board.set_barrier(cell, board.across(cell, rng.below(4)).unwrap_or(cell), Some(Barrier::Wall));
            }
        }
        let map = Map::new(Arc::new(board.placed(&[])), Default::default());
        let obstacles = Obstacles::of(&map);
        let mut free = Vec::from_iter((0..63).filter(|cell| map.has_footing(*cell)));
        for _ in 0..12 {
            rng.shuffle(&mut free);
            let [a, b, other] = [0, 1, 2].map(|index| CellBlock::of(&map, free[index], false));
            let eyes = rim(a, 16);
            let parts = rim(b, 16);
            let is_clear =
                |from: Point, to: Point, obstacles: &[CellBlock]| !obstacles.iter().any(|block| meets(from, to, block));
            let seen = eyes.iter().any(|eye| parts.iter().any(|part| is_clear(*eye, *part, &obstacles.walls)));
            assert_eq!(
                (obstacles.in_sight(a, b), obstacles.in_sight(b, a)),
                (seen, seen),
                "{a:?} {b:?}\n{}",
                map.board().to_toml()
            );

            let is_far = |low: &&CellBlock| (low.low.0 - a.low.0).abs().max((low.low.1 - a.low.1).abs()) > 1;
            let all: Vec<_> = obstacles
                .walls
                .iter()
                .chain(obstacles.low_objects.iter().filter(is_far))
                .chain([&other])
                .copied()
                .collect();
            // A line may leave a corner if it can get there from the attacker's square, one way round or the other.
            let is_reached = |corner: Point, part: Point| {
                let own = (f64::from(a.low.1) + 0.5 - corner.1).atan2(f64::from(a.low.0) + 0.5 - corner.0);
                let turn = ((part.1 - corner.1).atan2(part.0 - corner.0) - own).rem_euclid(std::f64::consts::TAU);
                let at = |angle: f64| (corner.0 + 0.1 * angle.cos(), corner.1 + 0.1 * angle.sin());
                let on_board = |(x, y): Point| (0.0..9.0).contains(&x) && (0.0..7.0).contains(&y);
                [turn, turn - std::f64::consts::TAU].iter().any(|turn| {
                    let arc = |step: i32| at(own + turn * f64::from(step) / 8.0);
                    (0..8).all(|step| on_board(arc(step + 1)) && is_clear(arc(step), arc(step + 1), &obstacles.walls))
                })
            };
            let corners =
                [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| (f64::from(a.low.0 + x), f64::from(a.low.1 + y)));
            let covered = corners
                .iter()
                .all(|corner| parts.iter().any(|part| !is_clear(*corner, *part, &all) || !is_reached(*corner, *part)));
            if seen {
                assert_eq!(
                    obstacles.gives_cover(&map, a, b, [other].into_iter()),
                    covered,
                    "{a:?} {b:?} {other:?}\n{}",
                    map.board().to_toml()
                );
            }
            tally[usize::from(seen) + usize::from(seen && covered)] += 1;
        }
    }
    assert!(tally.iter().all(|count| *count > 100), "{tally:?}");
}
