//! Plays a picture, a folder of pictures or a video, dropping nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::task::spawn_blocking;

use tablesight_frame::{Cadence, Frame, Picture};
use tablesight_output::read_start;

use crate::pictures::{is_picture, is_picture_name, read_picture};
use crate::{Frames, SourceEvent, SourceOptions, Timing, VideoReader, jpeg};

/// Enough of a file to hold three frames of a bare MJPEG video.
const FILM_SNIFF_BYTES: u64 = 16 << 20;
const MOST_FOLDER_ENTRIES: usize = 100_000;
/// A damaged stretch of a video is over after this many good frames in a row.
const FRAMES_TO_RECOVER: u32 = 50;

pub async fn open(path: PathBuf, options: SourceOptions) -> Result<Frames> {
    spawn_blocking(move || {
        if path.is_dir() {
            open_folder(&path, &options)
        } else if holds_one_picture(&path) {
            let frame = still(read_picture(&path)?, 0);
            Ok(Frames::arriving(std::iter::once(Ok(SourceEvent::Frame(frame))), Timing::default(), false))
        } else {
            Ok(play(VideoReader::open(&path)?, &options))
        }
    })
    .await?
}

pub async fn open_embedded(name: &'static str, bytes: &'static [u8], options: SourceOptions) -> Result<Frames> {
    spawn_blocking(move || Ok(play(VideoReader::embedded(name, bytes)?, &options))).await?
}

fn holds_one_picture(path: &Path) -> bool {
    let is_film = || read_start(path, FILM_SNIFF_BYTES).is_ok_and(|start| jpeg::is_film(&start));
    starts_as_a_picture(path) && !is_film()
}

fn starts_as_a_picture(path: &Path) -> bool {
    // Opening a pipe would wait for ever.
    path.is_file() && read_start(path, 512).is_ok_and(|start| is_picture(&start))
}

/// Pictures are a second apart.
fn still(picture: Picture, index: usize) -> Frame {
    Frame { time_s: index as f64, still: true, picture: Arc::new(picture) }
}

fn open_folder(folder: &Path, options: &SourceOptions) -> Result<Frames> {
    let name = folder.display();
    let entries = folder.read_dir().with_context(|| format!("cannot open the folder {name}"))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).take(MOST_FOLDER_ENTRIES + 1).collect();
    ensure!(paths.len() <= MOST_FOLDER_ENTRIES, "{name} holds over {MOST_FOLDER_ENTRIES} files. Use a smaller folder");
    paths.retain(|path| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && path.is_file() && (is_picture_name(path) || starts_as_a_picture(path))
    });
    paths.sort_by_cached_key(|path| (counting_order(path), path.clone()));
    ensure!(!paths.is_empty(), "the folder {name} holds no pictures. Name a folder of photographs, or a video");
    if let Err(first) = read_picture(&paths[0]) {
        ensure!(paths[1..].iter().any(|path| read_picture(path).is_ok()), first);
    }

    let timing = Timing { frame_rate: Some(1.0), duration_s: Some(paths.len() as f64) };
    let mut troubled = false;
    let arrivals = paths.into_iter().enumerate().flat_map(move |(index, path)| {
        let read = read_picture(&path);
        let recovered = std::mem::replace(&mut troubled, read.is_err()) && read.is_ok();
        let arrival = match read {
            Ok(picture) => SourceEvent::Frame(still(picture, index)),
            Err(error) => SourceEvent::Trouble(format!("Skipped a picture: {error:#}.")),
        };
        if recovered { vec![Ok(SourceEvent::Recovered), Ok(arrival)] } else { vec![Ok(arrival)] }
    });
    Ok(Frames::arriving(arrivals, timing, options.real_time))
}

/// Puts `shot-9` before `shot-10`, in any letter case.
fn counting_order(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
    let runs = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| match run.iter().position(|&byte| byte != b'0') {
        _ if !run[0].is_ascii_digit() => (usize::MAX, run.to_vec()),
        Some(first) => (run.len() - first, run[first..].to_vec()),
        None => (0, Vec::new()),
    })
    .collect()
}

fn play(mut reader: VideoReader, options: &SourceOptions) -> Frames {
    if let Some(per_second) = options.needed_per_second {
        reader.need_only(Cadence::per_second(per_second));
    }
    let timing = reader.timing();
    let cadence = options.per_second.map(Cadence::per_second);
    let video = Playing { reader, cadence, frames_since_damage: None, ended: false };
    Frames::arriving(video, timing, options.real_time)
}

struct Playing {
    reader: VideoReader,
    cadence: Option<Cadence>,
    /// `None` outside a damaged stretch.
    frames_since_damage: Option<u32>,
    ended: bool,
}

impl Playing {
    fn step(&mut self) -> Result<Option<SourceEvent>> {
        while !self.ended {
            if let Some(sentence) = self.reader.take_damage()
                && self.frames_since_damage.replace(0).is_none()
            {
                return Ok(Some(SourceEvent::Trouble(sentence)));
            }
            if self.frames_since_damage.take_if(|frames| *frames >= FRAMES_TO_RECOVER).is_some() {
                return Ok(Some(SourceEvent::Recovered));
            }
            let Some(frame) = self.reader.read()? else {
                self.ended = true;
                return Ok(self.reader.shortfall().map(SourceEvent::Trouble));
            };
            if let Some(frames) = &mut self.frames_since_damage {
                *frames += 1;
            }
            if self.cadence.as_mut().is_none_or(|cadence| cadence.takes(frame.time_s)) || self.reader.is_at_end() {
                return Ok(Some(SourceEvent::Frame(frame)));
            }
        }
        Ok(None)
    }
}

impl Iterator for Playing {
    type Item = Result<SourceEvent>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}
