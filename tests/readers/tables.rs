//! Lengths, lenses, addresses, the saved table, toys, and the mending of TOML itself.

use std::sync::Arc;

use opencv::core::{CV_8UC3, Mat, Scalar};
use tempfile::TempDir;

use tablesight_camera::Source;
use tablesight_camera::lenses::{self, Chessboard};
use tablesight_core::geometry::{Length, Pixel};
use tablesight_core::text::mend_toml;
use tablesight_frame::{Frame, Picture};
use tablesight_games::any::Roster;
use tablesight_games::registry;
use tablesight_kit::fit::{CameraFit, Resolution, TableSize};
use tablesight_runtime::settings::{Settings, Store, VisionConfig};
use tablesight_runtime::toys::ToyBox;
use tablesight_vision::Pipeline;

use crate::mutation::fuzz;

const TABLE: &str = include_str!("../../calibration/table.toml");

#[test]
fn a_length_that_is_accepted_can_be_saved_and_read_again() {
    fuzz(2000, &["230 mm", "22,5 cm", "9\"", "0.5 m", "2ft"], |bytes| {
        let Ok(length) = String::from_utf8_lossy(bytes).parse::<Length>() else { return false };
        assert!((length.to_string().parse::<Length>().unwrap().mm() - length.mm()).abs() < 1e-3);
        true
    });
}

#[test]
fn a_damaged_size_is_used_or_refused() {
    fuzz(2000, &["150x90cm", "6 x 4 ft", "1920x1080", "720p", "9x6"], |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let table = text.parse::<TableSize>().ok();
        let camera = text.parse::<Resolution>().ok();
        let fit = CameraFit::of(camera.unwrap_or(Resolution::FULL_HD), table.unwrap_or("100x60cm".parse().unwrap()));
        assert!(fit.height_mm.is_finite() && fit.print_scale(22.0).is_none_or(f64::is_finite));
        table.is_some() || camera.is_some() || text.parse::<Chessboard>().is_ok()
    });
}

#[test]
fn any_source_is_saved_as_itself() {
    let samples = ["http://ann:sesame@cam.local:8080/video?x=1", "rtsp://[::1]:554/a", "camera:2", "file:///a/b.jpg"];
    let saved = |source: &Source| serde_json::to_value(source).unwrap();
    for typed in &samples[..3] {
        assert_eq!(saved(&typed.parse().unwrap()), *typed);
    }
    fuzz(2000, &samples, |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return false };
        let source = Source::from(text.to_owned());
        if source.is_live() {
            let read_again: Source = serde_json::from_value(saved(&source)).unwrap();
            assert_eq!(read_again, source, "saved as {}", saved(&source));
        }
        true
    });
}

#[test]
fn a_damaged_lens_is_used_or_refused() {
    let samples = [
        include_str!("../../calibration/webcam-78.yml"),
        r#"{"fx": 1360, "fy": 1360, "cx": 960, "cy": 540, "model": "fisheye", "D": [0.05, -0.01, 0, 0]}"#,
        "<opencv_storage><image_width>1920</image_width><image_height>1080</image_height>\n\
         <K><data>1360 0 960 0 1360 540 0 0 1</data></K>\n<D><data>-0.2 0.05 0 0 0</data></D></opencv_storage>",
    ];
    let folder = TempDir::new().unwrap();
    fuzz(500, &samples, |bytes| {
        let path = folder.path().join("lens.yml");
        std::fs::write(&path, bytes).unwrap();
        let Ok(lens) = lenses::load(&path).and_then(|file| file.fit((1920, 1080))) else { return false };
        if let Some(direction) = lens.direction_of(Pixel::new(900.0, 500.0)) {
            assert!(lens.pixel_of(direction).distance_to(Pixel::new(900.0, 500.0)) < 0.01);
        }
        true
    });
}

#[test]
fn a_damaged_saved_table_is_used_or_kept() {
    let grey = Mat::new_rows_cols_with_default(180, 320, CV_8UC3, Scalar::all(128.0)).unwrap();
    let frame = Frame { time_s: 0.0, still: true, picture: Arc::new(Picture::from_bgr(grey)) };
    fuzz(50, &[TABLE], |bytes| {
        let folder = TempDir::new().unwrap();
        let store = Store::in_folder(folder.path());
        std::fs::write(store.path(), bytes).unwrap();
        let (settings, notice) = store.load();
        let kept = std::fs::read_dir(folder.path()).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
        assert_eq!(Vec::from_iter(kept), [bytes]);
        if notice.is_none() {
            let config = VisionConfig { settings: settings.clone(), ..VisionConfig::default() };
            let (vision, _) = config.pipeline_settings(Some("HD Pro Webcam C920"), (320, 180), None).unwrap();
            Pipeline::new(vision).unwrap().look(&frame).unwrap();
            store.save(&settings, &Settings { speech: !settings.speech, ..settings.clone() }).unwrap();
            assert_eq!(store.load().1, None);
        }
        notice.is_none()
    });
}

#[test]
fn a_damaged_saved_roster_or_squad_is_used_or_refused() {
    let folder = TempDir::new().unwrap();
    let store = Store::in_folder(folder.path());
    let rules = registry::find("galactic-heroes").unwrap();
    let sheet = b"Figure,Name,Side,Base,Move,Rifle\n1,Ann,Red,32 mm,6 in,24 in\n51,Hound,Blue,60 x 35 mm oval,8 in,";
    let players = [(rules.name().to_owned(), rules.menu(&[]).suggest(2, &[]))].into();
    let roster = Some(Roster::from_sheet(sheet).unwrap().0);
    store.save(&Settings::default(), &Settings { roster, players, ..Settings::default() }).unwrap();
    fuzz(150, &[std::fs::read(store.path()).unwrap()], |bytes| {
        std::fs::write(store.path(), bytes).unwrap();
        let (settings, notice) = store.load();
        for setup in settings.roster.iter().map(Roster::setup) {
            drop(setup.advise());
        }
        for setup in settings.players.values().flat_map(|choices| rules.compose(choices)) {
            setup.inspect().unwrap();
        }
        notice.is_none()
    });
}

#[test]
fn a_damaged_toy_is_kept_and_either_used_or_named() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("toys/rex.json");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    fuzz(300, &[r#"{"name":"Rex 2","kind":"jedi","figure":3}"#], |bytes| {
        std::fs::write(&path, bytes).unwrap();
        let (toy_box, faults) = ToyBox::load(Some(folder.path()));
        assert_eq!(toy_box.toys.len() + faults.len(), 1);
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
        faults.is_empty()
    });
}

#[test]
fn mending_keeps_every_line_and_the_meaning_of_sound_toml() {
    let awkward = "a = \"say \\\"hi\\\" “x” # \\\\\"\n'b c'.d = '''\n\"one\" ''two'''''\ne = [1,2, [3.5, -4], # ]\n  { f = 1,2=3 }]\n\
                   g = \"\"\"\\\n \"\"\"\"\nh = 1979-05-27 07:32:00\n[i.\"J ] k\"]\nl = ''\n[[m.n]] # o\np = true";
    fuzz(2000, &[awkward, TABLE], |bytes| {
        let text = String::from_utf8_lossy(bytes).to_lowercase();
        let mended = mend_toml(&text);
        assert_eq!(mended.matches('\n').count(), text.matches('\n').count());
        let Ok(table) = text.parse::<toml::Table>() else { return false };
        let shown = |table: toml::Table| format!("{table:?}");
        assert_eq!(shown(mended.parse().unwrap()), shown(table));
        true
    });
}
