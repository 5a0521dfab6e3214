//! Sheets as people keep them.

use tablesight_core::text::Problem;

use super::*;
use crate::registry;

const HEADINGS: &str = "Name,Cost,HP,Defense,Attack,Damage";
const EWOK: &str = "Ewok,4,20,14,3,10";
const HAN: &str = "Han,20,80,17,8,20";

fn form(rules: &str) -> Form {
    registry::find(rules).unwrap().editor_support().unwrap().form()
}

fn miniatures(rows: &[&str]) -> Result<Import, Problem> {
    form("miniatures").import_sheet(rows.join("\n").as_bytes())
}

fn dash(sheet: &str) -> Result<Import, Problem> {
    form("dash").import_sheet(sheet.as_bytes())
}

#[expect(clippy::disallowed_methods, reason = "it reads a fixture")]
fn workbook(name: &str) -> Result<Import, Problem> {
    let bytes = std::fs::read(format!("{}/../../fixtures/cards/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    form("miniatures").import_sheet(&bytes)
}

impl Import {
    fn column(&self, key: &str) -> Vec<String> {
        self.cards.iter().map(|card| card.text(key)).collect()
    }

    fn assert_notes(&self, words: &str, is_doubtful: bool) {
        let is_it = |note: &ImportNote| note.text.contains(words) && note.is_doubtful == is_doubtful;
        assert!(self.notes.iter().any(is_it), "{words}: {:?}", self.notes);
    }
}

fn assert_refused(read: Result<Import, Problem>, words: &str) {
    let problem = read.unwrap_err().to_string();
    assert!(problem.contains(words), "{words}: {problem}");
}

#[test]
fn whole_rows_in_quotes_are_cards() {
    let plain = miniatures(&[HEADINGS, EWOK, HAN]).unwrap();
    let quoted = |row: &str| format!("\"{row}\"");
    assert_eq!(miniatures(&[HEADINGS, &quoted(EWOK), HAN]).unwrap(), plain);
    assert_eq!(miniatures(&[HEADINGS, EWOK, &format!("\"{HAN}")]).unwrap(), plain);
    for delimiter in [",", ";", "\t"] {
        let rows = [HEADINGS, EWOK, HAN].map(|row| quoted(&row.replace(',', delimiter)));
        assert_eq!(miniatures(&[&rows.join("\n")]).unwrap(), plain);
    }
    let named = miniatures(&[HEADINGS, "\"\"\"Solo, Han\"\",20,80,17,8,20\"", "\"Printed May 3, 2024\""]).unwrap();
    assert_eq!(named.column("name"), ["Solo, Han"]);
}

#[test]
fn an_unclosed_quote_is_refused_at_its_line_but_a_note_may_have_many_lines() {
    let headings = format!("{HEADINGS},Notes");
    for (rows, line) in [
        (format!("{headings}\n{EWOK},\"small\n{HAN},x"), 2),
        (format!("{headings}\n{EWOK},\"small\n{HAN},\"tall\n{EWOK},y"), 2),
        (format!("{headings}\n{HAN}\n\"{EWOK}\n{HAN}"), 3),
        (format!("{HEADINGS},\"Notes\n{EWOK}\n{HAN}"), 1),
        (format!("\"Our cards\n{headings}\n{EWOK}"), 1),
    ] {
        assert_refused(miniatures(&[&rows]), &format!("line {line}: a quote opens here"));
    }
    let noted = miniatures(&[&headings, &format!("{EWOK},\"small,\nfurry, 3 feet\""), HAN]).unwrap();
    assert_eq!(noted.column("name"), ["Ewok", "Han"]);
}

#[test]
fn a_card_may_have_any_name_and_totals_are_known_by_their_numbers() {
    for name in ["Sum", "Total", "Grand Total", "# 1 Trooper", "(Spy)"] {
        let card = format!("{name},9,30,15,5,20");
        for rows in [[&card, EWOK, HAN], [EWOK, &card, HAN], [EWOK, HAN, &card]] {
            assert_eq!(miniatures(&[HEADINGS, &rows.join("\n")]).unwrap().cards.len(), 3, "{rows:?}");
        }
    }
    for totals in
        ["Total,24,100,31,11,30", "Razem,24,100,31,11,30", ",24,100,,,", "Sum:,24,,,,", "Total,24,100,15.5,11,30"]
    {
        let import = miniatures(&[HEADINGS, EWOK, HAN, totals]).unwrap();
        assert_eq!(import.column("name"), ["Ewok", "Han"], "{totals}");
        import.assert_notes("a row of totals", false);
    }
    let two = "Subtotal,24,100,31,11,30";
    let four = "Total,48,200,62,22,60";
    assert_eq!(miniatures(&[HEADINGS, four, EWOK, HAN, two, EWOK, HAN, two, four]).unwrap().cards.len(), 4);
    assert_eq!(dash("Name,Speed,Wits\nA,1,2\nB,2,3\nC,3,5").unwrap().cards.len(), 3);
    let counted = miniatures(&[&format!("{HEADINGS},Count\n{EWOK},5\n{HAN},1\nTotal,40,,,,,6")]).unwrap();
    counted.assert_notes("line 4: left out \"Total\", a row of totals", false);
}

#[test]
fn a_name_alone_is_a_subheading_only_where_it_looks_like_one() {
    let import =
        miniatures(&[HEADINGS, EWOK, "Leia,,,,,", HAN, ",,,,,", "Villains", EWOK, "Droids:", HAN, "Bo"]).unwrap();
    assert_eq!(import.cards.len(), 4);
    import.assert_notes("line 3: left out \"Leia\", which has no numbers", true);
    import.assert_notes("line 6: left out \"Villains\", a subheading", false);
    import.assert_notes("line 8: left out \"Droids:\", a subheading", false);
    import.assert_notes("line 10: left out \"Bo\"", true);
    assert_refused(miniatures(&[HEADINGS, "Leia,some,lots"]), "line 2: Cost must be");
}

#[test]
fn a_squad_that_was_merged_down_is_the_whole_squad() {
    let sheet = |starts: &[&str]| {
        let rows: Vec<_> = starts.iter().map(|start| format!("{start},{EWOK}")).collect();
        miniatures(&[&format!("Squad,Side,{HEADINGS}"), &rows.join("\n")]).unwrap()
    };
    let merged = sheet(&["Forest,rebel", ",", ",fringe", "Base,empire", ",", "-,", ","]);
    assert_eq!(merged.column("squad"), ["Forest", "Forest", "Forest", "Base", "Base", "", ""]);
    assert_eq!(merged.column("faction"), ["rebel", "rebel", "fringe", "empire", "empire", "", ""]);
    assert_eq!(sheet(&["Forest,", "Forest,", ","]).column("squad"), ["Forest", "Forest", ""]);
    assert_eq!(sheet(&[",", "Forest,", ","]).column("squad"), ["", "Forest", ""]);
}

#[test]
fn categories_may_have_units_and_the_cards_numbers_are_no_category() {
    let plain = dash("Name;Length;Price;Luck\nAda;12;5;80\nBo;1,5;1200;7\nCy;3;2;1").unwrap().cards;
    for numbering in ["No.", "#", "Card No", "Lp."] {
        let sheet = format!(
            "{numbering};Name;Length;Price;Luck;Story\n1;Ada;12 miles;$5;80%;2 heads\n2;Bo;1,5Miles;$1 200;7 %;\n\
             3;Cy;3 mile;$2;1;Shy"
        );
        let import = dash(&sheet).unwrap();
        assert_eq!(import.cards, plain);
        import.assert_notes(&format!("left out the columns \"{numbering}\" and \"Story\""), false);
    }
    assert_refused(dash("Name,Weight\nAda,900 g\nBo,7\nCy,2 kg"), "line 4: Weight has both \"900 g\" and \"2 kg\"");
    assert_refused(dash("Name,Fans\nAda,900\nBo,2 million"), "one unit");
    assert_refused(dash("Name;Weight\nAda;1,200 kg\nBo;2 kg"), "thousands or decimals");
}

#[test]
fn a_row_or_a_heading_may_say_that_lower_wins() {
    for (above, weight, below) in [
        ("", "Weight (lower wins)", ""),
        ("", "Weight（lower wins）", ""),
        ("", "Weight - Lowest is best!", ""),
        ("", "Weight", ",higher wins,lower wins"),
        ("", "Weight", "Wins,high,low"),
        ("", "Weight", "Lower wins,,x"),
        ("", "Weight", "Lower wins?,0,1"),
        ("", "Weight", "Weight: the lower number wins"),
        ("", "Weight", "\"Highest wins, but for Weight lowest wins.\""),
        (",,lower wins", "Weight", ""),
    ] {
        let import = dash(&format!("{above}\nName,Speed (higher wins),{weight}\n{below}\nAda,1,2\nBo,3,4")).unwrap();
        assert_eq!(import.columns, ["Name", "Speed", "Weight (lower wins)"], "{weight} {below}");
        assert_eq!(import.column("Weight (lower wins)"), ["2", "4"]);
    }
    assert_eq!(Category::of("Weight (kg, lower wins)").heading(), "Weight (kg) (lower wins)");
    assert!(!Category::of("Lower deck wins").lower_wins && !Category::of("Lowest dive").lower_wins);
    assert_refused(dash("Name,Speed,Weight\nAda,1,2\nIn the last one lower wins"), "line 3: it is not clear");
}

#[test]
fn a_misspelt_heading_is_named_with_the_likely_one() {
    let with = |heading: &str, cell: &str| miniatures(&[&format!("{HEADINGS},{heading}\n{EWOK},{cell}")]);
    assert_refused(with("Sqaud", "Forest"), "line 1: a card has no \"Sqaud\". Did you mean \"Squad\"?");
    with("Mount", "Bantha").unwrap().assert_notes("left out the column \"Mount\". Did you mean \"Count\"?", true);
    with("Painted", "yes").unwrap().assert_notes("left out the column \"Painted\"", false);
    assert_refused(miniatures(&[&HEADINGS.replace("Damage", "Dammage"), EWOK]), "\"Damage\" by \"Dammage\"");
    assert_refused(dash("Nmae,Speed\nAda,1"), "\"Name\" by \"Nmae\"");
}

#[test]
fn fifty_rows_may_stand_above_the_headings() {
    let under = |titles: usize| miniatures(&[&"Title\n".repeat(titles), HEADINGS, EWOK]);
    assert_eq!(under(50).unwrap().cards.len(), 1);
    assert_refused(under(51), "first 51 rows");
}

#[test]
fn each_kind_of_workbook_gives_its_visible_cards_with_merged_cells_and_formulas() {
    for name in ["squads.xlsx", "squads.xls", "squads.ods"] {
        let import = workbook(name).unwrap();
        assert_eq!(import.sheet.as_deref(), Some("Cards"));
        assert_eq!(import.column("name"), ["Ewok", "Żołnierz", "Sum", "Hermit"], "{name}");
        assert_eq!(import.column("squad"), ["Forest", "Forest", "Forest", ""], "{name}");
        assert_eq!(import.column("force"), ["1", "1", "0", ""], "{name}");
        assert_eq!(import.column("hit_points"), ["30", "40", "20", "20"], "{name}");
        assert_eq!(import.column("damage"), ["10", "30", "10", "10"], "{name}");
        assert_eq!(import.column("droid"), ["no", "no", "yes", ""], "{name}");
        import.assert_notes("line 9: left out \"Total\", a row of totals", false);
        import.assert_notes("left out the sheet \"Old\"", false);
    }
    assert_refused(workbook("two-sheets.xlsx"), "the sheets \"Rebels\" and \"Empire\" each have cards");
    assert_refused(workbook("uncalculated.xlsx"), "line 5: on the sheet \"Cards\", Hit Points must be");
}

#[test]
fn a_small_workbook_that_stands_for_a_huge_one_is_refused() {
    for name in ["long-text.xlsx", "long-text.xls", "padded.xlsx"] {
        assert_refused(workbook(name), "unpacks to over 64 MB");
    }
    for name in ["far-cell.xls", "repeats.ods"] {
        assert_refused(workbook(name), "2000000 cells");
    }
    workbook("far-cell.xlsx").unwrap().assert_notes("line 1048576: left out \"stray\"", false);
    assert_refused(form("dash").import_sheet(b"PK\x03\x04 and no more"), "damaged");
}

#[test]
fn a_file_of_miniatures_cards_serves_for_heroscape() {
    let text = include_str!("../../../../models/miniatures/cards.toml");
    let import = form("heroscape").import_toml(text).unwrap();
    assert_eq!(import.cards.len(), form("miniatures").read_toml(text).unwrap().len());
    import.assert_notes("Cost", false);
    assert_refused(form("heroscape").import_toml(&text.replace("damage", "dammage")), "Did you mean \"damage\"?");
}
