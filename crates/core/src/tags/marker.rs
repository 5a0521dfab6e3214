//! The tab behind a model's own base, which carries its tag. Like the rest of `tags`, this is a file format.

/// Figures up to this number can have a marker. There are no more tags.
pub const LAST_MARKED_FIGURE: u8 = 67;
pub(super) const BEFORE_FIRST_TAG: u16 = 519;
/// The sides that a tab can have. They are so far apart that the camera can tell which it sees.
pub const TABS_MM: [f64; 5] = [11.0, 16.0, 22.0, 32.0, 44.0];
pub const USUAL_TAB_MM: f64 = 22.0;
/// The rest of a tab is the tag's white rim.
pub const TAG_SHARE: f64 = 0.8;
/// The length of a base of which nothing is known.
pub const USUAL_BASE_MM: f64 = 32.0;
/// Keeps a base that is glued a little askew off the rim.
const NECK_MM: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marker {
    pub figure: u8,
    /// In hundredths of a millimetre.
    tab: u16,
}

impl Marker {
    pub fn new(figure: u8, tab_mm: f64) -> Self {
        Self { figure, tab: (tab_mm * 100.0).round() as u16 }
    }

    pub fn tab_mm(self) -> f64 {
        f64::from(self.tab) / 100.0
    }

    pub fn tag_id(self) -> u16 {
        BEFORE_FIRST_TAG + u16::from(self.figure)
    }
}

/// From the middle of a tab to the middle of its base, towards the tag's right, which is the way that the model faces.
pub fn reach_mm(tab_mm: f64, base_length_mm: f64) -> f64 {
    tab_mm / 2.0 + NECK_MM + base_length_mm / 2.0
}

pub fn nearest_tab_mm(seen_mm: f64) -> f64 {
    let misfit = |tab_mm: &f64| (tab_mm / seen_mm).ln().abs();
    TABS_MM.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(USUAL_TAB_MM)
}
