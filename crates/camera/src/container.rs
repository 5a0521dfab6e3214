//! Opens a video's container, and reads what its header says of the tracks in it.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use ffmpeg_next::format::context::{Input, StreamIo};
use ffmpeg_next::format::stream::{Disposition, Stream};
use ffmpeg_next::{Dictionary, ffi, media};

use crate::refusals::{FileFault, MOST_PIXELS, within_limits};
use crate::silence_libraries;

/// libav gets the bytes, no name and no way to open anything else, so a playlist leads nowhere.
pub fn open(bytes: StreamIo) -> Result<Input, FileFault> {
    // SAFETY: no callback is set.
    unsafe { open_with(bytes, c"", Dictionary::new(), |_| {}) }
}

/// As `ffmpeg_next::format::input_from_stream`, but that would decode a frame of any size while it probes, and has no
/// way to set how a playlist's parts are opened.
///
/// # Safety
///
/// Whatever `set_callbacks` gives the context must stay valid for as long as the input is used.
pub unsafe fn open_with(
    mut bytes: StreamIo,
    name: &CStr,
    mut options: Dictionary,
    set_callbacks: impl FnOnce(&mut ffi::AVFormatContext),
) -> Result<Input, FileFault> {
    silence_libraries();
    options.set("protocol_whitelist", "none");
    // SAFETY: libav frees the context if it fails, and otherwise `Input` owns it, together with the bytes that it
    // reads. The options are taken back, to be freed.
    let mut input = unsafe {
        let mut context = ffi::avformat_alloc_context();
        let fields = context.as_mut().ok_or(FileFault::NoVideo)?;
        fields.pb = bytes.as_mut_ptr();
        set_callbacks(fields);
        let mut options = options.disown();
        let status = ffi::avformat_open_input(&mut context, name.as_ptr(), null(), &mut options);
        Dictionary::own(options);
        (status >= 0).then(|| Input::wrap_with_custom_io(context, bytes)).ok_or(FileFault::NoVideo)?
    };
    if let Some((width, height)) = main_track(&input).as_ref().map(claimed_size) {
        within_limits(width, height)?;
    }
    // SAFETY: there is one dictionary for each stream, as libav requires, and each is taken back.
    let status = unsafe {
        let mut limits = Vec::from_iter(input.streams().map(|_| codec_limits().disown()));
        let first = if limits.is_empty() { null_mut() } else { limits.as_mut_ptr() };
        let status = ffi::avformat_find_stream_info(input.as_mut_ptr(), first);
        for limit in limits {
            Dictionary::own(limit);
        }
        status
    };
    if status >= 0 { Ok(input) } else { Err(FileFault::NoVideo) }
}

/// Stops a codec from making room for a huge frame, since a header may lie and the size may change.
pub fn codec_limits() -> Dictionary<'static> {
    let mut options = Dictionary::new();
    // libav counts the padding of each row.
    options.set("max_pixels", &(MOST_PIXELS + MOST_PIXELS / 16).to_string());
    options
}

/// The largest video track, leaving out cover art and any that is much shorter than another.
pub fn main_track(input: &Input) -> Option<Stream<'_>> {
    let is_video = |track: &Stream| {
        track.parameters().medium() == media::Type::Video && !track.disposition().contains(Disposition::ATTACHED_PIC)
    };
    let end_s = |track: &Stream| claimed_end_s(input, track).unwrap_or(0.0);
    let latest_s = input.streams().filter(is_video).map(|track| end_s(&track)).fold(0.0, f64::max);
    // libav's own choice follows the "default" flag, which a thumbnail may have, so it only breaks a tie.
    let favourite = input.streams().best(media::Type::Video)?;
    input.streams().filter(is_video).max_by_key(|track| {
        let (width, height) = claimed_size(track);
        (track.frames() != 1, end_s(track) >= latest_s / 2.0, width * height, *track == favourite)
    })
}

/// Zero where the header does not say.
pub fn claimed_size(track: &Stream) -> (u64, u64) {
    // SAFETY: every stream has parameters, which live as long as it does.
    let (width, height) = unsafe {
        let parameters = (*track.as_ptr()).codecpar;
        ((*parameters).width, (*parameters).height)
    };
    (width.unsigned_abs().into(), height.unsigned_abs().into())
}

/// When a track ends, on the input's own clock. Failing that, when the whole input does.
pub fn claimed_end_s(input: &Input, track: &Stream) -> Option<f64> {
    // SAFETY: the input is open.
    let method = unsafe { (*input.as_ptr()).duration_estimation_method };
    let ticks = match input.format().name() {
        // Hours, minutes and seconds.
        "matroska,webm" if let Some(clock) = track.metadata().get("DURATION") => {
            return clock.split(':').try_fold(0.0, |total, part| Some(60.0 * total + part.parse::<f64>().ok()?));
        }
        // libav shortens a cut AVI's duration to fit. Its header counts ticks as frames.
        "avi" => track.frames(),
        _ if method == ffi::AVDurationEstimationMethod::AVFMT_DURATION_FROM_BITRATE => return None,
        _ => track.duration(),
    };
    if ticks > 0 {
        Some(seconds(track.start_time().max(0).saturating_add(ticks), track))
    } else {
        (input.duration() > 0).then(|| input.duration() as f64 / f64::from(ffi::AV_TIME_BASE))
    }
}

pub fn seconds(ticks: i64, track: &Stream) -> f64 {
    ticks as f64 * f64::from(track.time_base())
}
