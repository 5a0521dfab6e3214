//! The limits on what a workbook may unpack to.

use anyhow::{Result, ensure};

pub const MOST_SHEETS: usize = 100;
/// In all the sheets, counting the empty cells that lie before filled ones.
pub const MOST_CELLS: usize = 2_000_000;
/// Of a workbook's parts together, and of the text of all its cells.
const MOST_UNPACKED_BYTES: usize = 64 << 20;
/// A style takes a hundred times more memory than it takes XML.
pub const MOST_STYLE_BYTES: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum TooLarge {
    #[error("it has over {MOST_SHEETS} sheets")]
    Sheets,
    #[error("its sheets reach over more than {MOST_CELLS} cells")]
    Cells,
    #[error("it unpacks to over {} MB", MOST_UNPACKED_BYTES >> 20)]
    Unpacked,
    #[error("its styles unpack to over {} MB", MOST_STYLE_BYTES >> 20)]
    Styles,
}

/// How much a workbook has been found to hold so far.
#[derive(Default)]
pub struct Size {
    cells: usize,
    bytes: usize,
}

impl Size {
    pub fn add(&mut self, cells: usize, bytes: usize) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(self.cells <= MOST_CELLS, TooLarge::Cells);
        ensure!(self.bytes <= MOST_UNPACKED_BYTES, TooLarge::Unpacked);
        Ok(())
    }
}
