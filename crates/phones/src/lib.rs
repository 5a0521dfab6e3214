//! A guarded web server for the phones in one home, and the pages that make them a camera or a remote.
//!
//! This crate serves the `tablesight` program, and is not a public API.

mod certificate;
mod guard;
mod link;
mod network;
pub mod pages;
mod server;
#[cfg(test)]
mod tests;

pub use certificate::Certificate;
pub use guard::Peer;
pub use link::{Link, Secret};
pub use network::Listen;
pub use server::{Server, Site};

/// What to check when a phone does not open the page.
pub const IF_UNREACHABLE: &str = "If the page does not open, check that the phone is on the same Wi-Fi as this \
                                  computer, that it is not a guest network, and that this computer's firewall lets \
                                  tablesight in.";
