//! Stat cards as plain fields, so that one screen, one file format and one spreadsheet reader serve every game.

mod category;
mod columns;
mod import;
mod rows;
mod sheet;
#[cfg(test)]
mod sheet_tests;
mod squads;
#[cfg(test)]
mod tests;
mod totals;
mod winners;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml::Spanned;

pub use category::Category;
pub use import::{Import, Note, some_of};

use super::{GameText, Problem, likely_fix};
use crate::text::{
    LONGEST_NAME, Rewritten, as_typed, bare, doubt_about, flag, mend_toml, number, on_one_line, rewrite_toml,
};

pub const MOST_CARDS: usize = 5000;
const MOST_FIELDS: usize = 30;
const LONGEST_HEADING: usize = 60;
const VERSION: u32 = 1;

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
    pub kind: Kind,
    pub required: bool,
    /// It holds for a whole squad, so a sheet may give it only on the squad's first row.
    pub shared: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Text,
    Whole(RangeInclusive<i32>),
    /// Each choice's word, then other words for it.
    Choice(&'static [&'static [&'static str]]),
    Flag,
}

/// A card that has passed its [`Form`]. Fields left empty are absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card(pub Map<String, Value>);

/// A `[[card]]` of a TOML file, for [`Form::entries`].
pub type CardEntry = Spanned<BTreeMap<Spanned<String>, toml::Value>>;

impl Card {
    pub fn name(&self) -> String {
        self.text("name")
    }

    /// A field as it would be typed. Empty if absent.
    pub fn text(&self, key: &str) -> String {
        match self.0.get(key) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Bool(flag)) => if *flag { "yes" } else { "no" }.into(),
            Some(Value::Number(number)) => number.as_f64().map(as_typed).unwrap_or_default(),
            Some(other) => other.to_string(),
            None => String::new(),
        }
    }

    /// The card as a game's own type, whose fields are the form's keys.
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        serde_json::from_value(Value::Object(self.0.clone()))
            .map_err(|error| Problem::new(format!("the card {} cannot be read: {error}", self.name())))
    }
}

impl Field {
    pub const fn required(
        key: &'static str,
        title: &'static str,
        synonyms: &'static [&'static str],
        kind: Kind,
    ) -> Self {
        Self { key, title, synonyms, kind, required: true, shared: false }
    }

    pub const fn optional(
        key: &'static str,
        title: &'static str,
        synonyms: &'static [&'static str],
        kind: Kind,
    ) -> Self {
        Self { key, title, synonyms, kind, required: false, shared: false }
    }

    pub const fn shared_by_a_squad(self) -> Self {
        Self { shared: true, ..self }
    }

    /// `None` for a field left empty.
    fn read(&self, text: &str) -> Result<Option<Value>, String> {
        let (word, title) = (bare(text), self.title);
        if is_blank(text) || (self.kind != Kind::Text && ["na", "none", "null"].contains(&word.as_str())) {
            return Ok(None);
        }
        let value = match &self.kind {
            Kind::Text => (text.chars().count() <= LONGEST_NAME)
                .then(|| on_one_line(text).into())
                .ok_or_else(|| format!("{title} is longer than {LONGEST_NAME} letters. Shorten it")),
            Kind::Whole(range) => number(text)
                .filter(|value| value.fract() == 0.0 && range.contains(&(*value as i32)))
                .map(|value| (value as i32).into())
                .ok_or_else(|| {
                    let (least, most, doubt) = (range.start(), range.end(), doubt_about(text));
                    format!("{title} must be a whole number from {least} to {most}, not \"{text}\"{doubt}")
                }),
            Kind::Choice(choices) => {
                let chosen = choices.iter().find(|words| words.iter().any(|known| bare(known) == word));
                chosen.map(|words| words[0].into()).ok_or_else(|| {
                    let known: Vec<_> = choices.iter().map(|words| words[0]).collect();
                    format!("{title} cannot be \"{text}\". {}", likely_fix(text, &known))
                })
            }
            Kind::Flag => {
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

    /// Checks the `[[card]]` entries of any TOML file.
    pub fn entries(&self, text: GameText, entries: &[CardEntry]) -> Result<Vec<Card>, Problem> {
        if let Some(extra) = entries.get(MOST_CARDS) {
            return Err(text.problem(extra.span(), format!("there can be at most {MOST_CARDS} cards")));
        }
        let read = |entry: &CardEntry| {
            let mut fields: Vec<_> = entry.get_ref().iter().map(|(key, value)| (key, typed(value))).collect();
            fields.sort_by_key(|(key, _)| key.span().start);
            // The field read last is the one at fault, unless they were all read and one is missing.
            let mut span = entry.span();
            let card = self.card(fields.iter().map(Some).chain([None]).filter_map(|field| {
                span = field.map_or(entry.span(), |(key, _)| key.span());
                field.map(|(key, value)| (key.get_ref().as_str(), value.as_str()))
            }));
            card.map_err(|problem| text.problem(span, problem.message))
        };
        entries.iter().map(read).collect()
    }

    /// Reads a file of cards, as [`to_toml`] writes it.
    pub fn read_toml(&self, text: &str) -> Result<Vec<Card>, Problem> {
        Ok(self.import_toml(text)?.cards)
    }

    pub fn import_toml(&self, text: &str) -> Result<Import, Problem> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            #[serde(default)]
            version: u32,
            #[serde(default)]
            card: Vec<CardEntry>,
        }
        let mended = mend_toml(text);
        let text = GameText(&mended);
        let File { version, card: mut entries } = text.parse()?;
        if version > VERSION {
            return Err(Problem::new("these cards were saved by a later version of tablesight. Update the program"));
        }
        let other_game = Self { fields: self.unused, ..*self };
        let mut left_out = BTreeSet::new();
        for entry in &mut entries {
            entry.get_mut().retain(|key, _| {
                let unused = other_game.field(key.get_ref()).filter(|_| self.field(key.get_ref()).is_none());
                left_out.extend(unused.map(|field| field.title.to_owned()));
                unused.is_none()
            });
        }
        let mut import = Import { cards: self.entries(text, &entries)?, ..Import::default() };
        if !left_out.is_empty() {
            import
                .notes
                .push(Note::plain(None, format!("left out {}, which this game does not use", some_of(left_out))));
        }
        Ok(import)
    }

    /// A file that holds the cards `old`, changed to hold `new`.
    pub fn rewrite(&self, file: &[u8], old: &[Card], new: &[Card]) -> Result<Rewritten, Problem> {
        let [old, new] = [old, new].map(|cards| BTreeMap::from([("card", Some(cards).filter(|all| !all.is_empty()))]));
        rewrite_toml(file, &old, &new, |word| self.field(word).map(|field| field.key))
    }
}

/// Nothing, or only a dash.
fn is_blank(text: &str) -> bool {
    text.chars().all(|letter| "-–—".contains(letter))
}

/// A TOML value as it would be typed in a cell.
fn typed(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Float(value) => as_typed(*value),
        other => other.to_string(),
    }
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

/// Only the `[[card]]` entries, which can end any game file.
pub fn to_entries(cards: &[Card]) -> String {
    let entry = |card| format!("\n[[card]]\n{}", toml::to_string(card).expect("a card holds only plain values"));
    cards.iter().map(entry).collect()
}

pub fn to_toml(cards: &[Card]) -> String {
    format!("version = {VERSION}\n{}", to_entries(cards))
}

/// Adds cards to a collection. One with the name and squad of a card that was there replaces it. Returns the names of
/// those that this changed.
pub fn add(collection: &mut Vec<Card>, cards: impl IntoIterator<Item = Card>) -> Vec<String> {
    // Emoji and accents tell names apart, though they are not letters.
    let word =
        |text: String| text.to_lowercase().replace(|letter: char| letter.is_ascii() && !letter.is_alphanumeric(), "");
    let identity = |card: &Card| (word(card.name()), word(card.text("squad")));
    let mut places: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for (place, card) in collection.iter().enumerate() {
        places.entry(identity(card)).or_default().push_back(place);
    }
    let mut replaced = Vec::new();
    for card in cards {
        match places.get_mut(&identity(&card)).and_then(VecDeque::pop_front) {
            Some(place) if collection[place] == card => {}
            Some(place) => replaced.push(std::mem::replace(&mut collection[place], card).name()),
            None => collection.push(card),
        }
    }
    replaced
}

/// The categories in which the lower number wins, which it does if any card says so.
pub fn won_by_lower(cards: &[Card]) -> Vec<Category> {
    let headings: BTreeSet<_> = cards.iter().flat_map(|card| card.0.keys()).collect();
    headings.into_iter().map(|heading| Category::of(heading)).filter(|category| category.lower_wins).collect()
}

/// Makes every card agree with `category` on which number wins.
pub fn set_winner(cards: &mut [Card], category: &Category) {
    let respelt = |(heading, value): (String, Value)| match Category::of(&heading) {
        own if own.is(category) && own.lower_wins != category.lower_wins => {
            (Category { name: own.name, ..*category }.heading(), value)
        }
        _ => (heading, value),
    };
    for card in cards {
        card.0 = std::mem::take(&mut card.0).into_iter().map(respelt).collect();
    }
}
