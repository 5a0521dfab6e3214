//! The window. Each screen draws the model and returns commands, and `app` alone changes anything.

mod app;
mod awake;
mod boards;
mod command;
mod doctor;
mod game;
mod guide;
mod home;
mod launch;
mod live_picture;
mod measure;
mod message;
mod model;
mod native;
mod performance;
mod phones;
mod picture;
mod play;
mod record;
mod replay;
mod sender;
mod table;
mod table_view;
#[cfg(test)]
mod tests;
mod theme;
mod toys;
mod widgets;

pub use launch::{Launch, Opening, PhoneSetup};
pub use native::{NoWindow, run};
