//! Game files, boards and cards.

use tablesight_core::geometry::Units;
use tablesight_core::geometry::board::Board;
use tablesight_core::text::decode;
use tablesight_games::any::Roster;
use tablesight_games::cards::{self, Card};
use tablesight_games::{EditorSupport, Purpose, SeededRng, Setup, Simulation, Strength, registry};
use tablesight_runtime::game_kit::kit_for;
use tablesight_runtime::report;

use crate::mutation::fuzz;

const EVERY_HEROES_SETTING: &str = r#"rules = "galactic-heroes"
stick = "230 mm"
with = ["sabotage", "vehicles"]
points = 9
play_area = [[0, 0], [900, 0], [900, 600], [0, 600]]
exits = [[10, 300], [890, 300]]
centre = [450, 300]
house = { next_to = "40 mm", over_run = "100 mm", quiet_rounds = 10, unequal_squads = true }
token_set = { A = 2, B = 1, C = 1, X = 1 }
enemy = [{ figure = 50, at = [400, 150] }, { figure = 51, name = "Guard", at = [300, 250] }]
token = [{ face = "C", at = [70, 210] }, { at = [600, 400] }]
loot = [{ type = "main", at = [500, 500] }]
[[player]]
hero = [{ figure = 1, type = "jedi", officer = true, at = [70, 150, 0] }, { figure = 2, at = [90, 400] }]
vehicle = [{ figure = 70, type = "walker", pilot = 2, radius = "30 mm", at = [90, 400] }]
[[player]]
hero = [{ figure = 3, type = "small", scout = true, trapped = true, at = [800, 100] }, { figure = 4, speeder = true }]
[[scenery]]
outline = [[200, 100], [260, 100], [260, 200], [200, 200]]
height = "60 mm"
"#;
const BOARDS: [&str; 3] = [
    include_str!("../../models/miniatures/board.toml"),
    include_str!("../../models/heroscape/board.toml"),
    include_str!("../../models/dash/board.toml"),
];

fn editors() -> impl Iterator<Item = &'static dyn EditorSupport> {
    registry::GAMES.iter().filter_map(|rules| rules.editor_support())
}

/// Asks for advice and a kit, and plays a few turns.
fn play(setup: &Setup) {
    let advice = setup.advise().unwrap();
    report::json(&setup.table(), &advice);
    assert!(!report::text(&advice, Units::Inches).contains(['\u{1b}', '\u{202e}', '\r']));
    setup.inspect().unwrap();
    kit_for(setup).unwrap();
    let seats = setup.start().unwrap().view().seats.len();
    let players = Vec::from_iter([Strength::Random, Strength::Fair].into_iter().cycle().take(seats));
    let mut simulation = Simulation::new(setup, &players, SeededRng::seeded(1)).unwrap();
    simulation.by_ref().take(20).for_each(drop);
    simulation.game().view();
    simulation.game().advice();
}

#[test]
fn a_damaged_game_file_is_played_or_refused() {
    let samples = [
        EVERY_HEROES_SETTING,
        include_str!("../../models/galactic-heroes/example.toml"),
        "rules = \"starter\"\nwith = [\"co-op\"]\nhouse = { co_op_rounds = 7 }\n[[player]]\nhandicap = 1\n\
         hero = [{ figure = 1, type = \"jedi\" }]\n[[player]]\nhero = [{ figure = 2, type = \"jedi\" }]\n",
        "rules = \"miniatures\"\nboard_corners = [[40, 30], [904, 30], [904, 589], [40, 589]]\n[[player]]\n\
         character = [{ figure = 3, card = \"Jedi\", at = \"C9\", hit_points = 40 }]\n",
        include_str!("../../models/miniatures/example.toml"),
        include_str!("../../models/heroscape/example.toml"),
        "rules = \"dash\"\nhouse = { round_limit = 9 }\n[[player]]\nfigures = [1, 2]\nsteps = [3, 50]\n[[player]]\n\
         names = [\"Ann\", \"Bo\"]\n[[card]]\nname = \"A\"\nSpeed = 1.5\n[[card]]\nname = \"B\"\nSpeed = 2\n",
    ];
    fuzz(150, &samples, |bytes| {
        let read = |purpose| registry::read(&decode(bytes)?, &[], purpose);
        for setup in read(Purpose::Advise).iter() {
            drop(setup.advise().unwrap());
        }
        read(Purpose::Play).inspect(play).is_ok()
    });
}

#[test]
fn a_damaged_roster_is_measured_or_refused() {
    let samples = [
        include_str!("../../fixtures/games/skirmish.toml"),
        "Figure,Name,Side,Base,Move,Rifle\n1,Zoë,Red,32 mm,6 in,24 in\n2,Rider,Red,60 x 35 mm oval,10 in,\n51,Hound,Blue,25 mm,8 in,",
    ];
    fuzz(150, &samples, |bytes| {
        let from_file = decode(bytes).and_then(|text| registry::read(&text, &[], Purpose::Advise));
        let Ok(setup) = from_file.or_else(|_| Roster::from_sheet(bytes).map(|(roster, _)| roster.setup())) else {
            return false;
        };
        let advice = setup.advise().unwrap();
        report::json(&setup.table(), &advice);
        assert!(!report::text(&advice, Units::Inches).contains(['\u{1b}', '\u{202e}', '\r']));
        drop(kit_for(&setup));
        true
    });
}

#[test]
fn a_damaged_board_is_played_on_or_refused() {
    let games: Vec<_> =
        editors().map(|editor| (editor, registry::built_in(editor.rules(), &[], None).unwrap())).collect();
    fuzz(60, &BOARDS, |bytes| {
        let Ok(board) = decode(bytes).and_then(|text| Board::from_toml(&text)) else { return false };
        let saved = board.to_toml();
        assert_eq!(Board::from_toml(&saved).unwrap().to_toml(), saved);
        for setup in games.iter().flat_map(|(editor, setup)| editor.with_board(setup, board.clone())) {
            play(&setup);
        }
        true
    });
}

#[test]
fn damaged_cards_are_played_with_or_refused() {
    let samples = [
        "Name,Cost,HP,Defense,Attack,Damage,Force,Large,Command Range,Count\nEwok,4,10,13,+1,10,0,no,6,2\n\"Bo, Jr\",9,30,15,4,20,2,x,,1\n",
        "My pack;;\nName;Speed;Height\nAda;12;1,8\nBo;7;0,66\nTotal;19;\n",
        "version = 1\n[[card]]\nname = \"Ada\"\nattack_dice = 3\ndefense_dice = 2\ncount = 2\nweapon = \"melee\"\n",
        "[[card]]\nname = \"Ada\"\nSpeed = 1.125\n[[card]]\nname = \"Bo\"\nSpeed = 7\n",
    ];
    let deal = |editor: &dyn EditorSupport, cards: &Vec<Card>| {
        assert_eq!(editor.form().read_toml(&cards::to_toml(cards)).as_ref(), Ok(cards));
        for card in cards.iter() {
            drop(editor.summary(card));
        }
        let own =
            editor.menu(&[], cards).options.into_iter().map(|option| option.name).filter(|name| name == "own-cards");
        let options = Vec::from_iter(own);
        editor.compose(&editor.menu(&options, cards).suggest(2, &options), cards).iter().for_each(play);
    };
    fuzz(60, &samples, |bytes| {
        let read = |editor: &dyn EditorSupport| {
            editor.form().read_sheet(bytes).or_else(|_| editor.form().read_toml(&decode(bytes)?))
        };
        editors().filter_map(|editor| read(editor).ok().inspect(|cards| deal(editor, cards))).count() > 0
    });
}

#[test]
fn a_damaged_workbook_is_read_or_refused() {
    let form = editors().next().unwrap().form();
    for workbook in [
        &include_bytes!("../../fixtures/cards/squads.xlsx")[..],
        include_bytes!("../../fixtures/cards/squads.xls"),
        include_bytes!("../../fixtures/cards/squads.ods"),
    ] {
        let whole = form.import_sheet(workbook).unwrap().cards;
        for at in (8..workbook.len()).step_by(53) {
            let mut damaged = workbook.to_vec();
            damaged[at] ^= 0xF1;
            // Only the zipped kinds have checksums.
            if let Ok(import) = form.import_sheet(&damaged) {
                assert!(import.cards == whole || !workbook.starts_with(b"PK"), "byte {at}");
            }
        }
        assert!(form.import_sheet(&workbook[..workbook.len() / 2]).is_err());
    }
}
