//! Picture files, known by their contents.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use imagesize::ImageType;
use opencv::core::{self, Mat, MatTraitConst, Vector};
use opencv::imgcodecs;

use super::disk::{extension, read_whole, write_whole};
use super::quiet::muffled;
use super::{Picture, jpeg, silence_libraries};

/// Above the 50 and 64 megapixels of phones' fullest modes.
const MOST_PIXELS: u64 = 70_000_000;
const LONGEST_SIDE: u64 = 20_000;
const LARGEST_FILE_MB: u64 = 256;
const EXTENSIONS: [&str; 9] = ["png", "jpg", "jpeg", "webp", "bmp", "tif", "tiff", "ppm", "pgm"];

/// Reads a picture the right way up, as 8-bit colour.
pub fn read_picture(path: &Path) -> Result<Picture> {
    let name = path.display();
    let bytes = read_whole(path, LARGEST_FILE_MB)?;
    let damaged = || anyhow!("{name} is damaged or cut short. Copy it again from the camera or phone");

    match imagesize::image_type(&bytes) {
        _ if is_heif(&bytes) => bail!(
            "{name} is a HEIC or AVIF picture, which cannot be read. Convert it to JPEG (for example with \
             `heif-convert`), or on an iPhone choose Settings > Camera > Formats > Most Compatible"
        ),
        Ok(ImageType::Jpeg) => _ = jpeg::measure(&bytes).map_err(|_| damaged())?,
        _ if is_picture(&bytes) => {}
        _ => bail!("{name} is not a picture that can be read. Use JPEG, PNG, WebP, TIFF or BMP"),
    }
    let size = imagesize::blob_size(&bytes).map_err(|_| damaged())?;
    check_size(size.width as u64, size.height as u64, &name)?;
    // Only some versions of OpenCV turn a WebP.
    let is_webp = matches!(imagesize::image_type(&bytes), Ok(ImageType::Webp));
    let flags = imgcodecs::IMREAD_COLOR | if is_webp { imgcodecs::IMREAD_IGNORE_ORIENTATION } else { 0 };
    let colour = muffled(|| imgcodecs::imdecode(&Mat::from_slice(&bytes)?, flags));
    let colour = colour.ok().filter(|colour| !colour.empty()).ok_or_else(damaged)?;
    Ok(Picture::from_bgr(if is_webp { upright(colour, &bytes)? } else { colour }))
}

/// Turns and mirrors pixels as their file's EXIF asks.
fn upright(mut pixels: Mat, file: &[u8]) -> Result<Mat> {
    let tags = exif::Reader::new().read_from_container(&mut Cursor::new(file)).ok();
    let orientation =
        tags.and_then(|tags| tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
    if let Some(5..=8) = orientation {
        core::transpose(&std::mem::take(&mut pixels), &mut pixels)?;
    }
    let axis = match orientation {
        Some(2 | 6) => 1,
        Some(3 | 7) => -1,
        Some(4 | 8) => 0,
        _ => return Ok(pixels),
    };
    core::flip(&std::mem::take(&mut pixels), &mut pixels, axis)?;
    Ok(pixels)
}

/// Writes blue, green, red or grey pixels in the format that the name asks for: the whole file, or nothing.
pub fn write_picture(path: &Path, pixels: &Mat) -> Result<()> {
    silence_libraries();
    let name = path.display();
    ensure!(is_picture_name(path), "{name} does not name a kind of picture. End the name with .png or .jpg");
    let mut bytes = Vector::new();
    let encoded = imgcodecs::imencode_def(&format!(".{}", extension(path)), pixels, &mut bytes);
    ensure!(encoded.unwrap_or(false), "the picture could not be encoded as {name}. Try a name ending in .png");
    write_whole(path, bytes.as_slice())
}

/// Whether [`write_picture`] knows the name's ending.
pub fn is_picture_name(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// Whether a file that starts like this is a picture, as opposed to a video or anything else.
pub(super) fn is_picture(start: &[u8]) -> bool {
    use ImageType::{Bmp, Jpeg, Png, Pnm, Tiff, Webp};
    is_heif(start) || matches!(imagesize::image_type(start), Ok(Bmp | Jpeg | Png | Pnm | Tiff | Webp))
}

/// HEIC shares its container with MP4, and only the brand tells them apart.
fn is_heif(start: &[u8]) -> bool {
    matches!(start.get(4..12), Some(b"ftypheic" | b"ftypheix" | b"ftypheim" | b"ftypheis" | b"ftypmif1" | b"ftypavif"))
}

/// Refuses a picture or frame that is too large to work on, before it is decoded.
pub fn check_size(width: u64, height: u64, name: &dyn std::fmt::Display) -> Result<()> {
    ensure!(
        width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS,
        "{name} is {width} x {height} pixels, over the limit of {} megapixels and {LONGEST_SIDE} pixels a side. \
         Use a smaller size",
        MOST_PIXELS / 1_000_000
    );
    Ok(())
}

/// A camera's JPEG as a picture, without decoding it.
pub(super) fn from_whole_jpeg(bytes: Vec<u8>, width: u32, height: u32) -> Result<Picture> {
    check_size(width.into(), height.into(), &"the camera's picture")?;
    Ok(Picture::from_jpeg(bytes, width, height))
}
