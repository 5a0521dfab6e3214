//! Tells a row of totals from a card, by adding up.

use tablesight_core::text::{Row, number};

use super::category::Quantity;
use super::columns::Column;

const WORDS: &[&str] = &["total", "totals", "subtotal", "grandtotal", "sum"];
/// With no name to go by, a row must add up over this many cells. Fewer can do so by chance.
const CELLS_BEYOND_CHANCE: usize = 8;

/// "Total", "Sum:" or "Rebels total".
pub fn is_called_total(text: &str) -> bool {
    text.split(|letter: char| !letter.is_alphabetic()).any(|word| WORDS.contains(&word.to_lowercase().as_str()))
}

/// The sums of some cards, in each column of numbers.
#[derive(Clone)]
pub struct ColumnSums<'a> {
    cards: usize,
    /// Each card once, and each as many times as its Count.
    sums: Vec<(&'a Column, [f64; 2])>,
}

impl<'a> ColumnSums<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        let numbers = columns.iter().filter(|column| column.holds_numbers());
        Self { cards: 0, sums: numbers.map(|column| (column, [0.0; 2])).collect() }
    }

    pub fn add(&mut self, row: &Row) {
        let value = |column: &Column| number(Quantity::of(row.cell(column.index))?.digits);
        let count = self.sums.iter().find(|(column, _)| column.field().is_some_and(|field| field.key == "count"));
        let count = count.and_then(|(column, _)| value(column)).unwrap_or(1.0);
        for (column, [once, counted]) in &mut self.sums {
            let value = value(column).unwrap_or_default();
            *once += value;
            *counted += value * count;
        }
        self.cards += 1;
    }

    /// A row that says that it is a total may have averages among its sums. `is_last` if no card follows at once.
    pub fn are_in(&self, row: &Row, says_so: bool, is_last: bool) -> bool {
        let mut given = 0;
        let mut right = 0;
        for (column, sums) in &self.sums {
            let Some(Quantity { digits, .. }) = Quantity::of(row.cell(column.index)) else { continue };
            // A total may be the only number large enough to have a separator of thousands.
            let value = number(digits).or_else(|| number(&digits.replace([',', '.'], ""))).unwrap_or_default();
            if value != 0.0 || sums[0] != 0.0 {
                given += 1;
                right += usize::from(sums.iter().any(|sum| (sum - value).abs() <= 1e-6 * sum.abs()));
            }
        }
        match (says_so, self.cards) {
            (_, 0) | (false, 1) => false,
            (true, 1) => is_last && right == given,
            (true, _) => right == given || 2 * right > given,
            (false, cards) => is_last && right == given && right * cards >= CELLS_BEYOND_CHANCE,
        }
    }
}
