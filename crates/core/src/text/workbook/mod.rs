//! The sheets of an `.xlsx`, `.xls` or `.ods` workbook, as rows of text.
//!
//! A small workbook can stand for gigabytes, and calamine unpacks some kinds whole, so each is sized up first.

mod ods;
mod size;
mod xls;

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor};

use anyhow::{Result, anyhow, ensure};
use calamine::{
    Data, DataRef, Dimensions, Ods, Range, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx,
};
use zip::ZipArchive;

use self::size::{MOST_CELLS, MOST_SHEETS, MOST_STYLE_BYTES, Size, TooLarge};
use super::{Problem, Row, as_typed};

const ZIP_MARK: &[u8] = b"PK\x03\x04";
const XLS_MARK: &[u8] = b"\xD0\xCF\x11\xE0";
const UNCALCULATED: &str = "=(a formula with no saved value)";

pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    pub rows: Vec<Row>,
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_MARK) || bytes.starts_with(XLS_MARK)
}

/// A formula gives the value that was saved with it.
pub fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, Problem> {
    let read = || if bytes.starts_with(XLS_MARK) { read_xls(bytes) } else { read_zipped(bytes) };
    // An .xls has no checksum, so any damage reaches calamine, and must not close the window.
    let sheets = std::panic::catch_unwind(read).unwrap_or_else(|_| Err(anyhow!("its records make no sense")));
    sheets.map_err(|error| {
        Problem::new(match error.is::<TooLarge>() {
            true => format!("{error}. Copy only the cards into a new workbook, or save their sheet as CSV"),
            false => format!(
                "it is damaged, has a password, or is not a workbook ({error}). Open it in a spreadsheet program, \
                 and save a copy as .xlsx or CSV"
            ),
        })
    })
}

fn read_zipped(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let mut size = Size::default();
    for index in 0..zip.len() {
        let mut part = zip.by_index(index)?;
        size.add(0, part.size().try_into()?)?;
        let is_styles = part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
        ensure!(!is_styles || part.size() <= MOST_STYLE_BYTES, TooLarge::Styles);
        // This fails on a part that is larger than it says. It also tests the checksum, which calamine may not reach.
        std::io::copy(&mut part, &mut std::io::sink())?;
    }
    let Ok(content) = zip.by_name("content.xml") else { return read_xlsx(bytes) };
    let merges = ods::survey(BufReader::new(content))?;
    sheets_of(Ods::new(Cursor::new(bytes))?, |workbook, index, name, builder| {
        builder.fill(&workbook.worksheet_range(name)?)?;
        builder.merge_down(merges.get(index).map_or(&[], Vec::as_slice))
    })
}

fn read_xlsx(bytes: &[u8]) -> Result<Vec<Sheet>> {
    sheets_of(Xlsx::new(Cursor::new(bytes))?, |workbook, _, name, builder| {
        let merges = workbook.merge_cells_by_sheet_name(name)?;
        let mut cells = workbook.worksheet_cells_reader(name)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let is_uncalculated = cell.formula.is_some() && cell.value == DataRef::Empty;
            builder.set(cell.pos, if is_uncalculated { UNCALCULATED.into() } else { text_of(&cell.value.into()) })?;
        }
        builder.merge_down(&merges)
    })
}

fn read_xls(bytes: &[u8]) -> Result<Vec<Sheet>> {
    Size::default().add(0, xls::shared_text_bytes(bytes)?)?;
    let mut options = XlsOptions::default();
    options.max_cells = MOST_CELLS;
    let workbook = match Xls::new_with_options(Cursor::new(bytes), options) {
        Err(XlsError::CellLimitExceeded { .. }) => return Err(TooLarge::Cells.into()),
        opened => opened?,
    };
    sheets_of(workbook, |workbook, _, name, builder| {
        builder.fill(&workbook.worksheet_range(name)?)?;
        builder.merge_down(&workbook.merge_cells_by_sheet_name(name)?)
    })
}

/// `read` is given each sheet's index and name, and a builder to put its cells in.
fn sheets_of<'a, W: Reader<Cursor<&'a [u8]>>>(
    mut workbook: W,
    read: impl Fn(&mut W, usize, &str, &mut SheetBuilder) -> Result<()>,
) -> Result<Vec<Sheet>> {
    let listed = workbook.sheets_metadata().to_vec();
    ensure!(listed.len() <= MOST_SHEETS, TooLarge::Sheets);
    let mut builder = SheetBuilder::default();
    let mut sheets = Vec::new();
    for (index, sheet) in listed.into_iter().enumerate().filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet) {
        read(&mut workbook, index, &sheet.name, &mut builder)?;
        let is_hidden = sheet.visible != SheetVisible::Visible;
        sheets.push(Sheet { name: sheet.name, is_hidden, rows: builder.take_rows() });
    }
    Ok(sheets)
}

/// The sheet that is being read.
#[derive(Default)]
struct SheetBuilder {
    rows: BTreeMap<u32, Row>,
    /// Of every sheet so far.
    size: Size,
}

impl SheetBuilder {
    fn set(&mut self, (row, column): (u32, u32), text: String) -> Result<()> {
        if text.trim().is_empty() {
            return self.size.add(0, text.len());
        }
        let cells = &mut self.rows.entry(row).or_default().cells;
        let width = cells.len().max(column as usize + 1);
        self.size.add((width - cells.len()).max(1), text.len())?;
        cells.resize(width, String::new());
        cells[column as usize] = text;
        Ok(())
    }

    fn fill(&mut self, range: &Range<Data>) -> Result<()> {
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            self.set((top + row as u32, left + column as u32), text_of(value))?;
        }
        Ok(())
    }

    /// Gives each row under a merged cell its text. A cell merged sideways stays in its first column.
    fn merge_down(&mut self, merges: &[Dimensions]) -> Result<()> {
        for Dimensions { start: (top, column), end: (bottom, _) } in merges {
            let Some(first) = self.rows.get(top).filter(|_| top < bottom) else { continue };
            let text = first.cell(*column as usize).to_owned();
            let covered: Vec<u32> = self.rows.range(top + 1..=*bottom).map(|(row, _)| *row).collect();
            self.size.add(covered.len(), text.len())?;
            for row in covered {
                self.set((row, *column), text.clone())?;
                self.rows.entry(row).or_default().merged.push(*column as usize);
            }
        }
        Ok(())
    }

    fn take_rows(&mut self) -> Vec<Row> {
        let mut last_line = 0;
        let numbered = std::mem::take(&mut self.rows).into_iter().map(|(index, row)| {
            let line = index as usize + 1;
            let follows_empty_row = std::mem::replace(&mut last_line, line) + 1 < line;
            Row { line, follows_empty_row, ..row }
        });
        numbered.collect()
    }
}

fn text_of(value: &Data) -> String {
    match value {
        // A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
        Data::Float(number) => as_typed(format!("{number:.14e}").parse().unwrap_or(*number)),
        // It is stored as a count of days, which must not pass for a card's number.
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => other.to_string(),
    }
}
