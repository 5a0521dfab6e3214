//! Timed frames from a webcam, a phone, a stream, a video, pictures or the virtual table.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod address;
mod argument;
mod container;
mod damage;
mod decoder;
mod disk;
mod files;
mod frames;
mod heif;
mod jpeg;
pub mod lenses;
mod options;
mod orientation;
mod phone;
mod pictures;
mod planes;
mod quiet;
mod refusals;
mod stream;
#[cfg(test)]
mod tests;
mod video_reader;
mod webcam;

use anyhow::Result;

pub use address::Address;
pub use argument::{CameraChoice, Source};
pub use disk::read_whole;
pub use frames::{Frames, LiveFeed, SourceEvent, Timing};
pub use options::{Locks, SourceOptions};
pub use phone::{Aim, Height, PhoneCamera};
pub use pictures::{is_picture_name, read_picture};
pub use quiet::silence_libraries;
pub use refusals::check_size;
pub use video_reader::VideoReader;
pub use webcam::{CameraInfo, Encoding, Format, describe_cameras, list_cameras, serve_camera};

/// Starts a source on the current tokio runtime. It fails if the source gives no first frame, but a phone is waited for.
pub async fn open(source: &Source, options: SourceOptions) -> Result<Frames> {
    silence_libraries();
    match source {
        Source::Path(path) => files::open(path.clone(), options).await,
        Source::Embedded { name, bytes } => files::open_embedded(name, bytes, options).await,
        Source::Camera(choice) => webcam::open(choice, options).await,
        Source::Phone => phone::open(&options.phone),
        Source::Stream(address) => stream::open(address, options.patient, stream::PATIENCE).await,
    }
}

/// Those of the libraries that decode video and photographs, for a bug report.
pub fn library_versions() -> String {
    let [_, major, minor, patch] = ffmpeg_next::codec::version().to_be_bytes();
    // SAFETY: it takes nothing, and returns a number.
    let [heif_major, heif_minor, heif_patch, _] = unsafe { libheif_sys::heif_get_version_number() }.to_be_bytes();
    format!("libavcodec {major}.{minor}.{patch}, libheif {heif_major}.{heif_minor}.{heif_patch}")
}
