//! What came of reading a file of cards.

use tablesight_core::text::{Problem, counted, listed};

use super::Card;

const MOST_NOTES: usize = 30;
const MOST_LISTED: usize = 12;
const MOST_LETTERS_QUOTED: usize = 60;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Import {
    pub cards: Vec<Card>,
    /// The workbook's sheet that they were on.
    pub sheet: Option<String>,
    /// The columns that were taken, as the game calls them.
    pub columns: Vec<String>,
    /// What was left out, or read in a way that the user should know of.
    pub notes: Vec<ImportNote>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportNote {
    pub text: String,
    /// It may not be what the user meant, unlike a title or a row of totals that was left out.
    pub is_doubtful: bool,
}

impl ImportNote {
    pub(super) fn plain(line: Option<usize>, message: String) -> Self {
        Self { text: Problem { line, message }.to_string(), is_doubtful: false }
    }

    pub(super) fn doubtful(line: Option<usize>, message: String) -> Self {
        Self { is_doubtful: true, ..Self::plain(line, message) }
    }
}

impl Import {
    /// The doubtful notes first, and no more than someone would read.
    pub fn chief_notes(&self) -> Vec<ImportNote> {
        let mut notes = self.notes.clone();
        notes.sort_by_key(|note| !note.is_doubtful);
        if let Some(is_doubtful) = notes.get(MOST_NOTES).map(|note| note.is_doubtful) {
            let text = format!("and {} of these kinds", counted(notes.len() - MOST_NOTES, "more note"));
            notes.truncate(MOST_NOTES);
            notes.push(ImportNote { text, is_doubtful });
        }
        notes
    }
}

/// "Luke, Han and 20 more".
pub fn some_of(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    if names.len() > MOST_LISTED + 1 {
        let more = names.split_off(MOST_LISTED).len();
        names.push(format!("{more} more"));
    }
    listed(&names)
}

/// The start of a cell's text, in quotes.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MOST_LETTERS_QUOTED) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
