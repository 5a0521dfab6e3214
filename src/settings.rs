//! The saved table: everything about a family's set-up that should come back next time.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::games::Choices;
use crate::geometry::{Length, Lens, Spot, Units};
use crate::lenses;
use crate::source::{Locks, Source, read_whole};
use crate::table::Terrain;
use crate::text::{decode, from_toml, mend_toml};
use crate::vision::EyeSettings;

const VERSION: i64 = 1;
const FILE_NAME: &str = "table.toml";
const LARGEST_FILE_MB: u64 = 4;
/// Outside these, the bar was mismeasured or its unit mistyped.
pub const PRINT_SCALES: std::ops::RangeInclusive<f64> = 0.2..=10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The webcam or stream to open when none is named.
    pub camera: Option<Source>,
    pub stick: Option<Length>,
    pub units: Units,
    /// The measured length of the kit's 100 mm bar, over 100 mm.
    pub print_scale: f64,
    /// Length and width.
    pub table_size: Option<[Length; 2]>,
    pub guide_done: bool,
    pub speech: bool,
    /// Whether recordings keep the camera's picture. Off until asked for, since children are in it.
    pub footage: bool,
    /// By figure, for toppers that are not at the kit's usual height.
    pub topper_heights_mm: BTreeMap<u8, f64>,
    pub terrain: Terrain,
    /// By the name that `Frames::camera` gives.
    pub cameras: BTreeMap<String, CameraSettings>,
    /// Who played each game last, and their names for their figures, by the game's `rules`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub players: BTreeMap<String, Choices>,
    /// The name of the family's own board for a game, by the game's `rules`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub boards: BTreeMap<String, String>,
    /// Where each board lay last.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub board_places: BTreeMap<String, BoardPlace>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CameraSettings {
    pub locks: Locks,
    pub lens: Option<Lens>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BoardPlace {
    pub corners: Vec<Spot>,
    /// The corner cards at the time. Once they have been laid anew, the board's corners mean nothing.
    pub cards: Vec<Spot>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            camera: None,
            stick: None,
            units: Units::default(),
            print_scale: 1.0,
            table_size: None,
            guide_done: false,
            speech: false,
            footage: false,
            topper_heights_mm: BTreeMap::new(),
            terrain: Terrain::default(),
            cameras: BTreeMap::new(),
            players: BTreeMap::new(),
            boards: BTreeMap::new(),
            board_places: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Every camera's locks, for `source::Options`.
    pub fn locks(&self) -> BTreeMap<String, Locks> {
        self.cameras.iter().map(|(name, camera)| (name.clone(), camera.locks)).collect()
    }

    /// What the eye should know about frames of `size`, and a sentence if a saved lens had to be left out.
    ///
    /// `camera` is `Frames::camera`. A file has none: it may show any table, so it gets no saved scenery or lens.
    pub fn eye_settings(&self, camera: Option<&str>, size: (u32, u32)) -> (EyeSettings, Option<String>) {
        let saved_lens = camera.and_then(|name| self.cameras.get(name)?.lens.as_ref());
        let (lens, notice) = match saved_lens.map(|lens| lenses::fit(lens, size)).transpose() {
            Ok(lens) => (lens, None),
            Err(error) => (None, Some(format!("This camera's saved lens is not being used: {error}."))),
        };
        let scenery = if camera.is_some() { self.terrain.scenery.clone() } else { Vec::new() };
        let topper_heights_mm = self.topper_heights_mm.clone();
        (
            EyeSettings { print_scale: self.print_scale, lens, topper_heights_mm, scenery, ..EyeSettings::default() },
            notice,
        )
    }

    fn check(&self) -> Result<()> {
        ensure!(PRINT_SCALES.contains(&self.print_scale), "print_scale must be from 0.2 to 10");
        for lens in self.cameras.values().filter_map(|camera| camera.lens.as_ref()) {
            let in_pixels = [lens.fx, lens.fy, lens.cx, lens.cy].iter().all(|number| (1.0..1e6).contains(number));
            let finite = lens.coefficients.iter().all(|coefficient| coefficient.is_finite());
            ensure!(in_pixels && finite, "a lens needs fx, fy, cx and cy in pixels, and plain numbers as coefficients");
        }
        let scenery = &self.terrain.scenery;
        ensure!(
            scenery.len() <= Terrain::MOST_SCENERY,
            "a table has at most {} pieces of scenery",
            Terrain::MOST_SCENERY
        );
        let mut heights = self.topper_heights_mm.values().chain(scenery.iter().map(|scenery| &scenery.height_mm));
        ensure!(heights.all(|height| (0.0..=5000.0).contains(height)), "a height must be from 0 to 5000 mm");
        for outline in self.terrain.play_area.iter().chain(scenery.iter().map(|scenery| &scenery.outline)) {
            let corners = outline.corners();
            let on_a_table = corners.iter().all(|corner| corner.x.abs() < 1e5 && corner.y.abs() < 1e5);
            let most = Terrain::MOST_CORNERS;
            ensure!(
                (3..=most).contains(&corners.len()) && on_a_table,
                "an outline needs 3 to {most} corners, within 100 m"
            );
        }
        Ok(())
    }
}

/// The folder in which the settings live.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("it was saved by a newer tablesight (format {0}). Upgrade tablesight to use it")]
struct Newer(i64);

impl Store {
    /// In the platform's config folder.
    pub fn standard() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "tablesight");
        Ok(Self::in_folder(folders.context("there is no home folder to keep settings in. Set HOME")?.config_dir()))
    }

    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    /// The saved settings or the defaults, and a sentence to show if the saved ones could not be used.
    pub fn load(&self) -> (Settings, Option<String>) {
        let error = match self.read() {
            Ok(settings) => return (settings, None),
            Err(error) => error,
        };
        let mut notice = format!("The settings in {} cannot be used: {error:#}.", self.path().display());
        if !error.is::<Newer>()
            && let Ok(kept) = self.set_aside()
        {
            notice += &format!(" The file is kept as {}: mend it and rename it, or set up again.", kept.display());
        }
        (Settings::default(), Some(notice))
    }

    /// Replaces the file in one step. A damaged file is set aside first, and a newer version's is left alone.
    pub fn save(&self, settings: &Settings) -> Result<()> {
        let save = || -> Result<()> {
            settings.check()?;
            match self.read() {
                Err(error) if error.is::<Newer>() => return Err(error),
                Err(_) => drop(self.set_aside()?),
                Ok(_) => {}
            }
            fs::create_dir_all(&self.folder)?;
            // Only its owner can read a temporary file, which suits one that may hold a stream's password.
            let path = self.path().canonicalize().unwrap_or_else(|_| self.path());
            let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&self.folder))?;
            draft.write_all(format!("version = {VERSION}\n{}", toml::to_string(settings)?).as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(path)?;
            Ok(())
        };
        save().with_context(|| format!("cannot save the settings in {}", self.path().display()))
    }

    fn read(&self) -> Result<Settings> {
        if !self.path().exists() {
            return Ok(Settings::default());
        }
        /// A later version may have given any other setting another form.
        #[derive(Deserialize)]
        struct Head {
            version: Option<i64>,
        }
        let text = mend_toml(&decode(&read_whole(&self.path(), LARGEST_FILE_MB)?)?);
        if let Some(newer) = from_toml::<Head>(&text)?.version.filter(|&version| version > VERSION) {
            return Err(Newer(newer).into());
        }
        let settings: Settings = from_toml(&text)?;
        settings.check()?;
        Ok(settings)
    }

    fn set_aside(&self) -> Result<PathBuf> {
        let mut names = (1..).map(|number| self.folder.join(format!("table.damaged-{number}.toml")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        fs::rename(self.path(), &kept)?;
        Ok(kept)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tempfile::TempDir;

    use super::*;
    use crate::source::tests::seeded;

    const EXAMPLE: &str = include_str!("../calibration/table.toml");
    const CAMERA: &str = "HD Pro Webcam C920";

    fn store_holding(contents: impl AsRef<[u8]>) -> (TempDir, Store) {
        let folder = TempDir::new().unwrap();
        let store = Store::in_folder(folder.path());
        fs::write(store.path(), contents).unwrap();
        (folder, store)
    }

    #[test]
    fn the_example_loads_as_windows_saves_it_and_comes_back_the_same() {
        let (folder, store) = store_holding(format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n")));
        let (settings, notice) = store.load();
        assert_eq!((settings.stick, notice), (Some(Length::from_mm(230.0)), None));
        assert_eq!(settings.locks()[CAMERA], Locks { focus: true, exposure: false });
        let fresh = Store::in_folder(folder.path().join("new/folder"));
        assert_eq!(fresh.load(), (Settings::default(), None));
        fresh.save(&settings).unwrap();
        assert_eq!(fresh.load(), (settings, None));
    }

    #[test]
    fn scenery_and_lenses_are_for_live_sources_only() {
        let settings = store_holding(EXAMPLE).1.load().0;
        let (live, notice) = settings.eye_settings(Some(CAMERA), (960, 540));
        assert_eq!((live.lens.unwrap().fx, live.scenery.len(), notice), (680.1, 1, None));
        let (file, _) = settings.eye_settings(None, (960, 540));
        assert_eq!(
            (file.lens, file.scenery.len(), file.print_scale, file.topper_heights_mm[&70]),
            (None, 0, 0.97, 85.0)
        );
        let (cropped, notice) = settings.eye_settings(Some(CAMERA), (640, 480));
        assert!(cropped.lens.is_none() && notice.unwrap().contains("another shape"));
    }

    #[test]
    fn a_damaged_file_is_reported_and_kept() {
        let damaged = "version = 1\ncamera = \"http://ann:sesame@phone.local";
        let (folder, store) = store_holding(damaged);
        let notice = store.load().1.unwrap();
        assert!(notice.contains("line 2") && notice.contains("damaged-1") && !notice.contains("sesame"), "{notice}");
        fs::write(store.path(), "print_scale = nan").unwrap();
        store.save(&Settings::default()).unwrap();
        let kept = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([kept("table.damaged-1.toml"), kept("table.damaged-2.toml")], [damaged, "print_scale = nan"]);
    }

    #[test]
    fn a_newer_version_s_file_is_left_alone() {
        let (_folder, store) = store_holding("version = 2\nstick = [1]");
        assert!(store.load().1.unwrap().contains("newer"));
        assert!(store.save(&Settings::default()).is_err());
        assert_eq!(fs::read_to_string(store.path()).unwrap(), "version = 2\nstick = [1]");
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn no_damage_loses_the_file(at in 0..EXAMPLE.len(), byte: u8) {
            let mut bytes = EXAMPLE.as_bytes().to_vec();
            bytes[at] = byte;
            let (folder, store) = store_holding(&bytes);
            store.load().0.eye_settings(Some(CAMERA), (1920, 1080));
            let files = fs::read_dir(folder.path()).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
            prop_assert_eq!(files.collect::<Vec<_>>(), [bytes]);
        }
    }
}
