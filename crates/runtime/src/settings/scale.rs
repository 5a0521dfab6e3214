//! Correcting for a printer that resized the kit, and what was measured on the picture along with it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use tablesight_core::geometry::Length;
use tablesight_core::observation::Observation;
use tablesight_core::tags::scale::KitScale;

use super::Settings;

/// Outside these, the bar was mismeasured or its unit mistyped.
pub const PRINT_SCALES: RangeInclusive<f64> = 0.2..=10.0;

/// The setting that corrects a kit's size, and so everything that is measured by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScaleCorrection {
    PrinterFactor,
    PrintScale,
}

impl ScaleCorrection {
    pub fn of(kit: Option<KitScale>) -> Self {
        if kit.is_some() { Self::PrinterFactor } else { Self::PrintScale }
    }
}

/// Says that the stick was measured on the picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClickedStick {
    /// Once `stick` is any other, it has been typed over.
    pub length: Length,
    pub follows: ScaleCorrection,
}

impl Settings {
    /// The length of a kit's bar on paper over 100 mm, as far as is known. `None` is a kit with no scale tags.
    pub fn print_scale_of(&self, kit: Option<KitScale>) -> f64 {
        match kit {
            Some(kit) => kit.factor() * self.printer_factor.unwrap_or(1.0),
            None => self.print_scale.unwrap_or(1.0),
        }
    }

    /// Takes a kit's true size. Drawn scenery and boards need nothing: each keeps the size that it was drawn at.
    pub fn correct_print_scale(&mut self, kit: Option<KitScale>, print_scale: f64) {
        let stretch = print_scale / self.print_scale_of(kit);
        let stretched = |mm: f64| (mm * stretch * 10.0).round() / 10.0;
        let tidy = |scale: f64| (scale * 1e4).round() / 1e4;
        match kit {
            Some(kit) => self.printer_factor = Some(tidy(print_scale / kit.factor())),
            None => self.print_scale = Some(tidy(print_scale)),
        }
        let correction = ScaleCorrection::of(kit);
        if let Some(clicked) = &mut self.clicked_stick
            && clicked.follows == correction
            && self.stick == Some(clicked.length)
        {
            clicked.length = Length::from_mm(stretched(clicked.length.mm()));
            self.stick = Some(clicked.length);
        }
        for topper in self.toppers.values_mut().chain(self.small_toppers.values_mut()) {
            if topper.follows == Some(correction) {
                topper.height_mm = stretched(topper.height_mm);
            }
        }
    }

    /// A new print may come out at another size. What a checked one measured is true already, and must not follow.
    pub fn expect_new_print(&mut self) {
        if self.printer_factor.is_some() {
            self.clicked_stick.take_if(|clicked| clicked.follows == ScaleCorrection::PrinterFactor);
            for topper in self.toppers.values_mut().chain(self.small_toppers.values_mut()) {
                topper.follows.take_if(|follows| *follows == ScaleCorrection::PrinterFactor);
            }
        }
    }

    /// Whether an earlier kit needed correcting, and nobody has said if the one in sight does.
    pub fn doubts_printer(&self, observation: &Observation) -> bool {
        observation.kit_scale.is_some() && self.printer_factor.is_none() && self.print_scale_of(None) != 1.0
    }
}
