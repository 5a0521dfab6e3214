//! The time on a recording's lines and footage.

use std::time::Instant;

/// Frames that stop for this long have stalled.
const STALLED_S: f64 = 2.0;
/// Nobody wants to watch the break for tea.
const LONGEST_PAUSE_S: f64 = 10.0;

pub(super) enum Clock {
    /// A file's own time, so that two runs over it write the same.
    File {
        time_s: f64,
    },
    Live(LiveClock),
}

/// It runs with the frames while they come, and otherwise with the wall's.
pub(super) struct LiveClock {
    time_s: f64,
    read: Instant,
    /// The source's own time for the latest frame, while frames are coming.
    source_s: Option<f64>,
}

impl Clock {
    pub fn live_from(time_s: f64) -> Self {
        Self::Live(LiveClock { time_s, read: Instant::now(), source_s: None })
    }

    pub fn at_frame(&mut self, source_s: f64) -> f64 {
        match self {
            Self::File { time_s } => *time_s = time_s.max(source_s),
            Self::Live(clock) => clock.follow_frame(source_s),
        }
        self.rounded()
    }

    pub fn now(&mut self) -> f64 {
        if let Self::Live(clock) = self
            && (clock.source_s.is_none() || clock.read.elapsed().as_secs_f64() > STALLED_S)
        {
            clock.source_s = None;
            clock.follow_the_wall();
        }
        self.rounded()
    }

    pub fn rounded(&self) -> f64 {
        let (Self::File { time_s } | Self::Live(LiveClock { time_s, .. })) = self;
        (time_s * 1000.0).round() / 1000.0
    }
}

impl LiveClock {
    fn follow_frame(&mut self, source_s: f64) {
        match self.source_s.replace(source_s).filter(|earlier_s| *earlier_s <= source_s) {
            Some(earlier_s) => self.advance(source_s - earlier_s),
            None => self.follow_the_wall(),
        }
    }

    fn follow_the_wall(&mut self) {
        self.advance(self.read.elapsed().as_secs_f64().min(LONGEST_PAUSE_S));
    }

    fn advance(&mut self, seconds: f64) {
        self.time_s += seconds;
        self.read = Instant::now();
    }
}
