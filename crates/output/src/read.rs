//! Reads a file that may be of any size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The first `most` bytes, or all of a shorter file.
pub fn read_start(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
