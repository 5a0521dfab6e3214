//! Importing cards, and what saving does to the family's files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use tablesight_core::geometry::board::{Barrier, Board};
use tablesight_games::{EditableGame, registry};
use tablesight_runtime::user_content::UserContent;

use crate::window::command::Command;
use crate::window::tests::rig::Rig;

const LANE: &str = "# For the hall\nName = 'Lane'\ngrid = 'Squares'\nterrain = '''\n. . o\n. . .\n'''\n\
                    walls = ['a1:a2 EAST'] # the cupboard\n";

fn game(rules: &str) -> EditableGame {
    registry::find(rules).unwrap().editor_support().unwrap()
}

fn put(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}

fn drop_on(rig: &mut Rig, path: PathBuf) {
    rig.app().apply(Command::OpenFile(path));
    rig.settle();
}

fn names(rig: &Rig, rules: &str) -> Vec<String> {
    rig.model().user_content.cards(game(rules)).iter().map(|card| card.name()).collect()
}

#[test]
fn a_dropped_workbook_shows_what_was_taken_and_what_was_left_out() {
    let mut rig = Rig::choosing_a_game("miniatures", Arc::new(TempDir::new().unwrap()));
    drop_on(&mut rig, Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/cards/squads.ods"));
    rig.assert_says("Took 4 cards from the sheet \"Cards\" of squads.ods: Ewok, Żołnierz, Sum and Hermit.");
    rig.assert_says("Took the columns Name, Cost, Hit Points");
    rig.assert_says("Left out the column \"Notes\"");
    rig.assert_says("Line 9: left out \"Total\"");
}

#[test]
fn removing_and_replacing_cards_can_be_undone() {
    let folder = TempDir::new().unwrap();
    put(folder.path(), "cards/dash.toml", "[[card]]\nname = 'Ada'\nSpeed = 1\n[[card]]\nname = 'Bo'\nSpeed = 2\n");
    let sheet = put(folder.path(), "more.csv", "Name,Speed\nAda,9\nCy,3\nCy,4\n");
    let mut rig = Rig::choosing_a_game("dash", Arc::new(folder));
    let at_first = rig.model().user_content.cards(game("dash")).to_vec();
    rig.press("Add cards");
    drop_on(&mut rig, sheet);
    rig.assert_says("replaced the Ada that you had");
    rig.press("Remove Ada");
    rig.press("Remove Bo");
    assert_eq!(names(&rig, "dash"), ["Cy", "Cy"]);
    for _ in 0..3 {
        rig.press("Undo");
    }
    assert_eq!(UserContent::load(Some(rig.folder.path())).0.cards(game("dash")), at_first);
}

#[test]
fn one_tick_says_for_the_whole_pack_whether_lower_wins() {
    let folder = TempDir::new().unwrap();
    let sheet = put(folder.path(), "pack.csv", "Name,Weight (lower wins),Age\nAda,1,2\nBo,3,4\n");
    let mut rig = Rig::choosing_a_game("dash", Arc::new(folder));
    rig.press("Add cards");
    drop_on(&mut rig, sheet);
    rig.press("Change Bo");
    rig.press("Lower wins 1");
    rig.press("Lower wins 2");
    rig.press("Save the card");
    let saved = UserContent::load(Some(rig.folder.path())).0;
    assert_eq!(game("dash").summary(&saved.cards(game("dash"))[0]).unwrap(), "Weight 1, Age (lower wins) 2");
}

#[test]
fn saving_cards_changes_only_those_that_changed_and_keeps_a_forgiven_file() {
    let folder = TempDir::new().unwrap();
    let typed = b"# Ours\n[[card]]\nName = \x93Zo\xeb\x94\nHP = 10 # hurt\nfaction = 'rebel'\n";
    let path = put(folder.path(), "cards/heroscape.toml", typed);
    let (mut user_content, faults) = UserContent::load(Some(folder.path()));
    assert_eq!((faults, fs::read(&path).unwrap()), (Vec::new(), typed.into()));
    for hit_points in ["20", "30"] {
        let card = game("heroscape").form().card([("name", "Zoë"), ("hp", hit_points)]).unwrap();
        user_content.save_cards(game("heroscape"), vec![card]).unwrap();
    }
    let tidy = "# Ours\n[[card]]\nName = \"Zoë\"\nHP = 30 # hurt\nfaction = 'rebel'\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), tidy);
    assert_eq!(fs::read(path.with_added_extension("original")).unwrap(), typed);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
}

#[test]
fn saving_a_board_changes_only_what_was_painted() {
    let folder = TempDir::new().unwrap();
    let path = put(folder.path(), "boards/miniatures/lane.toml", LANE);
    let mut user_content = UserContent::load(Some(folder.path())).0;
    let mut board = user_content.boards(game("miniatures"))[0].clone();
    user_content.save_board(game("miniatures"), &board).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), LANE);
    board.set_barrier(1, 2, Some(Barrier::Door));
    user_content.save_board(game("miniatures"), &board).unwrap();
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.starts_with(&LANE[..LANE.find("walls").unwrap()]) && saved.contains("# the cupboard"), "{saved}");
    assert_eq!(Board::from_toml(&saved), Ok(board.clone()));

    fs::write(&path, LANE).unwrap();
    assert!(user_content.save_board(game("miniatures"), &board).unwrap_err().to_string().contains("another program"));
    assert_eq!(fs::read_to_string(&path).unwrap(), LANE);
}

#[test]
fn a_file_of_any_board_can_be_rewritten_as_any_other() {
    let files = [
        LANE,
        "grid = 'squares'\ncolumns = 3\nrows = 2\nmarks = { 'Start 1' = 'A1' }\n",
        "grid = 'hex'\nlevels = '''\n012\n000'''\n",
        include_str!("../../../models/miniatures/board.toml"),
        include_str!("../../../models/heroscape/board.toml"),
        include_str!("../../../models/dash/board.toml"),
    ];
    for file in files {
        for board in files.map(|other| Board::from_toml(other).unwrap()) {
            let text = board.rewrite(file.as_bytes()).unwrap().text;
            assert_eq!(Board::from_toml(&text), Ok(board), "{text}");
        }
    }
}

#[test]
fn starting_from_nothing_spares_the_saved_board() {
    let folder = TempDir::new().unwrap();
    let path = put(folder.path(), "boards/miniatures/lane.toml", LANE);
    let mut rig = Rig::choosing_a_game("miniatures", Arc::new(folder));
    rig.app().apply(super::BoardCommand::Choose(game("miniatures"), Some("Lane".into())).into());
    rig.settle();
    for button in ["Edit the board", "Start from nothing", "Save the board"] {
        rig.press(button);
    }
    assert_eq!(rig.model().user_content.boards(game("miniatures")).len(), 2);
    assert_eq!(fs::read_to_string(path).unwrap(), LANE);
}

#[test]
fn no_board_on_the_shelf_is_hidden() {
    let folder = TempDir::new().unwrap();
    put(folder.path(), "boards/miniatures/lane.toml", LANE);
    put(folder.path(), "boards/miniatures/other.toml", LANE);
    put(folder.path(), "boards/miniatures/typo.toml", LANE.replace("walls", "wals"));
    put(folder.path(), "boards/dash", "not a folder");
    let mut rig = Rig::choosing_a_game("miniatures", Arc::new(folder));
    rig.app().apply(Command::Say(None));
    rig.settle();
    rig.assert_says("there is no setting \"wals\" here. Did you mean \"walls\"?");
    let user_content = &rig.model().user_content;
    let names: Vec<_> = user_content.boards(game("miniatures")).iter().map(|board| board.name.clone()).collect();
    assert_eq!(names, ["Lane", "Lane (other)"]);
    assert!(user_content.faults(game("dash"))[0].contains("read the boards"));
}
