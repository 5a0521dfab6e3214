//! The family's own toys: a name, a kind, a card and a portrait for each, kept in one private folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use opencv::core::{self, Mat, MatTraitConst, Rect, Size, Vector};
use opencv::{imgcodecs, imgproc};
use serde::{Deserialize, Serialize};

use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::text::{decode, on_one_line};
use tablesight_frame::Picture;
use tablesight_output::{read_start, write_private};

pub const MOST_TOYS: usize = 200;
const PORTRAIT_PX: i32 = 160;
const LARGEST_FILE_BYTES: u64 = 1 << 20;
/// What a portrait takes in: a toy of about this height and half this width.
const TOY_MM: f64 = 70.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Toy {
    /// Names its files, and never changes.
    #[serde(skip)]
    pub id: String,
    /// No two toys have the same, since games and the family's record know them by it.
    pub name: String,
    /// One of Galactic Heroes' kinds of hero.
    pub kind: String,
    /// The card that it stands on, if any.
    pub figure: Option<u8>,
}

/// One small file for each toy, so that two windows, or one damaged file, cannot cost the others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToyBox {
    folder: Option<PathBuf>,
    /// By card, and then by name.
    pub toys: Vec<Toy>,
}

impl Toy {
    pub fn on_card(figure: u8, kind: &str) -> Self {
        Self {
            id: format!("{:016x}", rand::random::<u64>()),
            name: String::new(),
            kind: kind.into(),
            figure: Some(figure),
        }
    }
}

impl ToyBox {
    /// Also gives a sentence about each file that cannot be read, which is left as it is.
    pub fn load(settings_folder: Option<&Path>) -> (Self, Vec<String>) {
        let mut toy_box = Self { folder: settings_folder.map(|folder| folder.join("toys")), toys: Vec::new() };
        let mut faults = Vec::new();
        let entries = toy_box.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let paths =
            entries.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        for path in paths.filter(|path| path.is_file()) {
            match read_toy(&path) {
                Ok(toy) => toy_box.toys.push(toy),
                Err(error) => {
                    faults.push(format!("The toy in {} cannot be read ({error}). Add it again.", path.display()))
                }
            }
        }
        toy_box.sort();
        (toy_box, faults)
    }

    pub fn on_card(&self, figure: u8) -> Option<&Toy> {
        self.toys.iter().find(|toy| toy.figure == Some(figure))
    }

    /// Adds or changes a toy. Any other on its card steps off. With no `portrait` it keeps the one that it has.
    pub fn save(&mut self, mut toy: Toy, portrait: Option<&Mat>) -> Result<()> {
        toy.name = on_one_line(&toy.name).trim().into();
        ensure!(!toy.name.is_empty(), "the toy needs a name. Type one");
        let others = || self.toys.iter().filter(|other| other.id != toy.id);
        let is_taken = others().any(|other| other.name.to_lowercase() == toy.name.to_lowercase());
        ensure!(!is_taken, "another toy is called {}. Choose another name", toy.name);
        ensure!(others().count() < MOST_TOYS, "the toy box holds {MOST_TOYS} toys at most. Delete one first");
        let displaced = others().find(|other| other.figure.is_some() && other.figure == toy.figure).cloned();
        if let Some(portrait) = portrait {
            let mut png = Vector::new();
            imgcodecs::imencode_def(".png", portrait, &mut png)?;
            write_private(&self.path_of(&toy, "png")?, png.as_slice())?;
        }
        for toy in [toy].into_iter().chain(displaced.map(|other| Toy { figure: None, ..other })) {
            write_private(&self.path_of(&toy, "json")?, &serde_json::to_vec(&toy)?)?;
            self.toys.retain(|other| other.id != toy.id);
            self.toys.push(toy);
        }
        self.sort();
        Ok(())
    }

    /// With its portrait, for good.
    pub fn delete(&mut self, toy: &Toy) -> Result<()> {
        for path in [self.path_of(toy, "png")?, self.path_of(toy, "json")?] {
            if let Err(error) = fs::remove_file(&path) {
                ensure!(
                    error.kind() == ErrorKind::NotFound,
                    "{} cannot be deleted ({error}). Remove it yourself",
                    path.display()
                );
            }
        }
        self.toys.retain(|other| other.id != toy.id);
        Ok(())
    }

    pub fn portrait(&self, toy: &Toy) -> Option<Picture> {
        let picture = tablesight_camera::read_picture(&self.path_of(toy, "png").ok()?).ok()?;
        shrunk(picture.colour().ok()?).ok().map(Picture::from_bgr)
    }

    /// Each with its toy's name.
    pub fn portraits(&self) -> impl Iterator<Item = (String, Picture)> {
        self.toys.iter().filter_map(|toy| Some((toy.name.clone(), self.portrait(toy)?)))
    }

    fn path_of(&self, toy: &Toy, ending: &str) -> Result<PathBuf> {
        let folder = self.folder.as_ref().context("there is no home folder to keep toys in. Set HOME")?;
        Ok(folder.join(format!("{}.{ending}", toy.id)))
    }

    fn sort(&mut self) {
        self.toys.sort_by_key(|toy| (toy.figure.unwrap_or(u8::MAX), toy.name.clone()));
    }
}

fn read_toy(path: &Path) -> Result<Toy> {
    let toy: Toy = serde_json::from_str(&decode(&read_start(path, LARGEST_FILE_BYTES)?)?)?;
    Ok(Toy { id: path.file_stem().unwrap_or_default().display().to_string(), ..toy })
}

/// The square of the picture in which a toy stands: its left, its top and its side. It is no wider than it must be,
/// since people sit round the table.
pub fn portrait_square(camera: &Camera, foot: Spot) -> Option<[f64; 3]> {
    let waist = foot.at_height(foot.z + TOY_MM / 2.0);
    let middle = camera.pixel_of(waist)?;
    let reach = |spot: Spot| camera.pixel_of(spot).map(|pixel| pixel.distance_to(middle));
    let side = 2.0 * reach(waist.step(0.0, TOY_MM / 2.0))?.max(1.2 * reach(foot)?);
    let room = [camera.lens.width, camera.lens.height].map(|pixels| f64::from(pixels) - side);
    (room[0] >= 0.0 && room[1] >= 0.0)
        .then(|| [(middle.x - side / 2.0).clamp(0.0, room[0]), (middle.y - side / 2.0).clamp(0.0, room[1]), side])
}

pub fn cut_portrait(picture: &Picture, square: [f64; 3]) -> Result<Mat> {
    let [left, top, side] = square.map(|pixels| pixels as i32);
    shrunk(&picture.colour()?.roi(Rect::new(left, top, side, side))?)
}

fn shrunk(picture: &impl core::ToInputArray) -> Result<Mat> {
    let mut portrait = Mat::default();
    imgproc::resize(picture, &mut portrait, Size::new(PORTRAIT_PX, PORTRAIT_PX), 0.0, 0.0, imgproc::INTER_CUBIC)?;
    Ok(portrait)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toys_come_back_one_to_a_card_and_a_damaged_file_costs_no_other() {
        let folder = tempfile::TempDir::new().unwrap();
        let load = || ToyBox::load(Some(folder.path()));
        let named = |name: &str| Toy { name: name.into(), ..Toy::on_card(3, "jedi") };
        let portrait = Mat::new_rows_cols_with_default(40, 40, core::CV_8UC3, 90.into()).unwrap();
        let (mut toy_box, _) = load();
        toy_box.save(named("Ted"), Some(&portrait)).unwrap();
        toy_box.save(named(" ../Zoë "), None).unwrap();
        assert!(toy_box.save(named("TED"), None).unwrap_err().to_string().contains("another toy"));
        fs::write(folder.path().join("toys/torn.json"), "{\"na").unwrap();
        let (mut again, faults) = load();
        assert_eq!((&again, faults.len()), (&toy_box, 1));
        let [zoe, ted] = &toy_box.toys[..] else { panic!() };
        assert_eq!((&*zoe.name, zoe.figure, ted.figure), ("../Zoë", Some(3), None));
        assert!(again.portrait(ted).is_some() && again.portrait(zoe).is_none());
        again.delete(ted).unwrap();
        assert_eq!(fs::read_dir(folder.path().join("toys")).unwrap().count(), 2);
    }
}
