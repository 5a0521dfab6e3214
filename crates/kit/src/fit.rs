//! How high to hang a camera over a table, and how large to print the kit for it.

use std::str::FromStr;

use tablesight_core::geometry::{Length, LengthError, Lens};
use tablesight_core::tags::TAG_CELLS;
use tablesight_core::tags::marker::{TABS_MM, TAG_SHARE};
use tablesight_core::tags::scale::KitScale;

/// The detector reads a tag reliably from this many pixels across each of its cells.
pub const LEAST_PIXELS_PER_CELL: f64 = 2.5;
/// The tag on base cards, tokens and toppers.
pub const USUAL_TAG_MM: f64 = 22.0;
/// Tabs come in few sizes, so one that is a hair too small is taken before one that is half as large again.
const TAB_SLACK: f64 = 0.95;
pub const LARGEST_SCALE: f64 = KitScale::LARGEST.factor();
pub const SMALLEST_SCALE: f64 = KitScale::SMALLEST.factor();
/// The picture covers this much more than the table, as nobody aims a camera exactly.
const AIMING_SLACK: f64 = 1.05;

/// The part of a table that is played on, written as `120x80cm` or `6ft x 4ft`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableSize {
    pub length_mm: f64,
    pub width_mm: f64,
}

impl FromStr for TableSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, second) = two_sides(text).ok_or_else(|| {
            format!("\"{text}\" is not a table's size. Write two lengths, such as 120x80cm or 6ftx4ft")
        })?;
        let width: Length = second.parse().map_err(|error: LengthError| error.to_string())?;
        let length: Length = match first.parse() {
            Err(LengthError::NoUnit(number)) => {
                (number + second.trim_start_matches(|c: char| c.is_ascii_digit() || ".,+".contains(c))).parse()
            }
            parsed => parsed,
        }
        .map_err(|error| error.to_string())?;
        Ok(Self { length_mm: length.mm(), width_mm: width.mm() })
    }
}

/// A camera's picture, written as `1080p`, `4K` or `1920x1080`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolution {
    pub width: u32,
    pub height: u32,
}

impl Resolution {
    pub const FULL_HD: Self = Self { width: 1920, height: 1080 };

    /// The largest area, in the picture's shape, on which a kit printed at `print_scale` can be read.
    pub fn largest_table(self, print_scale: f64, tag_mm: f64) -> TableSize {
        let mm_per_pixel = print_scale * tag_mm / TAG_CELLS as f64 / LEAST_PIXELS_PER_CELL / AIMING_SLACK;
        let (long, short) = long_and_short(self.width.into(), self.height.into());
        TableSize { length_mm: long * mm_per_pixel, width_mm: short * mm_per_pixel }
    }
}

impl FromStr for Resolution {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| side.parse().ok().filter(|pixels| (120..=16384).contains(pixels));
        let size = match text.trim().to_lowercase().as_str() {
            "480p" | "480" => Some((640, 480)),
            "720p" | "720" => Some((1280, 720)),
            "1080p" | "1080" => Some((1920, 1080)),
            "1440p" | "1440" | "2k" => Some((2560, 1440)),
            "2160p" | "2160" | "4k" => Some((3840, 2160)),
            other => two_sides(other).and_then(|(width, height)| side(width).zip(side(height))),
        };
        let unknown =
            || format!("\"{text}\" is not a camera's resolution. Write 720p, 1080p, 4K or pixels such as 1920x1080");
        size.map(|(width, height)| Self { width, height }).ok_or_else(unknown)
    }
}

fn two_sides(text: &str) -> Option<(&str, &str)> {
    let (first, second) = text.split_once(['x', 'X', '×', '*']).or_else(|| text.split_once("by"))?;
    Some((first.trim(), second.trim()))
}

fn long_and_short(a: f64, b: f64) -> (f64, f64) {
    (a.max(b), a.min(b))
}

/// An ordinary webcam looking straight down on a whole table, long side along long side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraFit {
    /// From the table top to the lens.
    pub height_mm: f64,
    pixels_per_mm: f64,
}

impl CameraFit {
    pub fn of(camera: Resolution, table: TableSize) -> Self {
        let (across, down) = long_and_short(camera.width.into(), camera.height.into());
        let (length, width) = long_and_short(table.length_mm, table.width_mm);
        let pixels_per_mm = (across / length).min(down / width) / AIMING_SLACK;
        Self { height_mm: Lens::ordinary(camera.width, camera.height).fx / pixels_per_mm, pixels_per_mm }
    }

    pub fn pixels_per_cell(self, print_scale: f64, tag_mm: f64) -> f64 {
        self.pixels_per_mm * print_scale * tag_mm / TAG_CELLS as f64
    }

    /// The smallest tab of a marker that can be read, or else the largest.
    pub fn tab_mm(self) -> f64 {
        let is_read = |tab_mm: &f64| self.pixels_per_cell(1.0, tab_mm * TAG_SHARE) >= LEAST_PIXELS_PER_CELL * TAB_SLACK;
        TABS_MM.into_iter().find(is_read).unwrap_or(TABS_MM[TABS_MM.len() - 1])
    }

    /// The smallest enlargement, in steps of 5%, at which tags of this size can be read. `None` if it is too large to
    /// print: see [`Resolution::largest_table`].
    pub fn print_scale(self, tag_mm: f64) -> Option<f64> {
        let needed = LEAST_PIXELS_PER_CELL / self.pixels_per_cell(1.0, tag_mm);
        Some(((needed * 20.0 - 1e-9).ceil() / 20.0).max(1.0)).filter(|scale| *scale <= LARGEST_SCALE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tablesight_core::geometry::{Camera, Spot};

    #[test]
    fn reads_sizes_as_people_write_them() {
        for text in ["120x80cm", "1.2m X 800 mm", "120 × 80 CM", "1,2 by 0,8 m"] {
            assert_eq!(text.parse(), Ok(TableSize { length_mm: 1200.0, width_mm: 800.0 }), "{text}");
        }
        assert!("120x80".parse::<TableSize>().unwrap_err().contains("no unit"));
        assert!("120cm".parse::<TableSize>().unwrap_err().contains("two lengths"));
        assert_eq!(["1080P".parse(), "1920 x 1080".parse()], [Ok(Resolution::FULL_HD), Ok(Resolution::FULL_HD)]);
        assert!("0x0".parse::<Resolution>().is_err());
    }

    #[test]
    fn from_the_advised_height_the_whole_table_shows_and_tags_are_large_enough() {
        for (camera, table, scale) in [("1080p", "120x80cm", 1.0), ("720p", "80x120cm", 1.1), ("1080p", "6x4ft", 1.1)] {
            let camera: Resolution = camera.parse().unwrap();
            let table: TableSize = table.parse().unwrap();
            let fit = CameraFit::of(camera, table);
            assert_eq!(fit.print_scale(USUAL_TAG_MM), Some(scale));
            let lens = Lens::ordinary(camera.width, camera.height);
            let mounted = Camera::looking(lens, Spot::new(0.0, 0.0, fit.height_mm), Spot::default(), 0.0);
            let (length, width) = long_and_short(table.length_mm, table.width_mm);
            assert!(mounted.sees(Spot::on_table(length / 2.0, width / 2.0)));
            let pixel = |x| mounted.pixel_of(Spot::on_table(x, 0.0)).unwrap();
            assert!(pixel(0.0).distance_to(pixel(2.75 * scale)) >= LEAST_PIXELS_PER_CELL);
        }
    }

    #[test]
    fn the_largest_table_needs_exactly_its_scale() {
        let camera = Resolution::FULL_HD;
        let scale_for = |scale| CameraFit::of(camera, camera.largest_table(scale, 16.0)).print_scale(16.0);
        assert_eq!([1.0, 1.6, 1.61].map(scale_for), [Some(1.0), Some(1.6), None]);
    }
}
