//! Files of every kind, whole and broken, and what other tests of sources share.

mod photographs;
mod videos;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use opencv::core::{self, CV_8UC3, CV_16UC1, Mat, MatTraitConst, MatTraitManual, Rect, Scalar, Vector};
use opencv::{imgcodecs, imgproc};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};
use tempfile::TempDir;

use tablesight_frame::{Frame, Picture};
use tablesight_output::{VideoWriter, write_picture};

use crate::*;

pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = cases * std::env::var("TABLESIGHT_FUZZ").map_or(1, |times| times.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

/// "frame", "recovered", "end", or the sentence of a trouble.
pub async fn next_word(frames: &mut Frames) -> String {
    match tokio::time::timeout(Duration::from_secs(30), frames.next()).await.unwrap().transpose().unwrap() {
        Some(SourceEvent::Frame(_)) => "frame".into(),
        Some(SourceEvent::Trouble(sentence)) => sentence,
        Some(SourceEvent::Recovered) => "recovered".into(),
        None => "end".into(),
    }
}

fn flat(width: i32, height: i32, level: f64) -> Mat {
    Mat::new_rows_cols_with_default(height, width, CV_8UC3, Scalar::all(level)).unwrap()
}

fn encoded(extension: &str, pixels: &Mat) -> Vec<u8> {
    let mut bytes = Vector::new();
    imgcodecs::imencode_def(extension, pixels, &mut bytes).unwrap();
    bytes.into()
}

/// A JPEG of noise.
pub fn jpeg_of(width: i32, height: i32, seed: u64) -> Vec<u8> {
    let mut pixels = flat(width, height, 0.0);
    rand_chacha::ChaCha8Rng::seed_from_u64(seed).fill_bytes(pixels.data_bytes_mut().unwrap());
    encoded(".jpg", &pixels)
}

/// 64 x 48, with its top left corner white.
fn marked(level: f64) -> Mat {
    let mut pixels = flat(64, 48, level);
    imgproc::rectangle(&mut pixels, Rect::new(0, 0, 16, 16), Scalar::all(255.0), -1, imgproc::LINE_8, 0).unwrap();
    pixels
}

fn level(picture: &Picture, x: i32, y: i32) -> f64 {
    f64::from(*picture.grey().unwrap().at_2d::<u8>(y, x).unwrap())
}

fn saved(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    fs::write(folder.path().join(name), bytes).unwrap();
    folder.path().join(name)
}

/// Runs the `ffmpeg` program in a folder, and gives the file that the last word names.
fn ffmpeg(folder: &TempDir, words: &str) -> PathBuf {
    let mut command = std::process::Command::new("ffmpeg");
    command.current_dir(folder).args(["-v", "error", "-nostdin", "-y"]).args(words.split(' '));
    let ran = command.output().expect("these tests need ffmpeg, which `./run test` installs");
    assert!(ran.status.success(), "{words}: {}", String::from_utf8_lossy(&ran.stderr));
    folder.path().join(words.rsplit(' ').next().unwrap())
}

/// Three seconds at 20 frames a second. Frame n is 4n bright.
fn film(folder: &TempDir, name: &str) -> PathBuf {
    let path = folder.path().join(name);
    let mut writer = VideoWriter::create(&path, 20.0, (64, 48)).unwrap();
    for number in 0..60 {
        writer.write(&marked(4.0 * f64::from(number))).unwrap();
    }
    writer.finish().unwrap();
    path
}

async fn frames_of(source: Source, options: SourceOptions, most: usize) -> Vec<Frame> {
    let mut frames = open(&source, options).await.unwrap();
    let mut all = Vec::new();
    while all.len() < most
        && let Some(arrival) = frames.next().await
    {
        let SourceEvent::Frame(frame) = arrival.unwrap() else { panic!("trouble in {source}") };
        all.push(frame);
    }
    all
}

/// Each frame's time in twentieths of a second.
fn ticks(frames: &[Frame]) -> Vec<i32> {
    frames.iter().map(|frame| (frame.time_s * 20.0).round() as i32).collect()
}

async fn refusal(path: &Path) -> String {
    format!("{:#}", open(&Source::Path(path.into()), SourceOptions::default()).await.err().unwrap())
}

#[tokio::test]
async fn a_video_gives_every_frame_at_its_own_time() {
    let folder = TempDir::new().unwrap();
    for name in ["a.mp4", "b: Tisch 100%.AVI", "c.mkv"] {
        let frames = frames_of(Source::Path(film(&folder, name)), SourceOptions::default(), 99).await;
        assert_eq!(ticks(&frames), Vec::from_iter(0..60), "{name}");
        assert!((level(&frames[30].picture, 40, 40) - 120.0).abs() < 6.0 && !frames[30].still);
    }
}

#[tokio::test]
async fn a_thinned_video_keeps_its_last_frame() {
    let folder = TempDir::new().unwrap();
    let source = Source::Embedded { name: "demo", bytes: fs::read(film(&folder, "a.mp4")).unwrap().leak() };
    let frames = frames_of(source, SourceOptions { per_second: Some(2.0), ..SourceOptions::default() }, 99).await;
    assert_eq!(ticks(&frames), [0, 10, 20, 30, 40, 50, 59]);
}

#[tokio::test]
async fn real_time_never_runs_ahead_of_the_clock() {
    let folder = TempDir::new().unwrap();
    let source = Source::Path(film(&folder, "a.avi"));
    let began = std::time::Instant::now();
    let frames = frames_of(source, SourceOptions { real_time: true, ..SourceOptions::default() }, 8).await;
    assert!(began.elapsed().as_secs_f64() >= frames[7].time_s);
}

#[test]
fn seeking_lands_on_the_frame_that_shows_then() {
    let folder = TempDir::new().unwrap();
    for name in ["a.mp4", "b.avi", "c.mkv"] {
        let mut reader = VideoReader::open(&film(&folder, name)).unwrap();
        assert_eq!(reader.timing(), Timing { frame_rate: Some(20.0), duration_s: Some(3.0) });
        for (time_s, number) in [(2.02, 40), (0.5, 10), (0.5, 10), (0.74, 14), (2.95, 59), (0.0, 0), (2.9, 58)] {
            reader.seek(time_s).unwrap();
            let frame = reader.read().unwrap().unwrap();
            assert!((level(&frame.picture, 40, 40) - 4.0 * f64::from(number)).abs() < 6.0, "{name} {time_s}");
            assert_eq!(ticks(&[frame]), [number], "{name} {time_s}");
        }
        reader.seek(9.0).unwrap();
        assert!(reader.read().unwrap().is_none());
    }
}

#[tokio::test]
async fn a_video_cut_short_plays_what_it_has_and_says_so() {
    let folder = TempDir::new().unwrap();
    let bytes = fs::read(film(&folder, "a.mkv")).unwrap();
    let cut = saved(&folder, "cut.mkv", &bytes[..bytes.len() * 2 / 3]);
    let mut frames = open(&Source::Path(cut), SourceOptions::default()).await.unwrap();
    let mut word = next_word(&mut frames).await;
    while word == "frame" {
        word = next_word(&mut frames).await;
    }
    assert!(word.contains("of its 3 seconds"), "{word}");
}

#[test]
fn pictures_are_known_by_content_and_turned_by_exif() {
    let folder = TempDir::new().unwrap();
    let deep = Mat::new_rows_cols_with_default(8, 8, CV_16UC1, Scalar::all(f64::from(0x8000))).unwrap();
    assert_eq!(level(&read_picture(&saved(&folder, "deep.jpg", encoded(".png", &deep))).unwrap(), 4, 4), 128.0);

    let exif = b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = encoded(".jpg", &marked(0.0));
    let picture = read_picture(&saved(&folder, "turned", [&jpeg[..2], exif, &jpeg[2..]].concat())).unwrap();
    assert_eq!(picture.size(), (48, 64));
    assert!(level(&picture, 42, 5) > 240.0);

    let extended = b"WEBPVP8X\x0A\0\0\0\x08\0\0\0\x3F\0\0\x2F\0\0";
    let webp = [extended, &encoded(".webp", &marked(0.0))[12..], b"EXIF\x1A\0\0\0", &exif[10..]].concat();
    let webp = [&b"RIFF"[..], &(webp.len() as u32).to_le_bytes(), &webp].concat();
    let picture = read_picture(&saved(&folder, "turned", webp)).unwrap();
    assert!(picture.size() == (48, 64) && level(&picture, 42, 5) > 240.0);

    let copy = folder.path().join("copy.PNG");
    write_picture(&copy, &marked(9.0)).unwrap();
    assert_eq!(core::norm2_def(read_picture(&copy).unwrap().colour().unwrap(), &marked(9.0)).unwrap(), 0.0);
}

#[tokio::test]
async fn jpegs_in_a_row_are_a_video_but_a_photograph_with_an_attachment_is_not() {
    let folder = TempDir::new().unwrap();
    for (name, count, frames) in [("bare.mjpeg", 5, 5), ("hdr.jpg", 2, 1)] {
        let path = saved(&folder, name, jpeg_of(64, 48, 1).repeat(count));
        assert_eq!(frames_of(Source::Path(path), SourceOptions::default(), 99).await.len(), frames);
    }
}

#[tokio::test]
async fn each_bad_file_is_named_with_its_cause() {
    let folder = TempDir::new().unwrap();
    let jpeg = jpeg_of(64, 48, 1);
    let png = encoded(".png", &marked(0.0));
    let huge = [&png[..16], &30_000_u32.to_be_bytes(), &30_000_u32.to_be_bytes(), &png[24..]].concat();
    for (name, bytes, cause) in [
        ("empty.mp4", &b""[..], "is empty"),
        ("notes.jpg", b"not a picture", "not a picture or video"),
        ("notes.txt", "a line of text\n".repeat(999).as_bytes(), "not a picture or video"),
        ("noise.mp4", &jpeg[700..], "not a picture or video"),
        ("half.jpg", &jpeg[..jpeg.len() / 2], "cut short"),
        ("half.png", &png[..png.len() / 2], "cut short"),
        ("huge.png", &huge, "30000 x 30000"),
        ("phone.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic\0\0\0\0", "damaged"),
    ] {
        let message = refusal(&saved(&folder, name, bytes)).await;
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    assert!(refusal(&folder.path().join("absent.mp4")).await.contains("absent.mp4 does not exist"));
    assert!(refusal(TempDir::new().unwrap().path()).await.contains("holds no pictures"));
}

#[tokio::test]
async fn a_folder_plays_in_counting_order_and_reports_what_it_skips() {
    let folder = TempDir::new().unwrap();
    for (name, level) in [("shot-10.png", 10.0), ("Shot-9.PNG", 9.0), ("shot-011", 11.0), ("._shot-9.png", 0.0)] {
        saved(&folder, name, encoded(".png", &flat(8, 8, level)));
    }
    saved(&folder, "board.json", "{}");
    let source = Source::Path(folder.path().into());
    let frames = frames_of(source.clone(), SourceOptions::default(), 9).await;
    assert_eq!(frames.iter().map(|frame| level(&frame.picture, 0, 0)).collect::<Vec<_>>(), [9.0, 10.0, 11.0]);
    assert!(frames.iter().all(|frame| frame.still));

    saved(&folder, "shot-1.jpg", "broken");
    let mut frames = open(&source, SourceOptions::default()).await.unwrap();
    assert!(next_word(&mut frames).await.contains("shot-1.jpg"));
    assert_eq!([next_word(&mut frames).await, next_word(&mut frames).await], ["recovered", "frame"]);
}

#[tokio::test]
async fn a_live_source_drops_stale_frames_but_no_news() {
    let (mut feed, mut frames) = Frames::live("test");
    let picture = std::sync::Arc::new(Picture::from_bgr(marked(0.0)));
    feed.trouble("Gone.".into());
    for time_s in 0..999 {
        feed.frame(Frame { time_s: time_s.into(), still: false, picture: picture.clone() });
    }
    let (abandoned, _) = Frames::live("abandoned");
    assert!(abandoned.is_closed() && !feed.is_closed());
    drop(feed);
    assert_eq!([next_word(&mut frames).await, next_word(&mut frames).await], ["Gone.", "recovered"]);
    assert!(matches!(frames.next().await, Some(Ok(SourceEvent::Frame(frame))) if frame.time_s == 998.0));
    assert_eq!(next_word(&mut frames).await, "end");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_jpeg_is_whole_only_with_its_last_byte(cut in 0..9999_usize, tail: Vec<u8>) {
        let bytes = jpeg_of(32, 16, 1);
        prop_assert_eq!(jpeg::measure(&bytes[..cut % bytes.len()]), Err(jpeg::NotWhole::Unfinished));
        let whole = jpeg::Whole { length: bytes.len(), width: 32, height: 16 };
        prop_assert_eq!(jpeg::measure(&[bytes, tail].concat()), Ok(whole));
    }

    #[test]
    fn a_damaged_picture_is_read_or_named(kind in 0..5_usize, changes in prop::collection::vec((0..400_usize, 0..=255_u8), 1..6)) {
        let mut bytes = encoded([".jpg", ".png", ".bmp", ".webp", ".tif"][kind], &marked(50.0));
        let length = bytes.len();
        for (at, byte) in changes {
            bytes[at % length] = byte;
        }
        let folder = TempDir::new().unwrap();
        if let Err(error) = read_picture(&saved(&folder, "damaged", bytes)) {
            prop_assert!(error.to_string().contains("damaged is"), "{error}");
        }
    }

    #[test]
    fn no_argument_shows_its_password(password in "[ -~]{0,12}", scheme in "https?|rtsp|ftp") {
        let source: Source = format!("{scheme}://ann:<{password}>@cam.local/video").parse().unwrap();
        prop_assert_eq!(source.to_string(), format!("{scheme}://cam.local/video"));
    }
}
