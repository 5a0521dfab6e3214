//! Signals, full disks and closed pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::time::Duration;

use libc::{SIGHUP, SIGINT, SIGTERM};

use tablesight_camera::{VideoReader, read_picture};

use crate::support::{Home, in_repository};

fn drafts(home: &Home) -> Vec<fs::DirEntry> {
    let entries = fs::read_dir(home.path("")).unwrap().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(".part")).collect()
}

/// Starts a command as a terminal would, and returns once its video has begun.
fn start_filming(home: &Home, args: &[&str]) -> Child {
    let mut command = home.command();
    command.args(args).stdout(Stdio::piped()).stderr(Stdio::null());
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
    let mut child = command.spawn().unwrap();
    while !drafts(home).iter().any(|draft| fs::read(draft.path()).is_ok_and(|bytes| bytes.starts_with(b"RIFF"))) {
        assert_eq!(child.try_wait().unwrap(), None, "{args:?} ended by itself");
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

fn send(child: &Child, signal: i32) {
    // SAFETY: it takes no pointers, and the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, signal) };
}

/// A camera on loopback that shows a table for ever, and its address.
fn camera() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/video", listener.local_addr().unwrap());
    let jpeg = fs::read(in_repository("fixtures/scenes/wide.jpg")).unwrap();
    let part = [b"--frame\r\nContent-Type: image/jpeg\r\n\r\n", &jpeg[..], b"\r\n"].concat();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            let _ =
                client.write_all(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n");
            while client.write_all(&part).is_ok() {
                std::thread::sleep(Duration::from_millis(100));
            }
        }
    });
    address
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn an_interrupted_export_leaves_the_old_files_and_no_draft() {
    let video = in_repository("fixtures/scenes/game.mp4");
    let recording = in_repository("fixtures/games/demo.rec");
    for (signal, args) in [
        (SIGINT, &["measure", &video, "--overlay", "old.avi", "--force"][..]),
        (SIGHUP, &["replay", &recording, "--overlay", "old.avi", "--force"]),
        (SIGTERM, &["simulate", "galactic-heroes", "--record", "old.rec", "--video", "old.avi", "--force"]),
    ] {
        let home = Home::new();
        let old = [home.write("old.avi", "old"), home.write("old.rec", "old")];
        let mut child = start_filming(&home, args);
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal), "{args:?}");
        assert!(old.iter().all(|path| fs::read(path).unwrap() == b"old") && drafts(&home).is_empty(), "{args:?}");
    }
}

#[test]
fn a_signal_ends_a_live_overlay_and_saves_it_even_when_sent_twice() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let home = Home::new();
        let mut child = start_filming(&home, &["measure", &camera(), "--json", "--overlay", "live.avi"]);
        let mut reports = BufReader::new(child.stdout.take().unwrap()).lines();
        reports.next().unwrap().unwrap();
        send(&child, signal);
        send(&child, signal);
        assert_eq!(child.wait().unwrap().code(), Some(0), "signal {signal}");
        assert!(VideoReader::open(&home.path("live.avi")).unwrap().read().unwrap().is_some());
        assert!(drafts(&home).is_empty());
    }
}

#[test]
fn a_full_disk_is_called_one() {
    let home = Home::new();
    let picture = in_repository("fixtures/scenes/wide.jpg");
    std::os::unix::fs::symlink("/dev/full", home.path("full.png")).unwrap();
    home.run(["measure", &picture, "--overlay", "full.png"]).fails_saying(&["full.png", "the disk is full"]);
}

#[test]
fn running_out_of_room_part_way_leaves_the_old_file_and_no_draft() {
    for name in ["old.png", "old.avi", "old.mp4"] {
        let home = Home::new();
        home.write(name, "old");
        let mut command = home.command();
        command.args(["measure", &in_repository("fixtures/scenes/wide.jpg"), "--force", "--overlay", name]);
        // SAFETY: `setrlimit` may be called between fork and exec, and its pointer outlives the call.
        unsafe {
            command.pre_exec(|| {
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 10_000, rlim_max: 10_000 });
                Ok(())
            });
        }
        let ran = command.output().unwrap();
        assert!(
            ran.status.code() == Some(1) && String::from_utf8_lossy(&ran.stderr).contains("another disk"),
            "{ran:?}"
        );
        assert!(fs::read(home.path(name)).unwrap() == b"old" && drafts(&home).is_empty(), "{name}");
    }
}

#[test]
fn a_closed_standard_error_changes_no_exit_status() {
    let home = Home::new();
    home.write("cut.rec", &fs::read(in_repository("fixtures/games/demo.rec")).unwrap()[..9000]);
    for (args, code) in [(["measure", "absent.jpg", "--json"], 1), (["replay", "cut.rec", "--json"], 0)] {
        assert_eq!(home.command().args(args).stderr(closed_pipe()).output().unwrap().status.code(), Some(code));
    }
}

#[test]
fn the_overlay_is_written_though_nobody_reads_the_reports() {
    let home = Home::new();
    let picture = in_repository("fixtures/scenes/wide.jpg");
    for (source, name) in [(picture, "file.png"), (camera(), "live.png")] {
        let mut command = home.command();
        command.args(["measure", &source, "--json", "--overlay", name]).stdout(closed_pipe());
        assert_eq!(command.status().unwrap().code(), Some(0));
        assert_eq!(read_picture(&home.path(name)).unwrap().size(), (1920, 1080));
    }
}
