//! The receiving end of every source, and the two ways to feed it: a file's, which waits, and a live one's.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use tablesight_frame::{Frame, Picture};
use tablesight_phones::{Link, Server};

use crate::{Aim, Locks};

/// How far a live source's reports may run ahead of a reader that has stopped reading.
const LIVE_BACKLOG: usize = 256;
/// A paced file that falls further behind than this was paused, and does not rush to catch up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);
/// A gap in a file's timestamps is not sat through beyond this.
const LONGEST_GAP_S: f64 = 5.0;

pub enum SourceEvent {
    Frame(Frame),
    /// Frames have stopped or one was skipped: the cause and the next step, in sentences. The source keeps trying.
    Trouble(String),
    /// The trouble is over.
    Recovered,
}

/// What a video says of itself. Headers can be wrong: frames' own times are the truth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub frame_rate: Option<f64>,
    pub duration_s: Option<f64>,
}

/// A running source. Dropping it stops the work and frees the camera.
pub struct Frames {
    queue: mpsc::Receiver<Queued>,
    timing: Timing,
    live: Option<Arc<Live>>,
    /// A phone's. It is kept here so that its port is free as soon as this is dropped.
    server: Option<Server>,
}

enum Queued {
    Arrived(Result<SourceEvent>),
    /// A frame waits in [`Live::newest`].
    Newest,
    /// Follows a very large picture. Once it is taken, the reader is ready for another.
    Spacer,
}

struct Live {
    newest: Mutex<Option<Frame>>,
    name: Mutex<String>,
    /// Locks chosen since the source was opened.
    locks: watch::Sender<Option<Locks>>,
    /// What a phone shows to whoever is hanging it.
    aim: Mutex<Aim>,
}

impl Frames {
    /// Plays `arrivals`, dropping none. Each step may block. Needs a tokio runtime.
    pub fn arriving(
        arrivals: impl Iterator<Item = Result<SourceEvent>> + Send + 'static,
        timing: Timing,
        real_time: bool,
    ) -> Self {
        let (sender, queue) = mpsc::channel(1);
        tokio::spawn(play(arrivals, sender, real_time));
        Self { queue, timing, live: None, server: None }
    }

    /// A live source called `name`, and the feed through which any thread or task supplies it.
    pub fn live(name: &str) -> (LiveFeed, Self) {
        let (sender, queue) = mpsc::channel(LIVE_BACKLOG);
        let live = Arc::new(Live {
            newest: None.into(),
            name: name.to_owned().into(),
            locks: watch::Sender::new(None),
            aim: Mutex::default(),
        });
        let feed = LiveFeed { sender, live: live.clone(), trouble: None, began: None, opening: None };
        (feed, Self { queue, timing: Timing::default(), live: Some(live), server: None })
    }

    /// Runs `supply` as a task until the frames are dropped. Unless `patient`, trouble before any frame is an error.
    pub(super) async fn supplied<Work>(name: &str, patient: bool, supply: impl FnOnce(LiveFeed) -> Work) -> Result<Self>
    where
        Work: Future<Output = ()> + Send + 'static,
    {
        let (mut feed, frames) = Self::live(name);
        let (opening, opened) = oneshot::channel();
        feed.opening = (!patient).then_some(opening);
        let sender = feed.sender.clone();
        let work = supply(feed);
        tokio::spawn(async move {
            tokio::select! {
                () = work => {}
                () = sender.closed() => {}
            }
        });
        if !patient {
            opened.await?.map_err(|trouble| anyhow!("{}", trouble.trim_end_matches('.')))?;
        }
        Ok(frames)
    }

    pub(super) fn served_by(self, server: Server) -> Self {
        Self { server: Some(server), ..self }
    }

    /// The next arrival; `None` at a file's end or after an error. Safe to cancel.
    pub async fn next(&mut self) -> Option<Result<SourceEvent>> {
        loop {
            match self.queue.recv().await? {
                Queued::Arrived(arrival) => return Some(arrival),
                Queued::Spacer => {}
                Queued::Newest => {
                    if let Some(frame) = self.live.as_ref().and_then(|live| live.newest.lock().take()) {
                        return Some(Ok(SourceEvent::Frame(frame)));
                    }
                }
            }
        }
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// The name under which a live source's locks and lens are saved. It is settled by the first frame.
    pub fn camera(&self) -> Option<String> {
        self.live.as_ref().map(|live| live.name.lock().clone())
    }

    /// What a phone must open to become this source.
    pub fn link(&self) -> Option<&Link> {
        self.server.as_ref().map(Server::link)
    }

    /// Tells a phone how well it sees the table.
    pub fn set_aim(&self, aim: Aim) {
        if let Some(live) = &self.live {
            *live.aim.lock() = aim;
        }
    }

    /// Changes a webcam's locks while it runs. Other sources have none.
    pub fn set_locks(&self, locks: Locks) {
        if let Some(live) = &self.live {
            live.locks.send_replace(Some(locks));
        }
    }
}

async fn play(
    mut arrivals: impl Iterator<Item = Result<SourceEvent>> + Send + 'static,
    sender: mpsc::Sender<Queued>,
    real_time: bool,
) {
    let mut last: Option<(f64, Instant)> = None;
    loop {
        // One step at a time, so that a runtime that is shutting down never waits for more than a frame.
        let arrival;
        (arrival, arrivals) = match tokio::task::spawn_blocking(move || (arrivals.next(), arrivals)).await {
            Ok(stepped) => stepped,
            Err(fault) => {
                let _ = sender.send(Queued::Arrived(Err(fault.into()))).await;
                return;
            }
        };
        let Some(arrival) = arrival else { return };
        if real_time && let Ok(SourceEvent::Frame(frame)) = &arrival {
            let now = Instant::now();
            let gap = |since_s: f64| Duration::from_secs_f64((frame.time_s - since_s).clamp(0.0, LONGEST_GAP_S));
            let due = last.map(|(time_s, at)| at + gap(time_s)).filter(|&due| now < due + LONGEST_CATCH_UP);
            last = Some((frame.time_s, due.unwrap_or(now)));
            tokio::time::sleep_until(due.unwrap_or(now)).await;
        }
        let failed = arrival.is_err();
        let is_large = matches!(&arrival, Ok(SourceEvent::Frame(frame)) if is_too_large_to_read_ahead(frame));
        if sender.send(Queued::Arrived(arrival)).await.is_err() || failed {
            return;
        }
        if is_large && (sender.send(Queued::Spacer).await.is_err() || sender.reserve().await.is_err()) {
            return;
        }
    }
}

/// Two more pictures like this, waiting their turn, would pass the limit on memory.
fn is_too_large_to_read_ahead(frame: &Frame) -> bool {
    let (width, height) = frame.picture.size();
    width * height > 20_000_000
}

/// Supplies a live [`Frames`] without ever waiting: a frame that has not been read gives way to the next.
pub struct LiveFeed {
    sender: mpsc::Sender<Queued>,
    live: Arc<Live>,
    trouble: Option<String>,
    began: Option<Instant>,
    /// Told of the first frame or the first trouble.
    opening: Option<oneshot::Sender<Result<(), String>>>,
}

impl LiveFeed {
    /// Offers a frame, which ends any trouble.
    pub fn frame(&mut self, frame: Frame) {
        if self.trouble.is_some() && self.sender.try_send(Queued::Arrived(Ok(SourceEvent::Recovered))).is_ok() {
            tracing::info!("pictures are back");
            self.trouble = None;
        }
        let mut newest = self.live.newest.lock();
        if newest.is_some() || self.sender.try_send(Queued::Newest).is_ok() {
            *newest = Some(frame);
        }
        if let Some(opening) = self.opening.take() {
            let _ = opening.send(Ok(()));
        }
    }

    /// Offers a picture taken just now. The clock runs on through any trouble.
    pub(super) fn picture(&mut self, picture: Picture) {
        let time_s = self.began.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
        self.frame(Frame { time_s, still: false, picture: Arc::new(picture) });
    }

    pub(super) fn identify(&self, name: &str) {
        *self.live.name.lock() = name.into();
    }

    pub(super) fn aim(&self) -> Aim {
        self.live.aim.lock().clone()
    }

    pub(super) fn chosen_locks(&self) -> watch::Receiver<Option<Locks>> {
        self.live.locks.subscribe()
    }

    /// Reports trouble, unless it is the trouble already reported.
    pub fn trouble(&mut self, sentence: String) {
        if self.trouble.as_ref() != Some(&sentence) {
            tracing::warn!("{sentence}");
        }
        if let Some(opening) = self.opening.take() {
            let _ = opening.send(Err(sentence));
        } else if self.trouble.as_ref() != Some(&sentence)
            && self.sender.try_send(Queued::Arrived(Ok(SourceEvent::Trouble(sentence.clone())))).is_ok()
        {
            self.trouble = Some(sentence);
        }
    }

    /// Whether the [`Frames`] has been dropped, so that the work should stop.
    pub fn is_closed(&self) -> bool {
        self.sender.is_closed()
    }
}
