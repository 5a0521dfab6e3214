//! From the times at which a phone says that it took its pictures to the source's own clock.

/// A picture that was on its way for this much longer than the quickest is out of date.
const LONGEST_DELAY_S: f64 = 2.0;

#[derive(Default)]
pub struct Clock {
    /// From the phone's clock to ours, by the picture that came quickest.
    offset_s: Option<f64>,
    latest_s: Option<f64>,
}

impl Clock {
    /// `None` for a picture that is late or out of order.
    pub fn time_of(&mut self, taken_s: f64, arrived_s: f64) -> Option<f64> {
        let lag_s = arrived_s - taken_s;
        let offset_s = self.offset_s.map_or(lag_s, |offset_s| offset_s.min(lag_s));
        // Or else its clock has been put back, so the next picture starts afresh.
        self.offset_s = (lag_s - offset_s < LONGEST_DELAY_S).then_some(offset_s);
        let time_s = taken_s + self.offset_s?;
        let is_in_order = self.latest_s.is_none_or(|latest_s| time_s > latest_s);
        is_in_order.then(|| *self.latest_s.insert(time_s))
    }

    /// Another page has another clock.
    pub fn forget_phone(&mut self) {
        self.offset_s = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pictures_keep_the_times_at_which_they_were_taken_and_late_ones_are_dropped() {
        let mut clock = Clock::default();
        let pictures =
            [(500.0, 0.0), (500.25, 0.75), (500.125, 0.875), (501.0, 1.0), (502.0, 5.0), (20.0, 6.0), (20.5, 6.75)];
        let times = pictures.map(|(taken_s, arrived_s)| clock.time_of(taken_s, arrived_s));
        assert_eq!(times, [Some(0.0), Some(0.25), None, Some(1.0), None, Some(6.0), Some(6.5)]);
    }
}
