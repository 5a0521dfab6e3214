//! Sizes up an `.xls`. It stores each text once, and calamine makes a copy for every cell that shows it.

use std::io::{Cursor, Read};

use anyhow::{Result, ensure};

/// Kinds of record, as [MS-XLS] names them.
const SST: u16 = 0xFC;
const CONTINUE: u16 = 0x3C;
const LABEL_SST: u16 = 0xFD;
const MERGE_CELLS: u16 = 0xE5;

/// How much text the cells show, at a byte a letter.
pub fn shared_text_bytes(file: &[u8]) -> Result<usize> {
    let mut file = cfb::CompoundFile::open(Cursor::new(file))?;
    let mut stream = Vec::new();
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?.read_to_end(&mut stream)?;

    // calamine panics on a list that is shorter than it says.
    let is_whole = |list: &[u8]| list.get(..2).is_some_and(|count| list.len() >= 2 + 8 * little_endian(count));
    let mut merges = records(&stream).filter(|(kind, _)| *kind == MERGE_CELLS);
    ensure!(merges.all(|(_, list)| is_whole(list)), "its merged cells are cut short");

    let mut from_table = records(&stream).skip_while(|(kind, _)| *kind != SST);
    let first = from_table.next().and_then(|(_, table)| table.get(8..)).unwrap_or_default();
    let later = from_table.take_while(|(kind, _)| *kind == CONTINUE).map(|(_, part)| part);
    let mut table = SharedStrings { part: first, later };
    let lengths: Vec<_> = std::iter::from_fn(|| table.next_length()).collect();

    let cells = records(&stream).filter(|(kind, _)| *kind == LABEL_SST);
    Ok(cells.filter_map(|(_, cell)| lengths.get(little_endian(cell.get(6..10)?))).sum())
}

fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let head = stream.split_off(..4)?;
        Some((little_endian(&head[..2]) as u16, stream.split_off(..little_endian(&head[2..]))?))
    })
}

fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |value, byte| value << 8 | usize::from(*byte))
}

/// The table of texts, which runs on from one record to the next.
struct SharedStrings<'a, I> {
    part: &'a [u8],
    later: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> SharedStrings<'a, I> {
    fn next_length(&mut self) -> Option<usize> {
        while self.part.is_empty() {
            self.part = self.later.next()?;
        }
        let length = self.number(2)?;
        let mut flags = self.number(1)?;
        let formatting_runs = if flags & 8 == 0 { 0 } else { self.number(2)? };
        let phonetic_bytes = if flags & 4 == 0 { 0 } else { self.number(4)? };
        let mut letters_left = length;
        loop {
            let letter_bytes = 1 + (flags & 1);
            let letters = letters_left.min(self.part.len() / letter_bytes);
            self.part = &self.part[letters * letter_bytes..];
            letters_left -= letters;
            if letters_left == 0 {
                break;
            }
            self.part = self.later.next()?;
            flags = self.number(1)?;
        }
        let mut to_skip = 4 * formatting_runs + phonetic_bytes;
        while self.part.split_off(..to_skip).is_none() {
            to_skip -= self.part.len();
            self.part = self.later.next()?;
        }
        Some(length)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        self.part.split_off(..bytes).map(little_endian)
    }
}
