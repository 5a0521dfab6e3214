//! A model's base, and the gap between two of them.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt;
use std::str::FromStr;

use nalgebra::Vector2;
use serde::{Deserialize, Serialize};

use super::{Length, LengthError, Spot};

const LONGEST_MM: f64 = 1000.0;
const SEARCH_STEPS: usize = 36;

/// Round, oval or rectangular. Its length lies along the way that its model faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Base {
    pub length_mm: f64,
    pub width_mm: f64,
    pub is_rectangle: bool,
}

/// A base where it stands: a flat shape at its own height.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub base: Base,
    pub at: Spot,
    ahead: Vector2<f64>,
}

impl Base {
    pub const fn round(diameter_mm: f64) -> Self {
        Self { length_mm: diameter_mm, width_mm: diameter_mm, is_rectangle: false }
    }

    pub fn is_round(self) -> bool {
        !self.is_rectangle && self.length_mm == self.width_mm
    }

    /// From its middle to its furthest point.
    pub fn radius_mm(self) -> f64 {
        let across = if self.is_rectangle { f64::hypot } else { f64::max };
        across(self.length_mm, self.width_mm) / 2.0
    }

    pub fn at(self, at: Spot, heading: f64) -> Footprint {
        Footprint { base: self, at, ahead: Vector2::new(heading.cos(), heading.sin()) }
    }
}

impl Footprint {
    pub fn moved_to(self, at: Spot) -> Self {
        Self { at, ..self }
    }

    /// The shortest line between two bases, heights included.
    pub fn gap_to(&self, other: &Self) -> f64 {
        self.flat_gap_to(other).hypot(self.at.z - other.at.z)
    }

    /// As seen from above, and 0 where they overlap.
    pub fn flat_gap_to(&self, other: &Self) -> f64 {
        self.widest_strip(other).0
    }

    /// The ends of that line: on this base, and on the other.
    pub fn nearest_points(&self, other: &Self) -> [Spot; 2] {
        let (gap_mm, way) = self.widest_strip(other);
        let moved = |spot: Spot, by: Vector2<f64>| Spot::new(spot.x + by.x, spot.y + by.y, spot.z);
        let own = moved(self.at, self.furthest(way));
        let theirs = moved(other.at, other.furthest(-way));
        // Any point of a flat side is as far out as its corner, so the other base must say which.
        let opposite_own = moved(own, way * gap_mm).at_height(other.at.z);
        let opposite_theirs = moved(theirs, -way * gap_mm).at_height(self.at.z);
        if other.share_out(opposite_own) < self.share_out(opposite_theirs) {
            [own, opposite_own]
        } else {
            [opposite_theirs, theirs]
        }
    }

    /// About `count` places that are `margin_mm` outside its edge, anticlockwise.
    pub fn outline(&self, margin_mm: f64, count: u8) -> Vec<Spot> {
        // A rectangle's corners are rounded off, so each quarter ends square to a side.
        const HAIR: f64 = 1e-6;
        let steps = count.div_ceil(4).max(2);
        let heading = self.ahead.y.atan2(self.ahead.x);
        let shares = (0..4).flat_map(|quarter| {
            (0..steps)
                .map(move |step| f64::from(quarter) + (f64::from(step) / f64::from(steps - 1)).clamp(HAIR, 1.0 - HAIR))
        });
        let place = |share: f64| {
            let (sin, cos) = (heading + share * TAU / 4.0).sin_cos();
            let by = self.furthest(Vector2::new(cos, sin)) + Vector2::new(cos, sin) * margin_mm;
            Spot::new(self.at.x + by.x, self.at.y + by.y, self.at.z)
        };
        let mut places: Vec<Spot> = shares.map(place).collect();
        places.dedup_by(|a, b| a.flat_distance_to(*b) < 0.01);
        places
    }

    fn local(&self, way: Vector2<f64>) -> Vector2<f64> {
        Vector2::new(self.ahead.dot(&way), self.ahead.perp(&way))
    }

    fn half(&self) -> Vector2<f64> {
        Vector2::new(self.base.length_mm, self.base.width_mm) / 2.0
    }

    /// How far it reaches from its middle, in lengths of `way`.
    fn reach(&self, way: Vector2<f64>) -> f64 {
        let scaled = self.local(way).component_mul(&self.half());
        if self.base.is_rectangle { scaled.abs().sum() } else { scaled.norm() }
    }

    /// Its furthest point one way, from its middle.
    fn furthest(&self, way: Vector2<f64>) -> Vector2<f64> {
        let scaled = self.local(way).component_mul(&self.half());
        let unit = if self.base.is_rectangle { scaled.map(f64::signum) } else { scaled / scaled.norm().max(1e-12) };
        let point = unit.component_mul(&self.half());
        self.ahead * point.x + Vector2::new(-self.ahead.y, self.ahead.x) * point.y
    }

    /// 1 on its edge, and more outside.
    fn share_out(&self, spot: Spot) -> f64 {
        let local = self.local(Vector2::new(spot.x - self.at.x, spot.y - self.at.y));
        let shares = local.component_div(&self.half().add_scalar(1e-9));
        if self.base.is_rectangle { shares.amax() } else { shares.norm() }
    }

    /// The gap between two convex shapes is the widest empty strip that parts them. Gives that, and the way across it.
    fn widest_strip(&self, other: &Self) -> (f64, Vector2<f64>) {
        let between = Vector2::new(other.at.x - self.at.x, other.at.y - self.at.y);
        let Some(straight) = between.try_normalize(1e-9) else { return (0.0, Vector2::x()) };
        let apart_mm = between.norm();
        if self.base.is_round() && other.base.is_round() {
            return ((apart_mm - self.base.radius_mm() - other.base.radius_mm()).max(0.0), straight);
        }
        let way = |angle: f64| straight + Vector2::new(-straight.y, straight.x) * angle.tan();
        // Scaled like this it has one peak, even where the shapes overlap.
        let strip = |angle: f64| {
            let way = way(angle);
            let room = apart_mm - self.reach(way) - other.reach(way);
            if room > 0.0 { room / way.norm() } else { room }
        };
        let golden = (5_f64.sqrt() - 1.0) / 2.0;
        let (mut outer, mut far) = (-FRAC_PI_2, FRAC_PI_2);
        let mut best = outer + golden * (far - outer);
        let mut widest = strip(best);
        for _ in 0..SEARCH_STEPS {
            let tried = far + golden * (outer - far);
            let width = strip(tried);
            if width > widest {
                (far, best, widest) = (best, tried, width);
            } else {
                (outer, far) = (far, tried);
            }
        }
        (widest.max(0.0), way(best).normalize())
    }
}

impl FromStr for Base {
    type Err = String;

    /// "32 mm", "60 x 35 mm oval", "50 x 25 mm" or "20 mm square".
    fn from_str(text: &str) -> Result<Self, String> {
        let fault = |why: &str| {
            format!("\"{text}\" is not a base{why}. Write 32 mm, 60 x 35 mm oval, or 50 x 25 mm for a rectangle")
        };
        let mut sizes = text.to_lowercase();
        let mut says = |words: &[&str]| {
            let word = words.iter().find(|word| sizes.contains(**word));
            word.is_some_and(|word| {
                sizes = sizes.replace(word, " ");
                true
            })
        };
        let is_curved = says(&["oval", "round"]);
        let is_angular = says(&["square", "rectangle", "rectangular"]);
        let sides: Vec<&str> = sizes.split(['x', '×', '*']).map(str::trim).collect();
        let unit =
            sides[sides.len() - 1].trim_start_matches(|letter: char| letter.is_ascii_digit() || ".,".contains(letter));
        let length = |side: &&str| match side.parse::<Length>() {
            Err(LengthError::NoUnit(_)) if unit.is_empty() => Err(fault(": it has no unit")),
            Err(LengthError::NoUnit(_)) => format!("{side}{unit}").parse().map_err(|_| fault("")),
            other => other.map_err(|_| fault("")),
        };
        let sides = sides.iter().map(|side| length(side).map(Length::mm)).collect::<Result<Vec<f64>, String>>()?;
        match sides[..] {
            _ if is_curved && is_angular => Err(fault("")),
            _ if sides.iter().any(|mm| *mm > LONGEST_MM) => Err(fault(": it is over 1 m")),
            [mm] => Ok(Self { is_rectangle: is_angular, ..Self::round(mm) }),
            [length_mm, width_mm] => Ok(Self { length_mm, width_mm, is_rectangle: !is_curved }),
            _ => Err(fault("")),
        }
    }
}

impl TryFrom<String> for Base {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Base> for String {
    fn from(base: Base) -> Self {
        base.to_string()
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [length, width] = [self.length_mm, self.width_mm].map(|mm| (mm * 1000.0).round() / 1000.0);
        match self.is_rectangle {
            false if self.is_round() => write!(formatter, "{length} mm"),
            false => write!(formatter, "{length} x {width} mm oval"),
            true => write!(formatter, "{length} x {width} mm"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Polygon;

    #[test]
    fn bases_are_read_as_people_write_them() {
        for (typed, tidy) in [
            ("32MM Round", "32 mm"),
            ("60x35mm oval", "60 x 35 mm oval"),
            ("Oval 6 cm × 35 mm", "60 x 35 mm oval"),
            ("2 x 1\"", "50.8 x 25.4 mm"),
            ("20 mm square", "20 x 20 mm"),
            ("28,5 mm", "28.5 mm"),
        ] {
            assert_eq!(typed.parse::<Base>().unwrap().to_string(), tidy);
        }
        for typed in ["32", "", "x", "1 x 2 x 3 mm", "round square 3 mm", "0 mm", "2 m"] {
            assert!(typed.parse::<Base>().unwrap_err().contains("is not a base"), "{typed}");
        }
    }

    #[test]
    fn gaps_and_their_ends_agree_with_fine_polygons() {
        let bases: Vec<Base> =
            ["25 mm", "105 x 70 mm oval", "50 x 25 mm", "200 x 10 mm"].map(|text| text.parse().unwrap()).into();
        for trial in 0..400_u32 {
            let turn = f64::from(trial);
            let one = bases[trial as usize % 4].at(Spot::default(), turn * 0.7);
            let other =
                bases[trial as usize / 4 % 4].at(Spot::default().step(turn * 2.3, 5.0 + turn * 0.6), turn * 1.9);
            let [near, far] = [one, other].map(|footprint| Polygon::new(footprint.outline(0.0, 252)));
            let gap_mm = one.gap_to(&other);
            assert!((gap_mm - near.gap_to(&far)).abs() < 0.03, "{one:?} {other:?}: {gap_mm}");
            let [from, to] = one.nearest_points(&other);
            assert!(gap_mm == 0.0 || near.distance_to(from) + far.distance_to(to) < 0.2, "{one:?} {other:?}");
        }
    }
}
