//! Rows of a sheet that say in which categories the lower number wins.

use tablesight_core::text::{Problem, Row, bare, flag};

use super::category::{Quantity, Winner};
use super::columns::{Column, Holds};
use super::import::{ImportNote, quoted, some_of};

/// Takes such rows out of `rows`, and marks the columns that they speak of.
pub fn take_from(
    rows: &mut Vec<Row>,
    headings: &Row,
    columns: &mut [Column],
    notes: &mut Vec<ImportNote>,
) -> Result<(), Problem> {
    for row in std::mem::take(rows) {
        let Some(lower) = lower_columns(&row, headings, columns)? else {
            rows.push(row);
            continue;
        };
        let mut names = Vec::new();
        for column in columns.iter_mut().filter(|column| lower.contains(&column.index)) {
            if let Holds::Category(category) = &mut column.holds {
                category.lower_wins = true;
                names.push(category.name.clone());
            }
        }
        let said = match names.is_empty() {
            true => "the higher number wins".into(),
            false => format!("the lower number wins in {}", some_of(names)),
        };
        notes.push(ImportNote::plain(Some(row.line), format!("this row says that {said}")));
    }
    Ok(())
}

/// The columns in which a row says that the lower number wins. `None` if it is a card, or is about something else.
fn lower_columns(row: &Row, headings: &Row, columns: &[Column]) -> Result<Option<Vec<usize>>, Problem> {
    let categories: Vec<_> = columns.iter().filter(|column| column.field().is_none()).collect();
    let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        categories.iter().map(|column| column.index).filter(|index| fits(row.cell(*index))).collect()
    };
    let alone =
        |cell: &str| Winner::stated_in(cell).filter(|(_, rest)| bare(rest).is_empty()).map(|(winner, _)| winner);

    // "Lower wins", with a tick under each such category.
    let ticked = those(&|cell| flag(cell) == Some(true));
    if let Some(winner) = row.filled().next().and_then(|(_, label)| alone(label))
        && !ticked.is_empty()
    {
        return Ok(Some(if winner == Winner::Lower { ticked } else { those(&|cell| flag(cell) == Some(false)) }));
    }
    if !those(&|cell| Quantity::of(cell).is_some()).is_empty() {
        return Ok(None);
    }

    // "Lower wins" under its category, or only "lower" in a row about winning.
    let winner_in = |cell: &str| Winner::stated_in(cell).map(|(winner, _)| winner).or(Winner::called(cell));
    let is_sentence = row.lone_cell().is_some_and(|cell| !named_in(cell, &categories).is_empty());
    if !is_sentence && !those(&|cell| winner_in(cell).is_some()).is_empty() {
        return Ok(Some(those(&|cell| winner_in(cell) == Some(Winner::Lower))));
    }

    // A footnote, such as "Weight: lower wins" or "* lower wins".
    let mut lower = None;
    for clause in row.filled().flat_map(|(_, cell)| cell.split([';', '.'])) {
        let Some((winner, rest)) = Winner::stated_in(clause) else { continue };
        let second = Winner::stated_in(&rest).map(|(second, _)| second);
        let lower = lower.get_or_insert_with(Vec::new);
        if winner == Winner::Higher && second != Some(Winner::Lower) && !bare(&rest).contains("except") {
            continue;
        }
        let mut named = named_in(clause, &categories);
        if named.is_empty() && clause.starts_with('*') {
            named.extend(categories.iter().map(|column| column.index).filter(|at| headings.cell(*at).contains('*')));
        } else if alone(clause).is_some() && row.lone_cell() == Some(clause) {
            named = those(&|_| true);
        }
        let is_mixed = second.is_some_and(|second| second != winner);
        let is_reversed = winner == Winner::Lower && bare(&rest).contains("except");
        if named.is_empty() || is_reversed || (is_mixed && named.len() > 1) {
            let fix = "Write (lower wins) in the heading of each, and take this out";
            let message = format!("it is not clear which categories {} is about. {fix}", quoted(clause));
            return Err(Problem { line: Some(row.line), message });
        }
        lower.extend(named);
    }
    Ok(lower)
}

/// The categories that a sentence names.
fn named_in(sentence: &str, categories: &[&Column]) -> Vec<usize> {
    let words = |text: &str| {
        let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    let sentence = words(sentence);
    let is_named = |column: &&&Column| sentence.contains(&words(column.title().split(['(', '[']).next().unwrap_or("")));
    categories.iter().filter(is_named).map(|column| column.index).collect()
}
