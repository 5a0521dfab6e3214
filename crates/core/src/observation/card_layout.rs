//! How the corner cards lie, which is what makes one table frame the same as another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A card this near where it was has not been laid anew.
const SAME_PLACE_MM: f64 = 10.0;
/// Cards 0 and 1 give only a length, which many tables share.
const LEAST_CARDS: usize = 3;

/// The corner cards as they lay when the table frame was taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardLayout {
    /// The centre of each card that was in view, by its number.
    pub cards: BTreeMap<u8, [f64; 2]>,
    /// The size that the cards were taken to have. Every length in this frame is in proportion to it.
    pub print_scale: f64,
}

impl CardLayout {
    /// If the cards lie as they did `earlier`, what lengths from then must be multiplied by.
    pub fn stretch_from(&self, earlier: &Self) -> Option<f64> {
        // The same cards may have had their size corrected, or others of another size may lie in their places.
        let stretches = [self.print_scale / earlier.print_scale, 1.0];
        let gaps = stretches.into_iter().filter_map(|stretch| Some((self.widest_gap_mm(earlier, stretch)?, stretch)));
        let (gap_mm, stretch) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap_mm <= SAME_PLACE_MM).then_some(stretch)
    }

    fn widest_gap_mm(&self, earlier: &Self, stretch: f64) -> Option<f64> {
        let gap_mm = |(card, [x, y]): (&u8, &[f64; 2])| {
            let [earlier_x, earlier_y] = earlier.cards.get(card)?;
            Some((x - earlier_x * stretch).hypot(y - earlier_y * stretch))
        };
        let gaps_mm: Vec<f64> = self.cards.iter().filter_map(gap_mm).collect();
        (gaps_mm.len() >= LEAST_CARDS).then(|| gaps_mm.into_iter().fold(0.0, f64::max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rectangle(length: f64, width: f64, print_scale: f64) -> CardLayout {
        let cards = (0..).zip([[0.0, 0.0], [length, 0.0], [length, width], [0.0, width]]).collect();
        CardLayout { cards, print_scale }
    }

    #[test]
    fn a_layout_is_known_again_after_a_correction_a_new_kit_or_with_a_card_covered() {
        let earlier = rectangle(1000.0, 600.0, 1.0);
        assert_eq!(rectangle(1004.0, 597.0, 1.0).stretch_from(&earlier), Some(1.0));
        assert_eq!(rectangle(940.0, 564.0, 0.94).stretch_from(&earlier), Some(0.94));
        assert_eq!(rectangle(1000.0, 600.0, 1.2).stretch_from(&earlier), Some(1.0));
        let mut covered = earlier.clone();
        covered.cards.remove(&2);
        assert_eq!(covered.stretch_from(&earlier), Some(1.0));
    }

    #[test]
    fn another_table_is_not_taken_for_it_even_if_it_has_the_same_shape() {
        let earlier = rectangle(1000.0, 600.0, 1.0);
        assert_eq!(rectangle(1000.0, 640.0, 1.0).stretch_from(&earlier), None);
        assert_eq!(rectangle(1500.0, 900.0, 1.0).stretch_from(&earlier), None);
        let without = |card: u8| {
            let mut layout = earlier.clone();
            layout.cards.remove(&card);
            layout
        };
        assert_eq!(without(2).stretch_from(&without(3)), None);
    }
}
