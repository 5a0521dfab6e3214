//! Geometry and its frames, pieces, what vision observes, what each tag means, colours and text.
//!
//! This crate serves the `tablesight` program, and is not a public API.

pub mod colours;
pub mod geometry;
pub mod observation;
pub mod table;
pub mod tags;
pub mod text;
