//! A phone or network camera. Every connection to it is made here, and none by libav, so that one set of rules
//! guards its password and its certificate.

mod camera;
mod certificates;
mod discovery;
mod ended;
mod http;
mod http_video;
mod login;
mod mjpeg;
mod rtsp;
#[cfg(test)]
mod tests;
mod urls;
mod video;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use reqwest::header::CONTENT_TYPE;
use tokio::time::sleep;
use url::Url;

use self::camera::NetworkCamera;
use self::certificates::Certificates;
use self::ended::Ended;
use self::login::Login;
use crate::{Address, Frames, LiveFeed};

/// How long a connection or a picture may take.
pub const PATIENCE: Duration = Duration::from_secs(5);

pub async fn open(address: &Address, patient: bool, patience: Duration) -> Result<Frames> {
    open_trusting(Certificates::standard(), address, patient, patience).await
}

async fn open_trusting(
    certificates: Certificates,
    address: &Address,
    patient: bool,
    patience: Duration,
) -> Result<Frames> {
    let url = address.secret_url()?;
    let login = Login::new(&url, address.secret_login());
    let camera = Arc::new(NetworkCamera { url, login, certificates: Arc::new(certificates), patience });
    let name = address.to_string();
    Frames::supplied(&name, patient, |feed| keep_connected(camera, name.clone(), feed)).await
}

async fn keep_connected(camera: Arc<NetworkCamera>, name: String, mut feed: LiveFeed) {
    let mut found = None;
    loop {
        let ended = match camera.url.scheme() {
            "http" | "https" => relay_http(&camera, &mut found, &mut feed).await,
            _ => rtsp::relay(&camera, &mut feed).await,
        };
        if let Some(trouble) = ended.trouble() {
            feed.trouble(format!("The stream {name} {trouble}."));
            // Whatever answers next must ask for itself.
            camera.login.forget_challenge();
            found = None;
        }
        // Cameras lock out those who keep trying a wrong password.
        sleep(match ended {
            Ended::Snapshot => camera.patience / 50,
            Ended::Refused => camera.patience * 2,
            Ended::WebPage | Ended::Busy => camera.patience / 2,
            _ => camera.patience / 5,
        })
        .await;
    }
}

/// `found` keeps the video's own address from one snapshot to the next.
async fn relay_http(camera: &Arc<NetworkCamera>, found: &mut Option<Url>, feed: &mut LiveFeed) -> Ended {
    let reply = match found {
        Some(url) => http::get(camera, url.clone(), 0).await,
        None => discovery::find_video(camera).await.map(|(url, reply)| {
            *found = Some(url);
            reply
        }),
    };
    let reply = match reply {
        Ok(reply) => reply,
        Err(ended) => return ended,
    };
    let kind = http::header_values(&reply, CONTENT_TYPE).concat().to_lowercase();
    if ["multipart/", "jpeg", "jpg"].iter().any(|word| kind.contains(word)) {
        let is_snapshot = kind.starts_with("image/");
        mjpeg::relay(reply, is_snapshot, camera.patience, feed).await
    } else {
        http_video::relay(camera, reply, feed).await
    }
}
