//! Game files, other boards and the players' own cards.

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::{Board, Grid};

use super::super::DashEditor;
use super::super::deck::FORM;
use super::*;

fn fault(text: &str) -> String {
    registry::read(&format!("rules = \"dash\"\n{text}"), &[], Purpose::Play).unwrap_err().to_string()
}

fn track(marks: &str) -> Board {
    let mut board = Board::new("Small", Grid::Track { width_mm: 2000.0, depth_mm: 100.0 }, 50.0);
    for (index, mark) in (1..).zip(marks.split(' ')) {
        board.add_space(Spot::on_table(f64::from(index) * 60.0, 50.0), mark.trim_matches('.'), None);
    }
    board
}

const SMALL: &str = "start-1 . r2-d2 base-2 start-2 . c-3po . . rung-1 rung-2 rung-2 planet-1 planet-2 falcon";

#[test]
fn the_example_plays_to_its_end() {
    let setup = registry::read(include_str!("../../../../../models/dash/example.toml"), &[], Purpose::Play).unwrap();
    let mut simulation = Simulation::new(&setup, &[Strength::Fair; 3], SeededRng::seeded(1)).unwrap();
    assert!(simulation.by_ref().count() > 50 && simulation.outcome().is_some());
}

#[test]
fn a_traced_board_is_played_in_the_order_of_its_spaces() {
    let setup = DashEditor.with_board(&registry::built_in("dash", &[], None).unwrap(), track(SMALL)).unwrap();
    let lanes = &game_of(&setup).config.course.lanes;
    assert_eq!(lanes[0].cells, [12, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 14]);
    assert_eq!(lanes[1].cells, [13, 4, 5, 6, 7, 8, 0, 1, 2, 3, 10, 11, 14]);
    let mut simulation = Simulation::new(&setup, &[Strength::Best; 2], SeededRng::seeded(1)).unwrap();
    assert!(simulation.by_ref().count() > 10 && simulation.outcome().is_some());
}

#[test]
fn an_unfinished_board_says_what_it_lacks() {
    let lack = |seats, marks: &str| {
        DashEditor.with_board(&registry::built_in("dash", &[], Some(seats)).unwrap(), track(marks)).unwrap_err().message
    };
    assert!(lack(2, ". .").contains("only 2 spaces"));
    assert!(lack(2, &SMALL.replace(" falcon", "")).contains("no Falcon"));
    assert!(lack(2, &SMALL.replace("rung-1", ".")).contains("no ladder for Red"));
    assert!(lack(2, &SMALL.replace("base-2", "start-2")).contains("more than one Starting Space for Blue"));
    assert!(lack(2, &SMALL.replace("r2-d2", "r2d2")).contains("Did you mean \"r2-d2\"?"));
    assert_eq!(lack(3, SMALL), "this board is for 2 players, not 3");
}

#[test]
fn the_board_lies_at_its_corners_in_whatever_order_they_follow_the_first() {
    let corners = |places: &str| {
        let file = format!("rules = dash\nboard_corners = [[40, 30], {places}]");
        registry::read(&file, &[], Purpose::Play).unwrap().board_corners
    };
    let round_the_board =
        [(40.0, 30.0), (540.0, 30.0), (540.0, 530.0), (40.0, 530.0)].map(|(x, y)| Spot::on_table(x, y));
    assert_eq!(corners("[540, 30], [540, 530], [40, 530]"), round_the_board);
    assert_eq!(corners("[540, 30], [40, 530], [540, 530]"), round_the_board);
    assert!(fault("board_corners = [[4, 3], [34, 3], [34, 33], [4, 33]]").contains("Write them in mm"));
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    assert!(
        fault("with = [\"shrt\"]").contains("line 2: \"shrt\" is not an option of this game. Did you mean \"short\"?")
    );
    assert!(fault("[house]\nround_limt = 3").contains("Did you mean \"round_limit\"?"));
    assert!(fault("[[player]]").contains("2 to 4 players, not 1"));
    assert!(fault(&"[[player]]\n".repeat(5)).starts_with("line 6"));
    assert!(fault("[[player]]\nfigures = [1]\n[[player]]\nfigures = [1]").contains("cannot have figure 1"));
    assert!(fault("[[player]]\nfigures = [1]\n[[player]]").contains("Give every player the same"));
    assert!(fault("[[player]]\nsteps = [59]\n[[player]]\nsteps = [0]").contains("0 to 58, not 59"));
    assert!(fault("[[card]]\nname = \"A\"\nSpeed = 1").contains("at least two cards"));
    assert!(fault("card = [{ name = A, Speed = 1 }, { name = B, Speed = 2, Wits = 1 }]").contains("A has no Wits"));
    assert!(
        fault("[[card]]\nname = \"A\"\nSpeed = 1\n[[card]]\nname = \"B\"\nWits = 1").contains("B shares no category")
    );
}

#[test]
fn a_damaged_stored_game_is_refused() {
    let mut setup = registry::built_in("dash", &[], None).unwrap();
    setup.config["deck"]["cards"][3]["values"] = serde_json::json!([]);
    assert!(setup.start().unwrap_err().message.contains("deck is damaged"));
}

#[test]
fn cards_from_a_spreadsheet_become_the_deck() {
    let cards = FORM.read_sheet("\u{feff}Name;Height;Force\r\nAda;1,72;80\r\nBo;0,66;99\r\n".as_bytes()).unwrap();
    let options = ["own-cards".to_owned()];
    let choices = DashEditor.menu(&options, &cards).suggest(2, &options);
    let deck = game_of(&DashEditor.compose(&choices, &cards).unwrap()).config.deck.clone().unwrap();
    assert_eq!((deck.categories, &deck.cards[1].values), (vec!["Height".into(), "Force".into()], &vec![0.66, 99.0]));
    assert_eq!(DashEditor.summary(&cards[0]).unwrap(), "Height 1.72, Force 80");
}
