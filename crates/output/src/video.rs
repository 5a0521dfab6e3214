//! Writes videos, through libavcodec and libavformat.

use std::io;
use std::num::NonZero;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ffmpeg_next::format::context::StreamIo;
use ffmpeg_next::format::{self, Pixel};
use ffmpeg_next::software::scaling;
use ffmpeg_next::{Dictionary, Error, Packet, Rational, codec, encoder, frame, log};
use opencv::core::{CV_8UC3, Mat, MatTraitConst, MatTraitConstManual, Vec3b};

use crate::signature::{self, Container};
use crate::{Draft, extension};

/// Each thread holds frames of its own, so memory would otherwise grow with the computer.
const MOST_THREADS: usize = 4;
/// H.264 takes some 10 bytes a pixel for each frame that it looks ahead, so larger frames go straight through.
const MOST_PIXELS_TO_LOOK_AHEAD: u32 = 1920 * 1200;

/// Writes frames at a steady rate. Every call blocks. Until [`Self::finish`], any old file stays as it is.
pub struct VideoWriter {
    encoder: VideoEncoder,
    draft: Draft,
    container: Container,
    size: (u32, u32),
}

impl VideoWriter {
    /// The name picks the format: H.264 in `.mp4`, `.mov` or `.mkv`, MJPEG in `.avi`, or VP8 in `.webm`.
    pub fn create(path: &Path, frame_rate: f64, size: (u32, u32)) -> Result<Self> {
        log::set_level(log::Level::Quiet);
        let format = FileFormat::of(path)?;
        let draft = Draft::new(path)?;
        let file = draft.file().try_clone().map_err(|error| draft.explain(&error))?;
        let encoder = StreamIo::from_write_seek(file)
            .and_then(|stream| VideoEncoder::start(stream, &format, frame_rate, size))
            .map_err(|error| explain(&draft, error))?;
        Ok(Self { encoder, draft, container: format.container, size })
    }

    /// Adds a frame of blue, green and red pixels, at the size given to [`Self::create`].
    pub fn write(&mut self, colour: &Mat) -> Result<()> {
        let (width, height) = self.size;
        ensure!(
            (colour.cols().unsigned_abs(), colour.rows().unsigned_abs()) == self.size && colour.typ() == CV_8UC3,
            "{} takes colour frames of {width} x {height}, but was given {} x {} with {} channels. \
             Use frames of one size",
            self.draft.name().display(),
            colour.cols(),
            colour.rows(),
            colour.channels()
        );
        let rows = colour.data_bytes().context("a frame's rows must lie together")?;
        let rows = rows.chunks(width as usize * size_of::<Vec3b>());
        self.encoder.add(rows).map_err(|error| explain(&self.draft, error))
    }

    /// Ends the video, and puts it in the place of any old file.
    pub fn finish(self) -> Result<()> {
        let Self { encoder, draft, container, .. } = self;
        encoder.finish().map_err(|error| explain(&draft, error))?;
        signature::add(draft.file(), container).map_err(|error| draft.explain(&error))?;
        draft.commit()
    }
}

pub(super) fn check_name(path: &Path) -> Result<()> {
    FileFormat::of(path).map(drop)
}

fn explain(draft: &Draft, error: Error) -> anyhow::Error {
    match error {
        Error::Other { errno } if errno != libc::EINVAL => draft.explain(&io::Error::from_raw_os_error(errno)),
        _ => anyhow!("cannot encode {} ({error}). Try a name ending in .avi", draft.name().display()),
    }
}

struct FileFormat {
    muxer: &'static str,
    /// The first that this FFmpeg has is used.
    encoders: &'static [&'static str],
    container: Container,
}

impl FileFormat {
    fn of(path: &Path) -> Result<Self> {
        const H264: &[&str] = &["libx264", "mpeg4"];
        Ok(match extension(path).as_str() {
            "mp4" | "m4v" => Self { muxer: "mp4", encoders: H264, container: Container::Mp4 },
            "mov" => Self { muxer: "mov", encoders: H264, container: Container::Mp4 },
            "mkv" => Self { muxer: "matroska", encoders: H264, container: Container::Matroska },
            "webm" => Self { muxer: "webm", encoders: &["libvpx"], container: Container::Matroska },
            "avi" => Self { muxer: "avi", encoders: &["mjpeg"], container: Container::Avi },
            _ => bail!("{} does not name a kind of video. End the name with .mp4, .mkv or .avi", path.display()),
        })
    }
}

/// One stream of frames on its way into a file.
struct VideoEncoder {
    muxer: format::context::Output,
    encoder: encoder::Video,
    converter: scaling::Context,
    colour: frame::Video,
    frames: i64,
}

impl VideoEncoder {
    fn start(
        stream: StreamIo,
        format: &FileFormat,
        frame_rate: f64,
        (width, height): (u32, u32),
    ) -> Result<Self, Error> {
        let codec =
            format.encoders.iter().find_map(|name| encoder::find_by_name(name)).ok_or(Error::EncoderNotFound)?;
        let pixel = if codec.id() == codec::Id::MJPEG { Pixel::YUVJ420P } else { Pixel::YUV420P };
        // Colour is stored for each two by two pixels, so an odd row or column is left off.
        let even_width = (width & !1).max(2);
        let even_height = (height & !1).max(2);
        let width = width.min(even_width);
        let height = height.min(even_height);
        let rate = Rational::new((frame_rate * 1000.0).round() as i32, 1000).reduce();

        let mut muxer = format::output_to_stream(stream, None, Some(format.muxer))?;
        let mut encoder = codec::Context::new_with_codec(codec).encoder().video()?;
        encoder.set_width(even_width);
        encoder.set_height(even_height);
        encoder.set_format(pixel);
        encoder.set_time_base(rate.invert());
        encoder.set_frame_rate(Some(rate));
        if muxer.format().flags().contains(format::Flags::GLOBAL_HEADER) {
            encoder.set_flags(codec::Flags::GLOBAL_HEADER);
        }
        let encoder = encoder.open_with(encoder_options(codec.id(), width * height, frame_rate))?;
        let mut track = muxer.add_stream_with(&encoder)?;
        track.set_time_base(rate.invert());
        track.set_avg_frame_rate(rate);
        muxer.write_header()?;

        let flags = scaling::Flags::BICUBIC;
        let converter = scaling::Context::get(Pixel::BGR24, width, height, pixel, even_width, even_height, flags)?;
        Ok(Self { muxer, encoder, converter, colour: frame::Video::new(Pixel::BGR24, width, height), frames: 0 })
    }

    fn add<'a>(&mut self, rows: impl Iterator<Item = &'a [u8]>) -> Result<(), Error> {
        let stride = self.colour.stride(0);
        let row_bytes = self.colour.width() as usize * size_of::<Vec3b>();
        for (ours, given) in self.colour.data_mut(0).chunks_mut(stride).zip(rows) {
            ours[..row_bytes].copy_from_slice(&given[..row_bytes]);
        }
        let mut converted = frame::Video::empty();
        self.converter.run(&self.colour, &mut converted)?;
        converted.set_pts(Some(self.frames));
        self.frames += 1;
        self.encoder.send_frame(&converted)?;
        self.write_packets()
    }

    fn finish(mut self) -> Result<(), Error> {
        self.encoder.send_eof()?;
        self.write_packets()?;
        self.muxer.write_trailer()
    }

    fn write_packets(&mut self) -> Result<(), Error> {
        let track_time_base = self.muxer.stream(0).ok_or(Error::StreamNotFound)?.time_base();
        loop {
            let mut packet = Packet::empty();
            match self.encoder.receive_packet(&mut packet) {
                Err(Error::Eof | Error::Other { errno: libc::EAGAIN }) => return Ok(()),
                received => received?,
            }
            packet.set_duration(1);
            packet.rescale_ts(self.encoder.time_base(), track_time_base);
            packet.write_interleaved(&mut self.muxer)?;
        }
    }
}

/// Good enough for vision to read the tags again, in bounded memory.
fn encoder_options(codec: codec::Id, pixels: u32, frame_rate: f64) -> Dictionary<'static> {
    let options: &[(&str, &str)] = match codec {
        codec::Id::H264 if pixels <= MOST_PIXELS_TO_LOOK_AHEAD => &[("crf", "23"), ("rc-lookahead", "10")],
        codec::Id::H264 => &[("crf", "20"), ("tune", "zerolatency"), ("refs", "1")],
        codec::Id::VP8 => {
            let most_bits_per_second = (f64::from(pixels) * frame_rate).max(1e6) as u64;
            &[("crf", "10"), ("b", &most_bits_per_second.to_string()), ("cpu-used", "4"), ("lag-in-frames", "0")]
        }
        _ => &[("qmin", "3"), ("qmax", "3")],
    };
    let mut options: Dictionary = options.iter().collect();
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    options.set("threads", &threads.to_string());
    options
}
