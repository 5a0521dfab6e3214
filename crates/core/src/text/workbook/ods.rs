//! What calamine does not tell of an `.ods`: how far its repeated cells unfold, and which cells are merged.

use std::io::BufRead;

use anyhow::Result;
use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::size::Size;

/// Each sheet's merged cells, from `content.xml`. Refuses a workbook that is too large to unfold.
pub fn survey(content: impl BufRead) -> Result<Vec<Vec<Dimensions>>> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let mut size = Size::default();
    let mut sheets = Vec::new();
    let mut sheet = Extent::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => sheet.enter(&tag, &mut size)?,
            Event::Text(text) => size.add(0, sheet.copies().saturating_mul(text.len()))?,
            Event::GeneralRef(_) => size.add(0, sheet.copies())?,
            Event::End(tag) if tag.name().as_ref() == "table:table" => sheets.push(std::mem::take(&mut sheet).merges),
            Event::Eof => return Ok(sheets),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Extent {
    /// What the latest row and cell stand for, with their repeats.
    rows: std::ops::Range<usize>,
    columns: std::ops::Range<usize>,
    is_filled: bool,
    /// From A1 to the last filled row and column.
    width: usize,
    area: usize,
    merges: Vec<Dimensions>,
}

impl Extent {
    fn enter(&mut self, tag: &BytesStart, size: &mut Size) -> Result<()> {
        let count = |name: &str| -> Result<usize> {
            let given = tag.try_get_attribute(name)?.map(|count| count.value.parse::<u32>()).transpose()?;
            Ok(given.unwrap_or(1).max(1) as usize)
        };
        match tag.name().as_ref() {
            "table:table-row" => {
                self.rows = self.rows.end..self.rows.end + count("table:number-rows-repeated")?;
                self.columns = 0..0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.columns = self.columns.end..self.columns.end + count("table:number-columns-repeated")?;
                let is_value = |key: &str| key.contains("value") || key == "table:formula";
                self.is_filled =
                    tag.attributes().with_checks(false).flatten().any(|given| is_value(given.key.as_ref()));
                if self.is_filled {
                    self.width = self.width.max(self.columns.end);
                    let area = self.width.saturating_mul(self.rows.end);
                    size.add(area - self.area, self.copies().saturating_mul(tag.len()))?;
                    self.area = area;
                    self.merge(count("table:number-rows-spanned")?);
                }
            }
            "text:s" => size.add(0, self.copies().saturating_mul(count("text:c")?))?,
            _ => size.add(0, self.copies())?,
        }
        Ok(())
    }

    /// How many times the latest cell's contents will be stored.
    fn copies(&self) -> usize {
        if self.is_filled { self.rows.len().saturating_mul(self.columns.len()) } else { 0 }
    }

    fn merge(&mut self, rows: usize) {
        let top = self.rows.start as u32;
        let bottom = top.saturating_add(rows as u32 - 1);
        for column in self.columns.clone().filter(|_| rows > 1) {
            self.merges.push(Dimensions::new((top, column as u32), (bottom, column as u32)));
        }
    }
}
