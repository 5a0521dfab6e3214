//! What a listing says of one camera.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::formats::Format;
use crate::{CameraChoice, Locks, Source};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CameraInfo {
    pub number: u32,
    pub name: String,
    /// Best first: the first is the one that is used.
    pub formats: Vec<Format>,
    pub lockable: Locks,
    /// The values of those of its controls that bear on the picture, by name.
    pub controls: BTreeMap<String, i64>,
    /// Why it cannot be used just now, and what to do.
    pub problem: Option<String>,
}

impl CameraInfo {
    /// The source to save for this camera among `all`: its name, which outlasts its number, unless another shares it.
    pub fn source(&self, all: &[Self]) -> Source {
        let shared = all.iter().any(|other| other.name == self.name && other.number != self.number);
        Source::Camera(if shared { CameraChoice::Number(self.number) } else { CameraChoice::Name(self.name.clone()) })
    }
}
