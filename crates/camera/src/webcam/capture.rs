//! The capture process: reads the camera, passes on whole frames, and reopens the camera when it goes away.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::device::{self, Streaming};
use super::formats::Format;
use super::locks::ControlLocks;
use super::protocol::CaptureEvent;
use super::splices::Splices;
use super::wanted::Wanted;
use crate::{Locks, jpeg};

const RETRY: Duration = Duration::from_millis(500);
/// A few broken frames are dropped in silence. Nothing else for this long is trouble.
const LONGEST_BROKEN: Duration = Duration::from_secs(2);

/// Serves the camera that `wanted` describes on standard output, until the parent goes.
pub fn serve_camera(wanted: &str) -> Result<()> {
    let mut wanted: Wanted = serde_json::from_str(wanted)?;
    let lock_changes = listen_to_parent();
    let pipe = &mut io::stdout().lock();
    device::ask_permission(|| _ = CaptureEvent::Waiting.write(&[], pipe));
    let mut failures = 0;
    loop {
        let trouble = match device::start(&wanted) {
            Ok(streaming) => {
                let name = streaming.known.name.clone();
                wanted = Wanted::Again(streaming.known.clone());
                failures = if relay(streaming, &lock_changes, pipe)? { 0 } else { failures + 1 };
                // Mostly it was unplugged, which the next try will say.
                (failures > 1).then(|| format!("The camera \"{name}\" gives no pictures. Try another USB socket."))
            }
            Err(trouble) => Some(trouble),
        };
        trouble.map_or(CaptureEvent::Waiting, CaptureEvent::Trouble).write(&[], pipe)?;
        thread::sleep(RETRY);
    }
}

/// Ends the process when the parent's pipe closes, even if the main thread is stuck in a driver.
fn listen_to_parent() -> Receiver<Locks> {
    let (sender, lock_changes) = mpsc::channel();
    thread::spawn(move || {
        for locks in serde_json::Deserializer::from_reader(io::stdin()).into_iter().map_while(Result::ok) {
            let _ = sender.send(locks);
        }
        std::process::exit(0);
    });
    lock_changes
}

/// Passes frames on until the camera fails, then closes it. Returns whether there were any.
fn relay(streaming: Streaming, lock_changes: &Receiver<Locks>, pipe: &mut impl Write) -> io::Result<bool> {
    let Streaming { mut camera, format, known } = streaming;
    let broken = format!("The camera \"{}\" is sending broken pictures. Try another USB socket or cable.", known.name);
    CaptureEvent::Opened(known).write(&[], pipe)?;
    let mut controls = ControlLocks::default();
    let mut locks = Locks::default();
    let mut splices = Splices::default();
    let mut last_good = None;
    while let Ok(buffer) = device::next_buffer(&mut camera) {
        let since_good = last_good.get_or_insert_with(Instant::now);
        match whole_frame(&buffer, format, &mut splices) {
            Some((event, bytes)) => {
                *since_good = Instant::now();
                event.write(bytes, pipe)?;
            }
            None if since_good.elapsed() > LONGEST_BROKEN => CaptureEvent::Trouble(broken.clone()).write(&[], pipe)?,
            None => CaptureEvent::Broken.write(&[], pipe)?,
        }
        locks = lock_changes.try_iter().last().unwrap_or(locks);
        controls.follow(locks, &mut camera);
    }
    Ok(last_good.is_some())
}

/// The frame at the start of a driver's buffer, unless it is broken.
fn whole_frame<'a>(buffer: &'a [u8], format: Format, splices: &mut Splices) -> Option<(CaptureEvent, &'a [u8])> {
    let Format { encoding, width, height, .. } = format;
    let length = encoding.length(width, height).or_else(|| {
        let whole = jpeg::measure(buffer).ok().filter(|whole| (whole.width, whole.height) == (width, height))?;
        (!splices.is_spliced(&buffer[..whole.length])).then_some(whole.length)
    })?;
    Some((CaptureEvent::Frame { encoding, width, height, length }, buffer.get(..length)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Encoding;
    use crate::tests::jpeg_of;

    #[test]
    fn frames_are_trimmed_to_their_end_and_broken_ones_dropped() {
        let format = Format { encoding: Encoding::Mjpeg, width: 64, height: 48, fps: 30 };
        let mut buffer = vec![0; 20_000];
        let mut splices = Splices::default();
        // Like a driver, this writes over the start of one buffer and leaves the rest.
        let mut deliver = |bytes: &[u8]| {
            buffer[..bytes.len()].copy_from_slice(bytes);
            whole_frame(&buffer, format, &mut splices).map(|(_, frame)| frame.to_vec())
        };
        let first = jpeg_of(64, 48, 1);
        let second = jpeg_of(64, 48, 2);
        assert_eq!(deliver(&first[..1500]), None);
        assert_eq!(deliver(&first), Some(first));
        assert_eq!(deliver(&second[..1500]), None);
        assert_eq!(deliver(&second), Some(second));
        assert_eq!(deliver(&jpeg_of(32, 48, 3)), None);
    }
}
