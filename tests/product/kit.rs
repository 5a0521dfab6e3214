use std::process::Command;

use crate::support::Home;

fn words_in(home: &Home, name: &str) -> String {
    let ran = Command::new("pdftotext").arg(home.path(name)).arg("-").output();
    String::from_utf8(ran.expect("this test needs pdftotext, from poppler-utils").stdout).unwrap()
}

#[test]
fn writes_a_kit_with_names_and_extras() {
    let home = Home::new();
    assert!(home.run(["kit", "-o", "kit.pdf"]).success().contains("6 A4 pages"));
    let flags =
        "kit -o kit.pdf --paper LETTER --heroes 2 --enemies 0 --name 70=Люк --toppers --loot --exits --chessboard";
    assert!(home.run(flags.split(' ')).success().contains("8 Letter pages"));
    let words = words_in(&home, "kit.pdf");
    assert!(["Люк", "Toppers", "Lens chessboard", "EXIT"].iter().all(|word| words.contains(word)), "{words}");
}

#[test]
fn takes_names_from_a_game_file() {
    let home = Home::new();
    let hero = "[[player.hero]]\nfigure = 7\ntype = \"jedi\"\nname = \"Zoë\"\n";
    home.write("game.toml", format!("rules = \"galactic-heroes\"\n[[player]]\nname = \"Red\"\n{hero}"));
    home.run(["kit", "-o", "kit.pdf", "--game", "game.toml", "--only", "figures"]).success();
    assert!(words_in(&home, "kit.pdf").contains("Zoë"));
}

#[test]
fn prints_our_own_race_board_over_twelve_pages_with_sixteen_small_toppers() {
    let home = Home::new();
    assert!(home.run(["kit", "-o", "kit.pdf", "--game", "dash", "--only", "board"]).success().contains("12 A4 pages"));
    home.run(["kit", "-o", "kit.pdf", "--game", "dash"]).success();
    let words = words_in(&home, "kit.pdf");
    assert!(["a layout of our own", "Row 3 of 3", "Small toppers"].iter().all(|word| words.contains(word)), "{words}");
    assert!(words.matches("fold under").count() == 16 && !words.contains("Base cards"));
}

#[test]
fn fits_the_kit_to_the_camera_and_the_table() {
    let home = Home::new();
    let ran = home.run(["kit", "--only", "corners", "--table", "120x80cm", "--camera", "720p"]);
    assert!(ran.success().contains("measure 110 mm") && ran.stdout.contains("about 107 cm"), "{ran:?}");
    home.run(["kit", "--table", "3x2m", "--camera", "720p"]).fails_saying(&["at most 214 x 120 cm", "sharper camera"]);
}

#[test]
fn refuses_bad_input_and_loses_nothing() {
    let home = Home::new();
    home.write("game.toml", "precious");
    home.run(["kit", "-o", "game.toml"]).fails_saying(&["game.toml", "not a kit"]);
    assert_eq!(std::fs::read_to_string(home.path("game.toml")).unwrap(), "precious");
    home.run(["kit", "--only", "markers"]).fails_saying(&["nothing to print"]);
    for bad in
        [["--figures", "100"], ["--name", "Luke"], ["--scale", "300%"], ["--scale", "nan"], ["--table", "120x80"]]
    {
        assert_eq!(home.run(["kit"].into_iter().chain(bad)).code, Some(2), "{bad:?}");
    }
}

#[test]
fn the_paper_follows_the_locale_unless_it_is_given() {
    let home = Home::new();
    let said = |locale: &[(&str, &str)], more: &[&str]| {
        let mut command = home.command();
        command.env_remove("LC_ALL").env_remove("LC_PAPER").envs(locale.iter().copied());
        String::from_utf8(command.args(["kit", "--only", "corners"]).args(more).output().unwrap().stdout).unwrap()
    };
    let american = ("LANG", "en_US.UTF-8");
    assert!(said(&[american], &[]).contains("1 Letter page"));
    assert!(said(&[american, ("LC_PAPER", "de_DE.UTF-8")], &[]).contains("1 A4 page"));
    assert!(said(&[american], &["--paper", "a4"]).contains("1 A4 page"));
}
