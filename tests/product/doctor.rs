//! `doctor`: what it says, and what its report holds and leaves out.

use std::io::Read;
use std::net::TcpListener;

use crate::support::{Home, in_repository};

/// Each part's name and text.
fn parts(home: &Home) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(home.path("report.zip")).unwrap()).unwrap();
    let count = zip.len();
    let part = |index| {
        let mut part = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).unwrap();
        (part.enclosed_name().unwrap().display().to_string(), String::from_utf8_lossy(&bytes).into_owned())
    };
    (0..count).map(part).collect()
}

#[test]
fn a_report_has_the_calibration_and_the_timings_and_a_picture_only_if_asked() {
    let home = Home::new();
    let video = in_repository("fixtures/games/demo.mp4");
    assert!(home.run(["doctor", &video, "-o", "report.zip"]).success().contains("Fine:  The table is found."));
    let text = format!("{:?}", parts(&home));
    assert!(["range_error_mm", "libavcodec", "find the camera: "].iter().all(|words| text.contains(words)), "{text}");
    assert!(!text.contains("picture.png") && !text.contains("demo.mp4"));
    home.run(["doctor", &video, "-o", "report.zip", "--picture"]).success();
    assert!(parts(&home).iter().any(|(name, bytes)| name == "picture.png" && bytes.contains("PNG")));
    home.write("theirs.zip", "PK");
    home.run(["doctor", &video, "-o", "theirs.zip"]).fails_saying(&["theirs.zip", "--force"]);
}

#[test]
fn a_source_that_fails_is_explained_and_its_report_holds_no_password_or_name() {
    let home = Home::new();
    let phone = TcpListener::bind("127.0.0.1:0").unwrap();
    let camera = format!("http://ann:sesame@{}/video?pwd=sesame", phone.local_addr().unwrap());
    std::thread::spawn(move || phone.incoming().for_each(drop));
    let table = format!(
        "camera = '{camera}'\nstick = '9 in'\n[cameras.\"Matilda's iPhone\".locks]\nfocus = true\n\
         [[players.galactic-heroes.seats]]\nname = 'Matilda'\nsquad = 'Troopers'\nmembers = []\n"
    );
    std::fs::create_dir_all(home.path("config/tablesight")).unwrap();
    home.write("config/tablesight/table.toml", table);
    for (source, fault) in [(None, "sent no video"), (Some("Wilbur.mp4"), "Wilbur.mp4")] {
        let ran = home.run(["doctor", "-o", "report.zip"].into_iter().chain(source));
        assert!(ran.success().lines().any(|line| line.starts_with("Fault:") && line.contains(fault)), "{ran:?}");
        let text = format!("{:?}", parts(&home));
        assert!(text.contains("228.6 mm") && text.contains("sent no video"), "{text}");
        assert!(!["sesame", "Matilda", "Wilbur"].iter().any(|secret| text.contains(secret)), "{text}");
    }
}
