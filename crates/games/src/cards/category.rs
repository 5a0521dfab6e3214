//! The user's own columns of numbers: their units, and whether the lower number wins.
//!
//! A card keeps that in its heading, as in `Weight (lower wins)`, so it passes through every file and form.

use tablesight_core::text::{bare, doubt_about, number};

const LOWER: &[&str] = &["lower", "lowest", "low", "less", "least", "smaller", "smallest", "fewer", "fewest"];
const HIGHER: &[&str] =
    &["higher", "highest", "high", "more", "most", "bigger", "biggest", "larger", "largest", "greater", "greatest"];
const WINS: &[&str] = &["wins", "win", "better", "best"];
const BETWEEN: &[&str] = &["is", "the", "number", "value", "score", "one"];
const LONGEST_UNIT: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Higher,
    Lower,
}

impl Winner {
    /// "Lower" or "highest", alone.
    pub(super) fn called(word: &str) -> Option<Self> {
        match bare(word).as_str() {
            word if LOWER.contains(&word) => Some(Self::Lower),
            word if HIGHER.contains(&word) => Some(Self::Higher),
            _ => None,
        }
    }

    /// Finds "lower wins", "highest is best" and the like. Also gives the text without those words.
    pub(super) fn stated_in(text: &str) -> Option<(Self, String)> {
        let mut end = 0;
        let pieces = text.split_inclusive(|letter: char| !letter.is_alphanumeric());
        let mut opened: Option<(Self, usize)> = None;
        for piece in pieces {
            let start = end;
            end += piece.len();
            let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
            let spelt = word.to_lowercase();
            opened = match opened {
                Some((winner, from)) if WINS.contains(&spelt.as_str()) => {
                    return Some((winner, joined(&text[..from], &text[start + word.len()..])));
                }
                Some(_) if word.is_empty() || BETWEEN.contains(&spelt.as_str()) => opened,
                _ => Self::called(word).map(|winner| (winner, start)),
            };
        }
        None
    }
}

/// What stood round a remark, without the brackets and dashes that held it.
fn joined(before: &str, after: &str) -> String {
    let is_filler = |letter: char| letter.is_whitespace() || ",;:!.-–—/_".contains(letter);
    let before = before.trim_end_matches(is_filler);
    let after = after.trim_start_matches(is_filler);
    match (before.strip_suffix(['(', '[', '（']), after.strip_prefix([')', ']', '）'])) {
        (Some(before), Some(after)) => format!("{}{after}", before.trim_end()).trim().into(),
        (None, None) => format!("{before} {after}").trim().into(),
        _ => format!("{before}{after}"),
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Category {
    pub name: String,
    pub lower_wins: bool,
}

impl Category {
    pub fn of(heading: &str) -> Self {
        match Winner::stated_in(heading) {
            Some((winner, name)) => {
                Self { name: if name.is_empty() { heading.into() } else { name }, lower_wins: winner == Winner::Lower }
            }
            None => Self { name: heading.trim().into(), lower_wins: false },
        }
    }

    pub fn heading(&self) -> String {
        if self.lower_wins && !Self::of(&self.name).lower_wins {
            format!("{} (lower wins)", self.name)
        } else {
            self.name.clone()
        }
    }

    /// Whether the two are one category, whichever number wins.
    pub fn is(&self, other: &Self) -> bool {
        self.name.to_lowercase() == other.name.to_lowercase()
    }
}

/// A number with perhaps a unit: `12`, `12 km`, `40kg`, `80%` or `$5`.
pub(super) struct Quantity<'a> {
    pub digits: &'a str,
    /// Spelt so that "Years" and "year" are the same. Empty if there is none.
    pub unit: String,
}

impl<'a> Quantity<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let is_number = |text: &str| number(text).is_some() || !doubt_about(text).is_empty();
        if is_number(text) {
            return Some(Self { digits: text, unit: String::new() });
        }
        let rest = text.trim_start_matches(['$', '£', '€', '¥']);
        let currency = &text[..text.len() - rest.len()];
        let is_numeral = |letter: char| letter.is_ascii_digit() || "+-−., ".contains(letter);
        let (digits, unit) = rest.split_at(rest.find(|letter| !is_numeral(letter)).unwrap_or(rest.len()));
        let unit = format!("{currency}{}", unit.trim_end_matches('.').to_lowercase());
        // The 2 of `m2` is part of a unit, but the 3 of `5 ft 3` is a second number.
        let has_second_number =
            unit.replace("m2", "").replace("m3", "").contains(|letter: char| letter.is_ascii_digit());
        let is_short = unit.chars().count() <= LONGEST_UNIT && unit.split(' ').count() <= 3;
        let is_ordinal = ["st", "nd", "rd", "th"].contains(&unit.as_str());
        let singular = unit.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(&unit);
        (is_number(digits) && is_short && !has_second_number && !is_ordinal)
            .then(|| Self { digits: digits.trim(), unit: singular.into() })
    }

    /// A number with no unit is taken to be in its column's, unless that is a number itself, as in `2 million`.
    pub fn compares_with(&self, other: &Self) -> bool {
        let multiplies = |unit: &str| {
            let word = bare(unit.split(' ').next().unwrap_or_default());
            ["k", "thousand", "million", "mn", "billion", "bn"].contains(&word.as_str())
        };
        match (self.unit.as_str(), other.unit.as_str()) {
            ("", unit) | (unit, "") => !multiplies(unit),
            (own, others) => own == others,
        }
    }
}
