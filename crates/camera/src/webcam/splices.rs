//! Spots a JPEG that was cut off and runs on into what an earlier frame left in the driver's buffer.
//!
//! nokhwa hands over whole buffers without saying how much of them is new, so such a frame looks complete. It gives
//! itself away by ending in the same bytes, at the same place, as an earlier and different frame.

use std::collections::VecDeque;

/// Several rounds of a driver's buffers.
const REMEMBERED_FRAMES: usize = 32;
const TAIL_BYTES: usize = 1024;

#[derive(Default)]
pub struct Splices {
    /// A refused frame takes a place too, so that a chance likeness is soon forgotten.
    recent: VecDeque<Option<Fingerprint>>,
}

struct Fingerprint {
    /// The length, and a checksum of the tail.
    ending: (usize, u32),
    whole: u32,
}

impl Splices {
    pub fn is_spliced(&mut self, jpeg: &[u8]) -> bool {
        let tail = &jpeg[jpeg.len().saturating_sub(TAIL_BYTES)..];
        let fingerprint = Fingerprint { ending: (jpeg.len(), crc32fast::hash(tail)), whole: crc32fast::hash(jpeg) };
        let spliced =
            self.recent.iter().flatten().any(|old| old.ending == fingerprint.ending && old.whole != fingerprint.whole);
        self.recent.push_front((!spliced).then_some(fingerprint));
        self.recent.truncate(REMEMBERED_FRAMES);
        spliced
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_frame_on_an_old_tail_is_refused_but_a_repeat_is_not() {
        let old = vec![1; 5000];
        let new = vec![2; 5000];
        let spliced = [&new[..2500], &old[2500..]].concat();
        let mut splices = Splices::default();
        assert_eq!([&old, &old, &spliced, &new].map(|frame| splices.is_spliced(frame)), [false, false, true, false]);
    }
}
