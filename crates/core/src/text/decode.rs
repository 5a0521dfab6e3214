//! The bytes of a text file, whichever editor saved it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::Problem;

/// The detector takes its hint as a country's domain. Each of these stands for the languages that Windows saves in one
/// code page. English has none, since computers in every country are left in English.
const HINTS: [(&str, &[&str]); 6] = [
    ("fr", &["ca", "da", "de", "es", "eu", "fi", "fr", "gl", "is", "it", "nb", "nl", "nn", "no", "pt", "sv"]),
    ("cz", &["cs", "hr", "hu", "pl", "ro", "sk", "sl"]),
    ("ru", &["be", "bg", "mk", "ru", "uk"]),
    ("gr", &["el"]),
    ("lt", &["et", "lt", "lv"]),
    ("tr", &["tr"]),
];

/// Without byte order marks, and with plain line ends.
pub fn decode(bytes: &[u8]) -> Result<String, Problem> {
    decode_in_locale(bytes, &sys_locale::get_locale().unwrap_or_default())
}

/// A few accents are too few to tell French from Czech, so the language of a locale such as `fr-CA` is a hint.
pub(super) fn decode_in_locale(bytes: &[u8], locale: &str) -> Result<String, Problem> {
    let language = locale.split('-').next().unwrap_or_default();
    let hint = HINTS.iter().find(|(_, languages)| languages.contains(&language)).map(|(domain, _)| domain.as_bytes());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A byte order mark overrules the guess.
    let (text, ..) = detector.guess(hint, Utf8Detection::Allow).decode(bytes);
    // DOS ends files with Ctrl-Z, and some editors pad with NULs.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') || text.starts_with("{\\rtf") || text.starts_with("%PDF-") {
        return Err(Problem::new("it is not plain text. Check that it is the right file, and save it as UTF-8"));
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}
