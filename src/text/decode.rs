//! The bytes of a text file, whichever editor saved it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::Problem;

/// Without byte order marks, and with plain line ends.
pub fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrules the guess.
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    // DOS ends files with Ctrl-Z, and some editors pad with NULs.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') || text.starts_with("{\\rtf") || text.starts_with("%PDF-") {
        return Err(Problem::new("it is not plain text. Check that it is the right file, and save it as UTF-8"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
