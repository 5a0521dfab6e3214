//! Cameras on Linux, where the driver is asked whatever nokhwa cannot tell: see docs/maintainers/architecture.md.

mod controls;
mod formats;
mod locks;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Result, bail};
use parking_lot::Mutex;
use v4l::Device;
use v4l::buffer::{Flags, Type};
use v4l::capability::Flags as Capabilities;
use v4l::io::traits::CaptureStream;
use v4l::prelude::MmapStream;
use v4l::video::Capture;

pub use locks::ControlLocks;

use super::formats::Format;
use super::info::CameraInfo;
use super::through_nokhwa;
use super::video::{Buffers, Video};
use super::wanted::DeviceNode;

const LONGEST_PROBE: Duration = Duration::from_secs(4);

pub fn nodes() -> Vec<DeviceNode> {
    let entries = fs::read_dir("/dev").into_iter().flatten().flatten();
    let numbers = entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix("video")?.parse().ok());
    let named = |number: u32| {
        let name = fs::read(format!("/sys/class/video4linux/video{number}/name"));
        (number, name.map_or(format!("Camera {number}"), |name| String::from_utf8_lossy(&name).trim().to_owned()))
    };
    numbers.map(named).collect()
}

/// `None` for a node that is no camera. It is asked on a thread of its own, since a driver may never answer.
pub fn probe(number: u32) -> Result<Option<CameraInfo>> {
    static ASKED: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());
    let asked = || ASKED.lock();
    let (answer, answered) = mpsc::channel();
    if asked().insert(number) {
        thread::spawn(move || {
            let outcome = catch_unwind(|| ask_driver(number));
            asked().remove(&number);
            outcome.map(|outcome| answer.send(outcome))
        });
    } else {
        drop(answer);
    }
    answered.recv_timeout(LONGEST_PROBE).unwrap_or_else(|_| bail!("it does not answer"))
}

fn ask_driver(number: u32) -> Result<Option<CameraInfo>> {
    let device = match Device::new(number as usize) {
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::ENODEV | libc::ENXIO)) => {
            return Ok(None);
        }
        opened => opened?,
    };
    let is_camera = device.query_caps().is_ok_and(|about| about.capabilities.contains(Capabilities::VIDEO_CAPTURE));
    let Some(current) = device.format().ok().filter(|_| is_camera) else { return Ok(None) };
    // Anyone may open a camera that is in use, but not set its format, even to what it is.
    let busy = device.set_format(&current).err().filter(|error| error.kind() == io::ErrorKind::ResourceBusy);
    if busy.is_none() {
        locks::give_back_after_crash(&device);
    }
    Ok(Some(CameraInfo {
        formats: formats::offered(&device, current),
        lockable: controls::lockable(&device),
        controls: controls::values(&device),
        problem: busy.map(|error| error.to_string()),
        ..CameraInfo::default()
    }))
}

pub fn start(number: u32, wanted: Format) -> Result<Video> {
    let open = || Device::new(number as usize);
    // nokhwa gives up on a camera that was left in a format which it does not know.
    let (format, stride) = formats::set(&open()?, wanted)?;
    let buffers: Box<dyn Buffers> = match catch_unwind(|| through_nokhwa::stream(number, format)) {
        Ok(Ok(camera)) => Box::new(camera),
        _ => {
            tracing::info!("nokhwa cannot serve {format}, so the driver is read directly");
            let device = open()?;
            formats::set(&device, format)?;
            Box::new(MmapStream::new(&device, Type::VideoCapture)?)
        }
    };
    Ok(Video { buffers, format, stride: Some(stride) })
}

impl Buffers for MmapStream<'_> {
    fn next_buffer(&mut self) -> Result<Cow<'_, [u8]>> {
        let (buffer, about) = self.next()?;
        let length = if about.flags.contains(Flags::ERROR) { 0 } else { about.bytesused as usize };
        Ok(buffer.get(..length).unwrap_or(buffer).into())
    }
}
