//! Runs vision over a source, on a thread of its own, since the tag detector must stay on one.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use tablesight_camera::{Frames, Locks, SourceEvent};
use tablesight_core::observation::CardLayout;
use tablesight_frame::{Cadence, Frame};
use tablesight_vision::{Pipeline, PipelineSettings};

use super::aim::aim_for;
use super::event::RunnerEvent;
use super::panics::catching_panics;
use super::tuning::{Tuning, optics_of};
use crate::log::report_timings;

const TIMINGS_PAUSE: Duration = Duration::from_secs(60);

pub(super) enum Order {
    Tune(Tuning),
    /// Takes the table frame afresh from where the corner cards now lie.
    CalibrateAnew,
    SetLocks(Locks),
    WatchDice(bool),
}

/// Dropping it stops vision and the source.
pub(super) struct VisionWorker {
    events: mpsc::Receiver<RunnerEvent>,
    orders: mpsc::UnboundedSender<Order>,
    thread: Option<JoinHandle<()>>,
}

impl VisionWorker {
    pub fn start(
        runtime: Handle,
        opening: impl Future<Output = Result<Frames>> + Send + 'static,
        tuning: Tuning,
        cadence: Option<Cadence>,
        watches_dice: bool,
    ) -> Self {
        let (sender, events) = mpsc::channel(1);
        let (orders, ordered) = mpsc::unbounded_channel();
        let thread = std::thread::spawn(move || {
            let work = async {
                let frames = tokio::select! {
                    frames = opening => frames?,
                    () = sender.closed() => return Ok(()),
                };
                let mut work = Work::new(frames, tuning, cadence, &sender)?;
                work.pipeline.watch_dice(watches_dice);
                work.run(ordered).await
            };
            let outcome = catching_panics(|| runtime.block_on(work));
            report_timings();
            if let Err(error) = outcome {
                let _ = sender.blocking_send(RunnerEvent::Failed(error));
            }
        });
        Self { events, orders, thread: Some(thread) }
    }

    /// `None` after a failure. Safe to cancel. A file waits for its reader.
    pub async fn next(&mut self) -> Option<RunnerEvent> {
        self.events.recv().await
    }

    pub fn order(&self, order: Order) {
        // A worker that has stopped has already reported why.
        let _ = self.orders.send(order);
    }
}

impl Drop for VisionWorker {
    /// Waits for the look in hand: a thread still inside OpenCV crashes when the program exits.
    fn drop(&mut self) {
        self.events.close();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Work<'a> {
    frames: Frames,
    tuning: Tuning,
    pipeline: Pipeline,
    /// The one whose scenery vision has been given.
    layout: Option<CardLayout>,
    warned: Option<String>,
    latest: Option<Frame>,
    is_latest_sent: bool,
    /// Thins the frames that are passed on, but for those that changed the observation.
    cadence: Option<Cadence>,
    sender: &'a mpsc::Sender<RunnerEvent>,
}

impl<'a> Work<'a> {
    fn new(
        frames: Frames,
        tuning: Tuning,
        cadence: Option<Cadence>,
        sender: &'a mpsc::Sender<RunnerEvent>,
    ) -> Result<Self> {
        let pipeline = Pipeline::new(PipelineSettings::default())?;
        Ok(Self {
            frames,
            tuning,
            pipeline,
            layout: None,
            warned: None,
            latest: None,
            is_latest_sent: true,
            cadence,
            sender,
        })
    }

    async fn run(mut self, mut orders: mpsc::UnboundedReceiver<Order>) -> Result<()> {
        self.send(RunnerEvent::Opened(self.frames.timing())).await;
        if let Some(link) = self.frames.link() {
            self.send(RunnerEvent::Listening(link.clone())).await;
        }
        let mut ended = false;
        let mut timed_since = Instant::now();
        loop {
            if timed_since.elapsed() > TIMINGS_PAUSE {
                timed_since = Instant::now();
                report_timings();
            }
            tokio::select! {
                biased;
                () = self.sender.closed() => return Ok(()),
                Some(order) = orders.recv() => self.carry_out(order).await?,
                arrival = self.frames.next(), if !ended => match arrival.transpose()? {
                    Some(SourceEvent::Frame(frame)) => self.look(frame).await?,
                    Some(SourceEvent::Trouble(sentence)) => self.send(RunnerEvent::Trouble(sentence)).await,
                    Some(SourceEvent::Recovered) => self.send(RunnerEvent::Recovered).await,
                    None => {
                        ended = true;
                        self.finish().await?;
                    }
                },
            }
        }
    }

    async fn carry_out(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Tune(tuning) => {
                self.tuning = tuning;
                if self.tune().await? {
                    self.send_latest(true).await;
                }
            }
            Order::CalibrateAnew => self.pipeline.calibrate_anew(),
            Order::WatchDice(is_wanted) => self.pipeline.watch_dice(is_wanted),
            Order::SetLocks(locks) => self.frames.set_locks(locks),
        }
        Ok(())
    }

    async fn look(&mut self, frame: Frame) -> Result<()> {
        let kind_of = |frame: &Frame| (frame.picture.size(), self.tuning.changes_by(frame.time_s));
        let needs_tuning = self.latest.as_ref().map(kind_of) != Some(kind_of(&frame));
        let has_turned =
            self.latest.replace(frame.clone()).is_some_and(|before| is_upright(&before) != is_upright(&frame));
        if has_turned && self.frames.is_live() {
            self.send(RunnerEvent::Warning("The camera's picture has turned. Measuring carries on.".into())).await;
        }
        let mut changed = false;
        if needs_tuning {
            tracing::info!("pictures are {:?} pixels", frame.picture.size());
            if let Some(name) = self.frames.camera() {
                self.send(RunnerEvent::CameraNamed(name)).await;
            }
            changed = self.tune().await?;
        }
        match self.pipeline.look(&frame) {
            Ok(has_changed) => changed |= has_changed,
            // A camera's broken frame is followed by a good one.
            Err(_) if self.frames.is_live() && frame.picture.colour().is_err() => return Ok(()),
            Err(error) => return Err(error),
        }
        if self.pipeline.observation().layout != self.layout {
            changed |= self.tune().await?;
        }
        if self.frames.link().is_some() {
            self.frames.set_aim(aim_for(self.pipeline.observation()));
        }
        let is_due = self.frames.is_live() || self.cadence.as_mut().is_none_or(|cadence| cadence.takes(frame.time_s));
        self.is_latest_sent = changed || is_due || frame.still;
        if self.is_latest_sent {
            self.send_latest(changed).await;
        }
        Ok(())
    }

    async fn finish(&mut self) -> Result<()> {
        let changed = self.pipeline.finish()?;
        if changed || !self.is_latest_sent {
            self.send_latest(changed).await;
        }
        self.send(RunnerEvent::Ended).await;
        Ok(())
    }

    /// Says whether that changed the observation.
    async fn tune(&mut self) -> Result<bool> {
        let Some(frame) = &self.latest else { return Ok(false) };
        self.layout.clone_from(&self.pipeline.observation().layout);
        let camera = self.frames.camera();
        let size = frame.picture.size();
        let tuned = self.tuning.settings(camera.as_deref(), size, self.layout.as_ref(), frame.time_s);
        let (settings, warning) = match tuned {
            // A lens file that suited the first picture must not end the evening when the picture turns.
            Err(error) if self.layout.is_some() => {
                let settings = PipelineSettings { lens: None, ..self.pipeline.settings().clone() };
                (settings, Some(format!("{error:#}. The lens is now worked out from the cards.")))
            }
            tuned => tuned?,
        };
        if let Some(warning) = warning.filter(|warning| self.warned.as_ref() != Some(warning)) {
            self.warned = Some(warning.clone());
            self.send(RunnerEvent::Warning(warning)).await;
        }
        if let Some(layout) = &self.layout {
            self.send(RunnerEvent::Calibrated(optics_of(settings.clone(), layout.print_scale).into())).await;
        }
        self.pipeline.configure(settings, size)
    }

    async fn send_latest(&self, with_observation: bool) {
        if let Some(frame) = self.latest.clone() {
            let observation = with_observation.then(|| Box::new(self.pipeline.observation().clone()));
            self.send(RunnerEvent::Frame { frame, observation }).await;
        }
    }

    async fn send(&self, event: RunnerEvent) {
        // If the reader has gone, `run` is about to notice.
        let _ = self.sender.send(event).await;
    }
}

fn is_upright(frame: &Frame) -> bool {
    let (width, height) = frame.picture.size();
    height > width
}
