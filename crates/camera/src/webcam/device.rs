//! Chooses a camera and a format that works, or says why there is none. Only the capture process runs this.

use std::cmp::Reverse;

use super::formats::Format;
use super::info::CameraInfo;
use super::video::Video;
use super::wanted::{DeviceNode, KnownCamera, Wanted};
use super::{system, through_nokhwa};

pub struct Streaming {
    pub number: u32,
    pub video: Video,
    pub known: KnownCamera,
}

/// Every camera that can capture, asked in this process. Prefer [`super::list_cameras`], which cannot hang.
pub fn describe_cameras() -> Vec<CameraInfo> {
    through_nokhwa::ask_permission(|| {});
    nodes().iter().filter_map(describe).collect()
}

/// Starts the wanted camera in its best format that works, or says why not and what to do. `trying` is called before
/// each step that may be slow.
pub fn start(wanted: &Wanted, mut trying: impl FnMut()) -> Result<Streaming, String> {
    let nodes = nodes();
    let mut cameras: Vec<_> = wanted.among(&nodes).into_iter().inspect(|_| trying()).filter_map(describe).collect();
    // Of equals, the last plugged in is likelier to be over the table than the one built into the laptop.
    cameras.sort_by_key(|camera| {
        Reverse((camera.problem.is_none(), camera.formats.first().map(Format::merit), camera.number))
    });
    let mut first_trouble = None;
    for camera in cameras {
        match first_that_works(&camera, &mut trying) {
            Ok(video) => {
                let CameraInfo { number, name, .. } = camera;
                let namesakes = nodes.iter().filter(|node| node.0 != number && node.1 == name);
                let twins = namesakes.filter_map(describe).map(|twin| twin.number).collect();
                return Ok(Streaming { number, video, known: KnownCamera { name, twins } });
            }
            Err(trouble) => _ = first_trouble.get_or_insert(trouble),
        }
    }
    Err(first_trouble.unwrap_or_else(|| wanted.absence(&nodes)))
}

fn first_that_works(camera: &CameraInfo, mut trying: impl FnMut()) -> Result<Video, String> {
    let CameraInfo { number, name, formats, problem, .. } = camera;
    if let Some(problem) = problem {
        return Err(problem.clone());
    }
    for &format in formats {
        trying();
        // A USB bus says that it has no room only at the first read.
        let started = system::start(*number, format).and_then(|mut video| {
            video.buffers.next_buffer()?;
            Ok(video)
        });
        match started {
            Ok(video) => return Ok(video),
            Err(error) if let Some(sentence) = explain(name, &error.to_string()) => return Err(sentence),
            Err(error) => tracing::warn!("{format} would not start: {error}"),
        }
    }
    Err(format!("The camera \"{name}\" would not start. Plug it straight into the computer, without a hub."))
}

fn nodes() -> Vec<DeviceNode> {
    let mut nodes = system::nodes();
    nodes.sort();
    nodes.dedup();
    nodes
}

/// `None` for a node that cannot capture.
fn describe((number, name): &DeviceNode) -> Option<CameraInfo> {
    let probed = system::probe(*number).transpose()?;
    let mut camera =
        probed.unwrap_or_else(|error| CameraInfo { problem: Some(error.to_string()), ..CameraInfo::default() });
    camera.formats.sort_by_key(|format| (Reverse(format.merit()), format.width));
    camera.formats.dedup();
    let problem = match camera.problem {
        Some(error) => Some(explain(name, &error).unwrap_or_else(|| {
            format!("The camera \"{name}\" cannot be opened ({error}). Unplug it and plug it in again.")
        })),
        None if camera.formats.is_empty() => Some(format!(
            "The camera \"{name}\" gives only raw or H.264 pictures, as do those that need libcamera. Use a USB webcam \
             or a phone."
        )),
        None => None,
    };
    Some(CameraInfo { number: *number, name: name.clone(), problem, ..camera })
}

/// The sentence for an error that a person can clear. nokhwa gives the system's errors only as text.
fn explain(name: &str, error: &str) -> Option<String> {
    let text = error.to_lowercase();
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
