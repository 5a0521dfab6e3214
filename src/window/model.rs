//! What the screens draw.

use std::path::{Path, PathBuf};

use egui::TextureId;

use tablesight_camera::{CameraInfo, Source};
use tablesight_core::geometry::Length;
use tablesight_core::geometry::board::PlacedBoard;
use tablesight_core::observation::{CardLayout, Observation};
use tablesight_core::table::Terrain;
use tablesight_core::tags::scale::KitScale;
use tablesight_core::text::sentence;
use tablesight_games::{Advice, Setup, USUAL_STICK};
use tablesight_overlay::Overlay;
use tablesight_phones::Link;
use tablesight_referee::{LaidTable, SessionView, Survey};
use tablesight_runtime::family_record::FamilyRecord;
use tablesight_runtime::recording::SavedGame;
use tablesight_runtime::remotes::RemotesStatus;
use tablesight_runtime::runner::{Snapshot, SourceStatus, TableConfig, UnsavedGame};
use tablesight_runtime::settings::{CameraSettings, Settings, VisionConfig};
use tablesight_runtime::toys::ToyBox;
use tablesight_runtime::user_content::UserContent;

use super::message::Message;
use super::play::Play;
use super::table_view::Backdrop;

pub struct Model {
    pub settings: Settings,
    /// As they were when last read or saved.
    pub stored: Settings,
    pub game: Setup,
    pub feed: Option<SourceStatus>,
    /// Whether one has sent a picture since the window opened.
    pub has_had_camera: bool,
    /// Holds the latest picture from the feed.
    picture: TextureId,
    pub observation: Observation,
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
    /// `None` unless phones can join as remotes.
    pub remotes: Option<RemotesStatus>,
    /// Their codes cover the screen.
    pub shows_phones: bool,
    /// The kit that was saved last.
    pub kit: Option<SavedKit>,
    pub message: Option<Message>,
    /// While the table is being laid, with the game's board if it has one.
    pub laid: Option<(LaidTable, Option<PlacedBoard>)>,
    /// The game in progress.
    pub play: Option<Play>,
    pub unsaved: Vec<UnsavedGame>,
    /// The saved games, while the start screen shows them.
    pub saved: Option<Vec<SavedGame>>,
    pub user_content: UserContent,
    pub toy_box: ToyBox,
    /// `None` until it has been worked out for the screen that shows it.
    pub record: Option<FamilyRecord>,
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

impl Model {
    pub fn new(settings: Settings, game: Setup, seed: u64, picture: TextureId) -> Self {
        Self {
            stored: settings.clone(),
            settings,
            game,
            feed: None,
            has_had_camera: false,
            picture,
            observation: Observation::default(),
            advice: Advice::default(),
            terrain: Terrain::default(),
            drawn: Terrain::default(),
            on_file: Unsaved::default(),
            cameras: None,
            chosen_camera: None,
            remotes: None,
            shows_phones: false,
            kit: None,
            message: None,
            laid: None,
            play: None,
            unsaved: Vec::new(),
            saved: None,
            user_content: UserContent::default(),
            toy_box: ToyBox::default(),
            record: None,
            seed,
        }
    }

    pub fn saved_camera(&self) -> Source {
        self.settings.camera_or_any()
    }

    pub fn is_unsaved(&self, game: &Path) -> bool {
        self.unsaved.iter().any(|unsaved| unsaved.path == game)
    }

    pub fn shows_file(&self) -> bool {
        self.feed.as_ref().is_some_and(|feed| !feed.source.is_live())
    }

    /// What a phone must open to become the camera, until one has.
    pub fn awaited_phone(&self) -> Option<&Link> {
        self.feed.as_ref().filter(|feed| feed.size.is_none())?.link.as_ref()
    }

    /// How many remotes are connected.
    pub fn phone_count(&self) -> usize {
        self.remotes.iter().flat_map(|remotes| &remotes.phones).filter(|phone| phone.is_connected).count()
    }

    pub fn backdrop(&self) -> Option<Backdrop<'_>> {
        let feed = self.feed.as_ref()?;
        let camera = self.observation.camera.as_ref();
        Some(Backdrop { texture: self.picture, size: feed.size?, camera, trouble: feed.trouble.as_deref() })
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
        self.observation.layout.as_ref().filter(|_| !self.shows_file())
    }

    /// What the runner should go by while it shows `source`.
    pub fn table_config(&self, source: Option<&Source>) -> TableConfig {
        let is_file = source.is_some_and(|source| !source.is_live());
        let drawn_on_file = if is_file { self.on_file.terrain.clone() } else { Terrain::default() };
        let scenery =
            if drawn_on_file.scenery.is_empty() { &self.game.terrain } else { &drawn_on_file }.scenery.clone();
        let vision = match source {
            // The demo was filmed with its own kit, whatever size the family printed theirs.
            Some(Source::Embedded { .. }) => VisionConfig::default(),
            _ => VisionConfig { settings: self.settings.clone(), scenery, ..VisionConfig::default() },
        };
        let game = Setup { stick: Some(self.stick()), ..self.game.clone() };
        TableConfig { drawn_on_file, ..TableConfig::new(game, vision) }
    }

    /// The name of the running camera, under which its locks and lens are saved.
    pub fn camera_name(&self) -> Option<&str> {
        self.feed.as_ref()?.camera.as_deref()
    }

    pub fn camera_settings(&self) -> CameraSettings {
        self.camera_name().and_then(|name| self.settings.cameras.get(name)).cloned().unwrap_or_default()
    }

    pub fn follow(&mut self, Snapshot { view, observation, source, saving, remotes }: Snapshot) {
        self.remotes = remotes;
        self.observation = observation;
        self.feed = source.map(|source| SourceStatus { trouble: source.trouble.as_deref().map(sentence), ..source });
        self.has_had_camera |= self.feed.as_ref().is_some_and(|feed| feed.source.is_live() && feed.size.is_some());
        self.unsaved = saving.unsaved;
        self.laid = None;
        match view {
            SessionView::Measuring(survey) => self.follow_survey(survey),
            SessionView::Laying { survey, laid } => {
                self.follow_survey(survey);
                let board = laid.setup.board();
                self.laid = Some((*laid, board));
            }
            SessionView::Playing(view) => match &mut self.play {
                Some(play) => play.follow(*view, saving.current),
                None => self.play = Some(Play::new(*view, saving.current, self.seed)),
            },
        }
    }

    fn follow_survey(&mut self, survey: Survey) {
        self.follow_drawing(survey);
        self.play = None;
    }

    pub fn follow_drawing(&mut self, Survey { advice, terrain, drawn }: Survey) {
        self.advice = advice;
        self.terrain = terrain;
        self.drawn = drawn;
    }
}
