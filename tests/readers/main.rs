//! Damages sound files in seeded ways, reads them, and goes on to use whatever is accepted. Nothing may panic.
//!
//! `TABLESIGHT_FUZZ=100 cargo test` tries a hundred times as many cases, here and in the library's property tests.

mod games;
mod mutation;
mod presses;
mod recordings;
mod tables;
