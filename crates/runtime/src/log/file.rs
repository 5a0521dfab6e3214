//! The log's two files, which together never pass a fixed size.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use tablesight_output::{create_private_folder, private, read_start};

const LARGEST_BYTES: u64 = 500_000;
const NEWER: &str = "log.txt";
const OLDER: &str = "older-log.txt";

/// It is opened for each line, since the capture process and other windows write to it too.
#[derive(Clone)]
pub struct LogFile {
    folder: PathBuf,
}

impl LogFile {
    /// `None` where there is no home folder.
    pub fn standard() -> Option<Self> {
        let folders = tablesight_output::own_folders()?;
        Some(Self::in_folder(folders.state_dir().unwrap_or(folders.data_local_dir())))
    }

    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Oldest first.
    pub fn read(&self) -> String {
        let parts =
            [OLDER, NEWER].map(|name| read_start(&self.folder.join(name), 2 * LARGEST_BYTES).unwrap_or_default());
        String::from_utf8_lossy(&parts.concat()).into()
    }

    fn append(&self, line: &[u8]) -> io::Result<()> {
        let newer = self.folder.join(NEWER);
        create_private_folder(&self.folder)?;
        if newer.metadata().is_ok_and(|about| about.len() + line.len() as u64 > LARGEST_BYTES) {
            fs::rename(&newer, self.folder.join(OLDER))?;
        }
        private::options().append(true).create(true).open(newer)?.write_all(line)
    }
}

impl Write for LogFile {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        // A log that cannot be written is no reason to trouble anyone.
        let _ = self.append(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_lines_make_way_for_the_newest() {
        let folder = tempfile::TempDir::new().unwrap();
        let mut log = LogFile::in_folder(folder.path().join("new"));
        for number in 0..300 {
            log.write_all(format!("{number:>9999}\n").as_bytes()).unwrap();
        }
        let kept: Vec<u32> = log.read().lines().map(|line| line.trim().parse().unwrap()).collect();
        assert_eq!(kept, Vec::from_iter(200..300));
    }
}
