//! Picture files, known by their contents.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, bail};
use imagesize::ImageType;
use opencv::core::{Mat, MatTraitConst};
use opencv::imgcodecs;

use tablesight_frame::Picture;
use tablesight_output::extension;

use crate::disk::read_whole;
use crate::heif::{self, is_heif};
use crate::jpeg;
use crate::orientation::Orientation;
use crate::quiet::with_stderr_off;
use crate::refusals::{FileFault, check_size};

const LARGEST_FILE_MB: u64 = 256;
const EXTENSIONS: [&str; 13] =
    ["png", "jpg", "jpeg", "heic", "heif", "hif", "avif", "webp", "bmp", "tif", "tiff", "ppm", "pgm"];

/// Reads a picture the right way up, as 8-bit colour.
pub fn read_picture(path: &Path) -> Result<Picture> {
    let name = path.display();
    let bytes = read_whole(path, LARGEST_FILE_MB)?;
    match imagesize::image_type(&bytes) {
        Ok(ImageType::Jpeg) => _ = jpeg::measure(&bytes).map_err(|_| FileFault::Damaged.of(&name))?,
        _ if is_picture(&bytes) => {}
        _ => bail!("{name} is not a picture that can be read. Use JPEG, HEIC, AVIF, PNG, WebP, TIFF or BMP"),
    }
    let size = imagesize::blob_size(&bytes).map_err(|_| FileFault::Damaged.of(&name))?;
    check_size(size.width as u64, size.height as u64, &name)?;
    if is_heif(&bytes) {
        let longest_side = size.width.max(size.height) as i32;
        return with_stderr_off(|| heif::decode(bytes, longest_side, &name)).map(Picture::from_bgr);
    }
    // Only some versions of OpenCV turn a WebP.
    let is_webp = matches!(imagesize::image_type(&bytes), Ok(ImageType::Webp));
    let flags = imgcodecs::IMREAD_COLOR | if is_webp { imgcodecs::IMREAD_IGNORE_ORIENTATION } else { 0 };
    let colour = with_stderr_off(|| imgcodecs::imdecode(&Mat::from_slice(&bytes)?, flags));
    let colour = colour.ok().filter(|colour| !colour.empty()).ok_or_else(|| FileFault::Damaged.of(&name))?;
    Ok(Picture::from_bgr(match is_webp.then(|| exif_orientation(&bytes)).flatten() {
        Some(orientation) => orientation.set_upright(colour)?,
        None => colour,
    }))
}

fn exif_orientation(file: &[u8]) -> Option<Orientation> {
    let tags = exif::Reader::new().read_from_container(&mut Cursor::new(file)).ok()?;
    tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0).map(Orientation::from_exif)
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
