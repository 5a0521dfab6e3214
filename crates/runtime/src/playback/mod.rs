//! Goes through a whole recording or video without a window: to find its events, to draw on it, or to check its log.

mod analyse;
mod annotate;
mod rerun;
#[cfg(test)]
mod tests;

pub use analyse::{analyse, looks};
pub use annotate::{captions_of, export};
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
