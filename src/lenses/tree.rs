//! YAML, XML and JSON, told apart by content and read into one shape.

use anyhow::{Context, Result, anyhow, bail, ensure};
use yaml_rust2::parser::{Event, Parser};

use crate::text::{bare, decode};

const DEEPEST: usize = 32;
const MOST_VALUES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    List(Vec<Node>),
    /// Keys keep only their letters and digits, in lower case, so `Camera_Matrix` and `cameraMatrix` are one.
    Map(Vec<(String, Node)>),
}

pub fn parse(bytes: &[u8]) -> Result<Node> {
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
        // Python prints dictionaries that are YAML but not JSON.
        Some(b'{' | b'[') => match serde_json::from_str(&text) {
            Ok(value) => Ok(from_json(value)),
            Err(error) => yaml(&text).map_err(|_| anyhow!("its JSON is broken: {error}")),
        },
        _ => yaml(&text),
    }
}

/// The parser has limited the depth.
fn from_json(value: serde_json::Value) -> Node {
    use serde_json::Value;
    match value {
        Value::Object(map) => Node::Map(map.into_iter().map(|(key, value)| (bare(&key), from_json(value))).collect()),
        Value::Array(items) => Node::List(items.into_iter().map(from_json).collect()),
        Value::String(text) => Node::Text(text),
        other => Node::Text(other.to_string()),
    }
}

fn xml(text: &str) -> Result<Node> {
    // The parser recurses, so depth is judged first.
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1).map(|rest| rest.split_once('>').map_or(rest, |(tag, _)| tag)) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.ends_with('/') {
            depth += 1;
        }
        ensure!(depth <= DEEPEST, too_deep());
    }
    from_xml(roxmltree::Document::parse(text).context("its XML is broken")?.root_element(), 0)
}

fn from_xml(element: roxmltree::Node, depth: usize) -> Result<Node> {
    ensure!(depth <= DEEPEST, too_deep());
    let children = element.children().filter(roxmltree::Node::is_element);
    let entries = children.map(|child| Ok((bare(child.tag_name().name()), from_xml(child, depth + 1)?)));
    let entries: Vec<_> = entries.collect::<Result<_>>()?;
    Ok(match entries.first() {
        None => Node::Text(element.children().filter(|child| child.is_text()).filter_map(|text| text.text()).collect()),
        // OpenCV calls a list's items `_`.
        Some((key, _)) if key.is_empty() => Node::List(entries.into_iter().map(|(_, item)| item).collect()),
        Some(_) => Node::Map(entries),
    })
}

/// Built from events, so that OpenCV's tags are passed over and aliases are never expanded.
fn yaml(text: &str) -> Result<Node> {
    let spaced = text.replace('\t', "    ");
    let mut parser = Parser::new_from_str(&spaced);
    let tabs = if text.contains("\n\t") { ". Indent with spaces, not tabs" } else { "" };
    // The items of each open list or map, outermost first. The first holds the documents.
    let mut open: Vec<Vec<Node>> = vec![Vec::new()];
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            anyhow!("it is not YAML, XML or JSON: line {}: {}{tabs}", error.marker().line(), error.info())
        })?;
        let node = match event {
            Event::StreamEnd => return Ok(Node::List(open.concat())),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => bail!(too_deep()),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Node::List(open.pop().unwrap_or_default()),
            Event::MappingEnd => paired(open.pop().unwrap_or_default()),
            Event::Scalar(text, ..) => Node::Text(text),
            Event::Alias(_) => Node::Text("*alias".into()),
            _ => continue,
        };
        open.last_mut().context("its YAML is broken")?.push(node);
    }
}

fn paired(items: Vec<Node>) -> Node {
    let mut items = items.into_iter();
    let mut entries = Vec::new();
    while let (Some(key), Some(value)) = (items.next(), items.next()) {
        if let Node::Text(key) = key {
            entries.push((bare(&key), value));
        }
    }
    Node::Map(entries)
}

fn too_deep() -> String {
    format!("it is nested over {DEEPEST} deep. Check that it is the right file")
}
