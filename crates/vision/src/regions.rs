//! The joined parts of a small mask.

/// Each part as the indices of its places, which are numbered row by row. Diagonal neighbours are joined.
pub fn connected_parts(mask: &[bool], columns: usize) -> Vec<Vec<usize>> {
    let mut left = mask.to_vec();
    let mut parts = Vec::new();
    for start in 0..mask.len() {
        if !std::mem::take(&mut left[start]) {
            continue;
        }
        let mut part = vec![start];
        let mut next = 0;
        while let Some(&index) = part.get(next) {
            part.extend(
                around(index, 1, columns, mask.len() / columns).filter(|&other| std::mem::take(&mut left[other])),
            );
            next += 1;
        }
        parts.push(part);
    }
    parts
}

/// The square of places within `reach` of one, itself included.
pub fn around(index: usize, reach: usize, columns: usize, rows: usize) -> impl Iterator<Item = usize> {
    let span = move |at: usize, count: usize| at.saturating_sub(reach)..(at + reach + 1).min(count);
    span(index / columns, rows)
        .flat_map(move |row| span(index % columns, columns).map(move |column| row * columns + column))
}
