//! The address that a phone app shows, and the video behind it.

use super::*;
use crate::tests::jpeg_of;

const NOT_FOUND: &[u8] = b"HTTP/1.1 404 No\r\n\r\n";

fn path_of(head: &str) -> &str {
    head.split(' ').nth(1).unwrap()
}

fn page(html: &str) -> Vec<u8> {
    whole_reply("text/html", html.as_bytes())
}

fn video(width: i32) -> Vec<u8> {
    [MULTIPART.into(), jpeg_of(width, 48, 1)].concat()
}

async fn first_width(port: u16, path: &str) -> u32 {
    let mut frames = open_address(&address("http", port, path)).await.unwrap();
    let Some(Ok(SourceEvent::Frame(frame))) = frames.next().await else { panic!("no frame") };
    frame.picture.size().0
}

#[tokio::test]
async fn the_video_is_found_behind_a_front_page_with_or_without_a_picture_of_it() {
    for (front, place) in [
        (page("<h1>My camera</h1>"), "/video"),
        (NOT_FOUND.into(), "/video"),
        (page("<img src='logo.png'><img src=\"cam/live.mjpg?a=1&amp;b=2\">"), "/cam/live.mjpg?a=1&b=2"),
    ] {
        let reply = move |head: &str, _| match path_of(head) {
            "/" => front.clone(),
            path if path == place => video(64),
            _ => NOT_FOUND.into(),
        };
        assert_eq!(first_width(serve_http(reply).await.0, "").await, 64, "{place}");
    }
}

#[tokio::test]
async fn the_best_size_is_asked_for_unless_the_address_names_one() {
    let reply = |head: &str, _| match path_of(head) {
        "/" => page(""),
        "/video?1920x1080" => video(192),
        _ => video(64),
    };
    let (port, _) = serve_http(reply).await;
    for (path, width) in [("", 192), ("/video", 192), ("/video?640x480", 64)] {
        assert_eq!(first_width(port, path).await, width, "{path}");
    }
}

#[tokio::test]
async fn a_busy_app_is_named_and_its_other_viewer_left_alone() {
    let reply = |head: &str, _| match path_of(head) {
        "/" => page("<h1>Camera</h1>"),
        _ => page("<title>DroidCam is Busy</title><a href=\"/override?video\">Take over</a>"),
    };
    let (port, heard) = serve_http(reply).await;
    for path in ["", "/video"] {
        assert_fails(open_address(&address("http", port, path)).await, "busy with another viewer");
    }
    assert_eq!(heard.count("override"), 0);
}

#[tokio::test]
async fn the_search_stays_on_its_server_and_stops_at_a_refused_password() {
    let (other, heard_elsewhere) = serve_http(|_, _| video(64)).await;
    let reply = move |head: &str, _| match path_of(head) {
        "/" => page(&format!("<img src=\"http://127.0.0.1:{other}/video\">")),
        _ => unauthorised(ASKS_FOR_BASIC),
    };
    let (port, heard) = serve_http(reply).await;
    assert_fails(open_address(&address("http", port, "")).await, "refused the name or password");
    assert_eq!((heard.count(BASIC), heard_elsewhere.count("GET")), (1, 0));
}
