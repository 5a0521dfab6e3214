//! The real detector and tracker against the virtual table, over seeded layouts.
//!
//! Set `TABLESIGHT_SEEDS` to a range, such as `100..150`, to try others.

mod audit;
mod dice;
mod paper;
mod room;
mod scale;
mod script;
mod stills;
mod tracking;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("TABLESIGHT_SEEDS") else { return 0..usual };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}
