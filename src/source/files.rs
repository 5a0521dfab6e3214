//! Plays a picture, a folder of pictures or a video, dropping nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tokio::task::spawn_blocking;

use super::disk::read_start;
use super::pictures::{is_picture, is_picture_name, read_picture};
use super::{Arrival, Cadence, Frame, Frames, Options, Picture, Timing, VideoReader, jpeg};

/// Enough of a file to hold three frames of a bare MJPEG video.
const FILM_SNIFF_BYTES: u64 = 16 << 20;
const MOST_FOLDER_ENTRIES: usize = 100_000;

pub async fn open(path: PathBuf, options: Options) -> Result<Frames> {
    spawn_blocking(move || {
        if path.is_dir() {
            open_folder(&path, &options)
        } else if holds_one_picture(&path)? {
            let frame = still(read_picture(&path)?, 0);
            Ok(Frames::arriving(std::iter::once(Ok(Arrival::Frame(frame))), Timing::default(), false))
        } else {
            Ok(play(VideoReader::open(&path)?, &options))
        }
    })
    .await?
}

pub async fn open_embedded(name: &'static str, bytes: &'static [u8], options: Options) -> Result<Frames> {
    spawn_blocking(move || Ok(play(VideoReader::embedded(name, bytes)?, &options))).await?
}

fn holds_one_picture(path: &Path) -> Result<bool> {
    let start = read_start(path, 512)?;
    Ok(is_picture(&start) && !(start.starts_with(&jpeg::START) && jpeg::is_film(&read_start(path, FILM_SNIFF_BYTES)?)))
}

/// Pictures are a second apart.
fn still(picture: Picture, index: usize) -> Frame {
    Frame { time_s: index as f64, still: true, picture: Arc::new(picture) }
}

fn open_folder(folder: &Path, options: &Options) -> Result<Frames> {
    let name = folder.display();
    let entries = folder.read_dir().with_context(|| format!("cannot open the folder {name}"))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).take(MOST_FOLDER_ENTRIES + 1).collect();
    ensure!(paths.len() <= MOST_FOLDER_ENTRIES, "{name} holds over {MOST_FOLDER_ENTRIES} files. Use a smaller folder");
    paths.retain(|path| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let unnamed_picture = || read_start(path, 512).is_ok_and(|start| is_picture(&start));
        !hidden && path.is_file() && (is_picture_name(path) || unnamed_picture())
    });
    paths.sort_by_cached_key(|path| (counting_order(path), path.clone()));
    ensure!(!paths.is_empty(), "the folder {name} holds no pictures. Name a folder of photographs, or a video");
    if let Err(first) = read_picture(&paths[0]) {
        ensure!(paths[1..].iter().any(|path| read_picture(path).is_ok()), first);
    }

    let timing = Timing { frame_rate: Some(1.0), duration_s: Some(paths.len() as f64) };
    let count = if options.looped { usize::MAX } else { paths.len() };
    let mut troubled = false;
    let arrivals = paths.into_iter().cycle().take(count).enumerate().flat_map(move |(index, path)| {
        let read = read_picture(&path);
        let recovered = std::mem::replace(&mut troubled, read.is_err()) && read.is_ok();
        let arrival = match read {
            Ok(picture) => Arrival::Frame(still(picture, index)),
            Err(error) => Arrival::Trouble(format!("Skipped a picture: {error:#}.")),
        };
        recovered.then_some(Arrival::Recovered).into_iter().chain([arrival]).map(Ok)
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

fn play(reader: VideoReader, options: &Options) -> Frames {
    let timing = reader.timing();
    let cadence = options.per_second.map(Cadence::per_second);
    let video = Playing { reader, cadence, looped: options.looped, earlier_s: 0.0, ended: false };
    Frames::arriving(video, timing, options.real_time)
}

struct Playing {
    reader: VideoReader,
    cadence: Option<Cadence>,
    looped: bool,
    /// The length of the loops already played.
    earlier_s: f64,
    ended: bool,
}

impl Playing {
    fn step(&mut self) -> Result<Option<Arrival>> {
        while !self.ended {
            match self.reader.read()? {
                Some(frame) => {
                    let time_s = self.earlier_s + frame.time_s;
                    let is_last = !self.looped && self.reader.is_at_end();
                    if self.cadence.as_mut().is_none_or(|cadence| cadence.takes(time_s)) || is_last {
                        return Ok(Some(Arrival::Frame(Frame { time_s, ..frame })));
                    }
                }
                None if self.looped => {
                    self.earlier_s += self.reader.end_s();
                    self.reader.seek(0.0)?;
                }
                None => {
                    self.ended = true;
                    return Ok(self.reader.shortfall().map(Arrival::Trouble));
                }
            }
        }
        Ok(None)
    }
}

impl Iterator for Playing {
    type Item = Result<Arrival>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}
