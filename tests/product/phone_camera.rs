//! A browser as the camera, through the whole program.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use reqwest::Method;
use serde_json::Value;

use crate::browser::{Browser, Http, PATIENCE, PHONE};
use crate::support::{Home, in_repository};

const PICTURE: &str = "fixtures/scenes/grid.jpg";
/// Puts the picture on its side, as turning the phone does.
const TURN: &str = "
    const video = document.querySelector('video');
    const canvas = Object.assign(document.createElement('canvas'), {width: video.videoHeight, height: video.videoWidth});
    const context = canvas.getContext('2d');
    context.setTransform(0, 1, -1, 0, canvas.width, 0);
    context.drawImage(video, 0, 0);
    video.srcObject = canvas.captureStream();
    setInterval(() => context.fillRect(0, 0, 1, 1), 100);";

struct Running {
    child: Child,
    reports: Receiver<String>,
    said: Receiver<String>,
}

fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}

impl Running {
    fn start(home: &Home, args: &[&str]) -> Self {
        let mut command = home.command();
        command.args(args).args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { reports: lines_of(child.stdout.take().unwrap()), said: lines_of(child.stderr.take().unwrap()), child }
    }

    #[track_caller]
    fn wait_for_line(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.said.recv_timeout(PATIENCE).ok());
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("it never said {words}"))
    }

    fn next_report(&self) -> Value {
        serde_json::from_str(&self.reports.recv_timeout(PATIENCE).unwrap()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Whether two reports have the same figures, with every distance between them within a millimetre.
fn agree(one: &Value, other: &Value) -> bool {
    let ranges = |report: &Value| -> Vec<f64> {
        let place = |figure: &Value| ["x_mm", "y_mm"].map(|axis| figure[axis].as_f64().unwrap());
        let places: Vec<_> = report["figures"].as_array().unwrap().iter().map(place).collect();
        places.iter().flat_map(|a| places.iter().map(move |b| (a[0] - b[0]).hypot(a[1] - b[1]))).collect()
    };
    let [one, other] = [one, other].map(ranges);
    one.len() > 1 && one.len() == other.len() && one.iter().zip(other).all(|(a, b)| (a - b).abs() < 1.0)
}

#[test]
fn a_video_in_a_browser_gives_the_ranges_that_the_file_gives() {
    let home = Home::new();
    let film = home.path("film.mjpeg");
    let game = in_repository("fixtures/scenes/game.mp4");
    let cut = ["-v", "error", "-i", &game, "-t", "5", "-r", "30", "-q:v", "3"];
    assert!(Command::new("ffmpeg").args(cut).arg(&film).status().unwrap().success());
    let mut unseen = home.run(["measure", "film.mjpeg", "--json"]).json();
    unseen.drain(1..unseen.len() - 1);
    assert!(!agree(&unseen[0], &unseen[1]), "a figure moves");

    let running = Running::start(&home, &["measure", "phone", "--json"]);
    let browser = Browser::start(PHONE, Some(&film));
    browser.open(&running.wait_for_line("https://127.0.0.1:"));
    // The film goes round and round.
    let began = Instant::now();
    while !unseen.is_empty() {
        assert!(began.elapsed() < PATIENCE, "never seen: {unseen:?}");
        let report = running.next_report();
        unseen.retain(|wanted| !agree(wanted, &report));
    }
    assert_eq!(browser.run("return document.querySelector('video').videoHeight"), 1080);
}

#[test]
fn a_reload_a_lock_a_call_lost_wifi_and_a_turn_are_each_reported_and_mend_themselves() {
    let home = Home::new();
    let film = home.write("still.mjpeg", std::fs::read(in_repository(PICTURE)).unwrap());
    let wanted = home.run(["measure", &in_repository(PICTURE), "--json"]).json().remove(0);
    let running = Running::start(&home, &["measure", "phone", "--json"]);
    let link = running.wait_for_line("https://");
    let browser = Browser::start(PHONE, Some(&film));
    browser.open(&link);
    assert!(agree(&running.next_report(), &wanted));
    browser.wait_until("document.querySelectorAll('.corner.found').length === 4");
    browser.look("camera");

    // A still table is soon sent only about once a second.
    browser.run("performance.clearResourceTimings()");
    browser.wait_until(
        "(sent => sent.at(-1)?.startTime - sent.at(-4)?.startTime > 2500)(performance.getEntriesByType('resource'))",
    );
    // One stall could pass for that, so it must also stay so.
    browser.run("performance.clearResourceTimings(); window.since = performance.now()");
    std::thread::sleep(Duration::from_secs(3));
    let rate =
        browser.run("return performance.getEntriesByType('resource').length * 1000 / (performance.now() - since)");
    assert!(rate.as_f64().unwrap() < 2.0, "a still table is sent {rate} times a second");

    let fake = |object: &str, property: &str, is_so: bool| {
        browser.run(&format!(
            "Object.defineProperty({object}, '{property}', {{value: {is_so}, configurable: true}});
             document.dispatchEvent(new Event('visibilitychange'));"
        ));
    };
    let mishaps: [(&dyn Fn(bool), &str); 4] = [
        (
            &|begins| {
                if begins {
                    browser.reload()
                }
            },
            "has left the camera's page",
        ),
        (&|is_so| fake("document", "hidden", is_so), "is locked"),
        (&|is_so| fake("document.querySelector('video').srcObject.getTracks()[0]", "muted", is_so), "by a call"),
        (&|is_so| browser.set_offline(is_so), "has stopped sending"),
    ];
    for (mishap, report) in mishaps {
        mishap(true);
        running.wait_for_line(report);
        mishap(false);
        running.wait_for_line("The camera is back.");
    }
    browser.run(TURN);
    running.wait_for_line("has turned");
    std::thread::sleep(Duration::from_secs(2));
    browser.wait_until("document.querySelectorAll('.corner.found').length === 4");
    assert!(running.reports.try_iter().all(|report| agree(&serde_json::from_str(&report).unwrap(), &wanted)));

    let log = std::fs::read_dir(home.path("state/tablesight")).into_iter().flatten();
    let secret = link.rsplit('/').nth(1).unwrap();
    assert!(log.flatten().all(|file| !std::fs::read_to_string(file.path()).unwrap().contains(secret)));
}

#[test]
fn the_camera_takes_only_whole_jpegs_within_its_limits_from_one_page_and_not_by_a_remotes_secret() {
    let home = Home::new();
    let running = Running::start(&home, &["referee", "phone", "--game", "starter", "--phones"]);
    let [remotes, camera] = ["http://", "https://"].map(|scheme| running.wait_for_line(scheme));
    let [remotes_secret, secret] = [&remotes, &camera].map(|link| link.rsplit('/').nth(1).unwrap());
    let http = Http::new();
    let get = |url: &str| http.send(Method::GET, url, "").0;
    assert_eq!([get(&camera), get(&remotes)], [200, 200]);
    assert_eq!(
        [get(&camera.replace(secret, remotes_secret)), get(&remotes.replace(remotes_secret, secret))],
        [404, 404]
    );

    let jpeg = std::fs::read(in_repository(PICTURE)).unwrap();
    let post = |page: u32, body: &[u8]| http.send(Method::POST, &format!("{camera}frame?page={page}&taken=1"), body).0;
    let mut vast = jpeg.clone();
    let size = memchr::memmem::find(&jpeg, &[0xFF, 0xC0]).unwrap() + 5;
    vast[size..size + 4].fill(0x70);
    assert_eq!([post(1, b"hello"), post(1, &jpeg[..jpeg.len() / 2]), post(1, &vast)], [400, 400, 413]);
    assert_eq!([post(1, &jpeg), post(2, &jpeg)], [200, 409]);
}

#[test]
fn a_picture_that_a_pause_overtook_does_not_keep_the_reloaded_page_out() {
    let home = Home::new();
    let running = Running::start(&home, &["measure", "phone"]);
    let camera = running.wait_for_line("https://");
    let (http, jpeg) = (Http::new(), std::fs::read(in_repository(PICTURE)).unwrap());
    let post = |what: &str, body: &[u8]| http.send(Method::POST, &format!("{camera}{what}"), body).0;
    assert_eq!(post("frame?page=1&taken=100", &jpeg), 200);
    assert_eq!(post("pause?page=1&at=250&why=hidden", b""), 204);
    assert_eq!(post("frame?page=1&taken=200", &jpeg), 200);
    assert_eq!(post("frame?page=2&taken=900", &jpeg), 200);
    running.wait_for_line("has left the camera's page");
    running.wait_for_line("The camera is back.");
}

#[test]
fn a_bug_report_about_a_phone_holds_no_secret() {
    let home = Home::new();
    let mut running = Running::start(&home, &["doctor", "phone", "-o", "report.zip"]);
    let link = running.wait_for_line("https://");
    let http = Http::new();
    http.send(Method::POST, &format!("{link}frame?page=1&taken=1"), std::fs::read(in_repository(PICTURE)).unwrap());
    assert!(running.child.wait().unwrap().success());
    let mut zip = zip::ZipArchive::new(std::fs::File::open(home.path("report.zip")).unwrap()).unwrap();
    let texts: Vec<_> =
        (0..zip.len()).map(|file| std::io::read_to_string(zip.by_index(file).unwrap()).unwrap()).collect();
    assert!(texts.concat().contains("phone") && !texts.concat().contains(link.rsplit('/').nth(1).unwrap()));
}
