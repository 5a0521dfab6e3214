//! Whether a look is blurred, against how sharp this camera's looks usually are.

use crate::quality::MOST_BLUR;

/// Blur adds in quadrature. This much more of it, in cells of a piece's tag, begins to lose tags.
const HARMFUL_BLUR: f64 = 0.22;
/// Autofocus has finished by then. A picture that stays soft is all that there is to work with, if it shows the tags.
const LONGEST_HUNT_S: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharpness {
    Blurred,
    Usual,
    /// Clearly sharper than some looks that were searched, so it may show tags that they did not.
    Improved,
}

pub struct Focus {
    usual: f64,
    /// The best that has ever been usual.
    best: f64,
    /// The worst that has been usual since the picture last improved.
    worst: f64,
    blurred_since_s: Option<f64>,
}

impl Focus {
    pub fn new(blur: f64) -> Self {
        Self { usual: blur, best: blur, worst: blur, blurred_since_s: None }
    }

    pub fn is_hunting(&self) -> bool {
        self.blurred_since_s.is_some()
    }

    /// For longer than any hunt, and too much to work with.
    pub fn is_lost(&self, time_s: f64) -> bool {
        self.blurred_since_s.is_some_and(|since_s| time_s - since_s >= LONGEST_HUNT_S)
    }

    pub fn judge(&mut self, blur: f64, time_s: f64) -> Sharpness {
        let loses_tags = blur > MOST_BLUR.max(self.best.hypot(HARMFUL_BLUR));
        if loses_tags || blur > self.usual.hypot(HARMFUL_BLUR) {
            self.blurred_since_s.get_or_insert(time_s);
            if loses_tags || !self.is_lost(time_s) {
                return Sharpness::Blurred;
            }
            self.usual = blur;
        }
        self.blurred_since_s = None;
        self.usual += (blur - self.usual) * if blur < self.usual { 0.4 } else { 0.05 };
        self.best = self.best.min(self.usual);
        self.worst = self.worst.max(self.usual);
        if self.worst > self.usual.hypot(0.8 * HARMFUL_BLUR) {
            self.worst = self.usual;
            return Sharpness::Improved;
        }
        Sharpness::Usual
    }
}
