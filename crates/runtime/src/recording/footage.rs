//! The camera's pictures, on the log's clock.
//!
//! They are JPEGs one after another, which players know as Motion JPEG. Each begins with a comment that gives its time
//! and length, so the file needs no index or ending and is whole however it is cut.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use tablesight_camera::{VideoReader, check_size};
use tablesight_frame::{Frame, Picture};

use super::metadata;

/// As many as vision looks at.
pub(super) const FRAMES_PER_SECOND: f64 = 10.0;
/// A still table is stored, and the file synced, this often.
pub(super) const BEAT_S: f64 = 1.0;
/// After a longer gap than this there is no picture.
const LONGEST_HOLD_S: f64 = 3.0 * BEAT_S;
/// The start of a JPEG, and of a comment that fills the rest of a label.
const MAGIC: &[u8] = b"\xFF\xD8\xFF\xFE\x00\x2Ftablesight ";
const LABEL_BYTES: usize = MAGIC.len() + 34;

pub(super) fn path_beside(recording: &Path) -> PathBuf {
    recording.with_added_extension("mjpeg")
}

/// Puts its label on a JPEG.
pub(super) fn labelled(jpeg: &[u8], time_s: f64, (width, height): (u32, u32)) -> Vec<u8> {
    let body = jpeg.strip_prefix(metadata::START).unwrap_or(jpeg);
    let millis = (time_s * 1000.0).round() as u64;
    let length = LABEL_BYTES + body.len();
    [MAGIC, format!("{millis:012} {length:09} {width:05} {height:05}").as_bytes(), body].concat()
}

#[derive(Clone, Copy)]
struct FrameHeader {
    time_s: f64,
    offset: u64,
    length: u64,
    size: (u32, u32),
}

/// Pictures to seek in. Every call blocks.
pub struct Footage {
    store: Pictures,
    /// The latest one given, which is given again without decoding.
    shown: Option<Frame>,
}

enum Pictures {
    Jpegs(File, Vec<FrameHeader>),
    /// With the time of the frame after the one shown, at which the reader waits.
    Video(Box<VideoReader>, Option<f64>),
}

impl Footage {
    /// The pictures that were kept beside a recording. `None` if there are none, or they were not copied along.
    pub(super) fn beside(recording: &Path) -> Result<Option<Self>> {
        let path = path_beside(recording);
        if !path.is_file() {
            return Ok(None);
        }
        let indexed = File::open(&path).and_then(|mut file| Ok((index(&mut file)?, file)));
        let (labels, file) = indexed.with_context(|| format!("cannot read the footage {}", path.display()))?;
        Ok((!labels.is_empty()).then(|| Self { store: Pictures::Jpegs(file, labels), shown: None }))
    }

    pub fn of_video(path: &Path) -> Result<Self> {
        Ok(Self { store: Pictures::Video(VideoReader::open(path)?.into(), None), shown: None })
    }

    /// When the pictures begin and end. A video may not say.
    pub fn span_s(&self) -> (f64, Option<f64>) {
        match &self.store {
            Pictures::Jpegs(_, labels) => (labels[0].time_s, labels.last().map(|last| last.time_s)),
            Pictures::Video(video, _) => (0.0, video.timing().duration_s),
        }
    }

    pub fn frame_rate(&self) -> f64 {
        match &self.store {
            Pictures::Jpegs(..) => FRAMES_PER_SECOND,
            Pictures::Video(video, _) => video.timing().frame_rate.unwrap_or(FRAMES_PER_SECOND),
        }
    }

    /// Whether a time with no picture is only a gap, in which filming was off or the table out of view.
    pub fn resumes_after(&self, time_s: f64) -> bool {
        matches!(&self.store, Pictures::Jpegs(_, labels) if labels.last().is_some_and(|last| last.time_s > time_s))
    }

    /// The frame that shows at a time, with its own time. `None` where no footage was kept.
    pub fn frame_at(&mut self, time_s: f64) -> Result<Option<Frame>> {
        let shown_s = self.shown.as_ref().map(|frame| frame.time_s);
        match &mut self.store {
            Pictures::Jpegs(file, labels) => {
                let before = &labels[..labels.partition_point(|label| label.time_s <= time_s + 1e-3)];
                let Some(label) = before.last().filter(|label| time_s - label.time_s <= LONGEST_HOLD_S) else {
                    return Ok(None);
                };
                if shown_s != Some(label.time_s) {
                    let picture =
                        Picture::from_jpeg(read_at(file, label.offset, label.length)?, label.size.0, label.size.1);
                    self.shown = Some(Frame { time_s: label.time_s, still: false, picture: Arc::new(picture) });
                }
            }
            Pictures::Video(video, next_s) => {
                let is_near = |shown_s: f64| (shown_s - 1e-3..next_s.unwrap_or(shown_s) + 0.5).contains(&time_s);
                if !shown_s.is_some_and(is_near) {
                    video.seek(time_s)?;
                    self.shown = None;
                    *next_s = video.advance()?;
                }
                while next_s.is_some_and(|next_s| next_s <= time_s + 1e-3 || self.shown.is_none()) {
                    self.shown = Some(video.frame()?);
                    *next_s = video.advance()?;
                }
                let last_lasts_s = 1.0 / video.timing().frame_rate.unwrap_or(FRAMES_PER_SECOND) - 1e-3;
                if next_s.is_none() && self.shown.as_ref().is_some_and(|last| time_s >= last.time_s + last_lasts_s) {
                    return Ok(None);
                }
            }
        }
        Ok(self.shown.clone())
    }
}

fn read_at(file: &mut File, offset: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(most as usize);
    file.seek(SeekFrom::Start(offset))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Hops from label to label, and searches only past a torn frame.
fn index(file: &mut File) -> io::Result<Vec<FrameHeader>> {
    const SEARCHED_BYTES: u64 = 1 << 16;
    let mut labels = Vec::<FrameHeader>::new();
    let mut offset = 0;
    let size = file.metadata()?.len();
    while offset < size {
        let label = parse_label(&read_at(file, offset, LABEL_BYTES as u64)?, offset);
        if let Some(label) = label
            && read_at(file, offset + label.length - 2, 2)? == b"\xFF\xD9"
        {
            if labels.last().is_none_or(|last| last.time_s <= label.time_s) {
                labels.push(label);
            }
            offset += label.length;
        } else {
            let ahead = read_at(file, offset + 1, SEARCHED_BYTES + MAGIC.len() as u64)?;
            offset += 1 + memchr::memmem::find(&ahead, MAGIC).map_or(SEARCHED_BYTES, |found| found as u64);
        }
    }
    Ok(labels)
}

fn parse_label(bytes: &[u8], offset: u64) -> Option<FrameHeader> {
    let mut numbers =
        str::from_utf8(bytes.strip_prefix(MAGIC)?).ok()?.split(' ').map(|number| number.parse::<u64>().ok());
    let mut next = || numbers.next().flatten();
    let millis = next()?;
    let length = next()?;
    let size = (next()?.try_into().ok()?, next()?.try_into().ok()?);
    let (width, height): (u32, u32) = size;
    check_size(width.into(), height.into(), &"").ok()?;
    (LABEL_BYTES as u64..1 << 28).contains(&length).then_some(FrameHeader {
        time_s: millis as f64 / 1000.0,
        offset,
        length,
        size,
    })
}
