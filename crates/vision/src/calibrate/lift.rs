//! A card that lies on a token or on another card is too little higher for its size to show that clearly. Towards the
//! picture's edge it still looks a millimetre or two out of place.

use tablesight_core::tags::Printed;

/// How often a figure's card lies on a token; and its height then and otherwise, with a standard deviation for each.
const ON_TOKEN_SHARE: f64 = 0.2;
const ON_TOKEN_MM: (f64, f64) = (4.0, 1.5);
const FLAT_MM: (f64, f64) = (0.0, 0.5);
/// Between these chances a lift goes from being ignored to being allowed for in proportion to its chance.
const BELIEF: (f64, f64) = (0.25, 0.45);
/// Until a lift is this sure it moves a figure only so far, so that a wrong guess does no more harm than a missed one.
const SURE: f64 = 0.9;
const MOST_DOUBTFUL_SHIFT_MM: f64 = 1.2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Lift {
    pub mm: f64,
    pub sigma_mm: f64,
    /// Any further height that it clearly has, but too little to be granted.
    pub unexplained_mm: f64,
}

impl Lift {
    /// For a thing whose size puts it `seen_mm` too high, give or take `noise_mm`. Each millimetre of height shifts it
    /// by `parallax`.
    pub fn of(printed: Printed, seen_mm: f64, noise_mm: f64, parallax: f64) -> Self {
        let lift = if matches!(printed, Printed::BaseCard(_)) {
            Self::of_card(seen_mm, noise_mm, parallax)
        } else {
            Self::default()
        };
        Self { unexplained_mm: (seen_mm - lift.mm - 2.0 * noise_mm).max(0.0), ..lift }
    }

    fn of_card(seen_mm: f64, noise_mm: f64, parallax: f64) -> Self {
        // Student's t, since a weapon that touches a tag can spoil its size by many standard errors.
        let likelihood = |(mean, sigma): (f64, f64)| {
            let sigma = sigma.hypot(noise_mm);
            (1.0 + ((seen_mm.max(0.0) - mean) / sigma).powi(2) / 4.0).powf(-2.5) / sigma
        };
        let odds_against = likelihood(FLAT_MM) / likelihood(ON_TOKEN_MM) * (1.0 / ON_TOKEN_SHARE - 1.0);
        let chance = 1.0 / (1.0 + odds_against);
        let trust = ON_TOKEN_MM.1.powi(2) / (ON_TOKEN_MM.1.powi(2) + noise_mm * noise_mm);
        let on_token_mm = ON_TOKEN_MM.0 + trust * (seen_mm - ON_TOKEN_MM.0);
        let mm = chance * on_token_mm * ((chance - BELIEF.0) / (BELIEF.1 - BELIEF.0)).clamp(0.0, 1.0);
        let mm = if chance < SURE { mm.min(MOST_DOUBTFUL_SHIFT_MM / parallax) } else { mm };
        let if_on_token = (on_token_mm - mm).powi(2) + (1.0 - trust) * ON_TOKEN_MM.1.powi(2);
        let variance = chance * if_on_token + (1.0 - chance) * (mm * mm + FLAT_MM.1.powi(2));
        Self { mm, sigma_mm: variance.sqrt(), unexplained_mm: 0.0 }
    }
}
