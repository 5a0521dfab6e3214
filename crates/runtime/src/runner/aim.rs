//! What to tell whoever is hanging a phone over the table.

use tablesight_camera::{Aim, Height};
use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::{CornerCard, Notice, Observation};

pub fn aim_for(observation: &Observation<VisionFrame>) -> Aim {
    let has = |wanted: fn(&Notice<VisionFrame>) -> bool| observation.notices.iter().any(wanted);
    let is_lost = has(|notice| *notice == Notice::TableLost);
    let is_found = |card: u8| {
        let is_out_of_view = observation.notices.contains(&Notice::CornerCardOutOfView { card });
        // One that a hand covers for a moment stays ticked.
        observation.corner_cards[usize::from(card)] != CornerCard::NotFound && !is_out_of_view && !is_lost
    };
    let corners = [0, 1, 2, 3].map(is_found);
    let (height, words) = match observation.notices.first() {
        _ if !corners.contains(&true) => (None, "Point the phone down at the table's four corner cards.".into()),
        _ if has(|notice| matches!(notice, Notice::TagsTooSmall { .. })) => {
            (Some(Height::Lower), "The tags look too small. Come lower, with all four cards in view.".into())
        }
        _ if corners.contains(&false) => (Some(Height::Higher), "Go higher, until all four cards are in view.".into()),
        Some(notice) => (None, notice.to_string()),
        None => (None, "That is just right. Leave the phone here.".into()),
    };
    Aim { corners, height, words, is_right: observation.notices.is_empty() && !corners.contains(&false) }
}

#[cfg(test)]
mod tests {
    use tablesight_core::geometry::Pixel;

    use super::*;

    #[test]
    fn says_higher_until_every_card_is_in_view_and_lower_while_the_tags_are_too_small() {
        let aim = |seen: usize, notices| {
            let card = |card| if card < seen { CornerCard::Seen(Pixel::new(1.0, 1.0)) } else { CornerCard::NotFound };
            let aim = aim_for(&Observation { corner_cards: std::array::from_fn(card), notices, ..Default::default() });
            (aim.corners.iter().filter(|found| **found).count(), aim.height, aim.is_right)
        };
        assert_eq!(aim(0, vec![]), (0, None, false));
        assert_eq!(aim(2, vec![Notice::TooFewCornerCards { found: vec![0, 1] }]), (2, Some(Height::Higher), false));
        assert_eq!(aim(4, vec![Notice::CornerCardOutOfView { card: 1 }]), (3, Some(Height::Higher), false));
        assert_eq!(aim(4, vec![Notice::TagsTooSmall { lower_by_mm: 200.0 }]), (4, Some(Height::Lower), false));
        assert_eq!(aim(4, vec![Notice::TooDark]), (4, None, false));
        assert_eq!(aim(4, vec![]), (4, None, true));
    }
}
