//! Runs the eye over a source, off the caller's thread.

use std::thread::JoinHandle;

use anyhow::Result;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::lenses::LensFile;
use crate::settings::Settings;
use crate::source::{Arrival, Frame, Frames, Locks};
use crate::vision::{Eye, EyeSettings, Sight};

pub enum Update {
    /// A frame, with the eye's sight if that changed. After a change of settings the latest frame comes again.
    Seen {
        frame: Frame,
        sight: Option<Box<Sight>>,
    },
    /// The name under which a live source's locks and lens are saved. It comes before the first frame.
    Camera(String),
    /// Something to tell people once, in sentences.
    Warning(String),
    /// Frames have stopped: the cause and the next step. The source keeps trying.
    Trouble(String),
    Recovered,
    /// A file has been played to its end. Settings still apply to its last frame.
    Ended,
}

enum Order {
    Configure(Box<Settings>),
    CalibrateAnew,
    SetLocks(Locks),
}

/// Dropping it stops the eye and the source.
pub struct Watch {
    updates: mpsc::Receiver<Result<Update>>,
    remote: Remote,
    eye: Option<JoinHandle<()>>,
}

impl Drop for Watch {
    /// Waits for the look in hand: a thread still inside OpenCV crashes when the program exits.
    fn drop(&mut self) {
        self.updates.close();
        let _ = self.eye.take().map(JoinHandle::join);
    }
}

/// Steers a [`Watch`] from anywhere, without waiting.
#[derive(Clone)]
pub struct Remote(mpsc::UnboundedSender<Order>);

impl Remote {
    pub fn configure(&self, settings: Settings) {
        self.order(Order::Configure(Box::new(settings)));
    }

    /// Takes the table frame afresh from where the corner cards now lie.
    pub fn calibrate_anew(&self) {
        self.order(Order::CalibrateAnew);
    }

    pub fn set_locks(&self, locks: Locks) {
        self.order(Order::SetLocks(locks));
    }

    fn order(&self, order: Order) {
        // A watch that has stopped has already reported why.
        let _ = self.0.send(order);
    }
}

impl Watch {
    /// `lens` takes the place of the camera's saved one. Needs a tokio runtime.
    pub fn start(frames: Frames, settings: Settings, lens: Option<LensFile>) -> Self {
        let ((sender, updates), (orders_in, orders)) = (mpsc::channel(1), mpsc::unbounded_channel());
        let runtime = Handle::current();
        // The tag detector must stay on one thread.
        let eye = std::thread::spawn(move || {
            let watching = async {
                let eye = Eye::new(EyeSettings::default())?;
                Watcher { frames, settings, lens, eye, latest: None, sender: &sender }.run(orders).await
            };
            if let Err(error) = runtime.block_on(watching) {
                let _ = sender.blocking_send(Err(error));
            }
        });
        Self { updates, remote: Remote(orders_in), eye: Some(eye) }
    }

    /// The next update; `None` after an error. Safe to cancel. A file waits for its reader.
    pub async fn next(&mut self) -> Option<Result<Update>> {
        self.updates.recv().await
    }

    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }
}

struct Watcher<'a> {
    frames: Frames,
    settings: Settings,
    lens: Option<LensFile>,
    eye: Eye,
    latest: Option<Frame>,
    sender: &'a mpsc::Sender<Result<Update>>,
}

impl Watcher<'_> {
    async fn run(mut self, mut orders: mpsc::UnboundedReceiver<Order>) -> Result<()> {
        let mut ended = false;
        loop {
            tokio::select! {
                biased;
                () = self.sender.closed() => return Ok(()),
                Some(order) = orders.recv() => self.obey(order).await?,
                arrival = self.frames.next(), if !ended => match arrival.transpose()? {
                    Some(Arrival::Frame(frame)) => self.look(frame).await?,
                    Some(Arrival::Trouble(sentence)) => self.send(Update::Trouble(sentence)).await,
                    Some(Arrival::Recovered) => self.send(Update::Recovered).await,
                    None => {
                        ended = true;
                        if self.eye.finish()? {
                            self.send_latest(true).await;
                        }
                        self.send(Update::Ended).await;
                    }
                },
            }
        }
    }

    async fn obey(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Configure(settings) => {
                self.settings = *settings;
                if self.configure().await? {
                    self.send_latest(true).await;
                }
            }
            Order::CalibrateAnew => self.eye.calibrate_anew(),
            Order::SetLocks(locks) => self.frames.set_locks(locks),
        }
        Ok(())
    }

    async fn look(&mut self, frame: Frame) -> Result<()> {
        let earlier = self.latest.replace(frame.clone());
        if earlier.is_none_or(|earlier| earlier.picture.size() != frame.picture.size()) {
            if let Some(name) = self.frames.camera() {
                self.send(Update::Camera(name)).await;
            }
            self.configure().await?;
        }
        match self.eye.look(&frame) {
            Ok(changed) => self.send_latest(changed).await,
            // A camera's broken frame is followed by a good one.
            Err(_) if self.frames.is_live() && frame.picture.colour().is_err() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    async fn configure(&mut self) -> Result<bool> {
        let Some(size) = self.latest.as_ref().map(|frame| frame.picture.size()) else { return Ok(false) };
        let (mut settings, warning) = self.settings.eye_settings(self.frames.camera().as_deref(), size);
        if let Some(lens) = &self.lens {
            settings.lens = Some(lens.fit(size)?);
        } else if let Some(warning) = warning {
            self.send(Update::Warning(warning)).await;
        }
        self.eye.configure(settings)
    }

    async fn send_latest(&self, with_sight: bool) {
        if let Some(frame) = self.latest.clone() {
            self.send(Update::Seen { frame, sight: with_sight.then(|| Box::new(self.eye.sight().clone())) }).await;
        }
    }

    async fn send(&self, update: Update) {
        // If the reader has gone, `run` is about to notice.
        let _ = self.sender.send(Ok(update)).await;
    }
}
