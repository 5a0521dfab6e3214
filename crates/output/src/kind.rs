//! The kinds of file that commands write, and how to tell ours from anyone else's.

use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::{is_picture_name, picture, read_start, signature, video};

/// Above the largest kit, and far above any lens file.
const LARGEST_DOCUMENT_BYTES: u64 = 32 << 20;

pub struct FileKind {
    /// For messages: "a kit".
    pub name: &'static str,
    /// Fails if nothing of this kind can be written under such a name.
    pub check_name: fn(&Path) -> Result<()>,
    /// Whether an existing file is one that tablesight made.
    pub is_ours: fn(&Path) -> bool,
}

impl FileKind {
    pub const PICTURE: Self = Self { name: "a picture", check_name: picture::check_name, is_ours: is_export };
    pub const VIDEO: Self = Self { name: "a video", check_name: video::check_name, is_ours: is_export };
    pub const PICTURE_OR_VIDEO: Self =
        Self { name: "a picture or video", check_name: check_overlay_name, is_ours: is_export };
    pub const KIT: Self = Self::of_any_name("a kit", is_kit);
    pub const LENS: Self = Self::of_any_name("a lens file", is_lens);
    pub const MAN_PAGE: Self = Self::of_any_name("a man page", is_man_page);

    pub const fn of_any_name(name: &'static str, is_ours: fn(&Path) -> bool) -> Self {
        Self { name, check_name: |_| Ok(()), is_ours }
    }
}

fn check_overlay_name(path: &Path) -> Result<()> {
    ensure!(
        is_picture_name(path) || video::check_name(path).is_ok(),
        "{} does not name a kind of picture or video. End the name with .png, .jpg, .mp4, .mkv or .avi",
        path.display()
    );
    Ok(())
}

fn is_export(path: &Path) -> bool {
    let is_signed = File::open(path).and_then(|file| signature::is_signed(&file)).unwrap_or(false);
    is_signed || starts_with(path, picture::PPM_START)
}

/// A kit has this title and names no maker. A program that saves one again adds its own name, or a second ending.
fn is_kit(path: &Path) -> bool {
    const TITLE: &str = "tablesight kit";
    let bytes = read_start(path, LARGEST_DOCUMENT_BYTES).unwrap_or_default();
    let count = |text: &str| memchr::memmem::find_iter(&bytes, text).count();
    if !bytes.starts_with(b"%PDF-") || count(TITLE) == 0 || count("%%EOF") != 1 {
        return false;
    }
    lopdf::Document::load_metadata_mem(&bytes).is_ok_and(|info| {
        let makers = [info.author, info.creator, info.producer, info.modification_date];
        info.title.as_deref() == Some(TITLE) && makers.iter().all(Option::is_none)
    })
}

/// No other program writes just these keys in this order. One that someone has added to is no longer ours.
fn is_lens(path: &Path) -> bool {
    const KEYS: &str = "%YAML --- image_width image_height camera_matrix distortion_model distortion_coefficients \
        board_width board_height nframes coverage focal_length_std_dev avg_reprojection_error \
        per_view_reprojection_errors image_points";
    let Ok(text) = String::from_utf8(read_start(path, LARGEST_DOCUMENT_BYTES).unwrap_or_default()) else {
        return false;
    };
    let keys = text.lines().filter(|line| !line.starts_with(' ')).filter_map(|line| line.split([':', ' ']).next());
    !text.contains('#') && keys.filter(|key| *key != "held_out_reprojection_error").eq(KEYS.split(' '))
}

/// The generator's own opening lines, and then our title.
fn is_man_page(path: &Path) -> bool {
    const START: &[u8] = b".ie \\n(.g .ds Aq \\(aq\n.el .ds Aq '\n.TH tablesight";
    starts_with(path, START)
}

fn starts_with(path: &Path, wanted: &[u8]) -> bool {
    read_start(path, wanted.len() as u64).is_ok_and(|start| start == wanted)
}
