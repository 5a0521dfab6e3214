//! Mistakes in a file, from a slip of the finger to a bad disk.

use std::cell::Cell;
use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

const NUMBERS: &str = "0 1 2 3 4 7 30 50 99 100 101 255 256 999 65535 99999 2147483647 4294967295 9223372036854775807 \
                       18446744073709551615 -1 -99999 -2147483648 0.0001 0.5 3.0 1,5 1.000 1e-300 1e30 1e308 nan inf";
const SCRAPS: [&str; 28] = [
    "\"", "'", "\"\"\"", "“", "”", "[", "]", "[[", "{", "}", ",", ";", "=", ".", "#", "\\", "\n", "\r", "\0", "\u{a0}",
    "\u{1b}", "\u{202e}", "é", "לוק", "🦖", "-", "<", ":",
];

/// What to do, where, and with what.
type Edit = (u8, Index, Index);

/// Gives `attempt` each sample and then damaged copies. It returns whether the file was accepted, and some must be, or
/// the run has tested only the first refusal.
pub fn fuzz(cases: u32, samples: &[impl AsRef<[u8]>], attempt: impl Fn(&[u8]) -> bool) {
    for (index, sample) in samples.iter().enumerate() {
        assert!(attempt(sample.as_ref()), "sample {index} is refused");
    }
    let cases = cases * std::env::var("TABLESIGHT_FUZZ").map_or(1, |times| times.parse().unwrap());
    let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() };
    let edits = prop::collection::vec((0..16_u8, any::<Index>(), any::<Index>()), 1..4);
    let files = (0..samples.len(), edits).prop_map(|(sample, edits)| {
        let mut bytes = samples[sample].as_ref().to_vec();
        for edit in edits {
            damage(&mut bytes, edit);
        }
        Damaged(bytes)
    });
    let accepted = Cell::new(0);
    let outcome = TestRunner::new(config).run(&files, |Damaged(bytes)| {
        accepted.set(accepted.get() + u32::from(attempt(&bytes)));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    println!("{} of {cases} accepted", accepted.get());
    assert!((cases / 20..cases).contains(&accepted.get()));
}

struct Damaged(Vec<u8>);

impl std::fmt::Debug for Damaged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        String::from_utf8_lossy(&self.0).fmt(formatter)
    }
}

/// Each longest stretch of bytes that all pass the test.
fn runs(bytes: &[u8], test: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let ranges = bytes.chunk_by(|a, b| test(*a) == test(*b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    ranges.filter(|range| test(bytes[range.start])).collect()
}

fn damage(bytes: &mut Vec<u8>, (kind, place, choice): Edit) {
    let pick = |ranges: &[Range<usize>], index: Index| if ranges.is_empty() { 0..0 } else { index.get(ranges).clone() };
    let swapped = |ranges: Vec<_>| (pick(&ranges, place), bytes[pick(&ranges, choice)].to_vec());
    let at = place.index(bytes.len() + 1);
    let lines = runs(bytes, |byte| byte != b'\n');
    let line = pick(&lines, place);
    let next = (at + 1).min(bytes.len());
    let (range, new) = match kind {
        0..7 => {
            let mut numbers = runs(bytes, |byte| byte.is_ascii_digit() || byte == b'.');
            numbers.retain(|range| bytes[range.start] != b'.');
            (pick(&numbers, place), choice.get(&Vec::from_iter(NUMBERS.split(' '))).as_bytes().to_vec())
        }
        7 | 8 => swapped(runs(bytes, |byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))),
        9 | 10 => (line, Vec::new()),
        11 => (line.start..line.start, [&bytes[pick(&lines, choice)], b"\n"].concat()),
        12 | 13 => (at..if kind == 12 { at } else { next }, choice.get(&SCRAPS).as_bytes().to_vec()),
        14 => (at..next, vec![choice.index(256) as u8]),
        _ => (at..at + choice.index(bytes.len() - at + 1), Vec::new()),
    };
    bytes.splice(range, new);
}
