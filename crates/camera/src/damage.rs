//! Notices damage in a video that libav passes over without an error.

use std::mem::{replace, take};

use ffmpeg_next::Packet;

use crate::jpeg;

/// Is shown each packet of one video track.
#[derive(Default)]
pub struct PacketCheck {
    last_was_whole_jpeg: bool,
    met_corrupt_packet: bool,
    /// If the next packet's stamp is past this, there is a gap before it.
    late_after: Option<i64>,
}

impl PacketCheck {
    pub fn finds_damage(&mut self, packet: &Packet) -> bool {
        // The MJPEG decoder fills in what a frame lacks.
        let is_whole_jpeg = jpeg::measure(packet.data().unwrap_or_default()).is_ok();
        let is_broken_jpeg = replace(&mut self.last_was_whole_jpeg, is_whole_jpeg) && !is_whole_jpeg;

        // MPEG-TS also flags a packet where two recordings were joined, but no time is missing after that one.
        self.met_corrupt_packet |= packet.is_corrupt();
        let is_late = packet.dts().zip(self.late_after).is_some_and(|(stamp, limit)| stamp > limit);
        self.late_after = packet.dts().map(|stamp| stamp.saturating_add(packet.duration().saturating_mul(3) / 2));
        is_broken_jpeg || (is_late && take(&mut self.met_corrupt_packet))
    }
}
