//! Opens a camera through nokhwa, which is the way in on every system.

use std::borrow::Cow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use nokhwa::Camera;
use nokhwa::utils::{CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType};

use super::formats::{Encoding, Format};
use super::video::Buffers;

pub const ENCODINGS: [(Encoding, FrameFormat); 6] = [
    (Encoding::Mjpeg, FrameFormat::MJPEG),
    (Encoding::Yuyv, FrameFormat::YUYV),
    (Encoding::Nv12, FrameFormat::NV12),
    (Encoding::Bgr, FrameFormat::RAWBGR),
    (Encoding::Rgb, FrameFormat::RAWRGB),
    (Encoding::Grey, FrameFormat::GRAY),
];

/// Asks the system for the use of cameras, calling `waiting` while someone decides. Only macOS asks anyone.
pub fn ask_permission(mut waiting: impl FnMut()) {
    let (answer, answered) = mpsc::channel();
    nokhwa::nokhwa_initialize(move |granted| _ = answer.send(granted));
    while answered.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
        waiting();
    }
}

pub fn open(number: u32, request: RequestedFormatType) -> Result<Camera> {
    let encodings = ENCODINGS.map(|(_, theirs)| theirs);
    Ok(Camera::new(CameraIndex::Index(number), RequestedFormat::with_formats(request, &encodings))?)
}

pub fn stream(number: u32, Format { encoding, width, height, fps }: Format) -> Result<Camera> {
    let &(_, theirs) = ENCODINGS.iter().find(|(ours, _)| *ours == encoding).context("nokhwa lacks that encoding")?;
    let mut camera = open(number, RequestedFormatType::Exact(CameraFormat::new_from(width, height, theirs, fps)))?;
    camera.open_stream()?;
    Ok(camera)
}

impl Buffers for Camera {
    fn next_buffer(&mut self) -> Result<Cow<'_, [u8]>> {
        // On macOS nokhwa queues frames without limit, and only the call that copies them drops the stale ones.
        Ok(if cfg!(target_os = "macos") { self.frame()?.buffer().to_vec().into() } else { self.frame_raw()? })
    }
}
