//! One card.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use tablesight_core::text::{Problem, as_typed};

pub const MOST_CARDS: usize = 5000;

/// A card that has passed its `Form`. Fields left empty are absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card(pub Map<String, Value>);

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
