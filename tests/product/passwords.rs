//! No command prints a camera's password, wherever the address is put.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};

use crate::support::{Home, in_repository};

/// A camera on loopback that shows a table to `ann:sesame`.
fn camera() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let picture = std::fs::read(in_repository("fixtures/scenes/grid.jpg")).unwrap();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let _ = if head.iter().any(|line| line == "Authorization: Basic YW5uOnNlc2FtZQ==") {
                client.write_all(&[b"HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n", &picture[..]].concat())
            } else {
                client.write_all(b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm=\"camera\"\r\n\r\n")
            };
        }
    });
    address
}

#[test]
fn no_command_repeats_a_password() {
    let home = Home::new();
    let host = camera();
    let addresses =
        [format!("http://bob:sesame@{host}/video"), format!("bob:sesame@{host}"), format!("{host}/v?pwd=se@sesame")];
    for command in [
        "@",
        "--@",
        "measure @",
        "measure @ @",
        "measure @ --game @",
        "measure --game=@ camera:none",
        "measure camera:none --lens @",
        "measure camera:none --stick @",
        "play --game @",
        "replay @",
        "detect @",
        "advise @",
        "simulate loot --with @",
        "convert @",
        "kit -o@",
        "lens show @",
        "lens forget @",
        "lens use webcam-78 @",
        "lens calibrate @",
    ] {
        for address in &addresses {
            let ran = home.run(command.split(' ').map(|word| word.replace('@', address)));
            assert!(matches!(ran.code, Some(1 | 2)) && !format!("{ran:?}").contains("sesame"), "{command}: {ran:?}");
        }
    }
}

#[test]
fn a_source_keeps_its_password_and_needs_no_http_and_no_proxy_is_used() {
    let home = Home::new();
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = home.command();
    command
        .env("http_proxy", format!("http://{}", proxy.local_addr().unwrap()))
        .env_remove("no_proxy")
        .env_remove("NO_PROXY");
    let output = command.args(["measure", &format!("ann:sesame@{}/video", camera()), "--once"]).output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("Hero"), "{output:?}");
}

#[cfg(unix)]
#[test]
fn a_file_whose_name_looks_like_a_login_opens() {
    let home = Home::new();
    home.write("ann:table@home", std::fs::read(in_repository("fixtures/scenes/grid.jpg")).unwrap());
    home.run(["measure", "ann:table@home", "--overlay", "12:30@home.png"]).success();
    assert!(home.run(["detect", "12:30@home.png"]).success().contains("Tag"));
}
