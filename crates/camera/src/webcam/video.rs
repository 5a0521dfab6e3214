//! A camera that has been started.

use std::borrow::Cow;

use anyhow::Result;

use super::formats::Format;

pub trait Buffers {
    /// Waits for the next frame, which may be followed by stale bytes.
    fn next_buffer(&mut self) -> Result<Cow<'_, [u8]>>;
}

pub struct Video {
    pub buffers: Box<dyn Buffers>,
    /// As the driver has set it, which is not always as it was asked.
    pub format: Format,
    /// The bytes from one row to the next, where the system says.
    pub stride: Option<usize>,
}
