//! Faults in files and choices, with the line and the likely fix.

use std::fmt;

use super::on_one_line;

/// A message may quote a value of any length, and its end says what to do.
const MOST_LETTERS_AT_EACH_END: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    /// From 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
        let message = on_one_line(&self.message);
        let head = message.char_indices().nth(MOST_LETTERS_AT_EACH_END);
        match head.zip(message.char_indices().nth_back(MOST_LETTERS_AT_EACH_END)) {
            Some(((head, _), (tail, _))) if head < tail => {
                write!(formatter, "{}…{}", &message[..head], &message[tail..])
            }
            _ => formatter.write_str(&message),
        }
    }
}

/// The line, from 1, that holds a byte.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

/// "Did you mean ...?" if one of the known words is close, or else the list of them.
pub fn likely_fix(word: &str, known: &[&str]) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let likeness = |other: &&'_ str| strsim::normalized_damerau_levenshtein(&word, &other.to_lowercase());
    match known.iter().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((0.5.., nearest)) => format!("Did you mean \"{nearest}\"?"),
        Some(_) => format!("The choices are: {}", known.join(", ")),
        None => "Leave it out".into(),
    }
}
