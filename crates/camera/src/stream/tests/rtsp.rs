//! rtsp: logins, redirects and reconnecting.

use tokio::io::AsyncWrite;

use super::*;
use crate::tests::jpeg_of;

const SDP: &str = "v=0\r\ns=table\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=framerate:30\r\na=control:track\r\n";

/// One JPEG as an RTP packet (RFC 2435), framed for an rtsp connection.
fn rtp_packet(number: u16) -> Vec<u8> {
    let jpeg = jpeg_of(64, 48, 1);
    let scan = jpeg.windows(2).position(|pair| pair == [0xFF, 0xDA]).unwrap() + 14;
    let clock = (u32::from(number) * 3000).to_be_bytes();
    let sender = [0, 0, 0, 1];
    let jpeg_header = [0, 0, 0, 0, 1, 95, 64 / 8, 48 / 8];
    let packet = [&[0x80, 0x80 | 26], &number.to_be_bytes()[..], &clock, &sender, &jpeg_header, &jpeg[scan..]].concat();
    [b"$\0", &(packet.len() as u16).to_be_bytes()[..], &packet].concat()
}

/// A camera that plays sixty frames and falls silent. It asks with `challenges` until it `admits` a request.
pub async fn camera(
    mut client: impl AsyncBufRead + AsyncWrite + Unpin,
    heard: Heard,
    challenges: &str,
    admits: fn(&str) -> bool,
) -> Result<()> {
    loop {
        let head = heard.request(&mut client).await?;
        let sequence = head.lines().find(|line| line.starts_with("CSeq")).unwrap();
        let (status, rest) = match head.split(' ').next().unwrap() {
            _ if !admits(&head) => ("401 No", format!("{challenges}\r\n")),
            "DESCRIBE" => ("200 OK", format!("Content-Length: {}\r\n\r\n{SDP}", SDP.len())),
            "SETUP" => ("200 OK", "Session: 1\r\nTransport: RTP/AVP/TCP;interleaved=0-1\r\n\r\n".into()),
            _ => ("200 OK", "\r\n".into()),
        };
        client.write_all(format!("RTSP/1.0 {status}\r\n{sequence}\r\n{rest}").as_bytes()).await?;
        if head.starts_with("PLAY") {
            client.write_all(&(0..60).flat_map(rtp_packet).collect::<Vec<_>>()).await?;
        }
        client.flush().await?;
    }
}

async fn serve_camera(challenges: String, admits: fn(&str) -> bool) -> (u16, Heard) {
    let heard = Heard::default();
    let log = heard.clone();
    let port = serve(move |client, _| {
        let log = log.clone();
        let challenges = challenges.clone();
        async move { camera(client, log, &challenges, admits).await }
    });
    (port.await, heard)
}

#[tokio::test]
async fn rtsp_logs_in_when_asked_and_reconnects_after_a_silence() {
    let (port, heard) = serve_camera(ASKS_FOR_BASIC.into(), |head| head.contains(BASIC)).await;
    assert_recovers(&mut open("rtsp", port).await.unwrap()).await;
    assert_eq!(heard.count(&format!("PLAY rtsp://127.0.0.1:{port}/video ")), 2);
    assert_eq!(heard.logins()[..2], ["none", "Basic"]);
}

#[tokio::test]
async fn rtsp_prefers_digest_and_tries_a_wrong_password_once() {
    let (port, heard) = serve_camera([ASKS_FOR_BASIC, ASKS_FOR_DIGEST].concat(), |head| has_digest(head, "n1")).await;
    assert_eq!(next_word(&mut open("rtsp", port).await.unwrap()).await, "frame");
    assert_eq!(heard.count("Basic"), 0);

    let (port, heard) = serve_camera(ASKS_FOR_DIGEST.into(), |_| false).await;
    assert_fails(open("rtsp", port).await, "refused the name or password");
    assert_eq!(heard.logins(), ["none", "Digest"]);
}

#[tokio::test]
async fn an_rtsp_redirect_is_followed_without_the_login() {
    let redirecting_to = async |other: u16| {
        let port = serve(move |mut client, _| async move {
            while !Heard::default().request(&mut client).await?.contains(BASIC) {
                client.write_all(format!("RTSP/1.0 401 No\r\n{ASKS_FOR_BASIC}\r\n").as_bytes()).await?;
            }
            let moved = format!("RTSP/1.0 302 Moved\r\nLocation: rtsp://127.0.0.1:{other}/live\r\n\r\n");
            Ok(client.write_all(moved.as_bytes()).await?)
        });
        open("rtsp", port.await).await
    };
    let (open_to_all, heard) = serve_camera(String::new(), |_| true).await;
    assert_eq!(next_word(&mut redirecting_to(open_to_all).await.unwrap()).await, "frame");
    assert_eq!(heard.count("Authorization"), 0);

    let (asking, heard) = serve_camera(ASKS_FOR_BASIC.into(), |_| false).await;
    assert_fails(redirecting_to(asking).await, "another address that asks for a password");
    assert_eq!(heard.logins(), ["none"]);
}
