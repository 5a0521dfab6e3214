//! Cards from a spreadsheet: finds the sheet and its headings, and undoes what stray quotes have done.

use std::cmp::Reverse;

use tablesight_core::text::{DELIMITERS, Problem, Row, Sheet, csv_rows, decode, is_workbook, read_workbook};

use super::columns::{self, Column};
use super::import::{Import, ImportNote, quoted, some_of};
use super::{Card, Form, MOST_CARDS, rows, winners};

const MOST_COLUMNS: usize = 1000;
/// Cards, subheadings and notes together.
const MOST_ROWS: usize = 4 * MOST_CARDS;
/// How many rows of titles and notes may stand above the headings.
const MOST_TITLE_ROWS: usize = 50;

/// Rows that have been found to have the headings of cards.
struct CardRows {
    titles: Vec<Row>,
    headings: Row,
    body: Vec<Row>,
    columns: Vec<Column>,
    notes: Vec<ImportNote>,
}

impl Form {
    /// Reads a CSV file or a workbook: a row of headings, in any order, and the cards below it.
    pub fn import_sheet(&self, bytes: &[u8]) -> Result<Import, Problem> {
        if is_workbook(bytes) { self.import_workbook(read_workbook(bytes)?) } else { self.import_csv(&decode(bytes)?) }
    }

    /// Only the cards of [`import_sheet`](Self::import_sheet).
    pub fn read_sheet(&self, bytes: &[u8]) -> Result<Vec<Card>, Problem> {
        Ok(self.import_sheet(bytes)?.cards)
    }

    fn import_csv(&self, text: &str) -> Result<Import, Problem> {
        let likeness = |delimiter: &u8| {
            let top: Vec<_> = csv_rows(text, *delimiter).take(MOST_TITLE_ROWS + 1).collect();
            self.find_headings(&top).map(|(likeness, ..)| likeness)
        };
        let delimiter = DELIMITERS.into_iter().max_by_key(likeness).unwrap_or(b',');
        let table = self.table(csv_rows(text, delimiter).take(MOST_TITLE_ROWS + MOST_ROWS + 1).collect())?;
        let width = table.headings.cells.len();
        if let Some(row) =
            table.body.iter().find(|row| row.cells.len() > width && rows::spills(row, &table.columns, width))
        {
            let message = "this row has more cells than there are headings. Put quotes round any name that holds the \
                           separator, and check that each quote is closed";
            return Err(Problem { line: Some(row.line), message: message.into() });
        }
        self.import_table(table)
    }

    /// A hidden sheet is taken only if no other has cards.
    fn import_workbook(&self, sheets: Vec<Sheet>) -> Result<Import, Problem> {
        let on_sheet = |name: &str, problem: Problem| Problem {
            message: format!("on the sheet {}, {}", quoted(name), problem.message),
            ..problem
        };
        let mut tables = Vec::new();
        let mut others = Vec::new();
        for Sheet { name, is_hidden, rows } in sheets.into_iter().filter(|sheet| !sheet.rows.is_empty()) {
            match self.table(rows) {
                Ok(table) => tables.push((name, is_hidden, table)),
                Err(problem) => others.push((name, problem)),
            }
        }
        if tables.iter().any(|(_, is_hidden, _)| !is_hidden) {
            let hidden = tables.extract_if(.., |(_, is_hidden, _)| *is_hidden);
            others.extend(hidden.map(|(name, ..)| (name, Problem::new("it is hidden"))));
        }
        if tables.len() > 1 {
            let names = some_of(tables.iter().map(|(name, ..)| quoted(name)));
            return Err(Problem::new(format!(
                "the sheets {names} each have cards. Hide all but one, or put the cards on one sheet"
            )));
        }
        let Some((name, _, table)) = tables.pop() else {
            // A fault has a line where headings were found, so that sheet is the likeliest.
            let likeliest = others.into_iter().min_by_key(|(_, problem)| problem.line.is_none());
            return Err(likeliest.map_or(Problem::new("its sheets are empty"), |(name, why)| on_sheet(&name, why)));
        };
        let mut import = self.import_table(table).map_err(|problem| on_sheet(&name, problem))?;
        for (other, why) in others {
            let left_out = format!("left out the sheet {}", quoted(&other));
            import.notes.push(match why.line {
                Some(_) => ImportNote::doubtful(None, format!("{left_out}: {why}")),
                None => ImportNote::plain(None, left_out),
            });
        }
        Ok(Import { sheet: Some(name), ..import })
    }

    /// The row that names most fields: how like headings it is, its index, and its cells.
    fn find_headings(&self, rows: &[Row]) -> Option<(impl Ord + use<>, usize, Row)> {
        let top = rows.iter().take(MOST_TITLE_ROWS + 1).enumerate();
        let candidates = top.flat_map(|(index, row)| {
            let unpacked = DELIMITERS.into_iter().filter_map(|delimiter| row.unpacked(delimiter));
            unpacked.chain([row.clone()]).map(move |headings| {
                let known = headings.filled().take(MOST_COLUMNS).filter(|(_, cell)| self.field(cell).is_some()).count();
                ((known, row.filled().count(), Reverse(index)), index, headings)
            })
        });
        candidates.filter(|((known, ..), ..)| *known > 0).max_by_key(|(likeness, ..)| *likeness)
    }

    fn table(&self, mut titles: Vec<Row>) -> Result<CardRows, Problem> {
        let Some((_, index, mut headings)) = self.find_headings(&titles) else {
            return Err(self.why_no_headings(&titles));
        };
        let mut body = titles.split_off(index + 1);
        titles.pop();
        let at_headings = |message: String| Problem { line: Some(headings.line), message };
        if body.len() >= MOST_ROWS {
            return Err(at_headings(format!(
                "it has over {MOST_ROWS} rows, and there can be at most {MOST_CARDS} cards"
            )));
        }
        let width = headings.filled().last().map_or(0, |(column, _)| column + 1);
        if width > MOST_COLUMNS {
            return Err(at_headings(format!("there are over {MOST_COLUMNS} columns. Save only those of the cards")));
        }
        if let Some(row) = [&headings].into_iter().chain(&body).find(|row| has_swallowed_rows(row, width)) {
            return Err(unclosed_quote(row));
        }
        for row in &mut body {
            let delimiter = row.lone_cell().and_then(|cell| delimiter_within(cell, width));
            if let Some(unpacked) = delimiter.and_then(|delimiter| row.unpacked(delimiter)) {
                *row = unpacked;
            }
        }
        for row in titles.iter_mut().chain([&mut headings]).chain(&mut body) {
            row.tidy();
        }
        let (columns, notes) = columns::choose(self, &headings, &body)
            .map_err(|message| Problem { line: Some(headings.line), message })?;
        Ok(CardRows { titles, headings, body, columns, notes })
    }

    fn why_no_headings(&self, rows: &[Row]) -> Problem {
        let name = &self.fields[0];
        for row in rows.iter().take(MOST_TITLE_ROWS + 1) {
            let later_lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1).take(MOST_TITLE_ROWS));
            let mut swallowed = later_lines.flat_map(|line| line.split(DELIMITERS.map(char::from)).take(MOST_COLUMNS));
            if swallowed.any(|cell| self.field(cell) == Some(name)) {
                return unclosed_quote(row);
            }
        }
        let wanted: Vec<_> = self.fields.iter().filter(|field| field.required).map(|field| field.title).collect();
        let cells = rows.iter().take(MOST_TITLE_ROWS + 1).flat_map(|row| row.filled().take(MOST_COLUMNS));
        let mut words = cells.flat_map(|(_, cell)| cell.split(DELIMITERS.map(char::from))).take(MOST_COLUMNS);
        let fix = match words.find(|word| columns::misspelling(word, name).is_some()) {
            Some(word) => format!("Did you mean \"{}\" by {}?", name.title, quoted(word)),
            None => format!("Add one with: {}", wanted.join(", ")),
        };
        Problem::new(format!("no row of headings was found in the first {} rows. {fix}", MOST_TITLE_ROWS + 1))
    }

    fn import_table(&self, table: CardRows) -> Result<Import, Problem> {
        let CardRows { mut titles, headings, mut body, mut columns, mut notes } = table;
        if self.open {
            winners::take_from(&mut titles, &headings, &mut columns, &mut notes)?;
            winners::take_from(&mut body, &headings, &mut columns, &mut notes)?;
        }
        if let Some(first) = titles.first() {
            let words = quoted(first.filled().next().unwrap_or_default().1);
            let more = if titles.len() > 1 { " and the rest" } else { "" };
            notes.insert(0, ImportNote::plain(Some(first.line), format!("left out {words}{more}, above the headings")));
        }
        let cards = rows::cards(self, &headings, &body, &columns, &mut notes)?;
        if cards.is_empty() {
            return Err(Problem::new("there are headings but no cards below them"));
        }
        Ok(Import { cards, sheet: None, columns: columns.iter().map(Column::title).collect(), notes })
    }
}

/// The delimiter, if this text is a whole row of a sheet of that width rather than a sentence.
fn delimiter_within(text: &str, width: usize) -> Option<u8> {
    let count = |delimiter: u8| text.split(char::from(delimiter)).count();
    let makes_a_row = |delimiter: &u8| match count(*delimiter) {
        cells if cells == width && !text.contains(", ") => true,
        cells => cells >= 4 && 2 * cells > width && has_numbers(text, *delimiter),
    };
    DELIMITERS.into_iter().filter(makes_a_row).min_by_key(|delimiter| count(*delimiter).abs_diff(width))
}

fn has_numbers(text: &str, delimiter: u8) -> bool {
    let is_number = |cell: &str| cell.trim_start_matches([' ', '"', '+', '-']).starts_with(char::is_numeric);
    text.split(char::from(delimiter)).skip(1).any(is_number)
}

/// A quote that is left open takes the rows below into its cell. A note of several lines does not look like rows.
fn has_swallowed_rows(row: &Row, width: usize) -> bool {
    let is_row = |line: &str| delimiter_within(line, width).is_some_and(|delimiter| has_numbers(line, delimiter));
    row.cells.iter().any(|cell| cell.trim_end().contains('\n') && cell.lines().any(is_row))
}

fn unclosed_quote(row: &Row) -> Problem {
    let message = "a quote opens here and is not closed, so it takes in the rows below. Close it, or take it out";
    Problem { line: Some(row.line), message: message.into() }
}
