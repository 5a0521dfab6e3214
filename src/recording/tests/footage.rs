//! The pictures beside the log.

use std::sync::Arc;

use opencv::core::{self, CV_8UC3, Mat, MatTraitConstManual, Rect, Scalar, Vector};
use opencv::{imgcodecs, imgproc};

use super::crashes::wait_until;
use super::*;
use crate::filming::{FRAMES_PER_SECOND, Filmed};
use crate::games::{Generator, Purpose, Simulation, Strength};
use crate::playback::{Rerun, looks};
use crate::recording::footage::path_beside;
use crate::source::virtual_table::Look;
use crate::source::{Frame, Picture};
use crate::vision::{Eye, EyeSettings};

/// A grey frame, which stands for its level.
fn frame(time_s: f64, level: f64) -> Frame {
    let grey = Mat::new_rows_cols_with_default(180, 320, CV_8UC3, Scalar::all(level)).unwrap();
    Frame { time_s, still: false, picture: Arc::new(Picture::from_bgr(grey)) }
}

fn level_at(footage: &mut Footage, time_s: f64) -> Option<f64> {
    let frame = footage.frame_at(time_s).unwrap()?;
    Some((core::mean_def(frame.picture.grey().unwrap()).unwrap()[0] / 10.0).round() * 10.0)
}

pub fn filming(mut sitting: Sitting) -> Sitting {
    sitting.keep_footage(true);
    sitting.set_table_in_view(true);
    sitting
}

/// Shows a frame for 0.6 s, which is longer than it is held back.
fn show(sitting: &mut Sitting, frame: &Frame) {
    sitting.frame(frame);
    sitting.frame(&Frame { time_s: frame.time_s + 0.6, ..frame.clone() });
}

/// Waits for the frame to be stored, as a slow disk would drop it.
pub fn film(sitting: &mut Sitting, time_s: f64, level: f64) {
    let file = path_beside(sitting.path().unwrap());
    let size = || file.metadata().map_or(0, |about| about.len());
    let before = size();
    show(sitting, &frame(time_s, level));
    wait_until(|| size() > before);
}

fn open(path: &Path) -> Option<Footage> {
    Footage::of(&Recording::open(path).unwrap()).unwrap()
}

#[test]
fn footage_is_kept_only_when_switched_on_and_lines_up_with_the_log() {
    let (_folder, path) = folder();
    let mut sitting = Sitting::begin(&path, track(1)).unwrap();
    sitting.set_table_in_view(true);
    show(&mut sitting, &frame(500.0, 10.0));
    assert!(!path_beside(&path).exists());
    sitting.keep_footage(true);
    for second in 1..8 {
        film(&mut sitting, 510.0 + f64::from(second), f64::from(second) * 30.0);
        play(&mut sitting, usize::from(second == 4));
    }
    drop(sitting);
    let (pressed_s, mut footage) = (Recording::open(&path).unwrap().lines[0].time_s, open(&path).unwrap());
    let levels = [pressed_s + 1.9, pressed_s - 0.6, pressed_s - 0.7, 1.0].map(|time_s| level_at(&mut footage, time_s));
    assert_eq!(levels, [Some(180.0), Some(120.0), Some(90.0), None]);
}

#[test]
fn footage_cut_anywhere_loses_only_the_torn_frame_and_can_be_added_to() {
    let (_folder, path) = folder();
    let mut sitting = filming(Sitting::begin(&path, track(1)).unwrap());
    [0.0, 2.0, 4.0].into_iter().for_each(|second| film(&mut sitting, second, 50.0));
    play(&mut sitting, 1);
    drop(sitting);
    let (bytes, recording) = (std::fs::read(path_beside(&path)).unwrap(), Recording::open(&path).unwrap());
    let first_s = open(&path).unwrap().span_s().0;
    for cut in (0..bytes.len()).step_by(7) {
        std::fs::write(path_beside(&path), &bytes[..cut]).unwrap();
        let frames =
            Footage::of(&recording).unwrap().map_or(0.0, |footage| (footage.span_s().1.unwrap() - first_s) / 2.0 + 1.0);
        assert_eq!(frames.round() as usize, cut * 3 / bytes.len(), "cut at {cut}");
    }
    let mut sitting = filming(Sitting::resume(&path).unwrap());
    film(&mut sitting, 0.0, 200.0);
    drop(sitting);
    let mut footage = open(&path).unwrap();
    let last_s = footage.span_s().1.unwrap();
    assert_eq!([first_s + 2.0, last_s].map(|time_s| level_at(&mut footage, time_s)), [Some(50.0), Some(200.0)]);
}

#[test]
fn a_scan_freezes_the_footage() {
    let (_folder, path) = folder();
    let file = r#"rules = "galactic-heroes"
        player = [{ hero = [{ figure = 1, scout = true, at = [100, 100] }] }, { hero = [{ figure = 2, at = [900, 600] }] }]
        token = [{ at = [200, 100] }]"#;
    let start = Start::of(registry::read(file, &[], Purpose::Advise).unwrap(), 1);
    let mut sitting = filming(Sitting::begin(&path, start).unwrap());
    film(&mut sitting, 0.0, 50.0);
    sitting.command(Command::Verdict(0));
    let scan = sitting.view().buttons.iter().find(|button| button.label.contains("Scan")).unwrap();
    sitting.command(scan.command.clone());
    film(&mut sitting, 1.5, 150.0);
    sitting.command(Command::GoOn);
    film(&mut sitting, 3.0, 250.0);
    drop(sitting);
    let mut footage = open(&path).unwrap();
    let first_s = footage.span_s().0;
    assert_eq!([1.6, 3.1].map(|after_s| level_at(&mut footage, first_s + after_s)), [Some(50.0), Some(250.0)]);
}

#[test]
fn what_the_camera_saw_just_before_the_table_was_missed_is_never_stored() {
    const ROOM: f64 = 200.0;
    let (_folder, path) = folder();
    let mut sitting = filming(Sitting::begin(&path, track(1)).unwrap());
    film(&mut sitting, 0.0, 50.0);
    for tenth in 7..30 {
        // The table is missed 0.4 s late.
        sitting.set_table_in_view(tenth < 11);
        sitting.frame(&frame(f64::from(tenth) / 10.0, ROOM));
    }
    sitting.set_table_in_view(true);
    film(&mut sitting, 3.0, 100.0);
    // Nor is it known what the last frames of all show.
    sitting.frame(&frame(3.7, ROOM));
    drop(sitting);
    let mut footage = open(&path).unwrap();
    let mut levels: Vec<_> = (0..600).filter_map(|step| level_at(&mut footage, f64::from(step) / 20.0)).collect();
    levels.dedup();
    assert_eq!(levels, [50.0, 100.0]);
}

const ROOM_RED: Scalar = Scalar::new(0.0, 0.0, 255.0, 0.0);

/// The picture from a camera that has been turned this share of its width towards a red room.
fn turned(frame: &Frame, share: f64) -> Frame {
    let (width, height) = frame.picture.size();
    let shift = Mat::from_slice_2d(&[[1.0, 0.0, share * f64::from(width)], [0.0, 1.0, 0.0]]).unwrap();
    let size = core::Size::new(width as i32, height as i32);
    let mut picture = Mat::default();
    let (colour, flags) = (frame.picture.colour().unwrap(), imgproc::INTER_NEAREST);
    imgproc::warp_affine(colour, &mut picture, &shift, size, flags, core::BORDER_CONSTANT, ROOM_RED).unwrap();
    Frame { picture: Arc::new(Picture::from_bgr(picture)), ..frame.clone() }
}

fn shows_the_room(frame: &Frame) -> bool {
    let edge = Mat::roi(frame.picture.colour().unwrap(), Rect::new(0, 0, 16, 400)).unwrap();
    let mean = core::mean_def(&edge).unwrap();
    mean[2] > 200.0 && mean[1] < 60.0
}

#[test]
fn a_camera_turned_to_the_room_films_none_of_it_and_the_game_is_rerun_across_the_gap() {
    let setup = registry::read(include_str!("../../../fixtures/games/small.toml"), &[], Purpose::Play).unwrap();
    let simulation = Simulation::new(&setup, &[Strength::Best; 2], Generator::seeded(6)).unwrap();
    let Filmed { recording: planned, mut film } = Filmed::through(simulation, Look::WEBCAM).unwrap();
    let (_folder, path) = folder();
    let mut sitting = Sitting::begin(&path, planned.header.start.clone()).unwrap().following(Script::of(&planned));
    sitting.keep_footage(true);
    // It is turned away for the whole of the second move, which is longer than a picture is held in replay.
    let rests = film.rests();
    let (away_s, back_s, end_s) = (rests[1].to_s - 0.5, rests[2].from_s + 1.0, rests[5].to_s);
    let mut eye = Eye::new(EyeSettings::default()).unwrap();
    for frame in film.frames(FRAMES_PER_SECOND).map(Result::unwrap).take_while(|frame| frame.time_s < end_s) {
        let share = (frame.time_s - away_s).min(back_s - frame.time_s) * 3.0;
        let frame = if share > 0.0 { turned(&frame, share) } else { frame };
        assert!(share < 0.1 || shows_the_room(&frame));
        let changed = eye.look(&frame).unwrap();
        sitting.set_table_in_view(eye.sight().table_in_view);
        sitting.frame(&frame);
        if changed {
            sitting.see(&eye.sight().table, eye.sight().camera.as_ref());
        }
    }
    drop(sitting);

    let recording = Recording::open(&path).unwrap();
    let mut footage = open(&path).unwrap();
    let frames: Vec<_> = looks(&mut footage)
        .map(|frame| frame.map(|frame| (frame.time_s, shows_the_room(&frame))))
        .collect::<Result<_, _>>()
        .unwrap();
    assert!(frames.iter().all(|(_, shows_the_room)| !shows_the_room));
    assert!(frames.windows(2).any(|pair| pair[1].0 - pair[0].0 > 0.15), "there is no gap");
    let rerun = Rerun::of(&recording, looks(&mut footage), Default::default()).unwrap();
    assert_eq!(rerun.differences, []);
    assert_eq!(rerun.matched, rerun.logged);
    let is_later_play =
        |line: &Line| line.time_s > back_s && matches!(&line.record, Record::Play(entry) if entry.is_beat());
    assert!(recording.lines.iter().any(is_later_play));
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
        let mut sitting = filming(Sitting::begin(&path, track(1)).unwrap());
        show(&mut sitting, &Frame { time_s: 0.0, still: false, picture: picture.clone() });
        drop(sitting);
        assert_eq!(memchr::memmem::find(&std::fs::read(path_beside(&path)).unwrap(), b"private"), None);
        let mut footage = open(&path).unwrap();
        let stored = footage.frame_at(footage.span_s().0).unwrap().unwrap().picture;
        assert!(stored.colour().unwrap().data_bytes().unwrap() == picture.colour().unwrap().data_bytes().unwrap());
    }
}

#[test]
fn pictures_that_cannot_be_encoded_are_reported_until_one_can() {
    let (_folder, path) = folder();
    let mut sitting = filming(Sitting::begin(&path, track(1)).unwrap());
    let picture = Arc::new(Picture::from_jpeg(b"\xFF\xD8\xFF".into(), 320, 180));
    show(&mut sitting, &Frame { time_s: 0.0, still: false, picture });
    wait_until(|| sitting.trouble().is_some_and(|trouble| trouble.contains("cannot be encoded")));
    film(&mut sitting, 2.0, 50.0);
    wait_until(|| sitting.trouble().is_none());
}
