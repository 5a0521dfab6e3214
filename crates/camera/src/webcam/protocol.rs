//! What the capture process tells its parent: lines of JSON, with a frame's bytes after its line.
//!
//! The other way go lines of `Locks`. When that pipe closes, the parent has gone.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use super::formats::Encoding;
use super::wanted::KnownCamera;

const LONGEST_LINE: u64 = 1 << 16;
const LARGEST_FRAME: usize = 1 << 28;

#[derive(Debug, Serialize, Deserialize)]
pub enum CaptureEvent {
    /// Alive, with nothing to show.
    Waiting,
    /// A frame was dropped.
    Broken,
    Opened(KnownCamera),
    Frame {
        encoding: Encoding,
        width: u32,
        height: u32,
        length: usize,
    },
    /// Repeated for as long as it lasts.
    Trouble(String),
}

impl CaptureEvent {
    pub fn write(&self, bytes: &[u8], pipe: &mut impl Write) -> io::Result<()> {
        writeln!(pipe, "{}", serde_json::to_string(self)?)?;
        pipe.write_all(bytes)?;
        pipe.flush()
    }

    /// `None` once the child has ended or stopped making sense.
    pub async fn read(pipe: &mut (impl AsyncBufRead + Unpin)) -> Option<(Self, Vec<u8>)> {
        let mut line = Vec::new();
        pipe.take(LONGEST_LINE).read_until(b'\n', &mut line).await.ok()?;
        let event = serde_json::from_slice(&line).ok()?;
        let length = if let Self::Frame { length, .. } = event { length } else { 0 };
        let mut bytes = (length <= LARGEST_FRAME).then(|| vec![0; length])?;
        pipe.read_exact(&mut bytes).await.ok()?;
        Some((event, bytes))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_frame_that_is_garbled_on_its_way_is_whole_or_refused(
            encoding in "grey|yuyv|mjpeg|nv12|rgb|bgr",
            sides in prop::array::uniform2(prop_oneof![0..6_u32, any::<u32>()]),
            length in prop_oneof![0..60_usize, any::<usize>()],
            garbled in prop::option::of((0..70_usize, any::<u8>())),
        ) {
            let [width, height] = sides;
            let frame = serde_json::json!({"encoding": encoding, "width": width, "height": height, "length": length});
            let mut sent = [format!("{{\"Frame\":{frame}}}\n").as_bytes(), &[7; 48]].concat();
            if let Some((at, byte)) = garbled {
                sent[at] = byte;
            }
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            if let Some((CaptureEvent::Frame { encoding, width, height, length }, bytes)) =
                runtime.block_on(CaptureEvent::read(&mut &sent[..]))
            {
                prop_assert_eq!(bytes.len(), length);
                prop_assert!(encoding.picture(bytes, width, height).iter().all(|picture| picture.size().0 == width));
            }
        }
    }
}
