use super::*;

const ROOM: &str = r#"name = "Room"
grid = "squares"
terrain = """
..o#
%...
~.x-
"""
walls = ["A1:A2 east", "b2:d2 North"]
doors = ["A3 east"]

[marks]
start-1 = ["A1:B2"]
"#;

fn squares() -> Board {
    Board::new("", Grid::Squares { columns: 34, rows: 22 }, 25.4)
}

fn hexes() -> Board {
    Board::new("", Grid::Hexes { columns: 14, rows: 10 }, 44.5)
}

fn track() -> Board {
    let mut board = Board::new("Loop", Grid::Track { width_mm: 400.0, depth_mm: 300.0 }, 50.0);
    board.add_space(Spot::on_table(30.0, 30.0), "start-1", None);
    board.add_space(Spot::on_table(82.0, 30.0), "", None);
    board.add_space(Spot::on_table(82.0, 120.0), "home", Some(120.0));
    board
}

#[test]
fn a_picture_is_read_with_its_far_row_first() {
    let board = Board::from_toml(ROOM).unwrap();
    let cell = |name| board.named(name).unwrap();
    let grounds = ["A1", "C1", "D1", "A2", "C3", "D3"].map(|name| board.cells()[cell(name)].ground);
    assert_eq!(grounds, [Ground::Water, Ground::Pit, Ground::Missing, Ground::Difficult, Ground::Low, Ground::Solid]);
    assert_eq!(board.barrier(cell("B2"), cell("A2")), Some(Barrier::Wall));
    assert_eq!(board.barrier(cell("A3"), cell("B3")), Some(Barrier::Door));
    assert_eq!((board.barriers().count(), board.marked("start-1").count()), (6, 4));
    assert_eq!(Board::from_toml(&format!("\u{feff}{}", ROOM.replace('\n', "\r\n"))), Ok(board));
}

#[test]
fn every_kind_of_board_comes_back_as_it_was_saved() {
    let mut hills = hexes();
    hills.cell_mut(17).unwrap().level = 12;
    for to in hills.neighbours(17).collect::<Vec<_>>() {
        hills.set_barrier(17, to, Some(Barrier::Wall));
    }
    for board in [Board::from_toml(ROOM).unwrap(), hills, track()] {
        assert_eq!(Board::from_toml(&board.to_toml()).as_ref(), Ok(&board), "{}", board.to_toml());
        assert_eq!(serde_json::from_value::<Board>(serde_json::to_value(&board).unwrap()).unwrap(), board);
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (right, wrong, line, words) in [
        ("%...", "%..", 5, "3 cells"),
        ("%...", "%.?.", 5, "\"?\""),
        ("A3 east", "A9 east", 9, "A1 to D3"),
        ("A3 east", "A3", 9, "names no side"),
        ("A1:B2", "A1:Z2", 12, "\"Z2\""),
        ("\"squares\"", "\"round\"", 2, "\"hexes\""),
        ("name = \"Room\"", "columns = 5000", 1, "2 to 100 columns"),
        ("name = \"Room\"", "version = 2\nbridges = 1", 1, "later version"),
        ("name = \"Room\"", "cell = \"25\"", 1, "no unit"),
    ] {
        let error = Board::from_toml(&ROOM.replace(right, wrong)).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(words), "{wrong}: {error}");
    }
}

#[test]
fn every_cell_is_found_by_its_name() {
    for board in [Board::new("", Grid::Squares { columns: 100, rows: 3 }, 25.4), hexes(), track()] {
        assert!((0..board.cells().len()).all(|cell| board.named(&board.name_of(cell)) == Some(cell)));
    }
    assert_eq!(squares().name_of(33), "AH1");
}

#[test]
fn neighbours_are_one_cell_apart_and_share_a_side() {
    for (board, count) in [(squares(), 4), (hexes(), 6)] {
        let placed = board.clone().placed(&[]);
        for cell in [board.at(3, 3).unwrap(), board.at(3, 4).unwrap()] {
            assert_eq!(board.neighbours(cell).count(), count);
            for other in board.neighbours(cell) {
                assert!((board.centre(cell).distance_to(board.centre(other)) - board.cell_mm).abs() < 1e-9);
                let (a, b) = placed.side(cell, other).unwrap();
                let (c, d) = placed.side(other, cell).unwrap();
                assert!(a.distance_to(d) + b.distance_to(c) < 1e-9);
            }
        }
    }
}

#[test]
fn a_turned_board_is_placed_from_rough_clicks_in_either_direction() {
    for board in [squares(), hexes(), track()] {
        let truth = |spot: Spot| Spot::on_table(700.0, 90.0).offset(2.0, spot.x, spot.y);
        let mut clicks = board.landmarks().map(truth);
        clicks[2].x += 3.0;
        for clicks in [clicks, [clicks[0], clicks[3], clicks[2], clicks[1]]] {
            let placed = board.clone().placed(&clicks);
            assert_eq!(placed.misfit(), None);
            for cell in 0..board.cells().len() {
                assert_eq!(placed.snap(truth(board.centre(cell)), 1.0, None), Snap::In(cell));
            }
        }
        clicks.rotate_left(1);
        assert!(board.placed(&clicks).misfit().is_some());
    }
}

#[test]
fn a_figure_on_a_line_is_between_cells_and_one_beside_the_board_is_off() {
    let snap = |x, y| squares().placed(&[]).snap(Spot::on_table(x, y), 0.5, None);
    assert_eq!(snap(24.4, 12.0), Snap::Between(vec![0, 1]));
    assert_eq!(snap(21.0, 12.0), Snap::In(0));
    assert_eq!(snap(25.0, 25.1), Snap::Between(vec![0, 34, 1, 35]));
    assert_eq!([snap(-20.0, 12.0), snap(f64::NAN, 0.0)], [Snap::Off, Snap::Off]);
    assert_eq!(squares().placed(&[]).snap_block(Spot::on_table(51.0, 25.0), 0.5, None, 2), Snap::In(1));
    assert_eq!(track().placed(&[]).snap(Spot::on_table(82.0, 68.0), 0.5, None), Snap::In(2));
}

#[test]
fn a_figure_on_a_hill_is_traced_back_along_the_line_of_sight() {
    let mut board = hexes();
    let camera = Spot::new(-100.0, 200.0, 900.0);
    let hill = board.at(10, 4).unwrap();
    for cell in board.neighbours(hill).chain([hill]).collect::<Vec<_>>() {
        board.cell_mut(cell).unwrap().level = 6;
    }
    let placed = board.placed(&[]);
    let as_if_on_the_table = camera.lerp(placed.centre(hill), 900.0 / 840.0);
    assert_eq!(placed.snap(as_if_on_the_table, 1.0, None), Snap::In(hill + 1));
    assert_eq!(placed.snap(as_if_on_the_table, 1.0, Some(camera)), Snap::In(hill));
    assert_eq!(placed.snap(placed.centre(hill), 1.0, Some(camera)), Snap::In(hill));
}

#[test]
fn a_toppers_height_is_learnt_from_a_marked_spot() {
    let camera = Spot::new(400.0, 300.0, 1000.0);
    let marked = Spot::new(800.0, 100.0, 20.0);
    let seen = camera.lerp(marked.at_height(20.0 + 83.0), 955.0 / 897.0).at_height(0.0);
    assert!((topper_height_mm(camera, marked, seen, 45.0).unwrap() - 83.0).abs() < 1e-9);
    assert!(topper_height_mm(camera, marked, seen.step(1.1, 40.0), 45.0).unwrap_err().contains("marked spot"));
    let below = Spot::on_table(420.0, 300.0);
    assert!(topper_height_mm(camera, below, below, 45.0).unwrap_err().contains("under the camera"));
}

#[test]
fn dragging_along_a_line_paints_one_straight_wall() {
    let mut placed = squares().placed(&[]);
    for y in 5..96 {
        placed.paint(&Paint::Barrier(Some(Barrier::Wall)), Spot::on_table(52.0, y.into()), None);
    }
    assert!(placed.board.to_toml().contains("walls = [\"B1:B4 east\"]"), "{}", placed.board.to_toml());
    let smaller = placed.board.resized(Grid::Squares { columns: 5, rows: 2 });
    assert!(smaller.to_toml().contains("walls = [\"B1:B2 east\"]"));
}

#[test]
fn a_track_is_traced_marked_and_erased_by_clicks() {
    let mut placed = track().placed(&[]);
    let at = Spot::on_table(300.0, 200.0);
    let space = |mark: &str| Paint::Space { mark: mark.into(), diameter_mm: None };
    assert!(placed.paint(&space(""), at, None) && !placed.paint(&space(""), at.step(0.0, 9.0), None));
    assert!(placed.paint(&space("home"), at, None));
    assert!(placed.paint(&Paint::Erase, Spot::on_table(30.0, 30.0), None));
    assert_eq!(placed.board.marked("home").collect::<Vec<_>>(), [1, 2]);
}
