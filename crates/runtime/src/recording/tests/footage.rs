//! The pictures beside the log.

use std::sync::Arc;

use opencv::core::{self, CV_8UC3, Mat, MatTraitConstManual, Scalar, Vector};
use opencv::imgcodecs;

use tablesight_frame::{Frame, Picture};
use tablesight_referee::Entry;

use super::crashes::wait_until;
use super::*;
use crate::recording::footage::path_beside;

/// A grey frame, which stands for its level.
fn frame(time_s: f64, level: f64) -> Frame {
    let grey = Mat::new_rows_cols_with_default(180, 320, CV_8UC3, Scalar::all(level)).unwrap();
    Frame { time_s, still: false, picture: Arc::new(Picture::from_bgr(grey)) }
}

fn level_at(footage: &mut Footage, time_s: f64) -> Option<f64> {
    let frame = footage.frame_at(time_s).unwrap()?;
    Some((core::mean_def(frame.picture.grey().unwrap()).unwrap()[0] / 10.0).round() * 10.0)
}

pub fn filming(path: &Path) -> Recorder {
    let mut recorder = Recorder::begin(race(1), Some(path));
    recorder.keep_footage(true);
    recorder
}

/// Shows a frame of the table for 0.6 s, which is longer than it is held back.
fn show(recorder: &mut Recorder, frame: &Frame) {
    recorder.frame(frame, Shows::Table);
    recorder.frame(&Frame { time_s: frame.time_s + 0.6, ..frame.clone() }, Shows::Table);
}

/// Waits for the frame to be stored, as a slow disk would drop it.
pub fn film(recorder: &mut Recorder, time_s: f64, level: f64) {
    let file = path_beside(recorder.path().unwrap());
    let size = || file.metadata().map_or(0, |about| about.len());
    let before = size();
    show(recorder, &frame(time_s, level));
    wait_until(|| size() > before);
}

fn log_a_press(recorder: &mut Recorder) {
    recorder.write(Record::Play(Entry::Choice(Command::UseTypedDice(true))));
}

fn open(path: &Path) -> Option<Footage> {
    Recording::open(path).unwrap().footage().unwrap()
}

#[test]
fn footage_is_kept_only_when_switched_on_and_lines_up_with_the_log() {
    let (_folder, path) = folder();
    let mut recorder = Recorder::begin(race(1), Some(&path));
    show(&mut recorder, &frame(500.0, 10.0));
    assert!(!path_beside(&path).exists());
    recorder.keep_footage(true);
    for second in 1..8 {
        film(&mut recorder, 510.0 + f64::from(second), f64::from(second) * 30.0);
        if second == 4 {
            log_a_press(&mut recorder);
        }
    }
    drop(recorder);
    let pressed_s = Recording::open(&path).unwrap().lines[0].time_s;
    let mut footage = open(&path).unwrap();
    let levels = [pressed_s + 1.9, pressed_s - 0.6, pressed_s - 0.7, 1.0].map(|time_s| level_at(&mut footage, time_s));
    assert_eq!(levels, [Some(180.0), Some(120.0), Some(90.0), None]);
}

#[test]
fn footage_cut_anywhere_loses_only_the_torn_frame_and_can_be_added_to() {
    let (_folder, path) = folder();
    let mut recorder = filming(&path);
    for second in [0.0, 2.0, 4.0] {
        film(&mut recorder, second, 50.0);
    }
    log_a_press(&mut recorder);
    drop(recorder);
    let bytes = std::fs::read(path_beside(&path)).unwrap();
    let recording = Recording::open(&path).unwrap();
    let first_s = open(&path).unwrap().span_s().0;
    for cut in (0..bytes.len()).step_by(7) {
        std::fs::write(path_beside(&path), &bytes[..cut]).unwrap();
        let frames =
            recording.footage().unwrap().map_or(0.0, |footage| (footage.span_s().1.unwrap() - first_s) / 2.0 + 1.0);
        assert_eq!(frames.round() as usize, cut * 3 / bytes.len(), "cut at {cut}");
    }
    let (mut recorder, _) = Recorder::reopen(&path).unwrap();
    recorder.keep_footage(true);
    film(&mut recorder, 0.0, 200.0);
    drop(recorder);
    let mut footage = open(&path).unwrap();
    let last_s = footage.span_s().1.unwrap();
    assert_eq!([first_s + 2.0, last_s].map(|time_s| level_at(&mut footage, time_s)), [Some(50.0), Some(200.0)]);
}

#[test]
fn what_the_camera_saw_just_before_the_table_was_missed_is_never_stored() {
    const ROOM: f64 = 200.0;
    let (_folder, path) = folder();
    let mut recorder = filming(&path);
    film(&mut recorder, 0.0, 50.0);
    for tenth in 7..30 {
        // The table is missed 0.4 s late.
        recorder.frame(&frame(f64::from(tenth) / 10.0, ROOM), if tenth < 11 { Shows::Table } else { Shows::Room });
    }
    film(&mut recorder, 3.0, 100.0);
    // Nor is it known what the last frames of all show.
    recorder.frame(&frame(3.7, ROOM), Shows::Table);
    drop(recorder);
    let mut footage = open(&path).unwrap();
    let mut levels: Vec<_> = (0..600).filter_map(|step| level_at(&mut footage, f64::from(step) / 20.0)).collect();
    levels.dedup();
    assert_eq!(levels, [50.0, 100.0]);
}

#[test]
fn a_cameras_exif_comments_and_extra_pictures_stay_out_and_its_pixels_stay_the_same() {
    let segment =
        |marker: u8, text: &[u8]| [&[0xFF, marker], &(text.len() as u16 + 2).to_be_bytes()[..], text].concat();
    let mut noise = Mat::new_rows_cols_with_default(180, 320, CV_8UC3, Scalar::all(0.0)).unwrap();
    core::randu(&mut noise, &Scalar::all(0.0), &Scalar::all(255.0)).unwrap();
    for option in [imgcodecs::IMWRITE_JPEG_PROGRESSIVE, imgcodecs::IMWRITE_JPEG_RST_INTERVAL] {
        let mut plain = Vector::new();
        imgcodecs::imencode(".jpg", &noise, &mut plain, &Vector::from_slice(&[option, 1])).unwrap();
        let plain = Vec::from(plain);
        let last_scan = memchr::memmem::rfind(&plain, b"\xFF\xDA").unwrap();
        let jpeg = [
            &plain[..2],
            &segment(0xE1, b"Exif\0\0private GPS \xFF\xD8 private thumbnail \xFF\xD9"),
            &segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0private"),
            &segment(0xEE, b"Adobe, and more that is private"),
            &plain[2..last_scan],
            &segment(0xFE, b"a private comment"),
            &segment(0xED, b"private IPTC"),
            &plain[last_scan..],
            b"a private trailer",
        ];
        let picture = Arc::new(Picture::from_jpeg(jpeg.concat(), 320, 180));
        let (_folder, path) = folder();
        let mut recorder = filming(&path);
        show(&mut recorder, &Frame { time_s: 0.0, still: false, picture: picture.clone() });
        drop(recorder);
        assert_eq!(memchr::memmem::find(&std::fs::read(path_beside(&path)).unwrap(), b"private"), None);
        let mut footage = open(&path).unwrap();
        let stored = footage.frame_at(footage.span_s().0).unwrap().unwrap().picture;
        assert!(stored.colour().unwrap().data_bytes().unwrap() == picture.colour().unwrap().data_bytes().unwrap());
    }
}

#[test]
fn pictures_that_cannot_be_encoded_are_reported_until_one_can() {
    let (_folder, path) = folder();
    let mut recorder = filming(&path);
    let picture = Arc::new(Picture::from_jpeg(b"\xFF\xD8\xFF".into(), 320, 180));
    show(&mut recorder, &Frame { time_s: 0.0, still: false, picture });
    wait_until(|| recorder.trouble().is_some_and(|trouble| trouble.contains("cannot be encoded")));
    film(&mut recorder, 2.0, 50.0);
    wait_until(|| recorder.trouble().is_none());
}
