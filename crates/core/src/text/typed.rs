//! Words, numbers and ticks, as people type them.

/// Only the letters and digits, in lower case, so that `Hit Points`, `hit_points` and `hitPoints` are one word.
pub fn bare(text: &str) -> String {
    text.chars().map(narrow).filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// East Asian keyboards type wide forms of ASCII.
fn narrow(letter: char) -> char {
    if ('！'..='～').contains(&letter) { char::from((u32::from(letter) - 0xFEE0) as u8) } else { letter }
}

/// "+7", "−2", "20.0", "1,5". A separator before exactly three digits could mean thousands or decimals, so is refused.
pub fn number(text: &str) -> Option<f64> {
    read_number(text).filter(|(_, is_ambiguous)| !is_ambiguous).map(|(value, _)| value)
}

/// Why [`number`] refused what looks like one, as a sentence to add to a message. Otherwise empty.
pub fn doubt_about(text: &str) -> &'static str {
    match read_number(text) {
        Some((_, true)) => ". Its separator could mark thousands or decimals: leave it out, or add a fourth decimal",
        _ => "",
    }
}

/// A number written so that [`number`] is in no doubt about it: the point in 1.125 marks decimals.
pub fn as_typed(value: f64) -> String {
    let text = value.to_string();
    if doubt_about(&text).is_empty() { text } else { text + "0" }
}

fn read_number(text: &str) -> Option<(f64, bool)> {
    let text: String = text.chars().map(narrow).collect();
    let text =
        text.trim_start_matches('\'').replace(['−', '–'], "-").replace(',', ".").replace(char::is_whitespace, "");
    let could_be_thousands = |whole: &str| (1..=3).contains(&whole.trim_start_matches(['+', '-', '0']).len());
    let is_ambiguous = text.split_once('.').is_some_and(|(whole, rest)| rest.len() == 3 && could_be_thousands(whole));
    text.parse().ok().filter(|value: &f64| value.is_finite()).map(|value| (value, is_ambiguous))
}

/// A tick or its absence, as people and their spreadsheets write it.
pub fn flag(text: &str) -> Option<bool> {
    if let Some(value) = number(text) {
        return [0.0, 1.0].contains(&value).then_some(value == 1.0);
    }
    match bare(text).as_str() {
        "yes" | "y" | "true" | "t" | "on" | "x" | "wahr" | "vrai" | "ja" | "oui" => Some(true),
        "no" | "n" | "false" | "f" | "off" | "falsch" | "faux" | "nein" | "non" => Some(false),
        _ => text.contains(['✓', '✔', '☑']).then_some(true),
    }
}
