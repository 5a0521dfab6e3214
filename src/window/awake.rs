//! Keeps the screen from going dark while nobody touches the computer.

use std::sync::mpsc::{self, Sender};

/// The screen stays awake until this is dropped.
pub struct Awake {
    _until_dropped: Sender<()>,
}

impl Awake {
    pub fn keep() -> Self {
        let (sender, dropped) = mpsc::channel();
        // A desktop may be slow to answer, and on Windows the request belongs to its thread.
        std::thread::spawn(move || {
            let mut request = keepawake::Builder::default();
            let held = request.display(true).reason("A game is being played").app_name("tablesight").create();
            if let Err(error) = &held {
                tracing::warn!("the screen cannot be kept awake: {error}");
            }
            let _ = dropped.recv();
        });
        Self { _until_dropped: sender }
    }
}
