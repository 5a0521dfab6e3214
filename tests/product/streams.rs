//! Network cameras, through the whole program.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Home, in_repository};

const PICTURE: &str = "fixtures/scenes/grid.jpg";

/// An app with a bare front page and its video at `/video`. It sends `jpeg` so many times in all, and then stops.
fn phone_app(jpeg: Vec<u8>, mut frames: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let is_video = head.first().is_some_and(|line| line.starts_with("GET /video "));
            let kind = if is_video { "multipart/x-mixed-replace; boundary=edge" } else { "text/html" };
            let _ = write!(client, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n<h1>Camera</h1>");
            while is_video && frames > 0 && client.write_all(&jpeg).is_ok() {
                frames -= 1;
                std::thread::sleep(Duration::from_millis(100));
            }
        }
    });
    address
}

#[test]
fn the_address_that_an_app_shows_is_enough() {
    let address = phone_app(std::fs::read(in_repository(PICTURE)).unwrap(), usize::MAX);
    let reports = Home::new().run(["measure", &address, "--once", "--json"]).json();
    assert!(reports[0]["figures"].as_array().unwrap().len() > 5);
}

#[test]
fn once_ends_with_an_error_when_its_camera_has_gone() {
    let grey = opencv::core::Mat::new_rows_cols_with_default(240, 320, opencv::core::CV_8UC3, 128.into()).unwrap();
    let mut jpeg = opencv::core::Vector::new();
    opencv::imgcodecs::imencode_def(".jpg", &grey, &mut jpeg).unwrap();
    Home::new().run(["measure", &phone_app(jpeg.as_slice().into(), 2), "--once"]).fails_saying(&["has not come back"]);
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "it needs the mediamtx rtsp server, which Debian does not package"]
fn a_real_rtsp_server_is_read_with_either_kind_of_password() {
    for method in ["basic", "digest"] {
        let home = Home::new();
        let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let others = ["rtmp", "hls", "webrtc", "srt"].map(|protocol| format!("{protocol}: no\n")).concat();
        let config = format!(
            "rtspAddress: {host}\nrtspTransports: [tcp]\nrtspAuthMethods: [{method}]\n{others}paths:\n  table:\n\
             authInternalUsers:\n- user: ann\n  pass: sesame\n  permissions: [{{action: publish}}, {{action: read}}]\n"
        );
        let start = |command: &mut Command| {
            let running = Running(command.stdin(Stdio::null()).stdout(Stdio::null()).spawn().unwrap());
            std::thread::sleep(Duration::from_secs(3));
            running
        };
        let _server = start(Command::new("mediamtx").arg(home.write("server.yml", config)));
        let address = |password: &str| format!("rtsp://ann:{password}@{host}/table");
        let mut camera = Command::new("ffmpeg");
        camera.args("-v error -re -loop 1 -framerate 5 -i".split(' ')).arg(in_repository(PICTURE));
        camera.args("-pix_fmt yuv420p -preset ultrafast -tune zerolatency -g 5 -rtsp_transport tcp -f rtsp".split(' '));
        let _camera = start(camera.arg(address("sesame")));
        let reports = home.run(["measure", &address("sesame"), "--once", "--json"]).json();
        assert!(reports[0]["figures"].as_array().unwrap().len() > 5);
        home.run(["measure", &address("wrong"), "--once"]).fails_saying(&["refused the name or password"]);
    }
}
