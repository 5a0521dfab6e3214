//! A phone or network camera. It runs inside this process, so its password is on no other command line.

mod ffmpeg;
mod mjpeg;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::Result;
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use url::{Position, Url};

use super::{Address, Frames, LiveFeed};

/// How long a connection or a picture may take.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// Why a connection ended. Nothing that the server said is repeated, since it could echo the address.
#[derive(Debug, PartialEq)]
enum Ended {
    Unreachable,
    Refused,
    Status(u16),
    WebPage,
    NoVideo,
    /// After at least one picture.
    Lost,
    TooLarge,
    /// An address that gives one picture at a time has given it.
    Snapshot,
    /// Plain MJPEG is read here, without decoding it. This is something else.
    NeedsFfmpeg,
}

pub async fn open(address: &Address, patient: bool, patience: Duration) -> Result<Frames> {
    let (url, name) = (address.secret_url()?, address.to_string());
    Frames::supplied(&address.to_string(), patient, |feed| keep_connected(url, name, patience, feed)).await
}

async fn keep_connected(url: Url, name: String, patience: Duration, mut feed: LiveFeed) {
    loop {
        let mut ended = Ended::NeedsFfmpeg;
        if url.scheme() == "http" {
            ended = mjpeg::relay(&url, patience, &mut feed).await;
        }
        if ended == Ended::NeedsFfmpeg {
            ended = ffmpeg::relay(&url, patience, &mut feed).await;
        }
        if let Some(trouble) = ended.trouble() {
            feed.trouble(format!("The stream {name} {trouble}."));
        }
        // Cameras lock out those who keep trying a wrong password.
        sleep(match ended {
            Ended::Snapshot => patience / 50,
            Ended::Refused => patience * 2,
            _ => patience / 5,
        })
        .await;
    }
}

impl Ended {
    fn trouble(&self) -> Option<String> {
        let words = match self {
            Self::Snapshot | Self::NeedsFfmpeg => return None,
            Self::Unreachable => "cannot be reached. Check the address, that its app is running, and the Wi-Fi",
            Self::Refused => "refused the name or password. Put them in the address, as http://NAME:PASSWORD@HOST",
            Self::Status(code) => &format!("answered with error {code}. Check the end of the address, often /video"),
            Self::WebPage => "is a web page. Use the address of the video itself, which often ends in /video",
            Self::NoVideo => "answered but sent no video. Check the end of the address, and any name and password",
            Self::Lost => "has stopped. Check that the phone is awake and on the Wi-Fi; it will reconnect by itself",
            Self::TooLarge => "sends pictures that are too large. Choose 4K or less in its app",
        };
        Some(words.into())
    }
}

async fn connect(url: &Url, patience: Duration) -> Option<TcpStream> {
    let port = url.port_or_known_default().unwrap_or(if url.scheme() == "rtsps" { 322 } else { 554 });
    let host = &url[Position::BeforeHost..Position::AfterHost];
    timeout(patience, TcpStream::connect(format!("{host}:{port}"))).await.ok()?.ok()
}
