//! Which of a sheet's columns to read, and as what.

use std::collections::BTreeSet;

use tablesight_core::text::{Row, bare, column_letters, number};

use super::category::{Category, Quantity};
use super::form::{Field, FieldKind, Form, MOST_FIELDS};
use super::import::{ImportNote, quoted, some_of};

/// Headings, as `bare` leaves them, of a column that only numbers the cards.
const NUMBERING: &[&str] =
    &["no", "nº", "nr", "num", "number", "id", "index", "row", "cardno", "cardnr", "cardnumber", "cardid"];

pub struct Column {
    pub index: usize,
    pub holds: Holds,
}

pub enum Holds {
    Field(&'static Field),
    Category(Category),
}

impl Column {
    pub fn title(&self) -> String {
        match &self.holds {
            Holds::Field(field) => field.title.into(),
            Holds::Category(category) => category.heading(),
        }
    }

    pub fn field(&self) -> Option<&'static Field> {
        match self.holds {
            Holds::Field(field) => Some(field),
            Holds::Category(_) => None,
        }
    }

    pub fn holds_numbers(&self) -> bool {
        self.field().is_none_or(|field| matches!(field.kind, FieldKind::Whole(_)))
    }
}

/// The columns to read, with the name first, and notes on the others. Or else what is wrong with the headings.
pub fn choose(form: &Form, headings: &Row, body: &[Row]) -> Result<(Vec<Column>, Vec<ImportNote>), String> {
    let mut columns = Vec::new();
    let mut missing = Vec::new();
    let (known, mut unknown): (Vec<_>, Vec<_>) = headings.filled().partition(|(_, word)| form.field(word).is_some());
    for field in form.fields {
        match column_of(form, field, &known)? {
            Some(index) => columns.push(Column { index, holds: Holds::Field(field) }),
            None => missing.push(field),
        }
    }
    if let Some(field) = missing.iter().find(|field| field.required) {
        let fix = match unknown.iter().find(|(_, heading)| misspelling(heading, field).is_some()) {
            Some((_, heading)) => format!("Did you mean \"{}\" by {}?", field.title, quoted(heading)),
            None => "Add one".into(),
        };
        return Err(format!("there is no column for {}. {fix}", field.title));
    }

    if body.is_empty() {
        return Err("there are headings but no cards below them".into());
    }
    let name = columns[0].index;
    if form.open {
        let named: Vec<_> = body.iter().filter(|row| !row.cell(name).is_empty() && row.lone_cell().is_none()).collect();
        let categories = unknown.extract_if(.., |(index, heading)| is_category(*index, heading, name, &named));
        columns.extend(categories.map(|(index, word)| Column { index, holds: Holds::Category(Category::of(word)) }));
        if columns.len() > MOST_FIELDS {
            return Err(format!("a card can have at most {MOST_FIELDS} fields. Take some columns away"));
        }
    }

    let mut notes = Vec::new();
    let mut told: BTreeSet<_> = columns.iter().map(|column| column.index).collect();
    for (index, heading) in unknown {
        let Some((field, is_close)) = missing.iter().find_map(|field| Some((field, misspelling(heading, field)?)))
        else {
            continue;
        };
        let question = format!("Did you mean \"{}\"?", field.title);
        let values: Vec<_> = body.iter().map(|row| field.read(row.cell(index))).collect();
        // To go on without a column that fits so well would give wrong cards.
        if is_close && values.iter().all(Result::is_ok) && values.iter().flatten().any(Option::is_some) {
            return Err(format!("a card has no {}. {question} Correct or remove the heading", quoted(heading)));
        }
        notes.push(ImportNote::doubtful(None, format!("left out the column {}. {question}", quoted(heading))));
        told.insert(index);
    }

    let numbers = || columns.iter().filter(|column| column.holds_numbers());
    if numbers().next().is_none() {
        let fields = form.fields.iter().filter(|field| matches!(field.kind, FieldKind::Whole(_)));
        let example = fields.map(|field| field.title).next().unwrap_or("Speed");
        return Err(format!("no column holds the cards' numbers. Add one, such as {example}"));
    }
    let rows = body.iter().filter(|row| row.lone_cell().is_none()).chain([headings]);
    let others: BTreeSet<_> = rows.flat_map(Row::filled).map(|(index, _)| index).collect();
    let others: Vec<_> = others.difference(&told).map(|index| called(headings, *index)).collect();
    if !others.is_empty() {
        let plural = if others.len() > 1 { "s" } else { "" };
        notes.push(ImportNote::plain(None, format!("left out the column{plural} {}", some_of(others))));
    }
    Ok((columns, notes))
}

fn called(headings: &Row, column: usize) -> String {
    match headings.cell(column) {
        "" => format!("{} (no heading)", column_letters(column)),
        heading => quoted(heading),
    }
}

/// A field's own name wins over other words for it.
fn column_of(form: &Form, field: &Field, headings: &[(usize, &str)]) -> Result<Option<usize>, String> {
    let mut found: Vec<_> = headings.iter().filter(|(_, heading)| form.field(heading) == Some(field)).collect();
    let is_exact = |(_, heading): &&(usize, &str)| [field.key, field.title].map(bare).contains(&bare(heading));
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    match found[..] {
        [(_, a), (_, b), ..] => Err(format!("\"{a}\" and \"{b}\" could both be {}. Rename one", field.title)),
        _ => Ok(found.first().map(|(index, _)| *index)),
    }
}

/// Whether a heading is a slip of the fingers away from a field's. `Some(true)` if it could hardly be another word.
pub fn misspelling(heading: &str, field: &Field) -> Option<bool> {
    let heading = bare(heading.split(['(', '[']).next()?);
    let words = [field.key, field.title].into_iter().chain(field.synonyms.iter().copied()).map(bare);
    let is_near = |word: &String| {
        let slips = match word.len() {
            ..4 => 0,
            4..6 => 1,
            _ => 2,
        };
        heading.len().abs_diff(word.len()) <= slips && strsim::osa_distance(&heading, word) <= slips
    };
    words.filter(is_near).map(|word| word.len() > 4 || word == field.key).max()
}

/// A column of numbers, or mostly of numbers with units, that does not just number the cards.
fn is_category(index: usize, heading: &str, name: usize, rows: &[&Row]) -> bool {
    let quantities: Vec<_> = rows.iter().filter_map(|row| Quantity::of(row.cell(index))).collect();
    let has_numbers = quantities.iter().any(|quantity| quantity.unit.is_empty()) || 2 * quantities.len() > rows.len();
    // A heading with no letters may also be an emoji, which makes a good category.
    let is_called_numbering = match bare(heading).as_str() {
        "" => heading.contains(['#', '№']),
        word => NUMBERING.contains(&word) || heading == "N°",
    };
    let counts_up = quantities.iter().zip(1..).all(|(quantity, place)| number(quantity.digits) == Some(place.into()));
    let is_numbering = is_called_numbering || (index < name && quantities.len() > 2 && counts_up);
    has_numbers && !is_numbering
}
