//! The capture process: reads the camera, passes on whole frames, and reopens the camera when it goes away.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{Mutex, MutexGuard};

use super::device::{self, Streaming};
use super::formats::Format;
use super::protocol::CaptureEvent;
use super::splices::Splices;
use super::system::ControlLocks;
use super::through_nokhwa;
use super::video::Video;
use super::wanted::Wanted;
use super::watchdog::TIME_TO_LEAVE;
use crate::{Locks, jpeg};

const RETRY: Duration = Duration::from_millis(500);
/// A few broken frames are dropped in silence. Nothing else for this long is trouble.
const LONGEST_BROKEN: Duration = Duration::from_secs(2);

/// Those of the running camera, where any thread can give them back.
fn control_locks() -> MutexGuard<'static, Option<ControlLocks>> {
    static LOCKS: Mutex<Option<ControlLocks>> = Mutex::new(None);
    LOCKS.lock()
}

/// Serves the camera that `wanted` describes on standard output, until the parent goes.
pub fn serve_camera(wanted: &str) -> Result<()> {
    let wanted: Wanted = serde_json::from_str(wanted)?;
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    thread::spawn(move || {
        runtime.block_on(tablesight_output::signals::stop_requested());
        leave()
    });
    let lock_changes = listen_to_parent();
    // It ends only when the parent has gone, or in a panic that has been logged.
    let _ = std::panic::catch_unwind(move || keep_serving(wanted, &lock_changes));
    leave()
}

fn keep_serving(mut wanted: Wanted, lock_changes: &Receiver<Locks>) -> io::Result<()> {
    let pipe = &mut io::stdout().lock();
    through_nokhwa::ask_permission(|| _ = CaptureEvent::Waiting.write(&[], pipe));
    let mut failures = 0;
    loop {
        let trouble = match device::start(&wanted, || _ = CaptureEvent::Waiting.write(&[], pipe)) {
            Ok(streaming) => {
                let name = streaming.known.name.clone();
                wanted = Wanted::Again(streaming.known.clone());
                failures = if relay(streaming, lock_changes, pipe)? { 0 } else { failures + 1 };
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
        leave()
    });
    lock_changes
}

/// Gives the controls back, unless the driver is too stuck to take them, and exits.
fn leave() -> ! {
    thread::spawn(|| {
        let mut locks = control_locks();
        *locks = None;
        std::process::exit(0)
    });
    thread::sleep(TIME_TO_LEAVE);
    std::process::exit(0)
}

/// Passes frames on until the camera fails, then closes it. Returns whether there were any.
fn relay(streaming: Streaming, lock_changes: &Receiver<Locks>, pipe: &mut impl Write) -> io::Result<bool> {
    let Streaming { number, video: Video { mut buffers, format, stride }, known } = streaming;
    tracing::info!("\"{}\" gives {format}, with a stride of {stride:?}", known.name);
    let broken = format!("The camera \"{}\" is sending broken pictures. Try another USB socket or cable.", known.name);
    CaptureEvent::Opened(known).write(&[], pipe)?;
    *control_locks() = ControlLocks::of(number);
    let mut locks = Locks::default();
    let mut splices = Splices::default();
    let mut last_good = None;
    while let Ok(buffer) = buffers.next_buffer().inspect_err(|error| tracing::warn!("no frame came: {error}")) {
        let since_good = last_good.get_or_insert_with(Instant::now);
        match whole_frame(&buffer, format, stride, &mut splices) {
            Some(bytes) => {
                *since_good = Instant::now();
                let Format { encoding, width, height, .. } = format;
                CaptureEvent::Frame { encoding, width, height, length: bytes.len() }.write(&bytes, pipe)?;
            }
            None if since_good.elapsed() > LONGEST_BROKEN => CaptureEvent::Trouble(broken.clone()).write(&[], pipe)?,
            None => CaptureEvent::Broken.write(&[], pipe)?,
        }
        locks = lock_changes.try_iter().last().unwrap_or(locks);
        control_locks().iter_mut().for_each(|controls| controls.follow(locks));
    }
    *control_locks() = None;
    Ok(last_good.is_some())
}

/// The frame at the start of a driver's buffer, unless it is broken.
fn whole_frame<'a>(
    buffer: &'a [u8],
    format: Format,
    stride: Option<usize>,
    splices: &mut Splices,
) -> Option<Cow<'a, [u8]>> {
    let Format { encoding, width, height, .. } = format;
    if encoding.length(width, height).is_some() {
        return encoding.unpadded(buffer, width, height, stride);
    }
    let whole = jpeg::measure(buffer).ok().filter(|whole| (whole.width, whole.height) == (width, height))?;
    Some(&buffer[..whole.length]).filter(|frame| !splices.is_spliced(frame)).map(Cow::from)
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
            whole_frame(&buffer, format, None, &mut splices).map(Cow::into_owned)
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
