//! What the screens draw.

use std::path::PathBuf;

use super::boards::Shelves;
use super::feed::Feed;
use super::game::Play;
use super::table_view::Backdrop;
use crate::games::{Advice, Setup, USUAL_STICK};
use crate::geometry::Length;
use crate::kit::scale::KitScale;
use crate::overlay::Overlay;
use crate::playback::optics_of;
use crate::recording::{Listed, Optics};
use crate::settings::{CameraSettings, EyeConfig, Settings};
use crate::source::{CameraInfo, Source};
use crate::table::Terrain;
use crate::vision::{CardLayout, Sight};

pub struct Model {
    pub settings: Settings,
    /// As they were when last read or saved.
    pub stored: Settings,
    pub game: Setup,
    pub feed: Option<Feed>,
    pub sight: Sight,
    /// What the game says of the table in sight.
    pub advice: Advice,
    /// The scenery and play area in force: drawn, from the game file or from the corner cards.
    pub terrain: Terrain,
    drawn: Terrain,
    /// A file may show any table, so what is set on it is never saved.
    pub on_file: Unsaved,
    /// `None` until they have been listed.
    pub cameras: Option<Vec<CameraInfo>>,
    /// It becomes the saved camera at its first picture.
    pub chosen_camera: Option<Source>,
    /// The kit that was saved last.
    pub kit: Option<SavedKit>,
    pub message: Option<Message>,
    /// The game in progress.
    pub play: Option<Play>,
    /// The saved games, while the start screen shows them.
    pub saved: Option<Vec<Listed>>,
    pub shelves: Shelves,
    /// Decides the next game's dice and layout.
    pub seed: u64,
}

pub struct SavedKit {
    pub path: PathBuf,
    pub pages: usize,
    pub scale: Option<KitScale>,
}

#[derive(Default)]
pub struct Unsaved {
    pub stick: Option<Length>,
    pub terrain: Terrain,
}

/// Sentences that stay at the foot of the window until dismissed.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    News(String),
    Problem(String),
}

impl Message {
    pub fn of_error(error: &anyhow::Error) -> Self {
        Self::Problem(sentence(&format!("{error:#}")))
    }
}

/// An error's words as a sentence. A file's name at the start keeps its case.
pub fn sentence(words: &str) -> String {
    let starts_with_word = words.split(' ').next().is_some_and(|word| word.bytes().all(|c| c.is_ascii_lowercase()));
    let mut sentence = words.to_owned();
    if let Some(first) = sentence.get_mut(..1).filter(|_| starts_with_word) {
        first.make_ascii_uppercase();
    }
    if sentence.ends_with(['.', '?', '!']) { sentence } else { sentence + "." }
}

impl Model {
    pub fn new(settings: Settings, game: Setup, seed: u64) -> Self {
        Self {
            stored: settings.clone(),
            settings,
            game,
            feed: None,
            sight: Sight::default(),
            advice: Advice::default(),
            terrain: Terrain::default(),
            drawn: Terrain::default(),
            on_file: Unsaved::default(),
            cameras: None,
            chosen_camera: None,
            kit: None,
            message: None,
            play: None,
            saved: None,
            shelves: Shelves::default(),
            seed,
        }
    }

    pub fn saved_camera(&self) -> Source {
        self.settings.camera_or_any()
    }

    pub fn shows_file(&self) -> bool {
        self.feed.as_ref().is_some_and(|feed| !feed.source.is_live())
    }

    pub fn backdrop(&self) -> Option<Backdrop<'_>> {
        let feed = self.feed.as_ref()?;
        let (size, camera) = (feed.size?, self.sight.camera.as_ref());
        Some(Backdrop { texture: feed.texture.id(), size, camera, trouble: feed.trouble.as_deref() })
    }

    /// The pieces and terrain, with no advice.
    pub fn plain_overlay(&self) -> Overlay {
        Overlay { pieces: self.advice.pieces.clone(), terrain: self.terrain.clone(), ..Overlay::default() }
    }

    pub fn stick(&self) -> Length {
        self.settings.stick_for(&self.game, self.on_file.stick).unwrap_or(USUAL_STICK)
    }

    /// What the user has drawn on this table.
    pub fn drawn(&self) -> &Terrain {
        &self.drawn
    }

    /// How the corner cards lie under the running camera.
    pub fn live_layout(&self) -> Option<&CardLayout> {
        self.sight.layout.as_ref().filter(|_| !self.shows_file())
    }

    pub fn eye_config(&self, source: &Source) -> EyeConfig {
        let drawn = &self.on_file.terrain.scenery;
        let scenery = if source.is_live() || drawn.is_empty() { &self.game.terrain.scenery } else { drawn };
        match source {
            // The demo was filmed with its own kit, whatever size the family printed theirs.
            Source::Embedded { .. } => EyeConfig::default(),
            _ => EyeConfig { settings: self.settings.clone(), scenery: scenery.clone(), ..EyeConfig::default() },
        }
    }

    /// What vision is going by, for a recording. `None` until it has found the table.
    pub fn optics(&self) -> Option<Optics> {
        let (feed, layout) = self.feed.as_ref().zip(self.sight.layout.as_ref())?;
        let (eye, _) = self.eye_config(&feed.source).eye_settings(self.camera_name(), feed.size?, Some(layout)).ok()?;
        Some(optics_of(eye, layout.print_scale))
    }

    /// The name of the running camera, under which its locks and lens are saved.
    pub fn camera_name(&self) -> Option<&str> {
        self.feed.as_ref()?.camera.as_deref()
    }

    pub fn camera_settings(&self) -> CameraSettings {
        self.camera_name().and_then(|name| self.settings.cameras.get(name)).cloned().unwrap_or_default()
    }

    /// Call when the sight, the game, the stick or the terrain has changed.
    pub fn advise(&mut self) -> anyhow::Result<()> {
        self.drawn = match self.live_layout() {
            Some(layout) => self.settings.drawn_on(layout).unwrap_or_default(),
            None => self.on_file.terrain.clone(),
        };
        let setup = Setup { stick: Some(self.stick()), ..self.game.on(&self.sight.table, self.drawn()) };
        self.advice = setup.advise()?;
        self.terrain = setup.terrain;
        Ok(())
    }
}
