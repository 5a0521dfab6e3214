//! The workings of the `tablesight` program.
//!
//! This library serves the binary, its tests and its benchmarks. **It is not a public API**: anything in it may change
//! in any version. Programs should use the command line and its JSON.

pub mod app;
pub mod cli;
pub mod demo;
pub mod export;
pub mod filming;
pub mod fonts;
pub mod game_files;
pub mod game_kit;
pub mod games;
pub mod geometry;
pub mod kit;
pub mod lenses;
pub mod observation;
pub mod output;
pub mod overlay;
pub mod playback;
pub mod recording;
pub mod referee;
pub mod report;
pub mod runner;
pub mod settings;
pub mod source;
pub mod speech;
pub mod table;
pub mod text;
pub mod vision;
