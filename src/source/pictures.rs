//! Picture files, known by their contents.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail, ensure};
use imagesize::ImageType;
use opencv::core::{Mat, MatTraitConst};
use opencv::imgcodecs;

use super::disk::read_whole;
use super::heif::{self, is_heif};
use super::orientation::Orientation;
use super::quiet::muffled;
use super::{Picture, jpeg};
use crate::output::extension;

/// Above the 50 and 64 megapixels of phones' fullest modes.
pub(super) const MOST_PIXELS: u64 = 70_000_000;
const LONGEST_SIDE: u64 = 20_000;
const LARGEST_FILE_MB: u64 = 256;
const EXTENSIONS: [&str; 13] =
    ["png", "jpg", "jpeg", "heic", "heif", "hif", "avif", "webp", "bmp", "tif", "tiff", "ppm", "pgm"];

/// Reads a picture the right way up, as 8-bit colour.
pub fn read_picture(path: &Path) -> Result<Picture> {
    let name = path.display();
    let bytes = read_whole(path, LARGEST_FILE_MB)?;
    match imagesize::image_type(&bytes) {
        Ok(ImageType::Jpeg) => _ = jpeg::measure(&bytes).map_err(|_| damaged(&name))?,
        _ if is_picture(&bytes) => {}
        _ => bail!("{name} is not a picture that can be read. Use JPEG, HEIC, AVIF, PNG, WebP, TIFF or BMP"),
    }
    let size = imagesize::blob_size(&bytes).map_err(|_| damaged(&name))?;
    check_size(size.width as u64, size.height as u64, &name)?;
    if is_heif(&bytes) {
        let longest_side = size.width.max(size.height) as i32;
        return muffled(|| heif::decode(bytes, longest_side, &name)).map(Picture::from_bgr);
    }
    // Only some versions of OpenCV turn a WebP.
    let is_webp = matches!(imagesize::image_type(&bytes), Ok(ImageType::Webp));
    let flags = imgcodecs::IMREAD_COLOR | if is_webp { imgcodecs::IMREAD_IGNORE_ORIENTATION } else { 0 };
    let colour = muffled(|| imgcodecs::imdecode(&Mat::from_slice(&bytes)?, flags));
    let colour = colour.ok().filter(|colour| !colour.empty()).ok_or_else(|| damaged(&name))?;
    Ok(Picture::from_bgr(match is_webp.then(|| exif_orientation(&bytes)).flatten() {
        Some(orientation) => orientation.set_upright(colour)?,
        None => colour,
    }))
}

fn exif_orientation(file: &[u8]) -> Option<Orientation> {
    let tags = exif::Reader::new().read_from_container(&mut Cursor::new(file)).ok()?;
    tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0).map(Orientation::from_exif)
}

pub(super) fn damaged(name: &dyn Display) -> Error {
    anyhow!("{name} is damaged or cut short. Copy it again from the camera or phone")
}

/// Whether the name ends as those of pictures that can be read do.
pub fn is_picture_name(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// Whether a file that starts like this is a picture, as opposed to a video or anything else.
pub(super) fn is_picture(start: &[u8]) -> bool {
    use ImageType::{Bmp, Jpeg, Png, Pnm, Tiff, Webp};
    is_heif(start) || matches!(imagesize::image_type(start), Ok(Bmp | Jpeg | Png | Pnm | Tiff | Webp))
}

/// Refuses a picture or frame that is too large to work on, before it is decoded.
pub fn check_size(width: u64, height: u64, name: &dyn Display) -> Result<()> {
    ensure!(!is_too_large(width, height), too_large(width, height, name));
    Ok(())
}

pub(super) fn is_too_large(width: u64, height: u64) -> bool {
    width.max(height) > LONGEST_SIDE || width * height > MOST_PIXELS
}

pub(super) fn too_large(width: u64, height: u64, name: &dyn Display) -> Error {
    anyhow!(
        "{name} is {width} x {height} pixels, over the limit of {} megapixels and {LONGEST_SIDE} pixels a side. \
         Use a smaller size",
        MOST_PIXELS / 1_000_000
    )
}

/// A camera's JPEG as a picture, without decoding it.
pub(super) fn from_whole_jpeg(bytes: Vec<u8>, width: u32, height: u32) -> Result<Picture> {
    check_size(width.into(), height.into(), &"the camera's picture")?;
    Ok(Picture::from_jpeg(bytes, width, height))
}
