//! How a runner's source and recordings are doing.

use std::path::PathBuf;

use tablesight_camera::Source;
use tablesight_core::observation::Observation;
use tablesight_phones::Link;
use tablesight_referee::SessionView;

use super::event::RunnerEvent;
use crate::recording::Recorder;
use crate::remotes::RemotesStatus;

/// All that a screen draws, but for the picture.
pub struct Snapshot {
    pub view: SessionView,
    /// It may show a secret, so it goes beside the view, as pictures do.
    pub observation: Observation,
    pub source: Option<SourceStatus>,
    pub saving: Saving,
    pub remotes: Option<RemotesStatus>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceStatus {
    pub source: Source,
    /// `None` until the first picture.
    pub size: Option<(u32, u32)>,
    /// The name under which a live source's locks and lens are saved.
    pub camera: Option<String>,
    /// What a phone must open to become the camera.
    pub link: Option<Link>,
    /// Why frames have stopped.
    pub trouble: Option<String>,
    pub paused: bool,
    pub ended: bool,
    /// It has stopped trying.
    pub failed: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saving {
    /// `None` if no game is in progress, or it has no file.
    pub current: Option<SaveStatus>,
    /// Games that were left before they could be saved, as on a full disk.
    pub unsaved: Vec<UnsavedGame>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SaveStatus {
    pub path: PathBuf,
    pub keeps_footage: bool,
    /// "the disk is full".
    pub why_unsaved: Option<String>,
    /// A sentence about the log or the footage.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnsavedGame {
    pub path: PathBuf,
    pub title: String,
    pub cause: String,
}

impl SourceStatus {
    pub(super) fn opening(source: Source) -> Self {
        Self { source, size: None, camera: None, link: None, trouble: None, paused: false, ended: false, failed: false }
    }

    pub fn is_photograph(&self) -> bool {
        matches!(&self.source, Source::Path(path) if tablesight_camera::is_picture_name(path))
    }

    pub(super) fn follow(&mut self, event: &RunnerEvent) {
        match event {
            RunnerEvent::Listening(link) => self.link = Some(link.clone()),
            RunnerEvent::CameraNamed(name) => self.camera = Some(name.clone()),
            RunnerEvent::Frame { frame, .. } => self.size = Some(frame.picture.size()),
            RunnerEvent::Trouble(sentence) => self.trouble = Some(sentence.clone()),
            RunnerEvent::Recovered => self.trouble = None,
            RunnerEvent::Ended => self.ended = true,
            RunnerEvent::Failed(error) => {
                self.failed = true;
                self.trouble = Some(format!("{error:#}"));
            }
            _ => {}
        }
    }
}

impl SaveStatus {
    pub(super) fn of(recorder: &Recorder) -> Option<Self> {
        Some(Self {
            path: recorder.path()?.into(),
            keeps_footage: recorder.keeps_footage(),
            why_unsaved: recorder.why_unsaved(),
            trouble: recorder.trouble(),
        })
    }
}
