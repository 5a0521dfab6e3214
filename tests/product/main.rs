//! Tests that run the real binary. They are one crate because each test binary costs a link.

mod any_game;
mod boards;
mod browser;
mod doctor;
mod help_files;
#[cfg(target_os = "linux")]
mod interruptions;
mod kit;
mod lenses;
mod measure;
mod outputs;
mod passwords;
mod phone_camera;
mod referee;
mod remotes;
mod replay;
mod rules;
mod saved_table;
mod streams;
mod support;
mod window;
