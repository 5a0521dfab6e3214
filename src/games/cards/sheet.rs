//! Cards from a spreadsheet's CSV, as spreadsheets really save it.

use super::{Card, Form, MOST_CARDS};
use crate::games::Problem;
use crate::text::{bare, decode, doubt_about, number, on_one_line};

const MOST_COLUMNS: usize = 1000;
/// Cards, subheadings and notes together.
const MOST_ROWS: usize = 4 * MOST_CARDS;
/// How many rows of titles and notes may stand above the headings.
const MOST_TITLE_ROWS: usize = 50;

struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Form {
    /// Reads a row of headings, in any order, and one card from each row below it. Other columns are left out.
    pub fn read_csv(&self, bytes: &[u8]) -> Result<Vec<Card>, Problem> {
        let text = decode(bytes)?;
        let (delimiter, top) = self.find_headings(&text)?;
        let rows: Vec<Row> = rows_of(&text, delimiter).skip(top).filter(Row::is_filled).take(MOST_ROWS + 1).collect();
        if rows.len() > MOST_ROWS {
            return Err(Problem::new(format!(
                "it has over {MOST_ROWS} rows, and there can be at most {MOST_CARDS} cards"
            )));
        }
        let (headings, body) = (&rows[0], &rows[1..]);
        let columns = self.columns(headings, body)?;
        let mut cards = Vec::new();
        for row in body.iter().filter(|row| row.cells != headings.cells && !self.is_remark(row, &columns)) {
            let at_row = |message: String| Problem { line: Some(row.line), message };
            if row.cells.iter().skip(headings.cells.len()).any(|cell| !cell.is_empty()) {
                let fix = "Put quotes round any name that holds the separator";
                return Err(at_row(format!("this row has more cells than there are headings. {fix}")));
            }
            if cards.len() == MOST_CARDS {
                return Err(at_row(format!("there can be at most {MOST_CARDS} cards")));
            }
            let typed = columns.iter().map(|&(column, heading)| (heading, row.cell(column)));
            cards.push(self.card(typed).map_err(|problem| at_row(problem.message))?);
        }
        if cards.is_empty() { Err(Problem::new("there are headings but no cards below them")) } else { Ok(cards) }
    }

    /// The delimiter and the row with which most of the fields are named.
    fn find_headings(&self, text: &str) -> Result<(u8, usize), Problem> {
        let known = |row: &Row| row.cells.iter().take(MOST_COLUMNS).filter(|cell| self.field(cell).is_some()).count();
        let candidates = b",;\t|".iter().flat_map(|&delimiter| {
            let rows = rows_of(text, delimiter).take(MOST_TITLE_ROWS).enumerate();
            rows.map(move |(index, row)| (known(&row), row.cells.len() > 1, std::cmp::Reverse(index), delimiter))
        });
        match candidates.max() {
            Some((1.., _, index, delimiter)) => Ok((delimiter, index.0)),
            _ => {
                let wanted: Vec<_> =
                    self.fields.iter().filter(|field| field.required).map(|field| field.title).collect();
                Err(Problem::new(format!("no row of headings was found. Add one with: {}", wanted.join(", "))))
            }
        }
    }

    /// The columns to read, each with its heading.
    fn columns<'a>(&self, headings: &'a Row, body: &[Row]) -> Result<Vec<(usize, &'a str)>, Problem> {
        let problem = |message: String| Problem { line: Some(headings.line), message };
        let all = || headings.cells.iter().map(String::as_str).enumerate().filter(|(_, heading)| !heading.is_empty());
        if all().any(|(column, _)| column >= MOST_COLUMNS) {
            return Err(problem(format!("there are over {MOST_COLUMNS} columns. Save only those of the cards")));
        }
        let mut columns = Vec::new();
        for field in self.fields {
            let mut found: Vec<_> = all().filter(|(_, heading)| self.field(heading) == Some(field)).collect();
            let is_exact = |(_, heading): &(usize, &str)| [field.key, field.title].map(bare).contains(&bare(heading));
            if found.iter().any(is_exact) {
                found.retain(is_exact);
            }
            match found[..] {
                [] if field.required => {
                    return Err(problem(format!("there is no column for {}. Add one", field.title)));
                }
                [(_, a), (_, b), ..] => {
                    return Err(problem(format!("\"{a}\" and \"{b}\" could both be {}. Rename one", field.title)));
                }
                _ => columns.extend(found),
            }
        }
        if self.open {
            let is_number = |cell: &str| number(cell).is_some() || !doubt_about(cell).is_empty();
            let has_numbers = |column: usize| body.iter().map(|row| row.cell(column)).any(is_number);
            let others = all().filter(|(_, heading)| self.field(heading).is_none());
            columns.extend(others.filter(|(column, _)| has_numbers(*column)));
        }
        Ok(columns)
    }

    /// A subheading, a footnote, or a row of units or totals.
    fn is_remark(&self, row: &Row, columns: &[(usize, &str)]) -> bool {
        let first = row.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        let filled = columns.iter().filter(|(column, _)| !row.cell(*column).is_empty()).count();
        let is_total = ["total", "totals", "sum", "grandtotal", "subtotal"].contains(&bare(first).as_str());
        let is_unnamed = columns.first().is_some_and(|(name, _)| row.cell(*name).trim_matches('-').is_empty());
        filled == 0
            || (is_unnamed && row.cells.iter().all(|cell| number(cell).is_none()))
            || is_total
            || first.starts_with("# ")
            || (filled == 1 && columns.len() > 1 && number(first).is_none())
    }
}

impl Row {
    fn is_filled(&self) -> bool {
        self.cells.iter().any(|cell| !cell.is_empty())
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let tidy = |cell: &str| {
        let cell = cell.trim().trim_start_matches('\u{feff}');
        // A quote after a space is not a quote to the reader, and Excel guards text as ="007".
        let unquoted = cell.trim_start_matches('=').strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        on_one_line(unquoted.unwrap_or(cell))
    };
    reader.into_records().map_while(Result::ok).map(move |record| {
        // A record's position is before any empty lines that lead up to it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let empty = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        Row { line: line + empty, cells: record.iter().map(tidy).collect() }
    })
}
