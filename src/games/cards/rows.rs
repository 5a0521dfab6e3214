//! Which of a sheet's rows are cards. One with a card's numbers is, whatever it is called, unless they are the totals.

use std::collections::BTreeMap;

use super::category::Quantity;
use super::columns::Column;
use super::import::{Note, quoted};
use super::squads::Squads;
use super::totals::{Totals, is_called_total};
use super::{Card, Form, MOST_CARDS, is_blank};
use crate::games::Problem;
use crate::text::{Row, bare};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Card,
    Headings,
    Totals,
    Subheading,
    /// Units, or a footnote.
    Remark,
    /// Perhaps a card whose numbers were forgotten.
    NameOnly,
    /// Too few numbers for a card, under no name or under that of a remark.
    StrayNumbers,
    /// The rest of a card whose cells are merged down.
    Continuation,
}

/// The cards, with a note on every other row. The first column is the name.
pub fn cards(
    form: &Form,
    headings: &Row,
    body: &[Row],
    columns: &[Column],
    notes: &mut Vec<Note>,
) -> Result<Vec<Card>, Problem> {
    let roles = roles(headings, body, columns);
    let mut squads = Squads::of(body, &roles, columns);
    let mut units = BTreeMap::new();
    let mut cards = Vec::new();
    for (row, role) in body.iter().zip(roles) {
        let row = squads.complete(row, role);
        if role != Role::Card {
            notes.extend(note_on(&row, role, columns));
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

fn numbers_in(row: &Row, columns: &[Column]) -> usize {
    columns.iter().filter(|column| column.holds_numbers() && Quantity::of(row.cell(column.index)).is_some()).count()
}

fn roles(headings: &Row, body: &[Row], columns: &[Column]) -> Vec<Role> {
    let name = |row: &Row| row.cell(columns[0].index).to_owned();
    let may_be_total = |row: &Row| is_blank(&name(row)) || is_called_total(&name(row));
    let is_plain_card = |row: &&Row| numbers_in(row, columns) > 0 && !may_be_total(row) && !name(row).starts_with('#');
    let fewest_numbers = body.iter().filter(is_plain_card).map(|row| numbers_in(row, columns)).min().unwrap_or(0);
    let mut everyone = Totals::new(columns);
    for row in body.iter().filter(is_plain_card) {
        everyone.add(row);
    }

    let mut so_far = Totals::new(columns);
    let mut section = Totals::new(columns);
    let mut roles = Vec::new();
    for (index, row) in body.iter().enumerate() {
        let next = body.get(index + 1).filter(|next| !next.follows_empty_row);
        let is_last = !next.is_some_and(|next| is_plain_card(&next));
        let says_so = may_be_total(row);
        let numbers = numbers_in(row, columns);
        let is_total = [&section, &so_far].iter().any(|totals| totals.are_in(row, says_so, is_last))
            || (says_so && everyone.are_in(row, true, false));
        let has_own = |column: &Column| !row.merged.contains(&column.index) && !row.cell(column.index).is_empty();
        let is_labelled_total = is_blank(&name(row)) && row.filled().any(|(_, cell)| is_called_total(cell));
        let role = if row.filled().eq(headings.filled()) {
            Role::Headings
        } else if row.merged.contains(&columns[0].index) && !columns.iter().any(has_own) {
            Role::Continuation
        } else if numbers == 0 {
            let opens_with_subheading = roles.first() == Some(&Role::Subheading);
            let heads_cards = !is_last && (index == 0 || row.follows_empty_row || opens_with_subheading);
            role_without_numbers(row, columns, heads_cards)
        } else if is_total {
            Role::Totals
        } else if is_labelled_total || (!is_plain_card(&row) && numbers < fewest_numbers) {
            Role::StrayNumbers
        } else {
            Role::Card
        };
        match role {
            Role::Card => {
                so_far.add(row);
                section.add(row);
            }
            Role::Continuation => {}
            _ => section = Totals::new(columns),
        }
        roles.push(role);
    }
    roles
}

/// `heads_cards` if the row stands where a subheading would.
fn role_without_numbers(row: &Row, columns: &[Column], heads_cards: bool) -> Role {
    let name = row.cell(columns[0].index);
    let is_filled = |column: &&Column| !row.merged.contains(&column.index) && !is_blank(row.cell(column.index));
    let has_more = columns[1..].iter().any(|column| is_filled(&column));
    let is_remark = name.starts_with(['#', '*', '(', '[']) || ["unit", "units"].contains(&bare(name).as_str());
    let is_sentence = name.contains(": ") || name.split(' ').count() > 4;
    let is_capitals = name.chars().filter(char::is_ascii_uppercase).count() > 4 && name == name.to_uppercase();
    if is_blank(name) {
        if row.lone_cell().is_some() && heads_cards { Role::Subheading } else { Role::Remark }
    } else if is_remark || is_called_total(name) || (is_sentence && !has_more) {
        Role::Remark
    } else if has_more {
        Role::Card
    } else if heads_cards || is_capitals || name.ends_with(':') || name.starts_with(['-', '=', '—', '–']) {
        Role::Subheading
    } else {
        Role::NameOnly
    }
}

fn note_on(row: &Row, role: Role, columns: &[Column]) -> Option<Note> {
    let name = Some(row.cell(columns[0].index)).filter(|name| !is_blank(name));
    let words = quoted(name.or(row.filled().next().map(|(_, cell)| cell))?);
    let line = Some(row.line);
    Some(match role {
        Role::Card | Role::Continuation => return None,
        Role::Headings => Note::plain(line, "left out the headings, which come again".into()),
        Role::Totals => Note::plain(line, format!("left out {words}, a row of totals")),
        Role::Subheading => Note::plain(line, format!("left out {words}, a subheading")),
        Role::Remark => Note::plain(line, format!("left out {words}, a remark")),
        Role::NameOnly => {
            Note::doubtful(line, format!("left out {words}, which has no numbers. If it is a card, fill them in"))
        }
        Role::StrayNumbers => Note::doubtful(line, format!("left out {words}, which lacks a card's name or numbers")),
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
