//! The zip file for a bug report. Each part is chosen by name, so that nothing private comes along unasked.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use opencv::core::Vector;
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use tablesight_camera::{CameraInfo, Source};
use tablesight_core::observation::Observation;
use tablesight_frame::Frame;
use tablesight_output::{FileKind, write_whole};

use super::findings::findings;
use crate::runner::SourceStatus;
use crate::settings::Settings;

const COMMENT: &str = "tablesight bug report";
/// The others hold names, or an address.
const SHOWN_SETTINGS: [&str; 15] = [
    "stick",
    "clicked_stick",
    "units",
    "printer_factor",
    "print_scale",
    "table_size",
    "guide_done",
    "camera_dice",
    "speech",
    "toppers",
    "small_toppers",
    "topper_heights_mm",
    "layouts",
    "terrain",
    "cameras",
];

pub struct BugReport {
    pub source: SourceStatus,
    pub observation: Observation,
    pub cameras: Vec<CameraInfo>,
    pub settings: Settings,
    pub log: String,
    /// Only if it was asked for.
    pub picture: Option<Frame>,
}

/// A source without its password or a file's name.
pub fn nameless(source: &Source) -> String {
    match source {
        Source::Path(path) => format!("a file or folder ({})", tablesight_output::extension(path)),
        other => other.to_string(),
    }
}

impl BugReport {
    pub const KIND: FileKind = FileKind::of_any_name("a bug report", is_report);

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(COMMENT)?;
        let texts = [
            ("findings.txt", self.findings()),
            ("versions.json", pretty(&versions())),
            ("cameras.json", pretty(&json!(self.cameras))),
            ("settings.json", pretty(&self.settings())),
            ("calibration.json", pretty(&self.calibration())),
            ("log.txt", self.log.clone()),
        ];
        for (name, text) in texts {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(self.without_names(text).as_bytes())?;
        }
        if let Some(frame) = &self.picture {
            let mut png = Vector::new();
            opencv::imgcodecs::imencode_def(".png", frame.picture.colour()?, &mut png)?;
            zip.start_file("picture.png", SimpleFileOptions::default())?;
            zip.write_all(png.as_slice())?;
        }
        write_whole(path, &zip.finish()?.into_inner())
    }

    fn findings(&self) -> String {
        let lines: String =
            findings(&self.source, &self.observation).iter().map(|finding| format!("{finding}\n")).collect();
        format!("Source: {}\n{lines}", nameless(&self.source.source))
    }

    fn settings(&self) -> Value {
        let all = json!(self.settings);
        let mut shown: Value = SHOWN_SETTINGS.into_iter().map(|key| (key, all[key].clone())).collect();
        shown["camera"] = json!(self.settings.camera.as_ref().map(nameless));
        shown
    }

    fn calibration(&self) -> Value {
        let Observation { camera, corner_cards, layout, quality, kit_scale, table, .. } = &self.observation;
        json!({
            "camera": camera,
            "corner_cards": format!("{corner_cards:?}"),
            "cards_mm": layout.as_ref().map(|layout| &layout.cards),
            "print_scale": layout.as_ref().map(|layout| layout.print_scale),
            "kit_scale": kit_scale.map(|scale| scale.factor()),
            "pixels_per_cell": quality.map(|quality| quality.pixels_per_cell),
            "range_error_mm": quality.map(|quality| quality.range_error_mm),
            "pieces": table.pieces,
        })
    }

    /// A file, a home folder or a phone that acts as a webcam is often called after someone.
    fn without_names(&self, mut text: String) -> String {
        let file = if let Source::Path(path) = &self.source.source { Some(path.clone()) } else { None };
        let paths = file.iter().flat_map(|path| [path.as_os_str(), path.file_name().unwrap_or_default()]);
        let home = std::env::home_dir().filter(|home| home.parent().is_some());
        let paths = paths.chain(home.as_deref().map(Path::as_os_str)).map(|path| path.to_string_lossy().into_owned());
        let seats = self.settings.players.values().flat_map(|choices| &choices.seats);
        let names = seats.flat_map(|seat| seat.members.iter().map(|member| &member.name).chain([&seat.name]));
        for private in paths.chain(names.cloned()).filter(|private| private.contains(char::is_alphabetic)) {
            text = without_word(&text, &private);
        }
        text
    }
}

fn without_word(text: &str, word: &str) -> String {
    let mut kept = String::new();
    let mut from = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            kept.extend([&text[from..start], "(name)"]);
            from = end;
        }
    }
    kept + &text[from..]
}

fn versions() -> Value {
    json!({
        "tablesight": env!("CARGO_PKG_VERSION"),
        "system": std::env::consts::OS,
        "kernel": std::fs::read_to_string("/proc/sys/kernel/osrelease").ok(),
        "processor": std::env::consts::ARCH,
        "cores": std::thread::available_parallelism().ok(),
        "opencv": opencv::core::get_version_string().ok(),
        "libraries": tablesight_camera::library_versions(),
        "desktop": (["XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP"].map(|name| std::env::var(name).ok())),
    })
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

fn is_report(path: &Path) -> bool {
    let zip = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok());
    zip.is_some_and(|zip| zip.comment() == COMMENT.as_bytes())
}
