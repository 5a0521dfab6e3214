//! The black and white cells of each tag.

use super::TAG_CELLS;
use super::codes::{BIT_CELLS, CODES};

/// The black cells of an upright tag, as column and row from the top left. An id past the family's end has none.
pub fn black_cells(id: u16) -> impl Iterator<Item = (usize, usize)> {
    let white = CODES.get(usize::from(id)).map_or(u64::MAX, |code| white_cells(*code));
    let black = (0..TAG_CELLS * TAG_CELLS).filter(move |cell| white >> cell & 1 == 0);
    black.map(|cell| (cell % TAG_CELLS, cell / TAG_CELLS))
}

/// A bit for each white cell, row by row from the top left.
fn white_cells(code: u64) -> u64 {
    let lowest_bit_first = BIT_CELLS.iter().rev().enumerate();
    lowest_bit_first.map(|(bit, (column, row))| (code >> bit & 1) << (row * TAG_CELLS + column)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tag_zero_is_upright_as_the_library_draws_it() {
        let black: Vec<_> = black_cells(0).collect();
        let row = |row| (0..8).map(|column| if black.contains(&(column, row)) { '#' } else { '.' }).collect::<String>();
        assert_eq!([row(0), row(1), row(2)], ["########", "#..#.#.#", "##...#.#"]);
    }
}
