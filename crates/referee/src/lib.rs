//! Turns what the camera sees and what players press into play. It knows no threads, clocks, files, pixels or widgets.
//!
//! A [`Session`] owns a table from the first frame to the winner. Give it each observation, each [`Press`] and each
//! finished plan, carry out the [`Effect`]s that it returns, and draw its views.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod alignment;
mod command;
mod computer;
pub mod format;
mod history;
mod interpret;
mod log;
mod onward;
mod play;
mod scan;
mod script;
mod seating;
mod seen_pieces;
mod selection;
mod session;
mod simultaneous;
#[cfg(test)]
mod tests;
mod throws;
mod tolerance;
mod view;

pub use command::Command;
pub use computer::{PlanId, PlanRequest};
pub use format::{GameSummary, Header, Line, Optics, Record};
pub use history::{History, Position};
pub use log::{Cause, DiceSource, Entry, GameStart, Step, gap_mm};
pub use play::Referee;
pub use script::{Cue, Script};
pub use seating::Seating;
pub use session::{ClientId, Effect, LaidTable, MeasuringConfig, Press, Pressed, Reply, Session, SessionView, Survey};
pub use view::{Button, Ghost, PendingRoll, Question, View};
