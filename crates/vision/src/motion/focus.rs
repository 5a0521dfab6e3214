//! Whether a look is blurred, against how sharp this camera's looks usually are.

/// Blur adds in quadrature. This much more of it, in cells of a piece's tag, begins to lose tags.
const HARMFUL_BLUR: f64 = 0.22;
/// Autofocus has finished by then. A picture that stays blurred is all that there is to work with.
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
    /// The worst that has been usual since the picture last improved.
    worst: f64,
    blurred_since_s: Option<f64>,
}

impl Focus {
    pub fn new(blur: f64) -> Self {
        Self { usual: blur, worst: blur, blurred_since_s: None }
    }

    pub fn is_hunting(&self) -> bool {
        self.blurred_since_s.is_some()
    }

    pub fn judge(&mut self, blur: f64, time_s: f64) -> Sharpness {
        if blur > self.usual.hypot(HARMFUL_BLUR) {
            if time_s - *self.blurred_since_s.get_or_insert(time_s) < LONGEST_HUNT_S {
                return Sharpness::Blurred;
            }
            self.usual = blur;
        }
        self.blurred_since_s = None;
        self.usual += (blur - self.usual) * if blur < self.usual { 0.4 } else { 0.05 };
        self.worst = self.worst.max(self.usual);
        if self.worst > self.usual.hypot(0.8 * HARMFUL_BLUR) {
            self.worst = self.usual;
            return Sharpness::Improved;
        }
        Sharpness::Usual
    }
}
