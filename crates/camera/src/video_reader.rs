//! Video files as phones, browsers and recorders save them.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use ffmpeg_next::format::context::StreamIo;

use tablesight_frame::{Cadence, Frame};

use crate::decoder::{Decoded, Decoder};
use crate::disk::open_file;
use crate::refusals::FileFault;
use crate::{Timing, container};

const ASSUMED_FRAME_RATE: f64 = 25.0;
/// Reading on is cheaper than seeking for a step shorter than this.
const SHORT_STEP_S: f64 = 1.0;
/// Stamps that go back further than this are those of another recording, joined on.
const JOIN_S: f64 = 0.5;
/// Times this close are the same time, rounded.
const ROUNDING_S: f64 = 1e-4;

#[derive(Clone)]
enum Location {
    File(PathBuf),
    Memory(&'static [u8]),
}

/// Reads a video the right way up, with its frames' own times. Every call blocks.
pub struct VideoReader {
    location: Location,
    name: String,
    decoder: Decoder,
    timing: Timing,
    /// The file's own time for its first frame.
    origin_s: f64,
    /// What joins have added to the file's own times.
    joined_s: f64,
    /// The frame last handed out.
    current: Option<Frame>,
    /// The frames decoded but not handed out: the next one, and after a seek perhaps the one after it.
    ahead: Vec<Frame>,
    /// How many frames have been decoded, and when the latest begins and ends.
    decoded: u64,
    latest_s: f64,
    end_s: f64,
    /// When the frame before the latest damage began.
    damage_s: Option<f64>,
}

impl VideoReader {
    /// Fails unless the file holds at least one frame.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Location::File(path.into()), path.display().to_string())
    }

    pub(super) fn embedded(name: &str, bytes: &'static [u8]) -> Result<Self> {
        Self::new(Location::Memory(bytes), name.into())
    }

    fn new(location: Location, name: String) -> Result<Self> {
        let bytes = match &location {
            Location::File(path) => StreamIo::from_read_seek(open_file(path)?)?,
            Location::Memory(bytes) => StreamIo::from_read_seek(Cursor::new(*bytes))?,
        };
        let mut decoder = container::open(bytes).and_then(Decoder::of_file).map_err(|refusal| refusal.of(&name))?;
        let first = decoder.next_picture().and_then(|first| first.ok_or(FileFault::NoVideo));
        let first = first.map_err(|refusal| refusal.of(&name))?;

        let origin_s = first.stamp_s.unwrap_or(0.0);
        let duration_s = decoder.claimed_end_s().map(|end_s| end_s - origin_s).filter(|&s| s > 0.0 && s < 1e6);
        let mut reader = Self {
            location,
            name,
            timing: Timing { frame_rate: decoder.frame_rate(), duration_s },
            decoder,
            origin_s,
            joined_s: 0.0,
            current: None,
            ahead: Vec::new(),
            decoded: 0,
            latest_s: 0.0,
            end_s: 0.0,
            damage_s: None,
        };
        reader.queue(first);
        Ok(reader)
    }

    pub fn timing(&self) -> Timing {
        self.timing
    }

    /// From now on, any frame that `cadence` does not take may be left out.
    pub(super) fn need_only(&mut self, cadence: Cadence) {
        self.decoder.need_only(cadence, self.origin_s);
    }

    /// The next frame, or `None` at the end.
    pub fn read(&mut self) -> Result<Option<Frame>> {
        self.look_ahead()?;
        self.current = (!self.ahead.is_empty()).then(|| self.ahead.remove(0));
        Ok(self.current.clone())
    }

    /// Moves to the next frame and gives its time.
    pub fn advance(&mut self) -> Result<Option<f64>> {
        Ok(self.read()?.map(|frame| frame.time_s))
    }

    /// The frame that [`Self::advance`] last moved to.
    pub fn frame(&mut self) -> Result<Frame> {
        self.current.clone().with_context(|| format!("{} has no frame here", self.name))
    }

    /// Whether the last frame has been read.
    pub(super) fn is_at_end(&self) -> bool {
        self.ahead.is_empty()
    }

    /// What to say if damage has been passed since the last call.
    pub(super) fn take_damage(&mut self) -> Option<String> {
        let time_s = self.damage_s.take()?;
        let fix = "Copy it again if you can";
        Some(format!(
            "{} is damaged near {time_s:.0} seconds, so frames there are missing or spoilt. {fix}.",
            self.name
        ))
    }

    /// After the last frame, what to say if the file ended before its header said that it would.
    pub(super) fn shortfall(&self) -> Option<String> {
        let Self { name, end_s, .. } = self;
        let claimed_s = self.timing.duration_s?;
        (!self.decoder.was_whole(self.decoded, self.origin_s + end_s)).then(|| {
            format!("{name} stops after {end_s:.0} of its {claimed_s:.0} seconds. If it was cut short, copy it again.")
        })
    }

    /// Makes the frame that shows at `time_s` the next one read; past the end, there is none.
    pub fn seek(&mut self, time_s: f64) -> Result<()> {
        let time_s = time_s.max(0.0) + ROUNDING_S;
        if let Some(current) = self.current.take() {
            self.ahead.insert(0, current);
        }
        let is_near =
            self.ahead.first().is_some_and(|next| next.time_s <= time_s && time_s < self.end_s + SHORT_STEP_S);
        if !is_near {
            self.jump_before(time_s)?;
        }
        loop {
            self.look_ahead()?;
            let next_ends_s = self.ahead.get(1).map_or(self.end_s, |after| after.time_s);
            if self.ahead.is_empty() || time_s < next_ends_s {
                return Ok(());
            }
            self.ahead.remove(0);
        }
    }

    /// A format with no index lands between key frames, and so gives its first picture too late. Back off until not.
    fn jump_before(&mut self, time_s: f64) -> Result<()> {
        let latest_s = time_s.min(self.timing.duration_s.unwrap_or(f64::MAX));
        for early_s in [0.0, 1.0, 4.0, 16.0, 64.0].into_iter().filter(|&early_s| early_s < latest_s) {
            if self.joined_s == 0.0
                && self.decoder.seek(self.origin_s + latest_s - early_s)
                && let Some(landed) = self.decode()?
                && let Some(stamp_s) = landed.stamp_s
                && stamp_s - self.origin_s <= time_s
            {
                self.ahead.clear();
                self.latest_s = 0.0;
                self.queue(landed);
                return Ok(());
            }
        }
        *self = Self::new(self.location.clone(), self.name.clone())?;
        Ok(())
    }

    /// Decodes as far as the frame after the next, which says how long the next one shows and whether it is the last.
    fn look_ahead(&mut self) -> Result<()> {
        while self.ahead.len() < 2
            && let Some(decoded) = self.decode()?
        {
            self.queue(decoded);
        }
        Ok(())
    }

    fn decode(&mut self) -> Result<Option<Decoded>> {
        self.decoder.next_picture().map_err(|refusal| refusal.of(&self.name))
    }

    fn queue(&mut self, Decoded { picture, stamp_s, length_s, is_near_damage }: Decoded) {
        // An undamaged recording may begin between two key frames.
        if is_near_damage && self.decoded > 0 {
            self.damage_s = Some(self.latest_s);
        }
        let mut time_s = stamp_s.map_or(self.end_s, |stamp_s| stamp_s - self.origin_s + self.joined_s);
        if time_s < self.latest_s - JOIN_S {
            self.joined_s += self.end_s - time_s;
            time_s = self.end_s;
        }
        self.decoded += 1;
        self.latest_s = time_s.max(self.latest_s);
        self.end_s = self.latest_s + length_s.unwrap_or(1.0 / self.timing.frame_rate.unwrap_or(ASSUMED_FRAME_RATE));
        self.ahead.push(Frame { time_s: self.latest_s, still: false, picture: Arc::new(picture) });
    }
}
