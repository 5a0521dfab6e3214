//! Words put into English sentences.

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// "Luke, Han and Leia".
pub fn listed(names: &[String]) -> String {
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub fn counted(count: impl std::fmt::Display, thing: &str) -> String {
    let count = count.to_string();
    format!("{count} {thing}{}", if count == "1" { "" } else { "s" })
}

/// An error's words as a sentence. A file's name at the start keeps its case.
pub fn sentence(words: &str) -> String {
    let starts_with_word = words.split(' ').next().is_some_and(|word| word.bytes().all(|c| c.is_ascii_lowercase()));
    let mut sentence = words.to_owned();
    if let Some(first) = sentence.get_mut(..1).filter(|_| starts_with_word) {
        first.make_ascii_uppercase();
    }
    if sentence.ends_with(['.', '?', '!']) { sentence } else { sentence + "." }
}
