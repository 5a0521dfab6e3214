//! Writes pictures. Only pixels go in, so nothing of a camera's EXIF data does.

use std::path::Path;

use anyhow::{Result, ensure};
use opencv::core::{Mat, MatTraitConst, Vector};
use opencv::imgcodecs;

use crate::signature::{self, Container};
use crate::{Draft, extension};

/// Nothing may follow a PPM's pixels, so its mark is a comment at the start.
pub(super) const PPM_START: &[u8] = b"P6\n# Made by tablesight\n";
/// A lossless WebP takes some 25 bytes a pixel to make.
const MOST_LOSSLESS_WEBP_PIXELS: usize = 13_000_000;

/// Writes blue, green and red pixels in the format that the name asks for: the whole file, or nothing.
pub fn write_picture(path: &Path, pixels: &Mat) -> Result<()> {
    check_name(path)?;
    let mut settings = Vector::new();
    if container_of(path) == Some(Container::Webp) && pixels.total() > MOST_LOSSLESS_WEBP_PIXELS {
        settings.extend([imgcodecs::IMWRITE_WEBP_QUALITY, 80]);
    }
    let mut encoded = Vector::new();
    ensure!(
        imgcodecs::imencode(&format!(".{}", extension(path)), pixels, &mut encoded, &settings).unwrap_or(false),
        "the picture could not be encoded as {}. Try a name ending in .png",
        path.display()
    );
    let mut draft = Draft::new(path)?;
    if let Some(container) = container_of(path) {
        draft.write(encoded.as_slice())?;
        signature::add(draft.file(), container).map_err(|error| draft.explain(&error))?;
    } else {
        draft.write(PPM_START)?;
        draft.write(&encoded.as_slice()[b"P6\n".len()..])?;
    }
    draft.commit()
}

/// Whether [`write_picture`] knows the name's ending.
pub fn is_picture_name(path: &Path) -> bool {
    container_of(path).is_some() || extension(path) == "ppm"
}

pub(super) fn check_name(path: &Path) -> Result<()> {
    ensure!(
        is_picture_name(path),
        "{} does not name a kind of picture. End the name with .png or .jpg",
        path.display()
    );
    Ok(())
}

fn container_of(path: &Path) -> Option<Container> {
    match extension(path).as_str() {
        "png" => Some(Container::Png),
        "jpg" | "jpeg" => Some(Container::Jpeg),
        "webp" => Some(Container::Webp),
        "bmp" => Some(Container::Bmp),
        "tif" | "tiff" => Some(Container::Tiff),
        _ => None,
    }
}
