//! A phone or network camera. Every connection to it is made here, and none by libav, so that one set of rules
//! guards its password and its certificate.

mod certificates;
mod http;
mod http_video;
mod login;
mod mjpeg;
mod rtsp;
#[cfg(test)]
mod tests;
mod video;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;
use url::Url;

use self::certificates::Certificates;
use self::login::Login;
use super::{Address, Frames, LiveFeed};

/// How long a connection or a picture may take.
pub const PATIENCE: Duration = Duration::from_secs(5);
const MOST_REDIRECTS: usize = 8;

/// What is kept from one connection to the next.
struct Camera {
    url: Url,
    login: Login,
    certificates: Arc<Certificates>,
    patience: Duration,
}

/// Why a connection ended. Nothing that the server said is repeated, since it could echo the address.
#[derive(Debug, PartialEq)]
enum Ended {
    Unreachable,
    NoEncryption,
    /// With the reason, in words.
    Distrusted(String),
    Refused,
    /// It asks for the password in a way that is unknown, or weaker than before.
    UnsafeLogin,
    /// A redirect led to another server, which asks for a password.
    LoginElsewhere,
    BadRedirect,
    Status(u16),
    WebPage,
    NoVideo,
    NoDecoder(&'static str),
    /// After at least one picture.
    Lost,
    TooLarge,
    /// An address that gives one picture at a time has given it.
    Snapshot,
}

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
    let camera = Arc::new(Camera { url, login, certificates: Arc::new(certificates), patience });
    let name = address.to_string();
    Frames::supplied(&name, patient, |feed| keep_connected(camera, name.clone(), feed)).await
}

async fn keep_connected(camera: Arc<Camera>, name: String, mut feed: LiveFeed) {
    loop {
        let ended = match camera.url.scheme() {
            "http" | "https" => http::relay(&camera, &mut feed).await,
            _ => rtsp::relay(&camera, &mut feed).await,
        };
        if let Some(trouble) = ended.trouble() {
            feed.trouble(format!("The stream {name} {trouble}."));
            // Whatever answers next must ask for itself.
            camera.login.forget_challenge();
        }
        // Cameras lock out those who keep trying a wrong password.
        sleep(match ended {
            Ended::Snapshot => camera.patience / 50,
            Ended::Refused => camera.patience * 2,
            _ => camera.patience / 5,
        })
        .await;
    }
}

impl Ended {
    fn trouble(&self) -> Option<String> {
        let words = match self {
            Self::Snapshot => return None,
            Self::Unreachable => "cannot be reached. Check the address, that its app is running, and the Wi-Fi",
            Self::NoEncryption => {
                "does not encrypt, or does so in a way that is too old. Check how the address starts, and its port"
            }
            Self::Distrusted(reason) => reason,
            Self::Refused => "refused the name or password. Put them in the address, as http://NAME:PASSWORD@HOST",
            Self::UnsafeLogin => {
                "asks for its password in an unknown or a less safe way, so it was not sent. Choose Digest in the \
                 camera's settings, or start tablesight again if you have just chosen Basic"
            }
            Self::LoginElsewhere => {
                "leads to another address that asks for a password, which was not sent. Use that address itself"
            }
            Self::BadRedirect => {
                "leads round in circles, or to an address that is not safe to follow. Use the video's own address"
            }
            Self::Status(code) => &format!("answered with error {code}. Check the end of the address, often /video"),
            Self::WebPage => "is a web page. Use the address of the video itself, which often ends in /video",
            Self::NoVideo => "answered but sent no video. Check the end of the address, and any name and password",
            Self::NoDecoder(codec) => &format!("sends {codec} video, which cannot be read. Choose MJPEG or H.264"),
            Self::Lost => "has stopped. Check that the phone is awake and on the Wi-Fi; it will reconnect by itself",
            Self::TooLarge => "sends pictures that are too large. Choose 4K or less in its app",
        };
        Some(words.into())
    }
}

/// Where a redirect leads. It may add encryption but never drop it, and brings no login of its own.
fn redirected(from: &Url, location: Option<&str>) -> Result<Url, Ended> {
    let mut to = location.and_then(|location| from.join(location).ok()).ok_or(Ended::BadRedirect)?;
    let is_safe = to.scheme() == from.scheme() || to.scheme().strip_suffix('s') == Some(from.scheme());
    if !is_safe || to.set_username("").and(to.set_password(None)).is_err() {
        return Err(Ended::BadRedirect);
    }
    Ok(to)
}

/// The host, with no brackets round an IPv6 address, and the port.
fn server_of(url: &Url) -> (&str, u16) {
    let port = url.port_or_known_default().unwrap_or(if url.scheme() == "rtsps" { 322 } else { 554 });
    (url.host_str().unwrap_or_default().trim_matches(['[', ']']), port)
}
