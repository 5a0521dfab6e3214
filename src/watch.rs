//! Runs the eye over a source, off the caller's thread.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use crate::settings::EyeConfig;
use crate::source::{Arrival, Frame, Frames, Locks};
use crate::vision::{CardLayout, Eye, EyeSettings, Sight};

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
    Configure(Box<EyeConfig>),
    CalibrateAnew,
    SetLocks(Locks),
}

type Updates = mpsc::Sender<Result<Update>>;
type Orders = mpsc::UnboundedReceiver<Order>;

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
    pub fn configure(&self, config: EyeConfig) {
        self.order(Order::Configure(Box::new(config)));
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
    /// Needs a tokio runtime.
    pub fn start(frames: Frames, config: EyeConfig) -> Self {
        Self::running(async move |sender, orders| {
            let eye = Eye::new(EyeSettings::default())?;
            Watcher { frames, config, eye, layout: None, warned: None, latest: None, sender }.run(orders).await
        })
    }

    fn running(watching: impl AsyncFnOnce(&Updates, Orders) -> Result<()> + Send + 'static) -> Self {
        let ((sender, updates), (orders_in, orders)) = (mpsc::channel(1), mpsc::unbounded_channel());
        let runtime = Handle::current();
        // The tag detector must stay on one thread.
        let eye = std::thread::spawn(move || {
            if let Err(error) = catching_panics(|| runtime.block_on(watching(&sender, orders))) {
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

/// For a thread's whole work, whose panic would otherwise look like its normal end.
pub fn catching_panics(work: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(error_of_panic(panic)))
}

pub fn error_of_panic(panic: Box<dyn Any + Send>) -> anyhow::Error {
    let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    anyhow!(
        "tablesight has met a fault of its own ({}). Start it again, and please report it",
        words.unwrap_or("unknown")
    )
}

struct Watcher<'a> {
    frames: Frames,
    config: EyeConfig,
    eye: Eye,
    /// The one whose scenery the eye has been given.
    layout: Option<CardLayout>,
    warned: Option<String>,
    latest: Option<Frame>,
    sender: &'a Updates,
}

impl Watcher<'_> {
    async fn run(mut self, mut orders: Orders) -> Result<()> {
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
            Order::Configure(config) => {
                self.config = *config;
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
            Ok(changed) => {
                if self.eye.sight().layout != self.layout {
                    self.configure().await?;
                }
                self.send_latest(changed).await;
            }
            // A camera's broken frame is followed by a good one.
            Err(_) if self.frames.is_live() && frame.picture.colour().is_err() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    async fn configure(&mut self) -> Result<bool> {
        let Some(size) = self.latest.as_ref().map(|frame| frame.picture.size()) else { return Ok(false) };
        self.layout.clone_from(&self.eye.sight().layout);
        let (settings, warning) =
            self.config.eye_settings(self.frames.camera().as_deref(), size, self.layout.as_ref())?;
        if let Some(warning) = warning.filter(|warning| self.warned.as_ref() != Some(warning)) {
            self.warned = Some(warning.clone());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn a_panic_in_vision_is_an_error_and_not_an_end() {
        let mut watch = Watch::running(async |_, _| panic!("index {} is out of range", 7));
        let error = watch.next().await.unwrap().err().unwrap().to_string();
        assert!(error.contains("a fault of its own (index 7 is out of range)"), "{error}");
    }
}
