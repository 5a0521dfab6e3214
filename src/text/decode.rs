//! The bytes of a text file, whichever editor saved it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Problem;

/// UTF-8, UTF-16 or else Windows-1252, without byte order marks, and with plain line ends.
pub fn decode(bytes: &[u8]) -> Result<String, Problem> {
    if [&b"PK\x03\x04"[..], b"\xD0\xCF\x11\xE0", b"{\\rtf", b"%PDF-"].iter().any(|start| bytes.starts_with(start)) {
        return Err(Problem::new(
            "this is a workbook or a formatted document. Choose Save As, and then CSV for a sheet or plain text",
        ));
    }
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).unwrap_or_else(|| match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    });
    let text = encoding.decode(bytes).0;
    // DOS ends files with Ctrl-Z, and some editors pad with NULs.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(Problem::new("it is not text. Check that it is the right file, and save it as UTF-8"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
