//! YAML, XML and JSON, told apart by content and read into one shape.

use anyhow::{Context, Result, anyhow, bail, ensure};
use quick_xml::events::Event as XmlEvent;
use yaml_rust2::parser::{Event, Parser};

use tablesight_core::text::{bare, decode};

const DEEPEST: usize = 32;
const MOST_VALUES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    Text(String),
    List(Vec<Tree>),
    /// Keys keep only their letters and digits, in lower case, so `Camera_Matrix` and `cameraMatrix` are one.
    Map(Vec<(String, Tree)>),
}

pub fn parse(bytes: &[u8]) -> Result<Tree> {
    // Pasting from a web page or a word processor brings odd spaces, minus signs and quotes.
    let text = decode(bytes)?
        .replace('\u{a0}', " ")
        .replace(['−', '–'], "-")
        .replace(['“', '”'], "\"")
        .replace(['‘', '’'], "'");
    // Code fences and comments are not data, and OpenCV's `%YAML:1.0` is not YAML. Blanks keep the line numbers.
    let is_aside = |line: &str| ["```", "//", "%"].iter().any(|start| line.trim_start().starts_with(start));
    let text: String = text.split_inclusive('\n').map(|line| if is_aside(line) { "\n" } else { line }).collect();
    // Every value follows one of these marks, so counting them bounds the memory before any is used.
    let marks = text.bytes().filter(|byte| b",:?-[{<".contains(byte)).count();
    ensure!(marks <= MOST_VALUES, "it holds too many values. Keep only the lens's own entries");
    match text.trim_start().as_bytes().first() {
        Some(b'<') => xml(text.trim_start()),
        // Python prints dictionaries that are YAML but not JSON, and as YAML a repeated key is noticed.
        Some(b'{' | b'[') => yaml(&text).or_else(|_| {
            serde_json::from_str(&text).map(from_json).map_err(|error| anyhow!("its JSON is broken: {error}"))
        }),
        _ => yaml(&text),
    }
}

/// The parser has limited the depth.
fn from_json(value: serde_json::Value) -> Tree {
    use serde_json::Value;
    match value {
        Value::Object(map) => Tree::Map(map.into_iter().map(|(key, value)| (bare(&key), from_json(value))).collect()),
        Value::Array(items) => Tree::List(items.into_iter().map(from_json).collect()),
        Value::String(text) => Tree::Text(text),
        other => Tree::Text(other.to_string()),
    }
}

fn xml(text: &str) -> Result<Tree> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    while !matches!(next_in_xml(&mut reader)?, XmlEvent::Start(_)) {}
    xml_element(&mut reader, 0)
}

/// Reads to the end of the element that has just begun.
fn xml_element(reader: &mut quick_xml::Reader<&[u8]>, depth: usize) -> Result<Tree> {
    ensure!(depth < DEEPEST, too_deep());
    let mut entries = Vec::new();
    let mut text = String::new();
    loop {
        match next_in_xml(reader)? {
            XmlEvent::Start(tag) => entries.push((bare(tag.local_name().as_ref()), xml_element(reader, depth + 1)?)),
            XmlEvent::Text(words) => text.push_str(&words),
            XmlEvent::CData(words) => text.push_str(&words),
            XmlEvent::GeneralRef(entity) => text.push(entity.resolve_char_ref()?.unwrap_or('&')),
            XmlEvent::End(_) => break,
            _ => {}
        }
    }
    Ok(match entries.first() {
        None => Tree::Text(text),
        // OpenCV calls a list's items `_`.
        Some((key, _)) if key.is_empty() => Tree::List(entries.into_iter().map(|(_, item)| item).collect()),
        Some(_) => Tree::Map(entries),
    })
}

fn next_in_xml<'a>(reader: &mut quick_xml::Reader<&'a [u8]>) -> Result<XmlEvent<'a>> {
    let event = reader.read_event().context("its XML is broken")?;
    ensure!(event != XmlEvent::Eof, "its XML is cut short");
    Ok(event)
}

/// Built from events, so that OpenCV's tags are passed over and aliases are never expanded.
fn yaml(text: &str) -> Result<Tree> {
    let spaced = text.replace('\t', "    ");
    let mut parser = Parser::new_from_str(&spaced);
    let tabs = if text.contains("\n\t") { ". Indent with spaces, not tabs" } else { "" };
    // The items of each open list or map, outermost first. The first holds the documents.
    let mut open: Vec<Vec<Tree>> = vec![Vec::new()];
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            anyhow!("it is not YAML, XML or JSON: line {}: {}{tabs}", error.marker().line(), error.info())
        })?;
        let node = match event {
            Event::StreamEnd => return Ok(Tree::List(open.concat())),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => bail!(too_deep()),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Tree::List(open.pop().unwrap_or_default()),
            Event::MappingEnd => paired(open.pop().unwrap_or_default()),
            Event::Scalar(text, ..) => Tree::Text(text),
            Event::Alias(_) => Tree::Text("*alias".into()),
            _ => continue,
        };
        open.last_mut().context("its YAML is broken")?.push(node);
    }
}

fn paired(items: Vec<Tree>) -> Tree {
    let mut items = items.into_iter();
    let mut entries = Vec::new();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        if let Tree::Text(key) = key {
            entries.push((bare(&key), value));
        }
    }
    Tree::Map(entries)
}

fn too_deep() -> String {
    format!("it is nested over {DEEPEST} deep. Check that it is the right file")
}
