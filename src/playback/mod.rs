//! Goes through a whole recording or video without a window: to find its events, to draw on it, or to check its log.

mod annotate;
mod rerun;
#[cfg(test)]
mod tests;

use anyhow::Result;

pub use annotate::{captions_of, export};
pub use rerun::{Difference, Rerun, optics_of};

use crate::recording::{Footage, Timeline};
use crate::settings::EyeConfig;
use crate::source::Frame;
use crate::vision::{Eye, EyeSettings, LOOKS_PER_SECOND, Sight};

/// "12:05", or "1:02:05".
pub fn clock(time_s: f64) -> String {
    let (minutes, seconds) = (time_s as u64 / 60, time_s as u64 % 60);
    match minutes / 60 {
        0 => format!("{minutes}:{seconds:02}"),
        hours => format!("{hours}:{:02}:{seconds:02}", minutes % 60),
    }
}

/// The footage as often as vision looks. A still table's one stored frame is given again and again.
pub fn looks(footage: &mut Footage) -> impl Iterator<Item = Result<Frame>> {
    let (from_s, mut looked) = (footage.span_s().0, 0.0);
    std::iter::from_fn(move || {
        loop {
            // Stored frames keep to the camera's beat and not exactly to this one.
            let time_s = from_s + looked / LOOKS_PER_SECOND;
            looked += 1.0;
            match footage.frame_at(time_s + 0.2 / LOOKS_PER_SECOND).transpose() {
                None if footage.resumes_after(time_s) => {}
                found => return found.map(|frame| Ok(Frame { time_s, ..frame? })),
            }
        }
    })
}

/// Finds the moves and flips in a plain video. One that shows no table has no camera and no events.
pub fn examine(
    video: &mut Footage,
    mut timeline: Timeline,
    config: &EyeConfig,
    mut progress: impl FnMut(f64),
) -> Result<Timeline> {
    look_through(looks(video), config, |time_s, sight| {
        note(&mut timeline, time_s, sight);
        progress(time_s);
    })?;
    Ok(timeline)
}

/// Runs vision over frames, and passes on each one's time with the sight if that has changed.
pub fn look_through(
    frames: impl Iterator<Item = Result<Frame>>,
    config: &EyeConfig,
    mut seen: impl FnMut(f64, Option<&Sight>),
) -> Result<()> {
    let (mut eye, mut time_s) = (Eye::new(EyeSettings::default())?, 0.0);
    let mut size = None;
    for frame in frames {
        let frame = frame?;
        time_s = frame.time_s;
        if size.replace(frame.picture.size()) != size {
            eye.configure(config.eye_settings(None, frame.picture.size(), None)?.0)?;
        }
        seen(time_s, eye.look(&frame)?.then(|| eye.sight()));
    }
    seen(time_s, eye.finish()?.then(|| eye.sight()));
    Ok(())
}

/// Adds one look at a plain video to its timeline.
pub fn note(timeline: &mut Timeline, time_s: f64, sight: Option<&Sight>) {
    sight.inspect(|sight| timeline.see(&sight.table, sight.camera.as_ref()));
    timeline.extend_to(time_s);
}
