use std::collections::BTreeMap;

use serde::Deserialize;

use super::decode::decode_in_locale;
use super::*;
use crate::geometry::{Length, Units};

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    stick: Option<Length>,
    print_scale: f64,
    units: Units,
    with: Vec<String>,
    terrain: String,
    heights: BTreeMap<u8, f64>,
    player: Vec<Player>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Player {
    name: Name,
    hero: Vec<Hero>,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Hero {
    figure: u8,
    scout: bool,
    radius: Option<Length>,
    at: [f64; 2],
}

const PLAIN: &str = r#"stick = '9"'
print_scale = 0.97
units = "inches"
with = ["loot"]
terrain = """
..#
"""
heights = { 70 = 85.0 }
[[player]]
name = "Zoë “Z” O’Neil"
[[player.hero]]
figure = 3
scout = true
at = [-70.0, 150.0]
[[player]]
name = "Dad"
hero = [{ figure = 4, radius = "22.5 cm" }]
"#;

fn read(bytes: impl AsRef<[u8]>) -> Result<File, Problem> {
    from_toml(&mend_toml(&decode(bytes.as_ref())?))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let wanted = read(PLAIN).unwrap();
    assert_eq!((wanted.player[0].name.0.as_str(), wanted.player[0].hero[0].at), ("Zoë “Z” O’Neil", [-70.0, 150.0]));
    let wide = |unit: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    for bytes in [
        format!("\u{feff}{}\u{1a}", PLAIN.replace('\n', "\r\n")).into_bytes(),
        PLAIN.replace('\n', "\r").into_bytes(),
        wide(u16::to_le_bytes, &format!("\u{feff}{PLAIN}")),
        wide(u16::to_be_bytes, &format!("\u{feff}{PLAIN}")),
        encoding_rs::WINDOWS_1252.encode(PLAIN).0.into(),
    ] {
        assert_eq!(read(bytes).as_ref(), Ok(&wanted));
    }
}

#[test]
fn names_keep_their_letters_in_the_encoding_of_each_country() {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
    for (encoding, names) in [
        (WINDOWS_1252, &["Zoë", "Padmé", "Jürgen", "Søren", "Niño", "O’Neil", "“Luke”", "Droïde de sécurité"][..]),
        (WINDOWS_1250, &["Łowca nagród", "Żołnierz", "Šťastný rytíř", "Lovec odměn"]),
        (WINDOWS_1251, &["Принцесса", "Хан Соло"]),
        (WINDOWS_1253, &["Πριγκίπισσα", "Άρης"]),
    ] {
        for text in names.iter().flat_map(|name| [format!("Name;HP\n{name};10\n"), format!("name = “{name}”")]) {
            for locale in ["C", "en-US"] {
                assert_eq!(decode_in_locale(&encoding.encode(&text).0, locale), Ok(text.clone()));
            }
        }
    }
}

#[test]
fn one_short_name_keeps_its_letters_on_a_computer_in_its_own_language() {
    use encoding_rs::{UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254, WINDOWS_1257};
    for (locale, encoding, names) in [
        ("fr-CA", WINDOWS_1252, &["Droïde", "Anaïs", "Hélène", "Loïc", "Agnès"][..]),
        ("de", WINDOWS_1252, &["Größe", "Irène"]),
        ("cs-CZ", WINDOWS_1250, &["Čaroděj", "Rytíř"]),
        ("pl-GB", WINDOWS_1250, &["Zając", "Mąż", "Książę"]),
        ("ru-RU", WINDOWS_1251, &["Люк", "Дроид"]),
        ("el-GR", WINDOWS_1253, &["Λουκ"]),
        ("lv-LV", WINDOWS_1257, &["Jānis"]),
        ("tr-TR", WINDOWS_1254, &["Ayşe", "Yiğit"]),
        ("fr-FR", UTF_8, &["Żołnierz", "Люк"]),
    ] {
        for text in names.iter().map(|name| format!("Name;HP\n{name};10\n")) {
            assert_eq!(decode_in_locale(&encoding.encode(&text).0, locale), Ok(text.clone()));
        }
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_typed() {
    let ways: &[(&str, &[&str])] = &[
        ("'9\"'", &["9\"", "9” # ours", "\"9\"\"", "“9””", "‘9\"’", "9 IN"]),
        ("print_scale = 0.97", &["Print Scale = 0,97", "PRINT-SCALE\u{a0}=\u{a0}\"0.97\""]),
        ("\"inches\"", &["Inches", "„in“"]),
        ("[\"loot\"]", &["\"loot\"", "[loot]", "[“loot”]"]),
        ("\"\"\"", &["“””"]),
        ("units", &["```toml\nunits"]),
        ("85.0", &["85", "85,0"]),
        ("[[player]]\nname = \"Dad\"", &["[[ Player ]]\nNAME = Dad", "[[player]]\nname = \" Dad”"]),
        ("[[player.hero]]", &["[[PLAYER.Hero]]"]),
        ("\"Zoë “Z” O’Neil\"", &["“Zoë “Z” O’Neil”"]),
        ("figure = 3", &["figure = 3.0", "figure = \"3\"", "figure = 03", "figure = ３"]),
        ("true", &["TRUE", "yes", "1"]),
        ("[-70.0, 150.0]", &["[−70, 150]", "[–70,150]"]),
        ("\"22.5 cm\"", &["22,5 cm", "\"22,5\u{a0}cm\""]),
    ];
    for (plain, typed) in ways.iter().flat_map(|(plain, ways)| ways.iter().map(move |typed| (plain, typed))) {
        assert!(PLAIN.contains(plain));
        assert_eq!(read(PLAIN.replace(plain, typed)), Ok(read(PLAIN).unwrap()), "{typed}");
    }
}

#[test]
fn a_number_sign_is_part_of_a_name_unless_a_comment_follows_it() {
    let name = |typed: &str| read(format!("[[player]]\nname = {typed}")).unwrap().player.remove(0).name.0;
    assert_eq!(["Clone #2", "Clone #2 # ours", "Clone #2 is broken"].map(name), ["Clone #2", "Clone #2", "Clone"]);
}

#[test]
fn what_is_unclear_is_refused_with_its_line_and_cause() {
    for (right, wrong, line, words) in [
        ("0.97", "1,250", 2, "thousands or decimals"),
        ("figure = 3", "figure = 1.000", 12, "thousands or decimals"),
        ("figure = 3", "figure = 3.5", 12, "a whole number"),
        ("[-70.0, 150.0]", "[70,5, 150,5]", 14, "use a point for decimals"),
        ("units = \"inches\"", "Stick = 9in", 1, "given twice"),
        ("units", "stick", 3, "given twice"),
        ("figure = 3", "figure = 3\nFigure = 4", 12, "given twice"),
        ("figure = 3", "figure = -3", 12, "from 0 up"),
        ("inches", "inchs", 3, "Did you mean \"inches\"?"),
        ("[\"loot\"]", "[\"loot, \"sabotage\"]", 4, "quotes"),
        ("[\"loot\"]", "[“loot” “sabotage”]", 4, "quotes"),
        ("[\"loot\"]", "loot, sabotage", 4, "a list in [brackets]"),
        ("\"Dad\"", "\"C:\\games\"", 16, "backslash"),
        ("Dad", &"a".repeat(201), 16, "200 letters"),
        ("[\"loot\"]", &"[".repeat(10_000), 4, "nested"),
        ("stick = '9\"'", "My game", 1, "not a setting"),
    ] {
        let problem = read(PLAIN.replace(right, wrong)).unwrap_err();
        assert!(problem.line == Some(line) && problem.message.contains(words), "{wrong}: {problem}");
    }
    assert!(read("a.".repeat(300_000)).unwrap_err().message.contains("over 250000"));
    assert!(read("{\\rtf1 stick}").unwrap_err().message.contains("plain text"));
}

#[test]
fn keys_that_were_passed_over_are_named_without_their_values() {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Table {
        print_scale: f64,
        camera: String,
        cameras: BTreeMap<String, Table>,
    }
    let text = "print_scael = 0.9\nCAMERA = 'a'\ncamera: http://ann:sesame@phone/video?size=2\n\
                [cameras.Mine]\ncamrea = 'sesame'\nPrint Scale = 2\n";
    let (table, unknown) = from_toml_with_unknown_keys::<Table>(&mend_toml(text)).unwrap();
    assert_eq!((table.camera.as_str(), table.cameras["Mine"].print_scale), ("a", 2.0));
    let said: Vec<_> = unknown.iter().map(Problem::to_string).collect();
    assert_eq!(said[0], "line 1: there is no setting \"print_scael\" here. Did you mean \"print_scale\"?");
    assert_eq!(said[2], "line 5: there is no setting \"camrea\" here. Did you mean \"camera\"?");
    assert!(said.len() == 3 && !said.concat().contains("sesame"), "{said:?}");
    let misplaced = from_toml::<Table>("cameras = 'http://ann:sesame@phone'").err().unwrap();
    assert!(!misplaced.message.contains("sesame"), "{misplaced}");
}

#[test]
fn a_name_keeps_its_letters_and_loses_its_commands() {
    assert_eq!(on_one_line(" --<b>लक्ष्मी</b>\u{1b}[2J\n\u{202e}👨‍👩‍👧\u{9b}"), "--<b>लक्ष्मी</b> [2J 👨‍👩‍👧");
}

#[test]
fn a_message_that_quotes_a_huge_value_keeps_its_advice() {
    let shown = Problem::new(format!("\"{}\" is not a length. Write 9in", "é".repeat(99_999))).to_string();
    assert!(shown.chars().count() < 700 && shown.ends_with("Write 9in"));
}
