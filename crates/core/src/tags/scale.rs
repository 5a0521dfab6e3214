//! The two tags in the middle of each corner card that say how large its kit is.
//!
//! Like [`tags`](crate::tags), this is a file format. Kits from version 0.1 have no such tags.

use std::ops::RangeInclusive;

/// The edge of a scale tag's black square at 100%.
pub const SCALE_TAG_MM: f64 = 22.0;
/// A corner card any larger does not fit on Letter paper.
const PERCENTS: RangeInclusive<u16> = 50..=160;
/// Stands for 5 tens in the upper place, and for no units in the lower.
const FIRST_ID: u16 = 8;

/// The size at which a kit's PDF was made, in whole per cent. The printer may have changed it since.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KitScale {
    percent: u16,
}

/// One of a card's two scale tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digit {
    Tens,
    Units,
}

impl Digit {
    pub const BOTH: [Self; 2] = [Self::Tens, Self::Units];

    /// How far the tag's centre is to the right of the card's, and above it, at 100%.
    pub const fn place_mm(self) -> (f64, f64) {
        match self {
            Self::Tens => (-6.0, 14.0),
            Self::Units => (6.0, -14.0),
        }
    }

    /// The ids that can be printed there.
    pub const fn ids(self) -> RangeInclusive<u16> {
        match self {
            Self::Tens => FIRST_ID..=FIRST_ID + 11,
            Self::Units => FIRST_ID..=FIRST_ID + 9,
        }
    }
}

impl KitScale {
    pub const SMALLEST: Self = Self { percent: *PERCENTS.start() };
    pub const LARGEST: Self = Self { percent: *PERCENTS.end() };

    /// To the nearest per cent. `None` if no kit can be that large or small.
    pub fn of_factor(factor: f64) -> Option<Self> {
        Self::of_percent((factor * 100.0).round() as u16)
    }

    pub fn of_tags(tens: u16, units: u16) -> Option<Self> {
        let are_digits = Digit::Tens.ids().contains(&tens) && Digit::Units.ids().contains(&units);
        are_digits.then(|| PERCENTS.start() + 10 * (tens - FIRST_ID) + (units - FIRST_ID)).and_then(Self::of_percent)
    }

    fn of_percent(percent: u16) -> Option<Self> {
        PERCENTS.contains(&percent).then_some(Self { percent })
    }

    pub const fn factor(self) -> f64 {
        self.percent as f64 / 100.0
    }

    pub const fn tag(self, digit: Digit) -> u16 {
        match digit {
            Digit::Tens => FIRST_ID + (self.percent - *PERCENTS.start()) / 10,
            Digit::Units => FIRST_ID + self.percent % 10,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tags::Printed;

    #[test]
    fn every_scale_has_its_own_pair_of_ids_that_no_piece_uses() {
        for percent in PERCENTS {
            let scale = KitScale::of_factor(f64::from(percent) / 100.0).unwrap();
            let [tens, units] = Digit::BOTH.map(|digit| scale.tag(digit));
            assert_eq!(KitScale::of_tags(tens, units), Some(KitScale { percent }));
            assert_eq!([tens, units].map(Printed::with_tag), [None, None]);
        }
        assert_eq!([0.494, 1.606, f64::NAN].map(KitScale::of_factor), [None; 3]);
        assert_eq!([KitScale::of_tags(19, 9), KitScale::of_tags(8, 18), KitScale::of_tags(7, 8)], [None; 3]);
    }

    #[test]
    fn printed_scale_tags_keep_their_ids_and_places() {
        let ids = |factor| Digit::BOTH.map(|digit| KitScale::of_factor(factor).unwrap().tag(digit));
        assert_eq!([0.5, 1.0, 1.35, 1.6].map(ids), [[8, 8], [13, 8], [16, 13], [19, 8]]);
        assert_eq!((Digit::BOTH.map(Digit::place_mm), SCALE_TAG_MM), ([(-6.0, 14.0), (6.0, -14.0)], 22.0));
    }
}
