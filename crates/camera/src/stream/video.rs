//! Decodes a stream with libav, on a thread of its own.

use std::time::Duration;

use ffmpeg_next::Dictionary;
use ffmpeg_next::format::context::Input;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use tablesight_frame::Picture;

use super::ended::Ended;
use crate::LiveFeed;
use crate::decoder::Decoder;
use crate::refusals::FileFault;

/// From the decoding thread, which must stop once this is closed.
pub type Pictures = mpsc::Sender<Result<Picture, Ended>>;

/// Runs `work`, which opens an input and calls [`decode`], and passes on its pictures for as long as they come.
pub async fn relay(patience: Duration, feed: &mut LiveFeed, work: impl FnOnce(Pictures) + Send + 'static) -> Ended {
    let (sender, mut pictures) = mpsc::channel(1);
    spawn_blocking(move || work(sender));
    let mut count = 0_u64;
    loop {
        // The first picture waits for a key frame.
        match timeout(if count == 0 { patience * 3 } else { patience }, pictures.recv()).await {
            Ok(Some(Ok(picture))) => feed.picture(picture),
            Ok(Some(Err(ended))) => return ended,
            _ if count == 0 => return Ended::NoVideo,
            Ok(None) if count == 1 => return Ended::Snapshot,
            _ => return Ended::Lost,
        }
        count += 1;
    }
}

/// `own`, with the options that every stream is opened with.
pub fn options(own: &[(&str, &str)]) -> Dictionary<'static> {
    // Frames are timed as they arrive, so there is no need to wait and learn their rate.
    own.iter().chain(&[("fpsprobesize", "0")]).collect()
}

pub fn decode(input: Result<Input, FileFault>, pictures: &Pictures) {
    let pass_on = || {
        let mut decoder = Decoder::live(input?)?;
        while let Some(decoded) = decoder.next_picture()?
            && pictures.blocking_send(Ok(decoded.picture)).is_ok()
        {}
        Ok(())
    };
    let ended = match pass_on() {
        Ok(()) => return,
        Err(FileFault::NoVideo | FileFault::Damaged) => Ended::NoVideo,
        Err(FileFault::NoDecoder(codec)) => Ended::NoDecoder(codec),
        Err(FileFault::TooLarge { .. }) => Ended::TooLarge,
    };
    let _ = pictures.blocking_send(Err(ended));
}
