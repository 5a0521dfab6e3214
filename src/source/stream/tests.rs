//! Streams, against servers on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use proptest::prelude::*;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::sleep;

use super::mjpeg::Splitter;
use crate::source::tests::{jpeg_of, next_word, seeded};
use crate::source::{Address, Arrival, Frames, silence_libraries};

/// `ann:se/s@me`, as a request carries it.
const LOGIN: &str = "Basic YW5uOnNlL3NAbWU=";
const MULTIPART: &str = "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=edge\r\n\r\n";

type Client = BufReader<TcpStream>;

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

async fn request(client: &mut Client) -> Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        anyhow::ensure!(client.read_line(&mut head).await? > 0);
    }
    Ok(head)
}

async fn open(scheme: &str, port: u16) -> Result<Frames> {
    silence_libraries();
    let address = Address::new(&format!("{scheme}://ann:se/s@me@127.0.0.1:{port}/video")).unwrap();
    super::open(&address, false, Duration::from_millis(1500)).await
}

/// Reads through a loss and a recovery, and checks the picture that follows.
async fn assert_recovers(frames: &mut Frames) {
    let mut word = next_word(frames).await;
    assert_eq!(word, "frame");
    while word == "frame" {
        word = next_word(frames).await;
    }
    assert!(word.contains("has stopped") && !word.contains("s@me"), "{word}");
    assert_eq!(next_word(frames).await, "recovered");
    let Some(Ok(Arrival::Frame(frame))) = frames.next().await else { panic!("no frame") };
    assert!(frame.time_s > 0.2 && !frame.still);
    assert_eq!(frame.picture.size(), (64, 48));
    assert!(frame.picture.grey().is_ok());
}

#[tokio::test]
async fn mjpeg_reconnects_after_a_hang_up_and_after_a_silence() {
    let port = serve(|mut client, count| async move {
        assert!(request(&mut client).await?.contains(LOGIN));
        let jpeg = jpeg_of(64, 48, 1);
        let part = |bytes: &[u8]| [b"--edge\r\nContent-Type: image/jpeg\r\n\r\n", bytes, b"\r\n"].concat();
        client.write_all(&[MULTIPART.into(), part(&jpeg[..jpeg.len() / 2]), part(&jpeg)].concat()).await?;
        sleep(Duration::from_secs(if count == 0 { 0 } else { 60 })).await;
        Ok(())
    });
    let mut frames = open("http", port.await).await.unwrap();
    assert_recovers(&mut frames).await;
    assert!(next_word(&mut frames).await.contains("has stopped"));
    assert_eq!(next_word(&mut frames).await, "recovered");
}

#[tokio::test]
async fn an_address_that_gives_one_picture_is_asked_again() {
    let port = serve(|mut client, _| async move {
        request(&mut client).await?;
        let head = b"HTTP/1.1 200 OK\r\ncontent-type: image/jpeg\r\n\r\n";
        Ok(client.write_all(&[head, &jpeg_of(64, 48, 1)[..]].concat()).await?)
    });
    let mut frames = open("http", port.await).await.unwrap();
    assert_eq!([next_word(&mut frames).await, next_word(&mut frames).await], ["frame", "frame"]);
}

#[tokio::test]
async fn each_failure_to_start_names_its_cause_and_never_the_password() {
    let mut failures = Vec::new();
    for (reply, cause) in [
        ("HTTP/1.0 401 No\r\nWWW-Authenticate: Basic\r\n\r\n", "refused the name or password"),
        ("HTTP/1.0 404 se/s@me\r\n\r\n", "error 404"),
        ("HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html>", "web page"),
        ("SSH-2.0\r\n", "no video"),
        (MULTIPART, "no video"),
    ] {
        let port = serve(move |mut client, _| async move {
            request(&mut client).await?;
            Ok(client.write_all(reply.as_bytes()).await?)
        });
        failures.push((open("http", port.await).await, cause));
    }
    // Bound, so that nothing else can take the port, but not listening.
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    for (scheme, cause) in [("http", "cannot be reached"), ("rtsp", "cannot be reached"), ("ftp", "not a kind")] {
        failures.push((open(scheme, closed.local_addr().unwrap().port()).await, cause));
    }
    for (opened, cause) in failures {
        let message = format!("{:?}", opened.err().unwrap());
        assert!(message.contains(cause) && message.contains("://127.0.0.1") && !message.contains("s@me"), "{message}");
    }
}

/// One JPEG as an RTP packet (RFC 2435), framed for an rtsp connection.
fn rtp_packet(number: u16) -> Vec<u8> {
    let jpeg = jpeg_of(64, 48, 1);
    let scan = jpeg.windows(2).position(|pair| pair == [0xFF, 0xDA]).unwrap() + 14;
    let (clock, sender) = ((u32::from(number) * 3000).to_be_bytes(), [0, 0, 0, 1]);
    let jpeg_header = [0, 0, 0, 0, 1, 95, 64 / 8, 48 / 8];
    let packet = [&[0x80, 0x80 | 26], &number.to_be_bytes()[..], &clock, &sender, &jpeg_header, &jpeg[scan..]].concat();
    [b"$\0", &(packet.len() as u16).to_be_bytes()[..], &packet].concat()
}

#[tokio::test]
async fn rtsp_logs_in_and_reconnects_after_a_silence() {
    const SDP: &str = "v=0\r\ns=table\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=framerate:30\r\na=control:track\r\n";
    let plays = Arc::new(AtomicUsize::new(0));
    let counted = plays.clone();
    let port = serve(move |mut client, _| {
        let plays = counted.clone();
        async move {
            loop {
                let head = request(&mut client).await?;
                let sequence = head.lines().find(|line| line.starts_with("CSeq")).unwrap();
                let (status, rest) = match head.split(' ').next().unwrap() {
                    _ if !head.contains(LOGIN) => ("401 No", "WWW-Authenticate: Basic realm=\"a\"\r\n\r\n".into()),
                    "DESCRIBE" => ("200 OK", format!("Content-Length: {}\r\n\r\n{SDP}", SDP.len())),
                    "SETUP" => ("200 OK", "Session: 1\r\nTransport: RTP/AVP/TCP;interleaved=0-1\r\n\r\n".into()),
                    _ => ("200 OK", "\r\n".into()),
                };
                client.write_all(format!("RTSP/1.0 {status}\r\n{sequence}\r\n{rest}").as_bytes()).await?;
                if head.starts_with("PLAY") {
                    plays.fetch_add(1, Ordering::Relaxed);
                    client.write_all(&(0..60).flat_map(rtp_packet).collect::<Vec<_>>()).await?;
                }
            }
        }
    });
    assert_recovers(&mut open("rtsp", port.await).await.unwrap()).await;
    assert_eq!(plays.load(Ordering::Relaxed), 2);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn whole_jpegs_come_out_however_the_bytes_arrive(junk in prop::collection::vec(0..255_u8, 0..99), step in 1..900_usize) {
        let jpegs = [jpeg_of(32, 16, 1), jpeg_of(16, 32, 2)];
        let stream = [&junk, &jpegs[0], &jpegs[1][..700], &junk, &jpegs[1], &junk].concat();
        let (mut splitter, mut found) = (Splitter::default(), Vec::new());
        for chunk in stream.chunks(step) {
            splitter.pending.extend(chunk);
            found.extend(std::iter::from_fn(|| splitter.next_jpeg()).map(|(bytes, _)| bytes));
        }
        prop_assert_eq!(found, jpegs);
    }

    #[test]
    fn a_damaged_stream_gives_only_whole_jpegs(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..=255_u8, 0xD0..=0xFF_u8]), 1..9),
        step in 1..900_usize,
    ) {
        let mut stream = [jpeg_of(32, 16, 1), jpeg_of(16, 32, 2), jpeg_of(16, 16, 3)].concat();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut stream) = byte);
        let mut splitter = Splitter::default();
        for chunk in stream.chunks(step) {
            splitter.pending.extend(chunk);
            while let Some((bytes, whole)) = splitter.next_jpeg() {
                prop_assert_eq!(crate::source::jpeg::measure(&bytes), Ok(whole));
                prop_assert!(bytes.ends_with(b"\xFF\xD9"));
            }
        }
    }
}
