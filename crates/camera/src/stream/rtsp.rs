//! rtsp and rtsps. libav checks no certificate, and takes a password along to wherever it is redirected. So it is
//! given neither the address nor the password: it talks to a gateway on loopback, which talks to the camera.

use std::net::Ipv4Addr;
use std::sync::Arc;

use ffmpeg_next::format::input_with_interrupt_and_dictionary;
use memchr::memmem;
use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use url::Url;

use super::camera::NetworkCamera;
use super::certificates::failure_to_connect;
use super::ended::Ended;
use super::urls::{MOST_REDIRECTS, redirected, server_of};
use super::video;
use crate::LiveFeed;

/// The video comes over the one connection, and the room's sound is not asked for.
const OPTIONS: [(&str, &str); 3] =
    [("protocol_whitelist", "tcp"), ("rtsp_transport", "tcp"), ("allowed_media_types", "video")];
const LONGEST_MESSAGE: usize = 1 << 18;

pub async fn relay(camera: &NetworkCamera, feed: &mut LiveFeed) -> Ended {
    let mut url = camera.url.clone();
    for _ in 0..=MOST_REDIRECTS {
        match play(camera, &url, feed).await {
            Ok(next) => url = next,
            Err(Ended::Snapshot) => return Ended::Lost,
            Err(ended) => return ended,
        }
    }
    Ended::BadRedirect
}

/// Plays until the stream ends, or gives the address to which it redirects.
async fn play(camera: &NetworkCamera, url: &Url, feed: &mut LiveFeed) -> Result<Url, Ended> {
    let server = timeout(camera.patience, connect(camera, url)).await.map_err(|_| Ended::Unreachable)??;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(|_| Ended::Unreachable)?;
    let local = listener.local_addr().map_err(|_| Ended::Unreachable)?;
    // Nobody else on this computer can guess the address, and so borrow the login.
    let alias = format!("rtsp://{local}/{:032x}", rand::random::<u128>());
    let gateway = Gateway { camera, url, alias: alias.clone(), server, request: None, sent: 0, challenges: 0 };
    let playing = video::relay(camera.patience, feed, move |pictures| {
        let wanted = pictures.clone();
        let stop = move || wanted.is_closed();
        if let Ok(input) = input_with_interrupt_and_dictionary(&alias, stop, video::options(&OPTIONS)) {
            video::decode(Ok(input), &pictures);
        }
    });
    tokio::select! {
        ended = playing => Err(ended),
        Some(outcome) = gateway.run(listener) => outcome,
    }
}

async fn connect(camera: &NetworkCamera, url: &Url) -> Result<Connection, Ended> {
    let (host, port) = server_of(url);
    let socket = TcpStream::connect((host, port)).await.map_err(|_| Ended::Unreachable)?;
    if url.scheme() == "rtsp" {
        return Ok(Connection::over(socket));
    }
    let name = ServerName::try_from(host.to_owned()).map_err(|_| Ended::Unreachable)?;
    let connector = TlsConnector::from(Arc::new(camera.certificates.tls_for(url)?));
    connector.connect(name, socket).await.map(Connection::over).map_err(|error| failure_to_connect(&error))
}

struct Gateway<'a> {
    camera: &'a NetworkCamera,
    url: &'a Url,
    /// What libav takes `url` to be.
    alias: String,
    server: Connection,
    /// libav's latest, which is sent again if the camera asks for a login.
    request: Option<RtspMessage>,
    sent: u32,
    challenges: usize,
}

impl Gateway<'_> {
    /// Passes messages both ways, up to a redirect or a refusal. `None` if either side hangs up.
    async fn run(mut self, listener: TcpListener) -> Option<Result<Url, Ended>> {
        let mut player = Connection::over(listener.accept().await.ok()?.0);
        drop(listener);
        self.request = Some(player.receive().await.filter(|first| first.word(1) == self.alias)?);
        self.send_request().await?;
        loop {
            tokio::select! {
                message = player.receive() => {
                    let message = message?;
                    if message.word(2).starts_with("RTSP/") {
                        self.request = Some(message);
                        self.challenges = 0;
                        self.send_request().await?;
                    } else {
                        self.server.send(&message.bytes).await?;
                    }
                }
                message = self.server.receive() => {
                    let message = message?;
                    let is_describing = self.request.as_ref()?.word(0) == "DESCRIBE";
                    match message.word(1).parse() {
                        Ok(301..=308) => return Some(redirected(self.url, message.headers("Location").next())),
                        Ok(401) => {
                            let offers: Vec<_> = message.headers("WWW-Authenticate").map(String::from).collect();
                            if let Err(ended) = self.camera.login.challenged(self.url, &offers, self.challenges) {
                                return Some(Err(ended));
                            }
                            self.challenges += 1;
                            self.send_request().await?;
                        }
                        Ok(403) => return Some(Err(Ended::Refused)),
                        Ok(code @ 400..) if is_describing => return Some(Err(Ended::Status(code))),
                        _ => player.send(&message.bytes).await?,
                    }
                }
            }
        }
    }

    /// Sends libav's request with the camera's own address, the next number and any login.
    async fn send_request(&mut self) -> Option<()> {
        let request = self.request.as_ref()?;
        let method = request.word(0);
        let target = request.word(1).replacen(&self.alias, self.url.as_str(), 1);
        self.sent += 1;
        let mut head = format!("{method} {target} RTSP/1.0\r\nCSeq: {}\r\n", self.sent);
        if let Some(login) = self.camera.login.authorization(self.url, method, &target) {
            head += &format!("Authorization: {login}\r\n");
        }
        head.extend(request.head.split_inclusive('\n').skip(1).filter(|line| !line.starts_with("CSeq:")));
        self.server.send(&[head.as_bytes(), &request.bytes[request.head_length..]].concat()).await
    }
}

/// A request, a reply, or a packet of video, which has no head.
struct RtspMessage {
    bytes: Vec<u8>,
    head: String,
    head_length: usize,
}

impl RtspMessage {
    /// Takes the first message out of `received`, if all of it is there.
    fn take(received: &mut Vec<u8>) -> Option<Self> {
        let mut message = Self { bytes: Vec::new(), head: String::new(), head_length: 0 };
        let length = match received[..] {
            [b'$', _, high, low, ..] => 4 + usize::from(u16::from_be_bytes([high, low])),
            [] | [b'$', ..] => return None,
            [b'\r' | b'\n', ..] => 1,
            _ => {
                let end_of = |blank_line: &[u8]| Some(memmem::find(received, blank_line)? + blank_line.len());
                message.head_length = [end_of(b"\n\r\n"), end_of(b"\n\n")].into_iter().flatten().min()?;
                message.head = String::from_utf8_lossy(&received[..message.head_length]).into();
                let body_length = message.headers("Content-Length").find_map(|length| length.parse().ok());
                message.head_length.saturating_add(body_length.unwrap_or(0))
            }
        };
        message.bytes = received.get(..length)?.to_vec();
        received.drain(..length);
        Some(message)
    }

    /// Of the first line.
    fn word(&self, index: usize) -> &str {
        self.head.lines().next().and_then(|line| line.split_whitespace().nth(index)).unwrap_or_default()
    }

    fn headers(&self, wanted: &str) -> impl Iterator<Item = &str> {
        let headers = self.head.lines().skip(1).filter_map(|line| line.split_once(':'));
        headers.filter(move |(name, _)| name.trim().eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    }
}

trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

struct Connection {
    socket: Box<dyn Socket>,
    received: Vec<u8>,
}

impl Connection {
    fn over(socket: impl Socket + 'static) -> Self {
        Self { socket: Box::new(socket), received: Vec::with_capacity(1 << 14) }
    }

    /// `None` once the connection is of no more use. Safe to cancel.
    async fn receive(&mut self) -> Option<RtspMessage> {
        loop {
            if let Some(message) = RtspMessage::take(&mut self.received) {
                return Some(message);
            }
            if self.received.len() > LONGEST_MESSAGE || self.socket.read_buf(&mut self.received).await.ok()? == 0 {
                return None;
            }
        }
    }

    async fn send(&mut self, bytes: &[u8]) -> Option<()> {
        self.socket.write_all(bytes).await.ok()?;
        self.socket.flush().await.ok()
    }
}
