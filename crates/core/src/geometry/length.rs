//! Lengths as people write and read them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MM_PER_INCH: f64 = 25.4;
pub(super) const LONGEST_MM: f64 = 100_000.0;

/// A length given with its unit, such as `230mm`, `22,5 cm` or `9"`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Length {
    mm: f64,
}

impl Length {
    pub const fn from_mm(mm: f64) -> Self {
        Self { mm }
    }

    pub const fn mm(self) -> f64 {
        self.mm
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LengthError {
    #[error("\"{0}\" is not a length. Write a number and a unit, such as 230mm, 23 cm or 9in")]
    NotALength(String),
    #[error("\"{0}\" has no unit. Write {0}mm, {0}cm or {0}in")]
    NoUnit(String),
    #[error("the comma in \"{0}\" could mark thousands or decimals. Leave it out, or use a point for decimals")]
    AmbiguousComma(String),
    #[error("the point in \"{0}\" could mark thousands or decimals. Leave it out, or leave off the last zero")]
    AmbiguousPoint(String),
    #[error("\"{0}\" is out of range. A length must be more than zero and at most 100 m")]
    OutOfRange(String),
}

impl FromStr for Length {
    type Err = LengthError;

    fn from_str(text: &str) -> Result<Self, LengthError> {
        let text = text.trim();
        let number_ends = text.find(|c: char| !c.is_ascii_digit() && !".,+-".contains(c)).unwrap_or(text.len());
        let (number, unit) = text.split_at(number_ends);
        let value: f64 = number.replace(',', ".").parse().map_err(|_| LengthError::NotALength(text.into()))?;
        if number.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && whole != "0") {
            return Err(LengthError::AmbiguousComma(text.into()));
        }
        let mm_per_unit = match unit.trim().trim_end_matches('.').to_lowercase().as_str() {
            "" => return Err(LengthError::NoUnit(text.into())),
            "mm" | "millimetre" | "millimetres" | "millimeter" | "millimeters" => 1.0,
            "cm" | "centimetre" | "centimetres" | "centimeter" | "centimeters" => 10.0,
            "m" | "metre" | "metres" | "meter" | "meters" => 1000.0,
            "in" | "inch" | "inches" | "\"" | "''" | "’’" | "″" | "”" | "“" => MM_PER_INCH,
            "ft" | "foot" | "feet" | "'" | "′" | "’" => 12.0 * MM_PER_INCH,
            _ => return Err(LengthError::NotALength(text.into())),
        };
        // Nobody measures to a thousandth of a millimetre, and what is saved never ends in a zero.
        if mm_per_unit == 1.0 && matches!(number.as_bytes(), [b'1'..=b'9', b'.', _, _, b'0']) {
            return Err(LengthError::AmbiguousPoint(text.into()));
        }
        let mm = value * mm_per_unit;
        // Anything shorter would be saved as 0 mm.
        if (0.001..=LONGEST_MM).contains(&mm) { Ok(Self { mm }) } else { Err(LengthError::OutOfRange(text.into())) }
    }
}

impl TryFrom<String> for Length {
    type Error = LengthError;

    fn try_from(text: String) -> Result<Self, LengthError> {
        text.parse()
    }
}

impl From<Length> for String {
    fn from(length: Length) -> Self {
        length.to_string()
    }
}

impl fmt::Display for Length {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} mm", (self.mm * 1000.0).round() / 1000.0)
    }
}

/// The unit in which lengths are shown to people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Units {
    #[default]
    #[serde(alias = "mm", alias = "millimeters")]
    Millimetres,
    #[serde(alias = "in", alias = "inch")]
    Inches,
}

impl Units {
    /// With one more digit, for a tape measure.
    pub fn show_finely(self, mm: f64) -> String {
        match self {
            Self::Millimetres => format!("{mm:.1} mm"),
            Self::Inches => format!("{:.2} in", mm / MM_PER_INCH),
        }
    }

    /// As someone would type it: "6 in".
    pub fn show_briefly(self, mm: f64) -> String {
        let finely = self.show_finely(mm);
        let (number, unit) = finely.split_once(' ').unwrap_or_default();
        format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
    }

    pub fn show(self, mm: f64) -> String {
        match self {
            Self::Millimetres => format!("{mm:.0} mm"),
            Self::Inches => format!("{:.1} in", mm / MM_PER_INCH),
        }
    }
}

impl FromStr for Units {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "mm" | "millimetres" | "millimeters" => Ok(Self::Millimetres),
            "in" | "inch" | "inches" => Ok(Self::Inches),
            _ => Err(format!("\"{text}\" is not a unit. Write mm or in")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_lengths_as_people_write_them() {
        for (text, mm) in [("230mm", 230.0), (" 23 CM", 230.0), ("9in", 228.6), ("9\"", 228.6), ("22,5 cm", 225.0)] {
            assert!((text.parse::<Length>().unwrap().mm() - mm).abs() < 1e-9, "{text}");
        }
    }

    #[test]
    fn names_what_is_wrong_with_a_length() {
        let error = |text: &str| text.parse::<Length>().unwrap_err();
        assert_eq!(error("230"), LengthError::NoUnit("230".into()));
        assert_eq!(error("1,200 mm"), LengthError::AmbiguousComma("1,200 mm".into()));
        assert_eq!(error("1.200 mm"), LengthError::AmbiguousPoint("1.200 mm".into()));
        assert_eq!(error("-3mm"), LengthError::OutOfRange("-3mm".into()));
        assert_eq!(error("long"), LengthError::NotALength("long".into()));
    }

    #[test]
    fn shows_either_unit() {
        assert_eq!(Units::Millimetres.show(228.6), "229 mm");
        assert_eq!(Units::Inches.show(228.6), "9.0 in");
    }
}
