//! HEIC and AVIF photographs, through libheif.

use std::fmt::Display;
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::sync::Once;

use anyhow::{Result, bail, ensure};
use libheif_sys as heif;
use opencv::core::{Mat, MatTraitConst, Rect};
use opencv::imgproc;

use crate::refusals::{FileFault, check_size};

/// Room for the padding of a coded picture.
const SPARE_PIXELS: i32 = 1024;

/// They share their container with MP4, and only the brand tells them apart.
pub fn is_heif(start: &[u8]) -> bool {
    const BRANDS: [&[u8]; 8] = [b"heic", b"heix", b"heim", b"heis", b"avif", b"mif1", b"mif2", b"miaf"];
    start.get(4..12).and_then(|header| header.strip_prefix(b"ftyp")).is_some_and(|brand| BRANDS.contains(&brand))
}

/// The main picture in blue, green and red. libheif sets it upright, and the format says to ignore EXIF's rotation.
///
/// `longest_side` is what the file's header gives, once that has been checked.
pub fn decode(mut file: Vec<u8>, longest_side: i32, name: &dyn Display) -> Result<Mat> {
    static PLUGINS: Once = Once::new();
    // SAFETY: libheif takes a null pointer for its default settings.
    PLUGINS.call_once(|| _ = unsafe { heif::heif_init(null_mut()) });

    detach_extras(&mut file);
    let mut allocations = Allocations { context: null_mut(), handle: null_mut(), image: null_mut() };
    // SAFETY: each pointer is used only after the call that fills it has succeeded, and `file` outlives `allocations`.
    // The plane has `height` rows of `stride` bytes, and lasts as long as the image.
    let (pixels, width, height, stride) = unsafe {
        let Allocations { context, handle, image } = &mut allocations;
        *context = heif::heif_context_alloc();
        let bytes = file.as_ptr().cast();
        check(heif::heif_context_read_from_memory_without_copy(*context, bytes, file.len(), null()), name)?;
        check(heif::heif_context_get_primary_image_handle(*context, handle), name)?;
        // A grid of tiles gives its size a second time, and that is the one for which libheif makes room.
        heif::heif_context_set_maximum_image_size_limit(*context, longest_side + SPARE_PIXELS);

        let space = heif::heif_colorspace_heif_colorspace_RGB;
        let layout = heif::heif_chroma_heif_chroma_interleaved_RGB;
        check(heif::heif_decode_image(*handle, image, space, layout, null()), name)?;
        let channel = heif::heif_channel_heif_channel_interleaved;
        let width = heif::heif_image_get_width(*image, channel);
        let height = heif::heif_image_get_height(*image, channel);
        let mut stride = 0;
        let plane = heif::heif_image_get_plane_readonly(*image, channel, &mut stride);
        ensure!(!plane.is_null() && height > 0 && stride > 0, FileFault::Damaged.of(name));
        (std::slice::from_raw_parts(plane, height as usize * stride as usize), width, height, stride)
    };
    check_size(width.unsigned_abs().into(), height.unsigned_abs().into(), name)?;

    let padded = Mat::new_rows_cols_with_data(height, stride, pixels)?;
    let rgb = padded.roi(Rect::new(0, 0, 3 * width, height))?;
    let mut colour = Mat::default();
    imgproc::cvt_color_def(&rgb.reshape_def(3)?, &mut colour, imgproc::COLOR_RGB2BGR)?;
    Ok(colour)
}

/// What libheif has allocated so far. The safe wrapper that suits Debian 12's libheif cannot set a limit on size.
struct Allocations {
    context: *mut heif::heif_context,
    handle: *mut heif::heif_image_handle,
    image: *mut heif::heif_image,
}

impl Drop for Allocations {
    fn drop(&mut self) {
        // SAFETY: each is null, which libheif ignores, or is libheif's and not yet freed.
        unsafe {
            heif::heif_image_release(self.image);
            heif::heif_image_handle_release(self.handle);
            heif::heif_context_free(self.context);
        }
    }
}

fn check(outcome: heif::heif_error, name: &dyn Display) -> Result<()> {
    match (outcome.code, outcome.subcode) {
        (heif::heif_error_code_heif_error_Ok, _) => Ok(()),
        (heif::heif_error_code_heif_error_Plugin_loading_error, _)
        | (_, heif::heif_suberror_code_heif_suberror_Unsupported_codec) => bail!(
            "{name} needs a decoder that this system's libheif lacks. Install libheif-plugin-libde265 for HEIC or \
             libheif-plugin-dav1d for AVIF, or save the picture as JPEG"
        ),
        (heif::heif_error_code_heif_error_Unsupported_feature, _) => {
            bail!("{name} is a kind of HEIC or AVIF that this system's libheif cannot read. Save it as JPEG")
        }
        (heif::heif_error_code_heif_error_Memory_allocation_error, _) => {
            bail!("{name} is damaged, or too large to decode. Copy it again, or use a smaller size")
        }
        _ => Err(FileFault::Damaged.of(name)),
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
