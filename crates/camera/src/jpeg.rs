//! Finds where a JPEG ends. Decoders fill in a missing half without a word, so wholeness is checked first.

pub const START: [u8; 3] = [0xFF, 0xD8, 0xFF];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Whole {
    /// In bytes, up to and including the end marker.
    pub length: usize,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotWhole {
    /// Sound so far, but the bytes run out.
    Unfinished,
    Broken,
}

/// Walks the markers of the JPEG at the start of `bytes`.
pub fn measure(bytes: &[u8]) -> Result<Whole, NotWhole> {
    if !bytes.starts_with(&START) {
        return Err(if START.starts_with(bytes) { NotWhole::Unfinished } else { NotWhole::Broken });
    }
    let byte = |at: usize| bytes.get(at).copied().ok_or(NotWhole::Unfinished);
    let word = |at: usize| Ok(u16::from_be_bytes([byte(at)?, byte(at + 1)?]));
    let mut at = 2;
    let mut size = None;
    let mut scanned = false;
    let mut next_restart = 0;
    loop {
        at += memchr::memchr(0xFF, bytes.get(at..).unwrap_or_default()).ok_or(NotWhole::Unfinished)?;
        match byte(at + 1)? {
            0xFF => at += 1,
            0x00 => at += 2,
            // Restart markers count round from 0 to 7, so a lost stretch shows.
            marker @ 0xD0..=0xD7 if marker - 0xD0 == next_restart => {
                next_restart = (next_restart + 1) % 8;
                at += 2;
            }
            0xD9 => {
                let (width, height) = size.filter(|&(w, h)| scanned && w > 0 && h > 0).ok_or(NotWhole::Broken)?;
                return Ok(Whole { length: at + 2, width, height });
            }
            0x01..=0xBF | 0xD0..=0xD8 => return Err(NotWhole::Broken),
            marker => {
                if matches!(marker, 0xC0..=0xCF) && !matches!(marker, 0xC4 | 0xC8 | 0xCC) {
                    size = Some((u32::from(word(at + 7)?), u32::from(word(at + 5)?)));
                }
                scanned |= marker == 0xDA;
                next_restart = 0;
                at += 2 + usize::from(word(at + 2)?);
            }
        }
    }
}

/// Where the next JPEG starts.
pub fn find_start(bytes: &[u8]) -> Option<usize> {
    memchr::memmem::find(bytes, &START)
}

/// Whether `bytes` begin with three pictures of one size. Phones append one or two other pictures to a photograph.
pub fn is_film(mut bytes: &[u8]) -> bool {
    if !bytes.starts_with(&START) {
        return false;
    }
    let mut next_size = || {
        bytes = &bytes[find_start(bytes)?..];
        let whole = measure(bytes).ok()?;
        bytes = &bytes[whole.length..];
        Some((whole.width, whole.height))
    };
    let first = next_size();
    first.is_some() && next_size() == first && next_size() == first
}
