//! Turns TOML as people type it into TOML, keeping every line where it was.
//!
//! It straightens a word processor's quotes and spaces, and adds the quotes that `9"`, `22,5 cm`, `jedi` and
//! `Hit Points` lack. Whatever it cannot be sure of it leaves for the parser to refuse.

use toml::de::DeValue;

const DOUBLE_QUOTES: [char; 8] = ['"', '“', '”', '„', '‟', '«', '»', '″'];
const SINGLE_QUOTES: [char; 4] = ['\'', '‘', '’', '‚'];

/// A piece of the text, by its length in bytes, and what to write for it if not the same.
type Mended = (usize, Option<String>);

/// Sound TOML keeps its meaning, but for the letter case of headings.
pub fn mend_toml(text: &str) -> String {
    let mut rest = text;
    let mut mended = String::with_capacity(text.len());
    let mut open = Vec::new();
    let mut wants_value = false;
    while let Some(first) = rest.chars().next() {
        let within = open.last().copied();
        let (length, written): Mended = match first {
            '\u{feff}' | '\u{200b}' => (first.len_utf8(), Some(String::new())),
            _ if is_space(first) && !first.is_ascii() => (first.len_utf8(), Some(" ".into())),
            // Web pages and chat programs fence what is to be copied.
            '`' if !wants_value && rest.starts_with("```") => (until(rest, &[]), Some(String::new())),
            '#' => (until(rest, &[]), None),
            '[' if open.is_empty() && !wants_value => heading(rest),
            '[' | '{' | ']' | '}' | ',' | '=' | '\n' | '\r' | ' ' | '\t' => {
                match first {
                    '[' | '{' => open.push(first),
                    ']' | '}' => drop(open.pop()),
                    _ => {}
                }
                wants_value = match first {
                    '=' => true,
                    '[' | '{' | ']' | '}' | ',' => open.last() == Some(&'['),
                    '\n' => wants_value && !open.is_empty(),
                    _ => wants_value,
                };
                (1, None)
            }
            _ if is_quote(first) => quoted(rest, first, within).unwrap_or_else(|| (until(rest, &[]), None)),
            _ if wants_value => bare_value(rest, within),
            _ => bare_key(rest),
        };
        let (piece, later) = rest.split_at(length.max(first.len_utf8()));
        mended.push_str(written.as_deref().unwrap_or(piece));
        rest = later;
    }
    mended
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() && letter != '\n' && letter != '\r'
}

fn is_quote(letter: char) -> bool {
    DOUBLE_QUOTES.contains(&letter) || SINGLE_QUOTES.contains(&letter)
}

/// The length of what comes before the end of the line or one of `ends`.
fn until(text: &str, ends: &[char]) -> usize {
    text.find(|letter| letter == '\n' || letter == '\r' || ends.contains(&letter)).unwrap_or(text.len())
}

fn in_quotes(words: &str) -> String {
    format!("\"{}\"", words.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `[[Player]]` and `[[player.Hero]]` must be spelt alike before they are parsed, or they make two lists. Deeper
/// parts may be the user's own names, and are left alone.
fn heading(text: &str) -> Mended {
    let line = &text[..until(text, &[])];
    let brackets = if line.starts_with("[[") { 2 } else { 1 };
    let Some(end) = line.find(']') else { return (line.len(), None) };
    let parts: Vec<&str> = line[brackets..end].splitn(3, '.').collect();
    let ours = if brackets == 2 && parts.len() == 2 { 2 } else { 1 };
    let spell = |(index, part): (usize, &&str)| match index < ours && !part.contains(is_quote) {
        true => part.trim().to_ascii_lowercase().replace(is_space, "_"),
        false if line.contains(['"', '\'']) => part.to_string(),
        false => part.replace(DOUBLE_QUOTES, "\""),
    };
    if parts[0].contains(is_quote) {
        return (line.len(), None);
    }
    let parts: Vec<_> = parts.iter().enumerate().map(spell).collect();
    let tail = line[end..].replace("]\u{a0}", "] ");
    (line.len(), Some(format!("{}{}{tail}", &line[..brackets], parts.join("."))))
}

/// Text that begins with the quotation mark `first`. `None` if it does not clearly end.
fn quoted(text: &str, first: char, within: Option<char>) -> Option<Mended> {
    let family: &[char] = if DOUBLE_QUOTES.contains(&first) { &DOUBLE_QUOTES } else { &SINGLE_QUOTES };
    let is_triple = |text: &str| text.chars().take(3).filter(|letter| family.contains(letter)).count() == 3;
    let after = |at: usize, letters: usize| at + text[at..].chars().take(letters).map(char::len_utf8).sum::<usize>();
    let ends_value = |at: usize| {
        let next = text[at..].chars().find(|letter| !is_space(*letter));
        next.is_none_or(|next| ",]}#=.\r\n".contains(next))
    };
    // The quotation marks from a byte on, but for those that a backslash escapes.
    let marks = |from: usize, many_lines: bool| {
        let mut escaped = false;
        let letters = text[from..].char_indices().take_while(move |(_, letter)| many_lines || *letter != '\n');
        letters.filter_map(move |(at, letter)| {
            let is_mark = !escaped && family.contains(&letter);
            escaped = !escaped && letter == '\\' && first == '"';
            is_mark.then_some((from + at, letter))
        })
    };

    if is_triple(text) {
        let start = after(0, 3);
        let straight = String::from_iter([family[0]; 3]);
        if text.starts_with(&straight)
            && let Some((end, _)) = marks(start, true).find(|(at, _)| text[*at..].starts_with(&straight))
        {
            return Some((text.len() - text[end..].trim_start_matches(first).len(), None));
        }
        let end = marks(start, true).find(|(at, _)| is_triple(&text[*at..]));
        return Some(end.map_or((text.len(), None), |(end, _)| {
            (after(end, 3), Some(format!("{straight}{}{straight}", &text[start..end])))
        }));
    }
    let start = first.len_utf8();
    if first.is_ascii()
        && let Some((end, _)) = marks(start, false).find(|(_, mark)| *mark == first)
        && ends_value(end + 1)
    {
        return Some((end + 1, None));
    }
    let (end, _) = marks(start, false).find(|(at, _)| ends_value(after(*at, 1)))?;
    let words = &text[start..end];
    // A forgotten quote or comma must not join two values into one.
    let may_be_two = words.contains('=') || (within == Some('[') && has_stray_quote(words));
    let words = if first == '"' { words.replace("\\\"", "\"").replace("\\\\", "\\") } else { words.into() };
    (!may_be_two).then(|| (after(end, 1), Some(in_quotes(&words))))
}

/// Whether there is a double quotation mark other than an inch sign.
fn has_stray_quote(words: &str) -> bool {
    let follows_digit = |at: usize| words[..at].trim_end().ends_with(char::is_numeric);
    words.match_indices(DOUBLE_QUOTES).any(|(at, _)| !follows_digit(at))
}

fn bare_value(text: &str, within: Option<char>) -> Mended {
    let ends: &[char] = if within.is_some() { &['#', ',', ']', '}'] } else { &['#'] };
    let mut length = until(text, ends);
    // In `{ height = 22,5 cm }` the comma is the number's, since no key follows it.
    if let Some(decimals) = text[length..].strip_prefix(',').filter(|_| within == Some('{')) {
        let decimals = &decimals[..until(decimals, ends)];
        if decimals.starts_with(|letter: char| letter.is_ascii_digit()) && !decimals.contains('=') {
            length += 1 + decimals.len();
        }
    }
    // In `name = Clone #2` the sign is the name's, since nothing but a number follows it.
    if let Some(rest) = text[length..].strip_prefix('#').filter(|_| text.starts_with(char::is_alphabetic)) {
        let rest = &rest[..until(rest, ends)];
        if rest.trim_end().parse::<u8>().is_ok() && DeValue::parse(text[..length].trim_end()).is_err() {
            length += 1 + rest.len();
        }
    }
    let words = text[..length].trim_end();
    let is_number = words.starts_with(|letter: char| letter.is_ascii_digit() || "+-".contains(letter));
    let is_sound = (is_number || ["true", "false", "inf", "nan"].contains(&words)) && DeValue::parse(words).is_ok();
    let is_unclear = words.contains('=') || has_stray_quote(words);
    (words.len(), (!is_sound && !is_unclear).then(|| in_quotes(words)))
}

fn bare_key(text: &str) -> Mended {
    let end = until(text, &['=', '.', '#', ',', '}', '"', '\'']);
    let words = text[..end].trim_end();
    let is_sound = words.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    let is_key = text[end..].starts_with('=') && !words.contains(['[', ']', '{']);
    (words.len(), (is_key && !is_sound).then(|| in_quotes(words)))
}
