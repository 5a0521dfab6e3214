//! What the commands that write files share: `--force`, and printing that cannot cost them their file.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use tablesight_output::Outputs;
use tablesight_runtime::settings::Store;

#[derive(clap::Args)]
pub struct Force {
    /// Replace a file that tablesight did not make
    #[arg(long)]
    force: bool,
}

impl Force {
    /// For a command that reads `inputs`. The saved table always counts as one.
    pub fn outputs(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Outputs {
        let settings = Store::standard().ok().map(|store| store.path());
        Outputs::new(inputs.into_iter().chain(settings), self.force)
    }
}

/// Standard output, for a command that has a file to finish even after `head` has stopped reading.
#[derive(Default)]
pub struct Printer {
    pub reader_left: bool,
}

impl Printer {
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.reader_left = true,
            written => written?,
        }
        Ok(())
    }
}
