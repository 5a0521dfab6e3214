//! A progress bar for work that goes through a video. It shows only on a terminal, and clears itself.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(doing: &'static str, duration_s: Option<f64>) -> ProgressBar {
    let (bar, template) = match duration_s {
        Some(duration_s) => (ProgressBar::new((duration_s * 1000.0) as u64), "{msg} {wide_bar} {percent}%, {eta} left"),
        None => (ProgressBar::new_spinner(), "{msg} {spinner}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

pub fn advance(bar: &ProgressBar, time_s: f64) {
    bar.set_position((time_s * 1000.0) as u64);
}
