//! Drives the window by its widgets' labels, over a virtual camera and real vision.

mod board_games;
mod dice;
mod guide;
mod keeping;
mod measuring;
mod phones;
mod player;
mod practice;
mod refereeing;
mod renderer;
mod replay;
pub mod rig;
mod secrets;
mod snapshots;
mod starter;
mod table;
