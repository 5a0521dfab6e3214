//! Cards in a TOML file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml::Spanned;

use tablesight_core::text::{Problem, Rewritten, as_typed, mend_toml, rewrite_toml};

use super::card::{Card, MOST_CARDS};
use super::form::Form;
use super::import::{Import, ImportNote, some_of};
use crate::GameText;

const VERSION: u32 = 1;

/// A `[[card]]` of a TOML file, for [`Form::entries`].
pub type CardEntry = Spanned<BTreeMap<Spanned<String>, toml::Value>>;

impl Form {
    /// Checks the `[[card]]` entries of any TOML file.
    pub fn entries(&self, text: GameText, entries: &[CardEntry]) -> Result<Vec<Card>, Problem> {
        if let Some(extra) = entries.get(MOST_CARDS) {
            return Err(text.problem(extra.span(), format!("there can be at most {MOST_CARDS} cards")));
        }
        let read = |entry: &CardEntry| {
            let mut fields: Vec<_> = entry.get_ref().iter().map(|(key, value)| (key, typed(value))).collect();
            fields.sort_by_key(|(key, _)| key.span().start);
            // The field read last is the one at fault, unless they were all read and one is missing.
            let mut unread = fields.iter();
            let mut span = entry.span();
            let card = self.card(std::iter::from_fn(|| {
                span = entry.span();
                let (key, value) = unread.next()?;
                span = key.span();
                Some((key.get_ref().as_str(), value.as_str()))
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
                if let Some(field) = unused {
                    left_out.insert(field.title.to_owned());
                }
                unused.is_none()
            });
        }
        let mut import = Import { cards: self.entries(text, &entries)?, ..Import::default() };
        if !left_out.is_empty() {
            import
                .notes
                .push(ImportNote::plain(None, format!("left out {}, which this game does not use", some_of(left_out))));
        }
        Ok(import)
    }

    /// A file that holds the cards `old`, changed to hold `new`.
    pub fn rewrite(&self, file: &[u8], old: &[Card], new: &[Card]) -> Result<Rewritten, Problem> {
        let [old, new] = [old, new].map(|cards| BTreeMap::from([("card", Some(cards).filter(|all| !all.is_empty()))]));
        rewrite_toml(file, &old, &new, |word| self.field(word).map(|field| field.key))
    }
}

/// A TOML value as it would be typed in a cell.
fn typed(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Float(value) => as_typed(*value),
        other => other.to_string(),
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
