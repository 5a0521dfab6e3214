//! rtsp, https and every other kind of stream, through OpenCV's ffmpeg.

use std::time::Duration;

use opencv::core::Vector;
use opencv::videoio::{self, VideoCapture, VideoCaptureTrait, VideoCaptureTraitConst};
use tokio::task::spawn_blocking;
use url::Url;

use super::{Ended, connect};
use crate::source::LiveFeed;
use crate::source::video_reader::{check_frame_size, retrieve, take_over_turning};

pub async fn relay(url: &Url, patience: Duration, feed: &mut LiveFeed) -> Ended {
    let address = url.to_string();
    let Ok(Some((mut capture, turn))) = spawn_blocking(move || open(&address, patience)).await else {
        // OpenCV does not say why.
        return if connect(url, patience).await.is_some() { Ended::NoVideo } else { Ended::Unreachable };
    };
    if check_frame_size(&capture, "the stream").is_err() {
        return Ended::TooLarge;
    }
    let mut ended = Ended::NoVideo;
    loop {
        let step = spawn_blocking(move || {
            capture.grab().ok().filter(|&grabbed| grabbed)?;
            Some((retrieve(&mut capture, turn)?, capture))
        });
        let Ok(Some((picture, handed_back))) = step.await else { return ended };
        feed.picture(picture);
        (capture, ended) = (handed_back, Ended::Lost);
    }
}

fn open(address: &str, patience: Duration) -> Option<(VideoCapture, Option<i32>)> {
    let millis = i32::try_from(patience.as_millis()).ok()?;
    // Opening includes waiting for a key frame.
    let timeouts = [videoio::CAP_PROP_OPEN_TIMEOUT_MSEC, 2 * millis, videoio::CAP_PROP_READ_TIMEOUT_MSEC, millis];
    let mut capture =
        VideoCapture::from_file_with_params(address, videoio::CAP_FFMPEG, &Vector::from_slice(&timeouts)).ok()?;
    capture.is_opened().ok().filter(|&opened| opened)?;
    let turn = take_over_turning(&mut capture).ok()?;
    Some((capture, turn))
}
