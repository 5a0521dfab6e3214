//! The one loop from frame to referee. The window, every command, the soak and the tests are its clients.

mod aim;
mod background;
mod config;
mod engine;
mod event;
mod panics;
mod status;
#[cfg(test)]
mod tests;
mod tuning;
mod vision_worker;

pub use background::Background;
pub use config::TableConfig;
pub use engine::{Remote, Runner};
pub use event::RunnerEvent;
pub use panics::{catching_panics, error_of_panic};
pub use status::{SaveStatus, Saving, Snapshot, SourceStatus, UnsavedGame};
pub use tuning::Tuning;
