//! The black and white cells of each tag, from the AprilTag library's own code table.

use std::slice;
use std::sync::LazyLock;

use super::tags::TAG_CELLS;

/// For each id, a bit for each white cell, row by row from the top left.
static WHITE_CELLS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    // SAFETY: `tag36h11_create` returns a family whose arrays have the lengths it states. They are only read, and
    // the family is destroyed once, after the last read.
    unsafe {
        let family = apriltag_sys::tag36h11_create();
        let bits = (*family).nbits as usize;
        let codes = slice::from_raw_parts((*family).codes, (*family).ncodes as usize);
        let (columns, rows) =
            (slice::from_raw_parts((*family).bit_x, bits), slice::from_raw_parts((*family).bit_y, bits));
        let cell = |bit: usize| rows[bit] as usize * TAG_CELLS + columns[bit] as usize;
        let white = |code: &u64| (0..bits).map(|bit| (code >> (bits - 1 - bit) & 1) << cell(bit)).sum();
        let patterns = codes.iter().map(white).collect();
        apriltag_sys::tag36h11_destroy(family);
        patterns
    }
});

/// The black cells of an upright tag, as column and row from the top left. An id past the family's end has none.
pub fn black_cells(id: u16) -> impl Iterator<Item = (usize, usize)> {
    let white = WHITE_CELLS.get(usize::from(id)).copied().unwrap_or(u64::MAX);
    let black = (0..TAG_CELLS * TAG_CELLS).filter(move |cell| white >> cell & 1 == 0);
    black.map(|cell| (cell % TAG_CELLS, cell / TAG_CELLS))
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
