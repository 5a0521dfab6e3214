//! The pictures beside the log.

use std::sync::Arc;

use opencv::core::{self, CV_8UC3, Mat, Scalar};

use super::crashes::wait_until;
use super::*;
use crate::games::Purpose;
use crate::recording::footage::path_beside;
use crate::source::{Frame, Picture};

/// A grey frame, which stands for its level.
fn frame(time_s: f64, level: f64) -> Frame {
    let grey = Mat::new_rows_cols_with_default(180, 320, CV_8UC3, Scalar::all(level)).unwrap();
    Frame { time_s, still: false, picture: Arc::new(Picture::from_bgr(grey)) }
}

fn level_at(footage: &mut Footage, time_s: f64) -> Option<f64> {
    let frame = footage.frame_at(time_s).unwrap()?;
    Some((core::mean_def(frame.picture.grey().unwrap()).unwrap()[0] / 10.0).round() * 10.0)
}

/// Waits for the frame to be stored, as a slow disk would drop it.
fn film(sitting: &mut Sitting, time_s: f64, level: f64) {
    let file = path_beside(sitting.path().unwrap());
    let size = || file.metadata().map_or(0, |about| about.len());
    let before = size();
    sitting.frame(&frame(time_s, level));
    wait_until(|| size() > before);
}

fn open(path: &Path) -> Option<Footage> {
    Footage::of(&Recording::open(path).unwrap()).unwrap()
}

#[test]
fn footage_is_kept_only_when_switched_on_and_lines_up_with_the_log() {
    let (_folder, path) = folder();
    let mut sitting = Sitting::begin(&path, track(1)).unwrap();
    sitting.frame(&frame(500.0, 10.0));
    assert!(!path_beside(&path).exists());
    sitting.keep_footage(true);
    for second in 1..8 {
        film(&mut sitting, 510.0 + f64::from(second), f64::from(second) * 30.0);
        play(&mut sitting, usize::from(second == 4));
    }
    drop(sitting);
    let (pressed_s, mut footage) = (Recording::open(&path).unwrap().lines[0].time_s, open(&path).unwrap());
    let levels = [pressed_s + 2.5, pressed_s, pressed_s - 0.1, 1.0].map(|time_s| level_at(&mut footage, time_s));
    assert_eq!(levels, [Some(180.0), Some(120.0), Some(90.0), None]);
}

#[test]
fn footage_cut_anywhere_loses_only_the_torn_frame_and_can_be_added_to() {
    let (_folder, path) = folder();
    let mut sitting = Sitting::begin(&path, track(1)).unwrap();
    sitting.keep_footage(true);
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
    let mut sitting = Sitting::resume(&path).unwrap();
    sitting.keep_footage(true);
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
    let mut sitting = Sitting::begin(&path, Start::of(registry::read(file, &[], Purpose::Advise).unwrap(), 1)).unwrap();
    sitting.keep_footage(true);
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
