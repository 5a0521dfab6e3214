//! JPEGs one after another over http, as phones' webcam apps send them.

use std::convert::Infallible;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout, timeout_at};
use url::{Position, Url};

use super::{Ended, connect};
use crate::source::LiveFeed;
use crate::source::jpeg::{self, Fault, Whole};
use crate::source::pictures::from_whole_jpeg;

const LONGEST_HEAD: usize = 1 << 16;
const LARGEST_JPEG: usize = 32 << 20;
const READ_AT_ONCE: usize = 1 << 18;

pub async fn relay(url: &Url, patience: Duration, feed: &mut LiveFeed) -> Ended {
    let Err(ended) = try_relay(url, patience, feed).await;
    ended
}

async fn try_relay(url: &Url, patience: Duration, feed: &mut LiveFeed) -> Result<Infallible, Ended> {
    let mut socket = connect(url, patience).await.ok_or(Ended::Unreachable)?;
    let mut splitter = Splitter::default();
    let asked = timeout(patience, ask(url, &mut socket, &mut splitter.pending)).await;
    let is_snapshot = asked.map_err(|_| Ended::NoVideo)??;
    let (mut ended, mut deadline) = (Ended::NoVideo, Instant::now() + patience);
    loop {
        while let Some((bytes, whole)) = splitter.next_jpeg() {
            feed.picture(from_whole_jpeg(bytes, whole.width, whole.height).map_err(|_| Ended::TooLarge)?);
            if is_snapshot {
                return Err(Ended::Snapshot);
            }
            (ended, deadline) = (Ended::Lost, Instant::now() + patience);
        }
        if splitter.pending.len() > LARGEST_JPEG {
            return Err(Ended::TooLarge);
        }
        splitter.pending.reserve(READ_AT_ONCE);
        let read = timeout_at(deadline, socket.read_buf(&mut splitter.pending)).await;
        // A timeout alone never fires on a flood of bytes that are not pictures.
        if !matches!(read, Ok(Ok(1..))) || Instant::now() > deadline + patience {
            return Err(ended);
        }
    }
}

/// Sends the request and reads the reply's head, leaving the rest in `received`. True for a single picture.
async fn ask(url: &Url, socket: &mut TcpStream, received: &mut Vec<u8>) -> Result<bool, Ended> {
    let (target, host) =
        (&url[Position::BeforePath..Position::AfterQuery], &url[Position::BeforeHost..Position::AfterPort]);
    let mut request = format!("GET {target} HTTP/1.0\r\nHost: {host}\r\nUser-Agent: tablesight\r\n");
    if !url.username().is_empty() || url.password().is_some() {
        let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let login: Vec<u8> = percent_decode_str(&login).collect();
        request += &format!("Authorization: Basic {}\r\n", BASE64_STANDARD.encode(login));
    }
    socket.write_all(format!("{request}\r\n").as_bytes()).await.map_err(|_| Ended::NoVideo)?;
    while received.len() < LONGEST_HEAD && matches!(socket.read_buf(received).await, Ok(1..)) {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut reply = httparse::Response::new(&mut headers);
        if let httparse::Status::Complete(length) = reply.parse(received).map_err(|_| Ended::NoVideo)? {
            let judged = judge(&reply);
            received.drain(..length);
            return judged;
        }
    }
    Err(Ended::NoVideo)
}

fn judge(reply: &httparse::Response) -> Result<bool, Ended> {
    let says = |name: &str, words: &str| {
        let mut named = reply.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.any(|header| String::from_utf8_lossy(header.value).to_lowercase().contains(words))
    };
    match reply.code.unwrap_or_default() {
        200 if says("content-type", "text/html") => Err(Ended::WebPage),
        200 if says("transfer-encoding", "chunked") => Err(Ended::NeedsFfmpeg),
        200 if says("content-type", "multipart/") => Ok(false),
        200 if says("content-type", "image/jpeg") => Ok(true),
        401 if says("www-authenticate", "digest") => Err(Ended::NeedsFfmpeg),
        200 | 301..=308 => Err(Ended::NeedsFfmpeg),
        401 | 403 => Err(Ended::Refused),
        code => Err(Ended::Status(code)),
    }
}

/// Cuts a stream at its JPEGs' own markers, since apps get multipart boundaries and lengths wrong in many ways.
#[derive(Default)]
pub(super) struct Splitter {
    pub pending: Vec<u8>,
}

impl Splitter {
    /// The next whole JPEG. Broken ones, and whatever lies between, are dropped.
    pub fn next_jpeg(&mut self) -> Option<(Vec<u8>, Whole)> {
        let mut start = 0;
        let whole = loop {
            let Some(skipped) = jpeg::find_start(&self.pending[start..]) else {
                // The last bytes may be the first of a marker.
                start = start.max(self.pending.len().saturating_sub(jpeg::START.len() - 1));
                break None;
            };
            start += skipped;
            match jpeg::measure(&self.pending[start..]) {
                Ok(whole) => break Some(whole),
                Err(Fault::Unfinished) => break None,
                Err(Fault::Broken) => start += 1,
            }
        };
        self.pending.drain(..start);
        whole.map(|whole| (self.pending.drain(..whole.length).collect(), whole))
    }
}
