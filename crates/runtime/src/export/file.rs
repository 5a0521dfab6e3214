//! The file that `--overlay` names: a picture of the latest frame, or a video of them all.

use std::path::{Path, PathBuf};

use anyhow::Result;
use opencv::core::{Mat, MatTraitConst};
use opencv::imgproc;

use tablesight_frame::{Frame, Picture};
use tablesight_output::{VideoWriter, is_picture_name, write_picture};

use super::Annotator;

/// How long a video shows each photograph.
const PHOTOGRAPH_S: f64 = 2.0;
/// A longer gap between frames, such as an unplugged camera, is cut short.
const LONGEST_GAP_S: f64 = 5.0;

pub struct OverlayFile {
    path: PathBuf,
    frame_rate: f64,
    annotator: Annotator,
    /// The writer, and the frame that it is showing.
    video: Option<(VideoWriter, Mat)>,
    /// The time of the latest frame, and how much of the video is yet to be written up to then.
    latest_s: f64,
    owed_s: f64,
    /// Whether the latest frame is a photograph.
    still: bool,
}

impl OverlayFile {
    pub fn new(path: &Path, frame_rate: f64) -> Self {
        let annotator = if is_picture_name(path) { Annotator::default() } else { Annotator::for_video() };
        Self { path: path.into(), frame_rate, annotator, video: None, latest_s: 0.0, owed_s: 0.0, still: false }
    }

    pub fn is_video(&self) -> bool {
        !is_picture_name(&self.path)
    }

    /// Adds `frame`, as `draw` annotates it. Frames are repeated or skipped to keep their own times.
    pub fn write(&mut self, frame: Frame, draw: impl FnOnce(&mut Annotator, &Picture) -> Result<Mat>) -> Result<()> {
        let drawn = draw(&mut self.annotator, &frame.picture)?;
        // Encoding is slow, and the next photograph needs this one's memory meanwhile.
        drop(frame.picture);
        if !self.is_video() {
            return write_picture(&self.path, &drawn);
        }
        self.still = frame.still;
        let gap_s = frame.time_s - std::mem::replace(&mut self.latest_s, frame.time_s);
        let Some((writer, showing)) = &mut self.video else {
            let size = (drawn.cols().unsigned_abs(), drawn.rows().unsigned_abs());
            self.video = Some((VideoWriter::create(&self.path, self.frame_rate, size)?, drawn));
            return Ok(());
        };
        self.owed_s += if frame.still { PHOTOGRAPH_S } else { gap_s.clamp(0.0, LONGEST_GAP_S) };
        while self.owed_s * self.frame_rate >= 0.5 {
            writer.write(showing)?;
            self.owed_s -= self.frame_rate.recip();
        }
        let size = showing.size()?;
        if drawn.size()? == size {
            *showing = drawn;
        } else {
            imgproc::resize(&drawn, showing, size, 0.0, 0.0, imgproc::INTER_AREA)?;
        }
        Ok(())
    }

    /// A last photograph is shown as long as any other.
    pub fn finish(self) -> Result<()> {
        let Some((mut writer, showing)) = self.video else { return Ok(()) };
        for _ in 0..if self.still { (PHOTOGRAPH_S * self.frame_rate) as u32 } else { 1 } {
            writer.write(&showing)?;
        }
        writer.finish()
    }
}
