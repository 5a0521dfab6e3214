use super::*;

const FORM: Form = Form {
    fields: &[
        Field::required("name", "Name", &["character"], FieldKind::Text),
        Field::required("hit_points", "Hit Points", &["hp"], FieldKind::Whole(1..=999)),
        Field::optional("attack", "Attack", &[], FieldKind::Whole(-20..=99)),
        Field::optional("side", "Side", &[], FieldKind::Choice(&[&["rebel", "rebel alliance"], &["empire"]])),
        Field::optional("droid", "Droid", &[], FieldKind::Flag),
    ],
    open: false,
    unused: &[],
};
const PLAIN: &str = "Name,Hit Points,Attack,Side,Droid\nZoë,40,7,rebel,no\nTin Man,10,-1,empire,yes\n";

fn cards() -> Vec<Card> {
    FORM.read_sheet(PLAIN.as_bytes()).unwrap()
}

#[test]
fn a_plain_sheet_gives_typed_fields() {
    let wanted = serde_json::json!({"name": "Zoë", "hit_points": 40, "attack": 7, "side": "rebel", "droid": false});
    assert_eq!((cards().len(), serde_json::to_value(&cards()[0]).unwrap()), (2, wanted));
}

#[test]
fn sheets_as_spreadsheets_save_them_give_the_same_cards() {
    let wide = |unit: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let typed = "My cards;;\n\n;Notes;DROID;Character;HP (max);attack;Side\n;Heroes\n;;-;;(max);(bonus)\n;\"a; b\";FALSE; Zoë ;40,0;+7;Rebel Alliance\n\
                 ;;x;Tin Man;10;−1;EMPIRE\n;;;;;;\n;;;Total;50;6;\n";
    for bytes in [
        format!("\u{feff}{}", PLAIN.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\r{}", PLAIN.replace(',', ";").replace('\n', "\r")).into_bytes(),
        wide(u16::to_le_bytes, &format!("\u{feff}{}", PLAIN.replace(',', "\t"))),
        wide(u16::to_be_bytes, &format!("\u{feff}{PLAIN}")),
        PLAIN.chars().map(|letter| letter as u8).collect(),
        typed.into(),
    ] {
        assert_eq!(FORM.read_sheet(&bytes), Ok(cards()), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_fault_in_a_sheet_is_named_with_its_line() {
    for (right, wrong, line, words) in [
        ("Tin Man,10", "\n\nTin Man,lots", Some(5), "whole number from 1 to 999"),
        (",40,", ",1.000,", Some(2), "not \"1.000\""),
        (",40,", ",,", Some(2), "Zoë has no Hit Points"),
        ("empire", "empier", Some(3), "Did you mean \"empire\""),
        ("Tin Man", "Man, Tin", Some(3), "more cells"),
        ("Hit Points", "Health", Some(1), "no column for Hit Points"),
        ("Attack", "hit_points", Some(1), "could both be"),
        ("Name,Hit Points,Attack,Side,Droid", "", None, "no row of headings"),
    ] {
        let problem = FORM.read_sheet(PLAIN.replace(right, wrong).as_bytes()).unwrap_err();
        assert!(problem.line == line && problem.message.contains(words), "{wrong}: {problem}");
    }
}

#[test]
fn cards_come_back_from_toml_and_its_faults_have_lines() {
    let text = to_toml(&cards());
    assert_eq!(FORM.read_toml(&text), Ok(cards()));
    let line = |right, wrong| FORM.read_toml(&text.replace(right, wrong)).unwrap_err().line;
    assert_eq!([line("attack = 7", "atack = 7"), line("hit_points = 10\n", "")], [Some(6), Some(10)]);
}

#[test]
fn an_open_form_keeps_the_users_own_columns_of_numbers() {
    let form = Form { fields: &FORM.fields[..1], open: true, unused: &[] };
    let cards = form.read_sheet(b"Name;Speed;Story;Height\nAda;12;Once;1,8\n").unwrap();
    assert_eq!(serde_json::to_string(&cards).unwrap(), r#"[{"name":"Ada","Speed":12,"Height":1.8}]"#);
    assert_eq!(form.read_toml(&to_toml(&cards)), Ok(cards));
}

#[test]
fn three_decimals_are_in_doubt_in_a_sheet_but_not_in_toml() {
    let form = Form { fields: &FORM.fields[..1], open: true, unused: &[] };
    assert!(form.read_sheet(b"Name;Height\nAda;1,125\n").unwrap_err().message.contains("thousands or decimals"));
    let cards = form.read_sheet(b"Name;Height\nAda;1,1250\n").unwrap();
    assert_eq!((cards[0].text("Height"), form.read_toml(&to_toml(&cards))), ("1.1250".into(), Ok(cards)));
}

#[test]
fn cards_named_only_with_emoji_are_told_apart() {
    let mut collection = Vec::new();
    add(&mut collection, ["🐱", "🐶"].map(|name| FORM.card([("name", name), ("hp", "9")]).unwrap()));
    assert_eq!(collection.len(), 2);
}

#[test]
fn adding_a_card_again_replaces_it() {
    let mut collection = cards();
    let card = |name| FORM.card([("name", name), ("hit_points", "90")]).unwrap();
    add(&mut collection, [card("tin man"), card("Ada")]);
    assert_eq!(collection.iter().map(|card| card.text("hit_points")).collect::<Vec<_>>(), ["40", "90", "90"]);
}
