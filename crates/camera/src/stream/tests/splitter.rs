//! Cutting a stream into its frames.

use proptest::prelude::*;

use crate::stream::mjpeg::Splitter;
use crate::tests::{jpeg_of, seeded};

const BOUNDARY: &[u8] = b"\r\n--edge\r\nContent-Type: image/jpeg\r\n\r\n";

fn split(stream: &[u8], step: usize) -> Vec<Vec<u8>> {
    let mut splitter = Splitter::default();
    stream.chunks(step).flat_map(|chunk| splitter.push(chunk)).map(|(bytes, _)| bytes).collect()
}

/// A frame as phones send it, with a small JPEG inside its EXIF.
fn with_thumbnail(seed: u64) -> Vec<u8> {
    let exif = [b"Exif\0\0II*\0\x08\0\0\0", &jpeg_of(8, 8, seed)[..]].concat();
    let length = u16::try_from(exif.len() + 2).unwrap().to_be_bytes();
    [b"\xFF\xD8\xFF\xE1", &length[..], &exif, &jpeg_of(32, 24, seed)[2..]].concat()
}

#[test]
fn wherever_a_frame_is_cut_its_neighbours_come_out_and_no_thumbnail_does() {
    let [before, cut, after] = [1, 2, 3].map(with_thumbnail);
    // Enough to pass the end of any length that a cut header seems to claim.
    let later = [&after[..], BOUNDARY].concat().repeat(40);
    for length in 0..cut.len() {
        for (between, step) in [(BOUNDARY, 97), (BOUNDARY, usize::MAX), (&[], 1400)] {
            let frames = split(&[&before, between, &cut[..length], between, &later].concat(), step);
            assert!(frames[0] == before && frames[1..].iter().all(|frame| *frame == after), "cut at {length}");
            // A cut within the two bytes of a length makes it claim whole frames.
            assert!(
                frames.len() == 41
                    || frames.len() > 1 && cut[..length].last_chunk::<3>().is_some_and(|end| end.contains(&0xFF)),
                "cut at {length}"
            );
        }
    }
}

#[test]
fn a_stream_that_is_joined_within_a_frame_gives_no_thumbnail() {
    let [joined, next] = [1, 2].map(with_thumbnail);
    for start in 1..joined.len() {
        assert!(split(&[&joined[start..], BOUNDARY, &next].concat(), usize::MAX) == [next.clone()], "from {start}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn whole_jpegs_come_out_however_the_bytes_arrive(junk in prop::collection::vec(0..255_u8, 0..99), step in 1..900_usize) {
        let jpegs = [jpeg_of(32, 16, 1), jpeg_of(16, 32, 2)];
        let stream = [&junk, &jpegs[0], &jpegs[1][..700], &junk, &jpegs[1], &junk].concat();
        prop_assert_eq!(split(&stream, step), jpegs);
    }

    #[test]
    fn damage_to_one_frame_spares_the_next_ones(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..=255_u8, 0xD0..=0xFF_u8]), 1..9),
        step in 1..900_usize,
    ) {
        let mut damaged = jpeg_of(32, 16, 1);
        for (at, byte) in changes {
            *at.get_mut(&mut damaged) = byte;
        }
        let sound = jpeg_of(160, 120, 2);
        let frames = split(&[damaged, sound.repeat(8)].concat(), step);
        prop_assert!(frames.ends_with(&[sound.clone(), sound.clone(), sound]));
        prop_assert!(frames.iter().all(|frame| frame.starts_with(b"\xFF\xD8") && frame.ends_with(b"\xFF\xD9")));
    }
}
