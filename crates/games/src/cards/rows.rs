//! Makes cards of a sheet's rows, and says why it left out the others.

use std::collections::BTreeMap;

use tablesight_core::text::{Problem, Row};

use super::category::Quantity;
use super::columns::Column;
use super::form::is_blank;
use super::import::{ImportNote, quoted};
use super::roles::{RowRole, numbers_in, roles};
use super::squads::Squads;
use super::{Card, Form, MOST_CARDS};

/// The cards, with a note on every other row. The first column is the name.
pub fn cards(
    form: &Form,
    headings: &Row,
    body: &[Row],
    columns: &[Column],
    notes: &mut Vec<ImportNote>,
) -> Result<Vec<Card>, Problem> {
    let roles = roles(headings, body, columns);
    let mut squads = Squads::of(body, &roles, columns);
    let mut units = BTreeMap::new();
    let mut cards = Vec::new();
    for (row, role) in body.iter().zip(roles) {
        let row = squads.complete(row, role);
        if role != RowRole::Card {
            if let Some(note) = note_on(&row, role, columns) {
                notes.push(note);
            }
            continue;
        }
        let at_row = |message: String| Problem { line: Some(row.line), message };
        if cards.len() == MOST_CARDS {
            return Err(at_row(format!("there can be at most {MOST_CARDS} cards")));
        }
        let mut typed = Vec::new();
        for column in columns {
            typed.push((column.title(), without_unit(&row, column, &mut units).map_err(at_row)?));
        }
        let card = form.card(typed.iter().map(|(heading, text)| (heading.as_str(), *text)));
        let card = card.map_err(|problem| at_row(problem.message))?;
        if numbers_in(&row, columns) == 0 {
            return Err(at_row(format!("{} has no numbers. Fill them in", card.name())));
        }
        cards.push(card);
    }
    notes.extend(squads.notes());
    Ok(cards)
}

/// Whether a card's cells run on past the headings, as when its name holds the delimiter.
pub fn spills(row: &Row, columns: &[Column], width: usize) -> bool {
    let has_values = row.filled().any(|(index, cell)| index > 0 && Quantity::of(cell).is_some());
    has_values && !row.cell(columns[0].index).starts_with('#') && row.filled().any(|(index, _)| index >= width)
}

fn note_on(row: &Row, role: RowRole, columns: &[Column]) -> Option<ImportNote> {
    let name = Some(row.cell(columns[0].index)).filter(|name| !is_blank(name));
    let words = quoted(name.or(row.filled().next().map(|(_, cell)| cell))?);
    let line = Some(row.line);
    Some(match role {
        RowRole::Card | RowRole::Continuation => return None,
        RowRole::Headings => ImportNote::plain(line, "left out the headings, which come again".into()),
        RowRole::Totals => ImportNote::plain(line, format!("left out {words}, a row of totals")),
        RowRole::Subheading => ImportNote::plain(line, format!("left out {words}, a subheading")),
        RowRole::Remark => ImportNote::plain(line, format!("left out {words}, a remark")),
        RowRole::NameOnly => {
            ImportNote::doubtful(line, format!("left out {words}, which has no numbers. If it is a card, fill them in"))
        }
        RowRole::StrayNumbers => {
            ImportNote::doubtful(line, format!("left out {words}, which lacks a card's name or numbers"))
        }
    })
}

/// A cell's text, or only its number if it is a category's. `units` has each column's first cell that set its unit.
fn without_unit<'a>(row: &'a Row, column: &Column, units: &mut BTreeMap<usize, String>) -> Result<&'a str, String> {
    let text = row.cell(column.index);
    let Some(quantity) = Quantity::of(text).filter(|_| column.field().is_none()) else { return Ok(text) };
    let first = units.entry(column.index).or_insert_with(|| text.into());
    if Quantity::of(first).is_some_and(|first| !first.compares_with(&quantity)) {
        return Err(format!("{} has both \"{first}\" and \"{text}\". Write them all in one unit", column.title()));
    }
    if !quantity.unit.is_empty() {
        *first = text.into();
    }
    Ok(quantity.digits)
}
