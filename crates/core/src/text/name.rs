//! Names are plain text: nothing in one may command a terminal, or turn the words round it backwards.

use serde::{Deserialize, Serialize};

/// In characters.
pub const LONGEST_NAME: usize = 200;

/// A name read from a file, on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.chars().count() > LONGEST_NAME {
            return Err(format!("this name is longer than {LONGEST_NAME} letters. Shorten it"));
        }
        Ok(Self(on_one_line(&text)))
    }
}

impl Name {
    /// For a name that is being saved, and must be read again.
    pub fn cut_to_fit(text: &str) -> Self {
        Self(on_one_line(text).chars().take(LONGEST_NAME).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` for a name that is missing or blank.
    pub fn given(name: Option<&Self>) -> Option<String> {
        name.filter(|name| !name.is_empty()).map(|name| name.0.clone())
    }
}

/// The words, with one space between them.
pub fn on_one_line(text: &str) -> String {
    printable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// With spaces for control characters other than line ends, and without overrides of the direction of writing.
pub fn printable(text: &str) -> String {
    let is_override = |letter: &char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let shown = |letter: char| if letter.is_control() && letter != '\n' { ' ' } else { letter };
    text.chars().filter(|letter| !is_override(letter)).map(shown).collect()
}
