//! Writes videos, turning OpenCV's silent losses into errors.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use opencv::core::{CV_8UC3, Mat, MatTraitConst, Size};
use opencv::videoio::{self, VideoCapture, VideoCaptureTrait, VideoWriterTrait, VideoWriterTraitConst};

use super::disk::{cannot_write, extension};
use super::silence_libraries;
use super::video_reader::ffmpeg_name;

/// Writes frames at a steady rate. Every call blocks. Only `.avi` keeps its frames if the program is killed.
pub struct VideoWriter {
    writer: videoio::VideoWriter,
    path: PathBuf,
    size: Size,
    written: u64,
}

impl VideoWriter {
    /// The name picks the format: H.264 in `.mp4`, `.mov` or `.mkv`, MJPEG in `.avi`, or VP8 in `.webm`.
    pub fn create(path: &Path, frame_rate: f64, (width, height): (u32, u32)) -> Result<Self> {
        silence_libraries();
        let name = path.display();
        let codecs: &[&[u8; 4]] = match extension(path).as_str() {
            "mp4" | "m4v" | "mov" | "mkv" => &[b"avc1", b"mp4v"],
            "avi" => &[b"MJPG"],
            "webm" => &[b"VP80"],
            _ => bail!("{name} does not name a kind of video. End the name with .mp4, .mkv or .avi"),
        };
        std::fs::File::create(path).map_err(|error| cannot_write(path, &error))?;
        let size = Size::new(width.try_into()?, height.try_into()?);
        for codec in codecs {
            let (file, codec) = (ffmpeg_name(path)?, i32::from_le_bytes(**codec));
            let writer =
                videoio::VideoWriter::new_with_backend(&file, videoio::CAP_FFMPEG, codec, frame_rate, size, true)?;
            if writer.is_opened()? {
                return Ok(Self { writer, path: path.into(), size, written: 0 });
            }
        }
        bail!("cannot encode {name} at {width} x {height}, {frame_rate} frames a second. Try a name ending in .avi")
    }

    /// Adds a frame of blue, green and red pixels, at the size given to [`Self::create`].
    pub fn write(&mut self, colour: &Mat) -> Result<()> {
        let (name, Size { width, height }) = (self.path.display(), self.size);
        ensure!(
            colour.size()? == self.size && colour.typ() == CV_8UC3,
            "{name} takes colour frames of {width} x {height}, but was given {} x {} with {} channels. \
             Use frames of one size",
            colour.cols(),
            colour.rows(),
            colour.channels()
        );
        self.writer.write(colour)?;
        self.written += 1;
        Ok(())
    }

    /// Closes the file and checks that every frame is in it.
    pub fn finish(mut self) -> Result<()> {
        self.writer.release()?;
        let mut check = VideoCapture::from_file(&ffmpeg_name(&self.path)?, videoio::CAP_FFMPEG)?;
        // Counts packets without decoding them.
        check.set(videoio::CAP_PROP_FORMAT, -1.0)?;
        let kept = std::iter::from_fn(|| check.grab().ok()?.then_some(())).count() as u64;
        let (name, written) = (self.path.display(), self.written);
        ensure!(kept >= written, "{name} holds only {kept} of its {written} frames. Check that the disk has room");
        Ok(())
    }
}
