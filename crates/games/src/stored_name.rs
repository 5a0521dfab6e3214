//! The names in a stored game.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize};

use tablesight_core::text::{LONGEST_NAME, on_one_line};

/// Twice the longest name in a game file, which leaves room for the numbers that tell namesakes apart.
const MOST_LETTERS: usize = 2 * LONGEST_NAME;

/// A name in a game's config. Names also come from the window and from other people's recordings, and a game puts them
/// in all that it says, so reading one puts it on one line and cuts it short.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct StoredName(String);

impl<'de> Deserialize<'de> for StoredName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = String::deserialize(deserializer)?;
        Ok(Self(on_one_line(&stored).chars().take(MOST_LETTERS).collect()))
    }
}

impl From<String> for StoredName {
    fn from(name: String) -> Self {
        Self(name)
    }
}

impl From<&str> for StoredName {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl Deref for StoredName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for StoredName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
