//! Letting phones in and shutting them out. The pages themselves are tried in `tests/product`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use tempfile::TempDir;

use tablesight_camera::Source;
use tablesight_phones::Link;

use super::rig::Rig;
use crate::window::command::Command;

/// The body of the answer. `None` if nothing listens.
fn post(link: &Link, path: &str, body: &str) -> Option<String> {
    let (host, secret) = link.reveal().strip_prefix("http://")?.split_once('/')?;
    let mut stream = TcpStream::connect(host).ok()?;
    let headers = format!(
        "Host: {host}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(stream, "POST /{secret}{path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").ok()?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer).ok()?;
    Some(answer.split_once("\r\n\r\n")?.1.into())
}

#[test]
fn nothing_listens_until_asked_and_then_the_window_shows_who_is_there_frees_a_seat_and_shuts_everyone_out() {
    let mut rig = Rig::practising();
    assert!(rig.model().remotes.is_none());
    rig.press("Phones");
    rig.assert_says("The remotes' code");
    rig.assert_says("guest network");
    let link = rig.model().remotes.clone().unwrap().link;
    let key = post(&link, "join", "").unwrap();
    post(&link, &format!("seat?phone={key}"), r#"{"seating":{"seat":1}}"#).unwrap();
    rig.wait_for_words("Free the seat of Blue");
    rig.assert_says("127.0.0.1, ");
    rig.press("Free the seat of Blue");
    rig.assert_says("Watching");

    assert!(!rig.model().remotes.as_ref().unwrap().shows_pictures);
    rig.press("Show them the camera's picture and the toys' portraits");
    assert!(rig.model().remotes.as_ref().unwrap().shows_pictures);
    rig.press("Shut every phone out");
    assert_eq!(post(&link, "join", ""), None);
    rig.press("Phones");
    let again = rig.model().remotes.clone().unwrap();
    assert!(again.phones.is_empty() && !again.shows_pictures);
    assert_ne!(again.link.reveal().rsplit('/').nth(1), link.reveal().rsplit('/').nth(1));

    let recording = std::fs::read(rig.model().play.as_ref().unwrap().path().unwrap()).unwrap();
    assert!(!String::from_utf8_lossy(&recording).contains(link.reveal().rsplit('/').nth(1).unwrap()));
}

#[test]
fn the_guide_shows_the_cameras_code_which_stays_the_same_until_the_phones_are_shut_out() {
    let mut rig = Rig::at_home(Arc::new(TempDir::new().unwrap()));
    rig.open_guide();
    rig.press("A phone: scan a code");
    rig.wait_for_words("The camera's code");
    rig.assert_says("iPhone: tap Show Details, then visit this website");
    let first = rig.model().awaited_phone().cloned();
    assert_eq!(rig.model().feed.as_ref().unwrap().source, Source::Phone);
    let is_listening = |rig: &Rig| rig.model().awaited_phone().is_some();
    rig.app().apply(Command::Retry);
    rig.wait("the same code", is_listening);
    assert_eq!(rig.model().awaited_phone().cloned(), first);
    rig.press("Shut every phone out");
    rig.wait("another code", is_listening);
    rig.assert_says("The camera's code");
    assert_ne!(rig.model().awaited_phone().cloned(), first);
}
