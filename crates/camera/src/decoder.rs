//! Turns the video track of an opened file or stream into pictures.

use std::num::NonZero;

use ffmpeg_next::format::context::Input;
use ffmpeg_next::format::stream::Stream;
use ffmpeg_next::{Discard, Error, Packet, Rational, codec, decoder, ffi, frame, media, packet, threading};

use tablesight_frame::{Cadence, Picture};

use crate::container::{claimed_end_s, claimed_size, codec_limits, main_track, seconds};
use crate::damage::PacketCheck;
use crate::orientation::Orientation;
use crate::planes::Planes;
use crate::quiet::take_libav_error;
use crate::refusals::{FileFault, within_limits};
use crate::silence_libraries;

/// Each decoding thread holds frames of its own, so large frames get fewer threads.
const PIXELS_IN_FLIGHT: u64 = 36_000_000;
const MOST_THREADS: usize = 16;
/// An input is given up after this many unreadable packets between two frames.
const MOST_BAD_READS: usize = 1000;

pub struct Decoded {
    pub picture: Picture,
    /// When it shows and for how long, on the input's own clock, if the input says.
    pub stamp_s: Option<f64>,
    pub length_s: Option<f64>,
    /// It is patched up, or something could not be read or decoded on the way to it.
    pub is_near_damage: bool,
}

/// Every call blocks.
pub struct Decoder {
    input: Input,
    track: usize,
    codec: decoder::Video,
    /// The track's, until a frame brings its own.
    orientation: Orientation,
    /// When the latest packet of sound began.
    sound_s: f64,
    /// The input has ended, and the codec is giving what it still holds.
    draining: bool,
    /// Since the latest picture.
    met_damage: bool,
    packet_check: PacketCheck,
    /// Which frames must be decoded, and the stamp from which their times count. `None` is all of them.
    needed: Option<(Cadence, f64)>,
}

impl Decoder {
    /// Gives each picture as soon as it can.
    pub fn live(input: Input) -> Result<Self, FileFault> {
        Self::new(input, 1)
    }

    /// Works ahead on several frames at once.
    pub fn of_file(input: Input) -> Result<Self, FileFault> {
        Self::new(input, std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS))
    }

    fn new(input: Input, most_threads: usize) -> Result<Self, FileFault> {
        silence_libraries();
        let track = main_track(&input).ok_or(FileFault::NoVideo)?;
        let (width, height) = claimed_size(&track);
        within_limits(width, height)?;
        let id = track.parameters().id();
        let mut context =
            codec::Context::from_parameters(track.parameters()).map_err(|_| FileFault::NoVideo)?.decoder();
        let count = (PIXELS_IN_FLIGHT.checked_div(width * height).unwrap_or(1) as usize).clamp(1, most_threads);
        context.set_threading(threading::Config { count, ..threading::Config::kind(threading::Type::Frame) });
        context.set_packet_time_base(track.time_base());
        let codec = match context.open_as_with(id, codec_limits()).and_then(decoder::Opened::video) {
            Err(Error::DecoderNotFound) if id != codec::Id::None => return Err(FileFault::NoDecoder(id.name())),
            opened => opened.map_err(|_| FileFault::NoVideo)?,
        };
        let matrix = track.side_data().find(|data| data.kind() == packet::side_data::Type::DisplayMatrix);
        let orientation = matrix.and_then(|matrix| Orientation::from_display_matrix(matrix.data())).unwrap_or_default();
        let track = track.index();
        Ok(Self {
            input,
            track,
            codec,
            orientation,
            sound_s: f64::MIN,
            draining: false,
            met_damage: false,
            packet_check: PacketCheck::default(),
            needed: None,
        })
    }

    /// Saves decoding the frames that `cadence` does not take, where no other frame is built on them.
    pub fn need_only(&mut self, cadence: Cadence, origin_s: f64) {
        // HEVC's mark for such a frame still lets a higher temporal layer build on it.
        self.needed = (self.codec.id() == codec::Id::H264).then_some((cadence, origin_s));
    }

    fn is_needed(&self, packet: &Packet) -> bool {
        let (Some((mut cadence, origin_s)), Some(stamp), 1..) = (self.needed, packet.pts(), packet.duration()) else {
            return true;
        };
        let track = self.track();
        cadence.takes(seconds(stamp.saturating_sub(packet.duration()), &track) - origin_s);
        cadence.takes(seconds(stamp, &track) - origin_s)
    }

    /// `None` once the input ends or cannot be read. Broken packets are skipped.
    pub fn next_picture(&mut self) -> Result<Option<Decoded>, FileFault> {
        let mut frame = frame::Video::empty();
        loop {
            match self.codec.receive_frame(&mut frame) {
                Ok(()) => return self.decoded(frame).map(Some),
                Err(Error::Eof | Error::Other { errno: libc::EAGAIN }) => {}
                Err(_) => self.met_damage = true,
            }
            within_limits(self.codec.width().into(), self.codec.height().into())?;
            if self.draining {
                return Ok(None);
            }
            let packet = self.next_packet();
            self.draining = packet.is_none();
            let sent = match packet {
                Some(packet) => {
                    let discard = if self.is_needed(&packet) { Discard::Default } else { Discard::NonReference };
                    self.codec.skip_frame(discard);
                    self.codec.send_packet(&packet)
                }
                None => self.codec.send_eof(),
            };
            self.met_damage |= sent.is_err();
        }
    }

    fn next_packet(&mut self) -> Option<Packet> {
        let mut bad_reads = 0;
        loop {
            let mut packet = Packet::empty();
            take_libav_error();
            match packet.read(&mut self.input) {
                Ok(()) => {}
                Err(Error::InvalidData | Error::Other { errno: libc::EAGAIN }) if bad_reads < MOST_BAD_READS => {
                    bad_reads += 1;
                    continue;
                }
                Err(_) => return None,
            }
            // A decoder would fill in the rest of the frame at which a file was cut.
            if packet.is_corrupt() && self.input.io_size() == Some(packet.position() as i64 + packet.size() as i64) {
                continue;
            }
            // Matroska's reader goes on from the next whole block, and only logs that it did.
            self.met_damage |= take_libav_error();
            if packet.stream() == self.track {
                self.met_damage |= self.packet_check.finds_damage(&packet);
                return Some(packet);
            }
            let stream = self.input.stream(packet.stream())?;
            if stream.parameters().medium() == media::Type::Audio
                && let Some(stamp) = packet.pts()
            {
                self.sound_s = seconds(stamp, &stream);
            }
        }
    }

    fn decoded(&mut self, mut frame: frame::Video) -> Result<Decoded, FileFault> {
        if let Some(matrix) = frame.side_data(frame::side_data::Type::DisplayMatrix) {
            self.orientation = Orientation::from_display_matrix(matrix.data()).unwrap_or_default();
        }
        let is_near_damage = std::mem::take(&mut self.met_damage) || frame.has_decode_errors();
        let track = self.track();
        let stamp_s = frame.timestamp().map(|stamp| seconds(stamp, &track));
        let length_s = Some(seconds(frame.packet().duration, &track)).filter(|&length_s| length_s > 0.0);
        // SAFETY: all three are alive, and libav only reads them.
        let pixel_shape = unsafe {
            let input = self.input.as_ptr().cast_mut();
            ffi::av_guess_sample_aspect_ratio(input, track.as_ptr().cast_mut(), frame.as_mut_ptr())
        };
        let picture = Picture::from_planes(Planes::new(frame, self.orientation, pixel_shape.into()));
        let (width, height) = picture.size();
        within_limits(width.into(), height.into())?;
        Ok(Decoded { picture, stamp_s, length_s, is_near_damage })
    }

    /// Moves to a key frame at or before `stamp_s`, as nearly as the format allows. Says whether it moved.
    pub fn seek(&mut self, stamp_s: f64) -> bool {
        let stamp = (stamp_s / f64::from(self.track().time_base())) as i64;
        self.codec.flush();
        self.draining = false;
        // SAFETY: the input is open, and the track is one of its own.
        unsafe { ffi::av_seek_frame(self.input.as_mut_ptr(), self.track as i32, stamp, ffi::AVSEEK_FLAG_BACKWARD) >= 0 }
    }

    /// The usual rate, which a pause does not lower.
    pub fn frame_rate(&self) -> Option<f64> {
        // SAFETY: both are alive, libav only reads them, and the frame is optional.
        let rate = unsafe {
            let input = self.input.as_ptr().cast_mut();
            ffi::av_guess_frame_rate(input, self.track().as_ptr().cast_mut(), std::ptr::null_mut())
        };
        // Files with no rate report their clock's instead.
        Some(f64::from(Rational::from(rate))).filter(|rate| (0.01..=500.0).contains(rate))
    }

    /// When the header says that the pictures end, on the input's own clock.
    pub fn claimed_end_s(&self) -> Option<f64> {
        claimed_end_s(&self.input, &self.track())
    }

    /// Whether the input held all that its header promises, given how many pictures came and when they ended.
    pub fn was_whole(&self, pictures: u64, ended_s: f64) -> bool {
        const SLACK_S: f64 = 1.0;
        let reaches_end = |time_s: f64| self.claimed_end_s().is_none_or(|end_s| time_s + SLACK_S >= end_s);
        match u64::try_from(self.track().frames()) {
            Ok(promised @ 1..) => pictures >= promised || reaches_end(ended_s),
            // A header that counts no frames may give only the length of the sound.
            _ => reaches_end(ended_s.max(self.sound_s)),
        }
    }

    fn track(&self) -> Stream<'_> {
        self.input.stream(self.track).expect("libav never removes a stream")
    }
}
