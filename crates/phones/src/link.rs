//! Secrets, and the addresses that hold them. Neither has a `Display`, so that none gets into a log by accident.

use std::fmt;

use qrcode::render::unicode::Dense1x2;
use qrcode::{Color, QrCode};
use subtle::ConstantTimeEq;

/// 128 random bits.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn random() -> Self {
        Self(format!("{:032x}", rand::random::<u128>()))
    }

    pub fn is(&self, guess: &str) -> bool {
        self.0.as_bytes().ct_eq(guess.as_bytes()).into()
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

/// The address that a phone opens.
#[derive(Clone, PartialEq, Eq)]
pub struct Link(pub(crate) String);

impl Link {
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The rows of its QR code, with no margin. `true` is dark.
    pub fn code(&self) -> Vec<Vec<bool>> {
        let code = self.encoded();
        let is_dark = |module: &Color| *module == Color::Dark;
        code.to_colors().chunks(code.width()).map(|row| row.iter().map(is_dark).collect()).collect()
    }

    /// Its QR code as lines of text, to be printed dark on light.
    pub fn code_as_text(&self) -> String {
        self.encoded().render::<Dense1x2>().build()
    }

    fn encoded(&self) -> QrCode {
        QrCode::new(&self.0).expect("an address is far shorter than a QR code's limit")
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret")
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Link")
    }
}
