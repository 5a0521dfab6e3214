//! Reads TOML into any type, forgiving what does not change the meaning: the case and punctuation of keys and choices,
//! `3.0` for `3`, numbers and ticks in quotes, and one word for a list of one.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;

use serde::de::value::SeqDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, IntoDeserializer, MapAccess, Unexpected, Visitor,
};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Problem, bare, doubt_about, flag, likely_fix, line_of, number};

/// Each brace, point and heading may open a table, which takes over a kilobyte.
const MOST_TABLES: usize = 250_000;
const MOST_UNKNOWN_KEYS_NAMED: usize = 20;

/// Reads text that has been through [`mend_toml`](super::mend_toml), to which any `Spanned` value then refers.
///
/// A message never quotes a whole line, which may hold a password.
pub fn from_toml<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    from_toml_with_unknown_keys(text).map(|(value, _)| value)
}

/// As [`from_toml`], and names each key that no struct had a field for, with the likely one and without its value.
pub fn from_toml_with_unknown_keys<T: DeserializeOwned>(text: &str) -> Result<(T, Vec<Problem>), Problem> {
    let headings = text.lines().filter(|line| line.trim_start().starts_with('[')).count();
    if headings + text.bytes().filter(|byte| b"{.".contains(byte)).count() > MOST_TABLES {
        let fix = "Check that it is the right file";
        return Err(Problem::new(format!("it holds over {MOST_TABLES} headings, braces and points. {fix}")));
    }
    let table = DeTable::parse(text).map_err(|error| {
        let line = error.span().map(|span| line_of(text, span.start));
        let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        Problem { line, message: in_plain_words(error.message().trim(), written) }
    })?;
    let on_its_line =
        |fault: ValueError| Problem { line: fault.offset.map(|offset| line_of(text, offset)), message: fault.message };
    let unknown = RefCell::default();
    let root = Lenient { span: table.span(), value: DeValue::Table(table.into_inner()), unknown: &unknown };
    let value = T::deserialize(root).map_err(on_its_line)?;
    let mut unknown = unknown.take();
    unknown.sort_by_key(|fault| fault.offset);
    Ok((value, unknown.into_iter().map(on_its_line).collect()))
}

/// Words from the file, for a message. An address may hold a password, even where a slip has made it a key.
fn quoted(words: &str) -> String {
    if words.contains(['@', '?']) || words.contains("://") { "(an address)".into() } else { format!("\"{words}\"") }
}

fn in_plain_words(message: &str, line: &str) -> String {
    let is_heading = line.trim_start().starts_with('[');
    match message {
        "duplicate key" if is_heading => "this heading is here twice. Remove one, or use double brackets, as in \
                                          [[player]], if it is one of a list"
            .into(),
        "duplicate key" => "this setting is given twice. Remove one, or add the heading that it belongs under".into(),
        _ if message.contains("recurs") => "it is nested over 80 deep. Check that it is the right file".into(),
        _ if line.contains('\\') && (message.contains("escape") || message.contains("unicode")) => {
            "a backslash in quotes starts a special character. Write / in a path, or else \\\\".into()
        }
        _ if !is_heading && !line.contains(['=', ',', ']', '}']) && message.contains("`=`") => {
            "this line is not a setting. Write it like name = \"Luke\", or begin a remark with #".into()
        }
        _ => format!("{message}. Check the quotes, commas and brackets here"),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct ValueError {
    /// Of the innermost value that knows of it.
    offset: Option<usize>,
    message: String,
}

/// Serde's messages, for someone who has never seen serde.
impl de::Error for ValueError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { offset: None, message: message.to_string() }
    }

    fn invalid_type(found: Unexpected, wanted: &dyn Expected) -> Self {
        let wanted = wanted.to_string();
        let is_list = wanted == "a sequence" || wanted.starts_with("an array");
        let doubt = if let Unexpected::Str(words) = found { doubt_about(words) } else { "" };
        let is_negative = matches!(found, Unexpected::Signed(..0));
        let found = match found {
            Unexpected::Map if is_list => {
                return Self::custom("this heading can be repeated, so it needs double brackets, as in [[player]]");
            }
            Unexpected::Map => "a heading".into(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Str(words) => quoted(words),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Signed(value) => value.to_string(),
            Unexpected::Float(value) => format!("{value:?}"),
            other => other.to_string(),
        };
        let wanted = match wanted.as_str() {
            "a boolean" => "true or false",
            "f64" => "a number",
            "a string" => "text in quotes",
            "u8" | "u16" | "u32" | "u64" | "usize" if is_negative => "a whole number from 0 up",
            "u8" => "a whole number from 0 to 255",
            "u16" | "u32" | "u64" | "usize" | "i32" | "i64" => "a whole number in range",
            _ if is_list => "a list in [brackets]",
            _ => "settings under a [heading] with single brackets, or in {braces}",
        };
        Self::custom(format!("expected {wanted}, not {found}{doubt}"))
    }

    fn invalid_value(found: Unexpected, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn invalid_length(length: usize, _: &dyn Expected) -> Self {
        Self::custom(format!("this list cannot have {length} values. Check its commas, and use a point for decimals"))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::custom(format!("{} is not one of the choices. {}", quoted(word), likely_fix(word, known)))
    }

    fn unknown_field(word: &str, known: &'static [&'static str]) -> Self {
        Self::custom(format!("there is no setting {} here. {}", quoted(word), likely_fix(word, known)))
    }

    fn missing_field(word: &'static str) -> Self {
        Self::custom(format!("\"{word}\" is missing. Add {word} = ..."))
    }

    fn duplicate_field(word: &'static str) -> Self {
        Self::custom(format!("\"{word}\" is given twice, in two spellings. Remove one"))
    }
}

struct Lenient<'de> {
    span: Range<usize>,
    value: DeValue<'de>,
    /// The keys that were passed over, in the whole file.
    unknown: &'de RefCell<Vec<ValueError>>,
}

impl<'de> IntoDeserializer<'de, ValueError> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Unlike serde's own, this places a fault that a type finds in a value after reading it, as a length does.
struct TableAccess<'de, I> {
    entries: I,
    value: Option<Lenient<'de>>,
}

impl<'de, I: Iterator<Item = (Lenient<'de>, Lenient<'de>)>> MapAccess<'de> for TableAccess<'de, I> {
    type Error = ValueError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, ValueError> {
        let Some((key, value)) = self.entries.next() else { return Ok(None) };
        self.value = Some(value);
        key.placed(|key| seed.deserialize(key)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, ValueError> {
        self.value.take().expect("serde asks for a key first").placed(|value| seed.deserialize(value))
    }
}

/// The program's own spelling of a word, if it has one.
fn spelling(word: &str, known: &[&'static str]) -> Option<&'static str> {
    known.iter().find(|known| **known == word).copied().or_else(|| {
        let word = bare(word);
        known.iter().find(|known| bare(known) == word).copied()
    })
}

impl<'de> Lenient<'de> {
    /// Gives this value's place to any fault that has none yet.
    fn placed<T>(self, read: impl FnOnce(Self) -> Result<T, ValueError>) -> Result<T, ValueError> {
        let start = self.span.start;
        read(self).map_err(|fault| ValueError { offset: fault.offset.or(Some(start)), ..fault })
    }

    /// Gives the value as written, with any keys spelt as in `fields`.
    fn visit<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, ValueError> {
        let too_large = || de::Error::custom("this number is far too large");
        let unknown = self.unknown;
        let inner = |value: Spanned<DeValue<'de>>| Self { span: value.span(), value: value.into_inner(), unknown };
        self.placed(|this| match this.value {
            DeValue::String(words) => visitor.visit_str(&words),
            DeValue::Integer(whole) => {
                visitor.visit_i64(i64::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| too_large())?)
            }
            DeValue::Float(value) => visitor.visit_f64(value.as_str().parse().map_err(|_| too_large())?),
            DeValue::Boolean(value) => visitor.visit_bool(value),
            DeValue::Datetime(date) => visitor.visit_string(date.to_string()),
            DeValue::Array(items) => SeqDeserializer::new(items.into_iter().map(inner)).deserialize_any(visitor),
            DeValue::Table(table) => {
                let entries = table.into_iter().map(|(key, value)| {
                    let span = key.span();
                    let key = key.into_inner();
                    let known = spelling(&key, fields);
                    if known.is_none() && !fields.is_empty() && unknown.borrow().len() < MOST_UNKNOWN_KEYS_NAMED {
                        let fault = ValueError { offset: Some(span.start), ..de::Error::unknown_field(&key, fields) };
                        unknown.borrow_mut().push(fault);
                    }
                    (Self { span, value: DeValue::String(known.map_or(key, Into::into)), unknown }, inner(value))
                });
                let mut table = TableAccess { entries, value: None };
                // A value is left unread when its key is at fault, as one that is given twice is.
                visitor.visit_map(&mut table).map_err(|fault| {
                    let unread = table.value.map(|value| value.span.start);
                    ValueError { offset: fault.offset.or(unread), ..fault }
                })
            }
        })
    }

    /// A number that is not written as a whole one.
    fn number(&self) -> Option<f64> {
        match &self.value {
            DeValue::String(words) => number(words),
            // `1.000` may be a thousand.
            DeValue::Float(value) => number(value.as_str()),
            _ => None,
        }
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            match (self.number(), &self.value) {
                (Some(value), _) if value.fract() == 0.0 && value.abs() < 1e15 => {
                    self.placed(|_| visitor.visit_i64(value as i64))
                }
                (None, DeValue::Float(value)) => {
                    let written = value.as_str().to_owned();
                    self.placed(|_| visitor.visit_str(&written))
                }
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.visit(&[], visitor)
    }

    whole_numbers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_i32 deserialize_i64);

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.number() {
            Some(value) => self.placed(|_| visitor.visit_f64(value)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let ticked = match &self.value {
            DeValue::String(words) => flag(words),
            DeValue::Integer(whole) => flag(whole.as_str()),
            _ => None,
        };
        match ticked {
            Some(ticked) => visitor.visit_bool(ticked),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let words = match &self.value {
            DeValue::Integer(whole) => whole.to_string(),
            DeValue::Float(value) => value.to_string(),
            _ => return self.deserialize_any(visitor),
        };
        self.placed(|_| visitor.visit_string(words))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match &self.value {
            // `Luke, Han` could be one name or two.
            DeValue::String(words) if !words.contains([',', ';']) => {
                SeqDeserializer::new(std::iter::once(self)).deserialize_any(visitor)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.placed(|this| visitor.visit_some(this))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, ValueError> {
        self.placed(|this| visitor.visit_newtype_struct(this))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let span = self.span.clone();
        match self.value {
            _ if is_spanned(name) => self.placed(|this| visitor.visit_map(SpannedDeserializer::new(this, span))),
            // Serde would fill the fields from a list, in an order that no one knows.
            DeValue::Array(_) => self.placed(|_| Err(de::Error::invalid_type(Unexpected::Seq, &visitor))),
            _ => self.visit(fields, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.placed(|this| {
            let word = this.value.as_str().unwrap_or_default();
            visitor.visit_enum(spelling(word, variants).unwrap_or(word).into_deserializer())
        })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct map identifier
    }
}
