//! Adds up the time spent in each span, since a line for every look would fill the log in minutes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use tracing::Subscriber;
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

#[derive(Default)]
struct Timing {
    count: u32,
    total: Duration,
    longest: Duration,
}

fn timings() -> MutexGuard<'static, BTreeMap<&'static str, Timing>> {
    static TIMINGS: Mutex<BTreeMap<&str, Timing>> = Mutex::new(BTreeMap::new());
    TIMINGS.lock()
}

pub(super) struct Stopwatch;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Stopwatch {
    fn on_new_span(&self, _: &Attributes, id: &Id, context: Context<S>) {
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(Instant::now());
        }
    }

    fn on_close(&self, id: Id, context: Context<S>) {
        let Some(span) = context.span(&id) else { return };
        let Some(taken) = span.extensions().get().map(Instant::elapsed) else { return };
        let mut timings = timings();
        let timing = timings.entry(span.name()).or_default();
        timing.count += 1;
        timing.total += taken;
        timing.longest = timing.longest.max(taken);
    }
}

/// Logs what has been added up since the last time.
pub fn report_timings() {
    let words = |(stage, Timing { count, total, longest }): (&str, Timing)| {
        format!("{stage}: {count} of {:.1?}, at most {longest:.1?}", total / count)
    };
    let stages: Vec<String> = std::mem::take(&mut *timings()).into_iter().map(words).collect();
    if !stages.is_empty() {
        tracing::info!("{}", stages.join("; "));
    }
}
