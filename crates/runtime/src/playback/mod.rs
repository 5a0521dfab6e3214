//! Goes through a whole recording or video without a window: to find its events, to draw on it, or to check its log.

mod analyse;
mod annotate;
mod rerun;
#[cfg(test)]
mod tests;

pub use analyse::{analyse, looks};
pub use annotate::{Clip, captions_of, export, overlay_with};
pub use rerun::{Divergence, Rerun};

/// "12:05", or "1:02:05".
pub fn clock(time_s: f64) -> String {
    let minutes = time_s as u64 / 60;
    let seconds = time_s as u64 % 60;
    match minutes / 60 {
        0 => format!("{minutes}:{seconds:02}"),
        hours => format!("{hours}:{:02}:{seconds:02}", minutes % 60),
    }
}

/// Reads "0:23", "1:02:05.5" or "23" as seconds.
pub fn read_clock(text: &str) -> Result<f64, String> {
    let parts = text.trim().trim_end_matches('s').split(':').map(|part| part.trim().replace(',', ".").parse().ok());
    let parts: Option<Vec<f64>> = parts.map(|part| part.filter(|part: &f64| (0.0..1e6).contains(part))).collect();
    let is_clock = |parts: &Vec<f64>| parts.len() <= 3 && parts[1..].iter().all(|part| *part < 60.0);
    let seconds =
        parts.filter(is_clock).map(|parts| parts.into_iter().fold(0.0, |seconds, part| seconds * 60.0 + part));
    seconds
        .ok_or_else(|| format!("\"{text}\" is not a time. Write minutes and seconds, such as 1:23, or seconds alone"))
}
