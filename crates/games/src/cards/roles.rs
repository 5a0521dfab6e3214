//! Which of a sheet's rows are cards. One with a card's numbers is, whatever it is called, unless they are the totals.

use tablesight_core::text::{Row, bare};

use super::category::Quantity;
use super::columns::Column;
use super::form::is_blank;
use super::totals::{ColumnSums, is_called_total};

#[derive(Clone, Copy, PartialEq)]
pub enum RowRole {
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

pub fn numbers_in(row: &Row, columns: &[Column]) -> usize {
    columns.iter().filter(|column| column.holds_numbers() && Quantity::of(row.cell(column.index)).is_some()).count()
}

pub fn roles(headings: &Row, body: &[Row], columns: &[Column]) -> Vec<RowRole> {
    let name = |row: &Row| row.cell(columns[0].index).to_owned();
    let may_be_total = |row: &Row| is_blank(&name(row)) || is_called_total(&name(row));
    let is_plain_card = |row: &&Row| numbers_in(row, columns) > 0 && !may_be_total(row) && !name(row).starts_with('#');
    let fewest_numbers = body.iter().filter(is_plain_card).map(|row| numbers_in(row, columns)).min().unwrap_or(0);
    let mut everyone = ColumnSums::new(columns);
    for row in body.iter().filter(is_plain_card) {
        everyone.add(row);
    }

    let mut so_far = ColumnSums::new(columns);
    let mut section = ColumnSums::new(columns);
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
            RowRole::Headings
        } else if row.merged.contains(&columns[0].index) && !columns.iter().any(has_own) {
            RowRole::Continuation
        } else if numbers == 0 {
            let opens_with_subheading = roles.first() == Some(&RowRole::Subheading);
            let heads_cards = !is_last && (index == 0 || row.follows_empty_row || opens_with_subheading);
            role_without_numbers(row, columns, heads_cards)
        } else if is_total {
            RowRole::Totals
        } else if is_labelled_total || (!is_plain_card(&row) && numbers < fewest_numbers) {
            RowRole::StrayNumbers
        } else {
            RowRole::Card
        };
        match role {
            RowRole::Card => {
                so_far.add(row);
                section.add(row);
            }
            RowRole::Continuation => {}
            _ => section = ColumnSums::new(columns),
        }
        roles.push(role);
    }
    roles
}

/// `heads_cards` if the row stands where a subheading would.
fn role_without_numbers(row: &Row, columns: &[Column], heads_cards: bool) -> RowRole {
    let name = row.cell(columns[0].index);
    let is_filled = |column: &&Column| !row.merged.contains(&column.index) && !is_blank(row.cell(column.index));
    let has_more = columns[1..].iter().any(|column| is_filled(&column));
    let is_remark = name.starts_with(['#', '*', '(', '[']) || ["unit", "units"].contains(&bare(name).as_str());
    let is_sentence = name.contains(": ") || name.split(' ').count() > 4;
    let is_capitals = name.chars().filter(char::is_ascii_uppercase).count() > 4 && name == name.to_uppercase();
    if is_blank(name) {
        if row.lone_cell().is_some() && heads_cards { RowRole::Subheading } else { RowRole::Remark }
    } else if is_remark || is_called_total(name) || (is_sentence && !has_more) {
        RowRole::Remark
    } else if has_more {
        RowRole::Card
    } else if heads_cards || is_capitals || name.ends_with(':') || name.starts_with(['-', '=', '—', '–']) {
        RowRole::Subheading
    } else {
        RowRole::NameOnly
    }
}
