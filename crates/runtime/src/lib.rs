//! The runner, and the files round a session: settings, saved games, replay and export.
//!
//! This crate serves the `tablesight` program, and is not a public API.

pub mod acting;
pub mod doctor;
pub mod export;
pub mod family_record;
pub mod game_files;
pub mod game_kit;
pub mod log;
pub mod playback;
pub mod recording;
pub mod remotes;
pub mod report;
pub mod runner;
pub mod settings;
pub mod sounds;
pub mod speech;
pub mod toys;
pub mod user_content;
