//! Reads footage off the window's thread: the picture for each moment, and the events in a plain video.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{Color32, ColorImage, TextureHandle, TextureId, TextureOptions};
use parking_lot::{Mutex, MutexGuard};

use tablesight_runtime::playback;
use tablesight_runtime::recording::{Footage, Timeline};
use tablesight_runtime::runner::{TableConfig, catching_panics};

use crate::window::command::Command;
use crate::window::message::Message;
use crate::window::picture::image_of;
use crate::window::sender::CommandSender;

#[derive(Clone)]
pub struct SharedTimeline(Arc<Mutex<Timeline>>);

impl SharedTimeline {
    pub fn new(timeline: Timeline) -> Self {
        Self(Arc::new(Mutex::new(timeline)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Timeline> {
        self.0.lock()
    }
}

/// A thread that is waited for when this is dropped, as OpenCV must be idle before the program exits.
struct Worker {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    fn start(sender: &CommandSender, work: impl FnOnce(Arc<AtomicBool>) -> Result<()> + Send + 'static) -> Self {
        let stop = Arc::new(AtomicBool::new(false));
        let sender = sender.clone();
        let stopped = stop.clone();
        let thread = std::thread::spawn(move || {
            if let Some(error) =
                catching_panics(|| work(stopped.clone())).err().filter(|_| !stopped.load(Ordering::Relaxed))
            {
                sender.post(Command::Say(Some(Message::of_error(&error))));
            }
        });
        Self { stop, thread: Some(thread) }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

pub struct FootagePlayer {
    /// Dropped before the worker, which ends its wait.
    wanted: mpsc::Sender<f64>,
    _worker: Worker,
    asked_s: Option<f64>,
    /// The size of each picture put in the texture, or `None` where the footage has a gap.
    sizes: mpsc::Receiver<Option<(u32, u32)>>,
    size: Option<(u32, u32)>,
    texture: TextureHandle,
}

impl FootagePlayer {
    pub fn start(mut footage: Footage, sender: &CommandSender) -> Self {
        let (wanted, times) = mpsc::channel();
        let (shown, sizes) = mpsc::channel();
        let context = sender.context.clone();
        let texture =
            context.load_texture("footage", ColorImage::filled([1, 1], Color32::BLACK), TextureOptions::LINEAR);
        let mut screen = texture.clone();
        let worker = Worker::start(sender, move |_| {
            let mut shown_s = None;
            while let Ok(time_s) = times.recv() {
                // Scrubbing asks faster than video can be sought.
                let frame = footage.frame_at(times.try_iter().last().unwrap_or(time_s))?;
                let frame_s = frame.as_ref().map(|frame| frame.time_s);
                if std::mem::replace(&mut shown_s, frame_s) != frame_s {
                    if let Some(frame) = &frame {
                        screen.set(image_of(&frame.picture)?, TextureOptions::LINEAR);
                    }
                    shown.send(frame.map(|frame| frame.picture.size()))?;
                    context.request_repaint();
                }
            }
            Ok(())
        });
        Self { wanted, _worker: worker, asked_s: None, sizes, size: None, texture }
    }

    /// The latest picture and its size. The one for this time follows as soon as it has been read.
    pub fn picture_at(&mut self, time_s: f64) -> Option<(TextureId, (u32, u32))> {
        let is_reading = self.asked_s.replace(time_s) == Some(time_s) || self.wanted.send(time_s).is_ok();
        self.size = self.sizes.try_iter().last().unwrap_or(self.size).filter(|_| is_reading);
        Some((self.texture.id(), self.size?))
    }
}

/// Runs vision over a plain video, while what it has found so far is already being watched.
pub struct VideoAnalyser {
    worker: Worker,
    length_s: f64,
}

impl VideoAnalyser {
    pub fn start(video: Footage, config: TableConfig, timeline: &SharedTimeline, sender: &CommandSender) -> Self {
        let timeline = timeline.clone();
        let length_s = video.span_s().1.unwrap_or_default();
        let worker = Worker::start(sender, move |stop| {
            let frames = playback::looks(video).take_while(move |_| !stop.load(Ordering::Relaxed));
            playback::analyse(frames, config, |time_s, observation| timeline.lock().observe(time_s, observation))
        });
        Self { worker, length_s }
    }

    /// The video's length, until all of it has been examined.
    pub fn growing_to_s(&self) -> Option<f64> {
        self.worker.thread.as_ref().filter(|thread| !thread.is_finished()).map(|_| self.length_s)
    }
}
