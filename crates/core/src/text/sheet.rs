//! Rows of cells, from a CSV file or from one sheet of a workbook.

use super::on_one_line;

/// What may part the cells of a CSV file. The comma is last, since it also stands in numbers and sentences.
pub const DELIMITERS: [u8; 4] = *b";\t|,";

/// A row that holds something.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// From 1.
    pub line: usize,
    pub follows_empty_row: bool,
    pub cells: Vec<String>,
    /// The columns whose text is that of a cell above, merged down to here.
    pub merged: Vec<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Each cell that is not empty, with its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.trim().is_empty())
    }

    /// The text of a row that has only one cell filled.
    pub fn lone_cell(&self) -> Option<&str> {
        let mut filled = self.filled();
        filled.next().filter(|_| filled.next().is_none()).map(|(_, cell)| cell)
    }

    /// The row that was packed into its one cell, as by quotes round the whole line.
    pub fn unpacked(&self, delimiter: u8) -> Option<Self> {
        let packed = self.lone_cell().filter(|cell| cell.contains(char::from(delimiter)))?;
        Some(Self { cells: csv_rows(packed, delimiter).next()?.cells, ..self.clone() })
    }

    /// Puts each cell on one line.
    pub fn tidy(&mut self) {
        for cell in &mut self.cells {
            let text = cell.trim().trim_start_matches('\u{feff}');
            // A quote after a space is not a quote to the reader, and Excel guards text as ="007".
            let unquoted = text.trim_start_matches('=').strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            *cell = on_one_line(unquoted.unwrap_or(text));
        }
    }
}

pub fn csv_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut follows_empty_row = false;
    reader.into_records().map_while(Result::ok).filter_map(move |record| {
        // A record's position is before any empty lines that lead up to it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let empty_lines = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        let cells = record.iter().map(String::from).collect();
        let row = Row { line: line + empty_lines, follows_empty_row, cells, merged: Vec::new() };
        follows_empty_row = row.filled().next().is_none();
        (!follows_empty_row).then_some(row)
    })
}

/// "A" for column 0, and "AA" for column 26.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", column_letters(column / 26 - 1)) }
}
