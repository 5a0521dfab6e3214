//! Video files as phones, browsers and recorders save them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use opencv::core::{self, Mat, MatTraitConst};
use opencv::videoio::{self, VideoCapture, VideoCaptureTrait, VideoCaptureTraitConst};

use super::disk::read_start;
use super::pictures::check_size;
use super::{Frame, Picture, Timing, silence_libraries};

const ASSUMED_FRAME_RATE: f64 = 25.0;
/// Reading on is cheaper than seeking for a step shorter than this.
const SHORT_STEP_S: f64 = 1.0;

/// Reads a video the right way up, with its frames' own times. Every call blocks.
pub struct VideoReader {
    capture: VideoCapture,
    name: String,
    timing: Timing,
    /// The frame count that the header claims.
    claimed_frames: f64,
    turn: Option<i32>,
    /// The file's own time for its first frame.
    origin_s: f64,
    /// The time of the frame that the decoder holds, and its distance from the one before.
    time_s: f64,
    gap_s: f64,
    /// The decoder's frame has not been handed out yet.
    waiting: bool,
    ended: bool,
}

impl VideoReader {
    /// Fails unless the file holds at least one frame.
    pub fn open(path: &Path) -> Result<Self> {
        silence_libraries();
        let name = path.display().to_string();
        let unreadable = || {
            anyhow!(
                "{name} is not a picture or video that can be read. If it was cut short, copy it again; otherwise \
                 save it as JPEG, PNG or MP4"
            )
        };
        ensure!(!is_text(&read_start(path, 512)?), unreadable());
        let mut capture =
            VideoCapture::from_file(&ffmpeg_name(path)?, videoio::CAP_FFMPEG).map_err(|_| unreadable())?;
        ensure!(capture.is_opened()?, unreadable());
        check_frame_size(&capture, &name)?;
        let turn = take_over_turning(&mut capture)?;

        // Files with no rate report their clock's instead.
        let frame_rate = Some(capture.get(videoio::CAP_PROP_FPS)?).filter(|rate| (0.01..=500.0).contains(rate));
        let claimed_frames = capture.get(videoio::CAP_PROP_FRAME_COUNT)?;
        let duration_s = frame_rate.map(|rate| claimed_frames / rate).filter(|&seconds| seconds > 0.0 && seconds < 1e6);
        ensure!(capture.grab()?, unreadable());
        let origin_s =
            Some(capture.get(videoio::CAP_PROP_POS_MSEC)? / 1000.0).filter(|&s| s.abs() < 1e9).unwrap_or(0.0);
        let gap_s = 1.0 / frame_rate.unwrap_or(ASSUMED_FRAME_RATE);
        let timing = Timing { frame_rate, duration_s };
        Ok(Self {
            capture,
            name,
            timing,
            claimed_frames,
            turn,
            origin_s,
            time_s: 0.0,
            gap_s,
            waiting: true,
            ended: false,
        })
    }

    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// The next frame, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Frame>> {
        self.advance()?.map(|_| self.frame()).transpose()
    }

    /// Moves to the next frame and gives its time, without the cost of making its picture.
    pub fn advance(&mut self) -> Result<Option<f64>> {
        if !std::mem::take(&mut self.waiting) {
            if self.ended || !self.capture.grab()? {
                self.ended = true;
                return Ok(None);
            }
            // The frames flushed from a decoder at the end report no time, and joined files start again from zero.
            if let Some(stamp_s) = self.stamp_s()?.filter(|&stamp_s| stamp_s > self.time_s) {
                self.gap_s = likely_gap_s(stamp_s - self.time_s, self.timing.frame_rate);
                self.time_s = stamp_s;
            } else {
                self.time_s += self.gap_s;
            }
        }
        Ok(Some(self.time_s))
    }

    /// The frame that [`Self::advance`] last moved to.
    pub fn frame(&mut self) -> Result<Frame> {
        let picture = retrieve(&mut self.capture, self.turn)
            .with_context(|| format!("{} is damaged at {:.1} s. Copy it again", self.name, self.time_s))?;
        Ok(Frame { time_s: self.time_s, still: false, picture: Arc::new(picture) })
    }

    /// Whether the header says that the current frame is the last.
    pub(super) fn at_claimed_end(&self) -> bool {
        self.capture.get(videoio::CAP_PROP_POS_FRAMES).is_ok_and(|read| read == self.claimed_frames)
    }

    /// The time at which the current frame stops showing.
    pub(super) fn shown_until_s(&self) -> f64 {
        self.time_s + self.gap_s
    }

    /// Makes the frame that shows at `time_s` the next one read; past the end, there is none.
    pub fn seek(&mut self, time_s: f64) -> Result<()> {
        if self.ended || !(self.time_s..self.time_s + SHORT_STEP_S).contains(&time_s) {
            self.jump_before(time_s)?;
        }
        self.waiting = false;
        while self.shown_until_s() <= time_s + 1e-4 {
            if self.advance()?.is_none() {
                return Ok(());
            }
        }
        self.waiting = true;
        Ok(())
    }

    /// OpenCV seeks by frame number, which misses when the rate varies, so back off until it lands early enough.
    fn jump_before(&mut self, time_s: f64) -> Result<()> {
        let latest_s = time_s.min(self.timing.duration_s.unwrap_or(f64::MAX));
        for early_s in [0.0, 0.5, 4.0, 30.0].into_iter().filter(|&early_s| early_s < latest_s) {
            if self.capture.set(videoio::CAP_PROP_POS_MSEC, (latest_s - early_s) * 1000.0)?
                && self.capture.grab()?
                && let Some(stamp_s) = self.stamp_s()?.filter(|&stamp_s| stamp_s > 0.0 && stamp_s <= time_s + 1e-4)
            {
                (self.time_s, self.ended) = (stamp_s, false);
                return Ok(());
            }
        }
        *self = Self::open(Path::new(&self.name))?;
        Ok(())
    }

    fn stamp_s(&self) -> Result<Option<f64>> {
        let stamp_s = self.capture.get(videoio::CAP_PROP_POS_MSEC)? / 1000.0;
        Ok((stamp_s != 0.0 && stamp_s.abs() < 1e9).then_some(stamp_s - self.origin_s))
    }
}

/// The gap to expect next. Phones leave the odd long pause, and stamp the odd pair of frames almost alike.
fn likely_gap_s(last_gap_s: f64, frame_rate: Option<f64>) -> f64 {
    let usual_s = 1.0 / frame_rate.unwrap_or(ASSUMED_FRAME_RATE);
    if (0.1 * usual_s..usual_s).contains(&last_gap_s) { last_gap_s } else { usual_s }
}

/// ffmpeg would draw a text file as a video, or follow it as a playlist.
fn is_text(start: &[u8]) -> bool {
    !start.starts_with(b"YUV4MPEG") && start.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace())
}

/// Absolute, since ffmpeg takes whatever comes before a colon in a relative name for a protocol.
pub(super) fn ffmpeg_name(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path)?.into_os_string().into_string();
    absolute.map_err(|_| anyhow!("the name {} is not Unicode. Rename the file or its folder", path.display()))
}

pub(super) fn check_frame_size(capture: &VideoCapture, name: &str) -> Result<()> {
    let side = |property| capture.get(property).map(|pixels| pixels as u64);
    check_size(side(videoio::CAP_PROP_FRAME_WIDTH)?, side(videoio::CAP_PROP_FRAME_HEIGHT)?, &name)
}

/// Switches off OpenCV's own rotation, and gives the turn that sets frames upright.
pub(super) fn take_over_turning(capture: &mut VideoCapture) -> Result<Option<i32>> {
    capture.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0.0)?;
    let angle = capture.get(videoio::CAP_PROP_ORIENTATION_META)? as i32;
    // This one version reports the angle anticlockwise.
    let clockwise = if (core::CV_VERSION_MAJOR, core::CV_VERSION_MINOR) == (4, 6) { -angle } else { angle };
    Ok(match clockwise.rem_euclid(360) {
        90 => Some(core::ROTATE_90_CLOCKWISE),
        180 => Some(core::ROTATE_180),
        270 => Some(core::ROTATE_90_COUNTERCLOCKWISE),
        _ => None,
    })
}

/// The picture of the frame last grabbed.
pub(super) fn retrieve(capture: &mut VideoCapture, turn: Option<i32>) -> Option<Picture> {
    let mut colour = Mat::default();
    if !capture.retrieve_def(&mut colour).ok()? || colour.empty() {
        return None;
    }
    if let Some(turn) = turn {
        core::rotate(&std::mem::take(&mut colour), &mut colour, turn).ok()?;
    }
    Some(Picture::from_bgr(colour))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_odd_gap_does_not_set_the_pace_of_untimed_frames() {
        assert_eq!([0.000_05, 0.03, 0.4].map(|gap_s| likely_gap_s(gap_s, Some(20.0))), [0.05, 0.03, 0.05]);
    }
}
