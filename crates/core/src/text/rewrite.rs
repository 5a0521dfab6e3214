//! Saves into a TOML file that someone may have edited, by changing only what has changed.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use serde_json::{Map, Value as Json};
use toml_edit::{Array, Decor, DocumentMut, Item, RawString, Table, TableLike, Value};

use super::{Problem, bare, decode, mend_toml, number};

#[derive(Debug, PartialEq)]
pub struct Rewritten {
    pub text: String,
    /// The file was not sound TOML in UTF-8, so `text` is a tidy copy, and the original should be kept beside it.
    pub forgiven: bool,
}

/// The file with the differences between `old` and `new` written into it. Its comments, order, spellings and unknown
/// keys stay. The comments above an entry that has gone move to the end.
///
/// `old` is what the file reads as, with its lists entry for entry. `key_of` gives the key that another word in the
/// file stands for, such as `hit_points` for `hp`; letter case and punctuation need no help.
pub fn rewrite_toml<T: Serialize>(
    file: &[u8],
    old: &T,
    new: &T,
    key_of: impl Fn(&str) -> Option<&'static str>,
) -> Result<Rewritten, Problem> {
    let (Ok(Json::Object(old)), Ok(Json::Object(new))) = (serde_json::to_value(old), serde_json::to_value(new)) else {
        return Err(Problem::new("only a table of settings can be saved as TOML"));
    };
    let tidy: DocumentMut = mend_toml(&decode(file)?)
        .parse()
        .map_err(|error: toml_edit::TomlError| Problem::new(format!("it is not TOML: {}", error.message())))?;
    // Headings that differ only in letter case are one heading to the reader.
    let sound = str::from_utf8(file).ok().and_then(|text| text.replace("\r\n", "\n").parse::<DocumentMut>().ok());
    let sound = sound.filter(|sound| sound.len() == tidy.len());
    let forgiven = sound.is_none();
    let mut document = sound.unwrap_or(tidy);

    let mut rewriter = Rewriter { key_of: &key_of, loose_comments: String::new() };
    rewriter.table(document.as_table_mut(), &old, &new);
    let mut text = document.to_string();
    if !rewriter.loose_comments.is_empty() {
        text = format!("{}\n\n{}", text.trim_end(), rewriter.loose_comments);
    }
    if file.windows(2).any(|pair| pair == b"\r\n") {
        text = text.replace('\n', "\r\n");
    }
    Ok(Rewritten { text, forgiven })
}

struct Rewriter<'a> {
    key_of: &'a dyn Fn(&str) -> Option<&'static str>,
    loose_comments: String,
}

impl Rewriter<'_> {
    fn table(&mut self, table: &mut dyn TableLike, old: &Map<String, Json>, new: &Map<String, Json>) {
        for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
            let before = old.get(key).unwrap_or(&Json::Null);
            let after = new.get(key).unwrap_or(&Json::Null);
            if before == after {
                continue;
            }
            let key = self.spelling(table, key, |word| old.contains_key(word) || new.contains_key(word));
            if after.is_null() {
                self.keep_comments(table.key(&key).and_then(|key| key.leaf_decor().prefix()));
                if let Some(gone) = table.remove(&key) {
                    self.discard(&gone);
                }
            } else if let Some(item) = table.get_mut(&key) {
                self.item(item, before, after);
            } else {
                table.insert(&key, item_of(after));
            }
        }
    }

    /// A key as the file spells it. A word that `is_key` in its own right is no spelling of another.
    fn spelling(&self, table: &dyn TableLike, key: &str, is_key: impl Fn(&str) -> bool) -> String {
        let means_key = |word: &str| {
            let is_same_number = number(word).is_some() && number(word) == number(key);
            is_same_number || bare(word) == bare(key) || (self.key_of)(word) == Some(key)
        };
        if table.contains_key(key) {
            return key.into();
        }
        table.iter().map(|(word, _)| word).find(|word| !is_key(word) && means_key(word)).unwrap_or(key).into()
    }

    fn item(&mut self, item: &mut Item, old: &Json, new: &Json) {
        if let (Some(table), Json::Object(old), Json::Object(new)) = (item.as_table_like_mut(), old, new) {
            return self.table(table, old, new);
        }
        match (item, old, new) {
            (Item::ArrayOfTables(tables), Json::Array(old), Json::Array(new))
                if tables.len() == old.len() && are_tables(new) =>
            {
                let written = std::mem::take(tables).into_iter().map(Item::Table).collect();
                tables.extend(self.list(written, old, new).into_iter().filter_map(|item| item.into_table().ok()));
            }
            (Item::Value(Value::Array(values)), Json::Array(old), Json::Array(new)) if values.len() == old.len() => {
                let written = values.iter().cloned().map(Item::Value).collect();
                values.clear();
                values.extend(self.list(written, old, new).into_iter().filter_map(|item| item.into_value().ok()));
            }
            (Item::Value(value), ..) => {
                let decor = value.decor().clone();
                *value = value_of(new);
                *value.decor_mut() = decor;
            }
            (item, ..) => {
                let gone = std::mem::replace(item, item_of(new));
                self.discard(&gone);
            }
        }
    }

    /// The entries of a list: as written where they are unchanged, and rewritten where one took another's place.
    fn list(&mut self, written: Vec<Item>, old: &[Json], new: &[Json]) -> Vec<Item> {
        let unchanged = places_in(old, new);
        let mut written: Vec<_> = written.into_iter().map(Some).collect();
        let still_wanted: BTreeSet<_> = unchanged.iter().flatten().collect();
        let mut next = 0;
        let mut entries = Vec::new();
        for (entry, place) in new.iter().zip(&unchanged) {
            let replaced = (next < old.len() && !still_wanted.contains(&next)).then_some(next);
            let Some(place) = place.or(replaced) else {
                entries.push(item_of(entry));
                continue;
            };
            let mut item = written[place].take().expect("places only go forwards");
            if old[place] != *entry {
                self.item(&mut item, &old[place], entry);
            }
            entries.push(item);
            next = place + 1;
        }
        for gone in written.iter().flatten() {
            self.discard(gone);
        }
        entries
    }

    fn discard(&mut self, item: &Item) {
        let decors: Vec<&Decor> = match item {
            Item::Value(value) => vec![value.decor()],
            Item::Table(table) => vec![table.decor()],
            Item::ArrayOfTables(tables) => tables.iter().map(Table::decor).collect(),
            Item::None => Vec::new(),
        };
        for decor in decors {
            self.keep_comments(decor.prefix());
        }
    }

    fn keep_comments(&mut self, above: Option<&RawString>) {
        let lines = above.and_then(RawString::as_str).unwrap_or_default().lines().map(str::trim);
        self.loose_comments.extend(lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
    }
}

/// Where each new entry stood in the old list, if it was there. The places only go forwards.
fn places_in(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let mut places: HashMap<&Json, BTreeSet<usize>> = HashMap::new();
    for (place, entry) in old.iter().enumerate() {
        places.entry(entry).or_default().insert(place);
    }
    let mut next = 0;
    let find = |entry| {
        let place = *places.get(entry)?.range(next..).next()?;
        next = place + 1;
        Some(place)
    };
    new.iter().map(find).collect()
}

fn are_tables(entries: &[Json]) -> bool {
    !entries.is_empty() && entries.iter().all(Json::is_object)
}

fn item_of(json: &Json) -> Item {
    match json {
        Json::Object(fields) => {
            let given = fields.iter().filter(|(_, field)| !field.is_null());
            let mut table: Table = given.map(|(key, field)| (key, item_of(field))).collect();
            table.set_implicit(!table.is_empty());
            Item::Table(table)
        }
        Json::Array(entries) if are_tables(entries) => {
            Item::ArrayOfTables(entries.iter().filter_map(|entry| item_of(entry).into_table().ok()).collect())
        }
        Json::Array(entries) => toml_edit::value(entries.iter().map(value_of).collect::<Array>()),
        Json::String(words) => words.into(),
        Json::Bool(ticked) => (*ticked).into(),
        // JSON has no other way to say "not a number".
        Json::Null => f64::NAN.into(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64().unwrap_or(f64::NAN).into(),
        },
    }
}

fn value_of(json: &Json) -> Value {
    item_of(json).into_value().expect("only an absent item has no value")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn rewritten(file: impl AsRef<[u8]>, old: Json, new: Json) -> Rewritten {
        rewrite_toml(file.as_ref(), &old, &new, |word| (word == "hp").then_some("hit_points")).unwrap()
    }

    #[test]
    fn only_what_changed_is_written() {
        let file = "# Ours\r\nSTICK = '9in'  # Dad's\r\ncolour = 'red'\r\nunits = 'MM'\r\n\r\n[Lens]\r\n\
                    size = { Width = 2, note = 'x' }\r\n";
        let old = json!({"stick": "228.6 mm", "units": "millimetres", "speech": false, "lens": {"size": {"width": 2}}});
        assert_eq!(rewritten(file, old.clone(), old.clone()), Rewritten { text: file.into(), forgiven: false });
        let new = json!({"stick": "1 m", "units": "millimetres", "speech": true, "lens": {"size": {"width": 3}}});
        let wanted = file.replace("'9in'", "\"1 m\"").replace("'MM'", "'MM'\r\nspeech = true").replace("= 2", "= 3");
        assert_eq!(rewritten(file, old, new), Rewritten { text: wanted, forgiven: false });
    }

    #[test]
    fn a_forgiven_file_gives_a_tidy_copy_in_its_own_spelling() {
        let scale = |scale: f64| json!({"print_scale": scale, "name": "Zoë"});
        let tidy = rewritten(b"Print Scale = 0,97 # inkjet\nname = \x93Zo\xeb\x94\n", scale(0.97), scale(1.0));
        assert_eq!(tidy, Rewritten { text: "\"Print Scale\" = 1.0 # inkjet\nname = \"Zoë\"\n".into(), forgiven: true });
    }

    #[test]
    fn entries_of_a_list_keep_their_own_comments_and_keys() {
        let file = "# Rebels\n[[card]]\nname = 'A'\nhp = 1\n\n# Tall\n[[card]]\nname = 'B'\nhp = 2\nmine = 1\n\n\
                    [[card]]\nname = 'C'\nhp = 3 # hurt\n\n[other]\nkey = 1\n";
        let cards = |cards: &[(&str, u8)]| json!({"card": cards.iter().map(|(name, hp)| json!({"name": name, "hit_points": hp})).collect::<Vec<_>>()});
        let text = rewritten(file, cards(&[("A", 1), ("B", 2), ("C", 3)]), cards(&[("B", 2), ("C", 9), ("D", 4)])).text;
        let wanted = "\n# Tall\n[[card]]\nname = 'B'\nhp = 2\nmine = 1\n\n[[card]]\nname = 'C'\nhp = 9 # hurt\n\n\
                      [[card]]\nname = \"D\"\nhit_points = 4\n\n[other]\nkey = 1\n\n# Rebels\n";
        assert_eq!(text, wanted);
    }

    #[test]
    fn any_change_reads_back_as_the_new_value() {
        let values = [
            json!({}),
            json!({"a": {"Cam 1": {"b": 1}}, "list": []}),
            json!({"a": {"Cam 1": {"b": 2}, "cam1": {"b": [[1.5, 2.0]]}}, "list": [{"x": 1}, {"x": 2, "y": {"z": 1}}]}),
            json!({"a": {"cam1": {}}, "list": [{"x": 2, "y": {"z": 1}}, {"x": 1}, {"x": 1}], "text": "a\nb\n"}),
            json!({"a": 1, "list": [1, 2]}),
        ];
        for (old, new) in values.iter().flat_map(|old| values.iter().map(move |new| (old, new))) {
            let inline = old.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {}\n", value_of(value)));
            for file in [toml::to_string(old).unwrap(), inline.collect()] {
                let text = rewritten(&file, old.clone(), new.clone()).text;
                assert_eq!(toml::from_str::<Json>(&text).as_ref(), Ok(new), "{file}\nbecame\n{text}");
            }
        }
    }
}
