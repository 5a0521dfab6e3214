//! The formats that a Video4Linux driver offers, and choosing one.

use anyhow::{Context, Result};
use v4l::frameinterval::FrameIntervalEnum;
use v4l::framesize::FrameSizeEnum;
use v4l::video::Capture;
use v4l::video::capture::Parameters;
use v4l::{Device, FourCC, Fraction};

use crate::refusals::within_limits;
use crate::{Encoding, Format};

const ENCODINGS: [(Encoding, &[u8; 4]); 10] = [
    (Encoding::Mjpeg, b"MJPG"),
    (Encoding::Mjpeg, b"JPEG"),
    (Encoding::Yuyv, b"YUYV"),
    (Encoding::Uyvy, b"UYVY"),
    (Encoding::Nv12, b"NV12"),
    (Encoding::Yu12, b"YU12"),
    (Encoding::Yv12, b"YV12"),
    (Encoding::Bgr, b"BGR3"),
    (Encoding::Rgb, b"RGB3"),
    (Encoding::Grey, b"GREY"),
];
/// For a driver that takes any size in a range.
const USUAL_SIZES: [(u32, u32); 3] = [(1920, 1080), (1280, 720), (640, 480)];
/// For one that does not say.
const USUAL_FPS: u32 = 30;

/// Those that can be read. A loopback device may list nothing but its `current` one.
pub fn offered(device: &Device, current: v4l::Format) -> Vec<Format> {
    let mut formats = Vec::new();
    for code in codes(device).chain([current.fourcc]) {
        let Some(encoding) = encoding_of(code) else { continue };
        let mut sizes = sizes(device, code);
        if sizes.is_empty() {
            sizes.push((current.width, current.height));
        }
        for (width, height) in sizes {
            let rates = rates(device, code, width, height);
            formats.extend(rates.into_iter().map(|fps| Format { encoding, width, height, fps }));
        }
    }
    formats.retain(|format| format.width > 0 && within_limits(format.width.into(), format.height.into()).is_ok());
    formats
}

/// Gives the format that the driver has chosen, and the bytes from one row to the next.
pub fn set(device: &Device, wanted: Format) -> Result<(Format, usize)> {
    let mut codes = codes(device).chain([device.format()?.fourcc]);
    let code = codes.find(|code| encoding_of(*code) == Some(wanted.encoding)).context("it has no such format")?;
    let chosen = device.set_format(&v4l::Format::new(wanted.width, wanted.height, code))?;
    // The driver takes its nearest rate, or has only one.
    let _ = device.set_params(&Parameters::with_fps(wanted.fps));
    let encoding = encoding_of(chosen.fourcc).context("it chose another format")?;
    Ok((Format { encoding, width: chosen.width, height: chosen.height, fps: wanted.fps }, chosen.stride as usize))
}

fn codes(device: &Device) -> impl Iterator<Item = FourCC> {
    device.enum_formats().into_iter().flatten().map(|description| description.fourcc)
}

fn encoding_of(code: FourCC) -> Option<Encoding> {
    ENCODINGS.iter().find(|(_, known)| **known == code.repr).map(|&(encoding, _)| encoding)
}

fn sizes(device: &Device, code: FourCC) -> Vec<(u32, u32)> {
    let sizes = device.enum_framesizes(code).into_iter().flatten().flat_map(|entry| match entry.size {
        FrameSizeEnum::Discrete(size) => vec![(size.width, size.height)],
        FrameSizeEnum::Stepwise(range) => {
            USUAL_SIZES.map(|(width, height)| (width.min(range.max_width), height.min(range.max_height))).into()
        }
    });
    sizes.collect()
}

fn rates(device: &Device, code: FourCC, width: u32, height: u32) -> Vec<u32> {
    let listed = device.enum_frameintervals(code, width, height).into_iter().flatten();
    let rates = listed.map(|entry| match entry.interval {
        FrameIntervalEnum::Discrete(interval) => fps_of(interval),
        FrameIntervalEnum::Stepwise(range) => fps_of(range.min).min(USUAL_FPS),
    });
    Some(rates.collect::<Vec<_>>()).filter(|rates| !rates.is_empty()).unwrap_or(vec![USUAL_FPS])
}

fn fps_of(interval: Fraction) -> u32 {
    let fps = f64::from(interval.denominator) / f64::from(interval.numerator);
    if fps.is_normal() { fps.round().max(1.0) as u32 } else { USUAL_FPS }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_interval_gives_a_rate_that_can_be_asked_for() {
        let intervals = [(1001, 30_000), (2, 15), (5, 1), (0, 0), (0, 30)];
        assert_eq!(intervals.map(|(top, bottom)| fps_of(Fraction::new(top, bottom))), [30, 8, 1, 30, 30]);
    }
}
