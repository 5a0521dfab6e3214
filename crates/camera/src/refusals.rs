//! Why a picture or video is refused, and the limit on its size.

use std::fmt::Display;

use anyhow::anyhow;

/// Above the 50 and 64 megapixels of phones' fullest modes.
pub const MOST_PIXELS: u64 = 70_000_000;
const LONGEST_SIDE: u64 = 20_000;

/// Each message follows the name of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileFault {
    #[error(
        "is not a picture or video that can be read. If it was cut short, copy it again; otherwise save it as JPEG, \
         PNG or MP4"
    )]
    NoVideo,
    #[error("holds {0} video, which this system's FFmpeg cannot decode. Save it as H.264 in an MP4")]
    NoDecoder(&'static str),
    #[error("is damaged or cut short. Copy it again from the camera or phone")]
    Damaged,
    #[error(
        "is {width} x {height} pixels, over the limit of {} megapixels and {LONGEST_SIDE} pixels a side. Use a smaller \
         size",
        MOST_PIXELS / 1_000_000
    )]
    TooLarge { width: u64, height: u64 },
}

impl FileFault {
    pub fn of(self, name: &dyn Display) -> anyhow::Error {
        anyhow!("{name} {self}")
    }
}

pub fn within_limits(width: u64, height: u64) -> Result<(), FileFault> {
    if width.max(height) > LONGEST_SIDE || width * height > MOST_PIXELS {
        return Err(FileFault::TooLarge { width, height });
    }
    Ok(())
}

/// Refuses a picture or frame that is too large to work on, before it is decoded.
pub fn check_size(width: u64, height: u64, name: &dyn Display) -> anyhow::Result<()> {
    within_limits(width, height).map_err(|refusal| refusal.of(name))
}
