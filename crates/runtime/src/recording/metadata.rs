//! Takes out of a camera's JPEG all that is not its picture: EXIF with its GPS position, XMP, thumbnails and comments.

pub(super) const START: &[u8] = b"\xFF\xD8";
const END: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;

/// The same pixels, with nothing encoded again. `None` if the JPEG is not whole.
pub(super) fn without_metadata(jpeg: &[u8]) -> Option<Vec<u8>> {
    let mut rest = jpeg.strip_prefix(START)?;
    let mut kept = START.to_vec();
    let mut is_in_scan = false;
    loop {
        let (before, marked) = rest.split_at(memchr::memchr(0xFF, rest)?);
        if is_in_scan {
            kept.extend(before);
        }
        let marker = *marked.get(1)?;
        let length = match marker {
            // Padding.
            0xFF => 1,
            // A scan's own 0xFF, a restart or the end.
            0x00 | 0x01 | 0xD0..=END => 2,
            _ => {
                is_in_scan = marker == START_OF_SCAN;
                2 + usize::from(u16::from_be_bytes([*marked.get(2)?, *marked.get(3)?]))
            }
        };
        let segment;
        (segment, rest) = marked.split_at_checked(length)?;
        if !is_metadata(segment) {
            kept.extend(segment);
        }
        // Phones put more pictures, and more about themselves, after the end.
        if marker == END {
            return Some(kept);
        }
    }
}

fn is_metadata(segment: &[u8]) -> bool {
    /// It has room only to say how the colours are coded, which decoders must know.
    const ADOBE: &[u8] = b"\xFF\xEE\x00\x0EAdobe";
    matches!(segment, [0xFF, 0xE0..=0xFE, ..]) && !segment.starts_with(ADOBE)
}
