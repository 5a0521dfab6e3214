//! Finds and opens cameras through nokhwa. Only the capture process runs this.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use nokhwa::utils::{ApiBackend, CameraFormat, CameraIndex, FrameFormat, RequestedFormat, RequestedFormatType};
use nokhwa::{Camera, NokhwaError};

use super::formats::{Encoding, Format};
use super::info::CameraInfo;
use super::locks;
use super::wanted::{DeviceNode, KnownCamera, Wanted};

const ENCODINGS: [(Encoding, FrameFormat); 6] = [
    (Encoding::Mjpeg, FrameFormat::MJPEG),
    (Encoding::Yuyv, FrameFormat::YUYV),
    (Encoding::Nv12, FrameFormat::NV12),
    (Encoding::Bgr, FrameFormat::RAWBGR),
    (Encoding::Rgb, FrameFormat::RAWRGB),
    (Encoding::Grey, FrameFormat::GRAY),
];

pub struct Streaming {
    pub camera: Camera,
    pub format: Format,
    pub known: KnownCamera,
}

/// Waits for the camera's next frame.
pub fn next_buffer(camera: &mut Camera) -> Result<Cow<'_, [u8]>, NokhwaError> {
    // On macOS nokhwa queues frames without limit, and only the call that copies them drops the stale ones.
    if cfg!(target_os = "macos") { Ok(camera.frame()?.buffer().to_vec().into()) } else { camera.frame_raw() }
}

/// Asks the system for the use of cameras, calling `waiting` while someone decides. Only macOS asks anyone.
pub fn ask_permission(mut waiting: impl FnMut()) {
    let (answer, answered) = mpsc::channel();
    nokhwa::nokhwa_initialize(move |granted| _ = answer.send(granted));
    while answered.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
        waiting();
    }
}

/// Every camera that can capture, asked in this process. Prefer [`super::list_cameras`], which cannot hang.
pub fn describe_cameras() -> Vec<CameraInfo> {
    ask_permission(|| {});
    nodes().iter().filter_map(describe).collect()
}

/// Starts the wanted camera in its best format that works, or says why not and what to do.
pub fn start(wanted: &Wanted) -> Result<Streaming, String> {
    let nodes = nodes();
    let found = wanted.among(&nodes).into_iter().filter_map(describe);
    // Of equals, the last plugged in is likelier to be over the table than the one built into the laptop.
    let best = found.max_by_key(|camera| (camera.formats.first().map(Format::merit), camera.number));
    let CameraInfo { number, name, formats, problem, .. } = best.ok_or_else(|| wanted.absence(&nodes))?;
    if let Some(problem) = problem {
        return Err(problem);
    }
    let namesakes = nodes.iter().filter(|node| node.0 != number && node.1 == name);
    let twins = namesakes.filter_map(describe).map(|twin| twin.number).collect();
    for format in formats {
        match stream(number, format) {
            Ok(camera) => return Ok(Streaming { camera, format, known: KnownCamera { name, twins } }),
            Err(error) if let Some(sentence) = explain(&name, &error) => return Err(sentence),
            Err(_) => {}
        }
    }
    Err(format!("The camera \"{name}\" would not start. Plug it straight into the computer, without a hub."))
}

fn nodes() -> Vec<DeviceNode> {
    let listed = nokhwa::query(ApiBackend::Auto).unwrap_or_default().into_iter();
    let mut nodes: Vec<_> =
        listed.filter_map(|node| Some((node.index().as_index().ok()?, node.human_name().trim().to_owned()))).collect();
    nodes.sort();
    nodes
}

/// `None` for a node that cannot capture.
fn describe((number, name): &DeviceNode) -> Option<CameraInfo> {
    let mut info = CameraInfo {
        number: *number,
        name: name.clone(),
        formats: vec![],
        lockable: Default::default(),
        problem: None,
    };
    let probe = || {
        let mut camera = open(*number, RequestedFormatType::None)?;
        // Linux lets anyone open a camera that is in use, but not reserve its buffers. Nothing is captured yet.
        if cfg!(target_os = "linux") {
            camera.open_stream()?;
        }
        Ok((camera.compatible_camera_formats()?, locks::lockable(&camera)))
    };
    match probe() {
        Ok((formats, lockable)) => {
            info.formats = formats.iter().filter_map(our_format).collect();
            info.formats.sort_by_key(|format| (Reverse(format.merit()), format.width));
            info.formats.dedup();
            info.lockable = lockable;
        }
        Err(error) => info.problem = Some(explain(name, &error)?),
    }
    Some(info)
}

fn our_format(format: &CameraFormat) -> Option<Format> {
    let &(encoding, _) = ENCODINGS.iter().find(|(_, theirs)| *theirs == format.format())?;
    // On macOS nokhwa lists a camera's JPEG formats, but reads every frame as plain pixels.
    if cfg!(target_os = "macos") && encoding == Encoding::Mjpeg {
        return None;
    }
    Some(Format { encoding, width: format.width(), height: format.height(), fps: format.frame_rate() })
}

fn open(number: u32, request: RequestedFormatType) -> Result<Camera, NokhwaError> {
    let encodings = ENCODINGS.map(|(_, theirs)| theirs);
    Camera::new(CameraIndex::Index(number), RequestedFormat::with_formats(request, &encodings))
}

fn stream(number: u32, Format { encoding, width, height, fps }: Format) -> Result<Camera, NokhwaError> {
    let theirs = ENCODINGS.iter().find(|(ours, _)| *ours == encoding).map_or(FrameFormat::MJPEG, |pair| pair.1);
    let mut camera = open(number, RequestedFormatType::Exact(CameraFormat::new_from(width, height, theirs, fps)))?;
    camera.open_stream()?;
    Ok(camera)
}

/// The sentence for an error that a person can clear. nokhwa gives the system's errors only as text.
fn explain(name: &str, error: &NokhwaError) -> Option<String> {
    let text = error.to_string().to_lowercase();
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains(word));
    if mentions(&["busy", "in use", "0xc00d3704"]) {
        Some(format!("The camera \"{name}\" is in use by another program. Close that program, such as a video call."))
    } else if mentions(&["denied", "not permitted", "0x80070005"]) || !nokhwa::nokhwa_check() {
        let next = if cfg!(target_os = "linux") {
            "Add yourself to the \"video\" group and log in again"
        } else {
            "Allow it under Privacy > Camera in the system's settings"
        };
        Some(format!("You do not have permission to use the camera \"{name}\". {next}."))
    } else {
        None
    }
}
