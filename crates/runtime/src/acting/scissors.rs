//! Prints a kit and cuts pieces from it, for the virtual table.

use std::ops::Range;
use std::process::Command;
use std::sync::Arc;

use opencv::core::{Mat, MatTraitConst, MatTraitConstManual, Rect, Vec3b};
use opencv::imgcodecs;

use tablesight_core::tags::Printed;
use tablesight_kit::Kit;
use tablesight_sim::Cutting;
use tablesight_vision::Decoder;

pub const PIXELS_PER_MM: u8 = 5;

/// Columns, and then rows.
pub type Part = [Range<i32>; 2];

/// In grey, and whether any had colour.
pub fn pages(kit: &Kit) -> (Vec<Mat>, bool) {
    let folder = tempfile::tempdir().unwrap();
    let pdf = kit.pdf().unwrap();
    std::fs::write(folder.path().join("kit.pdf"), pdf.bytes).unwrap();
    let ran = Command::new("pdftoppm").current_dir(&folder).args(["-r", "127", "kit.pdf", "page"]).status();
    assert!(ran.expect("this test needs pdftoppm, from poppler-utils").success());
    let read = |mode: i32| {
        let paths = (1..=pdf.pages).map(|number| folder.path().join(format!("page-{number}.ppm")));
        paths.map(move |path| imgcodecs::imread(path.to_str().unwrap(), mode).unwrap())
    };
    let is_coloured = |pixel: &Vec3b| pixel[0] != pixel[1] || pixel[1] != pixel[2];
    let has_colour = read(imgcodecs::IMREAD_COLOR).any(|page| page.data_typed().unwrap().iter().any(is_coloured));
    (read(imgcodecs::IMREAD_GRAYSCALE).collect(), has_colour)
}

/// `None` for waste.
pub fn cutting(page: &Mat, [columns, rows]: Part) -> Option<(Printed, Arc<Cutting>)> {
    let size = [columns.len() as u16, rows.len() as u16];
    let grey = page.roi(Rect::new(columns.start, rows.start, size[0].into(), size[1].into())).unwrap().clone_pointee();
    let mut found = Decoder::new(1.0).unwrap().detect(&grey).unwrap();
    found.retain(|tag| Printed::with_tag(tag.id).is_some());
    let first = found.first()?;
    let printed = Printed::with_tag(first.id)?;
    assert_eq!(found.len(), printed.tags().len(), "{printed:?} was not cut out whole and alone");
    let offset_mm = printed.tags().iter().find(|tag| tag.id == first.id)?.offset_mm;
    let [one, _, opposite, _] = first.quad.0;
    let middle = [one.x.midpoint(opposite.x) - offset_mm * f64::from(PIXELS_PER_MM), one.y.midpoint(opposite.y)];
    let mut runs = Vec::new();
    for row in 0..size[1] {
        let mut from = 0;
        for run in grey.at_row::<u8>(row.into()).unwrap().chunk_by(|a, b| (*a < 145) == (*b < 145)) {
            runs.extend((run[0] < 145).then_some([row, from, from + run.len() as u16]));
            from += run.len() as u16;
        }
    }
    Some((
        printed,
        Cutting { pixels_per_mm: PIXELS_PER_MM, size, middle: middle.map(|at| at.round() as u16), runs }.into(),
    ))
}
