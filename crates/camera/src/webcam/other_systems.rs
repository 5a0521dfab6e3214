//! Cameras on macOS and Windows, where nokhwa does it all.

use anyhow::Result;
use nokhwa::Camera;
use nokhwa::utils::{ApiBackend, CameraFormat, RequestedFormatType};

use super::formats::{Encoding, Format};
use super::info::CameraInfo;
use super::through_nokhwa::{self, ENCODINGS};
use super::video::Video;
use super::wanted::DeviceNode;
use crate::Locks;

pub fn nodes() -> Vec<DeviceNode> {
    let listed = nokhwa::query(ApiBackend::Auto).unwrap_or_default().into_iter();
    listed.filter_map(|node| Some((node.index().as_index().ok()?, node.human_name().trim().to_owned()))).collect()
}

pub fn probe(number: u32) -> Result<Option<CameraInfo>> {
    let mut camera = open_somehow(number)?;
    // On macOS the list is empty for a built-in camera, but the format in use is known.
    let mut formats = camera.compatible_camera_formats().unwrap_or_default();
    formats.push(camera.camera_format());
    Ok(Some(CameraInfo { formats: formats.iter().filter_map(our_format).collect(), ..CameraInfo::default() }))
}

pub fn start(number: u32, format: Format) -> Result<Video> {
    let camera = through_nokhwa::stream(number, format).or_else(|error| {
        // That format may be one that nokhwa will choose for itself, but not be asked for.
        let same = open_somehow(number).ok().filter(|camera| our_format(&camera.camera_format()) == Some(format));
        let mut camera = same.ok_or(error)?;
        camera.open_stream()?;
        anyhow::Ok(camera)
    })?;
    Ok(Video { buffers: Box::new(camera), format, stride: None })
}

/// On macOS, asking for no format in particular can fail.
fn open_somehow(number: u32) -> Result<Camera> {
    through_nokhwa::open(number, RequestedFormatType::AbsoluteHighestResolution)
        .or_else(|_| through_nokhwa::open(number, RequestedFormatType::None))
}

fn our_format(format: &CameraFormat) -> Option<Format> {
    let &(encoding, _) = ENCODINGS.iter().find(|(_, theirs)| *theirs == format.format())?;
    // On macOS nokhwa lists a camera's JPEG formats, but reads every frame as plain pixels.
    if cfg!(target_os = "macos") && encoding == Encoding::Mjpeg {
        return None;
    }
    Some(Format { encoding, width: format.width(), height: format.height(), fps: format.frame_rate() })
}

/// No control can be locked here.
pub enum ControlLocks {}

impl ControlLocks {
    pub fn of(_: u32) -> Option<Self> {
        None
    }

    pub fn follow(&mut self, _: Locks) {}
}
