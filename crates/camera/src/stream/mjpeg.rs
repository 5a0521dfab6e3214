//! JPEGs one after another, as phones' webcam apps send them. They are passed on without being decoded.

use std::time::Duration;

use memchr::memmem;
use reqwest::Response;
use tokio::time::{Instant, timeout_at};

use tablesight_frame::Picture;

use super::ended::Ended;
use crate::LiveFeed;
use crate::jpeg::{self, NotWhole, Whole};
use crate::refusals::within_limits;

const LARGEST_JPEG: usize = 32 << 20;
const END: [u8; 2] = [0xFF, 0xD9];

pub async fn relay(mut reply: Response, is_snapshot: bool, patience: Duration, feed: &mut LiveFeed) -> Ended {
    let mut splitter = Splitter::default();
    let mut ended = Ended::NoVideo;
    let mut deadline = Instant::now() + patience;
    while let Ok(Ok(Some(chunk))) = timeout_at(deadline, reply.chunk()).await {
        for (bytes, whole) in splitter.push(&chunk) {
            if within_limits(whole.width.into(), whole.height.into()).is_err() {
                return Ended::TooLarge;
            }
            feed.picture(Picture::from_jpeg(bytes, whole.width, whole.height));
            if is_snapshot {
                return Ended::Snapshot;
            }
            ended = Ended::Lost;
            deadline = Instant::now() + patience;
        }
        if splitter.pending.len() > LARGEST_JPEG {
            return Ended::TooLarge;
        }
        // A timeout alone never fires on a flood of bytes that are not pictures.
        if Instant::now() > deadline + patience {
            break;
        }
    }
    ended
}

/// Cuts a stream at its JPEGs' own markers, since apps get multipart boundaries and lengths wrong in many ways.
#[derive(Default)]
pub(super) struct Splitter {
    pending: Vec<u8>,
    /// How far into `pending` the header of a broken frame reaches. A JPEG that ends by there is its thumbnail.
    broken_header_end: usize,
}

impl Splitter {
    /// The frames that `chunk` completes. Broken ones, and whatever lies between, are dropped.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<(Vec<u8>, Whole)> {
        let unsearched = self.pending.len().saturating_sub(END.len() - 1);
        self.pending.extend_from_slice(chunk);
        // A frame may come in hundreds of chunks, and is not worth walking after each.
        if memmem::find(&self.pending[unsearched..], &END).is_none() && self.pending.len() <= LARGEST_JPEG {
            return Vec::new();
        }
        let mut frames = Vec::new();
        let mut start = 0;
        loop {
            let Some(skipped) = jpeg::find_start(&self.pending[start..]) else {
                // The last bytes may be the first of a marker.
                start = start.max(self.pending.len().saturating_sub(jpeg::START.len() - 1));
                break;
            };
            start += skipped;
            let bytes = &self.pending[start..];
            match jpeg::measure(bytes) {
                Err(NotWhole::Unfinished) => break,
                Ok(whole) if !is_cut_in_its_header(bytes) => {
                    let is_thumbnail =
                        start + whole.length <= self.broken_header_end || starts_with_segment(&bytes[whole.length..]);
                    if !is_thumbnail {
                        frames.push((bytes[..whole.length].to_vec(), whole));
                    }
                    start += whole.length;
                }
                _ => {
                    self.broken_header_end = self.broken_header_end.max(start + header_length(bytes));
                    start += 1;
                }
            }
        }
        self.pending.drain(..start);
        self.broken_header_end = self.broken_header_end.saturating_sub(start);
        frames
    }
}

/// Whether a table, a size or metadata comes next, as it does only inside a JPEG's header.
fn starts_with_segment(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, ..])
}

/// The length that a JPEG claims for the segments before its first scan.
fn header_length(jpeg: &[u8]) -> usize {
    let mut length = 2;
    while let Some(segment @ &[_, _, high, low]) = jpeg.get(length..length + 4)
        && starts_with_segment(segment)
    {
        length += 2 + usize::from(u16::from_be_bytes([high, low]));
    }
    length
}

/// A header that is cut short swallows the start of the next frame, whose thumbnail can then pass for its pixels.
fn is_cut_in_its_header(jpeg: &[u8]) -> bool {
    let length = header_length(jpeg);
    let scan_header = match jpeg.get(length..length + 4) {
        Some(&[0xFF, 0xDA, high, low]) => 2 + usize::from(u16::from_be_bytes([high, low])),
        _ => 0,
    };
    // The next frame's marker may lie across the header's end.
    let header = jpeg.get(..length + scan_header + jpeg::START.len() - 1).unwrap_or(jpeg);
    memmem::find_iter(header, &jpeg::START).skip(1).any(|inner| inner + header_length(&jpeg[inner..]) >= length)
}
