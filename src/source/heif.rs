//! HEIC and AVIF photographs, through libheif.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Once;

use anyhow::{Result, anyhow};
use libheif_rs::{ColorSpace, HeifContext, HeifError, HeifErrorCode, HeifErrorSubCode, RgbChroma};
use opencv::core::{Mat, MatTraitConst, Rect};
use opencv::imgproc;

use super::pictures::{check_size, damaged};

/// They share their container with MP4, and only the brand tells them apart.
pub fn is_heif(start: &[u8]) -> bool {
    const BRANDS: [&[u8]; 8] = [b"heic", b"heix", b"heim", b"heis", b"avif", b"mif1", b"mif2", b"miaf"];
    start.get(4..12).and_then(|header| header.strip_prefix(b"ftyp")).is_some_and(|brand| BRANDS.contains(&brand))
}

/// The main picture in blue, green and red. libheif sets it upright, and the format says to ignore EXIF's rotation.
pub fn decode(mut file: Vec<u8>, name: &dyn Display) -> Result<Mat> {
    static PLUGINS: Once = Once::new();
    // SAFETY: libheif takes a null pointer for its default settings.
    PLUGINS.call_once(|| _ = unsafe { libheif_sys::heif_init(std::ptr::null_mut()) });

    detach_extras(&mut file);
    let explain = |error| explain(&error, name);
    let context = HeifContext::read_from_bytes(&file).map_err(explain)?;
    let handle = context.primary_image_handle().map_err(explain)?;
    check_size(handle.width().into(), handle.height().into(), name)?;
    let image = handle.decode(ColorSpace::Rgb(RgbChroma::Rgb), None).map_err(explain)?;
    let plane = image.planes().interleaved.ok_or_else(|| damaged(name))?;
    check_size(plane.width.into(), plane.height.into(), name)?;

    let padded = Mat::new_rows_cols_with_data(plane.height as i32, plane.stride as i32, plane.data)?;
    let rgb = padded.roi(Rect::new(0, 0, 3 * plane.width as i32, plane.height as i32))?;
    let mut colour = Mat::default();
    imgproc::cvt_color_def(&rgb.reshape_def(3)?, &mut colour, imgproc::COLOR_RGB2BGR)?;
    Ok(colour)
}

fn explain(error: &HeifError, name: &dyn Display) -> anyhow::Error {
    match (error.code, error.sub_code) {
        (HeifErrorCode::PluginLoadingError, _) | (_, HeifErrorSubCode::UnsupportedCodec) => anyhow!(
            "{name} needs a decoder that this system's libheif lacks. Install libheif-plugin-libde265 for HEIC or \
             libheif-plugin-dav1d for AVIF, or save the picture as JPEG"
        ),
        (HeifErrorCode::UnsupportedFeature, _) => {
            anyhow!("{name} is a kind of HEIC or AVIF that this system's libheif cannot read. Save it as JPEG")
        }
        (HeifErrorCode::MemoryAllocationError, _) => anyhow!("{name} is too large to decode. Use a smaller size"),
        _ => damaged(name),
    }
}

/// Unlinks all but a picture's tiles from it: depth, alpha, gain maps and metadata, none of which is used here.
///
/// iOS 18 shares them between the picture and its HDR version, for which libheif before 1.18 refuses the whole file.
fn detach_extras(file: &mut [u8]) -> Option<()> {
    // These two boxes begin with four bytes of version and flags.
    let contents = |within: Range<usize>, kind: &[u8]| {
        let found = boxes(file, within).find(|found| file[found.start + 4..].starts_with(kind))?;
        Some(found.start + 12..found.end)
    };
    let references = contents(contents(0..file.len(), b"meta")?, b"iref")?;
    for reference in Vec::from_iter(boxes(file, references)) {
        let kind = &mut file[reference.start + 4..][..4];
        if kind != b"dimg" {
            kind.copy_from_slice(b"free");
        }
    }
    Some(())
}

/// The boxes that follow each other `within` a file. Each begins with four bytes of length and four of kind.
fn boxes(file: &[u8], mut within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*file.get(within.clone())?.first_chunk()?) as usize;
        (8..=within.len()).contains(&length).then(|| {
            within.start += length;
            within.start - length..within.start
        })
    })
}
