//! Tests that run the real binary. They are one crate because each test binary costs a link.

mod boards;
mod help_files;
mod kit;
mod lenses;
mod measure;
mod replay;
mod rules;
mod support;
mod window;
