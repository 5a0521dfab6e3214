//! Runs vision over footage or a plain video.

use anyhow::Result;

use tablesight_core::geometry::VisionFrame;
use tablesight_core::observation::Observation;
use tablesight_frame::Frame;
use tablesight_vision::LOOKS_PER_SECOND;

use crate::recording::Footage;
use crate::runner::{Runner, RunnerEvent, TableConfig};

/// The footage as often as vision looks. A still table's one stored frame is given again and again.
pub fn looks(mut footage: Footage) -> impl Iterator<Item = Result<Frame>> + Send + 'static {
    let from_s = footage.span_s().0;
    let mut looked = 0.0;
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

/// Passes on each frame's time, with what was seen in it if that is news.
pub fn analyse(
    frames: impl Iterator<Item = Result<Frame>> + Send + 'static,
    config: TableConfig,
    mut seen: impl FnMut(f64, Option<&Observation<VisionFrame>>),
) -> Result<()> {
    let mut runner = Runner::new(config)?;
    runner.open_footage(frames);
    loop {
        match runner.next_event() {
            RunnerEvent::Frame { frame, observation } => seen(frame.time_s, observation.as_deref()),
            RunnerEvent::Failed(error) => return Err(error),
            RunnerEvent::Ended => return Ok(()),
            _ => {}
        }
    }
}
