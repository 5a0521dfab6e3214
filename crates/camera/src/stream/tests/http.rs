//! http: kinds of reply, logins and redirects.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tokio::time::sleep;

use super::*;
use crate::tests::jpeg_of;

fn snapshot() -> Vec<u8> {
    whole_reply("image/jpeg", &jpeg_of(64, 48, 1))
}

async fn assert_gives_frames(opened: Result<Frames>, count: usize) {
    let mut frames = opened.unwrap();
    for _ in 0..count {
        assert_eq!(next_word(&mut frames).await, "frame");
    }
}

#[tokio::test]
async fn mjpeg_reconnects_after_a_hang_up_and_after_a_silence() {
    let port = serve(|mut client, count| async move {
        Heard::default().request(&mut client).await?;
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
async fn a_chunked_reply_with_odd_headers_gives_its_jpeg_untouched() {
    let jpeg = jpeg_of(64, 48, 1);
    let mut reply = b"HTTP/1.1 200 OK\nContent-Type : multipart/x-mixed-replace\nodd line\n".to_vec();
    reply.extend(b"Transfer-Encoding: chunked\n\n");
    for chunk in jpeg.chunks(100) {
        reply.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    let (port, _) = serve_http(move |_, _| reply.clone()).await;
    let Some(Ok(SourceEvent::Frame(frame))) = open("http", port).await.unwrap().next().await else {
        panic!("no frame")
    };
    assert_eq!(frame.picture.jpeg(), Some(&jpeg[..]));
}

#[tokio::test]
async fn a_camera_that_does_not_ask_is_sent_no_password() {
    let (port, heard) = serve_http(|_, _| snapshot()).await;
    assert_gives_frames(open("http", port).await, 2).await;
    assert_eq!(heard.logins()[..2], ["none", "none"]);
}

#[tokio::test]
async fn snapshots_answer_one_basic_challenge_however_sloppy() {
    for challenge in [ASKS_FOR_BASIC, "WWW-Authenticate: basic\r\n", ""] {
        let reply = move |head: &str, _| if head.contains(BASIC) { snapshot() } else { unauthorised(challenge) };
        let (port, heard) = serve_http(reply).await;
        assert_gives_frames(open("http", port).await, 2).await;
        assert_eq!(heard.logins()[..3], ["none", "Basic", "Basic"]);
    }
}

#[tokio::test]
async fn digest_is_preferred_and_lasts_through_redirects_and_a_new_nonce() {
    let (port, heard) = serve_http(|head, count| {
        let nonce = if count < 5 { "n1" } else { "n2" };
        match head {
            _ if !has_digest(head, nonce) => {
                unauthorised(&[ASKS_FOR_BASIC, &ASKS_FOR_DIGEST.replace("n1", nonce)].concat())
            }
            _ if head.starts_with("GET /video") => redirect("shot.jpg?size=2"),
            _ => snapshot(),
        }
    })
    .await;
    assert_gives_frames(open("http", port).await, 4).await;
    assert_eq!(heard.logins().iter().filter(|kind| *kind != "Digest").collect::<Vec<_>>(), ["none"]);
}

#[tokio::test]
async fn a_camera_that_has_asked_for_digest_is_never_sent_basic() {
    let (port, heard) = serve_http(|_, count| match count {
        0 => unauthorised(ASKS_FOR_DIGEST),
        1 => snapshot(),
        _ => unauthorised(ASKS_FOR_BASIC),
    })
    .await;
    assert!(next_trouble(&mut open("http", port).await.unwrap()).await.contains("less safe way"));
    assert_eq!(heard.count("Basic"), 0);

    let unknown = [ASKS_FOR_BASIC, &ASKS_FOR_DIGEST.replace("SHA-256", "SHA-9")].concat();
    let (port, heard) = serve_http(move |_, _| unauthorised(&unknown)).await;
    assert_fails(open("http", port).await, "unknown");
    assert_eq!(heard.logins(), ["none"]);
}

#[tokio::test]
async fn a_wrong_password_is_tried_once_and_not_soon_again() {
    for (challenge, kind) in [(ASKS_FOR_BASIC, "Basic"), (ASKS_FOR_DIGEST, "Digest")] {
        let (port, heard) = serve_http(move |_, _| unauthorised(challenge)).await;
        let address = address("http", port, "/video");
        let patience = Duration::from_secs(5);
        let mut frames =
            crate::stream::open_trusting(Certificates::in_folder(None), &address, true, patience).await.unwrap();
        assert!(next_word(&mut frames).await.contains("refused the name or password"));
        // Longer than the wait after any other trouble.
        sleep(patience / 4).await;
        assert_eq!(heard.logins(), ["none", kind]);
    }
}

#[tokio::test]
async fn a_redirect_to_another_server_is_followed_without_any_login() {
    let redirecting_to = async |other: u16| {
        let moved = redirect(&format!("http://ann:other@127.0.0.1:{other}/video"));
        let reply =
            move |head: &str, _| if head.contains(BASIC) { moved.clone() } else { unauthorised(ASKS_FOR_BASIC) };
        open("http", serve_http(reply).await.0).await
    };
    let (open_to_all, heard) = serve_http(|_, _| snapshot()).await;
    assert_gives_frames(redirecting_to(open_to_all).await, 2).await;
    assert_eq!(heard.count("Authorization") + heard.count("Referer"), 0);

    let (asking, heard) = serve_http(|_, _| unauthorised(ASKS_FOR_BASIC)).await;
    assert_fails(redirecting_to(asking).await, "another address that asks for a password");
    assert_eq!(heard.logins(), ["none"]);
}

#[tokio::test]
async fn an_at_sign_in_the_query_goes_to_the_camera_as_typed() {
    let (port, heard) = serve_http(|_, _| snapshot()).await;
    let (other, overheard) = serve_http(|_, _| snapshot()).await;
    let target = format!("/video?pwd=se@127.0.0.1:{other}/same");
    assert_gives_frames(open_address(&Address::new(&format!("http://127.0.0.1:{port}{target}")).unwrap()).await, 1)
        .await;
    assert!(heard.count(&format!("GET {target} ")) > 0);
    assert!(overheard.logins().is_empty());
}

/// Has the ffmpeg program save two seconds of noise, which is too large to be read in one go.
pub fn film(path: &Path, options: &[&str]) {
    let noise = "-v error -f lavfi -i color=gray:s=320x240:r=10:d=2,noise=alls=100:allf=t -g 5";
    assert!(Command::new("ffmpeg").args(noise.split(' ')).args(options).arg(path).status().unwrap().success());
}

/// Serves a folder behind Digest, honouring ranges.
async fn serve_folder(folder: &Path) -> (u16, Heard) {
    let folder = folder.to_owned();
    serve_http(move |head, _| {
        if !has_digest(head, "n1") {
            return unauthorised(ASKS_FOR_DIGEST);
        }
        let file = std::fs::read(folder.join(&head.split(' ').nth(1).unwrap()[1..])).unwrap();
        let first =
            head.split_once("Range: bytes=").map(|(_, range)| range.split('-').next().unwrap().parse().unwrap());
        let body = &file[first.unwrap_or(0)..];
        let status = if first.is_some() { 206 } else { 200 };
        let head = format!("HTTP/1.1 {status} OK\r\nAccept-Ranges: bytes\r\nContent-Length: {}\r\n\r\n", body.len());
        [head.as_bytes(), body].concat()
    })
    .await
}

#[tokio::test]
async fn other_kinds_of_video_play_behind_digest() {
    let folder = TempDir::new().unwrap();
    let (port, heard) = serve_folder(folder.path()).await;
    for (name, options) in [
        ("live.ts", &[][..]),
        ("live.flv", &[]),
        ("live.mkv", &[]),
        ("index-last.mp4", &["-crf", "10"]),
        ("list.m3u8", &["-hls_time", "0.5"]),
        ("shot.png", &["-frames:v", "1"]),
    ] {
        film(&folder.path().join(name), options);
        let mut frames = open_address(&address("http", port, &format!("/{name}"))).await.unwrap();
        let Some(Ok(SourceEvent::Frame(frame))) = frames.next().await else { panic!("no frame from {name}") };
        assert_eq!(frame.picture.size(), (320, 240));
        if name == "shot.png" {
            assert_eq!(next_word(&mut frames).await, "frame");
        }
    }
    assert!(heard.count("Range: ") > 0 && heard.count("GET /list0.ts ") > 0);
    assert_eq!(heard.count("Basic"), 0);
}

#[tokio::test]
async fn a_playlist_takes_the_login_to_no_other_server_and_opens_no_file() {
    let folder = TempDir::new().unwrap();
    let (port, _) = serve_folder(folder.path()).await;
    let (other, overheard) = serve_http(|_, _| unauthorised(ASKS_FOR_BASIC)).await;
    let private = folder.path().join("private.ts");
    film(&private, &[]);
    for (part, cause) in [
        (format!("http://127.0.0.1:{other}/part.ts"), "another address that asks for a password"),
        (format!("file://{}", private.display()), "no video"),
    ] {
        let list = format!("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{part}\n#EXT-X-ENDLIST\n");
        std::fs::write(folder.path().join("list.m3u8"), list).unwrap();
        assert_fails(open_address(&address("http", port, "/list.m3u8")).await, cause);
    }
    assert_eq!(overheard.logins(), ["none"]);
}
