//! Plays a picture, a folder of pictures or a video, dropping nothing.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;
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
            open_video(&path, None, &options)
        }
    })
    .await?
}

/// OpenCV reads only files, so the bytes are copied to one that lasts as long as the source.
pub async fn open_embedded(name: &'static str, bytes: &'static [u8], options: Options) -> Result<Frames> {
    spawn_blocking(move || {
        let copy = tempfile::NamedTempFile::with_prefix("tablesight-")
            .and_then(|mut copy| copy.write_all(bytes).map(|()| copy.into_temp_path()))
            .with_context(|| format!("cannot unpack {name}. Make room in {}", std::env::temp_dir().display()))?;
        open_video(&PathBuf::from(&copy), Some(copy), &options)
    })
    .await?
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
    ensure!(!paths.is_empty(), "the folder {name} holds no pictures. Name a folder of JPEG or PNG files, or a video");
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

fn open_video(path: &Path, copy: Option<TempPath>, options: &Options) -> Result<Frames> {
    let reader = VideoReader::open(path)?;
    let timing = reader.timing();
    let cadence = options.per_second.map(Cadence::per_second);
    let name = path.display().to_string();
    let video = Playing { reader, name, cadence, looped: options.looped, earlier_s: 0.0, ended: false, _copy: copy };
    Ok(Frames::arriving(video, timing, options.real_time))
}

struct Playing {
    reader: VideoReader,
    name: String,
    cadence: Option<Cadence>,
    looped: bool,
    /// The length of the loops already played.
    earlier_s: f64,
    ended: bool,
    _copy: Option<TempPath>,
}

impl Playing {
    fn step(&mut self) -> Result<Option<Arrival>> {
        while !self.ended {
            match self.reader.advance()? {
                Some(time_s) => {
                    let time_s = self.earlier_s + time_s;
                    if self.cadence.as_mut().is_none_or(|cadence| cadence.takes(time_s))
                        || (!self.looped && self.reader.at_claimed_end())
                    {
                        return Ok(Some(Arrival::Frame(Frame { time_s, ..self.reader.frame()? })));
                    }
                }
                None if self.looped => {
                    self.earlier_s += self.reader.shown_until_s();
                    self.reader.seek(0.0)?;
                }
                None => {
                    self.ended = true;
                    return Ok(self.cut_short().map(Arrival::Trouble));
                }
            }
        }
        Ok(None)
    }

    /// A truncated file ends like a whole one. Headers are rough, so only a large shortfall counts.
    fn cut_short(&self) -> Option<String> {
        let (name, ended_s) = (&self.name, self.reader.shown_until_s());
        let claimed_s = self.reader.timing().duration_s.filter(|&claimed_s| ended_s < 0.9 * claimed_s - 1.0)?;
        (!self.reader.at_claimed_end()).then(|| {
            format!(
                "{name} stops after {ended_s:.0} of its {claimed_s:.0} seconds. If it was cut short, copy it again."
            )
        })
    }
}

impl Iterator for Playing {
    type Item = Result<Arrival>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}
