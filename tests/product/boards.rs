use serde_json::{Value, json};

use crate::support::{Home, in_repository};

#[test]
fn fourteen_packed_toppers_are_each_put_on_the_right_square() {
    let truth: Value = serde_json::from_str(include_str!("../../fixtures/scenes/grid.json")).unwrap();
    let square = |figure: &Value| {
        let [column, row] = ["x_mm", "y_mm"].map(|axis| (figure[axis].as_f64().unwrap() / 25.4) as u8);
        (figure["figure"].clone(), json!(format!("{}{}", char::from(b'A' + column), row + 1)))
    };
    let wanted: Vec<_> = truth["figures"].as_array().unwrap().iter().map(square).collect();
    let picture = in_repository("fixtures/scenes/grid.jpg");
    let report = &Home::new().run(["measure", &picture, "--game", "miniatures", "--json"]).json()[0];
    let found =
        report["figures"].as_array().unwrap().iter().map(|figure| (figure["figure"].clone(), figure["cell"].clone()));
    assert_eq!((found.collect::<Vec<_>>(), 14), (wanted.clone(), wanted.len()));
}

#[test]
fn a_card_is_converted_from_its_numbers_or_from_a_spreadsheet() {
    let home = Home::new();
    let typed = "convert --hp 80 --defense 20 --attack 12 --damage 20 --weapon lightsaber".split(' ');
    assert_eq!(home.run(typed).success(), "This card: Lightsaber, attack 5, defense 7, cost 44\n");
    let sheet = home.write("cards.csv", b"My cards\r\nName;Pts;HP;Def;Atk;Dmg\r\nDro\xefde;4;10;9;+0;10\r\n");
    let wanted = json!({"name": "Droïde", "weapon": "blaster", "attack_dice": 1, "defense_dice": 2, "cost": 7});
    assert_eq!(home.run_in_locale("fr_FR.UTF-8", ["convert", sheet.to_str().unwrap(), "--json"]).json(), [wanted]);
    let faulty = home.write("faulty.csv", "Name,HP\nEwok,lots\n");
    home.run(["convert", faulty.to_str().unwrap()]).fails_saying(&["faulty.csv", "line 2", "Hit Points"]);
}

#[test]
fn a_game_file_takes_its_board_and_cards_from_the_files_that_it_names() {
    let home = Home::new();
    home.write("cards.csv", "Name,Cost,HP,Defense,Attack,Damage\nEwok,4,10,13,3,10\n");
    home.write("lane.toml", "grid = 'squares'\nterrain = '''\n......\n...o..'''\n");
    let sides = [("Ewok", "A1"), ("Trooper", "F1")]
        .map(|(card, at)| format!("[[player]]\ncharacter = [{{ card = '{card}', at = '{at}' }}]\n"));
    let game = home.write(
        "game.toml",
        format!("rules = 'miniatures'\nboard = 'lane.toml'\ncards = 'cards.csv'\n{}", sides.concat()),
    );
    let advise = || home.run(["advise", game.to_str().unwrap(), "--json"]);
    assert_eq!(advise().json()[0]["heroes"][0]["actions"][1], json!({"action": "ranged", "target": 2, "odds": 0.2}));
    home.write("lane.toml", "grid = 'squares'\nterrain = '''\n......\n...?..'''\n");
    advise().fails_saying(&["lane.toml", "line 4"]);
}

#[test]
fn commands_take_workbooks_and_say_what_they_left_out() {
    let home = Home::new();
    for name in ["squads.xlsx", "squads.xls", "squads.ods"] {
        let workbook = in_repository(&format!("fixtures/cards/{name}"));
        let converted = home.run(["convert", &workbook, "--json"]);
        assert_eq!(converted.json().len(), 4);
        assert!(converted.stderr.contains("left out the columns \"Cost\""), "{converted:?}");
        home.write("game.toml", format!("rules = 'miniatures'\ncards = '{workbook}'\n[[player]]\nsquad = 'Forest'\n"));
        let played = home.run(["simulate", "game.toml", "--narrate"]);
        assert!(played.success().contains("Żołnierz"));
        assert!(played.stderr.contains(&format!("{name}: line 9: left out \"Total\"")), "{played:?}");
    }
    assert!(home.run(["convert", &in_repository("models/miniatures/cards.toml")]).success().starts_with("Jedi: "));
}

#[test]
fn a_short_windows_1252_sheet_keeps_its_one_accent() {
    let home = Home::new();
    for (bytes, name) in [(&b"Dro\xefde"[..], "Droïde"), (b"Ana\xefs", "Anaïs"), (b"Ir\xe8ne", "Irène")] {
        home.write("cards.csv", [b"Name;Pts;HP;Def;Atk;Dmg\r\n", bytes, b";4;10;9;+0;10\r\n"].concat());
        for locale in ["fr_FR.UTF-8", "de_CH", "nl_BE@euro"] {
            assert_eq!(home.run_in_locale(locale, ["convert", "cards.csv", "--json"]).json()[0]["name"], name);
        }
    }
}
