//! The board and card screens, driven by their labels.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Pos2, vec2};
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use tablesight_core::geometry::board::{Barrier, Board, Ground};
use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::PieceId;
use tablesight_core::tags::Printed;
use tablesight_games::{Purpose, Setup, registry};
use tablesight_runtime::game_files::{self, read_board};
use tablesight_sim::{Prop, PropKind, Scene};

use crate::window::command::GameCommand;
use crate::window::tests::rig::Rig;

const SMALL_RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games/small-race.toml");
/// Where the small race's board has its bottom left corner, and how large it is.
const ORIGIN: Spot = Spot::on_table(90.0, 40.0);
const SIZE: (f64, f64) = (535.0, 300.0);

fn on_board(x: f64, y: f64) -> Spot {
    ORIGIN.offset(0.0, x, y)
}

/// The small race's four tokens on their planets.
fn race_table() -> Scene {
    let at = Spot::on_table;
    let mut scene = Scene::bare(&[at(0.0, 0.0), at(715.0, 0.0), at(715.0, 380.0), at(0.0, 380.0)], (1280, 720));
    let places = [(1, 95.0, 180.0), (2, 135.0, 180.0), (3, 400.0, 120.0), (4, 440.0, 120.0)];
    let token = |(figure, x, y)| {
        Prop::new(PieceId::of_figure(figure), PropKind::Printed(Printed::SmallTopper(figure)), on_board(x, y))
    };
    scene.props.extend(places.map(token));
    scene
}

impl Rig {
    pub(super) fn choosing_a_game(rules: &str, folder: Arc<TempDir>) -> Self {
        let mut rig = Self::opening(&folder.path().join("none.jpg"), folder);
        rig.app().apply(GameCommand::New { practice: true }.into());
        rig.settle();
        let title = registry::find(rules).unwrap().menu(&[]).title;
        rig.press(&format!("Play {title}"));
        rig
    }

    fn editing(rules: &str) -> Self {
        let mut rig = Self::choosing_a_game(rules, Arc::new(TempDir::new().unwrap()));
        rig.press("Edit the board");
        rig
    }

    fn laying_the_race(scene: &Scene, folder: Arc<TempDir>) -> Self {
        let mut rig = Self::filming(scene, folder);
        rig.wait("the table", |rig| rig.model().observation.revision > 0);
        rig.app().apply(GameCommand::New { practice: false }.into());
        rig.settle();
        rig.enter("Or type its path", SMALL_RACE);
        rig.press("Next: lay the table");
        rig
    }

    /// The camera looks straight down, so two tokens give the scale.
    fn click_the_corners(&mut self) {
        let seen = |figure| self.model().observation.table.figure(figure).unwrap().at;
        let at = seen(1);
        let from = self.place_of("Red 1");
        let scale = from.distance(self.place_of("Blue 4")) / at.flat_distance_to(seen(4)) as f32;
        for (x, y) in [(0.0, 0.0), (SIZE.0, 0.0), SIZE, (0.0, SIZE.1)] {
            let corner = on_board(x, y);
            self.click(from + vec2((corner.x - at.x) as f32, (at.y - corner.y) as f32) * scale);
        }
    }

    /// Where a place on a board of this size is in the editor.
    fn in_editor(&self, (width, depth): (f64, f64), at: Spot) -> Pos2 {
        self.harness
            .get_by_label("The board on the table")
            .rect()
            .lerp_inside(vec2((at.x / width) as f32, (1.0 - at.y / depth) as f32))
    }

    fn kept(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn game_begun(&mut self) -> Setup {
        self.referee().start().setup.clone()
    }
}

fn usual_board(rules: &str) -> Board {
    registry::built_in(rules, &[], None).unwrap().board().unwrap().board
}

#[test]
fn corners_are_clicked_once_and_outlast_a_bump_but_not_new_corner_cards() {
    let mut scene = race_table();
    let mut rig = Rig::laying_the_race(&scene, Arc::new(TempDir::new().unwrap()));
    rig.assert_says("Click the board's bottom left corner");
    rig.click_the_corners();
    rig.assert_says("Blue's tokens are ready");
    let corners = rig.saved().board_places.into_values().next().unwrap().corners;
    assert!(corners[2].distance_to(on_board(SIZE.0, SIZE.1)) < 6.0, "{corners:?}");

    let eye = scene.camera.position();
    scene.camera = Camera::looking(scene.camera.lens.clone(), eye.offset(0.0, 25.0, -10.0), eye.at_height(0.0), 0.0);
    let mut rig = Rig::laying_the_race(&scene, rig.folder.clone());
    rig.assert_says("Blue's tokens are ready");
    rig.press("Start");
    assert_eq!(rig.game_begun().board_corners, corners);

    scene.prop_mut(Prop::corner_id(2)).unwrap().at.y -= 40.0;
    Rig::laying_the_race(&scene, rig.folder.clone()).assert_says("Click the board's bottom left corner");
}

#[test]
fn a_toppers_height_is_learnt_on_the_marked_spot_or_typed() {
    let mut scene = race_table();
    let mut rig = Rig::laying_the_race(&scene, Arc::new(TempDir::new().unwrap()));
    rig.click_the_corners();
    rig.press("Topper heights");
    rig.click(rig.place_of("Red 1"));
    rig.press("Learn the height");
    rig.assert_says("does not seem to be on the marked spot");

    let corners = rig.saved().board_places.into_values().next().unwrap().corners;
    let board = game_files::read(SMALL_RACE.as_ref(), &[], Purpose::Play).unwrap().board().unwrap().board;
    let marked = super::heights::marked_spot(&board.placed(&corners), rig.model()).unwrap();
    let tall = scene.prop_mut(PieceId(1)).unwrap();
    tall.at = marked;
    tall.mast_mm = 70.0;
    let off_by = move |rig: &Rig| {
        rig.model().observation.table.figure(1).map_or(f64::MAX, |seen| seen.at.flat_distance_to(marked))
    };
    rig.film(&scene);
    rig.wait("the figure to reach the spot", |rig| off_by(rig) < 30.0);
    rig.press("Learn the height");
    // From straight above a height is hard to tell. What matters is that the figure is then placed right.
    assert!((rig.saved().small_toppers[&1].height_mm - 70.0).abs() < 8.0, "{:?}", rig.saved().small_toppers);
    rig.wait("the ring to come to its foot", |rig| off_by(rig) < 2.5);

    rig.enter("From the foot to the tag", "2 m");
    rig.assert_says("at most 400 mm");
    rig.press("The same for every figure");
    rig.enter("From the foot to the tag", "5 cm");
    assert_eq!(Vec::from_iter(rig.saved().small_toppers.into_values().map(|topper| topper.height_mm)), [50.0; 4]);
    assert!(rig.saved().toppers.is_empty() && rig.saved().topper_heights_mm.is_empty());
}

#[test]
fn walls_doors_and_terrain_are_painted_undone_saved_and_played_on() {
    let mut rig = Rig::editing("miniatures");
    let usual = usual_board("miniatures");
    let cell = |name| usual.named(name).unwrap();
    let place =
        |rig: &Rig, a, b| rig.in_editor(usual.size_mm(), usual.centre(cell(a)).lerp(usual.centre(cell(b)), 0.45));
    rig.press("Start from nothing");
    rig.drag(place(&rig, "H3", "I3"), place(&rig, "H6", "I6"));
    rig.press("Door");
    rig.click(place(&rig, "H4", "I4"));
    rig.press("Pit");
    rig.drag(place(&rig, "K2", "K2"), place(&rig, "K8", "K8"));
    rig.press("Undo");
    rig.press("Low objects");
    rig.click(place(&rig, "K5", "K5"));
    rig.press("Undo");
    rig.press("Redo");
    rig.press("Back");
    rig.assert_says("Leave without saving");
    rig.press("Save the board");

    let saved = read_board(&rig.kept("boards/miniatures/our-board.toml")).unwrap();
    let barriers: Vec<_> = saved.barriers().map(|(cell, _, barrier)| (saved.name_of(cell), barrier)).collect();
    let wall = Barrier::Wall;
    let door = Barrier::Door;
    assert_eq!(
        barriers,
        [("H3", wall), ("H4", door), ("H5", wall), ("H6", wall)].map(|(name, kind)| (name.into(), kind))
    );
    let painted: Vec<_> = saved.cells().iter().enumerate().filter(|(_, cell)| cell.ground != Ground::Open).collect();
    assert!(matches!(painted[..], [(id, low)] if id == cell("K5") && low.ground == Ground::Low));

    let mut rig = Rig::choosing_a_game("miniatures", rig.folder.clone());
    rig.press("Start");
    assert_eq!(rig.game_begun().board().unwrap().board, saved);
}

#[test]
fn levels_and_water_are_painted_on_hexes() {
    let mut rig = Rig::editing("heroscape");
    let usual = usual_board("heroscape");
    rig.press("Start from nothing");
    for (brush, name) in [("Level 3", "D4"), ("Water", "E5")] {
        rig.press(brush);
        rig.click(rig.in_editor(usual.size_mm(), usual.centre(usual.named(name).unwrap())));
    }
    rig.press("Save the board");
    rig.press("Start");
    let board = rig.game_begun().board().unwrap().board;
    let cell = |name| &board.cells()[board.named(name).unwrap()];
    assert_eq!((cell("D4").level, cell("E5").ground), (3, Ground::Water));
}

#[test]
fn a_track_is_traced_over_the_picture_and_the_game_is_laid_on_it() {
    let mut rig = Rig::laying_the_race(&race_table(), Arc::new(TempDir::new().unwrap()));
    rig.click_the_corners();
    rig.press("Edit the board");
    rig.press("Start from nothing");
    rig.assert_says("The loop has only 0 spaces");
    let ring = (0..8).map(|index| ("Space", 60.0 + 60.0 * f64::from(index), 270.0));
    let rest = [
        ("Red start", 60.0, 270.0),
        ("Blue start", 300.0, 270.0),
        ("Red rung", 200.0, 40.0),
        ("Blue rung", 330.0, 40.0),
        ("Red planet", 115.0, 180.0),
        ("Blue planet", 420.0, 120.0),
        ("Falcon", 265.0, 150.0),
    ];
    for (brush, x, y) in ring.chain(rest) {
        rig.press(brush);
        rig.click(rig.in_editor(SIZE, Spot::on_table(x, y)));
    }
    rig.assert_says("ready to play on");
    rig.enter("Name", "Kitchen / loop");
    rig.press("Save the board");
    assert!(rig.kept("boards/dash/kitchen---loop.toml").exists());
    rig.assert_says("Red's tokens are ready");
    rig.press("Start");
    let placed = rig.game_begun().board().unwrap();
    assert!(placed.board.cells().len() == 13 && placed.centre(12).distance_to(on_board(265.0, 150.0)) < 6.0);
}

#[test]
fn cards_are_typed_imported_changed_and_dealt() {
    let mut rig = Rig::choosing_a_game("dash", Arc::new(TempDir::new().unwrap()));
    rig.press("Add cards");
    rig.enter("Name", "Granny");
    rig.enter("Category 1", "Speed");
    rig.enter("Number 1", "fast");
    rig.press("Add the card");
    rig.assert_says("Speed must be a plain number");
    rig.enter("Number 1", "9");
    rig.press("Add the card");
    fs::write(rig.kept("pack.csv"), b"Name;SPEED\r\nZo\xeb;7,5\r\nBo;3\r\n").unwrap();
    let path = rig.kept("pack.csv").display().to_string();
    rig.enter("Or type its path", &path);
    rig.assert_says("You have added 3 cards");
    rig.press("Change Zoë");
    rig.enter("Name", "Zoë the Quick");
    rig.press("Save the card");
    rig.press("Remove Bo");
    rig.press("Back");
    rig.press("Cards we added");
    rig.press("Start");
    let dealt = serde_json::json!([{"name": "Granny", "values": [9.0]}, {"name": "Zoë the Quick", "values": [7.5]}]);
    assert_eq!(rig.game_begun().config["deck"]["cards"], dealt);

    let mut rig = Rig::choosing_a_game("dash", rig.folder.clone());
    rig.press("Add cards");
    rig.assert_says("You have added 2 cards");
}

#[test]
fn an_example_can_be_copied_as_the_start_of_a_card() {
    for game in registry::GAMES.iter().filter_map(|rules| rules.editor_support()) {
        let mut rig = Rig::choosing_a_game(game.rules(), Arc::new(TempDir::new().unwrap()));
        let example = &game.examples()[0];
        rig.press("Add cards");
        rig.harness.get_all_by_label(&format!("Copy {}", example.name())).next().unwrap().click_accesskit();
        rig.settle();
        rig.press("Add the card");
        assert_eq!(game.summary(&rig.model().user_content.cards(game)[0]), game.summary(example));
    }
}

#[test]
fn damaged_boards_and_cards_are_reported_and_never_overwritten() {
    let folder = Arc::new(TempDir::new().unwrap());
    let damaged = ["boards/dash/our-board.toml", "cards/dash.toml"].map(|name| folder.path().join(name));
    for path in &damaged {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "name = \"precious").unwrap();
    }
    let mut rig = Rig::choosing_a_game("dash", folder);
    rig.assert_says("our-board.toml: line 1");
    rig.press("Edit the board");
    rig.press("Save the board");
    rig.press("Add cards");
    rig.press("Copy Comet Courier");
    rig.press("Add the card");
    rig.assert_says("must be mended or moved");
    assert!(damaged.iter().all(|path| fs::read_to_string(path).unwrap() == "name = \"precious"));
    assert!(rig.kept("boards/dash/our-board-2.toml").exists());
}
