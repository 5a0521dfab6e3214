//! Streams, against servers on loopback.

mod certificates;
mod discovery;
mod http;
mod rtsp;
mod splitter;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::Certificates;
use crate::tests::next_word;
use crate::{Address, Frames, SourceEvent, silence_libraries};

const PATIENCE: Duration = Duration::from_millis(1500);
/// `ann:se/s@me`, as a request carries it.
const BASIC: &str = "Authorization: Basic YW5uOnNlL3NAbWU=";
const ASKS_FOR_BASIC: &str = "WWW-Authenticate: Basic realm=\"camera\"\r\n";
const ASKS_FOR_DIGEST: &str =
    "WWW-Authenticate: Digest realm=\"camera\", nonce=\"n1\", qop=\"auth\", algorithm=SHA-256\r\n";
const MULTIPART: &str = "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=edge\r\n\r\n";

type Client = BufReader<TcpStream>;

/// The heads of the requests that a server has had.
#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<String>>>);

impl Heard {
    async fn request(&self, client: &mut (impl AsyncBufRead + Unpin)) -> Result<String> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            anyhow::ensure!(client.read_line(&mut head).await? > 0);
        }
        self.0.lock().unwrap().push(head.clone());
        Ok(head)
    }

    /// The kind of login in each request.
    fn logins(&self) -> Vec<String> {
        let kind = |head: &String| Some(head.split_once("Authorization: ")?.1.split(' ').next()?.to_owned());
        self.0.lock().unwrap().iter().map(|head| kind(head).unwrap_or("none".into())).collect()
    }

    fn count(&self, words: &str) -> usize {
        self.0.lock().unwrap().iter().filter(|head| head.contains(words)).count()
    }
}

/// Serves each connection, telling `answer` how many came before, and gives the port.
async fn serve<Answer>(answer: impl Fn(Client, usize) -> Answer + Send + 'static) -> u16
where
    Answer: Future<Output = Result<()>> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        for count in 0.. {
            let (client, _) = listener.accept().await.unwrap();
            tokio::spawn(answer(BufReader::new(client), count));
        }
    });
    port
}

/// Serves http, with `reply` given each request's head and how many came before.
async fn serve_http<Reply: AsRef<[u8]>>(reply: impl Fn(&str, usize) -> Reply + Send + Sync + 'static) -> (u16, Heard) {
    let heard = Heard::default();
    let shared = Arc::new((reply, heard.clone()));
    let port = serve(move |mut client, count| {
        let shared = shared.clone();
        async move {
            let (reply, heard) = &*shared;
            let head = heard.request(&mut client).await?;
            let bytes = reply(&head, count).as_ref().to_vec();
            Ok(client.write_all(&bytes).await?)
        }
    });
    (port.await, heard)
}

fn unauthorised(challenges: &str) -> Vec<u8> {
    format!("HTTP/1.1 401 No\r\n{challenges}Content-Length: 0\r\n\r\n").into()
}

fn redirect(to: &str) -> Vec<u8> {
    format!("HTTP/1.1 302 Found\r\nLocation: {to}\r\nContent-Length: 0\r\n\r\n").into()
}

fn whole_reply(kind: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\n\r\n").as_bytes(), body].concat()
}

/// Whether a request answers [`ASKS_FOR_DIGEST`] with `nonce` rightly, by RFC 7616.
fn has_digest(head: &str, nonce: &str) -> bool {
    let field = |name: &str| {
        let value = head.split_once(&format!(" {name}=")).map_or("", |(_, value)| value);
        value.split([',', '\r']).next().unwrap().trim_matches('"')
    };
    let hash = |text: String| format!("{:x}", Sha256::digest(text));
    let secret = hash("ann:camera:se/s@me".into());
    let request = hash(head.split(' ').take(2).collect::<Vec<_>>().join(":"));
    field("response") == hash(format!("{secret}:{nonce}:{}:{}:auth:{request}", field("nc"), field("cnonce")))
}

fn address(scheme: &str, port: u16, path: &str) -> Address {
    silence_libraries();
    Address::new(&format!("{scheme}://ann:se/s@me@127.0.0.1:{port}{path}")).unwrap()
}

async fn open(scheme: &str, port: u16) -> Result<Frames> {
    open_address(&address(scheme, port, "/video")).await
}

async fn open_address(address: &Address) -> Result<Frames> {
    super::open_trusting(Certificates::in_folder(None), address, false, PATIENCE).await
}

#[track_caller]
fn assert_fails(opened: Result<Frames>, cause: &str) {
    let message = format!("{:?}", opened.err().expect("it opened"));
    assert!(message.contains(cause) && message.contains("://127.0.0.1") && !message.contains("s@me"), "{message}");
}

/// The first trouble, after any frames.
async fn next_trouble(frames: &mut Frames) -> String {
    loop {
        let word = next_word(frames).await;
        if word != "frame" {
            return word;
        }
    }
}

/// Reads through a loss and a recovery, and checks the picture that follows.
async fn assert_recovers(frames: &mut Frames) {
    assert_eq!(next_word(frames).await, "frame");
    let word = next_trouble(frames).await;
    assert!(word.contains("has stopped") && !word.contains("s@me"), "{word}");
    assert_eq!(next_word(frames).await, "recovered");
    let Some(Ok(SourceEvent::Frame(frame))) = frames.next().await else { panic!("no frame") };
    assert!(frame.time_s > 0.2 && !frame.still);
    assert_eq!(frame.picture.size(), (64, 48));
    assert!(frame.picture.grey().is_ok());
}

#[tokio::test]
async fn each_failure_to_start_names_its_cause_and_never_the_password() {
    for (reply, cause) in [
        ("HTTP/1.0 401 No\r\nWWW-Authenticate: Basic\r\n\r\n", "refused the name or password"),
        ("HTTP/1.0 401 No\r\nWWW-Authenticate: NTLM\r\n\r\n", "unknown or a less safe way"),
        ("HTTP/1.0 404 se/s@me\r\n\r\n", "error 404"),
        ("HTTP/1.0 302 Found\r\nLocation: /video\r\n\r\n", "round in circles"),
        ("HTTP/1.0 302 Found\r\nLocation: file:///video.mp4\r\n\r\n", "not safe to follow"),
        ("HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html>", "web page"),
        ("HTTP/1.0 200 OK\r\nContent-Type: video/mp4\r\n\r\nBusy", "no video"),
        ("SSH-2.0\r\n", "no video"),
        (MULTIPART, "no video"),
    ] {
        let (port, _) = serve_http(move |_, _| reply).await;
        assert_fails(open("http", port).await, cause);
    }
    let plain = serve(|mut client, _| async move {
        client.fill_buf().await?;
        Ok(client.write_all(MULTIPART.as_bytes()).await?)
    });
    assert_fails(open("https", plain.await).await, "does not encrypt");
    // Bound, so that nothing else can take the port, but not listening.
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let port = closed.local_addr().unwrap().port();
    for scheme in ["http", "https", "rtsp", "rtsps"] {
        assert_fails(open(scheme, port).await, "cannot be reached");
    }
    assert_fails(open("ftp", port).await, "not a kind");
}
