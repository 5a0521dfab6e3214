//! Lens calibrations: other programs' files, built-in profiles, and solving a chessboard.

mod chessboard;
mod fields;
mod fit;
mod solve;
#[cfg(test)]
mod tests;
mod tree;

use std::path::Path;

use anyhow::{Context, Result, bail};

use tablesight_core::geometry::Lens;

pub use chessboard::{Chessboard, FrameOutcome, Views};
pub use fit::fit;
pub use solve::{LensCalibration, solve};

use crate::read_whole;

/// Files that keep every corner of every view reach a few megabytes.
const LARGEST_FILE_MB: u64 = 16;

/// The profiles that can be named in place of a file.
pub const BUILT_IN: [(&str, &str); 3] = [
    ("webcam-70", tablesight_calibration::WEBCAM_70),
    ("webcam-78", tablesight_calibration::WEBCAM_78),
    ("webcam-90", tablesight_calibration::WEBCAM_90),
];

/// A calibration as a file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct LensFile {
    pub name: String,
    /// Its width and height are zero unless [`Self::size`] gives them.
    pub lens: Lens,
    /// The reprojection error that the file reports.
    pub error_px: Option<f64>,
}

impl LensFile {
    /// The size of the pictures that it was made from, if it says.
    pub fn size(&self) -> Option<(u32, u32)> {
        (self.lens.width > 0).then_some((self.lens.width, self.lens.height))
    }

    /// The lens for frames of `size`, or the reason that this file cannot give it.
    pub fn fit(&self, size: (u32, u32)) -> Result<Lens> {
        let fitted = if self.size().is_some() { fit(&self.lens, size) } else { fit::assume_size(&self.lens, size) };
        fitted.with_context(|| format!("the lens in {} does not fit", self.name))
    }
}

/// Reads a YAML, XML or JSON calibration, or the built-in profile of that name if there is no such file.
pub fn load(path: &Path) -> Result<LensFile> {
    let name = path.display().to_string();
    if !path.exists() && path.extension().is_none() && path.components().count() == 1 {
        let Some((_, text)) = BUILT_IN.iter().find(|(built_in, _)| built_in.eq_ignore_ascii_case(&name)) else {
            bail!("{name} is neither a file nor a built-in lens ({})", BUILT_IN.map(|(name, _)| name).join(", "));
        };
        return parse(&name, text.as_bytes());
    }
    parse(&name, &read_whole(path, LARGEST_FILE_MB)?)
}

fn parse(name: &str, bytes: &[u8]) -> Result<LensFile> {
    let (lens, error_px) = tree::parse(bytes)
        .and_then(|tree| fields::read(&tree))
        .with_context(|| format!("cannot use {name} as a lens file"))?;
    Ok(LensFile { name: name.into(), lens, error_px })
}
