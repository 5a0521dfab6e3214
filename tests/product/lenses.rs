//! `lens`, and what any command says of a source that it cannot read.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use opencv::core::{CV_8UC3, Mat, Scalar, Vector};

use crate::support::{Home, in_repository};

fn blank(extension: &str, width: i32, height: i32) -> Vec<u8> {
    let pixels = Mat::new_rows_cols_with_default(height, width, CV_8UC3, Scalar::all(99.0));
    let mut bytes = Vector::new();
    opencv::imgcodecs::imencode_def(extension, &pixels.unwrap(), &mut bytes).unwrap();
    bytes.into()
}

/// A phone on loopback that shows one picture, and its address.
fn phone(jpeg: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://ann:sesame@{}/shot.jpg", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            let _ = client.write_all(&[b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n", &jpeg[..]].concat());
        }
    });
    address
}

#[test]
fn show_gives_a_built_in_lens_by_name_or_from_its_file() {
    let home = Home::new();
    let named = home.run(["lens", "show", "webcam-78", "--json"]).json();
    assert_eq!(named, home.run(["lens", "show", &in_repository("calibration/webcam-78.yml"), "--json"]).json());
    assert_eq!([&named[0]["fx"], &named[0]["cy"], &named[0]["coefficients"][4]], [1360.2, 539.5, 0.0]);
}

#[test]
fn a_camera_s_lens_is_saved_listed_and_forgotten_without_its_password() {
    let home = Home::new();
    let address = phone(blank(".jpg", 320, 180));
    home.run(["lens", "use", "webcam-78", &address]).success();
    let listed = home.run(["lens", "list"]);
    assert!(listed.success().contains("shot.jpg  320 x 180") && !listed.stdout.contains("sesame"), "{listed:?}");
    home.run(["lens", "forget", "shot"]).success();
    assert!(home.run(["lens", "list"]).success().ends_with("none\n"));
    home.run(["lens", "use", "webcam-78", &phone(blank(".jpg", 320, 240))])
        .fails_saying(&["webcam-78", "another shape"]);
}

#[test]
fn calibrating_with_no_board_says_how_to_count_and_harms_no_file() {
    let home = Home::new();
    home.write("wall.png", blank(".png", 320, 240));
    home.run(["lens", "calibrate", "wall.png", "--chessboard", "7x5"]).fails_saying(&["no 7x5 chessboard", "inner"]);
    assert!(!home.path("lens.yml").exists());
    home.run(["lens", "calibrate", "wall.png", "-o", "wall.png"]).fails_saying(&["another name"]);
    home.write("notes.yml", "precious");
    home.run(["lens", "calibrate", "wall.png", "-o", "notes.yml"]).fails_saying(&["not a lens file"]);
    assert_eq!(home.run(["lens", "calibrate", "wall.png", "--chessboard", "9"]).code, Some(2));
}

#[test]
fn a_broken_file_gets_one_line_of_ours_and_none_from_a_library() {
    let home = Home::new();
    let half = |extension| (extension, blank(extension, 64, 48)[..60].to_vec());
    let video = (".mp4", b"\0\0\0\x18ftypisom\0\0\0\0isomavc1\0\0\x10\0mdat".to_vec());
    for (extension, bytes) in [half(".jpg"), half(".png"), half(".bmp"), half(".tif"), half(".ppm"), video] {
        let name = format!("broken{extension}");
        home.write(&name, bytes);
        let ran = home.run(["lens", "calibrate", &name]);
        ran.fails_saying(&[&name]);
        assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
    }
}
