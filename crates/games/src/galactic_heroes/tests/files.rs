//! Game files, and what makes squads fair.

use super::*;

const EXAMPLE: &str = include_str!("../../../../../models/galactic-heroes/example.toml");

/// One line for each squad, from line 2 on.
fn squads(top: &str, squads: &[&str]) -> Result<Setup, Problem> {
    let mut figures = 1..;
    let mut hero = |entry: &str| {
        let (kind, more) =
            entry.split_once(' ').map_or((entry, String::new()), |(kind, more)| (kind, format!(", {more} = true")));
        format!("{{ figure = {}, type = \"{kind}\"{more} }}", figures.next().unwrap())
    };
    let lines: Vec<_> = squads
        .iter()
        .map(|squad| format!("{{ hero = [{}] }},", squad.split(", ").map(&mut hero).collect::<Vec<_>>().join(", ")))
        .collect();
    registry::read(
        &format!("player = [\n{}\n]\nrules = \"galactic-heroes\"\n{top}", lines.join("\n")),
        &[],
        Purpose::Play,
    )
}

fn fault(top: &str, entries: &[&str]) -> String {
    squads(top, entries).unwrap_err().to_string()
}

/// The message for the example with one thing changed. It must point at the changed line.
#[track_caller]
fn mistake(right: &str, wrong: &str) -> String {
    let problem = registry::read(&EXAMPLE.replacen(right, wrong, 1), &[], Purpose::Play).unwrap_err();
    assert_eq!(problem.line, Some(GameText(EXAMPLE).line_of(EXAMPLE.find(right).unwrap())), "{problem}");
    problem.message
}

#[test]
fn a_mistake_gets_its_line_and_the_likely_fix() {
    let mistakes = [
        ("\"jedi\"", "\"jeddi\"", "\"jeddi\" is not a type of hero. Did you mean \"jedi\"?"),
        ("\"jedi\"", "\"wookiee\"", "The choices are: droid, heavy, jedi, sith, small, trooper"),
        ("\"jedi\"", "“jedi", "Check the quotes"),
        (
            "figure = 4",
            "figure = 2",
            "figure 2 is used twice, here and on line 20. Give one of them another card, such as 4",
        ),
        ("figure = 4", "figure = 400", "from 1 to 99"),
        ("stunned = true", "stuned = true", "Did you mean \"stunned\"?"),
        ("stunned = true", "stunned = \"maybe\"", "expected true or false"),
        ("trapped_heroes_are_safe", "trapped_heros_are_safe", "Did you mean \"trapped_heroes_are_safe\"?"),
        ("\"galactic-heroes\"", "\"galactic-heros\"", "Did you mean \"galactic-heroes\"?"),
        ("trapped_heroes_are_safe = false", "next_to = 40", "has no unit"),
        ("[70, 150]", "[70,5, 150]", "mark decimals"),
        ("[70, 150]", "[70]", "a place is [x, y]"),
        ("[70, 150]", "[nan, 150]", "a place is [x, y]"),
        ("face = \"C\"", "face = \"D\"", "The choices are: down, A, B, C, X"),
    ];
    for (right, wrong, words) in mistakes {
        let message = mistake(right, wrong);
        assert!(message.contains(words), "{wrong}: {message}");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_game() {
    let saved = EXAMPLE
        .replace('\n', "\r\n")
        .replace("\"jedi\"", "\"Jedi\"")
        .replace("\"C\"", "\"c\"")
        .replace("[70, 150]", "[70.0, 150.0, 0]");
    let saved = format!("\u{feff}stick = \"23CM\"\r\n{}", saved.replace("\"galactic-heroes\"", "\"Galactic Heroes\""));
    assert_eq!(
        registry::read(&saved, &[], Purpose::Play).unwrap(),
        registry::read(&format!("stick = \"230 mm\"\n{EXAMPLE}"), &[], Purpose::Play).unwrap()
    );
}

#[test]
fn the_example_leaves_the_stick_to_the_saved_table() {
    assert_eq!(registry::read(EXAMPLE, &[], Purpose::Play).unwrap().stick, None);
}

#[test]
fn a_game_file_may_be_typed_in_capitals_or_without_its_quotes() {
    let read = |text: &str| registry::read(text, &[], Purpose::Play).unwrap().advise().unwrap();
    assert_eq!(read(&EXAMPLE.replace('"', "")), read(EXAMPLE));
    let shouted = EXAMPLE.lines().map(|line| if line.starts_with("name") { line.into() } else { line.to_uppercase() });
    assert_eq!(read(&shouted.collect::<Vec<_>>().join("\n")), read(EXAMPLE));
}

#[test]
fn a_name_in_a_stored_game_cannot_command_a_terminal() {
    let mut setup = registry::read(EXAMPLE, &[], Purpose::Play).unwrap();
    setup.config["heroes"][0]["name"] = "Lu\u{1b}[2J\nke".into();
    assert_eq!(setup.needs().unwrap()[0].name, "Lu [2J ke");
}

#[test]
fn a_file_cut_off_anywhere_is_read_or_refused_without_a_panic() {
    let readable = (0..EXAMPLE.len()).filter_map(|end| registry::read(&EXAMPLE[..end], &[], Purpose::Advise).ok());
    assert!(readable.filter(|setup| setup.advise().unwrap().stick_mm > 0.0).count() > 20);
}

#[test]
fn a_squad_spends_at_most_six_points() {
    let over = "line 3: Blue's squad costs 7 points, over the limit of 6. Take away 1, or put points = 7 at the top of the file";
    assert_eq!(fault("", &["jedi, heavy", "sith, heavy, droid"]), over);
    assert!(squads("points = 7", &["jedi, heavy, small", "sith, heavy, droid"]).is_ok());
}

#[test]
fn officers_scouts_and_speeders_cost_a_point_and_squad_leaders_are_free() {
    let squads_of_six =
        ["jedi officer, droid scout", "trooper leader, trooper, trooper", "heavy speeder, trooper", "jedi, sith"];
    assert!(squads("", &squads_of_six).is_ok());
}

#[test]
fn squads_have_equal_totals_unless_the_house_agrees() {
    assert!(fault("", &["jedi", "jedi, droid"]).starts_with("line 2: Red's squad costs 3 points but another costs 4"));
    assert!(squads("[house]\nunequal_squads = true", &["jedi", "jedi, droid"]).is_ok());
}

#[test]
fn a_game_has_two_to_six_players() {
    assert!(fault("", &["jedi"]).contains("2 to 6 players") && fault("", &["jedi"; 7]).contains("not 7"));
    assert!(squads("", &["jedi"; 6]).is_ok());
}

#[test]
fn a_squad_has_one_officer_and_one_squad_leader_who_needs_two_troopers() {
    assert!(fault("", &["small officer, small officer"; 2]).contains("second Officer"));
    assert!(fault("", &["trooper leader, trooper leader"; 2]).contains("second Squad Leader"));
    assert!(fault("", &["trooper leader, jedi"; 2]).contains("another Trooper"));
}

#[test]
fn only_a_one_point_hero_can_be_a_scout() {
    assert!(fault("", &["trooper scout"; 2]).contains("cannot be a Scout"));
}

#[test]
fn somebody_at_the_table_must_be_able_to_attack() {
    assert!(fault("", &["droid"; 2]).contains("every hero is a Droid"));
    assert!(squads("", &["droid", "small"]).is_ok());
}

#[test]
fn advice_takes_any_squads_as_written() {
    let advice = table("").red("jedi", 0, 0).red("jedi", 100, 0).red("jedi", 200, 0).advice();
    assert_eq!(advice.heroes.len(), 4);
}

#[test]
fn the_new_game_screen_keeps_the_childrens_names_and_cards() {
    let mut choices = GalacticHeroes::menu(&[]).suggest(2, &[]);
    choices.seats[1].members[0] = MemberChoice { figure: 12, name: "Mr Fluffy".into(), kind: None };
    let needs = registry::GAMES[0].compose(&choices).unwrap().needs().unwrap();
    assert!(needs.contains(&Needed {
        kind: PieceKind::Figure(12),
        name: "Mr Fluffy".into(),
        seat: Some(BLUE),
        role: Role::Hero
    }));
    choices.seats[0].members[0].figure = 12;
    assert!(registry::GAMES[0].compose(&choices).unwrap_err().message.contains("figure 12"));
}
