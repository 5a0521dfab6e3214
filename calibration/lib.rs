//! The built-in lens profiles, embedded from the files beside this one.
//!
//! This crate serves the `tablesight` program, and is not a public API.

pub const WEBCAM_70: &str = include_str!("webcam-70.yml");
pub const WEBCAM_78: &str = include_str!("webcam-78.yml");
pub const WEBCAM_90: &str = include_str!("webcam-90.yml");
