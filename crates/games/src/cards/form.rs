//! The fields that a game's cards have, and the checking of what is typed in them.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use tablesight_core::text::{LONGEST_NAME, Problem, bare, doubt_about, flag, likely_fix, number, on_one_line};

use super::card::Card;
use super::category::Category;

pub(super) const MOST_FIELDS: usize = 30;
const LONGEST_HEADING: usize = 60;

/// What a game's cards say. The first field is the name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    pub fields: &'static [Field],
    /// Any other field that holds a number is kept too, under the name that the user gave it.
    pub open: bool,
    /// Another game's fields, which a file of cards may hold although this game has no use for them.
    pub unused: &'static [Field],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// As in a TOML file: `hit_points`.
    pub key: &'static str,
    /// "Hit Points".
    pub title: &'static str,
    /// Other headings that people give its column.
    pub synonyms: &'static [&'static str],
    pub kind: FieldKind,
    pub required: bool,
    /// It holds for a whole squad, so a sheet may give it only on the squad's first row.
    pub shared: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    Text,
    Whole(RangeInclusive<i32>),
    /// Each choice's word, then other words for it.
    Choice(&'static [&'static [&'static str]]),
    Flag,
}

impl Field {
    pub const fn required(
        key: &'static str,
        title: &'static str,
        synonyms: &'static [&'static str],
        kind: FieldKind,
    ) -> Self {
        Self { key, title, synonyms, kind, required: true, shared: false }
    }

    pub const fn optional(
        key: &'static str,
        title: &'static str,
        synonyms: &'static [&'static str],
        kind: FieldKind,
    ) -> Self {
        Self { key, title, synonyms, kind, required: false, shared: false }
    }

    pub const fn shared_by_a_squad(self) -> Self {
        Self { shared: true, ..self }
    }

    /// `None` for a field left empty.
    pub(super) fn read(&self, text: &str) -> Result<Option<Value>, String> {
        let word = bare(text);
        let title = self.title;
        if is_blank(text) || (self.kind != FieldKind::Text && ["na", "none", "null"].contains(&word.as_str())) {
            return Ok(None);
        }
        let value = match &self.kind {
            FieldKind::Text => (text.chars().count() <= LONGEST_NAME)
                .then(|| on_one_line(text).into())
                .ok_or_else(|| format!("{title} is longer than {LONGEST_NAME} letters. Shorten it")),
            FieldKind::Whole(range) => number(text)
                .filter(|value| value.fract() == 0.0 && range.contains(&(*value as i32)))
                .map(|value| (value as i32).into())
                .ok_or_else(|| {
                    let least = range.start();
                    let most = range.end();
                    let doubt = doubt_about(text);
                    format!("{title} must be a whole number from {least} to {most}, not \"{text}\"{doubt}")
                }),
            FieldKind::Choice(choices) => {
                let chosen = choices.iter().find(|words| words.iter().any(|known| bare(known) == word));
                chosen.map(|words| words[0].into()).ok_or_else(|| {
                    let known: Vec<_> = choices.iter().map(|words| words[0]).collect();
                    format!("{title} cannot be \"{text}\". {}", likely_fix(text, &known))
                })
            }
            FieldKind::Flag => {
                flag(text).map(Value::from).ok_or_else(|| format!("{title} must be yes or no, not \"{text}\""))
            }
        };
        value.map(Some)
    }
}

impl Form {
    /// The field that a heading means, whatever its case, spacing and bracketed remarks.
    pub fn field(&self, heading: &str) -> Option<&'static Field> {
        let find = |heading: &str| {
            let word = bare(heading);
            // A form's own words are ASCII, and this runs for every cell of a sheet.
            let is_word = |name: &&str| {
                name.bytes()
                    .filter(u8::is_ascii_alphanumeric)
                    .map(|letter| letter.to_ascii_lowercase())
                    .eq(word.bytes())
            };
            let names = |field: &&Field| [field.key, field.title].iter().chain(field.synonyms).any(is_word);
            self.fields.iter().find(names)
        };
        find(heading).or_else(|| find(heading.split(['(', '[']).next()?))
    }

    /// Makes a card from what was typed under each heading or key.
    pub fn card<'a>(&self, typed: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Card, Problem> {
        let mut given = Map::new();
        for (heading, text) in typed.into_iter().map(|(heading, text)| (heading.trim(), text.trim())) {
            let (key, value) = match self.field(heading) {
                Some(field) => (field.key, field.read(text).map_err(Problem::new)?),
                None if self.open && text.is_empty() => continue,
                None if self.open => (heading, Some(open_number(heading, text)?)),
                None => {
                    let keys: Vec<_> = self.fields.iter().map(|field| field.key).collect();
                    return Err(Problem::new(format!("a card has no \"{heading}\". {}", likely_fix(heading, &keys))));
                }
            };
            if value.is_some_and(|value| given.insert(on_one_line(key), value).is_some()) {
                return Err(Problem::new(format!("this card gives {key} twice. Remove or rename one")));
            }
            if given.len() > MOST_FIELDS {
                return Err(Problem::new(format!("a card can have at most {MOST_FIELDS} fields")));
            }
        }
        let mut card = Card::default();
        for field in self.fields {
            match given.shift_remove(field.key) {
                Some(value) => drop(card.0.insert(field.key.into(), value)),
                None if field.required => {
                    let whose = Some(card.name()).filter(|name| !name.is_empty()).unwrap_or("this card".into());
                    return Err(Problem::new(format!("{whose} has no {}. Fill it in", field.title)));
                }
                None => {}
            }
        }
        card.0.extend(given);
        Ok(card)
    }
}

/// Nothing, or only a dash.
pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(|letter| "-–—".contains(letter))
}

fn open_number(heading: &str, text: &str) -> Result<Value, Problem> {
    if Category::of(heading).name.chars().count() > LONGEST_HEADING {
        return Err(Problem::new(format!("the heading \"{heading}\" is over {LONGEST_HEADING} letters. Shorten it")));
    }
    match number(text) {
        Some(value) if value.fract() == 0.0 && value.abs() < 1e15 => Ok((value as i64).into()),
        Some(value) => Ok(value.into()),
        None => Err(Problem::new(format!(
            "{heading} must be a plain number, such as 1200 or 1.8, not \"{text}\"{}",
            doubt_about(text)
        ))),
    }
}
