//! What the caller chooses about a source.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::PhoneCamera;

/// How to play a source. The default gives every frame of a file once, as fast as it is taken.
#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    /// Thins a video to the frames that a `Cadence` of this rate takes, and its last.
    pub per_second: Option<f64>,
    /// Of a video's other frames than those that a `Cadence` of this rate takes, leaves out any that need no decoding.
    pub needed_per_second: Option<f64>,
    /// Gives a file's frames no faster than they were filmed.
    pub real_time: bool,
    /// Waits for a live source that is not there yet, reporting as trouble what would otherwise be an error.
    pub patient: bool,
    /// By camera name.
    pub locks: BTreeMap<String, Locks>,
    pub phone: PhoneCamera,
}

/// Which of a webcam's automatic controls are held where they settled, so that a passing hand cannot upset them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locks {
    pub focus: bool,
    pub exposure: bool,
}
