//! Watches a source in the background, and wakes the window only when there is something new to show.

use std::mem::discriminant;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use tokio::sync::watch;
use tokio::task::AbortHandle;

use super::command::{Command, Postbox};
use super::game::{Framed, GameCommand, SharedSitting};
use super::model::sentence;
use super::picture::{Changes, image_of};
use crate::settings::EyeConfig;
use crate::source::{self, Frames, Options, Source};
use crate::table::Piece;
use crate::vision::Sight;
use crate::watch::{Remote, Update, Watch};

/// A better measurement is shown once it differs by this much.
const WORTH_SHOWING_MM: f64 = 0.5;
const MOST_FRAMES_PER_SECOND: f64 = 20.0;

/// Tells a feed's news from that of one since closed.
#[derive(Clone, Copy, PartialEq)]
pub struct FeedId(u64);

pub enum News {
    Opened(Remote),
    Camera(String),
    /// The texture holds a new picture, taken at this size.
    Picture((u32, u32)),
    Sight(Box<Sight>),
    Warning(String),
    /// Why frames have stopped, or `None` when they are back.
    Trouble(Option<String>),
    Ended,
    /// The source has stopped for good, and why.
    Failed(String),
}

/// A running source. Dropping it frees the camera.
pub struct Feed {
    pub id: FeedId,
    pub source: Source,
    pub texture: TextureHandle,
    /// `None` until the first picture.
    pub size: Option<(u32, u32)>,
    pub camera: Option<String>,
    pub trouble: Option<String>,
    pub ended: bool,
    pub failed: bool,
    pub remote: Option<Remote>,
    pub paused: watch::Sender<bool>,
    /// The game that is given every frame.
    pub game: watch::Sender<Option<SharedSitting>>,
    task: AbortHandle,
}

impl Feed {
    pub fn open(source: Source, config: EyeConfig, postbox: &Postbox) -> Self {
        let (per_second, locks, wanted) = (Some(MOST_FRAMES_PER_SECOND), config.settings.locks(), source.clone());
        let options = Options { per_second, real_time: true, patient: true, locks, ..Options::default() };
        Self::of(source, async move { source::open(&wanted, options).await }, config, postbox)
    }

    /// Watches frames from anywhere, as if they came from `source`.
    pub fn of(
        source: Source,
        frames: impl Future<Output = Result<Frames>> + Send + 'static,
        config: EyeConfig,
        postbox: &Postbox,
    ) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let id = FeedId(OPENED.fetch_add(1, Ordering::Relaxed));
        let blank = ColorImage::filled([1, 1], Color32::BLACK);
        let texture = postbox.context.load_texture("camera", blank, TextureOptions::LINEAR);
        let (paused, game) = (watch::Sender::new(false), watch::Sender::new(None));
        let relay = Relay {
            id,
            postbox: postbox.clone(),
            texture: texture.clone(),
            paused: paused.subscribe(),
            game: game.subscribe(),
        };
        let task = postbox.spawn(async move {
            let watching = async { relay.run(Watch::start(frames.await?, config)).await };
            Ok(watching.await.err().map(|error| Command::Heard(id, News::Failed(sentence(&format!("{error:#}"))))))
        });
        let (size, camera, trouble, remote) = Default::default();
        Self { id, source, texture, size, camera, trouble, ended: false, failed: false, remote, paused, game, task }
    }

    pub fn is_photograph(&self) -> bool {
        matches!(&self.source, Source::Path(path) if source::is_picture_name(path))
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.task.abort();
    }
}

struct Relay {
    id: FeedId,
    postbox: Postbox,
    texture: TextureHandle,
    paused: watch::Receiver<bool>,
    game: watch::Receiver<Option<SharedSitting>>,
}

impl Relay {
    async fn run(mut self, mut watch: Watch) -> Result<()> {
        self.tell(News::Opened(watch.remote()));
        let (mut changes, mut shown) = (Changes::new(MOST_FRAMES_PER_SECOND), Sight::default());
        let mut table_in_view = false;
        let mut known_trouble = None;
        while self.paused.wait_for(|paused| !paused).await.is_ok()
            && let Some(update) = watch.next().await.transpose()?
        {
            match update {
                Update::Seen { frame, sight } => {
                    if let Some(sight) = &sight {
                        table_in_view = sight.table_in_view;
                    }
                    let sight = sight.filter(|sight| !looks_the_same(sight, &shown));
                    let Framed { frozen, played, trouble } =
                        self.game.borrow().as_ref().map(|game| game.frame(&frame, table_in_view)).unwrap_or_default();
                    if played || trouble != known_trouble {
                        known_trouble = trouble;
                        self.postbox.post(GameCommand::Changed.into());
                    }
                    // A broken frame is followed by a good one.
                    let image = tokio::task::block_in_place(|| {
                        (!frozen && changes.is_new(&frame, sight.is_some()).ok()?)
                            .then(|| image_of(&frame.picture).ok())?
                    });
                    if let Some(image) = image {
                        self.texture.set(image, TextureOptions::LINEAR);
                        self.tell(News::Picture(frame.picture.size()));
                    }
                    if let Some(sight) = sight {
                        shown.clone_from(&sight);
                        self.tell(News::Sight(sight));
                    }
                }
                Update::Camera(name) => self.tell(News::Camera(name)),
                Update::Warning(sentence) => self.tell(News::Warning(sentence)),
                Update::Trouble(sentence) => self.tell(News::Trouble(Some(sentence))),
                Update::Recovered => self.tell(News::Trouble(None)),
                Update::Ended => self.tell(News::Ended),
            }
        }
        Ok(())
    }

    fn tell(&self, news: News) {
        self.postbox.post(Command::Heard(self.id, news));
    }
}

/// The eye goes on sharpening its figures while nothing moves, mostly by less than anyone could see.
fn looks_the_same(a: &Sight, b: &Sight) -> bool {
    let near = |a: f64, b: f64| (a - b).abs() < WORTH_SHOWING_MM;
    let same_piece = |(a, b): (&Piece, &Piece)| near(a.at.distance_to(b.at), 0.0) && near(a.error_mm, b.error_mm);
    let corners = |sight: &Sight| -> Vec<_> {
        sight.table.corners.iter().filter_map(|&corner| sight.camera.as_ref()?.pixel_of(corner)).collect()
    };
    let outline = |sight: &Sight| {
        let notices: Vec<String> = sight.notices.iter().map(ToString::to_string).collect();
        let present = (sight.camera.is_some(), sight.quality.is_some(), sight.table.corners.len(), sight.table_in_view);
        (sight.revision, notices, present, sight.corner_cards.each_ref().map(discriminant))
    };
    outline(a) == outline(b)
        && a.table.pieces.iter().zip(&b.table.pieces).all(same_piece)
        && a.quality.zip(b.quality).is_none_or(|(a, b)| near(a.range_error_mm, b.range_error_mm))
        && corners(a).into_iter().zip(corners(b)).all(|(a, b)| a.distance_to(b) < 1.0)
}
