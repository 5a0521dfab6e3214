//! Timed frames from a webcam, a stream, a video, pictures or the virtual table.

mod address;
mod argument;
mod camera;
mod container;
mod decoder;
mod disk;
mod files;
mod frame;
mod frames;
mod heif;
mod jpeg;
mod orientation;
mod pictures;
mod planes;
mod quiet;
mod stream;
#[cfg(test)]
pub mod tests;
mod video_reader;
pub mod virtual_table;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use address::Address;
pub use argument::{CameraChoice, Source};
pub use camera::{CameraInfo, Encoding, Format, describe_cameras, list_cameras, serve_camera};
pub use disk::read_whole;
pub use frame::{Cadence, Frame, Picture};
pub use frames::{Arrival, Frames, LiveFeed, Timing};
pub use pictures::{check_size, is_picture_name, read_picture};
pub use quiet::silence_libraries;
pub use video_reader::VideoReader;

/// How to play a source. The default gives every frame of a file once, as fast as it is taken.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Thins a video to the frames that a [`Cadence`] of this rate takes, and its last.
    pub per_second: Option<f64>,
    /// Gives a file's frames no faster than they were filmed.
    pub real_time: bool,
    /// Starts a video or folder again at its end. Time keeps rising.
    pub looped: bool,
    /// Waits for a live source that is not there yet, reporting [`Arrival::Trouble`] where [`open`] would fail.
    pub patient: bool,
    /// By camera name.
    pub locks: BTreeMap<String, Locks>,
}

/// Which of a webcam's automatic controls are held where they settled, so that a passing hand cannot upset them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locks {
    pub focus: bool,
    pub exposure: bool,
}

/// Starts a source on the current tokio runtime. It fails if the source gives no first frame.
pub async fn open(source: &Source, options: Options) -> Result<Frames> {
    silence_libraries();
    match source {
        Source::Path(path) => files::open(path.clone(), options).await,
        Source::Embedded { name, bytes } => files::open_embedded(name, bytes, options).await,
        Source::Camera(choice) => camera::open(choice, options).await,
        Source::Stream(address) => stream::open(address, options.patient, stream::PATIENCE).await,
    }
}
